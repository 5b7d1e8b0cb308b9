//! Where lowered code meets code that is not lowered yet.
//!
//! A memref crosses as a cast of its packed descriptor, which is the form that `mlir-opt` makes and
//! resolves. A later pass removes the packing along with the cast, so the order of passes leaves no trace.

use smallvec::SmallVec;
use unbraid_conversion::Adaptor;
use unbraid_dialects::llvm;
use unbraid_ir::builtin::UnrealizedConversionCast as Cast;
use unbraid_ir::{Build, Builder, Definition, Edit, Ir, Op, Result, Type, Value, Values};
use unbraid_typeconv::{OneToNTypeMapping, TypeConverter};

use super::Rewriter;
use super::packing::Packing;
use super::types::is_memref;

fn cast(b: &mut impl Build, value: Value, ty: Type) -> Result<Value> {
    Ok(Cast::build(b, &[ty], &[value])?.result(b))
}

pub(super) fn to_memref(b: &mut Builder<'_>, ty: Type, pieces: &[Value]) -> Result<Option<Value>> {
    if !is_memref(b, ty) {
        return Ok(None);
    }
    let types: SmallVec<[Type; 8]> = pieces.iter().map(|piece| piece.ty(b)).collect();
    let packed = Packing::new(b, ty, &types).pack(b, pieces)?;
    cast(b, packed, ty).map(Some)
}

pub(super) fn from_memref(
    b: &mut Builder<'_>,
    types: &[Type],
    inputs: &[Value],
    ty: Type,
) -> Result<Option<Values>> {
    let (&[memref], true) = (inputs, is_memref(b, ty)) else { return Ok(None) };
    let packing = Packing::new(b, ty, types);
    let packed = cast(b, memref, packing.ty)?;
    packing.unpack(b, packed).map(Some)
}

/// Whether the inputs of a cast are lowered, and its two sides have become the same pieces, or the packed
/// and the unpacked form of them.
pub(super) fn is_resolvable(types: &TypeConverter, ir: &Ir, op: Op) -> bool {
    let is_lowered =
        |input: Value| input.definition(ir) == Definition::Detached || types.is_legal_value(ir, input);
    let lower = |side: Vec<Type>| types.convert_types(ir, &side).ok();
    let packed = |side: &OneToNTypeMapping| match *side.original_types() {
        [ty] => Some(Packing::new(ir, ty, side.converted_types())),
        _ => None,
    };
    let sides = lower(op.operand_types(ir).collect()).zip(lower(op.result_types(ir).collect()));
    let Some((from, to)) = sides.filter(|_| op.operands(ir).all(is_lowered)) else { return false };
    let is_own_input = op.operands(ir).any(|input| input.defining_op(ir) == Some(op));
    let is_repacking =
        |(from, to): (Packing, Packing)| from.ty == to.ty && (from.is_trivial() || to.is_trivial());
    !is_own_input
        && (from.converted_types() == to.converted_types()
            || packed(&from).zip(packed(&to)).is_some_and(is_repacking))
}

/// Removes a cast that [`is_resolvable`].
pub(super) fn resolve(rw: &mut Rewriter<'_>, op: Cast, operands: Adaptor<'_, Cast>) -> Result {
    let inputs = operands.inputs;
    if inputs.len() == 1 && op.result_count(rw) == 1 {
        let input = inputs.at(0);
        let (source, target) =
            (Packing::of(rw, input.original_type())?, Packing::of(rw, op.result(rw).ty(rw))?);
        match (source.is_trivial(), target.is_trivial()) {
            (true, false) => return unpack(rw, *op, &target, input.one()?),
            (false, true) => return pack(rw, *op, &source, &input),
            _ => {}
        }
    }
    rw.replace_op(op, inputs.flatten())
}

fn unpack(rw: &mut Rewriter<'_>, op: Op, packing: &Packing, mut packed: Value) -> Result {
    let pieces = packing.unpack(rw, packed)?;
    rw.replace_op(op, pieces)?;
    // The ops that packed it are ours to remove only if they are a whole packing that nothing else uses.
    let is_packing = |op: &Op| op.is::<llvm::InsertValue>(rw) || op.is::<llvm::Poison>(rw);
    let mut chain = SmallVec::<[Op; 8]>::new();
    while let Some(op) = packed.defining_op(rw).filter(is_packing)
        && if chain.is_empty() { !packed.is_used(rw) } else { packed.has_one_use(rw) }
        && chain.len() <= packing.positions.len()
    {
        chain.push(op);
        let Some(container) = op.operands(rw).next() else { break };
        packed = container;
    }
    if chain.len() > packing.positions.len() {
        chain.into_iter().for_each(|op| rw.erase_op(op));
    }
    Ok(())
}

fn pack(rw: &mut Rewriter<'_>, op: Op, packing: &Packing, pieces: &[Value]) -> Result {
    let extractions: SmallVec<[llvm::ExtractValue; 8]> =
        op.result(rw).users(rw).filter_map(|user| user.cast(rw)).collect();
    for extract in extractions {
        if let Some(index) = packing.positions.iter().position(|position| **position == *extract.position(rw))
        {
            rw.replace_op(extract, pieces[index])?;
        }
    }
    if !op.is_used(rw) {
        rw.erase_op(op);
        return Ok(());
    }
    let packed = packing.pack(rw, pieces)?;
    rw.replace_op(op, packed)
}

//! Lowers `func`. A function is renamed where it stands, and keeps its body.

use smallvec::SmallVec;
use unbraid_conversion::{Adaptor, Conversion, Operands};
use unbraid_dialects::func::{Call, CallIndirect, Constant, Func, Return};
use unbraid_dialects::llvm;
use unbraid_ir::interfaces::{ARGUMENT_ATTRIBUTES, RESULT_ATTRIBUTES};
use unbraid_ir::{
    Attr, Block, Build, Context, Edit, InsertPoint, Op, Result, Type, TypedOp, Value, Values, text,
};

use super::abi::{Abi, Passing, attributes_at, spread_attributes};
use super::emit::symbols;
use super::{Rewriter, c_interface};

/// Adds the patterns of `--convert-func-to-llvm`.
///
/// They heed a function's `llvm.bareptr`, `llvm.emit_c_interface`, `llvm.linkage`, `llvm.readnone` and
/// `func.varargs`. The blocks of its body, other than the first, are converted by the branches to them.
#[doc(alias = "populateFuncToLLVMConversionPatterns")]
pub fn populate_func_patterns(conversion: &mut Conversion) {
    conversion.pattern("func-func-to-llvm", function).generates::<llvm::Function>();
    conversion.pattern("func-return-to-llvm", return_op).generates::<llvm::Return>();
    conversion.pattern("func-call-to-llvm", direct_call).generates::<llvm::Call>();
    conversion.pattern("func-call-indirect-to-llvm", indirect_call).generates::<llvm::Call>();
    conversion.pattern("func-constant-to-llvm", constant).generates::<llvm::AddressOf>();
}

/// What a `func.func` becomes.
struct Signature<'a> {
    inputs: &'a [Type],
    passings: SmallVec<[Passing; 8]>,
    /// How many values are passed for each input.
    counts: SmallVec<[usize; 8]>,
    lowered: llvm::Func,
}

impl<'a> Signature<'a> {
    /// It fails for a function that cannot be lowered.
    fn of(rw: &Rewriter<'_>, cx: &'a Context, op: Func) -> Result<Self> {
        let (inputs, results) =
            op.function_type(rw).as_function(cx).ok_or("its type is not a function type")?;
        let (abi, attributes) = (Abi::of(rw, *op), op.property_at(rw, Func::ARG_ATTRS_SLOT));
        let (mut passings, mut counts, mut passed) =
            (SmallVec::new(), SmallVec::new(), SmallVec::<[Type; 16]>::new());
        for (index, &ty) in inputs.iter().enumerate() {
            let passing = abi.passing(rw, ty, attributes_at(rw, attributes, index));
            let types = passing.types(rw, ty)?;
            passings.push(passing);
            counts.push(types.len());
            passed.extend(types);
        }
        let output =
            abi.results(rw, results)?.map_or_else(|| llvm::Void::new(rw).into(), |packing| packing.ty);
        let is_variadic = op.attribute(rw, "func.varargs") == Some(Attr::TRUE);
        if is_variadic && c_interface::is_wanted(rw, *op) {
            return Err("a variadic function cannot have a C interface".into());
        }
        Ok(Self { inputs, passings, counts, lowered: llvm::Func::new(rw, output, &passed, is_variadic) })
    }
}

fn function(rw: &mut Rewriter<'_>, op: Func, _: Adaptor<'_, Func>) -> Result {
    use llvm::Function as Lowered;
    let cx = &rw.context().clone();
    let (signature, body, attributes) =
        (Signature::of(rw, cx, op)?, op.body(rw), op.property_at(rw, Func::ARG_ATTRS_SLOT));
    let mut properties = [None; Lowered::NO_INLINE_SLOT + 1];
    properties[Lowered::SYM_NAME_SLOT] = op.property_at(rw, Func::SYM_NAME_SLOT);
    properties[Lowered::SYM_VISIBILITY_SLOT] = op.property_at(rw, Func::SYM_VISIBILITY_SLOT);
    properties[Lowered::NO_INLINE_SLOT] = op.property_at(rw, Func::NO_INLINE_SLOT);
    properties[Lowered::FUNCTION_TYPE_SLOT] = Some(Attr::from_type(rw, signature.lowered.into()));
    properties[Lowered::ARG_ATTRS_SLOT] = spread_attributes(rw, attributes, &signature.counts);
    properties[Lowered::RES_ATTRS_SLOT] = result_attributes(rw, *op);
    rw.rename_op(op, Lowered::op_name(), &properties);
    adopt_attributes(rw, cx, *op)?;

    let mut next = body.entry(rw);
    while let Some(block) = next {
        if !block.is_used(rw) {
            rw.convert_block_signature(block)?;
        }
        next = block.next(rw);
    }
    if let Some(entry) = body.entry(rw).filter(|_| signature.passings.iter().any(|&it| it != Passing::Pieces))
    {
        receive_arguments(rw, entry, &signature)?;
    }
    if c_interface::is_wanted(rw, *op) {
        c_interface::add(
            rw,
            Lowered::from_op_unchecked(*op),
            signature.inputs,
            &signature.passings,
            attributes,
        )?;
    }
    Ok(())
}

/// The attributes of the only result. Several results become one struct, which has none.
fn result_attributes(rw: &Rewriter<'_>, op: Op) -> Option<Attr> {
    op.property(rw, RESULT_ATTRIBUTES).filter(|list| list.as_array(rw).is_some_and(|list| list.len() == 1))
}

/// Turns the attributes that mean something to an `llvm.func` into its properties.
fn adopt_attributes(rw: &mut Rewriter<'_>, cx: &Context, op: Op) -> Result {
    const NO_MEMORY: &str = "#llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none, \
                             errnoMem = none, targetMem0 = none, targetMem1 = none>";
    for entry in op.attributes(rw).and_then(|all| all.as_dictionary(cx)).unwrap_or_default() {
        let name = entry.name.as_str(cx).unwrap_or_default();
        match name {
            "func.varargs" => {}
            "llvm.linkage" => rw.set_property(op, "linkage", entry.value)?,
            "llvm.readnone" => {
                rw.set_property(op, "memory_effects", text::parse_attribute(cx, NO_MEMORY)?)?
            }
            _ if op.name(rw).property_slot(name).is_some() => rw.set_property(op, name, entry.value)?,
            _ => continue,
        }
        rw.set_attribute(op, name, None);
    }
    Ok(())
}

/// Gives `entry`, whose arguments are all pieces, the arguments that are really passed.
fn receive_arguments(rw: &mut Rewriter<'_>, entry: Block, signature: &Signature<'_>) -> Result {
    let all: Values = entry.arguments(rw).collect();
    let (mut rest, mut arguments, location) = (&all[..], Values::new(), rw.cursor().location);
    rw.at(InsertPoint::Start(entry), |rw| -> Result {
        for (&ty, &passing) in signature.inputs.iter().zip(&signature.passings) {
            let pieces;
            (pieces, rest) = rest.split_at(rw.convert_type(ty)?.len());
            if passing == Passing::Pieces {
                arguments.extend_from_slice(pieces);
                continue;
            }
            let passed = passing.types(rw, ty)?[0];
            let passed = rw.detached_value(entry, passed, location);
            arguments.push(passed);
            for (&old, new) in pieces.iter().zip(passing.receive(rw, ty, &[passed])?) {
                rw.replace_all_uses_with(old, new);
            }
        }
        Ok(())
    })?;
    rw.set_arguments(entry, &arguments);
    Ok(())
}

fn return_op(rw: &mut Rewriter<'_>, op: Return, operands: Adaptor<'_, Return>) -> Result {
    let function = op.parent_op(rw).filter(|parent| parent.is::<llvm::Function>(rw));
    let abi = Abi::of(rw, function.ok_or("its function is not lowered")?);
    let value = abi.pack_results(rw, operands.operands.iter())?;
    rw.set_operands(op, value.as_slice());
    rw.rename_op(op, llvm::Return::op_name(), &[]);
    Ok(())
}

/// The function that `reference` names, which is lowered now if its turn has not come yet. Inside an
/// unknown op, which may have symbols of its own, it may be out of sight.
fn lowered_function(rw: &mut Rewriter<'_>, reference: Option<Attr>) -> Result<Option<llvm::Function>> {
    let table = symbols(rw).ok();
    let find = |rw: &Rewriter<'_>| table?.resolve(rw, reference?);
    if let Some(waiting) = find(rw).filter(|op| op.is::<Func>(rw)) {
        rw.legalize(waiting)?;
    }
    find(rw).map(|op| op.cast(rw).ok_or("the function that it refers to is not lowered".into())).transpose()
}

fn constant(rw: &mut Rewriter<'_>, op: Constant, _: Adaptor<'_, Constant>) -> Result {
    let reference = op.property_at(rw, Constant::VALUE_SLOT);
    lowered_function(rw, reference)?;
    rw.convert_results(op)?;
    rw.rename_op(op, llvm::AddressOf::op_name(), &[reference]);
    Ok(())
}

fn direct_call(rw: &mut Rewriter<'_>, op: Call, operands: Adaptor<'_, Call>) -> Result {
    let reference = op.property_at(rw, Call::CALLEE_SLOT);
    let callee = lowered_function(rw, reference)?;
    call(rw, *op, callee, operands.operands, |rw, result, arguments| match callee {
        Some(callee) => llvm::Call::to(rw, callee, arguments),
        None => {
            let name = op.callee(rw).to_owned();
            llvm::Call::build(rw, result, Some(&name), arguments)
        }
    })
}

fn indirect_call(rw: &mut Rewriter<'_>, op: CallIndirect, operands: Adaptor<'_, CallIndirect>) -> Result {
    let callee = operands.callee.one()?;
    call(rw, *op, None, operands.callee_operands, |rw, result, arguments| {
        llvm::Call::build(rw, result, None, &[&[callee], arguments].concat())
    })
}

/// Replaces `op` with the call that `build` makes from its result type and its arguments.
fn call(
    rw: &mut Rewriter<'_>,
    op: Op,
    callee: Option<llvm::Function>,
    operands: Operands<'_>,
    build: impl FnOnce(&mut Rewriter<'_>, Option<Type>, &[Value]) -> Result<llvm::Call>,
) -> Result {
    let abi = callee.map_or_else(Abi::default, |callee| Abi::of(rw, *callee));
    let declared = callee.and_then(|callee| callee.property_at(rw, llvm::Function::ARG_ATTRS_SLOT));
    let (mut arguments, mut counts) = (SmallVec::<[Value; 16]>::new(), SmallVec::<[usize; 8]>::new());
    for pieces in operands {
        let ty = pieces.original_type();
        let passed =
            abi.passing(rw, ty, attributes_at(rw, declared, arguments.len())).send(rw, ty, &pieces)?;
        counts.push(passed.len());
        arguments.extend(passed);
    }
    let types: SmallVec<[Type; 4]> = op.result_types(rw).collect();
    let packing = abi.results(rw, &types)?;
    let call = build(rw, packing.as_ref().map(|packing| packing.ty), &arguments)?;

    let of_arguments = spread_attributes(rw, op.property(rw, ARGUMENT_ATTRIBUTES), &counts);
    let (of_results, others) = (result_attributes(rw, op), op.attributes(rw));
    rw.set_property_at(call, llvm::Call::ARG_ATTRS_SLOT, of_arguments);
    rw.set_property_at(call, llvm::Call::RES_ATTRS_SLOT, of_results);
    rw.set_attributes(call, others);
    let results = match packing.zip(call.output(rw)) {
        Some((packing, returned)) => abi.unpack_results(rw, &types, &packing, returned)?,
        None => SmallVec::new(),
    };
    rw.replace_op_with_multiple(op, results)
}

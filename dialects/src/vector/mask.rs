//! Masks: the ops that make them, and the op that applies one to another op.

use unbraid_ir::text::{OpParser, OpPrinter, Types};
use unbraid_ir::{
    Attr, BlockPoint, Build, Folded, InsertPoint, Ir, Op, Result, Type, TypedOp, Value, Values,
};

use super::shape::{is_vector, sizes};
use super::verify::{ensure, has_type};
use super::{ConstantMask, CreateMask, Dimensions, Mask, Yield, dimensions, type_of};
use crate::checks::same_types;

/// The op can stand in a [`Mask`].
#[derive(Clone, Copy, Debug)]
#[doc(alias = "MaskableOpInterface")]
pub struct Maskable {
    dimensions: fn(&Ir, Op) -> Option<Dimensions>,
    takes_passthru: bool,
}

impl Maskable {
    /// An op whose mask has these dimensions. The hook may see an op that does not verify.
    pub const fn new(dimensions: fn(&Ir, Op) -> Option<Dimensions>) -> Self {
        Self { dimensions, takes_passthru: false }
    }

    /// Lets the [`Mask`] give the values of the places that are masked off.
    #[must_use]
    pub const fn with_passthru(self) -> Self {
        Self { takes_passthru: true, ..self }
    }

    /// The type of the mask for `op`.
    pub fn mask_type(self, ir: &Ir, op: Op) -> Option<Type> {
        (self.dimensions)(ir, op).map(|dimensions| type_of(ir, &dimensions, Type::I1))
    }
}

/// Whether `op` stands in a [`Mask`]. If so, it does less than it says, and no op can be put beside it.
pub fn is_masked(ir: &Ir, op: impl Into<Op>) -> bool {
    op.into().parent_op(ir).is_some_and(|parent| parent.is::<Mask>(ir))
}

impl Mask {
    /// Builds a mask, and moves `op` into it. What used the results of `op` then uses those of the mask.
    #[doc(alias = "maskOperation")]
    pub fn around(
        b: &mut impl Build,
        op: impl Into<Op>,
        mask: Value,
        passthru: Option<Value>,
    ) -> Result<Self> {
        let op = op.into();
        let (types, results): (Types, Values) = (op.result_types(b).collect(), op.results(b).collect());
        let outer = Self::build(b, &types, mask, passthru)?;
        for (index, &result) in results.iter().enumerate() {
            b.replace_all_uses_with(result, outer.result_at(b, index));
        }
        b.at(InsertPoint::After(*outer), |b| {
            let block = b.create_block(BlockPoint::End(outer.body(b)), &[]);
            b.move_op(op, InsertPoint::End(block));
            b.at(InsertPoint::End(block), |b| Yield::build(b, &results)).map(|_| outer)
        })
    }

    /// The op inside, unless there is only the [`Yield`].
    pub fn masked_op(self, ir: &Ir) -> Option<Op> {
        self.body(ir).entry(ir)?.first_op(ir).filter(|op| !op.is::<Yield>(ir))
    }

    /// The values that the region yields.
    pub fn yielded(self, ir: &Ir) -> Values {
        let last = self.body(ir).entry(ir).and_then(|block| block.last_op(ir));
        last.into_iter().flat_map(|last| last.operands(ir)).collect()
    }
}

pub(super) fn parse(p: &mut OpParser<'_, '_>) -> Result {
    let operands = p.operands()?;
    let body = p.region(&[])?;
    let block = p.ensure_block(body);
    let only = block.first_op(p.ir()).filter(|&first| first.next(p.ir()).is_none());
    let results: Values = only.into_iter().flat_map(|op| op.results(p.ir())).collect();
    p.ensure_terminator_with(body, Yield::op_name(), &results);
    p.add_region(body);
    p.attr_dict()?;
    p.expect(":")?;
    let mut types = Types::from_slice(&[p.ty()?]);
    let results = p.arrow_types()?;
    p.add_results(&results);
    if operands.len() > 1 {
        types.push(*results.first().ok_or("expected a result, since there is a pass-through value")?);
    }
    p.add_operands(&operands, &types)
}

pub(super) fn print(p: &mut OpPrinter<'_, '_>, op: Mask) {
    let ir = p.ir();
    p.write(" ");
    p.values(op.operands(ir));
    p.write(" { ");
    if let Some(first) = op.body(ir).entry(ir).and_then(|block| block.first_op(ir)) {
        p.op_without_results(first);
    }
    p.write(" }");
    p.attr_dict(op, &[]);
    p.write(" : ");
    p.ty(op.mask(ir).ty(ir));
    if op.result_count(ir) > 0 {
        p.write(" -> ");
        p.types(op.result_types(ir));
    }
}

pub(super) fn verify(ir: &Ir, op: Mask) -> Result {
    let block = op.body(ir).entry(ir).filter(|block| block.argument_count(ir) == 0);
    let last = block.and_then(|block| block.last_op(ir)?.cast::<Yield>(ir));
    let last =
        last.ok_or_else(|| op.error(ir, "needs a block without arguments that ends in `vector.yield`"))?;
    same_types(ir, *op, ("result", op.result_types(ir)), ("yielded value", last.operand_types(ir)))?;
    let Some(inner) = op.masked_op(ir) else { return Ok(()) };
    ensure(ir, op, inner.next(ir) == Some(*last), "can hold only one op")?;
    let maskable =
        *inner.interface::<Maskable>(ir).ok_or_else(|| op.error(ir, "holds an op that cannot be masked"))?;
    ensure(ir, op, inner.results(ir).eq(op.yielded(ir)), "must yield the results of the op that it holds")?;
    let vectors = inner.result_types(ir).filter(|&ty| is_vector(ir, ty)).count();
    ensure(ir, op, vectors <= 1, "can have only one vector result")?;
    // The hook reads the op through its accessors, which needs it to be valid.
    unbraid_ir::verify(ir, inner)?;
    let wanted =
        maskable.mask_type(ir, inner).ok_or_else(|| op.error(ir, "holds an op that has no mask type"))?;
    has_type(ir, *op, "a mask", op.mask(ir), wanted)?;
    let Some(passthru) = op.passthru(ir) else { return Ok(()) };
    let takes_it = maskable.takes_passthru && inner.result_count(ir) == 1;
    ensure(ir, op, takes_it, "holds an op that takes no pass-through value")?;
    has_type(ir, *op, "a pass-through value", passthru, inner.result(ir).ty(ir))
}

pub(super) fn verify_create(ir: &Ir, op: CreateMask) -> Result {
    let rank = sizes(ir, op.result(ir).ty(ir)).len();
    ensure(ir, op, op.operand_count(ir) == rank.max(1), "needs a size for each dimension, or one at rank 0")
}

/// The dimensions of a mask, where one of rank 0 has a single element.
pub(super) fn extents(ir: &Ir, mask: Value) -> Dimensions {
    let all = dimensions(ir, mask.ty(ir));
    if all.is_empty() { Dimensions::from_slice(&[super::Dimension::fixed(1)]) } else { all }
}

pub(super) fn verify_constant(ir: &Ir, op: ConstantMask) -> Result {
    let (extents, lengths) = (extents(ir, op.result(ir)), op.mask_dim_sizes(ir));
    ensure(ir, op, lengths.len() == extents.len(), "needs a size for each dimension, or one at rank 0")?;
    for (&length, all) in lengths.iter().zip(&extents) {
        ensure(ir, op, (0..=all.size).contains(&length), "has a size that is out of bounds")?;
        let is_whole = length == 0 || length == all.size;
        ensure(ir, op, !all.scalable || is_whole, "needs all or none of a scalable dimension")?;
    }
    let agree = !lengths.contains(&0) || lengths.iter().all(|&length| length == 0);
    ensure(ir, op, agree, "needs all sizes to be 0 if one is")
}

/// Whether all elements of `mask` are true, or all are false, if either is known.
pub(super) fn uniform(ir: &Ir, mask: Value) -> Option<bool> {
    let Some(op) = mask.defined_by::<ConstantMask>(ir) else {
        return mask.constant(ir)?.as_splat(ir)?.as_bool();
    };
    let lengths = op.mask_dim_sizes(ir);
    let is_full = extents(ir, mask).iter().zip(lengths).all(|(all, &length)| length == all.size);
    (is_full || lengths.contains(&0)).then_some(is_full)
}

pub(super) fn fold_constant(ir: &mut Ir, op: ConstantMask) -> Option<Folded> {
    let mask = op.result(ir);
    Some(Attr::splat(ir, mask.ty(ir), Attr::bool(uniform(ir, mask)?)).into())
}

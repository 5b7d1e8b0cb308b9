//! The ops that make masks, and the `vector.mask` of an op that has an operand for it.

use unbraid_dialects::arith::{self, CmpIPredicate};
use unbraid_dialects::vector::{self, Broadcast, ConstantMask, Gather, Mask, Step, Transfer};
use unbraid_ir::{Attr, Build, Builder, Edit, Ir, Mapping, Op, Result, Type, TypedOp, Value, Values, value};
use unbraid_patterns::{PatternSet, Rewriter};

use super::rows::{Rows, both, bounded, sizes};

pub(super) fn require_unmasked(ir: &Ir, op: Op) -> Result {
    if vector::is_masked(ir, op) { Err("it is left to the `vector.mask` around it".into()) } else { Ok(()) }
}

pub(crate) fn add_mask_removal(patterns: &mut PatternSet) {
    patterns.add("vector-mask-to-operand", remove);
}

fn remove(rw: &mut Rewriter<'_>, op: Mask) -> Result {
    let (mask, mut results) = (op.mask(rw), op.yielded(rw));
    if let Some(inner) = op.masked_op(rw) {
        let own = match inner.cast::<Gather>(rw) {
            Some(gather) => Some(gather.mask(rw)),
            None => Transfer::of(rw, inner).ok_or("the op inside has no operand for a mask")?.mask,
        };
        let all = own.map_or(Ok(mask), |own| value!(rw, arith::AndI(own, mask)))?;
        let group = inner.name(rw).operand_group("mask").ok_or("the op inside has no operand for a mask")?;
        let copy = rw.clone_op(inner, &mut Mapping::new());
        rw.set_operand_group(copy, group, 0, &[all]);
        results = copy.results(rw).collect();
    }
    if let Some(passthru) = op.passthru(rw) {
        let ty = passthru.ty(rw);
        if results.len() != 1
            || results[0].ty(rw) != ty
            || vector::dimensions(rw, ty) != vector::dimensions(rw, mask.ty(rw))
        {
            return Err("its pass-through value does not have the shape of its mask".into());
        }
        results[0] = value!(rw, arith::Select(mask, results[0], passthru))?;
    }
    rw.replace_op(op, results)
}

fn uniform(b: &mut Builder<'_>, ty: Type, bit: bool) -> Result<Value> {
    let all = Attr::splat(b, ty, Attr::bool(bit));
    value!(b, arith::Constant(all))
}

/// Builds the row of type `ty` whose first `count` elements are true.
pub(super) fn first_lanes(b: &mut Builder<'_>, ty: Type, count: Value) -> Result<Value> {
    let indices = ty.with_element(b, Type::INDEX);
    let lanes = if sizes(b, ty).is_empty() {
        value!(b, Broadcast(indices, arith::Constant::index(b, 0)))?
    } else {
        value!(b, Step(indices))?
    };
    value!(b, arith::CmpI(CmpIPredicate::Slt, lanes, Broadcast(indices, count)))
}

pub(super) fn create(b: &mut Builder<'_>, op: Op) -> Result<Vec<Rows>> {
    let (mut result, limits) = (Rows::blank(b, op.result(b).ty(b))?, op.operands(b).collect::<Values>());
    let on = first_lanes(b, result.row_type, limits[result.leading.len()])?;
    let off = (!result.leading.is_empty()).then(|| uniform(b, result.row_type, false)).transpose()?;
    for position in result.positions() {
        let mut is_on = None;
        for (&index, &limit) in position.iter().zip(&limits) {
            let is_below =
                value!(b, arith::CmpI(CmpIPredicate::Slt, arith::Constant::index(b, index), limit))?;
            is_on = both(b, is_on, is_below)?;
        }
        let row = is_on.zip(off).map_or(Ok(on), |(is_on, off)| value!(b, arith::Select(is_on, on, off)))?;
        result.set_row(&position, row);
    }
    Ok(vec![result])
}

pub(super) fn constant(b: &mut Builder<'_>, op: Op) -> Result<Vec<Rows>> {
    let mut result = Rows::blank(b, op.result(b).ty(b))?;
    let (limits, ty) = (ConstantMask::from_op_unchecked(op).mask_dim_sizes(b).to_vec(), result.row_type);
    let (count, length) = (limits[result.leading.len()], *sizes(b, ty).first().unwrap_or(&1));
    let on = if count == 0 || count == length {
        uniform(b, ty, count != 0)?
    } else {
        bounded(&[length])?;
        let bits = Attr::dense(b, ty, &(0..length).map(|lane| Attr::bool(lane < count)).collect::<Vec<_>>());
        value!(b, arith::Constant(bits))?
    };
    let is_on = |position: &[i64]| position.iter().zip(&limits).all(|(index, limit)| index < limit);
    let off = if result.positions().all(|position| is_on(&position)) { on } else { uniform(b, ty, false)? };
    for position in result.positions() {
        result.set_row(&position, if is_on(&position) { on } else { off });
    }
    Ok(vec![result])
}

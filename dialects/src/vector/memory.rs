//! What loads, stores, gathers and scatters have in common.

use unbraid_ir::{Context, Edit, Folded, Ir, Op, Result, Type, TypeKind, Value};

use super::shape::{is_vector, scalar, sizes};
use super::verify::{ensure, has_type};
use super::{CompressStore, ExpandLoad, TypeCast};
use crate::checks::counted;
use crate::memref;

/// Checks that `op` has `indices` for `base`.
pub(super) fn verify_indices(ir: &Ir, op: Op, base: Type, indices: usize) -> Result {
    let rank = base.rank(ir).unwrap_or_default();
    if indices == rank {
        return Ok(());
    }
    Err(op.error(ir, format!("has {} for `{}`", counted(indices, "index operand"), base.display(ir))))
}

/// Checks an op that moves `vector` to or from `base`, and has `others` operands beside its indices.
fn verify_access(ir: &Ir, op: Op, base: Type, vector: Type, others: usize) -> Result {
    verify_indices(ir, op, base, op.operand_count(ir) - others)?;
    let alignment = op.property(ir, "alignment").and_then(|bytes| bytes.as_i64(ir));
    let is_aligned = alignment.is_none_or(|bytes| bytes > 0 && bytes.count_ones() == 1);
    ensure(ir, op, is_aligned, "needs an alignment that is a power of two")?;
    if base.element(ir) == Some(vector) && others < 3 || base.element(ir) == Some(scalar(ir, vector)) {
        return Ok(());
    }
    Err(op.error(ir, format!("cannot move a `{}` to or from a `{}`", vector.display(ir), base.display(ir))))
}

/// Whether neighbours in the last dimension of a memref are neighbours in memory.
pub(super) fn has_unit_stride(cx: &Context, ty: Type) -> bool {
    memref::strides_and_offset(cx, ty)
        .is_some_and(|(strides, _)| strides.last().is_none_or(|&last| last == 1))
}

pub(super) fn verify_plain(ir: &Ir, op: Op, base: Value, vector: Value) -> Result {
    let (base, vector) = (base.ty(ir), vector.ty(ir));
    let is_contiguous = vector.element_count(ir) == Some(1) || has_unit_stride(ir, base);
    ensure(ir, op, is_contiguous, "needs a memref whose last stride is 1")?;
    ensure(ir, op, vector.rank(ir) <= base.rank(ir), "has a vector of higher rank than the memref")?;
    verify_access(ir, op, base, vector, 2 - op.result_count(ir))
}

/// The types of the first operand and of the last two: the base, the mask and the vector.
fn masked_types(ir: &Ir, op: Op) -> [Type; 3] {
    let count = op.operand_count(ir);
    [0, count - 2, count - 1].map(|index| op.operand(ir, index).ty(ir))
}

pub(super) fn verify_masked(ir: &Ir, op: Op) -> Result {
    let [base, mask, vector] = masked_types(ir, op);
    verify_access(ir, op, base, vector, 3)?;
    let (mask, vector) = (sizes(ir, mask), sizes(ir, vector));
    let is_packed = op.is::<ExpandLoad>(ir) || op.is::<CompressStore>(ir);
    ensure(
        ir,
        op,
        if is_packed { mask[0] == vector[0] } else { mask == vector },
        "needs a mask of the vector's shape",
    )
}

pub(super) fn verify_indexed(ir: &Ir, op: Op, indices: Value) -> Result {
    let [base, mask, vector] = masked_types(ir, op);
    verify_access(ir, op, base, vector, 4)?;
    let agree = [mask, indices.ty(ir)].iter().all(|&ty| sizes(ir, ty) == sizes(ir, vector));
    ensure(ir, op, agree, "needs indices and a mask of the vector's shape")?;
    match op.results(ir).next().filter(|result| !is_vector(ir, result.ty(ir))) {
        Some(tensor) => has_type(ir, op, "a result", tensor, base),
        None => Ok(()),
    }
}

pub(super) fn verify_type_cast(ir: &Ir, op: TypeCast) -> Result {
    let [from, to] = [op.memref(ir), op.result(ir)].map(|value| {
        let ty = value.ty(ir);
        let TypeKind::MemRef { shape: Some(shape), element, memory_space, .. } = ty.kind(ir) else {
            return None;
        };
        let plain = Type::memref(ir, shape, element, memory_space);
        let is_plain = memref::strides_and_offset(ir, ty) == memref::strides_and_offset(ir, plain);
        (is_plain && !shape.contains(&Type::DYNAMIC))
            .then(|| ([shape, sizes(ir, element)].concat(), scalar(ir, element), memory_space))
    });
    ensure(ir, op, from.is_some() && to.is_some(), "needs memrefs of static shape with the identity layout")?;
    ensure(ir, op, from == to, "must keep the scalar type, the memory space and the whole shape")
}

/// Makes operand `index` of `op` the memref that it is a cast of, if that can be accessed alike.
pub(super) fn look_through_cast(ir: &mut Ir, op: Op, index: usize) -> Option<Folded> {
    let base = op.operand(ir, index);
    let source = base.defined_by::<memref::Cast>(ir)?.source(ir);
    let ty = source.ty(ir);
    if source == base || ty.rank(ir).is_none() || has_unit_stride(ir, base.ty(ir)) && !has_unit_stride(ir, ty)
    {
        return None;
    }
    ir.set_operand(op, index, source);
    Some(Folded::InPlace)
}

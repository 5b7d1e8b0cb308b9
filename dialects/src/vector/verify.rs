//! The verifiers of the ops that compute on vectors in registers.

use unbraid_ir::{Context, Ir, Op, Result, Type, Value, mixed};

use super::shape::{is_vector, scalar, sizes};
use super::*;

/// Fails with `message` unless `holds`.
pub(super) fn ensure(ir: &Ir, op: impl Into<Op>, holds: bool, message: &'static str) -> Result {
    if holds { Ok(()) } else { Err(op.into().error(ir, message)) }
}

pub(super) fn same_elements(ir: &Ir, op: Op, a: Value, b: Value) -> Result {
    let [a, b] = [a, b].map(|value| scalar(ir, value.ty(ir)));
    if a == b {
        return Ok(());
    }
    Err(op.error(ir, format!("needs one element type, but has `{}` and `{}`", a.display(ir), b.display(ir))))
}

pub(super) fn has_type(ir: &Ir, op: Op, noun: &str, value: Value, wanted: Type) -> Result {
    if value.ty(ir) == wanted {
        return Ok(());
    }
    let (wanted, found) = (wanted.display(ir), value.ty(ir).display(ir));
    Err(op.error(ir, format!("needs {noun} of type `{wanted}`, not `{found}`")))
}

/// The bits of an element, or of the last dimension of a vector.
pub(super) fn row_bits(cx: &Context, ty: Type) -> i128 {
    let width = scalar(cx, ty).bit_width(cx).unwrap_or(Type::INDEX_WIDTH);
    i128::from(width) * i128::from(*sizes(cx, ty).last().unwrap_or(&1))
}

pub(super) fn combines(ir: &Ir, op: Op, kind: CombiningKind, ty: Type) -> Result {
    if kind.applies_to(ir, scalar(ir, ty)) {
        return Ok(());
    }
    Err(op
        .error(ir, format!("cannot combine elements of type `{}` with `{kind}`", scalar(ir, ty).display(ir))))
}

pub(super) fn can_broadcast(cx: &Context, from: Type, to: Type) -> bool {
    let (from, to) = (dimensions(cx, from), dimensions(cx, to));
    from.len() <= to.len()
        && from.iter().rev().zip(to.iter().rev()).all(|(from, to)| from == to || *from == Dimension::fixed(1))
}

pub(super) fn broadcast(ir: &Ir, op: Broadcast) -> Result {
    same_elements(ir, *op, op.source(ir), op.vector(ir))?;
    let fits = can_broadcast(ir, op.source(ir).ty(ir), op.vector(ir).ty(ir));
    ensure(ir, op, fits, "can only add leading dimensions, and stretch those of size 1")
}

/// Checks a position in `whole`, at which `part` is.
fn position(ir: &Ir, op: Op, (part, whole): (Value, Value), statics: &[i64], dynamic: usize) -> Result {
    same_elements(ir, op, part, whole)?;
    mixed::check("position", statics, dynamic).map_err(|error| op.error(ir, error))?;
    let is_rank_0 = part.ty(ir).rank(ir) == Some(0);
    ensure(ir, op, !is_rank_0, "needs a scalar in place of a vector of rank 0")?;
    let sizes = sizes(ir, whole.ty(ir));
    ensure(ir, op, statics.len() <= sizes.len(), "has more indices than the vector has dimensions")?;
    let is_out =
        |&(&index, &size): &(&i64, &i64)| index != Type::DYNAMIC && !(POISON_INDEX..size).contains(&index);
    match statics.iter().zip(sizes).find(is_out) {
        Some((index, size)) => {
            Err(op.error(ir, format!("has the index {index} for a dimension of size {size}")))
        }
        None => Ok(()),
    }
}

pub(super) fn extract(ir: &Ir, op: Extract) -> Result {
    let (source, result, statics) = (op.source(ir), op.result(ir), op.static_position(ir));
    position(ir, *op, (result, source), statics, op.operand_count(ir) - 1)?;
    let wanted = part_type(ir, source.ty(ir), statics.len());
    // MLIR lets a vector of one element stand for the element.
    let is_lone = |ty| sizes(ir, ty) == [1];
    if is_lone(result.ty(ir)) && !is_vector(ir, wanted) || is_lone(wanted) && !is_vector(ir, result.ty(ir)) {
        return Ok(());
    }
    has_type(ir, *op, "a result", result, wanted)
}

pub(super) fn insert(ir: &Ir, op: Insert) -> Result {
    let (value, dest, statics) = (op.value(ir), op.dest(ir), op.static_position(ir));
    position(ir, *op, (value, dest), statics, op.operand_count(ir) - 2)?;
    let adds_up = statics.len() + sizes(ir, value.ty(ir)).len() == sizes(ir, dest.ty(ir)).len();
    ensure(ir, op, adds_up, "needs an index for each dimension that the value lacks")
}

/// Checks that a box of `lengths` at `offsets` lies within the leading dimensions of `whole`.
fn within(ir: &Ir, op: Op, offsets: &[i64], lengths: &[Dimension], strides: &[i64], whole: Value) -> Result {
    ensure(ir, op, strides.iter().all(|&stride| stride == 1), "needs strides of 1")?;
    for (index, (all, (&offset, part))) in
        dimensions(ir, whole.ty(ir)).iter().zip(offsets.iter().zip(lengths)).enumerate()
    {
        if !(0..all.size).contains(&offset) || part.size > all.size - offset {
            return Err(op.error(ir, format!("has a slice that is out of bounds in dimension {index}")));
        }
        if part.size > 0 && (all.scalable || part.scalable) && part != all {
            return Err(op.error(ir, format!("needs all of the scalable dimension {index}")));
        }
    }
    Ok(())
}

pub(super) fn extract_slice(ir: &Ir, op: ExtractStridedSlice) -> Result {
    let (source, offsets, lengths, strides) = (op.source(ir), op.offsets(ir), op.sizes(ir), op.strides(ir));
    let mut slice = dimensions(ir, source.ty(ir));
    let agree =
        offsets.len() == lengths.len() && offsets.len() == strides.len() && offsets.len() <= slice.len();
    ensure(ir, op, agree, "needs as many offsets as sizes and strides, and at most one for each dimension")?;
    ensure(ir, op, lengths.iter().all(|&size| size > 0), "needs positive sizes")?;
    slice.iter_mut().zip(lengths).for_each(|(dimension, size)| dimension.size = size);
    within(ir, *op, &offsets, &slice, &strides, source)?;
    has_type(ir, *op, "a result", op.result(ir), type_of(ir, &slice, scalar(ir, source.ty(ir))))
}

pub(super) fn insert_slice(ir: &Ir, op: InsertStridedSlice) -> Result {
    let (value, dest, offsets, strides) = (op.value(ir), op.dest(ir), op.offsets(ir), op.strides(ir));
    same_elements(ir, *op, value, dest)?;
    let (mut slice, rank) = (dimensions(ir, value.ty(ir)), sizes(ir, dest.ty(ir)).len());
    ensure(ir, op, offsets.len() == rank, "needs an offset for each dimension of the destination")?;
    ensure(ir, op, strides.len() == slice.len(), "needs a stride for each dimension of the value")?;
    ensure(ir, op, slice.len() <= rank, "has a value of higher rank than the destination")?;
    slice.insert_many(0, (slice.len()..rank).map(|_| Dimension::fixed(0)));
    within(ir, *op, &offsets, &slice, &strides, dest)
}

pub(super) fn scalable_part(ir: &Ir, op: Op, part: Value, whole: Value, start: i64) -> Result {
    same_elements(ir, op, part, whole)?;
    let is_aligned = start.checked_rem(sizes(ir, part.ty(ir))[0]) == Some(0);
    ensure(ir, op, is_aligned, "needs a position that is a multiple of the length of the part")
}

pub(super) fn shape_cast(ir: &Ir, op: ShapeCast) -> Result {
    same_elements(ir, *op, op.source(ir), op.result(ir))?;
    let [from, to] = [op.source(ir), op.result(ir)].map(|value| dimensions(ir, value.ty(ir)));
    let count =
        |all: &[Dimension]| all.iter().try_fold(1_i128, |count, one| count.checked_mul(one.size.into()));
    ensure(ir, op, count(&from) == count(&to), "must keep the number of elements")?;
    let scalable = |all: &[Dimension]| all.iter().filter(|one| one.scalable).count();
    ensure(ir, op, scalable(&from) == scalable(&to), "must keep the number of scalable dimensions")
}

pub(super) fn bitcast(ir: &Ir, op: BitCast) -> Result {
    let (from, to) = (op.source(ir).ty(ir), op.result(ir).ty(ir));
    let leading = |ty| sizes(ir, ty).split_last().map(|(_, leading)| leading);
    ensure(ir, op, leading(from) == leading(to), "must keep all dimensions but the last")?;
    ensure(
        ir,
        op,
        row_bits(ir, from) == row_bits(ir, to),
        "must keep the number of bits in the last dimension",
    )
}

pub(super) fn shuffle(ir: &Ir, op: Shuffle) -> Result {
    same_elements(ir, *op, op.v1(ir), op.v2(ir))?;
    let [first, second] = [op.v1(ir), op.v2(ir)].map(|value| sizes(ir, value.ty(ir)));
    ensure(
        ir,
        op,
        first.get(1..) == second.get(1..),
        "needs operands that differ only in the first dimension",
    )?;
    let length = first.first().unwrap_or(&1).saturating_add(*second.first().unwrap_or(&1));
    match op.mask(ir).iter().find(|index| !(POISON_INDEX..length).contains(index)) {
        Some(index) => Err(op.error(ir, format!("picks number {index} of {length}"))),
        None => Ok(()),
    }
}

pub(super) fn reduction(ir: &Ir, op: Reduction) -> Result {
    let ty = op.vector(ir).ty(ir);
    ensure(ir, op, sizes(ir, ty).len() <= 1, "needs a vector of rank 0 or 1")?;
    combines(ir, *op, op.kind(ir), ty)
}

pub(super) fn multi_reduction(ir: &Ir, op: MultiReduction) -> Result {
    let (ty, is_reduced) = (op.source(ir).ty(ir), op.reduced(ir));
    let kept: Dimensions = dimensions(ir, ty)
        .into_iter()
        .zip(is_reduced)
        .filter(|(_, gone)| !gone)
        .map(|(one, _)| one)
        .collect();
    let wanted = if kept.is_empty() { scalar(ir, ty) } else { type_of(ir, &kept, scalar(ir, ty)) };
    has_type(ir, *op, "a result", op.dest(ir), wanted)
}

pub(super) fn scan(ir: &Ir, op: Scan) -> Result {
    let (ty, along) = (op.source(ir).ty(ir), op.reduction_dim(ir));
    let mut kept = Position::from_slice(sizes(ir, ty));
    ensure(ir, op, (0..kept.len() as i64).contains(&along), "scans along a dimension that the source lacks")?;
    kept.remove(along as usize);
    let fits = *kept == *sizes(ir, op.initial_value(ir).ty(ir));
    ensure(ir, op, fits, "needs an initial value with the other dimensions of the source")?;
    combines(ir, *op, op.kind(ir), ty)
}

pub(super) fn print(ir: &Ir, op: Print) -> Result {
    let is_alone = op.source(ir).is_none() && op.punctuation(ir) == Punctuation::Newline;
    ensure(ir, op, op.text(ir).is_none() || is_alone, "cannot have a value or punctuation beside a string")
}

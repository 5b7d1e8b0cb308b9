//! Folds and patterns of views: those that change nothing go, chains shorten, and constants move into types.
//!
//! A view whose type becomes more static is followed by a cast to its old type, which its users fold away.

use unbraid_ir::mixed::{self, Mixed};
use unbraid_ir::{Attr, Build, Edit, Folded, InsertPoint, Ir, Op, Result, Type, TypedOp, Value, Values};
use unbraid_patterns::Rewriter;

use super::layout::{self, Geometry};
use super::verify_views::{self, ends};
use super::{
    Cast, CollapseShape, ExpandShape, ExtractStridedMetadata, MemorySpaceCast, ReinterpretCast, SubView,
    Transpose, View, verify,
};
use crate::arith::Constant;
use crate::shapes::{Slice, SliceLike, compose_reassociation, reassociation_attr};

const SLICE: SliceLike = SliceLike::new(1);

/// `value`, if it can stand for the result of `op`.
fn if_same_type(ir: &Ir, op: Op, value: Value) -> Option<Folded> {
    (value.ty(ir) == op.result(ir).ty(ir)).then(|| value.into())
}

/// Makes `source` the source of `op`.
fn take_source(ir: &mut Ir, op: Op, source: Value) -> Folded {
    ir.set_operand(op, 0, source);
    Folded::InPlace
}

/// What `value` is a cast of, if that knows all that `value` does of its geometry.
fn before_cast(ir: &Ir, value: Value) -> Option<Value> {
    let source = value.defined_by::<Cast>(ir)?.source(ir);
    let (from, to) = (Geometry::of(ir, source.ty(ir)).ok()?, Geometry::of(ir, value.ty(ir)).ok()?);
    let keeps = |from: &[i64], to: &[i64]| from.iter().zip(to).all(|(a, b)| a == b || *b == Type::DYNAMIC);
    (keeps(&from.shape, &to.shape)
        && keeps(&from.strides, &to.strides)
        && keeps(&[from.offset], &[to.offset]))
    .then_some(source)
}

/// Gives the result of `op` the type `ty`. Its users see the old one through a cast.
fn retype(rw: &mut Rewriter<'_>, op: Op, ty: Type) -> Result {
    let (result, old) = (op.result(rw), op.result(rw).ty(rw));
    if let Some(conflict) = verify::cast_conflict(rw, ty, old) {
        return Err(conflict.into());
    }
    if ty != old {
        let cast = rw.at(InsertPoint::After(op), |rw| Cast::build(rw, old, result))?;
        rw.replace_uses_with_if(result, cast.dest(rw), |_, place| place.op != *cast);
        rw.set_type(result, ty);
    }
    Ok(())
}

pub(super) fn subview(ir: &mut Ir, op: SubView) -> Option<Folded> {
    let source = op.source(ir);
    if_same_type(ir, *op, source)
        .filter(|_| op.slice(ir).is_whole(ir, source.ty(ir).shape(ir).unwrap_or_default()))
}

pub(super) fn refine_subview(rw: &mut Rewriter<'_>, op: SubView) -> Result {
    let (old, source) = (op.slice(rw), before_cast(rw, op.source(rw)).unwrap_or(op.source(rw)));
    let (slice, from) = (old.folded(rw), Geometry::of(rw, source.ty(rw))?);
    let (dropped, ty) = (op.dropped_dimensions(rw), op.result(rw).ty(rw));
    let is_whole = !dropped.contains(&true) && slice.is_whole(rw, &from.shape);
    if is_whole && verify::cast_conflict(rw, source.ty(rw), ty).is_none() {
        let cast = Cast::build(rw, ty, source)?;
        return rw.replace_op(op, cast);
    }
    if slice == old && source == op.source(rw) {
        return Err("nothing more is known".into());
    }
    slice.check_bounds(&from.shape)?;
    let kept = (0..dropped.len()).filter(|&dimension| !dropped[dimension]);
    let geometry = from.sliced(&slice).select(kept);
    op.set_source(rw, source);
    SLICE.set(rw, *op, &slice)?;
    if Geometry::of(rw, ty)? == geometry { Ok(()) } else { retype(rw, *op, geometry.ty(rw, ty)) }
}

/// Only the allocation of the source counts, and most views share it.
pub(super) fn reinterpret_cast(ir: &mut Ir, op: ReinterpretCast) -> Option<Folded> {
    let view = op.source(ir).defining_op(ir)?;
    if let Some(metadata) = view.cast::<ExtractStridedMetadata>(ir) {
        let (source, slice) = (metadata.source(ir), op.slice(ir));
        let given = slice.lists().into_iter().flatten().map(|item| item.folded(ir));
        return if_same_type(ir, *op, source).filter(|_| given.eq(known_metadata(ir, metadata)));
    }
    let sharing = [Cast::op_name(), ReinterpretCast::op_name(), SubView::op_name()];
    let source = sharing.contains(&view.name(ir)).then(|| view.operand(ir, 0))?;
    Some(take_source(ir, *op, source))
}

pub(super) fn refine_reinterpret_cast(rw: &mut Rewriter<'_>, op: ReinterpretCast) -> Result {
    let (old, ty) = (op.slice(rw), op.result(rw).ty(rw));
    let slice = old.folded(rw);
    if slice == old {
        return Err("no operand is a constant".into());
    }
    SLICE.set(rw, *op, &slice)?;
    let geometry = Geometry::given(&slice);
    if Geometry::of(rw, ty)? == geometry { Ok(()) } else { retype(rw, *op, geometry.ty(rw, ty)) }
}

/// The offset, the sizes and the strides that `op` gives, each as a constant if the type has it.
fn known_metadata(ir: &Ir, op: ExtractStridedMetadata) -> Vec<Mixed> {
    let Ok(Geometry { shape, strides, offset }) = Geometry::of(ir, op.source(ir).ty(ir)) else {
        return Vec::new();
    };
    let known = |(number, value): (i64, Value)| match number {
        Type::DYNAMIC => Mixed::Value(value),
        _ => Mixed::Constant(number),
    };
    [offset].into_iter().chain(shape).chain(strides).zip(op.results(ir).skip(1)).map(known).collect()
}

pub(super) fn refine_metadata(rw: &mut Rewriter<'_>, op: ExtractStridedMetadata) -> Result {
    let mut outcome = Err("the type tells nothing that is used".into());
    for (index, known) in known_metadata(rw, op).into_iter().enumerate() {
        let result = op.result_at(rw, index + 1);
        if let Some(number) = known.as_constant().filter(|_| result.is_used(rw)) {
            let constant = Constant::index(rw, number)?.result(rw);
            rw.replace_all_uses_with(result, constant);
            outcome = Ok(());
        }
    }
    outcome
}

/// The source of `op`, or that of a `T` before it, if the reshapes lead back to its sizes. Where a
/// group has two dynamic sizes, the types do not tell that.
fn undone<T: TypedOp>(ir: &Ir, op: Op) -> Option<Folded> {
    let (source, groups) = (op.operand(ir, 0), |op: Op| op.property(ir, "reassociation"));
    if_same_type(ir, op, source).or_else(|| {
        let inner: Op = source.defined_by::<T>(ir)?.into();
        let dynamic =
            |value: Value| value.ty(ir).shape(ir).into_iter().flatten().filter(|&&size| size < 0).count();
        let (origin, open) = (inner.operand(ir, 0), dynamic(op.result(ir)));
        let is_sure = open <= 1 || groups(op) == groups(inner) && open <= dynamic(source);
        if_same_type(ir, op, origin).filter(|_| is_sure)
    })
}

pub(super) fn expand_shape(ir: &mut Ir, op: ExpandShape) -> Option<Folded> {
    undone::<CollapseShape>(ir, *op)
}

pub(super) fn collapse_shape(ir: &mut Ir, op: CollapseShape) -> Option<Folded> {
    undone::<ExpandShape>(ir, *op)
}

/// Makes `op` a reshape of `source` by `groups`.
fn regroup(rw: &mut Rewriter<'_>, op: Op, source: Value, groups: &[Vec<usize>]) -> Result {
    rw.set_operand(op, 0, source);
    let groups = reassociation_attr(rw, groups);
    rw.set_property(op, "reassociation", groups)
}

pub(super) fn compose_expansions(rw: &mut Rewriter<'_>, op: ExpandShape) -> Result {
    let inner = op.source(rw).defined_by::<ExpandShape>(rw).ok_or("its source is not expanded")?;
    regroup(rw, *op, inner.source(rw), &compose_reassociation(&inner.groups(rw), &op.groups(rw)))?;
    verify_views::expand_shape(rw, op)
}

pub(super) fn compose_collapses(rw: &mut Rewriter<'_>, op: CollapseShape) -> Result {
    let inner = op.source(rw).defined_by::<CollapseShape>(rw).ok_or("its source is not collapsed")?;
    regroup(rw, *op, inner.source(rw), &compose_reassociation(&op.groups(rw), &inner.groups(rw)))?;
    verify_views::collapse_shape(rw, op)
}

pub(super) fn refine_collapse(rw: &mut Rewriter<'_>, op: CollapseShape) -> Result {
    let source = before_cast(rw, op.source(rw)).ok_or("its source is not a cast that forgets")?;
    let ty = layout::collapsed(rw, source.ty(rw), &op.groups(rw))?;
    op.set_source(rw, source);
    retype(rw, *op, ty)
}

pub(super) fn transpose(ir: &mut Ir, op: Transpose) -> Option<Folded> {
    if op.permutation(ir).is_identity() {
        return if_same_type(ir, *op, op.source(ir));
    }
    let inner = op.source(ir).defined_by::<Transpose>(ir)?;
    let both = Attr::affine_map(ir, &op.permutation(ir).compose(inner.permutation(ir)));
    ir.set_property_at(op, Transpose::PERMUTATION_SLOT, both);
    let source = inner.source(ir);
    Some(take_source(ir, *op, source))
}

pub(super) fn view(ir: &mut Ir, op: View) -> Option<Folded> {
    let (from, to) = ends(ir, *op);
    if from == to && to.static_shape(ir).is_some() && Mixed::Value(op.byte_shift(ir)).known(ir) == Some(0) {
        return Some(op.source(ir).into());
    }
    let source = before_cast(ir, op.source(ir)).filter(|source| source.ty(ir).layout(ir).is_none())?;
    Some(take_source(ir, *op, source))
}

pub(super) fn refine_view(rw: &mut Rewriter<'_>, op: View) -> Result {
    let old = op.result(rw).ty(rw);
    let sizes = mixed::join(old.shape(rw).unwrap_or_default(), op.sizes(rw));
    let (shape, dynamic): (_, Values) = mixed::split(&Slice::new(&[], &sizes, &[]).folded(rw).sizes);
    if dynamic.len() + 2 == op.operand_count(rw) {
        return Err("no size is a constant".into());
    }
    op.set_sizes(rw, &dynamic);
    retype(rw, *op, layout::with_layout(rw, old, &shape, None))
}

pub(super) fn memory_space_cast(ir: &mut Ir, op: MemorySpaceCast) -> Option<Folded> {
    if_same_type(ir, *op, op.source(ir)).or_else(|| {
        let source = op.source(ir).defined_by::<MemorySpaceCast>(ir)?.source(ir);
        Some(take_source(ir, *op, source))
    })
}

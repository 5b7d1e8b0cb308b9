//! Folds and patterns of memref ops: shapes become static where they can, and buffers that nothing reads go.

use smallvec::SmallVec;
use unbraid_ir::mixed::{self, Mixed};
use unbraid_ir::{
    Attr, Build, DialectRegistry, Edit, Folded, Ir, Op, OpState, Result, Type, TypeKind, Use, Value, Values,
};
use unbraid_patterns::Rewriter;

use super::{
    Alloc, Alloca, AllocaScope, AssumeAlignment, Cast, CollapseShape, Copy, Dealloc, Dim, ExpandShape,
    ExtractStridedMetadata, Load, Rank, Realloc, ReinterpretCast, Store, SubView, View, fold_views as views,
};
use crate::canonicalize::attach_patterns;
use crate::checks::shapes_may_agree;
use crate::scf::canonicalize::replace_with_block;
use crate::shapes::Slice;

pub(super) fn register(registry: &mut DialectRegistry) {
    attach_patterns! { registry;
        Alloc { "alloc-unread" erase_unread; "alloc-constant-sizes" make_sizes_static; }
        Alloca { "alloca-unread" erase_unread; "alloca-constant-sizes" make_sizes_static; }
        #local Copy { "copy-nothing" erase_needless_copy; }
        AllocaScope { "alloca-scope-inline" inline_scope; }
        #local SubView { "subview-static" views::refine_subview; }
        #local ReinterpretCast { "reinterpret-cast-static" views::refine_reinterpret_cast; }
        #local ExpandShape { "expand-shape-compose" views::compose_expansions; }
        #local CollapseShape {
            "collapse-shape-compose" views::compose_collapses;
            "collapse-shape-static" views::refine_collapse;
        }
        #local View { "view-constant-sizes" views::refine_view; }
        ExtractStridedMetadata { "strided-metadata-static" views::refine_metadata; }
    }
}

/// Makes operand `index` of `op` the ranked memref that it is a cast of.
pub(crate) fn look_through_cast(ir: &mut Ir, op: Op, index: usize) -> Option<Folded> {
    let cast = op.operand(ir, index).defined_by::<Cast>(ir)?;
    let source = cast.source(ir);
    let shape = source.ty(ir).shape(ir)?;
    if op.is::<ExtractStridedMetadata>(ir) {
        source.ty(ir).strides_and_offset(ir)?;
    }
    // A copy compares the shapes of its operands, and a cast to `?` may be hiding a clash.
    if op.is::<Copy>(ir) && !shapes_may_agree(Some(shape), op.operand(ir, 1 - index).ty(ir).shape(ir)) {
        return None;
    }
    ir.set_operand(op, index, source);
    Some(Folded::InPlace)
}

pub(super) fn load(ir: &mut Ir, op: Load) -> Option<Folded> {
    look_through_cast(ir, *op, 0)
}

pub(super) fn store(ir: &mut Ir, op: Store) -> Option<Folded> {
    look_through_cast(ir, *op, 1)
}

pub(super) fn dealloc(ir: &mut Ir, op: Dealloc) -> Option<Folded> {
    look_through_cast(ir, *op, 0)
}

pub(super) fn copy(ir: &mut Ir, op: Copy) -> Option<Folded> {
    look_through_cast(ir, *op, 0).or_else(|| look_through_cast(ir, *op, 1))
}

pub(super) fn cast(ir: &mut Ir, op: Cast) -> Option<Folded> {
    let (source, to) = (op.source(ir), op.dest(ir).ty(ir));
    if source.ty(ir) == to {
        return Some(source.into());
    }
    let origin = source.defined_by::<Cast>(ir)?.source(ir);
    if origin.ty(ir) == to {
        return Some(origin.into());
    }
    if super::verify::cast_conflict(ir, origin.ty(ir), to).is_none() {
        look_through_cast(ir, *op, 0)
    } else {
        None
    }
}

pub(super) fn dim(ir: &mut Ir, op: Dim) -> Option<Folded> {
    size(ir, op).or_else(|| look_through_cast(ir, *op, 0))
}

fn size(ir: &Ir, op: Dim) -> Option<Folded> {
    let (source, index) = (op.source(ir), usize::try_from(op.index(ir).constant(ir)?.as_i64(ir)?).ok()?);
    let shape = source.ty(ir).shape(ir)?;
    if *shape.get(index)? != Type::DYNAMIC {
        return Some(Attr::integer(ir, Type::INDEX, shape[index]).into());
    }
    Some(match given_size(ir, source, index)? {
        Mixed::Constant(size) => Attr::integer(ir, Type::INDEX, size).into(),
        Mixed::Value(size) => size.into(),
    })
}

/// The size that the op which defines `memref` was given for its dynamic `dimension`.
pub(crate) fn given_size(ir: &Ir, memref: Value, dimension: usize) -> Option<Mixed> {
    let (op, shape) = (memref.defining_op(ir)?, memref.ty(ir).shape(ir)?);
    let earlier = shape[..dimension].iter().filter(|&&size| size == Type::DYNAMIC).count();
    if op.is::<Alloc>(ir) || op.is::<Alloca>(ir) {
        Some(op.operand(ir, earlier).into())
    } else if let Some(view) = op.cast::<View>(ir) {
        Some(view.sizes(ir)[earlier].into())
    } else if let Some(view) = op.cast::<SubView>(ir) {
        Some(view.sizes(ir)[earlier].into())
    } else if let Some(view) = op.cast::<ExpandShape>(ir) {
        Some(mixed::join(view.static_output_shape(ir), view.output_shape(ir))[dimension])
    } else if op.is::<ReinterpretCast>(ir) {
        Some(Slice::of(ir, op)?.sizes[dimension])
    } else {
        op.cast::<Realloc>(ir)?.size(ir).map(Mixed::Value)
    }
}

/// Whether the `memref.dim` asks for a dimension that is sure to exist.
pub(super) fn is_dimension_known(ir: &Ir, op: Op) -> bool {
    let index = Mixed::Value(op.operand(ir, 1)).known(ir).and_then(|index| usize::try_from(index).ok());
    index.zip(op.operand(ir, 0).ty(ir).rank(ir)).is_some_and(|(index, rank)| index < rank)
}

pub(super) fn rank(ir: &mut Ir, op: Rank) -> Option<Folded> {
    let rank = op.memref(ir).ty(ir).shape(ir).map(|shape| Attr::integer(ir, Type::INDEX, shape.len()).into());
    rank.or_else(|| look_through_cast(ir, *op, 0))
}

pub(super) fn assume_alignment(ir: &mut Ir, op: AssumeAlignment) -> Option<Folded> {
    let earlier = op.memref(ir).defined_by::<AssumeAlignment>(ir)?;
    (earlier.alignment(ir) >= op.alignment(ir)).then(|| op.memref(ir).into())
}

/// A buffer that is only stored to and freed.
fn erase_unread(rw: &mut Rewriter<'_>, op: impl Into<Op>) -> Result {
    let op = op.into();
    let blind = |place: Use| place.op.is::<Dealloc>(rw) || place.op.is::<Store>(rw) && place.index == 1;
    if !op.result(rw).uses(rw).all(blind) {
        return Err("the buffer may be read".into());
    }
    let users: Vec<Op> = op.result(rw).users(rw).collect();
    users.into_iter().chain([op]).for_each(|op| rw.erase_op(op));
    Ok(())
}

/// Moves constant sizes into the type. The users see the old type through a cast.
fn make_sizes_static(rw: &mut Rewriter<'_>, op: impl Into<Op>) -> Result {
    let op = op.into();
    let (old, sizes) = (op.result(rw).ty(rw), op.operand_range(rw, 0));
    let known = |size: Value| size.constant(rw)?.as_i64(rw).filter(|&size| size >= 0);
    let TypeKind::MemRef { shape: Some(shape), element, layout, memory_space } = old.kind(rw) else {
        return Err("the type is not a ranked memref".into());
    };
    if op.operands(rw).take(sizes.len()).all(|size| known(size).is_none()) {
        return Err("no size is a constant".into());
    }
    let (mut shape, mut dynamic) = (SmallVec::<[i64; 4]>::from_slice(shape), Values::new());
    for (extent, size) in shape.iter_mut().filter(|extent| **extent == Type::DYNAMIC).zip(op.operands(rw)) {
        known(size).map_or_else(|| dynamic.push(size), |known| *extent = known);
    }
    let ty = Type::new(rw, TypeKind::MemRef { shape: Some(&shape), element, layout, memory_space });
    let (operands, properties): (Values, SmallVec<[_; 2]>) =
        (op.operands(rw).collect(), op.properties(rw).collect());
    let state = OpState::new(op.name(rw)).operands(&operands).properties(&properties);
    let new = rw.create(state.results(&[ty]).attributes(op.attributes(rw)));
    rw.set_operand_group(new, 0, 0, &dynamic);
    let cast = Cast::build(rw, old, new.result(rw))?;
    rw.replace_op(op, cast)
}

/// A copy onto itself, or of no elements.
fn erase_needless_copy(rw: &mut Rewriter<'_>, op: Copy) -> Result {
    let empty = op.operand_types(rw).any(|ty| ty.shape(rw).is_some_and(|shape| shape.contains(&0)));
    if !empty && op.source(rw) != op.target(rw) {
        return Err("it copies something".into());
    }
    rw.erase_op(op);
    Ok(())
}

/// A scope in which nothing allocates. Ops with regions are not searched, which keeps deep nests linear.
fn inline_scope(rw: &mut Rewriter<'_>, op: AllocaScope) -> Result {
    let body = op.region(rw).entry(rw).ok_or("the region is empty")?;
    if body.ops(rw).any(|inner| inner.regions(rw).len() != 0 || inner.own_effects(rw).may_allocate()) {
        return Err("something in it may allocate".into());
    }
    replace_with_block(rw, *op, body, &[])
}

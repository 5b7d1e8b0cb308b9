//! Folds and patterns of memref ops: shapes become static where they can, and buffers that nothing reads go.

use smallvec::SmallVec;
use unbraid_ir::{
    Attr, Build, DialectRegistry, Edit, Folded, Ir, Op, OpState, Result, Type, TypeKind, Use, Value, Values,
};
use unbraid_patterns::Rewriter;

use super::{Alloc, Alloca, AssumeAlignment, Cast, Copy, Dealloc, Dim, Load, Rank, Store};
use crate::canonicalize::attach_patterns;
use crate::checks::shapes_may_agree;

pub(super) fn register(registry: &mut DialectRegistry) {
    attach_patterns! { registry;
        Alloc { "alloc-unread" erase_unread; "alloc-constant-sizes" make_sizes_static; }
        Alloca { "alloca-unread" erase_unread; "alloca-constant-sizes" make_sizes_static; }
        #local Copy { "copy-nothing" erase_needless_copy; }
    }
}

/// Makes operand `index` of `op` the ranked memref that it is a cast of.
fn look_through_cast(ir: &mut Ir, op: Op, index: usize) -> Option<Folded> {
    let cast = op.operand(ir, index).defined_by::<Cast>(ir)?;
    let source = cast.source(ir);
    let shape = source.ty(ir).shape(ir)?;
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
    let alloc = source.defining_op(ir).filter(|op| op.is::<Alloc>(ir) || op.is::<Alloca>(ir))?;
    Some(alloc.operand(ir, shape[..index].iter().filter(|&&size| size == Type::DYNAMIC).count()).into())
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

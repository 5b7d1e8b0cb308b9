//! Checks that accesses, allocations and casts fit the memref types that they name.

use unbraid_ir::builtin::Module;
use unbraid_ir::{Ir, Op, Result, Type, Value};

use super::{
    Alloc, Alloca, AllocaScope, AllocaScopeReturn, AssumeAlignment, AtomicRMW, AtomicRMWKind, AtomicYield,
    Cast, Copy, Dim, DistinctObjects, DmaStart, DmaWait, GenericAtomicRMW, Load, Prefetch, Realloc, Store,
    Transfer, layout,
};
use crate::checks::{counted, note_at, same_types, shapes_may_agree};
use crate::scf::verify::{body, branch, hands_on};

pub(super) fn alignment(ir: &Ir, op: Op, alignment: Option<u64>) -> Result {
    match alignment.map(u64::cast_signed) {
        Some(bytes) if bytes <= 0 || bytes.count_ones() != 1 => {
            Err(op.error(ir, format!("needs an alignment that is a power of two, not {bytes}")))
        }
        _ => Ok(()),
    }
}

/// Checks that `op` has `wanted` operands of one kind for the type `ty`.
pub(super) fn operand_count(ir: &Ir, op: Op, ty: Type, noun: &str, found: usize, wanted: usize) -> Result {
    if found == wanted {
        return Ok(());
    }
    Err(op.error(ir, format!("has {}, but `{}` needs {wanted}", counted(found, noun), ty.display(ir))))
}

fn allocation(ir: &Ir, op: Op, bytes: Option<u64>) -> Result {
    let ty = op.result(ir).ty(ir);
    dynamic_sizes(ir, op, ty, op.operand_range(ir, 0).len())?;
    if let Some(symbols) = layout::symbol_count(ir, ty) {
        operand_count(ir, op, ty, "symbol operand", op.operand_range(ir, 1).len(), symbols)?;
    }
    alignment(ir, op, bytes)
}

pub(super) fn alloc(ir: &Ir, op: Alloc) -> Result {
    allocation(ir, *op, op.alignment(ir))
}

pub(super) fn alloca(ir: &Ir, op: Alloca) -> Result {
    if op.ancestors(ir).skip(1).all(|around| around.is::<Module>(ir)) {
        return Err(op.error(ir, "needs a function around it, whose stack holds the buffer"));
    }
    allocation(ir, *op, op.alignment(ir))
}

fn access(ir: &Ir, op: Op, memref: Value, indices: usize, bytes: Option<u64>) -> Result {
    let ty = memref.ty(ir);
    operand_count(ir, op, ty, "index operand", indices, ty.shape(ir).unwrap_or_default().len())?;
    alignment(ir, op, bytes)
}

pub(super) fn load(ir: &Ir, op: Load) -> Result {
    access(ir, *op, op.memref(ir), op.operand_count(ir) - 1, op.alignment(ir))
}

pub(super) fn store(ir: &Ir, op: Store) -> Result {
    access(ir, *op, op.memref(ir), op.operand_count(ir) - 2, op.alignment(ir))
}

pub(super) fn assume_alignment(ir: &Ir, op: AssumeAlignment) -> Result {
    alignment(ir, *op, Some(i64::from(op.alignment(ir).cast_signed()).cast_unsigned()))
}

pub(super) fn dim(ir: &Ir, op: Dim) -> Result {
    match op.source(ir).ty(ir).shape(ir) {
        Some([]) => Err(op.error(ir, "needs a memref that has a dimension")),
        _ => Ok(()),
    }
}

/// Why no buffer can hold the same elements under both types, if that is so.
fn element_conflict(ir: &Ir, from: Type, to: Type) -> Option<&'static str> {
    if from.element(ir) != to.element(ir) {
        return Some("the element types differ");
    }
    (!shapes_may_agree(from.shape(ir), to.shape(ir))).then_some("the shapes differ")
}

pub(super) fn cast_conflict(ir: &Ir, from: Type, to: Type) -> Option<&'static str> {
    element_conflict(ir, from, to).or_else(|| match (from.shape(ir), to.shape(ir)) {
        (None, None) => Some("one of them must be ranked"),
        _ if from.memory_space(ir) != to.memory_space(ir) => Some("the memory spaces differ"),
        (None, _) | (_, None) => None,
        _ => (!layout::may_agree(ir, from, to)).then_some("the layouts differ"),
    })
}

pub(super) fn refuse(ir: &Ir, op: Op, verb: &str, from: Type, to: Type, conflict: Option<&str>) -> Result {
    conflict.map_or(Ok(()), |reason| {
        Err(op.error(ir, format!("cannot {verb} `{}` to `{}`: {reason}", from.display(ir), to.display(ir))))
    })
}

pub(super) fn copy(ir: &Ir, op: Copy) -> Result {
    let (from, to) = (op.source(ir).ty(ir), op.target(ir).ty(ir));
    refuse(ir, *op, "copy", from, to, element_conflict(ir, from, to))
}

pub(super) fn cast(ir: &Ir, op: Cast) -> Result {
    let (from, to) = (op.source(ir).ty(ir), op.dest(ir).ty(ir));
    refuse(ir, *op, "cast", from, to, cast_conflict(ir, from, to))
}

/// Why a memref of type `to` cannot name the memory of one of type `from`, whatever their shapes.
pub(super) fn storage_conflict(ir: &Ir, from: Type, to: Type) -> Option<&'static str> {
    if from.element(ir) != to.element(ir) {
        return Some("the element types differ");
    }
    (from.memory_space(ir) != to.memory_space(ir)).then_some("the memory spaces differ")
}

pub(super) fn layout_conflict(ir: &Ir, from: Type, to: Type) -> Option<&'static str> {
    (!layout::is_identity(ir, from) || !layout::is_identity(ir, to))
        .then_some("both need the identity layout")
}

pub(super) fn dynamic_sizes(ir: &Ir, op: Op, ty: Type, found: usize) -> Result {
    let dynamic = ty.shape(ir).unwrap_or_default().iter().filter(|&&size| size == Type::DYNAMIC).count();
    operand_count(ir, op, ty, "size operand", found, dynamic)
}

pub(super) fn realloc(ir: &Ir, op: Realloc) -> Result {
    let (from, to) = (op.source(ir).ty(ir), op.result(ir).ty(ir));
    refuse(ir, *op, "resize", from, to, storage_conflict(ir, from, to).or(layout_conflict(ir, from, to)))?;
    dynamic_sizes(ir, *op, to, op.operand_count(ir) - 1)?;
    alignment(ir, *op, op.alignment(ir))
}

pub(super) fn distinct_objects(ir: &Ir, op: DistinctObjects) -> Result {
    if op.operand_count(ir) == 0 { Err(op.error(ir, "needs at least one operand")) } else { Ok(()) }
}

pub(super) fn alloca_scope(ir: &Ir, op: AllocaScope) -> Result {
    branch::<AllocaScopeReturn>(ir, *op, op.region(ir), "body")
}

pub(super) fn atomic_rmw(ir: &Ir, op: AtomicRMW) -> Result {
    let (kind, ty) = (op.kind(ir), op.value(ir).ty(ir));
    if kind != AtomicRMWKind::Assign && kind.is_for_floats() != ty.as_float(ir).is_some() {
        return Err(op.error(ir, format!("cannot combine `{}` by `{kind}`", ty.display(ir))));
    }
    access(ir, *op, op.memref(ir), op.operand_count(ir) - 2, None)
}

pub(super) fn generic_atomic_rmw(ir: &Ir, op: GenericAtomicRMW) -> Result {
    let (block, exit) = body::<AtomicYield>(ir, *op, op.body(ir), "body")?;
    same_types(ir, *op, ("body argument", block.argument_types(ir)), ("result", op.result_types(ir)))?;
    hands_on(ir, *op, exit, 0, ("result", op.result_types(ir)))?;
    match block.ops(ir).find(|inner| !inner.effects(ir).is_none() && inner.name(ir).is_known()) {
        Some(inner) => {
            Err(op.error(ir, "needs a body with no effects").with_note(note_at(ir, inner, "this op has one")))
        }
        None => Ok(()),
    }
}

pub(crate) fn locality(ir: &Ir, op: Op, locality: u32) -> Result {
    if locality <= 3 { Ok(()) } else { Err(op.error(ir, "needs a locality from 0 to 3")) }
}

pub(super) fn prefetch(ir: &Ir, op: Prefetch) -> Result {
    locality(ir, *op, op.locality(ir))?;
    access(ir, *op, op.memref(ir), op.operand_count(ir) - 1, None)
}

/// Checks that the operands of `op` make a `transfer`, and that all but its memrefs are of type `index`.
pub(crate) fn transfer(ir: &Ir, op: Op, transfer: Option<Transfer>) -> Result<Transfer> {
    let indices = op.operand_types(ir).filter(|&ty| ty == Type::INDEX).count();
    transfer.filter(|_| indices + 3 == op.operand_count(ir)).ok_or_else(|| {
        op.error(ir, "needs three memrefs with their indices, a count, and no or two operands for a stride")
    })
}

pub(super) fn dma_start(ir: &Ir, op: DmaStart) -> Result {
    transfer(ir, *op, op.transfer(ir)).map(drop)
}

pub(super) fn dma_wait(ir: &Ir, op: DmaWait) -> Result {
    access(ir, *op, op.tag(ir), op.operand_count(ir) - 2, None)
}

//! Checks that accesses, allocations and casts fit the memref types that they name.

use unbraid_ir::builtin::Module;
use unbraid_ir::{Ir, Op, Result, Type, TypeKind, Value};

use super::{Alloc, Alloca, AssumeAlignment, Cast, Copy, Dim, Load, Store, layout};
use crate::checks::{counted, shapes_may_agree};

pub(super) fn alignment(ir: &Ir, op: Op, alignment: Option<u64>) -> Result {
    match alignment.map(u64::cast_signed) {
        Some(bytes) if bytes <= 0 || bytes.count_ones() != 1 => {
            Err(op.error(ir, format!("needs an alignment that is a power of two, not {bytes}")))
        }
        _ => Ok(()),
    }
}

/// Checks that `op` has `wanted` operands of one kind for the type `ty`.
fn operand_count(ir: &Ir, op: Op, ty: Type, noun: &str, found: usize, wanted: usize) -> Result {
    if found == wanted {
        return Ok(());
    }
    Err(op.error(ir, format!("has {}, but `{}` needs {wanted}", counted(found, noun), ty.display(ir))))
}

fn allocation(ir: &Ir, op: Op, bytes: Option<u64>) -> Result {
    let ty = op.result(ir).ty(ir);
    let dynamic = ty.shape(ir).unwrap_or_default().iter().filter(|&&size| size == Type::DYNAMIC).count();
    operand_count(ir, op, ty, "size operand", op.operand_range(ir, 0).len(), dynamic)?;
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
    let space =
        |ty: Type| if let TypeKind::MemRef { memory_space, .. } = ty.kind(ir) { memory_space } else { None };
    element_conflict(ir, from, to).or_else(|| match (from.shape(ir), to.shape(ir)) {
        (None, None) => Some("one of them must be ranked"),
        _ if space(from) != space(to) => Some("the memory spaces differ"),
        _ => (!layout::may_agree(ir, from, to)).then_some("the layouts differ"),
    })
}

fn refuse(ir: &Ir, op: Op, verb: &str, from: Type, to: Type, conflict: Option<&str>) -> Result {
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

//! Checks that tensors and the buffers that stand for them agree.

use unbraid_ir::{Ir, Op, Result, TypeKind};

use super::{AllocTensor, Dealloc, MaterializeInDestination};
use crate::checks::{counted, shapes_may_agree};
use crate::tensor::{dynamic_count, shape_of};

pub(super) fn alloc_tensor(ir: &Ir, op: AllocTensor) -> Result {
    let wanted = if op.copy(ir).is_some() { 0 } else { dynamic_count(shape_of(ir, op.result(ir))) };
    match op.operand_range(ir, 0).len() {
        found if found == wanted => Ok(()),
        found => Err(op.error(ir, format!("has {}, but needs {wanted}", counted(found, "size operand")))),
    }
}

pub(super) fn dealloc(ir: &Ir, op: Dealloc) -> Result {
    let [buffers, conditions] = [0, 1].map(|group| op.operand_range(ir, group).len());
    if buffers == conditions {
        return Ok(());
    }
    Err(op.error(ir, format!("has {} for {}", counted(conditions, "condition"), counted(buffers, "buffer"))))
}

pub(super) fn materialize_in_destination(ir: &Ir, op: MaterializeInDestination) -> Result {
    let (source, dest) = (op.source(ir).ty(ir), op.dest(ir).ty(ir));
    let fault = match dest.kind(ir) {
        TypeKind::Tensor { .. } if !op.result_types(ir).eq([dest]) => {
            "needs a result of its destination's type"
        }
        TypeKind::Tensor { .. } if op.restrict(ir) || op.writable(ir) => {
            "takes `restrict` and `writable` only for a memref"
        }
        TypeKind::MemRef { .. } if op.result_count(ir) != 0 => {
            "has no result when its destination is a memref"
        }
        TypeKind::MemRef { .. } if !op.writable(ir) => "needs `writable` when its destination is a memref",
        TypeKind::Tensor { .. } | TypeKind::MemRef { .. } => {
            let shapes_agree =
                source.rank(ir) == dest.rank(ir) && shapes_may_agree(source.shape(ir), dest.shape(ir));
            if shapes_agree && source.element(ir) == dest.element(ir) {
                return Ok(());
            }
            "needs a source and a destination of the same shape and element type"
        }
        _ => "needs a destination that is a tensor or a memref",
    };
    Err(op.error(ir, fault))
}

/// Checks that the operand and the result differ only in being a tensor and a buffer.
pub(super) fn counterparts(ir: &Ir, op: Op) -> Result {
    let (from, to) = (op.operand(ir, 0).ty(ir), op.result(ir).ty(ir));
    if from.shape(ir) == to.shape(ir) && from.element(ir) == to.element(ir) {
        return Ok(());
    }
    Err(op.error(
        ir,
        format!("needs `{}` and `{}` to have one shape and element type", from.display(ir), to.display(ir)),
    ))
}

//! Folds and patterns of bufferization ops: round trips between a tensor and its buffer go.

use unbraid_ir::{DialectRegistry, Edit, Folded, Ir, Result, Value, Values};
use unbraid_patterns::Rewriter;

use super::{AllocTensor, Dealloc, ToBuffer, ToTensor};
use crate::canonicalize::{attach_patterns, known_truth};
use crate::tensor::{self, make_sizes_static};
use crate::{arith, memref};

pub(super) fn register(registry: &mut DialectRegistry) {
    registry.add::<tensor::Dialect>().add::<memref::Dialect>();
    attach_patterns! { registry;
        AllocTensor { "alloc-tensor-constant-sizes" allocate_statically; }
        Dealloc { "dealloc-never" drop_false_conditions; }
    }
    registry.attach::<ToTensor>(unbraid_patterns::Canonicalize::new(|set| {
        set.add("dim-of-to-tensor", dim_of_to_tensor);
    }));
}

pub(super) fn to_buffer(ir: &mut Ir, op: ToBuffer) -> Option<Folded> {
    let buffer = op.tensor(ir).defined_by::<ToTensor>(ir)?.buffer(ir);
    (buffer.ty(ir) == op.buffer(ir).ty(ir)).then(|| buffer.into())
}

pub(super) fn to_tensor(ir: &mut Ir, op: ToTensor) -> Option<Folded> {
    // With an op between the two, the buffer may have been written.
    let tensor = op.buffer(ir).defined_by::<ToBuffer>(ir).filter(|it| it.next(ir) == Some(*op))?.tensor(ir);
    (tensor.ty(ir) == op.result(ir).ty(ir)).then(|| tensor.into())
}

fn allocate_statically(rw: &mut Rewriter<'_>, op: AllocTensor) -> Result {
    if op.copy(rw).is_some() { Err("a copy takes no sizes".into()) } else { make_sizes_static(rw, op) }
}

fn dim_of_to_tensor(rw: &mut Rewriter<'_>, op: tensor::Dim) -> Result {
    let buffer =
        op.source(rw).defined_by::<ToTensor>(rw).ok_or("the tensor is not made of a buffer")?.buffer(rw);
    let index = op.index(rw);
    let size = memref::Dim::build(rw, buffer, index)?;
    rw.replace_op(op, size)
}

fn drop_false_conditions(rw: &mut Rewriter<'_>, op: Dealloc) -> Result {
    let may_free = |&(_, condition): &(Value, Value)| known_truth(rw, condition) != Some(false);
    let (buffers, conditions): (Values, Values) =
        op.memrefs(rw).into_iter().zip(op.conditions(rw)).filter(may_free).unzip();
    if buffers.is_empty() {
        let (never, count) = (arith::Constant::of(rw, false)?.result(rw), op.result_count(rw));
        return rw.replace_op(op, Values::from_elem(never, count));
    }
    if buffers.len() == op.operand_range(rw, 0).len() {
        return Err("each condition may hold".into());
    }
    rw.set_operand_group(op, 0, 0, &buffers);
    rw.set_operand_group(op, 1, 0, &conditions);
    Ok(())
}

//! The ops that stand between tensors and buffers while a program is bufferized.
//!
//! They are read, verified, built and simplified. No shipped pass bufferizes.

mod fold;
mod verify;

use unbraid_ir::interfaces::{Effect, MemoryEffects};
use unbraid_ir::{Type, dialect};

use crate::arith;
use crate::tensor::DestinationStyle;

dialect! {
    /// The `bufferization` dialect.
    #[open]
    #[replaceable]
    dialect bufferization {
        register = fold::register;
        materialize_constant = arith::materialize;
    }

    /// A tensor that gets a buffer of its own. It is a copy of `copy`, or else has unspecified elements and a
    /// size for each `?` in the shape.
    #[allocates]
    op AllocTensor(
        dynamic_sizes: [Index],
        copy: Option<Tensor>,
        size_hint: Option<Index>,
        #[attr] memory_space: Option<Attr>,
    ) -> (result: Tensor) {
        same type(copy, result);
        format "`(` $dynamic_sizes `)` (`copy` `(` $copy^ `)`)? (`size_hint` `` `=` `` $size_hint^)? \
                attr-dict `:` type($result)";
        verify = verify::alloc_tensor;
    }

    /// Frees the buffer that a tensor will have.
    #[frees]
    op DeallocTensor(tensor: Tensor) {
        format "$tensor attr-dict `:` type($tensor)";
    }

    /// A new buffer with the elements of `input`.
    #[reads]
    #[allocates]
    op Clone(input: MemRef) -> (output: MemRef) {
        implements MemoryEffects::on(&[(Effect::Read, "input"), (Effect::Allocate, "output")]);
        format "$input attr-dict `:` type($input) `to` type($output)";
    }

    /// Frees each of `memrefs` whose condition holds, unless it shares its allocation with one of `retained`.
    /// For each of those, a result says whether that kept an allocation from being freed.
    #[frees]
    op Dealloc(memrefs: [MemRef], conditions: [I1], retained: [MemRef]) -> (updated_conditions: [I1]) {
        infer type(updated_conditions) = |retained| vec![Type::I1; retained.len()];
        format "(` ` `(` $memrefs^ `:` type($memrefs) `)` `if` ` ` `(` $conditions `)`)? \
                (`retain` ` ` `(` $retained^ `:` type($retained) `)`)? attr-dict";
        verify = verify::dealloc;
    }

    /// Makes the elements of `source` end up in the buffer `dest`, or in that which the tensor `dest` will have.
    #[reads]
    #[writes]
    op MaterializeInDestination(
        source: Tensor,
        dest: Any,
        #[attr] restrict: Unit,
        #[attr] writable: Unit,
    ) -> (result: Option<Tensor>) {
        implements DestinationStyle::new(|_, _| 1..2);
        implements MemoryEffects::on_buffers(&[(Effect::Write, "dest")]);
        format "$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest \
                attr-dict `:` functional-type(operands, results)";
        verify = verify::materialize_in_destination;
    }

    /// The buffer that `tensor` will have.
    #[pure]
    op ToBuffer(tensor: Tensor, #[attr] read_only: Unit) -> (buffer: MemRef) {
        format "$tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($buffer)";
        verify = |ir, op| verify::counterparts(ir, *op);
        fold = fold::to_buffer;
    }

    /// The elements of `buffer`, as a tensor. `restrict` promises that no other tensor is made of that memory.
    #[reads]
    op ToTensor(buffer: MemRef, #[attr] restrict: Unit, #[attr] writable: Unit) -> (result: Tensor) {
        implements MemoryEffects::on(&[(Effect::Read, "buffer")]);
        format "$buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict `:` type($buffer) `to` type($result)";
        verify = |ir, op| verify::counterparts(ir, *op);
        fold = fold::to_tensor;
    }
}

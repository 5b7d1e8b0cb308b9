//! Accesses to one row in memory. They assume the alignment of an element, unless the op states another.

use unbraid_conversion::{Operands, Pieces};
use unbraid_dialects::llvm::{self, GepIndex, NoWrap};
use unbraid_dialects::memref;
use unbraid_ir::{Attr, DataLayout, Edit, Op, Result, Type, Value, Values, value};

use super::{repeat, require_one_row};
use crate::to_llvm::descriptor::{assemble, stated_extents};
use crate::to_llvm::emit::Extent;
use crate::to_llvm::types::index_type;
use crate::to_llvm::{MemRefDescriptor, Rewriter};
use crate::vector::rows::{is_vector, sizes};

/// Where an access starts.
struct Start {
    address: Value,
    element: Type,
    alignment: u64,
    /// The distance between neighbours in the last dimension.
    stride: Extent,
    /// The operands after the indices.
    rest: Values,
}

impl Start {
    /// Reads the memref that is operand number `base`, and the indices after it. A mask may keep an access from
    /// starting within the memref, so the address promises nothing.
    fn of(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>, base: usize) -> Result<Self> {
        require_one_row(rw, op)?;
        let memref = MemRefDescriptor::new(rw, operands.at(base))?;
        let (stated, offset) =
            memref::strides_and_offset(rw, memref.ty).ok_or("its memref is not strided")?;
        let element = rw.convert_to_one(memref.ty.element_or_self(rw))?;
        if is_vector(rw, element) {
            return Err("the elements of its memref are vectors".into());
        }
        let mut values = operands.iter().skip(base + 1).map(Pieces::one);
        let (mut distance, mut stride) = (Extent::stated_or(offset, memref.offset), Extent::Known(1));
        for ((&stated, &own), index) in stated.iter().zip(memref.strides).zip(&mut values) {
            stride = Extent::stated_or(stated, own);
            let step = Extent::of(rw, index?).times(rw, stride)?;
            distance = distance.plus(rw, step)?;
        }
        let alignment = match op.property(rw, "alignment").and_then(|bytes| bytes.as_i64(rw)) {
            Some(bytes) => bytes as u64,
            None => DataLayout::of(rw, op)?.alignment(rw, element).unwrap_or(1),
        };
        let address = distance.past(rw, memref.aligned, element, NoWrap::NONE)?;
        Ok(Self {
            address,
            element,
            alignment: alignment.min(1 << 30),
            stride,
            rest: values.collect::<Result<_>>()?,
        })
    }

    /// As [`of`](Self::of), for a masked access to neighbours. It also gives the mask and the row.
    fn masked(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>) -> Result<(Self, Value, Value)> {
        let start = Self::of(rw, op, operands, 0)?;
        let [mask, row] = start.rest[..] else { return Err("it lacks operands".into()) };
        if !matches!(start.stride, Extent::Known(1)) && row.ty(rw).element_count(rw) != Some(1) {
            return Err("the last stride of its memref is not 1".into());
        }
        start.check_mask(rw, mask, row).map(|()| (start, mask, row))
    }

    fn check_mask(&self, rw: &Rewriter<'_>, mask: Value, row: Value) -> Result {
        let fits = mask.ty(rw).with_element(rw, self.element) == row.ty(rw);
        if fits { Ok(()) } else { Err("only one of its mask and its vector is scalable".into()) }
    }

    /// Replaces `op` with the intrinsic that reads or with the one that writes.
    fn finish(
        &self,
        rw: &mut Rewriter<'_>,
        op: Op,
        [read, write]: [&str; 2],
        [address, mask, row]: [Value; 3],
        is_aligned: bool,
    ) -> Result {
        let alignment =
            is_aligned.then(|| ("alignment", Attr::integer(rw, Type::I32, self.alignment as i64)));
        let new = match op.result_count(rw) {
            0 => llvm::intrinsic(rw, write, None, &[row, address, mask], alignment.as_slice())?,
            _ => llvm::intrinsic(rw, read, Some(row.ty(rw)), &[address, mask, row], alignment.as_slice())?,
        };
        let results: Values = new.results(rw).collect();
        rw.replace_op(op, results)
    }
}

fn is_nontemporal(rw: &Rewriter<'_>, op: Op) -> bool {
    op.property(rw, "nontemporal") == Some(Attr::TRUE)
}

pub(super) fn load(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>) -> Result {
    let (start, ty) = (Start::of(rw, op, operands, 0)?, rw.convert_to_one(op.result(rw).ty(rw))?);
    let (load, is_nontemporal) = (llvm::Load::build(rw, ty, start.address)?, is_nontemporal(rw, op));
    load.set_alignment(rw, Some(start.alignment));
    load.set_nontemporal(rw, is_nontemporal);
    rw.replace_op(op, load)
}

pub(super) fn store(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>) -> Result {
    let start = Start::of(rw, op, operands, 1)?;
    let (store, is_nontemporal) =
        (llvm::Store::build(rw, operands.at(0).one()?, start.address)?, is_nontemporal(rw, op));
    store.set_alignment(rw, Some(start.alignment));
    store.set_nontemporal(rw, is_nontemporal);
    rw.erase_op(op);
    Ok(())
}

pub(super) fn masked(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>) -> Result {
    let (start, mask, row) = Start::masked(rw, op, operands)?;
    start.finish(rw, op, ["masked.load", "masked.store"], [start.address, mask, row], true)
}

pub(super) fn packed(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>) -> Result {
    let (start, mask, row) = Start::masked(rw, op, operands)?;
    start.finish(rw, op, ["masked.expandload", "masked.compressstore"], [start.address, mask, row], false)
}

pub(super) fn indexed(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>) -> Result {
    let start = Start::of(rw, op, operands, 0)?;
    let [mut distances, mask, row] = start.rest[..] else { return Err("it lacks operands".into()) };
    start.check_mask(rw, mask, row)?;
    if vector_shape(rw, distances) != vector_shape(rw, row) {
        return Err("only one of its indices and its vector is scalable".into());
    }
    if !matches!(start.stride, Extent::Known(1)) {
        let (own, index) = (distances.ty(rw).element_or_self(rw), index_type(rw));
        let ty = distances.ty(rw).with_element(rw, index);
        distances = match own.integer_width(rw).cmp(&index.integer_width(rw)) {
            std::cmp::Ordering::Less => value!(rw, llvm::SExt(ty, distances))?,
            std::cmp::Ordering::Equal => distances,
            std::cmp::Ordering::Greater => value!(rw, llvm::Trunc(ty, distances))?,
        };
        let stride = start.stride.value(rw)?;
        let strides = repeat(rw, ty, stride)?;
        distances = value!(rw, llvm::Mul(distances, strides))?;
    }
    let (ty, path) = (row.ty(rw).with_element(rw, start.address.ty(rw)), [i64::from(GepIndex::DYNAMIC)]);
    let addresses = llvm::GetElementPtr::build_with(
        rw,
        ty,
        start.address,
        &[distances],
        &path[..],
        start.element,
        NoWrap::NONE,
    )?;
    let addresses = addresses.result(rw);
    start.finish(rw, op, ["masked.gather", "masked.scatter"], [addresses, mask, row], true)
}

fn vector_shape(rw: &Rewriter<'_>, row: Value) -> (i64, bool) {
    (sizes(rw, row.ty(rw))[0], row.ty(rw).is_scalable(rw))
}

pub(super) fn type_cast(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>) -> Result {
    let source = MemRefDescriptor::new(rw, operands.at(0))?;
    let extents = stated_extents(rw, op.result(rw).ty(rw))?;
    let pieces = assemble(rw, [source.allocated, source.aligned], extents.into_iter().map(Extent::Known))?;
    rw.replace_op(op, pieces)
}

//! Lowers the views of a memref. Each gives new pieces, and touches memory only for an unranked descriptor.

use unbraid_conversion::{Adaptor, Conversion, Pieces};
use unbraid_dialects::llvm::{self, GepIndex, ICmpPredicate, NoWrap};
use unbraid_dialects::memref::{
    CollapseShape, DistinctObjects, ExpandShape, ExtractAlignedPointerAsIndex, ExtractStridedMetadata,
    MemorySpaceCast, ReinterpretCast, Reshape, SubView, Transpose, View,
};
use unbraid_ir::mixed::{self, Mixed, MixedList};
use unbraid_ir::{Build, Edit, InsertPoint, Op, Result, Type, Value, Values, build, value};

use super::descriptor::{assemble, data_pointer, element_packing, extent_address};
use super::emit::{Extent, cast_pointer, stack_slot};
use super::types::{index_type, is_unranked, pointer};
use super::{MemRefDescriptor, Rewriter};
use crate::scf_to_cf::check_room;
use crate::strided::{Arithmetic, Strided};

pub(super) fn add_patterns(conversion: &mut Conversion) {
    conversion.pattern("memref-subview-to-llvm", |rw, op: SubView, x| strided(rw, *op, x.source));
    conversion.pattern("memref-expand-shape-to-llvm", |rw, op: ExpandShape, x| strided(rw, *op, x.source));
    conversion
        .pattern("memref-collapse-shape-to-llvm", |rw, op: CollapseShape, x| strided(rw, *op, x.source));
    conversion.pattern("memref-transpose-to-llvm", |rw, op: Transpose, x| strided(rw, *op, x.source));
    conversion.pattern("memref-reinterpret-cast-to-llvm", reinterpret);
    conversion.pattern("memref-view-to-llvm", view);
    conversion.pattern("memref-reshape-to-llvm", reshape).generates::<llvm::Load>();
    conversion
        .pattern("memref-memory-space-cast-to-llvm", memory_space_cast)
        .generates::<llvm::AddrSpaceCast>();
    conversion.pattern("memref-strided-metadata-to-llvm", metadata);
    conversion.pattern("memref-aligned-pointer-to-llvm", aligned_pointer).generates::<llvm::PtrToInt>();
    conversion.pattern("memref-distinct-objects-to-llvm", |rw, op: DistinctObjects, x| {
        rw.replace_op(op, x.operands.flatten())
    });
}

fn extent(index: Mixed) -> Extent {
    index.as_value().map_or(Extent::Known(index.or_dynamic()), Extent::Value)
}

impl Arithmetic for Rewriter<'_> {
    fn add(&mut self, a: Mixed, b: Mixed) -> Result<Value> {
        extent(a).plus(self, extent(b))?.value(self)
    }

    fn multiply(&mut self, a: Mixed, b: Mixed) -> Result<Value> {
        extent(a).times(self, extent(b))?.value(self)
    }

    fn if_one(&mut self, size: Value, then: Mixed, otherwise: Mixed) -> Result<Value> {
        let rw = self;
        let (one, then, otherwise) =
            (Extent::Known(1).value(rw)?, extent(then).value(rw)?, extent(otherwise).value(rw)?);
        value!(rw, llvm::Select(llvm::ICmp(ICmpPredicate::Eq, size, one), then, otherwise))
    }
}

/// The converted operands of `op` after the first, which are indices.
fn indices(rw: &mut Rewriter<'_>, op: Op) -> Result<Values> {
    let original: Values = op.operands(rw).skip(1).collect();
    rw.remapped(&original)
}

fn replace(rw: &mut Rewriter<'_>, op: Op, pointers: [Value; 2], layout: &Strided) -> Result {
    let pieces = assemble(rw, pointers, layout.row().map(extent))?;
    rw.replace_op(op, pieces)
}

/// Where the descriptor of the unranked memref `ty` has its allocated and its aligned pointer.
fn pointer_slots(rw: &mut Rewriter<'_>, ty: Type, descriptor: Value) -> Result<[Value; 2]> {
    let data = data_pointer(rw, ty)?.into();
    Ok([
        descriptor,
        value!(rw, llvm::GetElementPtr(descriptor, data, &[{ GepIndex::Constant(1) }], NoWrap::NONE))?,
    ])
}

/// The allocated and the aligned pointer of any memref.
fn pointers(rw: &mut Rewriter<'_>, memref: Pieces<'_>) -> Result<[Value; 2]> {
    let ty = memref.original_type();
    if !is_unranked(rw, ty) {
        return MemRefDescriptor::new(rw, memref).map(|it| [it.allocated, it.aligned]);
    }
    let ([_, descriptor], data) = (memref.exactly()?, data_pointer(rw, ty)?.into());
    let [allocated, aligned] = pointer_slots(rw, ty, descriptor)?;
    Ok([value!(rw, llvm::Load(data, allocated))?, value!(rw, llvm::Load(data, aligned))?])
}

fn strided(rw: &mut Rewriter<'_>, op: Op, source: Pieces<'_>) -> Result {
    let (pointers, indices) = (pointers(rw, source)?, indices(rw, op)?);
    let layout = Strided::from_row(source[2..].iter().copied()).through(rw, op, &indices)?;
    replace(rw, op, pointers, &layout)
}

fn reinterpret(rw: &mut Rewriter<'_>, op: ReinterpretCast, operands: Adaptor<'_, ReinterpretCast>) -> Result {
    let (pointers, indices) = (pointers(rw, operands.source)?, indices(rw, *op)?);
    replace(rw, *op, pointers, &Strided::given(rw, op, &indices))
}

fn view(rw: &mut Rewriter<'_>, op: View, operands: Adaptor<'_, View>) -> Result {
    let ([allocated, aligned], shift) = (pointers(rw, operands.source)?, operands.byte_shift.one()?);
    let shape = op.result(rw).ty(rw).shape(rw).unwrap_or_default();
    let sizes = mixed::join(shape, operands.sizes.one_each()?.iter().copied());
    let (start, layout) =
        (Extent::of(rw, shift).past(rw, aligned, Type::I8, NoWrap::NONE)?, Strided::row_major(rw, sizes)?);
    replace(rw, *op, [allocated, start], &layout)
}

fn metadata(
    rw: &mut Rewriter<'_>,
    op: ExtractStridedMetadata,
    x: Adaptor<'_, ExtractStridedMetadata>,
) -> Result {
    let layout = Strided::from_row(x.source[2..].iter().copied()).as_stated(rw, x.source.original_type());
    let pointers = pointers(rw, x.source)?;
    let pieces = assemble(rw, pointers, [Extent::Known(0)].into_iter().chain(layout.row().map(extent)))?;
    rw.replace_op(op, pieces)
}

fn aligned_pointer(
    rw: &mut Rewriter<'_>,
    op: ExtractAlignedPointerAsIndex,
    operands: Adaptor<'_, ExtractAlignedPointerAsIndex>,
) -> Result {
    let ([_, aligned], index) = (pointers(rw, operands.source)?, index_type(rw));
    let address = llvm::PtrToInt::build(rw, index, aligned)?;
    rw.replace_op(op, address)
}

/// The element of `shape` at `position`, as an index.
fn read_size(rw: &mut Rewriter<'_>, shape: MemRefDescriptor<'_>, position: Value) -> Result<Value> {
    let (address, ty, index) =
        (shape.element_address(rw, &[position])?, element_packing(rw, shape.ty)?.ty, index_type(rw));
    let size = value!(rw, llvm::Load(ty, address))?;
    match ty.integer_width(rw).cmp(&index.integer_width(rw)) {
        std::cmp::Ordering::Less => value!(rw, llvm::SExt(index, size)),
        std::cmp::Ordering::Equal => Ok(size),
        std::cmp::Ordering::Greater => value!(rw, llvm::Trunc(index, size)),
    }
}

/// The bytes from the start of a descriptor of the unranked memref `ty` to the extent at `position`.
fn bytes_before(rw: &mut Rewriter<'_>, ty: Type, position: Value) -> Result<Value> {
    let (address, index) = (pointer(rw), index_type(rw));
    value!(rw, llvm::PtrToInt(index, extent_address(rw, ty, llvm::Zero(address), position)))
}

/// A descriptor in the frame for the unranked memref `ty`, and the address of its offset. Only `pointers` are set.
fn new_descriptor(rw: &mut Rewriter<'_>, ty: Type, rank: Value, pointers: [Value; 2]) -> Result<[Value; 2]> {
    let bytes = value!(rw, bytes_before(rw, ty, llvm::Add(rank, rank)))?;
    let descriptor = stack_slot(rw, Extent::Value(bytes), Type::I8)?;
    if let Some(slot) = descriptor.defined_by::<llvm::Alloca>(rw) {
        slot.set_alignment(rw, Some(align_of::<u64>() as u64));
    }
    for (pointer, slot) in pointers.into_iter().zip(pointer_slots(rw, ty, descriptor)?) {
        llvm::Store::build(rw, pointer, slot)?;
    }
    Ok([descriptor, offset_address(rw, ty, descriptor)?])
}

fn offset_address(rw: &mut Rewriter<'_>, ty: Type, descriptor: Value) -> Result<Value> {
    Extent::Known(-1).value(rw).and_then(|before_sizes| extent_address(rw, ty, descriptor, before_sizes))
}

fn reshape(rw: &mut Rewriter<'_>, op: Reshape, operands: Adaptor<'_, Reshape>) -> Result {
    let (ty, pointers) = (op.result(rw).ty(rw), pointers(rw, operands.source)?);
    let (shape, mut sizes) = (MemRefDescriptor::new(rw, operands.shape)?, MixedList::new());
    let Some(stated) = ty.shape(rw).map(<[i64]>::to_vec) else {
        return reshape_unranked(rw, op, pointers, shape);
    };
    for (dimension, stated) in (0..).zip(stated) {
        sizes.push(match stated {
            Type::DYNAMIC => {
                Extent::Known(dimension).value(rw).and_then(|at| read_size(rw, shape, at))?.into()
            }
            _ => stated.into(),
        });
    }
    Strided::row_major(rw, sizes).and_then(|layout| replace(rw, *op, pointers, &layout))
}

/// A loop fills in the dimensions from the last to the first.
fn reshape_unranked(
    rw: &mut Rewriter<'_>,
    op: Reshape,
    pointers: [Value; 2],
    shape: MemRefDescriptor<'_>,
) -> Result {
    check_room(rw, *op)?;
    let (ty, index, rank) = (op.result(rw).ty(rw), index_type(rw), shape.size(rw, 0).value(rw)?);
    let [descriptor, offset] = new_descriptor(rw, ty, rank, pointers)?;
    let (zero, one) = (Extent::Known(0).value(rw)?, Extent::Known(1).value(rw)?);
    llvm::Store::build(rw, zero, offset)?;

    let (head, tail) = (rw.split_block_front(InsertPoint::Before(*op)), InsertPoint::Before(*op).block(rw));
    let [test, body] =
        [&[index; 2][..], &[]].map(|types| rw.create_block(unbraid_ir::BlockPoint::Before(tail), types));
    let (left, stride) = (test.argument(rw, 0), test.argument(rw, 1));
    rw.at(InsertPoint::End(head), |rw| llvm::Br::build(rw, test, &[rank, one]))?;
    rw.set_insertion_point(InsertPoint::End(test));
    build!(rw, llvm::CondBr(llvm::ICmp(ICmpPredicate::Sgt, left, zero), body, &[], tail, &[]))?;
    rw.set_insertion_point(InsertPoint::End(body));
    let dimension = value!(rw, llvm::Sub(left, one))?;
    let size = read_size(rw, shape, dimension)?;
    build!(rw, llvm::Store(size, extent_address(rw, ty, descriptor, dimension)))?;
    build!(rw, llvm::Store(stride, extent_address(rw, ty, descriptor, llvm::Add(rank, dimension))))?;
    build!(rw, llvm::Br(test, &[dimension, llvm::Mul(stride, size)]))?;
    rw.replace_op(op, [rank, descriptor])
}

fn memory_space_cast(rw: &mut Rewriter<'_>, op: MemorySpaceCast, x: Adaptor<'_, MemorySpaceCast>) -> Result {
    let (source, ty) = (x.source, op.dest(rw).ty(rw));
    let ([allocated, aligned], data) = (pointers(rw, source)?, data_pointer(rw, ty)?.into());
    let pointers = [cast_pointer(rw, allocated, data)?, cast_pointer(rw, aligned, data)?];
    if !is_unranked(rw, ty) {
        return rw.replace_op(op, [&pointers, &source[2..]].concat());
    }
    let ([rank, old], index) = (source.exactly()?, index_type(rw));
    let ([new, to], from) =
        (new_descriptor(rw, ty, rank, pointers)?, offset_address(rw, source.original_type(), old)?);
    let count = Extent::Value(rank).times(rw, Extent::Known(2))?.plus(rw, Extent::Known(1))?;
    let bytes = count.bytes(rw, index)?;
    llvm::Memcpy::build(rw, to, from, bytes, false)?;
    rw.replace_op(op, [rank, new])
}

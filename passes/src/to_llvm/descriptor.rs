//! The pieces of a ranked memref.

use unbraid_conversion::{ConversionPatternRewriter, Pieces};
use unbraid_dialects::llvm::{self, GepIndex, NoWrap};
use unbraid_dialects::memref;
use unbraid_ir::{Context, Result, Type, Value, Values};

use super::Rewriter;
use super::emit::Extent;
use super::packing::Packing;
use super::types::{address_space, index_type, nested_array};

/// The pieces of a ranked memref, by name. Offset and strides count elements.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MemRefDescriptor<'a> {
    /// The type of the memref.
    pub ty: Type,
    /// The pointer to free.
    pub allocated: Value,
    /// The pointer to index from.
    pub aligned: Value,
    /// How far the first element is past `aligned`.
    pub offset: Value,
    /// The size of each dimension.
    pub sizes: &'a [Value],
    /// The distance between neighbours in each dimension.
    pub strides: &'a [Value],
}

impl<'a> MemRefDescriptor<'a> {
    /// Names the pieces of an operand. It fails unless they are those of a ranked memref.
    pub fn new(cx: &Context, pieces: Pieces<'a>) -> Result<Self> {
        let ty = pieces.original_type();
        match (pieces.values(), ty.shape(cx)) {
            (&[allocated, aligned, offset, ref extents @ ..], Some(shape))
                if extents.len() == 2 * shape.len() =>
            {
                let (sizes, strides) = extents.split_at(shape.len());
                Ok(Self { ty, allocated, aligned, offset, sizes, strides })
            }
            _ => Err(format!("`{}` is not a ranked memref", ty.display(cx)).into()),
        }
    }

    /// The address of the element at `indices`, or with no indices that of the first element. Constant indices,
    /// and strides that the type states, are worked out at once.
    #[doc(alias = "getStridedElementPtr", alias = "bufferPtr")]
    pub fn element_address(self, rw: &mut ConversionPatternRewriter<'_>, indices: &[Value]) -> Result<Value> {
        self.address(rw, indices, !indices.is_empty())
    }

    /// As [`element_address`](Self::element_address), for `indices` that may be out of bounds.
    pub(super) fn any_address(self, rw: &mut Rewriter<'_>, indices: &[Value]) -> Result<Value> {
        self.address(rw, indices, false)
    }

    fn address(self, rw: &mut Rewriter<'_>, indices: &[Value], is_in_bounds: bool) -> Result<Value> {
        let (strides, offset) = memref::strides_and_offset(rw, self.ty).ok_or(NOT_STRIDED)?;
        let mut distance = Extent::stated_or(offset, self.offset);
        for ((&index, &stated), &stride) in indices.iter().zip(&strides).zip(self.strides) {
            let step = Extent::of(rw, index).times(rw, Extent::stated_or(stated, stride))?;
            distance = distance.plus(rw, step)?;
        }
        // A strided layout may run backwards, and an empty memref has no first element.
        let is_stated_forward = |&extent: &i64| extent != Type::DYNAMIC && extent >= 0;
        let is_forward =
            self.ty.layout(rw).is_none() || strides.iter().chain([&offset]).all(is_stated_forward);
        let promise = if is_forward { NoWrap::INBOUNDS | NoWrap::NUW } else { NoWrap::INBOUNDS };
        let element = element_packing(rw, self.ty)?.ty;
        distance.past(rw, self.aligned, element, if is_in_bounds { promise } else { NoWrap::NONE })
    }

    /// The size of `dimension`, which must be in range.
    pub(super) fn size(self, cx: &Context, dimension: usize) -> Extent {
        Extent::stated_or(self.ty.shape(cx).unwrap_or_default()[dimension], self.sizes[dimension])
    }
}

const NOT_STRIDED: &str = "the layout of the memref is not strided";

/// The type of the pointers to the elements of the memref `ty`.
pub(super) fn data_pointer(rw: &Rewriter<'_>, ty: Type) -> Result<llvm::Ptr> {
    let space = address_space(rw, ty, |space| rw.converter().convert_type_attribute(rw, ty, space))?;
    Ok(llvm::Ptr::new(rw, space))
}

/// In the `descriptor` of the unranked memref `ty`, the address of one of the sizes, or of the strides after them.
pub(super) fn extent_address(
    rw: &mut Rewriter<'_>,
    ty: Type,
    descriptor: Value,
    position: Value,
) -> Result<Value> {
    let (data, index) = (data_pointer(rw, ty)?.into(), index_type(rw));
    let any_rank = llvm::Struct::literal(rw, &[data, data, index, nested_array(rw, &[0], index)]).into();
    let path = [GepIndex::Constant(0), GepIndex::Constant(3), GepIndex::Value(position)];
    Ok(llvm::GetElementPtr::build(rw, descriptor, any_rank, &path, NoWrap::NONE)?.result(rw))
}

/// How an element of the memref `ty` is held in memory.
#[inline]
pub(super) fn element_packing(rw: &Rewriter<'_>, ty: Type) -> Result<Packing> {
    Packing::of(rw, ty.element(rw).ok_or("it is not a memref")?)
}

/// Whether the elements of a memref follow each other in row-major order, with no gaps.
pub(super) fn is_dense(cx: &Context, ty: Type) -> bool {
    let (Some(shape), Some((strides, _))) = (ty.shape(cx), ty.strides_and_offset(cx)) else { return false };
    let mut inner = Some(1_i64);
    // The stride of a dimension of one element leads nowhere.
    let mut steps = shape.iter().zip(strides).rev().filter(|&(&size, _)| size != 1);
    ty.layout(cx).is_none()
        || steps.all(|(&size, stride)| {
            let outer = inner.filter(|_| size != Type::DYNAMIC).and_then(|count| count.checked_mul(size));
            std::mem::replace(&mut inner, outer) == Some(stride)
        })
}

/// The offset, sizes and strides of a memref whose type states them all.
pub(super) fn stated_extents(cx: &Context, ty: Type) -> Result<Vec<i64>> {
    let layout = ty.shape(cx).zip(memref::strides_and_offset(cx, ty));
    let extents = layout.map(|(shape, (strides, offset))| [&[offset], shape, &strides].concat());
    let unstated = || format!("`{}` needs more than a pointer to describe it", ty.display(cx)).into();
    extents.filter(|extents| !extents.contains(&Type::DYNAMIC)).ok_or_else(unstated)
}

/// The pieces of the memref at `address`, whose type states all else.
#[doc(alias = "fromStaticShape")]
pub(super) fn from_pointer(b: &mut Rewriter<'_>, ty: Type, address: Value) -> Result<Values> {
    let extents = stated_extents(b, ty)?;
    assemble(b, [address; 2], extents.into_iter().map(Extent::Known))
}

/// The two pointers, and a value for each of `extents`. Equal constants are made once.
pub(super) fn assemble(
    b: &mut Rewriter<'_>,
    pointers: [Value; 2],
    extents: impl IntoIterator<Item = Extent>,
) -> Result<Values> {
    let (mut pieces, mut known) =
        (Values::from_slice(&pointers), smallvec::SmallVec::<[(i64, Value); 8]>::new());
    for extent in extents {
        let Extent::Known(number) = extent else {
            pieces.push(extent.value(b)?);
            continue;
        };
        let made = known.iter().find(|&&(other, _)| other == number).map(|&(_, value)| value);
        let value = made.map_or_else(|| extent.value(b), Ok)?;
        known.push((number, value));
        pieces.push(value);
    }
    Ok(pieces)
}

//! What a memref type says about where its elements are, and the type of each kind of view of it.
//!
//! A stride or an offset that overflows is dynamic.

use unbraid_ir::mixed::Statics;
use unbraid_ir::{Attr, AttrKind, Context, Result, Type, TypeKind};

use crate::checks::{shapes_may_agree, sizes_may_agree};
use crate::shapes::{Slice, collapsed_shape};

/// The number of values that the layout leaves to run time, if that can be told.
pub(super) fn symbol_count(cx: &Context, ty: Type) -> Option<usize> {
    match ty.layout(cx).map(|layout| layout.kind(cx)) {
        None => Some(0),
        Some(AttrKind::Strided { offset, strides }) => {
            Some(strides.iter().chain([&offset]).filter(|&&value| value == Type::DYNAMIC).count())
        }
        Some(AttrKind::AffineMap(map)) => Some(map.symbols()),
        Some(_) => None,
    }
}

/// The stride of each dimension of a ranked memref, and its offset, in elements. Those known only at run
/// time are [`Type::DYNAMIC`]. An affine map has strides if it is a plain sum such as `d0 * s0 + d1 + 4`.
///
/// ```
/// use unbraid_ir::{Context, Type, text};
///
/// let cx = Context::new();
/// let ty = text::parse_type(&cx, "memref<2x?x4xf32>")?;
/// let (strides, offset) = unbraid_dialects::memref::strides_and_offset(&cx, ty).unwrap();
/// assert_eq!((&strides[..], offset), (&[Type::DYNAMIC, 4, 1][..], 0));
/// # Ok::<(), unbraid_ir::Diagnostic>(())
/// ```
pub fn strides_and_offset(cx: &Context, ty: Type) -> Option<(Vec<i64>, i64)> {
    ty.strides_and_offset(cx)
}

/// Whether two memrefs of one rank can have the same layout at run time. A layout with no strides agrees
/// only with itself.
pub(super) fn may_agree(cx: &Context, a: Type, b: Type) -> bool {
    if a.layout(cx) == b.layout(cx) {
        return true;
    }
    let (Some((a_strides, a_offset)), Some((b_strides, b_offset))) =
        (strides_and_offset(cx, a), strides_and_offset(cx, b))
    else {
        return false;
    };
    sizes_may_agree(a_offset, b_offset) && shapes_may_agree(Some(&a_strides), Some(&b_strides))
}

/// Whether the layout of `ty` is the identity map, which for one dimension can be spelled `strided<[1]>`.
pub(super) fn is_identity(cx: &Context, ty: Type) -> bool {
    ty.layout(cx)
        .is_none_or(|layout| matches!(layout.kind(cx), AttrKind::Strided { offset: 0, strides: [1] }))
}

fn times(a: i64, b: i64) -> i64 {
    match (a, b) {
        (0, _) | (_, 0) => 0,
        (Type::DYNAMIC, _) | (_, Type::DYNAMIC) => Type::DYNAMIC,
        _ => a.checked_mul(b).unwrap_or(Type::DYNAMIC),
    }
}

fn plus(a: i64, b: i64) -> i64 {
    a.checked_add(b).filter(|_| a != Type::DYNAMIC && b != Type::DYNAMIC).unwrap_or(Type::DYNAMIC)
}

/// The shape, the strides and the offset of a strided memref.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Geometry {
    pub(super) shape: Statics,
    pub(super) strides: Statics,
    pub(super) offset: i64,
}

impl Geometry {
    pub(super) fn of(cx: &Context, ty: Type) -> Result<Self> {
        let refusal = || format!("needs a strided memref, not `{}`", ty.display(cx));
        let (shape, (strides, offset)) = ty.shape(cx).zip(ty.strides_and_offset(cx)).ok_or_else(refusal)?;
        Ok(Self { shape: shape.into(), strides: strides.into(), offset })
    }

    /// What `memref.reinterpret_cast` makes of `slice`, which has one offset.
    pub(super) fn given(slice: &Slice) -> Self {
        let strides = slice.strides.iter().map(|stride| stride.or_dynamic()).collect();
        let offset = slice.offsets.first().map_or(0, |offset| offset.or_dynamic());
        Self { shape: slice.shape(), strides, offset }
    }

    /// The memref with this geometry, and the elements and the memory space of `like`.
    pub(super) fn ty(&self, cx: &Context, like: Type) -> Type {
        with_layout(cx, like, &self.shape, Some(Attr::strided(cx, &self.strides, self.offset)))
    }

    /// That of `slice`, with no dimension dropped.
    pub(super) fn sliced(&self, slice: &Slice) -> Self {
        let skipped =
            slice.offsets.iter().zip(&self.strides).map(|(by, &stride)| times(by.or_dynamic(), stride));
        let strides =
            slice.strides.iter().zip(&self.strides).map(|(by, &stride)| times(by.or_dynamic(), stride));
        Self { shape: slice.shape(), strides: strides.collect(), offset: skipped.fold(self.offset, plus) }
    }

    /// For each dimension, whether `reduced` lacks it; or `None` unless `reduced` is this one without some
    /// dimensions of size 1.
    pub(super) fn dropped_in(&self, reduced: &Self) -> Option<Vec<bool>> {
        let mut rest = reduced.shape.iter().zip(&reduced.strides).peekable();
        let drop = |dimension: (&i64, &i64)| match rest
            .next_if(|&kept| *kept.0 == *dimension.0 && *kept.1 == *dimension.1)
        {
            Some(_) => Some(false),
            None => (*dimension.0 == 1).then_some(true),
        };
        let dropped = self.shape.iter().zip(&self.strides).map(drop).collect::<Option<_>>()?;
        (rest.next().is_none() && self.offset == reduced.offset).then_some(dropped)
    }

    /// Only the dimensions at `positions`, in that order.
    pub(super) fn select(&self, positions: impl Iterator<Item = usize>) -> Self {
        let (shape, strides) = positions.map(|at| (self.shape[at], self.strides[at])).unzip();
        Self { shape, strides, offset: self.offset }
    }
}

/// A memref with the elements and the memory space of `like`.
pub(super) fn with_layout(cx: &Context, like: Type, shape: &[i64], layout: Option<Attr>) -> Type {
    let (element, memory_space) = (like.element_or_self(cx), like.memory_space(cx));
    Type::new(cx, TypeKind::MemRef { shape: Some(shape), element, layout, memory_space })
}

/// The type of the allocation that a memref of type `ty` is a view of.
pub(super) fn base(cx: &Context, ty: Type) -> Option<Type> {
    ty.element(cx).map(|_| with_layout(cx, ty, &[], None))
}

/// The type that `source` has when it is split into `shape`. The `groups` list the dimensions of that in order.
pub(super) fn expanded(cx: &Context, source: Type, groups: &[Vec<usize>], shape: &[i64]) -> Result<Type> {
    if is_identity(cx, source) {
        return Ok(with_layout(cx, source, shape, None));
    }
    let (from, mut strides) = (Geometry::of(cx, source)?, Statics::from_elem(1, shape.len()));
    for (group, &(mut stride)) in groups.iter().zip(&from.strides) {
        for &dimension in group.iter().rev() {
            strides[dimension] = stride;
            stride = times(stride, shape[dimension]);
        }
    }
    Ok(Geometry { shape: shape.into(), strides, offset: from.offset }.ty(cx, source))
}

/// The type that `source` has when `groups` are merged. It fails if one is known not to be contiguous.
pub(super) fn collapsed(cx: &Context, source: Type, groups: &[Vec<usize>]) -> Result<Type> {
    let from = Geometry::of(cx, source)?;
    let shape = collapsed_shape(&from.shape, groups).ok_or("has a group that its source cannot fill")?;
    if is_identity(cx, source) {
        return Ok(with_layout(cx, source, &shape, None));
    }
    let strides = groups.iter().map(|group| merged_stride(&from, group)).collect::<Option<_>>();
    let strides = strides.ok_or("merges dimensions that are not contiguous")?;
    Ok(Geometry { shape, strides, offset: from.offset }.ty(cx, source))
}

/// The stride of a dimension of size 1 means nothing, and a dynamic size may be 1.
fn merged_stride(from: &Geometry, group: &[usize]) -> Option<i64> {
    let last = group.iter().rposition(|&dimension| from.shape[dimension] != 1).unwrap_or(0);
    let is_unsure = last > 0 && from.shape[group[last]] == Type::DYNAMIC;
    let merged = if is_unsure { Type::DYNAMIC } else { from.strides[*group.get(last)?] };
    let mut stride = merged;
    for pair in group.windows(2).rev() {
        stride = times(stride, from.shape[pair[1]]);
        if from.shape[pair[0]] != 1 && !sizes_may_agree(stride, from.strides[pair[0]]) {
            return None;
        }
    }
    Some(merged)
}

//! Questions about tensor types.

use unbraid_ir::{Context, Ir, Type, TypeKind, Value};

use crate::checks::{constraint, is_integer_or_index};

constraint! {
    /// What can be indexed.
    RankedTensor "a ranked tensor" |cx, ty| matches!(ty.kind(cx), TypeKind::Tensor { shape: Some(_), .. });
    /// What has a known number of elements.
    StaticTensor "a tensor of static shape" |cx, ty| is_tensor(cx, ty) && ty.static_shape(cx).is_some();
    /// What holds sizes or coordinates.
    IndexTensor "a ranked tensor of signless integers or indices" |cx, ty| {
        matches!(ty.kind(cx), TypeKind::Tensor { shape: Some(_), element, .. } if is_integer_or_index(cx, element))
    };
}

#[inline]
pub(crate) fn is_tensor(cx: &Context, ty: Type) -> bool {
    matches!(ty.kind(cx), TypeKind::Tensor { .. })
}

/// The shape of `value`, which is empty unless it has a rank.
#[inline]
pub(crate) fn shape_of(ir: &Ir, value: Value) -> &[i64] {
    value.ty(ir).shape(ir).unwrap_or_default()
}

/// How many sizes of `shape` are dynamic.
pub(crate) fn dynamic_count(shape: &[i64]) -> usize {
    shape.iter().filter(|&&size| size == Type::DYNAMIC).count()
}

fn encoding(cx: &Context, ty: Type) -> Option<unbraid_ir::Attr> {
    if let TypeKind::Tensor { encoding, .. } = ty.kind(cx) { encoding } else { None }
}

/// The tensor type with the elements and the encoding of `ty`, and this shape.
pub(super) fn with_shape(cx: &Context, ty: Type, shape: &[i64]) -> Type {
    let (element, encoding) = (ty.element_or_self(cx), encoding(cx, ty));
    Type::new(cx, TypeKind::Tensor { shape: Some(shape), element, encoding })
}

/// Whether `from` is `to`, or differs only in having a static size where `to` has none.
pub(crate) fn keeps_static_sizes(cx: &Context, from: Type, to: Type) -> bool {
    let (Some(known), Some(vague)) = (from.shape(cx), to.shape(cx)) else { return false };
    known.len() == vague.len()
        && encoding(cx, from) == encoding(cx, to)
        && known.iter().zip(vague).all(|(&known, &vague)| known == vague || vague == Type::DYNAMIC)
}

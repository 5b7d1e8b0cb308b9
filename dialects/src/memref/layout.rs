//! What a memref type says about where its elements are.

use smallvec::SmallVec;
use unbraid_ir::{Attr, AttrKind, Context, Type, TypeKind};

use crate::checks::sizes_may_agree;

fn layout_of(cx: &Context, ty: Type) -> Option<Attr> {
    if let TypeKind::MemRef { layout, .. } = ty.kind(cx) { layout } else { None }
}

/// The number of values that the layout leaves to run time, if that can be told.
pub(super) fn symbol_count(cx: &Context, ty: Type) -> Option<usize> {
    match layout_of(cx, ty).map(|layout| layout.kind(cx)) {
        None => Some(0),
        Some(AttrKind::Strided { offset, strides }) => {
            Some(strides.iter().chain([&offset]).filter(|&&value| value == Type::DYNAMIC).count())
        }
        Some(AttrKind::AffineMap(map)) => Some(map.symbols()),
        Some(_) => None,
    }
}

/// The offset and the strides of a ranked memref whose layout is the identity or `strided<...>`.
fn strides(cx: &Context, ty: Type) -> Option<(i64, SmallVec<[i64; 4]>)> {
    let shape = ty.shape(cx)?;
    if let Some(layout) = layout_of(cx, ty) {
        let AttrKind::Strided { offset, strides } = layout.kind(cx) else { return None };
        return Some((offset, strides.into()));
    }
    let (mut strides, mut next) = (SmallVec::from_slice(shape), Some(1_i64));
    for (stride, &size) in strides.iter_mut().zip(shape).rev() {
        *stride = next.unwrap_or(Type::DYNAMIC);
        next = next.filter(|_| size > 0).and_then(|next| next.checked_mul(size));
    }
    Some((0, strides))
}

/// Whether two memrefs of one rank can have the same layout at run time. A layout that is neither the
/// identity nor `strided<...>` may agree with any, and the stride of a dimension of size 1 is never used.
pub(super) fn may_agree(cx: &Context, a: Type, b: Type) -> bool {
    if layout_of(cx, a) == layout_of(cx, b) {
        return true;
    }
    let Some(((a_offset, a_strides), (b_offset, b_strides))) = strides(cx, a).zip(strides(cx, b)) else {
        return true;
    };
    let is_unit =
        |index: usize| [a, b].iter().any(|ty| ty.shape(cx).and_then(|shape| shape.get(index)) == Some(&1));
    let mut pairs = a_strides.iter().zip(&b_strides).enumerate();
    sizes_may_agree(a_offset, b_offset)
        && pairs.all(|(index, (&a, &b))| is_unit(index) || sizes_may_agree(a, b))
}

//! What a memref type says about where its elements are.

use unbraid_ir::{AttrKind, Context, Type};

use crate::checks::{shapes_may_agree, sizes_may_agree};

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

/// Whether two memrefs of one rank can have the same layout at run time. A layout whose strides are not
/// known may agree with any.
pub(super) fn may_agree(cx: &Context, a: Type, b: Type) -> bool {
    if a.layout(cx) == b.layout(cx) {
        return true;
    }
    let (Some((a_strides, a_offset)), Some((b_strides, b_offset))) =
        (strides_and_offset(cx, a), strides_and_offset(cx, b))
    else {
        return true;
    };
    sizes_may_agree(a_offset, b_offset) && shapes_may_agree(Some(&a_strides), Some(&b_strides))
}

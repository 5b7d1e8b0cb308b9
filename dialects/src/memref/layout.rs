//! What a memref type says about where its elements are.

use unbraid_ir::{Attr, AttrKind, Context, Type, TypeKind};

use crate::checks::{shapes_may_agree, sizes_may_agree};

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
    let TypeKind::MemRef { shape: Some(shape), layout, .. } = ty.kind(cx) else { return None };
    match layout.map(|layout| layout.kind(cx)) {
        None => Some((row_major(shape), 0)),
        Some(AttrKind::Strided { offset, strides }) => Some((strides.to_vec(), offset)),
        Some(AttrKind::AffineMap(map)) => {
            let [sum] = map.expressions() else { return None };
            coefficients(sum, shape.len())
        }
        Some(_) => None,
    }
}

fn row_major(shape: &[i64]) -> Vec<i64> {
    let (mut strides, mut next) = (shape.to_vec(), Some(1_i64));
    for (stride, &size) in strides.iter_mut().zip(shape).rev() {
        *stride = next.unwrap_or(Type::DYNAMIC);
        next = next.filter(|_| size > 0).and_then(|next| next.checked_mul(size));
    }
    strides
}

/// The coefficient of each dimension in a printed sum of products, and what is left over.
fn coefficients(sum: &str, rank: usize) -> Option<(Vec<i64>, i64)> {
    // The last is that of the terms without a dimension. `None` is one that depends on a symbol.
    let mut totals = vec![Some(0_i64); rank + 1];
    for term in sum.replace(" - ", " + -1 * ").split(" + ") {
        let (mut position, mut product) = (rank, Some(1_i64));
        for factor in term.split(" * ") {
            let (sign, factor) = factor.strip_prefix('-').map_or((1, factor), |rest| (-1, rest));
            let number = factor.trim_start_matches(['d', 's']).parse::<i64>().ok()?;
            let scale = match factor.as_bytes()[0] {
                b'd' => {
                    position = usize::try_from(number).ok().filter(|&dimension| dimension < rank)?;
                    Some(sign)
                }
                b's' => None,
                _ => Some(sign * number),
            };
            product = product.zip(scale).and_then(|(product, scale)| product.checked_mul(scale));
        }
        totals[position] =
            totals[position].zip(product).and_then(|(total, product)| total.checked_add(product));
    }
    let mut strides: Vec<i64> = totals.into_iter().map(|total| total.unwrap_or(Type::DYNAMIC)).collect();
    let offset = strides.pop()?;
    Some((strides, offset))
}

/// Whether two memrefs of one rank can have the same layout at run time. A layout whose strides are not
/// known may agree with any.
pub(super) fn may_agree(cx: &Context, a: Type, b: Type) -> bool {
    if layout_of(cx, a) == layout_of(cx, b) {
        return true;
    }
    let (Some((a_strides, a_offset)), Some((b_strides, b_offset))) =
        (strides_and_offset(cx, a), strides_and_offset(cx, b))
    else {
        return true;
    };
    sizes_may_agree(a_offset, b_offset) && shapes_may_agree(Some(&a_strides), Some(&b_strides))
}

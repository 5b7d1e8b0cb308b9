//! What a memref type says about where its elements are.

use super::AffineExprKind::{Binary, Constant, Dimension};
use super::AffineMap;
use super::AffineOperator::{Add, Mul};
use crate::{Attr, AttrKind, Context, Type, TypeKind};

impl Attr {
    /// `strided<[strides], offset: offset>`, where `?` is [`Type::DYNAMIC`].
    pub fn strided(cx: &Context, strides: &[i64], offset: i64) -> Self {
        Self::new(cx, AttrKind::Strided { offset, strides })
    }
}

impl Type {
    /// The layout of a memref, unless it is the identity.
    pub fn layout(self, cx: &Context) -> Option<Attr> {
        if let TypeKind::MemRef { layout, .. } = self.kind(cx) { layout } else { None }
    }

    /// The memory space of a memref, unless it is the default.
    pub fn memory_space(self, cx: &Context) -> Option<Attr> {
        if let TypeKind::MemRef { memory_space, .. } = self.kind(cx) { memory_space } else { None }
    }

    /// The stride of each dimension of a ranked memref, and its offset, in elements. Those known only at run time
    /// are [`Type::DYNAMIC`]. An affine map has strides if it simplifies to one sum such as `d0 * s0 + d1 + 4`.
    ///
    /// ```
    /// use unbraid_ir::{Context, Type, text};
    ///
    /// let cx = Context::new();
    /// let ty = text::parse_type(&cx, "memref<2x?x4xf32>")?;
    /// assert_eq!(ty.strides_and_offset(&cx), Some((vec![Type::DYNAMIC, 4, 1], 0)));
    /// # Ok::<(), unbraid_ir::Diagnostic>(())
    /// ```
    pub fn strides_and_offset(self, cx: &Context) -> Option<(Vec<i64>, i64)> {
        let TypeKind::MemRef { shape: Some(shape), layout, .. } = self.kind(cx) else { return None };
        let Some(layout) = layout else { return Some((row_major(shape), 0)) };
        match layout.kind(cx) {
            AttrKind::Strided { offset, strides } => Some((strides.to_vec(), offset)),
            _ => coefficients(layout.as_affine_map(cx).filter(|map| map.dimensions() == shape.len())?),
        }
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

/// The coefficient of each dimension in the one result of `map`, and what is left over.
fn coefficients(map: &AffineMap) -> Option<(Vec<i64>, i64)> {
    let [sum] = map.results() else { return None };
    // The last total is that of the terms without a dimension. `None` is a number that depends on a symbol.
    let (sum, rank) = (sum.simplify(), map.dimensions());
    let (mut totals, mut terms) = (vec![Some(0_i64); rank + 1], vec![(&sum, Some(1_i64))]);
    let times = |a: Option<i64>, b: Option<i64>| a?.checked_mul(b?);
    while let Some((term, factor)) = terms.pop() {
        let (position, amount) = match term.kind() {
            Binary(Add, left, right) => {
                terms.extend([(left, factor), (right, factor)]);
                continue;
            }
            Binary(Mul, left, right) if right.is_symbolic() => {
                terms.push((left, times(factor, right.as_constant())));
                continue;
            }
            Binary(..) => return None,
            Dimension(position) => (position, factor),
            Constant(value) => (rank, times(factor, Some(value))),
            _ => (rank, None),
        };
        totals[position] = totals[position].zip(amount).and_then(|(total, amount)| total.checked_add(amount));
    }
    let mut strides: Vec<i64> = totals.into_iter().map(|total| total.unwrap_or(Type::DYNAMIC)).collect();
    let offset = strides.pop()?;
    Some((strides, offset))
}

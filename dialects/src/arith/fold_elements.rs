//! Constants that may be scalars, vectors, tensors or poison.

use unbraid_ir::{Attr, AttrKind, Context, Folded, Ir, Op, Type};

use crate::ub::PoisonAttr;

pub(super) fn is_poison(cx: &Context, attr: Attr) -> bool {
    matches!(attr.kind(cx), AttrKind::Dialect { .. }) && attr == *PoisonAttr::new(cx)
}

#[inline]
fn is_scalar(cx: &Context, attr: Attr) -> bool {
    matches!(attr.kind(cx), AttrKind::Integer { .. } | AttrKind::Float { .. })
}

/// The scalar that `attr` is, or that all its elements are.
#[inline]
pub(super) fn uniform(cx: &Context, attr: Attr) -> Option<Attr> {
    if is_scalar(cx, attr) { Some(attr) } else { attr.as_splat(cx) }
}

/// The type of the elements of `ty`, or else `ty`.
#[inline]
pub(super) fn scalar_type(cx: &Context, ty: Type) -> Type {
    ty.element(cx).unwrap_or(ty)
}

/// The constant of type `ty` whose elements are all `scalar`, unless `ty` has no static shape.
#[inline]
pub(super) fn broadcast(cx: &Context, ty: Type, scalar: Attr) -> Option<Attr> {
    if scalar.ty(cx) == Some(ty) {
        return Some(scalar);
    }
    ty.shape(cx).filter(|shape| !shape.contains(&Type::DYNAMIC)).map(|_| Attr::splat(cx, ty, scalar))
}

/// What `op` folds to if its operands are constants, or one of them is poison.
#[inline]
pub(super) fn evaluate(ir: &Ir, op: Op) -> Option<Folded> {
    let mut are_constants = true;
    for operand in op.operands(ir) {
        match operand.constant(ir) {
            Some(poison) if is_poison(ir, poison) && op.result_count(ir) == 1 => {
                return Some(Folded::Constant(poison));
            }
            constant => are_constants &= constant.is_some(),
        }
    }
    if are_constants { op.fold_constants(ir) } else { None }
}

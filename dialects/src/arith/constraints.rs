//! The types that arithmetic works on. "Like" means a scalar, or a vector or tensor of them.

use unbraid_ir::{Context, Type, TypeKind};

use crate::checks::{constraint, is_integer_or_index, is_signless_integer};

constraint! {
    IntLike "a signless integer or index, or a vector or tensor of them" |cx, ty| {
        is_integer_or_index(cx, scalar(cx, ty))
    };
    FixedIntLike "a signless integer, or a vector or tensor of them" |cx, ty| {
        is_signless_integer(cx, scalar(cx, ty))
    };
    FloatLike "a float, or a vector or tensor of them" |cx, ty| scalar(cx, ty).as_float(cx).is_some();
    BoolLike "`i1`, or a vector or tensor of `i1`" |cx, ty| scalar(cx, ty) == Type::I1;
    IndexCastable "a signless integer or index, or a vector, tensor or memref of them" |cx, ty| {
        is_integer_or_index(cx, element(cx, ty))
    };
    BitsLike "a signless integer or a float, or a vector, tensor or memref of them" |cx, ty| {
        let element = element(cx, ty);
        is_signless_integer(cx, element) || element.as_float(cx).is_some()
    };
}

/// The element type of a vector or tensor. Any other type is its own.
#[inline]
fn scalar(cx: &Context, ty: Type) -> Type {
    match ty.kind(cx) {
        TypeKind::Vector { element, .. } | TypeKind::Tensor { element, .. } => element,
        _ => ty,
    }
}

/// As [`scalar`], for a memref too.
#[inline]
pub(super) fn element(cx: &Context, ty: Type) -> Type {
    ty.element(cx).unwrap_or(ty)
}

/// The type that has an `i1` for each element of `ty`.
#[inline]
pub(crate) fn bool_like(cx: &Context, ty: Type) -> Type {
    ty.with_element(cx, Type::I1)
}

//! Which types LLVM can hold, and what the dialect's ops ask of a type.
//!
//! As in MLIR, an op looks only at the outside of a struct or an array. A function's signature is checked in depth.

use rustc_hash::FxHashSet;
use unbraid_ir::{Context, Dialect as _, FloatKind, Signedness, Type, TypeKind};

use super::{Array, Dialect, Func, Label, Metadata, PpcFp128, Ptr, Struct, Target, Token, Void};
use crate::checks::{constraint, is_signless_integer};

constraint! {
    IntLike "a signless integer, or a vector of them" |cx, ty| is_signless_integer(cx, scalar(cx, ty));
    BoolLike "`i1`, or a vector of it" |cx, ty| scalar(cx, ty) == Type::I1;
    PtrLike "a pointer, or a vector of them" |cx, ty| scalar(cx, ty).is::<Ptr>(cx);
    FloatLike "a float that LLVM has, or a vector of them" |cx, ty| is_float(cx, scalar(cx, ty));
    Comparable "a signless integer or a pointer, or a vector of them" |cx, ty| {
        IntLike::accepts(cx, ty) || PtrLike::accepts(cx, ty)
    };
    AnyVector "a vector that LLVM has, with one dimension" |cx, ty| scalar(cx, ty) != ty && is_outwardly_compatible(cx, ty);
    Compatible "a type that LLVM has" |cx, ty| is_outwardly_compatible(cx, ty);
    Aggregate "an LLVM struct or array" |cx, ty| ty.is::<Struct>(cx) || ty.is::<Array>(cx);
    NonAggregate "a type that LLVM has, other than a struct or an array" |cx, ty| {
        is_outwardly_compatible(cx, ty) && !Aggregate::accepts(cx, ty)
    };
    Primitive "a type that an LLVM value can have" |cx, ty| is_outwardly_compatible(cx, ty) && has_values(cx, ty);
    Loadable "an LLVM type with a size" |cx, ty| match ty.kind(cx) {
        TypeKind::Dialect { .. } if !ty.is::<Ptr>(cx) => {
            is_outwardly_compatible(cx, ty)
                && has_values(cx, ty)
                && !ty.cast::<Struct>(cx).is_some_and(|record| record.opaque(cx))
                && ty.cast::<Target>(cx).is_none_or(|target| target.is_storable(cx))
        }
        _ => is_outwardly_compatible(cx, ty),
    };
}

/// The element of a vector of one dimension, or else `ty` itself.
#[inline]
pub(super) fn scalar(cx: &Context, ty: Type) -> Type {
    if let TypeKind::Vector { shape: [_], element, .. } = ty.kind(cx) { element } else { ty }
}

/// The length of a vector of one dimension, and whether it is scalable.
pub(super) fn lanes(cx: &Context, ty: Type) -> Option<(i64, bool)> {
    match ty.kind(cx) {
        TypeKind::Vector { shape: &[length], scalable: &[scalable], .. } => Some((length, scalable)),
        _ => None,
    }
}

#[inline]
pub(super) fn is_float(cx: &Context, ty: Type) -> bool {
    use FloatKind::{BF16, F16, F32, F64, F80, F128};
    matches!(ty.kind(cx), TypeKind::Float(BF16 | F16 | F32 | F64 | F80 | F128)) || ty.is::<PpcFp128>(cx)
}

pub(super) fn has_values(cx: &Context, ty: Type) -> bool {
    !ty.is::<Void>(cx) && !ty.is::<Func>(cx)
}

/// Whether it can be a field of a struct, an element of an array or the type of a global.
pub(super) fn is_data(cx: &Context, ty: Type) -> bool {
    !(ty.is::<Void>(cx) || ty.is::<Token>(cx) || ty.is::<Label>(cx) || ty.is::<Metadata>(cx))
}

#[inline]
pub(super) fn is_outwardly_compatible(cx: &Context, ty: Type) -> bool {
    match ty.kind(cx) {
        TypeKind::Integer { signedness, .. } => signedness == Signedness::Signless,
        TypeKind::Float(_) => is_float(cx, ty),
        TypeKind::Dialect { name, .. } => {
            name.dialect() == Dialect::dialect_name() || name.dialect().as_str() == "ptr"
        }
        TypeKind::Vector { shape: [_], element, .. } => {
            is_signless_integer(cx, element) || is_float(cx, element) || is_pointer(cx, element)
        }
        TypeKind::Opaque(other) => matches!(other.dialect(), "llvm" | "ptr"),
        _ => false,
    }
}

/// The pointers of MLIR's `ptr` dialect count too.
fn is_pointer(cx: &Context, ty: Type) -> bool {
    ty.is::<Ptr>(cx) || matches!(ty.kind(cx), TypeKind::Opaque(other) if other.dialect() == "ptr")
}

/// Whether LLVM has the type `ty`, and all the types inside it.
#[doc(alias = "isCompatibleType")]
pub fn is_compatible(cx: &Context, ty: Type) -> bool {
    let (mut pending, mut seen) = (Vec::new(), FxHashSet::default());
    let mut next = Some(ty);
    while let Some(ty) = next {
        if !is_outwardly_compatible(cx, ty) {
            return false;
        }
        let mut look_into = |inner: &[Type]| {
            if seen.insert(ty) {
                pending.extend_from_slice(inner);
            }
        };
        if let Some(record) = ty.cast::<Struct>(cx) {
            look_into(record.fields(cx).unwrap_or_default());
        } else if let Some(array) = ty.cast::<Array>(cx) {
            look_into(&[array.element(cx)]);
        } else if let Some(target) = ty.cast::<Target>(cx) {
            look_into(target.types(cx));
        } else if let Some(func) = ty.cast::<Func>(cx) {
            look_into(&[func.inputs(cx), &[func.output(cx)]].concat());
        }
        next = pending.pop();
    }
    true
}

impl Target {
    /// Whether it can be a global, and has a zero.
    pub(super) fn is_plain_data(self, cx: &Context) -> bool {
        self.name(cx).starts_with("spirv.")
    }

    pub(super) fn is_storable(self, cx: &Context) -> bool {
        self.is_plain_data(cx) || self.name(cx) == "aarch64.svcount"
    }
}

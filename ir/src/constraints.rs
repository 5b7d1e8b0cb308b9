//! The common [`TypeConstraint`]s. Inside [`dialect!`](crate::dialect) they need no `use`.

use crate::{Context, Signedness, Type, TypeConstraint, TypeKind};

macro_rules! constraints {
    ($($name:ident $expected:literal |$cx:pat_param, $ty:pat_param| $accepts:expr;)*) => {$(
        #[doc = concat!("Accepts ", $expected, ".")]
        #[derive(Clone, Copy, Debug)]
        pub enum $name {}

        impl TypeConstraint for $name {
            const EXPECTED: &'static str = $expected;

            #[inline]
            fn accepts($cx: &Context, $ty: Type) -> bool {
                $accepts
            }
        }
    )*};
}

constraints! {
    Any "any type" |_, _| true;
    I1 "`i1`" |_, ty| ty == Type::I1;
    I8 "`i8`" |_, ty| ty == Type::I8;
    I16 "`i16`" |_, ty| ty == Type::I16;
    I32 "`i32`" |_, ty| ty == Type::I32;
    I64 "`i64`" |_, ty| ty == Type::I64;
    Index "`index`" |_, ty| ty == Type::INDEX;
    F16 "`f16`" |_, ty| ty == Type::F16;
    BF16 "`bf16`" |_, ty| ty == Type::BF16;
    F32 "`f32`" |_, ty| ty == Type::F32;
    F64 "`f64`" |_, ty| ty == Type::F64;
    Integer "an integer" |cx, ty| matches!(ty.kind(cx), TypeKind::Integer { .. });
    SignlessInteger "a signless integer" |cx, ty| {
        matches!(ty.kind(cx), TypeKind::Integer { signedness: Signedness::Signless, .. })
    };
    Float "a float" |cx, ty| matches!(ty.kind(cx), TypeKind::Float(_));
    Complex "a complex number" |cx, ty| matches!(ty.kind(cx), TypeKind::Complex(_));
    Tuple "a tuple" |cx, ty| matches!(ty.kind(cx), TypeKind::Tuple(_));
    Function "a function" |cx, ty| matches!(ty.kind(cx), TypeKind::Function { .. });
    Vector "a vector" |cx, ty| matches!(ty.kind(cx), TypeKind::Vector { .. });
    Tensor "a tensor" |cx, ty| matches!(ty.kind(cx), TypeKind::Tensor { .. });
    MemRef "a memref" |cx, ty| matches!(ty.kind(cx), TypeKind::MemRef { .. });
}

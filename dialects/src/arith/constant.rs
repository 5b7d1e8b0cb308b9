//! Constants: which values they can hold, how to build them, and what they are called in text.

use unbraid_ir::{Attr, AttrKind, Build, Builder, Context, Int, Ir, Result, Type, TypeKind, Value};

use super::Constant;
use crate::checks::{is_integer_or_index, is_signless_integer};
use crate::ub;

/// A Rust number that [`Constant::of`] takes.
///
/// `bool` is `i1`, `usize` and `isize` are `index`, and the others have the signless type of their width.
pub trait Number {
    /// The number as an attribute of its type.
    fn to_attr(self, cx: &Context) -> Attr;
}

macro_rules! numbers {
    ($($make:ident $ty:ident as $wide:ty: $($rust:ty),*;)*) => {$($(
        impl Number for $rust {
            #[inline]
            fn to_attr(self, cx: &Context) -> Attr {
                Attr::$make(cx, Type::$ty, self as $wide)
            }
        }
    )*)*};
}

numbers! {
    integer I1 as i64: bool;
    integer I8 as i64: i8, u8;
    integer I16 as i64: i16, u16;
    integer I32 as i64: i32, u32;
    integer I64 as i64: i64, u64;
    integer I128 as i128: i128, u128;
    integer INDEX as i64: isize, usize;
    float F32 as f64: f32;
    float F64 as f64: f64;
}

impl Constant {
    /// Builds a constant whose type follows from the Rust type of `number`.
    ///
    /// ```
    /// use unbraid_dialects::arith::Constant;
    /// use unbraid_ir::{Builder, Context, InsertPoint, Ir, Type, builtin::Module};
    ///
    /// let mut ir = Ir::new(&Context::new());
    /// let top = InsertPoint::End(Module::new(&mut ir).body(&ir));
    /// let b = &mut Builder::new(&mut ir, top);
    /// assert_eq!(Constant::of(b, 7_i16)?.result(b).ty(b), Type::I16);
    /// assert_eq!(Constant::of(b, 0.5_f32)?.result(b).ty(b), Type::F32);
    /// # Ok::<(), unbraid_ir::Diagnostic>(())
    /// ```
    #[inline]
    pub fn of(b: &mut impl Build, number: impl Number) -> Result<Self> {
        let value = number.to_attr(b);
        Self::build(b, value)
    }

    /// Builds a constant of type `index`.
    #[inline]
    #[doc(alias = "ConstantIndexOp")]
    pub fn index(b: &mut impl Build, value: i64) -> Result<Self> {
        Self::integer(b, Type::INDEX, value)
    }

    /// Builds `value`, wrapped to `ty`. It fails unless that is a signless integer type or `index`.
    #[inline]
    #[doc(alias = "ConstantIntOp")]
    pub fn integer(b: &mut impl Build, ty: Type, value: impl Into<Int>) -> Result<Self> {
        if !is_integer_or_index(b, ty) {
            return Err(format!("an integer constant cannot have the type `{}`", ty.display(b)).into());
        }
        let value = Attr::integer(b, ty, value);
        Self::build(b, value)
    }

    /// Builds `value`, rounded to `ty`. It fails unless that is a float type.
    #[doc(alias = "ConstantFloatOp")]
    pub fn float(b: &mut impl Build, ty: Type, value: f64) -> Result<Self> {
        if ty.as_float(b).is_none() {
            return Err(format!("a float constant cannot have the type `{}`", ty.display(b)).into());
        }
        let value = Attr::float(b, ty, value);
        Self::build(b, value)
    }
}

/// Says why a [`Constant`] cannot hold `value`.
#[inline]
pub(super) fn check_value(cx: &Context, value: Attr) -> Result<(), &'static str> {
    let signless = |ty: Type| match ty.integer_width(cx) {
        Some(_) if !is_signless_integer(cx, ty) => Err("needs a signless integer type, such as `i32`"),
        _ => Ok(()),
    };
    match (value.kind(cx), value.ty(cx).map(|ty| ty.kind(cx))) {
        (AttrKind::Integer { ty, .. }, _) => signless(ty),
        (AttrKind::Float { .. }, _) => Ok(()),
        (_, Some(TypeKind::Vector { scalable, .. }))
            if scalable.contains(&true) && value.as_splat(cx).is_none() =>
        {
            Err("needs the same value for every element of a scalable vector")
        }
        (kind, Some(TypeKind::Vector { .. } | TypeKind::Tensor { .. } | TypeKind::MemRef { .. }))
            if !matches!(kind, AttrKind::String { .. }) =>
        {
            Ok(())
        }
        _ => Err("needs a value that is an integer, a float or elements such as `dense<...>`"),
    }
}

/// Builds the op that yields `value` as a `ty`: a [`Constant`], or a `ub.poison`.
pub(crate) fn materialize(b: &mut Builder<'_>, value: Attr, ty: Type) -> Option<Value> {
    if value.ty(b) != Some(ty) {
        return ub::materialize(b, value, ty);
    }
    check_value(b, value).ok()?;
    Some(Constant::build(b, value).ok()?.result(b))
}

/// `c0`, `c-1_i32`, `true` or `cst`.
pub(super) fn name(ir: &Ir, op: Constant, _: usize, name: &mut String) {
    let AttrKind::Integer { ty, value } = op.value(ir).kind(ir) else { return name.push_str("cst") };
    if ty == Type::I1 {
        return name.push_str(if value == Int::ZERO { "false" } else { "true" });
    }
    name.push('c');
    match value.to_i64() {
        Some(small) => {
            name.push_str(if small < 0 { "-" } else { "" });
            push_digits(name, small.unsigned_abs());
        }
        None => name.push_str(&value.to_string()),
    }
    if let Some(width) = ty.integer_width(ir) {
        name.push_str("_i");
        push_digits(name, width.into());
    }
}

/// Constants are the commonest ops, so their names do without the machinery of `write!`.
fn push_digits(name: &mut String, number: u64) {
    if number >= 10 {
        push_digits(name, number / 10);
    }
    name.push(char::from(b'0' + (number % 10) as u8));
}

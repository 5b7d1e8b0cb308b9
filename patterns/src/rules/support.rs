//! All that the output of `rules!` names. This is public only for the macro's sake, and changes with it.

pub use std::convert::identity;
pub use std::option::Option::{None, Some};
pub use std::result::Result::Err;

pub use unbraid_ir::{Attr, Int, Result, TypedOp, Value, Values};
use unbraid_ir::{Build, Builder, Context, Edit, HasOperands, Ir, Op, OpName, Replacement, Type};
pub use unbraid_macros::expand_rules;

use super::probe::read;
pub use super::{Constraint, Match, Place, Rule, Test};

/// A rewriter whose operands come in pieces.
#[diagnostic::on_unimplemented(
    message = "only the operands of a conversion have pieces",
    label = "these rules are not added to a `Conversion`"
)]
pub trait HasPieces {}

pub fn require_pieces(_: &impl HasPieces) {}

/// Declares the method through which `rules!` learns the type of a set's rewriter.
#[macro_export]
#[doc(hidden)]
macro_rules! __right_sides {
    ($rewriter:ty) => {
        /// Turns the right sides of a `rules!`, which are one closure, into a closure for each.
        #[doc(hidden)]
        pub fn __right_sides(
            &self,
            all: impl Fn(&mut $rewriter, Match<'_>, usize) -> Result + Send + Sync + 'static,
        ) -> Box<dyn Fn(usize) -> Box<dyn Fn(&mut $rewriter, Match<'_>) -> Result + Send + Sync>> {
            let all = Arc::new(all);
            Box::new(move |index| {
                let all = Arc::clone(&all);
                Box::new(move |rewriter, found| all(rewriter, found, index))
            })
        }
    };
}

pub fn kind<T: HasOperands<N>, const N: usize>() -> OpName {
    T::op_name()
}

#[cold]
pub fn no_rule() -> Result {
    unreachable!("each rule is given its own number")
}

#[inline]
pub fn decline(reason: &'static str) -> Result {
    Err(reason.into())
}

// The methods that these three call are always inlined, which a debug build would repeat for every rule.

#[inline]
pub fn replace(rewriter: &mut impl Edit, found: Match<'_>, with: impl Replacement) -> Result {
    rewriter.replace_op(found.op(), with)
}

#[inline]
pub fn result(ir: &Ir, op: Op) -> Value {
    op.result(ir)
}

#[inline]
pub fn type_of(ir: &Ir, value: Value) -> Type {
    value.ty(ir)
}

#[inline]
pub fn defining_op(ir: &Ir, value: Value) -> Result<Op> {
    Ok(value.defining_op(ir).ok_or("no op defines the value")?)
}

#[inline]
pub fn result_type(ir: &Ir, found: Match<'_>, index: usize) -> Result<Type> {
    Ok(found.op().result_types(ir).nth(index).ok_or("there is no result to take a constant's type from")?)
}

pub fn results<const N: usize>(ir: &Ir, op: Op) -> Result<[Value; N]> {
    let results: Values = op.results(ir).collect();
    results[..]
        .try_into()
        .map_err(|_| op.error(ir, format!("has {} results, but the rule names {N}", results.len())))
}

/// What `#(c: T)` can give.
#[diagnostic::on_unimplemented(
    message = "a constant can be read as an `Int`, a Rust integer, an `f64` or an `Attr`"
)]
pub trait FromConstant: Sized {
    const TEST: Test;

    fn from_constant(ir: &Ir, value: Value) -> Option<Self>;
}

#[inline]
pub fn read_constant<T: FromConstant>(ir: &Ir, value: Value) -> Result<T> {
    Ok(T::from_constant(ir, value).ok_or("a constant is out of the rule's range")?)
}

/// What `#{..}` can make a constant of.
#[diagnostic::on_unimplemented(
    message = "a constant can be made of an `Int`, a Rust integer, an `f64` or an `Attr`"
)]
pub trait ToConstant {
    fn to_constant(&self, cx: &Context, ty: Type) -> Option<Attr>;
}

impl FromConstant for Attr {
    const TEST: Test = Test::Constant;

    fn from_constant(ir: &Ir, value: Value) -> Option<Self> {
        value.constant(ir)
    }
}

impl ToConstant for Attr {
    fn to_constant(&self, _: &Context, _: Type) -> Option<Attr> {
        Some(*self)
    }
}

impl FromConstant for Int {
    const TEST: Test = Test::Integer;

    #[inline]
    fn from_constant(ir: &Ir, value: Value) -> Option<Self> {
        read(ir, value, |attr| attr.as_int(ir))
    }
}

impl ToConstant for Int {
    #[inline]
    fn to_constant(&self, cx: &Context, ty: Type) -> Option<Attr> {
        let scalar = ty.element_or_self(cx);
        if scalar == Type::INDEX || scalar.integer_width(cx).is_some() {
            return spread(cx, ty, Attr::integer(cx, scalar, self.clone()));
        }
        f64::from(self.to::<i32>()?).to_constant(cx, ty)
    }
}

impl FromConstant for f64 {
    const TEST: Test = Test::Float;

    fn from_constant(ir: &Ir, value: Value) -> Option<Self> {
        read(ir, value, |attr| attr.as_f64(ir))
    }
}

impl ToConstant for f64 {
    fn to_constant(&self, cx: &Context, ty: Type) -> Option<Attr> {
        let scalar = ty.element_or_self(cx);
        scalar.as_float(cx).and_then(|_| spread(cx, ty, Attr::float(cx, scalar, *self)))
    }
}

impl ToConstant for bool {
    fn to_constant(&self, cx: &Context, ty: Type) -> Option<Attr> {
        u8::from(*self).to_constant(cx, ty)
    }
}

macro_rules! integers {
    ($($rust:ty)*) => {$(
        impl FromConstant for $rust {
            const TEST: Test = Test::Integer;

            #[inline]
            fn from_constant(ir: &Ir, value: Value) -> Option<Self> {
                Int::from_constant(ir, value)?.to()
            }
        }

        impl ToConstant for $rust {
            #[inline]
            fn to_constant(&self, cx: &Context, ty: Type) -> Option<Attr> {
                Int::from(*self).to_constant(cx, ty)
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

/// The constant of type `ty` whose elements are all `scalar`.
#[inline]
fn spread(cx: &Context, ty: Type, scalar: Attr) -> Option<Attr> {
    if scalar.ty(cx) == Some(ty) {
        return Some(scalar);
    }
    ty.shape(cx).filter(|shape| !shape.contains(&Type::DYNAMIC)).map(|_| Attr::splat(cx, ty, scalar))
}

/// Builds `value` with the first dialect that can: that of `user`, of the root, or of an op that was matched.
pub fn constant(
    rewriter: &mut impl Build,
    found: Match<'_>,
    user: Option<OpName>,
    value: &dyn ToConstant,
    ty: Type,
) -> Result<Value> {
    let cursor = *rewriter.cursor();
    let b = &mut Builder::with_cursor(rewriter.ir_mut(), cursor);
    let built = value.to_constant(b, ty).and_then(|attr| {
        let build = |b: &mut Builder<'_>, kind: OpName| kind.dialect()?.materialize_constant(b, attr, ty);
        let root = found.op().name(b);
        user.into_iter().chain([root]).find_map(|kind| build(b, kind)).or_else(|| {
            found.values.iter().find_map(|value| {
                let kind = value.defining_op(b)?.name(b);
                build(b, kind)
            })
        })
    });
    built.ok_or_else(|| {
        format!("no dialect of the rule can build its constant as a `{}`", ty.display(b)).into()
    })
}

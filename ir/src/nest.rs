//! Builder calls that nest. Each call borrows the builder, so one cannot be another's argument: these
//! macros run the inner calls first, from left to right.

use crate::{Op, Result, TypedOp, Value};

/// Builds nested ops, and gives the `Result<Value>` of the outermost one's first result.
///
/// | Written | Means |
/// |---|---|
/// | `arith::AddI(x, y)`, a call of an op's name | `arith::AddI::build(b, x, y)?.result(b)` |
/// | `arith::Constant::index(b, 1)`, any call whose first argument is the builder | That call. The `Result` of an op or a value becomes the value |
/// | `[..]`, `&[..]`, `Some(..)` | Itself, with these forms inside it |
/// | Anything else, such as `{ Pair(1, 2) }` | Itself |
///
/// The first failure is the result. The ops that were built before it stay, as they do after a `?`.
///
/// ```
/// use unbraid_ir::{Build, Result, Value, value};
///
/// unbraid_ir::dialect! {
///     dialect real;
///     op Add(lhs: F32, rhs: F32) -> (result: F32);
///     op Mul(lhs: F32, rhs: F32) -> (result: F32);
/// }
///
/// fn squared_length(b: &mut impl Build, x: Value, y: Value) -> Result<Value> {
///     value!(b, Add(Mul(x, x), Mul(y, y)))
/// }
/// ```
#[macro_export]
macro_rules! value {
    ($($call:tt)*) => { $crate::support::nest! { $crate value $($call)* } };
}

/// As [`value!`], where each op is [folded](crate::Op::or_fold) as it is built.
#[macro_export]
macro_rules! folded {
    ($($call:tt)*) => { $crate::support::nest! { $crate folded $($call)* } };
}

/// As [`value!`], but gives what the outermost builder does. Use it for an op with no result, or several.
#[macro_export]
macro_rules! build {
    ($($call:tt)*) => { $crate::support::nest! { $crate build $($call)* } };
}

/// What a nested call gave.
pub enum Nested<T> {
    /// An op, which stands for the `T` that this makes of its result.
    Op(Op, fn(Value) -> T),
    Other(T),
}

/// Sorts what a call gave. `(&outcome).sorter()` finds [`Built`] where it applies, and else [`Plain`].
pub trait Built {
    fn sorter(&self) -> BuiltSorter {
        BuiltSorter
    }
}

pub trait Plain {
    fn sorter(&self) -> PlainSorter {
        PlainSorter
    }
}

impl<T: OpOrValue> Built for Result<T> {}
impl<T> Plain for &T {}

pub struct BuiltSorter;
pub struct PlainSorter;

impl BuiltSorter {
    #[inline]
    pub fn sort(self, outcome: Result<impl OpOrValue>) -> Result<Nested<Value>> {
        outcome.map(OpOrValue::nested)
    }
}

impl PlainSorter {
    #[inline]
    pub fn sort<T>(self, outcome: T) -> Result<Nested<T>> {
        Ok(Nested::Other(outcome))
    }
}

pub trait OpOrValue {
    fn nested(self) -> Nested<Value>;
}

impl<T: TypedOp> OpOrValue for T {
    #[inline]
    fn nested(self) -> Nested<Value> {
        OpOrValue::nested(*self)
    }
}

impl OpOrValue for Op {
    #[inline]
    fn nested(self) -> Nested<Value> {
        Nested::Op(self, |value| value)
    }
}

impl OpOrValue for Value {
    #[inline]
    fn nested(self) -> Nested<Value> {
        Nested::Other(self)
    }
}

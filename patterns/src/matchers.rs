//! Describing the ops that compute a value, and taking them apart.
//!
//! A matcher gives back what it found in the shape that it was written in, or a reason that `?` turns into
//! a decline. Matchers compile to the tests that you would write by hand.
//!
//! ```
//! use unbraid_ir::{Int, Ir, Result, TypedOp, Value};
//! use unbraid_patterns::matchers::{Matcher, any, int, op};
//!
//! /// Reads `(x + c1) + c2`, where nothing else uses the inner sum, as `x + (c1 + c2)`.
//! fn reassociate<Add: TypedOp>(ir: &Ir, sum: Value) -> Result<(Value, Int)> {
//!     let inner = op::<Add>().binary(any(), int()).one_use();
//!     let ((x, c1), c2) = op::<Add>().binary(inner, int()).matches(ir, sum)?;
//!     Ok((x, c1 + c2))
//! }
//! ```

use std::marker::PhantomData;

use unbraid_ir::{Attr, Int, Ir, Op, Traits, TypedOp, Value};

/// What a matcher found, or why it found nothing.
pub type Found<T> = Result<T, &'static str>;

/// A test of a value. Any `Fn(&Ir, Value) -> Found<T>` is one.
#[doc(alias = "matchPattern")]
pub trait Matcher: Sized {
    /// What it gives back.
    type Output;

    /// Tests `value`.
    fn matches(&self, ir: &Ir, value: Value) -> Found<Self::Output>;

    /// Also requires that the value has no other use.
    #[inline]
    fn one_use(self) -> impl Matcher<Output = Self::Output> {
        move |ir: &Ir, value: Value| {
            if value.has_one_use(ir) { self.matches(ir, value) } else { Err("a value has other uses") }
        }
    }

    /// Also requires that what was found passes `test`, and otherwise declines with `reason`.
    #[inline]
    fn filter(
        self,
        reason: &'static str,
        test: impl Fn(&Self::Output) -> bool,
    ) -> impl Matcher<Output = Self::Output> {
        move |ir: &Ir, value: Value| Some(self.matches(ir, value)?).filter(&test).ok_or(reason)
    }

    /// Also gives back the value itself.
    #[inline]
    fn with_value(self) -> impl Matcher<Output = (Value, Self::Output)> {
        move |ir: &Ir, value: Value| Ok((value, self.matches(ir, value)?))
    }
}

impl<T, F: Fn(&Ir, Value) -> Found<T>> Matcher for F {
    type Output = T;

    #[inline]
    fn matches(&self, ir: &Ir, value: Value) -> Found<T> {
        self(ir, value)
    }
}

/// Any value.
#[inline]
#[doc(alias = "m_Any")]
pub fn any() -> impl Matcher<Output = Value> {
    |_: &Ir, value: Value| Ok(value)
}

/// The value `wanted`.
#[inline]
#[doc(alias = "m_Val")]
pub fn exactly(wanted: Value) -> impl Matcher<Output = Value> {
    any().filter("a value is not the one expected", move |&value| value == wanted)
}

/// A constant of any kind.
#[inline]
#[doc(alias = "m_Constant")]
pub fn constant() -> impl Matcher<Output = Attr> {
    |ir: &Ir, value: Value| value.constant(ir).ok_or("a value is not a constant")
}

/// A constant integer, or a vector or tensor whose elements are all that integer. It is read as signed,
/// unless its type is unsigned: `true` is -1.
#[inline]
#[doc(alias = "m_ConstantInt")]
pub fn int() -> impl Matcher<Output = Int> {
    |ir: &Ir, value: Value| {
        let read = |attr: Attr| attr.as_int(ir).or_else(|| attr.as_splat(ir)?.as_int(ir));
        value.constant(ir).and_then(read).ok_or("a value is not a constant integer")
    }
}

/// The [`int`] `wanted`.
#[inline]
#[doc(alias = "m_Zero", alias = "m_One")]
pub fn int_eq(wanted: i64) -> impl Matcher<Output = Int> {
    int().filter("a constant is not the one expected", move |value| *value == wanted)
}

/// A constant float, or a vector or tensor whose elements are all that float.
#[inline]
#[doc(alias = "m_ConstantFloat")]
pub fn float() -> impl Matcher<Output = f64> {
    |ir: &Ir, value: Value| {
        let read = |attr: Attr| attr.as_splat(ir).unwrap_or(attr).as_f64(ir);
        value.constant(ir).and_then(read).ok_or("a value is not a constant float")
    }
}

/// A result of an op of kind `T`.
#[inline]
#[doc(alias = "m_Op")]
pub fn op<T: TypedOp>() -> OpMatcher<T> {
    OpMatcher(PhantomData)
}

/// What [`op`] returns. By itself it gives back the op, and its methods go on to the operands.
#[derive(Clone, Copy, Debug)]
pub struct OpMatcher<T>(PhantomData<T>);

impl<T: TypedOp> Matcher for OpMatcher<T> {
    type Output = T;

    #[inline]
    fn matches(&self, ir: &Ir, value: Value) -> Found<T> {
        value.defined_by::<T>(ir).ok_or("a value comes from another kind of op")
    }
}

impl<T: TypedOp> OpMatcher<T> {
    /// Requires one operand.
    #[inline]
    pub fn unary<A: Matcher>(self, operand: A) -> impl Matcher<Output = A::Output> {
        move |ir: &Ir, value: Value| operand.matches(ir, self.with_operands(ir, value, 1)?.operand(ir, 0))
    }

    /// Requires two operands. If `T` is commutative they may come in either order.
    #[inline]
    pub fn binary<A: Matcher, B: Matcher>(
        self,
        lhs: A,
        rhs: B,
    ) -> impl Matcher<Output = (A::Output, B::Output)> {
        move |ir: &Ir, value: Value| {
            let op = self.with_operands(ir, value, 2)?;
            let (a, b) = (op.operand(ir, 0), op.operand(ir, 1));
            let both = |a, b| Ok((lhs.matches(ir, a)?, rhs.matches(ir, b)?));
            both(a, b).or_else(|reason| {
                if op.has(ir, Traits::COMMUTATIVE) { both(b, a).or(Err(reason)) } else { Err(reason) }
            })
        }
    }

    #[inline]
    fn with_operands(self, ir: &Ir, value: Value, count: usize) -> Found<Op> {
        let op: Op = self.matches(ir, value)?.into();
        if op.operand_count(ir) == count { Ok(op) } else { Err("an op has another number of operands") }
    }
}

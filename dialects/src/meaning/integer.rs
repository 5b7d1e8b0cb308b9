//! Integer arithmetic, exact at every width. An op's promises are read from its properties, which have the same
//! names in `arith` and `llvm`.

use std::cmp::{max, min};

use unbraid_ir::interfaces::{Inputs, Stuck};
use unbraid_ir::{AttrValue, Datum, Int, Type};

use super::{Outcome, meanings};
use crate::arith::{CmpIPredicate, Overflow};

/// How an op reads the top bit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    Signed,
    Unsigned,
}

use Reading::{Signed, Unsigned};

impl Reading {
    pub(crate) fn operand(self, x: &Inputs<'_>, index: usize) -> Outcome<Int> {
        if self == Signed { x.signed(index) } else { x.unsigned(index) }
    }

    pub(crate) fn wrap(self, value: &Int, width: u32) -> Int {
        if self == Signed { value.wrap_signed(width) } else { value.wrap_unsigned(width) }
    }

    fn both(self, x: &Inputs<'_>) -> Outcome<(Int, Int)> {
        Ok((self.operand(x, 0)?, self.operand(x, 1)?))
    }

    /// The least and the greatest number of `width` bits.
    pub(crate) fn range(self, width: u32) -> (Int, Int) {
        let least = if self == Signed { -(Int::ONE << width.saturating_sub(1)) } else { Int::ZERO };
        (least.clone(), least + (Int::ONE << width) - Int::ONE)
    }
}

pub(crate) fn result_width(x: &Inputs<'_>) -> u32 {
    x.result_type().integer_width(x.ir()).unwrap_or(Type::INDEX_WIDTH)
}

/// Checks the promise that the unit property `name` makes.
pub(crate) fn promised(x: &Inputs<'_>, name: &str, kept: impl FnOnce() -> bool) -> Outcome<()> {
    x.promise(x.is_folding() || x.op().property(x.ir(), name).is_none() || kept())
}

/// The `exact` result, which must fit in each reading that the op has promised not to wrap in.
fn wrapping(x: &Inputs<'_>, exact: impl Fn(Reading) -> Outcome<Int>) -> Outcome {
    let result = exact(Signed)?;
    if !x.is_folding()
        && let Some(flags) = x.op().property(x.ir(), "overflowFlags")
    {
        let bits = flags.as_i64(x.ir()).or_else(|| Some(Overflow::from_attr(x.ir(), flags)?.bits() as i64));
        for (flag, reading) in [(Overflow::NSW, Signed), (Overflow::NUW, Unsigned)] {
            if bits.unwrap_or(0) & flag.bits() as i64 != 0 {
                let exact = exact(reading)?;
                x.promise(reading.wrap(&exact, result_width(x)) == exact)?;
            }
        }
    }
    Ok(result.into())
}

fn binary(x: &Inputs<'_>, reading: Reading, compute: fn(Int, Int) -> Int) -> Outcome {
    reading.both(x).map(|(a, b)| compute(a, b).into())
}

/// The quotient, rounded toward zero, and the remainder.
fn divide(x: &Inputs<'_>, reading: Reading) -> Outcome<(Int, Int)> {
    let undefined =
        |stuck| if stuck == Stuck::Poison { Stuck::Undefined("it divides by poison") } else { stuck };
    let b = reading.operand(x, 1).map_err(undefined)?;
    if b == 0 {
        return Err(Stuck::Undefined("it divides by zero"));
    }
    let a = reading.operand(x, 0)?;
    if b == -1 && a == Signed.range(x.width(0)).0 {
        return Err(Stuck::Undefined("its quotient overflows"));
    }
    Ok((&a / &b, a % b))
}

/// `round` gets the sign of the fraction that the quotient leaves out, and gives what to add.
fn quotient(x: &Inputs<'_>, reading: Reading, round: fn(i64) -> i64) -> Outcome {
    let (quotient, remainder) = divide(x, reading)?;
    promised(x, "isExact", || remainder == 0)?;
    let sign = if remainder.is_negative() == reading.operand(x, 1)?.is_negative() { 1 } else { -1 };
    Ok((quotient + round(if remainder == 0 { 0 } else { sign }).into()).into())
}

fn shift_amount(x: &Inputs<'_>) -> Outcome<u32> {
    x.unsigned(1)?.to().filter(|&amount| amount < x.width(0)).ok_or(Stuck::Poison)
}

fn shift_right(x: &Inputs<'_>, reading: Reading) -> Outcome {
    let (value, amount) = (reading.operand(x, 0)?, shift_amount(x)?);
    promised(x, "isExact", || value.wrap_unsigned(amount) == 0)?;
    Ok((value >> amount).into())
}

/// The low bits and the rest of an exact result.
fn extended(x: &Inputs<'_>, reading: Reading, exact: fn(Int, Int) -> Int) -> Outcome {
    let whole = reading.both(x).map(|(a, b)| exact(a, b))?;
    Ok(Datum::parts([whole.clone().into(), (whole >> x.width(0)).into()]))
}

/// An operand that the op may have promised not to be negative, read as unsigned.
pub(crate) fn non_negative(x: &Inputs<'_>) -> Outcome<Int> {
    let signed = x.signed(0)?;
    promised(x, "nonNeg", || !signed.is_negative())?;
    x.unsigned(0)
}

meanings! {
    ADD = |x| wrapping(x, |reading| reading.both(x).map(|(a, b)| a + b));
    SUBTRACT = |x| wrapping(x, |reading| reading.both(x).map(|(a, b)| a - b));
    MULTIPLY = |x| wrapping(x, |reading| reading.both(x).map(|(a, b)| a * b));
    SHIFT_LEFT = |x| wrapping(x, |reading| Ok(reading.operand(x, 0)? << shift_amount(x)?));
    SHIFT_RIGHT_SIGNED = |x| shift_right(x, Signed);
    SHIFT_RIGHT_UNSIGNED = |x| shift_right(x, Unsigned);
    AND = |x| binary(x, Signed, |a, b| a & b);
    OR = |x| {
        let (a, b) = Signed.both(x)?;
        promised(x, "isDisjoint", || &a & &b == 0).map(|()| (a | b).into())
    };
    XOR = |x| binary(x, Signed, |a, b| a ^ b);
    MAX_SIGNED = |x| binary(x, Signed, max);
    MIN_SIGNED = |x| binary(x, Signed, min);
    MAX_UNSIGNED = |x| binary(x, Unsigned, max);
    MIN_UNSIGNED = |x| binary(x, Unsigned, min);
    DIVIDE_SIGNED = |x| quotient(x, Signed, |_| 0);
    DIVIDE_UNSIGNED = |x| quotient(x, Unsigned, |_| 0);
    DIVIDE_SIGNED_UP = |x| quotient(x, Signed, |sign| sign.max(0));
    DIVIDE_UNSIGNED_UP = |x| quotient(x, Unsigned, |sign| sign);
    DIVIDE_SIGNED_DOWN = |x| quotient(x, Signed, |sign| sign.min(0));
    REMAINDER_SIGNED = |x| match x.signed(1) {
        // Zero is right wherever the quotient does not overflow.
        Ok(divisor) if divisor == -1 && x.is_folding() => Ok(0.into()),
        _ => Ok(divide(x, Signed)?.1.into()),
    };
    REMAINDER_UNSIGNED = |x| Ok(divide(x, Unsigned)?.1.into());
    ADD_EXTENDED = |x| extended(x, Unsigned, |a, b| a + b);
    MULTIPLY_SIGNED_EXTENDED = |x| extended(x, Signed, |a, b| a * b);
    MULTIPLY_UNSIGNED_EXTENDED = |x| extended(x, Unsigned, |a, b| a * b);
    RESIZE_SIGNED = |x| Ok(x.signed(0)?.into());
    RESIZE_UNSIGNED = |x| Ok(non_negative(x)?.into());
    TRUNCATE = |x| wrapping(x, |reading| reading.operand(x, 0));
    COMPARE = |x| {
        let predicate = x.op().property(x.ir(), "predicate").and_then(|it| CmpIPredicate::from_attr(x.ir(), it));
        Ok(predicate.ok_or(Stuck::Unknown)?.holds(&x.signed(0)?, &x.signed(1)?).into())
    };
}

impl CmpIPredicate {
    /// Whether it holds of two integers of one width, given as signed.
    pub(crate) fn holds(self, a: &Int, b: &Int) -> bool {
        use CmpIPredicate::*;
        let unsigned = matches!(self, Ult | Ule | Ugt | Uge);
        let order = (unsigned && a.is_negative(), a).cmp(&(unsigned && b.is_negative(), b));
        match self {
            Eq => order.is_eq(),
            Ne => order.is_ne(),
            Slt | Ult => order.is_lt(),
            Sle | Ule => order.is_le(),
            Sgt | Ugt => order.is_gt(),
            Sge | Uge => order.is_ge(),
        }
    }
}

//! What the `index` ops compute. A program runs at 64 bits, and a fold must agree with a run at 32.

use unbraid_ir::interfaces::{Evaluate, Inputs, Stuck};
use unbraid_ir::{Datum, Int, Traits, Type};

use super::{CastS, Cmp, CmpPredicate};

/// What a binary op computes, exactly. The third argument is the width, and `None` is no ordinary result.
#[derive(Clone, Copy)]
pub(super) enum Operator {
    Signed(fn(i128, i128, i128) -> Option<i128>),
    Unsigned(fn(i128, i128, i128) -> Option<i128>),
    /// It is undefined if the divisor is zero or the quotient overflows.
    SignedDivision(fn(i128, i128) -> i128),
}

/// The low `width` bits of `number`, read as signed.
fn signed(number: i128, width: u32) -> i128 {
    number << (i128::BITS - width) >> (i128::BITS - width)
}

fn unsigned(number: i128, width: u32) -> i128 {
    number & ((1 << width) - 1)
}

impl Operator {
    fn at_width(self, a: i128, b: i128, width: u32) -> Option<i128> {
        let (x, y) = (signed(a, width), signed(b, width));
        let exact = match self {
            Self::Signed(compute) => compute(x, y, width.into()),
            Self::Unsigned(compute) => compute(unsigned(a, width), unsigned(b, width), width.into()),
            Self::SignedDivision(divide) => {
                (y != 0).then(|| divide(x, y)).filter(|&it| signed(it, width) == it)
            }
        };
        exact.map(|exact| signed(exact, width))
    }

    /// The result at 64 bits, if its low half is the result at 32.
    pub(super) fn portable(self, a: i64, b: i64) -> Option<i64> {
        let wide = self.at_width(a.into(), b.into(), 64)?;
        (self.at_width(a.into(), b.into(), 32)? == signed(wide, 32)).then_some(wide as i64)
    }
}

pub(super) fn divide_down(a: i128, b: i128) -> i128 {
    a / b - i128::from(a % b != 0 && (a < 0) != (b < 0))
}

fn operands(x: &Inputs<'_>) -> Result<(i64, i64), Stuck> {
    x.signed(0)?.to_i64().zip(x.signed(1)?.to_i64()).ok_or(Stuck::Unknown)
}

pub(super) const BINARY: Evaluate = Evaluate::new(|x| {
    let (operator, (a, b)) = (*x.op().interface::<Operator>(x.ir()).ok_or(Stuck::Unknown)?, operands(x)?);
    if x.is_folding() {
        return operator.portable(a, b).map(Datum::from).ok_or(Stuck::Unknown);
    }
    match operator.at_width(a.into(), b.into(), 64) {
        Some(result) => Ok((result as i64).into()),
        None if x.op().has(x.ir(), Traits::PURE) => Err(Stuck::Poison),
        None => Err(Stuck::Undefined("it divides by zero, or its quotient overflows")),
    }
});

impl CmpPredicate {
    pub(super) fn holds(self, a: i64, b: i64, width: u32) -> bool {
        use CmpPredicate::*;
        let read = if matches!(self, Ult | Ule | Ugt | Uge) { unsigned } else { signed };
        let order = read(a.into(), width).cmp(&read(b.into(), width));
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

pub(super) const COMPARE: Evaluate = Evaluate::new(|x| {
    let (predicate, (a, b)) =
        (x.op().cast::<Cmp>(x.ir()).ok_or(Stuck::Unknown)?.predicate(x.ir()), operands(x)?);
    let holds = predicate.holds(a, b, 64);
    if x.is_folding() && predicate.holds(a, b, 32) != holds { Err(Stuck::Unknown) } else { Ok(holds.into()) }
});

pub(super) const CAST: Evaluate = Evaluate::new(|x| {
    let (input, extend) =
        (x.signed(0)?, if x.op().is::<CastS>(x.ir()) { Int::wrap_signed } else { Int::wrap_unsigned });
    let result = extend(&input, x.width(0));
    match x.result_type().integer_width(x.ir()) {
        Some(to) if x.is_folding() && extend(&input, 32).wrap_signed(to) != result.wrap_signed(to) => {
            Err(Stuck::Unknown)
        }
        _ => Ok(result.into()),
    }
});

pub(super) const SIZE: Evaluate =
    Evaluate::new(
        |x| if x.is_folding() { Err(Stuck::Unknown) } else { Ok(i64::from(Type::INDEX_WIDTH).into()) },
    );

//! Floating-point arithmetic. It is computed in software, so it is the same on every host, and it takes none of
//! the liberties that fast-math flags grant.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd};
use unbraid_ir::interfaces::{Inputs, Stuck};
use unbraid_ir::{Attr, AttrKind, AttrValue, Context, Datum, FloatKind, Int};

use super::integer::{Reading, non_negative, result_width};
use super::{Outcome, meanings};
use crate::arith::CmpFPredicate;

/// Evaluates `$known` with `$f` as the software type of `$kind`, or `$other` if there is none. Those
/// formats are so narrow that a result in `f64`, rounded again, is still the nearest.
macro_rules! with_format {
    ($kind:expr, $f:ident => $known:expr, else $other:expr) => {
        with_format!($kind, $f, $known, $other, BF16 BFloat F16 Half F32 Single F64 Double F80 X87DoubleExtended F128 Quad)
    };
    ($kind:expr, $f:ident, $known:expr, $other:expr, $($name:ident $software:ident)*) => {
        match $kind {
            $(FloatKind::$name => {
                type $f = $software;
                $known
            })*
            _ => $other,
        }
    };
}

/// A float of any format.
#[derive(Clone, Copy)]
pub(crate) struct Real {
    pub(super) kind: FloatKind,
    pub(super) bits: u128,
}

impl Real {
    pub(crate) fn of(cx: &Context, attr: Attr) -> Option<Self> {
        let AttrKind::Float { ty, bits } = attr.kind(cx) else { return None };
        Some(Self { kind: ty.as_float(cx)?, bits })
    }

    fn operand(x: &Inputs<'_>, index: usize) -> Outcome<Self> {
        Ok(Self { bits: x.bits(index)?, kind: x.ty(index).as_float(x.ir()).ok_or(Stuck::Unknown)? })
    }

    fn to_double(self) -> Double {
        Double::from_bits(self.kind.bits_to_f64(self.bits).to_bits().into())
    }

    fn with_bits(self, bits: Option<u128>) -> Outcome<Self> {
        bits.map(|bits| Self { bits, ..self }).ok_or(Stuck::Unknown)
    }

    pub(super) fn negated(self) -> Outcome<Self> {
        self.with_bits(with_format!(
            self.kind, F => Some((-F::from_bits(self.bits)).to_bits()),
            else narrow_bits(self.kind, -self.to_double())
        ))
    }

    /// The same number in the widest format.
    pub(crate) fn widen(self) -> Quad {
        with_format!(self.kind, F => convert(F::from_bits(self.bits)).value, else convert(self.to_double()).value)
    }
}

/// `value` in another format. The status says whether it is the same number.
fn convert<F: FloatConvert<T>, T: Float>(value: F) -> StatusAnd<T> {
    let mut lossy = false;
    let converted = value.convert(&mut lossy);
    StatusAnd { status: if lossy { Status::INEXACT } else { converted.status }, ..converted }
}

/// The bits of `value` in a format that has no software type, unless it is out of that format's range.
fn narrow_bits(kind: FloatKind, value: Double) -> Option<u128> {
    let value = f64::from_bits(value.to_bits() as u64);
    let bits = kind.bits_from_f64(value);
    let back = kind.bits_to_f64(bits);
    let in_range =
        back == value || back.is_nan() && value.is_nan() || (back - value).abs() <= value.abs() / 4.0;
    in_range.then_some(bits)
}

fn known(bits: Option<u128>) -> Outcome {
    bits.map(Datum::Float).ok_or(Stuck::Unknown)
}

fn result_kind(x: &Inputs<'_>) -> Outcome<FloatKind> {
    x.result_type().as_float(x.ir()).ok_or(Stuck::Unknown)
}

/// A fold gives only a number that the new format holds exactly, since the op may have a rounding mode.
fn reformat(x: &Inputs<'_>) -> Outcome {
    let (value, kind) = (Real::operand(x, 0)?.widen(), result_kind(x)?);
    let bits = with_format!(
        kind, F => convert::<_, F>(value).value.to_bits(),
        else narrow_bits(kind, convert(value).value).ok_or(Stuck::Unknown)?
    );
    let may_round = !x.is_folding() && x.op().property(x.ir(), "roundingmode").is_none();
    known((may_round || Real { kind, bits }.widen().bitwise_eq(value)).then_some(bits))
}

fn from_integer(x: &Inputs<'_>, value: Int) -> Outcome {
    fn round<F: Float>(negative: bool, magnitude: u128) -> StatusAnd<F> {
        F::from_u128(magnitude).map(|value| if negative { -value } else { value })
    }
    let (kind, negative) = (result_kind(x)?, value.is_negative());
    let magnitude = if negative { -value } else { value }.to().ok_or(Stuck::Unknown)?;
    known(with_format!(kind, F => Some(round::<F>(negative, magnitude).value.to_bits()), else {
        let double = round::<Double>(negative, magnitude);
        narrow_bits(kind, double.value).filter(|_| double.status == Status::OK)
    }))
}

/// A number that the integer type cannot hold gives poison.
fn to_integer(x: &Inputs<'_>, reading: Reading) -> Outcome {
    let (real, width) = (Real::operand(x, 0)?.widen(), result_width(x));
    let magnitude = real.abs().to_u128_r(128, Round::TowardZero, &mut false);
    let value = if real.is_negative() { -Int::from(magnitude.value) } else { magnitude.value.into() };
    match magnitude.status.contains(Status::INVALID_OP) {
        true if width > u128::BITS && real.is_finite() => Err(Stuck::Unknown),
        false if reading.wrap(&value, width) == value => Ok(value.into()),
        _ => Err(Stuck::Poison),
    }
}

/// The same bits as another type, between numbers of one width.
fn bitcast(x: &Inputs<'_>) -> Outcome {
    let (ir, to) = (x.ir(), x.result_type());
    let width = |ty: unbraid_ir::Type| ty.integer_width(ir).or_else(|| Some(ty.as_float(ir)?.width()));
    match (x.get(0), to.as_float(ir)) {
        (same, _) if x.ty(0) == to => Ok(same.clone()),
        _ if width(to).is_none() || width(to) != width(x.ty(0)) => Err(Stuck::Unknown),
        (&Datum::Float(bits), None) => Ok(Int::from(bits).into()),
        (Datum::Int(_), Some(_)) => known(x.unsigned(0)?.to()),
        (same, _) => Ok(same.clone()),
    }
}

#[derive(Clone, Copy)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    /// The operand that compares so to the other, or NaN if either is.
    Extreme(Ordering),
    /// The operand that compares so to the other, or the one that is not a quiet NaN.
    ExtremeNumber(Ordering),
}

impl Operator {
    fn apply<F: Float>(self, a: F, b: F) -> F {
        let quiet = |nan: F| (nan + nan).value;
        match self {
            Self::Add => a.add_r(b, Round::NearestTiesToEven).value,
            Self::Subtract => a.sub_r(b, Round::NearestTiesToEven).value,
            Self::Multiply => a.mul_r(b, Round::NearestTiesToEven).value,
            Self::Divide => a.div_r(b, Round::NearestTiesToEven).value,
            Self::Remainder => a.c_fmod(b).value,
            Self::Extreme(_) if a.is_nan() || b.is_nan() => quiet(if a.is_nan() { a } else { b }),
            Self::ExtremeNumber(_) if a.is_signaling() || b.is_signaling() => {
                quiet(if a.is_signaling() { a } else { b })
            }
            Self::ExtremeNumber(_) if a.is_nan() => b,
            Self::Extreme(wanted) | Self::ExtremeNumber(wanted) => {
                let by_sign = a.is_negative().cmp(&b.is_negative());
                if b.partial_cmp(&a).map(|order| order.then(by_sign)) == Some(wanted) { b } else { a }
            }
        }
    }

    pub(super) fn on(self, a: Real, b: Real) -> Outcome<Real> {
        a.with_bits(with_format!(
            a.kind, F => Some(self.apply(F::from_bits(a.bits), F::from_bits(b.bits)).to_bits()),
            else narrow_bits(a.kind, self.apply(a.to_double(), b.to_double()))
        ))
    }

    fn compute(self, x: &Inputs<'_>) -> Outcome {
        Ok(Datum::Float(self.on(Real::operand(x, 0)?, Real::operand(x, 1)?)?.bits))
    }
}

meanings! {
    ADD = |x| Operator::Add.compute(x);
    SUBTRACT = |x| Operator::Subtract.compute(x);
    MULTIPLY = |x| Operator::Multiply.compute(x);
    DIVIDE = |x| Operator::Divide.compute(x);
    REMAINDER = |x| Operator::Remainder.compute(x);
    MAXIMUM = |x| Operator::Extreme(Ordering::Greater).compute(x);
    MINIMUM = |x| Operator::Extreme(Ordering::Less).compute(x);
    MAX_NUMBER = |x| Operator::ExtremeNumber(Ordering::Greater).compute(x);
    MIN_NUMBER = |x| Operator::ExtremeNumber(Ordering::Less).compute(x);
    NEGATE = |x| Ok(Datum::Float(Real::operand(x, 0)?.negated()?.bits));
    REFORMAT = reformat;
    FROM_SIGNED = |x| from_integer(x, x.signed(0)?);
    FROM_UNSIGNED = |x| from_integer(x, non_negative(x)?);
    TO_SIGNED = |x| to_integer(x, Reading::Signed);
    TO_UNSIGNED = |x| to_integer(x, Reading::Unsigned);
    BITCAST = bitcast;
    COMPARE = |x| {
        let predicate = x.op().property(x.ir(), "predicate").and_then(|it| CmpFPredicate::from_attr(x.ir(), it));
        let order = Real::operand(x, 0)?.widen().partial_cmp(&Real::operand(x, 1)?.widen());
        Ok(predicate.ok_or(Stuck::Unknown)?.holds(order).into())
    };
}

impl CmpFPredicate {
    /// Whether it holds of operands that compare so, where `None` means that one is NaN.
    pub(crate) fn holds(self, order: Option<Ordering>) -> bool {
        use CmpFPredicate::*;
        let Some(order) = order else {
            return matches!(self, Ueq | Ugt | Uge | Ult | Ule | Une | Uno | True);
        };
        match self {
            False | Uno => false,
            True | Ord => true,
            Oeq | Ueq => order.is_eq(),
            Ogt | Ugt => order.is_gt(),
            Oge | Uge => order.is_ge(),
            Olt | Ult => order.is_lt(),
            Ole | Ule => order.is_le(),
            One | Une => order.is_ne(),
        }
    }
}

//! Folds of floating-point ops. They are computed in software, so they are the same on every host, and they
//! take no liberty that the op's fast-math flags do not grant.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd};
use unbraid_ir::{Attr, AttrKind, Context, FloatKind, Folded, Ir, Op, Type, Value};

use super::fold_elements::{broadcast, evaluate, uniform};
use super::*;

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

/// A float constant.
#[derive(Clone, Copy)]
pub(super) struct Real {
    kind: FloatKind,
    pub(super) bits: u128,
}

impl Real {
    pub(super) fn of(cx: &Context, attr: Attr) -> Option<Self> {
        let AttrKind::Float { ty, bits } = attr.kind(cx) else { return None };
        Some(Self { kind: ty.as_float(cx)?, bits })
    }

    fn to_double(self) -> Double {
        Double::from_bits(self.kind.bits_to_f64(self.bits).to_bits().into())
    }

    /// The same number in the widest format.
    pub(super) fn widen(self) -> Quad {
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

fn attr(cx: &Context, ty: Type, bits: u128) -> Attr {
    Attr::new(cx, AttrKind::Float { ty, bits })
}

/// `value` as a `ty`, if that holds it exactly.
pub(super) fn exactly(cx: &Context, ty: Type, value: Quad) -> Option<Attr> {
    fn lossless<F: Float>(converted: StatusAnd<F>) -> Option<F> {
        (converted.status == Status::OK).then_some(converted.value)
    }
    let kind = ty.as_float(cx)?;
    let bits = with_format!(kind, F => lossless::<F>(convert(value))?.to_bits(), else {
        let bits = narrow_bits(kind, lossless(convert(value))?)?;
        Real { kind, bits }.widen().bitwise_eq(value).then_some(bits)?
    });
    Some(attr(cx, ty, bits))
}

/// The `ty` that is nearest to an integer.
pub(super) fn nearest(cx: &Context, ty: Type, negative: bool, magnitude: u128) -> Option<Attr> {
    fn round<F: Float>(negative: bool, magnitude: u128) -> StatusAnd<F> {
        F::from_u128(magnitude).map(|value| if negative { -value } else { value })
    }
    let kind = ty.as_float(cx)?;
    let bits = with_format!(kind, F => round::<F>(negative, magnitude).value.to_bits(), else {
        let double = round::<Double>(negative, magnitude);
        narrow_bits(kind, double.value).filter(|_| double.status == Status::OK)?
    });
    Some(attr(cx, ty, bits))
}

#[derive(Clone, Copy)]
enum Operator {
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

    fn fold(self, ir: &Ir, op: Op) -> Option<Folded> {
        let result = evaluate(ir, op, |[a, b], ty| {
            let (a, b) = (Real::of(ir, a)?, Real::of(ir, b)?);
            let bits = with_format!(
                a.kind, F => self.apply(F::from_bits(a.bits), F::from_bits(b.bits)).to_bits(),
                else narrow_bits(a.kind, self.apply(a.to_double(), b.to_double()))?
            );
            Some(attr(ir, ty, bits))
        });
        result.map(Folded::Constant)
    }
}

/// The float that `value` is, or that all its elements are.
fn real_of(ir: &Ir, value: Value) -> Option<Quad> {
    Some(Real::of(ir, uniform(ir, value.constant(ir)?)?)?.widen())
}

fn is_one(value: Quad) -> bool {
    value == Quad::from_u128(1).value
}

/// Folds for binary ops: the operator, and the right operand `c` that changes nothing under `flags`.
macro_rules! operators {
    ($($name:ident $op:ident: $operator:expr, |$c:pat_param, $flags:pat_param| $neutral:expr;)*) => {$(
        pub(super) fn $name(ir: &mut Ir, op: $op) -> Option<Folded> {
            use Operator::*;
            let (operator, lhs, rhs, $flags) = ($operator, op.lhs(ir), op.rhs(ir), op.fastmath(ir));
            let picks = matches!(operator, Extreme(_) | ExtremeNumber(_));
            if picks && lhs == rhs || real_of(ir, rhs).is_some_and(|$c| $neutral) {
                return Some(lhs.into());
            }
            operator.fold(ir, *op)
        }
    )*};
}

operators! {
    add AddF: Add, |c, flags| c.is_neg_zero() || c.is_zero() && flags.contains(FastMath::NSZ);
    subtract SubF: Subtract, |c, flags| c.is_pos_zero() || c.is_zero() && flags.contains(FastMath::NSZ);
    product MulF: Multiply, |c, _| is_one(c);
    divide DivF: Divide, |c, _| is_one(c);
    remainder RemF: Remainder, |_, _| false;
    maximum MaximumF: Extreme(Ordering::Greater), |c, _| c.is_infinite() && c.is_negative();
    minimum MinimumF: Extreme(Ordering::Less), |c, _| c.is_infinite() && !c.is_negative();
    max_number MaxNumF: ExtremeNumber(Ordering::Greater), |c, _| c.is_nan();
    min_number MinNumF: ExtremeNumber(Ordering::Less), |c, _| c.is_nan();
}

pub(super) fn multiply(ir: &mut Ir, op: MulF) -> Option<Folded> {
    let relaxed = op.fastmath(ir).contains(FastMath::NNAN | FastMath::NSZ);
    if relaxed && real_of(ir, op.rhs(ir)).is_some_and(Quad::is_zero) {
        return Some(op.rhs(ir).into());
    }
    product(ir, op)
}

pub(super) fn negate(ir: &mut Ir, op: NegF) -> Option<Folded> {
    if let Some(inner) = op.input(ir).defined_by::<NegF>(ir) {
        return Some(inner.input(ir).into());
    }
    let result = evaluate(ir, *op, |[a], ty| {
        let a = Real::of(ir, a)?;
        let bits = with_format!(a.kind, F => (-F::from_bits(a.bits)).to_bits(), else narrow_bits(a.kind, -a.to_double())?);
        Some(attr(ir, ty, bits))
    });
    result.map(Folded::Constant)
}

impl CmpFPredicate {
    /// Whether it holds of operands that compare so, where `None` means that one is NaN.
    fn holds(self, order: Option<Ordering>) -> bool {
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

pub(super) fn compare(ir: &mut Ir, op: CmpF) -> Option<Folded> {
    let predicate = op.predicate(ir);
    if op.operands(ir).any(|operand| real_of(ir, operand).is_some_and(Quad::is_nan)) {
        return broadcast(ir, op.result(ir).ty(ir), Attr::bool(predicate.holds(None))).map(Folded::Constant);
    }
    let result = evaluate(ir, *op, |[a, b], _| {
        Some(Attr::bool(predicate.holds(Real::of(ir, a)?.widen().partial_cmp(&Real::of(ir, b)?.widen()))))
    });
    result.map(Folded::Constant)
}

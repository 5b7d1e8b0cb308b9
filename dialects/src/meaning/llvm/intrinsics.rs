//! The tabled intrinsics whose result is the same on every target.

use unbraid_ir::interfaces::{Evaluate, Inputs, Stuck};
use unbraid_ir::{Attr, Datum, Int};

use super::sign_bit;
use crate::meaning::Outcome;
use crate::meaning::integer::Reading::{self, Signed, Unsigned};

/// The meaning of `llvm.intr.<name>`.
pub(crate) fn intrinsic(name: &str) -> Option<Evaluate> {
    let each = Evaluate::elementwise;
    Some(match name {
        "abs" => each(absolute),
        "ctpop" => each(|x| Ok((bits(x)?.filter(|&bit| bit).count() as i64).into())),
        "ctlz" => each(|x| zeros(x, bits(x)?.rev())),
        "cttz" => each(|x| zeros(x, bits(x)?)),
        "bitreverse" => each(|x| reversed(x, 1)),
        "bswap" => each(|x| reversed(x, 8)),
        "fshl" => each(|x| funnel(x, |amount, width| width - amount)),
        "fshr" => each(|x| funnel(x, |amount, _| amount)),
        "sadd.sat" => each(|x| saturated(x, Signed, |a, b| a + b)),
        "uadd.sat" => each(|x| saturated(x, Unsigned, |a, b| a + b)),
        "ssub.sat" => each(|x| saturated(x, Signed, |a, b| a - b)),
        "usub.sat" => each(|x| saturated(x, Unsigned, |a, b| a - b)),
        "scmp" => each(|x| Ok((x.signed(0)?.cmp(&x.signed(1)?) as i64).into())),
        "ucmp" => each(|x| Ok((x.unsigned(0)?.cmp(&x.unsigned(1)?) as i64).into())),
        "sadd.with.overflow" => Evaluate::new(|x| checked(x, Signed, |a, b| a + b)),
        "uadd.with.overflow" => Evaluate::new(|x| checked(x, Unsigned, |a, b| a + b)),
        "ssub.with.overflow" => Evaluate::new(|x| checked(x, Signed, |a, b| a - b)),
        "usub.with.overflow" => Evaluate::new(|x| checked(x, Unsigned, |a, b| a - b)),
        "smul.with.overflow" => Evaluate::new(|x| checked(x, Signed, |a, b| a * b)),
        "umul.with.overflow" => Evaluate::new(|x| checked(x, Unsigned, |a, b| a * b)),
        "expect" => each(|x| Ok(x.get(0).clone())),
        "copysign" => {
            each(|x| sign_bit(x).and_then(|sign| Ok(Datum::Float(x.bits(0)? & !sign | x.bits(1)? & sign))))
        }
        "is.fpclass" => each(is_in_class),
        "ceil" => each(|x| Ok(x.float(x.f64(0)?.ceil()))),
        "floor" => each(|x| Ok(x.float(x.f64(0)?.floor()))),
        "trunc" => each(|x| Ok(x.float(x.f64(0)?.trunc()))),
        "round" => each(|x| Ok(x.float(x.f64(0)?.round()))),
        "roundeven" | "rint" | "nearbyint" => each(|x| Ok(x.float(x.f64(0)?.round_ties_even()))),
        _ => return None,
    })
}

/// The bits of the first operand, the lowest first.
fn bits(x: &Inputs<'_>) -> Outcome<impl DoubleEndedIterator<Item = bool>> {
    let mut bytes = vec![0; x.width(0).div_ceil(8) as usize];
    x.unsigned(0)?.write_le_bytes(&mut bytes);
    Ok((0..x.width(0) as usize).map(move |at| bytes[at / 8] >> (at % 8) & 1 == 1))
}

fn is_set(x: &Inputs<'_>, property: &str) -> bool {
    x.op().property(x.ir(), property) == Some(Attr::TRUE)
}

/// The bits of the mask stand for the two kinds of NaN, and then for the classes from -∞ up to +∞.
fn is_in_class(x: &Inputs<'_>) -> Outcome {
    let mask = x.op().property(x.ir(), "bit").and_then(|mask| mask.as_i64(x.ir())).ok_or(Stuck::Unknown)?;
    let (value, ty) = (x.f64(0)?, x.ty(0));
    let least_normal = match ty.as_float(x.ir()) {
        Some(unbraid_ir::FloatKind::F16) => 1.0 / 16384.0,
        Some(unbraid_ir::FloatKind::F64) => f64::MIN_POSITIVE,
        _ => f64::from(f32::MIN_POSITIVE),
    };
    if value.is_nan() {
        // Whether it signals is lost on the way to `f64`.
        return if matches!(mask & 3, 0 | 3) { Ok((mask & 3 != 0).into()) } else { Err(Stuck::Unknown) };
    }
    let from_zero =
        [value != 0.0, value.abs() >= least_normal, value.is_infinite()].into_iter().filter(|&it| it).count();
    let bit = if value.is_sign_negative() { 5 - from_zero } else { 6 + from_zero };
    Ok((mask >> bit & 1 == 1).into())
}

fn absolute(x: &Inputs<'_>) -> Outcome {
    let value = x.signed(0)?;
    x.promise(!is_set(x, "is_int_min_poison") || value != Signed.range(x.width(0)).0)?;
    Ok(if value.is_negative() { -value } else { value }.into())
}

fn zeros(x: &Inputs<'_>, bits: impl Iterator<Item = bool>) -> Outcome {
    x.promise(!is_set(x, "is_zero_poison") || x.signed(0)? != 0)?;
    Ok((bits.take_while(|&bit| !bit).count() as i64).into())
}

/// The first operand, with its groups of `size` bits in the opposite order.
fn reversed(x: &Inputs<'_>, size: usize) -> Outcome {
    let bits: Vec<bool> = bits(x)?.collect();
    let mut bytes = vec![0; bits.len().div_ceil(8)];
    for (at, &bit) in bits.chunks(size).rev().flatten().enumerate() {
        bytes[at / 8] |= u8::from(bit) << (at % 8);
    }
    Ok(Int::from_le_bytes(&bytes).into())
}

/// The first operand above the second, shifted right by what `shift` makes of the amount and the width.
fn funnel(x: &Inputs<'_>, shift: fn(u32, u32) -> u32) -> Outcome {
    let width = x.width(0);
    let amount = (x.unsigned(2)? % width.into()).to().ok_or(Stuck::Unknown)?;
    Ok(((x.unsigned(0)? << width | x.unsigned(1)?) >> shift(amount, width)).into())
}

fn saturated(x: &Inputs<'_>, reading: Reading, exact: fn(Int, Int) -> Int) -> Outcome {
    let (least, greatest) = reading.range(x.width(0));
    Ok(exact(reading.operand(x, 0)?, reading.operand(x, 1)?).clamp(least, greatest).into())
}

fn checked(x: &Inputs<'_>, reading: Reading, exact: fn(Int, Int) -> Int) -> Outcome {
    let exact = exact(reading.operand(x, 0)?, reading.operand(x, 1)?);
    let overflows = reading.wrap(&exact, x.width(0)) != exact;
    Ok(Datum::parts([exact.wrap_signed(x.width(0)).into(), overflows.into()]))
}

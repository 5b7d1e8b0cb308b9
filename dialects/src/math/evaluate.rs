//! What the `math` ops compute. Floats go through `f64`, so the wider formats are left unknown.

use unbraid_ir::interfaces::{Evaluate, Inputs, Stuck};
use unbraid_ir::{Datum, FloatKind, Int};

/// What an op computes from scalars.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
    /// A test of a number, given the least normal number of its format.
    Class(fn(f64, f64) -> bool),
    /// A function of a signed integer and its width.
    Bits(fn(Int, u32) -> Int),
    Clamp,
    MultiplyAdd,
    FloatPower,
    IntegerPower,
    SineAndCosine,
}

/// Evaluates an op by its [`Meaning`].
pub(super) const BY_MEANING: Evaluate =
    Evaluate::elementwise(|x| match *x.op().interface::<Meaning>(x.ir()).ok_or(Stuck::Unknown)? {
        Meaning::Unary(function) => rounded(x, function(x.f64(0)?)),
        Meaning::Binary(function) => rounded(x, function(x.f64(0)?, x.f64(1)?)),
        Meaning::Class(test) => Ok(test(x.f64(0)?, least_normal(x)?).into()),
        Meaning::Bits(function) => Ok(function(x.signed(0)?, x.width(0)).into()),
        Meaning::Clamp => match (x.f64(0)?, x.f64(1)?, x.f64(2)?) {
            (value, least, greatest) if least <= greatest => rounded(x, value.clamp(least, greatest)),
            _ => Err(Stuck::Unknown),
        },
        Meaning::MultiplyAdd => multiply_add(x),
        Meaning::FloatPower => {
            let exponent = x.signed(1)?.to::<i32>().ok_or(Stuck::Unknown)?;
            rounded(x, libm::pow(x.f64(0)?, exponent.into()))
        }
        Meaning::IntegerPower => integer_power(x.signed(0)?, &x.signed(1)?, x.width(0)).map(Datum::from),
        Meaning::SineAndCosine => {
            let (sine, cosine) = libm::sincos(x.f64(0)?);
            Ok(Datum::parts([rounded(x, sine)?, rounded(x, cosine)?]))
        }
    });

/// Targets differ in the NaN that they make, so a fold makes none.
fn rounded(x: &Inputs<'_>, value: f64) -> Result<Datum, Stuck> {
    match value.is_nan() {
        true if x.is_folding() => Err(Stuck::Unknown),
        true => Ok(x.float(f64::NAN)),
        false => Ok(x.float(value)),
    }
}

fn least_normal(x: &Inputs<'_>) -> Result<f64, Stuck> {
    match x.ty(0).as_float(x.ir()) {
        Some(FloatKind::F16) => Ok(1.0 / 16384.0),
        Some(FloatKind::BF16 | FloatKind::F32) => Ok(f32::MIN_POSITIVE.into()),
        Some(FloatKind::F64) => Ok(f64::MIN_POSITIVE),
        _ => Err(Stuck::Unknown),
    }
}

fn multiply_add(x: &Inputs<'_>) -> Result<Datum, Stuck> {
    let (a, b, c) = (x.f64(0)?, x.f64(1)?, x.f64(2)?);
    // By way of `f64` it would be rounded twice.
    let is_single = x.ty(0).as_float(x.ir()) == Some(FloatKind::F32);
    rounded(x, if is_single { libm::fmaf(a as f32, b as f32, c as f32).into() } else { libm::fma(a, b, c) })
}

fn integer_power(base: Int, exponent: &Int, width: u32) -> Result<Int, Stuck> {
    if exponent.is_negative() {
        return match base.to_i64() {
            Some(0) => Err(Stuck::Undefined("it raises zero to a negative power")),
            Some(1 | -1) => Ok(if exponent.wrap_unsigned(1) == 0 { Int::ONE } else { base }),
            _ => Ok(Int::ZERO),
        };
    }
    let exponent = exponent.to::<u64>().filter(|_| width <= 1 << 12).ok_or(Stuck::Unknown)?;
    Ok((0..u64::BITS - exponent.leading_zeros()).rev().fold(Int::ONE, |power, bit| {
        let square = &power * &power;
        if exponent >> bit & 1 == 1 { &square * &base } else { square }.wrap_signed(width)
    }))
}

pub(super) fn magnitude(value: Int, _: u32) -> Int {
    if value.is_negative() { -value } else { value }
}

/// The number of bits up to the highest one of a number that is not negative.
fn length(value: &Int) -> i64 {
    if *value == 0 { 0 } else { value.signed_width() as i64 - 1 }
}

pub(super) fn leading_zeros(value: Int, width: u32) -> Int {
    (i64::from(width) - length(&value.wrap_unsigned(width))).into()
}

pub(super) fn trailing_zeros(value: Int, width: u32) -> Int {
    if value == 0 { i64::from(width) } else { length(&(&value & &-value.clone())) - 1 }.into()
}

pub(super) fn ones(value: Int, width: u32) -> Int {
    let value = value.wrap_unsigned(width);
    match value.to::<u128>() {
        Some(small) => i64::from(small.count_ones()).into(),
        None => ones(value.clone(), width / 2) + ones(value >> (width / 2), width - width / 2),
    }
}

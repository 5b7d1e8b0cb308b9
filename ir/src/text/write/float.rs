//! MLIR's spelling of floats, which is not the shortest: six digits if those are enough, else all that the
//! format may need, else the bits. Whatever is written reads back as the same bits.

use num_bigint::BigUint;

use super::Printer;
use crate::float::Magnitude;
use crate::{FloatKind, Type};

/// A positional number may have this many zeros between its digits and the point.
const MAX_PADDING: i32 = 3;

/// `digits` × 10^`exponent`, where the digits do not end in zero unless they are `0`.
struct Decimal {
    digits: String,
    exponent: i32,
    exact: bool,
}

impl Decimal {
    /// `significand` × 2^`exponent` in at most `precision` digits.
    ///
    /// LLVM cuts off surplus digits before it rounds, so the last digit is not always the nearest one. That
    /// is why `0.7 : f32` is written `0.699999988`, and it is kept so that the two tools agree.
    fn new(significand: u128, exponent: i32, precision: usize) -> Self {
        if significand == 0 {
            return Self { digits: "0".to_owned(), exponent: 0, exact: true };
        }
        let (odd, twos) =
            (significand >> significand.trailing_zeros(), exponent + significand.trailing_zeros() as i32);
        let base: u32 = if twos < 0 { 5 } else { 2 };
        let small =
            u128::from(base).checked_pow(twos.unsigned_abs()).and_then(|scale| scale.checked_mul(odd));
        let (all, bits) =
            small.map(|whole| (whole.to_string(), whole.ilog2() as usize + 1)).unwrap_or_else(|| {
                let whole = BigUint::from(base).pow(twos.unsigned_abs()) * odd;
                (whole.to_string(), whole.bits() as usize)
            });
        let cut = bits.saturating_sub((precision * 196).div_ceil(59)) * 59 / 196;
        let kept = &all[..all.len() - cut];
        let length = kept.len().min(precision);
        let rounds_up = kept.as_bytes().get(length).is_some_and(|&next| next >= b'5');
        let rounded = (kept[..length].parse().unwrap_or(0) + u128::from(rounds_up)).to_string();
        let digits = rounded.trim_end_matches('0').to_owned();
        let exponent = twos.min(0) + (all.len() - length + rounded.len() - digits.len()) as i32;
        Self { digits, exponent, exact: all[length..].bytes().all(|digit| digit == b'0') }
    }

    /// The power of ten of the first digit.
    fn magnitude(&self) -> i32 {
        self.exponent + self.digits.len() as i32 - 1
    }

    /// `1.500000e+00`.
    fn short(&self) -> String {
        let (first, rest) = self.digits.split_at(1);
        format!("{first}.{rest:0<6}e{:+03}", self.magnitude())
    }

    /// `0.699999988` or `1.17549435E-38`, unless it would look like an integer.
    fn long(&self, precision: usize) -> Option<String> {
        let (digits, magnitude) = (&self.digits, self.magnitude());
        if self.exponent > MAX_PADDING || magnitude >= precision as i32 || magnitude < -MAX_PADDING {
            let (first, rest) = digits.split_at(1);
            Some(format!("{first}.{rest:0<1}E{magnitude:+}"))
        } else if magnitude < 0 {
            Some(format!("0.{}{digits}", "0".repeat((-magnitude - 1) as usize)))
        } else {
            let (whole, fraction) =
                digits.split_at_checked(magnitude as usize + 1).filter(|_| self.exponent < 0)?;
            Some(format!("{whole}.{fraction}"))
        }
    }
}

fn decimal_spelling(kind: FloatKind, bits: u128) -> Option<String> {
    let (negative, Magnitude::Finite { significand, exponent }) = kind.decode(bits) else { return None };
    let checked = |text: String| {
        let text = if negative { format!("-{text}") } else { text };
        text.parse().is_ok_and(|value| kind.bits_from_f64(value) == bits).then_some(text)
    };
    let short = Decimal::new(significand, exponent, 6);
    let enough = short.exact || kind.precision() <= FloatKind::F64.precision();
    enough.then(|| checked(short.short())).flatten().or_else(|| {
        let precision = 2 + kind.precision() as usize * 59 / 196;
        Decimal::new(significand, exponent, precision).long(precision).and_then(checked)
    })
}

impl Printer<'_> {
    /// The value with these `bits` of the float type `ty`.
    pub(super) fn float(&mut self, ty: Type, bits: u128) {
        match ty.as_float(self.cx).and_then(|kind| decimal_spelling(kind, bits)) {
            Some(text) => self.write(&text),
            None => write!(self, "0x{bits:X}"),
        }
    }
}

//! Integers of any size. Those that fit 64 bits never allocate.

use std::cmp::Ordering;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Rem, Shl, Shr, Sub};
use std::{borrow::Cow, fmt, sync::Arc};

use num_bigint::{BigInt, Sign};
use num_traits::ToPrimitive;

/// A mathematical integer, the value of an integer attribute.
///
/// It has no width: compute exactly, then [`wrap_signed`](Self::wrap_signed) or
/// [`wrap_unsigned`](Self::wrap_unsigned). Bitwise operators see two's complement, `>>` is arithmetic,
/// and `/` and `%` round toward zero and panic on a zero divisor.
///
/// ```
/// use unbraid_ir::Int;
///
/// let sum = Int::from(100) + Int::from(100);
/// assert_eq!(sum.wrap_signed(8), -56);
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
#[doc(alias = "APInt")]
pub struct Int(Repr);

/// `Big` holds only what `Small` cannot.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Small(i64),
    Big(Arc<BigInt>),
}

impl Int {
    /// Zero.
    pub const ZERO: Self = Self(Repr::Small(0));
    /// One.
    pub const ONE: Self = Self(Repr::Small(1));

    fn from_big(value: BigInt) -> Self {
        Self(value.to_i64().map_or_else(|| Repr::Big(Arc::new(value)), Repr::Small))
    }

    fn big(&self) -> Cow<'_, BigInt> {
        match &self.0 {
            Repr::Small(value) => Cow::Owned((*value).into()),
            Repr::Big(value) => Cow::Borrowed(value),
        }
    }

    /// Reads digits in `radix`, with an optional sign.
    pub fn parse(digits: &str, radix: u32) -> Option<Self> {
        let small = i64::from_str_radix(digits, radix).ok().map(Self::from);
        small.or_else(|| BigInt::parse_bytes(digits.as_bytes(), radix).map(Self::from_big))
    }

    /// The non-negative number with these bytes, least significant first.
    pub fn from_le_bytes(bytes: &[u8]) -> Self {
        if bytes.len() <= 8 {
            return bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)).into();
        }
        Self::from_big(BigInt::from_bytes_le(Sign::Plus, bytes))
    }

    /// Fills `bytes` with the low bytes of the two's complement, least significant first.
    pub fn write_le_bytes(&self, bytes: &mut [u8]) {
        let own = match &self.0 {
            Repr::Small(value) => &value.to_le_bytes()[..],
            Repr::Big(value) => &value.to_signed_bytes_le(),
        };
        let (low, high) = bytes.split_at_mut(own.len().min(bytes.len()));
        low.copy_from_slice(&own[..low.len()]);
        high.fill(if self.is_negative() { 0xFF } else { 0 });
    }

    /// The value, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        if let Repr::Small(value) = self.0 { Some(value) } else { None }
    }

    /// The value as any primitive integer type, if it fits.
    pub fn to<T: TryFrom<i128> + TryFrom<u128>>(&self) -> Option<T> {
        match &self.0 {
            Repr::Small(value) => i128::from(*value).try_into().ok(),
            Repr::Big(value) if self.is_negative() => value.to_i128()?.try_into().ok(),
            Repr::Big(value) => value.to_u128()?.try_into().ok(),
        }
    }

    /// Whether it is below zero.
    #[inline]
    pub fn is_negative(&self) -> bool {
        match &self.0 {
            Repr::Small(value) => *value < 0,
            Repr::Big(value) => value.sign() == Sign::Minus,
        }
    }

    /// Whether it is 1, 2, 4 or the like.
    pub fn is_power_of_two(&self) -> bool {
        *self > Self::ZERO && self & &(self - &Self::ONE) == Self::ZERO
    }

    /// Its logarithm to base 2, rounded down.
    ///
    /// # Panics
    /// Unless it is positive.
    pub fn ilog2(&self) -> u64 {
        assert!(*self > Self::ZERO, "only a positive number has a logarithm");
        self.signed_width() - 2
    }

    /// The least width that holds it in two's complement.
    #[inline]
    pub fn signed_width(&self) -> u64 {
        match &self.0 {
            Repr::Small(value) => 65 - u64::from((value ^ (value >> 63)).leading_zeros()),
            Repr::Big(value) if self.is_negative() => (!&**value).bits() + 1,
            Repr::Big(value) => value.bits() + 1,
        }
    }

    /// Its low `width` bits, read as signed.
    #[inline]
    pub fn wrap_signed(&self, width: u32) -> Self {
        match self.0 {
            Repr::Small(value) if (1..=64).contains(&width) => (value << (64 - width) >> (64 - width)).into(),
            _ if width == 0 => Self::ZERO,
            _ if self.signed_width() <= width.into() => self.clone(),
            _ => {
                let half = Self::ONE << (width - 1);
                (self + &half).wrap_unsigned(width) - half
            }
        }
    }

    /// Its low `width` bits, read as unsigned.
    #[inline]
    pub fn wrap_unsigned(&self, width: u32) -> Self {
        match self.0 {
            Repr::Small(value) if width < 64 => (value & !(-1 << width)).into(),
            _ if !self.is_negative() && self.signed_width() <= u64::from(width) + 1 => self.clone(),
            _ => self & &((Self::ONE << width) - Self::ONE),
        }
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $small:expr;)*) => {$(
        impl $trait for &Int {
            type Output = Int;

            #[inline]
            fn $method(self, other: Self) -> Int {
                let small: fn(i64, i64) -> Option<i64> = $small;
                match self.to_i64().zip(other.to_i64()).and_then(|(a, b)| small(a, b)) {
                    Some(value) => value.into(),
                    None => self.combine(other, |a, b| a.$method(b)),
                }
            }
        }

        impl $trait for Int {
            type Output = Int;

            #[inline]
            fn $method(self, other: Self) -> Int {
                (&self).$method(&other)
            }
        }
    )*};
}

impl Int {
    #[cold]
    fn combine(&self, other: &Self, operator: fn(&BigInt, &BigInt) -> BigInt) -> Self {
        Self::from_big(operator(&self.big(), &other.big()))
    }
}

operators! {
    Add add i64::checked_add;
    Sub sub i64::checked_sub;
    Mul mul i64::checked_mul;
    Div div i64::checked_div;
    Rem rem i64::checked_rem;
    BitAnd bitand |a, b| Some(a & b);
    BitOr bitor |a, b| Some(a | b);
    BitXor bitxor |a, b| Some(a ^ b);
}

impl Neg for Int {
    type Output = Int;

    fn neg(self) -> Int {
        Self::ZERO - self
    }
}

impl Not for Int {
    type Output = Int;

    fn not(self) -> Int {
        Self::from(-1) - self
    }
}

impl Shl<u32> for Int {
    type Output = Int;

    fn shl(self, amount: u32) -> Int {
        match self.0 {
            Repr::Small(value) if self.signed_width() + u64::from(amount) <= 64 => (value << amount).into(),
            _ => Self::from_big(&*self.big() << amount),
        }
    }
}

impl Shr<u32> for Int {
    type Output = Int;

    fn shr(self, amount: u32) -> Int {
        match self.0 {
            Repr::Small(value) => (value >> amount.min(63)).into(),
            Repr::Big(value) => Self::from_big(&*value >> amount),
        }
    }
}

macro_rules! from_primitives {
    ($($primitive:ty)*) => {$(
        impl From<$primitive> for Int {
            #[inline]
            fn from(value: $primitive) -> Self {
                value.to_i64().map_or_else(|| Self::from_big(value.into()), |small| Self(Repr::Small(small)))
            }
        }
    )*};
}

from_primitives!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

impl PartialEq<i64> for Int {
    #[inline]
    fn eq(&self, other: &i64) -> bool {
        self.to_i64() == Some(*other)
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Repr::Small(a), Repr::Small(b)) => a.cmp(b),
            _ => self.big().cmp(&other.big()),
        }
    }
}

impl PartialOrd for Int {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Small(value) => fmt::Display::fmt(value, f),
            Repr::Big(value) => fmt::Display::fmt(value, f),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

//! Integer and float literals. One that does not fit its type is refused, never wrapped.

use super::errors::shortened;
use super::{Mark, Parser};
use crate::text::characters::is_digit;
use crate::{Attr, AttrKind, Diagnostic, FloatKind, Int, Result, Signedness, Type, TypeKind};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Notation {
    Decimal,
    Hexadecimal,
    Float,
}

/// A number whose type is not known yet.
#[derive(Clone, Copy)]
pub(super) struct Literal<'a> {
    mark: Mark,
    negative: bool,
    notation: Notation,
    /// Without the sign or `0x`.
    digits: &'a str,
}

impl Literal<'_> {
    /// The type that it has if none is written.
    pub(super) fn default_type(self) -> Type {
        if self.notation == Notation::Float { Type::F64 } else { Type::I64 }
    }
}

impl<'a> Parser<'a> {
    /// Whether an integer, or its minus sign, is next.
    #[inline]
    pub fn peek_integer(&self) -> bool {
        is_digit(self.byte()) || self.peek("-")
    }

    #[inline]
    pub(super) fn literal(&mut self, what: &str) -> Result<Literal<'a>> {
        let (mark, negative) = (self.mark(), self.eat("-"));
        let (mut start, mut notation) = (self.at, Notation::Decimal);
        let mut end = self.run_end(start, is_digit);
        match self.byte_at(end) {
            _ if end == start => return Err(self.expected(what)),
            b'x' if self.slice(start, end) == "0" && self.byte_at(end + 1).is_ascii_hexdigit() => {
                (start, notation) = (end + 1, Notation::Hexadecimal);
                end = self.run_end(start, |byte| byte.is_ascii_hexdigit());
            }
            b'.' => (end, notation) = (self.exponent_end(self.run_end(end + 1, is_digit)), Notation::Float),
            _ => {}
        }
        self.advance_to(end);
        Ok(Literal { mark, negative, notation, digits: self.slice(start, end) })
    }

    fn exponent_end(&self, start: usize) -> usize {
        let digits = start + 1 + usize::from(matches!(self.byte_at(start + 1), b'+' | b'-'));
        let present = matches!(self.byte_at(start), b'e' | b'E') && is_digit(self.byte_at(digits));
        if present { self.run_end(digits, is_digit) } else { start }
    }

    #[inline]
    fn value_of(&self, literal: Literal<'_>) -> Result<Int> {
        let Literal { mark, negative, notation, digits } = literal;
        if notation == Notation::Decimal && digits.len() <= 18.min(self.options.max_integer_digits) {
            let value = digits.bytes().fold(0, |value, digit| 10 * value + i64::from(digit - b'0'));
            return Ok(Int::from(if negative { -value } else { value }));
        }
        let limit = self.options.max_integer_digits;
        if digits.len() > limit {
            return Err(self.over_limit(mark, "this integer has more digits", limit, "max-integer-digits"));
        }
        let value = Int::parse(digits, if notation == Notation::Hexadecimal { 16 } else { 10 });
        let value = value.ok_or_else(|| self.error_at(mark, "expected an integer, found a float"))?;
        Ok(if negative { -value } else { value })
    }

    /// An integer of any size.
    pub fn wide_integer(&mut self) -> Result<Int> {
        let literal = self.literal("an integer")?;
        self.value_of(literal)
    }

    /// An integer that fits the primitive type `T`.
    pub fn integer<T: TryFrom<i128> + TryFrom<u128>>(&mut self) -> Result<T> {
        let (mark, value) = (self.mark(), self.wide_integer()?);
        value.to().ok_or_else(|| self.out_of_range(mark, &value, std::any::type_name::<T>()))
    }

    #[cold]
    fn out_of_range(&self, mark: Mark, value: &Int, ty: &str) -> Diagnostic {
        self.error_at(mark, format!("{} is out of range for `{ty}`", shortened(&value.to_string())))
    }

    #[inline]
    fn integer_of_type(&self, literal: Literal<'_>, ty: Type) -> Result<Int> {
        let (width, signedness) = match ty.kind(self.cx) {
            TypeKind::Integer { width, signedness } => (width, signedness),
            TypeKind::Index => (Type::INDEX_WIDTH, Signedness::Signed),
            _ => {
                let message = format!("a number cannot have the type `{}`", ty.display(self.cx));
                return Err(self.error_at(literal.mark, message));
            }
        };
        let value = self.value_of(literal)?;
        let unsigned = !value.is_negative() && signedness != Signedness::Signed;
        let fits = value.signed_width() <= u64::from(width) + u64::from(unsigned) || value == 0;
        if !fits || value.is_negative() && signedness == Signedness::Unsigned {
            return Err(self.out_of_range(literal.mark, &value, &ty.display(self.cx).to_string()));
        }
        Ok(value)
    }

    /// Decimals go through `f64` for every format, as they do in MLIR.
    fn float_of_kind(&self, literal: Literal<'_>, kind: FloatKind) -> Result<u128> {
        let Literal { mark, negative, notation, digits } = literal;
        let problem = match (notation, digits.parse::<f64>()) {
            (Notation::Float, Ok(value)) if negative && value != 0.0 && kind == FloatKind::F8E8M0FNU => {
                format!("`{}` has no sign, so it cannot hold a negative number", kind.spelling())
            }
            (Notation::Float, Ok(value)) => {
                return Ok(kind.bits_from_f64(if negative { -value } else { value }));
            }
            (Notation::Hexadecimal, _) if negative => {
                "the bits of a float cannot have a minus sign".to_owned()
            }
            (Notation::Hexadecimal, _) => match u128::from_str_radix(digits, 16) {
                Ok(bits) if bits.unbounded_shr(kind.width()) == 0 => return Ok(bits),
                _ => format!("0x{} has more bits than `{}`", shortened(digits), kind.spelling()),
            },
            _ => format!("expected a float, found an integer; write `{}.0`", shortened(digits)),
        };
        Err(self.error_at(mark, problem))
    }

    /// The attribute that `literal` is as a `ty`.
    #[inline]
    pub(super) fn number(&self, literal: Literal<'_>, ty: Type) -> Result<Attr> {
        Ok(match ty.as_float(self.cx) {
            Some(kind) => {
                Attr::new(self.cx, AttrKind::Float { ty, bits: self.float_of_kind(literal, kind)? })
            }
            None => Attr::integer(self.cx, ty, self.integer_of_type(literal, ty)?),
        })
    }

    /// An element of type `ty`: the value of an integer, or the bits of a float.
    pub(super) fn scalar(&mut self, ty: Type) -> Result<Int> {
        if ty.integer_width(self.cx) == Some(1) {
            for (keyword, value) in [("true", Int::ONE), ("false", Int::ZERO)] {
                if self.eat(keyword) {
                    return Ok(value);
                }
            }
        }
        let literal = self.literal("a number")?;
        match ty.as_float(self.cx) {
            Some(kind) => self.float_of_kind(literal, kind).map(Int::from),
            None => self.integer_of_type(literal, ty),
        }
    }
}

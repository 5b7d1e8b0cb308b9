//! The storage and the syntax of declared enums and flags.

use std::fmt;

use super::{Interned, parse_stripped, stripped_is_next};
use crate::definition::ParametricDef;
use crate::text::{Parser, Printer};
use crate::{Attr, Context, ParametricName, Part, Result, Type};

#[diagnostic::on_unimplemented(
    message = "`keyword(..)` writes an `enum` or `flags`, and `{Self}` is neither"
)]
pub trait Enumerated: Sized {
    const DEF: &'static EnumDef;

    fn to_number(self) -> i64;

    fn from_number(number: i64) -> Option<Self>;
}

pub struct EnumDef {
    pub cases: &'static [(i64, &'static str)],
    /// What stands between two flags. An enum has none.
    pub separator: Option<&'static str>,
    pub storage: EnumStorage,
}

pub enum EnumStorage {
    Integer(Type),
    /// An attribute whose one parameter is an `i64`.
    Attr(&'static ParametricDef),
}

/// The empty set of flags, unless a case spells it otherwise.
const NONE: &str = "none";

impl EnumDef {
    #[inline]
    pub fn attr(&self, cx: &Context, number: i64) -> Attr {
        match self.storage {
            EnumStorage::Integer(ty) => Attr::integer(cx, ty, number),
            EnumStorage::Attr(def) => Attr::intern(cx, def, &[Some(Attr::integer(cx, Type::I64, number))]),
        }
    }

    #[inline]
    pub fn number(&self, cx: &Context, attr: Attr) -> Option<i64> {
        match self.storage {
            EnumStorage::Integer(ty) => {
                let signed = attr.as_i64(cx).filter(|_| attr.ty(cx) == Some(ty))?;
                let is_signed = signed >= 0 || self.cases.iter().any(|case| case.0 == signed);
                Some(if is_signed {
                    signed
                } else {
                    signed & (u64::MAX >> (64 - ty.integer_width(cx)?)) as i64
                })
            }
            EnumStorage::Attr(def) => match attr.declared(cx)? {
                (name, &[Some(number)]) if name == ParametricName::new(def) => number.as_i64(cx),
                _ => None,
            },
        }
    }

    fn case(&self, keyword: &str) -> Option<i64> {
        let declared = self.cases.iter().find(|case| case.1 == keyword).map(|case| case.0);
        declared.or((self.separator.is_some() && keyword == NONE).then_some(0))
    }

    fn parse_case(&self, parser: &mut Parser<'_>) -> Result<i64> {
        let mark = parser.mark();
        let word =
            if parser.peek("\"") { parser.string()?.as_str(parser.context()) } else { parser.keyword().ok() };
        word.and_then(|word| self.case(word)).ok_or_else(|| {
            let keywords: Vec<&str> = self.cases.iter().map(|case| case.1).collect();
            parser.error_at(mark, format!("expected one of `{}`", keywords.join("`, `")))
        })
    }

    /// Reads `keyword`, or flags with separators between them.
    pub(super) fn parse_keywords(&self, parser: &mut Parser<'_>) -> Result<Attr> {
        let mut number = self.parse_case(parser)?;
        while self.separator.is_some_and(|separator| parser.eat(separator.trim())) {
            number |= self.parse_case(parser)?;
        }
        Ok(self.attr(parser.context(), number))
    }

    pub(super) fn print_keywords(&self, printer: &mut Printer<'_>, attr: Attr) {
        let number = self.number(printer.context(), attr).unwrap_or_default();
        self.words(number).for_each(|word| printer.write(word));
    }

    pub(super) fn keyword_is_next(&self, parser: &Parser<'_>) -> bool {
        parser.peek_keyword().is_some_and(|keyword| self.case(keyword).is_some())
    }

    /// The keywords and separators for `number`. A case that is several flags stands in place of them.
    fn words(&self, number: i64) -> impl Iterator<Item = &'static str> {
        let exact = self.cases.iter().find(|case| case.0 == number).map(|case| case.1);
        let whole = exact.or((number == 0).then_some(NONE));
        let mut left = if whole.is_some() { 0 } else { number };
        let composites = self.cases.iter().rev().filter(|case| case.0.count_ones() > 1);
        let singles = self.cases.iter().filter(|case| case.0.count_ones() == 1);
        let parts = composites.chain(singles).filter(move |case| {
            let is_left = left & case.0 == case.0;
            left &= if is_left { !case.0 } else { !0 };
            is_left
        });
        let separator = self.separator.unwrap_or_default();
        whole.into_iter().chain(parts.flat_map(move |case| [separator, case.1]).skip(1))
    }

    pub fn write(&self, f: &mut fmt::Formatter<'_>, number: i64) -> fmt::Result {
        self.words(number).try_for_each(|word| f.write_str(word))
    }

    /// Reads it in a format: bare if it is stored as an integer, and otherwise in angle brackets.
    pub fn parse(&self, parser: &mut Parser<'_>) -> Result<Attr> {
        match self.storage {
            EnumStorage::Integer(_) => self.parse_keywords(parser),
            EnumStorage::Attr(def) => parse_stripped(parser, def),
        }
    }

    pub fn print(&self, printer: &mut Printer<'_>, attr: Attr) {
        match self.storage {
            EnumStorage::Integer(_) => self.print_keywords(printer, attr),
            EnumStorage::Attr(_) => self.print_body(printer, Part::Attr(attr)),
        }
    }

    pub fn is_next(&self, parser: &Parser<'_>) -> bool {
        match self.storage {
            EnumStorage::Integer(_) => self.keyword_is_next(parser),
            EnumStorage::Attr(_) => stripped_is_next(parser),
        }
    }

    /// Reads what follows the mnemonic of its attribute.
    pub fn parse_body(&self, parser: &mut Parser<'_>) -> Result<Part> {
        parser.expect("<")?;
        let attr = self.parse_keywords(parser)?;
        parser.expect(">").map(|()| Part::Attr(attr))
    }

    pub fn print_body(&self, printer: &mut Printer<'_>, part: Part) {
        printer.write("<");
        self.print_keywords(printer, Attr::from_part(part));
        printer.write(">");
    }
}

//! The ways to write an attribute or a parameter in a format.

use smallvec::SmallVec;

use crate::support::Enumerated;
use crate::text::{Parser, Printer};
use crate::{Attr, AttrValue, Context, Result, Type};

pub trait AttributeSyntax: Sync {
    fn parse(&self, parser: &mut Parser<'_>) -> Result<Attr>;

    fn print(&self, printer: &mut Printer<'_>, attr: Attr);

    fn is_next(&self, parser: &Parser<'_>) -> bool;
}

pub struct Syntax(pub &'static dyn AttributeSyntax);

struct Compiled {
    parse: fn(&mut Parser<'_>) -> Result<Attr>,
    print: fn(&mut Printer<'_>, Attr),
    is_next: fn(&Parser<'_>) -> bool,
}

impl AttributeSyntax for Compiled {
    fn parse(&self, parser: &mut Parser<'_>) -> Result<Attr> {
        (self.parse)(parser)
    }

    fn print(&self, printer: &mut Printer<'_>, attr: Attr) {
        (self.print)(printer, attr);
    }

    fn is_next(&self, parser: &Parser<'_>) -> bool {
        (self.is_next)(parser)
    }
}

impl Syntax {
    /// `$a`.
    pub const fn of<T: AttrValue + ?Sized>() -> Self {
        Self(const { &Compiled { parse: T::parse, print: T::print, is_next: T::is_next } })
    }

    /// `qualified($a)`.
    pub const fn qualified<T: AttrValue + ?Sized>() -> Self {
        Self::of::<Attr>()
    }

    /// `keyword($a)`.
    pub const fn keyword<T: Enumerated>() -> Self {
        Self(
            const {
                &Compiled {
                    parse: |parser| T::DEF.parse_keywords(parser),
                    print: |printer, attr| T::DEF.print_keywords(printer, attr),
                    is_next: |parser| T::DEF.keyword_is_next(parser),
                }
            },
        )
    }

    /// `$a` in the format of a type or an attribute, where a list has no brackets.
    pub const fn bare<L: BareList + ?Sized>() -> Self {
        Self(
            const {
                &Compiled {
                    parse: parse_bare::<L>,
                    print: L::print_items,
                    is_next: <L::Item as AttrValue>::is_next,
                }
            },
        )
    }
}

/// A kind of attribute that is a list of `Item`s.
pub trait BareList {
    type Item: AttrValue;

    fn from_items(cx: &Context, items: &[Attr]) -> Attr;

    fn print_items(printer: &mut Printer<'_>, list: Attr);
}

fn parse_bare<L: BareList + ?Sized>(parser: &mut Parser<'_>) -> Result<Attr> {
    let mut items = SmallVec::<[Attr; 8]>::new();
    if L::Item::is_next(parser) {
        parser.comma_separated(|parser| L::Item::parse(parser).map(|item| items.push(item)))?;
    }
    Ok(L::from_items(parser.context(), &items))
}

macro_rules! arrays {
    ($($item:ty),*) => {$(
        impl BareList for [$item] {
            type Item = $item;

            fn from_items(cx: &Context, items: &[Attr]) -> Attr {
                Attr::array(cx, items)
            }

            fn print_items(printer: &mut Printer<'_>, list: Attr) {
                let items = list.as_array(printer.context()).unwrap_or_default();
                printer.comma_separated(items, |printer, &item| printer.attribute(item));
            }
        }
    )*};
}

arrays!(Attr, Type);

macro_rules! dense_arrays {
    ($($item:ty),*) => {$(
        impl BareList for [$item] {
            type Item = $item;

            fn from_items(cx: &Context, items: &[Attr]) -> Attr {
                Self::to_attr(cx, &items.iter().filter_map(|item| item.as_i64(cx)).collect::<SmallVec<[_; 8]>>())
            }

            fn print_items(printer: &mut Printer<'_>, list: Attr) {
                let values = list.as_dense_array(printer.context()).unwrap_or_default();
                printer.comma_separated(values, |printer, &value| printer.integer(value));
            }
        }
    )*};
}

dense_arrays!(i32, i64);

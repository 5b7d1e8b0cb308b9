//! What declared types and declared attributes share.

use crate::definition::ParametricDef;
use crate::text::{Parser, Printer};
use crate::{Attr, AttrKind, Context, ParametricName, Part, Result, Type, TypeKind};

/// A `Type` or an `Attr`.
pub trait Interned: Copy {
    fn intern(cx: &Context, def: &'static ParametricDef, parameters: &[Option<Attr>]) -> Self;

    /// Its kind and its parameters, if a dialect declares it.
    fn declared(self, cx: &Context) -> Option<(ParametricName, &[Option<Attr>])>;

    fn into_part(self) -> Part;

    fn from_part(part: Part) -> Self;
}

macro_rules! interned {
    ($($handle:ident $kind:ident;)*) => {$(
        impl Interned for $handle {
            #[inline]
            fn intern(cx: &Context, def: &'static ParametricDef, parameters: &[Option<Attr>]) -> Self {
                Self::new(cx, $kind::Dialect { name: ParametricName::new(def), parameters })
            }

            #[inline]
            fn declared(self, cx: &Context) -> Option<(ParametricName, &[Option<Attr>])> {
                if let $kind::Dialect { name, parameters } = self.kind(cx) { Some((name, parameters)) } else { None }
            }

            #[inline]
            fn into_part(self) -> Part {
                Part::$handle(self)
            }

            #[inline]
            fn from_part(part: Part) -> Self {
                let Part::$handle(handle) = part else { unreachable!("a type's hook gets a type, and only that") };
                handle
            }
        }
    )*};
}

interned! {
    Type TypeKind;
    Attr AttrKind;
}

#[inline]
pub fn is_declared_as(cx: &Context, handle: impl Interned, def: &'static ParametricDef) -> bool {
    handle.declared(cx).is_some_and(|(name, _)| name == ParametricName::new(def))
}

#[inline]
pub fn parameter(cx: &Context, handle: impl Interned, slot: usize) -> Option<Attr> {
    *handle.declared(cx)?.1.get(slot)?
}

impl Part {
    /// Its kind and its parameters, if a dialect declares it.
    pub(crate) fn declared(self, cx: &Context) -> Option<(ParametricName, &[Option<Attr>])> {
        match self {
            Self::Type(ty) => ty.declared(cx),
            Self::Attr(attr) => attr.declared(cx),
        }
    }
}

pub(super) fn parameters(cx: &Context, part: Part) -> &[Option<Attr>] {
    part.declared(cx).map_or(&[], |(_, parameters)| parameters)
}

pub fn parse_stripped(parser: &mut Parser<'_>, def: &'static ParametricDef) -> Result<Attr> {
    parser.stripped_attribute(ParametricName::new(def))
}

/// Leaves out the attribute's name, unless nothing else might be left of it.
pub fn print_stripped(printer: &mut Printer<'_>, attr: Attr) {
    if parameters(printer.context(), Part::Attr(attr)).iter().any(Option::is_some) {
        printer.stripped_attribute(attr);
    } else {
        printer.attribute(attr);
    }
}

pub fn stripped_is_next(parser: &Parser<'_>) -> bool {
    parser.peek("<") || parser.peek("#")
}

/// A kind of type or attribute that a format writes without its name. The full form is read too.
#[derive(Clone, Copy)]
pub enum Stripped {
    Declared(&'static ParametricDef),
    /// The dialect and the mnemonic of one that is kept as text.
    Text(&'static str, &'static str),
}

impl Stripped {
    pub fn parse_type(self, parser: &mut Parser<'_>) -> Result<Type> {
        match self {
            _ if parser.peek("!") => parser.ty(),
            Self::Declared(def) => parser.stripped_type(ParametricName::new(def)),
            Self::Text(dialect, mnemonic) => {
                parser.stripped_text(true, dialect, mnemonic).map(Type::from_part)
            }
        }
    }

    pub fn parse_attribute(self, parser: &mut Parser<'_>) -> Result<Attr> {
        match self {
            Self::Declared(def) => parse_stripped(parser, def),
            Self::Text(..) if parser.peek("#") => parser.attribute(),
            Self::Text(dialect, mnemonic) => {
                parser.stripped_text(false, dialect, mnemonic).map(Attr::from_part)
            }
        }
    }

    /// Writes `part`, in full if it is of another kind.
    pub fn print(self, printer: &mut Printer<'_>, part: Part) {
        let kind = part.declared(printer.context()).map(|(name, _)| name);
        match (self, part) {
            (Self::Declared(def), Part::Type(ty)) if kind == Some(ParametricName::new(def)) => {
                printer.stripped_type(ty);
            }
            (Self::Declared(def), Part::Attr(attr)) if kind == Some(ParametricName::new(def)) => {
                printer.stripped_attribute(attr);
            }
            (Self::Text(dialect, mnemonic), _) if printer.stripped_text(part, dialect, mnemonic) => {}
            (_, Part::Type(ty)) => printer.ty(ty),
            (_, Part::Attr(attr)) => printer.attribute(attr),
        }
    }
}

//! The Rust values of an op's attributes, and of the parameters of types and attributes.

#![warn(missing_docs)]

use smallvec::SmallVec;

use crate::text::{Parser, Printer};
use crate::{Attr, AttrKind, Context, Result, Type};

/// A kind of attribute, with the Rust value that stands for it. Name one after `#[attr] name:`, or as a
/// parameter, in [`dialect!`](crate::dialect).
///
/// | Kind | Value | Attribute | In an op's format |
/// |---|---|---|---|
/// | `Attr` | `Attr` | any | as it is |
/// | `Type` | `Type` | a type | `f32` |
/// | [`Unit`] | `bool` | `unit`, or none | nothing |
/// | `bool` | `bool` | `true` | `true` |
/// | `i8` to `i64`, `u8` to `u64` | itself | `4 : i32`, signless and as wide | `4` |
/// | `f32`, `f64` | itself | `1.5 : f32` | `1.500000e+00` |
/// | `str` | `&str` | `"text"` | `"text"` |
/// | [`Symbol`] | `&str` | `@name` | `@name` |
/// | [`SymbolName`] | `&str` | `"name"` | `@name` |
/// | `[Attr]`, `[Type]` | a slice | `[a, b]` | `[a, b]` |
/// | `[i32]`, `[i64]` | `&[i64]` | `array<i32: 1, 2>` | `[1, 2]` |
/// | a declared attribute | itself | `#foo.align<4>` | `<4>` |
/// | a declared type | itself | `!foo.ptr<f32>` | `!foo.ptr<f32>` |
/// | a declared enum or flags | itself | `1 : i32`, or `#foo.mode<fast>` | `fast`, or `<fast>` |
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a kind of attribute",
    note = "use `Attr`, `Type`, `Unit`, `bool`, a number, `str`, `Symbol`, `SymbolName`, `[Attr]`, `[Type]`, \
            `[i32]`, `[i64]` or what a `dialect!` declares, or implement `AttrValue`"
)]
pub trait AttrValue {
    /// What accessors return and builders take. It may borrow from the context.
    type Value<'a>: PartialEq;

    /// Completes "must be", as in "a string".
    const EXPECTED: &'static str;

    /// The value of `attr`, if it is of this kind.
    fn from_attr(cx: &Context, attr: Attr) -> Option<Self::Value<'_>>;

    /// The attribute for `value`.
    fn to_attr(cx: &Context, value: Self::Value<'_>) -> Attr;

    /// Reads it where a format names it. By default it is written in full.
    fn parse(parser: &mut Parser<'_>) -> Result<Attr> {
        parser.attribute()
    }

    /// Writes an attribute of this kind as [`parse`](Self::parse) reads it.
    fn print(printer: &mut Printer<'_>, attr: Attr) {
        printer.attribute(attr);
    }

    /// Whether the next token can start it, which decides whether an optional one is there.
    fn is_next(parser: &Parser<'_>) -> bool {
        parser.peek_attribute()
    }
}

/// The kind of an attribute that is there or not, and says nothing else. Its value is a `bool`.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "UnitAttr")]
pub enum Unit {}

/// The kind of a reference to a symbol in the nearest table, `@name`. Its value is the name.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "FlatSymbolRefAttr")]
pub enum Symbol {}

/// The kind of the string that names a symbol where it is defined. A format writes it as `@name`.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "SymbolNameAttr")]
pub enum SymbolName {}

/// Each row gives the kind, its value, what it must be, both conversions, and its syntax.
macro_rules! kinds {
    ($(
        $kind:ty as $value:ty, $expected:expr, {
            from: |$from_cx:pat_param, $attr:pat_param| $from:expr,
            to: |$to_cx:pat_param, $input:pat_param| $to:expr,
            $(parse: |$parser:ident| $parse:expr,)?
            $(print: |$printer:ident, $printed:ident| $print:expr,)?
            $(is_next: |$peeker:ident| $is_next:expr,)?
        }
    )*) => {$(
        impl AttrValue for $kind {
            type Value<'a> = $value;

            const EXPECTED: &'static str = $expected;

            #[inline]
            fn from_attr($from_cx: &Context, $attr: Attr) -> Option<Self::Value<'_>> {
                $from
            }

            #[inline]
            fn to_attr($to_cx: &Context, $input: Self::Value<'_>) -> Attr {
                $to
            }

            $(fn parse($parser: &mut Parser<'_>) -> Result<Attr> { $parse })?
            $(fn print($printer: &mut Printer<'_>, $printed: Attr) { $print })?
            $(fn is_next($peeker: &Parser<'_>) -> bool { $is_next })?
        }
    )*};
}

kinds! {
    Attr as Attr, "an attribute", {
        from: |_, attr| Some(attr),
        to: |_, attr| attr,
    }
    Type as Type, "a type", {
        from: |cx, attr| attr.as_type(cx),
        to: |cx, ty| Attr::from_type(cx, ty),
        parse: |parser| parser.ty().map(|ty| Attr::from_type(parser.context(), ty)),
        is_next: |parser| parser.peek_type(),
    }
    Unit as (), "`unit`", {
        from: |_, attr| (attr == Attr::UNIT).then_some(()),
        to: |_, ()| Attr::UNIT,
    }
    bool as bool, "`true` or `false`", {
        from: |_, attr| attr.as_bool(),
        to: |_, value| Attr::bool(value),
        is_next: |parser| parser.peek("true") || parser.peek("false"),
    }
    str as &'a str, "a string in UTF-8", {
        from: |cx, attr| attr.as_str(cx),
        to: |cx, text| Attr::string(cx, text),
        parse: |parser| parser.string(),
        print: |printer, attr| printer.attribute_without_type(attr),
        is_next: |parser| parser.peek("\""),
    }
    SymbolName as &'a str, "a string in UTF-8", {
        from: |cx, attr| attr.as_str(cx),
        to: |cx, name| Attr::string(cx, name),
        parse: |parser| parser.symbol_name(),
        print: |printer, attr| printer.symbol_name(attr.as_bytes(printer.context()).unwrap_or_default()),
        is_next: |parser| parser.peek("@"),
    }
    Symbol as &'a str, "a reference such as `@name`", {
        from: |cx, attr| match attr.kind(cx) {
            AttrKind::SymbolRef { root, nested: [] } => root.as_str(cx),
            _ => None,
        },
        to: |cx, name| Attr::symbol_ref(cx, name),
        is_next: |parser| parser.peek("@"),
    }
    [Attr] as &'a [Attr], "an array", {
        from: |cx, attr| attr.as_array(cx),
        to: |cx, items| Attr::array(cx, items),
        is_next: |parser| parser.peek("["),
    }
    [Type] as &'a [Type], "an array of types", {
        from: |cx, attr| attr.as_types(cx),
        to: |cx, types| {
            Attr::array(cx, &types.iter().map(|&ty| Attr::from_type(cx, ty)).collect::<SmallVec<[_; 8]>>())
        },
        is_next: |parser| parser.peek("["),
    }
}

macro_rules! integers {
    ($($kind:ty: $ty:ident $spelling:literal,)*) => {
        kinds! {$(
            $kind as $kind, concat!("an integer of type `", $spelling, "`"), {
                from: |cx, attr| attr.as_i64(cx).filter(|_| attr.ty(cx) == Some(Type::$ty)).map(|v| v as $kind),
                to: |cx, value| Attr::integer(cx, Type::$ty, value),
                parse: |parser| parser.integer::<$kind>().map(|value| Self::to_attr(parser.context(), value)),
                print: |printer, attr| printer.integer(Self::from_attr(printer.context(), attr).unwrap_or_default()),
                is_next: |parser| parser.peek_integer(),
            }
        )*}
    };
}

integers! {
    i8: I8 "i8", u8: I8 "i8", i16: I16 "i16", u16: I16 "i16",
    i32: I32 "i32", u32: I32 "i32", i64: I64 "i64", u64: I64 "i64",
}

macro_rules! floats {
    ($($kind:ty: $ty:ident,)*) => {
        kinds! {$(
            $kind as $kind, concat!("a float of type `", stringify!($kind), "`"), {
                from: |cx, attr| attr.as_f64(cx).filter(|_| attr.ty(cx) == Some(Type::$ty)).map(|v| v as $kind),
                to: |cx, value| Attr::float(cx, Type::$ty, value.into()),
                parse: |parser| parser.attribute_of_type(Type::$ty),
                print: |printer, attr| printer.attribute_without_type(attr),
            }
        )*}
    };
}

floats! { f32: F32, f64: F64, }

macro_rules! dense_arrays {
    ($($item:ty: $ty:ident,)*) => {
        kinds! {$(
            [$item] as &'a [i64], concat!("an `array<", stringify!($item), ">`"), {
                from: |cx, attr| match attr.kind(cx) {
                    AttrKind::DenseArray { element: Type::$ty, values } => Some(values),
                    _ => None,
                },
                to: |cx, values| Attr::dense_array(cx, Type::$ty, values),
                parse: |parser| {
                    let mut values = SmallVec::<[i64; 8]>::new();
                    parser.delimited("[", "]", |p| p.integer::<$item>().map(|value| values.push(value.into())))?;
                    Ok(Self::to_attr(parser.context(), &values))
                },
                print: |printer, attr| {
                    let values = attr.as_dense_array(printer.context()).unwrap_or_default();
                    printer.write("[");
                    printer.comma_separated(values, |printer, &value| printer.integer(value));
                    printer.write("]");
                },
                is_next: |parser| parser.peek("["),
            }
        )*}
    };
}

dense_arrays! { i32: I32, i64: I64, }

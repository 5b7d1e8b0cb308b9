//! What a field of a node can hold.

use std::fmt;

use unbraid_ir::{Attr, AttrKind, Context, Location, Type};

use super::declared;
use super::words::{Flags, OPERATIONS, Words};

pub(super) struct Field {
    pub(super) name: &'static str,
    pub(super) presence: Presence,
    pub(super) content: Content,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Presence {
    Required,
    Optional,
    /// It is absent if it is zero, false, an empty list or the first keyword.
    Defaulted,
}

#[derive(Clone, Copy)]
pub(super) enum Content {
    Text,
    /// An unsigned number of 32 bits.
    Small,
    /// An unsigned number of 64 bits.
    Large,
    Signed,
    Bool,
    Word(&'static Words),
    FlagSet(&'static Flags),
    /// A node of this kind, which is written without its name.
    Exact(&'static str),
    /// A node of a kind that the function accepts.
    Class(&'static str, fn(&str) -> bool),
    /// Another attribute that the function accepts.
    Other(&'static str, fn(&Context, Attr) -> bool),
    /// `DW_OP_plus_uconst(8)`.
    Operation,
    List(&'static Content),
    /// A list that is written in braces.
    Braced(&'static Content),
}

pub(super) const ANY: Content = Content::Other("an attribute", |_, _| true);
pub(super) const INTEGER: Content = Content::Other("an integer", |cx, attr| attr.as_int(cx).is_some());
pub(super) const FLOAT: Content = Content::Other("a float", |cx, attr| attr.as_f64(cx).is_some());
pub(super) const TYPE: Content = Content::Other("a type", |cx, attr| attr.as_type(cx).is_some());
pub(super) const LOCATION: Content =
    Content::Other("a location", |cx, attr| Location::from_attr(cx, attr).is_some());
pub(super) const SYMBOL: Content =
    Content::Other("a symbol", |cx, attr| matches!(attr.kind(cx), AttrKind::SymbolRef { nested: [], .. }));
pub(super) const DISTINCT: Content =
    Content::Other("a `distinct` attribute", |cx, attr| matches!(attr.kind(cx), AttrKind::Distinct { .. }));
pub(super) const IDENTITY: Content = Content::Other("a `distinct` attribute or a string", |cx, attr| {
    matches!(attr.kind(cx), AttrKind::Distinct { .. } | AttrKind::String { .. })
});
pub(super) const FEATURE: Content =
    Content::Other("a string with `+` or `-` first, and no comma", |cx, attr| {
        attr.as_bytes(cx).is_some_and(|text| matches!(text, [b'+' | b'-', ..]) && !text.contains(&b','))
    });

pub(super) const DI_NODE: Content =
    Content::Class("a debug info node", |kind| kind.starts_with("di_") && !kind.ends_with("_expression"));
pub(super) const DI_TYPE: Content = Content::Class("a debug info type", is_type);
pub(super) const DI_VARIABLE: Content =
    Content::Class("a debug info variable", |kind| kind.ends_with("_variable"));
pub(super) const DI_SCOPE: Content = Content::Class("a debug info scope", |kind| {
    is_type(kind)
        || kind.starts_with("di_lexical_block")
        || matches!(
            kind,
            "di_subprogram"
                | "di_file"
                | "di_namespace"
                | "di_compile_unit"
                | "di_module"
                | "di_common_block"
        )
});
pub(super) const TBAA_NODE: Content =
    Content::Class("a `#llvm.tbaa_root` or a `#llvm.tbaa_type_desc`", |kind| {
        matches!(kind, "tbaa_root" | "tbaa_type_desc")
    });

fn is_type(kind: &str) -> bool {
    kind.starts_with("di_") && kind.ends_with("_type")
}

impl Content {
    /// The one form in which `value` is stored, if it is what this holds.
    pub(super) fn normalize(self, cx: &Context, value: Attr) -> Option<Attr> {
        let kind = || declared(cx, value).map(|(name, _)| name.mnemonic());
        let fits = match self {
            Self::Small | Self::Large | Self::Signed => {
                let number = value
                    .as_i64(cx)
                    .filter(|&number| !matches!(self, Self::Small) || u32::try_from(number).is_ok());
                return Some(Attr::integer(cx, Type::I64, number?));
            }
            Self::FlagSet(flags) => {
                return Some(Attr::string(cx, flags.spell(flags.bits(value.as_str(cx)?)?)));
            }
            Self::Text => matches!(value.kind(cx), AttrKind::String { ty: None, .. }),
            Self::Bool => value.as_bool().is_some(),
            Self::Word(words) => words.contains(value.as_str(cx)?),
            Self::Exact(wanted) => kind()? == wanted,
            Self::Class(_, accepts) => accepts(kind()?),
            Self::Other(_, accepts) => accepts(cx, value),
            Self::Operation => {
                let (word, numbers) = value.as_array(cx)?.split_first()?;
                let is_number = |&number: &Attr| Self::Large.normalize(cx, number) == Some(number);
                OPERATIONS.contains(word.as_str(cx)?) && numbers.iter().all(is_number)
            }
            Self::List(item) | Self::Braced(item) => {
                value.as_array(cx)?.iter().all(|&one| item.normalize(cx, one) == Some(one))
            }
        };
        fits.then_some(value)
    }

    pub(super) fn is_default(self, cx: &Context, value: Attr) -> bool {
        match self {
            Self::Word(words) => value.as_str(cx) == words.iter().next(),
            Self::FlagSet(flags) => value.as_str(cx).and_then(|text| flags.bits(text)) == Some(0),
            _ => value.as_i64(cx) == Some(0) || value.as_array(cx).is_some_and(<[_]>::is_empty),
        }
    }
}

/// Completes "needs it to be".
impl fmt::Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Text => f.write_str("a string"),
            Self::Small => f.write_str("an unsigned number of 32 bits"),
            Self::Large | Self::Signed => f.write_str("a number of 64 bits"),
            Self::Bool => f.write_str("`true` or `false`"),
            Self::Word(words) => {
                write!(f, "a keyword such as `{}{}`", words.prefix, words.iter().next().unwrap_or_default())
            }
            Self::FlagSet(flags) => write!(f, "flags such as `{}`", flags.spell(4)),
            Self::Exact(kind) => write!(f, "a `#llvm.{kind}`"),
            Self::Class(description, _) | Self::Other(description, _) => f.write_str(description),
            Self::Operation => f.write_str("an operation such as `DW_OP_plus_uconst(8)`"),
            Self::List(item) | Self::Braced(item) => write!(f, "a list, each item {item}"),
        }
    }
}

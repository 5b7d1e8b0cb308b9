//! The ways in which a format writes an attribute or a parameter.

use std::sync::Arc;

use crate::{Expr, Name};

#[derive(Clone, Debug)]
pub enum Form {
    /// As this type of the definition's own language says.
    Native(String),
    /// Not at all: it is `unit` if the group around it is there.
    Flag,
    /// As it is written anywhere else.
    Full(Start),
    /// Without its `: type`, which is this.
    Untyped(Start, Expr),
    /// A string, as `@name`.
    SymbolName,
    /// A type or an attribute of a dialect, without its name.
    Stripped(Name),
    /// A dense array of this type, as `[1, 2]`.
    Dense(Expr),
    /// A bare number, which is stored as a signless integer.
    Integer { width: u32, is_signed: bool },
    /// Keywords, which are stored as a signless integer.
    Enum(Arc<Enum>, Quoting),
    /// Items with commas between them, and no brackets.
    List(Box<Form>),
    /// An item or `none`, which is stored as an array.
    Maybe(Box<Form>),
    /// An item between these tokens.
    Between(Vec<String>, Box<Form>, String),
}

/// What the text of an attribute starts with, which tells whether an optional one is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Any,
    Type,
    Bool,
    Number,
    Token(&'static str),
}

/// When the keywords of an enum are put in quotes. They are read either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    Never,
    /// Unless there is just one.
    Several,
}

/// An enum, or a set of flags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Enum {
    /// What its author calls it in code.
    pub ident: String,
    pub summary: String,
    pub width: u32,
    /// What stands between two flags. An enum has none.
    pub separator: Option<String>,
    /// Whether a case that is several flags is printed in place of them, and not beside them.
    pub prefers_groups: bool,
    pub cases: Vec<Case>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// What its author calls it in code.
    pub ident: String,
    pub value: i64,
    pub keyword: String,
}

impl Form {
    /// Any attribute or type, in full.
    pub const ANY: Self = Self::Full(Start::Any);

    pub fn is_list(&self) -> bool {
        matches!(self, Self::List(_))
    }
}

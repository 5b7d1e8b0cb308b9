//! Assembly formats: reads the directive language, checks it against the model, and gives the list of elements
//! that `unbraid_ir::support` interprets to parse and to print.

mod ambiguity;
mod lower;
mod op;
mod parametric;
mod syntax;

use std::fmt::Display;

pub use self::op::compile_op;
pub use self::parametric::{compile_parametric, default_format};
use crate::Field;
use crate::inference::Source;

/// Whose conventions a format follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavor {
    /// Types are written in full, and a format whose output might not parse is refused.
    Strict,
    /// MLIR's. A dialect's own type drops its name, and what TableGen accepts is accepted.
    Ods,
}

/// A part of a format whose own directives are `D`. It mirrors the interpreter's type of the same name.
#[derive(Clone, Debug)]
pub enum Element<D> {
    /// A token, with the space that is printed before it.
    Literal(String),
    Space,
    Newline,
    Attribute {
        field: usize,
        style: Style,
        may_be_absent: bool,
    },
    /// The slot of a `Unit`, which is set if the group around it is there.
    Flag(usize),
    /// `inverted` says that the anchor is in `otherwise`.
    Optional {
        then: Clause<D>,
        otherwise: Vec<Element<D>>,
        inverted: bool,
    },
    Oilist(Vec<Clause<D>>),
    Directive(D),
}

/// Elements that are printed if any of `present` holds.
#[derive(Clone, Debug)]
pub struct Clause<D> {
    pub present: Vec<Presence>,
    pub elements: Vec<Element<D>>,
}

/// The test that something is there. Each number is an index among the fields of that role.
#[derive(Clone, Copy, Debug)]
pub enum Presence {
    Attribute(usize),
    /// An attribute that is a list with an item.
    List(usize),
    Operand(usize),
    Result(usize),
    Region(usize),
    Successor(usize),
}

/// How a format asks for an attribute to be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// In its own form.
    Plain,
    /// As a list without brackets.
    Bare,
    Qualified,
    Keyword,
}

impl Style {
    fn of(field: &Field, bare_lists: bool) -> Self {
        if bare_lists && field.form.is_list() { Self::Bare } else { Self::Plain }
    }
}

#[derive(Clone, Debug)]
pub struct OpFormat {
    pub elements: Vec<Element<OpDirective>>,
    /// The properties that `attr-dict` leaves out.
    pub elided: Vec<String>,
    /// Whether a group may be left out though an attribute in it is set.
    pub may_skip_attributes: bool,
    pub has_prop_dict: bool,
    /// The operands whose types nothing determines. A parser takes them from the values' definitions.
    pub looked_up: Vec<usize>,
    /// How the other types that are not written are inferred, in order.
    pub steps: Vec<(usize, Source)>,
}

/// An operand, region or successor is named by its index among those of its role.
#[derive(Clone, Debug)]
pub enum OpDirective {
    Operand(usize),
    Operands,
    Region(usize),
    Regions,
    Successor(usize),
    Successors,
    Types(Typed),
    /// The type of the field at this position, without its name.
    StrippedType(usize),
    FunctionalType(Typed, Typed),
    AttrDict {
        with_keyword: bool,
    },
    PropDict,
    Custom(Custom),
}

/// Whose types are written.
#[derive(Clone, Copy, Debug)]
pub enum Typed {
    /// This counts the declared operands, and then the results.
    Group(usize),
    Operands,
    Results,
}

#[derive(Clone, Debug)]
pub enum ParametricDirective {
    /// `name = value` for each of the fields at these positions that is there.
    Struct(Vec<(usize, Style)>),
    Custom(Custom),
}

/// `custom<name>(arguments)`.
#[derive(Clone, Debug)]
pub struct Custom {
    pub name: String,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub subject: Subject,
    /// Whether it was read earlier, so that the directive only looks at it.
    pub is_reference: bool,
}

#[derive(Clone, Debug)]
pub enum Subject {
    Field(usize),
    /// The type of the field at this position.
    Type(usize),
    AttrDict,
    Text(String),
}

impl<D> Element<D> {
    /// Calls `visit` with it and with each element inside it.
    pub fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Self)) {
        visit(self);
        match self {
            Self::Optional { then, otherwise, .. } => {
                then.elements.iter().chain(otherwise).for_each(|element| element.walk(visit));
            }
            Self::Oilist(clauses) => {
                clauses.iter().flat_map(|clause| &clause.elements).for_each(|element| element.walk(visit));
            }
            _ => {}
        }
    }
}

/// What is wrong with a format.
#[derive(Clone, Debug)]
pub struct Error {
    pub message: String,
    /// The byte of the format that it is about. There is none for something that the format lacks.
    pub at: Option<usize>,
}

type Result<T> = std::result::Result<T, Error>;

impl Error {
    fn at(at: usize, message: impl Display) -> Self {
        Self { message: message.to_string(), at: Some(at) }
    }

    fn omission(message: impl Display) -> Self {
        Self { message: message.to_string(), at: None }
    }

    /// The message, and under it the place in the format `text`.
    pub fn render(&self, text: &str) -> String {
        let Some(at) = self.at else { return self.message.clone() };
        let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let line = text[start..].lines().next().unwrap_or_default();
        let indent = " ".repeat(text[start..at].chars().count());
        format!("{}\n    {line}\n    {indent}^", self.message)
    }
}

//! A dialect as it is declared. Once parsing returns one, every name in it is resolved.

use proc_macro2::TokenStream;
use syn::{Attribute, Expr, Ident, LitStr, ReturnType};

use crate::names::plain;

pub(crate) struct Dialect {
    pub(crate) docs: Vec<Attribute>,
    pub(crate) name: String,
    pub(crate) open: bool,
    pub(crate) replaceable: bool,
    pub(crate) hooks: Hooks,
    pub(crate) ops: Vec<Op>,
    pub(crate) parametrics: Vec<Parametric>,
    pub(crate) enums: Vec<Enum>,
}

/// The `name = expression;` clauses of a declaration.
#[derive(Default)]
pub(crate) struct Hooks(pub(crate) Vec<(Ident, Expr)>);

impl Hooks {
    pub(crate) fn get(&self, name: &str) -> Option<&Expr> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, hook)| hook)
    }
}

pub(crate) struct Op {
    pub(crate) docs: Vec<Attribute>,
    pub(crate) ident: Ident,
    /// With the dialect's name.
    pub(crate) name: String,
    /// Constants of `Traits`.
    pub(crate) traits: Vec<Ident>,
    pub(crate) open: bool,
    /// In declared order, so the results are last.
    pub(crate) fields: Vec<Field>,
    /// Each entry lists the positions in `fields` of one `same type(..)`.
    pub(crate) same_types: Vec<Vec<usize>>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) interfaces: Vec<Expr>,
    pub(crate) format: Option<LitStr>,
    pub(crate) hooks: Hooks,
    pub(crate) no_build: bool,
    /// Whether it is only a model for the rows of a table, and is not registered.
    pub(crate) is_template: bool,
}

/// `infer type(target) = |cx, inputs..| body;`
pub(crate) struct Rule {
    pub(crate) target: usize,
    pub(crate) context: Option<syn::Pat>,
    /// A position in the op's fields, and the closure's parameter for it.
    pub(crate) inputs: Vec<(usize, syn::Pat)>,
    pub(crate) output: ReturnType,
    pub(crate) body: Expr,
}

/// An operand, result, attribute, region or successor of an op, or a parameter of a type or attribute.
pub(crate) struct Field {
    pub(crate) docs: Vec<Attribute>,
    pub(crate) ident: Ident,
    pub(crate) role: Role,
    /// Its position among the fields of its role, which for an attribute is its slot.
    pub(crate) index: usize,
    pub(crate) arity: Arity,
    /// What implements `TypeConstraint` or `AttrValue`.
    pub(crate) ty: TokenStream,
    pub(crate) class: Class,
    /// The property that holds an attribute, or the lengths of a nested operand.
    pub(crate) property: String,
    pub(crate) default: Option<Expr>,
    /// Whether no builder takes it.
    pub(crate) set_only: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Operand,
    Result,
    Attribute,
    Region,
    Successor,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arity {
    One,
    Optional,
    Variadic,
    Nested,
}

/// What the macro knows about a field's Rust type from its name.
pub(crate) enum Class {
    /// Nothing: it is defined elsewhere.
    Foreign,
    /// The constraint `Any`.
    Unconstrained,
    /// A constraint that only this expression of `cx` meets.
    OnlyType(TokenStream),
    /// The attribute type `Unit`.
    Flag,
    /// The attribute type `Attr`.
    AnyAttr,
    /// An attribute type whose values are of that type.
    Owned,
    /// An attribute type whose values are `&str`.
    Text,
    /// An attribute type `[T]`, whose values are slices of this.
    List(TokenStream),
}

impl Role {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Operand => "operand",
            Self::Result => "result",
            Self::Attribute => "attribute",
            Self::Region => "region",
            Self::Successor => "successor",
        }
    }
}

impl Field {
    pub(crate) fn name(&self) -> String {
        plain(&self.ident)
    }

    /// Such as "operand `lhs`".
    pub(crate) fn describe(&self) -> String {
        format!("{} `{}`", self.role.noun(), self.name())
    }

    pub(crate) fn is_value(&self) -> bool {
        matches!(self.role, Role::Operand | Role::Result)
    }

    pub(crate) fn is_list(&self) -> bool {
        matches!(self.arity, Arity::Variadic | Arity::Nested)
    }

    pub(crate) fn is_flag(&self) -> bool {
        matches!(self.class, Class::Flag)
    }

    /// Whether there is always exactly one, stored in the IR.
    pub(crate) fn is_required(&self) -> bool {
        self.arity == Arity::One && self.default.is_none() && !self.is_flag()
    }
}

impl Op {
    pub(crate) fn fields(&self, role: Role) -> impl Iterator<Item = &Field> + Clone {
        self.fields.iter().filter(move |field| field.role == role)
    }

    /// Whether the lengths of its operands or results are stored, since more than one of them varies.
    pub(crate) fn has_segments(&self, role: Role) -> bool {
        self.fields(role).filter(|field| field.arity != Arity::One).count() > 1
    }

    /// The properties that hold lengths. Their slots follow those of the attributes.
    pub(crate) fn length_properties(&self) -> Vec<&str> {
        let nested = self.fields.iter().filter(|field| field.arity == Arity::Nested);
        let segments = [(Role::Operand, OPERAND_SEGMENTS), (Role::Result, RESULT_SEGMENTS)];
        let segments = segments.into_iter().filter(|&(role, _)| self.has_segments(role));
        nested.map(|field| field.property.as_str()).chain(segments.map(|(_, name)| name)).collect()
    }

    /// The slot of one of the [`length_properties`](Self::length_properties).
    pub(crate) fn length_slot(&self, property: &str) -> Option<usize> {
        let position = self.length_properties().iter().position(|&name| name == property)?;
        Some(self.fields(Role::Attribute).count() + position)
    }

    /// The position of an operand or result among the operands followed by the results.
    pub(crate) fn value_group(&self, field: &Field) -> usize {
        field.index + if field.role == Role::Result { self.fields(Role::Operand).count() } else { 0 }
    }
}

pub(crate) const OPERAND_SEGMENTS: &str = "operandSegmentSizes";
pub(crate) const RESULT_SEGMENTS: &str = "resultSegmentSizes";

/// A type or an attribute.
pub(crate) struct Parametric {
    pub(crate) docs: Vec<Attribute>,
    pub(crate) ident: Ident,
    pub(crate) is_type: bool,
    pub(crate) interfaces: Vec<Expr>,
    pub(crate) is_recursive: bool,
    pub(crate) mnemonic: String,
    pub(crate) fields: Vec<Field>,
    pub(crate) format: Option<LitStr>,
    pub(crate) hooks: Hooks,
}

/// An enum, or a set of flags.
pub(crate) struct Enum {
    pub(crate) docs: Vec<Attribute>,
    pub(crate) ident: Ident,
    pub(crate) storage: Storage,
    /// What stands between two flags. An enum has none.
    pub(crate) separator: Option<String>,
    pub(crate) cases: Vec<Case>,
}

pub(crate) enum Storage {
    /// An integer attribute, whose type is this constant of `Type`.
    Integer(Ident),
    /// An attribute of the dialect, with this mnemonic.
    Attr(String),
}

pub(crate) struct Case {
    pub(crate) docs: Vec<Attribute>,
    pub(crate) ident: Ident,
    pub(crate) value: i64,
    pub(crate) keyword: String,
}

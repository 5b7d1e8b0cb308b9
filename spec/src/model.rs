//! Dialects, ops, types and attributes. Parts of one op or type refer to each other by position in its fields.

use crate::{Expr, Form};

/// The facts that hold for every op of a kind, as `dialect!` spells them.
pub const TRAITS: &[&str] = &[
    "no_effects",
    "pure",
    "reads",
    "writes",
    "allocates",
    "frees",
    "recursive_effects",
    "commutative",
    "constant",
    "terminator",
    "isolated",
    "graph_regions",
    "no_terminator",
    "single_block",
    "symbol",
    "symbol_table",
    "leads_block",
    "elementwise",
];

/// How many fields an op may have, since slots and groups are numbered in a byte.
pub const MAX_FIELDS: usize = 200;

/// Two gaps that a user can fill.
pub const NATIVE_VERIFIER: &str = "the verifier is C++";
pub const NATIVE_FOLDER: &str = "the folder is C++";

pub const OPERAND_SEGMENTS: &str = "operandSegmentSizes";
pub const RESULT_SEGMENTS: &str = "resultSegmentSizes";

#[derive(Clone, Debug, Default)]
pub struct Dialect {
    pub name: String,
    pub summary: String,
    /// Whether it may have more in it than is listed here.
    pub is_open: bool,
    pub ops: Vec<Op>,
    pub parametrics: Vec<Parametric>,
}

#[derive(Clone, Debug, Default)]
pub struct Op {
    /// With the dialect's name.
    pub name: String,
    /// What its author calls it in code.
    pub ident: String,
    pub summary: String,
    /// Some of [`TRAITS`].
    pub traits: Vec<&'static str>,
    pub fields: Vec<Field>,
    /// The roles whose lengths are stored. Where they are not, all fields that vary are equally long.
    pub segments: Vec<Role>,
    /// Each entry lists fields of equal type.
    pub same_types: Vec<Vec<usize>>,
    pub rules: Vec<Rule>,
    pub checks: Vec<Check>,
    pub interfaces: Vec<Interface>,
    pub syntax: Syntax,
    /// The op that ends each region where the text leaves that out.
    pub implicit_terminator: Option<String>,
    pub default_dialect: Option<String>,
    /// Whether its results are printed under the names of their fields.
    pub names_results: bool,
    /// Whether the generic form writes its properties among its attributes.
    pub properties_as_attributes: bool,
    /// What its definition has that this model lacks, such as "the verifier, which is C++".
    pub gaps: Vec<String>,
}

/// Where the custom form of an op, a type or an attribute comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Syntax {
    /// It has none.
    #[default]
    None,
    Format(String),
    /// Code in the language of its definition.
    Native,
}

/// The type of `target` follows from `inputs`.
#[derive(Clone, Debug)]
pub struct Rule {
    pub target: usize,
    pub inputs: Vec<usize>,
    pub value: Expr,
}

/// Something that holds of a valid op.
#[derive(Clone, Debug)]
pub struct Check {
    pub holds: Expr,
    /// The error if it does not.
    pub message: String,
}

/// What generic code may know of an op. The strings name its fields.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Interface {
    Function {
        signature: String,
    },
    Call {
        callee: String,
        arguments: String,
    },
    Branch {
        forwarded: Vec<String>,
    },
    RegionBranch {
        forwarded: Option<String>,
    },
    Return {
        forwarded: String,
    },
    /// The attribute names a symbol that must exist.
    SymbolUser {
        reference: String,
    },
    /// All of its effects, each with the operand or result that it is on.
    Effects(Vec<(Effect, String)>),
    Speculatable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Read,
    Write,
    Allocate,
    Free,
}

/// An operand, result, attribute, region or successor of an op, or a parameter of a type or attribute.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub role: Role,
    /// Its position among the fields of its role, which for an attribute is its slot.
    pub index: usize,
    pub arity: Arity,
    /// The property that holds an attribute, or the lengths of a nested operand.
    pub property: String,
    /// What holds of an attribute, of each region, or of the type of each value.
    pub constraint: Expr,
    /// The constraint in words, which complete "must be".
    pub expected: String,
    /// The one type that meets the constraint.
    pub only_type: Option<Expr>,
    /// How a format writes an attribute, or the type of a value.
    pub form: Form,
    /// What an attribute is when it is not set.
    pub default: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Operand,
    Result,
    Attribute,
    Region,
    Successor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    One,
    Optional,
    Variadic,
    /// A list of lists.
    Nested,
}

/// The name of a dialect's type or attribute.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    pub is_type: bool,
    pub dialect: String,
    pub mnemonic: String,
}

/// A type or an attribute.
#[derive(Clone, Debug)]
pub struct Parametric {
    pub name: Name,
    /// What its author calls it in code.
    pub ident: String,
    pub summary: String,
    pub fields: Vec<Field>,
    pub checks: Vec<Check>,
    pub syntax: Syntax,
    /// Whether it is printed through an alias that is named for its mnemonic.
    pub has_alias: bool,
    /// What its definition has that this model lacks.
    pub gaps: Vec<String>,
}

impl Role {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Operand => "operand",
            Self::Result => "result",
            Self::Attribute => "attribute",
            Self::Region => "region",
            Self::Successor => "successor",
        }
    }
}

impl Effect {
    /// The one of [`TRAITS`] that allows it.
    pub fn as_trait(self) -> &'static str {
        match self {
            Self::Read => "reads",
            Self::Write => "writes",
            Self::Allocate => "allocates",
            Self::Free => "frees",
        }
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}.{}", if self.is_type { '!' } else { '#' }, self.dialect, self.mnemonic)
    }
}

impl Field {
    /// One value or attribute of any kind.
    pub fn new(name: &str, role: Role) -> Self {
        Self {
            name: name.to_owned(),
            role,
            index: 0,
            arity: Arity::One,
            property: name.to_owned(),
            constraint: Expr::Bool(true),
            expected: String::new(),
            only_type: None,
            form: Form::ANY,
            default: None,
        }
    }

    /// Numbers it, and puts it after `fields`.
    pub fn add_to(mut self, fields: &mut Vec<Self>) {
        self.index = fields.iter().filter(|other| other.role == self.role).count();
        fields.push(self);
    }

    /// Such as "operand `lhs`".
    pub fn describe(&self) -> String {
        format!("{} `{}`", self.role.noun(), self.name)
    }

    pub fn is_value(&self) -> bool {
        matches!(self.role, Role::Operand | Role::Result)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.arity, Arity::Variadic | Arity::Nested)
    }

    pub fn is_flag(&self) -> bool {
        matches!(self.form, Form::Flag)
    }

    /// Whether there is always exactly one, stored in the IR.
    pub fn is_required(&self) -> bool {
        self.arity == Arity::One && self.default.is_none() && !self.is_flag()
    }
}

impl Op {
    pub fn fields(&self, role: Role) -> impl Iterator<Item = &Field> + Clone {
        self.fields.iter().filter(move |field| field.role == role)
    }

    /// The position of the field called `name`.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }

    /// The operands and the results, as far as more than one of them varies in length.
    pub fn roles_with_several_lists(&self) -> Vec<Role> {
        let varying = |role| self.fields(role).filter(|field| field.arity != Arity::One).count();
        [Role::Operand, Role::Result].into_iter().filter(|&role| varying(role) > 1).collect()
    }

    pub fn has_segments(&self, role: Role) -> bool {
        self.segments.contains(&role)
    }

    /// The properties that hold lengths. Their slots follow those of the attributes.
    pub fn length_properties(&self) -> Vec<&str> {
        let nested = self.fields.iter().filter(|field| field.arity == Arity::Nested);
        let segments = [(Role::Operand, OPERAND_SEGMENTS), (Role::Result, RESULT_SEGMENTS)];
        let segments = segments.into_iter().filter(|&(role, _)| self.has_segments(role));
        nested.map(|field| field.property.as_str()).chain(segments.map(|(_, name)| name)).collect()
    }

    /// The slot of one of the [`length_properties`](Self::length_properties).
    pub fn length_slot(&self, property: &str) -> Option<usize> {
        let position = self.length_properties().iter().position(|&name| name == property)?;
        Some(self.fields(Role::Attribute).count() + position)
    }

    /// The position of an operand or result among the operands followed by the results.
    pub fn value_group(&self, field: &Field) -> usize {
        field.index + if field.role == Role::Result { self.fields(Role::Operand).count() } else { 0 }
    }
}

//! A dialect as it is declared: the model of `unbraid_spec`, with the Rust code that goes with each part.
//!
//! Once parsing returns one, every name in it is resolved.

use std::ops::{Deref, DerefMut};

use proc_macro2::TokenStream;
use syn::{Attribute, Expr, Ident, LitStr, ReturnType};
use unbraid_spec as spec;
pub(crate) use unbraid_spec::format::Flavor;
pub(crate) use unbraid_spec::{Arity, OPERAND_SEGMENTS, RESULT_SEGMENTS, Role};

pub(crate) struct Dialect {
    pub(crate) docs: Vec<Attribute>,
    pub(crate) name: String,
    pub(crate) open: bool,
    pub(crate) replaceable: bool,
    pub(crate) flavor: Flavor,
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
    pub(crate) spec: spec::Op,
    /// Constants of `Traits`.
    pub(crate) traits: Vec<Ident>,
    pub(crate) open: bool,
    /// In declared order, so the results are last.
    pub(crate) fields: Vec<Field>,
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
    pub(crate) spec: spec::Field,
    /// What implements `TypeConstraint` or `AttrValue`.
    pub(crate) ty: TokenStream,
    pub(crate) class: Class,
    pub(crate) default: Option<Expr>,
    /// Whether no builder takes it.
    pub(crate) set_only: bool,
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

macro_rules! views {
    ($($item:ident)*) => {$(
        impl Deref for $item {
            type Target = spec::$item;

            fn deref(&self) -> &spec::$item {
                &self.spec
            }
        }

        impl DerefMut for $item {
            fn deref_mut(&mut self) -> &mut spec::$item {
                &mut self.spec
            }
        }
    )*};
}

views!(Op Field);

/// The model's stand-in for Rust code, which only the compiler will run.
pub(crate) fn rust_code() -> spec::Expr {
    spec::Expr::native("Rust")
}

impl Field {
    pub(crate) fn name(&self) -> &str {
        &self.spec.name
    }

    pub(crate) fn set_default(&mut self, default: Option<Expr>) {
        self.spec.default = default.as_ref().map(|_| rust_code());
        self.default = default;
    }

    pub(crate) fn set_class(&mut self, class: Class) {
        self.spec.only_type = matches!(class, Class::OnlyType(_)).then(rust_code);
        self.spec.form = match class {
            Class::Flag => spec::Form::Flag,
            Class::AnyAttr => spec::Form::ANY,
            Class::List(_) => spec::Form::List(Box::new(spec::Form::ANY)),
            _ => spec::Form::Native(String::new()),
        };
        self.class = class;
    }
}

impl Op {
    pub(crate) fn fields(&self, role: Role) -> impl Iterator<Item = &Field> + Clone {
        self.fields.iter().filter(move |field| field.role == role)
    }

    /// Completes the model, once the fields are resolved.
    pub(crate) fn finish(&mut self) {
        let rule = |rule: &Rule| {
            let inputs = rule.inputs.iter().map(|&(input, _)| input).collect();
            spec::Rule { target: rule.target, inputs, value: rust_code() }
        };
        self.spec.rules = self.rules.iter().map(rule).collect();
        self.spec.fields = self.fields.iter().map(|field| field.spec.clone()).collect();
        self.spec.segments = self.spec.roles_with_several_lists();
    }
}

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

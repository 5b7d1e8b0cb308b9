//! The constraints of operands and results, and the rules for their types, in Rust.

use unbraid_spec::{Arity, Class, Expr, Field, Form, Function as F, Op, Start};

use super::Writer;

const SINGLE_TYPES: [&str; 10] = ["I1", "I8", "I16", "I32", "I64", "Index", "F16", "BF16", "F32", "F64"];

const FAMILIES: [(Class, &str); 8] = [
    (Class::IntegerType, "Integer"),
    (Class::FloatType, "Float"),
    (Class::Complex, "Complex"),
    (Class::Tuple, "Tuple"),
    (Class::Function, "Function"),
    (Class::Vector, "Vector"),
    (Class::Tensor, "Tensor"),
    (Class::MemRef, "MemRef"),
];

fn single_type(text: &str) -> Option<&'static str> {
    SINGLE_TYPES.into_iter().find(|name| name.to_lowercase() == text)
}

/// Rust for the scalar type that `text` spells.
pub(super) fn constant_type(text: &str) -> Option<String> {
    if let Some(name) = single_type(text) {
        return Some(format!("unbraid::ir::Type::{}", name.to_uppercase()));
    }
    let (sign, width) = text.split_once('i')?;
    let width: u16 = width.parse().ok()?;
    let signedness = match sign {
        "" => return Some(format!("unbraid::ir::Type::integer(cx, {width})")),
        "s" => "Signed",
        "u" => "Unsigned",
        _ => return None,
    };
    let kind = format!(
        "unbraid::ir::TypeKind::Integer {{ width: {width}, signedness: unbraid::ir::Signedness::{signedness} }}"
    );
    Some(format!("unbraid::ir::Type::new(cx, {kind})"))
}

/// Whether all that meets `constraint` is of `class`.
pub(super) fn implies(constraint: &Expr, class: &Class) -> bool {
    match constraint {
        Expr::Is(found, subject) => found == class && **subject == Expr::It,
        Expr::Call(F::All, parts) => parts.iter().any(|part| implies(part, class)),
        Expr::Call(F::Any, parts) => parts.iter().all(|part| implies(part, class)),
        _ => false,
    }
}

/// The op that a rule is written for, with the Rust names of its fields.
#[derive(Clone, Copy)]
pub(super) struct Context<'c> {
    pub(super) op: &'c Op,
    pub(super) names: &'c [String],
}

impl Writer<'_> {
    /// The declared type that the values of `field` have.
    pub(super) fn declared_type(&self, field: &Field) -> Option<&super::Declared<'_>> {
        if let Form::Stripped(name) = &field.form {
            self.declared.get(name).filter(|_| name.is_type)
        } else {
            None
        }
    }

    /// The narrowest constraint of `dialect!` that accepts all that `field` does, and whether it has one type.
    pub(super) fn constraint(&self, field: &Field) -> (&str, bool) {
        if let Some(declared) = self.declared_type(field) {
            return (&declared.ident, declared.parameters.is_empty());
        }
        let single = if let Some(Expr::Type(text)) = &field.only_type { single_type(text) } else { None };
        let family =
            FAMILIES.iter().find(|(class, _)| implies(&field.constraint, class)).map(|&(_, name)| name);
        (single.or(family).unwrap_or("Any"), single.is_some())
    }

    /// The closure of `infer type(target)`.
    pub(super) fn rule(
        &self,
        context: Context<'_>,
        target: &Field,
        inputs: &[usize],
        value: &Expr,
    ) -> Option<String> {
        let body = match value {
            _ if target.arity == Arity::One => self.ty(context, value, None)?,
            Expr::With(pair) if target.arity == Arity::Variadic => {
                self.parameter(context, &pair[1], Some(&self.ty(context, &pair[0], None)?), true)?
            }
            _ => return None,
        };
        let context_name = if body.contains("cx") { "cx" } else { "_" };
        let parameters: Vec<_> =
            [context_name].into_iter().chain(inputs.iter().map(|&it| context.names[it].as_str())).collect();
        let body = match body.strip_suffix('?') {
            Some(optional) => optional.to_owned(),
            None if body.contains('?') => format!("Some({body})"),
            None => body,
        };
        Some(format!("|{}| {body}", parameters.join(", ")))
    }

    /// Rust for a `Type`, where `it` is that for the subject.
    fn ty(&self, context: Context<'_>, expr: &Expr, it: Option<&str>) -> Option<String> {
        let ty = |expr| self.ty(context, expr, it);
        Some(match expr {
            Expr::It => it?.to_owned(),
            Expr::Type(text) => constant_type(text)?,
            &Expr::Field(position) => {
                let field = Some(&context.op.fields[position])
                    .filter(|it| it.is_value() && it.arity == Arity::One)?;
                let name = &context.names[position];
                if self.declared_type(field).is_some() {
                    format!("unbraid::ir::Type::from({name})")
                } else {
                    name.clone()
                }
            }
            Expr::With(pair) => self.ty(context, &pair[1], Some(&ty(&pair[0])?))?,
            Expr::Parameter(..) => self.parameter(context, expr, it, false)?,
            Expr::Make(name, arguments) => {
                let declared = self
                    .declared
                    .get(&**name)
                    .filter(|it| name.is_type && it.parameters.len() == arguments.len())?;
                let fields = declared.spec.fields.iter().zip(arguments.iter());
                let arguments = fields
                    .map(|(field, it)| Some(format!(", {}", ty(it).filter(|_| holds_type(field, false))?)));
                format!(
                    "unbraid::ir::Type::from({}::new(cx{}))",
                    declared.ident,
                    arguments.collect::<Option<String>>()?
                )
            }
            Expr::Call(function, arguments) => match (function, &arguments[..]) {
                (F::TypeOf, [of]) => ty(of)?,
                (F::Element, [of]) => format!("{}.element(cx)?", ty(of)?),
                (F::ElementOrSelf, [of]) => format!("{}.element_or_self(cx)", ty(of)?),
                (F::WithElement, [of, element]) => format!("{}.with_element(cx, {})", ty(of)?, ty(element)?),
                (F::VectorType, [Expr::Call(F::List, shape), element]) => {
                    let sizes = shape
                        .iter()
                        .map(|it| if let &Expr::Integer(size @ 1..) = it { Some(size) } else { None });
                    format!(
                        "unbraid::ir::Type::vector(cx, &{:?}, {})",
                        sizes.collect::<Option<Vec<_>>>()?,
                        ty(element)?
                    )
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    /// Rust for a parameter that is a type, or a list of them.
    fn parameter(
        &self,
        context: Context<'_>,
        expr: &Expr,
        it: Option<&str>,
        is_list: bool,
    ) -> Option<String> {
        let Expr::Parameter(name, position, of) = expr else { return None };
        let declared = self
            .declared
            .get(&**name)
            .filter(|it| name.is_type && holds_type(&it.spec.fields[*position], is_list))?;
        let (of, getter) = (self.ty(context, of, it)?, &declared.parameters[*position]);
        let mut typed = context.op.fields.iter().zip(context.names).filter(|(field, name)| {
            self.declared_type(field).is_some_and(|it| it.ident == declared.ident)
                && of == format!("unbraid::ir::Type::from({name})")
        });
        Some(match typed.next() {
            Some((_, name)) => format!("{name}.{getter}(cx)"),
            None => format!("{of}.cast::<{}>(cx)?.{getter}(cx)", declared.ident),
        })
    }
}

fn holds_type(parameter: &Field, is_list: bool) -> bool {
    let form = match &parameter.form {
        Form::List(item) if is_list => item,
        form if !is_list => form,
        _ => return false,
    };
    parameter.is_required() && matches!(form, Form::Full(Start::Type))
}

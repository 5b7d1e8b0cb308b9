//! The Rust kind of each attribute and parameter, and the enums and numbers that those need.

use unbraid_spec::names::is_keyword;
use unbraid_spec::{Arity, Enum, Expr, Field, Form, Function as F, Quoting, Start};

use super::Writer;
use super::names::{Pool, comment, list};
use super::rules::constant_type;

pub(super) struct Kind {
    /// With its `Option`, which also stands in for a default that cannot be written.
    pub(super) ty: String,
    pub(super) default: Option<String>,
    /// Whether the definition has a shorter form for it, which this kind does not read.
    pub(super) is_full_only: bool,
}

fn can_declare(of: &Enum) -> bool {
    let is_new = |(position, case): (usize, &unbraid_spec::Case)| {
        let fits = of.width == 64 || (0..1 << of.width).contains(&case.value);
        let is_misnamed = of.separator.is_some() && case.value != 0 && case.keyword == "none";
        let is_repeated =
            of.cases[..position].iter().any(|it| it.value == case.value || it.keyword == case.keyword);
        is_keyword(&case.keyword) && fits && !is_misnamed && !is_repeated
    };
    let is_separated = of.separator.as_deref().is_none_or(|it| matches!(it.trim(), "," | "|"));
    matches!(of.width, 8 | 16 | 32 | 64)
        && is_separated
        && !of.cases.is_empty()
        && of.cases.iter().enumerate().all(is_new)
}

/// The text of the type of a number that is written without it.
fn number_type(form: &Form) -> Option<&str> {
    let Form::Untyped(Start::Number, Expr::Type(text)) = form else { return None };
    constant_type(text).map(|_| &**text)
}

/// Whether its kind writes an attribute of this form so that MLIR reads it.
pub(super) fn has_syntax(form: &Form, is_parameter: bool) -> bool {
    match form {
        Form::Native(_) | Form::Maybe(_) | Form::Between(..) => false,
        Form::Untyped(Start::Number, _) => number_type(form).is_some(),
        Form::Enum(of, quoting) => can_declare(of) && (of.separator.is_none() || *quoting == Quoting::Never),
        Form::List(item) => {
            is_parameter
                && matches!(**item, Form::Full(_) | Form::Stripped(_) | Form::Integer { width: 32 | 64, .. })
        }
        _ => true,
    }
}

impl Writer<'_> {
    pub(super) fn kind(&mut self, field: &Field, is_parameter: bool) -> Kind {
        let (ty, is_full_only) = match self.exact_kind(field, is_parameter) {
            Some(ty) => (ty, false),
            None => (full_kind(&field.form, is_parameter).to_owned(), true),
        };
        let default = field.default.as_ref().and_then(|default| self.default(&field.form, &ty, default));
        let may_be_absent = field.arity == Arity::Optional || field.default.is_some() && default.is_none();
        let ty = if may_be_absent && ty != "Unit" { format!("Option<{ty}>") } else { ty };
        Kind { ty, default, is_full_only }
    }

    fn exact_kind(&mut self, field: &Field, is_parameter: bool) -> Option<String> {
        let is = |class| super::rules::implies(&field.constraint, &class);
        Some(match &field.form {
            Form::Flag if field.default.is_none() => "Unit".to_owned(),
            Form::SymbolName => "SymbolName".to_owned(),
            Form::Full(Start::Bool) => "bool".to_owned(),
            Form::Full(Start::Type) => "Type".to_owned(),
            Form::Full(_) if is(unbraid_spec::Class::FlatSymbolRef) => "Symbol".to_owned(),
            // In a type's format a list has no brackets, which an array has.
            Form::Full(_) if is(unbraid_spec::Class::Array) && !is_parameter => "[Attr]".to_owned(),
            Form::Untyped(Start::Token(_), _) => "str".to_owned(),
            Form::Full(_) | Form::Untyped(Start::Any, _) => "Attr".to_owned(),
            Form::Untyped(..) => match number_type(&field.form)? {
                text @ ("i8" | "i16" | "i32" | "i64" | "f32" | "f64") => text.to_owned(),
                text => self.number(text),
            },
            Form::Dense(Expr::Type(text)) if matches!(&**text, "i32" | "i64") && !is_parameter => {
                format!("[{text}]")
            }
            &Form::Integer { width, is_signed } => format!("{}{width}", if is_signed { 'i' } else { 'u' }),
            Form::Enum(of, _) if can_declare(of) => self.enumeration(of).1.clone(),
            Form::Stripped(name) if !name.is_type => self.declared.get(name)?.ident.clone(),
            Form::List(item) if is_parameter => match **item {
                Form::Integer { width, .. } => format!("[i{width}]"),
                Form::Full(_) => full_kind(&field.form, true).to_owned(),
                _ => return None,
            },
            _ => return None,
        })
    }

    fn default(&mut self, form: &Form, ty: &str, value: &Expr) -> Option<String> {
        match (form, value) {
            (_, Expr::Call(F::NumberAttr, parts)) => self.default(form, ty, parts.get(1)?),
            (Form::Enum(of, _), Expr::Integer(number)) if can_declare(of) => {
                let (_, ident, cases) = self.enumeration(of);
                Some(format!("{ident}::{}", cases[of.cases.iter().position(|case| case.value == *number)?]))
            }
            (_, Expr::Bool(truth)) if ty == "bool" => Some(truth.to_string()),
            (_, Expr::Text(text)) if ty == "str" => Some(format!("{text:?}")),
            (_, Expr::Float(number)) if matches!(ty, "f32" | "f64") && number.abs() < 1e38 => {
                Some(format!("{number:?}"))
            }
            (_, &Expr::Integer(number)) => {
                let width: u32 = ty.strip_prefix(['i', 'u'])?.parse().ok()?;
                let (half, number) = (1_i128 << (width - 1), i128::from(number));
                let range = if ty.starts_with('i') { -half..half } else { 0..2 * half };
                range.contains(&number).then(|| number.to_string())
            }
            _ => None,
        }
    }

    /// The enum with its Rust name and those of its cases. It is declared when it is first needed.
    fn enumeration(&mut self, of: &Enum) -> &(Enum, String, Vec<String>) {
        let position = self.enums.iter().position(|(known, ..)| known == of).unwrap_or_else(|| {
            let (mut pool, is_flags) = (Pool::default(), of.separator.is_some());
            let cases = of.cases.iter().map(|it| {
                if is_flags && it.value == 0 { "NONE".to_owned() } else { pool.case(&it.ident, is_flags) }
            });
            self.enums.push((of.clone(), self.items.item(&of.ident, ""), cases.collect()));
            self.enums.len() - 1
        });
        &self.enums[position]
    }

    pub(super) fn enum_items(&self) -> String {
        let item = |(of, ident, names): &(Enum, String, Vec<String>)| {
            let cases = of
                .cases
                .iter()
                .zip(names)
                .map(|(case, name)| format!("{name} = {} {:?}", case.value, case.keyword));
            let keyword =
                of.separator.as_ref().map_or("enum".to_owned(), |it| format!("#[separator = {it:?}]\nflags"));
            let cases = list("{", " ", &cases.collect::<Vec<_>>(), "}", ident.len() + 12);
            format!("\n{}{keyword} {ident}: i{} {cases}\n", comment("///", &of.summary), of.width)
        };
        self.enums.iter().map(item).collect()
    }

    /// The kind of a number of a type that Rust has no name for.
    fn number(&mut self, ty: &str) -> String {
        if self.numbers.iter().all(|(known, _)| known != ty) {
            self.numbers.push((ty.to_owned(), self.items.item(ty, "Number")));
        }
        self.numbers.iter().filter(|(known, _)| known == ty).map(|(_, ident)| ident.as_str()).collect()
    }

    pub(super) fn number_items(&self) -> String {
        let item = |(text, ident): &(String, String)| {
            let (value, read, make) =
                if text.contains('f') { ("f64", "as_f64", "float") } else { ("i64", "as_i64", "integer") };
            let ty = constant_type(text).unwrap_or_default();
            let context = if ty.contains("cx") { "\n        let cx = parser.context();" } else { "" };
            format!(
                "
/// A number of type `{text}`, which a format writes without that type.
#[derive(Clone, Copy, Debug)]
pub enum {ident} {{}}

impl unbraid::ir::AttrValue for {ident} {{
    type Value<'a> = {value};

    const EXPECTED: &'static str = \"a number of type `{text}`\";

    fn from_attr(cx: &unbraid::ir::Context, attr: unbraid::ir::Attr) -> Option<{value}> {{
        attr.{read}(cx).filter(|_| attr.ty(cx) == Some({ty}))
    }}

    fn to_attr(cx: &unbraid::ir::Context, value: {value}) -> unbraid::ir::Attr {{
        unbraid::ir::Attr::{make}(cx, {ty}, value)
    }}

    fn parse(parser: &mut unbraid::ir::text::Parser<'_>) -> unbraid::ir::Result<unbraid::ir::Attr> {{{context}
        parser.attribute_of_type({ty})
    }}

    fn print(printer: &mut unbraid::ir::text::Printer<'_>, attr: unbraid::ir::Attr) {{
        printer.attribute_without_type(attr);
    }}
}}
"
            )
        };
        self.numbers.iter().map(item).collect()
    }
}

/// The kind that holds any attribute of this form, and writes it in full.
fn full_kind(form: &Form, is_parameter: bool) -> &'static str {
    let is_type = |form: &Form| {
        matches!(form, Form::Full(Start::Type)) || matches!(form, Form::Stripped(name) if name.is_type)
    };
    match form {
        Form::List(item) if is_parameter => {
            if is_type(item) {
                "[Type]"
            } else {
                "[Attr]"
            }
        }
        _ if is_type(form) => "Type",
        _ => "Attr",
    }
}

//! `TypeDef` and `AttrDef`.

use std::sync::Arc;

use unbraid_spec::{Arity, Expr, Field, Form, Function as F, Name, Parametric, Quoting, Role, Start, Syntax};

use super::Reader;
use super::catalog::{Entity, read_enum};
use super::dump::{Argument, Record};
use super::fields::{argument_of, is_case};

impl<'a> Reader<'a> {
    pub(super) fn parametric(&mut self, record: Record<'a>, name: Name) -> Parametric {
        let mut fields = Vec::new();
        record.dag("parameters").for_each(|argument| self.parameter(record, &argument).add_to(&mut fields));
        let has_own_type = record
            .dag("parameters")
            .any(|it| it.record.is_some_and(|it| it.is("AttributeSelfTypeParameter")));
        let syntax = match super::syntax(record) {
            Syntax::None if fields.is_empty() => Syntax::Format(String::new()),
            Syntax::None => Syntax::Native,
            // Text keeps the `: type` that follows such an attribute.
            _ if has_own_type => Syntax::Native,
            syntax => syntax,
        };
        Parametric {
            name,
            ident: record.text("cppClassName").to_owned(),
            summary: record.text("summary").to_owned(),
            fields,
            checks: Vec::new(),
            syntax,
            has_alias: record.bit("genMnemonicAlias"),
            gaps: Vec::from_iter(
                record.bit("genVerifyDecl").then(|| unbraid_spec::NATIVE_VERIFIER.to_owned()),
            ),
        }
    }

    fn parameter(&mut self, owner: Record<'a>, argument: &Argument<'a>) -> Field {
        let mut field = Field::new(argument.name, Role::Attribute);
        let text = |key| argument.record.map_or("", |record| record.text(key));
        let written =
            [argument.text, text("cppType"), text("storageType")].into_iter().find(|it| !it.is_empty());
        let written = written.unwrap_or_default();
        let optional = argument_of(written, "optional");
        let (ty, is_enum) =
            (optional.unwrap_or(written), argument.record.is_some_and(|it| it.is("EnumParameter")));
        let known = match (owner.child("enum"), self.scope.catalog.find(self.scope.namespace, ty)) {
            (Some(of), _) if is_enum => Some(Arc::new(read_enum(of))),
            (_, Some(Entity::Enum(of, _))) if is_enum => Some(of.clone()),
            _ => None,
        };
        let known = match known {
            Some(of) if !text("parser").is_empty() => {
                Some((Form::Enum(of.clone(), Quoting::Never), is_case(&of)))
            }
            _ if text("parser").is_empty() => self.plain_data(ty, 0),
            _ => None,
        };
        (field.form, field.constraint) = known.unwrap_or((Form::Native(ty.to_owned()), Expr::Bool(true)));
        field.expected = format!("a `{}`", ty.trim_start_matches("::"));
        if let Some(constraint) = argument.record.filter(|it| it.is("Constraint") && !it.is("AttrOrTypeDef"))
            && matches!(field.form, Form::Full(_) | Form::Stripped(_))
        {
            field.constraint = self.predicate(constraint);
            field.expected = constraint.text("summary").to_owned();
        }
        let default = text("defaultValue");
        let is_blank = default.ends_with("()") && !default.contains('.')
            || matches!(default, "{}" | "nullptr" | "std::nullopt");
        match blank(&field.form).filter(|_| optional.is_none()) {
            _ if default.is_empty() => {}
            Some(blank) if is_blank => field.default = Some(blank),
            _ if is_blank => field.arity = Arity::Optional,
            _ => field.default = Some(self.scope.read(default)),
        }
        if ty.ends_with("BoolAttr") && is_blank {
            (field.default, field.arity) = (None, Arity::Optional);
        }
        field
    }
}

/// What C++ makes of `T()`, unless that is null.
fn blank(form: &Form) -> Option<Expr> {
    Some(match form {
        Form::Integer { .. } | Form::Enum(..) => Expr::Integer(0),
        Form::Untyped(Start::Number, _) => Expr::Float(0.0),
        Form::Untyped(..) => Expr::Text("".into()),
        Form::Full(Start::Bool) => Expr::Bool(false),
        Form::List(_) => Expr::call(F::List, []),
        _ => return None,
    })
}

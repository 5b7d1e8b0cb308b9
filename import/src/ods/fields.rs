//! What a constraint of ODS says about an operand, a result, a region, an attribute or a property.

use std::sync::Arc;

use unbraid_spec::{Arity, Class, Enum, Expr, Field, Form, Function as F, Quoting, Role, Start};

use super::Reader;
use super::catalog::{Entity, read_enum};
use super::cpp::Known;
use super::cpp::builtin::{self, unqualified};
use super::dump::Record;

/// How deep lists may nest in a C++ type.
const MAX_WRAPPERS: usize = 4;

impl<'a> Reader<'a> {
    /// A field with no name yet. `role` is that of the list that it stands in.
    pub(super) fn field(&mut self, constraint: Record<'a>, role: Role) -> Field {
        let is_attribute = constraint.is("Attr") || constraint.is("Property");
        let role = if is_attribute && role == Role::Operand { Role::Attribute } else { role };
        if let Some(known) = self.templates.get(&(constraint.name, role.noun())) {
            return known.clone();
        }
        let mut field = Field::new("", role);
        match role {
            Role::Operand | Role::Result => self.value(&mut field, constraint),
            Role::Attribute if constraint.is("Property") => field = self.property(constraint),
            Role::Attribute => self.attribute(&mut field, constraint),
            Role::Region | Role::Successor => {
                let is_list = constraint.is("VariadicRegion") || constraint.is("VariadicSuccessor");
                field.arity = if is_list { Arity::Variadic } else { Arity::One };
                field.constraint = self.predicate(constraint);
            }
        }
        if field.expected.is_empty() {
            field.expected = expectation(constraint);
        }
        self.templates.insert((constraint.name, role.noun()), field.clone());
        field
    }

    fn value(&mut self, field: &mut Field, constraint: Record<'a>) {
        if constraint.is("VariadicOfVariadic") {
            (field.arity, field.property) = (Arity::Nested, constraint.text("segmentAttrName").to_owned());
        } else if constraint.is("Variadic") {
            field.arity = Arity::Variadic;
        } else if constraint.is("Optional") {
            field.arity = Arity::Optional;
        }
        let base = constraint.chain("baseType").find(|it| !it.is("Variadic") && !it.is("Optional"));
        let base = base.unwrap_or(constraint);
        field.constraint = self.predicate(constraint);
        field.expected = expectation(base);
        field.only_type = self.only_type(base);
        if let Some(Known::Listed(Entity::Parametric(name, _))) = self.scope.class(constraint.text("cppType"))
        {
            field.form = Form::Stripped((**name).clone());
        }
    }

    fn only_type(&self, constraint: Record<'a>) -> Option<Expr> {
        Some(constraint.text("builderCall")).filter(|code| !code.is_empty()).map(|code| self.scope.read(code))
    }

    fn attribute(&mut self, field: &mut Field, constraint: Record<'a>) {
        let base = constraint.chain("baseAttr").last().unwrap_or(constraint);
        let storage = constraint.text("storageType");
        field.form = match self.scope.class(storage) {
            _ if base.name == "UnitAttr" => Form::Flag,
            _ if base.name == "SymbolNameAttr" => Form::SymbolName,
            _ if base.is("EnumAttrInfo") => Form::Enum(Arc::new(read_enum(base)), Quoting::Several),
            Some(Known::Listed(Entity::Parametric(name, _))) => Form::Stripped((**name).clone()),
            Some(Known::Builtin(class)) => builtin::form(class),
            _ => Form::ANY,
        };
        let value_type = constraint.child("valueType").and_then(|ty| self.only_type(ty));
        if let (&Form::Full(start @ (Start::Any | Start::Number | Start::Token("\""))), Some(ty)) =
            (&field.form, value_type)
        {
            field.form = Form::Untyped(start, ty);
        }
        field.constraint = match &field.form {
            Form::Enum(of, _) if !constraint.chain("baseAttr").any(|it| it.is("ConfinedAttr")) => is_case(of),
            _ => self.predicate(constraint),
        };
        let default = constraint.text("defaultValue");
        if constraint.bit("isOptional") {
            // MLIR stores no default for an optional attribute, so there being none is a state of its own.
            field.arity = if field.is_flag() { Arity::One } else { Arity::Optional };
        } else if !default.is_empty() {
            field.default = Some(match field.form {
                Form::Enum(..) => self.scope.read(default),
                _ => self.scope.read(&constraint.text("constBuilderCall").replace("$0", default)),
            });
        }
    }

    /// A property is held as the attribute that the generic form shows for it.
    fn property(&mut self, record: Record<'a>) -> Field {
        let is_wrapper = |it: &Record<'_>| it.is("DefaultValuedProp") || it.is("ConfinedProp");
        let base = record.chain("baseProperty").find(|it| !is_wrapper(it)).unwrap_or(record);
        let (mut field, storage) = (Field::new("", Role::Attribute), base.text("storageType"));
        let optional = argument_of(storage, "optional").filter(|_| base.is("OptionalProp"));
        (field.form, field.constraint) = if base.is("_cls_UnitProp") || base.name == "UnitProp" {
            (
                Form::Flag,
                Expr::any([self.scope.test("::mlir::UnitAttr"), self.scope.test("::mlir::BoolAttr")]),
            )
        } else if let Some(of) = base.child("enum").filter(|_| !base.bit("storeInCustomAttribute")) {
            let quoting = if of.bit("printBitEnumQuoted") { Quoting::Several } else { Quoting::Never };
            let form = Form::Enum(Arc::new(read_enum(of)), quoting);
            let form = match base.text("mnemonic") {
                "" => form,
                word => Form::Between(vec![word.to_owned(), "<".to_owned()], Box::new(form), ">".to_owned()),
            };
            (form, if base.child("attrForm").is_some() { Expr::Bool(true) } else { is_case(&read_enum(of)) })
        } else if let Some((form, constraint)) = optional.and_then(|inner| self.plain_data(inner, 0)) {
            let form = if base.text("printer").contains("some<") {
                Form::Between(vec!["some".to_owned(), "<".to_owned()], Box::new(form), ">".to_owned())
            } else {
                form
            };
            (Form::Maybe(Box::new(form)), is_array_of(constraint))
        } else {
            match self.plain_data(storage, 0) {
                Some((Form::List(item), _)) if base.is("IntArrayProp") => {
                    let width = if let Form::Integer { width, .. } = *item { width } else { 1 };
                    let element = Expr::ty(&format!("i{width}"));
                    let test = Expr::It.then(F::Element).equals(element.clone());
                    (Form::Dense(element), Expr::all([Expr::It.is(Class::DenseArray), test]))
                }
                Some((form @ Form::List(_), test)) => {
                    (Form::Between(vec!["[".to_owned()], Box::new(form), "]".to_owned()), test)
                }
                Some(known) => known,
                None => (Form::Native(storage.to_owned()), Expr::Bool(true)),
            }
        };
        if optional.is_none() && record.chain("baseProperty").any(|it| it.is("ConfinedProp")) {
            field.constraint = Expr::all([field.constraint, self.predicate(record)]);
        }
        match record.text("defaultValue") {
            "" => field.arity = if let Form::Native(_) = field.form { Arity::Optional } else { Arity::One },
            "std::nullopt" => field.default = Some(Expr::call(F::List, [])),
            default => field.default = Some(self.scope.read(default)),
        }
        field
    }

    /// How a value of the C++ type `ty` is written, and what holds of the attribute that stands for it.
    pub(super) fn plain_data(&self, ty: &str, depth: usize) -> Option<(Form, Expr)> {
        let integer = |width, is_signed| (Form::Integer { width, is_signed }, is_integer(width));
        let builtin = |class| Some((builtin::form(class), builtin::test(class)?));
        if let Some(item) =
            ["ArrayRef", "SmallVector", "vector"].iter().find_map(|list| argument_of(ty, list))
        {
            let (form, test) = (depth < MAX_WRAPPERS).then(|| self.plain_data(item, depth + 1))??;
            return Some((Form::List(Box::new(form)), is_array_of(test)));
        }
        Some(match unqualified(ty) {
            "bool" => builtin("BoolAttr")?,
            "StringRef" | "string" => {
                (Form::Untyped(Start::Token("\""), Expr::ty("none")), builtin::test("StringAttr")?)
            }
            "float" => (Form::Untyped(Start::Number, Expr::ty("f32")), builtin::test("FloatAttr")?),
            "double" => (Form::Untyped(Start::Number, Expr::ty("f64")), builtin::test("FloatAttr")?),
            "int" => integer(32, true),
            "unsigned" | "unsigned int" => integer(32, false),
            "size_t" => integer(64, false),
            name @ ("int8_t" | "int16_t" | "int32_t" | "int64_t" | "uint8_t" | "uint16_t" | "uint32_t"
            | "uint64_t") => {
                integer(name.trim_matches(|c: char| !c.is_ascii_digit()).parse().ok()?, name.starts_with('i'))
            }
            _ => match self.scope.class(ty)? {
                Known::Builtin(class) => builtin(class)?,
                Known::Listed(Entity::Parametric(name, _)) => {
                    (Form::Stripped((**name).clone()), self.scope.test(ty))
                }
                Known::Listed(Entity::Enum(of, is_quoted)) => (
                    Form::Enum(of.clone(), if *is_quoted { Quoting::Several } else { Quoting::Never }),
                    is_case(of),
                ),
                Known::Listed(&Entity::Family { is_type }) => {
                    builtin(if is_type { "Type" } else { "Attribute" })?
                }
                Known::Listed(Entity::Op(_)) => return None,
            },
        })
    }
}

/// The `T` of `template<T>`.
pub(super) fn argument_of<'t>(ty: &'t str, template: &str) -> Option<&'t str> {
    unqualified(ty).strip_prefix(template)?.trim_start().strip_prefix('<')?.strip_suffix('>')
}

fn expectation(constraint: Record<'_>) -> String {
    let mut words = [constraint.text("summary"), constraint.text("cppType"), constraint.name].into_iter();
    words.find(|text| !text.is_empty()).unwrap_or_default().to_owned()
}

fn is_array_of(item: Expr) -> Expr {
    Expr::all([Expr::It.is(Class::Array), item.about_each(Expr::It)])
}

fn is_integer(width: u32) -> Expr {
    Expr::all([Expr::It.is(Class::Integer), Expr::It.then(F::TypeOf).equals(Expr::ty(&format!("i{width}")))])
}

pub(super) fn is_case(of: &Enum) -> Expr {
    let (number, values) = (Expr::It.then(F::Unsigned), of.cases.iter().map(|case| case.value));
    let is_valid = match of.separator {
        Some(_) => {
            let unused = Expr::Integer(!values.fold(0, |all, value| all | value));
            Expr::call(F::BitAnd, [number, unused]).equals(Expr::Integer(0))
        }
        None => Expr::call(F::Contains, [Expr::call(F::List, values.map(Expr::Integer)), number]),
    };
    Expr::all([is_integer(of.width), is_valid])
}

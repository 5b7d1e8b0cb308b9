//! The attributes and parameters of loaded dialects: what they accept, and how a format writes them.

use std::sync::Arc;

use unbraid_ir::support::{AttributeSyntax, Memo, PropertyDef, Stripped};
use unbraid_ir::text::{Parser, Printer};
use unbraid_ir::{Attr, Context, Int, Part, Result, Type};
use unbraid_spec::names::is_keyword;
use unbraid_spec::{Enum, Expr, Field, Form, Quoting, Start};

use super::evaluate::World;
use super::value::{Value, unsigned};
use super::{Linker, leak};

/// A [`Form`] with its names resolved.
pub(super) enum Written {
    Full(Start),
    Untyped(Start, &'static World, Expr),
    SymbolName,
    Stripped { kind: Stripped, is_type: bool },
    Dense(&'static World, Expr),
    Integer { width: u32, is_signed: bool },
    Enum(Arc<Enum>, Quoting),
    List(Box<Self>),
    Maybe(Box<Self>),
    Between(Vec<String>, Box<Self>, String),
}

impl Linker<'_> {
    /// An error is the C++ type that has its own syntax.
    pub(super) fn written(&self, form: &Form, is_qualified: bool) -> Result<Written, String> {
        let inner = |form| self.written(form, is_qualified).map(Box::new);
        Ok(match form {
            Form::Native(ty) => return Err(ty.clone()),
            Form::Flag => Written::Full(Start::Token("unit")),
            &Form::Full(start) => Written::Full(start),
            Form::Untyped(start, ty) => Written::Untyped(*start, self.world, ty.clone()),
            Form::SymbolName => Written::SymbolName,
            Form::Stripped(name) if is_qualified => {
                Written::Full(if name.is_type { Start::Type } else { Start::Token("#") })
            }
            Form::Stripped(name) => Written::Stripped { kind: self.stripped(name), is_type: name.is_type },
            Form::Dense(_) if is_qualified => Written::Full(Start::Token("array")),
            Form::Dense(element) => Written::Dense(self.world, element.clone()),
            &Form::Integer { width, is_signed } => Written::Integer { width, is_signed },
            Form::Enum(of, quoting) => Written::Enum(of.clone(), *quoting),
            Form::List(item) => Written::List(inner(item)?),
            Form::Maybe(item) => Written::Maybe(inner(item)?),
            Form::Between(open, item, close) => Written::Between(open.clone(), inner(item)?, close.clone()),
        })
    }

    pub(super) fn property(&self, field: &'static Field) -> PropertyDef {
        let (world, accepted, remembered) = (self.world, Memo::default(), Memo::default());
        let accepts = move |cx: &Context, attr| {
            let is_known = accepted.get(cx) == Some(attr);
            if !is_known && world.accepts(cx, &field.constraint, &Value::Attr(attr)) {
                accepted.set(cx, attr);
                return true;
            }
            is_known
        };
        let default = field.default.as_ref().filter(|default| world.can_compute(default)).map(|default| {
            leak(move |cx: &Context| {
                remembered.get(cx).or_else(|| {
                    let attr = store(cx, world, &field.form, &world.evaluate(cx, default, &Value::Absent)?)?;
                    remembered.set(cx, attr);
                    Some(attr)
                })
            }) as _
        });
        let (name, required) = (&field.property, field.is_required());
        PropertyDef { name, required, default, accepts: leak(accepts), expected: &field.expected }
    }
}

fn type_of(cx: &Context, world: &World, ty: &Expr) -> Option<Type> {
    match ty {
        Expr::Type(text) => world.constant_type(cx, text),
        _ => world.evaluate(cx, ty, &Value::Absent)?.ty(cx),
    }
}

/// The attribute that holds `value` in a field of this form.
pub(super) fn store(cx: &Context, world: &World, form: &Form, value: &Value<'_>) -> Option<Attr> {
    match (form, value) {
        (&Form::Integer { width, .. }, _) => value.attr(cx, Some(Type::integer(cx, width))),
        (Form::Enum(of, _), _) => value.attr(cx, Some(Type::integer(cx, of.width))),
        (Form::Full(Start::Bool), _) => value.attr(cx, Some(Type::I1)),
        (Form::Untyped(_, ty), _) => value.attr(cx, type_of(cx, world, ty)),
        (Form::Between(_, item, _), _) => store(cx, world, item, value),
        (Form::List(item) | Form::Maybe(item), Value::List(items)) => Some(Attr::array(
            cx,
            &items.iter().map(|it| store(cx, world, item, it)).collect::<Option<Vec<_>>>()?,
        )),
        (Form::Dense(element), Value::List(_)) => {
            let arguments = [Value::Type(type_of(cx, world, element)?), value.clone()];
            super::value::apply(cx, unbraid_spec::Function::DenseArrayAttr, &arguments)?.attr(cx, None)
        }
        _ => value.attr(cx, None),
    }
}

/// What C++ sees of the attribute in a field of this form.
pub(super) fn fetch<'a>(cx: &Context, form: &Form, attr: Attr) -> Option<Value<'a>> {
    match form {
        Form::Integer { is_signed: false, .. } | Form::Enum(..) => unsigned(cx, attr).map(Value::Integer),
        Form::Full(Start::Bool) => attr.as_bool().map(Value::Bool),
        _ => Some(Value::Attr(attr)),
    }
}

fn starts(start: Start, parser: &Parser<'_>) -> bool {
    match start {
        Start::Any => parser.peek_attribute(),
        Start::Type => parser.peek_type(),
        Start::Bool => parser.peek("true") || parser.peek("false") || parser.peek_integer(),
        Start::Number => parser.peek_integer() || parser.peek("#") || starts(Start::Bool, parser),
        Start::Token(token) => parser.peek(token) || parser.peek("#"),
    }
}

impl AttributeSyntax for Written {
    fn parse(&self, parser: &mut Parser<'_>) -> Result<Attr> {
        let cx = parser.context();
        match self {
            Self::Full(Start::Bool) => parser.attribute_of_type(Type::I1),
            Self::Full(_) => parser.attribute(),
            Self::Untyped(_, world, ty) => match type_of(cx, world, ty) {
                Some(ty) => parser.attribute_of_type(ty),
                None => parser.attribute(),
            },
            Self::SymbolName => parser.symbol_name(),
            Self::Stripped { kind, is_type: true } => {
                kind.parse_type(parser).map(|ty| Attr::from_type(cx, ty))
            }
            Self::Stripped { kind, .. } => kind.parse_attribute(parser),
            Self::Dense(world, element) => match type_of(cx, world, element).filter(|_| parser.peek("[")) {
                Some(element) => parse_dense(parser, element),
                None => parser.attribute(),
            },
            &Self::Integer { width, .. } => {
                let (mark, number) = (parser.mark(), parser.wide_integer()?);
                if number != number.wrap_signed(width) && number != number.wrap_unsigned(width) {
                    return Err(parser.error_at(mark, format!("this number does not fit in {width} bits")));
                }
                Ok(Attr::integer(cx, Type::integer(cx, width), number))
            }
            Self::Enum(of, quoting) => parse_enum(parser, of, *quoting)
                .map(|number| Attr::integer(cx, Type::integer(cx, of.width), number)),
            Self::List(item) => {
                let mut items = Vec::new();
                if item.is_next(parser) {
                    parser.comma_separated(|parser| item.parse(parser).map(|item| items.push(item)))?;
                }
                Ok(Attr::array(cx, &items))
            }
            Self::Maybe(_) if parser.eat("none") => Ok(Attr::array(cx, &[])),
            Self::Maybe(item) => item.parse(parser).map(|item| Attr::array(cx, &[item])),
            Self::Between(open, item, close) => {
                open.iter().try_for_each(|token| parser.expect(token))?;
                let attr = item.parse(parser)?;
                parser.expect(close).map(|()| attr)
            }
        }
    }

    fn print(&self, printer: &mut Printer<'_>, attr: Attr) {
        let cx = printer.context();
        match self {
            Self::Full(_) => printer.attribute(attr),
            Self::Untyped(..) => printer.attribute_without_type(attr),
            Self::SymbolName => printer.symbol_name(attr.as_bytes(cx).unwrap_or_default()),
            Self::Stripped { kind, .. } => {
                kind.print(printer, attr.as_type(cx).map_or(Part::Attr(attr), Part::Type))
            }
            Self::Dense(world, element) => match type_of(cx, world, element).zip(attr.as_dense_array(cx)) {
                Some((element, values)) => print_dense(printer, element, values),
                None => printer.attribute(attr),
            },
            &Self::Integer { width, is_signed } => {
                let number = attr.as_int(cx).unwrap_or(Int::ZERO);
                printer.integer(if is_signed { number } else { number.wrap_unsigned(width) });
            }
            Self::Enum(of, quoting) => match unsigned(cx, attr) {
                Some(number) => print_enum(printer, of, *quoting, number),
                None => printer.attribute(attr),
            },
            Self::List(item) => {
                printer.comma_separated(attr.as_array(cx).unwrap_or_default(), |printer, &it| {
                    item.print(printer, it)
                });
            }
            Self::Maybe(item) => match attr.as_array(cx) {
                Some(&[only]) => item.print(printer, only),
                _ => printer.write("none"),
            },
            Self::Between(open, item, close) => {
                open.iter().for_each(|token| printer.write(token));
                item.print(printer, attr);
                printer.write(close);
            }
        }
    }

    fn is_next(&self, parser: &Parser<'_>) -> bool {
        match self {
            &Self::Full(start) | &Self::Untyped(start, ..) => starts(start, parser),
            Self::SymbolName => parser.peek("@"),
            Self::Stripped { kind, is_type } => {
                parser.peek(if *is_type { "!" } else { "#" })
                    || super::parametric::body_is_next(*kind, parser)
            }
            Self::Dense(..) => parser.peek("[") || parser.peek("array"),
            Self::Integer { .. } => parser.peek_integer(),
            Self::Enum(of, _) => {
                parser.peek("\"") || parser.peek_keyword().is_some_and(|word| case(of, word).is_some())
            }
            Self::List(item) => item.is_next(parser),
            Self::Maybe(item) => parser.peek("none") || item.is_next(parser),
            Self::Between(open, ..) => open.first().is_some_and(|token| parser.peek(token)),
        }
    }
}

fn parse_dense(parser: &mut Parser<'_>, element: Type) -> Result<Attr> {
    let (cx, mut values) = (parser.context(), Vec::new());
    parser.delimited("[", "]", |parser| {
        let (mark, item) = (parser.mark(), parser.attribute_of_type(element)?);
        let bits = match item.kind(cx) {
            _ if item.ty(cx) != Some(element) => None,
            unbraid_ir::AttrKind::Float { bits, .. } => Some(bits as i64),
            _ => item.as_i64(cx),
        };
        values.push(
            bits.ok_or_else(|| parser.error_at(mark, format!("expected an `{}`", element.display(cx))))?,
        );
        Ok(())
    })?;
    Ok(Attr::dense_array(cx, element, &values))
}

fn print_dense(printer: &mut Printer<'_>, element: Type, values: &[i64]) {
    let cx = printer.context();
    printer.write("[");
    printer.comma_separated(values, |printer, &value| match element.as_float(cx) {
        Some(format) => {
            let bits = u128::from(value.cast_unsigned()) & (u128::MAX >> (128 - format.width()));
            printer.attribute_without_type(Attr::new(cx, unbraid_ir::AttrKind::Float { ty: element, bits }));
        }
        None if element == Type::I1 => printer.attribute(Attr::bool(value != 0)),
        None => printer.integer(value),
    });
    printer.write("]");
}

fn case(of: &Enum, keyword: &str) -> Option<i64> {
    of.cases.iter().find(|case| case.keyword == keyword).map(|case| case.value)
}

fn parse_enum(parser: &mut Parser<'_>, of: &Enum, quoting: Quoting) -> Result<i64> {
    let (separator, mut number) = (of.separator.as_deref().map(str::trim), 0);
    loop {
        let mark = parser.mark();
        let text =
            if parser.peek("\"") { parser.string()?.as_str(parser.context()) } else { parser.keyword().ok() };
        let found = text.and_then(|text| match separator {
            Some(_) if text.is_empty() => Some(0),
            Some(separator) => {
                text.split(separator).try_fold(0, |bits, word| Some(bits | case(of, word.trim())?))
            }
            None => case(of, text),
        });
        number |= found.ok_or_else(|| {
            let keywords: Vec<_> = of.cases.iter().map(|case| case.keyword.as_str()).collect();
            parser.error_at(mark, format!("expected one of `{}`", keywords.join("`, `")))
        })?;
        // Where several flags are quoted, a comma belongs to what is around them.
        let goes_on = |it: &str| !it.is_empty() && (quoting == Quoting::Never || it != ",") && parser.eat(it);
        if !separator.is_some_and(goes_on) {
            return Ok(number);
        }
    }
}

fn print_enum(printer: &mut Printer<'_>, of: &Enum, quoting: Quoting, number: i64) {
    let (mut words, mut left) = (smallvec::SmallVec::<[&str; 4]>::new(), number);
    if of.separator.is_none() || number == 0 {
        words.extend(of.cases.iter().find(|case| case.value == number).map(|case| case.keyword.as_str()));
    } else {
        for group in of.cases.iter().rev().filter(|case| of.prefers_groups && case.value.count_ones() > 1) {
            if left & group.value == group.value {
                words.push(&group.keyword);
                left &= !group.value;
            }
        }
        let flags = of.cases.iter().filter(|case| case.value != 0 && left & case.value == case.value);
        words.extend(flags.map(|case| case.keyword.as_str()));
    }
    let (separator, are_keywords) =
        (of.separator.as_deref().unwrap_or_default(), words.iter().all(|it| is_keyword(it)));
    match words[..] {
        [only] if are_keywords => printer.write(only),
        [_, ..] if are_keywords && quoting == Quoting::Never => printer.write(&words.join(separator)),
        _ => printer.string(words.join(separator)),
    }
}

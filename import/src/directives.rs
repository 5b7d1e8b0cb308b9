//! The `custom<..>` directives that are built in, because many dialects share them.
//!
//! A name alone proves little, so each is used only with arguments of the kinds that the usual one takes.

use unbraid_ir::mixed::IndexListSyntax;
use unbraid_ir::text::{OpParser, OpPrinter, Parser, Printer, UnresolvedOperand};
use unbraid_ir::{Attr, Op, Result, Type, Value};
use unbraid_spec::format::{Custom, Subject};
use unbraid_spec::{self as spec, Arity, Expr, Field, Form, Role, Start};

use crate::Argument;
use crate::hooks::{Directive, ParameterDirective};

type Parsed<'a> = &'a mut [Argument<UnresolvedOperand>];

/// One letter for each argument. `V` is a variadic operand, `T` the types of one, `t` a single or optional type,
/// `d` an `array<i64>`, `b` an `array<i1>`, `s` a string, `y` a type attribute, `a` any other and `"` a text.
fn signature(op: &spec::Op, custom: &Custom) -> String {
    let letter = |subject: &Subject| match *subject {
        Subject::Text(_) => '"',
        Subject::AttrDict => '?',
        Subject::Type(position) => {
            if op.fields[position].is_list() {
                'T'
            } else {
                't'
            }
        }
        Subject::Field(position) => match &op.fields[position] {
            Field { role: Role::Operand, arity: Arity::Variadic, .. } => 'V',
            Field { role: Role::Attribute, form, .. } => match form {
                Form::Dense(element) if *element == Expr::ty("i64") => 'd',
                Form::Dense(element) if *element == Expr::ty("i1") => 'b',
                Form::Untyped(Start::Token("\""), _) => 's',
                Form::Full(Start::Type) => 'y',
                _ => 'a',
            },
            _ => '?',
        },
    };
    custom.arguments.iter().map(|it| if it.is_reference { '?' } else { letter(&it.subject) }).collect()
}

pub(crate) fn of_op(op: &spec::Op, custom: &Custom) -> Option<Directive> {
    let signature = signature(op, custom);
    let all = |letter| !signature.is_empty() && signature.chars().all(|it| it == letter);
    Some(match (custom.name.as_str(), signature.as_str()) {
        ("DynamicIndexList", _) => index_list(custom, &signature)?,
        ("DimensionList", "d") => Directive::new(
            |p, it| {
                parse_dimensions(p)
                    .map(|shape| it[0].attribute = Some(Attr::dense_array(p.context(), Type::I64, &shape)))
            },
            |p, _, it| {
                let shape = it[0].attribute.and_then(|it| it.as_dense_array(p.context()));
                print_dimensions(p, shape.unwrap_or_default());
            },
        ),
        ("SymbolVisibility", "s") => Directive::new(parse_visibility, print_visibility),
        ("AsyncDependencies", "tV") if op.name.starts_with("gpu.") => {
            Directive::new(parse_async, print_async)
        }
        ("TypeOrAttr", "ya") => Directive::new(parse_type_or_attribute, print_type_or_attribute),
        ("ImplicitSSAName", "s") => Directive::new(parse_implicit_name, print_implicit_name),
        ("SameOperandsAndResultType", _) if all('t') => Directive::new(parse_same_type, print_same_type),
        ("PairwiseOpType", "TT") => Directive::new(parse_pairwise, print_pairwise),
        _ => return None,
    })
}

pub(crate) fn of_parametric(fields: &[Field], custom: &Custom) -> Option<ParameterDirective> {
    let [argument] = &custom.arguments[..] else { return None };
    let Subject::Field(position) = argument.subject else { return None };
    match (custom.name.as_str(), &fields[position].form) {
        ("DimensionList", Form::List(item)) if matches!(**item, Form::Integer { width: 64, .. }) => {
            Some(shape())
        }
        ("!pdl.range", Form::Full(_)) => Some(element_type("pdl")),
        ("!async.value", Form::Full(_)) => Some(element_type("")),
        _ => None,
    }
}

fn shape() -> ParameterDirective {
    ParameterDirective {
        parse: Box::new(|p, it| {
            let (cx, shape) = (p.context(), parse_dimensions(p)?);
            it[0] = Some(Attr::array(
                cx,
                &shape.iter().map(|&size| Attr::integer(cx, Type::I64, size)).collect::<Vec<_>>(),
            ));
            Ok(())
        }),
        print: Box::new(|p, it| {
            let (cx, items) =
                (p.context(), it[0].and_then(|it| it.as_array(p.context())).unwrap_or_default());
            print_dimensions(p, &items.iter().filter_map(|item| item.as_i64(cx)).collect::<Vec<_>>());
        }),
    }
}

/// `<type>`, where a type of `dialect` has no prefix.
fn element_type(dialect: &'static str) -> ParameterDirective {
    ParameterDirective {
        parse: Box::new(move |p, it| {
            p.expect("<")?;
            it[0] = Some(Attr::from_type(
                p.context(),
                if dialect.is_empty() { p.ty() } else { p.type_within(dialect) }?,
            ));
            p.expect(">")
        }),
        print: Box::new(move |p, it| {
            p.write("<");
            it[0].and_then(|it| it.as_type(p.context())).inspect(|&ty| p.type_within(ty, dialect));
            p.write(">");
        }),
    }
}

/// `[%a, 4]`. Further arguments make items scalable, give values types, or choose the brackets.
fn index_list(custom: &Custom, signature: &str) -> Option<Directive> {
    let (mut syntax, rest) = (IndexListSyntax::SQUARE, signature.strip_prefix("Vd")?);
    for (letter, argument) in rest.chars().zip(&custom.arguments[2..]) {
        syntax = match (letter, &argument.subject) {
            ('b', _) => syntax.scalable(),
            ('T', _) => syntax.typed(),
            (_, Subject::Text(text)) => match text.rsplit("::").next()? {
                "{}" | "nullptr" | "Square" => syntax,
                "Paren" => syntax.delimiters("(", ")"),
                "Braces" => syntax.delimiters("{", "}"),
                "LessGreater" => syntax.delimiters("<", ">"),
                _ => return None,
            },
            _ => return None,
        };
    }
    let (flags, types) = (signature.find('b'), signature.find('T'));
    let parse = move |p: &mut OpParser<'_, '_>, it: Parsed<'_>| {
        let (cx, list) = (p.context(), syntax.parse(p)?);
        it[0].operands = list.values.to_vec();
        it[1].attribute = Some(Attr::dense_array(cx, Type::I64, &list.statics));
        let scalable: Vec<_> = list.scalable.iter().map(|&flag| -i64::from(flag)).collect();
        flags.inspect(|&at| it[at].attribute = Some(Attr::dense_array(cx, Type::I1, &scalable)));
        types.inspect(|&at| it[at].types = list.types.to_vec());
        Ok(())
    };
    Some(Directive::new(parse, move |p, _, it| {
        let cx = p.context();
        let numbers =
            |at: usize| it[at].attribute.and_then(|attr| attr.as_dense_array(cx)).unwrap_or_default();
        if unbraid_ir::mixed::check("item", numbers(1), it[0].operands.len()).is_err() {
            return p.use_generic_form();
        }
        let scalable: Vec<_> = flags.map(numbers).unwrap_or_default().iter().map(|&flag| flag != 0).collect();
        syntax.print(p, &it[0].operands, numbers(1), &scalable);
    }))
}

/// `2x?x4`, or `[]` for none.
fn parse_dimensions(p: &mut Parser<'_>) -> Result<Vec<i64>> {
    if p.eat("[") { p.expect("]").map(|()| Vec::new()) } else { p.dimensions_alone() }
}

fn print_dimensions(p: &mut Printer<'_>, shape: &[i64]) {
    let Some((&last, others)) = shape.split_last() else { return p.write("[]") };
    p.dimensions(others);
    if last == Type::DYNAMIC { p.write("?") } else { p.integer(last) }
}

const VISIBILITIES: [&str; 3] = ["public", "private", "nested"];

fn parse_visibility(p: &mut OpParser<'_, '_>, it: Parsed<'_>) -> Result {
    it[0].attribute =
        VISIBILITIES.into_iter().find(|word| p.eat(word)).map(|word| Attr::string(p.context(), word));
    Ok(())
}

fn print_visibility(p: &mut OpPrinter<'_, '_>, _: Op, it: &[Argument<Value>]) {
    match it[0].attribute.map(|attr| attr.as_str(p.context())) {
        Some(Some(word)) if VISIBILITIES.contains(&word) => p.write(word),
        // Dialects differ in whether the keyword may be left out, and in what `public` is stored as.
        _ => p.use_generic_form(),
    }
}

/// `async [%a, %b]`, where each part is optional.
fn parse_async(p: &mut OpParser<'_, '_>, it: Parsed<'_>) -> Result {
    if p.eat("async") {
        it[0].types.push(unbraid_ir::text::parse_type(p.context(), "!gpu.async.token")?);
    }
    if p.peek("[") {
        p.delimited("[", "]", |p| p.operand().map(|operand| it[1].operands.push(operand)))?;
    }
    Ok(())
}

fn print_async(p: &mut OpPrinter<'_, '_>, _: Op, it: &[Argument<Value>]) {
    let is_async = !it[0].types.is_empty();
    p.write(if is_async { "async" } else { "" });
    if !it[1].operands.is_empty() {
        p.write(if is_async { " [" } else { "[" });
        p.values(it[1].operands.iter().copied());
        p.write("]");
    }
}

/// `: type`, `= value` or `: type = value`.
fn parse_type_or_attribute(p: &mut OpParser<'_, '_>, it: Parsed<'_>) -> Result {
    let (cx, mark) = (p.context(), p.mark());
    let written = p.eat(":").then(|| p.ty()).transpose()?;
    it[1].attribute = p.eat("=").then(|| p.attribute()).transpose()?;
    let ty = written.or_else(|| it[1].attribute?.ty(cx));
    it[0].attribute = Some(Attr::from_type(
        cx,
        ty.ok_or_else(|| p.error_at(mark, "expected `: type`, or `=` and a typed value"))?,
    ));
    Ok(())
}

fn print_type_or_attribute(p: &mut OpPrinter<'_, '_>, _: Op, it: &[Argument<Value>]) {
    let (cx, value) = (p.context(), it[1].attribute);
    let ty = it[0]
        .attribute
        .and_then(|ty| ty.as_type(cx))
        .filter(|&ty| value.and_then(|value| value.ty(cx)) != Some(ty));
    if let Some(ty) = ty {
        p.write(": ");
        p.ty(ty);
    }
    if let Some(value) = value {
        p.write(if ty.is_some() { " = " } else { "= " });
        p.attribute(value);
    }
}

/// The name that a result's own name stands for. A number stands for none.
fn implied_name(typed: &str) -> &str {
    if typed.starts_with(|c: char| c.is_ascii_digit()) { "" } else { typed }
}

/// `name "x"`, unless the result is called `%x`.
fn parse_implicit_name(p: &mut OpParser<'_, '_>, it: Parsed<'_>) -> Result {
    let implied = Attr::string(p.context(), implied_name(p.result_name(0).unwrap_or_default()));
    it[0].attribute = Some(if p.eat("name") { p.string()? } else { implied });
    Ok(())
}

fn print_implicit_name(p: &mut OpPrinter<'_, '_>, op: Op, it: &[Argument<Value>]) {
    let (ir, Some(name)) = (p.ir(), it[0].attribute) else { return p.use_generic_form() };
    let printed = op.results(ir).next().map(|result| p.name_of(result)).unwrap_or_default();
    if name.as_str(ir) != Some(implied_name(printed.trim_start_matches('%'))) {
        p.write("name ");
        p.attribute(name);
    }
}

/// One type for all arguments, or a function type whose result is the last.
fn parse_same_type(p: &mut OpParser<'_, '_>, it: Parsed<'_>) -> Result {
    let (mark, ty) = (p.mark(), p.ty()?);
    let types = match ty.as_function(p.context()) {
        Some((inputs, &[result])) if inputs.len() + 1 == it.len() => [inputs, &[result]].concat(),
        Some(_) => {
            return Err(
                p.error_at(mark, format!("expected {} operand types and one result type", it.len() - 1))
            );
        }
        None => vec![ty; it.len()],
    };
    it.iter_mut().zip(types).for_each(|(argument, ty)| argument.types = vec![ty]);
    Ok(())
}

fn print_same_type(p: &mut OpPrinter<'_, '_>, _: Op, it: &[Argument<Value>]) {
    let types: Vec<_> = it.iter().flat_map(|argument| &argument.types).copied().collect();
    match types.split_last().filter(|_| types.len() == it.len()) {
        Some((&last, others))
            if others.iter().all(|&ty| ty == last) && last.as_function(p.context()).is_none() =>
        {
            p.ty(last)
        }
        Some((&last, others)) => p.function_type(others.iter().copied(), [last]),
        None => p.use_generic_form(),
    }
}

/// One list of types for both the operands and the results.
fn parse_pairwise(p: &mut OpParser<'_, '_>, it: Parsed<'_>) -> Result {
    let types = p.types()?;
    it.iter_mut().for_each(|argument| argument.types = types.to_vec());
    Ok(())
}

fn print_pairwise(p: &mut OpPrinter<'_, '_>, _: Op, it: &[Argument<Value>]) {
    if it[0].types == it[1].types { p.types(it[0].types.iter().copied()) } else { p.use_generic_form() }
}

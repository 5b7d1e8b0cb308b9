//! Reads `op` declarations.

use quote::format_ident;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Expr, ExprLit, Ident, Lit, LitStr, Pat, Result, Token, parenthesized, token};
use unbraid_spec::{MAX_FIELDS, TRAITS};

use super::field::{self, Place};
use super::{Attributes, check_syntax, clauses, expect, fail, format, hook, mnemonic, unknown};
use crate::model::{Arity, Field, Hooks, Op, Role, Rule};
use crate::names::{plain, suggestion};

const HOOKS: &[&str] = &[
    "verify",
    "fold",
    "parse",
    "print",
    "result_name",
    "argument_name",
    "default_dialect",
    "implicit_terminator",
];
const OTHER_CLAUSES: &[&str] = &["format", "same", "infer", "implements", "no_build"];

pub(super) fn parse(input: ParseStream<'_>, mut attributes: Attributes, dialect: &str) -> Result<Op> {
    let ident: Ident = expect(input, "expected the op's Rust name, as in `op Add(lhs: Any)`")?;
    let mut traits = Vec::new();
    for name in TRAITS {
        if let Some(attribute) = attributes.take(name)? {
            let span = attribute.meta.require_path_only()?.segments[0].ident.span();
            traits.push(format_ident!("{}", name.to_uppercase(), span = span));
        }
    }
    let mut op = Op {
        spec: unbraid_spec::Op {
            name: format!("{dialect}.{}", mnemonic(input, &ident, false)?),
            ..Default::default()
        },
        ident,
        traits,
        open: attributes.take_flag("open")?,
        is_template: attributes.take_flag("template")?,
        docs: attributes.finish("trait of an op", TRAITS.iter().copied().chain(["open", "template"]))?,
        fields: Vec::new(),
        rules: Vec::new(),
        interfaces: Vec::new(),
        format: None,
        hooks: Hooks::default(),
        no_build: false,
    };
    signature(input, &mut op)?;
    clauses(input, |key, input| clause(&mut op, key, input))?;
    check_syntax(op.format.as_ref(), &op.hooks)?;
    if let Some(terminator) = op.hooks.get("implicit_terminator").filter(|_| op.format.is_none()) {
        return fail(terminator, "only a format leaves a terminator out; add one, or remove this");
    }
    op.traits.iter().try_for_each(|name| check_trait(&op, name))?;
    Ok(op)
}

fn signature(input: ParseStream<'_>, op: &mut Op) -> Result<()> {
    let (arguments, results);
    if input.peek(token::Paren) {
        parenthesized!(arguments in input);
        field::parse_list(&arguments, Place::Arguments, &mut op.fields)?;
    }
    if input.parse::<Option<Token![->]>>()?.is_some() {
        if !input.peek(token::Paren) {
            return Err(input.error("results are named and in parentheses, as in `-> (result: Any)`"));
        }
        parenthesized!(results in input);
        field::parse_list(&results, Place::Results, &mut op.fields)?;
    }
    match op.fields.get(MAX_FIELDS) {
        Some(field) => fail(&field.ident, format!("an op has {MAX_FIELDS} named parts at most; use lists")),
        None => Ok(()),
    }
}

fn clause(op: &mut Op, key: Ident, input: ParseStream<'_>) -> Result<()> {
    match key.to_string().as_str() {
        "format" => format(&mut op.format, key, input)?,
        "same" => op.spec.same_types.push(same_type(op, &key, input)?),
        "infer" => op.rules.push(rule(op, &key, input)?),
        "implements" => op.interfaces.push(interface(op, input)?),
        "no_build" => op.no_build = true,
        name if HOOKS.contains(&name) => hook(&mut op.hooks, key, input)?,
        _ => return unknown(&key, "clause of an op", HOOKS.iter().chain(OTHER_CLAUSES)),
    }
    Ok(())
}

/// The position of the operand, result or attribute `name`.
fn typed_field(op: &Op, name: &Ident) -> Result<usize> {
    let typed = || op.fields.iter().enumerate().filter(|(_, f)| f.is_value() || f.role == Role::Attribute);
    match typed().find(|(_, field)| field.name() == plain(name)) {
        Some((position, _)) => Ok(position),
        None => {
            let what = format!("operand, result or attribute of `{}`", op.ident);
            unknown(name, &what, typed().map(|(_, field)| field.name()))
        }
    }
}

/// Reads `type(a, b, ..)`.
fn type_list(op: &Op, key: &Ident, input: ParseStream<'_>) -> Result<Vec<(Ident, usize)>> {
    expect::<Token![type]>(input, format!("expected `type`, as in `{key} type(..)`"))?;
    let names;
    parenthesized!(names in input);
    let names = names.parse_terminated(Ident::parse_any, Token![,])?;
    names.into_iter().map(|name| typed_field(op, &name).map(|position| (name, position))).collect()
}

fn same_type(op: &Op, key: &Ident, input: ParseStream<'_>) -> Result<Vec<usize>> {
    let members = type_list(op, key, input)?;
    if members.len() < 2 {
        return fail(key, "name at least two operands, results or attributes, as in `same type(lhs, rhs)`");
    }
    for (name, position) in &members {
        let field = &op.fields[*position];
        if field.role == Role::Attribute && !field.is_required() {
            return fail(name, format!("`{name}` may be absent, and then has no type; use `infer type(..)`"));
        }
    }
    Ok(members.into_iter().map(|(_, position)| position).collect())
}

fn rule(op: &Op, key: &Ident, input: ParseStream<'_>) -> Result<Rule> {
    let [(name, target)] = &type_list(op, key, input)?[..] else {
        return fail(key, "a rule gives the type of one operand or result; write one for each");
    };
    if !op.fields[*target].is_value() {
        return fail(
            name,
            format!("`{name}` is an attribute; only operands and results have inferred types"),
        );
    }
    let example = format!("`infer type({name}) = |cx, other| ..;`");
    expect::<Token![=]>(input, format!("expected `=`, as in {example}"))?;
    let closure = match input.parse()? {
        Expr::Closure(closure) => closure,
        other => return fail(other, format!("write a closure that names what it needs, as in {example}")),
    };
    let (mut context, mut inputs) = (None, Vec::new());
    for (position, pattern) in closure.inputs.into_iter().enumerate() {
        match (binding(&pattern), position) {
            (Some(binding), _) if binding == name => {
                return fail(binding, format!("the type of `{name}` cannot follow from itself; remove it"));
            }
            (Some(binding), 0) if binding == "cx" || binding == "_cx" => context = Some(pattern),
            (Some(binding), _) => inputs.push((typed_field(op, binding)?, pattern)),
            (None, 0) if matches!(pattern, Pat::Wild(_)) => {}
            (None, _) => return fail(pattern, "write the name of an operand, result or attribute"),
        }
    }
    Ok(Rule { target: *target, context, inputs, output: closure.output, body: *closure.body })
}

fn binding(pattern: &Pat) -> Option<&Ident> {
    match pattern {
        Pat::Ident(pattern) => Some(&pattern.ident),
        Pat::Type(typed) => binding(&typed.pat),
        _ => None,
    }
}

/// Reads an interface. The names given to one that ships with the IR are checked here, and not when it is used.
fn interface(op: &Op, input: ParseStream<'_>) -> Result<Expr> {
    let interface: Expr = input.parse()?;
    let Expr::Call(call) = &interface else { return Ok(interface) };
    let Expr::Path(constructor) = &*call.func else { return Ok(interface) };
    let owner = constructor.path.segments.iter().nth_back(1).map(|segment| segment.ident.to_string());
    for (position, argument) in call.args.iter().enumerate() {
        let (what, roles): (_, &[Role]) = match (owner.as_deref(), position) {
            (Some("FunctionLike"), 0) if !op.open => ("attribute", &[Role::Attribute]),
            (Some("CallLike"), 0) if !op.open => ("operand or attribute", &[Role::Operand, Role::Attribute]),
            (Some("CallLike"), 1) | (Some("BranchLike" | "RegionBranchLike" | "ReturnLike"), 0) => {
                ("operand", &[Role::Operand])
            }
            _ => continue,
        };
        let spelling =
            |field: &Field| if field.is_value() { field.name.clone() } else { field.property.clone() };
        let known: Vec<_> =
            op.fields.iter().filter(|field| roles.contains(&field.role)).map(spelling).collect();
        if let Some(name) = strings(argument).into_iter().find(|name| !known.contains(&name.value())) {
            let advice = suggestion(&name.value(), known);
            return fail(name, format!("`{}` is no {what} of `{}`; {advice}", name.value(), op.ident));
        }
    }
    Ok(interface)
}

/// The literals of `"a"` or `&["a", "b"]`.
fn strings(argument: &Expr) -> Vec<&LitStr> {
    match argument {
        Expr::Lit(ExprLit { lit: Lit::Str(string), .. }) => vec![string],
        Expr::Reference(reference) => strings(&reference.expr),
        Expr::Array(array) => array.elems.iter().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

/// Generic code relies on the shape that some traits promise.
fn check_trait(op: &Op, name: &Ident) -> Result<()> {
    let count = |role| op.fields(role).count();
    let has_one_result = count(Role::Result) == 1 && op.fields(Role::Result).all(|f| f.arity == Arity::One);
    let advice = match name.to_string().as_str() {
        "CONSTANT" if count(Role::Operand) > 0 || !has_one_result => "no operands and one result",
        "SYMBOL" if !op.open && !op.fields(Role::Attribute).any(|field| field.property == "sym_name") => {
            "a name; add `#[attr] sym_name: SymbolName`"
        }
        "SYMBOL_TABLE" if count(Role::Region) != 1 => "one region, as in `#[region] body: Region`",
        _ => return Ok(()),
    };
    fail(name, format!("a `#[{}]` op needs {advice}", name.to_string().to_lowercase()))
}

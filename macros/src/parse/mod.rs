//! Reads declarations. Each mistake is an error at its token that says what to write.

mod enums;
mod field;
mod op;
mod parametric;

use std::collections::HashSet;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Error, Ident, LitStr, Result, Token, braced, token};

use crate::model::{Dialect, Flavor, Hooks, Storage};
use crate::names::{is_keyword, plain, snake_case, suggestion};

pub(crate) fn dialect(input: ParseStream<'_>) -> Result<Dialect> {
    let mut dialect = header(input)?;
    while !input.is_empty() {
        let attributes = Attributes::parse(input)?;
        let keyword = word(input, "`op`, `type`, `attr`, `enum` or `flags`")?;
        match keyword.to_string().as_str() {
            "op" => dialect.ops.push(op::parse(input, attributes, &dialect.name)?),
            "type" | "attr" => {
                dialect.parametrics.push(parametric::parse(input, attributes, keyword == "type")?)
            }
            "enum" | "flags" => dialect.enums.push(enums::parse(input, attributes, keyword == "flags")?),
            "dialect" => {
                return fail(keyword, "this is a second dialect; give each its own module and `dialect!`");
            }
            _ => return unknown(&keyword, "declaration", ["op", "type", "attr", "enum", "flags"]),
        }
    }
    check_unique(&dialect)?;
    field::resolve(&mut dialect)?;
    Ok(dialect)
}

fn header(input: ParseStream<'_>) -> Result<Dialect> {
    let mut attributes = Attributes::parse(input)?;
    if !input.fork().call(Ident::parse_any).is_ok_and(|keyword| keyword == "dialect") {
        return Err(input.error("the dialect has no name; start with `dialect NAME;`"));
    }
    input.call(Ident::parse_any)?;
    let name = plain(&word(input, "the dialect's name")?);
    let mut hooks = Hooks::default();
    clauses(input, |key, input| match key.to_string().as_str() {
        "materialize_constant" | "register" | "tables" => hook(&mut hooks, key, input),
        _ => unknown(&key, "hook of a dialect", ["materialize_constant", "register", "tables"]),
    })?;
    let open = attributes.take_flag("open")?;
    let replaceable = attributes.take_flag("replaceable")?;
    let flavor = if attributes.take_flag("ods")? { Flavor::Ods } else { Flavor::Strict };
    let docs = attributes.finish("attribute of a dialect", ["open", "replaceable", "ods"])?;
    Ok(Dialect {
        docs,
        name,
        open,
        replaceable,
        flavor,
        hooks,
        ops: Vec::new(),
        parametrics: Vec::new(),
        enums: Vec::new(),
    })
}

fn check_unique(dialect: &Dialect) -> Result<()> {
    let ops = dialect.ops.iter().map(|op| (&op.ident, Some(op.name.clone())));
    let spell = |sigil: char, mnemonic: &str| format!("{sigil}{}.{mnemonic}", dialect.name);
    let parametrics = dialect
        .parametrics
        .iter()
        .map(|item| (&item.ident, Some(spell(if item.is_type { '!' } else { '#' }, &item.mnemonic))));
    let enums = dialect.enums.iter().map(|item| match &item.storage {
        Storage::Attr(mnemonic) => (&item.ident, Some(spell('#', mnemonic))),
        Storage::Integer(_) => (&item.ident, None),
    });
    let (mut idents, mut spellings) = (HashSet::from(["Dialect".to_owned()]), HashSet::new());
    for (ident, spelling) in parametrics.chain(enums).chain(ops) {
        if !idents.insert(plain(ident)) {
            let advice = format!("rename it and keep its spelling, as in `{ident}Op = \"..\"`");
            return fail(ident, format!("the Rust name `{ident}` is taken in this dialect; {advice}"));
        }
        if let Some(spelling) = spelling.filter(|spelling| !spellings.insert(spelling.clone())) {
            return fail(ident, format!("`{spelling}` is declared twice; give one another name"));
        }
    }
    Ok(())
}

/// The `#[..]` before a declaration. What is left once the known ones are taken must be documentation.
struct Attributes(Vec<Attribute>);

impl Attributes {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        Attribute::parse_outer(input).map(Self)
    }

    fn take(&mut self, name: &str) -> Result<Option<Attribute>> {
        let mut found = self.0.extract_if(.., |attribute| attribute.path().is_ident(name));
        match (found.next(), found.next()) {
            (_, Some(second)) => fail(second.path(), format!("`#[{name}]` is given twice; remove one")),
            (first, None) => Ok(first),
        }
    }

    fn take_flag(&mut self, name: &str) -> Result<bool> {
        self.take(name)?
            .map(|attribute| attribute.meta.require_path_only().map(|_| true))
            .unwrap_or(Ok(false))
    }

    /// The `value` of `#[name = value]`.
    fn take_value<T: Parse>(&mut self, name: &str) -> Result<Option<T>> {
        let value =
            |attribute: Attribute| syn::parse2(attribute.meta.require_name_value()?.value.to_token_stream());
        self.take(name)?.map(value).transpose()
    }

    fn finish<'a>(self, what: &str, known: impl IntoIterator<Item = &'a str>) -> Result<Vec<Attribute>> {
        match self.0.iter().find(|attribute| !attribute.path().is_ident("doc")) {
            Some(other) => unknown(other.path(), what, known),
            None => Ok(self.0),
        }
    }
}

fn fail<T>(tokens: impl ToTokens, message: impl std::fmt::Display) -> Result<T> {
    Err(Error::new_spanned(tokens, message))
}

fn unknown<T, S: AsRef<str>>(
    name: impl ToTokens,
    what: &str,
    known: impl IntoIterator<Item = S>,
) -> Result<T> {
    let text = name.to_token_stream().to_string();
    fail(name, format!("`{text}` is no {what}; {}", suggestion(&text, known)))
}

/// An identifier, or one of Rust's keywords.
fn word(input: ParseStream<'_>, expected: &str) -> Result<Ident> {
    Ident::parse_any(input).map_err(|error| Error::new(error.span(), format!("expected {expected}")))
}

/// Reads a `T`, or fails with `advice`.
fn expect<T: Parse>(input: ParseStream<'_>, advice: impl std::fmt::Display) -> Result<T> {
    input.parse().map_err(|error| Error::new(error.span(), advice))
}

/// The `= "name"` after a Rust name, or else that name in snake case. A literal with a backtick, a dollar
/// or a bracket is a format, and is left alone.
fn mnemonic(input: ParseStream<'_>, ident: &Ident, may_be_format: bool) -> Result<String> {
    let ahead = input.fork();
    let literal = ahead.parse::<Token![=]>().and_then(|_| ahead.parse::<LitStr>());
    let is_format = |literal: &LitStr| may_be_format && literal.value().contains(['`', '$', '(']);
    if !input.peek(Token![=]) || literal.as_ref().is_ok_and(is_format) {
        return Ok(snake_case(&plain(ident)));
    }
    input.parse::<Token![=]>()?;
    keyword_literal(&expect(input, "expected the name in quotes, as in `= \"name\"`")?)
}

fn keyword_literal(literal: &LitStr) -> Result<String> {
    if is_keyword(&literal.value()) {
        return Ok(literal.value());
    }
    fail(literal, "a name starts with a letter or `_`, and goes on with letters, digits, `_`, `$` and `.`")
}

/// Reads `;`, or braces with clauses. `clause` reads what stands between a clause's first word and its `;`.
fn clauses(
    input: ParseStream<'_>,
    mut clause: impl FnMut(Ident, ParseStream<'_>) -> Result<()>,
) -> Result<()> {
    if !input.peek(token::Brace) {
        return expect::<Token![;]>(input, "expected `;`, or a body in braces").map(drop);
    }
    let body;
    braced!(body in input);
    while !body.is_empty() {
        let key = word(&body, "the first word of a clause")?;
        let advice = format!("expected `;` to end the `{key}` clause");
        clause(key, &body)?;
        if !body.is_empty() {
            expect::<Token![;]>(&body, advice)?;
        }
    }
    input.parse::<Option<Token![;]>>().map(drop)
}

fn hook(hooks: &mut Hooks, key: Ident, input: ParseStream<'_>) -> Result<()> {
    if hooks.get(&key.to_string()).is_some() {
        return fail(&key, format!("`{key}` is given twice; remove one"));
    }
    expect::<Token![=]>(input, format!("expected `=`, as in `{key} = path;`"))?;
    hooks.0.push((key, input.parse()?));
    Ok(())
}

fn format(format: &mut Option<LitStr>, key: impl ToTokens, input: ParseStream<'_>) -> Result<()> {
    match format.replace(expect(input, "expected a string, as in `format \"attr-dict\";`")?) {
        Some(_) => fail(key, "the format is given twice; remove one"),
        None => Ok(()),
    }
}

/// A syntax comes from a format or from both hooks, never from a mixture.
fn check_syntax(format: Option<&LitStr>, hooks: &Hooks) -> Result<()> {
    for (key, _) in &hooks.0 {
        let other = match key.to_string().as_str() {
            "parse" => "print",
            "print" => "parse",
            _ => continue,
        };
        if format.is_some() {
            let advice = "remove one, or call a function from the format with `custom<Name>(..)`";
            return fail(key, format!("both a format and a `{key}` hook give the syntax; {advice}"));
        }
        if hooks.get(other).is_none() {
            return fail(key, format!("what is printed must parse again; add `{other} = path;`"));
        }
    }
    Ok(())
}

/// The path of an item of `unbraid_ir::support`, whose errors point at `span`.
fn support(path: TokenStream, span: Span) -> TokenStream {
    quote::quote_spanned!(span=> __ir::#path)
}

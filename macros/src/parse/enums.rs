//! Reads `enum` and `flags` declarations.

use quote::format_ident;
use syn::parse::ParseStream;
use syn::{Ident, LitInt, LitStr, Result, Token, braced};

use super::{Attributes, expect, fail, keyword_literal, unknown, word};
use crate::model::{Case, Enum, Storage};
use crate::names::{plain, snake_case};

pub(super) fn parse(input: ParseStream<'_>, mut attributes: Attributes, is_flags: bool) -> Result<Enum> {
    let ident: Ident = expect(input, "expected a Rust name, as in `enum Mode: i32 { Fast, Slow }`")?;
    expect::<Token![:]>(input, format!("say how it is stored: `{ident}: i32`, or `{ident}: attr \"name\"`"))?;
    let (storage, width) = storage(input, &ident)?;
    let separator = if is_flags { Some(separator(&mut attributes)?) } else { None };
    let docs = attributes.finish("attribute here", [if is_flags { "separator" } else { "doc" }])?;

    let (body, mut cases);
    braced!(body in input);
    cases = Vec::new();
    while !body.is_empty() {
        let case = case(&body, &cases, is_flags)?;
        if width < 64 && !(-1 << (width - 1)..1 << width).contains(&case.value) {
            return fail(case.ident, format!("{} does not fit `i{width}`; use a wider type", case.value));
        }
        cases.push(case);
        if !body.is_empty() {
            expect::<Token![,]>(&body, "expected `,`; a case reads `Name = 1 \"keyword\"`")?;
        }
    }
    if cases.is_empty() {
        return fail(ident, "there are no cases; add one, as in `Fast = 1 \"fast\"`");
    }
    input.parse::<Option<Token![;]>>()?;
    Ok(Enum { docs, ident, storage, separator, cases })
}

fn storage(input: ParseStream<'_>, ident: &Ident) -> Result<(Storage, u32)> {
    let name = word(input, "`i32`, `i64` or `attr \"name\"`")?;
    let width = match name.to_string().as_str() {
        "attr" => {
            let mnemonic = input.parse::<Option<LitStr>>()?.as_ref().map(keyword_literal).transpose()?;
            return Ok((Storage::Attr(mnemonic.unwrap_or_else(|| snake_case(&plain(ident)))), 64));
        }
        "i8" => 8,
        "i16" => 16,
        "i32" => 32,
        "i64" => 64,
        _ => return unknown(name, "way to store it", ["i8", "i16", "i32", "i64", "attr"]),
    };
    Ok((Storage::Integer(format_ident!("I{width}")), width))
}

fn separator(attributes: &mut Attributes) -> Result<String> {
    match attributes.take_value::<LitStr>("separator")? {
        None => Ok(", ".to_owned()),
        Some(literal) if matches!(literal.value().trim(), "," | "|") => Ok(literal.value()),
        Some(literal) => fail(literal, "flags are separated by `,` or `|`, with or without spaces"),
    }
}

/// `Name = value "keyword"`. The value is by default the next number or bit, and the keyword the name.
fn case(input: ParseStream<'_>, earlier: &[Case], is_flags: bool) -> Result<Case> {
    let docs = Attributes::parse(input)?.finish("attribute of a case", ["doc"])?;
    let ident: Ident = input.parse()?;
    let next = if is_flags {
        let taken = earlier.iter().fold(0, |bits, case| bits | case.value);
        1i64.checked_shl(i64::BITS - taken.leading_zeros())
    } else {
        earlier.last().map_or(Some(0), |case| case.value.checked_add(1))
    };
    let value = match (input.parse::<Option<Token![=]>>()?, next) {
        (Some(_), _) => expect::<LitInt>(input, "expected a number")?.base10_parse()?,
        (None, Some(next)) => next,
        (None, None) => return fail(ident, "no number is left for it; give it one with `= number`"),
    };
    let keyword = match input.parse::<Option<LitStr>>()? {
        Some(literal) => keyword_literal(&literal)?,
        None => snake_case(&plain(&ident)),
    };
    if let Some(other) = earlier.iter().find(|other| other.value == value || other.keyword == keyword) {
        let what = if other.value == value { "value" } else { "keyword" };
        return fail(ident, format!("`{}` has the same {what}; change one", other.ident));
    }
    if is_flags && value != 0 && (ident == "NONE" || keyword == "none") {
        return fail(ident, "`NONE` and \"none\" stand for the empty set; choose another name");
    }
    Ok(Case { docs, ident, value, keyword })
}

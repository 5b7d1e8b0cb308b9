//! Reads `type` and `attr` declarations.

use proc_macro2::{Delimiter, TokenTree};
use syn::parse::ParseStream;
use syn::{Ident, Result, Token, braced};

use super::field::{self, Place};
use super::{Attributes, check_syntax, clauses, expect, format, hook, mnemonic, unknown};
use crate::model::{Hooks, Parametric};

const CLAUSES: [&str; 6] = ["format", "implements", "parse", "print", "verify", "alias"];

pub(super) fn parse(input: ParseStream<'_>, mut attributes: Attributes, is_type: bool) -> Result<Parametric> {
    let ident: Ident = expect(input, "expected a Rust name, as in `type Ptr { pointee: Type };`")?;
    let mut item = Parametric {
        is_recursive: is_type && attributes.take_flag("recursive")?,
        docs: attributes.finish("attribute of a type or an attribute", ["doc"])?,
        mnemonic: mnemonic(input, &ident, true)?,
        ident,
        is_type,
        interfaces: Vec::new(),
        fields: Vec::new(),
        format: None,
        hooks: Hooks::default(),
    };
    let has_parameters = parameters_follow(input);
    if has_parameters {
        let parameters;
        braced!(parameters in input);
        field::parse_list(&parameters, Place::Parameters, &mut item.fields)?;
    }
    if let Some(equals) = input.parse::<Option<Token![=]>>()? {
        format(&mut item.format, equals, input)?;
    } else if has_parameters && !input.peek(Token![;]) && !input.peek(syn::token::Brace) {
        return Ok(item);
    }
    clauses(input, |key, input| match key.to_string().as_str() {
        "format" => format(&mut item.format, key, input),
        "implements" => input.parse().map(|interface| item.interfaces.push(interface)),
        name if CLAUSES.contains(&name) => hook(&mut item.hooks, key, input),
        _ => unknown(&key, "clause of a type or an attribute", CLAUSES),
    })?;
    check_syntax(item.format.as_ref(), &item.hooks)?;
    Ok(item)
}

/// Whether braces follow that hold parameters, rather than clauses.
fn parameters_follow(input: ParseStream<'_>) -> bool {
    let Some((inside, ..)) = input.cursor().group(Delimiter::Brace) else { return false };
    let Some((_, rest)) = inside.ident() else { return true };
    matches!(rest.token_tree(), Some((TokenTree::Punct(punct), _)) if punct.as_char() == ':')
}

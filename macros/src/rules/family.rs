//! `"name": for Op in [A, B]: rule`, which stands for the rule with each item in the place of the variable.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::quote;
use syn::parse::ParseStream;
use syn::{Attribute, Ident, Result, Token, bracketed, parenthesized, token};

use super::list;

/// The tokens of each rule that `input` stands for.
pub(super) fn members(input: ParseStream<'_>) -> Result<Vec<TokenStream>> {
    let attributes = input.call(Attribute::parse_outer)?;
    let name: TokenTree = input.parse()?;
    if !input.peek(Token![:]) || input.peek(Token![::]) {
        return Err(syn::Error::new(name.span(), "a rule starts with its name, as in `\"add-zero\":`"));
    }
    let (colon, mut clauses) = (input.parse::<Token![:]>()?, Vec::new());
    while input.parse::<Option<Token![for]>>()?.is_some() {
        clauses.push(clause(input)?);
    }
    if !clauses.is_empty() {
        input.parse::<Token![:]>()?;
    }
    let rest: TokenStream = input.parse()?;
    let mut members = vec![quote!(#(#attributes)* #name #colon #rest)];
    for Clause { variables, items } in &clauses {
        let each = |member: &TokenStream| {
            items.iter().map(|item| substitute(member, variables, item)).collect::<Vec<_>>()
        };
        members = members.iter().flat_map(each).collect();
    }
    Ok(members)
}

struct Clause {
    variables: Vec<Ident>,
    /// Each has what stands for each variable.
    items: Vec<Vec<TokenStream>>,
}

fn clause(input: ParseStream<'_>) -> Result<Clause> {
    let is_tuple = input.peek(token::Paren);
    let variables = if is_tuple {
        let names;
        parenthesized!(names in input);
        list(&names, |input, _| input.parse())?
    } else {
        vec![input.parse()?]
    };
    input.parse::<Token![in]>()?;
    let all;
    bracketed!(all in input);
    let items = list(&all, |input, _| {
        if !is_tuple {
            return Ok(vec![up_to_comma(input)?]);
        }
        let tuple;
        let parentheses = parenthesized!(tuple in input);
        let parts = list(&tuple, |input, _| up_to_comma(input))?;
        if parts.len() != variables.len() {
            let message = format!("expected {} parts, one for each variable", variables.len());
            return Err(syn::Error::new(parentheses.span.join(), message));
        }
        Ok(parts)
    })?;
    Ok(Clause { variables, items })
}

fn up_to_comma(input: ParseStream<'_>) -> Result<TokenStream> {
    let mut tokens = TokenStream::new();
    while !input.is_empty() && !input.peek(Token![,]) {
        tokens.extend([input.parse::<TokenTree>()?]);
    }
    Ok(tokens)
}

fn substitute(tokens: &TokenStream, variables: &[Ident], item: &[TokenStream]) -> TokenStream {
    let each = |token: TokenTree| match &token {
        TokenTree::Ident(name) => match variables.iter().position(|variable| variable == name) {
            Some(index) => item[index].clone(),
            None => token.into(),
        },
        TokenTree::Group(old) => {
            let mut new = Group::new(old.delimiter(), substitute(&old.stream(), variables, item));
            new.set_span(old.span());
            TokenTree::Group(new).into()
        }
        _ => TokenStream::from(token),
    };
    tokens.clone().into_iter().map(each).collect()
}

//! The procedural macros behind `dialect!` and `rules!`. Use them through `unbraid`, which documents them.
//!
//! `parse` reads a declaration into the `model` and rejects what is wrong with it. `unbraid_spec` compiles its
//! formats and orders its type rules, and `emit` writes tables and accessors.
//! The output holds no logic of its own: it calls `unbraid_ir::support`, which it knows as `__ir`.

#![forbid(unsafe_code)]

mod emit;
mod model;
mod names;
mod nest;
mod parse;
mod rules;

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};

/// Expands the path of the IR crate, followed by the declarations of one dialect.
#[doc(hidden)]
#[proc_macro]
pub fn dialect(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand.parse(input).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Expands nested builder calls.
#[doc(hidden)]
#[proc_macro]
pub fn nest(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    nest::expand.parse(input).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Expands the path of the patterns crate, followed by rules.
#[doc(hidden)]
#[proc_macro]
pub fn expand_rules(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    rules::expand.parse(input).unwrap_or_else(syn::Error::into_compile_error).into()
}

fn expand(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let ir_crate: TokenTree = input.parse()?;
    Ok(emit::dialect(&ir_crate, &parse::dialect(input)?))
}

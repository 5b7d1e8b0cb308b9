//! Writes the Rust items of a dialect.
//!
//! The output names everything through `__ir`, so that a dialect may declare an `Option` or a `Result`
//! of its own. Handles have a named field for the same reason: a tuple struct would hide `Some` or `Ok`.

mod accessors;
mod attribute;
mod builder;
mod custom;
mod enums;
mod format;
mod op;
mod parametric;
mod types;

use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Expr, Ident, Meta, Result};

use crate::model::{Dialect, Storage};
use crate::names::plain;

pub(crate) fn dialect(ir_crate: &TokenTree, dialect: &Dialect) -> TokenStream {
    let mut items = definition(dialect);
    items.extend(dialect.enums.iter().map(|item| enums::items(dialect, item)));
    items.extend(dialect.parametrics.iter().map(|item| parametric::items(dialect, item)));
    items.extend(dialect.ops.iter().map(|op| op::items(op, dialect.flavor)));
    quote! {
        use #ir_crate::support as __ir;
        #items
    }
}

/// A mistake in one item leaves the others standing, so that it is the only error that the user sees.
fn or_error(tokens: Result<TokenStream>) -> TokenStream {
    tokens.unwrap_or_else(syn::Error::into_compile_error)
}

fn definition(dialect: &Dialect) -> TokenStream {
    let Dialect { name, open, replaceable, .. } = dialect;
    let docs = docs(&dialect.docs, &format!("The `{name}` dialect."));
    let ops = dialect.ops.iter().filter(|op| !op.is_template).map(|op| table("DEF", &op.ident));
    let parametrics = |is_type| dialect.parametrics.iter().filter(move |item| item.is_type == is_type);
    let types = parametrics(true).map(|item| table("DEF", &item.ident));
    let enums = dialect.enums.iter().filter(|item| matches!(item.storage, Storage::Attr(_)));
    let attributes = parametrics(false).map(|item| &item.ident).chain(enums.map(|item| &item.ident));
    let attributes = attributes.map(|ident| table("DEF", ident));
    let hooks =
        dialect.hooks.0.iter().map(|(key, hook)| {
            if key == "tables" { quote!(#key: #hook,) } else { quote!(#key: Some(#hook),) }
        });
    let allow = allow();
    quote! {
        #docs
        #allow
        #[derive(Clone, Copy, Debug)]
        pub struct Dialect;

        impl __ir::Dialect for Dialect {
            #[inline]
            fn dialect_name() -> __ir::DialectName {
                __ir::DialectName::new(&__DIALECT)
            }
        }

        #allow
        static __DIALECT: __ir::DialectDef = __ir::DialectDef {
            ops: &[#(&#ops),*],
            types: &[#(&#types),*],
            attributes: &[#(&#attributes),*],
            open: #open,
            replaceable: #replaceable,
            #(#hooks)*
            ..__ir::DialectDef::new(#name)
        };
    }
}

/// The name of a private static that belongs to the item `ident`.
fn table(kind: &str, ident: &Ident) -> Ident {
    format_ident!("__{kind}_{}", plain(ident))
}

/// Nobody uses all that is generated, and its shape is not the user's choice.
fn allow() -> TokenStream {
    quote! {
        #[allow(
            dead_code, unreachable_pub, non_upper_case_globals, clippy::too_many_arguments,
            clippy::new_ret_no_self, clippy::should_implement_trait, clippy::wrong_self_convention,
            clippy::upper_case_acronyms, clippy::enum_variant_names, clippy::len_without_is_empty
        )]
    }
}

/// The user's documentation, or else `fallback`.
fn docs(written: &[Attribute], fallback: &str) -> TokenStream {
    let has_text = written.iter().any(|attribute| matches!(attribute.meta, Meta::NameValue(_)));
    let fallback = (!has_text).then(|| quote!(#[doc = #fallback]));
    quote!(#fallback #(#written)*)
}

/// The user's path or closure as a function pointer of type `signature`, so that a mismatch is reported
/// at the hook, and a closure needs no annotations.
fn typed_hook(hook: &Expr, signature: TokenStream) -> TokenStream {
    quote_spanned!(hook.span()=> __ir::identity::<#signature>(#hook))
}

/// A `Copy` wrapper around the handle `inner`, in the field `field`.
fn handle(ident: &Ident, docs: &TokenStream, field: TokenStream, inner: TokenStream) -> TokenStream {
    let allow = allow();
    quote! {
        #docs
        #allow
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct #ident { #field: #inner }

        impl __ir::Deref for #ident {
            type Target = #inner;
            #[inline]
            fn deref(&self) -> &#inner { &self.#field }
        }

        impl __ir::From<#ident> for #inner {
            #[inline]
            fn from(handle: #ident) -> Self { handle.#field }
        }
    }
}

//! The handle and the `ParametricDef` of a type or an attribute.

use proc_macro2::TokenStream;
use quote::quote;

use super::{allow, attribute, docs, format, handle, or_error, table, typed_hook};
use crate::model::{Dialect, Flavor, Parametric};

pub(super) fn items(dialect: &Dialect, item: &Parametric) -> TokenStream {
    let (sigil, noun) = if item.is_type { ('!', "type") } else { ('#', "attribute") };
    let spelling = format!("{sigil}{}.{}", dialect.name, item.mnemonic);
    let docs = docs(&item.docs, &format!("The {noun} `{spelling}`."));
    let (ident, allow) = (&item.ident, allow());
    let handle = handle(ident, &docs, quote!(inner), inner(item));
    let (methods, definition) = (methods(item, noun), definition(item, dialect.flavor));
    let traits = if item.is_type { type_traits(item, &spelling) } else { attribute_traits(item, &spelling) };
    quote! {
        #handle
        #allow
        impl #ident { #methods }
        #traits
        #definition
    }
}

fn inner(item: &Parametric) -> TokenStream {
    if item.is_type { quote!(__ir::Type) } else { quote!(__ir::Attr) }
}

fn verify_hook(item: &Parametric) -> Option<TokenStream> {
    let ident = &item.ident;
    item.hooks.get("verify").map(|hook| typed_hook(hook, quote!(fn(&__ir::Context, #ident) -> __ir::Result)))
}

fn methods(item: &Parametric, noun: &str) -> TokenStream {
    let def = table("DEF", &item.ident);
    let names: Vec<_> = item.fields.iter().map(|field| &field.ident).collect();
    let types: Vec<_> = item.fields.iter().map(attribute::value_type).collect();
    let slots = item.fields.iter().zip(&names).map(|(field, name)| attribute::write(field, &quote!(#name)));
    let getters = item.fields.iter().zip(&types).map(|(field, ty)| {
        let (ident, slot) = (&field.ident, field.index);
        let value = attribute::read(field, &quote!(__ir::parameter(cx, self.inner, #slot)));
        let docs = docs(&field.docs, &format!("The parameter `{}`.", field.name()));
        quote!(#docs #[inline] pub fn #ident(self, cx: &__ir::Context) -> #ty { #value })
    });
    let checked = verify_hook(item).map(|verify| {
        quote! {
            /// As [`new`](Self::new), but fails if the parameters do not verify.
            pub fn try_new(cx: &__ir::Context #(, #names: #types)*) -> __ir::Result<Self> {
                let new = Self::new(cx #(, #names)*);
                #verify(cx, new).map(|()| new)
            }
        }
    });
    let doc =
        if names.is_empty() { format!("The {noun}.") } else { format!("The {noun} with these parameters.") };
    quote! {
        #[doc = #doc]
        #[inline]
        pub fn new(cx: &__ir::Context #(, #names: #types)*) -> Self {
            Self { inner: __ir::Interned::intern(cx, &#def, &[#(#slots),*]) }
        }
        #checked
        #(#getters)*
    }
}

fn type_traits(item: &Parametric, spelling: &str) -> TokenStream {
    let (ident, def, expected) = (&item.ident, table("DEF", &item.ident), format!("a `{spelling}`"));
    quote! {
        impl __ir::TypedType for #ident {
            #[inline]
            fn from_type(cx: &__ir::Context, inner: __ir::Type) -> __ir::Option<Self> {
                __ir::is_declared_as(cx, inner, &#def).then_some(Self { inner })
            }
        }

        impl __ir::TypeConstraint for #ident {
            const EXPECTED: &'static str = #expected;
            #[inline]
            fn accepts(cx: &__ir::Context, ty: __ir::Type) -> bool { __ir::is_declared_as(cx, ty, &#def) }
        }

        impl __ir::AttrValue for #ident {
            type Value<'a> = Self;
            const EXPECTED: &'static str = #expected;
            #[inline]
            fn from_attr(cx: &__ir::Context, attr: __ir::Attr) -> __ir::Option<Self> { attr.as_type(cx)?.cast(cx) }
            #[inline]
            fn to_attr(cx: &__ir::Context, value: Self) -> __ir::Attr { __ir::Attr::from_type(cx, value.inner) }
        }
    }
}

fn attribute_traits(item: &Parametric, spelling: &str) -> TokenStream {
    let (ident, def, expected) = (&item.ident, table("DEF", &item.ident), format!("a `{spelling}`"));
    quote! {
        impl __ir::AttrValue for #ident {
            type Value<'a> = Self;
            const EXPECTED: &'static str = #expected;
            #[inline]
            fn from_attr(cx: &__ir::Context, inner: __ir::Attr) -> __ir::Option<Self> {
                __ir::is_declared_as(cx, inner, &#def).then_some(Self { inner })
            }
            #[inline]
            fn to_attr(_: &__ir::Context, value: Self) -> __ir::Attr { value.inner }
            fn parse(parser: &mut __ir::Parser<'_>) -> __ir::Result<__ir::Attr> { __ir::parse_stripped(parser, &#def) }
            fn print(printer: &mut __ir::Printer<'_>, attr: __ir::Attr) { __ir::print_stripped(printer, attr) }
            fn is_next(parser: &__ir::Parser<'_>) -> bool { __ir::stripped_is_next(parser) }
        }
    }
}

fn definition(item: &Parametric, flavor: Flavor) -> TokenStream {
    let Parametric { ident, mnemonic, interfaces, is_recursive, .. } = item;
    let (def, format, allow) = (table("DEF", ident), table("FORMAT", ident), allow());
    let (table, parse, print) = match item.hooks.get("parse").zip(item.hooks.get("print")) {
        Some((parse, print)) => {
            let parse = typed_hook(parse, quote!(fn(&mut __ir::Parser<'_>) -> __ir::Result<#ident>));
            let print = typed_hook(print, quote!(fn(&mut __ir::Printer<'_>, #ident)));
            let print = quote!(#print(printer, #ident { inner: __ir::Interned::from_part(part) }));
            (None, quote!(#parse(parser)?), print)
        }
        None => {
            let elements = or_error(format::of_parametric(item, flavor));
            let parameters = item.fields.iter().map(attribute::definition);
            let table = quote! {
                #allow
                static #format: __ir::ParametricFormat =
                    __ir::ParametricFormat { parameters: &[#(#parameters),*], elements: { #elements } };
            };
            (
                Some(table),
                quote!(#ident { inner: #format.parse(parser, &#def)? }),
                quote!(#format.print(printer, part)),
            )
        }
    };
    let verify = verify_hook(item).map(|verify| quote!(#verify(parser.context(), parsed)?;));
    let alias = item.hooks.get("alias").map_or(quote!(None), |hook| {
        let hook = typed_hook(hook, quote!(fn(&__ir::Context, #ident, &mut __ir::String)));
        quote!(Some(|cx, part, name| #hook(cx, #ident { inner: __ir::Interned::from_part(part) }, name)))
    });
    quote! {
        #table
        #allow
        static #def: __ir::ParametricDef = __ir::ParametricDef {
            dialect: &__DIALECT,
            mnemonic: #mnemonic,
            interfaces: &[#(&#interfaces),*],
            parse: |parser, _| { let parsed = #parse; #verify Ok(__ir::Interned::into_part(parsed.inner)) },
            print: |printer, part| #print,
            alias: #alias,
            recursive: #is_recursive,
        };
    }
}

//! Between a slot, which holds an `Option<Attr>`, and the Rust value of an attribute or a parameter.
//!
//! The expressions use a variable `cx`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use crate::model::{Arity, Class, Field};
use crate::names::blame;

/// The type that accessors return.
pub(super) fn value_type(field: &Field) -> TokenStream {
    let ty = &field.ty;
    let value = match &field.class {
        Class::Flag => quote!(bool),
        Class::Text => quote!(&str),
        Class::List(item) => quote!(&[#item]),
        Class::AnyAttr | Class::Owned => quote!(#ty),
        _ => quote_spanned!(blame(ty)=> <#ty as __ir::AttrValue>::Value<'_>),
    };
    if field.arity == Arity::Optional { quote!(__ir::Option<#value>) } else { value }
}

/// The value in `slot`. If a required one is missing, `missing` wraps the `Option`.
pub(super) fn read_or(
    field: &Field,
    slot: &TokenStream,
    missing: impl Fn(TokenStream) -> TokenStream,
) -> TokenStream {
    let ty = &field.ty;
    let value = quote_spanned!(blame(ty)=> __ir::read::<#ty>(cx, #slot));
    match &field.default {
        _ if field.is_flag() => quote!(#value.is_some()),
        _ if field.arity == Arity::Optional => value,
        Some(default) => quote_spanned!(blame(default)=> #value.unwrap_or(#default)),
        None => missing(value),
    }
}

/// The value in `slot` of something that is known to be valid.
pub(super) fn read(field: &Field, slot: &TokenStream) -> TokenStream {
    let name = field.name();
    read_or(field, slot, |value| quote!(__ir::required(#value, #name)))
}

/// What the slot holds for `value`.
pub(super) fn write(field: &Field, value: &TokenStream) -> TokenStream {
    let ty = &field.ty;
    match &field.default {
        _ if field.is_flag() => quote!(#value.then_some(__ir::Attr::UNIT)),
        _ if field.arity == Arity::Optional => quote_spanned!(blame(ty)=> __ir::write::<#ty>(cx, #value)),
        Some(default) => quote_spanned!(blame(default)=> __ir::write_unless::<#ty>(cx, #value, #default)),
        None => quote_spanned!(blame(ty)=> __ir::write::<#ty>(cx, Some(#value))),
    }
}

/// Whether its value borrows from the context, so that it cannot be passed back to a builder.
pub(super) fn is_borrowed(field: &Field) -> bool {
    matches!(field.class, Class::Text | Class::List(_))
}

/// The type that an op's builders and setters take, and what the slot holds for such a `value`.
pub(super) fn argument(field: &Field, value: &TokenStream) -> (TokenStream, TokenStream) {
    let ty = &field.ty;
    if is_borrowed(field) && field.is_required() {
        (quote!(impl __ir::IntoAttr<#ty>), quote!(Some(__ir::IntoAttr::<#ty>::into_attr(#value, cx))))
    } else {
        (value_type(field), write(field, value))
    }
}

/// Its `PropertyDef`.
pub(super) fn definition(field: &Field) -> TokenStream {
    let (ty, property, required) = (&field.ty, &field.property, field.is_required());
    let default = match &field.default {
        Some(default) => {
            quote_spanned!(blame(default)=> Some(&|cx| Some(<#ty as __ir::AttrValue>::to_attr(cx, #default))))
        }
        None => quote!(None),
    };
    quote!(__ir::property::<#ty>(#property, #required, #default))
}

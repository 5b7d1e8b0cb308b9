//! An op's `build` and `build_with`. Fixed lists stay on the stack, and a lone variadic one is passed on
//! as it is.

use proc_macro2::TokenStream;
use quote::quote;
use unbraid_spec::inference::Plan;

use super::attribute;
use super::types::{self, Inferred, Scope, local};
use crate::model::{Arity, Field, OPERAND_SEGMENTS, Op, Role};

pub(super) fn methods(op: &Op) -> TokenStream {
    let mut plan = Plan::new(op, |_, field| field.role == Role::Operand);
    let mut given = Vec::new();
    while let Some(result) = { plan.unknown().next() } {
        given.push(result);
        plan.give(result);
    }
    let is_omittable = |field: &Field| field.role == Role::Attribute && !field.is_required();
    let has_omittable = op.fields.iter().any(|field| is_omittable(field) && !field.set_only);
    let summary = format!("Builds a `{}` at the insertion point, without verifying it.", op.name);
    let build = (!op.no_build).then(|| {
        let more = " [`build_with`](Self::build_with) also takes the attributes that may be left out.";
        let doc = format!("{summary}{}", if has_omittable { more } else { "" });
        method(op, quote!(#[doc = #doc] pub fn build), &plan, &given, &is_omittable)
    });
    let build_with = (has_omittable || op.no_build).then(|| {
        let doc = format!("{summary} It takes all that the op declares.");
        method(op, quote!(#[doc = #doc] pub fn build_with), &plan, &given, &|field| field.set_only)
    });
    quote!(#build #build_with)
}

/// `given` lists the results whose types are parameters.
fn method(
    op: &Op,
    head: TokenStream,
    plan: &Plan<'_>,
    given: &[usize],
    omits: &dyn Fn(&Field) -> bool,
) -> TokenStream {
    let arguments = op.fields.iter().filter(|field| field.role != Role::Result && !omits(field));
    let parameters = given.iter().map(|&result| &op.fields[result]).chain(arguments).filter_map(parameter);

    let read: Vec<usize> = plan.steps.iter().flat_map(|&(_, source)| types::inputs(op, source)).collect();
    let locals = op.fields.iter().enumerate().filter_map(|(position, field)| {
        let (ident, local) = (&field.ident, local(position));
        let value = match field.role {
            Role::Attribute if omits(field) => quote!(None),
            Role::Attribute => attribute::argument(field, &quote!(#ident)).1,
            Role::Operand if read.contains(&position) => operand_types(field),
            Role::Result if given.contains(&position) => quote!(#ident),
            _ => return None,
        };
        Some(quote!(let #local = #value;))
    });
    let steps = plan.steps.iter().map(|&(target, source)| {
        let value = match types::infer(op, target, source, Scope::Locals) {
            Inferred::List(types) if op.fields[target].arity == Arity::Optional => {
                quote!(#types.first().copied())
            }
            Inferred::Each(value) | Inferred::List(value) => value,
        };
        let local = local(target);
        quote!(let #local = #value;)
    });
    let mut inference: TokenStream = steps.collect();
    let results: Vec<_> = plan.steps.iter().map(|&(target, _)| local(target)).collect();
    if !results.is_empty() {
        let name = &op.name;
        inference = quote! {
            let (#(#results,)*) = __ir::infer_results(cx, __location, #name, || { #inference Ok((#(#results,)*)) })?;
        };
    }
    let location = (!results.is_empty()).then(|| quote!(let __location = builder.cursor().location;));
    let (properties, state) = (properties(op), state(op));
    quote! {
        #[inline]
        #head(builder: &mut impl __ir::Build #(, #parameters)*) -> __ir::Result<Self> {
            #location
            let ir: &__ir::Ir = builder;
            let cx: &__ir::Context = ir;
            #(#locals)*
            #inference
            let properties = [#(#properties),*];
            let name = <Self as __ir::TypedOp>::op_name();
            let op = builder.create(__ir::OpState::new(name).properties(&properties) #state);
            Ok(Self { op })
        }
    }
}

fn parameter(field: &Field) -> Option<TokenStream> {
    let ident = &field.ident;
    let item = match field.role {
        Role::Attribute => attribute::argument(field, &quote!(#ident)).0,
        Role::Operand => quote!(__ir::Value),
        Role::Result => quote!(__ir::Type),
        Role::Successor => quote!(__ir::Block),
        Role::Region if field.is_list() => quote!(usize),
        Role::Region => return None,
    };
    let ty = match field.arity {
        _ if matches!(field.role, Role::Attribute | Role::Region) => item,
        Arity::One => item,
        Arity::Optional => quote!(__ir::Option<#item>),
        Arity::Variadic => quote!(&[#item]),
        Arity::Nested => quote!(&[&[#item]]),
    };
    Some(quote!(#ident: #ty))
}

fn operand_types(field: &Field) -> TokenStream {
    let ident = &field.ident;
    match field.arity {
        Arity::One => quote!(#ident.ty(ir)),
        Arity::Optional => quote!(#ident.map(|value| value.ty(ir))),
        Arity::Variadic => quote!(__ir::value_types(ir, #ident)),
        Arity::Nested => quote!(__ir::value_types(ir, &__ir::concat(#ident))),
    }
}

/// Each field of `role` with the variable that holds it: a parameter, or for a result its type.
fn variables(op: &Op, role: Role) -> Vec<(Arity, syn::Ident)> {
    let fields = op.fields.iter().enumerate().filter(|(_, field)| field.role == role);
    fields
        .map(|(at, field)| (field.arity, if role == Role::Result { local(at) } else { field.ident.clone() }))
        .collect()
}

fn slices(op: &Op, role: Role) -> Vec<TokenStream> {
    let slice = |(arity, variable): (Arity, syn::Ident)| match arity {
        Arity::One => quote!(&[#variable]),
        Arity::Optional => quote!(#variable.as_slice()),
        Arity::Variadic => quote!(&#variable[..]),
        Arity::Nested => quote!(&__ir::concat(#variable)),
    };
    variables(op, role).into_iter().map(slice).collect()
}

/// All fields of `role` as one slice, unless there are none.
fn flat(op: &Op, role: Role) -> Option<TokenStream> {
    let variables = variables(op, role);
    match &slices(op, role)[..] {
        [] => None,
        [only] => Some(only.clone()),
        _ if variables.iter().all(|(arity, _)| *arity == Arity::One) => {
            let variables = variables.iter().map(|(_, variable)| variable);
            Some(quote!(&[#(#variables),*]))
        }
        slices => Some(quote!(&__ir::concat(&[#(#slices),*]))),
    }
}

fn properties(op: &Op) -> Vec<TokenStream> {
    let attributes = op.fields.iter().enumerate().filter(|(_, field)| field.role == Role::Attribute);
    let lengths = op.length_properties().into_iter().map(|property| {
        let lists =
            match op.fields.iter().find(|field| field.arity == Arity::Nested && field.property == property) {
                Some(Field { ident, .. }) => quote!(#ident),
                None => {
                    let slices =
                        slices(op, if property == OPERAND_SEGMENTS { Role::Operand } else { Role::Result });
                    quote!(&[#(#slices),*])
                }
            };
        quote!(__ir::lengths(cx, #lists))
    });
    attributes
        .map(|(position, _)| quote::ToTokens::into_token_stream(local(position)))
        .chain(lengths)
        .collect()
}

/// The calls that fill in an `OpState`, apart from its properties.
fn state(op: &Op) -> TokenStream {
    let operands = flat(op, Role::Operand).into_iter();
    let results = flat(op, Role::Result).into_iter();
    let successors = flat(op, Role::Successor).into_iter();
    let fixed = op.fields(Role::Region).filter(|field| !field.is_list()).count();
    let counted = op.fields(Role::Region).filter(|field| field.is_list()).map(|field| &field.ident);
    let regions = op.fields(Role::Region).next().map(|_| quote!(.empty_regions(#fixed #(+ #counted)*)));
    quote!(#(.operands(#operands))* #(.results(#results))* #(.successors(#successors))* #regions)
}

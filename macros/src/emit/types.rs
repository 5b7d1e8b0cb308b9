//! Checks and infers the types of an op's operands and results.
//!
//! A type is held as a `Type`, an `Option<Type>` or a list, by its field's arity. An `infer` rule becomes
//! one function, which the builder, the parser and the verifier all call.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::Ident;
use syn::spanned::Spanned;
use unbraid_spec::inference::{Source, single_member};

use super::{attribute, typed_hook};
use crate::model::{Arity, Class, Field, Op, Role, Rule};

/// Where generated code finds the types and attributes that are known.
#[derive(Clone, Copy)]
pub(super) enum Scope {
    /// In the variables that [`local`] names.
    Locals,
    /// In the variable `parsed`.
    Parser,
}

/// An expression for an inferred type.
pub(super) enum Inferred {
    /// A `Type`, which each value of the field has.
    Each(TokenStream),
    /// A list with the type of each value.
    List(TokenStream),
}

/// The variable for the type of the field at `position`, or for the slot of an attribute.
pub(super) fn local(position: usize) -> Ident {
    format_ident!("field{position}")
}

/// The field at `position` as a rule's function takes it.
fn known(op: &Op, position: usize, scope: Scope) -> TokenStream {
    let field = &op.fields[position];
    let (local, slot, group) = (local(position), field.index, op.value_group(field));
    match (scope, field.arity) {
        (Scope::Locals, _) if field.is_list() => quote!(&#local[..]),
        (Scope::Locals, _) => quote!(#local),
        (Scope::Parser, _) if field.role == Role::Attribute => quote!(parsed.properties[#slot]),
        (Scope::Parser, Arity::One) => quote!(parsed.types.get(#group)[0]),
        (Scope::Parser, Arity::Optional) => quote!(parsed.types.first(#group)),
        (Scope::Parser, _) => quote!(parsed.types.get(#group)),
    }
}

/// The types of the field at `position` as a slice.
pub(super) fn slice(op: &Op, position: usize, scope: Scope) -> TokenStream {
    let (field, value) = (&op.fields[position], known(op, position, scope));
    match field.arity {
        Arity::One => {
            let ty = single(op, position, scope);
            quote!(&[#ty])
        }
        Arity::Optional => quote!(#value.as_slice()),
        Arity::Variadic | Arity::Nested => value,
    }
}

/// The type of a single value, or of an attribute.
fn single(op: &Op, position: usize, scope: Scope) -> TokenStream {
    let (field, value) = (&op.fields[position], known(op, position, scope));
    let described = field.describe();
    if field.is_value() { value } else { quote!(__ir::attribute_type(cx, #value, #described)?) }
}

pub(super) fn infer(op: &Op, target: usize, source: Source, scope: Scope) -> Inferred {
    match (source, &op.fields[target].class) {
        (Source::OnlyType, Class::OnlyType(ty)) => Inferred::Each(ty.clone()),
        (Source::OnlyType, _) => unreachable!("the planner has looked at the constraint"),
        (Source::SameAs(other), _) => Inferred::Each(single(op, other, scope)),
        (Source::SameListAs(other), _) => {
            let types = slice(op, other, scope);
            Inferred::List(quote!(__ir::Types::from_slice(#types)))
        }
        (Source::Rule(rule), _) => {
            let (handle, function) = (&op.ident, rule_name(rule));
            let inputs = op.rules[rule].inputs.iter().map(|&(input, _)| known(op, input, scope));
            let call = quote!(#handle::#function(cx #(, #inputs)*)?);
            if op.fields[target].is_list() { Inferred::List(call) } else { Inferred::Each(call) }
        }
    }
}

/// The fields that `source` reads.
pub(super) fn inputs(op: &Op, source: Source) -> Vec<usize> {
    match source {
        Source::OnlyType => Vec::new(),
        Source::SameAs(other) | Source::SameListAs(other) => vec![other],
        Source::Rule(rule) => op.rules[rule].inputs.iter().map(|&(input, _)| input).collect(),
    }
}

fn rule_name(rule: usize) -> Ident {
    format_ident!("__infer{rule}")
}

/// The private associated functions for the op's rules.
pub(super) fn rule_functions(op: &Op) -> TokenStream {
    op.rules.iter().enumerate().map(|(position, rule)| rule_function(op, position, rule)).collect()
}

fn rule_function(op: &Op, position: usize, rule: &Rule) -> TokenStream {
    let (name, Rule { output, body, .. }) = (rule_name(position), rule);
    let parameters = rule.inputs.iter().map(|&(input, _)| {
        let (field, local) = (&op.fields[input], local(input));
        match field.arity {
            _ if field.role == Role::Attribute => quote!(#local: __ir::Option<__ir::Attr>),
            Arity::One => quote!(#local: __ir::Type),
            Arity::Optional => quote!(#local: __ir::Option<__ir::Type>),
            Arity::Variadic | Arity::Nested => quote!(#local: &[__ir::Type]),
        }
    });
    let context = rule.context.iter();
    let bindings = rule.inputs.iter().map(|(input, pattern)| {
        let value = rule_input(&op.fields[*input], &local(*input));
        quote!(let #pattern = #value;)
    });
    let target = &op.fields[rule.target];
    let ty = if target.is_list() { quote!(__ir::Types) } else { quote!(__ir::Type) };
    let described = target.describe();
    let inputs = rule.inputs.iter().map(|&(input, _)| {
        let (described, local) = (op.fields[input].describe(), local(input));
        quote!((#described, &#local))
    });
    let inputs = quote!(cx, &[#(#inputs),*]);
    let run = quote_spanned!(body.span()=> __ir::run_rule::<#ty, _>(#described, #inputs, || #output #body));
    quote! {
        #[inline]
        #[allow(unused_variables, unused_imports, clippy::redundant_closure)]
        fn #name(cx: &__ir::Context #(, #parameters)*) -> __ir::Result<#ty> {
            use __ir::Untyped as _;
            #(let #context = cx;)*
            #(#bindings)*
            #run
        }
    }
}

/// What a rule's closure sees for `field`: an attribute's value, or a type that meets its constraint.
fn rule_input(field: &Field, local: &Ident) -> TokenStream {
    let (ty, described) = (&field.ty, field.describe());
    let view = quote!(__ir::View::<#ty>::of(cx, #local, #described));
    match field.arity {
        _ if field.role == Role::Attribute => {
            attribute::read_or(field, &quote!(#local), |value| quote!(__ir::needed(#value, #described)?))
        }
        Arity::One => quote!(#view?),
        Arity::Optional => quote!(#local.map(|#local| #view).transpose()?),
        Arity::Variadic | Arity::Nested => quote!({ __ir::check::<#ty>(cx, #local, #described)?; #local }),
    }
}

/// The types of an operand or a result of the variable `op`.
pub(super) fn of_op(op: &Op, field: &Field) -> TokenStream {
    let (handle, ident, group) = (&op.ident, &field.ident, op.value_group(field));
    match field.arity {
        Arity::One => quote!((#handle { op }).#ident(ir).ty(ir)),
        Arity::Optional => quote!((#handle { op }).#ident(ir).map(|value| value.ty(ir))),
        Arity::Variadic | Arity::Nested => quote!(__ir::group_types(ir, op, #group)),
    }
}

/// The op's `verify` entry, unless there is nothing to check.
pub(super) fn verifier(op: &Op) -> Option<TokenStream> {
    let mut read: Vec<usize> = Vec::new();
    let mut checks = Vec::new();
    for (position, field) in op.fields.iter().enumerate().filter(|&(at, _)| needs_own_check(op, at)) {
        let (ty, types, described) = (&field.ty, slice(op, position, Scope::Locals), field.describe());
        read.push(position);
        checks.push(quote!(__ir::check::<#ty>(cx, #types, #described)?;));
    }
    for members in &op.same_types {
        let first = single_member(op, members).unwrap_or(members[0]);
        let source = if op.fields[first].arity == Arity::One { Source::SameAs } else { Source::SameListAs };
        let reason = format!(" like {}", op.fields[first].describe());
        read.extend(members);
        let others = members.iter().filter(|&&member| member != first);
        checks.extend(others.map(|&member| agreement(op, member, source(first), &reason)));
    }
    for (position, rule) in op.rules.iter().enumerate() {
        read.extend(inputs(op, Source::Rule(position)).into_iter().chain([rule.target]));
        checks.push(agreement(op, rule.target, Source::Rule(position), ""));
    }
    let handle = &op.ident;
    let hook =
        op.hooks.get("verify").map(|hook| typed_hook(hook, quote!(fn(&__ir::Ir, #handle) -> __ir::Result)));
    if checks.is_empty() {
        return hook.map(|hook| quote!(|ir, op| #hook(ir, #handle { op })));
    }
    let last = hook.map_or(quote!(Ok(())), |hook| quote!(#hook(ir, #handle { op })));
    let locals = op.fields.iter().enumerate().filter(|(at, _)| read.contains(at)).map(|(position, field)| {
        let (local, slot) = (local(position), field.index);
        let value = if field.is_value() { of_op(op, field) } else { quote!(op.property_at(ir, #slot)) };
        quote!(let #local = #value;)
    });
    Some(quote!(|ir, op| { let cx: &__ir::Context = ir; #(#locals)* #(#checks)* #last }))
}

/// Whether the field has a constraint that is not implied by an equal type with the same constraint.
fn needs_own_check(op: &Op, position: usize) -> bool {
    let field = &op.fields[position];
    let is_implied = op.same_types.iter().filter(|members| members.contains(&position)).any(|members| {
        single_member(op, members).is_some_and(|first| {
            let other = &op.fields[first];
            first < position && other.is_value() && other.ty.to_string() == field.ty.to_string()
        })
    });
    field.is_value() && !matches!(field.class, Class::Unconstrained) && !is_implied
}

/// Checks that `target` has the type that `source` gives.
fn agreement(op: &Op, target: usize, source: Source, reason: &str) -> TokenStream {
    let (actual, described) = (slice(op, target, Scope::Locals), op.fields[target].describe());
    match infer(op, target, source, Scope::Locals) {
        Inferred::Each(ty) => quote!(__ir::check_each(cx, #actual, #ty, #described, #reason)?;),
        Inferred::List(types) => quote!(__ir::check_list(cx, #actual, &#types, #described, #reason)?;),
    }
}

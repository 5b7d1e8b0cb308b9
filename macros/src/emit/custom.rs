//! `custom<Name>(..)`: calls of the user's `parse_name` and `print_name`, with typed arguments.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::Ident;
use unbraid_spec::format::{Custom, Subject};

use super::types;
use crate::model::{Arity, Field, Op, Role};
use crate::names::blame;

pub(super) fn of_op(op: &Op, custom: &Custom, [parse, print]: [Ident; 2]) -> TokenStream {
    let (mut inputs, mut outputs, mut stores, mut printed) = (vec![], vec![], vec![], vec![]);
    let (mut types, mut slots) = (Vec::new(), Vec::new());
    for written in &custom.arguments {
        let argument = match &written.subject {
            &Subject::Field(position) => Argument { field: &op.fields[position], is_type: false },
            &Subject::Type(position) => Argument { field: &op.fields[position], is_type: true },
            Subject::Text(text) => {
                inputs.push(quote!(#text));
                printed.push(quote!(#text));
                continue;
            }
            Subject::AttrDict => continue,
        };
        printed.push(argument.printed(op));
        if written.is_reference {
            inputs.push(argument.parsed(op));
        } else {
            let output = format_ident!("output{}", outputs.len(), span = blame(&parse));
            stores.push(argument.store(op, &quote!(#output)));
            outputs.push(output);
            types.push(argument.output_type());
            slots.extend((argument.field.role == Role::Attribute).then_some(argument.field.index));
        }
    }
    quote_spanned! {blame(&parse)=>
        Custom {
            slots: &[#(#slots),*],
            parse: &|parser, parsed| {
                let (#(#outputs),*): (#(#types),*) = #parse(parser #(, #inputs)*)?;
                #(#stores)*
                Ok(())
            },
            print: &|printer, ir, op| #print(printer #(, #printed)*),
        }
    }
}

pub(super) fn of_parametric(fields: &[Field], custom: &Custom, [parse, print]: [Ident; 2]) -> TokenStream {
    let (mut inputs, mut outputs, mut slots, mut printed) = (vec![], vec![], vec![], vec![]);
    for argument in &custom.arguments {
        let field = match &argument.subject {
            &Subject::Field(position) => &fields[position],
            Subject::Text(text) => {
                inputs.push(quote!(#text));
                printed.push(quote!(#text));
                continue;
            }
            Subject::Type(_) | Subject::AttrDict => continue,
        };
        let (slot, name) = (field.index, field.name());
        let raw = quote!(parameters[#slot]);
        printed.push(if field.is_required() { quote!(__ir::required(#raw, #name)) } else { raw.clone() });
        if argument.is_reference {
            inputs.push(if field.is_required() { quote!(__ir::needed(#raw, #name)?) } else { raw });
        } else {
            outputs.push(format_ident!("output{slot}"));
            slots.push(slot);
        }
    }
    quote_spanned! {blame(&parse)=>
        Custom {
            parse: &|parser, parameters| {
                let (#(#outputs),*) = #parse(parser #(, #inputs)*)?;
                #(parameters[#slots] = #outputs.into();)*
                Ok(())
            },
            print: &|printer, parameters| #print(printer #(, #printed)*),
        }
    }
}

/// What a `custom` directive reads or writes: a field, or its type.
struct Argument<'a> {
    field: &'a Field,
    is_type: bool,
}

impl Argument<'_> {
    /// The list of `Parsed` that holds it, and its position there.
    fn place(&self, op: &Op) -> (TokenStream, usize) {
        match self.field.role {
            _ if self.is_type => (quote!(types), op.value_group(self.field)),
            Role::Region => (quote!(regions), self.field.index),
            Role::Successor => (quote!(successors), self.field.index),
            _ => (quote!(operands), self.field.index),
        }
    }

    /// Its value in a parser, for `ref`.
    fn parsed(&self, op: &Op) -> TokenStream {
        let ((list, index), name) = (self.place(op), self.field.describe());
        match (self.field.role, self.field.arity) {
            (Role::Attribute, _) if self.field.is_required() => {
                quote!(__ir::needed(parsed.properties[#index], #name)?)
            }
            (Role::Attribute, _) => quote!(parsed.properties[#index]),
            (_, Arity::One) => quote!(__ir::needed(parsed.#list.first(#index), #name)?),
            (_, Arity::Optional) => quote!(parsed.#list.first(#index)),
            (_, Arity::Variadic | Arity::Nested) => quote!(parsed.#list.get(#index)),
        }
    }

    /// What the user's parser returns for it. Any kind of list will do.
    fn output_type(&self) -> TokenStream {
        let item = match self.field.role {
            _ if self.is_type => quote!(__ir::Type),
            Role::Operand | Role::Result => quote!(__ir::UnresolvedOperand),
            Role::Region => quote!(__ir::Region),
            Role::Successor => quote!(__ir::Block),
            Role::Attribute => return quote!(_),
        };
        match self.field.arity {
            Arity::One => item,
            Arity::Optional => quote!(__ir::Option<#item>),
            Arity::Variadic | Arity::Nested => quote!(_),
        }
    }

    fn store(&self, op: &Op, value: &TokenStream) -> TokenStream {
        let (list, index) = self.place(op);
        match (self.field.role, self.field.arity) {
            (Role::Attribute, _) => quote!(parsed.properties[#index] = #value.into();),
            (_, Arity::One) => quote!(parsed.#list.set(#index, [#value]);),
            (_, Arity::Nested) if self.is_type => {
                quote!(parsed.#list.set(#index, #value.into_iter().flatten());)
            }
            (_, Arity::Nested) => quote!(parsed.set_nested(#index, #value);),
            (_, Arity::Optional | Arity::Variadic) => quote!(parsed.#list.set(#index, #value);),
        }
    }

    /// Its value in a printer.
    fn printed(&self, op: &Op) -> TokenStream {
        let (handle, ident, index) = (&op.ident, &self.field.ident, self.field.index);
        let value = match self.field.role {
            Role::Attribute if self.field.is_required() => {
                let name = self.field.name();
                quote!(__ir::required(op.property_at(ir, #index), #name))
            }
            Role::Attribute => quote!(op.property_at(ir, #index)),
            _ if self.is_type && self.field.arity == Arity::Nested => {
                quote!(__ir::nested_types(ir, op, #index))
            }
            _ if self.is_type => types::of_op(op, self.field),
            _ => quote!((#handle { op }).#ident(ir)),
        };
        if self.field.is_list() { quote!(&#value) } else { value }
    }
}

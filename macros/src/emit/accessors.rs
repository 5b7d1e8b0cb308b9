//! An op's accessors, setters, slot constants and adaptor.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::{allow, attribute, docs};
use crate::model::{Arity, Field, Op, Role};
use crate::names::{plain, snake_case};

/// The items for the op's `impl` block.
pub(super) fn methods(op: &Op) -> TokenStream {
    let attributes = op.fields(Role::Attribute).map(|field| (field.name.clone(), field.property.as_str()));
    let lengths = op.length_properties().into_iter().map(|name| (snake_case(name).replace('.', "_"), name));
    let slots = attributes.chain(lengths).enumerate().map(|(slot, (name, property))| {
        let constant = format_ident!("{}_SLOT", name.to_uppercase());
        let doc = format!("The slot of the property `{property}`.");
        quote!(#[doc = #doc] pub const #constant: usize = #slot;)
    });
    let getters = op
        .fields
        .iter()
        .map(|field| getter(op, field))
        .chain(op.fields.iter().filter_map(|field| attr_getter(op, field)));
    slots.chain(getters).chain(op.fields.iter().filter_map(|field| setter(op, field))).collect()
}

/// `self.op`, once it is known to be of its handle's kind still. Whatever reads the op by that kind's
/// declaration goes through this. The handle of a template stands for many kinds.
fn own(op: &Op) -> TokenStream {
    if op.is_template {
        return quote!(__ir::identity(self.op));
    }
    quote!(__ir::of_kind(ir, self.op, <Self as __ir::TypedOp>::op_name()))
}

/// The indices of an operand or a result, of the op `self.op`.
fn range(op: &Op, field: &Field) -> TokenStream {
    let (group, own) = (field.index, own(op));
    match field.role {
        Role::Operand => quote!(#own.operand_range(ir, #group)),
        _ => quote!(#own.result_range(ir, #group)),
    }
}

/// The index of a single operand or result, which is a constant unless a list precedes it.
fn index(op: &Op, field: &Field) -> TokenStream {
    let (position, range) = (field.index, range(op, field));
    let is_fixed = op.fields(field.role).take(position).all(|earlier| earlier.arity == Arity::One);
    if is_fixed { quote!(#position) } else { quote!(#range.start) }
}

fn getter(op: &Op, field: &Field) -> TokenStream {
    let (ident, position, range, own) = (&field.ident, field.index, range(op, field), own(op));
    let at = if field.role == Role::Operand { quote!(operand) } else { quote!(result_at) };
    let (ty, body) = match (field.role, field.arity) {
        (Role::Attribute, _) => {
            let value = attribute::read(field, &quote!(#own.property_at(ir, #position)));
            (attribute::value_type(field), quote!(let cx: &__ir::Context = ir; #value))
        }
        (Role::Region, Arity::One) => (quote!(__ir::Region), quote!(self.op.region(ir, #position))),
        (Role::Region, _) => (quote!(__ir::Regions), quote!(self.op.regions(ir).skip(#position).collect())),
        (Role::Successor, Arity::One) => (quote!(__ir::Block), quote!(self.op.successor(ir, #position))),
        (Role::Successor, _) => {
            (quote!(__ir::Blocks), quote!(self.op.successors(ir).skip(#position).collect()))
        }
        (_, Arity::One) => {
            let index = index(op, field);
            (quote!(__ir::Value), quote!(self.op.#at(ir, #index)))
        }
        (_, Arity::Optional) => {
            (quote!(__ir::Option<__ir::Value>), quote!(#range.next().map(|index| self.op.#at(ir, index))))
        }
        (_, Arity::Variadic) => {
            let group = op.value_group(field);
            (quote!(__ir::Values), quote!(__ir::group_values(ir, #own, #group)))
        }
        (_, Arity::Nested) => {
            (quote!(__ir::Vec<__ir::Values>), quote!(__ir::nested_values(ir, #own, #position)))
        }
    };
    let docs = docs(&field.docs, &format!("The {}.", field.describe()));
    quote!(#docs #[inline(always)] #[track_caller] pub fn #ident(self, ir: &__ir::Ir) -> #ty { #body })
}

/// `x_attr`, which gives what `x` does without borrowing.
fn attr_getter(op: &Op, field: &Field) -> Option<TokenStream> {
    if !attribute::is_borrowed(field) || !field.is_required() {
        return None;
    }
    let (name, slot, own) = (field.name(), field.index, own(op));
    let getter = format_ident!("{name}_attr", span = field.ident.span());
    let doc =
        format!("The {} as it is stored, which borrows nothing and which builders take.", field.describe());
    Some(quote! {
        #[doc = #doc]
        #[inline]
        #[track_caller]
        pub fn #getter(self, ir: &__ir::Ir) -> __ir::Attr { __ir::required(#own.property_at(ir, #slot), #name) }
    })
}

fn setter(op: &Op, field: &Field) -> Option<TokenStream> {
    let (position, own) = (field.index, own(op));
    let (ty, body) = match (field.role, field.arity) {
        (Role::Attribute, _) => {
            let (ty, attr) = attribute::argument(field, &quote!(value));
            let body = quote! {
                let cx: &__ir::Context = ir;
                let attr = #attr;
                editor.set_property_at(self.op, #position, attr);
            };
            (ty, body)
        }
        (Role::Operand, Arity::One) => {
            let index = index(op, field);
            let body = quote! {
                let index = #index;
                editor.set_operand(self.op, index, value);
            };
            (quote!(__ir::Value), body)
        }
        (Role::Operand, Arity::Optional) => (
            quote!(__ir::Option<__ir::Value>),
            quote!(editor.set_operand_group(self.op, #position, 0, value.as_slice());),
        ),
        (Role::Operand, Arity::Variadic) => {
            (quote!(&[__ir::Value]), quote!(editor.set_operand_group(self.op, #position, 0, value);))
        }
        (Role::Successor, Arity::One) => {
            (quote!(__ir::Block), quote!(editor.set_successor(self.op, #position, value);))
        }
        _ => return None,
    };
    let name = format_ident!("set_{}", field.name(), span = field.ident.span());
    let doc = format!("Sets the {}.", field.describe());
    Some(quote! {
        #[doc = #doc]
        #[inline]
        #[track_caller]
        pub fn #name(self, editor: &mut impl __ir::Edit, value: #ty) {
            let ir: &__ir::Ir = editor.ir_mut();
            #own;
            #body
        }
    })
}

/// The adaptor's struct, and the op's implementation of `TypedOp`.
pub(super) fn typed_op(op: &Op) -> TokenStream {
    let (handle, def) = (&op.ident, super::table("DEF", &op.ident));
    let adaptor = format_ident!("{}Adaptor", plain(handle), span = handle.span());
    let (mut fields, mut values): (Vec<_>, Vec<_>) =
        op.fields(Role::Operand).map(|f| adaptor_field(op, f)).unzip();
    if fields.is_empty() {
        fields.push(quote!(source: __ir::PhantomData<S::One>));
        values.push(quote!(source: __ir::PhantomData));
    }
    let (doc, allow) =
        (format!("What stands for each operand of [`{handle}`], such as its converted pieces."), allow());
    let counts = operand_counts(op);
    quote! {
        #counts

        #[doc = #doc]
        #allow
        pub struct #adaptor<S: __ir::OperandSource> { #(#fields),* }

        impl __ir::TypedOp for #handle {
            type Adaptor<S: __ir::OperandSource> = #adaptor<S>;
            #[inline]
            fn op_name() -> __ir::OpName { __ir::OpName::new(&#def) }
            #[inline]
            fn from_op_unchecked(op: __ir::Op) -> Self { Self { op } }
            #[inline]
            fn adapt<S: __ir::OperandSource>(self, ir: &__ir::Ir, source: &S) -> #adaptor<S> {
                #adaptor { #(#values),* }
            }
        }
    }
}

/// An implementation of `HasOperands` for each number of operands that the op may have.
fn operand_counts(op: &Op) -> TokenStream {
    let (handle, operands) = (&op.ident, op.fields(Role::Operand));
    if operands.clone().any(|field| field.is_list()) {
        return quote!(impl<const __N: usize> __ir::HasOperands<__N> for #handle {});
    }
    let counts = operands.clone().filter(|field| field.arity == Arity::One).count()..=operands.count();
    counts.map(|count| quote!(impl __ir::HasOperands<#count> for #handle {})).collect()
}

fn adaptor_field(op: &Op, field: &Field) -> (TokenStream, TokenStream) {
    let (ident, group, range, index) = (&field.ident, field.index, range(op, field), index(op, field));
    let (ty, value) = match field.arity {
        Arity::One => (quote!(S::One), quote!(source.one(#index))),
        Arity::Optional => {
            (quote!(__ir::Option<S::One>), quote!(#range.next().map(|index| source.one(index))))
        }
        Arity::Variadic => (quote!(S::Many), quote!(source.many(#range))),
        Arity::Nested => (
            quote!(__ir::Vec<S::Many>),
            quote!(self.op.operand_subranges(ir, #group).map(|range| source.many(range)).collect()),
        ),
    };
    let docs = docs(&field.docs, &format!("The {}.", field.describe()));
    (quote!(#docs pub #ident: #ty), quote!(#ident: #value))
}

//! An op's handle and its `OpDef`.

use proc_macro2::TokenStream;
use quote::quote;

use super::{accessors, allow, attribute, builder, docs, format, handle, or_error, table, typed_hook, types};
use crate::model::{Arity, Flavor, OPERAND_SEGMENTS, Op, RESULT_SEGMENTS, Role};

pub(super) fn items(op: &Op, flavor: Flavor) -> TokenStream {
    let (ident, name, allow) = (&op.ident, &op.name, allow());
    let docs = docs(&op.docs, &format!("The op `{name}`."));
    let handle = handle(ident, &quote!(#docs #[doc(alias = #name)]), quote!(op), quote!(__ir::Op));
    let (accessors, builders, rules) =
        (accessors::methods(op), builder::methods(op), types::rule_functions(op));
    let (typed_op, def, entries) = (accessors::typed_op(op), table("DEF", ident), entries(op));
    let format = op.format.as_ref().map(|literal| {
        let (name, value) = (table("FORMAT", ident), or_error(format::of_op(op, literal, flavor)));
        quote!(#allow static #name: __ir::OpFormat = { #value };)
    });
    quote! {
        #handle
        #allow
        impl #ident { #builders #accessors #rules }
        #typed_op
        #format
        #allow
        static #def: __ir::OpDef = __ir::OpDef { #(#entries,)* ..__ir::OpDef::new(#name, &__DIALECT) };
    }
}

/// The fields of the `OpDef` that differ from an empty one's.
fn entries(op: &Op) -> Vec<TokenStream> {
    let Op { traits, interfaces, .. } = op;
    let mut entries = vec![quote!(traits: __ir::Traits::NONE #(.union(__ir::Traits::#traits))*)];
    let roles = [Role::Operand, Role::Result, Role::Region, Role::Successor];
    for (role, key) in
        roles.into_iter().zip([quote!(operands), quote!(results), quote!(regions), quote!(successors)])
    {
        entries.extend(groups(op, role).map(|groups| quote!(#key: #groups)));
    }
    let lengths =
        op.length_properties().into_iter().map(|name| quote!(__ir::property::<[i32]>(#name, true, None)));
    let properties = op.fields(Role::Attribute).map(attribute::definition).chain(lengths);
    entries.push(quote!(properties: &[#(#properties),*]));
    for (property, key) in
        [(OPERAND_SEGMENTS, quote!(operand_segments)), (RESULT_SEGMENTS, quote!(result_segments))]
    {
        entries.extend(op.length_slot(property).map(|slot| quote!(#key: Some(#slot as u8))));
    }
    entries.extend(op.open.then(|| quote!(extra_slots: 1)));
    entries.extend((!interfaces.is_empty()).then(|| quote!(interfaces: &[#(&#interfaces),*])));
    entries.extend(types::verifier(op).map(|verifier| quote!(verify: Some(#verifier))));
    entries.extend(hooks(op));
    entries
}

fn groups(op: &Op, role: Role) -> Option<TokenStream> {
    let groups = op.fields(role).map(|field| {
        let (name, slot) = (field.name(), op.length_slot(&field.property));
        let arity = match field.arity {
            Arity::One => quote!(One),
            Arity::Optional => quote!(Optional),
            Arity::Variadic => quote!(Variadic),
            Arity::Nested => quote!(Nested(#slot as u8)),
        };
        quote!(__ir::Group { name: #name, arity: __ir::Arity::#arity })
    });
    op.fields(role).next().map(|_| quote!(&[#(#groups),*]))
}

fn hooks(op: &Op) -> Vec<TokenStream> {
    let (handle, format) = (&op.ident, table("FORMAT", &op.ident));
    let hooks = op.hooks.0.iter().filter_map(|(key, hook)| {
        let value = match key.to_string().as_str() {
            "verify" | "implicit_terminator" => return None,
            "fold" => {
                let hook = typed_hook(hook, quote!(fn(&mut __ir::Ir, #handle) -> __ir::Option<__ir::Folded>));
                quote!(|ir, op| #hook(ir, #handle { op }))
            }
            "print" => {
                let hook = typed_hook(hook, quote!(fn(&mut __ir::OpPrinter<'_, '_>, #handle)));
                quote!(|printer, op| #hook(printer, #handle { op }))
            }
            "result_name" => {
                let hook = typed_hook(hook, quote!(fn(&__ir::Ir, #handle, usize, &mut __ir::String)));
                quote!(|ir, op, index, name| #hook(ir, #handle { op }, index, name))
            }
            "argument_name" => {
                let hook = typed_hook(hook, quote!(fn(&__ir::Ir, #handle, __ir::Value, &mut __ir::String)));
                quote!(|ir, op, argument, name| #hook(ir, #handle { op }, argument, name))
            }
            _ => quote!(#hook),
        };
        Some(quote!(#key: Some(#value)))
    });
    let from_format = op.format.iter().flat_map(|_| {
        [
            quote!(parse: Some(|parser| #format.parse(parser))),
            quote!(print: Some(|printer, op| #format.print(printer, op))),
        ]
    });
    hooks.chain(from_format).collect()
}

//! Writes a compiled format as the table that `unbraid_ir::support` interprets.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::{Error, Ident, LitStr, Result};
use unbraid_spec::format::{self, Clause, Custom, Element, Flavor, OpDirective, ParametricDirective};
use unbraid_spec::format::{Presence, Style, Subject, Typed};

use super::custom;
use super::types::{self, Scope};
use crate::model::{Field, Op, Parametric};
use crate::names::{blame, snake_case};

/// An expression of type `OpFormat`.
pub(super) fn of_op(op: &Op, literal: &LitStr, flavor: Flavor) -> Result<TokenStream> {
    let compiled = compile(literal, |text| format::compile_op(op, text, flavor))?;
    let table = Table { literal, fields: &op.fields };
    let elements = table.elements(&compiled.elements, &|directive| table.op_directive(op, directive));
    let steps = compiled.steps.iter().map(|&(target, source)| {
        let group = op.value_group(&op.fields[target]);
        match types::infer(op, target, source, Scope::Parser) {
            types::Inferred::Each(ty) => quote!(let ty = #ty; parsed.fill_types(#group, ty);),
            types::Inferred::List(list) => quote!(let types = #list; parsed.types.set(#group, types);),
        }
    });
    let terminator = match op.hooks.get("implicit_terminator") {
        Some(terminator) => quote_spanned!(blame(terminator)=> Some(&__ir::name_of::<#terminator>)),
        None => quote!(None),
    };
    let format::OpFormat { elided, may_skip_attributes, has_prop_dict, looked_up, .. } = &compiled;
    Ok(quote! {
        __ir::OpFormat {
            elements: #elements,
            elided: &[#(#elided),*],
            may_skip_attributes: #may_skip_attributes,
            has_prop_dict: #has_prop_dict,
            implicit_terminator: #terminator,
            looked_up: &[#(#looked_up),*],
            infer: |cx, parsed| { #(#steps)* Ok(()) },
        }
    })
}

/// A slice of `Element`s, for the declared format or else the default one.
pub(super) fn of_parametric(item: &Parametric, flavor: Flavor) -> Result<TokenStream> {
    let fields: Vec<_> = item.fields.iter().map(|field| field.spec.clone()).collect();
    let default = LitStr::new(format::default_format(&fields), item.ident.span());
    let literal = item.format.as_ref().unwrap_or(&default);
    let elements = compile(literal, |text| format::compile_parametric(&fields, text, flavor))?;
    let table = Table { literal, fields: &item.fields };
    Ok(table.elements(&elements, &|directive| table.parametric_directive(directive)))
}

/// A span cannot point inside a literal, so an error shows the place in its message.
fn compile<T>(
    literal: &LitStr,
    run: impl FnOnce(&str) -> std::result::Result<T, format::Error>,
) -> Result<T> {
    let text = literal.value();
    run(&text).map_err(|error| Error::new(literal.span(), error.render(&text)))
}

struct Table<'a> {
    literal: &'a LitStr,
    fields: &'a [Field],
}

type Directive<'a, D> = &'a dyn Fn(&D) -> TokenStream;

impl Table<'_> {
    fn elements<D>(&self, elements: &[Element<D>], directive: Directive<'_, D>) -> TokenStream {
        let elements = elements.iter().map(|element| match element {
            Element::Literal(text) => quote!(Literal(#text)),
            Element::Space => quote!(Space),
            Element::Newline => quote!(Newline),
            &Element::Attribute { field, style, may_be_absent } => {
                let (slot, syntax) = (self.fields[field].index, self.syntax(field, style));
                quote!(Attribute { slot: #slot, syntax: #syntax, may_be_absent: #may_be_absent })
            }
            Element::Flag(slot) => quote!(Flag(#slot)),
            Element::Optional { then, otherwise, inverted } => {
                let (then, otherwise) = (self.clause(then, directive), self.elements(otherwise, directive));
                quote!(Optional { then: #then, otherwise: #otherwise, inverted: #inverted })
            }
            Element::Oilist(clauses) => {
                let clauses = clauses.iter().map(|clause| self.clause(clause, directive));
                quote!(Oilist(&[#(#clauses),*]))
            }
            Element::Directive(inner) => {
                let inner = directive(inner);
                quote!(Directive(#inner))
            }
        });
        quote!(&[#(__ir::Element::#elements),*])
    }

    fn clause<D>(&self, clause: &Clause<D>, directive: Directive<'_, D>) -> TokenStream {
        let present = clause.present.iter().map(|presence| match presence {
            Presence::Attribute(index) => quote!(Attribute(#index)),
            Presence::List(index) => quote!(List(#index)),
            Presence::Operand(index) => quote!(Operand(#index)),
            Presence::Result(index) => quote!(Result(#index)),
            Presence::Region(index) => quote!(Region(#index)),
            Presence::Successor(index) => quote!(Successor(#index)),
        });
        let elements = self.elements(&clause.elements, directive);
        quote!(__ir::Clause { present: &[#(__ir::Presence::#present),*], elements: #elements })
    }

    /// The `Syntax` of the attribute or parameter at `position`.
    fn syntax(&self, position: usize, style: Style) -> TokenStream {
        let constructor = match style {
            Style::Plain => "of",
            Style::Bare => "bare",
            Style::Qualified => "qualified",
            Style::Keyword => "keyword",
        };
        let (constructor, ty) = (Ident::new(constructor, self.literal.span()), &self.fields[position].ty);
        quote!(__ir::Syntax::#constructor::<#ty>())
    }

    /// The user's `parse_name` and `print_name`.
    fn functions(&self, custom: &Custom) -> [Ident; 2] {
        let span = self.literal.span();
        ["parse", "print"].map(|verb| format_ident!("{verb}_{}", snake_case(&custom.name), span = span))
    }

    fn op_directive(&self, op: &Op, directive: &OpDirective) -> TokenStream {
        let directive = match directive {
            OpDirective::Operand(index) => quote!(Operand(#index)),
            OpDirective::Operands => quote!(Operands),
            OpDirective::Region(index) => quote!(Region(#index)),
            OpDirective::Regions => quote!(Regions),
            OpDirective::Successor(index) => quote!(Successor(#index)),
            OpDirective::Successors => quote!(Successors),
            OpDirective::Types(of) => {
                let of = typed(*of);
                quote!(Types(#of))
            }
            &OpDirective::StrippedType(position) => {
                let field = &self.fields[position];
                let (group, def) = (op.value_group(field), format_ident!("__DEF_{}", field.ty.to_string()));
                quote!(StrippedType(#group, __ir::Stripped::Declared(&#def)))
            }
            OpDirective::FunctionalType(inputs, results) => {
                let (inputs, results) = (typed(*inputs), typed(*results));
                quote!(FunctionalType(#inputs, #results))
            }
            OpDirective::AttrDict { with_keyword } => quote!(AttrDict { with_keyword: #with_keyword }),
            OpDirective::PropDict => quote!(PropDict),
            OpDirective::Custom(custom)
                if custom.arguments.iter().any(|a| matches!(a.subject, Subject::AttrDict)) =>
            {
                let message = "`custom` cannot take `attr-dict` here; write it beside the directive";
                return Error::new(self.literal.span(), message).into_compile_error();
            }
            OpDirective::Custom(custom) => custom::of_op(op, custom, self.functions(custom)),
        };
        quote!(__ir::OpDirective::#directive)
    }

    fn parametric_directive(&self, directive: &ParametricDirective) -> TokenStream {
        let directive = match directive {
            ParametricDirective::Struct(entries) => {
                let entries = entries.iter().map(|&(slot, style)| {
                    let syntax = self.syntax(slot, style);
                    quote!((#slot, #syntax))
                });
                quote!(Struct(&[#(#entries),*]))
            }
            ParametricDirective::Custom(custom) => {
                custom::of_parametric(self.fields, custom, self.functions(custom))
            }
        };
        quote!(__ir::ParametricDirective::#directive)
    }
}

fn typed(typed: Typed) -> TokenStream {
    match typed {
        Typed::Group(group) => quote!(__ir::Typed::Group(#group)),
        Typed::Operands => quote!(__ir::Typed::Operands),
        Typed::Results => quote!(__ir::Typed::Results),
    }
}

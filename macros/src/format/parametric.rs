//! The formats of types and attributes. One that compiles writes every parameter once.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::{LitStr, Result};

use super::Source;
use super::lower::{self, Common, Directives};
use super::syntax::{Kind, Node};
use crate::model::{Class, Field, Parametric};
use crate::names::blame;

/// A slice of `Element`s, for the declared format or else the default one.
pub(crate) fn elements(item: &Parametric) -> Result<TokenStream> {
    let default = LitStr::new(default_format(&item.fields), item.ident.span());
    let source = Source::new(item.format.as_ref().unwrap_or(&default));
    let mut format = ParametricFormat(Common::new(&source, &item.fields));
    let elements = lower::elements(&mut format)?;
    match item.fields.iter().zip(&format.0.bound).find(|&(_, &bound)| !bound) {
        Some((field, _)) => {
            let name = field.name();
            Err(source.omission(format!("the format lacks the parameter `{name}`; add `${name}`")))
        }
        None => Ok(elements),
    }
}

fn default_format(fields: &[Field]) -> &'static str {
    match fields {
        [] => "",
        _ if is_positional(fields) => "`<` params `>`",
        _ => "`<` struct(params) `>`",
    }
}

/// Whether commas alone tell the parameters apart.
fn is_positional(fields: &[Field]) -> bool {
    let has_list = fields.iter().any(|field| matches!(field.class, Class::List(_)));
    fields.iter().all(Field::is_required) && (fields.len() == 1 || !has_list)
}

struct ParametricFormat<'a>(Common<'a>);

impl<'a> Directives<'a> for ParametricFormat<'a> {
    const BARE_LISTS: bool = true;

    fn common(&mut self) -> &mut Common<'a> {
        &mut self.0
    }

    fn directive(&mut self, node: &Node) -> Result<()> {
        let directive = match &node.kind {
            Kind::Custom(name, arguments) => self.custom(name, arguments)?,
            Kind::Directive(name, arguments) => match name.as_str() {
                "params" => return self.params(node),
                "struct" => self.named(arguments)?,
                _ => return self.0.unknown_directive(node, name, &["params", "struct"]),
            },
            _ => return self.0.fail(node, "expected a parameter or a directive"),
        };
        self.0.push_directive(quote!(__ir::ParametricDirective::#directive));
        Ok(())
    }
}

impl<'a> ParametricFormat<'a> {
    fn params(&mut self, node: &Node) -> Result<()> {
        if !is_positional(self.0.fields) {
            let message = "commas do not tell optional or list parameters apart; write `struct(params)`";
            return self.0.fail(node, message);
        }
        for (position, field) in self.0.fields.iter().enumerate() {
            if position > 0 {
                self.0.literal(",");
            }
            self.0.bind_at(node, position)?;
            self.0.push_attribute(field, &lower::syntax(field, "of", true, self.0.source));
        }
        Ok(())
    }

    /// `struct(..)`, which writes `name = value` for each parameter that is there.
    fn named(&mut self, arguments: &[Node]) -> Result<TokenStream> {
        let mut entries: Vec<(&Field, TokenStream)> = Vec::new();
        for node in arguments {
            if node.directive("params").is_some() {
                for (position, field) in self.0.fields.iter().enumerate() {
                    self.0.bind_at(node, position)?;
                    entries.push((field, lower::syntax(field, "of", false, self.0.source)));
                }
            } else if let Some(entry) = self.0.attribute(node, false)? {
                entries.push(entry);
            } else {
                return self.0.fail(node, "expected a parameter, or `params`");
            }
        }
        let entries = entries.iter().map(|(Field { index, .. }, syntax)| quote!((#index, #syntax)));
        Ok(quote!(Struct(&[#(#entries),*])))
    }

    /// A call of the user's `parse_name` and `print_name`.
    fn custom(&mut self, name: &str, arguments: &[Node]) -> Result<TokenStream> {
        let [parse, print] = self.0.custom_functions(name);
        let (mut inputs, mut outputs, mut slots, mut printed) = (vec![], vec![], vec![], vec![]);
        for node in arguments {
            let is_reference = node.directive("ref").is_some();
            let field = if is_reference { self.referenced(node)? } else { self.0.bind(node)? };
            let (slot, name) = (field.index, field.name());
            let raw = quote!(parameters[#slot]);
            printed.push(if field.is_required() { quote!(__ir::required(#raw, #name)) } else { raw.clone() });
            if is_reference {
                inputs.push(if field.is_required() { quote!(__ir::needed(#raw, #name)?) } else { raw });
            } else {
                outputs.push(format_ident!("output{slot}"));
                slots.push(slot);
            }
        }
        Ok(quote_spanned! {blame(&parse)=>
            Custom {
                parse: |parser, parameters| {
                    let (#(#outputs),*) = #parse(parser #(, #inputs)*)?;
                    #(parameters[#slots] = #outputs.into();)*
                    Ok(())
                },
                print: |printer, parameters| #print(printer #(, #printed)*),
            }
        })
    }

    fn referenced(&self, node: &Node) -> Result<&'a Field> {
        match self.0.variable(&self.0.arguments::<1>(node)?[0])? {
            (position, field) if self.0.bound[position] => Ok(field),
            _ => self.0.fail(node, "`ref` passes what is parsed already; write this earlier"),
        }
    }
}

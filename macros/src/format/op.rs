//! The formats of ops. One that compiles writes every operand, region and successor once, and leaves no
//! type undetermined.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::{Error, LitStr, Result};

use super::Source;
use super::lower::{self, Common, Directives};
use super::syntax::{Kind, Node};
use crate::emit::types::{self, Scope};
use crate::inference::Plan;
use crate::model::{Arity, Field, Op, Role};
use crate::names::blame;

const DIRECTIVES: &[&str] =
    &["attr-dict", "attr-dict-with-keyword", "type", "functional-type", "operands", "regions", "successors"];

/// An expression of type `OpFormat`.
pub(crate) fn table(op: &Op, literal: &LitStr) -> Result<TokenStream> {
    let source = Source::new(literal);
    let common = Common::new(&source, &op.fields);
    let mut format = OpFormat { op, common, typed: vec![false; op.fields.len()], has_attr_dict: false };
    let elements = lower::elements(&mut format)?;
    format.check_complete()?;

    let plan = Plan::new(op, |position, _| format.typed[position]);
    if let Some(field) = plan.unknown().next() {
        return Err(undetermined(op, field, &source));
    }
    let steps = plan.steps.iter().map(|&(target, source)| {
        let (field, value) = (&op.fields[target], types::infer(op, target, source, Scope::Parser));
        let group = op.value_group(field);
        match value {
            types::Inferred::Each(ty) => quote!(let ty = #ty; parsed.fill_types(#group, ty);),
            types::Inferred::List(list) => quote!(let types = #list; parsed.types.set(#group, types);),
        }
    });
    let written =
        op.fields.iter().zip(&format.common.bound).filter(|&(f, &bound)| bound && f.role == Role::Attribute);
    let terminator = match op.hooks.get("implicit_terminator") {
        Some(terminator) => quote_spanned!(blame(terminator)=> Some(<#terminator as __ir::TypedOp>::op_name)),
        None => quote!(None),
    };
    let may_skip_attributes = format.common.may_skip_attributes;
    let elided = written.map(|(field, _)| field.property.as_str()).chain(op.length_properties());
    Ok(quote! {
        __ir::OpFormat {
            elements: #elements,
            elided: &[#(#elided),*],
            may_skip_attributes: #may_skip_attributes,
            implicit_terminator: #terminator,
            infer: |cx, parsed| { #(#steps)* Ok(()) },
        }
    })
}

fn undetermined(op: &Op, position: usize, source: &Source) -> Error {
    let field = &op.fields[position];
    let (name, described) = (field.name(), field.describe());
    let is_counted = field.role == Role::Operand || field.arity == Arity::One;
    let reason = match field.role {
        Role::Operand => {
            "a parser cannot look it up, since the value may be defined later, in another block or in a graph region"
        }
        _ if is_counted => "a parser needs it to create the op",
        _ => "a parser needs it to create the op, and to count its results",
    };
    let other = op.fields.iter().find(|other| other.is_value() && other.name() != name);
    let other = other.map_or("other".to_owned(), Field::name);
    let mut lines = vec![
        format!("the format of `{}` leaves the type of {described} undetermined", op.name),
        reason.to_owned(),
        "supply it in one of these ways:".to_owned(),
        format!("  - write it: add `type(${name})` to the format, or use `functional-type(..)`"),
        format!("  - equate it with one that is known: `same type({name}, {other});`"),
    ];
    if is_counted || field.is_list() {
        lines.push(format!("  - compute it from what is known: `infer type({name}) = |cx, {other}| ..;`"));
    }
    if is_counted {
        lines.push(
            "  - declare it with a constraint that has only one type, such as `I1` or `Index`".to_owned(),
        );
    }
    for rule in &op.rules {
        let target = op.fields[rule.target].name();
        if rule.target == position {
            lines.push(format!(
                "the rule for `{name}` cannot run, since a type that it reads is undetermined too"
            ));
        } else if rule.inputs.iter().any(|&(input, _)| input == position) {
            lines.push(format!(
                "the rule for `{target}` reads `{name}`, and cannot run backwards; add the opposite rule"
            ));
        }
    }
    source.omission(lines.join("\n"))
}

struct OpFormat<'a> {
    op: &'a Op,
    common: Common<'a>,
    /// For each field, whether the format has written its type so far.
    typed: Vec<bool>,
    has_attr_dict: bool,
}

impl<'a> Directives<'a> for OpFormat<'a> {
    const BARE_LISTS: bool = false;

    fn common(&mut self) -> &mut Common<'a> {
        &mut self.common
    }

    fn directive(&mut self, node: &Node) -> Result<()> {
        let directive = match &node.kind {
            Kind::Custom(name, arguments) => self.custom(name, arguments)?,
            Kind::Directive(name, _) => match name.as_str() {
                "attr-dict" | "attr-dict-with-keyword" => return self.attr_dict(node, name != "attr-dict"),
                "qualified" => return self.directive(&self.common.arguments::<1>(node)?[0]),
                "type" => {
                    let typed = self.typed(&self.common.arguments::<1>(node)?[0])?;
                    quote!(Types(#typed))
                }
                "functional-type" => {
                    let [inputs, results] = self.common.arguments(node)?;
                    let (inputs, results) = (self.typed(inputs)?, self.typed(results)?);
                    quote!(FunctionalType(#inputs, #results))
                }
                "operands" => self.bind_all(node, Role::Operand).map(|()| quote!(Operands))?,
                "regions" => self.bind_all(node, Role::Region).map(|()| quote!(Regions))?,
                "successors" => self.bind_all(node, Role::Successor).map(|()| quote!(Successors))?,
                "results" => return self.common.fail(node, "only their types are written: `type(results)`"),
                _ => return self.common.unknown_directive(node, name, DIRECTIVES),
            },
            _ => {
                let field = self.bind(node)?;
                let index = field.index;
                match field.role {
                    Role::Region => quote!(Region(#index)),
                    Role::Successor => quote!(Successor(#index)),
                    _ => quote!(Operand(#index)),
                }
            }
        };
        self.common.push_directive(quote!(__ir::OpDirective::#directive));
        Ok(())
    }
}

impl<'a> OpFormat<'a> {
    fn attr_dict(&mut self, node: &Node, with_keyword: bool) -> Result<()> {
        if self.common.is_optional {
            return self.common.fail(node, "`attr-dict` is optional already; move it out of the group");
        }
        if std::mem::replace(&mut self.has_attr_dict, true) {
            return self.common.fail(node, "`attr-dict` is written twice; remove one");
        }
        self.common.push_self_spacing(quote!(__ir::OpDirective::AttrDict { with_keyword: #with_keyword }));
        Ok(())
    }

    fn bind(&mut self, node: &Node) -> Result<&'a Field> {
        let field = self.common.bind(node)?;
        if field.role == Role::Result {
            let name = field.name();
            return self.common.fail(node, format!("only a result's type is written; use `type(${name})`"));
        }
        self.check_may_be_absent(node, field).map(|()| field)
    }

    fn check_may_be_absent(&self, node: &Node, field: &Field) -> Result<()> {
        let is_needed = field.arity == Arity::One && !matches!(field.role, Role::Region | Role::Attribute);
        if self.common.is_optional && is_needed {
            let advice = "move it out of the group, or declare it as optional or variadic";
            return self.common.fail(node, format!("the {} is never absent; {advice}", field.describe()));
        }
        Ok(())
    }

    /// The positions of all fields of `role`, which are written as one list.
    fn all(&self, node: &Node, role: Role) -> Result<Vec<usize>> {
        let positions = (0..self.op.fields.len()).filter(|&position| self.op.fields[position].role == role);
        self.op.fields(role).try_for_each(|field| self.check_may_be_absent(node, field))?;
        Ok(positions.collect())
    }

    fn check_divisible(&self, node: &Node, role: Role) -> Result<()> {
        if self.op.has_segments(role) || self.op.fields(role).any(|field| field.arity == Arity::Nested) {
            let noun = role.noun();
            let message = format!("one list does not show where each {noun} ends; write each {noun} by name");
            return self.common.fail(node, message);
        }
        Ok(())
    }

    fn bind_all(&mut self, node: &Node, role: Role) -> Result<()> {
        self.check_divisible(node, role)?;
        self.all(node, role)?.into_iter().try_for_each(|position| self.common.bind_at(node, position))
    }

    fn bind_type(&mut self, node: &Node, position: usize) -> Result<()> {
        if std::mem::replace(&mut self.typed[position], true) {
            let described = self.op.fields[position].describe();
            return self.common.fail(node, format!("the type of {described} is written twice; remove one"));
        }
        Ok(())
    }

    fn value(&self, node: &Node) -> Result<(usize, &'a Field)> {
        match self.common.variable(node)? {
            (position, field) if field.is_value() => Ok((position, field)),
            (_, field) => {
                let message = format!("expected an operand or a result, not the {}", field.describe());
                self.common.fail(node, message)
            }
        }
    }

    /// The argument of `type`, as a `Typed`.
    fn typed(&mut self, node: &Node) -> Result<TokenStream> {
        let (positions, typed) = if node.directive("operands").is_some() {
            (self.all(node, Role::Operand)?, quote!(Operands))
        } else if node.directive("results").is_some() {
            self.check_divisible(node, Role::Result)?;
            (self.all(node, Role::Result)?, quote!(Results))
        } else {
            let (position, field) = self.value(node)?;
            self.check_may_be_absent(node, field)?;
            let group = self.op.value_group(field);
            (vec![position], quote!(Group(#group)))
        };
        positions.into_iter().try_for_each(|position| self.bind_type(node, position))?;
        Ok(quote!(__ir::Typed::#typed))
    }

    fn check_complete(&self) -> Result<()> {
        let is_written = |field: &Field| matches!(field.role, Role::Operand | Role::Region | Role::Successor);
        let mut fields = self.op.fields.iter().zip(&self.common.bound);
        if let Some((field, _)) = fields.find(|&(field, &bound)| is_written(field) && !bound) {
            let (described, name) = (field.describe(), field.name());
            return Err(self
                .common
                .source
                .omission(format!("the format lacks the {described}; add `${name}`")));
        }
        if !self.has_attr_dict {
            let message =
                "the format has no place for other attributes, which would be lost; add `attr-dict`";
            return Err(self.common.source.omission(message));
        }
        Ok(())
    }

    /// A call of the user's `parse_name` and `print_name`.
    fn custom(&mut self, name: &str, arguments: &[Node]) -> Result<TokenStream> {
        let [parse, print] = self.common.custom_functions(name);
        let (mut inputs, mut outputs, mut stores, mut printed) = (vec![], vec![], vec![], vec![]);
        let (mut types, mut slots) = (Vec::new(), Vec::new());
        for node in arguments {
            let is_reference = node.directive("ref").is_some();
            let node = if is_reference { &self.common.arguments::<1>(node)?[0] } else { node };
            let argument = self.custom_argument(node, is_reference)?;
            printed.push(argument.printed(self.op));
            if is_reference {
                inputs.push(argument.parsed(self.op));
            } else {
                let output = format_ident!("output{}", outputs.len(), span = blame(&parse));
                stores.push(argument.store(self.op, &quote!(#output)));
                outputs.push(output);
                types.push(argument.output_type());
                slots.extend((argument.field.role == Role::Attribute).then_some(argument.field.index));
            }
        }
        Ok(quote_spanned! {blame(&parse)=>
            Custom {
                slots: &[#(#slots),*],
                parse: |parser, parsed| {
                    let (#(#outputs),*): (#(#types),*) = #parse(parser #(, #inputs)*)?;
                    #(#stores)*
                    Ok(())
                },
                print: |printer, ir, op| #print(printer #(, #printed)*),
            }
        })
    }

    fn custom_argument(&mut self, node: &Node, is_reference: bool) -> Result<Argument<'a>> {
        let is_type = node.directive("type").is_some();
        let variable = if is_type { &self.common.arguments::<1>(node)?[0] } else { node };
        let (position, field) =
            if is_type { self.value(variable)? } else { self.common.variable(variable)? };
        if is_reference {
            if !(if is_type { &self.typed } else { &self.common.bound })[position] {
                return self.common.fail(node, "`ref` passes what is parsed already; write this earlier");
            }
        } else if is_type {
            self.check_may_be_absent(node, field)?;
            self.bind_type(node, position)?;
        } else {
            self.bind(node)?;
        }
        Ok(Argument { field, is_type })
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
        let (handle, Field { ident, index, .. }) = (&op.ident, self.field);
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

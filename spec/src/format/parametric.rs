//! The formats of types and attributes. One that compiles writes every parameter once.

use super::lower::{self, Common, Directives};
use super::syntax::{self, Kind, Node};
use super::{Argument, Custom, Element, Error, Flavor, ParametricDirective, Result, Style, Subject};
use crate::Field;

/// Compiles `text`, the format of a type or an attribute whose parameters are `fields`.
pub fn compile_parametric(
    fields: &[Field],
    text: &str,
    flavor: Flavor,
) -> Result<Vec<Element<ParametricDirective>>> {
    let mut format = Compiler(Common::new(flavor, fields));
    let elements = lower::elements(&mut format, &syntax::parse(text)?)?;
    match fields.iter().zip(&format.0.bound).find(|&(_, &bound)| !bound) {
        Some((Field { name, .. }, _)) => {
            Err(Error::omission(format!("the format lacks the parameter `{name}`; add `${name}`")))
        }
        None => Ok(elements),
    }
}

/// The format of a type or an attribute that declares none.
pub fn default_format(fields: &[Field]) -> &'static str {
    match fields {
        [] => "",
        _ if is_positional(fields) => "`<` params `>`",
        _ => "`<` struct(params) `>`",
    }
}

/// Whether commas alone tell the parameters apart.
fn is_positional(fields: &[Field]) -> bool {
    let has_list = fields.iter().any(|field| field.form.is_list());
    fields.iter().all(Field::is_required) && (fields.len() == 1 || !has_list)
}

struct Compiler<'a>(Common<'a, ParametricDirective>);

impl<'a> Directives<'a> for Compiler<'a> {
    type Directive = ParametricDirective;

    const BARE_LISTS: bool = true;

    fn common(&mut self) -> &mut Common<'a, ParametricDirective> {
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
        self.0.push_directive(directive);
        Ok(())
    }
}

impl Compiler<'_> {
    fn params(&mut self, node: &Node) -> Result<()> {
        if self.0.flavor == Flavor::Strict && !is_positional(self.0.fields) {
            let message = "commas do not tell optional or list parameters apart; write `struct(params)`";
            return self.0.fail(node, message);
        }
        for (position, field) in self.0.fields.iter().enumerate() {
            let new = |kind, is_anchor| Node { at: node.at, is_anchor, kind };
            let is_optional = position > 0 && !field.is_required();
            let comma = (position > 0).then(|| new(Kind::Literal(",".to_owned()), false));
            let nodes = comma.into_iter().chain([new(Kind::Variable(field.name.clone()), is_optional)]);
            if is_optional {
                lower::element(self, &new(Kind::Optional(nodes.collect(), Vec::new()), false))?;
            } else {
                nodes.into_iter().try_for_each(|node| lower::element(self, &node))?;
            }
        }
        Ok(())
    }

    /// `struct(..)`, which writes `name = value` for each parameter that is there.
    fn named(&mut self, arguments: &[Node]) -> Result<ParametricDirective> {
        let (mut entries, bare_lists) = (Vec::new(), self.0.flavor == Flavor::Ods);
        for node in arguments {
            if node.directive("params").is_some() {
                for (position, field) in self.0.fields.iter().enumerate() {
                    self.0.bind_at(node, position)?;
                    entries.push((position, Style::of(field, bare_lists)));
                }
            } else if let Some(entry) = self.0.attribute(node, bare_lists)? {
                entries.push(entry);
            } else {
                return self.0.fail(node, "expected a parameter, or `params`");
            }
        }
        Ok(ParametricDirective::Struct(entries))
    }

    fn custom(&mut self, name: &str, nodes: &[Node]) -> Result<ParametricDirective> {
        let arguments = nodes.iter().map(|node| self.argument(node)).collect::<Result<_>>()?;
        Ok(ParametricDirective::Custom(Custom { name: name.to_owned(), arguments }))
    }

    fn argument(&mut self, node: &Node) -> Result<Argument> {
        let is_reference = node.directive("ref").is_some();
        let subject = match &node.kind {
            Kind::Text(text) => Subject::Text(text.clone()),
            _ if is_reference => match self.0.variable(&self.0.arguments::<1>(node)?[0])? {
                (position, _) if self.0.bound[position] => Subject::Field(position),
                _ => return self.0.fail(node, "`ref` passes what is parsed already; write this earlier"),
            },
            _ => Subject::Field(self.0.bind(node)?.index),
        };
        Ok(Argument { subject, is_reference })
    }
}

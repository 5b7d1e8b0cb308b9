//! The formats of ops. One that compiles writes every operand, region and successor once, and leaves no
//! type undetermined.

use super::lower::{self, Common, Directives};
use super::syntax::{self, Kind, Node};
use super::{Argument, Custom, Error, Flavor, OpDirective, OpFormat, Result, Subject, Typed};
use crate::inference::Plan;
use crate::{Arity, Field, Form, OPERAND_SEGMENTS, Op, RESULT_SEGMENTS, Role};

const DIRECTIVES: &[&str] =
    &["attr-dict", "attr-dict-with-keyword", "type", "functional-type", "operands", "regions", "successors"];

/// Compiles `text`, the format of `op`.
pub fn compile_op(op: &Op, text: &str, flavor: Flavor) -> Result<OpFormat> {
    let mut format = Compiler {
        op,
        common: Common::new(flavor, &op.fields),
        typed: vec![false; op.fields.len()],
        lengths: op.length_properties(),
        has_attr_dict: false,
        has_prop_dict: false,
    };
    let elements = lower::elements(&mut format, &syntax::parse(text)?)?;
    format.check_complete()?;

    let mut plan = Plan::new(op, |position, _| format.typed[position]);
    let mut looked_up = Vec::new();
    while let Some(position) = { plan.unknown().next() } {
        if flavor == Flavor::Strict || op.fields[position].role == Role::Result {
            return Err(undetermined(op, position, flavor));
        }
        looked_up.push(op.fields[position].index);
        plan.give(position);
    }
    let written =
        op.fields.iter().zip(&format.common.bound).filter(|&(f, &bound)| bound && f.role == Role::Attribute);
    let elided = written.map(|(field, _)| field.property.as_str()).chain(format.lengths);
    Ok(OpFormat {
        elements,
        elided: elided.map(str::to_owned).collect(),
        may_skip_attributes: format.common.may_skip_attributes,
        has_prop_dict: format.has_prop_dict,
        looked_up,
        steps: plan.steps,
    })
}

fn undetermined(op: &Op, position: usize, flavor: Flavor) -> Error {
    let field = &op.fields[position];
    let (name, described) = (&field.name, field.describe());
    if flavor == Flavor::Ods {
        return Error::omission(format!("no trait gives the type of {described}"));
    }
    let is_counted = field.role == Role::Operand || field.arity == Arity::One;
    let reason = match field.role {
        Role::Operand => {
            "a parser cannot look it up, since the value may be defined later, in another block or in a graph region"
        }
        _ if is_counted => "a parser needs it to create the op",
        _ => "a parser needs it to create the op, and to count its results",
    };
    let other = op.fields.iter().find(|other| other.is_value() && other.name != *name);
    let other = other.map_or("other", |other| &other.name);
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
        let target = &op.fields[rule.target].name;
        if rule.target == position {
            lines.push(format!(
                "the rule for `{name}` cannot run, since a type that it reads is undetermined too"
            ));
        } else if rule.inputs.contains(&position) {
            lines.push(format!(
                "the rule for `{target}` reads `{name}`, and cannot run backwards; add the opposite rule"
            ));
        }
    }
    Error::omission(lines.join("\n"))
}

struct Compiler<'a> {
    op: &'a Op,
    common: Common<'a, OpDirective>,
    /// For each field, whether the format has written its type so far.
    typed: Vec<bool>,
    /// The properties with lengths that a parser can count.
    lengths: Vec<&'a str>,
    has_attr_dict: bool,
    has_prop_dict: bool,
}

impl<'a> Directives<'a> for Compiler<'a> {
    type Directive = OpDirective;

    const BARE_LISTS: bool = false;

    fn common(&mut self) -> &mut Common<'a, OpDirective> {
        &mut self.common
    }

    fn directive(&mut self, node: &Node) -> Result<()> {
        let directive = match &node.kind {
            Kind::Custom(name, arguments) => self.custom(name, arguments)?,
            Kind::Directive(name, _) => match name.as_str() {
                "attr-dict" | "attr-dict-with-keyword" => {
                    self.attr_dict(node)?;
                    self.common
                        .push_self_spacing(OpDirective::AttrDict { with_keyword: name != "attr-dict" });
                    return Ok(());
                }
                "prop-dict" => {
                    self.has_prop_dict = true;
                    self.common.push_self_spacing(OpDirective::PropDict);
                    return Ok(());
                }
                "qualified" => self.types(&self.common.arguments::<1>(node)?[0], true)?,
                "type" => self.types(node, false)?,
                "functional-type" => {
                    let [inputs, results] = self.common.arguments(node)?;
                    OpDirective::FunctionalType(self.typed(inputs)?, self.typed(results)?)
                }
                "operands" => self.bind_all(node, Role::Operand).map(|()| OpDirective::Operands)?,
                "regions" => self.bind_all(node, Role::Region).map(|()| OpDirective::Regions)?,
                "successors" => self.bind_all(node, Role::Successor).map(|()| OpDirective::Successors)?,
                "results" => return self.common.fail(node, "only their types are written: `type(results)`"),
                _ => return self.common.unknown_directive(node, name, DIRECTIVES),
            },
            _ => {
                let field = self.bind(node)?;
                match field.role {
                    Role::Region => OpDirective::Region(field.index),
                    Role::Successor => OpDirective::Successor(field.index),
                    _ => OpDirective::Operand(field.index),
                }
            }
        };
        self.common.push_directive(directive);
        Ok(())
    }
}

impl<'a> Compiler<'a> {
    /// `type(..)`.
    fn types(&mut self, node: &Node, is_qualified: bool) -> Result<OpDirective> {
        let argument = &self.common.arguments::<1>(node)?[0];
        let typed = self.typed(argument)?;
        let may_strip = self.common.flavor == Flavor::Ods && !is_qualified;
        Ok(match self.common.variable(argument) {
            Ok((position, Field { arity: Arity::One, form: Form::Stripped(_), .. })) if may_strip => {
                OpDirective::StrippedType(position)
            }
            _ => OpDirective::Types(typed),
        })
    }

    fn attr_dict(&mut self, node: &Node) -> Result<()> {
        if self.common.is_optional {
            return self.common.fail(node, "`attr-dict` is optional already; move it out of the group");
        }
        if std::mem::replace(&mut self.has_attr_dict, true) {
            return self.common.fail(node, "`attr-dict` is written twice; remove one");
        }
        Ok(())
    }

    fn bind(&mut self, node: &Node) -> Result<&'a Field> {
        let field = self.common.bind(node)?;
        if field.role == Role::Result {
            let name = &field.name;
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

    /// In ODS, the lengths that one list does not show are written in `attr-dict`.
    fn check_divisible(&mut self, node: &Node, role: Role) -> Result<()> {
        let segments = if role == Role::Operand { OPERAND_SEGMENTS } else { RESULT_SEGMENTS };
        self.lengths.retain(|&name| name != segments || !self.op.has_segments(role));
        let hides_lengths = self.op.has_segments(role) && self.common.flavor == Flavor::Strict;
        if hides_lengths || self.op.fields(role).any(|field| field.arity == Arity::Nested) {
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

    /// The argument of `type`.
    fn typed(&mut self, node: &Node) -> Result<Typed> {
        let (positions, typed) = if node.directive("operands").is_some() {
            (self.all(node, Role::Operand)?, Typed::Operands)
        } else if node.directive("results").is_some() {
            self.check_divisible(node, Role::Result)?;
            (self.all(node, Role::Result)?, Typed::Results)
        } else {
            let (position, field) = self.value(node)?;
            self.check_may_be_absent(node, field)?;
            let group = self.op.value_group(field);
            (vec![position], Typed::Group(group))
        };
        positions.into_iter().try_for_each(|position| self.bind_type(node, position))?;
        Ok(typed)
    }

    fn check_complete(&self) -> Result<()> {
        let is_written = |field: &Field| matches!(field.role, Role::Operand | Role::Region | Role::Successor);
        let mut fields = self.op.fields.iter().zip(&self.common.bound);
        if let Some((field, _)) = fields.find(|&(field, &bound)| is_written(field) && !bound) {
            let (described, name) = (field.describe(), &field.name);
            return Err(Error::omission(format!("the format lacks the {described}; add `${name}`")));
        }
        if !self.has_attr_dict {
            let message =
                "the format has no place for other attributes, which would be lost; add `attr-dict`";
            return Err(Error::omission(message));
        }
        Ok(())
    }

    fn custom(&mut self, name: &str, nodes: &[Node]) -> Result<OpDirective> {
        let arguments = nodes.iter().map(|node| {
            let is_reference = node.directive("ref").is_some();
            let node = if is_reference { &self.common.arguments::<1>(node)?[0] } else { node };
            Ok(Argument { subject: self.subject(node, is_reference)?, is_reference })
        });
        Ok(OpDirective::Custom(Custom {
            name: name.to_owned(),
            arguments: arguments.collect::<Result<_>>()?,
        }))
    }

    fn subject(&mut self, node: &Node, is_reference: bool) -> Result<Subject> {
        match &node.kind {
            Kind::Text(text) => return Ok(Subject::Text(text.clone())),
            Kind::Directive(name, _) if name == "qualified" => {
                return self.subject(&self.common.arguments::<1>(node)?[0], is_reference);
            }
            Kind::Directive(name, _) if name == "attr-dict" && self.common.flavor == Flavor::Ods => {
                self.has_attr_dict |= !is_reference;
                return Ok(Subject::AttrDict);
            }
            _ => {}
        }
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
        Ok(if is_type { Subject::Type(position) } else { Subject::Field(position) })
    }
}

//! What the formats of ops, types and attributes share: literals and their spacing, attributes, optional
//! groups and `oilist`.
//!
//! Spaces are decided here, from the format alone, by the rules of MLIR's generated printers. That is what
//! makes the same format print the same bytes.

use super::syntax::{Kind, Node};
use super::{Clause, Element, Error, Flavor, Presence, Result, Style, ambiguity};
use crate::names::suggestion;
use crate::{Arity, Field, Role};

/// The directives of one kind of format.
pub(super) trait Directives<'a>: Sized {
    type Directive;

    /// Whether a list is written without brackets, as a type's parameter is.
    const BARE_LISTS: bool;

    fn common(&mut self) -> &mut Common<'a, Self::Directive>;

    /// Lowers a node that is neither a literal, an attribute nor a group.
    fn directive(&mut self, node: &Node) -> Result<()>;
}

type Elements<'a, D> = Vec<Element<<D as Directives<'a>>::Directive>>;

pub(super) struct Common<'a, D> {
    pub(super) flavor: Flavor,
    pub(super) fields: &'a [Field],
    /// For each field, whether the format has written it so far.
    pub(super) bound: Vec<bool>,
    /// Whether the current node is in a group that may be left out.
    pub(super) is_optional: bool,
    /// Whether a group may be left out though an attribute in it is set.
    pub(super) may_skip_attributes: bool,
    /// The fields that decide whether the innermost group is printed.
    deciding: Vec<&'a Field>,
    elements: Vec<Element<D>>,
    wants_space: bool,
    after_punctuation: bool,
}

impl<'a, D> Common<'a, D> {
    pub(super) fn new(flavor: Flavor, fields: &'a [Field]) -> Self {
        let (bound, elements) = (vec![false; fields.len()], Vec::new());
        Self {
            flavor,
            fields,
            bound,
            is_optional: false,
            may_skip_attributes: false,
            deciding: Vec::new(),
            elements,
            wants_space: true,
            after_punctuation: false,
        }
    }

    pub(super) fn fail<T>(&self, node: &Node, message: impl std::fmt::Display) -> Result<T> {
        Err(Error::at(node.at, message))
    }

    /// The position and the field that the variable `node` names.
    pub(super) fn variable(&self, node: &Node) -> Result<(usize, &'a Field)> {
        let Kind::Variable(name) = &node.kind else {
            return self.fail(node, "expected a variable, such as `$name`");
        };
        self.fields.iter().enumerate().find(|(_, field)| field.name == *name).map(Ok).unwrap_or_else(|| {
            let known = self.fields.iter().map(|field| format!("${}", field.name));
            self.fail(node, format!("`${name}` is not declared; {}", suggestion(&format!("${name}"), known)))
        })
    }

    /// As [`variable`](Self::variable), and notes that the format writes it here.
    pub(super) fn bind(&mut self, node: &Node) -> Result<&'a Field> {
        let (position, field) = self.variable(node)?;
        self.bind_at(node, position).map(|()| field)
    }

    pub(super) fn bind_at(&mut self, node: &Node, position: usize) -> Result<()> {
        let field = &self.fields[position];
        let decides = self.deciding.iter().any(|&deciding| std::ptr::eq(deciding, field));
        self.may_skip_attributes |= self.is_optional && field.role == Role::Attribute && !decides;
        if std::mem::replace(&mut self.bound[position], true) {
            return self
                .fail(node, format!("`${}` is written twice; remove one", self.fields[position].name));
        }
        Ok(())
    }

    /// The arguments of a directive that takes `N`.
    pub(super) fn arguments<'n, const N: usize>(&self, node: &'n Node) -> Result<&'n [Node; N]> {
        let Kind::Directive(name, arguments) = &node.kind else {
            return self.fail(node, "expected a directive");
        };
        let plural = if N == 1 { "" } else { "s" };
        arguments[..].try_into().or_else(|_| self.fail(node, format!("`{name}` takes {N} argument{plural}")))
    }

    pub(super) fn unknown_directive<T>(&self, node: &Node, name: &str, known: &[&str]) -> Result<T> {
        let advice = if self.fields.iter().any(|field| field.name == name) {
            format!("write `${name}` for the variable")
        } else {
            let shared = ["custom", "oilist", "qualified", "keyword"];
            format!(
                "a keyword goes between backticks; otherwise {}",
                suggestion(name, known.iter().chain(&shared))
            )
        };
        self.fail(node, format!("`{name}` is no directive here; {advice}"))
    }

    pub(super) fn literal(&mut self, text: &str) {
        let clings_to_the_left = if self.after_punctuation { ">)}]," } else { "<>(){}[]," };
        let space = self.wants_space && !(text.len() == 1 && clings_to_the_left.contains(text));
        self.wants_space = !matches!(text, "<" | "(" | "{" | "[");
        self.after_punctuation = !text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        let printed = if space { format!(" {text}") } else { text.to_owned() };
        self.elements.push(Element::Literal(printed));
    }

    /// Adds an element that is neither a literal nor whitespace, with a space before it if one is due.
    fn spaced(&mut self, element: Element<D>) {
        if self.wants_space || !self.after_punctuation {
            self.elements.push(Element::Space);
        }
        (self.wants_space, self.after_punctuation) = (true, false);
        self.elements.push(element);
    }

    pub(super) fn push_directive(&mut self, directive: D) {
        self.spaced(Element::Directive(directive));
    }

    /// Adds a directive that prints its own leading space, if it prints anything.
    pub(super) fn push_self_spacing(&mut self, directive: D) {
        self.after_punctuation = false;
        self.elements.push(Element::Directive(directive));
    }

    pub(super) fn push_attribute(&mut self, position: usize, style: Style) {
        let field = &self.fields[position];
        let is_anchor = matches!(self.deciding[..], [only] if std::ptr::eq(only, field));
        let may_be_absent = field.arity == Arity::Optional && !is_anchor;
        self.spaced(Element::Attribute { field: position, style, may_be_absent });
    }

    fn whitespace(&mut self, kind: &Kind) {
        if let Kind::Newline = kind {
            return self.elements.push(Element::Newline);
        }
        (self.wants_space, self.after_punctuation) = (false, matches!(kind, Kind::NoSpace));
        self.elements.extend(matches!(kind, Kind::Space).then_some(Element::Space));
    }

    /// The position of the attribute that `node` writes, if it is `$a`, `qualified($a)` or `keyword($a)`.
    pub(super) fn attribute(&mut self, node: &Node, bare_lists: bool) -> Result<Option<(usize, Style)>> {
        let (name, variable) = match &node.kind {
            Kind::Variable(_) => ("", node),
            Kind::Directive(name, _) if name == "qualified" || name == "keyword" => {
                (name.as_str(), &self.arguments::<1>(node)?[0])
            }
            _ => return Ok(None),
        };
        if name == "qualified" && variable.directive("type").is_some() {
            return Ok(None);
        }
        let (position, field) = self.variable(variable)?;
        let style = match name {
            "" if field.role != Role::Attribute => return Ok(None),
            _ if field.role != Role::Attribute => {
                return self.fail(node, format!("`{name}` is for attributes, not the {}", field.describe()));
            }
            "qualified" => Style::Qualified,
            "keyword" => Style::Keyword,
            _ => Style::of(field, bare_lists),
        };
        self.bind_at(variable, position).map(|()| Some((position, style)))
    }

    /// The fields that `node` mentions, other than through `ref`.
    fn mentions(&self, node: &Node, found: &mut Vec<&'a Field>) -> Result<()> {
        match &node.kind {
            Kind::Variable(_) => found.push(self.variable(node)?.1),
            Kind::Directive(name, _) if name == "ref" => {}
            Kind::Directive(name, _) if name == "params" => found.extend(self.fields),
            Kind::Directive(_, nodes) | Kind::Custom(_, nodes) => {
                nodes.iter().try_for_each(|node| self.mentions(node, found))?;
            }
            Kind::Optional(then, otherwise) => {
                then.iter().chain(otherwise).try_for_each(|node| self.mentions(node, found))?;
            }
            Kind::Oilist(clauses) => {
                clauses.iter().flatten().try_for_each(|node| self.mentions(node, found))?
            }
            Kind::Literal(_) | Kind::Text(_) | Kind::Space | Kind::NoSpace | Kind::Newline => {}
        }
        Ok(())
    }

    /// The tests that decide whether the group that begins here is printed: it is if any of the fields in
    /// `nodes` is there.
    fn presence(&mut self, nodes: &[Node]) -> Result<Vec<Presence>> {
        let mut fields = Vec::new();
        nodes.iter().try_for_each(|node| self.mentions(node, &mut fields))?;
        fields.dedup_by(|a, b| a.name == b.name);
        let can_be_absent =
            |field: &Field| !field.is_required() || field.role == Role::Region || field.form.is_list();
        let test = |field: &Field| {
            let index = field.index;
            match field.role {
                Role::Attribute if field.is_required() => Presence::List(index),
                Role::Attribute => Presence::Attribute(index),
                Role::Operand => Presence::Operand(index),
                Role::Result => Presence::Result(index),
                Role::Region => Presence::Region(index),
                Role::Successor => Presence::Successor(index),
            }
        };
        fields.retain(|field| can_be_absent(field));
        self.deciding = fields;
        Ok(self.deciding.iter().map(|field| test(field)).collect())
    }
}

/// Lowers the whole of `nodes`.
pub(super) fn elements<'a, D: Directives<'a>>(format: &mut D, nodes: &[Node]) -> Result<Elements<'a, D>> {
    let elements = sequence(format, nodes)?;
    if format.common().flavor == Flavor::Strict {
        ambiguity::check(format.common(), nodes, &[], D::BARE_LISTS)?;
    }
    Ok(elements)
}

fn sequence<'a, D: Directives<'a>>(format: &mut D, nodes: &[Node]) -> Result<Elements<'a, D>> {
    if let Some(anchor) = nodes.iter().find(|node| node.is_anchor) {
        let message = "`^` marks the anchor of an optional group; remove it, or write `( .. ^)?` around it";
        return format.common().fail(anchor, message);
    }
    branch(format, nodes)
}

fn branch<'a, D: Directives<'a>>(format: &mut D, nodes: &[Node]) -> Result<Elements<'a, D>> {
    let outer = std::mem::take(&mut format.common().elements);
    nodes.iter().try_for_each(|node| element(format, node))?;
    Ok(std::mem::replace(&mut format.common().elements, outer))
}

pub(super) fn element<'a, D: Directives<'a>>(format: &mut D, node: &Node) -> Result<()> {
    let common = format.common();
    match &node.kind {
        Kind::Literal(text) => common.literal(text),
        Kind::Space | Kind::NoSpace | Kind::Newline => common.whitespace(&node.kind),
        Kind::Optional(then, otherwise) => group(format, |format| optional(format, node, then, otherwise))?,
        Kind::Oilist(clauses) => group(format, |format| oilist(format, node, clauses))?,
        _ => match common.attribute(node, D::BARE_LISTS)? {
            Some((position, style)) => match &common.fields[position] {
                field if field.is_flag() && common.is_optional => {
                    common.elements.push(Element::Flag(field.index))
                }
                field if field.is_flag() && common.flavor == Flavor::Strict => {
                    let name = &field.name;
                    return common
                        .fail(node, format!("a `Unit` has no text of its own; write (`{name}` ${name}^)?"));
                }
                _ => common.push_attribute(position, style),
            },
            None => format.directive(node)?,
        },
    }
    Ok(())
}

fn group<'a, D: Directives<'a>>(
    format: &mut D,
    lower: impl FnOnce(&mut D) -> Result<Element<D::Directive>>,
) -> Result<()> {
    let was_optional = std::mem::replace(&mut format.common().is_optional, true);
    let outer = std::mem::take(&mut format.common().deciding);
    let element = lower(format)?;
    let common = format.common();
    // What decides an inner group does not decide the one around it.
    common.may_skip_attributes |= was_optional;
    (common.is_optional, common.deciding) = (was_optional, outer);
    common.elements.push(element);
    Ok(())
}

fn optional<'a, D: Directives<'a>>(
    format: &mut D,
    group: &Node,
    then: &[Node],
    otherwise: &[Node],
) -> Result<Element<D::Directive>> {
    let common = format.common();
    let mut anchors = then.iter().chain(otherwise).filter(|node| node.is_anchor);
    let Some(anchor) = anchors.next() else {
        let message = "nothing says when this group is printed; put `^` after the variable that decides";
        return common.fail(group, message);
    };
    if let Some(second) = anchors.next() {
        return common.fail(second, "a group has one anchor; remove this `^`");
    }
    let present = common.presence(std::slice::from_ref(anchor))?;
    if present.is_empty() {
        let message =
            "this anchor is never absent; declare it as an `Option` or a list, or give it a default";
        return common.fail(anchor, message);
    }
    check_start(common, group, then)?;
    let inverted = !then.iter().any(|node| node.is_anchor);
    let (elements, otherwise) = (branch(format, then)?, branch(format, otherwise)?);
    Ok(Element::Optional { then: Clause { present, elements }, otherwise, inverted })
}

/// A parser enters a group if the next token can start it, so its first element must have known tokens.
fn check_start<D>(common: &Common<'_, D>, group: &Node, nodes: &[Node]) -> Result<()> {
    let first = nodes.iter().find(|node| !node.is_whitespace()).unwrap_or(group);
    let is_recognized = match &first.kind {
        Kind::Literal(_) => true,
        Kind::Variable(_) => !common.variable(first)?.1.is_flag(),
        Kind::Directive(name, _) => {
            matches!(name.as_str(), "type" | "qualified" | "keyword")
                || common.flavor == Flavor::Ods
                    && matches!(name.as_str(), "struct" | "params" | "operands" | "regions")
        }
        // It is tried, and the group is there if it has read something.
        Kind::Custom(..) => common.flavor == Flavor::Ods,
        _ => false,
    };
    if is_recognized {
        return Ok(());
    }
    common.fail(first, "a parser cannot tell from this whether the group is there; put a literal before it")
}

fn oilist<'a, D: Directives<'a>>(
    format: &mut D,
    list: &Node,
    clauses: &[Vec<Node>],
) -> Result<Element<D::Directive>> {
    let (mut lowered, mut keywords) = (Vec::new(), Vec::new());
    for clause in clauses {
        let common = format.common();
        let first = clause.first().unwrap_or(list);
        let Kind::Literal(keyword) = &first.kind else {
            return common.fail(first, "a clause of an `oilist` starts with a literal; add one");
        };
        if keywords.contains(&keyword) {
            return common.fail(first, format!("two clauses start with `{keyword}`; change one"));
        }
        keywords.push(keyword);
        let present = common.presence(clause)?;
        if present.is_empty() {
            let message = "nothing says when this clause is printed; add a variable that can be absent";
            return common.fail(first, message);
        }
        let elements = sequence(format, clause)?;
        lowered.push(Clause { present, elements });
    }
    Ok(Element::Oilist(lowered))
}

//! Finds neighbours in a format that a parser could not tell apart, so that what is printed would not parse.

use super::Result;
use super::lower::Common;
use super::syntax::{Kind, Node};
use crate::{Form, Role, Start};

/// Checks `nodes`, after which any of `follow` may come. `bare_lists` says that a list parameter has no brackets.
pub(super) fn check<'n, D>(
    common: &Common<'_, D>,
    nodes: &'n [Node],
    follow: &[&'n Node],
    bare_lists: bool,
) -> Result<()> {
    for (position, node) in nodes.iter().enumerate() {
        let next = first(&nodes[position + 1..], follow);
        match &node.kind {
            Kind::Optional(then, otherwise) => {
                [then, otherwise]
                    .into_iter()
                    .try_for_each(|branch| check(common, branch, &next, bare_lists))?;
            }
            Kind::Oilist(clauses) => {
                clauses.iter().try_for_each(|clause| check(common, clause, &next, bare_lists))?
            }
            _ => {
                if let Some(message) = next.iter().find_map(|next| clash(common, node, next, bare_lists)) {
                    return common.fail(node, message);
                }
            }
        }
    }
    Ok(())
}

/// The nodes that may be read first in `nodes`, and `follow` if all of them may be left out.
fn first<'n>(nodes: &'n [Node], follow: &[&'n Node]) -> Vec<&'n Node> {
    let mut found = Vec::new();
    for node in nodes.iter().filter(|node| !node.is_whitespace()) {
        match &node.kind {
            Kind::Optional(then, otherwise) if otherwise.is_empty() => found.extend(first(then, &[])),
            Kind::Optional(then, otherwise) => {
                return [found, first(then, &[]), first(otherwise, &[])].concat();
            }
            Kind::Oilist(clauses) => found.extend(clauses.iter().filter_map(|clause| clause.first())),
            Kind::Directive(name, _) if name.starts_with("attr-dict") || name == "prop-dict" => {}
            _ => return [found, vec![node]].concat(),
        }
    }
    [&found, follow].concat()
}

fn clash<D>(common: &Common<'_, D>, node: &Node, next: &Node, bare_lists: bool) -> Option<&'static str> {
    let field = |node| common.variable(node).ok().map(|(_, field)| field);
    let is_literal = |text: &str| matches!(&next.kind, Kind::Literal(literal) if literal == text);
    let is_region =
        next.directive("regions").is_some() || field(next).is_some_and(|f| f.role == Role::Region);
    let listed = node.directive("type").and_then(<[_]>::first).unwrap_or(node);
    let is_list =
        ["operands", "results", "regions", "successors"].iter().any(|all| listed.directive(all).is_some())
            || field(listed).is_some_and(|f| f.is_list() || bare_lists && f.form.is_list());

    if node.directive("attr-dict").is_some() && (is_region || is_literal("{")) {
        Some("the `{` that follows would be read as a dictionary; use `attr-dict-with-keyword`, or move this")
    } else if is_list && is_literal(",") {
        Some(
            "this list would take the `,` that follows as its own; put it in brackets, or move it to the end",
        )
    } else if is_literal(":")
        && field(node).is_some_and(|field| {
            matches!(field.form, Form::Full(Start::Any)) && field.role == Role::Attribute
        })
    {
        Some("this attribute would take the `:` that follows as its own type; put it in parentheses")
    } else {
        None
    }
}

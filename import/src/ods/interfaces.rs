//! The interfaces of control flow. Their methods are C++, so one is given only where the op's fields leave a
//! single way to implement it.

use unbraid_spec::{Arity, Field, Form, Interface, Op, Role, Start};

use super::traits::Traits;

type Derive = fn(&Op) -> Option<Interface>;

const DERIVED: &[(&[&str], Derive)] = &[
    (&["FunctionOpInterface"], function),
    (&["CallOpInterface"], call),
    (&["BranchOpInterface"], branch),
    (&["RegionBranchOpInterface"], region_branch),
    (&["ReturnLike", "RegionBranchTerminatorOpInterface"], handed_on),
];

/// Adds the interfaces that can be derived, and strikes their traits from `native`.
pub(super) fn apply(op: &mut Op, traits: &Traits<'_>, native: &mut Vec<&str>) {
    for (names, derive) in DERIVED.iter().filter(|(names, _)| names.iter().any(|name| traits.has(name))) {
        if let Some(interface) = derive(op) {
            op.interfaces.push(interface);
            native.retain(|name| !names.contains(name));
        }
    }
    // Many a `return` or `yield` says only that it ends a block of its parent.
    let is_exit =
        traits.has("IsTerminator") && traits.has("HasParent") && op.fields(Role::Successor).count() == 0;
    if is_exit && !op.interfaces.iter().any(|it| matches!(it, Interface::Return { .. })) {
        op.interfaces.extend(handed_on(op).filter(|_| op.fields(Role::Operand).count() == 1));
    }
    if traits.has("SymbolUserOpInterface") && traits.has("CallOpInterface") {
        op.interfaces.extend(only(symbols(op)).map(|reference| Interface::SymbolUser { reference }));
    }
}

/// The name of the only one of `fields`.
fn only<'f>(mut fields: impl Iterator<Item = &'f Field>) -> Option<String> {
    fields.next().filter(|_| fields.next().is_none()).map(|field| field.name.clone())
}

fn lists(op: &Op) -> impl Iterator<Item = &Field> {
    op.fields(Role::Operand).filter(|field| field.arity == Arity::Variadic)
}

fn symbols(op: &Op) -> impl Iterator<Item = &Field> {
    op.fields(Role::Attribute).filter(|field| matches!(field.form, Form::Full(Start::Token("@"))))
}

/// The only variadic operand, or else the only one with a name that holds any of `words`.
fn list_like(op: &Op, words: &[&str]) -> Option<String> {
    only(lists(op)).or_else(|| {
        only(lists(op).filter(|it| words.iter().any(|word| it.name.to_lowercase().contains(word))))
    })
}

fn function(op: &Op) -> Option<Interface> {
    let types = || op.fields(Role::Attribute).filter(|field| matches!(field.form, Form::Full(Start::Type)));
    let signature = only(types().filter(|field| field.name == "function_type")).or_else(|| only(types()))?;
    op.fields(Role::Region)
        .next()
        .filter(|body| body.arity == Arity::One)
        .map(|_| Interface::Function { signature })
}

fn call(op: &Op) -> Option<Interface> {
    let callee = only(symbols(op))
        .or_else(|| only(op.fields.iter().filter(|it| it.name == "callee" && !it.is_list())))?;
    Some(Interface::Call { callee, arguments: list_like(op, &["arg", "operands", "inputs"])? })
}

fn branch(op: &Op) -> Option<Interface> {
    let lists: Vec<_> = op.fields(Role::Operand).filter(|field| field.is_list()).collect();
    let fits = |(list, to): (&&Field, &Field)| (list.arity == Arity::Nested) == (to.arity == Arity::Variadic);
    let is_paired = lists.len() == op.fields(Role::Successor).count()
        && lists.iter().zip(op.fields(Role::Successor)).all(fits);
    let forwarded = lists.iter().map(|list| list.name.clone()).collect();
    (is_paired && !lists.is_empty()).then_some(Interface::Branch { forwarded })
}

fn region_branch(op: &Op) -> Option<Interface> {
    let forwarded = list_like(op, &["init", "iter"]);
    (forwarded.is_some() || lists(op).count() == 0).then_some(Interface::RegionBranch { forwarded })
}

fn handed_on(op: &Op) -> Option<Interface> {
    let forwarded = only(lists(op))
        .or_else(|| only(op.fields(Role::Operand).filter(|it| it.arity == Arity::Optional)))?;
    Some(Interface::Return { forwarded })
}

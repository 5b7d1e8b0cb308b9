//! What the declarations cannot say about arithmetic ops.

use std::cmp::Ordering;

use unbraid_ir::{Diagnostic, Ir, Op, Result, Type, TypeKind};

use super::constraints::{bool_like, element};
use super::{Constant, Select, constant};

pub(super) fn constant(ir: &Ir, op: Constant) -> Result {
    constant::check_value(ir, op.value(ir)).map_err(|reason| op.error(ir, reason))
}

pub(super) fn select(ir: &Ir, op: Select) -> Result {
    let (condition, result) = (op.condition(ir).ty(ir), op.result(ir).ty(ir));
    if condition == Type::I1 || condition == bool_like(ir, result) {
        return Ok(());
    }
    let (condition, result) = (condition.display(ir), result.display(ir));
    Err(op.error(
        ir,
        format!("needs a condition that is `i1` or has the shape of `{result}`, not `{condition}`"),
    ))
}

/// Whether two types differ at most in their elements, and in what does not affect how many there are.
fn same_shape(ir: &Ir, a: Type, b: Type) -> bool {
    match (a.kind(ir), b.kind(ir)) {
        (
            TypeKind::Vector { shape, scalable, .. },
            TypeKind::Vector { shape: other, scalable: flags, .. },
        ) => shape == other && scalable == flags,
        (
            TypeKind::Tensor { shape, encoding, .. },
            TypeKind::Tensor { shape: other, encoding: coding, .. },
        ) => shape == other && encoding == coding,
        (TypeKind::MemRef { shape, .. }, TypeKind::MemRef { shape: other, .. }) => {
            crate::checks::shapes_may_agree(shape, other)
        }
        _ => a.element(ir).is_none() && b.element(ir).is_none(),
    }
}

#[cold]
fn bad_cast(ir: &Ir, op: Op, reason: &str) -> Diagnostic {
    let (from, to) = (op.operand(ir, 0).ty(ir).display(ir), op.result(ir).ty(ir).display(ir));
    op.error(ir, format!("cannot cast `{from}` to `{to}`: {reason}"))
}

/// Checks that a cast keeps the shape, and that its element types pass `test`.
fn cast(ir: &Ir, op: Op, test: impl FnOnce(Type, Type) -> bool, reason: &str) -> Result {
    let (from, to) = (op.operand(ir, 0).ty(ir), op.result(ir).ty(ir));
    // A scale is either one number for all elements, or has their shape.
    let mut scales = op.operand_types(ir).skip(1).filter(|scale| scale.element(ir).is_some());
    if !same_shape(ir, from, to) || !scales.all(|scale| same_shape(ir, scale, to)) {
        return Err(bad_cast(ir, op, "its operands and result must have the same shape"));
    }
    if test(element(ir, from), element(ir, to)) { Ok(()) } else { Err(bad_cast(ir, op, reason)) }
}

fn resizes(ir: &Ir, op: Op, order: Ordering, reason: &str) -> Result {
    cast(ir, op, |from, to| to.bit_width(ir).cmp(&from.bit_width(ir)) == order, reason)
}

pub(super) fn keeps_shape(ir: &Ir, op: impl Into<Op>) -> Result {
    cast(ir, op.into(), |_, _| true, "")
}

pub(super) fn widens(ir: &Ir, op: impl Into<Op>) -> Result {
    resizes(ir, op.into(), Ordering::Greater, "the result must be wider")
}

pub(super) fn narrows(ir: &Ir, op: impl Into<Op>) -> Result {
    resizes(ir, op.into(), Ordering::Less, "the result must be narrower")
}

pub(super) fn keeps_width(ir: &Ir, op: impl Into<Op>) -> Result {
    resizes(ir, op.into(), Ordering::Equal, "the result must have the same width")
}

pub(super) fn index_cast(ir: &Ir, op: impl Into<Op>) -> Result {
    let one_index = |from, to| (from == Type::INDEX) != (to == Type::INDEX);
    cast(ir, op.into(), one_index, "exactly one side must be `index`")
}

//! Folds of floating-point ops. They take no liberty that the op's fast-math flags do not grant.

use rustc_apfloat::Float;
use rustc_apfloat::ieee::Quad;
use unbraid_ir::{Attr, Folded, Ir, Value};

use super::fold_elements::{broadcast, evaluate, uniform};
use super::*;
use crate::meaning::float::Real;

/// The float that `value` is, or that all its elements are.
fn real_of(ir: &Ir, value: Value) -> Option<Quad> {
    Some(Real::of(ir, uniform(ir, value.constant(ir)?)?)?.widen())
}

fn is_one(value: Quad) -> bool {
    value == Quad::from_u128(1).value
}

/// Folds for binary ops: whether it picks one of its operands, and the right operand `c` that changes nothing under `flags`.
macro_rules! operators {
    ($($name:ident $op:ident: $picks:literal, |$c:pat_param, $flags:pat_param| $neutral:expr;)*) => {$(
        pub(super) fn $name(ir: &mut Ir, op: $op) -> Option<Folded> {
            let (lhs, rhs, $flags) = (op.lhs(ir), op.rhs(ir), op.fastmath(ir));
            if $picks && lhs == rhs || real_of(ir, rhs).is_some_and(|$c| $neutral) {
                return Some(lhs.into());
            }
            evaluate(ir, *op)
        }
    )*};
}

operators! {
    add AddF: false, |c, flags| c.is_neg_zero() || c.is_zero() && flags.contains(FastMath::NSZ);
    subtract SubF: false, |c, flags| c.is_pos_zero() || c.is_zero() && flags.contains(FastMath::NSZ);
    product MulF: false, |c, _| is_one(c);
    divide DivF: false, |c, _| is_one(c);
    remainder RemF: false, |_, _| false;
    maximum MaximumF: true, |c, _| c.is_infinite() && c.is_negative();
    minimum MinimumF: true, |c, _| c.is_infinite() && !c.is_negative();
    max_number MaxNumF: true, |c, _| c.is_nan();
    min_number MinNumF: true, |c, _| c.is_nan();
}

pub(super) fn multiply(ir: &mut Ir, op: MulF) -> Option<Folded> {
    let relaxed = op.fastmath(ir).contains(FastMath::NNAN | FastMath::NSZ);
    if relaxed && real_of(ir, op.rhs(ir)).is_some_and(Quad::is_zero) {
        return Some(op.rhs(ir).into());
    }
    product(ir, op)
}

pub(super) fn negate(ir: &mut Ir, op: NegF) -> Option<Folded> {
    if let Some(inner) = op.input(ir).defined_by::<NegF>(ir) {
        return Some(inner.input(ir).into());
    }
    evaluate(ir, *op)
}

pub(super) fn compare(ir: &mut Ir, op: CmpF) -> Option<Folded> {
    let predicate = op.predicate(ir);
    if op.operands(ir).any(|operand| real_of(ir, operand).is_some_and(Quad::is_nan)) {
        return broadcast(ir, op.result(ir).ty(ir), Attr::bool(predicate.holds(None))).map(Folded::Constant);
    }
    evaluate(ir, *op)
}

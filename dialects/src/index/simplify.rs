//! The folds and rewrites of `index` ops. Each holds at every width.

use unbraid_ir::{Attr, DialectRegistry, Edit, Folded, Ir, Op, Result, Type, Value};
use unbraid_patterns::Rewriter;

use super::evaluate::Operator;
use super::*;
use crate::canonicalize::attach_patterns;

pub(super) fn register(registry: &mut DialectRegistry) {
    attach_patterns! { registry;
        Add { "index-add-constants" |rw, op| join_constants(rw, *op); }
        Mul { "index-mul-constants" |rw, op| join_constants(rw, *op); }
        And { "index-and-constants" |rw, op| join_constants(rw, *op); }
        Or { "index-or-constants" |rw, op| join_constants(rw, *op); }
        XOr { "index-xor-constants" |rw, op| join_constants(rw, *op); }
        MaxS { "index-maxs-constants" |rw, op| join_constants(rw, *op); }
        MaxU { "index-maxu-constants" |rw, op| join_constants(rw, *op); }
        MinS { "index-mins-constants" |rw, op| join_constants(rw, *op); }
        MinU { "index-minu-constants" |rw, op| join_constants(rw, *op); }
        Cmp { "index-cmp-difference" compare_difference; }
    }
}

fn number(ir: &Ir, value: Value) -> Option<i64> {
    value.constant(ir)?.as_i64(ir)
}

pub(super) fn binary(ir: &Ir, op: Op) -> Option<Folded> {
    op.fold_constants(ir).or_else(|| {
        let (lhs, rhs) = (op.operand(ir, 0), op.operand(ir, 1));
        match (op.name(ir).as_static_str()?.strip_prefix("index.")?, number(ir, rhs)?) {
            ("add" | "sub" | "or" | "xor" | "shl" | "shrs" | "shru", 0) | ("mul" | "divs" | "divu", 1) => {
                (lhs != op.result(ir)).then_some(lhs.into())
            }
            ("mul" | "and", 0) => Some(Attr::integer(ir, Type::INDEX, 0).into()),
            _ => None,
        }
    })
}

pub(super) fn compare(ir: &mut Ir, op: Cmp) -> Option<Folded> {
    if op.lhs(ir) == op.rhs(ir) {
        return Some(Attr::bool(op.predicate(ir).holds(0, 0, 64)).into());
    }
    op.fold_constants(ir)
}

/// `(x op a) op b` is `x op (a op b)`, for constants `a` and `b`.
fn join_constants(rw: &mut Rewriter<'_>, op: Op) -> Result {
    let inner =
        op.operand(rw, 0).defining_op(rw).filter(|&inner| inner != op && inner.name(rw) == op.name(rw));
    let inner = inner.ok_or("its first operand is no op of the same kind")?;
    let constants = number(rw, inner.operand(rw, 1)).zip(number(rw, op.operand(rw, 1)));
    let joined = constants.and_then(|(a, b)| op.interface::<Operator>(rw)?.portable(a, b));
    let joined = Constant::build(rw, joined.ok_or("they have no constants that can be joined")?)?.result(rw);
    let rest = inner.operand(rw, 0);
    rw.set_operands(op, &[rest, joined]);
    Ok(())
}

/// `x - y` is zero exactly if `x` is `y`. The orderings do not carry over, since the difference may wrap.
fn compare_difference(rw: &mut Rewriter<'_>, op: Cmp) -> Result {
    let (lhs, rhs) = (op.lhs(rw), op.rhs(rw));
    let tests_equality = matches!(op.predicate(rw), CmpPredicate::Eq | CmpPredicate::Ne);
    let against_zero =
        |(value, zero): (Value, Value)| value.defined_by::<Sub>(rw).filter(|_| number(rw, zero) == Some(0));
    let difference = [(lhs, rhs), (rhs, lhs)].into_iter().find_map(against_zero).filter(|_| tests_equality);
    let difference = difference.ok_or("it does not test a difference for zero")?;
    let operands = [difference.lhs(rw), difference.rhs(rw)];
    rw.set_operands(op, &operands);
    Ok(())
}

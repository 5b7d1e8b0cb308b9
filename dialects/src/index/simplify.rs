//! The folds and rewrites of `index` ops. Each holds at every width.

use unbraid_ir::{Attr, DialectRegistry, Edit, Folded, Ir, Op, Result, Type, TypedOp, Value};
use unbraid_patterns::{Canonicalize, PatternSet, Rewriter, rules};

use super::evaluate::Operator;
use super::*;

pub(super) fn register(registry: &mut DialectRegistry) {
    registry.attach::<Add>(Canonicalize::new(populate));
}

fn populate(set: &mut PatternSet) {
    set.add("index-cmp-difference", compare_difference);
    rules! { set, rw;
        name: for (name, Op) in [
            ("index-add-constants", Add), ("index-mul-constants", Mul),
            ("index-and-constants", And), ("index-or-constants", Or), ("index-xor-constants", XOr),
            ("index-maxs-constants", MaxS), ("index-maxu-constants", MaxU),
            ("index-mins-constants", MinS), ("index-minu-constants", MinU),
        ]: Op(Op(x, #(a: i64)), #(b: i64)) if let Some(joined) = portable::<Op>(rw, a, b) =>
            Op(x, #joined);
    }
}

fn portable<T: TypedOp>(ir: &Ir, a: i64, b: i64) -> Option<i64> {
    T::op_name().interface::<Operator>(ir)?.portable(a, b)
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

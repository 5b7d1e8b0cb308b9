//! The folds and rewrites of `index` ops. Each holds at every width.

use unbraid_ir::{Attr, DialectRegistry, Folded, Ir, Op, Type, TypedOp, Value};
use unbraid_patterns::{Canonicalize, PatternSet, rules};

use super::CmpPredicate::{Eq, Ne};
use super::evaluate::Operator;
use super::*;

pub(super) fn register(registry: &mut DialectRegistry) {
    registry.attach::<Add>(Canonicalize::new(populate));
}

fn populate(set: &mut PatternSet) {
    rules! { set, rw;
        name: for (name, Op) in [
            ("index-add-constants", Add), ("index-mul-constants", Mul),
            ("index-and-constants", And), ("index-or-constants", Or), ("index-xor-constants", XOr),
            ("index-maxs-constants", MaxS), ("index-maxu-constants", MaxU),
            ("index-mins-constants", MinS), ("index-minu-constants", MinU),
        ]: Op(Op(x, #(a: i64)), #(b: i64)) if let Some(joined) = portable::<Op>(rw, a, b) =>
            Op(x, #joined);

        // The orderings do not carry over, since the difference may wrap.
        "index-cmp-difference": Cmp(Sub(x, y), #0) { predicate: test @ (Eq | Ne) } => Cmp(test, x, y);
        "index-cmp-difference": Cmp(#0, Sub(x, y)) { predicate: test @ (Eq | Ne) } => Cmp(test, x, y);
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

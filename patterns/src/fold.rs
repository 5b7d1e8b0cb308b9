//! Acting on what a fold hook finds. A fold is all or nothing: if one of its constants cannot be built,
//! the op stays as it was.

use unbraid_ir::{Attr, Build, DialectName, Edit, Folded, InsertPoint, Ir, Op, Traits, Type, Value, Values};

use crate::Rewriter;

/// What became of an op that was offered to its fold hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldOutcome {
    /// Nothing changed.
    Unchanged,
    /// The op is simpler, and still there.
    InPlace,
    /// The op was replaced and erased.
    Replaced,
}

impl Rewriter<'_> {
    /// Folds `op`. The constants that it folds to are built just before it, by its dialect.
    ///
    /// A commutative op also has a constant operand moved to the right. An op that is a constant stays.
    #[doc(alias = "tryFold", alias = "tryToFold")]
    pub fn fold(&mut self, op: impl Into<Op>) -> FoldOutcome {
        let op = op.into();
        let (checkpoint, cursor) = (self.ir_mut().checkpoint(), *self.cursor());
        let outcome = fold_with(self, op, |rw, dialect, value, ty| {
            rw.at(InsertPoint::Before(op), |rw| {
                rw.set_location(op.location(rw));
                dialect.materialize_constant(&mut rw.builder, value, ty)
            })
        });
        if outcome == FoldOutcome::Unchanged || !self.changed_since(&checkpoint) {
            self.ir_mut().rollback(checkpoint);
            *self.cursor() = cursor;
            return FoldOutcome::Unchanged;
        }
        self.ir_mut().commit(checkpoint);
        outcome
    }
}

/// Folds `op`, with constants from `materialize`. After `Unchanged` the caller rolls back.
#[inline]
pub(crate) fn fold_with(
    rw: &mut Rewriter<'_>,
    op: Op,
    mut materialize: impl FnMut(&mut Rewriter<'_>, DialectName, Attr, Type) -> Option<Value>,
) -> FoldOutcome {
    let name = op.name(rw);
    let Some(dialect) = name.dialect().filter(|_| !name.has(Traits::CONSTANT)) else {
        return FoldOutcome::Unchanged;
    };
    let swapped = name.has(Traits::COMMUTATIVE) && move_constant_right(rw.ir_mut(), op);
    let otherwise = if swapped { FoldOutcome::InPlace } else { FoldOutcome::Unchanged };
    let mut value_of = |rw: &mut Rewriter<'_>, index: usize, folded: &Folded| match *folded {
        Folded::Value(value) => Some(value),
        Folded::Constant(value) => {
            let ty = op.result_types(rw).nth(index)?;
            materialize(rw, dialect, value, ty)
        }
        _ => None,
    };
    let replaced = match op.fold(rw.ir_mut()) {
        None => return otherwise,
        Some(Folded::InPlace) => return FoldOutcome::InPlace,
        Some(Folded::Results(results)) => {
            let values = results.iter().enumerate().map(|(index, folded)| value_of(rw, index, folded));
            values.collect::<Option<Values>>().map(|values| rw.replace_op(op, values))
        }
        Some(folded) => value_of(rw, 0, &folded).map(|value| rw.replace_op(op, value)),
    };
    // In a graph region an op can fold to its own result, which `replace_op` refuses.
    if let Some(Ok(())) = replaced { FoldOutcome::Replaced } else { FoldOutcome::Unchanged }
}

#[inline]
fn move_constant_right(ir: &mut Ir, op: Op) -> bool {
    if op.operand_count(ir) != 2 {
        return false;
    }
    let lhs = op.operand(ir, 0);
    if lhs.constant(ir).is_none() {
        return false;
    }
    let rhs = op.operand(ir, 1);
    let swap = rhs.constant(ir).is_none();
    if swap {
        ir.set_operand(op, 0, rhs);
        ir.set_operand(op, 1, lhs);
    }
    swap
}

//! Acting on what a fold hook finds. A fold is all or nothing: if one of its constants cannot be built,
//! the op stays as it was.

use unbraid_ir::driving::{folded_values, move_constant_right};
use unbraid_ir::{Build, Edit, Folded, Op, OpName, Traits};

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
        let outcome = fold(self, op, op.name(self));
        if outcome == FoldOutcome::Unchanged || !self.changed_since(&checkpoint) {
            self.ir_mut().rollback(checkpoint);
            *self.cursor() = cursor;
            return FoldOutcome::Unchanged;
        }
        self.ir_mut().commit(checkpoint);
        outcome
    }
}

/// Whether [`fold`] can do anything to an op of this kind.
#[inline]
pub(crate) fn may_fold(name: OpName) -> bool {
    (name.can_fold() || name.has(Traits::COMMUTATIVE)) && !name.has(Traits::CONSTANT)
}

/// Folds `op`, whose kind is `name`. After `Unchanged` the caller rolls back.
#[inline]
pub(crate) fn fold(rw: &mut Rewriter<'_>, op: Op, name: OpName) -> FoldOutcome {
    if !may_fold(name) {
        return FoldOutcome::Unchanged;
    }
    let swapped = name.has(Traits::COMMUTATIVE) && move_constant_right(rw.ir_mut(), op);
    match op.fold(rw.ir_mut()) {
        None if !swapped => FoldOutcome::Unchanged,
        None | Some(Folded::InPlace) => FoldOutcome::InPlace,
        Some(folded) => replace(rw, op, &folded).map_or(FoldOutcome::Unchanged, |()| FoldOutcome::Replaced),
    }
}

fn replace(rw: &mut Rewriter<'_>, op: Op, folded: &Folded) -> Option<()> {
    let values = folded_values(rw.ir_mut(), op, folded)?;
    // In a graph region an op can fold to its own result, which this refuses.
    rw.replace_op(op, values).ok()
}

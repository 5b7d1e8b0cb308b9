//! Tells from an op's own record what there is to do for it. For many ops that is nothing.

use unbraid_ir::driving::{OpView, Ordinary};

use super::Settings;
use crate::FrozenPatternSet;
use crate::fold::may_fold;
use crate::frozen::{Candidates, Dispatch};

#[derive(Clone, Copy)]
pub(super) enum Task<'p> {
    Nothing,
    /// Offer it to its fold hook and to these patterns.
    Offer(&'p Candidates),
    /// Look closer: it may be dead, say, or a constant to pool.
    Examine,
}

#[derive(Clone, Copy)]
pub(super) struct Triage<'p> {
    dispatch: Dispatch<'p>,
    fold: bool,
    ordinary: Ordinary,
}

impl<'p> Triage<'p> {
    pub(super) fn new(patterns: &'p FrozenPatternSet, settings: Settings) -> Self {
        let ordinary = if settings.cse_constants { Ordinary::BUT_CONSTANTS } else { Ordinary::ALL };
        Self { dispatch: patterns.dispatch(), fold: settings.fold, ordinary }
    }

    /// This makes no call, so a loop around it keeps its state in registers.
    #[inline(always)]
    pub(super) fn task(self, op: OpView<'_>) -> Task<'p> {
        if !self.ordinary.include(op) {
            std::hint::cold_path();
            return Task::Examine;
        }
        let candidates = self.dispatch.for_declared(op);
        if !candidates.list.is_empty() || self.fold && may_fold(op.name()) {
            Task::Offer(candidates)
        } else {
            Task::Nothing
        }
    }
}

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

pub(super) struct Triage<'p> {
    patterns: &'p FrozenPatternSet,
    dispatch: Dispatch<'p>,
    fold: bool,
    ordinary: Ordinary,
    /// By its index, whether a kind has been found to meet no condition that a pattern's root has.
    is_plain: Vec<bool>,
}

impl<'p> Triage<'p> {
    pub(super) fn new(patterns: &'p FrozenPatternSet, settings: Settings) -> Self {
        let ordinary = if settings.cse_constants { Ordinary::BUT_CONSTANTS } else { Ordinary::ALL };
        Self { patterns, dispatch: patterns.dispatch(), fold: settings.fold, ordinary, is_plain: Vec::new() }
    }

    /// This makes no call, so a loop around it keeps its state in registers.
    #[inline(always)]
    pub(super) fn task(&self, op: OpView<'_>) -> Task<'p> {
        if !self.ordinary.include(op) {
            std::hint::cold_path();
            return Task::Examine;
        }
        let mut candidates = self.dispatch.for_declared(op);
        if let Some(unconditional) = &candidates.unconditional {
            if self.is_plain.get(op.kind_index()) != Some(&true) {
                return Task::Examine;
            }
            candidates = unconditional;
        }
        if !candidates.list.is_empty() || self.fold && may_fold(op.name()) {
            Task::Offer(candidates)
        } else {
            Task::Nothing
        }
    }

    /// The patterns for `op`. Those rooted at traits or an interface are asked about a plain kind only once.
    #[inline]
    pub(super) fn candidates(&mut self, op: OpView<'_>) -> &'p Candidates {
        let (name, all) = (op.name(), self.dispatch.candidates(op.name()));
        let Some(unconditional) = all.unconditional.as_deref().filter(|_| name.is_known()) else {
            return all;
        };
        if self.is_plain.len() <= name.index() {
            self.is_plain.resize(name.index() + 1, false);
        }
        let is_plain = &mut self.is_plain[name.index()];
        *is_plain = *is_plain || !self.patterns.has_condition_for(op.ir(), name);
        if *is_plain { unconditional } else { all }
    }
}

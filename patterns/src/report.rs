//! What a driver did, and why it stopped.

use std::fmt;

use unbraid_ir::{Diagnostic, Result};

use crate::{FrozenPatternSet, Pattern};

/// Why a driver stopped. Whatever the reason, each rewrite was made whole or not at all.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StopReason {
    /// Nothing more applies; or, for the walk driver, the walk is over.
    Done,
    /// It made as many rewrites as it was allowed, and one more would have applied.
    RewriteLimit,
    /// It went round as often as it was allowed, and the last round still changed something.
    IterationLimit,
    /// It made far more rewrites than there were ops.
    Cycle {
        /// The patterns and folds that were still at work, in the order of their first turn.
        patterns: Vec<String>,
    },
    /// A pattern returned `Ok` without an edit.
    FalseSuccess {
        /// Its name.
        pattern: String,
    },
    /// Verification failed. The rewrite to blame has been undone.
    InvalidIr {
        /// The pattern or fold to blame, or `None` if the input was invalid.
        pattern: Option<String>,
    },
    /// A pattern that is declared [`local`](crate::PatternInfo::local()) still applied when the run was over.
    FalseLocal {
        /// Its name.
        pattern: String,
    },
}

/// What a driver did, and why it stopped. It displays as a table of counts.
#[derive(Clone)]
pub struct Report {
    pub(crate) stop: Option<(StopReason, Diagnostic)>,
    patterns: FrozenPatternSet,
    /// By pattern. Empty until one applies, so that a run on a tiny function does not pay for a large set.
    counts: Vec<u64>,
    pub(crate) rewrites: u64,
    pub(crate) folds: u64,
    pub(crate) erased: u64,
    pub(crate) changed: bool,
}

impl Report {
    pub(crate) fn new(patterns: &FrozenPatternSet) -> Self {
        let patterns = patterns.clone();
        Self { stop: None, patterns, counts: Vec::new(), rewrites: 0, folds: 0, erased: 0, changed: false }
    }

    #[inline(always)]
    pub(crate) fn count_rewrite(&mut self, pattern: u32) {
        match self.counts.get_mut(pattern as usize) {
            Some(count) => *count += 1,
            None => self.count_first_rewrite(pattern),
        }
    }

    #[cold]
    #[inline(never)]
    fn count_first_rewrite(&mut self, pattern: u32) {
        self.counts = vec![0; self.patterns.patterns().len()];
        self.counts[pattern as usize] = 1;
    }

    /// Adds the counts of `other`, which is of the same patterns.
    pub(crate) fn add(&mut self, other: &Self) {
        self.counts.resize(self.counts.len().max(other.counts.len()), 0);
        self.counts.iter_mut().zip(&other.counts).for_each(|(count, more)| *count += more);
        self.rewrites += other.rewrites;
        self.folds += other.folds;
        self.erased += other.erased;
        self.changed |= other.changed;
    }

    /// Why the driver stopped.
    pub fn stop_reason(&self) -> &StopReason {
        self.stop.as_ref().map_or(&StopReason::Done, |(reason, _)| reason)
    }

    /// Why the driver stopped early, in words and with a location, if it did.
    pub fn diagnostic(&self) -> Option<&Diagnostic> {
        self.stop.as_ref().map(|(_, diagnostic)| diagnostic)
    }

    /// This report if the driver is [done](StopReason::Done), or else its [diagnostic](Self::diagnostic).
    pub fn into_result(self) -> Result<Self> {
        match self.stop {
            Some((_, diagnostic)) => Err(diagnostic),
            None => Ok(self),
        }
    }

    /// Whether the IR is any different.
    pub fn changed(&self) -> bool {
        self.changed
    }

    /// How many times a pattern or a fold applied.
    pub fn rewrites(&self) -> u64 {
        self.rewrites
    }

    /// How many of the rewrites were folds.
    pub fn folds(&self) -> u64 {
        self.folds
    }

    /// How many ops the driver itself erased, as dead or as duplicate constants.
    pub fn erased(&self) -> u64 {
        self.erased
    }

    /// Each pattern that applied and how often, in the order of the set.
    pub fn counts(&self) -> impl Iterator<Item = (&str, u64)> {
        let is_kin =
            |a: &Pattern, b: &Pattern| a.rule.is_some() && b.rule.is_some() && a.info.name == b.info.name;
        let mut counts = self.counts.iter();
        let families = self.patterns.patterns().chunk_by(is_kin);
        let totals = families
            .map(move |family| (&*family[0].info.name, counts.by_ref().take(family.len()).sum::<u64>()));
        totals.filter(|&(_, count)| count != 0)
    }

    /// How often the patterns called `name` applied.
    pub fn count(&self, name: &str) -> u64 {
        self.counts().filter(|&(pattern, _)| pattern == name).map(|(_, count)| count).sum()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let own = [("(folds)", self.folds), ("(erased ops)", self.erased)];
        for (name, count) in self.counts().chain(own.into_iter().filter(|&(_, count)| count != 0)) {
            writeln!(f, "{count:>8}  {name}")?;
        }
        self.diagnostic().map_or(Ok(()), |diagnostic| writeln!(f, "{diagnostic}"))
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Report")
            .field("stop_reason", self.stop_reason())
            .field("counts", &self.counts().collect::<Vec<_>>())
            .field("folds", &self.folds)
            .field("erased", &self.erased)
            .finish()
    }
}

//! One rewrite at a time, as both drivers make it.
//!
//! A rewrite is a transaction. It is kept only if it succeeded, changed something, is within the limit
//! and, on request, verifies. Otherwise, and on a panic, it is undone before anyone hears of it.

use unbraid_ir::driving::{OpView, Pending};
use unbraid_ir::{
    Checkpoint, Cursor, Diagnostic, Edit, InsertPoint, Ir, Listener, Location, Op, OpName, Result, verify,
};

use crate::fold::fold;
use crate::frozen::{Candidate, Candidates};
use crate::log::Transcript;
use crate::rules::{Hits, Tree};
use crate::{FoldOutcome, FrozenPatternSet, Loans, PatternInfo, Report, Rewriter, StopReason};

/// How many of the last rewrites are looked at to name a cycle.
const CYCLE_WINDOW: u64 = 256;

/// The settings that both drivers have.
#[derive(Default)]
pub(crate) struct Aids<'a> {
    pub(crate) listener: Option<&'a mut dyn Listener>,
    pub(crate) log: Option<&'a mut dyn FnMut(&str)>,
    pub(crate) loans: Loans<'a>,
    pub(crate) verify_each: bool,
    pub(crate) max_rewrites: Option<u64>,
}

/// Writes the setters for the [`Aids`] in the field `aids` of a driver.
macro_rules! aid_setters {
    ($lifetime:lifetime) => {
        /// Tells `listener` of every change that is kept.
        pub fn listener(mut self, listener: &$lifetime mut dyn unbraid_ir::Listener) -> Self {
            self.aids.listener = Some(listener);
            self
        }

        /// Lets patterns [borrow](crate::Rewriter::borrowed) `value`, such as an analysis, by its type.
        pub fn lend<T: std::any::Any + Sync>(mut self, value: &$lifetime T) -> Self {
            self.aids.loans.lend(value);
            self
        }

        /// Describes each rewrite to `log`: its number, its pattern, the op before and the ops after.
        pub fn log(mut self, log: &$lifetime mut dyn FnMut(&str)) -> Self {
            self.aids.log = Some(log);
            self
        }

        /// Verifies after every rewrite, and stops at the first that breaks the IR. The greedy driver also checks
        /// at the end that no [`local`](crate::PatternInfo::local()) pattern was missed. Off by default.
        pub fn verify_each(mut self, on: bool) -> Self {
            self.aids.verify_each = on;
            self
        }

        /// Allows exactly this many patterns and folds to apply, to bisect for a bad one or to make room
        /// for a very long run.
        #[doc(alias = "maxNumRewrites")]
        pub fn max_rewrites(mut self, count: u64) -> Self {
            self.aids.max_rewrites = Some(count);
            self
        }
    };
}

pub(crate) use aid_setters;

/// The run is over, and its report says why.
pub(crate) struct Stopped;

/// Learns from the journal what a rewrite changed.
pub(crate) trait Follow {
    fn follow(&mut self, ir: &Ir, since: &Checkpoint);
}

impl Follow for () {
    fn follow(&mut self, _: &Ir, _: &Checkpoint) {}
}

/// What came of offering an op to its patterns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Offer {
    Rewritten,
    /// There are none, or only [local](crate::PatternInfo::local()) ones, which declined.
    Settled,
    /// All declined, but a change far from the op may yet make one apply.
    Unsettled,
}

/// The op that is being looked at, with what the driver has read of it.
#[derive(Clone, Copy)]
pub(crate) struct Subject {
    pub(crate) op: Op,
    pub(crate) name: OpName,
    pub(crate) location: Location,
}

impl Subject {
    #[inline(always)]
    fn rewriter<'a>(self, ir: &'a mut Ir, loans: &'a Loans<'a>) -> Rewriter<'a> {
        Rewriter::new(ir, Cursor::new(InsertPoint::Before(self.op), self.location)).with_loans(loans)
    }
}

impl From<OpView<'_>> for Subject {
    #[inline(always)]
    fn from(op: OpView<'_>) -> Self {
        Self { op: op.op(), name: op.name(), location: op.location() }
    }
}

/// A pattern, by its index, or else the fold hook, with the op that it was offered.
#[derive(Clone, Copy)]
struct Turn {
    pattern: Option<u32>,
    name: OpName,
    location: Location,
}

pub(crate) struct Run<'r, 'a> {
    pub(crate) ir: &'r mut Ir,
    pub(crate) report: Report,
    pending: Pending,
    patterns: &'r FrozenPatternSet,
    aids: &'r mut Aids<'a>,
    /// What is verified.
    root: Op,
    limit: u64,
    /// From this many rewrites on, each one goes through [`Self::inspect`].
    inspect_from: u64,
    /// Whether a log or a trace is to hear of each offer.
    is_logged: bool,
    recent: Vec<Turn>,
    transcript: Transcript,
}

impl<'r, 'a> Run<'r, 'a> {
    pub(crate) fn new(
        ir: &'r mut Ir,
        root: Op,
        patterns: &'r FrozenPatternSet,
        aids: &'r mut Aids<'a>,
    ) -> Self {
        let mut run = Self {
            pending: Pending::open(ir),
            ir,
            report: Report::new(patterns),
            patterns,
            is_logged: aids.log.is_some() || tracing::enabled!(tracing::Level::DEBUG),
            aids,
            root,
            limit: 0,
            inspect_from: 0,
            recent: Vec::new(),
            transcript: Transcript::default(),
        };
        run.set_budget(u64::MAX);
        run
    }

    /// Takes `budget` rewrites for a sign of a cycle, unless the user has set a limit.
    pub(crate) fn set_budget(&mut self, budget: u64) {
        self.limit = self.aids.max_rewrites.unwrap_or(budget.max(self.report.rewrites + CYCLE_WINDOW));
        let watched = self.is_logged || self.aids.verify_each;
        self.inspect_from = if watched { 0 } else { self.limit.saturating_sub(CYCLE_WINDOW) };
    }

    pub(crate) fn into_report(mut self) -> Report {
        std::mem::replace(&mut self.report, Report::new(self.patterns))
    }

    pub(crate) fn stop(&mut self, reason: StopReason, diagnostic: Diagnostic) -> Stopped {
        self.report.stop = Some((reason, diagnostic));
        Stopped
    }

    /// Makes sure that no pattern is blamed for invalid input.
    pub(crate) fn check_input(&mut self) -> Result<(), Stopped> {
        let verdict = if self.aids.verify_each { verify(self.ir, self.root) } else { Ok(()) };
        verdict.map_err(|error| {
            self.stop(StopReason::InvalidIr { pattern: None }, error.with_note("no pattern had run yet"))
        })
    }

    /// Makes an edit of the driver's own, which is no rewrite.
    #[inline(never)]
    pub(crate) fn tidy<T>(&mut self, follower: &mut impl Follow, edit: impl FnOnce(&mut Ir) -> T) -> T {
        let value = edit(self.ir);
        if self.is_edited() {
            self.publish(follower);
        }
        value
    }

    /// Erases `op`, which is dead.
    pub(crate) fn erase(&mut self, op: Op, follower: &mut impl Follow) {
        self.ir.erase_op(op);
        self.report.erased += 1;
        self.publish(follower);
    }

    /// Offers `op` to its fold hook, and says whether that applied.
    #[inline]
    pub(crate) fn fold(&mut self, subject: Subject, follower: &mut impl Follow) -> Result<bool, Stopped> {
        self.log_offer(subject);
        let outcome = fold(&mut subject.rewriter(self.ir, &self.aids.loans), subject.op, subject.name);
        if !self.is_edited() {
            return Ok(false);
        }
        if outcome == FoldOutcome::Unchanged {
            self.pending.undo(self.ir);
            return Ok(false);
        }
        self.conclude(subject, None, follower)?;
        self.report.folds += 1;
        Ok(true)
    }

    #[inline(always)]
    pub(crate) fn candidates(&self, name: OpName) -> &'r Candidates {
        self.patterns.dispatch().candidates(name)
    }

    /// Offers `op` to its `candidates` until one applies.
    #[inline(always)]
    pub(crate) fn offer(
        &mut self,
        subject: Subject,
        candidates: &Candidates,
        follower: &mut impl Follow,
    ) -> Result<Offer, Stopped> {
        // A tree does not know why a rule fails, and a trace has to say.
        if let Some(tree) = &candidates.tree
            && !(self.is_logged && tracing::enabled!(tracing::Level::TRACE))
        {
            return self.offer_to_tree(subject, tree, &candidates.list, follower);
        }
        for candidate in &candidates.list {
            if !self.suits(candidate, subject.name) {
                continue;
            }
            self.log_offer(subject);
            match (candidate.code.0)(&mut subject.rewriter(self.ir, &self.aids.loans), subject.op) {
                Ok(()) => return self.conclude_pattern(subject, candidate, follower),
                Err(reason) if self.is_logged => self.trace_refusal(subject.name, candidate, &reason),
                Err(_) => {}
            }
            self.undo_any_edits();
        }
        Ok(if candidates.all_are_local { Offer::Settled } else { Offer::Unsettled })
    }

    /// As [`Self::offer`], for just the candidates that `tree` finds. It knows how far it had to look.
    #[inline(never)]
    fn offer_to_tree(
        &mut self,
        subject: Subject,
        tree: &Tree,
        candidates: &[Candidate],
        follower: &mut impl Follow,
    ) -> Result<Offer, Stopped> {
        let mut hits = Hits::new();
        let mut is_settled = tree.search(self.ir, subject.op, &mut hits);
        for &(rank, order) in &hits {
            let candidate = &candidates[rank as usize];
            if !self.suits(candidate, subject.name) {
                continue;
            }
            self.log_offer(subject);
            let rewriter = &mut subject.rewriter(self.ir, &self.aids.loans);
            let is_applied = match &candidate.rule {
                Some(rule) => rule.finish(rewriter, subject.op, order),
                None => (candidate.code.0)(rewriter, subject.op).is_ok(),
            };
            if is_applied {
                return self.conclude_pattern(subject, candidate, follower);
            }
            self.undo_any_edits();
            is_settled &= candidate.is_local || candidate.rule.as_ref().is_some_and(|rule| rule.stays_near());
        }
        Ok(if is_settled { Offer::Settled } else { Offer::Unsettled })
    }

    /// Whether the root of `candidate` takes in ops of kind `name`.
    #[inline(always)]
    fn suits(&self, candidate: &Candidate, name: OpName) -> bool {
        !candidate.is_conditional || self.info(candidate).root.matches(self.ir, name)
    }

    #[inline]
    fn info(&self, candidate: &Candidate) -> &'r PatternInfo {
        &self.patterns.patterns()[candidate.index as usize].info
    }

    #[inline(always)]
    fn log_offer(&mut self, subject: Subject) {
        if self.aids.log.is_some() {
            self.transcript.offer(self.ir, subject.op);
        }
    }

    #[inline(always)]
    fn undo_any_edits(&mut self) {
        if self.is_edited() {
            self.pending.undo(self.ir);
        }
    }

    #[inline(always)]
    fn conclude_pattern(
        &mut self,
        subject: Subject,
        candidate: &Candidate,
        follower: &mut impl Follow,
    ) -> Result<Offer, Stopped> {
        self.conclude(subject, Some(candidate.index), follower)?;
        self.report.count_rewrite(candidate.index);
        Ok(Offer::Rewritten)
    }

    #[inline(always)]
    fn is_edited(&self) -> bool {
        self.ir.changed_since(self.pending.since())
    }

    /// Keeps the pending edits, which `pattern` or else the fold hook made, unless they end the run.
    #[inline(always)]
    fn conclude(
        &mut self,
        Subject { name, location, .. }: Subject,
        pattern: Option<u32>,
        follower: &mut impl Follow,
    ) -> Result<(), Stopped> {
        if (self.report.rewrites >= self.inspect_from || !self.is_edited())
            && let Err(stopped) = self.inspect(Turn { pattern, name, location })
        {
            self.pending.undo(self.ir);
            return Err(stopped);
        }
        self.report.rewrites += 1;
        self.publish(follower);
        Ok(())
    }

    /// Tells all who listen of the pending edits, and keeps them.
    #[inline(never)]
    fn publish(&mut self, follower: &mut impl Follow) {
        self.report.changed = true;
        follower.follow(self.ir, self.pending.since());
        if let Some(listener) = &mut self.aids.listener {
            std::hint::cold_path();
            self.ir.notify(self.pending.since(), &mut **listener);
        }
        self.pending.keep(self.ir);
    }
}

impl Drop for Run<'_, '_> {
    fn drop(&mut self) {
        self.pending.close(self.ir);
    }
}

/// The slow path: limits, blame and logs.
impl Run<'_, '_> {
    #[cold]
    fn trace_refusal(&self, name: OpName, candidate: &Candidate, reason: &Diagnostic) {
        let (pattern, op) = (&*self.info(candidate).name, name.as_str(self.ir));
        tracing::trace!(pattern, op, reason = reason.message(), "declined");
    }

    pub(crate) fn verifies_each(&self) -> bool {
        self.aids.verify_each
    }

    /// Makes sure that no local pattern applies to `op`, on which nothing is left to follow up.
    pub(crate) fn audit_local_patterns(&mut self, op: Op) -> Result<(), Stopped> {
        let subject @ Subject { name, location, .. } = OpView::of(self.ir, op).into();
        for candidate in self.candidates(name).list.iter().filter(|candidate| candidate.is_local) {
            let applies = self.suits(candidate, name)
                && (candidate.code.0)(&mut subject.rewriter(self.ir, &self.aids.loans), op).is_ok();
            self.undo_any_edits();
            if applies {
                let turn = Turn { pattern: Some(candidate.index), name, location };
                let pattern = self.label(turn);
                let error = self
                    .error(turn, format!("was missed by `{pattern}`, which is declared `local` but is not"));
                let error =
                    error.with_note("it declined, and applies after a change further away; remove `local()`");
                return Err(self.stop(StopReason::FalseLocal { pattern }, error));
            }
        }
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn inspect(&mut self, turn: Turn) -> Result<(), Stopped> {
        let (label, number) = (self.label(turn), self.report.rewrites + 1);
        if !self.is_edited() {
            let error = self.error(turn, format!("was not changed by `{label}`, which claimed success"));
            let error = error.with_note("a pattern that makes no edit must return `Err` with its reason");
            return Err(self.stop(StopReason::FalseSuccess { pattern: label }, error));
        }
        if number > self.limit {
            return Err(self.stop_at_limit(turn, &label));
        }
        if self.limit - number < CYCLE_WINDOW {
            self.recent.push(turn);
        }
        tracing::debug!(number, pattern = label, op = turn.name.as_str(self.ir), "rewritten");
        if let Some(log) = &mut self.aids.log {
            log(&self.transcript.entry(self.ir, self.pending.since(), &format!("rewrite {number}: {label}")));
        }
        if self.aids.verify_each
            && let Err(fault) = verify(self.ir, self.root)
        {
            let error =
                self.error(turn, format!("was turned into invalid IR by `{label}`, in rewrite {number}"));
            return Err(self.stop(StopReason::InvalidIr { pattern: Some(label) }, error.with_note(fault)));
        }
        Ok(())
    }

    fn stop_at_limit(&mut self, turn: Turn, label: &str) -> Stopped {
        let limit = self.limit;
        if self.aids.max_rewrites.is_some() {
            let error =
                self.error(turn, format!("was next, for `{label}`, at the limit of {limit} rewrites"));
            return self.stop(StopReason::RewriteLimit, error);
        }
        let mut error = self.error(turn, format!("is still being rewritten after {limit} rewrites"));
        let mut patterns = Vec::new();
        for &turn in &self.recent {
            let label = self.label(turn);
            if !patterns.contains(&label) {
                let note = format!("`{label}` keeps applying to '{}'", turn.name.as_str(self.ir));
                error = error.with_note(Diagnostic::new(note).at(self.ir, turn.location));
                patterns.push(label);
            }
        }
        self.stop(StopReason::Cycle { patterns }, error)
    }

    fn label(&self, turn: Turn) -> String {
        match turn.pattern {
            Some(index) => self.patterns.patterns()[index as usize].info.name.to_string(),
            None => format!("fold of {}", turn.name.as_str(self.ir)),
        }
    }

    fn error(&self, turn: Turn, message: String) -> Diagnostic {
        Diagnostic::new(format!("'{}' op {message}", turn.name.as_str(self.ir))).at(self.ir, turn.location)
    }
}

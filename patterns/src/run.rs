//! One rewrite at a time, as both drivers make it.
//!
//! A rewrite is a transaction. It is kept only if it succeeded, changed something, is within the limit
//! and, on request, verifies. Otherwise, and on a panic, it is undone before anyone hears of it.

use unbraid_ir::driving::OpView;
use unbraid_ir::{
    Checkpoint, Cursor, Diagnostic, Edit, InsertPoint, Ir, Listener, Location, Op, OpName, Result, verify,
};

use crate::fold::fold;
use crate::frozen::{Candidate, Dispatch};
use crate::log::Transcript;
use crate::{FoldOutcome, FrozenPatternSet, Report, Rewriter, StopReason};

/// How many of the last rewrites are looked at to name a cycle.
const CYCLE_WINDOW: u64 = 256;

/// The settings that both drivers have.
#[derive(Default)]
pub(crate) struct Aids<'a> {
    pub(crate) listener: Option<&'a mut dyn Listener>,
    pub(crate) log: Option<&'a mut dyn FnMut(&str)>,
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

        /// Describes each rewrite to `log`: its number, its pattern, the op before and the ops after.
        pub fn log(mut self, log: &$lifetime mut dyn FnMut(&str)) -> Self {
            self.aids.log = Some(log);
            self
        }

        /// Verifies after every rewrite, and stops at the first that breaks the IR. Off by default.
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

    /// Learns that the op being looked at was erased, and that it had no operands or regions.
    fn follow_leaf(&mut self, _: &Ir) {}

    /// An op that the last edits left dead, and whose end leads to nothing more.
    fn pop_dead_leaf(&mut self) -> Option<Op> {
        None
    }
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
    /// Where the next edits start. It stays open from one pattern to the next, since nearly all decline.
    pending: Option<Checkpoint>,
    patterns: &'r FrozenPatternSet,
    dispatch: Dispatch<'r>,
    aids: &'r mut Aids<'a>,
    /// What is verified.
    root: Op,
    limit: u64,
    /// From this many rewrites on, each one goes through [`Self::inspect`].
    inspect_from: u64,
    traced: bool,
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
            pending: Some(ir.checkpoint()),
            ir,
            report: Report::new(patterns),
            patterns,
            dispatch: patterns.dispatch(),
            aids,
            root,
            limit: 0,
            inspect_from: 0,
            traced: tracing::enabled!(tracing::Level::DEBUG),
            recent: Vec::new(),
            transcript: Transcript::default(),
        };
        run.set_budget(u64::MAX);
        run
    }

    /// Takes `budget` rewrites for a sign of a cycle, unless the user has set a limit.
    pub(crate) fn set_budget(&mut self, budget: u64) {
        self.limit = self.aids.max_rewrites.unwrap_or(budget.max(self.report.rewrites + CYCLE_WINDOW));
        let watched = self.traced || self.aids.verify_each || self.aids.log.is_some();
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
        if OpView::of(self.ir, op).is_leaf() {
            self.report.changed = true;
            follower.follow_leaf(self.ir);
            self.commit_and_erase([op].into_iter());
        } else {
            self.tidy(follower, |ir| ir.erase_op(op));
            self.report.erased += 1;
        }
    }

    /// Keeps the pending edits, and erases dead `leaves`. Only a listener needs the journal for those.
    #[inline(always)]
    fn commit_and_erase(&mut self, leaves: impl Iterator<Item = Op>) {
        let checkpoint = self.pending.take().expect("a run keeps a checkpoint open");
        self.ir.commit(checkpoint);
        for op in leaves {
            match &mut self.aids.listener {
                None => self.ir.erase_op(op),
                Some(listener) => erase_and_notify(self.ir, op, &mut **listener),
            }
            self.report.erased += 1;
        }
        self.pending = Some(self.ir.checkpoint());
    }

    /// Offers `op` to its fold hook, and says whether that applied.
    #[inline]
    pub(crate) fn fold(&mut self, subject: Subject, follower: &mut impl Follow) -> Result<bool, Stopped> {
        let cursor = self.begin(subject);
        let outcome = fold(&mut Rewriter::new(self.ir, cursor), subject.op, subject.name);
        if !self.is_edited() {
            return Ok(false);
        }
        if outcome == FoldOutcome::Unchanged {
            self.undo();
            return Ok(false);
        }
        self.conclude(subject, None, follower)?;
        self.report.folds += 1;
        Ok(true)
    }

    /// Offers `op` to its patterns until one applies.
    #[inline(always)]
    pub(crate) fn offer(&mut self, subject: Subject, follower: &mut impl Follow) -> Result<Offer, Stopped> {
        let candidates = self.dispatch.candidates(subject.name);
        if candidates.is_empty() {
            Ok(Offer::Settled)
        } else {
            self.try_patterns(subject, candidates, follower)
        }
    }

    #[inline(always)]
    fn try_patterns(
        &mut self,
        subject: Subject,
        candidates: &[Candidate],
        follower: &mut impl Follow,
    ) -> Result<Offer, Stopped> {
        let (cursor, mut is_settled) = (self.begin(subject), true);
        for candidate in candidates {
            if candidate.is_conditional && !self.takes_in(candidate, subject.name) {
                continue;
            }
            let outcome = (candidate.code.0)(&mut Rewriter::new(self.ir, cursor), subject.op);
            let Err(reason) = &outcome else {
                self.conclude(subject, Some(candidate.index), follower)?;
                self.report.count_rewrite(candidate.index);
                return Ok(Offer::Rewritten);
            };
            if self.traced || self.is_edited() {
                self.decline(candidate, subject.name, reason);
            }
            is_settled &= candidate.is_local;
        }
        Ok(if is_settled { Offer::Settled } else { Offer::Unsettled })
    }

    #[cold]
    fn takes_in(&self, candidate: &Candidate, name: OpName) -> bool {
        self.patterns.patterns()[candidate.index as usize].info.root.matches(self.ir, name)
    }

    /// Returns where the rewriter starts.
    #[inline(always)]
    fn begin(&mut self, subject: Subject) -> Cursor {
        if self.aids.log.is_some() {
            self.transcript.offer(self.ir, subject.op);
        }
        Cursor::new(InsertPoint::Before(subject.op), subject.location)
    }

    #[inline(always)]
    fn is_edited(&self) -> bool {
        self.pending.as_ref().is_some_and(|checkpoint| self.ir.changed_since(checkpoint))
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
            self.undo();
            return Err(stopped);
        }
        self.report.rewrites += 1;
        self.publish(follower);
        Ok(())
    }

    /// Tells all who listen of the pending edits, and keeps them.
    #[inline(never)]
    fn publish(&mut self, follower: &mut impl Follow) {
        let Some(checkpoint) = &self.pending else { return };
        self.report.changed = true;
        follower.follow(self.ir, checkpoint);
        if let Some(listener) = &mut self.aids.listener {
            self.ir.notify(checkpoint, &mut **listener);
        }
        self.commit_and_erase(std::iter::from_fn(|| follower.pop_dead_leaf()));
    }

    /// Undoes the pending edits.
    #[cold]
    fn undo(&mut self) {
        self.close();
        self.pending = Some(self.ir.checkpoint());
    }

    fn close(&mut self) {
        if let Some(checkpoint) = self.pending.take() {
            self.ir.rollback(checkpoint);
        }
    }
}

#[cold]
fn erase_and_notify(ir: &mut Ir, op: Op, listener: &mut dyn Listener) {
    let checkpoint = ir.checkpoint();
    ir.erase_op(op);
    ir.notify(&checkpoint, listener);
    ir.commit(checkpoint);
}

impl Drop for Run<'_, '_> {
    fn drop(&mut self) {
        self.close();
    }
}

/// The slow path: limits, blame and logs.
impl Run<'_, '_> {
    /// Clears up after a pattern that declined, for the next one.
    #[cold]
    #[inline(never)]
    fn decline(&mut self, candidate: &Candidate, name: OpName, reason: &Diagnostic) {
        self.undo();
        let pattern = &*self.patterns.patterns()[candidate.index as usize].info.name;
        tracing::trace!(pattern, op = name.as_str(self.ir), reason = reason.message(), "declined");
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
        if let (Some(log), Some(checkpoint)) = (&mut self.aids.log, &self.pending) {
            log(&self.transcript.entry(self.ir, checkpoint, &format!("rewrite {number}: {label}")));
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

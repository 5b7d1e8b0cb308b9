//! One rewrite at a time, as both drivers make it.
//!
//! A rewrite is a transaction. It is kept only if it succeeded, changed something, is within the limit
//! and, on request, verifies. Otherwise, and on a panic, it is undone before anyone hears of it.

use unbraid_ir::{
    Checkpoint, Cursor, Diagnostic, Edit, InsertPoint, Ir, Listener, Location, Op, OpName, Result, verify,
};

use crate::fold::fold;
use crate::frozen::Candidate;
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

/// A pattern, by its index, or else the fold hook, with the op that it was offered.
#[derive(Clone, Copy)]
struct Turn {
    pattern: Option<u32>,
    name: OpName,
    location: Location,
}

/// Edits that are undone unless they are committed.
struct Pending<'a> {
    ir: &'a mut Ir,
    checkpoint: Option<Checkpoint>,
}

impl<'a> Pending<'a> {
    #[inline(always)]
    fn open(ir: &'a mut Ir) -> Self {
        Self { checkpoint: Some(ir.checkpoint()), ir }
    }

    /// Undoes the edits so far, and stays open.
    #[inline(always)]
    fn undo(&mut self) {
        if let Some(checkpoint) = self.checkpoint.take_if(|checkpoint| self.ir.changed_since(checkpoint)) {
            self.ir.rollback(checkpoint);
            self.checkpoint = Some(self.ir.checkpoint());
        }
    }

    /// Ends one that has no edits.
    #[inline(always)]
    fn close(mut self) {
        self.checkpoint.take().into_iter().for_each(|checkpoint| self.ir.commit(checkpoint));
    }

    #[inline(always)]
    fn keep(mut self) -> Checkpoint {
        self.checkpoint.take().expect("only `keep` and `drop` take the checkpoint")
    }
}

impl Drop for Pending<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Some(checkpoint) = self.checkpoint.take() {
            self.ir.rollback(checkpoint);
        }
    }
}

pub(crate) struct Run<'r, 'a> {
    pub(crate) ir: &'r mut Ir,
    pub(crate) report: Report,
    patterns: &'r FrozenPatternSet,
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
    /// A run that takes `budget` rewrites for a sign of a cycle, unless the user has set a limit.
    pub(crate) fn new(
        ir: &'r mut Ir,
        root: Op,
        patterns: &'r FrozenPatternSet,
        aids: &'r mut Aids<'a>,
        budget: u64,
    ) -> Self {
        let limit = aids.max_rewrites.unwrap_or(budget);
        let traced = tracing::enabled!(tracing::Level::DEBUG);
        let watched = traced || aids.verify_each || aids.log.is_some();
        let inspect_from = if watched { 0 } else { limit.saturating_sub(CYCLE_WINDOW) };
        let (report, recent, transcript) = (Report::new(patterns), Vec::new(), Transcript::default());
        Self { ir, report, patterns, aids, root, limit, inspect_from, traced, recent, transcript }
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
        let checkpoint = self.ir.checkpoint();
        let value = edit(self.ir);
        self.publish(checkpoint, follower);
        value
    }

    /// Erases `op`, which is dead.
    #[inline(always)]
    pub(crate) fn erase(&mut self, op: Op, follower: &mut impl Follow) {
        // Little follows from the end of an op that used nothing, such as a constant.
        if self.aids.listener.is_none() && op.operand_count(self.ir) == 0 && op.regions(self.ir).len() == 0 {
            self.ir.erase_op(op);
            self.report.changed = true;
            follower.follow_leaf(self.ir);
        } else {
            self.tidy(follower, |ir| ir.erase_op(op));
        }
        self.report.erased += 1;
    }

    /// Offers `op` to its fold hook, and says whether that applied.
    #[inline]
    pub(crate) fn fold(&mut self, subject: Subject, follower: &mut impl Follow) -> Result<bool, Stopped> {
        let (Subject { op, name, .. }, turn) = (subject, self.begin(subject));
        let pending = Pending::open(self.ir);
        if fold(&mut Rewriter::new(pending.ir, Cursor::new(InsertPoint::Before(op), turn.location)), op, name)
            == FoldOutcome::Unchanged
        {
            return Ok(false);
        }
        let checkpoint = pending.keep();
        if !self.ir.changed_since(&checkpoint) {
            self.ir.commit(checkpoint);
            return Ok(false);
        }
        self.conclude(turn, checkpoint, follower)?;
        self.report.folds += 1;
        Ok(true)
    }

    /// Offers `op` to its patterns until one applies.
    #[inline(always)]
    pub(crate) fn offer(&mut self, subject: Subject, follower: &mut impl Follow) -> Result<Offer, Stopped> {
        let candidates = self.patterns.candidates(subject.name);
        if candidates.is_empty() {
            Ok(Offer::Settled)
        } else {
            self.try_patterns(subject, candidates, follower)
        }
    }

    /// The patterns share one checkpoint, since nearly all that decline have edited nothing.
    #[inline(always)]
    fn try_patterns(
        &mut self,
        subject: Subject,
        candidates: &[Candidate],
        follower: &mut impl Follow,
    ) -> Result<Offer, Stopped> {
        let (Subject { op, name, .. }, turn, mut offer) = (subject, self.begin(subject), Offer::Settled);
        let info = |candidate: &Candidate| self.patterns.patterns()[candidate.index as usize].info();
        let cursor = Cursor::new(InsertPoint::Before(op), turn.location);
        let mut pending = Pending::open(self.ir);
        for candidate in candidates {
            if candidate.is_conditional && !info(candidate).root.matches(pending.ir, name) {
                continue;
            }
            let outcome = (candidate.rewrite)(&mut Rewriter::new(pending.ir, cursor), op);
            let Err(reason) = &outcome else {
                let checkpoint = pending.keep();
                self.conclude(Turn { pattern: Some(candidate.index), ..turn }, checkpoint, follower)?;
                self.report.count_rewrite(candidate.index);
                return Ok(Offer::Rewritten);
            };
            pending.undo();
            if self.traced {
                trace_decline(&info(candidate).name, name.as_str(pending.ir), reason);
            }
            offer = if candidate.is_local { offer } else { Offer::Unsettled };
        }
        pending.close();
        Ok(offer)
    }

    #[inline(always)]
    fn begin(&mut self, Subject { op, name, location }: Subject) -> Turn {
        if self.aids.log.is_some() {
            self.transcript.offer(self.ir, op);
        }
        Turn { pattern: None, name, location }
    }

    #[inline(always)]
    fn conclude(
        &mut self,
        turn: Turn,
        checkpoint: Checkpoint,
        follower: &mut impl Follow,
    ) -> Result<(), Stopped> {
        if (self.report.rewrites >= self.inspect_from || !self.ir.changed_since(&checkpoint))
            && let Err(stopped) = self.inspect(turn, &checkpoint)
        {
            self.ir.rollback(checkpoint);
            return Err(stopped);
        }
        self.report.rewrites += 1;
        self.publish(checkpoint, follower);
        Ok(())
    }

    #[inline(always)]
    fn publish(&mut self, checkpoint: Checkpoint, follower: &mut impl Follow) {
        if self.ir.changed_since(&checkpoint) {
            self.report.changed = true;
            follower.follow(self.ir, &checkpoint);
            if let Some(listener) = &mut self.aids.listener {
                self.ir.notify(&checkpoint, &mut **listener);
            }
        }
        self.ir.commit(checkpoint);
    }
}

/// The slow path: limits, blame and logs.
impl Run<'_, '_> {
    #[cold]
    #[inline(never)]
    fn inspect(&mut self, turn: Turn, checkpoint: &Checkpoint) -> Result<(), Stopped> {
        let (label, number) = (self.label(turn), self.report.rewrites + 1);
        if !self.ir.changed_since(checkpoint) {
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

#[cold]
fn trace_decline(pattern: &str, op: &str, reason: &Diagnostic) {
    tracing::trace!(pattern, op, reason = reason.message(), "declined");
}

//! One run of a conversion, and the checkpoint that makes it all or nothing.
//!
//! A [`Walk`] offers each op to the [`Driver`], which searches for patterns that make it legal and gives each
//! a rewriter. The [`Materializer`](crate::materialize::Materializer) then joins what is converted to what is not.

mod apply;
mod audit;
mod by_function;
mod legalize;
mod order;
mod trace;
mod walk;
mod watch;

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, PoisonError};

use unbraid_ir::driving::is_running_ahead;
use unbraid_ir::{Context, Ir, Op, Result, Workers, verify};
use unbraid_patterns::Loans;

pub(crate) use self::legalize::{Driver, Search};
use self::walk::{Found, Walk};
use self::watch::Watch;
use crate::plan::Plans;
use crate::rewriter::State;
use crate::setup::Setup;
use crate::{Outcome, Report};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Full,
    Partial,
    Analysis,
}

/// The settings of one run of a [`Conversion`](crate::Conversion), from its [`driver`](crate::Conversion::driver).
///
/// A *rewrite* makes one op of the input legal, by any number of patterns.
#[must_use]
pub struct ConversionDriver<'a> {
    setup: &'a Setup,
    is_atomic: bool,
    verify_each: bool,
    loans: Loans<'a>,
    watch: Watch<'a>,
    workers: Option<&'a dyn Workers>,
}

impl<'a> ConversionDriver<'a> {
    pub(crate) fn new(setup: &'a Setup) -> Self {
        let Setup { is_atomic, verify_each, .. } = *setup;
        Self { setup, is_atomic, verify_each, loans: Loans::new(), watch: Watch::default(), workers: None }
    }

    /// As [`Conversion::atomic`](crate::Conversion::atomic), for this run.
    pub fn atomic(self, is_atomic: bool) -> Self {
        Self { is_atomic, ..self }
    }

    /// As [`Conversion::verify_each`](crate::Conversion::verify_each), for this run.
    pub fn verify_each(self, verify_each: bool) -> Self {
        Self { verify_each, ..self }
    }

    /// Gives it threads, which it uses if the conversion goes [by function](crate::Conversion::by_function).
    pub fn workers(self, workers: &'a dyn Workers) -> Self {
        Self { workers: Some(workers), ..self }
    }

    /// Lets patterns [borrow](crate::ConversionPatternRewriter::borrowed) `value`, such as an analysis.
    pub fn lend<T: Any + Sync>(mut self, value: &'a T) -> Self {
        self.loans.lend(value);
        self
    }

    /// Describes each rewrite to `log`: its number, its first pattern, the op before and the ops after.
    pub fn log(mut self, log: &'a mut dyn FnMut(&str)) -> Self {
        self.watch.log = Some(log);
        self
    }

    /// Allows this many rewrites, to bisect for a bad one. The run then succeeds with the other ops left,
    /// behind materializations or casts, and its [`Outcome`] names the next rewrite.
    ///
    /// Ops that have to agree with each other for the IR to be valid are converted all the same: those that
    /// hold regions, end blocks, or define or use symbols, and calls.
    pub fn max_rewrites(mut self, count: u64) -> Self {
        self.watch.limit = Some(count);
        self
    }

    /// As [`Conversion::apply_full`](crate::Conversion::apply_full).
    pub fn apply_full(mut self, ir: &mut Ir, root: impl Into<Op>) -> Result<Outcome, Report> {
        self.run(ir, root.into(), Mode::Full).map(|found| found.outcome)
    }

    /// As [`Conversion::apply_partial`](crate::Conversion::apply_partial).
    pub fn apply_partial(mut self, ir: &mut Ir, root: impl Into<Op>) -> Result<Outcome, Report> {
        self.run(ir, root.into(), Mode::Partial).map(|found| found.outcome)
    }

    pub(crate) fn analyze(mut self, ir: &mut Ir, root: Op) -> Result<Vec<Op>, Report> {
        self.verify_each = false;
        self.run(ir, root, Mode::Analysis).map(|found| found.convertible)
    }

    fn run(&mut self, ir: &mut Ir, root: Op, mode: Mode) -> Result<Found, Report> {
        assert!(root.is_live(ir), "cannot convert {root:?}: it was erased, or belongs to another `Ir`");
        if self.verify_each {
            verify(ir, root).map_err(|fault| fault.with_note("the IR was invalid before the conversion"))?;
        }
        let is_undoable = self.is_atomic || mode == Mode::Analysis || self.watch.is_on();
        let checkpoint = is_undoable.then(|| ir.checkpoint());
        let job =
            Job { setup: self.setup, loans: &self.loans, mode, is_undoable, verify_each: self.verify_each };
        let is_watched = mode == Mode::Analysis || self.verify_each || self.watch.is_on();
        let by_function = self.setup.by_function && self.setup.target.recursive.is_empty() && !is_watched;
        // A trace is in order only on one thread.
        let workers = self.workers.filter(|_| !trace::is_enabled());
        let mut found = job.walk(ir, &mut self.watch, |walk| match by_function {
            true => walk.run_by_function(root, job, workers),
            false => walk.run(root),
        });
        found.outcome.remaining.retain(|op| op.is_live(ir));
        let found = found.report.take().map_or(Ok(found), Err);
        match checkpoint {
            Some(checkpoint) if found.is_err() || mode == Mode::Analysis => ir.rollback(checkpoint),
            Some(checkpoint) => ir.commit(checkpoint),
            None => {}
        }
        found
    }
}

impl fmt::Debug for ConversionDriver<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ConversionDriver").field("is_atomic", &self.is_atomic).finish_non_exhaustive()
    }
}

/// What a run is to do.
#[derive(Clone, Copy)]
struct Job<'a> {
    setup: &'a Setup,
    loans: &'a Loans<'a>,
    mode: Mode,
    /// Whether a checkpoint is open around it.
    is_undoable: bool,
    verify_each: bool,
}

impl Job<'_> {
    /// Hands `run` a walk that starts afresh. After a failure the caller rolls back.
    fn walk(self, ir: &mut Ir, watch: &mut Watch<'_>, run: impl FnOnce(&mut Walk<'_, '_>)) -> Found {
        let (setup, cx) = (self.setup, ir.context().clone());
        let mut memory = setup.memories.take(setup, &cx);
        let Memory { state, search, .. } = &mut *memory;
        search.start(self.is_undoable, self.verify_each);
        let driver = Driver { ir, setup, cx: &cx, loans: self.loans, state, search };
        let mut walk = Walk { driver, mode: self.mode, watch, found: Found::default() };
        match catch_unwind(AssertUnwindSafe(|| run(&mut walk))) {
            Ok(()) => {}
            Err(panic) if is_running_ahead() => resume_unwind(panic),
            Err(panic) => walk.found.cut_short(walk.driver.recover_from(&*panic)),
        }
        let found = walk.found;
        if !found.is_cut_short {
            setup.memories.give(memory);
        }
        found
    }
}

/// The memory of a run. It is handed from one run to the next, so that a run on a small op costs little.
struct Memory {
    context: u32,
    state: State,
    search: Search,
}

/// The memories that no run is using. A run takes its lock twice, and never while it works.
#[derive(Default)]
#[allow(clippy::vec_box, reason = "a memory is large, and changes hands for each function")]
pub(crate) struct MemoryPool(Mutex<Vec<Box<Memory>>>);

impl MemoryPool {
    fn take(&self, setup: &Setup, cx: &Context) -> Box<Memory> {
        let spare = self.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
        spare.filter(|memory| memory.context == cx.id()).unwrap_or_else(|| {
            Box::new(Memory {
                context: cx.id(),
                state: State::new(Plans::new(setup, cx)),
                search: Search::new(setup),
            })
        })
    }

    fn give(&self, mut memory: Box<Memory>) {
        memory.state.clear();
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(memory);
    }
}

/// A clone of a conversion is made to be changed, so it starts afresh.
impl Clone for MemoryPool {
    fn clone(&self) -> Self {
        Self::default()
    }
}

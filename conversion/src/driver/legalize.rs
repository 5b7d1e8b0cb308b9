//! Making one op legal: a depth-first search over patterns, on an explicit stack.
//!
//! A pattern's edits stay under a checkpoint until all that it made or changed is legal. If one of those
//! ops cannot be made legal, the edits are undone and the next pattern is tried.

use std::any::Any;

use unbraid_ir::driving::on_fresh_stack;
use unbraid_ir::{Block, Checkpoint, Context, Diagnostic, Edit, Ir, Location, Op, OpName, Region, Result};
use unbraid_patterns::Loans;

use super::order::{Work, push_ops, push_region};
use super::trace::{self, Trace};
use super::watch::Authors;
use crate::mapping::{Mark, Settled};
use crate::operands::OperandBuffer;
use crate::pattern::{FOLD, PatternId};
use crate::plan::{PlanId, Verdict};
use crate::rewriter::State;
use crate::setup::Setup;
use crate::{ConversionPatternRewriter, IllegalOp, Reason, Structure};

/// The most routes that are given up for one op. Patterns that undo each other have factorially many.
const MOST_DEAD_ENDS: usize = 10_000;

/// The most hops that a report shows on the way to a dead end.
const MOST_HOPS_SHOWN: usize = 12;

/// Patterns that wait in `legalize` take call stack. At the first of these depths, and then after each
/// stretch, the run goes on in a thread with a fresh stack, while its own thread waits.
const FIRST_FRESH_STACK: u32 = 32;
const LEVELS_PER_STACK: u32 = 1024;

type Tried = (PatternId, Reason);

/// Makes ops legal.
pub(crate) struct Driver<'a> {
    pub(super) ir: &'a mut Ir,
    pub(super) setup: &'a Setup,
    pub(super) cx: &'a Context,
    pub(super) loans: &'a Loans<'a>,
    pub(super) state: &'a mut State,
    pub(super) search: &'a mut Search,
}

/// Where a driver stands.
#[derive(Default)]
pub(crate) struct Search {
    pub(super) work: Vec<Work>,
    frames: Vec<Frame>,
    /// The ops that the patterns of all frames made or changed, and that may not be legal.
    pub(super) products: Vec<Op>,
    /// The failed attempts of all frames.
    tried: Vec<Tried>,
    pub(super) operands: Option<Box<OperandBuffer>>,
    /// For each pattern, the `nesting` at which its products are being made legal, or 0.
    in_use: Vec<u32>,
    /// One more than the number of patterns that wait in `legalize`.
    nesting: u32,
    /// The routes that were given up for the current op of the walk.
    dead_ends: usize,
    /// The limit that was reached, which ends the run.
    pub(super) halt: Option<Diagnostic>,
    /// The pattern that is running and its op, to blame for a panic.
    pub(super) running: Option<(PatternId, OpName, Location)>,
    /// Once an op is legal, the first of the patterns that made it so.
    pub(super) last_kept: PatternId,
    /// Kept only if the result is to be verified.
    pub(super) authors: Option<Authors>,
    is_traced: bool,
    /// Whether the run has a checkpoint of its own.
    is_undoable: bool,
    /// If it has none, one that is open from the first edit for an op of the walk until that op is done.
    step: Option<Checkpoint>,
}

impl Search {
    pub(super) fn new(setup: &Setup) -> Self {
        Self { in_use: vec![0; setup.patterns.len()], nesting: 1, ..Self::default() }
    }

    pub(super) fn start(&mut self, is_undoable: bool, verify_each: bool) {
        (self.is_undoable, self.is_traced) = (is_undoable, trace::is_enabled());
        self.authors = verify_each.then(Authors::default);
    }
}

/// An op that is being made legal.
struct Goal {
    op: Op,
    plan: PlanId,
    /// The number of its patterns that were started.
    started: usize,
    /// Where its attempts start in `tried`.
    first_tried: usize,
    trace: Trace,
}

/// A pattern that succeeded, and whose products are being made legal.
struct Hop {
    pattern: PatternId,
    checkpoint: Checkpoint,
    mark: Mark,
    /// Where its products start in `products`, and the next to look at.
    first_product: usize,
    next_product: usize,
    was_in_use: u32,
}

struct Frame(Goal, Hop);

/// How far a goal has come.
enum Progress {
    Legal,
    /// It is legal once the products of this hop are.
    Pending(Hop),
    /// No pattern is left.
    Stuck,
}

impl Driver<'_> {
    /// Makes an op of the walk legal, as [`Self::make_legal`] does.
    #[inline(always)]
    pub(super) fn make_op_legal(&mut self, op: Op, plan: PlanId) -> bool {
        self.search.dead_ends = 0;
        let is_legal = self.make_legal(op, plan);
        self.close_step();
        is_legal
    }

    #[inline(always)]
    pub(super) fn open_step(&mut self) {
        if !self.search.is_undoable && self.search.step.is_none() {
            self.search.step = Some(self.ir.checkpoint());
        }
    }

    #[inline(always)]
    pub(super) fn close_step(&mut self) {
        if let Some(step) = self.search.step.take() {
            self.ir.commit(step);
        }
    }

    #[inline(always)]
    pub(super) fn plan_of(&mut self, op: Op) -> PlanId {
        self.state.plans.find(self.setup, self.cx, op.name(self.ir))
    }

    #[inline(always)]
    pub(super) fn verdict(&mut self, op: Op, plan: PlanId) -> Verdict {
        plan.verdict.unwrap_or_else(|| self.idle(op).verdict(op, plan))
    }

    /// Makes `op` legal. If it cannot, nothing has changed, and the attempts are left in `tried`.
    #[inline(always)]
    fn make_legal(&mut self, op: Op, plan: PlanId) -> bool {
        let mut goal = self.goal(op, plan, &Trace::default());
        match self.next_hop(&mut goal) {
            Progress::Legal => true,
            progress => self.search(goal, progress),
        }
    }

    #[inline(never)]
    fn search(&mut self, mut goal: Goal, mut progress: Progress) -> bool {
        let base = self.search.frames.len();
        loop {
            let is_outermost = self.search.frames.len() == base;
            progress = match progress {
                Progress::Legal if is_outermost => return true,
                Progress::Legal => {
                    let hop;
                    Frame(goal, hop) = self.search.frames.pop().expect("an inner goal has a frame");
                    Progress::Pending(hop)
                }
                Progress::Pending(mut hop) => match self.next_illegal_product(&mut hop) {
                    Some((product, plan)) => {
                        let inner = self.goal(product, plan, &goal.trace);
                        self.search.frames.push(Frame(std::mem::replace(&mut goal, inner), hop));
                        self.next_hop(&mut goal)
                    }
                    None => {
                        self.close(&hop);
                        self.ir.commit(hop.checkpoint);
                        self.keep(&mut goal, hop.pattern)
                    }
                },
                Progress::Stuck => {
                    goal.trace.end_op(false);
                    if is_outermost {
                        return false;
                    }
                    goal = self.back_out(&goal, base);
                    self.next_hop(&mut goal)
                }
            };
        }
    }

    #[inline(always)]
    fn goal(&self, op: Op, plan: PlanId, parent: &Trace) -> Goal {
        let trace =
            if self.search.is_traced { Trace::start_op(self.ir, op, parent) } else { Trace::default() };
        Goal { op, plan, started: 0, first_tried: self.search.tried.len(), trace }
    }

    /// Applies the first of the goal's remaining patterns that succeeds.
    #[inline(never)]
    fn next_hop(&mut self, goal: &mut Goal) -> Progress {
        while let Some(&pattern) = self.state.plans[goal.plan].patterns.get(goal.started)
            && self.search.halt.is_none()
        {
            goal.started += 1;
            goal.trace.start_pattern(|| &self.setup.pattern(pattern).info.name);
            match self.try_pattern(goal, pattern) {
                Ok(progress) => return progress,
                Err(reason) => self.note_decline(goal, pattern, reason),
            }
        }
        Progress::Stuck
    }

    #[inline(never)]
    fn note_decline(&mut self, goal: &mut Goal, pattern: PatternId, reason: Diagnostic) {
        goal.trace.end_pattern(Some(reason.message()));
        // Most ops do not fold, which is no news.
        if pattern != FOLD {
            self.search.tried.push((pattern, Reason::Declined(reason)));
        }
    }

    #[inline(always)]
    fn try_pattern(&mut self, goal: &mut Goal, pattern: PatternId) -> Result<Progress> {
        if self.search.frames.len() >= self.setup.hop_limit {
            return Err(self.halt(
                goal.op.location(self.ir),
                self.setup.hop_limit,
                "hops, each on the output of the last",
            ));
        }
        if self.search.dead_ends > MOST_DEAD_ENDS {
            return Err(self.halt(goal.op.location(self.ir), MOST_DEAD_ENDS, "dead ends for one op"));
        }
        let was_in_use = self.search.in_use[pattern as usize];
        if was_in_use == self.search.nesting && !self.setup.pattern(pattern).info.bounded_recursion {
            return Err(self.refuse_repeat(goal.op, pattern));
        }
        if goal.trace.in_pattern(|| self.rename_directly(goal.op, pattern)) {
            return Ok(self.keep(goal, pattern));
        }
        self.open_step();
        let (mark, checkpoint) = (self.state.mapping.mark(), self.ir.checkpoint());
        let first_product = self.search.products.len();
        let outcome = goal.trace.in_pattern(|| self.apply(goal.op, pattern, &checkpoint));
        if let Err(reason) = outcome {
            self.ir.rollback(checkpoint);
            self.state.mapping.rollback(mark);
            return Err(reason);
        }
        if self.search.products.len() == first_product {
            self.ir.commit(checkpoint);
            return Ok(self.keep(goal, pattern));
        }
        self.search.in_use[pattern as usize] = self.search.nesting;
        let next_product = first_product;
        Ok(Progress::Pending(Hop { pattern, checkpoint, mark, first_product, next_product, was_in_use }))
    }

    /// Why `pattern`, whose products are being made legal, is not applied to `op`, which is one of them.
    #[cold]
    fn refuse_repeat(&self, op: Op, pattern: PatternId) -> Diagnostic {
        let is_same_op = |Frame(goal, hop): &Frame| hop.pattern == pattern && goal.op == op;
        if !self.search.frames.last().is_some_and(is_same_op) {
            return "it made this op itself; declare `bounded_recursion` if that is sure to end".into();
        }
        let (pattern, name) = (&self.setup.pattern(pattern).info.name, op.name(self.ir).as_str(self.cx));
        Diagnostic::new(format!("pattern `{pattern}` returned Ok but left '{name}' in place"))
            .with_note("replace or erase the op, or change it so that it is legal")
    }

    #[cold]
    fn halt(&mut self, location: Location, limit: usize, unit: &str) -> Diagnostic {
        let error = Diagnostic::new(format!("the conversion stopped at the limit of {limit} {unit}"));
        self.search.halt.insert(error.at(self.cx, location)).clone()
    }

    #[inline]
    fn next_illegal_product(&mut self, hop: &mut Hop) -> Option<(Op, PlanId)> {
        while let Some(&op) = self.search.products.get(hop.next_product) {
            hop.next_product += 1;
            if op.is_live(self.ir) {
                let plan = self.plan_of(op);
                if self.verdict(op, plan) != Verdict::Legal {
                    return Some((op, plan));
                }
            }
        }
        None
    }

    #[inline(always)]
    fn keep(&mut self, goal: &mut Goal, pattern: PatternId) -> Progress {
        self.search.last_kept = pattern;
        if self.search.tried.len() > goal.first_tried {
            self.search.tried.truncate(goal.first_tried);
        }
        goal.trace.end_pattern(None);
        goal.trace.end_op(true);
        Progress::Legal
    }

    #[inline]
    fn close(&mut self, hop: &Hop) {
        self.search.in_use[hop.pattern as usize] = hop.was_in_use;
        self.search.products.truncate(hop.first_product);
    }

    /// Undoes the pattern that made the op of `failed`, and returns the goal that it was for.
    #[cold]
    fn back_out(&mut self, failed: &Goal, base: usize) -> Goal {
        let is_shown = self.search.frames.len() - base <= MOST_HOPS_SHOWN;
        let is_deeper = |(_, reason): &mut Tried| !is_shown && matches!(reason, Reason::DeadEnd(_));
        let deeper = (self.search.tried.len() > failed.first_tried)
            .then(|| self.search.tried.pop_if(is_deeper))
            .flatten();
        let reason = deeper.map_or_else(
            || Reason::DeadEnd(Box::new(self.give_up(failed.op, failed.first_tried))),
            |(_, reason)| reason,
        );
        self.search.tried.truncate(failed.first_tried);

        let Frame(mut goal, hop) = self.search.frames.pop().expect("the caller saw a frame");
        self.close(&hop);
        self.ir.rollback(hop.checkpoint);
        self.state.mapping.rollback(hop.mark);
        self.search.tried.push((hop.pattern, reason));
        self.search.dead_ends +=
            usize::from(is_shown || goal.started < self.state.plans[goal.plan].patterns.len());
        goal.trace.end_pattern(Some("an op that it made or changed cannot be made legal"));
        goal
    }

    /// Describes `op` with the attempts from `first` on, which it takes.
    #[cold]
    pub(super) fn give_up(&mut self, op: Op, first: usize) -> IllegalOp {
        let plan = self.plan_of(op);
        let has_rule = self.state.plans[plan].rules.otherwise != Verdict::Unknown
            || self.verdict(op, plan) != Verdict::Unknown;
        let name = |pattern: PatternId| self.setup.pattern(pattern).info.name.clone();
        let attempts = self.search.tried.drain(first..).map(|(pattern, reason)| (name(pattern), reason));
        IllegalOp::new(self.ir, op, has_rule, attempts)
    }

    pub(super) fn forget_attempts(&mut self) {
        self.search.tried.clear();
    }

    pub(super) fn convert_unreachable(&mut self, block: Block) -> Result {
        let is_wanted = self.setup.is_structural && block.is_live(self.ir);
        let Some(first) = is_wanted.then(|| block.first_op(self.ir)).flatten() else { return Ok(()) };
        let converted =
            self.idle(first).as_structure(Structure::Branch, |rw| rw.convert_block_if_possible(block));
        converted.map_err(|error| {
            error
                .with_prefix("cannot convert the arguments of a block: ")
                .at(self.cx, first.location(self.ir))
        })
    }

    /// Closes the checkpoints that a panic left open, and says who panicked.
    pub(super) fn recover_from(&mut self, panic: &(dyn Any + Send)) -> Diagnostic {
        self.search.step.take().into_iter().for_each(|step| self.ir.rollback(step));
        let text =
            panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
        let text = text.unwrap_or("no message");
        let Some((pattern, op, location)) = self.search.running else {
            return format!("a legality test, a type rule or a materialization panicked: {text}").into();
        };
        let (pattern, op) = (&self.setup.pattern(pattern).info.name, op.as_str(self.cx));
        Diagnostic::new(format!("pattern `{pattern}` panicked on '{op}': {text}")).at(self.cx, location)
    }
}

/// Running from inside a pattern.
impl Driver<'_> {
    pub(crate) fn legalize_op_for(rw: &mut ConversionPatternRewriter<'_>, op: Op) -> Result {
        let base = rw.search.work.len();
        rw.search.work.push(Work::Op(op));
        Self::resume(rw, base, false)
    }

    pub(crate) fn legalize_region_for(rw: &mut ConversionPatternRewriter<'_>, region: Region) -> Result {
        let base = rw.search.work.len();
        push_region(rw.ir, region, &mut rw.search.work, push_ops);
        Self::resume(rw, base, true)?;
        rw.state.mapping.settle(Settled::Region(region));
        Ok(())
    }

    /// Does the work above `base` as a transaction, with the ops that it holds if `is_deep`.
    fn resume(rw: &mut ConversionPatternRewriter<'_>, base: usize, is_deep: bool) -> Result {
        let (nesting, running, limit) = (rw.search.nesting, rw.search.running, rw.setup.hop_limit);
        rw.search.nesting += 1;
        let mut drive = || {
            rw.transaction(
                |ConversionPatternRewriter { ir, cursor, setup, cx, loans, state, search, .. }| {
                    let mut driver = Driver { ir, setup, cx, loans, state, search };
                    if nesting as usize > limit {
                        return Err(driver.halt(
                            cursor.location,
                            limit,
                            "calls of `legalize` inside each other",
                        ));
                    }
                    driver.work_down_to(base, is_deep)
                },
            )
        };
        let outcome =
            if nesting % LEVELS_PER_STACK == FIRST_FRESH_STACK { on_fresh_stack(drive) } else { drive() };
        (rw.search.nesting, rw.search.running) = (nesting, running);
        rw.search.work.truncate(base);
        outcome
    }

    fn work_down_to(&mut self, base: usize, is_deep: bool) -> Result {
        while self.search.work.len() > base {
            match self.search.work.pop() {
                Some(Work::Op(op)) if op.is_live(self.ir) => {
                    let plan = self.plan_of(op);
                    let verdict = self.verdict(op, plan);
                    if is_deep {
                        self.enter(op, push_ops);
                    }
                    let first = self.search.tried.len();
                    if verdict != Verdict::Legal && !self.make_legal(op, plan) {
                        return Err(self.give_up(op, first).to_diagnostic());
                    }
                }
                Some(Work::Unreachable(block)) => self.convert_unreachable(block)?,
                _ => {}
            }
        }
        Ok(())
    }
}

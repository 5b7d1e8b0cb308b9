//! Making one op legal: a depth-first search over patterns, on an explicit stack.
//!
//! A pattern's edits stay under a checkpoint until all that it made or changed is legal. If one of those
//! ops cannot be made legal, the edits are undone and the next pattern is tried.

use unbraid_ir::{Checkpoint, Diagnostic, Edit, Op, Result};

use super::trace::Trace;
use crate::mapping::Mark;
use crate::pattern::{FOLD, PatternId};
use crate::plan::{PlanId, Verdict};
use crate::rewriter::Active;
use crate::{ConversionPatternRewriter, Reason};

/// The most routes that are given up for one op. Patterns that undo each other have factorially many.
const MOST_DEAD_ENDS: usize = 10_000;

/// The most hops that a report shows on the way to a dead end.
const MOST_HOPS_SHOWN: usize = 12;

/// Patterns that wait in `legalize` take call stack. At the first of these depths, and then after each
/// stretch, the run goes on in a thread with a fresh stack, while its own thread waits.
const FIRST_FRESH_STACK: u32 = 32;
const LEVELS_PER_STACK: u32 = 1024;
const STACK_BYTES: usize = 64 << 20;

pub(super) type Tried = (PatternId, Reason);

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

pub(super) struct Frame(Goal, Hop);

/// How far a goal has come.
enum Progress {
    Legal,
    /// It is legal once the products of this hop are.
    Pending(Hop),
    /// No pattern is left.
    Stuck,
}

impl ConversionPatternRewriter<'_> {
    /// Makes `op` legal. If it cannot, nothing has changed, and the attempts are left in `tried`.
    #[inline(always)]
    pub(super) fn make_legal(&mut self, op: Op, plan: PlanId) -> bool {
        let mut goal = self.goal(op, plan, &Trace::default());
        match self.next_hop(&mut goal) {
            Progress::Legal => true,
            progress => self.search(goal, progress),
        }
    }

    #[inline(never)]
    fn search(&mut self, mut goal: Goal, mut progress: Progress) -> bool {
        let base = self.state.frames.len();
        loop {
            let is_outermost = self.state.frames.len() == base;
            progress = match progress {
                Progress::Legal if is_outermost => return true,
                Progress::Legal => {
                    let hop;
                    Frame(goal, hop) = self.state.frames.pop().expect("an inner goal has a frame");
                    Progress::Pending(hop)
                }
                Progress::Pending(mut hop) => match self.next_illegal_product(&mut hop) {
                    Some((product, plan)) => {
                        let inner = self.goal(product, plan, &goal.trace);
                        self.state.frames.push(Frame(std::mem::replace(&mut goal, inner), hop));
                        self.next_hop(&mut goal)
                    }
                    None => {
                        self.close(&hop);
                        self.keep(&mut goal, hop.checkpoint)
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
            if self.state.is_traced { Trace::start_op(self.ir, op, parent) } else { Trace::default() };
        Goal { op, plan, started: 0, first_tried: self.state.tried.len(), trace }
    }

    /// Applies the first of the goal's remaining patterns that succeeds.
    #[inline(never)]
    fn next_hop(&mut self, goal: &mut Goal) -> Progress {
        while let Some(&pattern) = self.state.plans[goal.plan].patterns.get(goal.started)
            && self.state.halt.is_none()
        {
            goal.started += 1;
            goal.trace.start_pattern(|| &self.conversion.patterns[pattern as usize].options.info.name);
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
            self.state.tried.push((pattern, Reason::Declined(reason)));
        }
    }

    #[inline(always)]
    fn try_pattern(&mut self, goal: &mut Goal, pattern: PatternId) -> Result<Progress> {
        if self.state.frames.len() >= self.conversion.hop_limit {
            return Err(self.halt(self.conversion.hop_limit, "hops, each on the output of the last"));
        }
        if self.state.dead_ends > MOST_DEAD_ENDS {
            return Err(self.halt(MOST_DEAD_ENDS, "dead ends for one op"));
        }
        let was_in_use = self.state.in_use[pattern as usize];
        if was_in_use == self.state.nesting
            && !self.conversion.patterns[pattern as usize].options.info.bounded_recursion
        {
            return Err("it made this op itself; declare `bounded_recursion` if that is sure to end".into());
        }
        let (mark, checkpoint) = (self.state.mapping.mark(), self.ir.checkpoint());
        let first_product = self.state.products.len();
        let outcome = goal.trace.in_pattern(|| self.apply(goal.op, pattern, &checkpoint));
        if let Err(reason) = outcome {
            self.ir.rollback(checkpoint);
            self.state.mapping.rollback(mark);
            return Err(reason);
        }
        if self.state.products.len() == first_product {
            return Ok(self.keep(goal, checkpoint));
        }
        self.state.in_use[pattern as usize] = self.state.nesting;
        let next_product = first_product;
        Ok(Progress::Pending(Hop { pattern, checkpoint, mark, first_product, next_product, was_in_use }))
    }

    #[cold]
    fn halt(&mut self, limit: usize, unit: &str) -> Diagnostic {
        let error = Diagnostic::new(format!("the conversion stopped at the limit of {limit} {unit}"));
        self.state.halt.insert(error.at(self.cx, self.cursor.location)).clone()
    }

    #[inline]
    fn next_illegal_product(&mut self, hop: &mut Hop) -> Option<(Op, PlanId)> {
        while let Some(&op) = self.state.products.get(hop.next_product) {
            hop.next_product += 1;
            if op.is_live(self) {
                let plan = self.plan_of(op);
                if self.verdict(op, plan) != Verdict::Legal {
                    return Some((op, plan));
                }
            }
        }
        None
    }

    #[inline(always)]
    fn keep(&mut self, goal: &mut Goal, checkpoint: Checkpoint) -> Progress {
        self.ir.commit(checkpoint);
        if self.state.tried.len() > goal.first_tried {
            self.state.tried.truncate(goal.first_tried);
        }
        goal.trace.end_pattern(None);
        goal.trace.end_op(true);
        Progress::Legal
    }

    #[inline]
    fn close(&mut self, hop: &Hop) {
        self.state.in_use[hop.pattern as usize] = hop.was_in_use;
        self.state.products.truncate(hop.first_product);
    }

    /// Undoes the pattern that made the op of `failed`, and returns the goal that it was for.
    #[cold]
    fn back_out(&mut self, failed: &Goal, base: usize) -> Goal {
        let is_shown = self.state.frames.len() - base <= MOST_HOPS_SHOWN;
        let is_deeper = |(_, reason): &mut Tried| !is_shown && matches!(reason, Reason::DeadEnd(_));
        let deeper = (self.state.tried.len() > failed.first_tried)
            .then(|| self.state.tried.pop_if(is_deeper))
            .flatten();
        let reason = deeper.map_or_else(
            || Reason::DeadEnd(Box::new(self.give_up(failed.op, failed.first_tried))),
            |(_, reason)| reason,
        );
        self.state.tried.truncate(failed.first_tried);

        let Frame(mut goal, hop) = self.state.frames.pop().expect("the caller saw a frame");
        self.close(&hop);
        self.ir.rollback(hop.checkpoint);
        self.state.mapping.rollback(hop.mark);
        self.state.tried.push((hop.pattern, reason));
        self.state.dead_ends +=
            usize::from(is_shown || goal.started < self.state.plans[goal.plan].patterns.len());
        goal.trace.end_pattern(Some("an op that it made or changed cannot be made legal"));
        goal
    }

    /// Runs the driver from inside a pattern, on the work above `base`, as a transaction.
    pub(super) fn nested(&mut self, base: usize, drive: impl FnOnce(&mut Self) -> Result + Send) -> Result {
        let (active, cursor, nesting, running) =
            (self.active, self.cursor, self.state.nesting, self.state.running);
        (self.active, self.state.nesting) = (Active::idle(self.conversion), nesting + 1);
        let outcome = if nesting as usize > self.conversion.hop_limit {
            Err(self.halt(self.conversion.hop_limit, "calls of `legalize` inside each other"))
        } else if nesting % LEVELS_PER_STACK == FIRST_FRESH_STACK {
            on_fresh_stack(|| self.transaction(drive))
        } else {
            self.transaction(drive)
        };
        (self.active, self.cursor, self.state.nesting, self.state.running) =
            (active, cursor, nesting, running);
        self.state.work.truncate(base);
        outcome
    }
}

fn on_fresh_stack(work: impl FnOnce() -> Result + Send) -> Result {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread.map_err(|error| format!("cannot get more stack for `legalize`: {error}"))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

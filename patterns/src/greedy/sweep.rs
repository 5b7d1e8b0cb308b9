//! The greedy driver's loop.
//!
//! One sweep looks at every op once, and after each op follows up on the rewrites that it led to. Work
//! that could be costly to repeat is put off until the sweep is over: ops that hold regions or are very
//! wide, and the regions' control flow. A round ends when nothing is left. Another is needed only for
//! ops whose patterns look further than the worklist does.

use unbraid_ir::driving::OpView;
use unbraid_ir::{Diagnostic, Edit, Ir, Location, Op, Result, Traits};

use super::constants::Placement;
use super::dead::DeadOps;
use super::triage::Task;
use super::worklist::Worklist;
use super::{Order, RegionSimplification};
use crate::fold::may_fold;
use crate::frozen::Candidates;
use crate::run::{Offer, Run, Stopped, Subject};
use crate::{Report, StopReason, regions};

/// With no limit set, this many rewrites and [`BUDGET_PER_OP`] for each op are taken for a cycle.
pub(super) const BASE_BUDGET: u64 = 100_000;
const BUDGET_PER_OP: u64 = 32;

/// After this many rewrites in a row the sweep moves on, so that a cycle cannot hold up the rest. The
/// cycle may well be in code that is about to be found unreachable.
const BURST: u64 = 64;

pub(super) struct Sweep<'r, 'a> {
    run: Run<'r, 'a>,
    work: Worklist<'a>,
    dead: DeadOps,
    random: Option<fastrand::Rng>,
    /// The rewrites that it may make whatever the size of its scope.
    base_budget: u64,
}

impl<'r, 'a> Sweep<'r, 'a> {
    pub(super) fn new(run: Run<'r, 'a>, work: Worklist<'a>, base_budget: u64) -> Self {
        let seed = if let Order::Shuffled(seed) = work.settings.order { Some(seed) } else { None };
        Self { run, work, dead: DeadOps::default(), random: seed.map(fastrand::Rng::with_seed), base_budget }
    }

    pub(super) fn ir(&mut self) -> &mut Ir {
        self.run.ir
    }

    pub(super) fn into_report(self) -> Report {
        self.run.into_report()
    }

    /// Starts with `ops`, or else with all that are in the scope.
    pub(super) fn finish(&mut self, ops: Option<Vec<Op>>) {
        if self.run.check_input().is_err() {
            return;
        }
        let is_audited = self.run.verifies_each() && ops.is_none() && self.work.settings.may_rewrite_any_op();
        let ops = ops.unwrap_or_else(|| self.work.list_scope(self.run.ir));
        let is_done = self.rounds(ops).is_ok();
        self.erase_unused_constants();
        if is_done && is_audited {
            _ = self
                .work
                .list_scope(self.run.ir)
                .into_iter()
                .try_for_each(|op| self.run.audit_local_patterns(op));
        }
    }

    fn rounds(&mut self, mut ops: Vec<Op>) -> Result<(), Stopped> {
        let (rounds, size) = (self.work.settings.max_iterations, ops.len() as u64);
        self.run.set_budget(self.base_budget + BUDGET_PER_OP * size);
        // Unreachable code can use a value in its own definition, which patterns should not have to expect.
        self.simplify_regions();
        for _ in 0..rounds {
            let earlier = std::mem::take(&mut self.run.report.changed);
            let outcome = self.round(ops, size);
            let again = self.run.report.changed;
            self.run.report.changed |= earlier;
            outcome?;
            ops = if again { self.work.take_unsettled(self.run.ir) } else { Vec::new() };
            if ops.is_empty() {
                return Ok(());
            }
            self.dead = DeadOps::default();
        }
        let message = format!("the rewrites did not settle within the limit of {rounds} iterations");
        let error = Diagnostic::new(message).at(self.run.ir, self.work.scope.root.location(self.run.ir));
        Err(self.run.stop(StopReason::IterationLimit, error))
    }

    /// Looks at `ops` and at all that follows from them, in a scope of `size` ops.
    fn round(&mut self, mut ops: Vec<Op>, size: u64) -> Result<(), Stopped> {
        let mut simplified_at = self.run.report.rewrites;
        loop {
            self.sweep(&mut ops)?;
            // This takes time in the size of the scope, so it waits until that many rewrites have paid for it.
            if !self.work.has_deferred() || self.run.report.rewrites - simplified_at >= size {
                self.simplify_regions();
                simplified_at = self.run.report.rewrites;
            }
            self.work.take_deferred(&mut ops);
            if ops.is_empty() {
                return Ok(());
            }
        }
    }

    #[inline(never)]
    fn sweep(&mut self, ops: &mut [Op]) -> Result<(), Stopped> {
        if let Some(random) = &mut self.random {
            random.shuffle(ops);
        }
        for &op in &*ops {
            op.prefetch(self.run.ir);
            self.visit_if_live(op)?;
            self.follow_up()?;
        }
        Ok(())
    }

    /// Looks at the queued ops, and at those that they lead to.
    #[inline(always)]
    fn follow_up(&mut self) -> Result<(), Stopped> {
        if self.work.has_queued() { self.drain_queue() } else { Ok(()) }
    }

    #[inline(never)]
    fn drain_queue(&mut self) -> Result<(), Stopped> {
        let burst_end = self.run.report.rewrites + BURST;
        while let Some(op) = self.work.pop(self.random.as_mut()) {
            self.visit_if_live(op)?;
            if self.run.report.rewrites >= burst_end {
                self.work.defer_queue();
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn visit_if_live(&mut self, op: Op) -> Result<(), Stopped> {
        let Some(op) = OpView::if_live(self.run.ir, op) else { return Ok(()) };
        self.work.focus_on(op.block());
        match self.work.triage.task(op) {
            Task::Nothing => self.work.enter(op),
            Task::Offer(candidates) => {
                let subject = Subject::from(op);
                self.work.enter(op);
                self.offer(subject, candidates)?;
            }
            Task::Examine => self.examine(op.op())?,
        }
        Ok(())
    }

    #[inline(always)]
    fn offer(&mut self, subject: Subject, candidates: &Candidates) -> Result<(), Stopped> {
        let may_fold = self.work.settings.fold && may_fold(subject.name);
        let folded = may_fold && self.run.fold(subject, &mut self.work)?;
        match if folded { Offer::Rewritten } else { self.run.offer(subject, candidates, &mut self.work)? } {
            Offer::Rewritten => self.after_rewrite(subject.op),
            Offer::Unsettled => self.work.unsettle(OpView::of(self.run.ir, subject.op)),
            Offer::Settled => {}
        }
        Ok(())
    }

    /// Erases `op` if it is dead and pools it if it is a constant. If it is still there, enters and offers it.
    #[inline(never)]
    fn examine(&mut self, op: Op) -> Result<(), Stopped> {
        let view = OpView::of(self.run.ir, op);
        let (is_used, is_constant) = (view.is_used(), view.has(Traits::CONSTANT));
        self.work.focus_on(view.block());
        if !is_used && self.dead.is_dead(self.run.ir, op) {
            self.run.erase(op, &mut self.work);
            return Ok(());
        }
        if is_used && is_constant && self.work.settings.cse_constants && !self.pool(op) {
            return Ok(());
        }
        let op = OpView::of(self.run.ir, op);
        self.work.enter(op);
        if !is_used && op.has(Traits::RECURSIVE_EFFECTS) {
            self.work.unsettle(op);
        }
        let candidates = self.work.triage.candidates(op);
        self.offer(op.into(), candidates)
    }

    #[inline(always)]
    fn after_rewrite(&mut self, op: Op) {
        if let Some(op) = OpView::if_live(self.run.ir, op) {
            self.work.touch(op);
        }
        while let Some(block) = self.work.flow.orphans.pop() {
            self.run.tidy(&mut self.work, |ir| regions::erase_if_orphaned(ir, block));
        }
    }

    /// Hoists the constant `op` or replaces it with its twin, and says whether it is still there.
    fn pool(&mut self, op: Op) -> bool {
        let (kept, hoist) = match self.work.constants.place(self.run.ir, op) {
            Placement::Stays => return true,
            Placement::Hoist(block) => (op, Some(block)),
            Placement::Merge { twin, hoist } => (twin, hoist),
        };
        self.run.tidy(&mut self.work, |ir| {
            if let Some(block) = hoist {
                ir.move_op(kept, unbraid_ir::InsertPoint::Start(block));
            }
            if kept != op {
                ir.replace_all_uses_with(op.result(ir), kept.result(ir));
                ir.erase_op(op);
            }
        });
        // It now runs for code far from where it was written, and its line would make a debugger jump.
        if kept.location(self.run.ir) != Location::UNKNOWN {
            self.run.tidy(&mut (), |ir| ir.set_op_location(kept, Location::UNKNOWN));
        }
        self.run.report.erased += u64::from(kept != op);
        kept == op
    }

    fn erase_unused_constants(&mut self) {
        for op in self.work.constants.take_all() {
            if op.is_live(self.run.ir) && op.has(self.run.ir, Traits::CONSTANT) && !op.is_used(self.run.ir) {
                self.run.erase(op, &mut ());
            }
        }
    }

    fn simplify_regions(&mut self) {
        let merge = self.work.settings.regions == RegionSimplification::Aggressive;
        for region in self.work.flow.take_dirty() {
            if region.is_live(self.run.ir) {
                self.work.focus_on(None);
                self.run.tidy(&mut self.work, |ir| regions::simplify(ir, region, merge));
            }
        }
    }
}

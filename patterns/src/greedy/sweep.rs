//! The greedy driver's loop.
//!
//! One sweep looks at every op once, and after each op follows up on the rewrites that it led to. Work
//! that could be costly to repeat is put off until the sweep is over: ops that hold regions or are very
//! wide, and the regions' control flow. A round ends when nothing is left. Another is needed only for
//! ops whose patterns look further than the worklist does.

use unbraid_ir::{Diagnostic, Edit, Op, Result, Traits};

use super::constants::Placement;
use super::dead::DeadOps;
use super::worklist::Worklist;
use super::{Order, RegionSimplification};
use crate::fold::may_fold;
use crate::run::{Offer, Run, Stopped, Subject};
use crate::{Report, StopReason, regions};

/// After this many rewrites in a row the sweep moves on, so that a cycle cannot hold up the rest. The
/// cycle may well be in code that is about to be found unreachable.
const BURST: u64 = 64;

pub(super) struct Sweep<'r, 'a> {
    run: Run<'r, 'a>,
    work: Worklist,
    dead: DeadOps,
    random: Option<fastrand::Rng>,
}

impl<'r, 'a> Sweep<'r, 'a> {
    pub(super) fn new(run: Run<'r, 'a>, work: Worklist) -> Self {
        let seed = if let Order::Shuffled(seed) = work.settings.order { Some(seed) } else { None };
        Self { run, work, dead: DeadOps::default(), random: seed.map(fastrand::Rng::with_seed) }
    }

    pub(super) fn finish(mut self, ops: Vec<Op>) -> Report {
        if self.run.check_input().is_ok() {
            _ = self.rounds(ops);
            self.erase_unused_constants();
        }
        self.run.report
    }

    fn rounds(&mut self, mut ops: Vec<Op>) -> Result<(), Stopped> {
        let (size, rounds) = (ops.len() as u64, self.work.settings.max_iterations);
        // Unreachable code can use a value in its own definition, which patterns should not have to expect.
        self.simplify_regions();
        let mut changed = self.run.report.changed;
        for _ in 0..rounds {
            self.run.report.changed = false;
            let outcome = self.round(ops, size);
            let again = self.run.report.changed;
            changed |= again;
            self.run.report.changed = changed;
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
        while !ops.is_empty() {
            self.sweep(&mut ops)?;
            // This takes time in the size of the scope, so it waits until that many rewrites have paid for it.
            if !self.work.has_deferred() || self.run.report.rewrites - simplified_at >= size {
                self.simplify_regions();
                simplified_at = self.run.report.rewrites;
            }
            self.work.take_deferred(&mut ops);
        }
        Ok(())
    }

    fn sweep(&mut self, ops: &mut [Op]) -> Result<(), Stopped> {
        if let Some(random) = &mut self.random {
            random.shuffle(ops);
        }
        for &first in &*ops {
            first.prefetch(self.run.ir);
            let burst_end = self.run.report.rewrites + BURST;
            let mut next = Some(first);
            while let Some(op) = next {
                self.visit(op)?;
                if self.run.report.rewrites >= burst_end {
                    self.work.defer_queue();
                }
                next = self.work.pop(self.random.as_mut());
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn visit(&mut self, op: Op) -> Result<(), Stopped> {
        let ir = &*self.run.ir;
        if !op.is_live(ir) {
            return Ok(());
        }
        // Read together, these find the op's record once.
        let (name, location, block, is_used) = (op.name(ir), op.location(ir), op.block(ir), op.is_used(ir));
        self.work.focus_on(block);
        if !is_used && self.dead.is_dead(ir, op) {
            self.run.erase(op, &mut self.work);
            return Ok(());
        }
        if self.work.settings.cse_constants && is_used && name.has(Traits::CONSTANT) && !self.pool(op) {
            return Ok(());
        }
        self.work.enter(self.run.ir, op);
        if !is_used && name.has(Traits::RECURSIVE_EFFECTS) {
            self.work.unsettle(op);
        }
        let subject = Subject { op, name, location };
        let folded = self.work.settings.fold && may_fold(name) && self.run.fold(subject, &mut self.work)?;
        match if folded { Offer::Rewritten } else { self.run.offer(subject, &mut self.work)? } {
            Offer::Rewritten => self.after_rewrite(op),
            Offer::Unsettled => self.work.unsettle(op),
            Offer::Settled => {}
        }
        Ok(())
    }

    #[inline]
    fn after_rewrite(&mut self, op: Op) {
        if op.is_live(self.run.ir) {
            self.work.touch(self.run.ir, op);
        }
        while let Some(block) = self.work.pop_orphan() {
            self.run.tidy(&mut self.work, |ir| regions::erase_if_orphaned(ir, block));
        }
    }

    /// Hoists the constant `op` or replaces it with its twin, and says whether it is still there.
    #[inline(never)]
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
        for region in self.work.take_dirty_regions() {
            if region.is_live(self.run.ir) {
                self.work.focus_on(None);
                self.run.tidy(&mut self.work, |ir| regions::simplify(ir, region, merge));
            }
        }
    }
}

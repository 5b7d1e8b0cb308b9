//! Offering each op to the driver, and then making the IR whole and checking it.
//!
//! A failure does not end the walk, so the report is complete.

use unbraid_ir::driving::verify_alone;
use unbraid_ir::interfaces::BranchLike;
use unbraid_ir::{Block, Diagnostic, Op, Result};

use super::audit::{Depth, audit};
use super::order::Order;
use super::watch::{Step, Watch};
use super::{Driver, Mode};
use crate::materialize::Materializer;
use crate::plan::Verdict;
use crate::{Folding, Materialization, Outcome, Report};

pub(super) struct Walk<'a, 'w> {
    pub(super) driver: Driver<'a>,
    pub(super) mode: Mode,
    pub(super) watch: &'a mut Watch<'w>,
    pub(super) found: Found,
}

/// What a run found.
#[derive(Default)]
pub(super) struct Found {
    pub(super) outcome: Outcome,
    pub(super) convertible: Vec<Op>,
    pub(super) report: Option<Report>,
    /// Whether a limit or a panic ended it.
    pub(super) is_cut_short: bool,
}

impl Found {
    pub(super) fn cut_short(&mut self, error: Diagnostic) {
        self.report.get_or_insert_default().add_error(error);
        self.is_cut_short = true;
    }
}

impl Walk<'_, '_> {
    pub(super) fn run(&mut self, root: Op) {
        let around = root.block(self.driver.ir);
        let order = self.list(root);
        self.visit_all(&order, 0);
        self.conclude(root, around, &order, Depth::All);
    }

    /// Makes the IR whole and checks it, unless the run has failed. `root` was in the block `around`.
    pub(super) fn conclude(&mut self, root: Op, around: Option<Block>, order: &Order, depth: Depth) {
        if let Some(limit) = self.driver.search.halt.take() {
            self.found.cut_short(limit);
        }
        if self.found.report.is_some() || self.mode == Mode::Analysis {
            return;
        }
        // A pattern may have put other ops in the place of the root.
        let ir = &*self.driver.ir;
        let (stays, around) =
            (Some(root).filter(|root| root.is_live(ir)), around.filter(|it| it.is_live(ir)));
        let home = stays.and_then(|root| root.regions(ir).find_map(|region| region.entry(ir))).or(around);
        let result = stays.or_else(|| around?.parent_op(ir));
        self.driver.open_step();
        self.found.report = self.finish(root, home, order).and_then(|()| self.check(result, depth)).err();
        self.driver.close_step();
    }

    pub(super) fn list(&mut self, root: Op) -> Order {
        let Self { driver, watch, found, mode } = self;
        if driver.setup.folding != Folding::Ahead || *mode == Mode::Analysis {
            return driver.list(root, |_, op, ops| ops.push(op));
        }
        driver.list(root, |driver, op, ops| {
            let listed = ops.len();
            let folds = driver.folds_ahead(op);
            if !folds
                || watch.step(driver, op, &mut found.outcome, |driver| driver.fold_ahead(op, ops))
                    != Step::Done
            {
                ops.truncate(listed);
                ops.push(op);
            }
        })
    }

    /// Visits the ops from the one at `start` on.
    pub(super) fn visit_all(&mut self, Order { ops, unreachable }: &Order, mut start: usize) {
        let stops = unreachable.iter().map(|&(end, block)| (end, Some(block)));
        for (end, block) in stops.chain([(ops.len(), None)]) {
            for &op in &ops[std::mem::replace(&mut start, end)..end] {
                op.prefetch(self.driver.ir);
                if op.is_live(self.driver.ir) {
                    self.visit(op);
                }
                if self.driver.search.halt.is_some() {
                    return;
                }
            }
            if let Some(Err(error)) = block.map(|block| self.driver.convert_unreachable(block))
                && self.mode != Mode::Analysis
            {
                self.found.report.get_or_insert_default().add_error(error);
            }
        }
    }

    #[inline(always)]
    fn visit(&mut self, op: Op) {
        let Self { driver, watch, found, mode } = self;
        let plan = driver.plan_of(op);
        if plan.is_isolated {
            driver.state.mapping.recycle(driver.ir);
        }
        let verdict = driver.verdict(op, plan);
        if verdict == Verdict::Legal {
            return;
        }
        let step = watch.step(driver, op, &mut found.outcome, |driver| driver.make_op_legal(op, plan));
        let goes_on = driver.search.halt.is_none();
        match (step, *mode) {
            (Step::Done, Mode::Analysis) => found.convertible.push(op),
            (Step::Done | Step::HeldBack, _) => return,
            (_, Mode::Partial) if verdict == Verdict::Unknown && goes_on => found.outcome.remaining.push(op),
            (_, Mode::Analysis) if goes_on => {}
            _ => found.report.get_or_insert_default().add_illegal_op(driver.give_up(op, 0)),
        }
        driver.forget_attempts();
    }

    /// Joins the ops that stay to those that were converted.
    fn finish(&mut self, root: Op, home: Option<Block>, order: &Order) -> Result<(), Report> {
        let Self { driver, found, mode, .. } = self;
        for &op in &found.outcome.remaining {
            if op.is_live(driver.ir)
                && let Some(&branch) = op.interface::<BranchLike>(driver.ir)
            {
                driver.idle(op).follow_successors(op, branch).map_err(|error| op.error(driver.ir, error))?;
            }
        }
        for &(_, block) in order.unreachable.iter().filter(|_| *mode == Mode::Full) {
            if let Some(first) = block.is_live(driver.ir).then(|| block.first_op(driver.ir)).flatten() {
                driver.idle(first).convert_dead_block(block)?;
            }
        }
        driver.state.touched.clear();
        let policy = match driver.setup.materialization {
            Materialization::Hooks if found.outcome.stopped_before.is_some() => Materialization::HooksOrCasts,
            chosen => chosen,
        };
        Materializer { ir: driver.ir, setup: driver.setup, mapping: &mut driver.state.mapping, policy, home }
            .run(root)
    }

    fn check(&mut self, result: Option<Op>, depth: Depth) -> Result<(), Report> {
        let Driver { ir, setup, state, search, .. } = &mut self.driver;
        for &op in state.retyped.iter().filter(|op| op.is_live(ir)) {
            verify_alone(ir, op)
                .map_err(|fault| fault.with_note("it cannot be retyped; give it a pattern"))?;
        }
        let Some(result) = result else { return Ok(()) };
        if self.mode == Mode::Full && self.found.outcome.stopped_before.is_none() {
            audit(ir, setup, result, depth)?;
        }
        search.authors.as_ref().map_or(Ok(()), |authors| Ok(authors.verify(ir, setup, result)?))
    }
}

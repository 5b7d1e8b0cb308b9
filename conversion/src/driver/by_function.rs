//! Converting a module one function at a time, on any number of threads.
//!
//! The symbols go first, so that a call finds its callee converted. Each body is then a run of its own, which
//! starts with the pieces of its arguments. Nothing that decides this depends on the threads.

use unbraid_ir::{Op, SideTable, Workers};

use super::audit::Depth;
use super::order::Order;
use super::walk::{Found, Walk};
use super::watch::Watch;
use super::{Driver, Job};
use crate::Report;
use crate::mapping::Handover;
use crate::plan::Verdict;

impl Walk<'_, '_> {
    /// Converts `root` as [`run`](Self::run) does, and body by body if it is a large module.
    pub(super) fn run_by_function(&mut self, root: Op, job: Job<'_>, workers: Option<&dyn Workers>) {
        let plan = self.driver.plan_of(root);
        if self.driver.verdict(root, plan) != Verdict::Legal || root.separate_bodies(self.driver.ir).is_none()
        {
            return self.run(root);
        }
        let ir = &*self.driver.ir;
        let ops = root.region(ir, 0).blocks(ir).flat_map(|block| block.ops(ir)).collect();
        let symbols = Order { ops, unreachable: Vec::new() };
        self.visit_all(&symbols, 0);
        let Some((bodies, arguments)) = self.hand_out(root) else {
            if self.driver.search.halt.is_none() {
                // The symbols that are not legal yet get another turn.
                self.found.report = None;
                self.found.outcome.remaining.clear();
            }
            return self.run(root);
        };
        let found = self.driver.ir.for_each_body(&bodies, workers, &|ir, body, position| {
            let found = job.walk(ir, &mut Watch::default(), |walk| walk.run_body(body, &arguments[position]));
            if found.is_cut_short { Err(found) } else { Ok(found) }
        });
        self.gather(found.unwrap_or_else(|last| vec![last]));
        self.conclude(root, None, &symbols, Depth::Symbols);
    }

    /// The bodies of `root`, and for each the values that converting the symbols has replaced in it.
    fn hand_out(&mut self, root: Op) -> Option<(Vec<Op>, Vec<Vec<Handover>>)> {
        let Driver { ir, state, .. } = &mut self.driver;
        let bodies = root.separate_bodies(ir).filter(|_| self.found.report.is_none())?;
        let (mut positions, mut arguments) = (SideTable::new(), vec![Vec::new(); bodies.len()]);
        bodies.iter().enumerate().for_each(|(position, &body)| _ = positions.insert(body, position));
        for handover in state.mapping.export(ir)? {
            let position = handover.near.parent_op(ir)?.ancestors(ir).find_map(|op| positions.get(op))?;
            arguments[*position].push(handover);
        }
        Some((bodies, arguments))
    }

    fn run_body(&mut self, body: Op, arguments: &[Handover]) {
        let Driver { ir, state, .. } = &mut self.driver;
        if body.is_live(ir) {
            arguments.iter().for_each(|handover| state.mapping.import(ir, handover));
            let order = self.list(body);
            self.visit_all(&order, 1);
            self.conclude(body, None, &order, Depth::All);
        }
    }

    fn gather(&mut self, all: Vec<Found>) {
        // As in one run, nothing else is reported while an op is illegal.
        let has_illegal_op = |report: &Report| !report.illegal_ops().is_empty();
        let any_has = all.iter().any(|found| found.report.as_ref().is_some_and(has_illegal_op));
        for Found { mut outcome, report, .. } in all {
            self.found.outcome.converted += outcome.converted;
            self.found.outcome.remaining.append(&mut outcome.remaining);
            if let Some(report) = report.filter(|report| !any_has || has_illegal_op(report)) {
                self.found.report.get_or_insert_default().append(report);
            }
        }
    }
}

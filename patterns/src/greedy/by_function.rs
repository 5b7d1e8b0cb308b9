//! Rewriting a module one function at a time, on any number of threads.
//!
//! This is only a head start. A function whose patterns look outside it, or misbehave, is left half done, and an
//! ordinary run on the whole module then finishes it or says what is wrong. Nothing that decides this depends on
//! the threads.

use std::sync::{Mutex, PoisonError};

use unbraid_ir::driving::fenced;
use unbraid_ir::{Diagnostic, Ir, Op};

use super::sweep::Sweep;
use super::worklist::Worklist;
use super::{GreedyDriver, Order, Scope};
use crate::run::{Aids, Run};
use crate::{Report, StopReason};

/// Far less than a whole run gets, since each of many functions may hold the same cycle.
const BASE_BUDGET: u64 = 512;

enum Outcome {
    Done,
    /// It has had all its rounds, so it must get no more.
    OutOfRounds(Diagnostic),
    Unfinished,
}

impl GreedyDriver<'_> {
    pub(super) fn may_go_by_function(&self) -> bool {
        let Aids { listener, log, verify_each, max_rewrites, .. } = &self.aids;
        let needs_order = listener.is_some() || log.is_some() || *verify_each || max_rewrites.is_some();
        let is_shuffled = matches!(self.settings.order, Order::Shuffled(_));
        self.by_function && self.settings.may_rewrite_any_op() && !needs_order && !is_shuffled
    }

    /// Rewrites `bodies`, which are all the ops with regions in `root`, and then the symbols themselves.
    pub(super) fn run_by_function(&mut self, ir: &mut Ir, root: Op, bodies: &[Op]) -> Report {
        let (mut total, outcomes) = self.head_start(ir, bodies);
        let mut is_settled = !outcomes.iter().any(|outcome| matches!(outcome, Outcome::Unfinished));
        total.stop = outcomes.into_iter().find_map(|outcome| match outcome {
            Outcome::OutOfRounds(error) => Some((StopReason::IterationLimit, error)),
            _ => None,
        });
        if is_settled {
            let blocks = root.regions(ir).flat_map(|region| region.blocks(ir));
            let symbols: Vec<Op> = blocks.flat_map(|block| block.ops(ir)).collect();
            let report = self.run_on_ops(ir, root, &symbols);
            total.add(&report);
            is_settled = !report.changed && report.stop.is_none();
        }
        if !is_settled {
            let report = self.run_in(ir, Scope { root, region: None });
            total.add(&report);
            total.stop = report.stop;
        }
        total
    }

    fn head_start(&self, ir: &mut Ir, bodies: &[Op]) -> (Report, Vec<Outcome>) {
        let (patterns, settings, loans) = (self.patterns, self.settings, &self.aids.loans);
        let total = Mutex::new(Report::new(patterns));
        let outcomes = ir.for_each_isolated(bodies, self.workers, &|ir: &mut Ir, root, _| {
            let _span = tracing::debug_span!("greedy").entered();
            let worklist = Worklist::new(ir, Scope { root, region: None }, patterns, settings);
            let mut aids = Aids { loans: loans.clone(), ..Aids::default() };
            let mut sweep = Sweep::new(Run::new(ir, root, patterns, &mut aids), worklist, BASE_BUDGET);
            let stayed_inside = fenced(&mut sweep, Sweep::ir, |sweep| sweep.finish(None)).is_some();
            let report = sweep.into_report();
            total.lock().unwrap_or_else(PoisonError::into_inner).add(&report);
            match report.stop {
                None if stayed_inside => Outcome::Done,
                Some((StopReason::IterationLimit, error)) => Outcome::OutOfRounds(error),
                _ => Outcome::Unfinished,
            }
        });
        (total.into_inner().unwrap_or_else(PoisonError::into_inner), outcomes)
    }
}

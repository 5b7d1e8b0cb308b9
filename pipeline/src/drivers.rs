//! Pattern sets and conversions as passes, with the flags of the command line wired to their drivers.

use unbraid_conversion::Conversion;
use unbraid_ir::{Context, Ir, Op, Result, Severity};
use unbraid_patterns::{FrozenPatternSet, GreedyDriver, Order, Report, StopReason};

use crate::{Pass, PassState};

/// A pattern set is the pass that [applies it greedily](PassState::rewrite_greedily).
impl Pass for FrozenPatternSet {
    fn run(&self, ir: &mut Ir, op: Op, state: &mut PassState<'_>) -> Result {
        if !state.rewrite_greedily(ir, op, self, |driver| driver)?.changed() {
            state.analyses().preserve_all();
        }
        Ok(())
    }
}

/// A conversion is the pass that [applies it fully](Conversion::apply_full).
impl Pass for Conversion {
    fn run(&self, ir: &mut Ir, op: Op, state: &mut PassState<'_>) -> Result {
        let outcome = self.apply_full(ir, op)?;
        state.count("ops converted", outcome.converted as u64);
        Ok(())
    }

    fn legalization_graph(&self, cx: &Context) -> Option<String> {
        Some(self.coverage(cx).dot().to_owned())
    }
}

impl PassState<'_> {
    /// Runs the greedy driver inside `op`, as `configure` sets it up. It follows the
    /// [switches](crate::Switches) for hunting a bad rewrite, and counts each pattern as a statistic.
    ///
    /// A pattern that breaks its contract is an error, and patterns that never stop get a warning. Reaching a
    /// limit is neither: the report tells of it.
    #[doc(alias = "applyPatternsGreedily")]
    pub fn rewrite_greedily(
        &mut self,
        ir: &mut Ir,
        op: Op,
        patterns: &FrozenPatternSet,
        configure: impl FnOnce(GreedyDriver<'_>) -> GreedyDriver<'_>,
    ) -> Result<Report> {
        let (switches, allowed) = (self.switches, self.rewrites_left());
        let workers = self.workers();
        let mut log = |entry: &str| self.log(entry);
        let mut driver = GreedyDriver::new(patterns).verify_each(switches.verify_each_rewrite);
        driver = workers.into_iter().fold(driver, GreedyDriver::workers);
        if let Some(allowed) = allowed {
            driver = driver.max_rewrites(allowed);
        }
        if switches.log_rewrites {
            driver = driver.log(&mut log);
        }
        driver = configure(driver);
        if let Some(seed) = switches.shuffle_seed {
            driver = driver.order(Order::Shuffled(seed));
        }
        let report = driver.run(ir, op);
        self.account_for(&report, allowed)?;
        Ok(report)
    }

    fn account_for(&mut self, report: &Report, allowed: Option<u64>) -> Result {
        self.count_rewrites(report.rewrites());
        if self.statistics.is_some() {
            let totals = [("folds", report.folds()), ("erased ops", report.erased())];
            totals.into_iter().chain(report.counts()).for_each(|(name, count)| self.count(name, count));
        }
        let Some(diagnostic) = report.diagnostic().cloned() else { return Ok(()) };
        match report.stop_reason() {
            StopReason::FalseSuccess { .. }
            | StopReason::InvalidIr { .. }
            | StopReason::FalseLocal { .. } => return Err(diagnostic),
            StopReason::Cycle { .. } => self.emit(diagnostic.with_severity(Severity::Warning)),
            // Whoever is bisecting wants to know what comes next, once.
            StopReason::RewriteLimit if allowed != Some(0) && self.rewrites_left() == Some(0) => {
                self.emit(diagnostic.with_severity(Severity::Remark));
            }
            _ => {}
        }
        Ok(())
    }
}

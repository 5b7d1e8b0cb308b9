//! Pattern sets and conversions as passes, with the flags of the command line wired to their drivers.

use unbraid_conversion::{Conversion, ConversionDriver, Outcome};
use unbraid_ir::{Context, Diagnostic, Ir, Op, Result, Severity};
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
        state.convert(ir, self, |driver, ir| driver.apply_full(ir, op)).map(drop)
    }

    fn legalization_graph(&self, cx: &Context) -> Option<String> {
        Some(self.coverage(cx).dot().to_owned())
    }
}

/// The pass that [applies a conversion partially](Conversion::apply_partial).
#[derive(Clone, Debug)]
pub struct PartialConversion(pub Conversion);

impl Pass for PartialConversion {
    fn run(&self, ir: &mut Ir, op: Op, state: &mut PassState<'_>) -> Result {
        state.convert(ir, &self.0, |driver, ir| driver.apply_partial(ir, op)).map(drop)
    }

    fn legalization_graph(&self, cx: &Context) -> Option<String> {
        self.0.legalization_graph(cx)
    }
}

impl PassState<'_> {
    /// Hands `apply` a driver for `conversion` that follows the [switches](crate::Switches), and counts what
    /// it did as statistics.
    pub fn convert(
        &mut self,
        ir: &mut Ir,
        conversion: &Conversion,
        apply: impl FnOnce(ConversionDriver<'_>, &mut Ir) -> Result<Outcome, unbraid_conversion::Report>,
    ) -> Result<Outcome> {
        let (switches, allowed, workers) = (self.switches, self.rewrites_left(), self.workers());
        let mut log = |entry: &str| self.log(entry);
        let mut driver = allowed.into_iter().fold(conversion.driver(), ConversionDriver::max_rewrites);
        if let Some(workers) = workers {
            driver = driver.workers(workers);
        }
        if switches.discard_on_failure {
            driver = driver.atomic(false);
        }
        if switches.verify_each_rewrite {
            driver = driver.verify_each(true);
        }
        if switches.log_rewrites {
            driver = driver.log(&mut log);
        }
        let outcome = apply(driver, ir)?;
        self.count_rewrites(outcome.converted as u64);
        self.count("ops converted", outcome.converted as u64);
        if !outcome.remaining.is_empty() {
            self.count("ops left", outcome.remaining.len() as u64);
        }
        // Whoever is bisecting wants to know what comes next, once.
        if let Some(next) = outcome.stopped_before.as_ref().filter(|_| allowed != Some(0)) {
            let (op, pattern) = (next.op.as_str(ir), &next.pattern);
            let message = format!(
                "'{op}' op would be converted next, by `{pattern}`, but the rewrite limit is reached"
            );
            self.emit(Diagnostic::remark(message).at(ir, next.location));
        }
        Ok(outcome)
    }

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

//! The greedy driver's settings. `sweep` holds its loop, and `worklist` decides what to look at again.

mod by_function;
mod constants;
mod dead;
mod sweep;
mod triage;
mod worklist;

use std::fmt;

use unbraid_ir::{Ir, Op, Region, Workers};

use self::sweep::{BASE_BUDGET, Sweep};
use self::worklist::Worklist;
use crate::run::{Aids, Run, aid_setters};
use crate::{FrozenPatternSet, RegionSimplification, Report};

/// The order in which ops are first looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "useTopDownTraversal")]
pub enum Order {
    /// As written, each before the ops inside it. This is the quickest.
    #[default]
    TopDown,
    /// From the last to the first, so that a pattern that takes in many ops gets to match before a small one.
    BottomUp,
    /// At random from this seed, to find patterns that depend on the order.
    Shuffled(u64),
}

/// Which ops may be rewritten, beyond those that the run starts with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "GreedyRewriteStrictness")]
pub enum Strictness {
    /// Any op in the scope that a rewrite makes or affects.
    #[default]
    AnyOp,
    /// Those that rewrites make.
    ExistingAndNewOps,
    /// None.
    ExistingOps,
}

#[derive(Clone, Copy, Debug)]
struct Settings {
    order: Order,
    strictness: Strictness,
    regions: RegionSimplification,
    fold: bool,
    cse_constants: bool,
    max_iterations: u64,
}

impl Settings {
    #[inline(always)]
    fn may_rewrite_any_op(&self) -> bool {
        self.strictness == Strictness::AnyOp
    }
}

/// The ops that a run may touch: those inside `root`, or only those inside one of its regions.
#[derive(Clone, Copy)]
struct Scope {
    root: Op,
    region: Option<Region>,
}

/// Folds, applies patterns, erases dead ops and simplifies control flow, until nothing more applies.
///
/// Every run ends. Unless [`max_rewrites`](Self::max_rewrites) is set, 100,000 rewrites and 32 more for
/// each op count as a [cycle](crate::StopReason::Cycle), and the report names the patterns in it.
///
/// ```
/// # use unbraid_ir::{Context, Ir, builtin::Module};
/// use unbraid_patterns::{GreedyDriver, Order, PatternSet};
///
/// # let cx = Context::new();
/// # let mut ir = Ir::new(&cx);
/// # let module = Module::new(&mut ir);
/// let patterns = PatternSet::canonicalization(&cx).freeze();
/// let report = GreedyDriver::new(&patterns).order(Order::BottomUp).verify_each(true).run(&mut ir, module);
/// print!("{}", report.into_result()?);
/// # Ok::<(), unbraid_ir::Diagnostic>(())
/// ```
#[must_use]
#[doc(alias = "applyPatternsGreedily", alias = "GreedyRewriteConfig")]
pub struct GreedyDriver<'a> {
    patterns: &'a FrozenPatternSet,
    settings: Settings,
    aids: Aids<'a>,
    by_function: bool,
    workers: Option<&'a dyn Workers>,
}

impl<'a> GreedyDriver<'a> {
    /// A driver for `patterns`, with the default settings.
    pub fn new(patterns: &'a FrozenPatternSet) -> Self {
        let settings = Settings {
            order: Order::default(),
            strictness: Strictness::default(),
            regions: RegionSimplification::default(),
            fold: true,
            cse_constants: true,
            max_iterations: 10,
        };
        Self { patterns, settings, aids: Aids::default(), by_function: false, workers: None }
    }

    /// Sets the order in which ops are first looked at.
    pub fn order(mut self, order: Order) -> Self {
        self.settings.order = order;
        self
    }

    /// Sets which ops may be rewritten.
    pub fn strictness(mut self, strictness: Strictness) -> Self {
        self.settings.strictness = strictness;
        self
    }

    /// Sets what is done to regions of several blocks.
    pub fn region_simplification(mut self, level: RegionSimplification) -> Self {
        self.settings.regions = level;
        self
    }

    /// Offers each op to its fold hook before its patterns. On by default.
    pub fn fold(mut self, on: bool) -> Self {
        self.settings.fold = on;
        self
    }

    /// Keeps one of each constant, at the top of its function. On by default.
    pub fn cse_constants(mut self, on: bool) -> Self {
        self.settings.cse_constants = on;
        self
    }

    /// Sets how many rounds may change something. The default is 10.
    ///
    /// One round follows every rewrite to all that it enables nearby. More are needed only for patterns
    /// that look far from their op.
    pub fn max_iterations(mut self, rounds: u64) -> Self {
        self.settings.max_iterations = rounds;
        self
    }

    /// Has [`run`](Self::run) take the functions of a [large module](Op::separate_bodies) one at a time, so that
    /// [`workers`](Self::workers) can share them. Off by default.
    ///
    /// Patterns may still look anywhere: a function in which one does so is finished afterwards, in the module.
    /// They must keep no state that depends on the order of the functions. With a listener, a log, a limit on
    /// rewrites or `verify_each`, which all need that order, this has no effect.
    pub fn by_function(mut self, on: bool) -> Self {
        self.by_function = on;
        self
    }

    /// Supplies the threads for [`by_function`](Self::by_function). They change nothing of the result.
    pub fn workers(mut self, workers: &'a dyn Workers) -> Self {
        self.workers = Some(workers);
        self
    }

    aid_setters!('a);

    /// Rewrites the ops inside `root`. One that a pattern moves out may still get its turn, as in MLIR.
    #[must_use = "the driver may have stopped early; `into_result` makes that an error"]
    pub fn run(&mut self, ir: &mut Ir, root: impl Into<Op>) -> Report {
        let root = root.into();
        match self.may_go_by_function().then(|| root.separate_bodies(ir)).flatten() {
            Some(bodies) => self.run_by_function(ir, root, &bodies),
            None => self.run_in(ir, Scope { root, region: None }),
        }
    }

    /// Rewrites the ops inside `region`.
    ///
    /// # Panics
    /// If the region is detached.
    #[must_use = "the driver may have stopped early; `into_result` makes that an error"]
    pub fn run_on_region(&mut self, ir: &mut Ir, region: Region) -> Report {
        let root =
            region.parent_op(ir).expect("a detached region cannot be rewritten; give it to an op first");
        self.run_in(ir, Scope { root, region: Some(region) })
    }

    /// Rewrites `ops`, which are inside `scope`, and such others there as the [`Strictness`] allows.
    /// It leaves constants where they are, and does not simplify regions.
    #[doc(alias = "applyOpPatternsGreedily")]
    #[must_use = "the driver may have stopped early; `into_result` makes that an error"]
    pub fn run_on_ops(&mut self, ir: &mut Ir, scope: impl Into<Op>, ops: &[Op]) -> Report {
        let settings =
            Settings { regions: RegionSimplification::Disabled, cse_constants: false, ..self.settings };
        let mut worklist =
            Worklist::new(ir, Scope { root: scope.into(), region: None }, self.patterns, settings);
        worklist.start_from(ir, ops);
        let mut ops = ops.to_vec();
        if settings.order == Order::BottomUp {
            ops.reverse();
        }
        self.sweep(ir, worklist, Some(ops))
    }

    fn run_in(&mut self, ir: &mut Ir, scope: Scope) -> Report {
        let worklist = Worklist::new(ir, scope, self.patterns, self.settings);
        self.sweep(ir, worklist, None)
    }

    fn sweep(&mut self, ir: &mut Ir, worklist: Worklist<'a>, ops: Option<Vec<Op>>) -> Report {
        let _span = tracing::debug_span!("greedy").entered();
        let run = Run::new(ir, worklist.scope.root, self.patterns, &mut self.aids);
        let mut sweep = Sweep::new(run, worklist, BASE_BUDGET);
        sweep.finish(ops);
        sweep.into_report()
    }
}

impl fmt::Debug for GreedyDriver<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GreedyDriver").field("settings", &self.settings).finish_non_exhaustive()
    }
}

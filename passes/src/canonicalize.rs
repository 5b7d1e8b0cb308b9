//! `--canonicalize`: the greedy driver, with the folds and patterns of every registered dialect.

use unbraid_ir::{Ir, Op, Result};
use unbraid_patterns::{FrozenPatternSet, GreedyDriver, Order, PatternSet, RegionSimplification};
use unbraid_pipeline::{Pass, PassInfo, PassOption, PassSetup, PassState};

/// Simplifies ops with their folds and with the patterns that they supply through
/// [`Canonicalize`](unbraid_patterns::Canonicalize), and erases dead code.
///
/// Patterns that never stop get a warning that names them. A pattern that breaks its contract is an error.
#[doc(alias = "createCanonicalizerPass")]
pub const CANONICALIZE: PassInfo =
    PassInfo::new("canonicalize", "Folds and simplifies ops, and erases dead code", |setup| {
        Ok(Box::new(Canonicalizer::new(setup)?))
    })
    .with_options(&[
        PassOption::new("top-down", "true", "Look at ops from first to last, not from last to first"),
        PassOption::new("region-simplify", "normal", "`disabled`, `normal`, or `aggressive` to merge blocks"),
        PassOption::new("max-iterations", "10", "The most rounds to make; -1 for any number"),
        PassOption::new(
            "max-num-rewrites",
            "-1",
            "The most rewrites to make; -1 for as many as are not a cycle",
        ),
        PassOption::new("test-convergence", "false", "Fail if a limit is reached"),
        PassOption::new("disable-patterns", "", "The names of patterns to leave out"),
        PassOption::new("enable-patterns", "", "The names of the only patterns to use"),
    ]);

const REGION_LEVELS: &[(&str, RegionSimplification)] = &[
    ("disabled", RegionSimplification::Disabled),
    ("normal", RegionSimplification::Normal),
    ("aggressive", RegionSimplification::Aggressive),
];

struct Canonicalizer {
    patterns: FrozenPatternSet,
    order: Order,
    regions: RegionSimplification,
    max_iterations: u64,
    max_rewrites: Option<u64>,
    must_converge: bool,
}

impl Canonicalizer {
    fn new(setup: &PassSetup<'_>) -> Result<Self> {
        let names = |option| {
            let mut names: Vec<String> = setup.option(option)?;
            names.retain(|name| !name.is_empty());
            Result::<_>::Ok(names)
        };
        let limit = |option| setup.option::<i64>(option).map(|limit| u64::try_from(limit).ok());
        let mut patterns = PatternSet::canonicalization(setup.context());
        let (enabled, mut disabled) = (names("enable-patterns")?, names("disable-patterns")?);
        if !enabled.is_empty() {
            patterns.clone().disable(&disabled)?;
            patterns.enable_only(&enabled)?;
            disabled.retain(|name| enabled.contains(name));
        }
        patterns.disable(&disabled)?;
        Ok(Self {
            patterns: patterns.freeze(),
            order: if setup.option("top-down")? { Order::TopDown } else { Order::BottomUp },
            regions: setup.choice("region-simplify", REGION_LEVELS)?,
            max_iterations: limit("max-iterations")?.unwrap_or(u64::MAX),
            max_rewrites: limit("max-num-rewrites")?,
            must_converge: setup.option("test-convergence")?,
        })
    }
}

impl Pass for Canonicalizer {
    fn run(&self, ir: &mut Ir, op: Op, state: &mut PassState<'_>) -> Result {
        let limit = state.rewrites_left().into_iter().chain(self.max_rewrites).min();
        let report = state.rewrite_greedily(ir, op, &self.patterns, |driver| {
            let driver = driver.order(self.order).region_simplification(self.regions).by_function(true);
            limit.into_iter().fold(driver.max_iterations(self.max_iterations), GreedyDriver::max_rewrites)
        })?;
        if !report.changed() {
            state.analyses().preserve_all();
        }
        if self.must_converge { report.into_result().map(drop) } else { Ok(()) }
    }
}

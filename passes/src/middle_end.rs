//! The passes of [`unbraid_transforms`], under the names that mlir-opt gives them.

use unbraid_ir::{Ir, Op, Result, Severity, SymbolTable};
use unbraid_patterns::{FrozenPatternSet, PatternSet, eliminate_common_subexpressions};
use unbraid_pipeline::{Pass, PassInfo, PassOption, PassSetup, PassState};
use unbraid_transforms::{
    Candidate, Inliner, erase_dead_symbols, hoist_loop_invariants, optimize_with, privatize_symbols,
    promote_slots, propagate_constants, remove_dead_values, split_slots,
};

/// A pass that reports what `run` returns as the statistic `what`.
fn counting(
    what: &'static str,
    run: impl Fn(&mut Ir, Op) -> Result<u64> + Send + Sync + 'static,
) -> Result<Box<dyn Pass>> {
    Ok(Box::new(move |ir: &mut Ir, op: Op, state: &mut PassState<'_>| {
        run(ir, op).map(|count| state.count(what, count))
    }))
}

/// Splits stack slots by field and by offset, with [`split_slots`].
pub const SROA: PassInfo = PassInfo::new("sroa", "Splits stack slots by field and by offset", |_| {
    counting("split slots", split_slots)
});

/// Turns stack slots into SSA values, with [`promote_slots`].
pub const MEM2REG: PassInfo = PassInfo::new("mem2reg", "Turns stack slots into SSA values", |setup| {
    let (simplifies, none) = (setup.option::<bool>("region-simplify")?, PatternSet::new().freeze());
    Ok(Box::new(move |ir: &mut Ir, op: Op, state: &mut PassState<'_>| {
        if simplifies {
            state.rewrite_greedily(ir, op, &none, |driver| driver.fold(false).cse_constants(false))?;
        }
        promote_slots(ir, op).map(|count| state.count("promoted slots", count))
    }))
})
.with_options(&[PassOption::new("region-simplify", "false", "First erase unreachable blocks and dead ops")]);

/// Propagates constants through branches, regions and calls, with [`propagate_constants`].
pub const SCCP: PassInfo =
    PassInfo::new("sccp", "Propagates constants through branches, regions and calls", |_| {
        counting("replaced values", |ir, op| Ok(propagate_constants(ir, op)))
    });

/// Erases the symbols that nothing needs, with [`erase_dead_symbols`].
pub const SYMBOL_DCE: PassInfo =
    PassInfo::new("symbol-dce", "Erases the private symbols that nothing needs", |_| {
        counting("erased symbols", |ir, op| Ok(erase_dead_symbols(ir, op)))
    });

/// Makes symbols private, with [`privatize_symbols`].
pub const SYMBOL_PRIVATIZE: PassInfo = PassInfo::new("symbol-privatize", "Makes symbols private", |setup| {
    let excluded: rustc_hash::FxHashSet<String> =
        setup.option::<Vec<String>>("exclude")?.into_iter().collect();
    counting("private symbols", move |ir, op| {
        let table = SymbolTable::of(ir, op).ok_or_else(|| op.error(ir, "is not a symbol table"))?;
        Ok(privatize_symbols(ir, table, |name| excluded.contains(name)))
    })
})
.with_options(&[PassOption::new("exclude", "", "The names of the symbols to leave as they are")]);

/// Moves what does not change out of loops, with [`hoist_loop_invariants`].
pub const LOOP_INVARIANT_CODE_MOTION: PassInfo =
    PassInfo::new("loop-invariant-code-motion", "Moves what does not change out of loops", |_| {
        counting("moved ops", |ir, op| Ok(hoist_loop_invariants(ir, op)))
    });

/// Drops unused ops, arguments and results, with [`remove_dead_values`].
pub const REMOVE_DEAD_VALUES: PassInfo =
    PassInfo::new("remove-dead-values", "Drops unused ops, arguments, results and carried values", |_| {
        Ok(Box::new(|ir: &mut Ir, op: Op, state: &mut PassState<'_>| {
            let report = remove_dead_values(ir, op)?;
            state.count("erased ops", report.ops);
            state.count("dropped values", report.values);
            Ok(())
        }))
    });

/// Runs the whole middle end, as [`optimize`](unbraid_transforms::optimize) does.
pub const OPTIMIZE: PassInfo =
    PassInfo::new("optimize", "Promotes, inlines by size, propagates and removes", |setup| {
        let patterns = PatternSet::canonicalization(setup.context()).freeze();
        Ok(Box::new(move |ir: &mut Ir, op: Op, state: &mut PassState<'_>| {
            optimize_with(ir, op, &mut |ir, op| {
                state.rewrite_greedily(ir, op, &patterns, |driver| driver).map(drop)
            })
        }))
    });

/// Replaces calls with the bodies of their functions, with an [`Inliner`].
pub const INLINE: PassInfo =
    PassInfo::new("inline", "Inlines calls, and simplifies each function", |setup| {
        Ok(Box::new(Inline::new(setup)?))
    })
    .with_options(&[
        PassOption::new(
            "default-pipeline",
            "canonicalize",
            "What to run on each function: canonicalize, cse, sroa, mem2reg or sccp",
        ),
        PassOption::new(
            "max-iterations",
            "4",
            "The most rounds for one function, as indirect calls turn direct",
        ),
        PassOption::new(
            "inlining-threshold",
            "-1",
            "The largest callee, in percent of its caller; -1 for any",
        ),
    ]);

type Step = fn(&mut Ir, Op, &mut PassState<'_>, &FrozenPatternSet) -> Result;

const STEPS: &[(&str, Step)] = &[
    ("canonicalize", |ir, op, state, patterns| {
        state.rewrite_greedily(ir, op, patterns, |driver| driver).map(drop)
    }),
    ("cse", |ir, op, _, _| {
        eliminate_common_subexpressions(ir, op);
        Ok(())
    }),
    ("sroa", |ir, op, _, _| split_slots(ir, op).map(drop)),
    ("mem2reg", |ir, op, _, _| promote_slots(ir, op).map(drop)),
    ("sccp", |ir, op, _, _| {
        propagate_constants(ir, op);
        Ok(())
    }),
];

struct Inline {
    patterns: FrozenPatternSet,
    steps: Vec<Step>,
    max_iterations: u64,
    threshold: Option<u64>,
}

impl Inline {
    fn new(setup: &PassSetup<'_>) -> Result<Self> {
        let step = |name: &String| {
            let found = STEPS.iter().find(|(known, _)| known == name).map(|&(_, step)| step);
            let known = || STEPS.iter().map(|(known, _)| format!("`{known}`")).collect::<Vec<_>>().join(", ");
            found.ok_or_else(|| {
                format!("option `default-pipeline` of pass `inline` takes {}, not `{name}`", known())
            })
        };
        let names: Vec<String> = setup.option("default-pipeline")?;
        Ok(Self {
            patterns: PatternSet::canonicalization(setup.context()).freeze(),
            steps: names.iter().filter(|name| !name.is_empty()).map(step).collect::<Result<_, _>>()?,
            max_iterations: setup.option("max-iterations")?,
            threshold: u64::try_from(setup.option::<i64>("inlining-threshold")?).ok(),
        })
    }
}

fn is_within(percent: u64, call: &Candidate) -> bool {
    percent != 0 && call.callee_size * 100 / call.caller_size.max(1) <= percent
}

impl Pass for Inline {
    fn run(&self, ir: &mut Ir, op: Op, state: &mut PassState<'_>) -> Result {
        let inliner = match self.threshold {
            Some(percent) => Inliner::new().cost_model(move |_, call| is_within(percent, call)),
            None => Inliner::new(),
        };
        let report = inliner
            .simplify(|ir, function| {
                self.steps.iter().try_for_each(|step| step(ir, function, state, &self.patterns))
            })
            .max_iterations(self.max_iterations)
            .run(ir, op)?;
        state.count("inlined calls", report.inlined);
        state.count("erased functions", report.erased);
        if let Some(function) = report.stopped_in {
            let place = if function.is_live(ir) { function } else { op };
            let message = "keeps calls, since inlining them all would make the module too large";
            state.emit(place.error(ir, message).with_severity(Severity::Warning));
        }
        Ok(())
    }
}

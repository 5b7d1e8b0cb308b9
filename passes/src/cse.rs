//! `--cse`.

use unbraid_ir::{Ir, Op, Result};
use unbraid_patterns::{CseReport, eliminate_common_subexpressions};
use unbraid_pipeline::{PassInfo, PassState};

/// Replaces ops that repeat the work of others, with [`eliminate_common_subexpressions`].
#[doc(alias = "createCSEPass")]
pub const CSE: PassInfo = PassInfo::new("cse", "Eliminates common subexpressions", |_| Ok(Box::new(run)));

fn run(ir: &mut Ir, op: Op, state: &mut PassState<'_>) -> Result {
    let reports = match op.separate_bodies(ir) {
        Some(bodies) => ir.for_each_isolated(&bodies, state.workers(), &|ir, body, _| {
            eliminate_common_subexpressions(ir, body)
        }),
        None => vec![eliminate_common_subexpressions(ir, op)],
    };
    state.count("replaced ops", reports.iter().map(|report| report.replaced).sum());
    state.count("erased ops", reports.iter().map(|report| report.erased).sum());
    if reports.iter().all(|report| *report == CseReport::default()) {
        state.analyses().preserve_all();
    }
    Ok(())
}

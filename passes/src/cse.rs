//! `--cse`.

use unbraid_ir::{Ir, Op, Result};
use unbraid_patterns::{CseReport, eliminate_common_subexpressions};
use unbraid_pipeline::{PassInfo, PassState};

/// Replaces ops that repeat the work of others, with [`eliminate_common_subexpressions`].
#[doc(alias = "createCSEPass")]
pub const CSE: PassInfo = PassInfo::new("cse", "Eliminates common subexpressions", |_| Ok(Box::new(run)));

fn run(ir: &mut Ir, op: Op, state: &mut PassState<'_>) -> Result {
    let report = eliminate_common_subexpressions(ir, op);
    state.count("replaced ops", report.replaced);
    state.count("erased ops", report.erased);
    if report == CseReport::default() {
        state.analyses().preserve_all();
    }
    Ok(())
}

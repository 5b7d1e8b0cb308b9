//! `--reconcile-unrealized-casts`.

use unbraid_conversion::reconcile_unrealized_casts;
use unbraid_ir::{Ir, Op, Result};
use unbraid_pipeline::{PassInfo, PassState};

/// `--reconcile-unrealized-casts`: removes the casts that cancel out, as [`reconcile_unrealized_casts`]
/// does. Those that do not are left in place.
pub const RECONCILE_UNREALIZED_CASTS: PassInfo = PassInfo::new(
    "reconcile-unrealized-casts",
    "Remove the casts between conversions that cancel out",
    |_| Ok(Box::new(run)),
);

fn run(ir: &mut Ir, op: Op, state: &mut PassState<'_>) -> Result {
    let checkpoint = ir.checkpoint();
    state.count("casts left", reconcile_unrealized_casts(ir, op).len() as u64);
    if !ir.changed_since(&checkpoint) {
        state.analyses().preserve_all();
    }
    ir.commit(checkpoint);
    Ok(())
}

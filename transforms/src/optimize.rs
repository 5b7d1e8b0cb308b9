//! All of the middle end, in one order.

use unbraid_ir::{Ir, Op, Result};
use unbraid_patterns::eliminate_common_subexpressions;

use crate::inline::canonicalizer;
use crate::symbols::is_optional_function;
use crate::{
    Candidate, Inliner, SymbolUses, erase_dead_symbols, hoist_loop_invariants, promote_slots,
    propagate_constants, remove_dead_values, split_slots,
};

/// A function of up to this many ops is inlined at every call, and more for each constant that it is given.
const SMALL_FUNCTION: u64 = 40;
const PER_CONSTANT: u64 = 10;
/// A function of more ops than this takes in only what makes the program no larger.
const LARGE_FUNCTION: u64 = 10_000;

/// Runs the middle end on all that `root` holds, with the canonicalization patterns of the registered dialects.
///
/// It promotes slots and inlines small functions and those with one call, from the leaves of the call graph up.
/// Then it propagates constants, removes dead values, hoists out of loops, and erases the symbols of no use.
pub fn optimize(ir: &mut Ir, root: impl Into<Op>) -> Result {
    let mut canonicalize = canonicalizer(ir);
    optimize_with(ir, root.into(), &mut canonicalize)
}

/// As [`optimize`], with `canonicalize` to simplify what an op holds.
pub fn optimize_with(ir: &mut Ir, root: Op, canonicalize: &mut dyn FnMut(&mut Ir, Op) -> Result) -> Result {
    let mut clean_up = |ir: &mut Ir, op: Op| {
        // Promoting a slot that held an address lets the slot at that address be split.
        for _ in 0..2 {
            split_slots(ir, op)?;
            if promote_slots(ir, op)? == 0 {
                break;
            }
        }
        canonicalize(ir, op)?;
        if eliminate_common_subexpressions(ir, op).replaced == 0 { Ok(()) } else { canonicalize(ir, op) }
    };
    Inliner::new().cost_model(is_worth_inlining).simplify(&mut clean_up).run(ir, root)?;
    propagate_constants(ir, root);
    remove_dead_values(ir, root)?;
    hoist_loop_invariants(ir, root);
    clean_up(ir, root)?;
    let uses = SymbolUses::new(ir, root);
    uses.erase_unneeded(ir, |ir, symbol| is_optional_function(ir, symbol, &uses));
    erase_dead_symbols(ir, root);
    Ok(())
}

fn is_worth_inlining(ir: &Ir, candidate: &Candidate) -> bool {
    let operands = candidate.call.operands(ir);
    let constants = operands.filter(|operand| operand.constant(ir).is_some()).count() as u64;
    let limit = match candidate.caller_size {
        ..=LARGE_FUNCTION => SMALL_FUNCTION + PER_CONSTANT * constants,
        _ => 2,
    };
    candidate.is_only_call || candidate.callee_size <= limit
}

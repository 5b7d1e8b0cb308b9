//! What the middle end needs to know of the shipped ops, beyond what they declare.

#[cfg(feature = "affine")]
mod affine_calls;
mod llvm_calls;
mod llvm_slots;
mod memref_slots;

use unbraid_ir::{Attr, Builder, DialectRegistry, Edit, InsertPoint, Ir, Op, Result, Value};
use unbraid_transforms::interfaces::{BranchChoice, Callable, Exit};

#[cfg(feature = "affine")]
pub(crate) use self::affine_calls::register as register_affine;
pub(crate) use self::memref_slots::register as register_memref;
use crate::{cf, func, llvm, scf, ub};

pub(crate) fn register_func(registry: &mut DialectRegistry) {
    let callable =
        Callable::new().branching_with(|b, block, values| cf::Br::build(b, block, values).map(drop));
    registry.attach::<func::Func>(callable.enclosing_with(enclose));
}

pub(crate) fn register_cf(registry: &mut DialectRegistry) {
    registry
        .attach::<cf::CondBr>(BranchChoice::CONDITIONAL)
        .attach::<cf::Switch>(BranchChoice::new(choose_case));
}

pub(crate) fn register_ub(registry: &mut DialectRegistry) {
    registry.attach::<ub::Unreachable>(Exit::Never);
}

pub(crate) fn register_llvm(registry: &mut DialectRegistry) {
    registry
        .attach::<llvm::CondBr>(BranchChoice::CONDITIONAL)
        .attach::<llvm::Switch>(BranchChoice::new(choose_case));
    llvm_calls::register(registry);
    llvm_slots::register(registry);
}

/// The successor of a switch whose first is the default.
fn choose_case(ir: &Ir, op: Op, constant: &dyn Fn(Value) -> Option<Attr>) -> Option<usize> {
    let flag = constant(op.operand(ir, 0))?.as_int(ir)?;
    let Some(cases) = op.property(ir, "case_values") else { return Some(0) };
    Some(
        cases
            .elements(ir)?
            .position(|case| case.as_int(ir).is_some_and(|case| case == flag))
            .map_or(0, |at| at + 1),
    )
}

/// Puts `call` in an `scf.execute_region`.
fn enclose(ir: &mut Ir, call: Op) -> Result {
    ir.registry().op("scf.execute_region").ok_or("the `scf` dialect is not registered")?;
    let b = &mut Builder::new(ir, InsertPoint::Before(call));
    let around = scf::ExecuteRegion::with(b, |_| Ok(call))?;
    let exit = around.region(b).entry(b).and_then(|body| body.last_op(b)).ok_or("the region has no exit")?;
    for index in 0..call.result_count(b) {
        let (inner, outer) = (call.result_at(b, index), around.result_at(b, index));
        b.replace_uses_with_if(inner, outer, |_, place| place.op != exit);
    }
    b.move_op(call, InsertPoint::Before(exit));
    Ok(())
}

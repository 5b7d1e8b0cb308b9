//! A call of a known function is a direct call.

use unbraid_ir::{Build, DialectRegistry, Edit, OpState, Result, Type, TypedOp};
use unbraid_patterns::Rewriter;

use super::{Call, CallIndirect, Constant};
use crate::canonicalize::attach_patterns;

pub(super) fn register(registry: &mut DialectRegistry) {
    attach_patterns! { registry; #local CallIndirect { "call-indirect-known" call_directly; } }
}

fn call_directly(rw: &mut Rewriter<'_>, op: CallIndirect) -> Result {
    let callee = op.callee(rw).defined_by::<Constant>(rw).ok_or("the callee is not a constant")?;
    let (operands, types): (_, Vec<Type>) = (op.callee_operands(rw), op.result_types(rw).collect());
    let mut properties = [None; 3];
    properties[Call::CALLEE_SLOT] = callee.property_at(rw, Constant::VALUE_SLOT);
    properties[Call::ARG_ATTRS_SLOT] = op.property_at(rw, CallIndirect::ARG_ATTRS_SLOT);
    properties[Call::RES_ATTRS_SLOT] = op.property_at(rw, CallIndirect::RES_ATTRS_SLOT);
    let state = OpState::new(Call::op_name()).operands(&operands).results(&types).properties(&properties);
    let call = rw.create(state.attributes(op.attributes(rw)));
    rw.replace_op(op, call)
}

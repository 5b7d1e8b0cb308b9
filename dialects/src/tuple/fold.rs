//! Taking a tuple apart undoes making it, and the other way round.

use unbraid_ir::{Folded, Ir};

use super::{Get, Make};

pub(super) fn get(ir: &mut Ir, op: Get) -> Option<Folded> {
    let (make, index) = (op.tuple(ir).defined_by::<Make>(ir)?, op.index(ir) as usize);
    (index < make.operand_count(ir)).then(|| make.operand(ir, index).into())
}

pub(super) fn make(ir: &mut Ir, op: Make) -> Option<Folded> {
    let whole = op.operands(ir).next()?.defined_by::<Get>(ir)?.tuple(ir);
    let in_place = |(index, element): (usize, unbraid_ir::Value)| {
        element
            .defined_by::<Get>(ir)
            .is_some_and(|get| get.tuple(ir) == whole && get.index(ir) as usize == index)
    };
    (whole.ty(ir) == op.result(ir).ty(ir) && op.operands(ir).enumerate().all(in_place))
        .then_some(whole.into())
}

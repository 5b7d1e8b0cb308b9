//! Where affine ops may be inlined to. An index at the top of a function is a symbol, but not once it is in a loop.

use unbraid_ir::{Definition, DialectRegistry, Ir, Op, Type, Value};
use unbraid_transforms::interfaces::{InlineRule, Placement};

use crate::affine;

pub(crate) fn register(registry: &mut DialectRegistry) {
    macro_rules! attach {
        ($($op:ident)*) => { $(registry.attach::<affine::$op>(InlineRule::new(placement));)* };
    }
    attach!(Apply Min Max For If Parallel Load Store VectorLoad VectorStore Prefetch DmaStart DmaWait);
}

fn placement(ir: &Ir, op: Op) -> Placement {
    let mut indices = op.operands(ir).filter(|operand| operand.ty(ir) == Type::INDEX);
    if indices.all(|index| keeps_its_role(ir, index)) { Placement::Anywhere } else { Placement::FunctionBody }
}

/// An `affine.apply` is asked about its own operands.
fn keeps_its_role(ir: &Ir, index: Value) -> bool {
    match index.definition(ir) {
        Definition::Result(op, _) => index.constant(ir).is_some() || op.is::<affine::Apply>(ir),
        Definition::Argument(block, position) => block
            .parent_op(ir)
            .is_some_and(|op| op.is::<affine::Parallel>(ir) || op.is::<affine::For>(ir) && position == 0),
        Definition::Detached => false,
    }
}

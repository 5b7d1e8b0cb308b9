//! Straightening branches, and the simplifications that need a new op.

use unbraid_ir::interfaces::BranchLike;
use unbraid_ir::{
    Block, Build, DialectRegistry, Edit, InsertPoint, Ir, Op, OpState, Result, SymbolTable, Traits, TypedOp,
    Use, Values,
};
use unbraid_patterns::Rewriter;

use super::fold::integer;
use super::{
    AddressOf, Assume, BlockTag, Br, Call, CondBr, ExtractValue, Function, Invoke, Poison, Switch, Undef,
    Zero,
};
use crate::canonicalize::attach_patterns;

pub(super) fn register(registry: &mut DialectRegistry) {
    attach_patterns! { registry;
        Br { "llvm-br-merge-blocks" merge_chain; }
        #local CondBr { "llvm-cond-br-known" take_known_edge; }
        #local Switch { "llvm-switch-known" take_known_case; }
        #local ExtractValue { "llvm-extractvalue-filler" extract_filler; }
        #local Assume { "llvm-assume-true" erase_true_assumption; }
        #local Call { "llvm-call-known" call_directly; }
        #local Invoke { "llvm-invoke-known" call_directly; }
    }
}

/// The block that `jump` leads to, if it can become the rest of the block of `jump`.
fn continuation(ir: &Ir, jump: Br) -> Option<Block> {
    let dest =
        Some(jump.dest(ir)).filter(|&dest| dest.uses(ir).nth(1).is_none() && jump.block(ir) != Some(dest))?;
    let is_marked =
        dest.first_op(ir).is_some_and(|first| first.has(ir, Traits::LEADS_BLOCK) || first.is::<BlockTag>(ir));
    let is_cyclic = jump.operands(ir).any(|operand| operand.block(ir) == Some(dest));
    (!is_marked && !is_cyclic && jump.loop_annotation(ir).is_none()).then_some(dest)
}

/// A chain is merged from its head, so that no op moves twice.
fn merge_chain(rw: &mut Rewriter<'_>, op: Br) -> Result {
    continuation(rw, op).ok_or("the successor has to stay a block")?;
    let block = op.block(rw).ok_or("it is in no block")?;
    if block.uses(rw).next().and_then(|edge| continuation(rw, edge.op.cast(rw)?)).is_some() {
        return Err("the chain starts earlier".into());
    }
    while let Some(jump) = block.last_op(rw).and_then(|last| last.cast::<Br>(rw))
        && let Some(dest) = continuation(rw, jump)
    {
        let operands = jump.dest_operands(rw);
        rw.erase_op(jump);
        rw.inline_block(dest, InsertPoint::End(block), &operands);
    }
    Ok(())
}

fn target(ir: &Ir, op: Op, index: usize) -> (Block, Values) {
    let operands = op.interface::<BranchLike>(ir).map(|branch| branch.operands(ir, Use { op, index }));
    (op.successor(ir, index), operands.unwrap_or_default())
}

fn take_edge(rw: &mut Rewriter<'_>, op: Op, index: usize) -> Result {
    let ((block, operands), annotation) = (target(rw, op, index), op.property(rw, "loop_annotation"));
    Br::build_with(rw, block, &operands, annotation)?;
    rw.erase_op(op);
    Ok(())
}

fn take_known_edge(rw: &mut Rewriter<'_>, op: CondBr) -> Result {
    let edge = match integer(rw, op.condition(rw)) {
        Some(condition) => usize::from(condition == 0),
        None if op.true_dest(rw) == op.false_dest(rw) && target(rw, *op, 0) == target(rw, *op, 1) => 0,
        None => return Err("the condition is not known".into()),
    };
    take_edge(rw, *op, edge)
}

fn take_known_case(rw: &mut Rewriter<'_>, op: Switch) -> Result {
    if op.successors(rw).len() == 1 {
        return take_edge(rw, *op, 0);
    }
    let flag = integer(rw, op.flag(rw)).ok_or("the flag is not known")?;
    let cases = op.case_values(rw).and_then(|cases| cases.elements(rw));
    let case =
        cases.ok_or("it has no cases")?.position(|case| case.as_int(rw).is_some_and(|case| case == flag));
    take_edge(rw, *op, case.map_or(0, |case| case + 1))
}

/// A part of what is all undefined, poison or zero is the same.
fn extract_filler(rw: &mut Rewriter<'_>, op: ExtractValue) -> Result {
    let is_filler = |kind: &_| [Undef::op_name(), Poison::op_name(), Zero::op_name()].contains(kind);
    let kind = op.container(rw).defining_op(rw).map(|filler| filler.name(rw)).filter(is_filler);
    let ty = op.result(rw).ty(rw);
    let part = rw.create(OpState::new(kind.ok_or("the container is no filler")?).results(&[ty]));
    rw.replace_op(op, part)
}

fn erase_true_assumption(rw: &mut Rewriter<'_>, op: Assume) -> Result {
    integer(rw, op.condition(rw))
        .filter(|holds| *holds != 0 && op.operand_count(rw) == 1)
        .ok_or("it says something")?;
    rw.erase_op(op);
    Ok(())
}

/// A call of the address of a function with the very signature is a direct one.
fn call_directly(rw: &mut Rewriter<'_>, op: impl Into<Op>) -> Result {
    let op =
        Some(op.into()).filter(|op| op.property_at(rw, Call::CALLEE_SLOT).is_none()).ok_or("it is direct")?;
    let address = op.operands(rw).next().and_then(|callee| callee.defined_by::<AddressOf>(rw));
    let name = address.and_then(|address| address.property_at(rw, 0)).ok_or("the callee is not known")?;
    let arguments: Values = op.operand_range(rw, 0).skip(1).map(|index| op.operand(rw, index)).collect();
    let callee = op
        .block(rw)
        .and_then(|block| SymbolTable::around(rw, block)?.resolve(rw, name)?.cast::<Function>(rw));
    let fits = callee.map(|callee| callee.signature(rw)).is_some_and(|signature| {
        !signature.variadic(rw)
            && op.property(rw, "var_callee_type").is_none()
            && signature.inputs(rw).iter().copied().eq(arguments.iter().map(|argument| argument.ty(rw)))
            && signature.result(rw) == op.result_types(rw).next()
    });
    if !fits {
        return Err("no function of that signature is in reach".into());
    }
    rw.set_operand_group(op, 0, 0, &arguments);
    rw.set_property_at(op, Call::CALLEE_SLOT, name);
    Ok(())
}

//! Straightening branches. Chains of blocks cost time in their length, however many edges lead into them.

use unbraid_ir::interfaces::BranchLike;
use unbraid_ir::{
    Block, BlockPoint, Build, Definition, DialectRegistry, Edit, InsertPoint, Int, Ir, Op, Result, Use,
    Value, Values,
};
use unbraid_patterns::Rewriter;
use unbraid_patterns::matchers::{Matcher, int};

use super::{Assert, Br, Case, CondBr, Switch};
use crate::canonicalize::{attach_patterns, known_truth};
use crate::{arith, ub};

pub(super) fn register(registry: &mut DialectRegistry) {
    attach_patterns! { registry;
        #local Assert { "assert-true" erase_true_assert; }
        Br { "br-merge-blocks" merge_with_successor; "br-pass-through" bypass_empty_blocks; }
        CondBr {
            "cond-br-known" take_known_edge;
            "cond-br-pass-through" bypass_empty_blocks;
            "cond-br-one-successor" join_edges;
            "cond-br-truth" pass_truth;
            "cond-br-condition-in-successor" decide_condition;
            "cond-br-unreachable" avoid_unreachable;
        }
        Switch {
            "switch-known" take_known_case;
            "switch-needless-cases" drop_needless_cases;
            "switch-pass-through" bypass_empty_cases;
        }
    }
}

/// Where an edge leads, and what it passes.
type Target = (Block, Values);

fn target(ir: &Ir, op: Op, index: usize) -> Target {
    let operands = op.interface::<BranchLike>(ir).map(|branch| branch.operands(ir, Use { op, index }));
    (op.successor(ir, index), operands.unwrap_or_default())
}

fn redirect(rw: &mut Rewriter<'_>, op: Op, index: usize, (block, operands): &Target) {
    if let Some(&branch) = op.interface::<BranchLike>(rw) {
        branch.redirect(rw, Use { op, index }, *block, operands);
    }
}

fn replace_with_jump(rw: &mut Rewriter<'_>, op: Op, (block, operands): Target) -> Result {
    Br::build(rw, block, &operands)?;
    rw.erase_op(op);
    Ok(())
}

/// The edge into `block`, if there is just one.
fn only_edge(ir: &Ir, block: Block) -> Option<Use> {
    let mut edges = block.uses(ir);
    edges.next().filter(|_| edges.next().is_none())
}

fn erase_true_assert(rw: &mut Rewriter<'_>, op: Assert) -> Result {
    known_truth(rw, op.arg(rw)).filter(|&holds| holds).ok_or("it may fail")?;
    rw.erase_op(op);
    Ok(())
}

fn merge_with_successor(rw: &mut Rewriter<'_>, op: Br) -> Result {
    let dest = op.dest(rw);
    only_edge(rw, dest).ok_or("the successor has other predecessors")?;
    let block = op.block(rw).filter(|&block| block != dest).ok_or("the block is its own successor")?;
    let operands = op.dest_operands(rw);
    if operands.iter().any(|operand| operand.block(rw) == Some(dest)) {
        return Err("the blocks form an unreachable loop".into());
    }
    rw.erase_op(op);
    if block.is_entry(rw) || !is_lighter(rw, block, dest) {
        rw.inline_block(dest, InsertPoint::End(block), &operands);
    } else {
        take_place_of(rw, dest, block, &operands);
    }
    Ok(())
}

/// Whether moving all of `block` is much less work than moving the ops of `dest`. Always moving the lighter one
/// keeps a chain from being copied at each link. This takes time in the lighter one.
fn is_lighter(ir: &Ir, block: Block, dest: Block) -> bool {
    const MARGIN: usize = 16;
    let argument_uses = block.arguments(ir).flat_map(|argument| argument.users(ir).map(drop).chain([()]));
    let mut weight = block.ops(ir).map(drop).chain(block.uses(ir).map(drop)).chain(argument_uses);
    dest.ops(ir).skip(MARGIN).any(|_| weight.next().is_none())
}

/// Puts `dest`, whose arguments are `operands`, in the place of `block`, with the ops of that first.
fn take_place_of(rw: &mut Rewriter<'_>, dest: Block, block: Block, operands: &[Value]) {
    for (index, &operand) in operands.iter().enumerate() {
        rw.replace_all_uses_with(dest.argument(rw, index), operand);
    }
    rw.set_arguments(dest, &[]);
    let old: Values = block.arguments(rw).collect();
    let new: Values = old.iter().map(|old| rw.add_argument(dest, old.ty(rw), old.location(rw))).collect();
    for edge in block.uses(rw).collect::<Vec<_>>() {
        rw.set_successor(edge.op, edge.index, dest);
    }
    rw.move_block(dest, BlockPoint::Before(block));
    rw.inline_block(block, InsertPoint::Start(dest), &new);
}

/// The `cf.br` of a block that does nothing else, and whose arguments nothing else uses.
fn pass_through(ir: &Ir, block: Block) -> Option<Br> {
    let jump = block.first_op(ir)?.cast::<Br>(ir)?;
    block.arguments(ir).all(|argument| argument.users(ir).all(|user| user == *jump)).then_some(jump)
}

/// Where `target` ends up, one block later, if that block only passes control on.
fn step_through(ir: &Ir, (block, operands): &Target) -> Option<Target> {
    let jump = pass_through(ir, *block)?;
    let passed = |value: Value| match value.definition(ir) {
        Definition::Argument(owner, index) if owner == *block => operands[index],
        _ => value,
    };
    Some((jump.dest(ir), jump.operands(ir).map(passed).collect()))
}

/// Where `target` ends up after all the blocks that only pass control on, unless there are none or they
/// loop. Each of those is sent straight to the end as well, so that no later edge walks the chain again.
fn resolve(rw: &mut Rewriter<'_>, target: &Target) -> Option<Target> {
    let mut chain = smallvec::SmallVec::<[Br; 4]>::new();
    let mut block = target.0;
    while let Some(jump) = pass_through(rw, block) {
        // Each new link is compared with the one halfway back, which finds any loop.
        if chain.get(chain.len() / 2) == Some(&jump) {
            return None;
        }
        chain.push(jump);
        block = jump.dest(rw);
    }
    for &jump in chain.iter().rev().skip(1) {
        let end = step_through(rw, &self::target(rw, *jump, 0))?;
        redirect(rw, *jump, 0, &end);
    }
    step_through(rw, target)
}

fn bypass_empty_blocks(rw: &mut Rewriter<'_>, op: impl Into<Op>) -> Result {
    let (op, mut outcome) = (op.into(), Err("no successor merely passes control on".into()));
    for index in 0..op.successors(rw).len() {
        if pass_through(rw, op.successor(rw, index)).is_some()
            && let Some(end) = resolve(rw, &target(rw, op, index))
        {
            redirect(rw, op, index, &end);
            outcome = Ok(());
        }
    }
    outcome
}

/// The condition is a constant, or the only way here has tested it already.
fn take_known_edge(rw: &mut Rewriter<'_>, op: CondBr) -> Result {
    let condition = op.condition(rw);
    let tested = || {
        let edge = only_edge(rw, op.block(rw)?)?;
        (edge.op.cast::<CondBr>(rw)?.condition(rw) == condition).then_some(edge.index == 0)
    };
    let holds = known_truth(rw, condition).or_else(tested).ok_or("the condition is not known")?;
    replace_with_jump(rw, *op, target(rw, *op, usize::from(!holds)))
}

/// Both edges lead to one block. If nothing else does, selects can pick what differs.
fn join_edges(rw: &mut Rewriter<'_>, op: CondBr) -> Result {
    if op.true_dest(rw) != op.false_dest(rw) {
        return Err("the successors differ".into());
    }
    let ((block, mut operands), (_, others)) = (target(rw, *op, 0), target(rw, *op, 1));
    if operands != others && block.uses(rw).nth(2).is_some() {
        return Err("the operands differ, and the successor has other predecessors".into());
    }
    for (yes, no) in operands.iter_mut().zip(others).filter(|(yes, no)| **yes != *no) {
        *yes = arith::Select::build(rw, op.condition(rw), *yes, no)?.result(rw);
    }
    replace_with_jump(rw, *op, (block, operands))
}

/// The condition is passed to a block that only one of the edges leads to.
fn pass_truth(rw: &mut Rewriter<'_>, op: CondBr) -> Result {
    let condition = op.condition(rw);
    let mut outcome = Err("the condition is not passed on".into());
    for edge in 0..2 {
        let passed = op.operand_range(rw, edge + 1).filter(|&index| op.operand(rw, index) == condition);
        let passed: Vec<usize> = passed.collect();
        if !passed.is_empty() && only_edge(rw, op.successor(rw, edge)).is_some() {
            let truth = arith::Constant::of(rw, edge == 0)?.result(rw);
            passed.into_iter().for_each(|index| rw.set_operand(op, index, truth));
            outcome = Ok(());
        }
    }
    outcome
}

/// The uses of `value` by the ops directly in `block`. This takes time in the shorter of the two lists.
fn uses_in(ir: &Ir, value: Value, block: Block) -> Vec<Use> {
    let mut uses = value.uses(ir);
    if block.ops(ir).any(|_| uses.next().is_none()) {
        return value.uses(ir).filter(|place| place.op.block(ir) == Some(block)).collect();
    }
    let places = block.ops(ir).flat_map(|op| (0..op.operand_count(ir)).map(move |index| Use { op, index }));
    places.filter(|place| place.op.operand(ir, place.index) == value).collect()
}

/// The condition is used in a block that only one of the edges leads to.
fn decide_condition(rw: &mut Rewriter<'_>, op: CondBr) -> Result {
    let (condition, mut outcome) =
        (op.condition(rw), Err("no successor of its own uses the condition".into()));
    for edge in 0..2 {
        let block = op.successor(rw, edge);
        // In an unreachable loop, the block may come before the branch or define the condition anew.
        if only_edge(rw, block).is_none() || [op.block(rw), condition.block(rw)].contains(&Some(block)) {
            continue;
        }
        let places = uses_in(rw, condition, block);
        if !places.is_empty() {
            let truth = arith::Constant::of(rw, edge == 0)?.result(rw);
            places.into_iter().for_each(|place| rw.set_operand(place.op, place.index, truth));
            outcome = Ok(());
        }
    }
    outcome
}

fn avoid_unreachable(rw: &mut Rewriter<'_>, op: CondBr) -> Result {
    let dead_end = |block: Block| block.first_op(rw).is_some_and(|first| first.is::<ub::Unreachable>(rw));
    let edge = op.successors(rw).position(dead_end).ok_or("no successor is unreachable")?;
    replace_with_jump(rw, *op, target(rw, *op, 1 - edge))
}

/// The switch on the same flag that is the only way to `op`, and its edge.
fn earlier_switch(ir: &Ir, op: Switch) -> Option<(Switch, usize)> {
    let edge = only_edge(ir, op.block(ir)?)?;
    let earlier =
        edge.op.cast::<Switch>(ir).filter(|&earlier| earlier != op && earlier.flag(ir) == op.flag(ir))?;
    Some((earlier, edge.index))
}

fn case_values(ir: &Ir, op: Switch) -> impl Iterator<Item = Int> {
    op.case_values(ir)
        .and_then(|values| values.elements(ir))
        .into_iter()
        .flatten()
        .filter_map(|v| v.as_int(ir))
}

fn take_known_case(rw: &mut Rewriter<'_>, op: Switch) -> Result {
    let tested = || {
        let (earlier, edge) = earlier_switch(rw, op)?;
        earlier.case_values(rw)?.element_at(rw, edge.checked_sub(1)?)?.as_int(rw)
    };
    let edge = match int().matches(rw, op.flag(rw)).ok().or_else(tested) {
        Some(flag) => case_values(rw, op).position(|value| value == flag).map_or(0, |case| case + 1),
        None if op.successors(rw).len() == 1 => 0,
        None => return Err("the flag is not known".into()),
    };
    replace_with_jump(rw, *op, target(rw, *op, edge))
}

fn replace_switch(rw: &mut Rewriter<'_>, op: Switch, (block, operands): &Target, cases: &[Case]) -> Result {
    let new = Switch::build(rw, op.flag(rw), *block, operands, cases)?;
    rw.set_attributes(new, op.attributes(rw));
    rw.erase_op(op);
    Ok(())
}

/// Cases that do what the default does, or that an earlier switch has ruled out.
///
/// A switch that loses all its cases leaves the next one facing the same earlier switch. So that a long list of
/// cases is read once and not for each of them, this goes on down the defaults for as long as it finds work.
fn drop_needless_cases(rw: &mut Rewriter<'_>, first: Switch) -> Result {
    let earlier = earlier_switch(rw, first).filter(|&(_, edge)| edge == 0);
    let ruled_out: rustc_hash::FxHashSet<Int> =
        earlier.into_iter().flat_map(|(earlier, _)| case_values(rw, earlier)).collect();
    let (flag, mut next, mut outcome) = (first.flag(rw), Some(first), Err("every case is needed".into()));
    while let Some(op) = next {
        let (default, mut cases) = (target(rw, *op, 0), op.cases(rw));
        let count = cases.len();
        cases.retain(|case| {
            (case.dest, &case.operands) != (default.0, &default.1) && !ruled_out.contains(&case.value)
        });
        if cases.len() == count {
            break;
        }
        rw.set_insertion_point(InsertPoint::Before(*op));
        rw.set_location(op.location(rw));
        outcome = replace_switch(rw, op, &default, &cases);
        next = only_edge(rw, default.0).and_then(|_| default.0.last_op(rw)?.cast::<Switch>(rw));
        next = next.filter(|next| next.flag(rw) == flag);
    }
    outcome
}

fn bypass_empty_cases(rw: &mut Rewriter<'_>, op: Switch) -> Result {
    if op.successors(rw).all(|block| pass_through(rw, block).is_none()) {
        return Err("no successor merely passes control on".into());
    }
    let (default, mut cases) = (target(rw, *op, 0), op.cases(rw));
    let new_default = resolve(rw, &default);
    let mut changed = new_default.is_some();
    for case in &mut cases {
        if let Some(end) = resolve(rw, &(case.dest, case.operands.clone())) {
            ((case.dest, case.operands), changed) = (end, true);
        }
    }
    if !changed {
        return Err("the successors that pass control on do so in a loop".into());
    }
    replace_switch(rw, op, &new_default.unwrap_or(default), &cases)
}

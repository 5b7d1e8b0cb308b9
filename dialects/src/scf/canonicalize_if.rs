//! The patterns of `scf.if`.

use smallvec::SmallVec;
use unbraid_ir::{
    Block, BlockPoint, Build, Definition, Edit, InsertPoint, Ir, Op, Result, Type, Use, Value, Values,
};
use unbraid_patterns::Rewriter;

use super::canonicalize::{is_outside, prune_results, replace_with_block, terminator};
use super::{If, Yield};
use crate::arith;
use crate::canonicalize::known_truth;

/// Merging copies the list of results, so a long run of ifs that all keep theirs is merged in parts.
const MAX_MERGED_RESULTS: usize = 64;

/// How far into each op of an arm the condition is looked for, which keeps deep nests linear.
const MAX_SEARCHED: usize = 64;

fn is_empty(ir: &Ir, block: Block) -> bool {
    block.first_op(ir) == block.last_op(ir)
}

fn yielded(ir: &Ir, block: Option<Block>) -> Values {
    block.into_iter().flat_map(|block| terminator(ir, block).operands(ir)).collect()
}

fn arms(ir: &Ir, op: If) -> [Option<Block>; 2] {
    [Some(op.then_block(ir)), op.else_block(ir)]
}

pub(super) fn inline_known(rw: &mut Rewriter<'_>, op: If) -> Result {
    let holds = known_truth(rw, op.condition(rw)).ok_or("the condition is not a constant")?;
    match arms(rw, op)[usize::from(!holds)] {
        Some(block) => replace_with_block(rw, *op, block, &[]),
        None => rw.replace_op(op, Values::new()),
    }
}

/// A result that is an outside value on both paths needs no branch.
pub(super) fn select_results(rw: &mut Rewriter<'_>, op: If) -> Result {
    let [yes, no] = arms(rw, op).map(|arm| yielded(rw, arm));
    for (index, (yes, no)) in yes.into_iter().zip(no).enumerate() {
        if is_outside(rw, yes, *op) && is_outside(rw, no, *op) {
            let select = arith::Select::build(rw, op.condition(rw), yes, no)?;
            rw.replace_all_uses_with(op.result_at(rw, index), select.result(rw));
        }
    }
    if op.results(rw).iter().all(|result| result.is_used(rw)) {
        return Err("every result is computed in an arm".into());
    }
    prune_results(rw, op)
}

pub(super) fn drop_empty_else(rw: &mut Rewriter<'_>, op: If) -> Result {
    let empty = op.else_block(rw).filter(|&block| is_empty(rw, block) && op.result_count(rw) == 0);
    rw.erase_blocks(&[empty.ok_or("there is no needless else")?]);
    Ok(())
}

pub(super) fn swap_on_negation(rw: &mut Rewriter<'_>, op: If) -> Result {
    let condition = arith::negated(rw, op.condition(rw)).ok_or("the condition is not negated")?;
    op.else_block(rw).ok_or("there is no else")?;
    rw.set_operand(op, 0, condition);
    rw.swap_regions(op.then_region(rw), op.else_region(rw));
    Ok(())
}

/// The uses that `select` accepts, by the ops in `block` and up to `limit` ops inside each.
fn uses_in(ir: &Ir, block: Block, limit: usize, select: impl Fn(Value) -> bool) -> Vec<Use> {
    let ops = block.ops(ir).flat_map(|op| op.walk(ir).take(limit));
    let uses =
        ops.flat_map(|op| op.operands(ir).enumerate().map(move |(index, value)| (Use { op, index }, value)));
    uses.filter(|&(_, value)| select(value)).map(|(place, _)| place).collect()
}

/// Inside an arm, the condition is known. The arms are searched, since any number of ifs may share a condition.
pub(super) fn propagate_condition(rw: &mut Rewriter<'_>, op: If) -> Result {
    let (condition, mut outcome) = (op.condition(rw), Err("no arm uses the condition".into()));
    if condition.has_one_use(rw) || condition.constant(rw).is_some() {
        return outcome;
    }
    for (arm, holds) in arms(rw, op).into_iter().flatten().zip([true, false]) {
        let uses = uses_in(rw, arm, MAX_SEARCHED, |value| value == condition);
        if !uses.is_empty() {
            let truth = arith::Constant::of(rw, holds)?.result(rw);
            uses.into_iter().for_each(|place| rw.set_operand(place.op, place.index, truth));
            outcome = Ok(());
        }
    }
    outcome
}

/// Whether `second` tests the opposite of `first`, if it tests the same or the opposite and they can be merged.
fn opposite(ir: &Ir, first: If, second: If) -> Option<bool> {
    let (a, b) = (first.condition(ir), second.condition(ir));
    let related = a == b || arith::negated(ir, a) == Some(b) || arith::negated(ir, b) == Some(a);
    (related && first.result_count(ir) + second.result_count(ir) <= MAX_MERGED_RESULTS).then_some(a != b)
}

/// Merges the whole run of ifs on one condition that `op` is in, into the first.
pub(super) fn merge_adjacent(rw: &mut Rewriter<'_>, op: If) -> Result {
    let earlier = |&op: &If| op.prev(rw)?.cast::<If>(rw).filter(|&prev| opposite(rw, prev, op).is_some());
    let first = std::iter::successors(Some(op), earlier).last().unwrap_or(op);
    let mut outcome = Err("no neighbour tests the same condition".into());
    while let Some(next) = first.next(rw).and_then(|next| next.cast::<If>(rw))
        && let Some(opposite) = opposite(rw, first, next)
    {
        absorb(rw, first, next, opposite)?;
        // A decline only says that all results are needed.
        _ = prune_results(rw, first);
        outcome = Ok(());
    }
    outcome
}

fn absorb(rw: &mut Rewriter<'_>, first: If, second: If, opposite: bool) -> Result {
    let mut sources = arms(rw, second);
    sources.rotate_left(usize::from(opposite));
    if first.else_block(rw).is_none() && sources[1].is_some() {
        let block = rw.create_block(BlockPoint::End(first.else_region(rw)), &[]);
        rw.at(InsertPoint::End(block), |rw| Yield::build(rw, &[]))?;
    }
    for (target, source) in arms(rw, first).into_iter().zip(sources) {
        let Some((target, source)) = target.zip(source) else { continue };
        let (end, mut values) = (terminator(rw, target), yielded(rw, Some(target)));
        let searched = if values.is_empty() { 0 } else { usize::MAX };
        for place in uses_in(rw, source, searched, |value| value.defining_op(rw) == Some(*first)) {
            if let Definition::Result(_, index) = place.op.operand(rw, place.index).definition(rw) {
                rw.set_operand(place.op, place.index, values[index]);
            }
        }
        values.extend(yielded(rw, Some(source)));
        rw.erase_op(terminator(rw, source));
        rw.inline_block(source, InsertPoint::Before(end), &[]);
        rw.set_operands(end, &values);
    }
    let types: SmallVec<[Type; 4]> = second.result_types(rw).collect();
    let results = rw.add_results(first, &types);
    rw.replace_op(second, results)
}

/// `if a { if b { .. } }`, where both elses do nothing but yield the same.
pub(super) fn merge_nested(rw: &mut Rewriter<'_>, outer: If) -> Result {
    let (block, end) = (outer.then_block(rw), terminator(rw, outer.then_block(rw)));
    let inner =
        block.first_op(rw).filter(|first| first.next(rw) == Some(end)).and_then(|op: Op| op.cast::<If>(rw));
    let inner = inner.ok_or("the first arm is not just another if")?;
    if [outer, inner].iter().filter_map(|op| op.else_block(rw)).any(|block| !is_empty(rw, block)) {
        return Err("an else does something".into());
    }
    let inner_else = yielded(rw, inner.else_block(rw));
    let otherwise = |value: Value| match value.definition(rw) {
        Definition::Result(op, index) if op == *inner => inner_else[index],
        _ => value,
    };
    if !end.operands(rw).map(otherwise).eq(yielded(rw, outer.else_block(rw))) {
        return Err("the elses yield different values".into());
    }
    // The inner condition may be poison where the outer one is false, and an `andi` would pass that on.
    let (first, second) = (outer.condition(rw), inner.condition(rw));
    let both = arith::Select::build(rw, first, second, first)?;
    rw.set_operand(outer, 0, both.result(rw));
    replace_with_block(rw, *inner, inner.then_block(rw), &[])
}

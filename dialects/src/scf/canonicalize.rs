//! The table of `scf`'s patterns, the edits that they share, and the patterns that suit several ops.
//!
//! Ops lose results and operands in place, so the cost of a rewrite does not depend on what is nested in them.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use unbraid_ir::interfaces::FunctionLike;
use unbraid_ir::{
    Block, BlockPoint, Build, DialectRegistry, Edit, InsertPoint, Ir, Op, Result, Type, Value, Values,
};
use unbraid_patterns::Rewriter;
use unbraid_patterns::matchers::{Matcher, int};

use super::{
    ExecuteRegion, For, Forall, If, IndexSwitch, Parallel, While, Yield, canonicalize_if as branch,
    canonicalize_loops as loops, parallel,
};
use crate::canonicalize::attach_patterns;
use crate::cf;

pub(super) fn register(registry: &mut DialectRegistry) {
    attach_patterns! { registry;
        If {
            "if-known" branch::inline_known;
            "if-results" prune_results;
            "if-to-select" branch::select_results;
            "if-empty-else" branch::drop_empty_else;
            "if-negated" branch::swap_on_negation;
            "if-truth" branch::propagate_condition;
            "if-adjacent" branch::merge_adjacent;
            "if-nested" branch::merge_nested;
        }
        For { "for-few-trips" loops::unwrap_for; "for-carried" loops::prune_for; }
        While {
            "while-false" loops::unwrap_while;
            "while-results" loops::prune_while_outputs;
            "while-carried" loops::prune_while;
            "while-truth" loops::propagate_while_condition;
        }
        Parallel { "parallel-few-trips" parallel::shrink_parallel; }
        Forall { "forall-ranges" parallel::shrink_forall; }
        IndexSwitch { "index-switch-known" inline_known_case; "index-switch-results" prune_results; }
        ExecuteRegion { "execute-region-inline" inline_region; "execute-region-results" prune_results; }
    }
}

/// For each of a list of values, whether it stays.
pub(super) type Keep = SmallVec<[bool; 16]>;

/// Those of `values` that stay. `keep` is about the last of them, and all before those stay.
fn kept(values: impl ExactSizeIterator<Item = Value>, keep: &[bool]) -> Values {
    let keep = std::iter::repeat_n(&true, values.len() - keep.len()).chain(keep);
    values.zip(keep).filter(|&(_, &keep)| keep).map(|(value, _)| value).collect()
}

pub(super) fn keep_operands(rw: &mut Rewriter<'_>, op: Op, keep: &[bool]) {
    let counts = std::iter::repeat_n(&true, op.operand_count(rw) - keep.len()).chain(keep);
    let counts: SmallVec<[u32; 16]> = counts.map(|&keep| keep.into()).collect();
    rw.expand_operands(op, &kept(op.operands(rw), keep), &counts);
}

pub(super) fn keep_results(rw: &mut Rewriter<'_>, op: Op, keep: &[bool]) {
    rw.set_results(op, &kept(op.results(rw), keep));
}

pub(super) fn keep_arguments(rw: &mut Rewriter<'_>, block: Block, keep: &[bool]) {
    rw.set_arguments(block, &kept(block.arguments(rw), keep));
}

pub(crate) fn terminator(ir: &Ir, block: Block) -> Op {
    block.last_op(ir).expect("a block of an `scf` op ends in a terminator")
}

/// Whether `value`, which the terminator of one of `op`'s blocks can see, comes from outside `op`.
pub(super) fn is_outside(ir: &Ir, value: Value, op: Op) -> bool {
    value.block(ir).and_then(|block| block.parent_op(ir)) != Some(op)
}

/// Finds, for each position in turn, the first one that had the same key.
pub(super) struct Firsts<K>(Option<FxHashMap<K, usize>>);

impl<K: Hash + Eq> Firsts<K> {
    pub(super) fn among(count: usize) -> Self {
        Self((count > 1).then(FxHashMap::default))
    }

    pub(super) fn before(&mut self, position: usize, key: K) -> Option<usize> {
        Some(*self.0.as_mut()?.entry(key).or_insert(position)).filter(|&first| first != position)
    }
}

/// Checks that the effects in `block` would stay in order where `op` is. The ops of a graph have no order.
pub(super) fn check_order_is_kept(ir: &Ir, op: Op, block: Block) -> Result {
    let is_in_graph = op.parent_region(ir).is_some_and(|region| region.is_graph(ir));
    if is_in_graph && block.ops(ir).any(|inner| !inner.effects(ir).is_none()) {
        return Err("the region around it may be a graph, where its effects would have no order".into());
    }
    Ok(())
}

/// Replaces `op` with the ops of its `block`, and its results with the last operands of that block's terminator.
pub(crate) fn replace_with_block(rw: &mut Rewriter<'_>, op: Op, block: Block, arguments: &[Value]) -> Result {
    let end = terminator(rw, block);
    check_order_is_kept(rw, op, block)?;
    rw.inline_block(block, InsertPoint::Before(op), arguments);
    let results: Values = end.operands(rw).skip(end.operand_count(rw) - op.result_count(rw)).collect();
    rw.erase_op(end);
    rw.replace_op(op, results)
}

fn yields(ir: &Ir, op: Op) -> SmallVec<[Op; 2]> {
    let blocks = op.regions(ir).flat_map(|region| region.blocks(ir));
    let leaves = |last: &Op| last.name(ir).dialect() == op.name(ir).dialect();
    blocks.filter_map(|block| block.last_op(ir)).filter(leaves).collect()
}

/// Drops the results that are unused, that repeat an earlier one, or that are one outside value on all paths.
pub(crate) fn prune_results(rw: &mut Rewriter<'_>, op: impl Into<Op>) -> Result {
    let op = op.into();
    let count = op.result_count(rw);
    let yields = if count == 0 { SmallVec::new() } else { yields(rw, op) };
    let (mut keep, mut firsts) = (Keep::new(), Firsts::among(count));
    for index in 0..count {
        let result = op.result_at(rw, index);
        let sources: Values = yields.iter().map(|end| end.operand(rw, index)).collect();
        let always =
            |&first: &Value| sources.iter().all(|&source| source == first) && is_outside(rw, first, op);
        let same = sources.first().copied().filter(always).or_else(|| {
            let first = result.is_used(rw).then(|| firsts.before(index, (result.ty(rw), sources)))??;
            Some(op.result_at(rw, first))
        });
        same.into_iter().for_each(|same| rw.replace_all_uses_with(result, same));
        keep.push(result.is_used(rw));
    }
    if !keep.contains(&false) {
        return Err("every result is needed".into());
    }
    yields.iter().for_each(|&end| keep_operands(rw, end, &keep));
    keep_results(rw, op, &keep);
    Ok(())
}

fn inline_known_case(rw: &mut Rewriter<'_>, op: IndexSwitch) -> Result {
    let (flag, cases) = (int().matches(rw, op.arg(rw)), op.cases(rw));
    let region = match flag {
        _ if cases.is_empty() => 0,
        flag => flag.map(|flag| cases.iter().position(|&case| flag == case).map_or(0, |case| case + 1))?,
    };
    let block = Op::region(*op, rw, region).entry(rw).ok_or("the region is empty")?;
    replace_with_block(rw, *op, block, &[])
}

/// Splits the block of `op` just before it, by moving the shorter part, and returns the first part and the second.
fn split_before(rw: &mut Rewriter<'_>, op: Op) -> (Block, Block) {
    let (point, mut ends) = (InsertPoint::Before(op), (Some(op), Some(op)));
    while let (Some(earlier), Some(later)) = ends {
        ends = (earlier.prev(rw), later.next(rw));
    }
    let block = point.block(rw);
    if ends.0.is_none() { (rw.split_block_front(point), block) } else { (block, rw.split_block(point)) }
}

fn inline_region(rw: &mut Rewriter<'_>, op: ExecuteRegion) -> Result {
    let region = op.region(rw);
    let entry = region.entry(rw).filter(|_| !op.no_inline(rw)).ok_or("it is marked `no_inline`")?;
    if region.only_block(rw).is_some() && terminator(rw, entry).is::<Yield>(rw) {
        return replace_with_block(rw, *op, entry, &[]);
    }
    let takes_blocks =
        |parent: &Op| parent.is::<ExecuteRegion>(rw) || parent.interface::<FunctionLike>(rw).is_some();
    op.parent_op(rw).filter(takes_blocks).ok_or("the region around it cannot take more blocks")?;
    let (head, tail) = split_before(rw, *op);
    for end in yields(rw, *op) {
        let operands: Values = end.operands(rw).collect();
        rw.at(InsertPoint::Before(end), |rw| cf::Br::build(rw, tail, &operands))?;
        rw.erase_op(end);
    }
    rw.inline_region(region, BlockPoint::Before(tail));
    rw.at(InsertPoint::End(head), |rw| cf::Br::build(rw, entry, &[]))?;
    let (types, location): (SmallVec<[Type; 4]>, _) = (op.result_types(rw).collect(), op.location(rw));
    let arguments: Values = types.into_iter().map(|ty| rw.add_argument(tail, ty, location)).collect();
    rw.replace_op(op, arguments)
}

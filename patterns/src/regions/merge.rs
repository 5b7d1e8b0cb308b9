//! Merging blocks that do the same. Where they take different values from outside, the block that stays
//! gets an argument, and each edge passes the value that its own block took.
//!
//! A merge can make the predecessors of its blocks alike, so each round looks only at those, and each round changes
//! a branch once, however many of its edges move.

use rustc_hash::FxHashMap;
use unbraid_ir::interfaces::BranchLike;
use unbraid_ir::{Block, Edit, Ir, Op, Region, SideTable, Use, Value};

use super::keeps_its_values;
use crate::shape::Shape;

/// A merge may add this many arguments, and [`ARGUMENTS_PER_OP`] for each op that it saves. What is passed on
/// becomes a difference between the predecessors, so without a bound a ladder would double them at each rung.
const FREE_ARGUMENTS: usize = 8;
const ARGUMENTS_PER_OP: usize = 2;

/// For a block that is merged: the one that stays, and what its edges pass in addition.
type Moves = SideTable<Block, (Block, Vec<Value>)>;

struct Member {
    block: Block,
    /// Where it uses values from outside.
    outer: Vec<Use>,
}

impl Member {
    fn value(&self, ir: &Ir, position: usize) -> Value {
        self.outer[position].op.operand(ir, self.outer[position].index)
    }
}

pub(super) fn merge_equal_blocks(ir: &mut Ir, region: Region) {
    let mut candidates: Vec<Block> = region.blocks(ir).collect();
    while !candidates.is_empty() {
        let (mut moves, mut groups) = (Moves::new(), alike(ir, &candidates));
        groups.retain(|group| group.len() > 1 && plan(ir, group, &mut moves));
        let mut listed = SideTable::new();
        let edges = groups.iter().flatten().flat_map(|member| member.block.uses(ir));
        let branches: Vec<Op> =
            edges.map(|edge| edge.op).filter(|&op| listed.insert(op, ()).is_none()).collect();
        branches.iter().for_each(|&branch| redirect(ir, branch, &moves));
        let merged: Vec<Block> =
            groups.iter().flat_map(|group| &group[1..]).map(|member| member.block).collect();
        ir.erase_blocks(&merged);
        candidates = branches.iter().filter(|op| op.is_live(ir)).filter_map(|op| op.block(ir)).collect();
    }
}

/// Those of `blocks` that can be merged, grouped by what they do.
fn alike(ir: &Ir, blocks: &[Block]) -> Vec<Vec<Member>> {
    let (mut groups, mut by_shape) = (Vec::<Vec<Member>>::new(), FxHashMap::default());
    for &block in blocks.iter().filter(|&&block| !block.is_entry(ir) && can_merge(ir, block)) {
        let Shape { tokens, outer, .. } = Shape::of_block(ir, block);
        let group = *by_shape.entry(tokens).or_insert(groups.len());
        groups.resize_with(groups.len().max(group + 1), Vec::new);
        groups[group].push(Member { block, outer });
    }
    groups
}

fn can_merge(ir: &Ir, block: Block) -> bool {
    let plain_edge = |edge: Use| {
        edge.op.interface::<BranchLike>(ir).is_some()
            && edge.op.result_count(ir) == 0
            && edge.op.block(ir) != Some(block)
    };
    block.ops(ir).all(|op| op.regions(ir).len() == 0)
        && block.uses(ir).all(plain_edge)
        && keeps_its_values(ir, block)
}

/// Makes the first of `group` do for all, and notes where their edges go. It returns false if that is not worth it.
fn plan(ir: &mut Ir, group: &[Member], moves: &mut Moves) -> bool {
    let leader = &group[0];
    // The places where the members take the same values as at an earlier place share its argument.
    let (mut columns, mut firsts, mut places) = (FxHashMap::default(), Vec::new(), Vec::new());
    for position in 0..leader.outer.len() {
        let column: Vec<Value> = group.iter().map(|member| member.value(ir, position)).collect();
        if column.iter().any(|&value| value != column[0]) {
            let argument = *columns.entry(column).or_insert(firsts.len());
            firsts.resize(firsts.len().max(argument + 1), position);
            places.push((leader.outer[position], argument));
        }
    }
    if firsts.len() > FREE_ARGUMENTS + ARGUMENTS_PER_OP * leader.block.ops(ir).count() {
        return false;
    }
    let passed =
        |member: &Member| firsts.iter().map(|&position| member.value(ir, position)).collect::<Vec<_>>();
    group.iter().for_each(|member| _ = moves.insert(member.block, (leader.block, passed(member))));
    let own = passed(leader);
    let arguments: Vec<Value> =
        own.into_iter().map(|old| ir.add_argument(leader.block, old.ty(ir), old.location(ir))).collect();
    places
        .into_iter()
        .for_each(|(place, argument)| ir.set_operand(place.op, place.index, arguments[argument]));
    true
}

fn redirect(ir: &mut Ir, op: Op, moves: &Moves) {
    let Some(&branch) = op.interface::<BranchLike>(ir) else { return };
    let mut targets = branch.targets(ir, op);
    for (block, operands) in &mut targets {
        if let Some((leader, added)) = moves.get(*block) {
            *block = *leader;
            operands.extend_from_slice(added);
        }
    }
    branch.set_targets(ir, op, &targets);
}

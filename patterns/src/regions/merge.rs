//! Merging blocks that do the same. Where they take different values from outside, the block that stays
//! gets an argument, and each edge passes the value that its own block took.

use rustc_hash::FxHashMap;
use unbraid_ir::interfaces::BranchLike;
use unbraid_ir::{Block, Edit, Ir, Region, Use, Value};

use super::keeps_its_values;
use crate::shape::Shape;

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
    let (mut groups, mut by_shape) = (Vec::<Vec<Member>>::new(), FxHashMap::default());
    for block in region.blocks(ir).skip(1).filter(|&block| can_merge(ir, block)) {
        let Shape { tokens, outer, .. } = Shape::of_block(ir, block);
        let group = *by_shape.entry(tokens).or_insert(groups.len());
        groups.resize_with(groups.len().max(group + 1), Vec::new);
        groups[group].push(Member { block, outer });
    }
    // A merge gives branches new operands, so a group that holds one of them waits for the next run.
    let mut rewired = unbraid_ir::SideTable::new();
    for group in groups.iter().filter(|group| group.len() > 1) {
        if !group.iter().any(|member| rewired.contains(member.block)) {
            group.iter().flat_map(|member| member.block.predecessors(ir)).for_each(|block| {
                rewired.insert(block, ());
            });
            merge(ir, group);
        }
    }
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

fn merge(ir: &mut Ir, group: &[Member]) {
    let leader = &group[0];
    let differs = |&position: &usize| {
        group.iter().any(|member| member.value(ir, position) != leader.value(ir, position))
    };
    let differing: Vec<usize> = (0..leader.outer.len()).filter(differs).collect();
    for member in group.iter().filter(|_| !differing.is_empty()) {
        let extra: Vec<Value> = differing.iter().map(|&position| member.value(ir, position)).collect();
        for edge in member.block.uses(ir).collect::<Vec<_>>() {
            if let Some(&branch) = edge.op.interface::<BranchLike>(ir) {
                let mut operands = branch.operands(ir, edge);
                operands.extend_from_slice(&extra);
                branch.redirect(ir, edge, member.block, &operands);
            }
        }
    }
    for position in differing {
        let (old, place) = (leader.value(ir, position), leader.outer[position]);
        let argument = ir.add_argument(leader.block, old.ty(ir), old.location(ir));
        ir.set_operand(place.op, place.index, argument);
    }
    for member in &group[1..] {
        for edge in member.block.uses(ir).collect::<Vec<_>>() {
            ir.set_successor(edge.op, edge.index, leader.block);
        }
        ir.erase_blocks(&[member.block]);
    }
}

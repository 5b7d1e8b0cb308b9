//! Simplifying the control flow of one region, in time linear in its own ops: those nested deeper do not count.

mod liveness;
mod merge;

use unbraid_ir::{Block, Edit, Ir, Region, SideTable, Value};

/// What the greedy driver does to a region of several blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "GreedySimplifyRegionLevel")]
pub enum RegionSimplification {
    /// Nothing.
    Disabled,
    /// It erases unreachable blocks, dead block arguments, and ops that only feed those.
    #[default]
    Normal,
    /// It also merges blocks that do the same, with new arguments for the values that they differ in.
    Aggressive,
}

pub(crate) fn simplify(ir: &mut Ir, region: Region, merge_blocks: bool) {
    if region.entry(ir) == region.last_block(ir) {
        return;
    }
    erase_unreachable_blocks(ir, region);
    liveness::erase_dead_arguments(ir, region);
    if merge_blocks {
        merge::merge_equal_blocks(ir, region);
    }
}

fn erase_unreachable_blocks(ir: &mut Ir, region: Region) {
    let (mut reached, mut pending) = (SideTable::new(), Vec::from_iter(region.entry(ir)));
    while let Some(block) = pending.pop() {
        if reached.insert(block, ()).is_none() {
            pending.extend(block.successors(ir));
        }
    }
    let unreachable: Vec<Block> = region.blocks(ir).filter(|&block| !reached.contains(block)).collect();
    ir.erase_blocks(&unreachable);
}

/// Erases `block` if nothing branches to it and no other block uses its values. This is the common way
/// to be unreachable, and finding it needs no look at the rest of the region.
pub(crate) fn erase_if_orphaned(ir: &mut Ir, block: Block) {
    if block.is_live(ir) && !block.is_used(ir) && !block.is_entry(ir) && keeps_its_values(ir, block) {
        ir.erase_blocks(&[block]);
    }
}

/// Whether the values that `block` defines are used only by the ops directly in it.
fn keeps_its_values(ir: &Ir, block: Block) -> bool {
    let stays = |value: Value| value.users(ir).all(|user| user.block(ir) == Some(block));
    block.arguments(ir).chain(block.ops(ir).flat_map(|op| op.results(ir))).all(stays)
}

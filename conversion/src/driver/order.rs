//! The order of the walk: ops in pre-order, and blocks in reverse post-order, then the unreachable ones.
//!
//! It is fixed before any pattern runs, so each op keeps its turn wherever a pattern moves it.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use unbraid_ir::{Block, Ir, Op, Region};

use super::Driver;
use crate::mapping::Settled;

#[derive(Clone, Copy)]
pub(super) enum Work {
    Op(Op),
    /// A block that no branch may lead the driver to.
    Unreachable(Block),
}

pub(super) struct Order {
    pub(super) ops: Vec<Op>,
    /// The unreachable blocks, each with the number of ops that come before it.
    pub(super) unreachable: Vec<(usize, Block)>,
}

impl Driver<'_> {
    /// `root` and all that it holds, in the order of the walk. `add` lists an op that holds no regions, or the
    /// ops that it puts in its place.
    #[inline(always)]
    pub(super) fn list(&mut self, root: Op, mut add: impl FnMut(&mut Self, Op, &mut Vec<Op>)) -> Order {
        // On the stack, an op stands for the rest of its block too.
        let first =
            |ir: &Ir, block: Block, stack: &mut Vec<Work>| stack.extend(block.first_op(ir).map(Work::Op));
        let mut order = Order { ops: vec![root], unreachable: Vec::new() };
        self.enter(root, first);
        while let Some(work) = self.search.work.pop() {
            let start = match work {
                Work::Op(start) => start,
                Work::Unreachable(block) => {
                    order.unreachable.push((order.ops.len(), block));
                    continue;
                }
            };
            let mut next = Some(start);
            while let Some(op) = next {
                op.prefetch(self.ir);
                next = op.next(self.ir);
                if op.regions(self.ir).len() == 0 {
                    add(self, op, &mut order.ops);
                } else {
                    order.ops.push(op);
                    self.search.work.extend(next.take().map(Work::Op));
                    self.enter(op, first);
                }
            }
        }
        order
    }

    /// Puts what `op` holds on the stack, unless that is legal with it or was made legal on request.
    #[inline]
    pub(super) fn enter(&mut self, op: Op, push_block: PushBlock) {
        if op.regions(self.ir).len() == 0 || self.idle(op).is_recursively_legal(op) {
            return;
        }
        let (work, mapping) = (&mut self.search.work, &self.state.mapping);
        let regions =
            op.regions(self.ir).rev().filter(|&region| !mapping.is_settled(Settled::Region(region)));
        regions.for_each(|region| push_region(self.ir, region, work, push_block));
    }
}

/// Puts what stands for the ops of a block on the stack.
type PushBlock = fn(&Ir, Block, &mut Vec<Work>);

/// Puts the ops of `block` on the stack, the first on top.
pub(super) fn push_ops(ir: &Ir, block: Block, work: &mut Vec<Work>) {
    work.extend(std::iter::successors(block.last_op(ir), |op| op.prev(ir)).map(Work::Op));
}

/// Puts the blocks of `region` on the stack, the first on top.
pub(super) fn push_region(ir: &Ir, region: Region, work: &mut Vec<Work>, push_block: PushBlock) {
    let (blocks, reachable) = order_blocks(ir, region);
    blocks.iter().rev().for_each(|&block| push_block(ir, block, work));
    work.extend(blocks[reachable..].iter().rev().copied().map(Work::Unreachable));
}

/// The blocks of `region`, each after those that dominate it, and the number of them that are reachable.
fn order_blocks(ir: &Ir, region: Region) -> (SmallVec<[Block; 1]>, usize) {
    if let Some(block) = region.only_block(ir) {
        return ([block].into(), 1);
    }
    let mut blocks = region.reverse_post_order(ir);
    let reachable = blocks.len();
    if reachable != region.blocks(ir).count() {
        let seen: FxHashSet<Block> = blocks.iter().copied().collect();
        blocks.extend(region.blocks(ir).filter(|block| !seen.contains(block)));
    }
    (blocks.into(), reachable)
}

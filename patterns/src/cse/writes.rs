//! Whether memory may be written on the way to a block or a region. No op is searched twice.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use unbraid_ir::interfaces::{RegionFlow, RegionPoint};
use unbraid_ir::{Block, DominanceFrontiers, DominatorTree, Ir, Op, Region, SideTable, Traits};

/// For the ops with regions that have been searched, whether they may write.
#[derive(Default)]
pub(super) struct Writes(SideTable<Op, bool>);

impl Writes {
    fn may_write(&mut self, ir: &Ir, root: Op) -> bool {
        if !root.has(ir, Traits::RECURSIVE_EFFECTS) {
            return root.own_effects(ir).may_write();
        }
        let mut walk = root.walk(ir);
        while let Some(op) = walk.next() {
            let known = self.0.get(op).copied();
            if known.is_some() || !op.has(ir, Traits::RECURSIVE_EFFECTS) {
                walk.skip_regions();
            } else {
                self.0.insert(op, false);
            }
            if known.unwrap_or_else(|| op.own_effects(ir).may_write()) {
                for around in op.ancestors(ir) {
                    let was_known = self.0.insert(around, true) == Some(true) && around != op;
                    if was_known || around == root {
                        break;
                    }
                }
            }
        }
        self.0.get(root) == Some(&true)
    }

    /// For each region of `op`, whether a write may come between the start of `op` and the region's.
    pub(super) fn before_regions(&mut self, ir: &Ir, op: Op) -> Vec<bool> {
        let count = op.regions(ir).len();
        let is_plain = op.has(ir, Traits::RECURSIVE_EFFECTS) && !op.own_effects(ir).may_write();
        let writes = !is_plain || self.may_write(ir, op);
        let Some(flow) = op.interface::<RegionFlow>(ir).filter(|_| is_plain && writes) else {
            return vec![writes; count];
        };
        let mut follows_region = vec![false; count];
        for target in (0..count).flat_map(|index| flow.successors(ir, op, RegionPoint::Region(index))) {
            if let RegionPoint::Region(index) = target {
                follows_region[index] = true;
            }
        }
        follows_region
    }
}

/// A region of several blocks.
pub(super) struct Blocks {
    pub(super) tree: DominatorTree,
    /// Where a path with a write meets another.
    joins: OnceCell<FxHashSet<Block>>,
}

impl Blocks {
    pub(super) fn new(ir: &Ir, region: Region) -> Self {
        Self { tree: DominatorTree::new(ir, region), joins: OnceCell::new() }
    }

    /// Whether a write may come between the end of the dominator of `block` and its start.
    pub(super) fn is_join_after_write(&self, ir: &Ir, block: Block, writes: &mut Writes) -> bool {
        let find_joins = || {
            let mut writing = self.tree.pre_order();
            writing.retain(|block| block.ops(ir).any(|op| writes.may_write(ir, op)));
            DominanceFrontiers::new(ir, self.tree.clone()).iterated(writing, |_| true).into_iter().collect()
        };
        block.uses(ir).nth(1).is_some() && self.joins.get_or_init(find_joins).contains(&block)
    }
}

//! Dominance across nested regions.

mod frontiers;
mod tree;

use rustc_hash::FxHashMap;

use crate::{Block, Definition, Ir, Op, Region, SideTable, Value};

pub use self::frontiers::DominanceFrontiers;
pub use self::tree::DominatorTree;

/// Answers questions of dominance, and works out what it needs for each region or block once.
///
/// Make a new one after moving ops or changing branches. Ops that are new since are handled.
#[derive(Debug, Default)]
#[doc(alias = "DominanceInfo")]
pub struct Dominance {
    trees: FxHashMap<Region, DominatorTree>,
    /// The blocks whose ops are in `positions`.
    numbered: SideTable<Block, ()>,
    positions: SideTable<Op, u32>,
}

impl Dominance {
    /// One that has worked out nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether `b` can only be reached through `a`. It may be `a`, or be nested deeper.
    pub fn dominates(&mut self, ir: &Ir, a: Block, b: Block) -> bool {
        let Some(region) = a.region(ir) else { return a == b };
        let mut around = std::iter::successors(Some(b), |block| block.parent_op(ir)?.block(ir));
        around.find(|block| block.region(ir) == Some(region)).is_some_and(|b| {
            a == b
                || self.trees.entry(region).or_insert_with(|| DominatorTree::new(ir, region)).dominates(a, b)
        })
    }

    /// Whether `a` has always run to its end before `b` starts, so that `b` may use its results.
    /// In a graph region that is so for any two ops.
    #[doc(alias = "properlyDominates")]
    pub fn op_dominates(&mut self, ir: &Ir, a: Op, b: Op) -> bool {
        let Some(block) = a.block(ir) else { return false };
        match b.ancestors(ir).find(|op| op.parent_region(ir) == block.region(ir)) {
            Some(b) if b.block(ir) == Some(block) => {
                block.region(ir).is_some_and(|region| region.is_graph(ir)) || self.is_before(ir, block, a, b)
            }
            Some(b) => b.block(ir).is_some_and(|other| self.dominates(ir, block, other)),
            None => false,
        }
    }

    /// Whether the definition of `value` allows `user` to use it.
    pub fn value_dominates(&mut self, ir: &Ir, value: Value, user: Op) -> bool {
        match value.definition(ir) {
            Definition::Result(op, _) => self.op_dominates(ir, op, user),
            Definition::Argument(block, _) => {
                user.block(ir).is_some_and(|other| self.dominates(ir, block, other))
            }
            Definition::Detached => false,
        }
    }

    fn is_before(&mut self, ir: &Ir, block: Block, a: Op, b: Op) -> bool {
        if self.numbered.insert(block, ()).is_none() {
            block.ops(ir).zip(0..).for_each(|(op, position)| _ = self.positions.insert(op, position));
        }
        match self.positions.get(a).zip(self.positions.get(b)) {
            Some((a, b)) => a < b,
            None => a.is_before(ir, b),
        }
    }
}

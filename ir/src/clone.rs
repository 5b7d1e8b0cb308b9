//! Copying ops and regions. Ops are made in pre-order, and a use may come before its definition.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Block, BlockPoint, Edit, Ir, Op, OpState, Region, Value, Values};

/// What stands for each value and block in a copy.
///
/// Before cloning, map the outside values and blocks that the copy should refer to differently.
/// Afterwards it also holds the copy of everything that was cloned.
#[derive(Clone, Debug, Default)]
#[doc(alias = "IRMapping")]
pub struct Mapping {
    values: FxHashMap<Value, Value>,
    blocks: FxHashMap<Block, Block>,
}

impl Mapping {
    /// A mapping in which everything stands for itself.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets `to` stand for `from`.
    pub fn map_value(&mut self, from: Value, to: Value) {
        self.values.insert(from, to);
    }

    /// Lets `to` stand for `from`.
    pub fn map_block(&mut self, from: Block, to: Block) {
        self.blocks.insert(from, to);
    }

    /// What stands for `value`: itself, unless it is mapped.
    #[doc(alias = "lookupOrDefault")]
    pub fn value(&self, value: Value) -> Value {
        self.values.get(&value).copied().unwrap_or(value)
    }

    /// What stands for `block`: itself, unless it is mapped.
    pub fn block(&self, block: Block) -> Block {
        self.blocks.get(&block).copied().unwrap_or(block)
    }
}

impl Ir {
    /// Copies `op` into `block` after `prev`.
    pub(crate) fn copy_op(&mut self, op: Op, block: Block, prev: u32, mapping: &mut Mapping) -> Op {
        // Listing the originals first lets the copy go inside them.
        let inner: Vec<Op> = op.walk(self).skip(1).collect();
        let copy = self.copy_shell(op, block, prev, mapping);
        self.copy_contents(&inner, mapping, vec![(op, copy)]);
        copy
    }

    pub(crate) fn copy_region(&mut self, region: Region, point: BlockPoint, mapping: &mut Mapping) {
        let inner: Vec<Op> =
            region.blocks(self).flat_map(|b| b.ops(self)).flat_map(|op| op.walk(self)).collect();
        self.copy_blocks(region, point, mapping);
        self.copy_contents(&inner, mapping, Vec::new());
    }

    fn copy_contents(&mut self, originals: &[Op], mapping: &mut Mapping, mut copies: Vec<(Op, Op)>) {
        for &op in originals {
            let block = mapping.block(Block::at(self, op.data(self).block_index()));
            copies.push((op, self.copy_shell(op, block, block.data(self).last, mapping)));
        }
        // Only now does every definition have its copy.
        for (op, copy) in copies {
            let operands: Values = op.operands(self).map(|value| mapping.value(value)).collect();
            self.set_operands(copy, &operands);
        }
    }

    /// Copies `op` with its blocks, but not their ops.
    fn copy_shell(&mut self, op: Op, block: Block, prev: u32, mapping: &mut Mapping) -> Op {
        let operands: Values = op.operands(self).map(|value| mapping.value(value)).collect();
        let successors: SmallVec<[_; 2]> = op.successors(self).map(|block| mapping.block(block)).collect();
        let types: SmallVec<[_; 4]> = op.result_types(self).collect();
        let properties: SmallVec<[_; 4]> = op.properties(self).collect();
        let regions = op.regions(self).len();
        let state = OpState::new(op.name(self))
            .operands(&operands)
            .results(&types)
            .properties(&properties)
            .attributes(op.attributes(self))
            .successors(&successors)
            .empty_regions(regions);
        let copy = self.insert_op(&state, op.location(self), Some(block), prev);
        mapping.values.extend(op.results(self).zip(copy.results(self)));
        for position in 0..regions {
            self.copy_blocks(
                op.region(self, position),
                BlockPoint::End(copy.region(self, position)),
                mapping,
            );
        }
        copy
    }

    fn copy_blocks(&mut self, region: Region, point: BlockPoint, mapping: &mut Mapping) {
        let (target, mut prev) = point.resolve(self);
        for block in region.blocks(self).collect::<SmallVec<[_; 4]>>() {
            let arguments: SmallVec<[_; 4]> =
                block.arguments(self).map(|a| (a.ty(self), a.location(self))).collect();
            let copy = self.insert_block(self.regions.arena_of(target), target, prev, arguments.into_iter());
            mapping.values.extend(block.arguments(self).zip(copy.arguments(self)));
            mapping.map_block(block, copy);
            prev = copy.index();
        }
    }
}

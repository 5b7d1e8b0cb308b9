//! Reading blocks and regions.

use super::checked;
use super::items::{Items, indexed, linked};
use crate::storage::pool::NONE;
use crate::{Block, Ir, Op, Region, Traits, Type, Use, Value};

impl Block {
    /// The number of arguments.
    #[inline]
    #[track_caller]
    pub fn argument_count(self, ir: &Ir) -> usize {
        ir.defined_len(self.data(ir).arguments) as usize
    }

    /// The argument at `index`, which must be in range.
    #[inline]
    #[track_caller]
    pub fn argument(self, ir: &Ir, index: usize) -> Value {
        let arguments = self.data(ir).arguments;
        Value::at(ir, ir.defined_at(arguments, checked("argument", index, ir.defined_len(arguments))))
    }

    /// Its arguments.
    #[inline]
    #[track_caller]
    pub fn arguments(self, ir: &Ir) -> impl Items<Value> + use<'_> {
        let arguments = self.data(ir).arguments;
        indexed(0..ir.defined_len(arguments), move |position| {
            Value::at(ir, ir.defined_at(arguments, position))
        })
    }

    /// The types of its arguments.
    #[inline]
    #[track_caller]
    pub fn argument_types(self, ir: &Ir) -> impl Items<Type> + use<'_> {
        let arguments = self.data(ir).arguments;
        indexed(0..ir.defined_len(arguments), move |position| {
            ir.value_at(ir.defined_at(arguments, position)).ty
        })
    }

    /// Its ops, in order. To edit as you go, step with [`Op::next`] instead.
    #[inline]
    #[track_caller]
    pub fn ops(self, ir: &Ir) -> impl Iterator<Item = Op> + Copy + use<'_> {
        linked(self.data(ir).first, |op| (Op::at(ir, op), ir.ops[op].next))
    }

    /// Its first op.
    #[inline]
    #[track_caller]
    pub fn first_op(self, ir: &Ir) -> Option<Op> {
        Op::link(ir, self.data(ir).first)
    }

    /// Its last op.
    #[inline]
    #[track_caller]
    pub fn last_op(self, ir: &Ir) -> Option<Op> {
        Op::link(ir, self.data(ir).last)
    }

    /// Its last op, if that is a terminator or, being unknown, may be one.
    #[inline]
    #[track_caller]
    pub fn terminator(self, ir: &Ir) -> Option<Op> {
        self.last_op(ir).filter(|op| op.def(ir).traits.intersects(Traits::TERMINATOR | Traits::UNKNOWN))
    }

    /// The blocks that its last op may branch to.
    #[inline]
    #[track_caller]
    pub fn successors(self, ir: &Ir) -> impl Items<Block> + use<'_> {
        let run = ir.ops.get(self.data(ir).last).map(|last| ir.successor_run(last)).unwrap_or_default();
        indexed(run.indices(), |index| Block::from_link(ir.loose_uses[index].data.target))
    }

    /// The edges into it, newest first: each place where it is a successor.
    #[inline]
    #[track_caller]
    pub fn uses(self, ir: &Ir) -> impl Iterator<Item = Use> + Copy + use<'_> {
        ir.uses_from(self.data(ir).first_use, |index, op, data| Use {
            op,
            index: (index - ir.successor_run(data).start) as usize,
        })
    }

    /// Whether anything branches to it.
    #[inline]
    #[track_caller]
    pub fn is_used(self, ir: &Ir) -> bool {
        self.data(ir).first_use != NONE
    }

    /// The block that each edge into it comes from.
    #[inline]
    #[track_caller]
    pub fn predecessors(self, ir: &Ir) -> impl Iterator<Item = Block> + Clone + use<'_> {
        self.uses(ir).filter_map(|edge| edge.op.block(ir))
    }

    /// The region that holds it. A detached block has none.
    #[inline]
    #[track_caller]
    pub fn region(self, ir: &Ir) -> Option<Region> {
        Region::link(ir, self.data(ir).region)
    }

    /// The op that holds it.
    #[inline]
    #[track_caller]
    pub fn parent_op(self, ir: &Ir) -> Option<Op> {
        self.region(ir)?.parent_op(ir)
    }

    /// Whether it is the first block of a region.
    #[inline]
    #[track_caller]
    pub fn is_entry(self, ir: &Ir) -> bool {
        let data = self.data(ir);
        data.region != NONE && data.prev == NONE
    }

    /// The block after it in its region.
    #[inline]
    #[track_caller]
    pub fn next(self, ir: &Ir) -> Option<Block> {
        Block::link(ir, self.data(ir).next)
    }

    /// The block before it in its region.
    #[inline]
    #[track_caller]
    pub fn prev(self, ir: &Ir) -> Option<Block> {
        Block::link(ir, self.data(ir).prev)
    }
}

impl Region {
    /// Its blocks, in order.
    #[inline]
    #[track_caller]
    pub fn blocks(self, ir: &Ir) -> impl Iterator<Item = Block> + Copy + use<'_> {
        linked(self.data(ir).first, |block| (Block::at(ir, block), ir.blocks[block].next))
    }

    /// Its first block.
    #[inline]
    #[track_caller]
    pub fn entry(self, ir: &Ir) -> Option<Block> {
        Block::link(ir, self.data(ir).first)
    }

    /// Its last block.
    #[inline]
    #[track_caller]
    pub fn last_block(self, ir: &Ir) -> Option<Block> {
        Block::link(ir, self.data(ir).last)
    }

    /// Its block, if it has exactly one.
    #[inline]
    #[track_caller]
    pub fn only_block(self, ir: &Ir) -> Option<Block> {
        let data = self.data(ir);
        self.entry(ir).filter(|_| data.first == data.last)
    }

    /// Whether it has no blocks.
    #[inline]
    #[track_caller]
    pub fn is_empty(self, ir: &Ir) -> bool {
        self.data(ir).first == NONE
    }

    /// The op that holds it. A detached region has none.
    #[inline]
    #[track_caller]
    pub fn parent_op(self, ir: &Ir) -> Option<Op> {
        Op::link(ir, self.data(ir).op)
    }

    /// Its index among its op's regions.
    #[inline]
    #[track_caller]
    pub fn position(self, ir: &Ir) -> usize {
        self.data(ir).position as usize
    }

    /// Whether a use may come before its definition here. That is so if its op says so, and is
    /// assumed of the single block of an unknown op.
    #[track_caller]
    pub fn is_graph(self, ir: &Ir) -> bool {
        self.parent_op(ir).is_some_and(|op| {
            op.has(ir, Traits::GRAPH_REGIONS) || op.has(ir, Traits::UNKNOWN) && self.only_block(ir).is_some()
        })
    }
}

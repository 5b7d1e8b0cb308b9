//! Erasing, in two steps. *Killing* unlinks a record and makes its handles stale, and can be undone.
//! *Releasing* recycles its slots, once the journal no longer needs them.

use smallvec::SmallVec;

use super::journal::Entry;
use super::pool::NONE;
use super::records::{Defined, List};
use super::{Edge, Ir};
use crate::{Block, Op, Region};

/// Added to a generation to kill its record.
const KILL: i32 = 1;
const REVIVE: i32 = -1;

impl Ir {
    /// Erases `op` and all that it holds.
    #[inline(never)]
    #[track_caller]
    pub(crate) fn remove_op(&mut self, op: Op) {
        if op.regions(self).len() != 0 || op.is_used(self) {
            self.empty_op(op);
        }
        self.kill_op(op.index());
        self.record(Entry::OpErased(op.index()));
    }

    /// Erases what is inside `op`, and drops any use that it makes of its own results.
    #[inline(never)]
    fn empty_op(&mut self, op: Op) {
        let blocks: SmallVec<[Block; 4]> = op.regions(self).flat_map(|region| region.blocks(self)).collect();
        self.remove_blocks(&blocks);
        if op.is_used(self) {
            if let Some(user) = op.results(self).flat_map(|value| value.users(self)).find(|&user| user != op)
            {
                let (name, user) = (op.name(self).as_str(self), user.name(self).as_str(self));
                panic!("cannot erase `{name}` while `{user}` uses its result; replace the uses first");
            }
            self.replace_run(Edge::Operand, op.index(), std::iter::empty());
        }
    }

    /// Erases `blocks` and all that they hold. They may refer to each other in any way.
    pub(crate) fn remove_blocks(&mut self, blocks: &[Block]) {
        let mut doomed: SmallVec<[u32; 8]> = blocks.iter().map(|block| block.checked_index(self)).collect();
        let mut next = 0;
        while let Some(&block) = doomed.get(next) {
            next += 1;
            let mut op = self.blocks[block].first;
            while op != NONE {
                self.drop_references(op);
                let regions = Op::at(self, op).regions(self);
                doomed.extend(regions.flat_map(|region| region.blocks(self)).map(Block::index));
                op = self.ops[op].next;
            }
        }
        // Inner blocks were found last, so going backwards empties each op before it is erased.
        for &block in doomed.iter().rev() {
            while let Some(op) = Op::link(self, self.blocks[block].last) {
                self.remove_op(op);
            }
            let data = &self.blocks[block];
            assert!(data.first_use == NONE, "cannot erase a block that is still branched to");
            assert!(!self.is_any_used(data.arguments), "cannot erase a block whose arguments are still used");
            self.kill_block(block);
            self.record(Entry::BlockErased(block));
        }
    }

    fn drop_references(&mut self, op: u32) {
        if self.ops[op].operand_count() != 0 {
            self.replace_run(Edge::Operand, op, std::iter::empty());
        }
        if self.successor_run(&self.ops[op]).len != 0 {
            self.replace_run(Edge::Successor, op, std::iter::empty());
        }
    }

    /// Erases a detached region and all that it holds.
    pub(crate) fn remove_region(&mut self, region: Region) {
        assert!(
            region.data(self).op == NONE,
            "{region:?} belongs to an op; erase the op or its blocks instead"
        );
        let blocks: SmallVec<[Block; 4]> = region.blocks(self).collect();
        self.remove_blocks(&blocks);
        self.erase_empty_region(region.index());
    }

    pub(super) fn erase_empty_region(&mut self, region: u32) {
        self.regions[region].generation += 1;
        self.record(Entry::RegionErased(region));
    }

    /// Erases `value` if nothing defines it and nothing uses it.
    #[inline(always)]
    pub(crate) fn collect_value(&mut self, value: u32) {
        let data = self.value_mut(value);
        if data.owner == NONE && data.first_use == NONE {
            data.generation += 1;
            self.record(Entry::ValueErased(value));
        }
    }

    #[inline(always)]
    fn age_values(&mut self, defined: Defined, step: i32) {
        self.for_each_defined(defined, |ir, _, value| {
            let generation = &mut ir.value_mut(value).generation;
            *generation = generation.wrapping_add_signed(step);
        });
    }

    fn age_regions(&mut self, op: u32, step: i32) {
        for position in 0..self.region_count(&self.ops[op]) {
            let region = self.region_at(&self.ops[op], position);
            let generation = &mut self.regions[region].generation;
            *generation = generation.wrapping_add_signed(step);
        }
    }

    /// Kills an op whose results are unused and whose regions are empty.
    #[inline(always)]
    pub(super) fn kill_op(&mut self, op: u32) {
        self.unlink_op(op);
        let data = &mut self.ops[op];
        data.generation += 1;
        let (results, operands, extra) = (data.results, data.operand_run(op), data.extra);
        self.age_values(results, KILL);
        self.unlink_run(Edge::Operand, operands);
        if extra != List::EMPTY {
            self.unlink_run(Edge::Successor, self.successor_run(&self.ops[op]));
            self.age_regions(op, KILL);
        }
    }

    pub(super) fn revive_op(&mut self, op: u32) {
        let data = &mut self.ops[op];
        data.generation -= 1;
        let (results, operands, block, prev) =
            (data.results, data.operand_run(op), data.block_index(), data.prev);
        self.age_regions(op, REVIVE);
        self.relink_run(Edge::Successor, self.successor_run(&self.ops[op]));
        self.age_values(results, REVIVE);
        self.relink_run(Edge::Operand, operands);
        self.link_op(op, block, prev);
    }

    #[inline(never)]
    pub(super) fn release_op(&mut self, op: u32) {
        let data = &self.ops[op];
        let (results, operands, properties, extra) =
            (data.results, data.operand_run(op), data.properties, data.extra);
        self.free_run(op, operands);
        self.release_values(results);
        self.free_properties(properties);
        if extra != List::EMPTY {
            self.free_run(op, self.successor_run(&self.ops[op]));
            for position in 0..self.region_count(&self.ops[op]) {
                self.free_region(self.region_at(&self.ops[op], position));
            }
            self.free_list(extra);
        }
        self.free_op(op);
    }

    #[inline(always)]
    fn release_values(&mut self, defined: Defined) {
        self.for_each_defined(
            defined,
            #[inline(always)]
            |ir, _, value| ir.free_value(value),
        );
        self.free_defined(defined);
    }

    /// Kills a block that is empty and unused.
    pub(super) fn kill_block(&mut self, block: u32) {
        self.unlink_block(block);
        self.blocks[block].generation += 1;
        self.age_values(self.blocks[block].arguments, KILL);
    }

    pub(super) fn revive_block(&mut self, block: u32) {
        self.blocks[block].generation -= 1;
        let data = self.blocks[block];
        self.age_values(data.arguments, REVIVE);
        self.link_block(block, data.region, data.prev);
    }

    pub(super) fn release_block(&mut self, block: u32) {
        self.release_values(self.blocks[block].arguments);
        self.free_block(block);
    }
}

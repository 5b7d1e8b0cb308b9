//! Erasing, in two steps. *Killing* unlinks a record and makes its handles stale, and can be undone.
//! *Releasing* recycles its slots, once the journal no longer needs them.

use smallvec::SmallVec;

use super::journal::Entry;
use super::pool::NONE;
use super::records::{Defined, List, OpData};
use super::{Edge, Ir};
use crate::{Block, Cursor, InsertPoint, Op, Region, Value};

/// Added to a generation to kill its record.
const KILL: i32 = 1;
const REVIVE: i32 = -1;

impl Ir {
    /// Erases `op` and all that it holds.
    #[inline(never)]
    #[track_caller]
    pub(crate) fn remove_op(&mut self, op: Op) {
        let data = op.data(self);
        if data.is_plain(op.index()) && data.value.first_use == NONE {
            self.kill_plain_op(op.index());
            self.record(Entry::PlainOpErased { op: op.index(), replacement: NONE, last_use: NONE });
        } else {
            self.remove_any_op(op);
        }
    }

    /// Erases an unused [plain](OpData::is_plain) op without operands, with no way to undo that.
    /// For anything else it does nothing, and returns false.
    #[inline(always)]
    pub(crate) fn discard_plain_leaf(&mut self, op: Op) -> bool {
        let data = op.data(self);
        let is_plain_leaf = data.operands.0 == 0 && data.is_plain(op.index()) && data.value.first_use == NONE;
        if is_plain_leaf {
            self.kill_plain_op(op.index());
            self.release_plain_op(op.index());
        }
        is_plain_leaf
    }

    /// Replaces the result of a [plain](OpData::is_plain) op with another `value`, and erases the op.
    /// For anything else it does nothing, and returns false.
    #[inline(never)]
    #[track_caller]
    pub(crate) fn replace_plain_op(&mut self, op: Op, value: Value, cursor: Option<&mut Cursor>) -> bool {
        let (front, data) = (value.data(self).first_use, op.data(self));
        if !data.is_plain(op.index()) || op.index() == value.index() {
            return false;
        }
        let block = data.block;
        let first = std::mem::replace(&mut self.ops[op.index()].value.first_use, NONE);
        let last_use = self.move_uses(op.index(), first, value, front);
        let next = self.kill_plain_op(op.index());
        self.record(Entry::PlainOpErased { op: op.index(), replacement: value.index(), last_use });
        if let (Some(cursor), Some(block)) = (cursor.filter(|cursor| cursor.is_beside(op)), block) {
            cursor.point = next.map_or(InsertPoint::End(block), InsertPoint::Before);
        }
        true
    }

    /// What [`Self::kill_op`] comes to for a plain op. Returns the op that followed it.
    #[inline(always)]
    fn kill_plain_op(&mut self, op: u32) -> Option<Op> {
        let data = &mut self.ops[op];
        data.generation += 1;
        data.value.generation += 1;
        let OpData { block, prev, next, operands, .. } = *data;
        if operands.0 > 0 {
            let first = data.uses[0];
            self.splice_use_out(Edge::Operand, first);
            if operands.0 > 1 {
                self.splice_use_out(Edge::Operand, self.ops[op].uses[1]);
            }
        }
        self.splice_op_out(block?.index(), prev, next)
    }

    #[inline(never)]
    fn remove_any_op(&mut self, op: Op) {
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

    /// What [`Self::release_op`] comes to for a plain op.
    #[inline(always)]
    pub(super) fn release_plain_op(&mut self, op: u32) {
        let properties = self.free_house(op).properties;
        self.free_properties(properties);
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

//! Erasing, in two steps. *Killing* unlinks a record and makes its handles stale, and can be undone.
//! *Releasing* recycles its slots, once the journal no longer needs them.

use smallvec::SmallVec;

use super::journal::Entry;
use super::pool::NONE;
use super::records::{Defined, List, OpData};
use super::{Edge, Ir};
use crate::{Block, Cursor, Op, Region, Value};

/// Added to a generation to kill its record.
const KILL: i32 = 1;
const REVIVE: i32 = -1;

impl Ir {
    /// Erases `op` and all that it holds.
    #[inline(never)]
    pub(crate) fn remove_op(&mut self, op: Op) {
        let data = op.data(self);
        if data.is_plain() && !self.is_any_used(data.results) {
            self.remove_empty_op(op.index());
        } else {
            self.remove_any_op(op);
        }
    }

    /// Replaces the one result of a [plain](OpData::is_plain) op with another `value`, and erases the op.
    /// For anything else it does nothing, and returns false.
    #[inline(never)]
    pub(crate) fn replace_plain_op(&mut self, op: Op, value: Value, cursor: Option<&mut Cursor>) -> bool {
        let (data, to) = (op.data(self), value.checked_index(self));
        let from = data.results.0;
        if !data.is_plain() || from == NONE || from == to {
            return false;
        }
        if let Some(cursor) = cursor {
            cursor.let_go_of(self, op);
        }
        self.move_uses(from, to);
        self.remove_empty_op(op.index());
        true
    }

    #[inline(never)]
    fn remove_any_op(&mut self, op: Op) {
        let data = op.data(self);
        if self.region_count(data) != 0 || self.is_any_used(data.results) {
            self.empty_op(op);
        }
        self.remove_empty_op(op.index());
    }

    #[inline(always)]
    fn remove_empty_op(&mut self, op: u32) {
        let data = self.kill_op(op);
        if self.is_recording() { self.record(Entry::OpErased(op)) } else { self.release_slots(op, &data) }
    }

    /// Erases what is inside `op`, and drops any use that it makes of its own results.
    #[inline(never)]
    fn empty_op(&mut self, op: Op) {
        let blocks: SmallVec<[Block; 4]> = op.regions(self).flat_map(|region| region.blocks(self)).collect();
        self.remove_blocks(&blocks);
        if self.is_any_used(op.data(self).results) {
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
        if self.ops[op].operands.len != 0 {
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
        let data = &mut self.values[value];
        if data.owner == NONE && data.first_use == NONE {
            data.generation += 1;
            self.record(Entry::ValueErased(value));
        }
    }

    #[inline(always)]
    pub(crate) fn is_any_used(&self, defined: Defined) -> bool {
        let is_used = |value| self.values.get(value).is_some_and(|data| data.first_use != NONE);
        match defined.list() {
            None => is_used(defined.0),
            Some(list) => (0..self.list_len(list)).any(|position| is_used(self.words[list.at(position)])),
        }
    }

    #[inline(always)]
    fn age_values(&mut self, defined: Defined, step: i32) {
        self.for_each_defined(defined, |ir, _, value| {
            let generation = &mut ir.values[value].generation;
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

    /// Kills an op whose results are unused and whose regions are empty, and returns its record.
    #[inline(always)]
    pub(super) fn kill_op(&mut self, op: u32) -> OpData {
        self.unindex_symbol(op);
        let data = self.ops[op];
        self.ops[op].generation += 1;
        self.age_values(data.results, KILL);
        if data.block != NONE {
            self.splice_op_out(data.block, data.prev, data.next);
        }
        self.unlink_run(Edge::Operand, data.operands);
        if data.extra != List::EMPTY {
            self.unlink_run(Edge::Successor, self.successor_run(&data));
            self.age_regions(op, KILL);
        }
        data
    }

    pub(super) fn revive_op(&mut self, op: u32) {
        self.ops[op].generation -= 1;
        let data = self.ops[op];
        self.age_regions(op, REVIVE);
        self.relink_run(Edge::Successor, self.successor_run(&data));
        self.age_values(data.results, REVIVE);
        self.relink_run(Edge::Operand, data.operands);
        self.link_op(op, data.block, data.prev);
    }

    #[inline(never)]
    pub(super) fn release_op(&mut self, op: u32) {
        let data = self.ops[op];
        self.release_slots(op, &data);
    }

    #[inline(always)]
    fn release_slots(&mut self, op: u32, data: &OpData) {
        self.free_op(op);
        self.free_run(data.operands);
        self.release_values(data.results);
        self.free_properties(data.properties);
        if data.extra != List::EMPTY {
            self.release_extra(*data);
        }
    }

    #[inline(never)]
    fn release_extra(&mut self, data: OpData) {
        self.free_run(self.successor_run(&data));
        for position in 0..self.region_count(&data) {
            self.free_region(self.region_at(&data, position));
        }
        self.free_list(data.extra);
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

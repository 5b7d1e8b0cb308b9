//! The linked lists: uses of a value or block, ops in a block, blocks in a region.
//!
//! These steps are not journalled; edits and their undoing are both made of them. Unlinking leaves a
//! record's own links as they were, so that it can be put back in the same place.

use std::hint::cold_path;

use super::Ir;
use super::pool::NONE;
use super::records::{ARGUMENT, BlockData, Defined, Link, OpData, Run, UseData};
use crate::{Attr, Block};

/// What a use record points at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Edge {
    Operand,
    Successor,
}

/// Linking and unlinking for a list of children with `first` and `last` in the parent. The child's own
/// record is left to the caller.
macro_rules! child_list {
    ($link:ident, $unlink:ident, $children:ident, $parents:ident) => {
        /// Puts `child` after `prev`, or first if that is `NONE`, and returns what follows it.
        #[inline(always)]
        pub(super) fn $link(&mut self, child: u32, parent: u32, prev: u32) -> u32 {
            let next = match prev {
                NONE => std::mem::replace(&mut self.$parents[parent].first, child),
                _ => std::mem::replace(&mut self.$children[prev].next, child),
            };
            match next {
                NONE => self.$parents[parent].last = child,
                _ => self.$children[next].prev = child,
            }
            next
        }

        /// Leaves out what is between `prev` and `next`.
        #[inline(always)]
        pub(super) fn $unlink(&mut self, parent: u32, prev: u32, next: u32) {
            if prev == NONE {
                cold_path();
                self.$parents[parent].first = next;
            } else {
                self.$children[prev].next = next;
            }
            if next == NONE {
                cold_path();
                self.$parents[parent].last = prev;
            } else {
                self.$children[next].prev = prev;
            }
        }
    };
}

impl Ir {
    child_list!(splice_op_in, splice_op_out, ops, blocks);
    child_list!(splice_block_in, splice_block_out, blocks, regions);

    /// Puts `op` in `block` after `prev`. With no block, the op is top-level.
    #[inline(always)]
    pub(super) fn link_op(&mut self, op: u32, block: u32, prev: u32) {
        let next = if block == NONE { NONE } else { self.splice_op_in(op, block, prev) };
        let block = Block::link(self, block);
        let data = &mut self.ops[op];
        (data.block, data.prev, data.next) = (block, prev, next);
        self.index_symbol(op);
    }

    #[inline(always)]
    pub(super) fn unlink_op(&mut self, op: u32) {
        let OpData { block, prev, next, .. } = self.ops[op];
        if let Some(block) = block {
            self.unindex_symbol(op);
            self.splice_op_out(block.index(), prev, next);
        }
    }

    /// Puts `block` in `region` after `prev`. With no region, the block is detached.
    pub(super) fn link_block(&mut self, block: u32, region: u32, prev: u32) {
        let next = if region == NONE { NONE } else { self.splice_block_in(block, region, prev) };
        let data = &mut self.blocks[block];
        (data.region, data.prev, data.next) = (region, prev, next);
    }

    pub(super) fn unlink_block(&mut self, block: u32) {
        let BlockData { region, prev, next, .. } = self.blocks[block];
        if region != NONE {
            self.splice_block_out(region, prev, next);
        }
    }

    /// The generation of a value or a block, and the head of its list of uses.
    #[inline(always)]
    fn target_mut(&mut self, edge: Edge, target: u32) -> (u32, &mut u32) {
        match edge {
            Edge::Operand => {
                let value = self.value_mut(target);
                (value.generation, &mut value.first_use)
            }
            Edge::Successor => {
                let block = &mut self.blocks[target];
                (block.generation, &mut block.first_use)
            }
        }
    }

    /// Puts the use `index` in the list of `target`, after the use `prev` or else first. Writing the use
    /// itself, which this returns, is left to the caller.
    #[inline(always)]
    pub(super) fn splice_use_in(&mut self, edge: Edge, index: u32, target: u32, prev: u32) -> UseData {
        let (generation, first) = self.target_mut(edge, target);
        let link = if prev == NONE { first } else { &mut self.use_mut(prev).next };
        let next = std::mem::replace(link, index);
        if next != NONE {
            self.use_mut(next).prev = index;
        }
        UseData { target: Link { generation, index: target }, prev, next }
    }

    #[inline(always)]
    pub(super) fn splice_use_out(&mut self, edge: Edge, UseData { target, prev, next }: UseData) {
        match prev {
            NONE => *self.target_mut(edge, target.index).1 = next,
            prev => self.use_mut(prev).next = next,
        }
        if next != NONE {
            self.use_mut(next).prev = prev;
        }
    }

    /// Makes `index` a use of `target`, after the use `prev` or else first.
    #[inline(always)]
    pub(super) fn link_use(&mut self, edge: Edge, index: u32, target: u32, prev: u32) {
        *self.use_mut(index) = self.splice_use_in(edge, index, target, prev);
    }

    #[inline(always)]
    pub(super) fn unlink_use(&mut self, edge: Edge, index: u32) -> UseData {
        let data = *self.use_at(index);
        self.splice_use_out(edge, data);
        data
    }

    #[inline(always)]
    pub(super) fn unlink_run(&mut self, edge: Edge, run: Run) {
        for index in run.indices() {
            self.unlink_use(edge, index);
        }
    }

    /// Undoes [`Self::unlink_run`].
    pub(super) fn relink_run(&mut self, edge: Edge, run: Run) {
        for index in run.indices().rev() {
            let UseData { target, prev, .. } = *self.use_at(index);
            self.link_use(edge, index, target.index, prev);
        }
    }

    /// Makes `owner` define the values. `kind` is [`ARGUMENT`] for a block and 0 for an op.
    #[inline(always)]
    pub(super) fn own_values(&mut self, defined: Defined, owner: u32, kind: u32) {
        debug_assert!(kind == 0 || kind == ARGUMENT);
        self.for_each_defined(defined, |ir, position, value| {
            let data = ir.value_mut(value);
            (data.owner, data.position) = (owner, position | kind);
        });
    }

    /// Calls `visit` with each position and value.
    #[inline(always)]
    pub(super) fn for_each_defined(&mut self, defined: Defined, visit: impl Fn(&mut Self, u32, u32)) {
        match defined.list() {
            None if defined == Defined::EMPTY => {}
            None => visit(self, 0, defined.0),
            Some(list) => {
                for position in 0..self.list_len(list) {
                    visit(self, position, self.words[list.at(position)]);
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn index_symbol(&mut self, op: u32) {
        if self.ops[op].may_define_symbol() {
            self.update_symbol_index(op, true);
        }
    }

    #[inline(always)]
    pub(super) fn unindex_symbol(&mut self, op: u32) {
        if self.ops[op].may_define_symbol() {
            self.update_symbol_index(op, false);
        }
    }

    #[inline(never)]
    fn update_symbol_index(&mut self, op: u32, present: bool) {
        let block = self.ops[op].block_index();
        let Some(name) = self.symbol_name_of(&self.ops[op]).filter(|_| block != NONE) else { return };
        let symbols = &mut self.arenas.get_mut(self.blocks.arena_of(block)).symbols;
        let ops = symbols.entry((block, name)).or_default();
        if present {
            ops.push(op);
        } else if let Some(position) = ops.iter().rposition(|&other| other == op) {
            ops.remove(position);
        }
        if ops.is_empty() {
            symbols.remove(&(block, name));
        }
    }

    /// The ops in `block` that define the symbol `name`.
    pub(crate) fn symbols_named(&self, block: u32, name: Attr) -> &[u32] {
        let arena = self.arenas.get(self.blocks.arena_of(block));
        match arena.symbols.get(&(block, name)) {
            Some(ops) => ops,
            // A body whose turn comes earlier may yet add it.
            None if arena.is_copy => crate::driving::stop_at_fence(),
            None => &[],
        }
    }
}

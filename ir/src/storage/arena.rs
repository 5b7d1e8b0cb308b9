//! Arenas: who allocates from which pages.
//!
//! The body of an isolated op starts in an arena apart from its parent's, so that threads can work on
//! bodies side by side. That is only a placement. Links may cross arenas, so any edit is possible and
//! no handle ever changes.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::pool::{RUN_CLASSES, Share, out_of_reach};
use super::records::{BlockData, List, LooseValue, OpData, RegionData, Run, VACATED};
use super::{Ir, REUSE_BITS};
use crate::Attr;

/// The arena of top-level ops.
pub(super) const ROOT: u32 = 0;

/// Once there are many arenas, up to this many bodies share one, so that small functions fill pages.
const MAX_BODIES: u32 = 32;

/// An arena with this many pages of ops takes no more bodies, so that large functions can go to
/// different threads.
const FULL_PAGES: usize = 10;

/// The ops that define each name in each block. A name has several only in invalid IR.
pub(super) type SymbolIndex = FxHashMap<(u32, Attr), SmallVec<[u32; 1]>>;

#[derive(Clone, Default)]
pub(super) struct Arena {
    pub(super) ops: Share<1>,
    pub(super) loose_values: Share<1>,
    pub(super) blocks: Share<1>,
    pub(super) regions: Share<1>,
    pub(super) loose_uses: Share<RUN_CLASSES>,
    pub(super) words: Share<RUN_CLASSES>,
    pub(super) symbols: SymbolIndex,
    /// Whether it is a thread's own copy, which is only there to be read.
    pub(super) is_copy: bool,
}

pub(super) struct Arenas {
    pub(super) all: Vec<Option<Box<Arena>>>,
    /// How many more bodies the newest arena takes.
    vacancies: u32,
    /// How many bodies the next arena takes at least.
    least_bodies: u32,
    /// Set on a worker thread, which cannot add arenas: the one that takes whatever has no other home.
    pub(super) confined_to: Option<u32>,
}

impl Arenas {
    pub(super) fn new() -> Self {
        Self { all: vec![Some(Box::default())], vacancies: 0, least_bodies: 1, confined_to: None }
    }

    /// The arenas of one part of a module that is known to have many bodies.
    pub(super) fn crowded() -> Self {
        Self { least_bodies: MAX_BODIES, ..Self::new() }
    }

    /// Room for `count` arenas, all of which are elsewhere.
    pub(super) fn absent(count: usize) -> Self {
        Self { all: (0..count).map(|_| None).collect(), vacancies: 0, least_bodies: 1, confined_to: None }
    }

    #[inline(always)]
    pub(super) fn get(&self, arena: u32) -> &Arena {
        self.all.get(arena as usize).and_then(Option::as_deref).unwrap_or_else(|| out_of_reach())
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self, arena: u32) -> &mut Arena {
        self.all.get_mut(arena as usize).and_then(Option::as_deref_mut).unwrap_or_else(|| out_of_reach())
    }
}

/// Allocation and release of one kind of record with a generation.
macro_rules! slots {
    ($($pool:ident of $data:ty, aged by $($generation:ident).+: $allocate:ident, $free:ident;)*) => {$(
        /// Takes a slot and makes its generation live. The caller fills in the other fields.
        #[inline(always)]
        pub(super) fn $allocate(&mut self, arena: u32) -> (u32, &mut $data) {
            let (index, slot) = self.$pool.take(&mut self.arenas.get_mut(arena).$pool, arena);
            slot.$($generation).+ += 1;
            (index, slot)
        }

        /// Recycles a dead slot, unless its generations have run out, and returns what is left in it.
        #[inline(always)]
        pub(super) fn $free(&mut self, index: u32) -> &$data {
            let share = &mut self.arenas.get_mut(self.$pool.arena_of(index)).$pool;
            let slot = &mut self.$pool[index];
            if !(slot.$($generation).+ + 2).is_multiple_of(1 << REUSE_BITS) {
                share.recycle(index, slot);
            }
            slot
        }
    )*};
}

impl Ir {
    slots! {
        ops of OpData, aged by generation: allocate_op, free_house;
        loose_values of LooseValue, aged by data.generation: allocate_loose_value, free_loose_value;
        blocks of BlockData, aged by generation: allocate_block, free_block;
        regions of RegionData, aged by generation: allocate_region, free_region;
    }

    /// Gives up a dead op's part of its record.
    #[inline(always)]
    pub(super) fn free_op(&mut self, index: u32) {
        let house = &mut self.ops[index];
        if house.value.position == VACATED { _ = self.free_house(index) } else { house.prev = VACATED }
    }

    /// Gives up the record of a dead value.
    #[inline(always)]
    pub(super) fn free_value(&mut self, index: u32) {
        match self.ops.get_mut(index) {
            Some(house) if house.prev != VACATED => house.value.position = VACATED,
            Some(_) => _ = self.free_house(index),
            None => _ = self.free_loose_value(index),
        }
    }

    /// The arena for an op that has no block.
    pub(crate) fn top_arena(&self) -> u32 {
        self.arenas.confined_to.unwrap_or(ROOT)
    }

    /// The arena for the body of a new isolated op.
    pub(crate) fn body_arena(&mut self) -> u32 {
        let arenas = &mut self.arenas;
        if let Some(arena) = arenas.confined_to {
            return arena;
        }
        let newest = arenas.get(arenas.all.len() as u32 - 1);
        if arenas.vacancies == 0 || newest.ops.pages().len() >= FULL_PAGES {
            arenas.all.push(Some(Box::default()));
            arenas.vacancies = (arenas.least_bodies + arenas.all.len() as u32 / 4).min(MAX_BODIES);
        }
        arenas.vacancies -= 1;
        arenas.all.len() as u32 - 1
    }

    /// Loose uses, which the caller fills in.
    #[inline(always)]
    pub(super) fn allocate_run(&mut self, arena: u32, len: usize) -> Run {
        if len == 0 {
            return Run::default();
        }
        let len = checked_len(len);
        Run { start: self.loose_uses.allocate(&mut self.arenas.get_mut(arena).loose_uses, arena, len), len }
    }

    /// Recycles uses that `op` made.
    #[inline(always)]
    pub(super) fn free_run(&mut self, op: u32, run: Run) {
        if !run.is_housed_in(op) && run.len != 0 {
            let arena = self.arenas.get_mut(self.loose_uses.arena_of(run.start));
            self.loose_uses.release(&mut arena.loose_uses, run.start, run.len);
        }
    }

    /// A list of `len` items, which the caller fills in.
    #[inline]
    pub(super) fn allocate_list(&mut self, arena: u32, len: usize) -> List {
        let len = checked_len(len);
        let start = self.words.allocate(&mut self.arenas.get_mut(arena).words, arena, len + 1);
        self.words[start] = len;
        List(start)
    }

    #[inline(always)]
    pub(super) fn store_list(&mut self, arena: u32, items: impl ExactSizeIterator<Item = u32>) -> List {
        let list = self.allocate_list(arena, items.len());
        self.words.fill(list.at(0), items);
        list
    }

    #[inline(never)]
    pub(super) fn free_list(&mut self, list: List) {
        if list != List::EMPTY {
            let len = self.words[list.0];
            let arena = self.arenas.get_mut(self.words.arena_of(list.0));
            self.words.release(&mut arena.words, list.0, len + 1);
        }
    }
}

#[inline]
fn checked_len(len: usize) -> u32 {
    assert!(len < 1 << 30, "a list has reached the limit of 2^30 operands, results or arguments");
    len as u32
}

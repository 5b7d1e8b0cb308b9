//! Drawing records into the cache ahead of a pass over them.
//!
//! Following links waits for one cache line after another. Reading a page from end to end asks for many at
//! once. A small arena is read whole. In a large one, the ops of a page have their loose values and uses, lists
//! and blocks on a few other pages, as long as they were made in order.

use super::arena::Arena;
use super::pool::{NONE, Pool, Record, Share};
use super::records::OpData;
use super::{Ir, OPS_PER_PAGE};
use crate::Op;

const CACHE_LINE: usize = 64;

/// An arena with no more pages of ops than this fits the cache of one core.
const SMALL_ARENA: usize = 16;

/// One op in so many is asked which pages it refers to.
const SAMPLE: usize = 8;

impl Op {
    /// A hint that this op and those after it are about to be looked at. It changes nothing.
    ///
    /// A loop over a large module is quicker if it calls this for each op. Nearly all calls return at once.
    #[inline(always)]
    pub fn prefetch(self, ir: &Ir) {
        if (self.index() as usize).is_multiple_of(OPS_PER_PAGE) {
            ir.prefetch_from(self.index());
        }
    }
}

impl Ir {
    #[cold]
    #[inline(never)]
    fn prefetch_from(&self, first: u32) {
        let Some(ops) = self.ops.page(first) else { return };
        let arena = self.arenas.get(self.ops.arena_of(first));
        match arena.ops.pages() {
            pages if pages.len() > SMALL_ARENA => self.prefetch_page(ops),
            [oldest, ..] if *oldest as usize == first as usize / OPS_PER_PAGE => self.prefetch_arena(arena),
            _ => {}
        }
    }

    fn prefetch_arena(&self, arena: &Arena) {
        arena
            .ops
            .pages()
            .iter()
            .filter_map(|number| self.ops.page(number * OPS_PER_PAGE as u32))
            .for_each(read_ops);
        read_share(&self.loose_values, &arena.loose_values);
        read_share(&self.loose_uses, &arena.loose_uses);
        read_share(&self.blocks, &arena.blocks);
        read_share(&self.words, &arena.words);
    }

    fn prefetch_page(&self, ops: &[OpData; OPS_PER_PAGE]) {
        read_ops(ops);
        let sample = || ops.iter().step_by(SAMPLE);
        read_pages(&self.loose_values, sample().map(|op| op.uses[0].target.index));
        read_pages(
            &self.loose_uses,
            sample().map(|op| if op.operands.is_housed() { NONE } else { op.operands.0 }),
        );
        read_pages(&self.blocks, sample().map(OpData::block_index));
        let lists = sample().map(|op| op.results.list().or(op.properties.list()).unwrap_or(op.extra).0);
        read_pages(&self.words, lists);
    }
}

fn read_share<T: Record + Copy, const N: usize, const C: usize>(pool: &Pool<T, N>, share: &Share<C>) {
    read_pages(pool, share.pages().iter().map(|number| number * N as u32));
}

/// Reads the page of each of `indices`, once for those that come in a row.
fn read_pages<T: Record + Copy, const N: usize>(pool: &Pool<T, N>, indices: impl Iterator<Item = u32>) {
    let mut last = NONE;
    for index in indices.filter(|&index| index != NONE) {
        if std::mem::replace(&mut last, index) as usize / N != index as usize / N {
            pool.page(index).into_iter().for_each(read_lines);
        }
    }
}

/// An op's record is longer than a line.
fn read_ops(page: &[OpData; OPS_PER_PAGE]) {
    std::hint::black_box(page.iter().fold(0, |all, op| all | op.generation | op.operands.0));
}

fn read_lines<T: Record + Copy, const N: usize>(page: &[T; N]) {
    let lines = page.chunks_exact((CACHE_LINE / size_of::<T>()).max(1));
    std::hint::black_box(lines.fold(0, |all, line| all | *{ line[0] }.link()));
}

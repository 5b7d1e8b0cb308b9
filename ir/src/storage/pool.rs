//! Paged record storage.
//!
//! A record's index is unique in its `Ir` and never changes. Each page belongs to one arena, so a
//! thread can be handed an arena by moving its pages, with no record copied or renumbered.

use std::hint::cold_path;
use std::ops::{Index, IndexMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// The index that refers to no record. Page 0 is never allocated.
pub(crate) const NONE: u32 = 0;

/// With at most 512 records to a page, indices leave their top two bits free for tags.
const MAX_PAGES: u64 = 1 << 21;

/// The arena of a page that is not here.
const ELSEWHERE: u32 = u32::MAX;

/// Runs up to this length are recycled by exact size, longer ones by powers of two.
const EXACT_SIZES: u32 = 8;

/// One free list for each exact size and each power of two above them.
pub(super) const RUN_CLASSES: usize = EXACT_SIZES as usize + 28;

/// What a pool stores.
pub(crate) trait Record: Clone {
    /// A slot that has never been used, whose link is `NONE`. `epoch` is its first generation, if it has one.
    fn vacant(epoch: u32) -> Self;

    /// A field that can chain the slot into a free list.
    fn link(&mut self) -> &mut u32;
}

/// All records of one kind, `N` to a page.
pub(crate) struct Pool<T, const N: usize> {
    pages: Vec<Option<Box<[T; N]>>>,
    /// The arena of each page.
    arenas: Vec<u32>,
    /// Shared with its [siblings](Self::sibling), here and on other threads, so that page numbers stay unique.
    next_page: Arc<AtomicU32>,
    epoch: u32,
}

/// One arena's share of a pool, with `CLASSES` free lists.
#[derive(Clone)]
pub(super) struct Share<const CLASSES: usize> {
    unused: u32,
    end: u32,
    free: [u32; CLASSES],
    pages: Vec<u32>,
}

impl<const CLASSES: usize> Default for Share<CLASSES> {
    fn default() -> Self {
        Self { unused: NONE, end: NONE, free: [NONE; CLASSES], pages: Vec::new() }
    }
}

impl<const CLASSES: usize> Share<CLASSES> {
    /// The numbers of its pages, oldest first.
    pub(super) fn pages(&self) -> &[u32] {
        &self.pages
    }
}

impl Share<1> {
    /// Takes back the slot `index`, which holds `record`.
    #[inline(always)]
    pub(super) fn recycle(&mut self, index: u32, record: &mut impl Record) {
        *record.link() = std::mem::replace(&mut self.free[0], index);
    }
}

/// How many slots a run of `len` really occupies.
#[inline]
pub(super) fn capacity(len: u32) -> u32 {
    if len <= EXACT_SIZES { len } else { len.next_power_of_two() }
}

#[inline]
fn class(len: u32) -> usize {
    let large = || EXACT_SIZES + capacity(len).ilog2() - EXACT_SIZES.ilog2();
    (if len <= EXACT_SIZES { len } else { large() }) as usize - 1
}

impl<T: Record, const N: usize> Pool<T, N> {
    pub(super) fn new(epoch: u32) -> Self {
        Self { pages: Vec::new(), arenas: Vec::new(), next_page: Arc::new(AtomicU32::new(1)), epoch }
    }

    /// A pool with no pages yet, that takes its page numbers from the same counter.
    pub(super) fn sibling<U, const M: usize>(&self) -> Pool<U, M> {
        Pool { pages: Vec::new(), arenas: Vec::new(), next_page: self.next_page.clone(), epoch: self.epoch }
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: u32) -> Option<&T> {
        Some(&self.page(index)?[index as usize % N])
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self, index: u32) -> Option<&mut T> {
        let page = nearly_always(nearly_always(self.pages.get_mut(index as usize / N))?.as_deref_mut())?;
        Some(&mut page[index as usize % N])
    }

    /// The page that `index` is on.
    #[inline(always)]
    pub(super) fn page(&self, index: u32) -> Option<&[T; N]> {
        nearly_always(nearly_always(self.pages.get(index as usize / N))?.as_deref())
    }

    /// The slots from `index` to the end of its page. A run that is no longer than a page lies within one.
    #[inline(always)]
    pub(super) fn rest_of_page(&self, index: u32) -> &[T] {
        &self.page(index).unwrap_or_else(|| out_of_reach())[index as usize % N..]
    }

    #[inline(always)]
    fn rest_of_page_mut(&mut self, index: u32) -> &mut [T] {
        match self.pages.get_mut(index as usize / N) {
            Some(Some(page)) => &mut page[index as usize % N..],
            _ => out_of_reach(),
        }
    }

    /// Writes `items` to the slots from `start` on.
    #[inline(always)]
    pub(super) fn fill(&mut self, mut start: u32, mut items: impl ExactSizeIterator<Item = T>) {
        while items.len() != 0 {
            let slots = self.rest_of_page_mut(start);
            start += slots.len() as u32;
            slots.iter_mut().zip(&mut items).for_each(|(slot, item)| *slot = item);
        }
    }

    #[inline(always)]
    pub(crate) fn arena_of(&self, index: u32) -> u32 {
        self.arenas.get(index as usize / N).copied().unwrap_or_else(|| out_of_reach())
    }

    /// Takes one slot, which holds whatever it held last.
    #[inline(always)]
    pub(super) fn take(&mut self, share: &mut Share<1>, arena: u32) -> (u32, &mut T) {
        let index = if share.free == [NONE] { self.allocate_unused(share, arena, 1) } else { share.free[0] };
        let slot = &mut self[index];
        share.free = [*slot.link()];
        (index, slot)
    }

    /// Takes `len` consecutive slots, which hold whatever they held last.
    #[inline(always)]
    pub(super) fn allocate<const C: usize>(&mut self, share: &mut Share<C>, arena: u32, len: u32) -> u32 {
        let head = &mut share.free[class(len)];
        if *head != NONE {
            let start = *head;
            *head = *self[start].link();
            return start;
        }
        self.allocate_unused(share, arena, capacity(len))
    }

    #[inline(always)]
    fn allocate_unused<const C: usize>(&mut self, share: &mut Share<C>, arena: u32, size: u32) -> u32 {
        if share.end - share.unused < size {
            return self.allocate_pages(share, arena, size);
        }
        share.unused += size;
        share.unused - size
    }

    #[inline(always)]
    pub(super) fn release<const C: usize>(&mut self, share: &mut Share<C>, start: u32, len: u32) {
        let link = self[start].link();
        *link = std::mem::replace(&mut share.free[class(len)], start);
    }

    #[cold]
    #[inline(never)]
    fn allocate_pages<const C: usize>(&mut self, share: &mut Share<C>, arena: u32, size: u32) -> u32 {
        let count = size.div_ceil(N as u32);
        let first = self.next_page.fetch_add(count, Ordering::Relaxed);
        assert!(
            u64::from(first) + u64::from(count) <= MAX_PAGES,
            "the IR has reached its limit of 2^21 pages"
        );
        for number in first..first + count {
            // `Box::new` would build the whole page on the stack and copy it.
            let page: Vec<T> = (0..N).map(|_| T::vacant(self.epoch)).collect();
            self.install(number, arena, page.try_into().ok());
            share.pages.push(number);
        }
        let (start, end) = (first * N as u32, (first + count) * N as u32);
        if end - (start + size) > share.end - share.unused {
            (share.unused, share.end) = (start + size, end);
        }
        start
    }

    fn install(&mut self, number: u32, arena: u32, page: Option<Box<[T; N]>>) {
        let number = number as usize;
        if self.pages.len() <= number {
            self.pages.resize_with(number + 1, || None);
            self.arenas.resize(number + 1, ELSEWHERE);
        }
        (self.pages[number], self.arenas[number]) = (page, arena);
    }

    /// Moves the pages of `share` to `other`.
    pub(super) fn hand_over<const C: usize>(&mut self, share: &Share<C>, other: &mut Self) {
        for &number in &share.pages {
            other.install(number, self.arenas[number as usize], self.pages[number as usize].take());
        }
    }

    /// Gives `other` a copy of each page of `share`.
    pub(super) fn copy_to<const C: usize>(&self, share: &Share<C>, other: &mut Self) {
        for &number in &share.pages {
            let page = self.rest_of_page(number * N as u32).to_vec();
            other.install(number, self.arenas[number as usize], page.try_into().ok());
        }
    }

    /// Takes all pages of a sibling, whose arenas are numbered from `first_arena` here.
    pub(super) fn annex(&mut self, other: Self, first_arena: u32) {
        for (number, (page, arena)) in (0..).zip(other.pages.into_iter().zip(other.arenas)) {
            if page.is_some() {
                self.install(number, first_arena + arena, page);
            }
        }
    }

    pub(crate) fn records_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.pages.iter_mut().flatten().flat_map(|page| page.iter_mut())
    }

    pub(super) fn bytes(&self) -> usize {
        let tables = size_of_val(self.pages.as_slice()) + size_of_val(self.arenas.as_slice());
        self.pages.iter().flatten().count() * size_of::<[T; N]>() + tables
    }
}

impl<T: Record, const N: usize> Index<u32> for Pool<T, N> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        self.get(index).unwrap_or_else(|| out_of_reach())
    }
}

impl<T: Record, const N: usize> IndexMut<u32> for Pool<T, N> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        self.get_mut(index).unwrap_or_else(|| out_of_reach())
    }
}

/// Tells the compiler to lay out the code for `None` apart.
#[inline(always)]
fn nearly_always<T>(option: Option<T>) -> Option<T> {
    if option.is_none() {
        cold_path();
    }
    option
}

#[cold]
#[inline(never)]
pub(crate) fn out_of_reach() -> ! {
    if super::bodies::is_running_ahead() {
        crate::driving::stop_at_fence();
    }
    panic!("a nested pass reached outside the op that it runs on; run it on an enclosing op instead")
}

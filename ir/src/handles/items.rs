//! The iterators over lists in the IR.
//!
//! They are `Copy`, which tells the borrow checker that they have no destructor. A borrow of the IR then
//! ends with the iterator's last use, so `if let Some(v) = op.operands(rw).next() { rw.… }` compiles.

use std::ops::Range;

use crate::storage::pool::NONE;

/// An iterator over a list in the IR. It knows its length, can be reversed, and skips in constant time.
pub trait Items<T>: ExactSizeIterator<Item = T> + DoubleEndedIterator + Copy {}

impl<T, I: ExactSizeIterator<Item = T> + DoubleEndedIterator + Copy> Items<T> for I {}

/// What `item` gives for each number in `range`.
#[inline(always)]
pub(super) fn indexed<T>(range: Range<u32>, item: impl Fn(u32) -> T + Copy) -> impl Items<T> {
    Indexed { start: range.start, end: range.end, item }
}

/// The items of a linked list from `first` on. `step` gives a record's item and the next record.
#[inline(always)]
pub(super) fn linked<T>(first: u32, step: impl Fn(u32) -> (T, u32) + Copy) -> impl Iterator<Item = T> + Copy {
    Linked { next: first, step }
}

#[derive(Clone, Copy)]
struct Indexed<F> {
    start: u32,
    end: u32,
    item: F,
}

impl<T, F: Fn(u32) -> T> Iterator for Indexed<F> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        if self.start == self.end {
            return None;
        }
        self.start += 1;
        Some((self.item)(self.start - 1))
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = (self.end - self.start) as usize;
        (len, Some(len))
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<T> {
        self.start += skipped.min(self.len()) as u32;
        self.next()
    }
}

impl<T, F: Fn(u32) -> T> DoubleEndedIterator for Indexed<F> {
    #[inline]
    fn next_back(&mut self) -> Option<T> {
        if self.start == self.end {
            return None;
        }
        self.end -= 1;
        Some((self.item)(self.end))
    }
}

impl<T, F: Fn(u32) -> T> ExactSizeIterator for Indexed<F> {}

#[derive(Clone, Copy)]
struct Linked<F> {
    next: u32,
    step: F,
}

impl<T, F: Fn(u32) -> (T, u32)> Iterator for Linked<F> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        if self.next == NONE {
            return None;
        }
        let item;
        (item, self.next) = (self.step)(self.next);
        Some(item)
    }
}

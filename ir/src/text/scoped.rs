//! A hash table whose newest entries can be dropped in time proportional to their number.
//!
//! Entries lie in the order of their insertion and chain to older ones, so leaving a region hashes nothing,
//! and the names that were defined last, which are the ones in use, share cache lines.

use std::hash::Hasher;

use rustc_hash::FxHasher;

const END: u32 = u32::MAX;

struct Entry<T> {
    item: T,
    hash: u32,
    older: u32,
}

pub(super) struct ScopedTable<T> {
    entries: Vec<Entry<T>>,
    /// The newest entry of each bucket. Their number is a power of two.
    buckets: Vec<u32>,
}

#[inline]
pub(super) fn hash_name(name: &[u8]) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(name);
    hasher.finish() as u32
}

impl<T> ScopedTable<T> {
    pub(super) fn new() -> Self {
        Self { entries: Vec::new(), buckets: vec![END; 64] }
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    fn bucket(&self, hash: u32) -> usize {
        hash as usize & (self.buckets.len() - 1)
    }

    #[inline]
    pub(super) fn find(&self, hash: u32, matches: impl Fn(&T) -> bool) -> Option<&T> {
        let mut next = self.buckets[self.bucket(hash)];
        loop {
            let entry = self.entries.get(next as usize)?;
            if entry.hash == hash && matches(&entry.item) {
                return Some(&entry.item);
            }
            next = entry.older;
        }
    }

    #[inline]
    pub(super) fn push(&mut self, hash: u32, item: T) {
        if 2 * self.entries.len() >= self.buckets.len() {
            self.grow();
        }
        let bucket = self.bucket(hash);
        let older = std::mem::replace(&mut self.buckets[bucket], self.entries.len() as u32);
        self.entries.push(Entry { item, hash, older });
    }

    #[cold]
    fn grow(&mut self) {
        self.buckets = vec![END; 4 * self.buckets.len()];
        for index in 0..self.entries.len() {
            let bucket = self.bucket(self.entries[index].hash);
            self.entries[index].older = std::mem::replace(&mut self.buckets[bucket], index as u32);
        }
    }

    /// Drops all but the oldest `len` entries.
    pub(super) fn truncate(&mut self, len: usize) {
        let mask = self.buckets.len() - 1;
        for entry in self.entries.drain(len..).rev() {
            self.buckets[entry.hash as usize & mask] = entry.older;
        }
    }
}

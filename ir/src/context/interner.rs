//! A set of immutable values with dense ids, shared by all threads.
//!
//! Reading a value by id takes no lock. Nor does finding the id of a recently used value, so the
//! constants and types that every thread needs cause no contention.

use std::hash::{BuildHasher, Hash};
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

const SHARDS: usize = 64;
const RECENT: usize = 4096;
const CODED: usize = 512;

/// Ids leave their top two bits free for tags.
const MAX_ID: usize = 1 << 30;

/// Ids with the low half of their hashes, so that growing a table reads no value.
#[derive(Default)]
#[repr(align(64))]
struct Shard(Mutex<HashTable<(u32, u32)>>);

pub(crate) struct Interner<T> {
    values: boxcar::Vec<T>,
    shards: Box<[Shard]>,
    /// For each hash bucket, the hash and the id that were last looked up, or 0.
    recent: Box<[AtomicU64]>,
    /// The same for values that have a code, with that in place of the hash.
    coded: Box<[AtomicU64; CODED]>,
}

impl<T> Interner<T> {
    pub(crate) fn new() -> Self {
        Self {
            values: boxcar::Vec::new(),
            shards: (0..SHARDS).map(|_| Shard::default()).collect(),
            recent: (0..RECENT).map(|_| AtomicU64::new(0)).collect(),
            coded: Box::new([const { AtomicU64::new(0) }; _]),
        }
    }

    #[inline]
    pub(crate) fn get(&self, id: u32) -> &T {
        self.find(id).expect("a type or attribute was used with a context that did not make it")
    }

    /// The value whose id is `id`, if there is one.
    #[inline]
    pub(crate) fn find(&self, id: u32) -> Option<&T> {
        self.values.get((id as usize).checked_sub(1)?)
    }

    /// Adds a value that [`intern`](Self::intern) will not find. `make` is given its id.
    pub(crate) fn add(&self, make: impl FnOnce(u32) -> T) -> u32 {
        let id = self.values.push_with(|index| make(index as u32 + 1)) + 1;
        assert!(id < MAX_ID, "the context has reached its limit of 2^30 types or attributes");
        id as u32
    }

    /// The id that `intern` gives for a value so small that `code` tells it from all others. A recent one is
    /// found with one read, and without a look at the value.
    #[inline]
    pub(crate) fn intern_coded(&self, code: NonZeroU32, intern: impl FnOnce() -> u32) -> u32 {
        let slot =
            &self.coded[(code.get().wrapping_mul(0x9E37_79B9) >> (u32::BITS - CODED.ilog2())) as usize];
        let last = slot.load(Ordering::Acquire);
        if (last >> 32) as u32 == code.get() {
            return last as u32;
        }
        let id = intern();
        slot.store(u64::from(code.get()) << 32 | u64::from(id), Ordering::Release);
        id
    }

    /// The id, from 1, of the value that `matches`. If there is none, `make` builds it.
    #[inline]
    pub(crate) fn intern(
        &self,
        key: &impl Hash,
        matches: impl Fn(&T) -> bool,
        make: impl FnOnce() -> T,
    ) -> u32 {
        let hash = FxBuildHasher.hash_one(key) as u32;
        let recent = &self.recent[hash as usize % RECENT];
        let last = recent.load(Ordering::Acquire);
        if last != 0 && (last >> 32) as u32 == hash && matches(self.get(last as u32)) {
            return last as u32;
        }

        let spread = |hash: u32| u64::from(hash).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let shard = &self.shards[(hash >> 26) as usize % SHARDS];
        let mut table = shard.0.lock().unwrap_or_else(PoisonError::into_inner);
        let found = table.find(spread(hash), |&(id, other)| other == hash && matches(self.get(id)));
        let id = found.map(|&(id, _)| id).unwrap_or_else(|| {
            let value = make();
            let id = self.add(|_| value);
            table.insert_unique(spread(hash), (id, hash), |&(_, hash)| spread(hash));
            id
        });
        recent.store(u64::from(hash) << 32 | u64::from(id), Ordering::Release);
        id
    }
}

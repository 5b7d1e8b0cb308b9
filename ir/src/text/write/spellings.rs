//! Text that was written once, kept to be copied.

use std::borrow::Borrow;
use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashMap;

/// Spellings up to this length are kept, up to as many as stay in the cache. Then all are forgotten.
const KEPT_LENGTH: usize = 1024;
const KEPT_COUNT: usize = 1750;

pub(super) struct Spellings<K> {
    places: FxHashMap<K, Range<usize>>,
    text: Vec<u8>,
}

impl<K> Default for Spellings<K> {
    fn default() -> Self {
        Self { places: FxHashMap::default(), text: Vec::new() }
    }
}

impl<K: Eq + Hash> Spellings<K> {
    #[inline]
    pub(super) fn get<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<&[u8]>
    where
        K: Borrow<Q>,
    {
        self.places.get(key).map(|place| &self.text[place.clone()])
    }

    pub(super) fn keep(&mut self, key: K, spelling: &[u8]) {
        if spelling.len() > KEPT_LENGTH {
            return;
        }
        if self.places.len() >= KEPT_COUNT {
            self.places.clear();
            self.text.clear();
        }
        self.places.insert(key, self.text.len()..self.text.len() + spelling.len());
        self.text.extend_from_slice(spelling);
    }
}

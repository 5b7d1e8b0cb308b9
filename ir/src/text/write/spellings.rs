//! Text that was written once, kept to be copied.

use std::borrow::Borrow;
use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::push_first;
use crate::Type;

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

/// The short spellings of the types that were written last. Nearly every op ends in a few of those.
#[derive(Default)]
pub(super) struct ShortTypes([ShortType; 32]);

#[derive(Clone, Copy, Default)]
struct ShortType {
    ty: Option<Type>,
    length: u8,
    bytes: [u8; 24],
}

impl ShortTypes {
    /// Appends the spelling of `ty`, if it is here.
    #[inline(always)]
    pub(super) fn write(&self, out: &mut Vec<u8>, ty: Type) -> bool {
        let short = &self.0[ty.index() as usize % self.0.len()];
        let is_here = short.ty == Some(ty);
        if is_here {
            push_first(out, short.bytes, short.length.into());
        }
        is_here
    }

    pub(super) fn keep(&mut self, ty: Type, spelling: &[u8]) {
        let short = &mut self.0[ty.index() as usize % self.0.len()];
        if let Some(bytes) = short.bytes.get_mut(..spelling.len()) {
            bytes.copy_from_slice(spelling);
            (short.ty, short.length) = (Some(ty), spelling.len() as u8);
        }
    }
}

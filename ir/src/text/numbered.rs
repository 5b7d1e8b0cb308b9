//! Hash tables for keys that end in a number, and that are mostly used in the order of those numbers.
//!
//! A large file has aliases such as `#loc12345` by the ten thousand. An ordinary table scatters them, so that
//! each use is a cache miss. Here sixteen numbers in a row lie side by side.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use rustc_hash::{FxHashSet, FxHasher};

const ROW: u64 = 16;

/// A map whose keys hash a `u32` or a `u64` last.
pub(super) type NumberedMap<K, V> = HashMap<K, V, BuildHasherDefault<RowHasher>>;

#[derive(Default)]
pub(super) struct RowHasher {
    row: FxHasher,
    column: u64,
}

impl Hasher for RowHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.row.write(bytes);
    }

    #[inline]
    fn write_u32(&mut self, number: u32) {
        self.write_u64(number.into());
    }

    #[inline]
    fn write_u64(&mut self, number: u64) {
        self.row.write_u64(number / ROW);
        self.column = number % ROW;
    }

    /// The low bits choose the place, and the high ones tell neighbours apart.
    #[inline]
    fn finish(&self) -> u64 {
        self.row.finish().wrapping_add(self.column) ^ (self.column << (u64::BITS - ROW.ilog2()))
    }
}

/// A map from the names of aliases.
#[derive(Clone)]
pub(super) struct NameMap<'a, V> {
    entries: NumberedMap<(&'a str, u32), V>,
    /// One copy of each stem, so that comparing keys reads no far corner of the text.
    stems: FxHashSet<&'a str>,
}

impl<V> Default for NameMap<'_, V> {
    fn default() -> Self {
        Self { entries: NumberedMap::default(), stems: FxHashSet::default() }
    }
}

/// The stem of `name` and the number after it, or 0 if there is none. Leading zeros are part of the stem.
#[inline]
fn split(name: &str) -> (&str, u32) {
    let (mut stem, mut number, mut weight) = (name.len(), 0, 1);
    for (at, byte) in name.bytes().enumerate().rev().take(9).take_while(|(_, byte)| byte.is_ascii_digit()) {
        if byte != b'0' {
            (stem, number) = (at, number + u32::from(byte - b'0') * weight);
        }
        weight *= 10;
    }
    (&name[..stem], number)
}

impl<'a, V: Copy> NameMap<'a, V> {
    #[inline]
    pub(super) fn get(&self, name: &str) -> Option<V> {
        self.entries.get(&split(name)).copied()
    }

    /// Gives `name` this value, unless it has one. That is then returned.
    pub(super) fn insert_new(&mut self, name: &'a str, value: V) -> Option<V> {
        let (stem, number) = split(name);
        if let Some(&earlier) = self.entries.get(&(stem, number)) {
            return Some(earlier);
        }
        let known = self.stems.get(stem).copied();
        if known.is_none() {
            self.stems.insert(stem);
        }
        self.entries.insert((known.unwrap_or(stem), number), value)
    }

    /// The names, in no order.
    pub(super) fn names(&self) -> impl Iterator<Item = String> {
        self.entries
            .keys()
            .map(|&(stem, number)| if number == 0 { stem.to_owned() } else { format!("{stem}{number}") })
    }
}

#[cfg(test)]
mod tests {
    use super::NameMap;

    #[test]
    fn names_that_differ_only_in_zeros_or_far_digits_are_kept_apart() {
        let mut names =
            ["#a", "#a0", "#a00", "#a1", "#a01", "#a10", "#a010", "#1", "#a1000000001", "#a2000000001"];
        let mut map = NameMap::default();
        for (value, name) in names.into_iter().enumerate() {
            assert_eq!(map.insert_new(name, value), None, "{name}");
            assert_eq!((map.insert_new(name, 99), map.get(name)), (Some(value), Some(value)));
        }
        let mut listed: Vec<_> = map.names().collect();
        listed.sort();
        names.sort_unstable();
        assert_eq!(listed, names);
    }
}

//! Data kept beside the IR, found by handle with no hashing.

use std::marker::PhantomData;
use std::num::NonZeroU32;

use crate::Handle;

const LEAF: usize = 128;
const BRANCH: usize = 256;

type Leaf<V> = [Option<(NonZeroU32, V)>; LEAF];
type Branch<V> = [Option<Box<Leaf<V>>>; BRANCH];

/// A map from ops, values, blocks or regions to `V`.
///
/// It is an array cut into pages that are made on first use, so it is as quick as a vector and costs
/// little for one small function of a large module. An entry never shows through a handle that reuses
/// the slot of an erased one. It cannot be iterated, so its order cannot reach the output.
#[derive(Clone, Debug)]
pub struct SideTable<K, V> {
    branches: Vec<Option<Box<Branch<V>>>>,
    key: PhantomData<fn(K)>,
}

impl<K, V> Default for SideTable<K, V> {
    fn default() -> Self {
        Self { branches: Vec::new(), key: PhantomData }
    }
}

#[cold]
fn empty_page<T, const N: usize>() -> Box<[Option<T>; N]> {
    Box::new([const { None }; N])
}

#[inline]
fn path(index: u32) -> (usize, usize, usize) {
    let index = index as usize;
    (index / (LEAF * BRANCH), index / LEAF % BRANCH, index % LEAF)
}

impl<K: Handle, V> SideTable<K, V> {
    /// An empty table, which has not allocated.
    pub fn new() -> Self {
        Self::default()
    }

    /// The entry for `key`.
    #[inline(always)]
    pub fn get(&self, key: K) -> Option<&V> {
        let (index, generation) = key.slot();
        let (branch, leaf, slot) = path(index);
        let (owner, value) = self.branches.get(branch)?.as_ref()?[leaf].as_ref()?[slot].as_ref()?;
        (*owner == generation).then_some(value)
    }

    /// Whether `key` has an entry.
    #[inline(always)]
    pub fn contains(&self, key: K) -> bool {
        self.get(key).is_some()
    }

    /// The entry for `key`, to change.
    #[inline(always)]
    pub fn get_mut(&mut self, key: K) -> Option<&mut V> {
        self.occupied(key)?.as_mut().map(|(_, value)| value)
    }

    /// Sets the entry for `key`, and returns the one that it had.
    #[inline(always)]
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        let (index, generation) = key.slot();
        let (owner, old) = self.slot_mut(index).replace((generation, value))?;
        (owner == generation).then_some(old)
    }

    /// The entry for `key`, which `make` supplies if there is none.
    #[inline(always)]
    pub fn get_or_insert_with(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        let (index, generation) = key.slot();
        let slot = self.slot_mut(index);
        slot.take_if(|(owner, _)| *owner != generation);
        &mut slot.get_or_insert_with(|| (generation, make())).1
    }

    /// Takes out the entry for `key`.
    #[inline]
    pub fn remove(&mut self, key: K) -> Option<V> {
        self.occupied(key)?.take().map(|(_, value)| value)
    }

    #[inline(always)]
    fn occupied(&mut self, key: K) -> Option<&mut Option<(NonZeroU32, V)>> {
        let (index, generation) = key.slot();
        let (branch, leaf, slot) = path(index);
        let slot = &mut self.branches.get_mut(branch)?.as_mut()?[leaf].as_mut()?[slot];
        slot.as_ref().is_some_and(|(owner, _)| *owner == generation).then_some(slot)
    }

    #[inline(always)]
    fn slot_mut(&mut self, index: u32) -> &mut Option<(NonZeroU32, V)> {
        let (branch, leaf, slot) = path(index);
        if self.branches.len() <= branch {
            self.branches.resize_with(branch + 1, || None);
        }
        &mut self.branches[branch].get_or_insert_with(empty_page)[leaf].get_or_insert_with(empty_page)[slot]
    }
}

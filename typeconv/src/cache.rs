//! What a converter has worked out. Entries are written once and never move, so reading takes no lock
//! and a result can be borrowed for as long as the converter.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use smallvec::SmallVec;
use unbraid_ir::{Context, Result, Type};

use crate::OneToNTypeMapping;

/// What one type becomes.
pub(crate) struct Converted {
    pub(crate) pieces: SmallVec<[Type; 4]>,
    pub(crate) fields: Option<Box<Fields>>,
    pub(crate) applies_once: OnceLock<bool>,
}

/// One level of an aggregate type.
pub(crate) struct Fields {
    pub(crate) mapping: OneToNTypeMapping,
    /// The rule that knows how to pack and unpack it.
    pub(crate) rule: usize,
}

impl Converted {
    pub(crate) fn new(pieces: SmallVec<[Type; 4]>, fields: Option<Box<Fields>>) -> Self {
        Self { pieces, fields, applies_once: OnceLock::new() }
    }
}

/// The length of a table's first bucket is two to this power. Each later one is twice as long.
const FIRST_BUCKET_BITS: u32 = 6;

/// An array that grows through a shared reference.
struct Table<T> {
    buckets: [OnceLock<Box<[OnceLock<T>]>>; (u32::BITS + 1 - FIRST_BUCKET_BITS) as usize],
}

impl<T> Table<T> {
    fn new() -> Box<Self> {
        Box::new(Self { buckets: std::array::from_fn(|_| OnceLock::new()) })
    }

    #[inline]
    fn slot(&self, index: u32) -> &OnceLock<T> {
        let position = u64::from(index) + (1 << FIRST_BUCKET_BITS);
        let len = 1u64 << position.ilog2();
        let bucket = &self.buckets[(position.ilog2() - FIRST_BUCKET_BITS) as usize];
        &bucket.get_or_init(|| (0..len).map(|_| OnceLock::new()).collect())[(position - len) as usize]
    }
}

type Entries = Box<Table<Result<Converted>>>;

/// A table for each context, since a [`Type`] means nothing outside its own.
#[derive(Default)]
pub(crate) struct Cache {
    first: OnceLock<(u32, Entries)>,
    others: OnceLock<Box<Table<Entries>>>,
    pub(crate) legal: LegalTypes,
}

/// Some of the types that stay as they are. Most values have one, so this answers in a single read.
pub(crate) struct LegalTypes([AtomicU64; 64]);

impl Default for LegalTypes {
    fn default() -> Self {
        Self([const { AtomicU64::new(0) }; _])
    }
}

impl LegalTypes {
    #[inline(always)]
    fn place(&self, cx: &Context, ty: Type) -> (&AtomicU64, u64) {
        (&self.0[ty.index() as usize % self.0.len()], u64::from(cx.id()) << 32 | u64::from(ty.index()))
    }

    #[inline(always)]
    pub(crate) fn contains(&self, cx: &Context, ty: Type) -> bool {
        let (slot, key) = self.place(cx, ty);
        slot.load(Ordering::Relaxed) == key
    }

    /// A slot is written once, so threads never contend for it.
    pub(crate) fn offer(&self, cx: &Context, ty: Type) {
        let (slot, key) = self.place(cx, ty);
        if slot.load(Ordering::Relaxed) == 0 {
            slot.store(key, Ordering::Relaxed);
        }
    }
}

impl Cache {
    #[inline]
    pub(crate) fn slot(&self, cx: &Context, ty: Type) -> &OnceLock<Result<Converted>> {
        match self.first.get() {
            Some((id, entries)) if *id == cx.id() => entries,
            _ => self.entries(cx.id()),
        }
        .slot(ty.index())
    }

    #[inline(never)]
    fn entries(&self, context: u32) -> &Entries {
        match self.first.get_or_init(|| (context, Table::new())) {
            (id, entries) if *id == context => entries,
            _ => self.others.get_or_init(Table::new).slot(context).get_or_init(Table::new),
        }
    }
}

/// A clone of a converter is made to be changed, so it starts afresh.
impl Clone for Cache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

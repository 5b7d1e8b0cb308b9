//! What a converter has worked out. Entries are written once and never move, so reading takes no lock
//! and a result can be borrowed for as long as the converter.

use std::sync::OnceLock;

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

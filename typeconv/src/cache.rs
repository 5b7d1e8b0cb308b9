//! What a converter has worked out. Entries are written once and never move, so reading takes no lock
//! and a result can be borrowed for as long as the converter.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use smallvec::SmallVec;
use unbraid_ir::{Context, Result, Type};

use crate::OneToNTypeMapping;

/// What one type becomes.
pub(crate) struct Converted {
    /// The number of its pieces.
    pub(crate) count: usize,
    /// Those of an aggregate are written out when they are first asked for. Each level of a deep nest would
    /// otherwise hold a copy of all below it.
    pub(crate) pieces: OnceLock<SmallVec<[Type; 4]>>,
    pub(crate) fields: Option<Box<Fields>>,
    pub(crate) applies_once: OnceLock<bool>,
}

/// One level of an aggregate type.
pub(crate) struct Fields {
    pub(crate) types: Vec<Type>,
    pub(crate) mapping: OnceLock<OneToNTypeMapping>,
    /// The rule that knows how to pack and unpack it.
    pub(crate) rule: usize,
}

impl Converted {
    pub(crate) fn new(pieces: SmallVec<[Type; 4]>) -> Self {
        Self { count: pieces.len(), pieces: pieces.into(), fields: None, applies_once: OnceLock::new() }
    }

    pub(crate) fn aggregate(count: usize, types: Vec<Type>, rule: usize) -> Self {
        let fields = Some(Box::new(Fields { types, mapping: OnceLock::new(), rule }));
        Self { count, pieces: OnceLock::new(), fields, applies_once: OnceLock::new() }
    }
}

/// A table holds two to this power of slots in itself. Each bucket after those doubles its length.
const FRONT_BITS: u32 = 8;

/// An array that grows through a shared reference.
struct Table<T> {
    front: [OnceLock<T>; 1 << FRONT_BITS],
    buckets: [OnceLock<Box<[OnceLock<T>]>>; (u32::BITS - FRONT_BITS) as usize],
}

impl<T> Table<T> {
    fn new() -> Box<Self> {
        Box::new(Self { front: [const { OnceLock::new() }; _], buckets: [const { OnceLock::new() }; _] })
    }

    #[inline(always)]
    fn slot(&self, index: u32) -> &OnceLock<T> {
        self.front.get(index as usize).unwrap_or_else(|| self.far_slot(index))
    }

    #[inline(never)]
    fn far_slot(&self, index: u32) -> &OnceLock<T> {
        let (bucket, len) = (&self.buckets[(index.ilog2() - FRONT_BITS) as usize], 1 << index.ilog2());
        &bucket.get_or_init(|| (0..len).map(|_| OnceLock::new()).collect())[(index - len) as usize]
    }
}

type Entries = Box<Table<Result<Converted>>>;

/// A table for each context, since a [`Type`] means nothing outside its own.
#[derive(Default)]
pub(crate) struct Cache {
    first: OnceLock<(u32, Entries)>,
    others: OnceLock<Box<Table<Entries>>>,
    pub(crate) legality: Legality,
}

/// Whether types stay as they are, for some of them. It is asked for every operand, so it takes one read.
pub(crate) struct Legality([AtomicU64; 256]);

impl Default for Legality {
    fn default() -> Self {
        Self([const { AtomicU64::new(0) }; _])
    }
}

impl Legality {
    /// The index of a type never has this bit.
    const ILLEGAL: u64 = 1 << 31;

    #[inline(always)]
    fn place(&self, cx: &Context, ty: Type) -> (&AtomicU64, u64) {
        (&self.0[ty.index() as usize % self.0.len()], u64::from(cx.id()) << 32 | u64::from(ty.index()))
    }

    #[inline(always)]
    pub(crate) fn get(&self, cx: &Context, ty: Type) -> Option<bool> {
        let (slot, key) = self.place(cx, ty);
        match slot.load(Ordering::Relaxed) ^ key {
            0 => Some(true),
            Self::ILLEGAL => Some(false),
            _ => None,
        }
    }

    /// A slot is written once, so threads never contend for it.
    pub(crate) fn offer(&self, cx: &Context, ty: Type, is_legal: bool) {
        let (slot, key) = self.place(cx, ty);
        if slot.load(Ordering::Relaxed) == 0 {
            slot.store(if is_legal { key } else { key | Self::ILLEGAL }, Ordering::Relaxed);
        }
    }
}

impl Cache {
    #[inline(always)]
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

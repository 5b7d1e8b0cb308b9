//! Where ops, values, blocks and regions live.
//!
//! Everything that changes a record is in this module, and every change goes through the journal.

mod access;
mod arena;
pub(crate) mod bodies;
mod changes;
mod create;
mod erase;
pub(crate) mod journal;
mod links;
mod mutate;
pub(crate) mod pool;
mod prefetch;
pub(crate) mod records;
pub(crate) mod threads;

use std::fmt;
use std::ops::Deref;
use std::sync::atomic::{AtomicU32, Ordering};

use self::arena::Arenas;
use self::journal::Journal;
use self::pool::{NONE, Pool};
use self::records::{
    BlockData, Defined, HOUSED_USES, List, LooseUse, LooseValue, OpData, RegionData, Run, extra,
};
use crate::builtin::UnrealizedConversionCast;
use crate::definition::OpDef;
use crate::{Attr, Context, TypedOp};

pub(crate) use self::links::Edge;

/// The low bits of a generation count reuses of its slot. The high bits tell one `Ir` from another.
const REUSE_BITS: u32 = 20;

const OPS_PER_PAGE: usize = 256;

/// The most property slots that a kind of op can have, so that their list fits a page.
pub(crate) const MAX_SLOTS: usize = 255;

/// Owns ops, values, blocks and regions.
///
/// [`Op`](crate::Op), [`Value`](crate::Value), [`Block`](crate::Block) and [`Region`](crate::Region)
/// are `Copy` handles into it. Read through the handle, as in `op.operand(&ir, 0)`, and change
/// through [`Edit`](crate::Edit) or a [`Builder`](crate::Builder). An `Ir` dereferences to its
/// [`Context`].
pub struct Ir {
    context: Context,
    pub(crate) ops: Pool<OpData, OPS_PER_PAGE>,
    pub(crate) loose_values: Pool<LooseValue, OPS_PER_PAGE>,
    pub(crate) loose_uses: Pool<LooseUse, { OPS_PER_PAGE * HOUSED_USES as usize }>,
    pub(crate) blocks: Pool<BlockData, 32>,
    pub(crate) regions: Pool<RegionData, 32>,
    pub(crate) words: Pool<u32, { MAX_SLOTS + 1 }>,
    arenas: Arenas,
    journal: Journal,
    /// That of the newest [`Marks`](crate::driving::Marks).
    pub(crate) last_stamp: u32,
    /// Whether any op has ever been a `builtin.unrealized_conversion_cast`. Nothing resets it.
    pub(crate) has_had_cast: bool,
    /// Whether work is going on inside [`fenced`](crate::driving::fenced).
    pub(crate) is_fenced: bool,
}

impl Ir {
    /// An IR with nothing in it.
    pub fn new(context: &Context) -> Self {
        static CREATED: AtomicU32 = AtomicU32::new(0);
        let epoch = CREATED.fetch_add(1, Ordering::Relaxed) << REUSE_BITS;
        let ops = Pool::new(epoch);
        Self {
            context: context.clone(),
            loose_values: ops.sibling(),
            loose_uses: ops.sibling(),
            ops,
            blocks: Pool::new(epoch),
            regions: Pool::new(epoch),
            words: Pool::new(epoch),
            arenas: Arenas::new(),
            journal: Journal::default(),
            last_stamp: 0,
            has_had_cast: false,
            is_fenced: false,
        }
    }

    /// The context that holds this IR's types, attributes and locations.
    #[inline]
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The bytes that hold this IR's records, in use or free. The context is not counted.
    pub fn allocated_bytes(&self) -> usize {
        self.ops.bytes()
            + self.loose_values.bytes()
            + self.loose_uses.bytes()
            + self.blocks.bytes()
            + self.regions.bytes()
            + self.words.bytes()
    }

    /// Notes that an op has become one of this kind.
    #[inline(always)]
    fn note_kind(&mut self, def: &'static OpDef) {
        if std::ptr::eq(def, UnrealizedConversionCast::op_name().def()) {
            self.has_had_cast = true;
        }
    }

    #[inline(always)]
    pub(crate) fn list_len(&self, list: List) -> u32 {
        if list == List::EMPTY { 0 } else { self.words[list.0] }
    }

    #[inline(always)]
    pub(crate) fn defined_len(&self, defined: Defined) -> u32 {
        match defined.list() {
            Some(list) => self.words[list.0],
            None => u32::from(defined.0 != NONE),
        }
    }

    #[inline(always)]
    pub(crate) fn defined_at(&self, defined: Defined, position: u32) -> u32 {
        defined.list().map_or(defined.0, |list| self.words[list.at(position)])
    }

    #[inline(always)]
    pub(crate) fn successor_run(&self, op: &OpData) -> Run {
        if op.extra == List::EMPTY {
            return Run::default();
        }
        let word = |position| self.words[op.extra.at(position)];
        Run { start: word(extra::SUCCESSOR_START), len: word(extra::SUCCESSOR_COUNT) }
    }

    #[inline(always)]
    pub(crate) fn region_count(&self, op: &OpData) -> u32 {
        self.list_len(op.extra).saturating_sub(extra::REGIONS)
    }

    #[inline]
    pub(crate) fn region_at(&self, op: &OpData, position: u32) -> u32 {
        self.words[op.extra.at(extra::REGIONS + position)]
    }

    #[inline(always)]
    pub(crate) fn attributes_of(&self, op: &OpData) -> Option<Attr> {
        if op.extra == List::EMPTY {
            None
        } else {
            Attr::from_bits(self.words[op.extra.at(extra::ATTRIBUTES)])
        }
    }

    /// The first property slots of `op`, as [`Attr::to_bits`] gives them. All others are empty.
    #[inline(always)]
    pub(crate) fn slots_of<'a>(&'a self, op: &'a OpData) -> &'a [u32] {
        match op.properties.list().map(|list| self.words.rest_of_page(list.0)) {
            Some([len, slots @ ..]) => &slots[..*len as usize],
            _ => op.properties.as_slots(),
        }
    }

    /// The property in `slot`, which must be one that the op's kind has.
    #[inline(always)]
    pub(crate) fn slot_of(&self, op: &OpData, slot: usize) -> Option<Attr> {
        match op.properties.list() {
            Some(list) => Attr::from_bits(self.words[list.at(slot as u32)]),
            None => op.properties.inline_slot(slot),
        }
    }
}

impl Deref for Ir {
    type Target = Context;

    #[inline]
    fn deref(&self) -> &Context {
        &self.context
    }
}

impl fmt::Debug for Ir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ir").field("allocated_bytes", &self.allocated_bytes()).finish_non_exhaustive()
    }
}

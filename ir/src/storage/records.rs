//! The records that the IR is made of. Most links between them are bare indices.
//!
//! A generation is odd while its record is live. Erasing and reusing a slot each add one, so a
//! handle matches only the record that it was made for.

use std::sync::atomic::AtomicU32;

use super::pool::{NONE, Record};
use crate::definition::{OpDef, UNKNOWN_OP};
use crate::{Attr, Block, Location, OpName, Traits, Type};

/// An op with up to this many operands has their uses in its own record.
pub(crate) const HOUSED_USES: u32 = 2;

/// A link with the generation of its target, laid out as a handle is, so that reading it takes no lookup.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct Link {
    pub(crate) generation: u32,
    pub(crate) index: u32,
}

/// Consecutive use records.
#[derive(Clone, Copy, Default)]
pub(crate) struct Run {
    pub(crate) start: u32,
    pub(crate) len: u32,
}

impl Run {
    /// The first `len` uses in the record of `op`.
    #[inline(always)]
    pub(crate) fn housed_in(op: u32, len: u32) -> Self {
        Self { start: op * HOUSED_USES, len }
    }

    #[inline(always)]
    pub(crate) fn is_housed_in(self, op: u32) -> bool {
        self.start == op * HOUSED_USES
    }

    #[inline]
    pub(crate) fn indices(self) -> std::ops::Range<u32> {
        self.start..self.start + self.len
    }
}

/// An op's operands: how many it houses, or else where their loose uses start.
#[derive(Clone, Copy)]
pub(crate) struct Operands(pub(crate) u32);

impl Operands {
    #[inline(always)]
    pub(crate) fn is_housed(self) -> bool {
        self.0 <= HOUSED_USES
    }
}

/// A list in the word pool: its length, then its items. `NONE` is the empty list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct List(pub(crate) u32);

impl List {
    pub(crate) const EMPTY: Self = Self(NONE);

    /// Where item `position` is in the word pool.
    #[inline]
    pub(crate) fn at(self, position: u32) -> u32 {
        self.0 + 1 + position
    }
}

/// An op's results or a block's arguments: none, one value held inline, or a tagged [`List`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Defined(pub(crate) u32);

impl Defined {
    pub(crate) const EMPTY: Self = Self(NONE);
    const LIST_TAG: u32 = 1 << 31;

    #[inline]
    pub(crate) fn many(list: List) -> Self {
        Self(list.0 | Self::LIST_TAG)
    }

    #[inline]
    pub(crate) fn list(self) -> Option<List> {
        (self.0 & Self::LIST_TAG != 0).then_some(List(self.0 & !Self::LIST_TAG))
    }
}

/// An op's property slots: the first one, if all others are empty, or else a tagged [`List`] of them all.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Properties(u32);

impl Properties {
    /// No attribute has these two top bits.
    const LIST_TAG: u32 = 0b01 << 30;

    #[inline(always)]
    pub(crate) fn first(attr: Option<Attr>) -> Self {
        Self(Attr::to_bits(attr))
    }

    #[inline(always)]
    pub(crate) fn many(list: List) -> Self {
        Self(list.0 | Self::LIST_TAG)
    }

    /// The slots of an op called `name`, if they need no list.
    #[inline(always)]
    pub(crate) fn inline(name: OpName, given: &[Option<Attr>]) -> Option<Self> {
        let slots = name.def().slot_count();
        assert!(given.len() <= slots, "{} properties given, but the op has room for {slots}", given.len());
        let (first, others) = given.split_first().unwrap_or((&None, &[]));
        (name.is_known() && others.iter().all(Option::is_none)).then(|| Self::first(*first))
    }

    #[inline(always)]
    pub(crate) fn list(self) -> Option<List> {
        (self.0 as i32 >= Self::LIST_TAG as i32).then_some(List(self.0 ^ Self::LIST_TAG))
    }

    /// The first slot, if there is no list.
    #[inline(always)]
    pub(crate) fn as_slots(&self) -> &[u32] {
        std::slice::from_ref(&self.0)
    }

    /// What is in `slot`, if there is no list.
    #[inline(always)]
    pub(crate) fn inline_slot(self, slot: usize) -> Option<Attr> {
        Attr::from_bits(self.0).filter(|_| slot == 0)
    }
}

/// Positions in an op's `extra` list, which most ops do without.
pub(crate) mod extra {
    pub(crate) const ATTRIBUTES: u32 = 0;
    pub(crate) const SUCCESSOR_START: u32 = 1;
    pub(crate) const SUCCESSOR_COUNT: u32 = 2;
    pub(crate) const REGIONS: u32 = 3;
}

/// An op, and room for its first result and two operands.
///
/// The value can outlive the op, or die before it. The slot is recycled when both are [`VACATED`].
#[repr(C)]
pub(crate) struct OpData {
    pub(crate) def: &'static OpDef,
    pub(crate) generation: u32,
    pub(crate) results: Defined,
    pub(crate) value: ValueData,
    pub(crate) properties: Properties,
    pub(crate) extra: List,
    pub(crate) prev: u32,
    pub(crate) next: u32,
    pub(crate) location: Location,
    pub(crate) block: Option<Block>,
    /// See [`Marks`](crate::driving::Marks).
    pub(crate) mark: AtomicU32,
    pub(crate) operands: Operands,
    pub(crate) uses: [UseData; HOUSED_USES as usize],
}

/// A copy has no mark.
impl Clone for OpData {
    fn clone(&self) -> Self {
        Self { mark: AtomicU32::new(0), ..*self }
    }
}

/// In the `prev` of an op or the `position` of the value that it houses: that part of the record is free.
pub(crate) const VACATED: u32 = u32::MAX;

impl OpData {
    #[inline(always)]
    pub(crate) fn block_index(&self) -> u32 {
        self.block.map_or(NONE, Block::index)
    }

    #[inline(always)]
    pub(crate) fn operand_count(&self) -> u32 {
        if self.operands.is_housed() { self.operands.0 } else { self.uses[0].next }
    }

    /// The uses that the op `index` makes of its operands.
    #[inline(always)]
    pub(crate) fn operand_run(&self, index: u32) -> Run {
        let start = if self.operands.is_housed() { index * HOUSED_USES } else { self.operands.0 };
        Run { start, len: self.operand_count() }
    }

    /// The number of loose operands is kept in a housed use, in a link that undoing has no need of.
    #[inline(always)]
    pub(crate) fn set_operand_run(&mut self, index: u32, run: Run) {
        if run.len == 0 || run.is_housed_in(index) {
            self.operands = Operands(run.len);
        } else {
            (self.operands, self.uses[0].next) = (Operands(run.start), run.len);
        }
    }

    #[inline(always)]
    pub(crate) fn may_define_symbol(&self) -> bool {
        self.def.traits.intersects(Traits::MAY_DEFINE_SYMBOL)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ValueData {
    pub(crate) generation: u32,
    pub(crate) ty: Type,
    pub(crate) first_use: u32,
    /// An op, a block if `position` has the [`ARGUMENT`] bit, or `NONE` while detached.
    pub(crate) owner: u32,
    pub(crate) position: u32,
}

impl ValueData {
    #[inline(always)]
    pub(crate) fn unused(generation: u32, ty: Type, owner: u32, position: u32) -> Self {
        Self { generation, ty, first_use: NONE, owner, position }
    }
}

/// A value that no op houses.
#[derive(Clone, Copy)]
pub(crate) struct LooseValue {
    pub(crate) data: ValueData,
    pub(crate) location: Location,
}

pub(crate) const ARGUMENT: u32 = 1 << 31;

/// An operand or a successor. When unlinked it keeps `prev`, which is how undo finds its place.
#[derive(Clone, Copy, Default)]
pub(crate) struct UseData {
    pub(crate) target: Link,
    pub(crate) prev: u32,
    pub(crate) next: u32,
}

/// A use that no op houses.
#[derive(Clone, Copy, Default)]
pub(crate) struct LooseUse {
    pub(crate) data: UseData,
    pub(crate) user: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct BlockData {
    pub(crate) generation: u32,
    pub(crate) region: u32,
    pub(crate) prev: u32,
    pub(crate) next: u32,
    pub(crate) first: u32,
    pub(crate) last: u32,
    pub(crate) arguments: Defined,
    pub(crate) first_use: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct RegionData {
    pub(crate) generation: u32,
    pub(crate) op: u32,
    pub(crate) position: u32,
    pub(crate) first: u32,
    pub(crate) last: u32,
}

const _: () =
    assert!(size_of::<OpData>() <= 104 && size_of::<LooseValue>() == 24 && size_of::<LooseUse>() == 20);

macro_rules! records {
    ($($record:ident links by $($link:ident).+, |$epoch:pat_param| $vacant:expr;)*) => {$(
        impl Record for $record {
            #[inline]
            fn vacant($epoch: u32) -> Self {
                $vacant
            }

            #[inline]
            fn link(&mut self) -> &mut u32 {
                &mut self.$($link).+
            }
        }
    )*};
}

records! {
    OpData links by next, |generation| OpData {
        def: &UNKNOWN_OP,
        generation,
        results: Defined::EMPTY,
        value: ValueData::unused(generation, Type::NONE, NONE, 0),
        properties: Properties(NONE),
        extra: List::EMPTY,
        prev: NONE,
        next: NONE,
        location: Location::UNKNOWN,
        block: None,
        mark: AtomicU32::new(0),
        operands: Operands(0),
        uses: Default::default(),
    };
    LooseValue links by data.owner, |generation| LooseValue {
        data: ValueData::unused(generation, Type::NONE, NONE, 0),
        location: Location::UNKNOWN,
    };
    LooseUse links by user, |_| LooseUse::default();
    BlockData links by next, |generation| BlockData {
        generation,
        region: NONE,
        prev: NONE,
        next: NONE,
        first: NONE,
        last: NONE,
        arguments: Defined::EMPTY,
        first_use: NONE,
    };
    RegionData links by op, |generation| RegionData { generation, op: NONE, position: 0, first: NONE, last: NONE };
}

impl Record for u32 {
    #[inline]
    fn vacant(_: u32) -> Self {
        NONE
    }

    #[inline]
    fn link(&mut self) -> &mut u32 {
        self
    }
}

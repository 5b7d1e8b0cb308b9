//! The records that the IR is made of. Links between them are bare indices.
//!
//! A generation is odd while its record is live. Erasing and reusing a slot each add one, so a
//! handle matches only the record that it was made for.

use super::pool::{NONE, Record};
use crate::definition::{OpDef, UNKNOWN_OP};
use crate::{Attr, Location, OpName, Traits, Type};

/// Consecutive use records.
#[derive(Clone, Copy, Default)]
pub(crate) struct Run {
    pub(crate) start: u32,
    pub(crate) len: u32,
}

impl Run {
    #[inline]
    pub(crate) fn indices(self) -> std::ops::Range<u32> {
        self.start..self.start + self.len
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

#[derive(Clone, Copy)]
pub(crate) struct OpData {
    pub(crate) def: &'static OpDef,
    pub(crate) generation: u32,
    pub(crate) block: u32,
    pub(crate) prev: u32,
    pub(crate) next: u32,
    pub(crate) operands: Run,
    pub(crate) results: Defined,
    pub(crate) properties: Properties,
    pub(crate) extra: List,
    pub(crate) location: Location,
}

impl OpData {
    /// Whether it is like most ops: at most one result, and no attributes, successors, regions or symbol.
    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        self.extra == List::EMPTY && self.results.list().is_none() && !self.may_define_symbol()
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
    pub(crate) location: Location,
}

pub(crate) const ARGUMENT: u32 = 1 << 31;

/// An operand or a successor. When unlinked it keeps `prev`, which is how undo finds its place.
#[derive(Clone, Copy)]
pub(crate) struct UseData {
    pub(crate) target: u32,
    pub(crate) user: u32,
    pub(crate) prev: u32,
    pub(crate) next: u32,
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
    assert!(size_of::<OpData>() <= 48 && size_of::<ValueData>() == 24 && size_of::<UseData>() == 16);

macro_rules! records {
    ($($record:ident links by $link:ident, |$epoch:pat_param| $vacant:expr;)*) => {$(
        impl Record for $record {
            #[inline]
            fn vacant($epoch: u32) -> Self {
                $vacant
            }

            #[inline]
            fn link(&mut self) -> &mut u32 {
                &mut self.$link
            }
        }
    )*};
}

records! {
    OpData links by next, |generation| OpData {
        def: &UNKNOWN_OP,
        generation,
        block: NONE,
        prev: NONE,
        next: NONE,
        operands: Run::default(),
        results: Defined::EMPTY,
        properties: Properties(NONE),
        extra: List::EMPTY,
        location: Location::UNKNOWN,
    };
    ValueData links by owner, |generation| ValueData {
        generation,
        ty: Type::NONE,
        first_use: NONE,
        owner: NONE,
        position: 0,
        location: Location::UNKNOWN,
    };
    UseData links by next, |_| UseData { target: NONE, user: NONE, prev: NONE, next: NONE };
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

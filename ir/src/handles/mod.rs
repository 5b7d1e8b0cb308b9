//! Handles, and all that can be read through them.
//!
//! A handle is an index and a generation, in one word. Using one whose record was erased panics with its name; it
//! never means another record.

mod block;
mod groups;
mod items;
mod op;
mod value;
mod walk;

use std::fmt;
use std::hash::Hash;
use std::num::{NonZeroU32, NonZeroU64};

use crate::Ir;
use crate::storage::pool::{NONE, out_of_reach};
use crate::storage::records::{BlockData, Link, OpData, RegionData, ValueData};

pub use self::items::Items;
pub use self::op::Folded;
pub use self::value::{Definition, Use, Values};
pub use self::walk::Walk;

pub(crate) mod sealed {
    pub trait Slot {
        /// The index and the generation.
        fn slot(self) -> (u32, std::num::NonZeroU32);
    }
}

/// An [`Op`], [`Value`], [`Block`] or [`Region`]: a key for a [`SideTable`](crate::SideTable).
pub trait Handle: Copy + Eq + Hash + sealed::Slot {}

macro_rules! handles {
    ($($(#[$doc:meta])* $handle:ident: $data:ident, |$ir:ident, $index:ident| $find:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $handle(NonZeroU64);

        #[allow(dead_code, reason = "not every kind of handle needs every helper")]
        impl $handle {
            #[inline(always)]
            pub(crate) fn new(index: u32, generation: u32) -> Self {
                Self(NonZeroU64::MIN | (u64::from(index) << 32 | u64::from(generation)))
            }

            #[inline(always)]
            fn find($ir: &Ir, $index: u32) -> Option<&$data> {
                $find
            }

            #[inline(always)]
            pub(crate) fn from_link(link: Link) -> Self {
                Self::new(link.index, link.generation)
            }

            #[inline(always)]
            pub(crate) fn to_link(self) -> Link {
                Link { index: self.index(), generation: self.generation() }
            }

            /// The live record at `index`.
            #[inline(always)]
            pub(crate) fn at(ir: &Ir, index: u32) -> Self {
                Self::new(index, Self::find(ir, index).unwrap_or_else(|| out_of_reach()).generation)
            }

            /// The live record that a link points at, unless it is `NONE`.
            #[inline(always)]
            pub(crate) fn link(ir: &Ir, index: u32) -> Option<Self> {
                (index != NONE).then(|| Self::at(ir, index))
            }

            #[inline(always)]
            pub(crate) fn if_live(ir: &Ir, index: u32) -> Option<Self> {
                let generation = Self::find(ir, index)?.generation;
                (generation % 2 == 1).then(|| Self::new(index, generation))
            }

            /// The handle that the record at `index` has, or had before it was killed.
            #[inline(always)]
            pub(crate) fn last_at(ir: &Ir, index: u32) -> Option<Self> {
                Some(Self::new(index, Self::find(ir, index)?.generation - 1))
            }

            #[inline(always)]
            pub(crate) fn index(self) -> u32 {
                (self.0.get() >> 32) as u32
            }

            #[inline(always)]
            fn generation(self) -> u32 {
                self.0.get() as u32
            }

            #[inline(always)]
            #[track_caller]
            pub(crate) fn checked_index(self, ir: &Ir) -> u32 {
                self.data(ir);
                self.index()
            }

            #[inline(always)]
            #[track_caller]
            pub(crate) fn data(self, ir: &Ir) -> &$data {
                match Self::find(ir, self.index()) {
                    Some(data) if data.generation == self.generation() => data,
                    _ => stale(ir, stringify!($handle), self.index(), self.generation()),
                }
            }

            /// Whether it still exists in `ir`. Everything else panics if it does not.
            #[inline(always)]
            pub fn is_live(self, ir: &Ir) -> bool {
                Self::find(ir, self.index()).is_some_and(|data| data.generation == self.generation())
            }
        }

        impl sealed::Slot for $handle {
            #[inline(always)]
            fn slot(self) -> (u32, NonZeroU32) {
                (self.index(), NonZeroU32::MIN | self.generation())
            }
        }

        impl Handle for $handle {}

        impl fmt::Debug for $handle {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({})", stringify!($handle), self.index())
            }
        }
    )*};
}

handles! {
    /// An operation of any kind. [`Op::cast`] gives a typed handle with named accessors.
    #[doc(alias = "Operation")]
    Op: OpData, |ir, index| ir.ops.get(index);
    /// An SSA value: the result of an op, or the argument of a block.
    Value: ValueData, |ir, index| ir.find_value(index);
    /// A list of ops, with arguments.
    Block: BlockData, |ir, index| ir.blocks.get(index);
    /// A list of blocks, held by an op.
    Region: RegionData, |ir, index| ir.regions.get(index);
}

#[cold]
#[inline(never)]
#[track_caller]
fn stale(ir: &Ir, kind: &str, index: u32, generation: u32) -> ! {
    // A record says what it was until its slot is used again.
    let last = ir.ops.get(index).filter(|op| op.generation == generation + 1 && !op.def.name.is_empty());
    match (kind, last) {
        ("Op", Some(op)) => {
            panic!("stale handle Op({index}): this `{}` was erased or rolled back", op.def.name)
        }
        ("Value", Some(op)) => {
            panic!(
                "stale handle Value({index}): this result of a `{}` was erased or rolled back",
                op.def.name
            )
        }
        _ => panic!(
            "stale handle {kind}({index}): it was erased or rolled back, belongs to another `Ir`, \
             or is outside the op that this pass runs on"
        ),
    }
}

#[cold]
#[inline(never)]
#[track_caller]
fn out_of_range(what: &str, index: usize, count: u32) -> ! {
    panic!("there is no {what} {index}: there are only {count}")
}

/// `index`, which must be below `count`.
#[inline(always)]
#[track_caller]
pub(crate) fn checked(what: &str, index: usize, count: u32) -> u32 {
    if index < count as usize { index as u32 } else { out_of_range(what, index, count) }
}

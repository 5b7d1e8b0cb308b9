//! What an op does to memory, counting the ops inside it where it says that they count.

use crate::{Ir, Op, Traits};

const DECLARED: Traits = Traits::READS.union(Traits::WRITES).union(Traits::ALLOCATES).union(Traits::FREES);
const ANY_CLAIM: Traits = DECLARED.union(Traits::NO_EFFECTS).union(Traits::RECURSIVE_EFFECTS);

/// What an op may do to memory. An op that declares nothing may do everything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(alias = "MemoryEffects")]
pub struct Effects(Traits);

impl Effects {
    #[inline]
    fn of(traits: Traits) -> Self {
        Self(if traits.intersects(ANY_CLAIM) { traits } else { DECLARED })
    }

    /// Whether it leaves memory alone.
    #[inline]
    pub fn is_none(self) -> bool {
        !self.0.intersects(DECLARED)
    }

    /// Whether it may read.
    #[inline]
    pub fn may_read(self) -> bool {
        self.0.contains(Traits::READS)
    }

    /// Whether it may write or free, and so change what a read sees.
    #[inline]
    pub fn may_write(self) -> bool {
        self.0.intersects(Traits::WRITES | Traits::FREES)
    }

    /// Whether it may allocate.
    #[inline]
    pub fn may_allocate(self) -> bool {
        self.0.contains(Traits::ALLOCATES)
    }

    /// What either may do.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Op {
    /// The traits of this op, and of those inside it whose effects count as its own.
    fn effective_traits(self, ir: &Ir) -> impl Iterator<Item = Traits> {
        let mut walk = self.walk(ir);
        std::iter::from_fn(move || {
            let traits = walk.next()?.def(ir).traits;
            if !traits.contains(Traits::RECURSIVE_EFFECTS) {
                walk.skip_regions();
            }
            Some(traits)
        })
    }

    /// What it may do itself, leaving out the ops inside it.
    #[inline]
    pub fn own_effects(self, ir: &Ir) -> Effects {
        Effects::of(self.def(ir).traits)
    }

    /// What it may do. For an op with [`Traits::RECURSIVE_EFFECTS`] this walks its regions.
    pub fn effects(self, ir: &Ir) -> Effects {
        self.effective_traits(ir).map(Effects::of).fold(Effects::default(), Effects::union)
    }

    /// Whether it has no effects, is always defined and always ends, so that it may run anywhere.
    #[inline]
    pub fn is_pure(self, ir: &Ir) -> bool {
        self.has(ir, Traits::PURE)
    }

    /// Whether it can be erased: its results are unused, it writes nothing, and it is no terminator or symbol.
    #[inline(always)]
    #[doc(alias = "isOpTriviallyDead")]
    pub fn is_trivially_dead(self, ir: &Ir) -> bool {
        let data = self.data(ir);
        let traits = data.def.traits;
        !Effects::of(traits).may_write()
            && !traits.intersects(Traits::TERMINATOR | Traits::SYMBOL)
            && !ir.is_result_used(self.index(), data)
            && (!traits.contains(Traits::RECURSIVE_EFFECTS) || !self.holds_a_write(ir))
    }

    #[inline(never)]
    fn holds_a_write(self, ir: &Ir) -> bool {
        self.effective_traits(ir).any(|traits| Effects::of(traits).may_write())
    }
}

//! What an op does to memory, counting the ops inside it where it says that they count.

use crate::interfaces::{Effect, MemoryEffects, Speculatable};
use crate::{Ir, Op, Traits, Value};

const DECLARED: Traits = Traits::READS.union(Traits::WRITES).union(Traits::ALLOCATES).union(Traits::FREES);
const ANY_CLAIM: Traits = DECLARED.union(Traits::NO_EFFECTS).union(Traits::RECURSIVE_EFFECTS);

/// What an op may do to memory. An op that declares nothing may do everything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

fn trait_of(effect: Effect) -> Traits {
    match effect {
        Effect::Read => Traits::READS,
        Effect::Write => Traits::WRITES,
        Effect::Allocate => Traits::ALLOCATES,
        Effect::Free => Traits::FREES,
    }
}

impl Op {
    /// This op, and those inside it whose effects count as its own.
    fn effective_ops(self, ir: &Ir) -> impl Iterator<Item = Op> {
        let mut walk = self.walk(ir);
        std::iter::from_fn(move || {
            let op = walk.next()?;
            if !op.has(ir, Traits::RECURSIVE_EFFECTS) {
                walk.skip_regions();
            }
            Some(op)
        })
    }

    /// What it may do itself, leaving out the ops inside it.
    #[inline]
    pub fn own_effects(self, ir: &Ir) -> Effects {
        let of_kind = Effects::of(self.def(ir).traits);
        if of_kind.is_none() { of_kind } else { self.narrowed(ir, of_kind) }
    }

    #[inline(never)]
    fn narrowed(self, ir: &Ir, of_kind: Effects) -> Effects {
        let Some(listed) = self.interface::<MemoryEffects>(ir) else { return of_kind };
        let mut found = Traits::NONE;
        listed.for_each(ir, self, &mut |effect, _| {
            if of_kind.0.contains(trait_of(effect)) {
                found = found | trait_of(effect);
            }
        });
        Effects(found)
    }

    /// Calls `visit` with each of its own effects, and the value whose memory that is on. `None` stands for
    /// any memory, which is all that is known without [`MemoryEffects`].
    pub fn for_each_effect(self, ir: &Ir, mut visit: impl FnMut(Effect, Option<Value>)) {
        let of_kind = Effects::of(self.def(ir).traits);
        if of_kind.is_none() {
            return;
        }
        let mut visit = |effect, value| {
            if of_kind.0.contains(trait_of(effect)) {
                visit(effect, value);
            }
        };
        match self.interface::<MemoryEffects>(ir) {
            Some(listed) => listed.for_each(ir, self, &mut visit),
            None => Effect::ALL.into_iter().for_each(|effect| visit(effect, None)),
        }
    }

    /// What it may do. For an op with [`Traits::RECURSIVE_EFFECTS`] this walks its regions.
    pub fn effects(self, ir: &Ir) -> Effects {
        self.effective_ops(ir).map(|op| op.own_effects(ir)).fold(Effects::default(), Effects::union)
    }

    /// Whether every op of its kind has no effects, is always defined and always ends, so that it may run
    /// anywhere. [`is_speculatable`](Self::is_speculatable) asks that of this op alone.
    #[inline]
    pub fn is_pure(self, ir: &Ir) -> bool {
        self.has(ir, Traits::PURE)
    }

    /// As [`is_speculatable`](Self::is_speculatable), leaving out the ops inside it.
    #[inline]
    pub fn is_speculatable_itself(self, ir: &Ir) -> bool {
        let is_total = || self.interface::<Speculatable>(ir).is_some_and(|it| (it.test)(ir, self));
        self.is_pure(ir) || is_total() && self.own_effects(ir).is_none()
    }

    /// Whether it may run where it would not have: it has no effects, is always defined and always ends.
    /// For an op with [`Traits::RECURSIVE_EFFECTS`] this walks its regions.
    pub fn is_speculatable(self, ir: &Ir) -> bool {
        self.effective_ops(ir).all(|op| op.is_speculatable_itself(ir))
    }

    /// Whether it can be erased: its results are unused, it writes nothing, and it is no terminator or symbol.
    #[inline(always)]
    #[doc(alias = "isOpTriviallyDead")]
    pub fn is_trivially_dead(self, ir: &Ir) -> bool {
        let data = self.data(ir);
        let traits = data.def.traits;
        let is_harmless = !Effects::of(traits).may_write() && !traits.contains(Traits::RECURSIVE_EFFECTS);
        !traits.intersects(Traits::TERMINATOR | Traits::SYMBOL)
            && !ir.is_result_used(self.index(), data)
            && (is_harmless || !self.holds_a_write(ir))
    }

    #[inline(never)]
    fn holds_a_write(self, ir: &Ir) -> bool {
        self.effective_ops(ir).any(|op| op.own_effects(ir).may_write())
    }
}

//! Telling whether an unused op can be erased, without searching the same nest of regions once per level.

use unbraid_ir::{Ir, Op, SideTable, Traits};

#[derive(Default)]
pub(super) struct DeadOps {
    /// For an op that holds regions, an op inside whose effects keep it alive.
    witnesses: SideTable<Op, Op>,
}

impl DeadOps {
    /// Whether `op`, which is unused, can be erased. If its witness has been moved out, this errs toward no.
    #[inline(always)]
    pub(super) fn is_dead(&mut self, ir: &Ir, op: Op) -> bool {
        if op.has(ir, Traits::TERMINATOR) || op.has(ir, Traits::SYMBOL) || op.own_effects(ir).may_write() {
            return false;
        }
        !op.has(ir, Traits::RECURSIVE_EFFECTS) || !self.holds_a_write(ir, op)
    }

    #[inline(never)]
    fn holds_a_write(&mut self, ir: &Ir, op: Op) -> bool {
        let known = |op| self.witnesses.get(op).copied().filter(|witness| witness.is_live(ir));
        let mut walk = op.walk(ir);
        let (holder, witness) = loop {
            let Some(inner) = walk.next() else { return false };
            if let Some(witness) = known(inner).or(inner.own_effects(ir).may_write().then_some(inner)) {
                break (inner, witness);
            }
            if !inner.has(ir, Traits::RECURSIVE_EFFECTS) {
                walk.skip_regions();
            }
        };
        for around in holder.ancestors(ir).take_while(|&around| around != op).chain([op]) {
            self.witnesses.insert(around, witness);
        }
        true
    }
}

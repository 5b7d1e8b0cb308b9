//! Patterns that only turn an op into another kind where it stands.
//!
//! The driver knows all that such a pattern will do. Where it cannot fail and leaves nothing more to make
//! legal, the driver does that itself, with no checkpoint, no adaptor and no search.

use unbraid_ir::{Attr, Edit, Ir, Op, Result};

use crate::pattern::Rename;
use crate::{ConversionPatternRewriter, Operands};

impl Rename {
    /// Sets `slots` to the properties that `op` will have.
    #[inline(always)]
    fn fill(&self, ir: &Ir, op: Op, slots: &mut Vec<Option<Attr>>) -> Result {
        slots.clear();
        // Most ops have too few slots for a call of `memset` to pay.
        (0..self.to.property_count()).for_each(|_| slots.push(None));
        (self.properties)(ir, op, slots)
    }
}

impl ConversionPatternRewriter<'_> {
    /// Runs `rename` as any other pattern.
    #[inline(never)]
    pub(crate) fn run_rename(&mut self, op: Op, rename: &Rename, operands: Operands<'_>) -> Result {
        let (mut slots, results) = (Vec::new(), op.result_count(self));
        rename.fill(self, op, &mut slots)?;
        operands.one_each()?;
        for index in 0..results {
            let types = self.converter().convert_value(self, op.result_at(self, index))?;
            if types.len() != 1 {
                return Err(
                    format!("result {index} has {} pieces, but the pattern takes 1", types.len()).into()
                );
            }
        }
        self.retype_op(op)?;
        self.rename_op(op, rename.to, &slots);
        Ok(())
    }

    /// Does what `rename` would, if the operands of `op` keep their types and all goes well. Otherwise it changes
    /// nothing, and returns false.
    #[inline(always)]
    pub(crate) fn rename_directly(&mut self, op: Op, rename: &Rename) -> bool {
        let is_ready = self.all_keep_types(op.operands(self.ir))
            && rename.fill(self.ir, op, &mut self.state.slots).is_ok()
            && (self.all_keep_types(op.results(self.ir)) || self.convert_only_result(op));
        if is_ready {
            self.ir.rename_op(op, rename.to, &self.state.slots);
        }
        is_ready
    }
}

//! The top level of a file: aliases, metadata and the module. A file that is refused leaves nothing behind.

use super::Mark;
use super::ops::Reader;
use crate::builtin::Module;
use crate::{Block, Edit, Location, Op, OpState, Region, Result, TypedOp, Value};

/// What has a location.
#[derive(Clone, Copy)]
pub(super) enum Located {
    Op(Op),
    Argument(Value),
}

impl Reader<'_> {
    pub(super) fn file(&mut self) -> Result<Module> {
        let block = self.append_block(self.region.handle);
        if let Err(error) = self.top_level(block) {
            self.discard_regions(0);
            for &(stand_in, _) in self.stand_ins.values() {
                if stand_in.is_live(self.ir) {
                    self.ir.collect_value(stand_in.index());
                }
            }
            return Err(self.parser.other_language().unwrap_or(error));
        }
        let module = self.module(block);
        self.parser.cx.0.foreign_resources.set(module, std::mem::take(&mut self.parser.metadata.foreign));
        std::mem::take(&mut self.warnings).into_iter().for_each(|warning| self.ir.emit_diagnostic(warning));
        Ok(Module::from_op_unchecked(module))
    }

    fn top_level(&mut self, block: Block) -> Result {
        while !self.parser.at_end() {
            match self.parser.byte() {
                b'#' | b'!' => self.parser.define_alias()?,
                b'{' if self.parser.peek("{-#") => self.parser.metadata_section()?,
                _ => self.op(block)?,
            }
        }
        self.check_labels_defined()?;
        self.check_values_defined()?;
        for &(located, Mark(alias)) in &self.deferred {
            self.parser.advance_to(alias);
            let location = self.parser.location()?;
            match located {
                Located::Op(op) if op.is_live(self.ir) => self.ir.write_location(op, location),
                // The argument is as new as the file, so undoing the file undoes this too.
                Located::Argument(value) if value.is_live(self.ir) => {
                    self.ir.loose_values[value.index()].location = location
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The module that is all there is in `block`, or else a new one around it.
    fn module(&mut self, block: Block) -> Op {
        let (ir, top) = (&mut *self.ir, self.region.handle);
        let state = OpState::new(Module::op_name());
        let only = block.first_op(ir).filter(|&op| op.next(ir).is_none() && op.is::<Module>(ir));
        let well_formed = |op: &Op| {
            op.operand_count(ir) + op.result_count(ir) + op.successors(ir).len() == 0
                && op.regions(ir).len() == 1
                && !op.region(ir, 0).is_empty(ir)
        };
        let Some(written) = only.filter(well_formed) else {
            let location = Location::file(ir, &self.parser.source.name, 0, 0);
            return ir.create_top_level(state.regions(&[top]), location);
        };
        let (properties, body) =
            (written.properties(ir).collect::<Vec<_>>(), [ir.take_region(written.region(ir, 0))]);
        let state = state.properties(&properties).attributes(written.attributes(ir)).regions(&body);
        let module = ir.create_top_level(state, written.location(ir));
        ir.remove_region(top);
        module
    }

    /// Forgets all but the first `keep` detached regions, and erases any that a hook read but did not use.
    #[inline]
    pub(super) fn discard_detached(&mut self, keep: usize) {
        if self.detached.len() > keep {
            self.discard_regions(keep);
        }
    }

    fn discard_regions(&mut self, keep: usize) {
        let ir = &mut *self.ir;
        let unused: Vec<Region> =
            self.detached.drain(keep..).filter(|region| region.parent_op(ir).is_none()).collect();
        // They may use each other's values, in any direction.
        let roots = unused.iter().flat_map(|region| region.blocks(ir)).flat_map(|block| block.ops(ir));
        let users: Vec<Op> = roots.flat_map(|op| op.walk(ir)).collect();
        users.into_iter().for_each(|op| ir.write_operands(op, &[]));
        unused.into_iter().for_each(|region| ir.remove_region(region));
    }
}

//! The top level of a file: aliases, metadata and the module. A file that is refused leaves nothing behind.

use super::Mark;
use super::ops::Reader;
use crate::builtin::Module;
use crate::storage::pool::NONE;
use crate::{Block, Location, Op, OpState, Region, Result, TypedOp, Value};

/// What has a location.
#[derive(Clone, Copy)]
pub(super) enum Located {
    Op(Op),
    Argument(Value),
}

/// What the op of a file is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Top {
    /// A module, which is made if the text is anything else.
    Module,
    OnlyOp,
}

impl Reader<'_> {
    pub(super) fn file(&mut self, top: Top) -> Result<Op> {
        let block = self.append_block(self.region.handle);
        if let Err(error) = self.top_level(block, top) {
            self.discard_regions(0);
            for &(stand_in, _) in self.stand_ins.values() {
                if stand_in.is_live(self.ir) {
                    self.ir.collect_value(stand_in.index());
                }
            }
            return Err(self.parser.other_language().unwrap_or(error));
        }
        let module = self.root(block, top);
        self.parser.cx.0.foreign_resources.set(module, std::mem::take(&mut self.parser.metadata.foreign));
        std::mem::take(&mut self.warnings).into_iter().for_each(|warning| self.ir.emit_diagnostic(warning));
        Ok(module)
    }

    fn top_level(&mut self, block: Block, top: Top) -> Result {
        while !self.parser.at_end() {
            match self.parser.byte() {
                b'#' | b'!' => self.parser.define_alias()?,
                b'{' if self.parser.peek("{-#") => self.parser.metadata_section()?,
                _ if top == Top::OnlyOp && block.first_op(self.ir).is_some() => {
                    return Err(self
                        .parser
                        .error("the file must hold a single top-level op, but here is a second"));
                }
                _ => self.op(block)?,
            }
        }
        if top == Top::OnlyOp {
            let only =
                block.first_op(self.ir).ok_or_else(|| self.parser.expected("a single top-level op"))?;
            if self.region.has_labels() || only.operand_count(self.ir) != 0 {
                return Err(only.error(self.ir, "is top-level, so it can have no operands or successors"));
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

    /// The op that is all there is in `block`, if it will do, or else a new module around the block.
    fn root(&mut self, block: Block, top: Top) -> Op {
        let (ir, region) = (&mut *self.ir, self.region.handle);
        let is_module = |op: Op| {
            op.is::<Module>(ir)
                && op.operand_count(ir) + op.result_count(ir) + op.successors(ir).len() == 0
                && op.regions(ir).len() == 1
                && !op.region(ir, 0).is_empty(ir)
        };
        let will_do = |&op: &Op| op.next(ir).is_none() && (top == Top::OnlyOp || is_module(op));
        let Some(only) = block.first_op(ir).filter(will_do) else {
            let location = Location::file(ir, &self.parser.source.name, 0, 0);
            return ir.create_top_level(OpState::new(Module::op_name()).regions(&[region]), location);
        };
        ir.relocate_op(only.index(), NONE, NONE);
        ir.remove_region(region);
        only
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

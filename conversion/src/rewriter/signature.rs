//! Converting the operands, results and block arguments of ops that stay. Everything here works in place,
//! so handles, locations and attributes are kept, and segment sizes follow.

use std::ops::Range;

use unbraid_ir::{Block, Diagnostic, Edit, Op, Region, Result, Value, Values};
use unbraid_typeconv::{InputMapping, SignatureConversion};

use super::ConversionPatternRewriter;

/// A list of values may have this many times as many pieces as one type, as a list of types may.
const LIST_FACTOR: usize = 16;

/// A list of values, with each replaced by its pieces.
#[derive(Default)]
pub(crate) struct Expansion {
    values: Vec<Value>,
    pub(super) counts: Vec<u32>,
}

impl ConversionPatternRewriter<'_> {
    /// Gives `op` the pieces of its operands, and turns its results into their pieces.
    ///
    /// With [`rename_op`](Edit::rename_op) this is the cheapest lowering: it makes no new op.
    #[inline]
    pub fn retype_op(&mut self, op: impl Into<Op>) -> Result {
        let op = op.into();
        self.convert_operands(op)?;
        self.convert_results(op)
    }

    /// Gives `op` the pieces of its operands.
    #[inline]
    pub fn convert_operands(&mut self, op: impl Into<Op>) -> Result {
        let op = op.into();
        if self.all_keep_types(op.operands(self)) {
            return Ok(());
        }
        self.convert_all_operands(op)
    }

    #[inline(never)]
    fn convert_all_operands(&mut self, op: Op) -> Result {
        self.convert_some_operands(op, &mut |_| true, &mut |_, _| Ok(()))
    }

    /// Turns the results of `op` into their pieces. Users that are not converted keep the types that they saw.
    #[inline]
    #[doc(alias = "convertOpResultTypes")]
    pub fn convert_results(&mut self, op: impl Into<Op>) -> Result {
        let op = op.into();
        if self.all_keep_types(op.results(self)) {
            return Ok(());
        }
        self.convert_all_results(op)
    }

    #[inline(never)]
    fn convert_all_results(&mut self, op: Op) -> Result {
        if self.convert_only_result(op) {
            self.touch(op);
            return Ok(());
        }
        self.convert_some_results(op, |_| true, &mut |_, _| Ok(()))
    }

    /// Converts a result that does not keep its type, if `op` has no other and it is one piece. That takes no
    /// lists, and leaves all segments as they are. Otherwise it changes nothing, and returns false.
    #[inline(never)]
    pub(crate) fn convert_only_result(&mut self, op: Op) -> bool {
        let (1, Some(near)) = (op.result_count(self), op.block(self)) else { return false };
        let (result, location) = (op.result(self), op.location(self));
        let Ok(&[ty]) = self.active.converter.convert_value(self.ir, result).as_deref() else { return false };
        let piece = [self.ir.detached_value(near, ty, location)];
        self.record_pieces(result, &piece, true);
        self.ir.set_results(op, &piece);
        true
    }

    /// Turns the arguments of `block` into their pieces. The branches to it are left to their own patterns.
    pub fn convert_block_signature(&mut self, block: Block) -> Result {
        self.convert_arguments(block, 0..block.argument_count(self))
    }

    /// Turns the arguments of each block of `region` into their pieces. If there is a plan for the `entry`
    /// block, that block follows the plan.
    pub fn convert_region_types(&mut self, region: Region, entry: Option<&SignatureConversion>) -> Result {
        let mut next = region.entry(self);
        while let Some(block) = next {
            match entry.filter(|_| block.is_entry(self)) {
                Some(signature) => self.apply_signature_conversion(block, signature)?,
                None => self.convert_block_signature(block)?,
            }
            next = block.next(self);
        }
        Ok(())
    }

    /// Changes the arguments of `block` as `signature` says. The block stays the same block, and an
    /// argument that keeps its type stays the same value.
    ///
    /// A dropped argument that is still used in the end is built from no pieces by a source materialization.
    /// The new arguments need not have the types that the converter gives. It fails only if the plan is for
    /// another number of arguments.
    pub fn apply_signature_conversion(&mut self, block: Block, signature: &SignatureConversion) -> Result {
        let old: Values = block.arguments(self).collect();
        let (types, count, given) = (signature.converted_types(), old.len(), signature.inputs().len());
        if count != given {
            return Err(format!(
                "a signature conversion for {given} arguments cannot apply to a block with {count}"
            )
            .into());
        }
        let mut origins: smallvec::SmallVec<[Option<(Value, bool)>; 8]> =
            smallvec::smallvec![None; types.len()];
        for (&argument, input) in old.iter().zip(signature.inputs()) {
            if let InputMapping::Arguments(range) = input {
                let stays = types[range.clone()] == [argument.ty(self)];
                origins[range.clone()].fill(Some((argument, stays)));
            }
        }
        let make = |(origin, &ty): (Option<(Value, bool)>, _)| match origin {
            Some((argument, true)) => argument,
            _ => {
                let location =
                    origin.map_or(self.cursor.location, |(argument, _)| argument.location(self.ir));
                self.ir.detached_value(block, ty, location)
            }
        };
        let new: smallvec::SmallVec<[Value; 8]> = origins.into_iter().zip(types).map(make).collect();
        for (&argument, input) in old.iter().zip(signature.inputs()) {
            let pieces = match input {
                InputMapping::Arguments(range) => &new[range.clone()],
                InputMapping::Values(values) => values,
            };
            if pieces != [argument] {
                self.retire(argument, pieces, self.has_converted_types(argument, pieces));
            }
        }
        self.ir.set_arguments(block, &new);
        Ok(())
    }

    /// Converts the operands whose indices `select` accepts, asked in order. If any changes, `before` is
    /// first told how many pieces each operand has.
    #[inline]
    pub(super) fn convert_some_operands(
        &mut self,
        op: Op,
        select: &mut impl FnMut(usize) -> bool,
        before: &mut impl FnMut(&mut Self, &[u32]) -> Result,
    ) -> Result {
        let Some(near) = op.block(self) else { return Ok(()) };
        self.with_expansion(|this, expansion| {
            let mut has_changed = false;
            for index in 0..op.operand_count(this) {
                let (value, first) = (op.operand(this, index), expansion.values.len());
                if select(index) {
                    has_changed |= this.append_pieces(value, near, &mut expansion.values)?;
                } else {
                    expansion.values.push(value);
                }
                this.count_pieces(expansion, first)?;
            }
            if has_changed {
                before(this, &expansion.counts)?;
                this.expand_operands(op, &expansion.values, &expansion.counts);
            }
            Ok(())
        })
    }

    /// Converts the results whose indices `select` accepts. If any changes, `before` is first told how many
    /// pieces each result has.
    #[inline]
    pub(super) fn convert_some_results(
        &mut self,
        op: Op,
        select: impl Fn(usize) -> bool,
        before: &mut impl FnMut(&mut Self, &[u32]) -> Result,
    ) -> Result {
        let Some(near) = op.block(self) else { return Ok(()) };
        self.with_expansion(|this, expansion| {
            let mut has_changed = false;
            for index in 0..op.result_count(this) {
                let result = op.result_at(this, index);
                if select(index) {
                    has_changed |= this.split_definition(result, near, expansion)?;
                } else {
                    expansion.values.push(result);
                    expansion.counts.push(1);
                }
            }
            if has_changed {
                before(this, &expansion.counts)?;
                this.expand_results(op, &expansion.values, &expansion.counts);
            }
            Ok(())
        })
    }

    /// Converts the arguments of `block` that are in `range`.
    pub(super) fn convert_arguments(&mut self, block: Block, range: Range<usize>) -> Result {
        self.with_expansion(|this, expansion| {
            let mut has_changed = false;
            for index in 0..block.argument_count(this) {
                let argument = block.argument(this, index);
                if range.contains(&index) {
                    has_changed |= this.split_definition(argument, block, expansion)?;
                } else {
                    expansion.values.push(argument);
                }
            }
            if has_changed {
                this.ir.set_arguments(block, &expansion.values);
            }
            Ok(())
        })
    }

    /// Adds new pieces for the result or argument `value` to `expansion`, or else the value itself. It says
    /// whether the pieces are new.
    #[inline]
    fn split_definition(&mut self, value: Value, near: Block, expansion: &mut Expansion) -> Result<bool> {
        let (stays, first) = (self.keeps_type(value), expansion.values.len());
        if stays {
            expansion.values.push(value);
        } else {
            let (location, types) =
                (value.location(self), self.active.converter.convert_value(self.ir, value)?);
            expansion.values.extend(types.iter().map(|&ty| self.ir.detached_value(near, ty, location)));
            self.record_pieces(value, &expansion.values[first..], true);
        }
        self.count_pieces(expansion, first)?;
        Ok(!stays)
    }

    #[inline]
    fn count_pieces(&self, expansion: &mut Expansion, first: usize) -> Result {
        let total = expansion.values.len();
        expansion.counts.push((total - first) as u32);
        let limit = self.active.converter.piece_limit().saturating_mul(LIST_FACTOR);
        if total > limit && total > expansion.counts.len() { Err(past_limit(limit)) } else { Ok(()) }
    }

    /// Lends `work` an empty expansion whose memory is recycled. If `work` fails, the value mapping is as
    /// it was.
    #[inline]
    fn with_expansion(&mut self, work: impl FnOnce(&mut Self, &mut Expansion) -> Result) -> Result {
        let (mut expansion, mark) = (std::mem::take(&mut self.state.expansion), self.state.mapping.mark());
        let outcome = work(self, &mut expansion);
        if outcome.is_err() {
            self.state.mapping.rollback(mark);
        }
        expansion.values.clear();
        expansion.counts.clear();
        self.state.expansion = expansion;
        outcome
    }
}

#[cold]
fn past_limit(limit: usize) -> Diagnostic {
    format!("a list of values splits into more pieces than the limit of {limit}").into()
}

//! Splitting what a [`ReductionLike`] op reduces.
//!
//! A region combines two values into one, so each piece needs a region of its own. It can have one only if it
//! is made from the same piece of both values. A value for which that does not hold keeps its type.

use rustc_hash::FxHashSet;
use unbraid_ir::interfaces::ReductionLike;
use unbraid_ir::{
    Block, BlockPoint, Build, Edit, InsertPoint, Mapping, Op, OpState, Region, Result, Value, Values,
};

use super::ConversionPatternRewriter;
use crate::mapping::Settled;

const MALFORMED: &str = "it does not end in an op with an operand and a region for each result";

impl ConversionPatternRewriter<'_> {
    pub(super) fn are_reductions_converted(&self, op: Op) -> bool {
        op.results(self).all(|result| self.stays_reduced(result))
    }

    fn stays_reduced(&self, result: Value) -> bool {
        self.keeps_type(result) || self.state.mapping.is_settled(Settled::Reduction(result))
    }

    pub(super) fn split_reductions(&mut self, op: Op, like: ReductionLike) -> Result {
        let (inits, count) = (like.inits(self, op), op.result_count(self));
        let fits =
            |exit: &Op| [exit.operand_count(self), exit.regions(self).len(), inits.len()] == [count; 3];
        let exit = op.regions(self).next().and_then(|body| body.entry(self)?.last_op(self));
        let exit = exit.filter(fits).ok_or(MALFORMED)?;

        let (mut given, mut combiners, mut is_split) = (Values::new(), Vec::new(), vec![false; count]);
        for (index, is_split) in is_split.iter_mut().enumerate() {
            let (result, value) = (op.result_at(self, index), exit.operand(self, index));
            let region = exit.region(self, index);
            if !self.stays_reduced(result) {
                let pieces = self.convert_type(result.ty(self))?.len();
                if let Ok(blocks) = self.transaction(|this| this.split_combiner(region, pieces)) {
                    given.extend(self.remapped(&[value])?);
                    combiners.extend(blocks);
                    *is_split = true;
                    continue;
                }
                self.state.mapping.settle(Settled::Reduction(result));
            }
            given.push(value);
            combiners.push(region.entry(self).ok_or(MALFORMED)?);
        }

        self.set_insertion_point(InsertPoint::Before(exit));
        let state = OpState::new(exit.name(self)).attributes(exit.attributes(self));
        let new_exit = self.create(state.operands(&given).empty_regions(combiners.len()));
        self.set_op_location(new_exit, exit.location(self));
        for (index, block) in combiners.into_iter().enumerate() {
            self.move_block(block, BlockPoint::End(new_exit.region(self, index)));
        }
        self.erase_op(exit);
        let mut select = |index| inits.contains(&index) && is_split[index - inits.start];
        self.convert_some_operands(op, &mut select, &mut |_, _| Ok(()))?;
        self.convert_some_results(op, |index| is_split[index], &mut |_, _| Ok(()))
    }

    /// A block for each of the `count` pieces that `region` combines, which it then holds.
    fn split_combiner(&mut self, region: Region, count: usize) -> Result<Vec<Block>> {
        let block = region.entry(self).ok_or(MALFORMED)?;
        self.convert_block_signature(block)?;
        self.legalize_region(region)?;
        let exit = block.last_op(self).filter(|exit| exit.operand_count(self) == 1).ok_or(MALFORMED)?;
        let pieces = self.remapped(&[exit.operand(self, 0)])?;
        if pieces.len() != count || block.argument_count(self) != 2 * count {
            return Err("its values do not all split alike".into());
        }
        if count == 1 {
            self.set_operands(exit, &pieces);
            return Ok(vec![block]);
        }
        if block.ops(self).any(|op| !op.effects(self).is_none()) {
            return Err("it has effects".into());
        }
        let copy_piece = |(index, &piece): (usize, &Value)| {
            let pair = [block.argument(self, index), block.argument(self, count + index)];
            let (needed, mut mapping) = (self.ops_behind(piece, region, pair)?, Mapping::new());
            let copy = self.create_block(BlockPoint::End(region), &[piece.ty(self); 2]);
            pair.into_iter().zip(copy.arguments(self)).for_each(|(old, new)| mapping.map_value(old, new));
            self.set_insertion_point(InsertPoint::End(copy));
            let ops: Vec<Op> = block.ops(self).filter(|op| needed.contains(op)).collect();
            ops.into_iter().for_each(|op| _ = self.clone_op(op, &mut mapping));
            let new_exit = self.create(OpState::new(exit.name(self)).operands(&[mapping.value(piece)]));
            self.set_op_location(new_exit, exit.location(self));
            Ok(copy)
        };
        pieces.iter().enumerate().map(copy_piece).collect()
    }

    /// The ops in `region` that `value` is made by, if it is made from no argument of that region but `pair`.
    fn ops_behind(&self, value: Value, region: Region, pair: [Value; 2]) -> Result<FxHashSet<Op>> {
        let (mut needed, mut open) = (FxHashSet::default(), vec![value]);
        while let Some(value) = open.pop() {
            if value.is_detached(self) {
                return Err("it uses a value that is not converted".into());
            }
            if value.block(self) != region.entry(self) || pair.contains(&value) {
                continue;
            }
            let op = value.defining_op(self).ok_or("one piece is made from another")?;
            if needed.insert(op) {
                open.extend(op.walk(self).flat_map(|inner| inner.operands(self)));
            }
        }
        Ok(needed)
    }
}

//! Changing the IR. Every edit takes effect at once and is journalled, whoever makes it.

use std::iter::successors;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use smallvec::SmallVec;

use crate::handles::checked;
use crate::storage::Edge;
use crate::storage::pool::NONE;
use crate::storage::records::Defined;
use crate::{
    Attr, Block, BlockPoint, Cursor, InsertPoint, Ir, Listener, Location, Op, OpName, Region, Result, Type,
    Use, Value, Values,
};

/// What can take the place of an op's results: a value, a list of values, or an op, for its results.
pub trait Replacement {
    /// The values, in order.
    fn into_values(self, ir: &Ir) -> Values;

    /// The value if there is just one, which spares making a list.
    #[doc(hidden)]
    #[inline(always)]
    fn into_one_value(self, ir: &Ir) -> Result<Value, Values>
    where
        Self: Sized,
    {
        let values = self.into_values(ir);
        if let [value] = *values { Ok(value) } else { Err(values) }
    }
}

impl Replacement for Value {
    #[inline(always)]
    fn into_values(self, _: &Ir) -> Values {
        Values::from_buf_and_len([self; _], 1)
    }

    #[inline(always)]
    fn into_one_value(self, _: &Ir) -> Result<Value, Values> {
        Ok(self)
    }
}

impl<T: Into<Op>> Replacement for T {
    #[inline(always)]
    fn into_values(self, ir: &Ir) -> Values {
        self.into_one_value(ir).map_or_else(|values| values, |value| value.into_values(ir))
    }

    #[inline(always)]
    fn into_one_value(self, ir: &Ir) -> Result<Value, Values> {
        let op = self.into();
        if op.data(ir).results == Defined(op.index()) { Ok(op.result(ir)) } else { other_results(ir, op) }
    }
}

#[inline(never)]
fn other_results(ir: &Ir, op: Op) -> Result<Value, Values> {
    if op.result_count(ir) == 1 { Ok(op.result(ir)) } else { Err(op.results(ir).collect()) }
}

impl Replacement for Values {
    #[inline(always)]
    fn into_values(self, _: &Ir) -> Values {
        self
    }
}

macro_rules! lists {
    ($([$($generics:tt)*] $list:ty;)*) => {$(
        impl<$($generics)*> Replacement for $list {
            #[inline]
            fn into_values(self, _: &Ir) -> Values {
                Values::from_slice(&self[..])
            }
        }
    )*};
}

lists! {
    [] &[Value];
    [const N: usize] [Value; N];
    [const N: usize] &[Value; N];
    [] Vec<Value>;
    [] &Vec<Value>;
    [] &Values;
}

/// Anything that can change the IR: the [`Ir`] itself, a [`Builder`](crate::Builder), or a rewriter.
///
/// An edit may leave the IR invalid for a while; [`verify`](crate::verify) says whether it is. An edit
/// that would leave a dangling use, or that names a stale handle or an index out of range, panics.
#[doc(alias = "RewriterBase")]
pub trait Edit {
    /// The IR, and the insertion point if there is one, which erasing its op must not invalidate.
    fn parts(&mut self) -> (&mut Ir, Option<&mut Cursor>);

    /// The IR. Edits made through it are journalled like all others.
    #[inline]
    fn ir_mut(&mut self) -> &mut Ir {
        self.parts().0
    }

    /// Runs `edit`, and undoes all that it did if it fails or panics.
    fn transaction<T, E>(&mut self, edit: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        let saved = self.parts().1.copied();
        let checkpoint = self.ir_mut().checkpoint();
        let outcome = catch_unwind(AssertUnwindSafe(|| edit(self)));
        let (ir, cursor) = self.parts();
        if let Ok(Ok(_)) = outcome {
            ir.commit(checkpoint);
        } else {
            ir.rollback(checkpoint);
            cursor.into_iter().zip(saved).for_each(|(cursor, saved)| *cursor = saved);
        }
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// Runs `edit` as a [transaction](Self::transaction), and if it succeeds tells `listener` what changed.
    fn with_listener<T, E>(
        &mut self,
        listener: &mut dyn Listener,
        edit: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        self.transaction(|this| {
            let checkpoint = this.ir_mut().checkpoint();
            let value = edit(this)?;
            this.ir_mut().notify(&checkpoint, listener);
            this.ir_mut().commit(checkpoint);
            Ok(value)
        })
    }

    /// Replaces each result of `op` with one value, and erases `op`. It fails if their numbers differ.
    #[inline(always)]
    #[track_caller]
    fn replace_op(&mut self, op: impl Into<Op>, with: impl Replacement) -> Result {
        let (op, ir) = (op.into(), self.ir_mut());
        match with.into_one_value(ir) {
            Ok(value) => ir.replace_results(op, &[value])?,
            Err(values) => ir.replace_results(op, &values)?,
        }
        self.erase_op(op);
        Ok(())
    }

    /// Erases `op` and all that it holds. Nothing outside it may still use its results.
    #[inline]
    #[track_caller]
    fn erase_op(&mut self, op: impl Into<Op>) {
        let op = op.into();
        leaving(self, op).remove_op(op);
    }

    /// Makes every use of `from` a use of `to`.
    #[inline]
    #[track_caller]
    fn replace_all_uses_with(&mut self, from: Value, to: Value) {
        self.ir_mut().retarget_all_uses(from, to);
    }

    /// Makes the uses of `from` that `select` accepts uses of `to`.
    #[track_caller]
    fn replace_uses_with_if(&mut self, from: Value, to: Value, mut select: impl FnMut(&Ir, Use) -> bool) {
        let ir = self.ir_mut();
        let selected: SmallVec<[Use; 8]> = from.uses(ir).filter(|&place| select(ir, place)).collect();
        selected.into_iter().for_each(|place| ir.set_operand(place.op, place.index, to));
    }

    /// Sets one operand.
    #[inline]
    #[track_caller]
    fn set_operand(&mut self, op: impl Into<Op>, index: usize, value: Value) {
        let ir = self.ir_mut();
        let op = op.into();
        let run = op.data(ir).operand_run(op.index());
        ir.retarget_use(
            Edge::Operand,
            run.start + checked("operand", index, run.len),
            value.checked_index(ir),
        );
    }

    /// Sets all operands, of any number. Segment sizes are left alone.
    #[inline]
    #[track_caller]
    fn set_operands(&mut self, op: impl Into<Op>, values: &[Value]) {
        self.ir_mut().write_operands(op.into(), values);
    }

    /// Sets the declared operand group `group`, and its segment size. If the group is a list of lists,
    /// `part` picks one of them; otherwise it is 0.
    #[track_caller]
    fn set_operand_group(&mut self, op: impl Into<Op>, group: usize, part: usize, values: &[Value]) {
        self.ir_mut().write_operand_group(op.into(), group, part, values);
    }

    /// Replaces operand `i` with the next `counts[i]` of `values`, and keeps all segment sizes right.
    #[inline]
    #[track_caller]
    fn expand_operands(&mut self, op: impl Into<Op>, values: &[Value], counts: &[u32]) {
        self.ir_mut().expand_operand_groups(op.into(), values, counts);
    }

    /// Sets one successor.
    #[track_caller]
    fn set_successor(&mut self, op: impl Into<Op>, index: usize, block: Block) {
        let ir = self.ir_mut();
        let run = ir.successor_run(op.into().data(ir));
        ir.retarget_use(
            Edge::Successor,
            run.start + checked("successor", index, run.len),
            block.checked_index(ir),
        );
    }

    /// Sets all successors, of any number.
    #[track_caller]
    fn set_successors(&mut self, op: impl Into<Op>, blocks: &[Block]) {
        self.ir_mut().write_successors(op.into(), blocks);
    }

    /// Makes a value that nothing defines yet, to be defined in or near the block `near`.
    ///
    /// It can be used at once. [`set_results`](Self::set_results) or [`set_arguments`](Self::set_arguments)
    /// gives it a definition, and [`replace_all_uses_with`](Self::replace_all_uses_with) erases it.
    #[inline]
    #[track_caller]
    fn detached_value(&mut self, near: Block, ty: Type, location: Location) -> Value {
        let ir = self.ir_mut();
        ir.insert_detached_value(ir.blocks.arena_of(near.checked_index(ir)), ty, location)
    }

    /// Erases a detached value, which must be unused.
    #[inline]
    #[track_caller]
    fn erase_value(&mut self, value: Value) {
        let ir = self.ir_mut();
        ir.collect_value(value.checked_index(ir));
        assert!(!value.is_live(ir), "only a value that is detached and unused can be erased");
    }

    /// Sets the results of `op`, each of which is one of its own or a detached value. A result that is
    /// left out is erased if it is unused, and otherwise becomes detached, with its uses.
    #[inline]
    #[track_caller]
    fn set_results(&mut self, op: impl Into<Op>, values: &[Value]) {
        self.ir_mut().write_results(op.into(), values);
    }

    /// As [`set_results`](Self::set_results), where result `i` becomes the next `counts[i]` of `values`.
    /// It keeps the segment sizes right.
    #[inline]
    #[track_caller]
    fn expand_results(&mut self, op: impl Into<Op>, values: &[Value], counts: &[u32]) {
        self.ir_mut().expand_result_groups(op.into(), values, counts);
    }

    /// Adds results of these types to `op`, and returns them.
    #[track_caller]
    fn add_results(&mut self, op: impl Into<Op>, types: &[Type]) -> Values {
        let (op, ir) = (op.into(), self.ir_mut());
        let (location, arena) = (op.location(ir), ir.ops.arena_of(op.index()));
        let added: Values = types.iter().map(|&ty| ir.insert_detached_value(arena, ty, location)).collect();
        let all: Values = op.results(ir).chain(added.iter().copied()).collect();
        ir.write_results(op, &all);
        added
    }

    /// Sets the arguments of `block`, as [`set_results`](Self::set_results) does for an op.
    #[inline]
    #[track_caller]
    fn set_arguments(&mut self, block: Block, values: &[Value]) {
        self.ir_mut().write_arguments(block, values);
    }

    /// Adds a last argument to `block`.
    #[track_caller]
    fn add_argument(&mut self, block: Block, ty: Type, location: Location) -> Value {
        self.ir_mut().push_argument(block, ty, location)
    }

    /// Changes the type of `value`.
    #[inline]
    #[track_caller]
    fn set_type(&mut self, value: Value, ty: Type) {
        self.ir_mut().write_type(value, ty);
    }

    /// Sets the property in `slot`, as [`OpName::property_count`] numbers them.
    #[inline]
    #[track_caller]
    fn set_property_at(&mut self, op: impl Into<Op>, slot: usize, value: impl Into<Option<Attr>>) {
        self.ir_mut().write_property(op.into(), slot, value.into());
    }

    /// Sets or removes the property `name`. It fails if the op cannot have one of that name.
    #[track_caller]
    fn set_property(&mut self, op: impl Into<Op>, name: &str, value: impl Into<Option<Attr>>) -> Result {
        self.ir_mut().write_named_property(op.into(), name, value.into())
    }

    /// Sets the dictionary of discardable attributes.
    #[inline]
    #[track_caller]
    fn set_attributes(&mut self, op: impl Into<Op>, dictionary: Option<Attr>) {
        self.ir_mut().write_attributes(op.into(), dictionary.filter(|&attr| attr != Attr::EMPTY_DICTIONARY));
    }

    /// Sets or removes the discardable attribute `name`.
    #[track_caller]
    fn set_attribute(&mut self, op: impl Into<Op>, name: &str, value: impl Into<Option<Attr>>) {
        let (op, ir) = (op.into(), self.ir_mut());
        let dictionary =
            op.attributes(ir).unwrap_or(Attr::EMPTY_DICTIONARY).with_entry(ir, name, value.into());
        ir.set_attributes(op, Some(dictionary));
    }

    /// Sets the location of `op`.
    #[track_caller]
    fn set_op_location(&mut self, op: impl Into<Op>, location: Location) {
        self.ir_mut().write_location(op.into(), location);
    }

    /// Turns `op` into one of kind `name` with these property slots, and keeps all else.
    ///
    /// This is the cheapest 1→1 rewrite. A typed handle to `op` is stale afterwards: its setters, and
    /// its accessors of properties and lists, panic.
    #[inline(always)]
    #[track_caller]
    fn rename_op(&mut self, op: impl Into<Op>, name: OpName, properties: &[Option<Attr>]) {
        self.ir_mut().write_kind(op.into(), name, properties);
    }

    /// Moves `op` to `point`, which must not be inside it.
    #[inline]
    #[track_caller]
    fn move_op(&mut self, op: impl Into<Op>, point: InsertPoint) {
        let op = op.into();
        let ir = leaving(self, op);
        let (block, prev) = point.resolve(ir);
        if op.regions(ir).len() != 0 {
            let inside = ir.encloses(op.parent_region(ir), Some(block), |b| b.parent_op(ir) == Some(op));
            assert!(!inside, "cannot move an op into itself");
        }
        ir.relocate_op(op.index(), block.index(), prev);
    }

    /// Moves `block`, which may be detached, to `point`, which must not be inside it.
    #[track_caller]
    fn move_block(&mut self, block: Block, point: BlockPoint) {
        let ir = self.ir_mut();
        let (region, prev) = point.resolve(ir);
        let start = ir.block_around(Region::at(ir, region));
        assert!(
            !ir.encloses(block.region(ir), start, |around| around == block),
            "cannot move a block into itself"
        );
        ir.relocate_block(block.index(), region, prev);
    }

    /// Moves all ops from `point` on into a new block after theirs, and returns that block.
    #[track_caller]
    fn split_block(&mut self, point: InsertPoint) -> Block {
        self.ir_mut().split_after(point)
    }

    /// Moves all ops before `point` into a new block before theirs, which also takes over the arguments
    /// and predecessors, and returns that block. Use it to split one long block many times from the top.
    #[track_caller]
    fn split_block_front(&mut self, point: InsertPoint) -> Block {
        self.ir_mut().split_before(point)
    }

    /// Moves the ops of `block` to `point`, replaces its arguments with `arguments`, and erases it.
    /// Nothing may still branch to it.
    #[doc(alias = "inlineBlockBefore", alias = "mergeBlocks")]
    #[track_caller]
    fn inline_block(&mut self, block: Block, point: InsertPoint, arguments: &[Value]) {
        let ir = self.ir_mut();
        let (count, given) = (block.argument_count(ir), arguments.len());
        assert!(count == given, "a block with {count} arguments cannot be inlined with {given} values");
        ir.move_ops(block, point);
        for (index, &argument) in arguments.iter().enumerate() {
            let old = block.argument(self.ir_mut(), index);
            self.replace_all_uses_with(old, argument);
        }
        self.erase_blocks(&[block]);
    }

    /// Moves all blocks of `region` to `point`, which must not be inside it. The region stays, empty.
    #[doc(alias = "inlineRegionBefore")]
    #[track_caller]
    fn inline_region(&mut self, region: Region, point: BlockPoint) {
        let ir = self.ir_mut();
        let (target, mut prev) = point.resolve(ir);
        ir.assert_outside(region, target);
        while let Some(block) = region.entry(ir) {
            ir.relocate_block(block.index(), target, std::mem::replace(&mut prev, block.index()));
        }
    }

    /// Trades the places of two regions in constant time. Either may be detached, and each handle
    /// follows its blocks. This is how a function's body moves to another op.
    #[doc(alias = "takeBody")]
    #[track_caller]
    fn swap_regions(&mut self, a: Region, b: Region) {
        let ir = self.ir_mut();
        if a != b {
            ir.assert_outside(a, b.checked_index(ir));
            ir.assert_outside(b, a.checked_index(ir));
            ir.swap_region_records(a.index(), b.index());
        }
    }

    /// Detaches `region` from its op, which gets an empty one in its place.
    #[track_caller]
    fn take_region(&mut self, region: Region) -> Region {
        let ir = self.ir_mut();
        let empty = ir.insert_detached_region(ir.regions.arena_of(region.checked_index(ir)));
        ir.swap_region_records(region.index(), empty.index());
        region
    }

    /// Erases `blocks` and all that they hold. They may refer to each other, but nothing else to them.
    #[doc(alias = "eraseBlock")]
    #[track_caller]
    fn erase_blocks(&mut self, blocks: &[Block]) {
        self.ir_mut().remove_blocks(blocks);
    }

    /// Erases a detached region and all that it holds.
    #[track_caller]
    fn erase_region(&mut self, region: Region) {
        self.ir_mut().remove_region(region);
    }
}

impl Edit for Ir {
    #[inline]
    fn parts(&mut self) -> (&mut Ir, Option<&mut Cursor>) {
        (self, None)
    }
}

/// The IR, once the insertion point no longer depends on `op`.
#[inline]
#[track_caller]
fn leaving<E: Edit + ?Sized>(editor: &mut E, op: Op) -> &mut Ir {
    let (ir, cursor) = editor.parts();
    if let Some(cursor) = cursor {
        cursor.let_go_of(ir, op);
    }
    ir
}

impl Ir {
    #[inline(never)]
    #[track_caller]
    fn replace_results(&mut self, op: Op, values: &[Value]) -> Result {
        let (count, given) = (op.result_count(self), values.len());
        if count != given {
            return Err(op.error(self, format!("has {count} results, so {given} values cannot replace it")));
        }
        if values.iter().any(|value| value.defining_op(self) == Some(op)) {
            return Err(op.error(self, "cannot be replaced with its own result"));
        }
        for (index, &value) in values.iter().enumerate() {
            self.replace_result(op.result_at(self, index), value);
        }
        Ok(())
    }

    #[track_caller]
    fn write_named_property(&mut self, op: Op, name: &str, value: Option<Attr>) -> Result {
        if let Some(slot) = op.name(self).property_slot(name) {
            let default = op.def(self).properties[slot].default.and_then(|default| default(self));
            self.write_property(op, slot, value.filter(|_| value != default));
        } else if let Some(slot) = op.def(self).undeclared_slot() {
            let all =
                op.property_at(self, slot).unwrap_or(Attr::EMPTY_DICTIONARY).with_entry(self, name, value);
            self.write_property(op, slot, Some(all).filter(|&all| all != Attr::EMPTY_DICTIONARY));
        } else {
            return Err(op.error(self, format!("has no property `{name}`")));
        }
        Ok(())
    }

    /// The block of the op that holds `region`. No [fence](crate::driving::fenced) stops this look.
    fn block_around(&self, region: Region) -> Option<Block> {
        region.parent_op(self)?.data(self).block
    }

    /// Whether `block`, or a block around it, passes `test`, which only blocks in or below `region` can.
    ///
    /// Most moves are between near relatives, so the search ends just above `region` and not at the top.
    fn encloses(&self, region: Option<Region>, block: Option<Block>, test: impl Fn(Block) -> bool) -> bool {
        let up = |region: &Region| self.block_around(*region)?.region(self);
        let above: SmallVec<[Region; 3]> = successors(region, up).skip(1).take(3).collect();
        let around = successors(block, |block| self.block_around(block.region(self)?));
        around.take_while(|block| block.region(self).is_none_or(|region| !above.contains(&region))).any(test)
    }

    fn assert_outside(&self, region: Region, other: u32) {
        let start = self.block_around(Region::at(self, other));
        let inside =
            !region.is_empty(self) && self.encloses(Some(region), start, |b| b.region(self) == Some(region));
        assert!(region.index() != other && !inside, "cannot move a region into itself");
    }

    fn move_ops(&mut self, block: Block, point: InsertPoint) {
        let (target, mut prev) = point.resolve(self);
        let inside = self.encloses(block.region(self), Some(target), |around| around == block);
        assert!(!inside, "cannot inline a block into itself");
        while let Some(op) = block.first_op(self) {
            self.relocate_op(op.index(), target.index(), std::mem::replace(&mut prev, op.index()));
        }
    }

    fn split_after(&mut self, point: InsertPoint) -> Block {
        let (block, last_kept) = point.resolve(self);
        let (region, prev) = BlockPoint::After(block).resolve(self);
        let block = block.index();
        let tail = self.insert_block(self.blocks.arena_of(block), region, prev, std::iter::empty());
        while self.blocks[block].last != last_kept {
            self.relocate_op(self.blocks[block].last, tail.index(), NONE);
        }
        tail
    }

    fn split_before(&mut self, point: InsertPoint) -> Block {
        let (first_kept, block) = (point.next_op(self), point.block(self));
        let (region, prev) = BlockPoint::Before(block).resolve(self);
        let head = self.insert_block(self.blocks.arena_of(block.index()), region, prev, std::iter::empty());
        while let Some(op) = block.first_op(self).filter(|&op| Some(op) != first_kept) {
            self.relocate_op(op.index(), head.index(), self.blocks[head.index()].last);
        }
        self.move_arguments(block, head);
        while block.is_used(self) {
            self.retarget_use(Edge::Successor, self.blocks[block.index()].first_use, head.index());
        }
        head
    }
}

//! Making ops. A builder always has an insertion point, so no op is left dangling by accident.

use std::ops::Deref;

use crate::storage::pool::NONE;
use crate::{Attr, Block, Diagnostic, Edit, Ir, Location, Mapping, Op, OpName, Region, Type, Value, Values};

/// A place for an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InsertPoint {
    /// Before the first op of a block.
    Start(Block),
    /// After the last op of a block.
    End(Block),
    /// Just before an op.
    Before(Op),
    /// Just after an op.
    After(Op),
}

impl InsertPoint {
    /// The block that this point is in, and the op before it.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn resolve(self, ir: &Ir) -> (Block, u32) {
        let (block, prev) = match self {
            Self::Start(block) => {
                block.data(ir);
                (Some(block), NONE)
            }
            Self::End(block) => (Some(block), block.data(ir).last),
            Self::Before(op) => (op.data(ir).block, op.data(ir).prev),
            Self::After(op) => (op.data(ir).block, op.index()),
        };
        (block.expect("a top-level op has no block to insert into; insert into its body instead"), prev)
    }

    #[inline]
    fn is_live(self, ir: &Ir) -> bool {
        match self {
            Self::Start(block) | Self::End(block) => block.is_live(ir),
            Self::Before(op) | Self::After(op) => op.is_live(ir),
        }
    }

    /// For a point beside an op, the same place once that op is gone.
    #[inline(always)]
    fn past_its_op(self, ir: &Ir) -> Option<Self> {
        match self {
            Self::Before(op) | Self::After(op) if op.is_live(ir) => {
                op.next(ir).map(Self::Before).or_else(|| op.block(ir).map(Self::End))
            }
            _ => None,
        }
    }

    /// The block that this point is in.
    #[inline]
    pub fn block(self, ir: &Ir) -> Block {
        self.resolve(ir).0
    }

    /// The op that follows this point.
    #[inline]
    pub fn next_op(self, ir: &Ir) -> Option<Op> {
        match self {
            Self::Start(block) => block.first_op(ir),
            Self::End(_) => None,
            Self::Before(op) => Some(op),
            Self::After(op) => op.next(ir),
        }
    }
}

/// A place for a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockPoint {
    /// Before the first block of a region.
    Start(Region),
    /// After the last block of a region.
    End(Region),
    /// Just before a block.
    Before(Block),
    /// Just after a block.
    After(Block),
}

impl BlockPoint {
    /// The region that this point is in, and the block before it.
    #[track_caller]
    pub(crate) fn resolve(self, ir: &Ir) -> (u32, u32) {
        let (region, prev) = match self {
            Self::Start(region) => (region.checked_index(ir), NONE),
            Self::End(region) => (region.index(), region.data(ir).last),
            Self::Before(block) => (block.data(ir).region, block.data(ir).prev),
            Self::After(block) => (block.data(ir).region, block.index()),
        };
        assert!(region != NONE, "a detached block has no region to insert into; move it into one first");
        (region, prev)
    }
}

/// Where the next op goes, and the location that it gets.
///
/// Ops made one after another stand in that order, whichever kind of point it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cursor {
    /// Where the next op goes.
    pub point: InsertPoint,
    /// The location that it gets.
    pub location: Location,
}

impl Cursor {
    /// A cursor at `point`.
    #[inline]
    pub fn new(point: InsertPoint, location: Location) -> Self {
        Self { point, location }
    }

    /// Notes that `op` was put at the cursor, so that the next one follows it.
    #[inline]
    pub(crate) fn pass(&mut self, op: Op) {
        if let InsertPoint::Start(_) | InsertPoint::After(_) = self.point {
            self.point = InsertPoint::After(op);
        }
    }

    #[inline(always)]
    fn is_beside(&self, op: Op) -> bool {
        matches!(self.point, InsertPoint::Before(beside) | InsertPoint::After(beside) if beside == op)
    }

    /// Keeps the cursor in its place though `op` is about to leave.
    #[inline(always)]
    pub(crate) fn let_go_of(&mut self, ir: &Ir, op: Op) {
        if self.is_beside(op) {
            self.point = self.point.past_its_op(ir).unwrap_or(self.point);
        }
    }
}

/// All that makes up a new op, for [`Build::create`]. A declared op's own `build` fills this in for you.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[doc(alias = "OperationState")]
pub struct OpState<'a> {
    pub(crate) name: OpName,
    pub(crate) operands: &'a [Value],
    pub(crate) result_types: &'a [Type],
    pub(crate) properties: &'a [Option<Attr>],
    pub(crate) attributes: Option<Attr>,
    pub(crate) successors: &'a [Block],
    pub(crate) regions: &'a [Region],
    empty_regions: usize,
}

impl<'a> OpState<'a> {
    /// An op of kind `name` with nothing in it.
    #[inline]
    pub fn new(name: OpName) -> Self {
        Self {
            name,
            operands: &[],
            result_types: &[],
            properties: &[],
            attributes: None,
            successors: &[],
            regions: &[],
            empty_regions: 0,
        }
    }

    /// Sets the operands.
    #[inline]
    pub fn operands(self, operands: &'a [Value]) -> Self {
        Self { operands, ..self }
    }

    /// Sets the types of the results.
    #[inline]
    pub fn results(self, result_types: &'a [Type]) -> Self {
        Self { result_types, ..self }
    }

    /// Sets the first property slots, as [`OpName::property_count`] numbers them.
    #[inline]
    pub fn properties(self, properties: &'a [Option<Attr>]) -> Self {
        Self { properties, ..self }
    }

    /// Sets the dictionary of discardable attributes.
    #[inline]
    pub fn attributes(self, dictionary: Option<Attr>) -> Self {
        Self { attributes: dictionary.filter(|&attr| attr != Attr::EMPTY_DICTIONARY), ..self }
    }

    /// Sets the successors.
    #[inline]
    pub fn successors(self, successors: &'a [Block]) -> Self {
        Self { successors, ..self }
    }

    /// Moves these detached regions into the op.
    #[inline]
    pub fn regions(self, regions: &'a [Region]) -> Self {
        Self { regions, ..self }
    }

    /// Gives the op `count` empty regions, after any that are moved in.
    #[inline]
    pub fn empty_regions(self, count: usize) -> Self {
        Self { empty_regions: count, ..self }
    }

    #[inline]
    pub(crate) fn region_count(&self) -> usize {
        self.regions.len() + self.empty_regions
    }

    /// Whether it has attributes, successors or regions.
    #[inline(always)]
    pub(crate) fn needs_extra(&self) -> bool {
        self.region_count() != 0 || !self.successors.is_empty() || self.attributes.is_some()
    }
}

/// Anything with an insertion point: a [`Builder`], or the rewriter that a pattern is handed.
///
/// It dereferences to the [`Ir`], so `op.lhs(b)` reads through it. An implementation only has to return
/// a cursor from [`Edit::parts`].
#[doc(alias = "OpBuilder")]
pub trait Build: Edit + Deref<Target = Ir> {
    /// Where the next op goes, and the location that it gets.
    #[inline]
    fn cursor(&mut self) -> &mut Cursor {
        parts(self).1
    }

    /// Moves the insertion point.
    #[inline]
    fn set_insertion_point(&mut self, point: InsertPoint) {
        self.cursor().point = point;
    }

    /// Sets the location of the ops made from now on.
    #[inline]
    fn set_location(&mut self, location: Location) {
        self.cursor().location = location;
    }

    /// Runs `build` at `point`, then puts the insertion point and the location back.
    #[inline]
    #[doc(alias = "InsertionGuard")]
    fn at<R>(&mut self, point: InsertPoint, build: impl FnOnce(&mut Self) -> R) -> R {
        let saved = *self.cursor();
        let spare = saved.point.past_its_op(self);
        self.set_insertion_point(point);
        let result = build(self);
        let point = spare.filter(|_| !saved.point.is_live(self)).unwrap_or(saved.point);
        *self.cursor() = Cursor { point, ..saved };
        result
    }

    /// Reports a [warning](Diagnostic::warning) or a [remark](Diagnostic::remark), at the current location
    /// unless it has a position. It is an edit like any other: a pattern that fails takes it back.
    ///
    /// A pass manager shows it after the pass. Without one, read [`Ir::take_emitted`].
    #[doc(alias = "emitWarning", alias = "emitRemark")]
    fn emit(&mut self, diagnostic: Diagnostic) {
        let (ir, cursor) = parts(self);
        ir.emit_diagnostic(diagnostic.at(ir, cursor.location));
    }

    /// Makes an op at the insertion point. It is not verified.
    #[inline(always)]
    #[track_caller]
    fn create(&mut self, state: OpState<'_>) -> Op {
        let (ir, cursor) = parts(self);
        let (block, prev) = cursor.point.resolve(ir);
        let op = ir.insert_op(&state, cursor.location, Some(block), prev);
        cursor.pass(op);
        op
    }

    /// Makes an op and [folds](Op::or_fold) it, and returns what stands for its results.
    #[doc(alias = "createOrFold")]
    fn create_or_fold(&mut self, state: OpState<'_>) -> Values {
        self.create(state).or_fold_all(self)
    }

    /// Copies `op` and all that it holds to the insertion point, with operands and successors as `mapping` says.
    #[track_caller]
    fn clone_op(&mut self, op: impl Into<Op>, mapping: &mut Mapping) -> Op {
        let (ir, cursor) = parts(self);
        let (block, prev) = cursor.point.resolve(ir);
        let copy = ir.copy_op(op.into(), block, prev, mapping);
        cursor.pass(copy);
        copy
    }

    /// Copies the blocks of `region` to `point`, with outside values as `mapping` says.
    #[doc(alias = "cloneRegionBefore", alias = "cloneInto")]
    fn clone_region(&mut self, region: Region, point: BlockPoint, mapping: &mut Mapping) {
        self.ir_mut().copy_region(region, point, mapping);
    }

    /// Makes a block at `point`, whose arguments get the current location. The insertion point stays.
    #[track_caller]
    fn create_block(&mut self, point: BlockPoint, argument_types: &[Type]) -> Block {
        let (ir, cursor) = parts(self);
        let (region, prev) = point.resolve(ir);
        let arguments = argument_types.iter().map(|&ty| (ty, cursor.location));
        ir.insert_block(ir.regions.arena_of(region), region, prev, arguments)
    }

    /// Makes a block in no region, to branch to and fill now, and to place with [`Edit::move_block`].
    fn detached_block(&mut self, argument_types: &[Type]) -> Block {
        let (ir, cursor) = parts(self);
        let arena = ir.blocks.arena_of(cursor.point.block(ir).index());
        ir.insert_block(arena, NONE, NONE, argument_types.iter().map(|&ty| (ty, cursor.location)))
    }

    /// Makes a region of no op, to fill now, and to place with [`OpState::regions`] or [`Edit::inline_region`].
    fn detached_region(&mut self) -> Region {
        let (ir, cursor) = parts(self);
        ir.insert_detached_region(ir.blocks.arena_of(cursor.point.block(ir).index()))
    }
}

#[inline]
pub(crate) fn parts<B: Build + ?Sized>(builder: &mut B) -> (&mut Ir, &mut Cursor) {
    let (ir, cursor) = builder.parts();
    (ir, cursor.expect("a type that implements `Build` must return a cursor from `Edit::parts`"))
}

/// An [`Ir`] with an insertion point. Its methods are those of [`Build`] and [`Edit`].
#[derive(Debug)]
pub struct Builder<'a> {
    ir: &'a mut Ir,
    cursor: Cursor,
}

impl<'a> Builder<'a> {
    /// A builder at `point`. Beside an op it starts with that op's location, and otherwise with none.
    #[inline]
    pub fn new(ir: &'a mut Ir, point: InsertPoint) -> Self {
        let location = match point {
            InsertPoint::Before(op) | InsertPoint::After(op) => op.location(ir),
            InsertPoint::Start(_) | InsertPoint::End(_) => Location::UNKNOWN,
        };
        Self::with_cursor(ir, Cursor { point, location })
    }

    /// A builder with the point and the location of `cursor`.
    #[inline]
    pub fn with_cursor(ir: &'a mut Ir, cursor: Cursor) -> Self {
        Self { ir, cursor }
    }
}

impl Edit for Builder<'_> {
    #[inline]
    fn parts(&mut self) -> (&mut Ir, Option<&mut Cursor>) {
        (self.ir, Some(&mut self.cursor))
    }
}

impl Build for Builder<'_> {}

impl Deref for Builder<'_> {
    type Target = Ir;

    #[inline]
    fn deref(&self) -> &Ir {
        self.ir
    }
}

impl Ir {
    /// Makes an op that is in no block, such as a module.
    pub fn create_top_level(&mut self, state: OpState<'_>, location: Location) -> Op {
        self.insert_op(&state, location, None, NONE)
    }
}

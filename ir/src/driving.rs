//! What the inner loop of a rewrite driver needs beyond the handles. This is not part of the API.
//!
//! Each read through a handle finds its record again, and a call in between keeps the compiler from merging
//! two such lookups. An [`OpView`] holds on to the record.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::Relaxed;

use crate::storage::pool::NONE;
use crate::storage::records::{Defined, List, OpData};
use crate::{Block, Checkpoint, Ir, Location, Op, OpName, Traits};

pub use crate::fold::{folded_values, move_constant_right};
pub use crate::stack::on_fresh_stack;
pub use crate::storage::bodies::is_running_ahead;
pub use crate::verify::verify_alone;

/// An op, with its record at hand.
#[derive(Clone, Copy)]
pub struct OpView<'a> {
    ir: &'a Ir,
    index: u32,
    data: &'a OpData,
}

impl<'a> OpView<'a> {
    /// A view of `op`, which must be live.
    #[inline(always)]
    pub fn of(ir: &'a Ir, op: Op) -> Self {
        Self { ir, index: op.index(), data: op.data(ir) }
    }

    #[inline(always)]
    pub fn if_live(ir: &'a Ir, op: Op) -> Option<Self> {
        op.is_live(ir).then(|| Self::of(ir, op))
    }

    #[inline(always)]
    pub fn ir(self) -> &'a Ir {
        self.ir
    }

    #[inline(always)]
    pub fn op(self) -> Op {
        Op::new(self.index, self.data.generation)
    }

    #[inline(always)]
    pub fn name(self) -> OpName {
        self.ir.name_of(self.data)
    }

    #[inline(always)]
    pub fn has(self, traits: Traits) -> bool {
        self.data.def.traits.contains(traits)
    }

    #[inline(always)]
    pub fn location(self) -> Location {
        self.data.location
    }

    #[inline(always)]
    pub fn block(self) -> Option<Block> {
        self.data.block
    }

    /// The [index](OpName::index) of its kind if that has ever been asked for, or else 0, which no kind has.
    #[inline(always)]
    pub fn kind_index(self) -> usize {
        self.data.def.index.peek() as usize
    }

    #[inline(always)]
    pub fn has_regions(self) -> bool {
        self.data.extra != List::EMPTY && self.ir.holds_regions(self.data)
    }

    /// Whether any of its results is used.
    #[inline(always)]
    pub fn is_used(self) -> bool {
        self.ir.is_result_used(self.index, self.data)
    }

    /// Calls `visit` with the op of each use of each result.
    #[inline(always)]
    pub fn for_each_user(self, mut visit: impl FnMut(Self)) {
        let Some(result) = self.ir.only_result(self.index, self.data) else {
            return Self::for_each_user_of_any_result(self.ir, self.op(), &mut visit);
        };
        let mut next = result.first_use;
        while next != NONE {
            let (place, index, data) = self.ir.use_and_user(next);
            visit(Self { ir: self.ir, index, data });
            next = place.next;
        }
    }

    #[inline(never)]
    fn for_each_user_of_any_result(ir: &'a Ir, op: Op, visit: &mut impl FnMut(Self)) {
        op.results(ir).flat_map(|result| result.users(ir)).for_each(|user| visit(Self::of(ir, user)));
    }
}

impl Ir {
    #[cold]
    #[inline(never)]
    fn holds_regions(&self, op: &OpData) -> bool {
        self.region_count(op) != 0
    }
}

/// False if `ir` is sure to hold no `builtin.unrealized_conversion_cast`, which spares a walk to look for one.
pub fn may_hold_casts(ir: &Ir) -> bool {
    ir.has_had_cast
}

/// Ops that are like most: of a declared kind, with one result that is used, and with no attributes, successors
/// or regions.
#[derive(Clone, Copy)]
pub struct Ordinary {
    excluded: Traits,
}

impl Ordinary {
    pub const ALL: Self = Self { excluded: Traits::UNKNOWN };
    pub const BUT_CONSTANTS: Self = Self { excluded: Traits::UNKNOWN.union(Traits::CONSTANT_ITSELF) };

    /// Whether `op` is sure to be one of them.
    #[inline(always)]
    pub fn include(self, OpView { index, data, .. }: OpView<'_>) -> bool {
        data.extra == List::EMPTY
            && data.results == Defined(index)
            && data.value.first_use != NONE
            && !data.def.traits.intersects(self.excluded)
    }
}

/// The edits that a driver has neither kept nor undone: a checkpoint that stays open from one rewrite to the next.
pub struct Pending(Checkpoint);

impl Pending {
    /// Starts recording edits, until [`Self::close`].
    pub fn open(ir: &mut Ir) -> Self {
        Self(ir.checkpoint())
    }

    /// Where the edits start.
    #[inline(always)]
    pub fn since(&self) -> &Checkpoint {
        &self.0
    }

    #[inline(always)]
    pub fn keep(&mut self, ir: &mut Ir) {
        ir.advance(&mut self.0);
    }

    #[cold]
    #[inline(never)]
    pub fn undo(&mut self, ir: &mut Ir) {
        self.close(ir);
        *self = Self::open(ir);
    }

    /// Undoes the edits, and stops recording.
    pub fn close(&mut self, ir: &mut Ir) {
        ir.return_to(&self.0);
    }
}

/// What unwinds from a fence.
struct ReachedFence;

/// Runs `work`, unless it asks what is around a top-level op. It is then unwound from there, and `None` comes back.
///
/// So code that was written for a whole module can be tried on the stand-in of one function: it never takes
/// the missing module for a fact. `ir_of` finds the IR in `state`. Where nothing can unwind, `work` is not run.
pub fn fenced<S, T>(
    state: &mut S,
    ir_of: fn(&mut S) -> &mut Ir,
    work: impl FnOnce(&mut S) -> T,
) -> Option<T> {
    if cfg!(not(panic = "unwind")) {
        return None;
    }
    let outer = std::mem::replace(&mut ir_of(state).is_fenced, true);
    let outcome = catch_unwind(AssertUnwindSafe(|| work(state)));
    ir_of(state).is_fenced = outer;
    outcome.map_or_else(|cause| if cause.is::<ReachedFence>() { None } else { resume_unwind(cause) }, Some)
}

/// Unlike a panic, this runs no hook, and so prints nothing.
#[cold]
#[inline(never)]
pub(crate) fn stop_at_fence() -> ! {
    resume_unwind(Box::new(ReachedFence))
}

/// A byte for each op, which starts at 0 and is kept in the op's record.
///
/// The rest of that word is a stamp that tells whose byte it is, so nothing ever needs clearing. Marks are no
/// part of the IR: they are not journalled, and they are set through a shared borrow.
///
/// A driver that a pattern starts writes over the marks of the one that called the pattern. To the older
/// marks, those then read as [`Marks::LOST`].
#[derive(Clone, Copy)]
pub struct Marks {
    stamp: u32,
}

impl Marks {
    pub const LOST: u8 = u8::MAX;

    /// The difference between one stamp and the next.
    const STEP: u32 = 1 << u8::BITS;

    /// Marks that are all 0. This takes constant time.
    pub fn new(ir: &mut Ir) -> Self {
        ir.last_stamp = ir.last_stamp.checked_add(Self::STEP).unwrap_or_else(|| {
            ir.ops.records_mut().for_each(|op| *op.mark.get_mut() = 0);
            Self::STEP
        });
        Self { stamp: ir.last_stamp }
    }

    #[inline(always)]
    pub fn get(self, op: OpView<'_>) -> u8 {
        u8::try_from(op.data.mark.load(Relaxed).saturating_sub(self.stamp)).unwrap_or(Self::LOST)
    }

    /// Whether the mark of `op` is `least` or more, which is quicker to tell than the mark. `least` is not 0.
    #[inline(always)]
    pub fn reaches(self, op: OpView<'_>, least: u8) -> bool {
        op.data.mark.load(Relaxed) >= self.stamp + u32::from(least)
    }

    #[inline(always)]
    pub fn set(self, op: OpView<'_>, mark: u8) {
        op.data.mark.store(self.stamp + u32::from(mark), Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Context;
    use crate::builtin::Module;

    #[test]
    fn marks_start_at_zero_and_know_when_they_are_lost() {
        let mut ir = Ir::new(&Context::new());
        let op = *Module::new(&mut ir);
        let (older, newer) = (Marks::new(&mut ir), Marks::new(&mut ir));
        let op = OpView::of(&ir, op);
        older.set(op, 7);
        assert_eq!((older.get(op), newer.get(op)), (7, 0));
        newer.set(op, 0);
        assert_eq!((older.get(op), newer.get(op)), (Marks::LOST, 0));
    }

    #[test]
    fn a_stamp_that_comes_round_again_finds_no_old_marks() {
        let mut ir = Ir::new(&Context::new());
        let op = *Module::new(&mut ir);
        Marks::new(&mut ir).set(OpView::of(&ir, op), 7);
        ir.last_stamp = 0_u32.wrapping_sub(Marks::STEP);
        let marks = Marks::new(&mut ir);
        assert_eq!((marks.stamp, marks.get(OpView::of(&ir, op))), (Marks::STEP, 0));
    }
}

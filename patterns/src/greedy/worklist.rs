//! What the greedy driver has to look at again.
//!
//! The invariants of the one sweep:
//!
//! - Each op of the scope is in the sweep's list, or was made since. It is *seen* from its turn or its making on.
//! - An op that is not seen is never queued, for its turn will come or it is out of scope. A run that starts from
//!   a few ops is the exception: it *spreads*.
//! - A seen op is queued by every change that a local pattern can notice; [`follow`] lists them. It *waits* in at
//!   most one place, the queue or the deferred ops.
//! - The users of a changed op are told when it is looked at, not when it changes, so many changes tell them once.
//! - An op that a pattern which is not local declined is *unsettled*, and gets a turn in each further round.

mod follow;
mod listing;
mod queue;

use unbraid_ir::driving::{Marks, OpView};
use unbraid_ir::{Block, Ir, Op, Region, SideTable};

use self::queue::Queue;
use super::constants::Constants;
use super::triage::Triage;
use super::{RegionSimplification, Scope, Settings};
use crate::FrozenPatternSet;

/// An op with more operands than this waits until the sweep is over, since each of them may change.
const WIDE: usize = 16;

// The flags in the mark of an op. Those above `SEEN` imply it, so that one comparison tests for it.
/// Its users have not been told that it changed.
const CHANGED: u8 = 1;
const SEEN: u8 = 2;
/// It is in `queue` or `deferred`.
const WAITING: u8 = 4;
/// It is in `unsettled`.
const UNSETTLED: u8 = 8;

pub(super) struct Worklist<'p> {
    pub(super) scope: Scope,
    pub(super) settings: Settings,
    pub(super) constants: Constants,
    pub(super) triage: Triage<'p>,
    marks: Marks,
    queue: Queue,
    deferred: Vec<Op>,
    unsettled: Vec<Op>,
    /// The ops that may be rewritten, unless any may. A mark cannot say so: a nested driver writes over it.
    allowed: SideTable<Op, ()>,
    /// Whether an op that is not seen is queued too, if it is in the scope.
    spreads: bool,
    /// Whether the edits that are being followed made an op with regions.
    has_new_nest: bool,
    /// The block of the op that is being looked at.
    focus: Option<Block>,
    /// A block whose parent is known to be waiting.
    reported: Option<Block>,
    pub(super) flow: Flow,
}

/// The control flow that is to be simplified.
#[derive(Default)]
pub(super) struct Flow {
    /// Whether any region of several blocks was found.
    is_present: bool,
    dirty: Vec<Region>,
    is_dirty: SideTable<Region, ()>,
    /// Blocks that lost their last predecessor.
    pub(super) orphans: Vec<Block>,
}

impl Flow {
    pub(super) fn take_dirty(&mut self) -> Vec<Region> {
        self.dirty.iter().for_each(|&region| _ = self.is_dirty.remove(region));
        std::mem::take(&mut self.dirty)
    }
}

impl<'p> Worklist<'p> {
    pub(super) fn new(ir: &mut Ir, scope: Scope, patterns: &'p FrozenPatternSet, settings: Settings) -> Self {
        Self {
            scope,
            settings,
            constants: Constants::new(scope.root),
            triage: Triage::new(patterns, settings),
            marks: Marks::new(ir),
            queue: Queue::default(),
            deferred: Vec::new(),
            unsettled: Vec::new(),
            allowed: SideTable::new(),
            spreads: false,
            has_new_nest: false,
            focus: None,
            reported: None,
            flow: Flow::default(),
        }
    }

    /// The flags of `op`. If a nested driver has written over them, the op counts as changed and not seen.
    #[inline(always)]
    fn flags(&self, op: OpView<'_>) -> u8 {
        match self.marks.get(op) {
            Marks::LOST => CHANGED,
            flags => flags,
        }
    }

    /// Notes that `op` is being looked at.
    #[inline(always)]
    pub(super) fn enter(&mut self, op: OpView<'_>) {
        if !self.marks.reaches(op, CHANGED) {
            return self.marks.set(op, SEEN);
        }
        let old = self.flags(op);
        self.marks.set(op, SEEN | old & UNSETTLED);
        if op.has_regions() && old & WAITING != 0 {
            self.reported = None;
        }
        if old & CHANGED != 0 {
            op.for_each_user(
                #[inline(always)]
                |user| self.touch(user),
            );
        }
    }

    /// Notes that the next edits are about an op in `block`.
    #[inline(always)]
    pub(super) fn focus_on(&mut self, block: Option<Block>) {
        self.focus = block;
    }

    #[inline(always)]
    pub(super) fn has_queued(&self) -> bool {
        !self.queue.is_empty()
    }

    #[inline(always)]
    pub(super) fn pop(&mut self, random: Option<&mut fastrand::Rng>) -> Option<Op> {
        if let Some(random) = random {
            self.queue.draw(random);
        }
        self.queue.pop()
    }

    pub(super) fn defer_queue(&mut self) {
        self.queue.move_to(&mut self.deferred);
    }

    pub(super) fn has_deferred(&self) -> bool {
        !self.deferred.is_empty()
    }

    /// Fills `ops` with all that are waiting.
    pub(super) fn take_deferred(&mut self, ops: &mut Vec<Op>) {
        self.defer_queue();
        ops.clear();
        std::mem::swap(ops, &mut self.deferred);
    }

    /// Has `op`, which is seen, looked at in the next round, if this one changes anything.
    #[inline(always)]
    pub(super) fn unsettle(&mut self, op: OpView<'_>) {
        let flags = self.flags(op);
        if flags & UNSETTLED == 0 {
            self.marks.set(op, flags | SEEN | UNSETTLED);
            self.unsettled.push(op.op());
        }
    }

    /// The ops for the next round. They stay listed, for the one after.
    pub(super) fn take_unsettled(&mut self, ir: &Ir) -> Vec<Op> {
        self.unsettled.retain(|op| op.is_live(ir));
        self.unsettled.clone()
    }

    /// Has `op` looked at again, if it has been seen.
    #[inline(always)]
    pub(super) fn touch(&mut self, op: OpView<'_>) {
        if self.marks.reaches(op, SEEN) || self.spreads {
            self.enqueue(op.ir(), op.op());
        }
    }

    #[cold]
    #[inline(never)]
    fn enqueue(&mut self, ir: &Ir, op: Op) {
        let view = OpView::of(ir, op);
        let flags = self.flags(view);
        if flags & SEEN == 0 {
            if (self.settings.may_rewrite_any_op() || self.allowed.contains(op)) && self.has_in_scope(view) {
                self.admit(view, flags);
            }
        } else if flags & WAITING == 0 {
            let is_costly = op.operand_count(ir).max(op.result_count(ir)) > WIDE || view.has_regions();
            self.marks.set(view, flags | WAITING);
            if is_costly { self.deferred.push(op) } else { self.queue.push(op) }
        }
    }

    /// Queues `op`, which is not seen and has these `flags`.
    #[inline(always)]
    fn admit(&mut self, op: OpView<'_>, flags: u8) {
        self.marks.set(op, flags | SEEN | WAITING);
        self.queue.push(op.op());
    }

    #[inline(always)]
    fn has_in_scope(&self, op: OpView<'_>) -> bool {
        op.block().is_some_and(|block| Some(block) == self.focus || self.in_scope(op.ir(), block))
    }

    fn allow(&mut self, ops: &[Op]) {
        if !self.settings.may_rewrite_any_op() {
            ops.iter().for_each(|&op| _ = self.allowed.insert(op, ()));
        }
    }

    #[cold]
    #[inline(never)]
    fn in_scope(&self, ir: &Ir, mut block: Block) -> bool {
        while Some(block) != self.focus {
            let Some(parent) = block.parent_op(ir) else { return false };
            if parent == self.scope.root {
                return self.scope.region.is_none_or(|only| block.region(ir) == Some(only));
            }
            match parent.block(ir) {
                _ if self.flags(OpView::of(ir, parent)) & SEEN != 0 => break,
                Some(outer) => block = outer,
                None => return false,
            }
        }
        true
    }

    /// Has `region` simplified, if it has several blocks. It must be in the scope.
    fn soil(&mut self, ir: &Ir, region: Region) {
        let wanted = self.settings.regions != RegionSimplification::Disabled;
        if wanted
            && region.entry(ir) != region.last_block(ir)
            && self.flow.is_dirty.insert(region, ()).is_none()
        {
            self.flow.is_present = true;
            self.flow.dirty.push(region);
        }
    }

    #[inline(never)]
    fn soil_around(&mut self, ir: &Ir, block: Block) {
        if let Some(region) = block.region(ir)
            && region.only_block(ir).is_none()
            && !self.flow.is_dirty.contains(region)
            && self.in_scope(ir, block)
        {
            self.soil(ir, region);
        }
    }

    #[inline(never)]
    fn touch_parent(&mut self, ir: &Ir, block: Block) {
        if let Some(parent) = block.parent_op(ir) {
            self.touch(OpView::of(ir, parent));
        }
    }
}

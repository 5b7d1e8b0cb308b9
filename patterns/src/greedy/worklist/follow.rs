//! What each kind of change leads to.
//!
//! A seen op is queued when it changes, when an op that defines one of its operands changes, when one of those
//! operands is down to one use, and when something directly inside it is rewritten. A new op is queued
//! if there is anything to do for it.

use unbraid_ir::driving::OpView;
use unbraid_ir::{Block, Change, Checkpoint, Ir, Op, SideTable, Traits, Value};

use super::{CHANGED, SEEN, Worklist};
use crate::greedy::Strictness;
use crate::greedy::triage::Task;
use crate::run::Follow;

impl Follow for Worklist<'_> {
    #[inline(always)]
    fn follow(&mut self, ir: &Ir, since: &Checkpoint) {
        let start = self.queue.end();
        ir.for_each_change(
            since,
            #[inline(always)]
            |change| match change {
                Change::OpInserted(op) => self.inserted(OpView::of(ir, op)),
                Change::OpModified(op) => self.modified(OpView::of(ir, op)),
                Change::UseDropped(value) => self.lost_a_use(ir, value),
                Change::OpErased(..) | Change::ValueReplaced { .. } => {}
                _ => self.rare_change(ir, change),
            },
        );
        if self.has_new_nest {
            self.requeue_in_pre_order(ir, since, start);
        }
        if self.focus != self.reported {
            self.report_focus(ir);
        }
    }
}

impl Worklist<'_> {
    #[inline(always)]
    fn inserted(&mut self, op: OpView<'_>) {
        if self.settings.cse_constants {
            self.constants.note_placed(op.ir(), op.op());
        }
        let task = self.triage.task(op);
        if matches!(task, Task::Examine) || !self.is_in_focus(op) || !self.settings.may_rewrite_any_op() {
            self.inserted_any(op.ir(), op.op());
        } else if let Task::Offer(_) = task {
            self.admit(op, 0);
        } else {
            self.marks.set(op, SEEN);
        }
    }

    #[inline(never)]
    fn inserted_any(&mut self, ir: &Ir, op: Op) {
        let view = OpView::of(ir, op);
        self.has_new_nest |= view.has_regions();
        if self.settings.strictness != Strictness::ExistingOps && self.has_in_scope(view) {
            self.allow(&[op]);
            self.admit(view, 0);
        }
    }

    #[inline(always)]
    fn modified(&mut self, op: OpView<'_>) {
        if self.marks.reaches(op, SEEN) || self.spreads || op.has(Traits::TERMINATOR) || op.has_regions() {
            self.revisit(op.ir(), op.op());
        } else {
            self.marks.set(op, CHANGED);
        }
    }

    #[inline(never)]
    fn revisit(&mut self, ir: &Ir, op: Op) {
        let view = OpView::of(ir, op);
        self.touch(view);
        self.marks.set(view, self.flags(view) | CHANGED);
        if view.has_regions() {
            self.constants.note_regions_moved(ir, op);
        }
        if let Some(block) = view.block().filter(|_| view.has(Traits::TERMINATOR)) {
            self.touch_parent(ir, block);
        }
    }

    #[inline(always)]
    fn is_in_focus(&self, op: OpView<'_>) -> bool {
        self.focus.is_some() && op.block() == self.focus
    }

    #[inline]
    fn lost_a_use(&mut self, ir: &Ir, value: Value) {
        let definer = value.defining_op(ir).map(|op| OpView::of(ir, op));
        // Unused constants in the pool are erased at the end, since most are wanted again.
        let is_pooled = definer.is_some_and(|op| self.constants.is_pooled(op));
        match definer {
            _ if value.has_one_use(ir) => value.users(ir).for_each(|user| self.touch(OpView::of(ir, user))),
            _ if is_pooled || value.is_used(ir) => {}
            Some(op) => return self.touch(op),
            None => value.block(ir).into_iter().for_each(|block| self.touch_parent(ir, block)),
        }
        // What is left of its uses may only go round a loop.
        if self.flow.is_present
            && !is_pooled
            && let Some(block) = value.block(ir)
        {
            self.soil_around(ir, block);
        }
    }

    fn edge_dropped(&mut self, ir: &Ir, block: Block) {
        self.soil_around(ir, block);
        let mut edges = block.uses(ir);
        match (edges.next(), edges.next()) {
            (None, _) if block.region(ir).is_some_and(|region| self.flow.is_dirty.contains(region)) => {
                self.flow.orphans.push(block);
            }
            (Some(only), None) => self.touch(OpView::of(ir, only.op)),
            _ => {}
        }
    }

    #[inline(never)]
    fn rare_change(&mut self, ir: &Ir, change: Change) {
        match change {
            Change::OpMoved(op) if op.has(ir, Traits::CONSTANT) && self.constants.is_in_place(ir, op) => {}
            Change::OpMoved(op) => {
                let view = OpView::of(ir, op);
                self.constants.note_placed(ir, op);
                self.touch(view);
            }
            Change::BlockInserted(block) | Change::BlockModified(block) => self.soil_around(ir, block),
            Change::BlockMoved(block) => {
                self.constants.note_block_moved(ir, block);
                self.soil_around(ir, block);
            }
            Change::EdgeDropped(block) => self.edge_dropped(ir, block),
            Change::TypeChanged(value) => {
                let affected = value.defining_op(ir).into_iter().chain(value.users(ir));
                affected.for_each(|op| self.modified(OpView::of(ir, op)));
            }
            _ => {}
        }
    }

    /// Something in the block of the focus was rewritten.
    #[inline(never)]
    fn report_focus(&mut self, ir: &Ir) {
        self.reported = self.focus;
        if let Some(block) = self.focus.filter(|block| block.is_live(ir)) {
            self.touch_parent(ir, block);
            self.soil_around(ir, block);
        }
    }

    /// Reorders the ops from `start` on in the queue so that each new one comes before those inside it.
    #[cold]
    fn requeue_in_pre_order(&mut self, ir: &Ir, since: &Checkpoint, start: usize) {
        self.has_new_nest = false;
        let (mut ranks, mut count) = (SideTable::new(), 0_u32);
        ir.notify(since, &mut |_: &Ir, change| {
            if let Change::OpInserted(op) = change {
                ranks.insert(op, count);
                count += 1;
            }
        });
        self.queue.since(start).sort_by_key(|&op| ranks.get(op).copied().unwrap_or(count));
    }
}

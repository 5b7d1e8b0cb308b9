//! The ops that the first sweep looks at.
//!
//! A list is proof against any edit, but making it is one more pass over memory. So the sweep follows
//! straight-line code link by link, and what is left is listed only when that can no longer reach every op.
//!
//! On a straight line, the users of an op that is still ahead are ahead too, so a change to it needs no mark. An
//! op that was seen and lies ahead breaks that rule, which is why it ends the line and is listed again.

use unbraid_ir::driving::{Bookmark, OpView};
use unbraid_ir::{Block, Ir, Op, Region};

use super::{CHANGED, SEEN, WAITING, Worklist};
use crate::greedy::triage::Task;
use crate::greedy::{Order, Scope};

impl Scope {
    fn regions(self, ir: &Ir) -> impl Iterator<Item = Region> {
        self.root.regions(ir).filter(move |&region| self.region.is_none_or(|only| only == region))
    }

    fn only_ordered_block(self, ir: &Ir) -> Option<Block> {
        let mut regions = self.regions(ir);
        regions.next().filter(|region| regions.next().is_none() && !region.is_graph(ir))?.only_block(ir)
    }
}

/// How far a straight line has been followed.
pub(in crate::greedy) struct Line {
    next: Bookmark,
    /// How many ops are behind.
    pub(in crate::greedy) passed: u64,
}

impl Line {
    #[inline(always)]
    pub(in crate::greedy) fn pass(&mut self, op: OpView<'_>) {
        (self.next, self.passed) = (op.following(), self.passed + 1);
    }
}

impl<'p> Worklist<'p> {
    /// Starts with `ops` and not with the whole scope.
    pub(in crate::greedy) fn start_from(&mut self, ir: &Ir, ops: &[Op]) {
        self.spreads = self.settings.may_rewrite_any_op();
        self.allow(ops);
        ops.iter()
            .filter_map(|&op| OpView::if_live(ir, op))
            .for_each(|op| self.marks.set(op, SEEN | WAITING));
    }

    /// Where the line starts. It is empty unless the scope is one block that is to be swept from the top, with
    /// definitions before uses.
    pub(in crate::greedy) fn start_straight_line(&mut self, ir: &Ir) -> Line {
        let first = self.scope.only_ordered_block(ir).and_then(|block| block.first_op(ir));
        let first =
            first.filter(|_| self.settings.order == Order::TopDown && self.settings.may_rewrite_any_op());
        self.is_straight = first.is_some();
        Line { next: first.map_or(Bookmark::END, |first| OpView::of(ir, first).bookmark()), passed: 0 }
    }

    /// Enters and passes the ops on `line` for which there is nothing to do. Returns the first other one.
    #[inline(always)]
    pub(in crate::greedy) fn next_task<'a>(
        &self,
        ir: &'a Ir,
        line: &mut Line,
    ) -> Option<(OpView<'a>, Task<'p>)> {
        let (marks, triage, mut op) = (self.marks, self.triage, self.next_in_line(ir, line.next)?);
        loop {
            op.prefetch();
            match triage.task(op) {
                Task::Nothing => marks.set(op, SEEN),
                task => return Some((op, task)),
            }
            line.pass(op);
            op = op.next().filter(|&op| !marks.reaches(op, CHANGED))?;
        }
    }

    /// The op at `next`, if it is the one that was there before the last edits.
    #[inline(always)]
    fn next_in_line<'a>(&self, ir: &'a Ir, next: Bookmark) -> Option<OpView<'a>> {
        // One that has taken the place of an erased op is new, and so is marked.
        OpView::at(ir, next).filter(|&op| !self.marks.reaches(op, CHANGED) && self.is_straight)
    }

    /// Ends the straight line, and lists the ops that are still to be looked at.
    pub(in crate::greedy) fn end_straight_line(&mut self, ir: &Ir, Line { next, .. }: Line) -> Vec<Op> {
        let (rest, mut ops) = (self.next_in_line(ir, next), Vec::new());
        match (std::mem::take(&mut self.is_straight), rest) {
            (true, Some(first)) => self.list(ir, first.op(), &mut ops),
            (true, None) if next == Bookmark::END => {}
            _ => return self.list_scope(ir),
        }
        ops
    }

    pub(in crate::greedy) fn list_scope(&mut self, ir: &Ir) -> Vec<Op> {
        let mut ops = Vec::new();
        for region in self.scope.regions(ir) {
            self.soil(ir, region);
            region
                .blocks(ir)
                .filter_map(|block| block.first_op(ir))
                .for_each(|first| self.list(ir, first, &mut ops));
        }
        if self.settings.order == Order::BottomUp {
            ops.reverse();
        }
        self.allow(&ops);
        ops
    }

    /// Lists `first`, the ops after it in its block, and all that they hold.
    fn list(&mut self, ir: &Ir, first: Op, ops: &mut Vec<Op>) {
        for op in first.onward(ir) {
            match self.settings.order {
                _ if !OpView::of(ir, op).has_regions() => ops.push(op),
                Order::BottomUp => self.list_all(ir, op.walk_post_order(ir), ops),
                _ => self.list_all(ir, op.walk(ir), ops),
            }
        }
    }

    #[inline(never)]
    fn list_all(&mut self, ir: &Ir, nest: impl Iterator<Item = Op>, ops: &mut Vec<Op>) {
        for op in nest {
            ops.push(op);
            if OpView::of(ir, op).has_regions() {
                op.regions(ir).for_each(|region| self.soil(ir, region));
            }
        }
    }
}

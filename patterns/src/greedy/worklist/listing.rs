//! The ops that the first sweep looks at.
//!
//! A list is proof against any edit, but making it is one more pass over memory. So the sweep follows
//! straight-line code link by link, and what is left is listed only when that can no longer reach every op.

use unbraid_ir::driving::{Bookmark, OpView};
use unbraid_ir::{Ir, Op, Region};

use super::{SEEN, WAITING, Worklist};
use crate::greedy::{Order, Scope};

impl Scope {
    fn regions(self, ir: &Ir) -> impl Iterator<Item = Region> {
        self.root.regions(ir).filter(move |&region| self.region.is_none_or(|only| only == region))
    }
}

impl Worklist {
    /// Starts with `ops` and not with the whole scope.
    pub(in crate::greedy) fn start_from(&mut self, ir: &Ir, ops: &[Op]) {
        self.spreads = self.settings.may_rewrite_any_op();
        ops.iter()
            .filter_map(|&op| OpView::if_live(ir, op))
            .for_each(|op| self.marks.set(op, SEEN | WAITING));
    }

    /// The first op, if the scope is one block that is to be swept from the top.
    pub(in crate::greedy) fn start_of_straight_line(&self, ir: &Ir) -> Option<Bookmark> {
        let mut regions = self.scope.regions(ir);
        let block = regions.next()?.only_block(ir).filter(|_| regions.next().is_none())?;
        let is_suitable = self.settings.order == Order::TopDown && self.settings.may_rewrite_any_op();
        block.first_op(ir).filter(|_| is_suitable).map(|first| OpView::of(ir, first).bookmark())
    }

    /// The op at `next`, if it continues the straight line.
    #[inline(always)]
    pub(in crate::greedy) fn continue_at<'a>(&self, ir: &'a Ir, next: Bookmark) -> Option<OpView<'a>> {
        // An op that has taken the place of an erased one is new, and so has been seen.
        OpView::at(ir, next)
            .filter(|&op| !self.marks.reaches(op, SEEN) && !op.has_regions() && !self.is_rearranged)
    }

    /// Whether the straight line may have passed an op by.
    pub(in crate::greedy) fn is_rearranged(&self) -> bool {
        self.is_rearranged
    }

    /// The ops in the scope that have not been seen, in the order of the sweep.
    pub(in crate::greedy) fn list_unseen(&mut self, ir: &Ir) -> Vec<Op> {
        let (order, mut ops) = (self.settings.order, Vec::new());
        for region in self.scope.regions(ir) {
            self.soil(ir, region);
            for op in region.blocks(ir).flat_map(|block| block.ops(ir)) {
                match OpView::of(ir, op) {
                    view if !view.has_regions() => self.list(view, &mut ops),
                    _ if order == Order::BottomUp => self.list_all(ir, op.walk_post_order(ir), &mut ops),
                    _ => self.list_all(ir, op.walk(ir), &mut ops),
                }
            }
        }
        if order == Order::BottomUp {
            ops.reverse();
        }
        ops
    }

    #[inline(never)]
    fn list_all(&mut self, ir: &Ir, nest: impl Iterator<Item = Op>, ops: &mut Vec<Op>) {
        for op in nest.map(|op| OpView::of(ir, op)) {
            self.list(op, ops);
            if op.has_regions() {
                op.op().regions(ir).for_each(|region| self.soil(ir, region));
            }
        }
    }

    #[inline(always)]
    fn list(&self, op: OpView<'_>, ops: &mut Vec<Op>) {
        if !self.marks.reaches(op, SEEN) || self.flags(op) & SEEN == 0 {
            ops.push(op.op());
        }
    }
}

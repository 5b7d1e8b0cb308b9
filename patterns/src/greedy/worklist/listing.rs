//! The ops that the first sweep looks at.
//!
//! A list is proof against any edit, but making it is one more pass over memory. So the sweep follows
//! straight-line code link by link, and what is left is listed only when that can no longer reach every op.
//!
//! On a straight line, the users of an op that is still ahead are ahead too, so a change to it needs no mark. An
//! op that was seen and lies ahead breaks that rule, which is why it ends the line and is listed again.

use unbraid_ir::driving::{Bookmark, OpView};
use unbraid_ir::{Ir, Op, Region};

use super::{CHANGED, SEEN, WAITING, Worklist};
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

    /// The first op, if the scope is one block that is to be swept from the top, with definitions before uses.
    pub(in crate::greedy) fn start_straight_line(&mut self, ir: &Ir) -> Option<Bookmark> {
        let mut regions = self.scope.regions(ir);
        let region = regions.next().filter(|region| regions.next().is_none() && !region.is_graph(ir))?;
        let first = region.only_block(ir)?.first_op(ir)?;
        self.is_straight = self.settings.order == Order::TopDown && self.settings.may_rewrite_any_op();
        Some(OpView::of(ir, first).bookmark())
    }

    /// The op at `next`, if it is the one that was there before the last edits.
    #[inline(always)]
    pub(in crate::greedy) fn next_in_line<'a>(&self, ir: &'a Ir, next: Bookmark) -> Option<OpView<'a>> {
        // One that has taken the place of an erased op is new, and so is marked.
        OpView::at(ir, next).filter(|&op| !self.marks.reaches(op, CHANGED) && self.is_straight)
    }

    /// Ends the straight line at `next`, and lists the ops that are still to be looked at.
    pub(in crate::greedy) fn end_straight_line(&mut self, ir: &Ir, next: Option<Bookmark>) -> Vec<Op> {
        let rest = next.map(|next| self.next_in_line(ir, next));
        let mut ops = Vec::new();
        match (std::mem::take(&mut self.is_straight), rest) {
            (true, None) => {}
            (true, Some(Some(first))) => self.list(ir, first.op(), &mut ops),
            _ => self.list_scope(ir, &mut ops),
        }
        ops
    }

    fn list_scope(&mut self, ir: &Ir, ops: &mut Vec<Op>) {
        for region in self.scope.regions(ir) {
            self.soil(ir, region);
            region
                .blocks(ir)
                .filter_map(|block| block.first_op(ir))
                .for_each(|first| self.list(ir, first, ops));
        }
        if self.settings.order == Order::BottomUp {
            ops.reverse();
        }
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

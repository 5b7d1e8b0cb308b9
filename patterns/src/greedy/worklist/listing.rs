//! The ops that the first sweep looks at. They are listed beforehand, so no edit can hide one.

use unbraid_ir::driving::OpView;
use unbraid_ir::{Ir, Op, Region};

use super::{SEEN, WAITING, Worklist};
use crate::greedy::{Order, Scope};

impl Scope {
    fn regions(self, ir: &Ir) -> impl Iterator<Item = Region> {
        self.root.regions(ir).filter(move |&region| self.region.is_none_or(|only| only == region))
    }
}

impl Worklist<'_> {
    /// Starts with `ops` and not with the whole scope.
    pub(in crate::greedy) fn start_from(&mut self, ir: &Ir, ops: &[Op]) {
        self.spreads = self.settings.may_rewrite_any_op();
        self.allow(ops);
        ops.iter()
            .filter_map(|&op| OpView::if_live(ir, op))
            .for_each(|op| self.marks.set(op, SEEN | WAITING));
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
            op.prefetch(ir);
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
            op.prefetch(ir);
            ops.push(op);
            if OpView::of(ir, op).has_regions() {
                op.regions(ir).for_each(|region| self.soil(ir, region));
            }
        }
    }
}

//! Visiting nested ops. A walk follows parent links and keeps no stack, so depth costs nothing.

use crate::storage::pool::NONE;
use crate::storage::records::List;
use crate::{Ir, Op};

/// The iterator of [`Op::walk`].
#[derive(Clone, Debug)]
pub struct Walk<'a> {
    ir: &'a Ir,
    root: u32,
    /// The op returned last.
    current: u32,
    /// The op that comes next if no region has to be entered or left on the way, or else `NONE`.
    neighbour: u32,
    step: Step,
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Start,
    Enter,
    Skip,
    Done,
}

impl Op {
    /// This op and all ops inside it, each before those that it holds, in written order.
    ///
    /// To edit as you go, collect them first and skip those that are no longer [live](Op::is_live).
    #[inline]
    #[track_caller]
    pub fn walk(self, ir: &Ir) -> Walk<'_> {
        let root = self.checked_index(ir);
        Walk { ir, root, current: root, neighbour: NONE, step: Step::Start }
    }

    /// This op and all ops inside it, each after those that it holds, in written order.
    #[inline]
    #[track_caller]
    pub fn walk_post_order(self, ir: &Ir) -> impl Iterator<Item = Op> + use<'_> {
        let root = self.checked_index(ir);
        let innermost = move |mut op| {
            while let Some(inner) = ir.first_inside(op) {
                op = inner;
            }
            op
        };
        let next =
            move |&op: &u32| (op != root).then(|| ir.following(op).map_or_else(|parent| parent, innermost));
        std::iter::successors(Some(innermost(root)), next).map(|op| Op::at(ir, op))
    }
}

impl Walk<'_> {
    /// Leaves out the ops inside the one returned last.
    pub fn skip_regions(&mut self) {
        if let (Step::Enter, NONE) = (self.step, self.neighbour) {
            self.step = Step::Skip;
        }
    }

    fn advance(&mut self) -> Option<u32> {
        let next = match self.step {
            Step::Start => Some(self.root),
            Step::Enter => self.ir.first_inside(self.current).or_else(|| self.after(self.current)),
            Step::Skip => self.after(self.current),
            Step::Done => None,
        };
        self.step = if next.is_some() { Step::Enter } else { Step::Done };
        next
    }

    #[inline]
    fn after(&self, mut op: u32) -> Option<u32> {
        while op != self.root {
            match self.ir.following(op) {
                Ok(next) => return Some(next),
                Err(parent) => op = parent,
            }
        }
        None
    }
}

impl Iterator for Walk<'_> {
    type Item = Op;

    #[inline(always)]
    fn next(&mut self) -> Option<Op> {
        let current = if self.neighbour == NONE { self.advance()? } else { self.neighbour };
        let data = &self.ir.ops[current];
        self.current = current;
        self.neighbour = if data.extra == List::EMPTY && current != self.root { data.next } else { NONE };
        Some(Op::new(current, data.generation))
    }
}

impl Ir {
    #[inline]
    fn first_inside(&self, op: u32) -> Option<u32> {
        if self.ops[op].extra == List::EMPTY { None } else { self.first_from_region(op, 0) }
    }

    fn first_from_region(&self, op: u32, position: u32) -> Option<u32> {
        let data = &self.ops[op];
        let mut regions = (position..self.region_count(data)).map(|position| self.region_at(data, position));
        regions.find_map(|region| self.first_from_block(self.regions[region].first))
    }

    fn first_from_block(&self, mut block: u32) -> Option<u32> {
        while block != NONE && self.blocks[block].first == NONE {
            block = self.blocks[block].next;
        }
        self.blocks.get(block).map(|block| block.first)
    }

    /// The next op with the same parent, or else that parent.
    #[inline]
    fn following(&self, op: u32) -> Result<u32, u32> {
        let data = &self.ops[op];
        if data.next != NONE {
            return Ok(data.next);
        }
        let block = &self.blocks[data.block_index()];
        let region = &self.regions[block.region];
        let next = self.first_from_block(block.next);
        next.or_else(|| self.first_from_region(region.op, region.position + 1)).ok_or(region.op)
    }
}

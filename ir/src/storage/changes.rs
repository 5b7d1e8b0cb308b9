//! Reads the journal as a list of [`Change`]s.
//!
//! The entries that nearly every rewrite makes are inlined into the reader. Each finds a housed record before it
//! names it, so that the reader's own lookups of that record fold away.

use super::journal::Entry;
use super::pool::NONE;
use super::records::{HOUSED_USES, Run};
use super::{Edge, Ir};
use crate::{Block, Change, Op, OpName, Value};

impl Ir {
    #[inline(always)]
    pub(super) fn describe(&self, entry: &Entry, visit: &mut impl FnMut(Change)) {
        match *entry {
            Entry::PlainOpErased { op, replacement, last_use } => {
                self.describe_moved(last_use, visit);
                self.describe_plain_erasure(op, replacement, visit);
            }
            Entry::OpCreated(op) => {
                if let Some(op) = Op::if_live(self, op) {
                    visit(Change::OpInserted(op));
                }
            }
            _ => self.describe_other(*entry, visit),
        }
    }

    /// `index` is a use, or `NONE`.
    #[inline(always)]
    fn describe_moved(&self, index: u32, visit: &mut impl FnMut(Change)) {
        match self.ops.get(index / HOUSED_USES) {
            Some(user) if user.generation % 2 == 1 => {
                visit(Change::OpModified(Op::new(index / HOUSED_USES, user.generation)));
            }
            None if index != NONE => self.describe_other(Entry::UseMoved { index, from: NONE }, visit),
            _ => {}
        }
    }

    #[inline(always)]
    fn describe_plain_erasure(&self, op: u32, replacement: u32, visit: &mut impl FnMut(Change)) {
        let data = &self.ops[op];
        let born = data.generation - 1;
        if let Some(to) = Value::if_live(self, replacement) {
            visit(Change::ValueReplaced { from: Value::new(op, born), to });
        }
        visit(Change::OpErased(Op::new(op, born), OpName::new(data.def)));
        if data.operands.0 > 0 {
            self.describe_dropped_operand(Value::from_link(data.uses[0].target), visit);
            if data.operands.0 > 1 {
                self.describe_dropped_operand(Value::from_link(data.uses[1].target), visit);
            }
        }
    }

    #[inline(always)]
    fn describe_dropped_operand(&self, value: Value, visit: &mut impl FnMut(Change)) {
        if value.house(self).is_some() {
            visit(Change::UseDropped(value));
        } else {
            self.describe_dropped(Edge::Operand, value.index(), visit);
        }
    }

    #[inline(never)]
    fn describe_other(&self, entry: Entry, visit: &mut impl FnMut(Change)) {
        let op = |index| Op::if_live(self, index);
        let block = |index| Block::if_live(self, index);
        let value = |index| Value::if_live(self, index);
        // A macro, so that `visit` is specialized for the kind of change at each place.
        macro_rules! tell {
            ($subject:expr, $change:expr) => {
                if let Some(subject) = $subject {
                    visit($change(subject))
                }
            };
        }
        match entry {
            Entry::OpMoved { op: index, .. } => tell!(op(index), Change::OpMoved),
            Entry::OpErased(index) => {
                let data = &self.ops[index];
                tell!(Op::last_at(self, index), |op| Change::OpErased(op, self.name_of(data)));
                self.describe_dropped_run(Edge::Operand, data.operand_run(index), visit);
                self.describe_dropped_run(Edge::Successor, self.successor_run(data), visit);
            }
            Entry::OpRenamed { op: index, .. }
            | Entry::OpLocationSet { op: index, .. }
            | Entry::PropertySet { op: index, .. }
            | Entry::AttributesSet { op: index, .. }
            | Entry::ResultsSet { op: index, .. } => tell!(op(index), Change::OpModified),
            Entry::UseSet { edge, index, target, .. } => {
                tell!(self.live_user(index), Change::OpModified);
                self.describe_dropped(edge, target, visit);
            }
            Entry::UseMoved { index, .. } => {
                tell!(self.live_user(index), Change::OpModified);
            }
            Entry::UsesSet { edge, op: index, run } => {
                tell!(op(index), Change::OpModified);
                self.describe_dropped_run(edge, run, visit);
            }
            Entry::ArgumentsSet { block: index, .. } | Entry::ArgumentPushed(index) => {
                tell!(block(index), Change::BlockModified);
            }
            Entry::ValueReplaced { from, to } => {
                tell!(value(from), Change::UseDropped);
                if let Some((from, to)) = Value::last_at(self, from).zip(value(to)) {
                    visit(Change::ValueReplaced { from, to });
                }
            }
            Entry::TypeSet { value: index, .. } => tell!(value(index), Change::TypeChanged),
            Entry::BlockCreated(index) => tell!(block(index), Change::BlockInserted),
            Entry::BlockMoved { block: index, .. } => tell!(block(index), Change::BlockMoved),
            Entry::BlockErased(index) => tell!(Block::last_at(self, index), Change::BlockErased),
            Entry::RegionsSwapped(a, b) => {
                for region in [a, b] {
                    tell!(op(self.regions[region].op), Change::OpModified);
                }
            }
            Entry::OpCreated(_) | Entry::PlainOpErased { .. } => unreachable!("`describe` takes these"),
            Entry::ExtraAdded(_)
            | Entry::Emitted(_)
            | Entry::ValueCreated(_)
            | Entry::ValueErased(_)
            | Entry::RegionCreated(_)
            | Entry::RegionErased(_) => {}
        }
    }

    #[inline(always)]
    fn live_user(&self, index: u32) -> Option<Op> {
        let (_, user, data) = self.use_and_user(index);
        (data.generation % 2 == 1).then(|| Op::new(user, data.generation))
    }

    #[inline(always)]
    fn describe_dropped_run(&self, edge: Edge, run: Run, visit: &mut impl FnMut(Change)) {
        for index in run.indices() {
            self.describe_dropped(edge, self.use_at(index).target.index, visit);
        }
    }

    #[inline(never)]
    fn describe_dropped(&self, edge: Edge, target: u32, visit: &mut impl FnMut(Change)) {
        if edge == Edge::Operand {
            if let Some(value) = Value::if_live(self, target) {
                visit(Change::UseDropped(value));
            }
        } else if let Some(block) = Block::if_live(self, target) {
            visit(Change::EdgeDropped(block));
        }
    }
}

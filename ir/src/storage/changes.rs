//! Reads the journal as a list of [`Change`]s.

use super::journal::Entry;
use super::records::Run;
use super::{Edge, Ir};
use crate::{Block, Change, Op, Value};

impl Ir {
    #[inline(always)]
    pub(super) fn describe(&self, entry: &Entry, visit: &mut impl FnMut(Change)) {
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
        match *entry {
            Entry::OpCreated(index) => tell!(op(index), Change::OpInserted),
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

    #[inline]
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

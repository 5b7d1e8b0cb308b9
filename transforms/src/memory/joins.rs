//! Which store each load of one slot sees, and where several meet.
//!
//! Each store and each possible *join* is the slot's value throughout the interval that it dominates, so a lookup
//! is a binary search. Only the joins that a load can see are kept.

use std::ops::Range;

use rustc_hash::FxHashSet;
use unbraid_ir::interfaces::BranchLike;
use unbraid_ir::{Ir, Op};

use super::Access;
use super::outline::{Outline, Place};
use super::uses::Slot;

/// Where a slot's value comes from.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Undefined,
    /// A store, and the index of its operand.
    Store(Op, usize),
    /// A join, as a block's argument or an op's result.
    Join(usize),
    /// A join at an op, as the argument of the region at an index.
    Entry(usize, usize),
}

#[derive(Clone, Copy)]
pub(super) enum Meeting {
    Node(usize),
    Holder(usize),
}

/// What passes a value to a join.
#[derive(Clone, Copy)]
pub(super) enum Sender {
    /// The terminator of a node, along the edge at an index. One that leaves its region has just the first.
    Node(usize, usize),
    Holder(usize),
}

pub(super) struct Join {
    pub(super) meeting: Meeting,
    pub(super) is_needed: bool,
}

#[derive(Default)]
pub(super) struct Joins {
    pub(super) joins: Vec<Join>,
    /// Each load, with its position.
    pub(super) loads: Vec<(u32, Op, Source)>,
    /// What the joins that are needed receive.
    pub(super) sent: Vec<(Sender, Source)>,
    definitions: Vec<(Range<u32>, Source)>,
    /// The value from each position on.
    changes: Vec<(u32, Source)>,
    pending: Vec<usize>,
    written_nodes: Vec<usize>,
    written_holders: FxHashSet<usize>,
}

impl Joins {
    /// Works out `slot` afresh. It fails if a value would have to pass an op that cannot carry it.
    pub(super) fn find(&mut self, ir: &Ir, slot: &Slot, outline: &mut Outline) -> Option<()> {
        self.clear();
        let origin = outline.place(slot.op);
        let places = || slot.transfers().map(|touch| (touch, outline.place(touch.place.op)));
        if places().any(|(_, place)| outline.areas[outline.nodes[place.node].area].fence > origin.position) {
            return None;
        }
        // Nothing outside what the slot dominates can matter, nor outside a store that dominates every access.
        let reached = || places().filter(|(_, place)| outline.nodes[place.node].is_reachable);
        let last = reached().map(|(_, place)| place.position).max().unwrap_or_default();
        let first = reached().min_by_key(|(_, place)| place.position);
        let leading = first.filter(|(touch, place)| {
            matches!(touch.access, Access::Store { .. }) && last < outline.nodes[place.node].until
        });
        let anchor = leading.map_or(origin, |(_, place)| place);
        for (touch, place) in reached() {
            if let Access::Store { value, .. } = touch.access {
                self.define(outline, place, Source::Store(touch.place.op, value));
                self.note_write(ir, outline, place.node, anchor.node)?;
            }
        }
        self.add_block_joins(ir, outline, anchor);
        self.list_changes();
        for touch in slot.transfers().filter(|touch| matches!(touch.access, Access::Load { .. })) {
            let position = outline.place(touch.place.op).position;
            let source = self.demand(position);
            self.loads.push((position, touch.place.op, source));
        }
        while let Some(join) = self.pending.pop() {
            self.supply(ir, outline, self.joins[join].meeting)?;
        }
        Some(())
    }

    fn clear(&mut self) {
        self.joins.clear();
        self.loads.clear();
        self.sent.clear();
        self.definitions.clear();
        self.changes.clear();
        self.pending.clear();
        self.written_nodes.clear();
        self.written_holders = FxHashSet::default();
    }

    fn define(&mut self, outline: &Outline, place: Place, source: Source) {
        self.definitions.push((place.position..outline.nodes[place.node].until, source));
    }

    fn add_join(&mut self, outline: &Outline, meeting: Meeting, place: Place) -> usize {
        self.define(outline, place, Source::Join(self.joins.len()));
        self.joins.push(Join { meeting, is_needed: false });
        self.joins.len() - 1
    }

    /// A write in `node` is one by each op around it too, out to the region of `anchor`.
    fn note_write(&mut self, ir: &Ir, outline: &Outline, mut node: usize, anchor: usize) -> Option<()> {
        while node != anchor {
            self.written_nodes.push(node);
            let area = outline.nodes[node].area;
            if area == outline.nodes[anchor].area {
                break;
            }
            let index = outline.areas[area].holder?;
            if !self.written_holders.insert(index) {
                break;
            }
            let holder = &outline.holders[index];
            let join = self.add_join(
                outline,
                Meeting::Holder(index),
                Place { position: holder.end, node: holder.node },
            );
            if holder.passage(ir)?.forwarding.is_some() {
                for (index, region) in holder.op.regions(ir).enumerate() {
                    let node = outline.node_of(region.entry(ir)?)?;
                    self.define(
                        outline,
                        Place { position: outline.nodes[node].start, node },
                        Source::Entry(join, index),
                    );
                }
            }
            node = holder.node;
        }
        Some(())
    }

    fn add_block_joins(&mut self, ir: &Ir, outline: &mut Outline, anchor: Place) {
        let scope = anchor.position..outline.nodes[anchor.node].until;
        let mut written = std::mem::take(&mut self.written_nodes);
        written.sort_unstable();
        written.dedup();
        let mut rest = &written[..];
        while let Some(&first) = rest.first() {
            let own;
            (own, rest) = rest
                .split_at(rest.partition_point(|&it| outline.nodes[it].area == outline.nodes[first].area));
            for node in outline.meetings(ir, own, &scope) {
                self.add_join(
                    outline,
                    Meeting::Node(node),
                    Place { position: outline.nodes[node].start, node },
                );
            }
        }
        self.written_nodes = written;
    }

    /// Flattens the intervals, which nest.
    fn list_changes(&mut self) {
        self.definitions.sort_unstable_by_key(|(interval, _)| interval.start);
        let mut open = smallvec::SmallVec::<[(u32, Source); 16]>::new();
        for (interval, source) in self.definitions.drain(..).chain([(u32::MAX..u32::MAX, Source::Undefined)])
        {
            while let Some(&(end, _)) = open.last().filter(|(end, _)| *end <= interval.start) {
                open.pop();
                self.changes.push((end, open.last().map_or(Source::Undefined, |&(_, outer)| outer)));
            }
            open.push((interval.end, source));
            self.changes.push((interval.start, source));
        }
    }

    /// The value at `position`, which is needed.
    fn demand(&mut self, position: u32) -> Source {
        let earlier = &self.changes[..self.changes.partition_point(|&(from, _)| from <= position)];
        let source = earlier.last().map_or(Source::Undefined, |&(_, source)| source);
        if let Source::Join(join) | Source::Entry(join, _) = source
            && !std::mem::replace(&mut self.joins[join].is_needed, true)
        {
            self.pending.push(join);
        }
        source
    }

    fn send(&mut self, sender: Sender, position: u32) {
        let source = self.demand(position);
        self.sent.push((sender, source));
    }

    fn supply(&mut self, ir: &Ir, outline: &Outline, meeting: Meeting) -> Option<()> {
        match meeting {
            Meeting::Node(node) => {
                for edge in outline.nodes[node].block.uses(ir) {
                    let from =
                        edge.op.interface::<BranchLike>(ir).and(outline.node_of(edge.op.block(ir)?))?;
                    self.send(Sender::Node(from, edge.index), outline.nodes[from].end);
                }
            }
            Meeting::Holder(index) => {
                let passage = outline.holders[index].passage(ir)?;
                if passage.forwarding.is_some() || passage.has_gap {
                    self.send(Sender::Holder(index), outline.holders[index].start);
                }
                for exit in &passage.exits {
                    let from = outline.node_of(exit.block(ir)?)?;
                    self.send(Sender::Node(from, 0), outline.nodes[from].end);
                }
            }
        }
        Some(())
    }
}

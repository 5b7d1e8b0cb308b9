//! The undo log.
//!
//! While a checkpoint is open every edit is recorded, and slots are freed only when the outermost
//! checkpoint commits. A rollback therefore restores the same handles and the same use order.

use std::num::NonZeroU32;

use super::pool::NONE;
use super::records::{ARGUMENT, Defined, List, Properties, Run, extra};
use super::{Edge, Ir};
use crate::definition::OpDef;
use crate::{Attr, Change, Diagnostic, Location, Op, Type};

/// One edit, with what it takes to undo it. Those that leave something to free come first, so that a commit
/// passes over the others with one comparison.
#[derive(Clone, Copy)]
#[rustfmt::skip]
pub(super) enum Entry {
    OpErased(u32),
    /// `def` indexes [`Journal::defs`].
    OpRenamed { op: u32, def: u32, properties: Properties },
    UsesSet { edge: Edge, op: u32, run: Run },
    ResultsSet { op: u32, results: Defined },
    ArgumentsSet { block: u32, arguments: Defined },
    ValueErased(u32),
    BlockErased(u32),
    RegionErased(u32),

    OpCreated(u32),
    OpMoved { op: u32, block: u32, prev: u32 },
    OpLocationSet { op: u32, location: Location },
    PropertySet { op: u32, slot: u32, attr: Option<Attr> },
    AttributesSet { op: u32, attr: Option<Attr> },
    ExtraAdded(u32),
    UseSet { edge: Edge, index: u32, target: u32, prev: u32 },
    /// A use of `from` became one of another value, as all of them did. It was the first of its list.
    UseMoved { index: u32, from: u32 },
    /// Changes nothing by itself: it tells listeners why the uses before it moved.
    ValueReplaced { from: u32, to: u32 },
    ArgumentPushed(u32),
    ValueCreated(u32),
    TypeSet { value: u32, ty: Type },
    BlockCreated(u32),
    BlockMoved { block: u32, region: u32, prev: u32 },
    RegionCreated(u32),
    RegionsSwapped(u32, u32),
    /// A diagnostic was emitted, after this many others.
    Emitted(u32),
}

const _: () = assert!(size_of::<Entry>() == 16);

#[derive(Default)]
pub(super) struct Journal {
    entries: Vec<Entry>,
    defs: Vec<&'static OpDef>,
    open_checkpoints: u32,
    pub(super) emitted: Vec<Diagnostic>,
}

impl Journal {
    pub(super) fn since(&self, checkpoint: &Checkpoint) -> &[Entry] {
        &self.entries[checkpoint.position..]
    }

    /// Adds the edits that were made to other arenas meanwhile, but for the diagnostics.
    pub(super) fn append(&mut self, mut other: Self) {
        let earlier = self.defs.len() as u32;
        self.entries.reserve(other.entries.len());
        self.entries.extend(other.entries.into_iter().filter_map(|entry| match entry {
            Entry::OpRenamed { op, def, properties } => {
                Some(Entry::OpRenamed { op, def: earlier + def, properties })
            }
            Entry::Emitted(_) => None,
            _ => Some(entry),
        }));
        self.defs.append(&mut other.defs);
    }
}

/// A state of the IR that can be returned to.
///
/// Give it to [`Ir::commit`] or [`Ir::rollback`]. Checkpoints nest, and closing one closes all that
/// were opened after it. [`Edit::transaction`](crate::Edit::transaction) does this for a closure.
#[derive(Debug)]
#[must_use = "commit it or roll it back"]
pub struct Checkpoint {
    position: usize,
    /// How many checkpoints are open, with this one.
    depth: NonZeroU32,
}

impl Checkpoint {
    #[inline(always)]
    fn is_outermost(&self) -> bool {
        self.depth == NonZeroU32::MIN
    }
}

impl Ir {
    /// Starts recording edits, so that they can be listed and undone.
    #[inline(always)]
    pub fn checkpoint(&mut self) -> Checkpoint {
        let depth = NonZeroU32::MIN.saturating_add(self.journal.open_checkpoints);
        self.journal.open_checkpoints = depth.get();
        Checkpoint { position: self.journal.entries.len(), depth }
    }

    /// Keeps the edits made since `checkpoint`. An earlier checkpoint can still undo them.
    #[inline(always)]
    pub fn commit(&mut self, checkpoint: Checkpoint) {
        self.close(&checkpoint);
        if !self.journal.entries.is_empty() && !self.is_recording() {
            self.finalize_all();
        }
    }

    /// Commits `checkpoint` and opens it again.
    #[inline(always)]
    pub(crate) fn advance(&mut self, checkpoint: &mut Checkpoint) {
        self.close(checkpoint);
        self.journal.open_checkpoints += 1;
        if checkpoint.is_outermost() {
            self.finalize_each();
        }
        checkpoint.position = self.journal.entries.len();
    }

    /// Undoes the edits made since `checkpoint`. Handles that were good then are good again, and
    /// handles made since are stale.
    #[inline]
    pub fn rollback(&mut self, checkpoint: Checkpoint) {
        self.return_to(&checkpoint);
    }

    #[inline]
    pub(crate) fn return_to(&mut self, checkpoint: &Checkpoint) {
        self.close(checkpoint);
        while self.journal.entries.len() > checkpoint.position
            && let Some(entry) = self.journal.entries.pop()
        {
            self.undo(entry);
        }
    }

    /// Whether anything was edited since `checkpoint`. Setting something to what it is already is no edit, but
    /// [emitting](crate::Build::emit) a diagnostic is one.
    #[inline(always)]
    pub fn changed_since(&self, checkpoint: &Checkpoint) -> bool {
        self.journal.entries.len() > checkpoint.position
    }

    /// Calls `visit` with each change since `checkpoint`, oldest first. A change may come more than once.
    ///
    /// Only [`Change::OpErased`], [`Change::BlockErased`] and the `from` of [`Change::ValueReplaced`] name
    /// things that no longer exist.
    #[inline(always)]
    pub fn for_each_change(&self, checkpoint: &Checkpoint, mut visit: impl FnMut(Change)) {
        for entry in &self.journal.entries[checkpoint.position..] {
            self.describe(entry, &mut visit);
        }
    }

    /// The ops that were made since `checkpoint` and still exist, oldest first.
    #[inline(always)]
    pub fn inserted_since(&self, checkpoint: &Checkpoint) -> impl Iterator<Item = Op> + use<'_> {
        self.journal.entries[checkpoint.position..].iter().filter_map(|entry| match *entry {
            Entry::OpCreated(op) => Op::if_live(self, op),
            _ => None,
        })
    }

    /// The warnings and remarks that were [emitted](crate::Build::emit) and not undone, oldest first.
    #[inline(always)]
    pub fn emitted(&self) -> &[Diagnostic] {
        &self.journal.emitted
    }

    /// Takes out what [`emitted`](Self::emitted) lists. A pass manager does so after each pass.
    pub fn take_emitted(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.journal.emitted)
    }

    pub(crate) fn emit_diagnostic(&mut self, diagnostic: Diagnostic) {
        self.record(Entry::Emitted(self.journal.emitted.len() as u32));
        self.journal.emitted.push(diagnostic);
    }

    #[inline(always)]
    fn close(&mut self, checkpoint: &Checkpoint) {
        let journal = &mut self.journal;
        assert!(
            checkpoint.depth.get() <= journal.open_checkpoints
                && checkpoint.position <= journal.entries.len(),
            "this checkpoint was closed along with an earlier one; close checkpoints newest first"
        );
        journal.open_checkpoints = checkpoint.depth.get() - 1;
    }

    #[inline(always)]
    pub(crate) fn is_recording(&self) -> bool {
        self.journal.open_checkpoints != 0
    }

    #[inline(always)]
    pub(super) fn record(&mut self, entry: Entry) {
        if self.is_recording() { self.journal.entries.push(entry) } else { self.finalize(entry) }
    }

    #[inline(always)]
    pub(super) fn record_rename(&mut self, op: u32, def: &'static OpDef, properties: Properties) {
        if self.is_recording() {
            self.journal.entries.push(Entry::OpRenamed {
                op,
                def: self.journal.defs.len() as u32,
                properties,
            });
            self.journal.defs.push(def);
        } else {
            self.free_properties(properties);
        }
    }

    #[inline(never)]
    fn finalize_all(&mut self) {
        self.finalize_each();
    }

    #[inline(always)]
    fn finalize_each(&mut self) {
        let mut position = 0;
        while let Some(entry) = self.journal.entries.get(position) {
            match *entry {
                Entry::UseMoved { .. } | Entry::ValueReplaced { .. } | Entry::OpCreated(_) => {}
                Entry::OpErased(op) => self.release_op(op),
                _ => self.finalize_other(position),
            }
            position += 1;
        }
        self.journal.entries.clear();
        self.journal.defs.clear();
    }

    #[inline(never)]
    fn finalize_other(&mut self, position: usize) {
        self.finalize(self.journal.entries[position]);
    }

    /// Frees what was kept only so that `entry` could be undone.
    #[inline(always)]
    fn finalize(&mut self, entry: Entry) {
        match entry {
            Entry::OpErased(op) => self.release_op(op),
            Entry::OpRenamed { properties, .. } => self.free_properties(properties),
            Entry::UsesSet { op, run, .. } => self.free_run(op, run),
            Entry::ResultsSet { results: defined, .. } | Entry::ArgumentsSet { arguments: defined, .. } => {
                self.free_defined(defined);
            }
            Entry::ValueErased(value) => self.free_value(value),
            Entry::BlockErased(block) => self.release_block(block),
            Entry::RegionErased(region) => _ = self.free_region(region),
            _ => {}
        }
    }

    #[inline(never)]
    fn undo(&mut self, entry: Entry) {
        match entry {
            Entry::OpCreated(op) => {
                self.kill_op(op);
                self.release_op(op);
            }
            Entry::OpErased(op) => self.revive_op(op),
            Entry::OpMoved { op, block, prev } => {
                self.unlink_op(op);
                self.link_op(op, block, prev);
            }
            Entry::OpRenamed { op, def, properties } => {
                let (_, properties) = self.swap_kind(op, self.journal.defs[def as usize], properties);
                self.journal.defs.pop();
                self.free_properties(properties);
            }
            Entry::OpLocationSet { op, location } => self.ops[op].location = location,
            Entry::PropertySet { op, slot, attr } => _ = self.swap_property(op, slot, attr),
            Entry::AttributesSet { op, attr } => _ = self.swap_attributes(op, attr),
            Entry::ExtraAdded(op) => {
                let list = std::mem::replace(&mut self.ops[op].extra, List::EMPTY);
                self.free_list(list);
            }
            Entry::UseSet { edge, index, target, prev } => {
                self.unlink_use(edge, index);
                self.link_use(edge, index, target, prev);
            }
            Entry::UseMoved { index, from } => {
                self.unlink_use(Edge::Operand, index);
                self.link_use(Edge::Operand, index, from, NONE);
            }
            Entry::UsesSet { edge, op, run } => {
                let newer = self.swap_run(edge, op, run);
                self.unlink_run(edge, newer);
                self.free_run(op, newer);
                self.relink_run(edge, run);
            }
            Entry::ResultsSet { op, results } => {
                let newer = std::mem::replace(&mut self.ops[op].results, results);
                self.restore_defined(newer, results, op, 0);
            }
            Entry::ArgumentsSet { block, arguments } => {
                let newer = std::mem::replace(&mut self.blocks[block].arguments, arguments);
                self.restore_defined(newer, arguments, block, ARGUMENT);
            }
            Entry::ArgumentPushed(block) => self.pop_argument(block),
            Entry::ValueCreated(value) => {
                self.value_mut(value).generation += 1;
                self.free_value(value);
            }
            Entry::ValueErased(value) => self.value_mut(value).generation -= 1,
            Entry::ValueReplaced { .. } => {}
            Entry::TypeSet { value, ty } => self.value_mut(value).ty = ty,
            Entry::BlockCreated(block) => {
                self.kill_block(block);
                self.release_block(block);
            }
            Entry::BlockErased(block) => self.revive_block(block),
            Entry::BlockMoved { block, region, prev } => {
                self.unlink_block(block);
                self.link_block(block, region, prev);
            }
            Entry::RegionCreated(region) => {
                self.regions[region].generation += 1;
                self.free_region(region);
            }
            Entry::RegionErased(region) => self.regions[region].generation -= 1,
            Entry::RegionsSwapped(a, b) => self.exchange_regions(a, b),
            Entry::Emitted(earlier) => self.journal.emitted.truncate(earlier as usize),
        }
    }

    fn restore_defined(&mut self, newer: Defined, older: Defined, owner: u32, kind: u32) {
        self.own_values(newer, NONE, 0);
        self.free_defined(newer);
        self.own_values(older, owner, kind);
    }

    /// Trades the places of two regions, either of which may be detached.
    pub(super) fn exchange_regions(&mut self, a: u32, b: u32) {
        let place = |region| (self.regions[region].op, self.regions[region].position);
        for (region, (op, position)) in [(a, place(b)), (b, place(a))] {
            (self.regions[region].op, self.regions[region].position) = (op, position);
            if op != NONE {
                self.words[self.ops[op].extra.at(extra::REGIONS + position)] = region;
            }
        }
    }
}

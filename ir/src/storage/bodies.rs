//! Working on the functions of a module side by side, with the effect of taking them in order.
//!
//! A thread is handed the arenas of some bodies, and a copy of those that hold the module and its symbols. It works
//! on each body under a checkpoint. Whatever could make the order matter is undone, and done again on the real IR
//! when that body's turn comes: an edit of the copy, a search for a symbol that is not there yet, a look into
//! another body, or a failure.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use super::Ir;
use super::arena::{Arena, Arenas};
use super::journal::Entry;
use super::pool::NONE;
use super::threads::{Batch, batches};
use crate::workers::map;
use crate::{Checkpoint, Diagnostic, Op, Workers};

type Work<'a, T> = &'a (dyn Fn(&mut Ir, Op, usize) -> Option<T> + Sync);

/// What came of a body before its turn, and what it emitted.
type Done<T> = Option<(T, Vec<Diagnostic>)>;

thread_local!(static IS_AHEAD: Cell<bool> = const { Cell::new(false) });

/// Whether this thread works on a body before its turn. If it unwinds, the body is worked on again.
pub fn is_running_ahead() -> bool {
    IS_AHEAD.get()
}

impl Ir {
    /// Calls `work` with each of `bodies` and its position, and returns the results, or the first error. The bodies
    /// come from [`Op::separate_bodies`]. The threads of `workers` share them, even while a checkpoint is open.
    ///
    /// Beside its own body, `work` may read the module and its symbols, and add symbols. The IR then ends up as if
    /// the bodies were taken in order. `work` may be undone and called again for a body, so it should have no
    /// effect outside the IR.
    pub fn for_each_body<T: Send, E>(
        &mut self,
        bodies: &[Op],
        workers: Option<&dyn Workers>,
        work: &(dyn Fn(&mut Ir, Op, usize) -> Result<T, E> + Sync),
    ) -> Result<Vec<T>, E> {
        let workers = workers.filter(|workers| self.may_share(bodies) && workers.count() > 1);
        let footprints = workers.map_or_else(Vec::new, |workers| self.footprints(bodies, workers));
        let mut done: Vec<Done<T>> = bodies.iter().map(|_| None).collect();
        let mut results = Vec::with_capacity(bodies.len());
        // Each time that the threads are held up, twice as many bodies are done alone before they try again.
        let (mut alone, mut next_stretch) = (0_usize, 1);
        for (position, &body) in bodies.iter().enumerate() {
            if let Some(workers) = workers.filter(|_| alone == 0 && done[position].is_none()) {
                let waiting = (position..bodies.len()).filter(|&it| done[it].is_none());
                let waiting: Vec<_> = waiting.map(|it| (it, &footprints[it])).collect();
                let batches = batches(&waiting, self.arenas.all.len(), workers.count());
                self.run_ahead(bodies, batches, workers, &|ir, op, at| work(ir, op, at).ok(), &mut done);
                (alone, next_stretch) = (next_stretch, 2 * next_stretch);
            }
            if let Some((result, emitted)) = done[position].take() {
                emitted.into_iter().for_each(|diagnostic| self.emit_diagnostic(diagnostic));
                results.push(result);
            } else {
                alone = alone.saturating_sub(1);
                results.push(work(self, body, position)?);
            }
        }
        Ok(results)
    }

    fn may_share(&self, bodies: &[Op]) -> bool {
        cfg!(panic = "unwind")
            && bodies.len() > 1
            && !self.is_fenced
            && self.arenas.confined_to.is_none()
            && bodies.iter().all(|&op| self.can_stand_alone(op) && op.block(self) == bodies[0].block(self))
    }

    /// Works on each batch up to the first body that has to wait for its turn.
    fn run_ahead<T: Send>(
        &mut self,
        bodies: &[Op],
        mut batches: Vec<Batch>,
        workers: &dyn Workers,
        work: Work<'_, T>,
        done: &mut [Done<T>],
    ) {
        let Some(&any) = bodies.iter().find(|body| body.is_live(self)) else { return };
        let shared = self.arenas_around(any);
        batches.retain(|batch| batch.arenas.iter().all(|arena| shared.binary_search(arena).is_err()));
        let parts = batches.iter().map(|batch| (self.split_off(&batch.arenas), batch)).collect();
        let (spare, is_recording) = (Mutex::new(Vec::new()), self.is_recording());
        let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
        let finished = map(workers, parts, |(mut part, batch): (Ir, &Batch)| {
            let copy = spare().pop();
            let mut copy = copy.unwrap_or_else(|| self.copy_of(&shared));
            copy.hand_over(&shared, &mut part);
            // It stays open, so that the edits can be added to the real journal.
            let _outer = is_recording.then(|| part.checkpoint());
            let results: Vec<_> =
                batch.positions.iter().map_while(|&at| part.attempt(bodies[at], at, work)).collect();
            part.hand_over(&shared, &mut copy);
            spare().push(copy);
            (part, results)
        });
        for ((part, results), batch) in finished.into_iter().zip(&batches) {
            self.take_back(part, &batch.arenas);
            batch.positions.iter().zip(results).for_each(|(&position, result)| done[position] = Some(result));
        }
    }

    fn attempt<T>(&mut self, body: Op, position: usize, work: Work<'_, T>) -> Done<T> {
        let (checkpoint, was_ahead) = (self.checkpoint(), IS_AHEAD.replace(true));
        let result = catch_unwind(AssertUnwindSafe(|| {
            let home = Some(body).filter(|body| body.is_live(self))?.region(self, 0);
            self.arenas.confined_to = Some(self.regions.arena_of(home.index()));
            work(self, body, position).filter(|_| !self.has_edited_copy(&checkpoint))
        }));
        IS_AHEAD.set(was_ahead);
        let Ok(Some(result)) = result else {
            self.rollback(checkpoint);
            return None;
        };
        self.commit(checkpoint);
        Some((result, self.take_emitted()))
    }

    /// The arenas of `body` itself, of the ops beside it and of those around it, sorted.
    fn arenas_around(&self, body: Op) -> Vec<u32> {
        let beside = body.block(self).into_iter().flat_map(|block| block.ops(self));
        let mut arenas: Vec<u32> = beside.map(|op| self.ops.arena_of(op.index())).collect();
        arenas.dedup();
        for op in body.ancestors(self) {
            arenas.push(self.ops.arena_of(op.index()));
            arenas.extend(op.block(self).map(|block| self.blocks.arena_of(block.index())));
            arenas.extend(op.parent_region(self).map(|region| self.regions.arena_of(region.index())));
        }
        arenas.sort_unstable();
        arenas.dedup();
        arenas
    }

    /// An `Ir` that holds only copies of `arenas`, under the same handles.
    fn copy_of(&self, arenas: &[u32]) -> Ir {
        let mut copy = self.sibling(Arenas::absent(self.arenas.all.len()));
        for &number in arenas {
            let arena = self.arenas.get(number);
            self.ops.copy_to(&arena.ops, &mut copy.ops);
            self.loose_values.copy_to(&arena.loose_values, &mut copy.loose_values);
            self.loose_uses.copy_to(&arena.loose_uses, &mut copy.loose_uses);
            self.blocks.copy_to(&arena.blocks, &mut copy.blocks);
            self.regions.copy_to(&arena.regions, &mut copy.regions);
            self.words.copy_to(&arena.words, &mut copy.words);
            copy.arenas.all[number as usize] = Some(Box::new(Arena { is_copy: true, ..arena.clone() }));
        }
        copy
    }

    fn has_edited_copy(&self, checkpoint: &Checkpoint) -> bool {
        let is_copy = |arena| self.arenas.get(arena).is_copy;
        let op = |index| index != NONE && is_copy(self.ops.arena_of(index));
        let block = |index| index != NONE && is_copy(self.blocks.arena_of(index));
        let region = |index| index != NONE && is_copy(self.regions.arena_of(index));
        self.journal.since(checkpoint).iter().any(|entry| match *entry {
            Entry::OpCreated(index)
            | Entry::OpErased(index)
            | Entry::ExtraAdded(index)
            | Entry::OpRenamed { op: index, .. }
            | Entry::UsesSet { op: index, .. }
            | Entry::ResultsSet { op: index, .. }
            | Entry::OpLocationSet { op: index, .. }
            | Entry::PropertySet { op: index, .. }
            | Entry::AttributesSet { op: index, .. } => op(index),
            Entry::OpMoved { op: index, .. } => op(index) || block(self.ops[index].block_index()),
            Entry::ArgumentsSet { block: index, .. }
            | Entry::ArgumentPushed(index)
            | Entry::BlockCreated(index)
            | Entry::BlockErased(index) => block(index),
            Entry::BlockMoved { block: index, .. } => block(index) || region(self.blocks[index].region),
            Entry::RegionCreated(index) | Entry::RegionErased(index) => region(index),
            Entry::RegionsSwapped(a, b) => op(self.regions[a].op) || op(self.regions[b].op),
            Entry::ValueCreated(index) => is_copy(self.arena_of_value(index)),
            // No value is defined or used outside the bodies.
            Entry::ValueErased(_)
            | Entry::UseSet { .. }
            | Entry::UseMoved { .. }
            | Entry::ValueReplaced { .. }
            | Entry::TypeSet { .. }
            | Entry::Emitted(_) => false,
        })
    }
}

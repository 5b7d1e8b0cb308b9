//! Running on many isolated ops at once, without copying them.
//!
//! Each op's regions move to a top-level stand-in, so that no link leads out of them. A walk finds the
//! arenas that each occupies; ops that share one run on the same thread, which is handed those arenas'
//! pages. Nothing is shared between threads but the context and the counters that number new pages.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use smallvec::SmallVec;

use super::Ir;
use super::arena::Arenas;
use super::journal::Journal;
use super::records::Defined;
use crate::workers::{map, runs};
use crate::{Edit, Op, OpState, Traits, Workers};

/// A batch takes this fraction of one thread's share of the ops that are left, so the last ones are small
/// and the threads end together.
const BATCH_DIVISOR: usize = 3;

/// No batch is made smaller than this fraction of one thread's share of all ops.
const SMALLEST_BATCH_DIVISOR: usize = 64;

/// The arenas that an op occupies, and how many ops it holds.
#[derive(Default)]
pub(super) struct Footprint {
    arenas: SmallVec<[u32; 2]>,
    ops: usize,
}

/// Ops that go to one thread, by their positions, and their arenas.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) positions: Vec<usize>,
    pub(super) arenas: Vec<u32>,
    ops: usize,
}

impl Ir {
    /// Calls `work` with each of `ops` and its position, on the threads of `workers` if there are any, and
    /// returns the results in order. None of the ops may be inside another.
    ///
    /// On any number of threads, `work` sees a top-level stand-in for its op and nothing outside it. It may
    /// change the stand-in's properties and attributes and all that it holds, but must not erase it.
    ///
    /// If a checkpoint is open, or an op is not isolated or has operands, results or successors, `work`
    /// gets the ops themselves, one after another.
    pub fn for_each_isolated<T: Send>(
        &mut self,
        ops: &[Op],
        workers: Option<&dyn Workers>,
        work: &(dyn Fn(&mut Ir, Op, usize) -> T + Sync),
    ) -> Vec<T> {
        if self.is_recording() || !ops.iter().all(|&op| self.can_stand_alone(op)) {
            return ops.iter().enumerate().map(|(position, &op)| work(self, op, position)).collect();
        }
        let stand_ins: Vec<Op> = ops.iter().map(|&op| self.make_stand_in(op)).collect();
        let results = match workers.filter(|workers| ops.len() > 1 && workers.count() > 1) {
            Some(workers) => self.run_in_parallel(&stand_ins, workers, work),
            None => catch_unwind(AssertUnwindSafe(|| {
                stand_ins.iter().enumerate().map(|(position, &op)| work(self, op, position)).collect()
            })),
        };
        ops.iter().zip(stand_ins).for_each(|(&op, stand_in)| self.absorb_stand_in(op, stand_in));
        results.unwrap_or_else(|panic| resume_unwind(panic))
    }

    pub(crate) fn can_stand_alone(&self, op: Op) -> bool {
        let links = op.operand_count(self) + op.result_count(self) + op.successors(self).len();
        op.has(self, Traits::ISOLATED) && links == 0 && op.regions(self).len() != 0
    }

    fn make_stand_in(&mut self, op: Op) -> Op {
        let properties: SmallVec<[_; 8]> = op.properties(self).collect();
        let state = OpState::new(op.name(self)).properties(&properties).attributes(op.attributes(self));
        let home = self.regions.arena_of(op.region(self, 0).index());
        let outer = self.arenas.confined_to.replace(home);
        let stand_in = self.create_top_level(state.empty_regions(op.regions(self).len()), op.location(self));
        self.arenas.confined_to = outer;
        self.trade_regions(op, stand_in);
        stand_in
    }

    fn absorb_stand_in(&mut self, op: Op, stand_in: Op) {
        let properties: SmallVec<[_; 8]> = stand_in.properties(self).collect();
        self.rename_op(op, stand_in.name(self), &properties);
        self.set_attributes(op, stand_in.attributes(self));
        self.set_op_location(op, stand_in.location(self));
        self.trade_regions(op, stand_in);
        self.erase_op(stand_in);
    }

    fn trade_regions(&mut self, a: Op, b: Op) {
        for position in 0..a.regions(self).len() {
            self.swap_region_records(a.region(self, position).index(), b.region(self, position).index());
        }
    }

    fn run_in_parallel<T: Send>(
        &mut self,
        ops: &[Op],
        workers: &dyn Workers,
        work: &(dyn Fn(&mut Ir, Op, usize) -> T + Sync),
    ) -> std::thread::Result<Vec<T>> {
        let footprints = self.footprints(ops, workers);
        let batches =
            batches(&Vec::from_iter(footprints.iter().enumerate()), self.arenas.all.len(), workers.count());

        let parts = batches.iter().map(|batch| (self.split_off(&batch.arenas), batch)).collect();
        let finished = map(workers, parts, |(mut part, batch): (Ir, &Batch)| {
            let run = |&position: &usize| {
                part.arenas.confined_to = Some(part.ops.arena_of(ops[position].index()));
                (position, work(&mut part, ops[position], position), part.take_emitted())
            };
            let results =
                catch_unwind(AssertUnwindSafe(|| batch.positions.iter().map(run).collect::<Vec<_>>()));
            (part, results)
        });

        let mut outcomes = Vec::new();
        for ((part, results), batch) in finished.into_iter().zip(&batches) {
            self.take_back(part, &batch.arenas);
            outcomes.push(results);
        }
        let mut results: Vec<_> =
            outcomes.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        results.sort_by_key(|&(position, ..)| position);
        results.iter_mut().for_each(|(.., emitted)| self.journal.emitted.append(emitted));
        Ok(results.into_iter().map(|(_, result, _)| result).collect())
    }

    pub(super) fn footprints(&self, ops: &[Op], workers: &dyn Workers) -> Vec<Footprint> {
        let measure = |run: &[Op]| run.iter().map(|&op| self.footprint(op)).collect::<Vec<_>>();
        map(workers, runs(workers, ops), measure).into_iter().flatten().collect()
    }

    /// The arenas of what `root` holds, without that of its own record.
    fn footprint(&self, root: Op) -> Footprint {
        let mut footprint = Footprint::default();
        let mut note = |arena| {
            if footprint.arenas.last() != Some(&arena) {
                footprint.arenas.push(arena);
            }
        };
        // The values themselves are not read, which would double the time.
        let value_arenas = |defined| {
            (0..self.defined_len(defined)).map(move |at| self.arena_of_value(self.defined_at(defined, at)))
        };
        for op in root.walk(self) {
            let (results, regions) = (op.data(self).results, op.regions(self));
            footprint.ops += 1;
            if op != root {
                note(self.ops.arena_of(op.index()));
            }
            if results != Defined(op.index()) {
                value_arenas(results).for_each(&mut note);
            }
            for region in regions {
                note(self.regions.arena_of(region.index()));
                for block in region.blocks(self) {
                    note(self.blocks.arena_of(block.index()));
                    value_arenas(block.data(self).arguments).for_each(&mut note);
                }
            }
        }
        footprint
    }

    /// An `Ir` with no pages, whose handles will differ from all of this one's.
    pub(super) fn sibling(&self, arenas: Arenas) -> Ir {
        Ir {
            context: self.context.clone(),
            ops: self.ops.sibling(),
            loose_values: self.loose_values.sibling(),
            loose_uses: self.loose_uses.sibling(),
            blocks: self.blocks.sibling(),
            regions: self.regions.sibling(),
            words: self.words.sibling(),
            arenas,
            journal: Journal::default(),
            last_stamp: self.last_stamp,
            has_had_cast: self.has_had_cast,
            is_fenced: false,
        }
    }

    /// An empty `Ir` for another thread to build in, and for this one to [annex](Self::annex) or drop.
    pub(crate) fn outpost(&self) -> Ir {
        self.sibling(Arenas::crowded())
    }

    /// Whether it may take in an outpost, which cannot be undone and adds arenas.
    pub(crate) fn may_annex(&self) -> bool {
        !self.is_recording() && self.arenas.confined_to.is_none()
    }

    /// Takes in all that an [outpost](Self::outpost) holds, under the same handles.
    pub(crate) fn annex(&mut self, outpost: Ir) {
        let first = self.arenas.all.len() as u32;
        self.ops.annex(outpost.ops, first);
        self.loose_values.annex(outpost.loose_values, first);
        self.loose_uses.annex(outpost.loose_uses, first);
        self.blocks.annex(outpost.blocks, first);
        self.regions.annex(outpost.regions, first);
        self.words.annex(outpost.words, first);
        self.arenas.all.extend(outpost.arenas.all);
        self.has_had_cast |= outpost.has_had_cast;
    }

    /// An `Ir` that holds only `arenas`, under the same handles.
    pub(super) fn split_off(&mut self, arenas: &[u32]) -> Ir {
        let mut part = self.sibling(Arenas::absent(self.arenas.all.len()));
        self.hand_over(arenas, &mut part);
        part
    }

    /// Takes back what was [split off](Self::split_off).
    pub(super) fn take_back(&mut self, mut part: Ir, arenas: &[u32]) {
        part.hand_over(arenas, self);
        self.last_stamp = self.last_stamp.max(part.last_stamp);
        self.has_had_cast |= part.has_had_cast;
        self.journal.append(part.journal);
    }

    pub(super) fn hand_over(&mut self, arenas: &[u32], other: &mut Ir) {
        for &number in arenas {
            let arena = self.arenas.get(number);
            self.ops.hand_over(&arena.ops, &mut other.ops);
            self.loose_values.hand_over(&arena.loose_values, &mut other.loose_values);
            self.loose_uses.hand_over(&arena.loose_uses, &mut other.loose_uses);
            self.blocks.hand_over(&arena.blocks, &mut other.blocks);
            self.regions.hand_over(&arena.regions, &mut other.regions);
            self.words.hand_over(&arena.words, &mut other.words);
            other.arenas.all[number as usize] = self.arenas.all[number as usize].take();
        }
    }
}

/// Batches for `threads`, from the largest down, no two of which share an arena. Each footprint has the
/// position of its op.
pub(super) fn batches(footprints: &[(usize, &Footprint)], arena_count: usize, threads: usize) -> Vec<Batch> {
    let mut leaders: Vec<u32> = (0..arena_count as u32).collect();
    let find = |leaders: &mut [u32], mut arena: u32| {
        while leaders[arena as usize] != arena {
            leaders[arena as usize] = leaders[leaders[arena as usize] as usize];
            arena = leaders[arena as usize];
        }
        arena as usize
    };
    for pair in footprints.iter().flat_map(|(_, footprint)| footprint.arenas.windows(2)) {
        let (a, b) = (find(&mut leaders, pair[0]), find(&mut leaders, pair[1]));
        leaders[b] = a as u32;
    }

    let total: usize = footprints.iter().map(|(_, footprint)| footprint.ops).sum();
    let (mut left, mut full) = (total, 0);
    let mut batch_of: Vec<Option<usize>> = vec![None; arena_count];
    let mut batches: Vec<Batch> = Vec::new();
    for &(position, footprint) in footprints {
        let batch = *batch_of[find(&mut leaders, footprint.arenas[0])].get_or_insert_with(|| {
            if batches.last().is_none_or(|batch| batch.ops >= full) {
                batches.push(Batch::default());
                full = (left / BATCH_DIVISOR).max(total / SMALLEST_BATCH_DIVISOR).div_ceil(threads);
            }
            batches.len() - 1
        });
        batches[batch].positions.push(position);
        batches[batch].ops += footprint.ops;
        left -= footprint.ops;
    }
    for arena in 0..arena_count as u32 {
        if let Some(batch) = batch_of[find(&mut leaders, arena)] {
            batches[batch].arenas.push(arena);
        }
    }
    batches
}

//! The facts and the worklists. `control` follows branches, regions and calls.
//!
//! A value that is passed along an edge is *linked* to its receiver once, when the edge is first taken. From then
//! on a change costs one join, and not a new look at all that the edge passes.

use std::collections::VecDeque;

use smallvec::SmallVec;
use unbraid_ir::{Block, Ir, Op, SideTable, Value};

use super::control::Control;
use super::{Analysis, Solution};

const MAX_CHANGES: u8 = 32;
const NO_LINK: u32 = u32::MAX;

#[derive(Debug)]
pub(super) struct Cell<F> {
    pub(super) fact: Option<F>,
    first_link: u32,
    changes: u8,
    /// Whether an op has looked at it, and so has to look again when it changes.
    is_watched: bool,
    is_queued: bool,
}

impl<F> Cell<F> {
    fn new() -> Self {
        Self { fact: None, first_link: NO_LINK, changes: 0, is_watched: false, is_queued: false }
    }
}

/// A run in progress. It holds no borrow of the IR, so its driver may try edits and undo them.
pub(crate) struct Solver<'a, A: Analysis> {
    pub(super) analysis: &'a mut A,
    pub(super) solution: Solution<A::Fact>,
    pub(super) control: Control,
    /// A receiver, and the next link from the same value.
    links: Vec<(Value, u32)>,
    changed: Vec<Value>,
    revisits: VecDeque<Op>,
    is_queued: SideTable<Op, ()>,
    /// The blocks that are reached and not yet scanned, and the next op of the one that is being scanned.
    blocks: VecDeque<Block>,
    next: Option<Op>,
}

impl<'a, A: Analysis> Solver<'a, A> {
    pub(crate) fn new(ir: &Ir, root: Op, analysis: &'a mut A) -> Self {
        let mut solver = Self {
            analysis,
            solution: Solution { cells: SideTable::new(), reached: SideTable::new() },
            control: Control::new(ir, root),
            links: Vec::new(),
            changed: Vec::new(),
            revisits: VecDeque::new(),
            is_queued: SideTable::new(),
            blocks: VecDeque::new(),
            next: None,
        };
        solver.enter_blindly(ir, root);
        solver
    }

    pub(crate) fn finish(self) -> Solution<A::Fact> {
        self.solution
    }

    #[inline]
    pub(crate) fn fact(&self, value: Value) -> Option<&A::Fact> {
        self.solution.fact(value)
    }

    /// The next op whose results have to be worked out. All of its operands have facts.
    pub(crate) fn next_op(&mut self, ir: &Ir) -> Option<Op> {
        loop {
            while let Some(value) = self.changed.pop() {
                self.spread(ir, value);
            }
            let op = if let Some(op) = self.next {
                self.next = op.next(ir);
                op
            } else if let Some(op) = self.revisits.pop_front() {
                self.is_queued.remove(op);
                op
            } else {
                self.next = self.blocks.pop_front()?.first_op(ir);
                continue;
            };
            if !self.follow(ir, op) && op.result_count(ir) != 0 && self.watch(ir, op.operands(ir)) {
                return Some(op);
            }
        }
    }

    pub(crate) fn transfer(&mut self, ir: &Ir, op: Op) {
        let operands: SmallVec<[_; 4]> = op.operands(ir).filter_map(|it| self.fact(it).cloned()).collect();
        let mut results: SmallVec<[_; 2]> = op.results(ir).map(|it| self.analysis.unknown(ir, it)).collect();
        self.analysis.transfer(ir, op, &operands, &mut results);
        op.results(ir).zip(results).for_each(|(result, fact)| self.join(ir, result, fact));
    }

    /// Has their users looked at again when one of `values` changes, and tells whether all have facts.
    #[inline]
    pub(super) fn watch(&mut self, ir: &Ir, values: impl Iterator<Item = Value>) -> bool {
        let mut is_ready = true;
        for value in values {
            let cell = self.solution.cells.get_or_insert_with(value, Cell::new);
            cell.is_watched = true;
            if cell.fact.is_none() {
                is_ready &= self.give_up_waiting(ir, value);
            }
        }
        is_ready
    }

    /// Nothing will come for a value from outside the root, nor for one in a cycle of a graph region.
    #[cold]
    fn give_up_waiting(&mut self, ir: &Ir, value: Value) -> bool {
        let is_hopeless = value.block(ir).is_none_or(|block| {
            let is_graph = block.region(ir).is_some_and(|region| region.is_graph(ir));
            is_graph || !self.solution.is_reachable(block)
        });
        if is_hopeless {
            self.forget(ir, value);
        }
        is_hopeless
    }

    /// Lets `value` also be as `fact` says.
    #[inline]
    pub(crate) fn join(&mut self, ir: &Ir, value: Value, fact: A::Fact) {
        let cell = self.solution.cells.get_or_insert_with(value, Cell::new);
        let mut joined = match &cell.fact {
            None => fact,
            Some(_) if cell.changes == MAX_CHANGES => return,
            Some(old) => {
                let joined = self.analysis.join(old, &fact);
                if joined == *old {
                    return;
                }
                joined
            }
        };
        cell.changes += 1;
        if cell.changes == MAX_CHANGES {
            joined = self.analysis.unknown(ir, value);
        }
        cell.fact = Some(joined);
        if (cell.is_watched || cell.first_link != NO_LINK) && !std::mem::replace(&mut cell.is_queued, true) {
            self.changed.push(value);
        }
    }

    /// Lets `value` be anything.
    #[inline]
    pub(crate) fn forget(&mut self, ir: &Ir, value: Value) {
        self.join(ir, value, self.analysis.unknown(ir, value));
    }

    /// Lets `to` be whatever `from` is or turns out to be.
    pub(crate) fn link(&mut self, ir: &Ir, from: Value, to: Value) {
        if from.ty(ir) != to.ty(ir) {
            return self.forget(ir, to);
        }
        let cell = self.solution.cells.get_or_insert_with(from, Cell::new);
        self.links.push((to, std::mem::replace(&mut cell.first_link, self.links.len() as u32)));
        match cell.fact.clone() {
            Some(fact) => self.join(ir, to, fact),
            None => _ = self.give_up_waiting(ir, from),
        }
    }

    fn spread(&mut self, ir: &Ir, value: Value) {
        let Some(cell) = self.solution.cells.get_mut(value) else { return };
        cell.is_queued = false;
        let (Some(fact), mut link) = (cell.fact.clone(), cell.first_link) else { return };
        if std::mem::take(&mut cell.is_watched) {
            for user in value.users(ir) {
                if user.block(ir).is_some_and(|block| self.solution.is_reachable(block)) {
                    self.revisit(user);
                }
            }
        }
        while let Some(&(to, next)) = self.links.get(link as usize) {
            self.join(ir, to, fact.clone());
            link = next;
        }
    }

    pub(super) fn revisit(&mut self, op: Op) {
        if self.is_queued.insert(op, ()).is_none() {
            self.revisits.push_back(op);
        }
    }

    /// Tells whether this is the first way to `block`.
    pub(super) fn reach(&mut self, block: Block) -> bool {
        let is_new = self.solution.reached.insert(block, ()).is_none();
        if is_new {
            self.blocks.push_back(block);
        }
        is_new
    }
}

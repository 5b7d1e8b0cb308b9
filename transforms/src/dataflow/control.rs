//! Following control: along branches, into and out of regions, and through calls.
//!
//! Wherever an op lacks the interface that would say what it passes on, the receivers may be anything.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use unbraid_ir::interfaces::{BranchLike, RegionFlow, RegionPoint};
use unbraid_ir::{Attr, Ir, Op, Region, SideTable, Traits, Value};

use super::{Analysis, Solver};
use crate::calls::fits_body;
use crate::interfaces::{Binding, BranchChoice, Callable, Ending, returns_of};
use crate::{Call, CallGraph};

/// Stands for the edge to the results, among the indices of regions.
const OUTSIDE: usize = usize::MAX;
/// These mark an exit as reached, and a call as made, in the place of an edge.
const REACHED: usize = OUTSIDE - 1;
const CALLED: usize = OUTSIDE - 2;

pub(super) struct Control {
    root: Op,
    calls: CallGraph,
    /// The edges that are linked, by their source and their index there.
    taken: FxHashSet<(Op, usize)>,
    /// For an op with regions, the exits of those that have been reached.
    exits: SideTable<Op, SmallVec<[Op; 2]>>,
    /// For each function that has been called, where its results go, unless its body does not tell them. They
    /// go to the first call, which hands them on to the others.
    first_calls: FxHashMap<Op, Option<Op>>,
}

impl Control {
    pub(super) fn new(ir: &Ir, root: Op) -> Self {
        let (taken, first_calls) = Default::default();
        Self { root, calls: CallGraph::new(ir, root), taken, exits: SideTable::new(), first_calls }
    }
}

impl<A: Analysis> Solver<'_, A> {
    /// Follows where `op` leads, and tells whether that accounts for its results.
    #[inline]
    pub(super) fn follow(&mut self, ir: &Ir, op: Op) -> bool {
        if op.successors(ir).len() != 0 {
            self.branch(ir, op);
        } else if op.has(ir, Traits::TERMINATOR) || op.next(ir).is_none() {
            self.exit(ir, op);
        }
        if op.regions(ir).len() != 0 {
            return self.enter(ir, op);
        }
        self.control.calls.call(op).cloned().is_some_and(|call| self.call(ir, &call))
    }

    fn constant(&self, ir: &Ir, value: Value) -> Option<Attr> {
        self.analysis.constant(ir, self.fact(value)?)
    }

    fn branch(&mut self, ir: &Ir, op: Op) {
        let like = op.interface::<BranchLike>(ir);
        let ranges: SmallVec<[Range<usize>; 2]> = like.into_iter().flat_map(|it| it.ranges(ir, op)).collect();
        let mut chosen = None;
        if let Some(choice) = op.interface::<BranchChoice>(ir) {
            let mut is_passed = SmallVec::<[bool; 16]>::from_elem(false, op.operand_count(ir));
            ranges.iter().for_each(|range| is_passed[range.clone()].fill(true));
            let deciding = op.operands(ir).zip(is_passed).filter(|&(_, is_passed)| !is_passed);
            if !self.watch(ir, deciding.map(|(value, _)| value)) {
                return;
            }
            chosen = (choice.choose)(ir, op, &|value| self.constant(ir, value));
        }
        for (index, block) in op.successors(ir).enumerate() {
            if chosen.is_some_and(|chosen| chosen != index) {
                continue;
            }
            self.reach(block);
            if block.argument_count(ir) != 0 && self.control.taken.insert((op, index)) {
                let passed = ranges.get(index).cloned().unwrap_or_default();
                self.pass(ir, op, passed, &block.arguments(ir).collect::<SmallVec<[_; 8]>>());
            }
        }
    }

    /// Links the operands of `source` at `passed` to the last of `receivers`. The others may be anything.
    fn pass(&mut self, ir: &Ir, source: Op, passed: Range<usize>, receivers: &[Value]) {
        let own = receivers.len().checked_sub(passed.len()).unwrap_or(receivers.len());
        receivers[..own].iter().for_each(|&receiver| self.forget(ir, receiver));
        for (index, &receiver) in passed.zip(&receivers[own..]) {
            self.link(ir, source.operand(ir, index), receiver);
        }
    }

    /// Enters each region of `op`, with any arguments.
    pub(super) fn enter_blindly(&mut self, ir: &Ir, op: Op) {
        op.regions(ir).for_each(|region| self.enter_region_blindly(ir, region));
    }

    fn enter_region_blindly(&mut self, ir: &Ir, region: Region) {
        if let Some(entry) = region.entry(ir) {
            self.reach(entry);
            entry.arguments(ir).for_each(|argument| self.forget(ir, argument));
        }
    }

    fn enter(&mut self, ir: &Ir, op: Op) -> bool {
        let Some(&flow) = op.interface::<RegionFlow>(ir) else {
            if !self.control.calls.knows_all_calls(op) {
                self.enter_blindly(ir, op);
            }
            return false;
        };
        self.take_region_edges(ir, flow, op, op);
        // Its operands may decide where its regions lead, too.
        for exit in self.control.exits.get(op).cloned().unwrap_or_default() {
            self.revisit(exit);
        }
        true
    }

    fn take_region_edges(&mut self, ir: &Ir, flow: RegionFlow, op: Op, source: Op) {
        let passed = RegionFlow::passed(ir, op, source).unwrap_or_default();
        let deciding = source.operands(ir).enumerate().filter(|(index, _)| !passed.contains(index));
        if !self.watch(ir, deciding.map(|(_, value)| value)) {
            return;
        }
        for target in flow.successors_given(ir, op, source, &|value| self.constant(ir, value)) {
            let index = if let RegionPoint::Region(index) = target { index } else { OUTSIDE };
            if self.control.taken.insert((source, index)) {
                let entry = (index != OUTSIDE).then(|| op.region(ir, index).entry(ir)).flatten();
                entry.into_iter().for_each(|entry| _ = self.reach(entry));
                self.pass(ir, source, passed.clone(), &RegionFlow::values_at(ir, op, target));
            }
        }
    }

    fn exit(&mut self, ir: &Ir, last: Op) {
        let Some(parent) = last.parent_op(ir).filter(|&parent| parent != self.control.root) else { return };
        let flow = parent.interface::<RegionFlow>(ir).copied();
        let ending = Ending::of(ir, last);
        if matches!(ending, Ending::Never) {
            return;
        }
        if self.control.taken.insert((last, REACHED)) {
            self.control.exits.get_or_insert_with(parent, SmallVec::new).push(last);
            if let Some(&Some(call)) = self.control.first_calls.get(&parent) {
                self.give_back(ir, last, call);
            }
        }
        match (flow, ending) {
            (Some(flow), Ending::Return(_)) => self.take_region_edges(ir, flow, parent, last),
            (Some(_), _) => {
                self.enter_blindly(ir, parent);
                parent.results(ir).for_each(|result| self.forget(ir, result));
            }
            (None, _) => {}
        }
    }

    fn give_back(&mut self, ir: &Ir, last: Op, call: Op) {
        let passed = if let Ending::Return(passed) = Ending::of(ir, last) { passed } else { 0..0 };
        let passed = if passed.len() == call.result_count(ir) { passed } else { 0..0 };
        self.pass(ir, last, passed, &call.results(ir).collect::<SmallVec<[_; 4]>>());
    }

    fn call(&mut self, ir: &Ir, &Call { op, callee, ref arguments, .. }: &Call) -> bool {
        let Some((callable, entry)) = Callable::of(ir, callee).zip(callee.region(ir, 0).entry(ir)) else {
            return false;
        };
        let first = *self.control.first_calls.entry(callee).or_insert_with(|| {
            let is_final = (callable.binding)(ir, callee) != Binding::Replaceable;
            (is_final && returns_of(ir, callee.region(ir, 0)).is_some()).then_some(op)
        });
        if !self.control.taken.insert((op, CALLED)) {
            return first.is_some();
        }
        if !fits_body(ir, op, arguments.clone(), callee) {
            self.enter_blindly(ir, callee);
        }
        self.reach(entry);
        for (position, (index, argument)) in arguments.clone().zip(entry.arguments(ir)).enumerate() {
            if (callable.is_copied)(ir, callee, position) {
                self.forget(ir, argument);
            } else {
                self.link(ir, op.operand(ir, index), argument);
            }
        }
        match first {
            Some(first) if first == op => {
                for last in self.control.exits.get(callee).cloned().unwrap_or_default() {
                    self.give_back(ir, last, op);
                }
            }
            Some(first) if first.result_count(ir) == op.result_count(ir) => {
                first.results(ir).zip(op.results(ir)).for_each(|(from, to)| self.link(ir, from, to));
            }
            Some(_) => op.results(ir).for_each(|result| self.forget(ir, result)),
            None => {}
        }
        first.is_some()
    }
}

//! The order in which an op runs its regions.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::{RegionBranchLike, ReturnLike, group_of};
use crate::{Attr, Edit, Ir, Op, Value, Values};

/// An end of an edge of a [`RegionFlow`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "RegionBranchPoint", alias = "RegionSuccessor")]
pub enum RegionPoint {
    /// Just before the op as a source, and just after it as a target.
    Outside,
    /// The region at this index: its exits as a source, and its entry as a target.
    Region(usize),
}

/// The targets of the edges from one [`RegionPoint`].
pub type RegionPoints = SmallVec<[RegionPoint; 2]>;

type Decide = fn(&Ir, Op, Op, &dyn Fn(Value) -> Option<Attr>) -> Option<RegionPoint>;

/// The edges between the regions of a [`RegionBranchLike`] op.
///
/// Along an edge, the op or a [`ReturnLike`] terminator passes its forwarded operands. They arrive as the
/// *last* arguments of a region, or as the op's last results. An op with this interface accepts more or
/// fewer such values, as long as both ends of each edge agree.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "getSuccessorRegions")]
pub struct RegionFlow {
    edges: fn(&Ir, Op, RegionPoint) -> RegionPoints,
    decide: Option<Decide>,
}

impl RegionFlow {
    /// Its one region runs once.
    pub const ONCE: Self = Self::ONE_OF;

    /// Exactly one of its regions runs, once. One with no blocks does nothing.
    pub const ONE_OF: Self = Self::new(|ir, op, from| match from {
        RegionPoint::Outside => (0..op.regions(ir).len()).map(RegionPoint::Region).collect(),
        RegionPoint::Region(_) => smallvec![RegionPoint::Outside],
    });

    /// Its one region runs any number of times, or not at all.
    pub const LOOP: Self = Self::new(|_, _, _| smallvec![RegionPoint::Region(0), RegionPoint::Outside]);

    /// Its first region runs, and either leaves or goes on to the second, which leads back to the first.
    pub const WHILE: Self = Self::new(|_, _, from| match from {
        RegionPoint::Region(0) => smallvec![RegionPoint::Region(1), RegionPoint::Outside],
        _ => smallvec![RegionPoint::Region(0)],
    });

    /// An op for which `edges` lists where control may go from a point.
    pub const fn new(edges: fn(&Ir, Op, RegionPoint) -> RegionPoints) -> Self {
        Self { edges, decide: None }
    }

    /// Lets constants pick an edge. `decide` gets the op, then the op that control leaves, which is the
    /// same or a terminator, and a way to ask for the constant value of an operand of either.
    #[must_use]
    pub const fn decided_by(self, decide: Decide) -> Self {
        Self { decide: Some(decide), ..self }
    }

    /// Where control may go from `from`. An edge to a region with no blocks leads outside.
    pub fn successors(self, ir: &Ir, op: Op, from: RegionPoint) -> RegionPoints {
        let mut targets = (self.edges)(ir, op, from);
        targets.iter_mut().for_each(|target| *target = past_empty(ir, op, *target));
        targets
    }

    /// Where control may go from `source`, which is `op` or a terminator of one of its regions, if the
    /// values that `constant` knows are as it says.
    pub fn successors_given(
        self,
        ir: &Ir,
        op: Op,
        source: Op,
        constant: &dyn Fn(Value) -> Option<Attr>,
    ) -> RegionPoints {
        if let Some(target) = self.decide.and_then(|decide| decide(ir, op, source, constant)) {
            return smallvec![past_empty(ir, op, target)];
        }
        let region = source.parent_region(ir).filter(|_| source != op);
        self.successors(
            ir,
            op,
            region.map_or(RegionPoint::Outside, |at| RegionPoint::Region(at.position(ir))),
        )
    }

    /// The indices of the operands that `source` passes along each of its edges, if it is `op` or a
    /// [`ReturnLike`] terminator.
    pub fn passed(ir: &Ir, op: Op, source: Op) -> Option<Range<usize>> {
        if source == op {
            return Some(op.interface::<RegionBranchLike>(ir).map_or(0..0, |like| like.forwarded(ir, op)));
        }
        Some(source.interface::<ReturnLike>(ir)?.forwarded(ir, source))
    }

    /// All the arguments or results at `target`, the last of which receive what an edge passes.
    pub fn values_at(ir: &Ir, op: Op, target: RegionPoint) -> Values {
        match target {
            RegionPoint::Outside => op.results(ir).collect(),
            RegionPoint::Region(index) => {
                op.region(ir, index).entry(ir).map(|entry| entry.arguments(ir).collect()).unwrap_or_default()
            }
        }
    }
}

fn past_empty(ir: &Ir, op: Op, target: RegionPoint) -> RegionPoint {
    match target {
        RegionPoint::Region(index) if op.region(ir, index).is_empty(ir) => RegionPoint::Outside,
        _ => target,
    }
}

fn append(editor: &mut impl Edit, op: Op, name: &str, values: &[Value]) {
    let ir = editor.ir_mut();
    let group = group_of(ir, op, name);
    let old = op.operand_range(ir, group).map(|index| op.operand(ir, index));
    let all: Values = old.chain(values.iter().copied()).collect();
    ir.set_operand_group(op, group, 0, &all);
}

impl RegionBranchLike {
    /// Whether the op has an operand to pass values in, as a loop does, however many it passes now.
    pub fn can_forward(self) -> bool {
        self.forwarded.is_some()
    }

    /// Makes `op` pass `values` too, after the others.
    ///
    /// # Panics
    /// Unless it [can forward](Self::can_forward).
    pub fn append(self, editor: &mut impl Edit, op: Op, values: &[Value]) {
        append(editor, op, self.forwarded.expect("this kind of op forwards no operands"), values);
    }
}

impl ReturnLike {
    /// Makes `op` hand on `values` too, after the others.
    pub fn append(self, editor: &mut impl Edit, op: Op, values: &[Value]) {
        append(editor, op, self.forwarded, values);
    }
}

/// The op may run its regions many times, and an op that is moved from them to just before it sees the
/// same values.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "LoopLikeOpInterface")]
pub struct LoopLike {
    trip_count: fn(&Ir, Op) -> Option<u64>,
}

impl LoopLike {
    /// A loop that runs an unknown number of times.
    pub const fn new() -> Self {
        Self::counted(|_, _| None)
    }

    /// A loop for which `trip_count` may know how many times the body runs.
    pub const fn counted(trip_count: fn(&Ir, Op) -> Option<u64>) -> Self {
        Self { trip_count }
    }

    /// How many times the body of `op` runs, if that is a constant.
    pub fn trip_count(self, ir: &Ir, op: Op) -> Option<u64> {
        (self.trip_count)(ir, op)
    }
}

impl Default for LoopLike {
    fn default() -> Self {
        Self::new()
    }
}

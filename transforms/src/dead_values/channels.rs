//! Finding the channels. One is opened only if every end of it is known and can be edited.

use std::ops::Range;

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use unbraid_ir::interfaces::{BranchLike, RegionFlow, RegionPoint};
use unbraid_ir::{Ir, Op, Region, SideTable, Type, Value, Values};

use crate::CallGraph;
use crate::calls::fits_body;
use crate::interfaces::{Callable, returns_of};

/// An op, and the operands that it sends.
type Source = (Op, Range<usize>);

/// Runs of operands, with the first lane of each.
type Sent = SmallVec<[(Range<u32>, u32); 1]>;

/// A function whose signature may change, with the type and the lane of each argument and result.
pub(super) struct Resigned {
    pub(super) op: Op,
    pub(super) inputs: Vec<(Type, Option<usize>)>,
    pub(super) results: Vec<(Type, Option<usize>)>,
}

struct Channel {
    first_lane: usize,
    sources: Vec<Source>,
}

#[derive(Default)]
pub(super) struct Channels {
    channels: Vec<Channel>,
    /// The channel of each lane.
    owners: Vec<u32>,
    lanes: SideTable<Value, u32>,
    /// What each op sends, with the first lane of that.
    sent: SideTable<Op, Sent>,
    pub(super) resigned: Vec<Resigned>,
}

impl Channels {
    pub(super) fn new(ir: &Ir, root: Op, ops: &[Op], calls: &CallGraph) -> Self {
        let mut channels = Self::default();
        root.regions(ir).for_each(|region| channels.add_branches(ir, region));
        for &op in ops.iter().filter(|op| op.regions(ir).len() != 0) {
            op.regions(ir).for_each(|region| channels.add_branches(ir, region));
            if let Some(&flow) = op.interface::<RegionFlow>(ir) {
                channels.add_regions(ir, op, flow);
            } else if calls.knows_all_calls(op) {
                channels.add_function(ir, op, calls);
            }
        }
        channels
    }

    pub(super) fn lane_count(&self) -> usize {
        self.owners.len()
    }

    /// The lane that `value` comes out of.
    pub(super) fn lane_of(&self, value: Value) -> Option<usize> {
        self.lanes.get(value).map(|&lane| lane as usize)
    }

    /// The values that go into `lane`.
    pub(super) fn sent<'a>(&'a self, ir: &'a Ir, lane: usize) -> impl Iterator<Item = Value> + 'a {
        let channel = &self.channels[self.owners[lane] as usize];
        channel.sources.iter().map(move |(op, range)| op.operand(ir, range.start + lane - channel.first_lane))
    }

    /// The lane that each operand of `op` goes into. It is empty if none goes into any.
    pub(super) fn operand_lanes(&self, ir: &Ir, op: Op) -> SmallVec<[Option<usize>; 4]> {
        let Some(sent) = self.sent.get(op) else { return SmallVec::new() };
        let mut lanes = SmallVec::from_elem(None, op.operand_count(ir));
        for (index, lane) in sent.iter().flat_map(|(range, first)| range.clone().zip(*first..)) {
            lanes[index as usize] = Some(lane as usize);
        }
        lanes
    }

    /// Opens a channel to the last values of each of `receivers`, if all ends agree. Returns its first lane.
    fn open(&mut self, width: usize, sources: Vec<Source>, receivers: &[Values]) -> Option<usize> {
        let agree = sources.iter().all(|(_, range)| range.len() == width);
        if width == 0 || !agree || receivers.iter().any(|values| values.len() < width) {
            return None;
        }
        let first_lane = self.owners.len();
        self.owners.resize(first_lane + width, self.channels.len() as u32);
        for (&value, lane) in receivers.iter().flat_map(|it| it[it.len() - width..].iter().zip(first_lane..))
        {
            self.lanes.insert(value, lane as u32);
        }
        for (op, range) in &sources {
            let sent = (range.start as u32..range.end as u32, first_lane as u32);
            self.sent.get_or_insert_with(*op, SmallVec::new).push(sent);
        }
        self.channels.push(Channel { first_lane, sources });
        Some(first_lane)
    }

    fn add_branches(&mut self, ir: &Ir, region: Region) {
        let mut incoming: FxHashMap<_, Vec<Source>> = FxHashMap::default();
        for last in region.blocks(ir).filter_map(|block| block.last_op(ir)) {
            let mut ranges = last.interface::<BranchLike>(ir).into_iter().flat_map(|it| it.ranges(ir, last));
            for (block, range) in last.successors(ir).map(|block| (block, ranges.next().unwrap_or_default()))
            {
                if block.argument_count(ir) != 0 {
                    incoming.entry(block).or_default().push((last, range));
                }
            }
        }
        for block in region.blocks(ir).skip(1) {
            let sources = incoming.remove(&block).unwrap_or_default();
            self.open(block.argument_count(ir), sources, &[block.arguments(ir).collect()]);
        }
    }

    /// A source sends the same operands along all of its edges, so the targets of those share a channel.
    fn add_regions(&mut self, ir: &Ir, op: Op, flow: RegionFlow) -> Option<()> {
        let outside = op.regions(ir).len();
        let point = |index| if index == outside { RegionPoint::Outside } else { RegionPoint::Region(index) };
        let (mut shared, mut senders) = (UnionFind::<usize>::new(outside + 1), Vec::new());
        for from in 0..=outside {
            let sources = match op.regions(ir).nth(from) {
                Some(region) => returns_of(ir, region)?,
                None => vec![(op, RegionFlow::passed(ir, op, op)?)],
            };
            let targets = flow.successors(ir, op, point(from));
            let mut targets =
                targets.iter().map(|&to| if let RegionPoint::Region(at) = to { at } else { outside });
            let Some(first) = targets.next() else { continue };
            // Where nothing is sent, the targets need not agree.
            if sources.iter().any(|(_, range)| !range.is_empty()) {
                targets.for_each(|other| _ = shared.union(first, other));
                senders.push((first, sources));
            } else {
                senders.extend(targets.chain([first]).map(|target| (target, sources.clone())));
            }
        }
        let mut ends: Vec<(Vec<Source>, Vec<Values>)> = vec![Default::default(); outside + 1];
        senders.into_iter().for_each(|(target, sources)| ends[shared.find_mut(target)].0.extend(sources));
        (0..=outside)
            .for_each(|at| ends[shared.find_mut(at)].1.push(RegionFlow::values_at(ir, op, point(at))));
        for (sources, receivers) in ends {
            self.open(sources.first().map_or(0, |(_, range)| range.len()), sources, &receivers);
        }
        Some(())
    }

    fn add_function(&mut self, ir: &Ir, op: Op, calls: &CallGraph) -> Option<()> {
        let (body, callable) = (op.region(ir, 0), Callable::of(ir, op)?);
        let (entry, returns) = (body.entry(ir)?, returns_of(ir, body)?);
        let result_types: Vec<Type> = match (returns.first(), calls.calls_to(op).next()) {
            (_, Some(call)) => call.op.result_types(ir).collect(),
            (Some((last, range)), None) => {
                range.clone().map(|index| last.operand(ir, index).ty(ir)).collect()
            }
            (None, None) => return None,
        };
        let fits = |call: &crate::Call| {
            fits_body(ir, call.op, call.arguments.clone(), op)
                && call.op.result_count(ir) == result_types.len()
        };
        if !(callable.has_free_signature)(ir, op) || !calls.calls_to(op).all(fits) {
            return None;
        }
        let arguments = calls.calls_to(op).map(|call| (call.op, call.arguments.clone())).collect();
        let inputs = self.open(entry.argument_count(ir), arguments, &[entry.arguments(ir).collect()]);
        let receivers: Vec<Values> = calls.calls_to(op).map(|call| call.op.results(ir).collect()).collect();
        let results = self.open(result_types.len(), returns, &receivers);
        let with_lanes = |types: Vec<Type>, first: Option<usize>| {
            types.into_iter().enumerate().map(|(index, ty)| (ty, first.map(|lane| lane + index))).collect()
        };
        let inputs = with_lanes(entry.argument_types(ir).collect(), inputs);
        self.resigned.push(Resigned { op, inputs, results: with_lanes(result_types, results) });
        Some(())
    }
}

//! One numbering of a frame, across its blocks and regions, in which dominance is an interval.
//!
//! Blocks are numbered in a pre-order of their dominator tree, and regions where their op stands. So what a point
//! dominates is all from its position up to the `until` of its block. Only the ops that were asked for get one.

use std::cell::OnceCell;

use unbraid_ir::interfaces::{RegionBranchLike, RegionFlow, RegionPoint};
use unbraid_ir::{Block, DominanceFrontiers, DominatorTree, Ir, Op, Region, SideTable, Traits};

use crate::interfaces::returns_of;

#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub(super) position: u32,
    pub(super) node: usize,
}

/// A block.
pub(super) struct Node {
    pub(super) block: Block,
    pub(super) area: usize,
    /// The positions of its arguments and of its terminator, and the first that it does not dominate.
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) until: u32,
    pub(super) is_reachable: bool,
}

/// A region.
pub(super) struct Area {
    pub(super) holder: Option<usize>,
    /// The position of the innermost op around it that may run it at another time.
    pub(super) fence: u32,
    tree: Option<DominatorTree>,
    frontiers: Option<DominanceFrontiers>,
}

/// An op with regions.
pub(super) struct Holder {
    pub(super) op: Op,
    pub(super) node: usize,
    /// The positions of its operands and of its results.
    pub(super) start: u32,
    pub(super) end: u32,
    passage: OnceCell<Option<Passage>>,
}

/// How one more value can be taken through an op's regions.
pub(super) struct Passage {
    /// How the op passes it in, as a loop does. Otherwise the regions see it from outside.
    pub(super) forwarding: Option<RegionBranchLike>,
    /// The terminators that hand it on.
    pub(super) exits: Vec<Op>,
    /// Whether a region has no block, and needs one that ends like the first exit.
    pub(super) has_gap: bool,
}

impl Holder {
    pub(super) fn passage(&self, ir: &Ir) -> Option<&Passage> {
        self.passage.get_or_init(|| Passage::of(ir, self.op)).as_ref()
    }
}

impl Passage {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        let flow = *op.interface::<RegionFlow>(ir).filter(|_| !op.has(ir, Traits::TERMINATOR))?;
        let forwarding = op.interface::<RegionBranchLike>(ir).copied().filter(|like| like.can_forward());
        let mut exits = Vec::new();
        for region in op.regions(ir) {
            exits.extend(returns_of(ir, region)?.into_iter().map(|(exit, _)| exit));
        }
        let gaps = op.regions(ir).filter(|region| region.is_empty(ir)).count();
        let leaving =
            |from| flow.successors(ir, op, from).iter().map(|&to| to == RegionPoint::Outside).collect();
        let leaves_at_once: Vec<bool> = leaving(RegionPoint::Outside);
        let is_choice = leaves_at_once.iter().filter(|&&leaves| leaves).count() <= gaps
            && (0..op.regions(ir).len()).all(|index| !leaving(RegionPoint::Region(index)).contains(&false));
        let can_fill = forwarding.is_none() && exits.first().is_some_and(|exit| exit.operand_count(ir) == 0);
        let can_exit = exits.iter().all(|&exit| RegionFlow::passed(ir, op, exit).is_some());
        ((forwarding.is_some() || is_choice) && (gaps == 0 || can_fill) && can_exit).then_some(Self {
            forwarding,
            exits,
            has_gap: gaps != 0,
        })
    }
}

enum Task {
    Region(Region, Option<usize>),
    Block(usize),
    /// Goes on in a node, from this op.
    Ops(usize, Option<Op>),
    Leave(usize),
}

#[derive(Default)]
pub(super) struct Outline {
    /// Those of one area are side by side, in pre-order and then the unreachable ones.
    pub(super) nodes: Vec<Node>,
    pub(super) areas: Vec<Area>,
    pub(super) holders: Vec<Holder>,
    places: SideTable<Op, Place>,
    node_of: SideTable<Block, u32>,
    last: u32,
}

impl Outline {
    /// Numbers the regions of `frame` afresh, with a place for each of `wanted`.
    pub(super) fn draw(&mut self, ir: &Ir, frame: Op, wanted: impl Iterator<Item = Op>) {
        self.nodes.clear();
        self.areas.clear();
        self.holders.clear();
        self.last = 0;
        wanted.for_each(|op| _ = self.places.insert(op, Place::default()));
        let mut tasks: Vec<Task> = frame.regions(ir).map(|region| Task::Region(region, None)).collect();
        while let Some(task) = tasks.pop() {
            match task {
                Task::Region(region, holder) => self.enter(ir, region, holder, &mut tasks),
                Task::Block(node) => {
                    self.nodes[node].start = self.step();
                    self.scan(ir, node, self.nodes[node].block.first_op(ir), &mut tasks);
                }
                Task::Ops(node, first) => self.scan(ir, node, first, &mut tasks),
                Task::Leave(holder) => self.holders[holder].end = self.step(),
            }
        }
        for index in 0..self.nodes.len() {
            let Node { block, area, .. } = self.nodes[index];
            let below =
                self.areas[area].tree.as_ref().and_then(|tree| tree.subtree(block)).map_or(1, |it| it.len());
            self.nodes[index].until = self.nodes[index + below - 1].end + 1;
        }
    }

    fn step(&mut self) -> u32 {
        self.last += 1;
        self.last
    }

    fn enter(&mut self, ir: &Ir, region: Region, holder: Option<usize>, tasks: &mut Vec<Task>) {
        let (mut fence, mut is_reachable) = (0, true);
        if let Some(&Holder { op, node, start, .. }) = holder.map(|index| &self.holders[index]) {
            let runs_now = op.interface::<RegionFlow>(ir).is_some() || op.has(ir, Traits::RECURSIVE_EFFECTS);
            fence = if runs_now { self.areas[self.nodes[node].area].fence } else { start };
            is_reachable = self.nodes[node].is_reachable;
        }
        let tree = (region.entry(ir) != region.last_block(ir)).then(|| DominatorTree::new(ir, region));
        let mut blocks =
            tree.as_ref().map_or_else(|| Vec::from_iter(region.entry(ir)), DominatorTree::pre_order);
        let (reached, first, area) = (blocks.len(), self.nodes.len(), self.areas.len());
        if let Some(tree) = tree.as_ref().filter(|_| region.blocks(ir).count() != reached) {
            blocks.extend(region.blocks(ir).filter(|&block| !tree.is_reachable(block)));
        }
        for (index, block) in blocks.into_iter().enumerate() {
            let is_reachable = is_reachable && index < reached;
            self.node_of.insert(block, self.nodes.len() as u32);
            self.nodes.push(Node { block, area, start: 0, end: 0, until: 0, is_reachable });
        }
        self.areas.push(Area { holder, fence, tree, frontiers: None });
        tasks.extend((first..self.nodes.len()).rev().map(Task::Block));
    }

    fn scan(&mut self, ir: &Ir, node: usize, first: Option<Op>, tasks: &mut Vec<Task>) {
        for op in first.into_iter().flat_map(|first| first.onward(ir)) {
            if let Some(place) = self.places.get_mut(op) {
                self.last += 1;
                *place = Place { position: self.last, node };
            }
            if op.regions(ir).len() != 0 && !op.has(ir, Traits::ISOLATED) {
                let (holder, start) = (self.holders.len(), self.step());
                self.holders.push(Holder { op, node, start, end: 0, passage: OnceCell::new() });
                tasks.extend([Task::Ops(node, op.next(ir)), Task::Leave(holder)]);
                return tasks.extend(op.regions(ir).rev().map(|region| Task::Region(region, Some(holder))));
            }
        }
        self.nodes[node].end = self.step();
    }

    /// The place of an op that was wanted.
    pub(super) fn place(&self, op: Op) -> Place {
        self.places.get(op).copied().unwrap_or_default()
    }

    pub(super) fn node_of(&self, block: Block) -> Option<usize> {
        self.node_of.get(block).map(|&node| node as usize)
    }

    /// The nodes that start within `scope`, and where values that are set in the `nodes` of one area meet.
    pub(super) fn meetings(&mut self, ir: &Ir, nodes: &[usize], scope: &std::ops::Range<u32>) -> Vec<usize> {
        let area = &mut self.areas[self.nodes[nodes[0]].area];
        if let Some(tree) = area.tree.take() {
            area.frontiers = Some(DominanceFrontiers::new(ir, tree));
        }
        let Some(frontiers) = &mut area.frontiers else { return Vec::new() };
        let node_of = |block| self.node_of.get(block).map(|&node| node as usize);
        let is_in_scope = |block| node_of(block).is_some_and(|node| scope.contains(&self.nodes[node].start));
        let blocks = frontiers.iterated(nodes.iter().map(|&node| self.nodes[node].block), is_in_scope);
        blocks.into_iter().filter_map(node_of).collect()
    }
}

//! Dominance frontiers, in room linear in the edges, though the frontiers themselves may be quadratic.
//!
//! An edge puts its target in the frontier of its source, and of the source's dominators up to some depth.
//! The edges are sorted by their source's place in a pre-order of the tree, so those that leave one subtree
//! are a range, and a tree of minima over that depth finds the ones that count.

use super::DominatorTree;
use crate::{Block, Ir};

const NEVER: u32 = u32::MAX;

/// Where the dominance of each block of a region ends. It describes the region as it was when it was built.
///
/// A query takes logarithmic time for each block that it is given or finds.
#[derive(Clone, Debug)]
#[doc(alias = "IDFCalculator")]
pub struct DominanceFrontiers {
    tree: DominatorTree,
    /// By place in the pre-order, with one more at the end.
    nodes: Vec<Node>,
    /// The place of each edge's target.
    targets: Vec<u32>,
    /// A binary heap whose leaves hold the least depth at which each edge counts.
    least: Vec<u32>,
    last_query: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    block: Option<Block>,
    depth: u32,
    /// The place after its subtree.
    end: u32,
    first_edge: u32,
    /// The last query that found it.
    found: u32,
}

impl DominanceFrontiers {
    /// The frontiers of the region that `tree` describes.
    pub fn new(ir: &Ir, tree: DominatorTree) -> Self {
        let mut nodes = Vec::new();
        // The places of the dominators of the current block, itself included.
        let mut path: Vec<u32> = Vec::new();
        let (mut targets, mut depths) = (Vec::new(), Vec::new());
        let order = tree.pre_order();
        let mut last_source = vec![NEVER; order.len()];
        for (place, block) in (0..).zip(order) {
            while path
                .pop_if(|&mut above| nodes.get(above as usize).is_some_and(|it: &Node| it.end <= place))
                .is_some()
            {}
            let end = tree.subtree(block).map_or(place, |range| range.end as u32);
            let (depth, first_edge) = (path.len() as u32, targets.len() as u32);
            nodes.push(Node { block: Some(block), depth, end, first_edge, found: 0 });
            path.push(place);
            for target in block.successors(ir).filter_map(|successor| tree.subtree(successor)) {
                // It counts below the target's dominator, and below where an earlier edge counts for it.
                let earlier = std::mem::replace(&mut last_source[target.start], place);
                let shared = path.partition_point(|&above| earlier != NEVER && above <= earlier);
                let dominates = |&above: &u32| {
                    (above as usize) < target.start && target.start < nodes[above as usize].end as usize
                };
                let depth = shared.max(path.partition_point(dominates));
                if depth < path.len() {
                    targets.push(target.start as u32);
                    depths.push(depth as u32);
                }
            }
        }
        nodes.push(Node { first_edge: targets.len() as u32, ..Node::default() });
        let mut least = [vec![NEVER; depths.len()], depths].concat();
        for index in (1..targets.len()).rev() {
            least[index] = least[2 * index].min(least[2 * index + 1]);
        }
        Self { tree, nodes, targets, least, last_query: 0 }
    }

    /// The tree that it was built from.
    pub fn tree(&self) -> &DominatorTree {
        &self.tree
    }

    /// The blocks that `block` does not strictly dominate, though it dominates a predecessor.
    pub fn of(&self, block: Block) -> Vec<Block> {
        let mut edges = Vec::new();
        if let Some(subtree) = self.tree.subtree(block) {
            self.find_edges(subtree.start, &mut edges);
        }
        edges.into_iter().filter_map(|edge| self.nodes[self.targets[edge] as usize].block).collect()
    }

    /// The frontiers of `blocks`, the frontiers of those, and so on: where values that are set in `blocks`
    /// meet. A block that fails `wanted` is left out and not followed.
    pub fn iterated(
        &mut self,
        blocks: impl IntoIterator<Item = Block>,
        mut wanted: impl FnMut(Block) -> bool,
    ) -> Vec<Block> {
        self.last_query += 1;
        let places = blocks.into_iter().filter_map(|block| self.tree.subtree(block));
        let mut pending: Vec<usize> = places.map(|subtree| subtree.start).collect();
        let (mut found, mut edges, mut hidden) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(place) = pending.pop() {
            self.find_edges(place, &mut edges);
            for edge in edges.drain(..) {
                hidden.push((edge, self.set_depth(edge, NEVER)));
                let target = &mut self.nodes[self.targets[edge] as usize];
                let is_new = std::mem::replace(&mut target.found, self.last_query) != self.last_query;
                if let Some(block) = target.block.filter(|&block| is_new && wanted(block)) {
                    found.push(block);
                    pending.push(self.targets[edge] as usize);
                }
            }
        }
        hidden.into_iter().for_each(|(edge, depth)| _ = self.set_depth(edge, depth));
        found
    }

    fn find_edges(&self, place: usize, edges: &mut Vec<usize>) {
        let (node, leaves) = (self.nodes[place], self.targets.len());
        let mut low = leaves + node.first_edge as usize;
        let mut high = leaves + self.nodes[node.end as usize].first_edge as usize;
        let mut pending = smallvec::SmallVec::<[usize; 32]>::new();
        while low < high {
            pending
                .extend((low % 2 == 1).then_some(low).into_iter().chain((high % 2 == 1).then(|| high - 1)));
            (low, high) = (low.div_ceil(2), high / 2);
        }
        while let Some(index) = pending.pop() {
            match index.checked_sub(leaves) {
                _ if self.least[index] > node.depth => {}
                Some(edge) => edges.push(edge),
                None => pending.extend([2 * index + 1, 2 * index]),
            }
        }
    }

    /// Returns the depth that the edge had.
    fn set_depth(&mut self, edge: usize, depth: u32) -> u32 {
        let mut index = self.targets.len() + edge;
        let old = std::mem::replace(&mut self.least[index], depth);
        while index > 1 {
            index /= 2;
            let least = self.least[2 * index].min(self.least[2 * index + 1]);
            if std::mem::replace(&mut self.least[index], least) == least {
                break;
            }
        }
        old
    }
}

//! The dominator tree of one region, by Lengauer and Tarjan's algorithm: O(edges · log blocks) for any
//! graph, with no recursion.

use rustc_hash::FxHashMap;

use crate::{Block, Ir, Items, Region};

const NO_NODE: u32 = u32::MAX;

/// Which blocks of a region dominate which. It describes the region as it was when the tree was built.
#[derive(Clone, Debug, Default)]
pub struct DominatorTree {
    /// The reachable blocks, in depth-first order from the entry, so each comes after its dominators.
    nodes: Vec<Node>,
    numbers: FxHashMap<Block, u32>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    block: Block,
    parent: u32,
    first_child: u32,
    next_sibling: u32,
    /// In a pre-order of the tree, the node and those below it take the `size` places from `start`.
    start: u32,
    size: u32,
}

impl DominatorTree {
    /// The tree of `region`.
    pub fn new(ir: &Ir, region: Region) -> Self {
        let count = region.blocks(ir).count();
        let numbers = FxHashMap::with_capacity_and_hasher(count, Default::default());
        let mut tree = Self { nodes: Vec::with_capacity(count), numbers };
        let edges = tree.number_blocks(ir, region);
        tree.find_dominators(edges);
        tree.lay_out();
        tree
    }

    /// Numbers the blocks depth first, with `parent` the one they were found from. Returns the edges,
    /// each as its target and its source.
    fn number_blocks(&mut self, ir: &Ir, region: Region) -> Vec<(u32, u32)> {
        let mut edges = Vec::new();
        let mut pending = Vec::from_iter(region.entry(ir).map(|entry| (entry, NO_NODE)));
        while let Some((block, parent)) = pending.pop() {
            let fresh = self.nodes.len() as u32;
            let number = *self.numbers.entry(block).or_insert(fresh);
            if number == fresh {
                self.nodes.push(Node {
                    block,
                    parent,
                    first_child: NO_NODE,
                    next_sibling: NO_NODE,
                    start: 0,
                    size: 1,
                });
                pending.extend(block.successors(ir).rev().map(|successor| (successor, number)));
            }
            if number != 0 {
                edges.push((number, parent));
            }
        }
        edges
    }

    /// Turns each `parent` into the immediate dominator.
    fn find_dominators(&mut self, mut edges: Vec<(u32, u32)>) {
        edges.sort_unstable();
        let count = self.nodes.len();
        let mut forest = Forest::new(count);
        // For each node, a chain of those whose semidominator it is.
        let (mut bucket, mut next_in_bucket) = (vec![NO_NODE; count], vec![NO_NODE; count]);
        for node in (1..count).rev() {
            while let Some((_, source)) = edges.pop_if(|edge| edge.0 as usize == node) {
                let lowest = forest.lowest(source);
                forest.semi[node] = forest.semi[node].min(forest.semi[lowest as usize]);
            }
            next_in_bucket[node] = std::mem::replace(&mut bucket[forest.semi[node] as usize], node as u32);
            let parent = self.nodes[node].parent;
            forest.ancestor[node] = parent;
            let mut waiting = std::mem::replace(&mut bucket[parent as usize], NO_NODE);
            while waiting != NO_NODE {
                let lowest = forest.lowest(waiting);
                let deferred = forest.semi[lowest as usize] < forest.semi[waiting as usize];
                self.nodes[waiting as usize].parent = if deferred { lowest } else { parent };
                waiting = next_in_bucket[waiting as usize];
            }
        }
        for node in 1..count {
            let parent = self.nodes[node].parent;
            if parent != forest.semi[node] {
                self.nodes[node].parent = self.nodes[parent as usize].parent;
            }
        }
    }

    fn lay_out(&mut self) {
        for node in (1..self.nodes.len()).rev() {
            let Node { parent, size, .. } = self.nodes[node];
            let parent = &mut self.nodes[parent as usize];
            let (offset, sibling) = (parent.size, std::mem::replace(&mut parent.first_child, node as u32));
            parent.size += size;
            (self.nodes[node].start, self.nodes[node].next_sibling) = (offset, sibling);
        }
        for node in 1..self.nodes.len() {
            self.nodes[node].start += self.nodes[self.nodes[node].parent as usize].start;
        }
    }

    fn node(&self, block: Block) -> Option<&Node> {
        self.numbers.get(&block).map(|&number| &self.nodes[number as usize])
    }

    /// The entry block.
    pub fn root(&self) -> Option<Block> {
        self.nodes.first().map(|node| node.block)
    }

    /// The immediate dominator of `block`.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes.get(self.node(block)?.parent as usize).map(|node| node.block)
    }

    /// The blocks whose immediate dominator is `block`.
    pub fn children(&self, block: Block) -> impl Iterator<Item = Block> + '_ {
        let first = self.node(block).and_then(|node| self.nodes.get(node.first_child as usize));
        std::iter::successors(first, |node| self.nodes.get(node.next_sibling as usize)).map(|node| node.block)
    }

    /// The reachable blocks, each followed by those that it dominates.
    pub fn pre_order(&self) -> Vec<Block> {
        let mut order: Vec<Block> = self.nodes.iter().map(|node| node.block).collect();
        self.nodes.iter().for_each(|node| order[node.start as usize] = node.block);
        order
    }

    /// Where `block` and those that it dominates are in [`pre_order`](Self::pre_order), if it is reachable.
    pub fn subtree(&self, block: Block) -> Option<std::ops::Range<usize>> {
        self.node(block).map(|node| node.start as usize..(node.start + node.size) as usize)
    }

    /// Whether a path leads from the entry to `block`.
    pub fn is_reachable(&self, block: Block) -> bool {
        self.numbers.contains_key(&block)
    }

    /// Whether every path from the entry to `b` passes `a`. That is so if `a` is `b`, or there is no path.
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        self.node(b)
            .is_none_or(|b| self.node(a).is_some_and(|a| (a.start..a.start + a.size).contains(&b.start)))
    }
}

/// The part of the depth-first tree that has been processed, with path compression.
struct Forest {
    semi: Vec<u32>,
    ancestor: Vec<u32>,
    label: Vec<u32>,
    path: Vec<u32>,
}

impl Forest {
    fn new(count: usize) -> Self {
        let identity = || (0..count as u32).collect();
        Self { semi: identity(), ancestor: vec![NO_NODE; count], label: identity(), path: Vec::new() }
    }

    /// The node with the least semidominator on the way from `node` up to, but without, its root.
    fn lowest(&mut self, node: u32) -> u32 {
        let mut top = node as usize;
        while self.ancestor.get(self.ancestor[top] as usize).is_some_and(|&above| above != NO_NODE) {
            self.path.push(top as u32);
            top = self.ancestor[top] as usize;
        }
        while let Some(below) = self.path.pop() {
            let below = below as usize;
            if self.semi[self.label[top] as usize] < self.semi[self.label[below] as usize] {
                self.label[below] = self.label[top];
            }
            self.ancestor[below] = self.ancestor[top];
            top = below;
        }
        self.label[node as usize]
    }
}

impl Region {
    /// Its reachable blocks, each before its successors except along loops, and so after its dominators.
    pub fn reverse_post_order(self, ir: &Ir) -> Vec<Block> {
        fn enter(ir: &Ir, block: Block) -> (Block, impl Items<Block>) {
            (block, block.successors(ir))
        }
        let Some(entry) = self.entry(ir) else { return Vec::new() };
        if entry.successors(ir).len() == 0 {
            return vec![entry];
        }
        let mut seen = rustc_hash::FxHashSet::from_iter([entry]);
        let (mut order, mut path) = (Vec::new(), vec![enter(ir, entry)]);
        while let Some((block, successors)) = path.last_mut() {
            match successors.rfind(|&successor| seen.insert(successor)) {
                Some(successor) => path.push(enter(ir, successor)),
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }
}

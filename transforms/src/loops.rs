//! The natural loops among the blocks of a region.

use unbraid_ir::{Block, DominatorTree, Ir};

const NO_LOOP: u32 = u32::MAX;

/// The loops that branches make in one region, as they were when it was built.
///
/// A loop is named by its *header*: a block that is branched to from one that it dominates. A cycle that can
/// be entered at two blocks is no loop. For ops that are loops, see [`LoopLike`](unbraid_ir::interfaces::LoopLike).
#[derive(Clone, Debug)]
#[doc(alias = "CFGLoopInfo", alias = "LoopInfo")]
pub struct Loops {
    tree: DominatorTree,
    /// The rest is by place in this pre-order of the tree.
    blocks: Vec<Block>,
    innermost: Vec<u32>,
    /// For a header, the header of the loop around its own.
    outer: Vec<u32>,
    /// For a header, its loop and those inside it take the numbers from the first to before the second.
    numbers: Vec<(u32, u32)>,
}

impl Loops {
    /// The loops of the region that `tree` describes, in close to linear time.
    pub fn new(ir: &Ir, tree: DominatorTree) -> Self {
        let blocks = tree.pre_order();
        let place = |block| tree.subtree(block).map(|subtree| subtree.start as u32);
        let (mut innermost, mut outer) = (vec![NO_LOOP; blocks.len()], vec![NO_LOOP; blocks.len()]);
        // Leads from each block toward the header of the outermost loop around it so far.
        let mut merged: Vec<u32> = (0..blocks.len() as u32).collect();
        let mut sizes = vec![1; blocks.len()];
        for (header, &block) in blocks.iter().enumerate().rev() {
            let latches = block.predecessors(ir).filter(|&from| tree.dominates(block, from));
            let mut pending: Vec<u32> = latches.filter_map(place).collect();
            if !pending.is_empty() {
                innermost[header] = header as u32;
            }
            while let Some(member) = pending.pop().map(|at| find(&mut merged, at)) {
                if member == header {
                    continue;
                }
                merged[member] = header as u32;
                if innermost[member] == NO_LOOP {
                    innermost[member] = header as u32;
                } else {
                    outer[member] = header as u32;
                    sizes[header] += sizes[member];
                }
                pending.extend(blocks[member].predecessors(ir).filter_map(place));
            }
        }
        let numbers = number(&innermost, &outer, &sizes);
        Self { tree, blocks, innermost, outer, numbers }
    }

    /// The tree that it was built from.
    pub fn tree(&self) -> &DominatorTree {
        &self.tree
    }

    fn link(&self, links: &[u32], block: Block) -> Option<usize> {
        Some(links[self.tree.subtree(block)?.start]).filter(|&to| to != NO_LOOP).map(|to| to as usize)
    }

    /// The headers, each before those of the loops inside it.
    pub fn headers(&self) -> impl Iterator<Item = Block> + '_ {
        (0..).zip(&self.blocks).filter(|&(at, _)| self.innermost[at as usize] == at).map(|(_, &block)| block)
    }

    /// The header of the innermost loop that holds `block`, which may be `block`.
    pub fn innermost(&self, block: Block) -> Option<Block> {
        self.link(&self.innermost, block).map(|header| self.blocks[header])
    }

    /// The header of the loop around that of `header`.
    pub fn parent(&self, header: Block) -> Option<Block> {
        self.link(&self.outer, header).map(|header| self.blocks[header])
    }

    /// Whether `block` is in the loop of `header`, at any depth.
    pub fn contains(&self, header: Block, block: Block) -> bool {
        self.tree.subtree(header).zip(self.link(&self.innermost, block)).is_some_and(|(header, inner)| {
            let (start, end) = self.numbers[header.start];
            (start..end).contains(&self.numbers[inner].0)
        })
    }
}

fn find(merged: &mut [u32], mut at: u32) -> usize {
    while merged[at as usize] != at {
        merged[at as usize] = merged[merged[at as usize] as usize];
        at = merged[at as usize];
    }
    at as usize
}

/// Numbers the loops in pre-order. A header comes after that of the loop around it, which dominates it.
fn number(innermost: &[u32], outer: &[u32], sizes: &[u32]) -> Vec<(u32, u32)> {
    let (mut numbers, mut next_inside, mut next) = (vec![(0, 0); outer.len()], vec![0; outer.len()], 0);
    for header in (0..outer.len()).filter(|&at| innermost[at] == at as u32) {
        let counter = next_inside.get_mut(outer[header] as usize).unwrap_or(&mut next);
        let start = std::mem::replace(counter, *counter + sizes[header]);
        numbers[header] = (start, start + sizes[header]);
        next_inside[header] = start + 1;
    }
    numbers
}

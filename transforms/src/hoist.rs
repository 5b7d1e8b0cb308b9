//! Loop-invariant code motion. Each op is looked at once, after those inside it, and goes straight to its
//! last place, however many loops that leaves.

use unbraid_ir::interfaces::LoopLike;
use unbraid_ir::{Block, DominatorTree, Edit, InsertPoint, Ir, Op, Region, SideTable, Traits, Value};

use crate::Loops;

/// How many loops made of branches an op leaves at once.
const MAX_STEPS: usize = 64;

/// Moves each op inside `root` that is [speculatable](Op::is_speculatable) out of the loops around it that do
/// not define its operands. Returns how many moved.
///
/// The loops are [`LoopLike`] ops and those that [branches make](Loops). An op does not leave a conditional,
/// but a conditional may move as a whole.
#[doc(alias = "licm", alias = "moveLoopInvariantCode")]
pub fn hoist_loop_invariants(ir: &mut Ir, root: impl Into<Op>) -> u64 {
    let mut hoist = Hoist { levels: Vec::new(), depths: SideTable::new(), moved: 0 };
    hoist.enter(ir, root.into());
    while let Some(level) = hoist.levels.last_mut() {
        let Some(op) = level.next else {
            hoist.next_block(ir);
            continue;
        };
        level.next = op.next(ir);
        if op.regions(ir).len() == 0 {
            hoist.settle(ir, op, Inside::default());
        } else {
            hoist.enter(ir, op);
        }
    }
    hoist.moved
}

/// What the ops inside an op need.
#[derive(Clone, Copy, Default)]
struct Inside {
    /// Bit `i` is set if they use a value defined `i` levels outside the op. The last stands for all the rest.
    uses: u64,
    is_pinned: bool,
}

/// An op whose regions are being visited. Its index in the stack is the depth of its blocks.
struct Level {
    op: Op,
    /// The least depth that loops alone lead out to.
    floor: usize,
    /// The rest of its regions, and of the current region's blocks, last first.
    regions: Vec<Region>,
    blocks: Vec<Block>,
    loops: Option<Loops>,
    next: Option<Op>,
    inside: Inside,
}

struct Hoist {
    levels: Vec<Level>,
    depths: SideTable<Block, u32>,
    moved: u64,
}

impl Hoist {
    fn enter(&mut self, ir: &Ir, op: Op) {
        let is_loop = op.interface::<LoopLike>(ir).is_some() && !op.has(ir, Traits::ISOLATED);
        let floor = self.levels.last().filter(|_| is_loop).map_or(self.levels.len(), |outer| outer.floor);
        let (regions, inside) = (op.regions(ir).rev().collect(), Inside::default());
        self.levels.push(Level { op, floor, regions, blocks: Vec::new(), loops: None, next: None, inside });
    }

    fn next_block(&mut self, ir: &mut Ir) {
        let depth = self.levels.len() - 1;
        let level = &mut self.levels[depth];
        if let Some(block) = level.blocks.pop() {
            level.next = block.first_op(ir);
        } else if let Some(region) = level.regions.pop() {
            region.blocks(ir).for_each(|block| _ = self.depths.insert(block, depth as u32));
            (level.blocks, level.loops) = (Vec::from_iter(region.entry(ir)), None);
            if region.entry(ir) != region.last_block(ir) {
                let tree = DominatorTree::new(ir, region);
                level.blocks = tree.pre_order().into_iter().rev().collect();
                level.loops = Some(Loops::new(ir, tree));
                // What is not reachable is not looked at, so its needs are not known.
                level.inside.is_pinned = true;
            }
        } else if let Some(Level { op, inside, .. }) = self.levels.pop().filter(|_| depth != 0) {
            self.settle(ir, op, inside);
        }
    }

    fn depth_of(&self, ir: &Ir, value: Value) -> usize {
        value.block(ir).and_then(|block| self.depths.get(block)).map_or(0, |&depth| depth as usize)
    }

    fn settle(&mut self, ir: &mut Ir, op: Op, inside: Inside) {
        let here = self.levels.len() - 1;
        let is_free = !inside.is_pinned && op.is_speculatable_itself(ir);
        let mut uses = inside.uses;
        for operand in op.operands(ir) {
            uses |= 1 << here.saturating_sub(self.depth_of(ir, operand)).min(63);
        }
        let mut depth = here;
        if is_free && !op.has(ir, Traits::TERMINATOR) && !op.has(ir, Traits::SYMBOL) {
            let nested = here.saturating_sub(if inside.uses == 0 {
                here
            } else {
                inside.uses.trailing_zeros() as usize
            });
            let own = op.operands(ir).map(|operand| self.depth_of(ir, operand));
            depth = own.fold(nested.max(self.levels[here].floor), usize::max).min(here);
            if depth < here {
                ir.move_op(op, InsertPoint::Before(self.levels[depth + 1].op));
            }
            let has_left = inside.uses == 0 && self.leave_branch_loops(ir, op, depth);
            self.moved += u64::from(depth < here || has_left);
        }
        // One level further out, and then as many as it moved. The last bit has to stand for each of those.
        let shift = (here - depth + 1).min(63);
        let rest = if uses >> 63 == 0 { 0 } else { u64::MAX << (63 - shift) };
        let around = &mut self.levels[depth].inside;
        around.uses |= uses >> shift | rest;
        around.is_pinned |= !is_free;
    }

    /// Moves `op` to the end of the block before the outermost loop that it can leave within its region.
    fn leave_branch_loops(&self, ir: &mut Ir, op: Op, depth: usize) -> bool {
        let Some((loops, block)) = self.levels[depth].loops.as_ref().zip(op.block(ir)) else { return false };
        let mut last = None;
        for header in
            std::iter::successors(loops.innermost(block), |&inner| loops.parent(inner)).take(MAX_STEPS)
        {
            let Some(before) = loops.tree().parent(header) else { break };
            let is_too_late = |operand: Value| {
                operand.block(ir).is_some_and(|home| loops.contains(header, home))
                    || operand.defining_op(ir).is_some_and(|def| before.last_op(ir) == Some(def))
            };
            if op.operands(ir).any(is_too_late) {
                break;
            }
            if loops.innermost(before) == loops.parent(header) {
                last = before.last_op(ir);
            }
        }
        last.inspect(|&last| ir.move_op(op, InsertPoint::Before(last))).is_some()
    }
}

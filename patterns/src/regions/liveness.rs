//! Erasing block arguments that nothing needs, even if they are passed round a loop and computed on.
//!
//! Every value of the region is taken for dead until something that must stay is found to need it.

use unbraid_ir::interfaces::BranchLike;
use unbraid_ir::{Block, Definition, Edit, Ir, Op, Region, SideTable, Traits, Value, Values};

pub(super) fn erase_dead_arguments(ir: &mut Ir, region: Region) {
    if region.blocks(ir).skip(1).all(|block| block.argument_count(ir) == 0) {
        return;
    }
    let mut liveness = Liveness::default();
    liveness.compute(ir, region);
    let is_live = |value| liveness.live.contains(value);
    let shrinking: Vec<Block> = region.blocks(ir).filter(|block| !block.arguments(ir).all(is_live)).collect();
    if shrinking.is_empty() {
        return;
    }
    let mut done = SideTable::new();
    for &block in &shrinking {
        let branches = block.uses(ir).map(|edge| edge.op).filter(|&op| done.insert(op, ()).is_none());
        for branch in branches.collect::<Vec<_>>() {
            drop_dead_operands(ir, branch, is_live);
        }
    }
    let dead: Vec<Op> = liveness.removable.into_iter().filter(|op| !op.results(ir).any(is_live)).collect();
    dead.iter().for_each(|&op| ir.set_operands(op, &[]));
    dead.iter().for_each(|&op| ir.erase_op(op));
    for block in shrinking {
        let kept: Values = block.arguments(ir).filter(|&argument| is_live(argument)).collect();
        ir.set_arguments(block, &kept);
    }
}

/// Each operand of `op` that is passed to a block argument, by its index, with that argument.
fn passed(ir: &Ir, op: Op) -> impl Iterator<Item = (usize, Value)> {
    let ranges = op.interface::<BranchLike>(ir).into_iter().flat_map(move |branch| branch.ranges(ir, op));
    let edges =
        ranges.zip(op.successors(ir)).filter(|(range, block)| range.len() == block.argument_count(ir));
    edges.flat_map(|(range, block)| range.zip(block.arguments(ir)))
}

fn drop_dead_operands(ir: &mut Ir, branch: Op, is_live: impl Fn(Value) -> bool) {
    let mut counts = vec![1; branch.operand_count(ir)];
    passed(ir, branch).filter(|&(_, argument)| !is_live(argument)).for_each(|(index, _)| counts[index] = 0);
    let kept = branch.operands(ir).zip(&counts).filter(|&(_, &count)| count == 1);
    let kept: Values = kept.map(|(value, _)| value).collect();
    ir.expand_operands(branch, &kept, &counts);
}

#[derive(Default)]
struct Liveness {
    live: SideTable<Value, ()>,
    pending: Vec<Value>,
    /// The ops that go if their results are dead.
    removable: Vec<Op>,
    /// Those of them whose operands are not yet known to be needed.
    unmarked: SideTable<Op, ()>,
    /// What is passed to each block argument.
    incoming: SideTable<Value, Values>,
}

impl Liveness {
    fn compute(&mut self, ir: &Ir, region: Region) {
        for block in region.blocks(ir) {
            if block.is_entry(ir) {
                self.pending.extend(block.arguments(ir));
            }
            block.arguments(ir).for_each(|argument| self.check_nested_uses(ir, region, argument));
            block.ops(ir).for_each(|op| self.add_op(ir, region, op));
        }
        while let Some(value) = self.pending.pop() {
            if self.live.insert(value, ()).is_some() {
                continue;
            }
            match value.definition(ir) {
                Definition::Result(op, _) if self.unmarked.remove(op).is_some() => {
                    self.pending.extend(op.operands(ir));
                }
                Definition::Argument(..) => {
                    self.pending.extend(self.incoming.remove(value).unwrap_or_default())
                }
                _ => {}
            }
        }
    }

    fn check_nested_uses(&mut self, ir: &Ir, region: Region, value: Value) {
        if value.users(ir).any(|user| user.parent_region(ir) != Some(region)) {
            self.pending.push(value);
        }
    }

    fn add_op(&mut self, ir: &Ir, region: Region, op: Op) {
        let simple = op.regions(ir).len() == 0 && !op.has(ir, Traits::TERMINATOR) && op.result_count(ir) != 0;
        if op.successors(ir).len() != 0 {
            self.add_branch(ir, op);
        } else if simple && !op.own_effects(ir).may_write() && !op.has(ir, Traits::SYMBOL) {
            self.removable.push(op);
            self.unmarked.insert(op, ());
            op.results(ir).for_each(|result| self.check_nested_uses(ir, region, result));
        } else {
            self.pending.extend(op.operands(ir));
        }
    }

    fn add_branch(&mut self, ir: &Ir, op: Op) {
        let mut is_passed = smallvec::SmallVec::<[bool; 16]>::from_elem(false, op.operand_count(ir));
        for (index, argument) in passed(ir, op) {
            is_passed[index] = true;
            self.incoming.get_or_insert_with(argument, Values::new).push(op.operand(ir, index));
        }
        self.pending
            .extend(op.operands(ir).zip(is_passed).filter(|&(_, passed)| !passed).map(|(value, _)| value));
        // An edge whose operands we cannot tell apart keeps all the arguments of its block.
        let mut ranges = op.interface::<BranchLike>(ir).into_iter().flat_map(|branch| branch.ranges(ir, op));
        for block in op.successors(ir) {
            if ranges.next().is_none_or(|range| range.len() != block.argument_count(ir)) {
                self.pending.extend(block.arguments(ir));
            }
        }
    }
}

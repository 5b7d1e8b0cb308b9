//! Erasing block arguments that nothing needs, even if they are passed round a loop and computed on.
//!
//! Each argument is followed through what is made from it, and is dead unless that leads to something that must
//! stay. Most get there in a step or two, so little of the region is looked at.

use rustc_hash::{FxHashMap, FxHashSet};
use unbraid_ir::interfaces::BranchLike;
use unbraid_ir::{Block, Definition, Edit, Ir, Op, Region, Traits, Use, Value, Values};

pub(super) fn erase_dead_arguments(ir: &mut Ir, region: Region) {
    if region.blocks(ir).skip(1).all(|block| block.argument_count(ir) == 0) {
        return;
    }
    let liveness = Liveness::of(ir, region);
    let is_live = |value| liveness.is_live(value);
    let shrinking: Vec<Block> = region.blocks(ir).filter(|block| !block.arguments(ir).all(is_live)).collect();
    if shrinking.is_empty() {
        return;
    }
    let mut done = FxHashSet::default();
    for &block in &shrinking {
        let branches = block.uses(ir).map(|edge| edge.op).filter(|&op| done.insert(op));
        for branch in branches.collect::<Vec<_>>() {
            drop_dead_operands(ir, branch, is_live);
        }
    }
    let dead = liveness.dead_ops(ir);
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

/// The values that are made from block arguments, up to those that are plainly needed.
#[derive(Default)]
struct Liveness {
    numbers: FxHashMap<Value, usize>,
    /// By number, each value and whether it is live.
    values: Vec<(Value, bool)>,
    /// By number, a value and one that is live if that is.
    needs: Vec<(usize, usize)>,
    /// The argument that each operand of a branch is passed to.
    targets: FxHashMap<(Op, usize), Value>,
}

impl Liveness {
    fn of(ir: &Ir, region: Region) -> Self {
        let mut this = Self::default();
        region.blocks(ir).skip(1).flat_map(|block| block.arguments(ir)).for_each(|it| _ = this.number(it));
        region.blocks(ir).filter_map(|block| block.last_op(ir)).for_each(|last| this.add_branch(ir, last));
        let mut next = 0;
        while let Some(&(value, is_live)) = this.values.get(next) {
            let made = || value.uses(ir).map(|it| this.made_by(ir, region, it)).collect::<Option<Values>>();
            match (!is_live).then(made).flatten() {
                Some(made) => made.into_iter().for_each(|made| this.link(made, next)),
                None => this.values[next].1 = true,
            }
            this.add_siblings(ir, value, next);
            next += 1;
        }
        this.spread();
        this
    }

    fn is_live(&self, value: Value) -> bool {
        self.numbers.get(&value).is_none_or(|&number| self.values[number].1)
    }

    fn number(&mut self, value: Value) -> usize {
        *self.numbers.entry(value).or_insert_with(|| {
            self.values.push((value, false));
            self.values.len() - 1
        })
    }

    fn link(&mut self, value: Value, needed: usize) {
        let number = self.number(value);
        self.needs.push((number, needed));
    }

    fn add_branch(&mut self, ir: &Ir, op: Op) {
        if op.successors(ir).all(|block| block.argument_count(ir) == 0) {
            return;
        }
        self.targets.extend(passed(ir, op).map(|(index, argument)| ((op, index), argument)));
        // An edge whose operands we cannot tell apart keeps all the arguments of its block.
        let mut ranges = op.interface::<BranchLike>(ir).into_iter().flat_map(|branch| branch.ranges(ir, op));
        for block in op.successors(ir) {
            if ranges.next().is_none_or(|range| range.len() != block.argument_count(ir)) {
                for argument in block.arguments(ir) {
                    let number = self.number(argument);
                    self.values[number].1 = true;
                }
            }
        }
    }

    /// The one value for whose sake a use is there, if there is one. The first result stands for its op.
    fn made_by(&self, ir: &Ir, region: Region, Use { op, index }: Use) -> Option<Value> {
        if op.successors(ir).len() != 0 {
            return self.targets.get(&(op, index)).copied();
        }
        let is_removable = op.regions(ir).len() == 0
            && !op.has(ir, Traits::TERMINATOR)
            && !op.has(ir, Traits::SYMBOL)
            && op.parent_region(ir) == Some(region)
            && !op.own_effects(ir).may_write();
        op.results(ir).next().filter(|_| is_removable)
    }

    /// Lets each other result of an op keep the first, which has this `number`.
    fn add_siblings(&mut self, ir: &Ir, value: Value, number: usize) {
        if let Definition::Result(op, 0) = value.definition(ir) {
            op.results(ir).skip(1).for_each(|other| self.link(other, number));
        }
    }

    /// Makes live all that the live values need.
    fn spread(&mut self) {
        self.needs.sort_unstable();
        let mut pending: Vec<usize> =
            (0..self.values.len()).filter(|&number| self.values[number].1).collect();
        while let Some(number) = pending.pop() {
            let first = self.needs.partition_point(|&(value, _)| value < number);
            for &(_, needed) in self.needs[first..].iter().take_while(|&&(value, _)| value == number) {
                if !std::mem::replace(&mut self.values[needed].1, true) {
                    pending.push(needed);
                }
            }
        }
    }

    fn dead_ops(&self, ir: &Ir) -> Vec<Op> {
        let dead = self.values.iter().filter(|&&(_, is_live)| !is_live);
        dead.filter_map(|&(value, _)| value.defining_op(ir).filter(|op| op.result_at(ir, 0) == value))
            .collect()
    }
}

//! Checks that the values which flow into, around and out of regions keep their types.

use unbraid_ir::mixed::{self, Mixed};
use unbraid_ir::{Attr, AttrKind, Block, Ir, Op, Region, Result, Type, TypedOp};

use super::{
    Condition, ExecuteRegion, For, Forall, If, InParallel, IndexSwitch, Parallel, Reduce, ReduceReturn,
    While, Yield,
};
use crate::checks::{counted, inside, note_at, same_types};

/// The block of `region`, and the `T` that ends it.
pub(crate) fn body<T: TypedOp>(ir: &Ir, op: Op, region: Region, name: &str) -> Result<(Block, Op)> {
    let block =
        region.entry(ir).ok_or_else(|| op.error(ir, format!("needs a block in its {name} region")))?;
    match block.last_op(ir).filter(|last| last.is::<T>(ir)) {
        Some(last) => Ok((block, last)),
        None => Err(op.error(ir, format!("needs its {name} region to end in `{}`", T::op_name().as_str(ir)))),
    }
}

/// Checks that the operands of `exit` from `first` on have the types `wanted`.
#[inline]
pub(crate) fn hands_on(
    ir: &Ir,
    op: Op,
    exit: Op,
    first: usize,
    wanted: (&str, impl ExactSizeIterator<Item = Type>),
) -> Result {
    same_types(ir, op, ("yielded value", exit.operand_types(ir).skip(first)), wanted)
        .map_err(|error| error.with_note(note_at(ir, exit, "the values are yielded here")))
}

/// Checks a region that takes nothing and yields the results of `op`.
pub(crate) fn branch<T: TypedOp>(ir: &Ir, op: Op, region: Region, name: &str) -> Result {
    let (block, exit) = body::<T>(ir, op, region, name)?;
    if block.argument_count(ir) != 0 {
        return Err(op.error(ir, format!("takes no arguments in its {name} region")));
    }
    hands_on(ir, op, exit, 0, ("result", op.result_types(ir)))
}

pub(super) fn if_op(ir: &Ir, op: If) -> Result {
    branch::<Yield>(ir, *op, op.then_region(ir), "`then`")?;
    match op.else_block(ir) {
        Some(_) => branch::<Yield>(ir, *op, op.else_region(ir), "`else`"),
        None if op.result_count(ir) == 0 => Ok(()),
        None => Err(op.error(ir, "has results, so it needs an `else` region")),
    }
}

pub(super) fn for_op(ir: &Ir, op: For) -> Result {
    let (block, exit) = body::<Yield>(ir, *op, op.region(ir), "body")?;
    let (counter, mut arguments) = (op.step(ir).ty(ir), block.argument_types(ir));
    if arguments.next() != Some(counter) {
        let counter = counter.display(ir);
        return Err(
            op.error(ir, format!("needs an induction variable of type `{counter}`, as its bounds have"))
        );
    }
    let results = || ("result", op.result_types(ir));
    same_types(ir, *op, ("initial value", op.operand_types(ir).skip(3)), results())?;
    same_types(ir, *op, ("carried argument", arguments), results())?;
    hands_on(ir, *op, exit, 0, results())
}

pub(super) fn while_op(ir: &Ir, op: While) -> Result {
    let (before, condition) = body::<Condition>(ir, *op, op.before(ir), "first")?;
    let (after, exit) = body::<Yield>(ir, *op, op.after(ir), "`do`")?;
    let (inits, results) = (|| ("initial value", op.operand_types(ir)), || ("result", op.result_types(ir)));
    same_types(ir, *op, ("first-region argument", before.argument_types(ir)), inits())?;
    hands_on(ir, *op, condition, 1, results())?;
    same_types(ir, *op, ("`do` argument", after.argument_types(ir)), results())?;
    hands_on(ir, *op, exit, 0, inits())
}

pub(super) fn index_switch(ir: &Ir, op: IndexSwitch) -> Result {
    let (cases, regions) = (op.cases(ir), op.regions(ir).skip(1));
    if cases.len() != regions.len() {
        let (cases, regions) = (counted(cases.len(), "case value"), counted(regions.len(), "case region"));
        return Err(op.error(ir, format!("has {cases} for {regions}")));
    }
    if let Some(value) = repeated(cases) {
        return Err(op.error(ir, format!("has two cases for {value}")));
    }
    branch::<Yield>(ir, *op, op.default_region(ir), "`default`")?;
    regions.into_iter().try_for_each(|region| branch::<Yield>(ir, *op, region, "`case`"))
}

/// A value that occurs twice.
pub(super) fn repeated(values: &[i64]) -> Option<i64> {
    if values.is_sorted_by(|a, b| a < b) {
        return None;
    }
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    sorted.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0])
}

pub(super) fn execute_region(ir: &Ir, op: ExecuteRegion) -> Result {
    let region = op.region(ir);
    let entry = region.entry(ir).ok_or_else(|| op.error(ir, "needs a block in its region"))?;
    if entry.argument_count(ir) != 0 {
        return Err(op.error(ir, "takes no arguments in its region"));
    }
    let mut exits =
        region.blocks(ir).filter_map(|block| block.last_op(ir)).filter(|last| last.is::<Yield>(ir));
    exits.try_for_each(|exit| hands_on(ir, *op, exit, 0, ("result", op.result_types(ir))))
}

pub(super) fn condition(ir: &Ir, op: Condition) -> Result {
    match op.parent_op(ir) {
        Some(parent) if parent.is::<While>(ir) => Ok(()),
        _ => Err(op.error(ir, "must be directly inside an `scf.while`")),
    }
}

pub(super) fn yield_op(ir: &Ir, op: Yield) -> Result {
    // An unknown parent may be an op that extends `scf`.
    match op.parent_op(ir).and_then(|parent| parent.name(ir).dialect()) {
        Some(dialect) if Some(dialect) != Yield::op_name().dialect() => {
            Err(op.error(ir, "must be directly inside an op of the `scf` dialect"))
        }
        _ => Ok(()),
    }
}

/// Checks that `block` takes `count` counters and then values of the types of the results of `op`, if `carries`.
pub(crate) fn counters(ir: &Ir, op: Op, block: Block, count: usize, carries: bool) -> Result {
    let arguments = block.argument_types(ir);
    if arguments.take(count).filter(|&ty| ty == Type::INDEX).count() != count {
        return Err(op.error(ir, format!("needs {} of type `index`", counted(count, "induction variable"))));
    }
    let carried = op.result_types(ir).take(if carries { usize::MAX } else { 0 });
    same_types(ir, op, ("carried argument", arguments.skip(count)), ("carried value", carried))
}

pub(super) fn parallel(ir: &Ir, op: Parallel) -> Result {
    let ((block, exit), steps) = (body::<Reduce>(ir, *op, op.region(ir), "body")?, op.steps(ir));
    if steps.is_empty() || (0..2).any(|bounds| op.operand_range(ir, bounds).len() != steps.len()) {
        return Err(op.error(ir, "needs two bounds and a step for each dimension, and at least one of those"));
    }
    if steps.iter().any(|&step| Mixed::Value(step).known(ir).is_some_and(|step| step <= 0)) {
        return Err(op.error(ir, "needs steps that are positive"));
    }
    counters(ir, *op, block, steps.len(), false)?;
    hands_on(ir, *op, exit, 0, ("result", op.result_types(ir)))
}

pub(super) fn reduce(ir: &Ir, op: Reduce) -> Result {
    inside::<Parallel>(ir, *op)?;
    if op.regions(ir).len() != op.operand_count(ir) {
        return Err(op.error(ir, "needs a region for each operand"));
    }
    for (region, ty) in op.regions(ir).zip(op.operand_types(ir)) {
        let (block, exit) = body::<ReduceReturn>(ir, *op, region, "reduction")?;
        same_types(
            ir,
            *op,
            ("reduction argument", block.argument_types(ir)),
            ("reduced value", [ty; 2].into_iter()),
        )?;
        hands_on(ir, *op, exit, 0, ("reduced value", [ty].into_iter()))?;
    }
    Ok(())
}

pub(super) fn forall(ir: &Ir, op: Forall) -> Result {
    let (block, _) = body::<InParallel>(ir, *op, op.region(ir), "body")?;
    let rank = op.static_steps(ir).len();
    let lists = [op.static_lower_bounds(ir), op.static_upper_bounds(ir), op.static_steps(ir)];
    for (group, (noun, statics)) in ["lower bound", "upper bound", "step"].into_iter().zip(lists).enumerate()
    {
        if statics.len() != rank {
            return Err(
                op.error(ir, format!("has {} for {}", counted(statics.len(), noun), counted(rank, "step")))
            );
        }
        mixed::check(noun, statics, op.operand_range(ir, group).len())?;
    }
    let mapping = op.mapping(ir).unwrap_or_default();
    let is_of_dialect =
        |attr: &Attr| matches!(attr.kind(ir), AttrKind::Opaque { .. } | AttrKind::Dialect { .. });
    // One more item may be a mask, which only its own dialect can tell from the others.
    if !mapping.is_empty() && !(rank..=rank + 1).contains(&mapping.len())
        || !mapping.iter().all(is_of_dialect)
    {
        return Err(op.error(ir, "needs a mapping that names a unit of a device for each dimension"));
    }
    counters(ir, *op, block, rank, true)
}

pub(super) fn in_parallel(ir: &Ir, op: InParallel) -> Result {
    let forall = inside::<Forall>(ir, *op)?;
    let block = op.region(ir).entry(ir).ok_or("needs a block in its region")?;
    for insert in block.ops(ir).filter(|insert| insert.name(ir).is_known()) {
        let Some(group) = insert.name(ir).operand_group("dest").filter(|_| insert.result_count(ir) == 0)
        else {
            return Err(
                insert.error(ir, "cannot be in `scf.forall.in_parallel`, since it inserts into no `dest`")
            );
        };
        let is_output = |index| {
            let dest = insert.operand(ir, index);
            dest.defining_op(ir).is_none() && dest.block(ir) == forall.region(ir).entry(ir)
        };
        if !insert.operand_range(ir, group).all(is_output) {
            return Err(insert.error(ir, "may insert only into a shared output of the `scf.forall`"));
        }
    }
    Ok(())
}

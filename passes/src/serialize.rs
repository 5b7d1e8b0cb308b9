//! Makes nests of `scf.for` of the parallel loops, which then run their iterations in row-major order.

use unbraid_dialects::scf::{self, Range};
use unbraid_dialects::shapes::value_of;
use unbraid_ir::{Block, Build, Edit, InsertPoint, Ir, Op, Result, Value, Values};
use unbraid_patterns::Rewriter;
use unbraid_pipeline::{PassInfo, PassState};

/// `--scf-forall-to-for`.
pub const SCF_FORALL_TO_FOR: PassInfo =
    PassInfo::new("scf-forall-to-for", "Makes a nest of scf.for of each scf.forall", |_| {
        Ok(Box::new(|ir: &mut Ir, root: Op, state: &mut PassState<'_>| {
            each_forall(ir, root, state, |rw, op| forall_to_loops(rw, op).map(drop))
        }))
    });

/// `--scf-forall-to-parallel`.
pub const SCF_FORALL_TO_PARALLEL: PassInfo =
    PassInfo::new("scf-forall-to-parallel", "Makes an scf.parallel of each scf.forall", |_| {
        Ok(Box::new(|ir: &mut Ir, root: Op, state: &mut PassState<'_>| {
            each_forall(ir, root, state, to_parallel)
        }))
    });

fn each_forall(
    ir: &mut Ir,
    root: Op,
    state: &mut PassState<'_>,
    rewrite: fn(&mut Rewriter<'_>, scf::Forall) -> Result,
) -> Result {
    let loops: Vec<scf::Forall> = root.walk(ir).skip(1).filter_map(|op| op.cast(ir)).collect();
    loops.iter().try_for_each(|op| check_buffers(ir, **op).map_err(|reason| op.error(ir, reason)))?;
    state.count("loops rewritten", loops.len() as u64);
    loops.into_iter().try_for_each(|op| rewrite(&mut Rewriter::before(ir, *op), op))
}

/// Checks that `op`, if it is an `scf.forall`, fills no tensors.
pub(crate) fn check_buffers(ir: &Ir, op: Op) -> Result {
    match op.cast::<scf::Forall>(ir) {
        Some(op) if op.result_count(ir) != 0 || op.inserts(ir).first_op(ir).is_some() => {
            Err("is not lowered, since it fills tensors; bufferize it first".into())
        }
        _ => Ok(()),
    }
}

/// The lower bounds, the upper bounds and the steps. A grid with no dimensions gets one of one index.
fn grid(rw: &mut Rewriter<'_>, ranges: &[Range]) -> Result<[Values; 3]> {
    let mut lists = <[Values; 3]>::default();
    for range in ranges.iter().chain(ranges.is_empty().then_some(&Range::new(0, 1, 1))) {
        for (list, bound) in lists.iter_mut().zip([range.lower, range.upper, range.step]) {
            list.push(value_of(rw, bound)?);
        }
    }
    Ok(lists)
}

/// Moves the ops of `block` before `before`, and returns the one that ended it.
fn unwrap(rw: &mut Rewriter<'_>, block: Block, before: Op, arguments: &[Value]) -> Result<Op> {
    let end = end_of(rw, block)?;
    rw.inline_block(block, InsertPoint::Before(before), arguments);
    Ok(end)
}

fn end_of(ir: &Ir, block: Block) -> Result<Op> {
    block.last_op(ir).ok_or("a block is empty".into())
}

/// Replaces `op` with loops around its `body` that carry `inits`, and returns them from the outermost on.
fn nest(
    rw: &mut Rewriter<'_>,
    op: Op,
    ranges: &[Range],
    inits: Values,
    body: Block,
) -> Result<Vec<scf::For>> {
    let ([lower, upper, steps], mut loops) = (grid(rw, ranges)?, Vec::new());
    let (mut carried, mut exit) = (inits, op);
    for ((lower, upper), step) in lower.into_iter().zip(upper).zip(steps) {
        rw.set_insertion_point(InsertPoint::Before(exit));
        let inner =
            scf::For::over(rw, lower, upper, step, &carried, |_, _, same| Ok(Values::from_slice(same)))?;
        if exit != op {
            let results: Values = inner.results(rw);
            rw.set_operands(exit, &results);
        }
        (carried, exit) = (inner.iter_args(rw), end_of(rw, inner.body(rw))?);
        loops.push(inner);
    }
    let counters: Values = loops[..ranges.len()].iter().map(|each| each.induction_var(rw)).collect();
    let end = unwrap(rw, body, exit, &counters)?;
    for (index, total) in carried.iter_mut().enumerate() {
        let block = end.region(rw, index).entry(rw).ok_or("a reduction is empty")?;
        let combined = unwrap(rw, block, exit, &[*total, end.operand(rw, index)])?;
        *total = combined.operand(rw, 0);
        rw.erase_op(combined);
    }
    rw.set_operands(exit, &carried);
    rw.erase_op(end);
    let attributes = op.attributes(rw);
    rw.set_attributes(loops[loops.len() - 1], attributes);
    rw.replace_op(op, loops[0]).map(|()| loops)
}

pub(crate) fn parallel_to_loops(rw: &mut Rewriter<'_>, op: scf::Parallel) -> Result<Vec<scf::For>> {
    nest(rw, *op, &op.ranges(rw), op.init_vals(rw), op.body(rw))
}

pub(crate) fn forall_to_loops(rw: &mut Rewriter<'_>, op: scf::Forall) -> Result<Vec<scf::For>> {
    check_buffers(rw, *op)?;
    nest(rw, *op, &op.ranges(rw), Values::new(), op.body(rw))
}

fn to_parallel(rw: &mut Rewriter<'_>, op: scf::Forall) -> Result {
    let (ranges, body, attributes) = (op.ranges(rw), op.body(rw), op.attributes(rw));
    let [lower, upper, steps] = grid(rw, &ranges)?;
    let new = scf::Parallel::over(rw, &lower, &upper, &steps, |_, _| Ok(()))?;
    let end = unwrap(rw, body, end_of(rw, new.body(rw))?, &new.induction_vars(rw)[..ranges.len()])?;
    let mapping = op.property(rw, "mapping");
    rw.set_attributes(new, attributes);
    rw.set_attribute(new, "mapping", mapping);
    rw.erase_op(end);
    rw.replace_op(op, new)
}

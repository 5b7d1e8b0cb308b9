//! The grids of `scf.parallel` and `scf.forall`: building them, reading them, and dropping needless dimensions.

use smallvec::SmallVec;
use unbraid_ir::mixed::{self, Mixed, MixedList};
use unbraid_ir::{
    Block, BlockPoint, Build, Edit, InsertPoint, Ir, Op, Replacement, Result, Type, Value, Values,
};
use unbraid_patterns::Rewriter;

use super::build::{Types, fill, types_of};
use super::canonicalize::{check_order_is_kept, keep_arguments, terminator};
use super::{Forall, InParallel, Parallel, Reduce, ReduceReturn, block_of, verify};
use crate::shapes::value_of;

/// One dimension of a grid: from `lower` up to but not including `upper`, by a positive `step`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    /// The first index.
    pub lower: Mixed,
    /// The limit.
    pub upper: Mixed,
    /// The distance between indices.
    pub step: Mixed,
}

pub(crate) fn trips(lower: i128, upper: i128, step: i128) -> Option<u64> {
    let distance = upper.checked_sub(lower)?.max(0).unsigned_abs();
    (step > 0).then(|| distance.div_ceil(step.unsigned_abs()))?.try_into().ok()
}

impl Range {
    /// The range with these bounds and this step.
    pub fn new(lower: impl Into<Mixed>, upper: impl Into<Mixed>, step: impl Into<Mixed>) -> Self {
        Self { lower: lower.into(), upper: upper.into(), step: step.into() }
    }

    /// How many indices it has, if that is a constant.
    pub fn trip_count(self, ir: &Ir) -> Option<u64> {
        if self.lower == self.upper {
            return Some(0);
        }
        trips(self.lower.known(ir)?.into(), self.upper.known(ir)?.into(), self.step.known(ir)?.into())
    }
}

fn zip([lower, upper, steps]: [MixedList; 3]) -> Vec<Range> {
    lower
        .into_iter()
        .zip(upper)
        .zip(steps)
        .map(|((lower, upper), step)| Range { lower, upper, step })
        .collect()
}

/// The lower bounds, the upper bounds and the steps, each as an op stores them.
fn unzip(ranges: &[Range]) -> [(mixed::Statics, Values); 3] {
    let parts: [fn(&Range) -> Mixed; 3] = [|it| it.lower, |it| it.upper, |it| it.step];
    parts.map(|part| mixed::split(&ranges.iter().map(part).collect::<MixedList>()))
}

/// The accessors panic if the region has no block, which the verifier rules out.
impl Parallel {
    /// Builds a loop with no results. `body` gets the counters. If it fails, nothing is left behind.
    pub fn over<B: Build>(
        b: &mut B,
        lower_bounds: &[Value],
        upper_bounds: &[Value],
        steps: &[Value],
        body: impl FnOnce(&mut B, &[Value]) -> Result,
    ) -> Result<Self> {
        let body = |b: &mut B, counters: &[Value]| body(b, counters).map(|()| Values::new());
        Self::reducing(b, [lower_bounds, upper_bounds, steps], &[], body, |_, _, old, _| Ok(old))
    }

    /// As [`over`](Self::over), where `grid` is its three lists, and `body` returns a value for each of `inits`.
    /// `combine` is called once for each, with its position and two values to make one of.
    pub fn reducing<B: Build, R: Replacement>(
        b: &mut B,
        grid: [&[Value]; 3],
        inits: &[Value],
        body: impl FnOnce(&mut B, &[Value]) -> Result<R>,
        mut combine: impl FnMut(&mut B, usize, Value, Value) -> Result<Value>,
    ) -> Result<Self> {
        b.transaction(|b| {
            let op = Self::build(b, grid[0], grid[1], grid[2], inits)?;
            fill(b, op.region(b), &vec![Type::INDEX; grid[2].len()], body, |b, values| {
                let reduce = Reduce::build(b, values, values.len())?;
                for (index, ty) in types_of(b, values).into_iter().enumerate() {
                    let combine = |b: &mut B, pair: &[Value]| combine(b, index, pair[0], pair[1]);
                    fill(b, reduce.region(b, index), &[ty; 2], combine, |b, one| {
                        ReduceReturn::build(b, one[0])
                    })?;
                }
                verify::reduce(b, reduce)
            })?;
            verify::parallel(b, op).map(|()| op)
        })
    }

    /// The block that runs for each point.
    pub fn body(self, ir: &Ir) -> Block {
        block_of(ir, self.region(ir))
    }

    /// The counters, as the body sees them.
    pub fn induction_vars(self, ir: &Ir) -> Values {
        self.body(ir).arguments(ir).collect()
    }

    /// The range of each counter.
    pub fn ranges(self, ir: &Ir) -> Vec<Range> {
        let lists = [self.lower_bounds(ir), self.upper_bounds(ir), self.steps(ir)];
        zip(lists.map(|list| list.into_iter().map(Mixed::Value).collect()))
    }
}

/// The accessors panic if the region has no block, which the verifier rules out.
impl Forall {
    /// Builds a loop over `ranges`. `body` gets the counters and the shared `outputs`. The ops that insert into
    /// those go into [`inserts`](Self::inserts) afterwards. If `body` fails, nothing is left behind.
    pub fn over<B: Build>(
        b: &mut B,
        ranges: &[Range],
        outputs: &[Value],
        body: impl FnOnce(&mut B, &[Value], &[Value]) -> Result,
    ) -> Result<Self> {
        b.transaction(|b| {
            let [lower, upper, steps] = unzip(ranges);
            let op = Self::build(b, &lower.1, &upper.1, &steps.1, &lower.0, &upper.0, &steps.0, outputs)?;
            let types: Types = ranges.iter().map(|_| Type::INDEX).chain(types_of(b, outputs)).collect();
            let body = |b: &mut B, arguments: &[Value]| {
                body(b, &arguments[..ranges.len()], &arguments[ranges.len()..]).map(|()| Values::new())
            };
            fill(b, op.region(b), &types, body, |b, _| InParallel::empty(b))?;
            Ok(op)
        })
    }

    /// The block that runs for each point.
    pub fn body(self, ir: &Ir) -> Block {
        block_of(ir, self.region(ir))
    }

    /// The counters, as the body sees them.
    pub fn induction_vars(self, ir: &Ir) -> Values {
        self.body(ir).arguments(ir).take(self.static_steps(ir).len()).collect()
    }

    /// The outputs, as the body sees them.
    #[doc(alias = "getRegionOutArgs")]
    pub fn shared_outputs(self, ir: &Ir) -> Values {
        self.body(ir).arguments(ir).skip(self.static_steps(ir).len()).collect()
    }

    /// The block of its [`InParallel`].
    pub fn inserts(self, ir: &Ir) -> Block {
        block_of(ir, terminator(ir, self.body(ir)).region(ir, 0))
    }

    /// The range of each counter.
    pub fn ranges(self, ir: &Ir) -> Vec<Range> {
        zip([
            mixed::join(self.static_lower_bounds(ir), self.lower_bounds(ir)),
            mixed::join(self.static_upper_bounds(ir), self.upper_bounds(ir)),
            mixed::join(self.static_steps(ir), self.steps(ir)),
        ])
    }
}

impl InParallel {
    /// Builds the op with a block that holds nothing yet.
    pub fn empty(b: &mut impl Build) -> Result<Self> {
        let op = Self::build(b)?;
        b.create_block(BlockPoint::End(op.region(b)), &[]);
        Ok(op)
    }
}

/// Replaces each counter in `body` that has one value, drops it, and returns the ranges of the others.
fn drop_single_trips(rw: &mut Rewriter<'_>, body: Block, ranges: &[Range]) -> Result<Vec<Range>> {
    let mut keep = SmallVec::<[bool; 8]>::from_elem(true, body.argument_count(rw));
    for (index, range) in ranges.iter().enumerate() {
        if range.trip_count(rw) == Some(1) {
            let (counter, only) = (body.argument(rw, index), value_of(rw, range.lower)?);
            rw.replace_all_uses_with(counter, only);
            keep[index] = false;
        }
    }
    if keep.contains(&false) {
        keep_arguments(rw, body, &keep);
    }
    Ok(ranges.iter().zip(keep).filter_map(|(&range, keep)| keep.then_some(range)).collect())
}

/// Moves the ops of `body` before `op`, and returns the one that ended it.
fn unwrap(rw: &mut Rewriter<'_>, op: Op, body: Block, arguments: &[Value]) -> Result<Op> {
    check_order_is_kept(rw, op, body)?;
    let end = terminator(rw, body);
    rw.inline_block(body, InsertPoint::Before(op), arguments);
    Ok(end)
}

pub(super) fn shrink_parallel(rw: &mut Rewriter<'_>, op: Parallel) -> Result {
    let (old, body, mut results) = (op.ranges(rw), op.body(rw), op.init_vals(rw));
    if old.iter().any(|range| range.trip_count(rw) == Some(0)) {
        return rw.replace_op(op, results);
    }
    let ranges = drop_single_trips(rw, body, &old)?;
    if ranges.len() == old.len() {
        return Err("each dimension may have several indices".into());
    }
    if !ranges.is_empty() {
        unzip(&ranges)
            .iter()
            .enumerate()
            .for_each(|(group, list)| rw.set_operand_group(op, group, 0, &list.1));
        return Ok(());
    }
    let reduce = unwrap(rw, *op, body, &[])?;
    for (index, result) in results.iter_mut().enumerate() {
        let (block, pair) = (block_of(rw, reduce.region(rw, index)), [*result, reduce.operand(rw, index)]);
        let end = unwrap(rw, *op, block, &pair)?;
        *result = end.operand(rw, 0);
        rw.erase_op(end);
    }
    rw.erase_op(reduce);
    rw.replace_op(op, results)
}

/// A mapping names a unit of a device for each dimension, so with one the dimensions stay.
pub(super) fn shrink_forall(rw: &mut Rewriter<'_>, op: Forall) -> Result {
    let (old, body) = (op.ranges(rw), op.body(rw));
    if old.iter().any(|range| range.trip_count(rw) == Some(0)) {
        return rw.replace_op(op, op.outputs(rw));
    }
    let fold = |it: &Range| Range::new(it.lower.folded(rw), it.upper.folded(rw), it.step.folded(rw));
    let mut ranges: Vec<Range> = old.iter().map(fold).collect();
    let runs_once = ranges.iter().all(|range| range.trip_count(rw) == Some(1));
    if op.mapping(rw).is_none_or(<[_]>::is_empty) && (!runs_once || op.inserts(rw).first_op(rw).is_none()) {
        ranges = drop_single_trips(rw, body, &ranges)?;
        if runs_once {
            let outputs = op.outputs(rw);
            let end = unwrap(rw, *op, body, &outputs)?;
            rw.erase_op(end);
            return rw.replace_op(op, outputs);
        }
    }
    if ranges == old {
        return Err("nothing more is known of its ranges".into());
    }
    let [lower, upper, steps] = unzip(&ranges);
    [&lower, &upper, &steps]
        .iter()
        .enumerate()
        .for_each(|(group, list)| rw.set_operand_group(op, group, 0, &list.1));
    op.set_static_lower_bounds(rw, &lower.0);
    op.set_static_upper_bounds(rw, &upper.0);
    op.set_static_steps(rw, &steps.0);
    Ok(())
}

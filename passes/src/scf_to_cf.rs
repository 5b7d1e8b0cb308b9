//! Lowers structured control flow to branches.
//!
//! Ops are lowered from the outside in and from the top down. Each splits off the part of its block that
//! comes before it and moves its own blocks out by one level, so no op or block is moved twice: the time
//! is linear for a long row of ops as for a deep nest of them.

use unbraid_dialects::{arith, cf, scf};
use unbraid_ir::{
    Attr, AttrKind, Block, BlockPoint, Build, Diagnostic, Edit, InsertPoint, Ir, NamedAttr, Op, OpName,
    Region, Result, Severity, Traits, Type, TypedOp, Value, Values,
};
use unbraid_patterns::{PatternSet, Rewriter};
use unbraid_pipeline::{PassInfo, PassOption, PassState};

use crate::serialize::{check_buffers, forall_to_loops, parallel_to_loops};

/// `--convert-scf-to-cf`.
pub const CONVERT_SCF_TO_CF: PassInfo =
    PassInfo::new("convert-scf-to-cf", "Lowers scf ops to branches", |setup| {
        setup.option::<bool>("allow-pattern-rollback")?;
        Ok(Box::new(run))
    })
    .with_options(&[PassOption::new(
        "allow-pattern-rollback",
        "true",
        "No effect: this pass never has to undo",
    )]);

type Lowering = fn(&mut Rewriter<'_>, Op) -> Result;

macro_rules! lowerings {
    ($($op:ident $name:literal $lower:ident;)*) => {
        /// Adds the patterns of `--convert-scf-to-cf`, which make ops of `arith` and `cf`.
        ///
        /// They decline inside an op whose regions must stay single blocks.
        #[doc(alias = "populateSCFToControlFlowConversionPatterns")]
        pub fn populate_scf_to_cf_patterns(patterns: &mut PatternSet) {
            $(patterns.add($name, |rw: &mut Rewriter<'_>, op: scf::$op| {
                check_room(rw, *op)?;
                $lower(rw, op)
            });)*
        }

        #[inline]
        fn lowering(name: OpName) -> Option<Lowering> {
            $(if name == scf::$op::op_name() {
                return Some(|rw, op| $lower(rw, scf::$op::from_op_unchecked(op)));
            })*
            None
        }
    };
}

lowerings! {
    If "scf-if-to-cf" lower_if;
    For "scf-for-to-cf" lower_for;
    While "scf-while-to-cf" lower_while;
    IndexSwitch "scf-index-switch-to-cf" lower_index_switch;
    ExecuteRegion "scf-execute-region-to-cf" lower_execute_region;
    Parallel "scf-parallel-to-cf" lower_parallel;
    Forall "scf-forall-to-cf" lower_forall;
}

fn run(ir: &mut Ir, root: Op, state: &mut PassState<'_>) -> Result {
    let outcomes = match root.separate_bodies(ir) {
        Some(bodies) => {
            ir.for_each_isolated(&bodies, state.workers(), &|ir, body, _| lower_or_warn(ir, body))
        }
        None => vec![lower_or_warn(ir, root)],
    };
    for outcome in outcomes {
        let (lowered, warnings) = outcome?;
        warnings.into_iter().for_each(|warning| state.emit(warning));
        state.count("ops lowered", lowered);
    }
    Ok(())
}

fn lower_or_warn(ir: &mut Ir, root: Op) -> Result<(u64, Vec<Diagnostic>)> {
    let mut warnings = Vec::new();
    let lowered = lower_each(ir, root, &mut |ir, op| {
        let Err(reason) = check_room(ir, op).and_then(|()| check_buffers(ir, op)) else { return true };
        // An scf op around it has been reported.
        if op.parent_op(ir).is_none_or(|parent| lowering(parent.name(ir)).is_none()) {
            warnings.push(op.error(ir, reason).with_severity(Severity::Warning));
        }
        false
    })?;
    Ok((lowered, warnings))
}

/// Lowers the ops in `root` that `select` accepts when their turn comes, and counts them.
pub(crate) fn lower_each(ir: &mut Ir, root: Op, select: &mut dyn FnMut(&Ir, Op) -> bool) -> Result<u64> {
    let blocks = root.regions(ir).flat_map(|region| region.blocks(ir));
    let holders: Vec<Op> =
        blocks.flat_map(|block| block.ops(ir)).filter(|op| op.regions(ir).len() != 0).collect();
    let (mut ops, mut lowered) = (Vec::new(), 0);
    // One function at a time, so that its ops are still in the cache when they are lowered.
    for holder in holders {
        for op in holder.walk(ir) {
            if op.regions(ir).len() != 0 {
                ops.extend(lowering(op.name(ir)).map(|lower| (op, lower)));
            }
            op.prefetch(ir);
        }
        for (op, lower) in ops.drain(..) {
            if select(ir, op) && check_buffers(ir, op).is_ok() {
                lower(&mut Rewriter::before(ir, op), op)?;
                lowered += 1;
            }
        }
    }
    Ok(lowered)
}

/// Checks that the region around `op` can hold more blocks. That of an op which no dialect declares can if it has
/// several already, or is the body of a function.
pub(crate) fn check_room(ir: &Ir, op: Op) -> Result {
    let parent = op.parent_op(ir).ok_or("is not lowered, since it is in no region")?;
    let has_several = || op.parent_region(ir).is_some_and(|region| region.only_block(ir).is_none());
    let reason = match parent.name(ir) {
        name if name.has(Traits::SINGLE_BLOCK) => "holds only one block",
        name if name.is_known() || has_several() || parent.property(ir, "function_type").is_some() => {
            return Ok(());
        }
        _ => "may have to stay one block: no dialect declares that op",
    };
    Err(format!("is not lowered, since a region of `{}` {reason}", parent.name(ir).as_str(ir)).into())
}

/// The two halves of the block of a structured op, between which its own blocks go.
#[derive(Clone, Copy)]
struct Gap {
    /// All that comes before the op. It has no terminator yet.
    head: Block,
    /// The op and all that follows it.
    tail: Block,
}

impl Gap {
    /// Splits the block at `op`, and leaves the insertion point at the end of the head.
    fn open(rw: &mut Rewriter<'_>, op: Op) -> Self {
        let head = rw.split_block_front(InsertPoint::Before(op));
        rw.set_insertion_point(InsertPoint::End(head));
        Self { head, tail: InsertPoint::Before(op).block(rw) }
    }

    /// Moves the blocks of `region` into the gap, and returns the first, or the tail if there is none.
    fn fill(self, rw: &mut Rewriter<'_>, region: Region) -> Block {
        let entry = region.entry(rw).unwrap_or(self.tail);
        rw.inline_region(region, BlockPoint::Before(self.tail));
        entry
    }

    /// As [`fill`](Self::fill), where each `scf.yield` becomes a branch to the tail.
    fn fill_with_arm(self, rw: &mut Rewriter<'_>, region: Region) -> Result<Block> {
        let mut next = region.entry(rw);
        while let Some(block) = next {
            next = block.next(rw);
            if let Ok(exit) = terminator::<scf::Yield>(rw, block) {
                let values = exit.operands(rw);
                replace_terminator(rw, *exit, |rw| cf::Br::build(rw, self.tail, &values))?;
            }
        }
        Ok(self.fill(rw, region))
    }

    /// Replaces `op` with arguments of the tail.
    fn join(self, rw: &mut Rewriter<'_>, op: Op) -> Result {
        let (location, mut arguments) = (op.location(rw), Values::new());
        for index in 0..op.result_count(rw) {
            let ty = op.result_at(rw, index).ty(rw);
            arguments.push(rw.add_argument(self.tail, ty, location));
        }
        rw.replace_op(op, arguments)
    }
}

fn terminator<T: TypedOp>(ir: &Ir, block: Block) -> Result<T> {
    block.last_op(ir).and_then(|op| op.cast(ir)).ok_or("a region does not end as it must".into())
}

fn replace_terminator<T>(
    rw: &mut Rewriter<'_>,
    old: Op,
    build: impl FnOnce(&mut Rewriter<'_>) -> Result<T>,
) -> Result<T> {
    let new = rw.at(InsertPoint::Before(old), build)?;
    rw.erase_op(old);
    Ok(new)
}

fn lower_if(rw: &mut Rewriter<'_>, op: scf::If) -> Result {
    let gap = Gap::open(rw, *op);
    let then_block = gap.fill_with_arm(rw, op.then_region(rw))?;
    let else_block = gap.fill_with_arm(rw, op.else_region(rw))?;
    let condition = op.condition(rw);
    cf::CondBr::build(rw, condition, then_block, &[], else_block, &[])?;
    gap.join(rw, *op)
}

fn lower_execute_region(rw: &mut Rewriter<'_>, op: scf::ExecuteRegion) -> Result {
    let gap = Gap::open(rw, *op);
    let entry = gap.fill_with_arm(rw, op.region(rw))?;
    cf::Br::build(rw, entry, &[])?;
    gap.join(rw, *op)
}

fn lower_index_switch(rw: &mut Rewriter<'_>, op: scf::IndexSwitch) -> Result {
    let gap = Gap::open(rw, *op);
    let mut cases = Vec::new();
    for index in 0..op.cases(rw).len() {
        let (value, region) = (op.cases(rw)[index].into(), op.region(rw, 1 + index));
        cases.push(cf::Case { value, dest: gap.fill_with_arm(rw, region)?, operands: Values::new() });
    }
    let (arg, default) = (op.arg(rw), op.default_region(rw));
    let default = gap.fill_with_arm(rw, default)?;
    let flag = arith::IndexCast::build(rw, Type::I64, arg)?.result(rw);
    cf::Switch::build(rw, flag, default, &[], &cases)?;
    gap.join(rw, *op)
}

fn lower_for(rw: &mut Rewriter<'_>, op: scf::For) -> Result {
    let (body, counter, carried) = (op.body(rw), op.induction_var(rw), op.iter_args(rw));
    let exit = terminator::<scf::Yield>(rw, body)?;
    let gap = Gap::open(rw, *op);
    gap.fill(rw, op.region(rw));
    let header = rw.split_block_front(InsertPoint::Start(body));
    let with_counter =
        |counter: Value, rest: Values| -> Values { [counter].into_iter().chain(rest).collect() };

    let start = with_counter(op.lower_bound(rw), op.init_args(rw));
    rw.at(InsertPoint::End(gap.head), |rw| cf::Br::build(rw, header, &start))?;

    rw.set_insertion_point(InsertPoint::End(header));
    let below = if op.unsigned_cmp(rw) { arith::CmpIPredicate::Ult } else { arith::CmpIPredicate::Slt };
    let (bound, step) = (op.upper_bound(rw), op.step(rw));
    let more = arith::CmpI::build(rw, below, counter, bound)?.result(rw);
    cf::CondBr::build(rw, more, body, &[], gap.tail, &[])?;

    let latch = replace_terminator(rw, *exit, |rw| {
        let next = with_counter(arith::AddI::build(rw, counter, step)?.result(rw), exit.operands(rw));
        cf::Br::build(rw, header, &next)
    })?;
    keep_loop_hints(rw, *op, *latch);
    rw.replace_op(op, carried)
}

fn lower_parallel(rw: &mut Rewriter<'_>, op: scf::Parallel) -> Result {
    parallel_to_loops(rw, op)?.into_iter().try_for_each(|each| lower_for(rw, each))
}

fn lower_forall(rw: &mut Rewriter<'_>, op: scf::Forall) -> Result {
    forall_to_loops(rw, op)?.into_iter().try_for_each(|each| lower_for(rw, each))
}

fn lower_while(rw: &mut Rewriter<'_>, op: scf::While) -> Result {
    let (before, after) = (op.before_body(rw), op.after_body(rw));
    let (test, exit) = (terminator::<scf::Condition>(rw, before)?, terminator::<scf::Yield>(rw, after)?);
    let (condition, results, inits) = (test.condition(rw), test.args(rw), op.inits(rw));
    let again = exit.operands(rw);
    let is_do_while = after.first_op(rw) == Some(*exit) && after.arguments(rw).eq(again.iter().copied());

    let gap = Gap::open(rw, *op);
    cf::Br::build(rw, before, &inits)?;
    gap.fill(rw, op.before(rw));
    let body = if is_do_while { before } else { gap.fill(rw, op.after(rw)) };
    let branch =
        replace_terminator(rw, *test, |rw| cf::CondBr::build(rw, condition, body, &results, gap.tail, &[]))?;
    let latch = match is_do_while {
        true => *branch,
        false => *replace_terminator(rw, *exit, |rw| cf::Br::build(rw, before, &again))?,
    };
    keep_loop_hints(rw, *op, latch);
    rw.replace_op(op, results)
}

/// Copies a loop's attributes of the LLVM dialect, such as `#llvm.loop_annotation`, to its back edge.
fn keep_loop_hints(rw: &mut Rewriter<'_>, op: Op, latch: Op) {
    let Some(entries) = op.attributes(rw).and_then(|all| all.as_dictionary(rw)) else { return };
    let is_hint = |entry: &&NamedAttr| match entry.value.kind(rw) {
        AttrKind::Opaque { body, .. } => body.dialect() == "llvm",
        AttrKind::Dialect { name, .. } => name.dialect().as_str() == "llvm",
        _ => false,
    };
    let hints: Vec<_> = entries.iter().filter(is_hint).copied().collect();
    let hints = Attr::new(rw, AttrKind::Dictionary(&hints));
    rw.set_attributes(latch, Some(hints));
}

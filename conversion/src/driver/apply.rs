//! Running one pattern, and finding out what it made or changed.

use smallvec::SmallVec;
use unbraid_ir::builtin::UnrealizedConversionCast;
use unbraid_ir::{Change, Checkpoint, Cursor, Edit, InsertPoint, Ir, Location, Op, OpName, Result, Value};
use unbraid_patterns::{FoldOutcome, Pattern, Rewriter};

use super::Driver;
use crate::operands::{OperandBuffer, Scope};
use crate::pattern::{Code, FOLD, PatternId};
use crate::plan::Verdict;
use crate::rewriter::{Active, State};
use crate::{ConversionPatternRewriter, Operands, Structure};

impl Driver<'_> {
    /// A rewriter just before `op`, for asking about it or for edits that are no pattern's.
    #[inline(always)]
    pub(super) fn idle(&mut self, op: Op) -> ConversionPatternRewriter<'_> {
        self.rewriter(op, Location::UNKNOWN, Active::idle(self.setup))
    }

    #[inline(always)]
    fn rewriter<'r>(
        &'r mut self,
        op: Op,
        location: Location,
        active: Active<'r>,
    ) -> ConversionPatternRewriter<'r> {
        let Self { ir, setup, cx, loans, state, search } = self;
        let cursor = Cursor::new(InsertPoint::Before(op), location);
        ConversionPatternRewriter { ir, cursor, setup, cx, loans, state, active, search }
    }

    /// Runs `pattern` on `op`, and if it succeeds adds to `products`. Otherwise the caller rolls back.
    #[inline(always)]
    pub(super) fn apply(&mut self, op: Op, pattern: PatternId, checkpoint: &Checkpoint) -> Result {
        let (name, location, setup) = (op.name(self.ir), op.location(self.ir), self.setup);
        let (first_touched, mut buffer) =
            (self.state.touched.len(), self.search.operands.take().unwrap_or_default());
        self.search.running = Some((pattern, name, location));
        let rw = &mut self.rewriter(op, location, Active::new(setup, pattern));
        let outcome = match &setup.pattern(pattern).code {
            Code::Convert(rewrite) => {
                with_operands(rw, op, &mut buffer, |rw, operands| rewrite(rw, op, operands))
            }
            Code::Rename(rename) => {
                with_operands(rw, op, &mut buffer, |rw, operands| rw.run_rename(op, rename, operands))
            }
            Code::Structural => run_structural(rw, op, checkpoint),
            Code::Fold => run_fold(rw, op, checkpoint),
            Code::Rewrite(pattern) => run_rewrite_pattern(rw, op, pattern, checkpoint),
        };
        let outcome = outcome.and_then(|()| self.collect_products(op, name, first_touched, checkpoint));
        if let (Ok(()), Some(authors)) = (&outcome, &mut self.search.authors) {
            let changed = self.state.touched[first_touched..].iter().copied().chain([op]);
            authors.0.extend(changed.chain(self.ir.inserted_since(checkpoint)).map(|op| (op, pattern)));
        }
        self.state.touched.truncate(first_touched);
        (self.search.operands, self.search.running) = (Some(buffer), None);
        outcome
    }

    /// Does all that `pattern` would if it is a rename that cannot fail and leaves nothing more to make legal.
    /// That takes no checkpoint, no adaptor and no search.
    #[inline(always)]
    pub(super) fn rename_directly(&mut self, op: Op, pattern: PatternId) -> bool {
        let (Code::Rename(rename), true) =
            (&self.setup.pattern(pattern).code, self.state.plans.is_plain_rename[pattern as usize])
        else {
            return false;
        };
        self.search.running = Some((pattern, op.name(self.ir), op.location(self.ir)));
        let is_done = self.idle(op).rename_directly(op, rename);
        self.search.running = None;
        if let Some(authors) = self.search.authors.as_mut().filter(|_| is_done) {
            authors.0.push((op, pattern));
        }
        is_done
    }

    #[inline(always)]
    pub(super) fn folds_ahead(&mut self, op: Op) -> bool {
        let plan = self.plan_of(op);
        plan.folds_ahead && self.verdict(op, plan) != Verdict::Legal
    }

    /// Folds `op` away, unless that makes a constant which could not be converted, and adds the constants to `made`.
    #[inline(always)]
    pub(super) fn fold_ahead(&mut self, op: Op, made: &mut Vec<Op>) -> bool {
        self.open_step();
        let (first, checkpoint) = (made.len(), self.ir.checkpoint());
        let mut is_done = Rewriter::before(self.ir, op).fold(op) == FoldOutcome::Replaced;
        if is_done {
            made.extend(self.ir.inserted_since(&checkpoint));
            is_done = made[first..].iter().all(|&constant| {
                let plan = self.plan_of(constant);
                self.state.plans[plan].has_specific_pattern(self.setup)
                    || self.verdict(constant, plan) == Verdict::Legal
            });
        }
        if is_done {
            self.ir.commit(checkpoint)
        } else {
            self.ir.rollback(checkpoint)
        }
        self.search.last_kept = FOLD;
        self.close_step();
        is_done
    }

    /// Lists the new ops, then the changed ones, then `root`, which was a `name`, but leaves out those whose
    /// kind is legal. It fails if nothing has changed.
    #[inline(always)]
    fn collect_products(
        &mut self,
        root: Op,
        name: OpName,
        first_touched: usize,
        checkpoint: &Checkpoint,
    ) -> Result {
        let (ir, products) = (&*self.ir, &mut self.search.products);
        let State { plans, touched, mapping, .. } = &mut *self.state;
        let kind = root.is_live(ir).then(|| root.name(ir));
        if kind == Some(name) && !has_changed(ir, checkpoint, !mapping.requests.is_empty()) {
            return Err("it reported success, but changed nothing".into());
        }
        let mut add = |op, name| {
            if plans.find(self.setup, self.cx, name).verdict != Some(Verdict::Legal) {
                products.push(op);
            }
        };
        for op in ir.inserted_since(checkpoint) {
            add(op, op.name(ir));
        }
        for &op in touched[first_touched..].iter().filter(|&&op| op != root && op.is_live(ir)) {
            add(op, op.name(ir));
        }
        if let Some(kind) = kind {
            add(root, kind);
        }
        Ok(())
    }
}

#[inline(always)]
fn with_operands<'a>(
    rw: &mut ConversionPatternRewriter<'a>,
    op: Op,
    buffer: &mut OperandBuffer,
    rewrite: impl FnOnce(&mut ConversionPatternRewriter<'a>, Operands<'_>) -> Result,
) -> Result {
    rw.gather_operands(op, buffer)?;
    let scope = Scope { buffer, cx: rw.cx, converter: rw.active.converter };
    rewrite(rw, Operands::new(&scope))
}

#[inline(never)]
fn run_structural(rw: &mut ConversionPatternRewriter<'_>, op: Op, checkpoint: &Checkpoint) -> Result {
    let plan = rw.plan_of(op);
    let structure = rw.state.plans[plan].rules.structure.ok_or("the op has no structure")?;
    if structure == Structure::Retype {
        rw.active = Active::idle(rw.setup);
    }
    rw.convert_structure(op, structure)?;
    if rw.ir.changed_since(checkpoint) {
        if structure == Structure::Retype { rw.check_retyped(op) } else { Ok(()) }
    } else if rw.is_structure_converted(op, structure) {
        Err("its types are converted, but the target's rule for it or its dialect makes it illegal".into())
    } else {
        Err("its operands cannot be converted to the types that its successors take".into())
    }
}

#[inline(never)]
fn run_fold(rw: &mut ConversionPatternRewriter<'_>, op: Op, checkpoint: &Checkpoint) -> Result {
    if Rewriter::new(rw.ir, rw.cursor).fold(op) == FoldOutcome::Unchanged {
        return Err("the op does not fold".into());
    }
    absorb_rewrite(rw, checkpoint)
}

#[inline(never)]
fn run_rewrite_pattern(
    rw: &mut ConversionPatternRewriter<'_>,
    op: Op,
    pattern: &Pattern,
    checkpoint: &Checkpoint,
) -> Result {
    pattern
        .match_and_rewrite(&mut Rewriter::new(rw.ir, rw.cursor).bridging_types().with_loans(rw.loans), op)?;
    absorb_rewrite(rw, checkpoint)
}

/// Tells the value mapping what a pattern did that knows nothing of it.
fn absorb_rewrite(rw: &mut ConversionPatternRewriter<'_>, checkpoint: &Checkpoint) -> Result {
    let mut replacements = SmallVec::<[(Value, Value); 4]>::new();
    let (mut modified, mut casts) = (SmallVec::<[Op; 8]>::new(), SmallVec::<[Op; 2]>::new());
    rw.ir.for_each_change(checkpoint, |change| match change {
        Change::ValueReplaced { from, to } => replacements.push((from, to)),
        Change::OpModified(op) => modified.push(op),
        Change::OpInserted(op) if op.is::<UnrealizedConversionCast>(rw.ir) => casts.push(op),
        _ => {}
    });
    let new_values: rustc_hash::FxHashSet<Value> = replacements.iter().map(|&(_, to)| to).collect();
    replacements.into_iter().for_each(|(from, to)| rw.state.mapping.forward(from, to));
    for op in modified {
        if !op.operands(rw).any(|operand| new_values.contains(&operand)) {
            rw.touch(op);
        }
    }
    // A cast that bridges a replacement of another type becomes an entry of the mapping.
    for cast in casts {
        if cast.result_count(rw) == 1 && new_values.contains(&cast.result(rw)) {
            let inputs: SmallVec<[Value; 1]> = cast.operands(rw).collect();
            rw.replace_op(cast, &inputs[..])?;
        }
    }
    Ok(())
}

/// Placeholders for the operands are in the journal too, but are no change.
#[inline(never)]
fn has_changed(ir: &Ir, checkpoint: &Checkpoint, has_placeholders: bool) -> bool {
    if !has_placeholders {
        return ir.changed_since(checkpoint);
    }
    let mut has_changed = false;
    ir.for_each_change(checkpoint, |_| has_changed = true);
    has_changed
}

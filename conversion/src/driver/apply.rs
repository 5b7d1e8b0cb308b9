//! Running one pattern, and finding out what it made or changed.

use smallvec::SmallVec;
use unbraid_ir::builtin::UnrealizedConversionCast;
use unbraid_ir::{Change, Checkpoint, Cursor, Edit, InsertPoint, Ir, Op, OpName, Result, Value};
use unbraid_patterns::{FoldOutcome, Pattern, Rewriter};

use super::State;
use crate::operands::Scope;
use crate::pattern::{Code, PatternId};
use crate::plan::Verdict;
use crate::rewriter::Active;
use crate::{ConversionPatternRewriter, Operands, Structure};

impl ConversionPatternRewriter<'_> {
    /// Runs `pattern` on `op`, and if it succeeds adds to `products`. Otherwise the caller rolls back.
    #[inline(always)]
    pub(super) fn apply(&mut self, op: Op, pattern: PatternId, checkpoint: &Checkpoint) -> Result {
        let (name, location, first_touched) = (op.name(self), op.location(self), self.state.touched.len());
        self.state.running = Some((pattern, name, location));
        self.cursor = Cursor::new(InsertPoint::Before(op), location);
        self.active = Active::new(self.conversion, pattern);

        let outcome = match &self.conversion.patterns[pattern as usize].code {
            Code::Convert(rewrite) => self.with_operands(op, |this, operands| rewrite(this, op, operands)),
            Code::Rename(rename) => {
                self.with_operands(op, |this, operands| this.run_rename(op, rename, operands))
            }
            Code::Structural => self.run_structural(op, checkpoint),
            Code::Fold => self.run_fold(op, checkpoint),
            Code::Rewrite(pattern) => self.run_rewrite_pattern(op, pattern, checkpoint),
        };
        let outcome = outcome.and_then(|()| self.collect_products(op, name, first_touched, checkpoint));
        self.state.touched.truncate(first_touched);
        self.active = Active::idle(self.conversion);
        self.state.running = None;
        outcome
    }

    #[inline(always)]
    fn with_operands(&mut self, op: Op, rewrite: impl FnOnce(&mut Self, Operands<'_>) -> Result) -> Result {
        let mut buffer = self.state.operands.take().unwrap_or_default();
        let outcome = self.gather_operands(op, &mut buffer).and_then(|()| {
            let scope = Scope { buffer: &buffer, cx: self.cx, converter: self.active.converter };
            rewrite(self, Operands::new(&scope))
        });
        self.state.operands = Some(buffer);
        outcome
    }

    #[inline(never)]
    fn run_structural(&mut self, op: Op, checkpoint: &Checkpoint) -> Result {
        let plan = self.plan_of(op);
        let structure = self.state.plans[plan].rules.structure.ok_or("the op has no structure")?;
        if structure == Structure::Retype {
            self.active = Active::idle(self.conversion);
        }
        self.convert_structure(op, structure)?;
        if self.ir.changed_since(checkpoint) {
            Ok(())
        } else if self.is_structure_converted(op, structure) {
            Err("its types are converted, but the target's rule for it or its dialect makes it illegal"
                .into())
        } else {
            Err("its operands cannot be converted to the types that its successors take".into())
        }
    }

    #[inline(never)]
    fn run_fold(&mut self, op: Op, checkpoint: &Checkpoint) -> Result {
        if Rewriter::new(self.ir, self.cursor).fold(op) == FoldOutcome::Unchanged {
            return Err("the op does not fold".into());
        }
        self.absorb_rewrite(checkpoint)
    }

    #[inline(never)]
    fn run_rewrite_pattern(&mut self, op: Op, pattern: &Pattern, checkpoint: &Checkpoint) -> Result {
        pattern.match_and_rewrite(&mut Rewriter::new(self.ir, self.cursor).bridging_types(), op)?;
        self.absorb_rewrite(checkpoint)
    }

    /// Tells the value mapping what a pattern did that knows nothing of it.
    fn absorb_rewrite(&mut self, checkpoint: &Checkpoint) -> Result {
        let mut replacements = SmallVec::<[(Value, Value); 4]>::new();
        let (mut modified, mut casts) = (SmallVec::<[Op; 8]>::new(), SmallVec::<[Op; 2]>::new());
        self.ir.for_each_change(checkpoint, |change| match change {
            Change::ValueReplaced { from, to } => replacements.push((from, to)),
            Change::OpModified(op) => modified.push(op),
            Change::OpInserted(op) if op.is::<UnrealizedConversionCast>(self.ir) => casts.push(op),
            _ => {}
        });
        let new_values: rustc_hash::FxHashSet<Value> = replacements.iter().map(|&(_, to)| to).collect();
        replacements.into_iter().for_each(|(from, to)| self.state.mapping.forward(from, to));
        for op in modified {
            if !op.operands(self).any(|operand| new_values.contains(&operand)) {
                self.touch(op);
            }
        }
        // A cast that bridges a replacement of another type becomes an entry of the mapping.
        for cast in casts {
            if cast.result_count(self) == 1 && new_values.contains(&cast.result(self)) {
                let inputs: SmallVec<[Value; 1]> = cast.operands(self).collect();
                self.replace_op(cast, &inputs[..])?;
            }
        }
        Ok(())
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
        let (ir, State { plans, products, touched, mapping, .. }) = (&*self.ir, &mut *self.state);
        let kind = root.is_live(ir).then(|| root.name(ir));
        if kind == Some(name) && !has_changed(ir, checkpoint, !mapping.requests.is_empty()) {
            return Err("it reported success, but changed nothing".into());
        }
        let mut add = |op, name| {
            if plans.find(self.conversion, self.cx, name).verdict != Some(Verdict::Legal) {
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

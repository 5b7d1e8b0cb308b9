//! The aids for hunting a bad rewrite. They stand around the code that runs without them, and never replace it.

use unbraid_ir::driving::verify_alone;
use unbraid_ir::interfaces::{CallLike, SymbolUser};
use unbraid_ir::{Ir, Op, Result, Traits, verify};
use unbraid_patterns::Transcript;

use super::Driver;
use crate::pattern::PatternId;
use crate::setup::Setup;
use crate::{NextRewrite, Outcome};

/// What became of an op that was not legal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Done,
    Failed,
    /// The limit on rewrites keeps it as it is.
    HeldBack,
}

#[derive(Default)]
pub(super) struct Watch<'a> {
    pub(super) log: Option<&'a mut dyn FnMut(&str)>,
    pub(super) limit: Option<u64>,
    transcript: Transcript,
}

impl Watch<'_> {
    #[inline(always)]
    pub(super) fn is_on(&self) -> bool {
        self.log.is_some() || self.limit.is_some()
    }

    /// Makes one rewrite of `op`, and counts it.
    #[inline(always)]
    pub(super) fn step(
        &mut self,
        driver: &mut Driver<'_>,
        op: Op,
        outcome: &mut Outcome,
        mut rewrite: impl FnMut(&mut Driver<'_>) -> bool,
    ) -> Step {
        if self.is_on() {
            return self.observe(driver, op, outcome, &mut rewrite);
        }
        let is_done = rewrite(driver);
        outcome.converted += usize::from(is_done);
        if is_done { Step::Done } else { Step::Failed }
    }

    #[cold]
    fn observe(
        &mut self,
        driver: &mut Driver<'_>,
        op: Op,
        outcome: &mut Outcome,
        rewrite: &mut dyn FnMut(&mut Driver<'_>) -> bool,
    ) -> Step {
        let is_spent = self.limit.is_some_and(|limit| outcome.converted as u64 >= limit);
        let is_held = is_spent && !must_agree(driver.ir, op);
        if is_held && outcome.stopped_before.is_some() {
            return Step::HeldBack;
        }
        let (name, location) = (op.name(driver.ir), op.location(driver.ir));
        if self.log.is_some() {
            self.transcript.offer(driver.ir, op);
        }
        let (mark, checkpoint) = (driver.state.mapping.mark(), driver.ir.checkpoint());
        if !rewrite(driver) {
            driver.ir.commit(checkpoint);
            return Step::Failed;
        }
        let pattern = &driver.setup.pattern(driver.search.last_kept).info.name;
        if is_held {
            outcome.stopped_before = Some(NextRewrite { pattern: pattern.clone(), op: name, location });
            driver.ir.rollback(checkpoint);
            driver.state.mapping.rollback(mark);
            return Step::HeldBack;
        }
        outcome.converted += usize::from(!is_spent);
        if let Some(log) = self.log.as_mut().filter(|_| !is_spent) {
            let head = format!("rewrite {}: {pattern}", outcome.converted);
            log(&self.transcript.entry(driver.ir, &checkpoint, &head));
        }
        driver.ir.commit(checkpoint);
        Step::Done
    }
}

/// Whether leaving `op` as it is, while others are converted, may make the IR invalid.
fn must_agree(ir: &Ir, op: Op) -> bool {
    op.regions(ir).len() != 0
        || op.has(ir, Traits::TERMINATOR)
        || op.has(ir, Traits::SYMBOL)
        || op.interface::<SymbolUser>(ir).is_some()
        || op.interface::<CallLike>(ir).is_some()
}

/// Which pattern made or changed each op, oldest first.
#[derive(Default)]
pub(super) struct Authors(pub(super) Vec<(Op, PatternId)>);

impl Authors {
    /// Verifies `root`, and names the pattern behind a fault.
    pub(super) fn verify(&self, ir: &Ir, setup: &Setup, root: Op) -> Result {
        let Err(fault) = verify(ir, root) else { return Ok(()) };
        let is_at_fault = |op: Op| {
            let named = op.error(ir, "");
            named.position() == fault.position() && fault.message().starts_with(named.message())
        };
        let has_same_fault = |op: Op| verify_alone(ir, op).is_err_and(|own| own.message() == fault.message());
        let feeds_fault = |op: Op| op.results(ir).flat_map(|result| result.users(ir)).any(is_at_fault);
        let author = |test: &dyn Fn(Op) -> bool| self.0.iter().rfind(|&&(op, _)| op.is_live(ir) && test(op));
        let found = author(&|op| is_at_fault(op) && has_same_fault(op))
            .or_else(|| author(&is_at_fault))
            .or_else(|| author(&feeds_fault));
        let note = match found {
            Some(&(_, pattern)) => {
                format!("pattern `{}` left the IR invalid", setup.pattern(pattern).info.name)
            }
            None => "no pattern changed this op, so it may have to be converted too".to_owned(),
        };
        Err(fault.with_note(note))
    }
}

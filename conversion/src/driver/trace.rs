//! A `tracing` span for each op and for each pattern tried on it, in every build.
//!
//! Whether anyone listens is asked once for a run. If nobody does, a trace is an empty pointer.

use tracing::field::Empty;
use tracing::{Level, Span, debug, debug_span};
use unbraid_ir::{Ir, Op};

const TARGET: &str = "unbraid_conversion";

pub(super) fn is_enabled() -> bool {
    tracing::enabled!(target: TARGET, Level::DEBUG)
}

struct Spans {
    op: Span,
    pattern: Span,
}

/// The spans of one op that is being made legal.
#[derive(Default)]
pub(super) struct Trace(Option<Box<Spans>>);

impl Trace {
    #[cold]
    pub(super) fn start_op(ir: &Ir, op: Op, parent: &Self) -> Self {
        let at = op.location(ir).position(ir).map(tracing::field::display);
        let name = op.name(ir).as_str(ir);
        let op =
            parent.in_pattern(|| debug_span!(target: TARGET, "legalize", op = name, at, outcome = Empty));
        Self(Some(Box::new(Spans { op, pattern: Span::none() })))
    }

    #[inline(always)]
    pub(super) fn start_pattern<'n>(&mut self, name: impl FnOnce() -> &'n str) {
        if let Some(spans) = &mut self.0 {
            spans.start_pattern(name());
        }
    }

    #[inline(always)]
    pub(super) fn in_pattern<R>(&self, run: impl FnOnce() -> R) -> R {
        let _entered = self.0.as_ref().map(|spans| spans.pattern.enter());
        run()
    }

    #[inline(always)]
    pub(super) fn end_pattern(&mut self, failure: Option<&str>) {
        if let Some(spans) = &mut self.0 {
            spans.end_pattern(failure);
        }
    }

    #[inline(always)]
    pub(super) fn end_op(&mut self, is_legal: bool) {
        if let Some(spans) = self.0.take() {
            spans.end_op(is_legal);
        }
    }
}

impl Spans {
    #[cold]
    fn start_pattern(&mut self, name: &str) {
        self.pattern =
            debug_span!(target: TARGET, parent: &self.op, "pattern", name, outcome = Empty, reason = Empty);
    }

    #[cold]
    fn end_pattern(&mut self, reason: Option<&str>) {
        let outcome = if reason.is_none() { "applied" } else { "failed" };
        let span = std::mem::replace(&mut self.pattern, Span::none());
        debug!(target: TARGET, parent: &span, reason, "{outcome}");
        span.record("outcome", outcome).record("reason", reason);
    }

    #[cold]
    fn end_op(&self, is_legal: bool) {
        let outcome = if is_legal { "legal" } else { "not legal" };
        debug!(target: TARGET, parent: &self.op, "{outcome}");
        self.op.record("outcome", outcome);
    }
}

//! One run of a pipeline.
//!
//! Each op of a nested pipeline keeps its own messages, and they are handed on in the order of the ops. A
//! failure on one op stops no other. So nothing that comes out depends on which thread was faster.

use std::convert::Infallible;
use std::sync::atomic::AtomicU64;
use std::time::Instant;

use unbraid_ir::{Diagnostic, Ir, Op, Result, Severity, Traits, Workers, verify, verify_on};

use crate::metrics::Meter;
use crate::pipeline::{Scheduled, Step, Work};
use crate::threads::Threads;
use crate::{Analyses, Message, PassManager, PassState, Pipeline};

/// What a run tells. That of an op waits until it is the op's turn, and is dropped if the op is run again.
enum Event<'a> {
    Message(Message),
    Counted(&'a Meter, Vec<(String, u64)>),
}

type Report<'r, 'a> = &'r mut dyn FnMut(Event<'a>);

/// What running something did to its op.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Unchanged,
    MaybeChanged,
    /// The error has been reported.
    Failed,
}

pub(crate) fn run(manager: &PassManager, ir: &mut Ir, op: Op, report: &mut dyn FnMut(Message)) -> Result {
    assert!(
        *ir.context() == manager.cx,
        "a `PassManager` runs only on IR of the context that it was made with"
    );
    let mut first_error = None;
    let mut report = |message: Message| {
        if first_error.is_none() {
            first_error = message.as_error().cloned();
        }
        report(message);
    };
    // Such as the parser's warnings. Left here, they would be taken for the first pass's on one thread only.
    ir.take_emitted().into_iter().for_each(|diagnostic| report(Message::Diagnostic(diagnostic)));
    match manager.check_root(op.name(ir)) {
        Ok(()) => {
            // A limit counts rewrites in the order of the ops, which threads would not keep.
            let threads = manager.switches.rewrite_limit.is_none().then_some(&manager.threads);
            let run = Run { manager, rewrites: &AtomicU64::new(0), threads };
            run.pipeline(manager, ir, op, &mut |event| match event {
                Event::Message(message) => report(message),
                Event::Counted(meter, counted) => meter.add_statistics(counted),
            });
        }
        Err(error) => report(Message::Diagnostic(error)),
    }
    first_error.map_or(Ok(()), Err)
}

#[derive(Clone, Copy)]
struct Run<'a> {
    manager: &'a PassManager,
    rewrites: &'a AtomicU64,
    /// Absent while they are busy with the ops of an outer pipeline.
    threads: Option<&'a Threads>,
}

impl<'a> Run<'a> {
    fn pipeline(&self, pipeline: &'a Pipeline, ir: &mut Ir, op: Op, report: Report<'_, 'a>) -> Outcome {
        let mut analyses = Analyses::new(op);
        let mut outcome = Outcome::Unchanged;
        for step in &pipeline.steps {
            let start = self.manager.timing.then(Instant::now);
            outcome = outcome.max(match &step.work {
                Work::Pass(pass) => self.pass(step, pass, ir, op, &mut analyses, report),
                Work::Nested(nested) => self.nested(nested, ir, op, &mut analyses, report),
            });
            if let Some(start) = start {
                step.meter.add_time(start.elapsed());
            }
            if outcome == Outcome::Failed {
                break;
            }
        }
        outcome
    }

    fn pass(
        &self,
        step: &'a Step,
        scheduled: &Scheduled,
        ir: &mut Ir,
        op: Op,
        analyses: &mut Analyses,
        report: Report<'_, 'a>,
    ) -> Outcome {
        let (manager, name) = (self.manager, &*scheduled.name);
        let _span = tracing::info_span!("pass", name).entered();
        let tell = &mut |message| report(Event::Message(message));
        let mut state = PassState {
            switches: &manager.switches,
            analyses,
            messages: Vec::new(),
            statistics: manager.statistics.then(Vec::new),
            rewrites: self.rewrites,
            threads: self.threads,
        };
        manager.instrumentations.iter().for_each(|one| one.before_pass(name, ir, op, &mut state));
        let mut failed = state.flush(tell);

        let result = scheduled.pass.run(ir, op, &mut state);
        ir.take_emitted().into_iter().for_each(|diagnostic| state.emit(diagnostic));
        let changed = state.analyses.invalidate();
        failed |= state.flush(tell);
        let result =
            result.and_then(|()| self.verify(ir, op, changed && !failed, || format!("pass `{name}`")));
        if let Err(error) = result {
            state.emit(error.with_severity(Severity::Error).at(ir, op.location(ir)));
        }
        failed |= state.flush(tell);

        for one in manager.instrumentations.iter().rev() {
            if failed {
                one.after_failure(name, ir, op, &mut state);
            } else {
                one.after_pass(name, ir, op, &mut state);
            }
        }
        failed |= state.flush(tell);
        if let Some(counted) = state.statistics {
            report(Event::Counted(&step.meter, counted));
        }
        match (failed, changed) {
            (true, _) => Outcome::Failed,
            (false, true) => Outcome::MaybeChanged,
            (false, false) => Outcome::Unchanged,
        }
    }

    fn nested(
        &self,
        nested: &'a Pipeline,
        ir: &mut Ir,
        parent: Op,
        analyses: &mut Analyses,
        report: Report<'_, 'a>,
    ) -> Outcome {
        let blocks = parent.regions(ir).flat_map(|region| region.blocks(ir));
        let ops: Vec<Op> =
            blocks.flat_map(|block| block.ops(ir)).filter(|&op| nested.selects(ir, op)).collect();
        // Ops that cannot run side by side leave the threads to what runs inside them.
        let is_shared = ops.len() > 1 && ops.iter().all(|op| op.has(ir, Traits::ISOLATED));
        let inner = Run { threads: self.threads.filter(|_| !is_shared), ..*self };
        let is_wanted = |threads: &&Threads| matches!(threads, Threads::Own { .. }) || parent.is_large(ir);
        let workers =
            self.threads.filter(|_| is_shared).filter(is_wanted).map(|threads| threads as &dyn Workers);
        let work = |ir: &mut Ir, op, _| {
            let mut events = Vec::new();
            (inner.pipeline(nested, ir, op, &mut |event| events.push(event)), events)
        };
        let results = if nested.uses_symbols() {
            let workers = workers.filter(|_| parent.separate_bodies(ir).is_some());
            let Ok(results) =
                ir.for_each_body(&ops, workers, &|ir, op, at| Ok::<_, Infallible>(work(ir, op, at)));
            results
        } else {
            ir.for_each_isolated(&ops, workers, &work)
        };
        let mut outcome = Outcome::Unchanged;
        for (one, events) in results {
            outcome = outcome.max(one);
            events.into_iter().for_each(&mut *report);
        }
        if outcome == Outcome::MaybeChanged {
            analyses.invalidate();
            // Only from out here can the uses of symbols be checked against their definitions.
            if let Err(error) = self.verify(ir, parent, true, || format!("`{nested}`")) {
                report(Event::Message(Message::Diagnostic(error)));
                return Outcome::Failed;
            }
        }
        outcome
    }

    fn verify(&self, ir: &Ir, op: Op, changed: bool, culprit: impl FnOnce() -> String) -> Result {
        if !(changed && self.manager.verify_each) {
            return Ok(());
        }
        self.threads
            .map_or_else(|| verify(ir, op), |threads| verify_on(ir, op, threads))
            .map_err(|error: Diagnostic| error.with_note(format!("{} left the IR invalid", culprit())))
    }
}

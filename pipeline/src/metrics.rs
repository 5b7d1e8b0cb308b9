//! The time and the statistics of each step of a pipeline, summed over all ops and all runs.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::Pipeline;
use crate::pipeline::Work;

/// What was measured of one pass, or of one nested pipeline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Metrics {
    /// The name of the pass, or `'func.func' Pipeline`.
    pub name: String,
    /// How many nested pipelines are around it.
    pub depth: usize,
    /// Its wall time, with the verification after it. Passes that ran side by side share the wall time of
    /// their pipeline in proportion to their work.
    pub time: Duration,
    /// What it [counted](crate::PassState::count), sorted by name.
    pub statistics: Vec<(String, u64)>,
}

#[derive(Default)]
pub(crate) struct Meter {
    /// Summed over threads.
    nanoseconds: AtomicU64,
    statistics: Mutex<BTreeMap<String, u64>>,
}

impl Meter {
    pub(crate) fn add_time(&self, time: Duration) {
        self.nanoseconds.fetch_add(time.as_nanos() as u64, Ordering::Relaxed);
    }

    pub(crate) fn add_statistics(&self, counted: Vec<(String, u64)>) {
        let mut statistics = self.statistics.lock().unwrap_or_else(PoisonError::into_inner);
        for (name, amount) in counted {
            *statistics.entry(name).or_default() += amount;
        }
    }

    fn time(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds.load(Ordering::Relaxed))
    }
}

/// Appends a row for each step of `pipeline`, which took `wall` in all.
pub(crate) fn collect(pipeline: &Pipeline, depth: usize, wall: Duration, rows: &mut Vec<Metrics>) {
    let work: Duration = pipeline.steps.iter().map(|step| step.meter.time()).sum();
    let share = if work > wall { wall.div_duration_f64(work) } else { 1.0 };
    for step in &pipeline.steps {
        let time = step.meter.time().mul_f64(share);
        let counted = step.meter.statistics.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let row = |name| Metrics { name, depth, time, statistics: counted.into_iter().collect() };
        match &step.work {
            Work::Pass(pass) => rows.push(row(pass.name.clone())),
            Work::Nested(nested) => {
                rows.push(row(format!("'{}' Pipeline", nested.anchor_name())));
                collect(nested, depth + 1, time, rows);
            }
        }
    }
}

//! `cargo bench`: the throughput of rewriting, converting, optimizing, building, parsing and printing.

#![forbid(unsafe_code)]

mod conversion;
#[cfg(feature = "import")]
mod loading;
mod middle_end;
mod rewriting;
mod text;
#[path = "../workloads/mod.rs"]
mod workloads;

use std::time::Duration;

use criterion::{BatchSize, Criterion, Throughput};
use unbraid::ir::builtin::Module;
use unbraid::prelude::*;

/// Small where a benchmark is only run once, as a test.
const OPS: usize = if cfg!(debug_assertions) { 2_000 } else { 100_000 };

const OPS_PER_FUNCTION: usize = 500;

/// Times `work` on a fresh module from `input`, which has `elements` of whatever is counted.
fn measure<T>(
    criterion: &mut Criterion,
    (group, name): (&str, &str),
    elements: usize,
    input: impl Fn() -> (Ir, Module),
    mut work: impl FnMut(&mut Ir, Module) -> T,
) {
    criterion.benchmark_group(group).throughput(Throughput::Elements(elements as u64)).bench_function(
        name,
        |b| {
            b.iter_batched_ref(&input, |(ir, module)| work(ir, *module), BatchSize::PerIteration);
        },
    );
}

fn parse(cx: &Context, text: &str) -> (Ir, Module) {
    let mut ir = Ir::new(cx);
    let module = unbraid::ir::text::parse(&mut ir, "workload", text).expect("the workload parses");
    (ir, module)
}

fn context() -> Context {
    Context::with_registry(unbraid::dialects::registry())
}

fn op_count((ir, module): (Ir, Module)) -> usize {
    module.walk(&ir).count()
}

fn main() {
    let quick = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(500));
    let criterion = &mut quick.measurement_time(Duration::from_secs(3)).configure_from_args();
    rewriting::benchmarks(criterion);
    conversion::benchmarks(criterion);
    middle_end::benchmarks(criterion);
    text::benchmarks(criterion);
    #[cfg(feature = "import")]
    loading::benchmarks(criterion);
    criterion.final_summary();
}

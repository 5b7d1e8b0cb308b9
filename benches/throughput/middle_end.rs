//! Each pass of the middle end on each shape of module, at two sizes. A linear pass has one throughput at both.

use criterion::Criterion;
use unbraid::pipeline::PassManager;

use crate::workloads::locals::SHAPES;
use crate::{OPS, context, measure, op_count, parse};

const PASSES: [&str; 7] = [
    "sroa,mem2reg",
    "inline",
    "sccp",
    "remove-dead-values",
    "loop-invariant-code-motion",
    "symbol-dce",
    "optimize",
];

pub(crate) fn benchmarks(criterion: &mut Criterion) {
    let cx = context();
    for (shape, write) in SHAPES {
        for size in [OPS / 10, OPS] {
            let text = write(size);
            let input = || parse(&cx, &text);
            let ops = op_count(input());
            for pass in PASSES {
                let mut manager = PassManager::new(&cx);
                manager.verify_each(false).threads(1);
                manager
                    .parse(&unbraid::passes::registry(), &format!("builtin.module({pass})"))
                    .expect("it is a pass");
                let run = |ir: &mut _, module| manager.run(ir, module).expect("the pass succeeds");
                measure(criterion, (pass, &format!("{shape}, {size}")), ops, input, run);
            }
        }
    }
}

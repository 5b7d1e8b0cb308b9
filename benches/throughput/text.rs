//! Building, parsing, verifying and printing. Throughput is in ops.

use criterion::Criterion;
use unbraid::ir::builtin::Module;
use unbraid::prelude::*;

use crate::workloads::{self, Program};
use crate::{OPS, OPS_PER_FUNCTION, context, measure, op_count, parse};

pub(crate) fn benchmarks(criterion: &mut Criterion) {
    let empty = || {
        let mut ir = Ir::new(&context());
        let module = Module::new(&mut ir);
        (ir, module)
    };
    let program = Program::new(OPS, OPS / OPS_PER_FUNCTION, 50);
    let build = |ir: &mut Ir, _| program.build(ir).expect("the workload builds");
    measure(criterion, ("ir", "build"), program.op_count(), empty, build);

    let custom = workloads::control_flow(OPS);
    let input = || parse(&context(), &custom);
    let ops = op_count(input());
    measure(criterion, ("ir", "verify"), ops, input, |ir, module| {
        unbraid::ir::verify(ir, module).expect("it is valid")
    });

    for (form, generic) in [("custom", false), ("generic", true)] {
        let print = |ir: &mut Ir, module: Module| {
            module.display(ir).generic(generic).assume_verified(true).to_string()
        };
        let (mut ir, module) = input();
        let text = print(&mut ir, module);
        measure(criterion, ("print", form), ops, input, print);
        measure(criterion, ("parse", form), ops, empty, |ir, _| parse(ir, &text));
    }
}

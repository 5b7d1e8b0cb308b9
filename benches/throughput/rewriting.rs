//! The greedy and walk drivers. Throughput is in input ops, except where the name says rewrites.

use criterion::Criterion;
use unbraid::ir::OpName;
use unbraid::patterns::{GreedyDriver, PatternSet, Root, WalkDriver};

use crate::workloads::{self, Program, many_rules, plain_driver, three_patterns, three_rules};
use crate::{OPS, OPS_PER_FUNCTION, context, measure, op_count, parse};

pub(crate) fn benchmarks(criterion: &mut Criterion) {
    let cx = context();
    let [dense, sparse] = [50, 2].map(|percent| Program::new(OPS, OPS / OPS_PER_FUNCTION, percent));
    let build = |program: &Program| program.build(&cx).expect("the workload builds");

    // Spread over all shipped ops, so that most are for ops that the input does not have, as in a real compiler.
    let mut many = three_patterns(true);
    let kinds: Vec<OpName> = cx.registry().dialects().flat_map(|dialect| dialect.ops()).collect();
    for (number, &kind) in (many.patterns().len()..500).zip(kinds.iter().cycle()) {
        many.add_for(Root::Op(kind), format!("never-{number}"), |rw, op| match op.attributes(rw) {
            Some(_) => Err("is marked".into()),
            None => Err("is not marked".into()),
        });
    }
    let (three, many) = (three_patterns(true).freeze(), many.freeze());

    let (mut ir, module) = build(&dense);
    let rewrites = plain_driver(&three).run(&mut ir, module).rewrites() as usize;
    for (name, program, patterns, elements) in [
        ("dense", &dense, &three, dense.op_count()),
        ("dense, in rewrites", &dense, &three, rewrites),
        ("sparse", &sparse, &three, sparse.op_count()),
        ("500 patterns", &dense, &many, dense.op_count()),
    ] {
        let run =
            |ir: &mut _, module| plain_driver(patterns).run(ir, module).into_result().expect("it converges");
        measure(criterion, ("greedy", name), elements, || build(program), run);
    }

    let for_many = Program::for_many_rules(OPS, OPS / OPS_PER_FUNCTION);
    for (name, program, set) in
        [("three rules", &dense, three_rules()), ("500 rules", &for_many, many_rules())]
    {
        let set = set.freeze();
        let run =
            |ir: &mut _, module| GreedyDriver::new(&set).run(ir, module).into_result().expect("it converges");
        measure(criterion, ("greedy", name), program.op_count(), || build(program), run);
    }

    let walk = |ir: &mut _, module| WalkDriver::new(&three).run(ir, module);
    measure(criterion, ("walk", "dense"), dense.op_count(), || build(&dense), walk);

    let (text, patterns) =
        (workloads::arithmetic(OPS, OPS / OPS_PER_FUNCTION), PatternSet::canonicalization(&cx).freeze());
    let (input, run) =
        (|| parse(&cx, &text), |ir: &mut _, module| GreedyDriver::new(&patterns).run(ir, module));
    measure(criterion, ("greedy", "canonicalize"), op_count(input()), input, run);
}

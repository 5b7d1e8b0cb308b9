//! Conversion, with and without atomicity, and what it costs to undo one. Throughput is in input ops.

use criterion::Criterion;
use unbraid::conversion::Conversion;
use unbraid::dialects::{arith, llvm, tuple};
use unbraid::ir::builtin::Module;
use unbraid::pipeline::PassManager;
use unbraid::prelude::*;
use unbraid::typeconv::{OneToNTypeConverter, TypeConverter};

use crate::workloads::{self, Program};
use crate::{OPS, OPS_PER_FUNCTION, context, measure, op_count, parse};

/// Makes a new op for each old one.
fn one_to_one() -> Conversion {
    let mut conversion = Conversion::new(TypeConverter::identity());
    conversion.illegal_op::<arith::AddI>().illegal_op::<arith::MulI>().legal_dialect::<llvm::Dialect>();
    conversion.pattern("add", |rw, op: arith::AddI, operands| {
        let new = llvm::Add::build(rw, operands.lhs.one()?, operands.rhs.one()?)?;
        rw.replace_op(op, new)
    });
    conversion.pattern("mul", |rw, op: arith::MulI, operands| {
        let new = llvm::Mul::build(rw, operands.lhs.one()?, operands.rhs.one()?)?;
        rw.replace_op(op, new)
    });
    conversion
}

/// Does the same in place.
fn renaming() -> Conversion {
    let mut conversion = Conversion::new(TypeConverter::identity());
    conversion.illegal_op::<arith::AddI>().illegal_op::<arith::MulI>().legal_dialect::<llvm::Dialect>();
    conversion.rename::<arith::AddI, llvm::Add>("add", |_, _, _| Ok(()));
    conversion.rename::<arith::MulI, llvm::Mul>("mul", |_, _, _| Ok(()));
    conversion
}

/// Splits tuples through functions and calls.
fn one_to_n() -> Conversion {
    let mut conversion = Conversion::new(OneToNTypeConverter::new().aggregate_matching(
        |cx, ty| ty.as_tuple(cx).map(<[Type]>::to_vec),
        |b, _, fields| Ok(tuple::Make::build(b, fields)?.result(b)),
        |b, whole, index| Ok(tuple::Get::build(b, whole, index as u32)?.result(b)),
    ));
    conversion.structural();
    conversion
}

pub(crate) fn benchmarks(criterion: &mut Criterion) {
    let cx = context();
    let (program, calls) = (Program::new(OPS, OPS / OPS_PER_FUNCTION, 0), workloads::tuple_calls(OPS));
    let arithmetic = || program.build(&cx).expect("the workload builds");
    let tuples = || parse(&cx, &calls);
    let jobs: [(_, _, &dyn Fn() -> (Ir, Module)); 3] = [
        ("1→1", one_to_one(), &arithmetic),
        ("1→1 renamed", renaming(), &arithmetic),
        ("1→N", one_to_n(), &tuples),
    ];
    for (group, mut conversion, input) in jobs {
        let ops = op_count(input());
        measure(criterion, (group, "then rolled back"), ops, input, |ir, module| {
            let checkpoint = ir.checkpoint();
            conversion.apply_partial(ir, module).expect("it converts");
            ir.rollback(checkpoint);
        });
        for (name, atomic) in [("atomic", true), ("not atomic", false)] {
            conversion.atomic(atomic);
            let convert = |ir: &mut _, module| conversion.apply_partial(ir, module).expect("it converts");
            measure(criterion, (group, name), ops, input, convert);
        }
    }

    let control_flow = workloads::control_flow(OPS);
    for (name, text, pipeline) in [
        ("decompose-tuples", &calls, "builtin.module(decompose-tuples)"),
        (
            "to LLVM",
            &control_flow,
            "builtin.module(convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts)",
        ),
    ] {
        let mut passes = PassManager::new(&cx);
        passes.verify_each(false).parse(&unbraid::passes::registry(), pipeline).expect("the passes exist");
        let input = || parse(&cx, text);
        measure(criterion, ("passes", name), op_count(input()), input, |ir, module| {
            passes.run(ir, module).expect("the passes succeed")
        });
    }
}

//! Random programs compute the same before and after every shipped pass.
//!
//! `UNBRAID_SEEDS=5000 cargo test --test opt random_programs` looks further.

use std::collections::BTreeSet;

use unbraid::interpret::{Comparison, Interpreter};
use unbraid::ir::{Ir, Op, Result};

use crate::support::generator::{Aggregates, program};
use crate::support::{context, opt, pipeline, read};

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("UNBRAID_SEEDS").map_or(8, |count| count.parse().unwrap())
}

/// Runs `passes` one by one on the program of `seed`, judges each result, and returns the last as text.
fn check(seed: u64, aggregates: Aggregates, passes: &[&str]) -> String {
    // This shows only if the test fails.
    println!("seed {seed}, {aggregates:?}, {passes:?}");
    let cx = context();
    let (mut ir, module) = read(&cx, &program(seed, aggregates));
    for pass in passes {
        let run = |ir: &mut Ir, module: Op| -> Result {
            pipeline(&cx, pass).run(ir, module)?;
            Ok(())
        };
        let outcome = Comparison::new().runs(3).seed(seed).fuel(2_000_000).run(&mut ir, module, "main", &run);
        assert_eq!(
            outcome.unwrap_or_else(|error| panic!("`{pass}`: {error}\n{}", module.display(&ir))).skipped,
            0
        );
        run(&mut ir, module).unwrap();
    }
    let (other, reread) = read(&cx, &module.display(&ir).to_string());
    assert!(behaviour(&other, reread) == behaviour(&ir, module), "the text means something else");
    reread.display(&other).generic(true).to_string()
}

fn behaviour(ir: &Ir, module: Op) -> impl PartialEq + use<> {
    let mut interpreter = Interpreter::new(ir, module).unwrap();
    (interpreter.call("main", &[7.into(), (-1).into()]).unwrap(), interpreter.events().to_vec())
}

fn dialects(generic: &str) -> BTreeSet<&str> {
    let ops = generic.lines().filter_map(|line| line.split('"').nth(1));
    ops.filter_map(|op| op.split('.').next()).collect()
}

#[test]
fn every_pass_alone() {
    for pass in unbraid::passes::registry().passes() {
        for seed in seeds() {
            let is_for_structs =
                pass.name().contains("struct") || pass.name().contains("llvm") && seed % 2 == 0;
            check(
                seed,
                if is_for_structs { Aggregates::Structs } else { Aggregates::Tuples },
                &[pass.name()],
            );
        }
    }
}

#[test]
fn canonicalization_settles() {
    let passes = "--pass-pipeline=builtin.module(func.func(canonicalize{test-convergence=true}))";
    for seed in 0..4 * seeds().end {
        let once = opt(&[passes], program(seed, Aggregates::Tuples)).output();
        assert_eq!(opt(&[passes], &once).output(), once, "seed {seed}");
    }
}

#[test]
fn tuples_vanish_and_the_rest_lowers() {
    let passes = [
        "decompose-tuples",
        "func.func(canonicalize,cse)",
        "convert-scf-to-cf",
        "canonicalize{region-simplify=aggressive}",
        "cse",
        "convert-to-llvm{mode=full}",
        "reconcile-unrealized-casts",
    ];
    for seed in seeds() {
        let lowered = check(seed, Aggregates::Tuples, &passes);
        assert_eq!(dialects(&lowered), BTreeSet::from(["builtin", "llvm"]));
        assert!(!lowered.contains("tuple") && !lowered.contains("unrealized"));
    }
}

#[test]
fn structs_vanish() {
    for seed in seeds() {
        assert!(!check(seed, Aggregates::Structs, &["decompose-structs"]).contains("llvm.struct"));
    }
}

#[test]
fn the_parts_of_the_lowering_work_in_any_order() {
    for seed in seeds() {
        let mut parts = [
            "convert-func-to-llvm",
            "convert-arith-to-llvm",
            "convert-cf-to-llvm",
            "convert-ub-to-llvm",
            "convert-complex-to-llvm",
            "finalize-memref-to-llvm",
        ];
        fastrand::Rng::with_seed(seed).shuffle(&mut parts);
        let passes = [&["convert-scf-to-cf"], &parts[..], &["reconcile-unrealized-casts"]].concat();
        let lowered = check(seed, Aggregates::Structs, &passes);
        assert_eq!(dialects(&lowered), BTreeSet::from(["builtin", "llvm"]));
        assert!(!lowered.contains("unrealized"));
    }
}

#[test]
fn threads_change_no_byte() {
    let passes = "--pass-pipeline=builtin.module(func.func(canonicalize,cse,convert-scf-to-cf,canonicalize))";
    for seed in seeds() {
        let source = program(seed, Aggregates::Tuples);
        let run =
            |threads| opt(&[passes, threads, "--mlir-print-ir-after-all", "--mlir-pass-statistics"], &source);
        let alone = run("--mlir-disable-threading");
        assert!(alone == run("--threads=3") && alone.status == Some(0), "seed {seed}");
    }
}

/// The judge itself can tell programs apart.
#[test]
fn a_wrong_rewrite_is_noticed() {
    let cx = context();
    let noticed = (0..8).filter(|&seed| {
        let source = program(seed, Aggregates::Tuples);
        let [(ir, module), (wrong_ir, wrong)] =
            [source.clone(), source.replace("arith.extui", "arith.extsi")].map(|source| read(&cx, &source));
        behaviour(&ir, module) != behaviour(&wrong_ir, wrong)
    });
    assert!(noticed.count() >= 4);
}

#[test]
fn comparing_a_converted_integer_keeps_every_answer() {
    let mut body = String::new();
    for cast in ["sitofp", "uitofp"] {
        for limit in ["-5.0", "-4.0", "-0.5", "-0.0", "2.5", "3.0", "7.0", "1.0e30", "0xFF800000"] {
            for predicate in ["oeq", "ogt", "oge", "olt", "ule", "une", "ord", "uno"] {
                let n = body.len();
                body += &format!(
                    "%f{n} = arith.{cast} %x : i3 to f32\n%k{n} = arith.constant {limit} : f32
                    %r{n} = arith.cmpf {predicate}, %f{n}, %k{n} : f32\n\"t.see\"(%r{n}) : (i1) -> ()\n"
                );
            }
        }
    }
    let source = format!("func.func @f(%x: i3) {{ {body} return }}");
    let simplified = opt(&["--canonicalize"], &source).output();
    assert!(!simplified.contains("cmpf"));
    let answers = |text: &str| {
        let (ir, module) = read(&context(), text);
        let mut interpreter = Interpreter::new(&ir, module).unwrap();
        (-4..4).for_each(|x| _ = interpreter.call("f", &[x.into()]).unwrap());
        interpreter.events().to_vec()
    };
    assert!(answers(&simplified) == answers(&source));
}

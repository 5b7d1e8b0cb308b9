//! The middle end: what each pass gives, that programs run the same afterwards, and its analyses.

use std::fmt::Write;
use std::fs;

use expect_test::expect_file;
use unbraid::interpret::Comparison;
use unbraid::ir::{DominatorTree, Ir, Op, Result, verify};
use unbraid::transforms::{CallGraph, Inliner, Loops};

use crate::support::{context, files, locals, opt, pipeline, read};

fn count(ir: &Ir, module: Op, name: &str) -> usize {
    module.walk(ir).filter(|op| op.name(ir).as_str(ir) == name).count()
}

/// Each `tests/middle_end/NAME.mlir` starts with its flags. `UPDATE_EXPECT=1` writes `NAME.expected.mlir`.
#[test]
fn each_pass_gives_what_is_expected() {
    let mut cases = files("tests/middle_end");
    cases.retain(|path| !path.to_string_lossy().ends_with(".expected.mlir"));
    assert!(!cases.is_empty());
    for case in cases {
        let text = fs::read_to_string(&case).unwrap();
        let flags = text.lines().next().and_then(|line| line.strip_prefix("// flags: ")).unwrap();
        let output = opt(&flags.split(' ').collect::<Vec<_>>(), &text).output();
        expect_file![case.with_extension("expected.mlir")].assert_eq(&output);
    }
}

#[test]
fn programs_with_locals_run_the_same_without_them() {
    let pipelines = [
        "sroa,mem2reg",
        "convert-scf-to-cf,sroa,mem2reg,sccp,loop-invariant-code-motion,remove-dead-values",
        "convert-scf-to-cf,inline,sroa,mem2reg,canonicalize,cse",
        "convert-scf-to-cf,convert-to-llvm,optimize",
        "optimize",
    ];
    let cx = context();
    for seed in 0..std::env::var("UNBRAID_SEEDS").map_or(4, |count| count.parse().unwrap()) {
        let (mut ir, module) = read(&cx, &locals::program(seed));
        for passes in pipelines {
            let run = |ir: &mut Ir, module: Op| -> Result {
                pipeline(&cx, passes).run(ir, module)?;
                assert_eq!(count(ir, module, "llvm.alloca"), 0, "seed {seed}, {passes}");
                Ok(())
            };
            let outcome =
                Comparison::new().runs(3).seed(seed).fuel(2_000_000).run(&mut ir, module, "main", &run);
            assert_eq!(outcome.unwrap_or_else(|error| panic!("seed {seed}, {passes}: {error}")).skipped, 0);
        }
    }
}

/// `length` functions, each of which calls the next `calls` times.
fn chain(length: usize, calls: usize) -> String {
    let mut text = String::new();
    for index in 0..length {
        let visibility = if index == 0 { "" } else { "private" };
        _ = writeln!(text, "func.func {visibility} @f{index}(%x0: i32) -> i32 {{");
        for call in 0..calls {
            _ = writeln!(text, "%x{} = call @f{}(%x{call}) : (i32) -> i32", call + 1, index + 1);
        }
        _ = writeln!(text, "return %x{calls} : i32 }}");
    }
    text + &format!("func.func private @f{length}(i32) -> i32")
}

#[test]
fn depth_takes_no_stack() {
    const DEPTH: usize = 10_000;
    let test = || {
        let cx = context();
        let (mut ir, module) = read(&cx, &chain(DEPTH, 1));
        pipeline(&cx, "sccp,remove-dead-values,symbol-dce,inline").run(&mut ir, module).unwrap();
        assert_eq!((count(&ir, module, "func.func"), count(&ir, module, "func.call")), (2, 1));

        let nest = format!(
            "func.func @f(%c: i1, %x: i32) -> i32 {{ %s = memref.alloca() : memref<i32>
             {} memref.store %x, %s[] : memref<i32> {}
             %y = memref.load %s[] : memref<i32>
             return %y : i32 }}",
            "scf.if %c {\n".repeat(DEPTH),
            "}\n".repeat(DEPTH),
        );
        let (mut ir, module) = read(&cx, &nest);
        pipeline(&cx, "sroa,mem2reg").run(&mut ir, module).unwrap();
        assert_eq!(count(&ir, module, "memref.alloca"), 0);
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn inlining_that_would_double_sixty_times_stops() {
    let (mut ir, module) = read(&context(), &chain(60, 2));
    let report = Inliner::new().simplify(|_, _| Ok(())).run(&mut ir, module).unwrap();
    assert!(report.stopped_in.is_some() && module.walk(&ir).count() < 600_000);
}

#[test]
fn a_cost_model_decides_each_call() {
    let (mut ir, module) = read(&context(), &chain(3, 2));
    let mut inliner = Inliner::new().cost_model(|_, call| call.callee_size <= 3);
    let report = inliner.run(&mut ir, module).unwrap();
    verify(&ir, module).unwrap();
    assert_eq!((report.inlined, report.erased, count(&ir, module, "func.call")), (2, 1, 6));
}

#[test]
fn a_function_with_a_personality_is_inlined_only_by_its_size() {
    let text = "llvm.func @unwind(...) -> i32
        llvm.func @work()
        llvm.func internal @wrapper() attributes {personality = @unwind} {
          llvm.call @work() : () -> ()
          llvm.return
        }
        llvm.func @main() {
          llvm.call @wrapper() : () -> ()
          llvm.return
        }";
    for (flag, stays) in
        [("--inline", true), ("--inline=inlining-threshold=100", false), ("--optimize", false)]
    {
        assert_eq!(opt(&[flag], text).output().contains("call @wrapper"), stays, "{flag}");
    }
}

#[test]
fn wrong_options_are_refused() {
    assert!(opt(&["--inline=default-pipeline=unroll"], "").error().contains("not `unroll`"));
}

#[test]
fn the_call_graph_groups_cycles_and_knows_what_escapes() {
    let (ir, module) = read(
        &context(),
        "func.func @main() { call @even() : () -> ()  %f = constant @leaf : () -> ()  return }
         func.func private @even() { call @odd() : () -> ()  return }
         func.func private @odd() { call @even() : () -> ()  call @leaf() : () -> ()  return }
         func.func private @leaf() { return }",
    );
    let graph = CallGraph::new(&ir, module);
    let functions: Vec<Op> = graph.functions().collect();
    assert_eq!(graph.bottom_up().iter().map(Vec::len).collect::<Vec<_>>(), [1, 2, 1]);
    assert_eq!(graph.bottom_up()[0], [functions[3]]);
    assert!(functions.iter().map(|&it| graph.knows_all_calls(it)).eq([false, true, true, false]));
    assert_eq!((graph.calls_to(functions[1]).count(), graph.symbol_uses().of(functions[3]).len()), (2, 2));
}

#[test]
fn loops_nest() {
    let (ir, module) = read(
        &context(),
        "func.func @f(%c: i1) {
           cf.br ^outer
         ^outer: cf.br ^inner
         ^inner: cf.cond_br %c, ^inner, ^latch
         ^latch: cf.cond_br %c, ^outer, ^exit
         ^exit: return
         }",
    );
    let body = module.walk(&ir).nth(1).unwrap().region(&ir, 0);
    let (loops, blocks) = (Loops::new(&ir, DominatorTree::new(&ir, body)), Vec::from_iter(body.blocks(&ir)));
    let [outer, inner] = [Some(blocks[1]), Some(blocks[2])];
    assert!(blocks.iter().map(|&block| loops.innermost(block)).eq([None, outer, inner, outer, None]));
    assert_eq!(loops.parent(blocks[2]), outer);
}

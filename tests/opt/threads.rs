//! A large module gives the same bytes and the same diagnostics on any number of threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use unbraid::dialects::func;
use unbraid::ir::text::ParseOptions;
use unbraid::ir::{Builder, Edit, InsertPoint, Ir, Op, Result, SymbolTable, Workers, verify_on};
use unbraid::patterns::{GreedyDriver, PatternSet};
use unbraid::pipeline::{Pass, PassManager, PassState};

use crate::support::{Run, SAMPLE, context, opt, read};

/// Enough for the reader to cut the text into several pieces.
const FUNCTIONS: usize = 500;

/// A module whose function `n` starts with `extra(n)`.
fn module(extra: impl Fn(usize) -> String) -> String {
    let function = |n: usize| {
        let (extra, callee, padding) = (extra(n), n * 7 % FUNCTIONS, "-".repeat(500));
        format!(
            "// {padding}
func.func @f{n}(%t: tuple<i32, i32>, %c: i1, %x: i32) -> i32 {{
  {extra}
  %k = arith.constant {n} : i32
  %a = arith.addi %x, %k : i32
  %b = arith.addi %x, %k : i32
  %d = arith.addi %b, %k : i32
  %r = scf.if %c -> i32 {{
    %s = func.call @f{callee}(%t, %c, %a) : (tuple<i32, i32>, i1, i32) -> i32
    scf.yield %s : i32
  }} else {{
    scf.yield %d : i32
  }}
  return %r : i32
}}
"
        )
    };
    (0..FUNCTIONS).map(function).collect()
}

/// A module in which the functions at some positions start with a line.
fn module_with(lines: &[(usize, &str)]) -> String {
    module(|n| lines.iter().filter(|(at, _)| *at == n).map(|(_, line)| *line).collect())
}

#[track_caller]
fn on_any_threads(flags: &[&str], input: &str) -> Run {
    let run = |threads| opt(&[flags, &["--threads", threads]].concat(), input);
    let one = run("1");
    for threads in ["2", "3", "8"] {
        let many = run(threads);
        assert!(many == one, "{flags:?} differs on {threads} threads:\n{}\n{}", one.stderr, many.stderr);
    }
    one
}

#[test]
fn passes_give_the_same_bytes() {
    let input = module_with(&[]);
    let lower = ["--decompose-tuples", "--convert-scf-to-cf", "--convert-to-llvm", "--mlir-print-op-generic"];
    assert_eq!(on_any_threads(&lower, &input).output().matches("\"llvm.func\"").count(), FUNCTIONS);
    let whole = on_any_threads(&["--canonicalize", "--cse"], &input).output();
    let nested = on_any_threads(&["--pass-pipeline=builtin.module(func.func(canonicalize,cse))"], &input);
    assert!(nested.output() == whole);
}

#[test]
fn what_is_numbered_across_the_file_keeps_its_numbers() {
    let input = module(|n| match n {
        130 | 410 => {
            r#""t.id"() {a = distinct[5]<1>, b = dense_resource<blob> : tensor<1xi8>} : () -> ()"#.into()
        }
        _ => format!(r#""t.map"() {{a = affine_map<(i) -> (i + {})>}} : () -> () loc(#late)"#, n % 90),
    }) + "#late = loc(\"a\":1:2)\n{-# dialect_resources: {builtin: {blob: \"0x0100000007\"}} #-}\n";
    let output = on_any_threads(&["--mlir-print-debuginfo"], &input).output();
    assert!(output.contains("#map89 =") && output.contains("distinct[0]") && !output.contains("distinct[1]"));
    on_any_threads(&["--mlir-print-op-generic", "--mlir-print-local-scope"], &input).output();
}

#[test]
fn a_wrong_guess_at_where_a_function_starts_changes_nothing() {
    let inner = "\"t.nest\"() ({\nfunc.func private @inner()\n}) : () -> ()";
    let output = on_any_threads(&[], &module(|_| inner.into())).output();
    assert_eq!(output.matches("@inner").count(), FUNCTIONS);
    let outer_value =
        format!("\"t.use\"(%late) : (i1) -> ()\n{}%late = \"t.def\"() : () -> i1", module_with(&[]));
    on_any_threads(&[], &outer_value).output();
}

#[test]
fn the_first_error_is_the_one_reported() {
    let (slip, invalid) = ("arith.adi", "%bad = \"arith.addi\"(%x, %c) : (i32, i1) -> i32");
    let (undefined, no_callee) = ("\"t.use\"(%nothing) : (i1) -> ()", "func.call @nobody() : () -> ()");
    for (first, second, shown) in [
        (slip, slip, "arith.adi"),
        (invalid, slip, "arith.adi"),
        (invalid, invalid, "'arith.addi' op"),
        (no_callee, invalid, "'arith.addi' op"),
        (no_callee, no_callee, "@nobody"),
        (undefined, undefined, "%nothing"),
    ] {
        let error = on_any_threads(&[], &module_with(&[(200, first), (450, second)])).error();
        assert!(error.contains(shown), "{error}");
    }
}

/// Runs tasks here, last first, and counts them.
#[derive(Default)]
struct Counted(AtomicUsize);

impl Workers for Counted {
    fn count(&self) -> usize {
        4
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        self.0.fetch_add(tasks, Ordering::Relaxed);
        (0..tasks).rev().for_each(task);
    }
}

#[test]
fn each_phase_shares_a_large_module_and_none_a_small_one() {
    for (input, is_large) in [(SAMPLE.to_owned(), false), (module_with(&[]), true)] {
        let (workers, mut ir) = (Counted::default(), Ir::new(&context()));
        let check = |phase| assert_eq!(workers.0.swap(0, Ordering::Relaxed) > 1, is_large, "{phase}");
        let module = ParseOptions::default().parse_on(&mut ir, "input", input, &workers).unwrap();
        check("reading");
        verify_on(&ir, module, &workers).unwrap();
        check("verifying");
        let patterns = PatternSet::canonicalization(&ir).freeze();
        GreedyDriver::new(&patterns)
            .by_function(true)
            .workers(&workers)
            .run(&mut ir, module)
            .into_result()
            .unwrap();
        check("rewriting");
        module.display(&ir).assume_verified(true).workers(&workers).write_to(&mut std::io::sink()).unwrap();
        check("writing");
    }
}

#[test]
fn a_pattern_that_looks_outside_its_function_finds_the_module() {
    let ask = "\"t.ask\"() : () -> ()";
    let (mut ir, module) = read(&context(), &module_with(&[(3, ask), (400, ask)]));
    let mut set = PatternSet::new();
    set.add_for(unbraid::patterns::Root::Op(unbraid::ir::OpName::get(&ir, "t.ask")), "ask", |rw, op: Op| {
        let table = op.block(rw).and_then(|block| SymbolTable::around(rw, block));
        assert!(table.unwrap().lookup(rw, "f77").is_some());
        rw.erase_op(op);
        Ok(())
    });
    let report =
        GreedyDriver::new(&set.freeze()).by_function(true).workers(&Counted::default()).run(&mut ir, module);
    assert_eq!(report.into_result().unwrap().count("ask"), 2);
}

/// Makes each function of an odd number call one of three hooks, and counts the callees that it can find.
struct AddHooks;

impl Pass for AddHooks {
    fn run(&self, ir: &mut Ir, op: Op, state: &mut PassState<'_>) -> Result {
        let table = SymbolTable::around(ir, op.block(ir).ok_or("no module")?).ok_or("no table")?;
        let callees = op.walk(ir).filter_map(|op| table.resolve(ir, op.property(ir, "callee")?));
        state.count("callees", callees.count() as u64);
        let number: usize =
            op.symbol_name(ir).and_then(|name| name.as_str(ir)).unwrap()[1..].parse().unwrap();
        if number % 2 == 1 {
            let start = InsertPoint::Start(op.region(ir, 0).entry(ir).unwrap());
            let (b, name) = (&mut Builder::new(ir, start), format!("hook{}", number / 200));
            let hook = SymbolTable::find_or_insert(
                b,
                &name,
                |_, _| true,
                |b, name| func::Func::declare(b, name, &[], &[]),
            )?;
            func::Call::to(b, hook, &[])?;
            state.log(format_args!("{number} calls {name}"));
        }
        Ok(())
    }

    fn uses_symbols(&self) -> bool {
        true
    }
}

#[test]
fn a_nested_pass_reads_symbols_and_adds_them_in_order() {
    let run = |threads| {
        let (mut ir, module) = read(&context(), &module_with(&[]));
        let (mut manager, mut log) = (PassManager::new(&ir), Vec::new());
        manager
            .threads(threads)
            .collect_statistics(true)
            .nest("func.func")
            .unwrap()
            .add_instance("hooks", AddHooks);
        manager.run_with(&mut ir, module, |message| log.push(message.to_string())).unwrap();
        assert_eq!(manager.metrics()[1].statistics, [("callees".to_owned(), FUNCTIONS as u64)]);
        (module.display(&ir).to_string(), log)
    };
    let one = run(1);
    assert_eq!((one.0.matches("private @hook").count(), one.1.len()), (3, FUNCTIONS / 2));
    assert!([2, 3, 8].into_iter().all(|threads| run(threads) == one));
}

//! The flags that show what passes do.

use expect_test::expect;

use crate::support::{SAMPLE, opt, scratch};

const NESTED: &str = "--pass-pipeline=builtin.module(func.func(cse,canonicalize),cse)";

/// `--convert-to-llvm=mode=full` fails on it.
const UNLOWERABLE: &str = "func.func @f() {\n  \"a.b\"() : () -> ()\n  return\n}\n";

fn headers(log: &str) -> String {
    let titles =
        log.lines().filter_map(|line| line.strip_prefix("// -----// IR Dump ")?.strip_suffix(" //----- //"));
    titles.collect::<Vec<_>>().join("; ")
}

#[test]
fn the_ir_is_printed_around_the_chosen_passes() {
    let dumps = |flags: &[&str]| {
        headers(&opt(&[&["--cse", "--canonicalize", "--cse"], flags].concat(), SAMPLE).log())
    };
    assert_eq!(dumps(&["--mlir-print-ir-before=canonicalize"]), "Before Canonicalize (canonicalize)");
    assert_eq!(dumps(&["--mlir-print-ir-after=cse"]), "After Cse (cse); After Cse (cse)");
    assert_eq!(dumps(&["--mlir-print-ir-after-all"]), dumps(&["--mlir-print-ir-after=cse,canonicalize"]));
    assert_eq!(dumps(&["--mlir-print-ir-before-all"]).matches("Before").count(), 3);
    assert_eq!(
        dumps(&["--mlir-print-ir-after-change"]),
        "After Cse (cse); After Canonicalize (canonicalize)"
    );
    assert_eq!(dumps(&["--mlir-print-ir-after-failure"]), "");
}

#[test]
fn a_nested_pass_prints_its_own_op() {
    expect![[r#"
        // -----// IR Dump After Canonicalize (canonicalize) //----- //
        func.func @f(%arg0: i32) -> i32 {
          %0 = arith.addi %arg0, %arg0 : i32
          %1 = arith.muli %0, %0 : i32
          return %1 : i32
        }

    "#]]
    .assert_eq(
        &opt(&[NESTED, "--mlir-print-ir-after=canonicalize", "--mlir-print-ir-after-change"], SAMPLE).log(),
    );
}

#[test]
fn a_failed_conversion_prints_the_ir_as_it_was() {
    let log = opt(&["--convert-to-llvm=mode=full", "--mlir-print-ir-after-failure"], UNLOWERABLE).error();
    assert_eq!(headers(&log), "After ConvertToLlvm Failed (convert-to-llvm)");
    assert!(log.ends_with(&opt(&[], UNLOWERABLE).output()));
}

#[test]
fn a_series_of_dumps_reads_back() {
    let dumps = opt(&["--cse", "--canonicalize", "--mlir-print-ir-after-all"], SAMPLE).log();
    let each = [&["--cse"][..], &["--cse", "--canonicalize"]].map(|passes| opt(passes, SAMPLE).output());
    assert_eq!(opt(&["--split-input-file"], dumps).output(), each.join("// -----\n"));
}

#[test]
fn timing_has_the_layout_of_mlir_opt() {
    let report = opt(&[NESTED, "--mlir-timing"], SAMPLE).log();
    let (heading, rows) = report.split_once("----Name----\n").unwrap();
    assert!(heading.contains("... Execution time report ...") && heading.contains("Total Execution Time: "));
    let rows: Vec<_> = rows.lines().map(|row| row.split_once("%)  ").unwrap()).collect();
    let names: Vec<_> = rows.iter().map(|row| row.1).collect();
    assert_eq!(
        names,
        ["Parser", "'func.func' Pipeline", "  cse", "  canonicalize", "cse", "Output", "Rest", "Total"]
    );

    let seconds = |row: usize| rows[row].0.split_whitespace().next().unwrap().parse::<f64>().unwrap();
    assert!(([0, 1, 4, 5, 6].map(seconds).iter().sum::<f64>() - seconds(7)).abs() < 1e-5);
}

#[test]
fn statistics_are_listed_under_each_pass() {
    expect![[r#"
        ===-------------------------------------------------------------------------===
                                 ... Pass statistics report ...
        ===-------------------------------------------------------------------------===
        'func.func' Pipeline
          cse
            (S) 0 erased ops
            (S) 1 replaced ops
          canonicalize
            (S) 1 erased ops
            (S) 1 folds
            (S) 1 rewrites
        cse
          (S) 0 erased ops
          (S) 0 replaced ops

    "#]]
    .assert_eq(&opt(&[NESTED, "--mlir-pass-statistics"], SAMPLE).log());
}

#[test]
fn a_trace_follows_its_filter() {
    let trace = |flag| opt(&["--convert-to-llvm", flag], SAMPLE).log();
    assert!(trace("--trace").contains("arith.muli"));
    assert!(trace("--trace=unbraid_conversion=debug").contains("arith.muli"));
    assert_eq!(trace("--trace=unbraid_patterns=trace"), "");
}

#[test]
fn the_legalization_graph_goes_to_a_file_or_a_pipe() {
    let graph = opt(&["--convert-to-llvm", "--legalization-graph=-"], "").output();
    assert!(graph.starts_with("// convert-to-llvm\ndigraph") && graph.contains("arith.addi"));

    let file = scratch("graph").join("graph.dot");
    let lowered =
        opt(&["--convert-to-llvm", "--legalization-graph", file.to_str().unwrap()], SAMPLE).output();
    assert!(lowered.contains("llvm.mul"));
    assert_eq!(std::fs::read_to_string(file).unwrap(), graph);

    assert!(opt(&["--cse", "--legalization-graph=-"], "").error().contains("no pass is a conversion"));
}

#[test]
fn a_rewrite_limit_bisects() {
    let source = "func.func @f(%a: i8) -> i8 {\n%z = arith.constant 0 : i8\n%0 = arith.addi %a, %z : i8\n\
                  %1 = arith.addi %0, %z : i8\n%2 = arith.addi %1, %z : i8\nreturn %2 : i8\n}";
    let additions = |limit: u32| {
        let limit = format!("--rewrite-limit={limit}");
        opt(&["--canonicalize", "--canonicalize", &limit], source).output().matches("addi").count()
    };
    assert_eq!([0, 1, 2, 3, 100].map(additions), [3, 2, 1, 0, 0]);
}

#[test]
fn the_other_switches_leave_the_result_alone() {
    let plain = opt(&["--canonicalize"], SAMPLE).output();
    for switch in ["--verify-each-rewrite", "--shuffle-rewrites=7", "--log-rewrites"] {
        assert_eq!(opt(&["--canonicalize", switch], SAMPLE).output(), plain, "{switch}");
    }
    assert!(opt(&["--canonicalize", "--log-rewrites"], SAMPLE).log().contains("arith.addi"));
}

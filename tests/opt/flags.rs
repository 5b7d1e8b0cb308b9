//! Naming passes and flags on the command line.

use expect_test::expect;
use unbraid::ir::{Ir, Op, Result};
use unbraid::pipeline::{Opt, PassInfo, PassRegistry, PassState};

use crate::support::{SAMPLE, files, opt};

fn pipeline(arguments: &[&str]) -> String {
    opt(&[arguments, &["--dump-pass-pipeline"]].concat(), "").log().trim().to_owned()
}

#[test]
fn passes_run_in_the_order_given_with_one_dash_or_two() {
    assert_eq!(
        pipeline(&[
            "-cse",
            "--canonicalize=max-iterations=3 top-down=false",
            "--cse",
            "-canonicalize={max-iterations=1}"
        ]),
        "builtin.module(cse,canonicalize{max-iterations=3 top-down=false},cse,canonicalize{max-iterations=1})"
    );
}

#[test]
fn a_pipeline_does_what_the_flags_do() {
    let nested = "builtin.module(func.func(canonicalize{max-iterations=3},cse))";
    let output = opt(&["--canonicalize", "--cse", "-"], SAMPLE).output();
    expect![[r#"
        module {
          func.func @f(%arg0: i32) -> i32 {
            %0 = arith.addi %arg0, %arg0 : i32
            %1 = arith.muli %0, %0 : i32
            return %1 : i32
          }
          func.func @g() {
            return
          }
        }

    "#]]
    .assert_eq(&output);
    assert_eq!(opt(&[&format!("--pass-pipeline={nested}")], SAMPLE).output(), output);
    assert_eq!(opt(&["-pass-pipeline", nested], SAMPLE).output(), output);
}

#[test]
fn switches_take_a_value_and_may_repeat() {
    let generic = "--mlir-print-op-generic";
    assert!(opt(&[generic, generic], SAMPLE).output().starts_with("\"builtin.module\""));
    assert!(opt(&[generic, "-mlir-print-op-generic=0"], SAMPLE).output().starts_with("module"));
    assert!(opt(&["--mlir-print-debuginfo=true"], SAMPLE).output().contains("loc(\"<stdin>\":2:8)"));
    assert_eq!(opt(&["--allow-unregistered-dialect", "--verify-each=false"], SAMPLE), opt(&[], SAMPLE));
}

#[test]
fn maps_and_locations_can_be_printed_in_place_or_stripped() {
    let source = r#""a.b"() ({ ^bb0(%x: i1): }) {map = affine_map<(i) -> (i)>} : () -> () loc("f":1:2)"#;
    let print = |flags: &[&str]| {
        opt(&[flags, &["--mlir-print-debuginfo", "--mlir-print-local-scope"]].concat(), source).output()
    };
    assert!(print(&[]).contains(r#"{map = affine_map<(d0) -> (d0)>} : () -> () loc("f":1:2)"#));
    let stripped = print(&["--strip-debuginfo"]);
    assert_eq!((stripped.matches("loc(").count(), stripped.matches("loc(unknown)").count()), (3, 3));
}

#[test]
fn large_elements_can_be_left_out() {
    let source = r#""a.b"() {a = dense<[1, 2]> : tensor<2xi8>, b = dense<[1, 2, 3]> : tensor<3xi8>, c = dense<1> : tensor<9xi8>} : () -> ()"#;
    let elided = source.replace("dense<[1, 2, 3]>", "dense_resource<__elided__>");
    assert!(opt(&["--mlir-elide-elementsattrs-if-larger=2"], source).output().contains(&elided));
}

#[test]
fn a_single_op_needs_no_module() {
    let (flag, function) = ("--no-implicit-module", "func.func @g() {\n  return\n}\n");
    assert_eq!(opt(&[flag, "--cse"], function).output().trim(), function.trim());
    opt(&[flag, "--pass-pipeline=func.func(cse)"], function).output();
    assert!(
        opt(&[flag], SAMPLE).error().contains("<stdin>:9:1: error: the file must hold a single top-level op")
    );
}

#[test]
fn a_syntax_that_loses_something_fails_the_round_trip() {
    unbraid::dialect! {
        dialect lossy;
        op Flag() { parse = |_| Ok(()); print = |_, _| {}; }
    }
    let mut dialects = unbraid::dialects::registry();
    dialects.add::<Dialect>();
    let (tool, mut log) = (Opt::new("tool", dialects, PassRegistry::new()), Vec::new());
    tool.run(["--verify-roundtrip"], &br#""lossy.flag"() {kept} : () -> ()"#[..], std::io::sink(), &mut log);
    assert!(String::from_utf8(log).unwrap().contains("its custom form reads as something else"));
    assert_eq!(opt(&["--verify-roundtrip"], SAMPLE), opt(&[], SAMPLE));
}

#[test]
fn mistakes_get_a_suggestion() {
    let mistakes: [&[&str]; 13] = [
        &["--canonicalise"],
        &["-mlir-print-generic"],
        &["--frobnicate"],
        &["--canonicalize=max-iteration=3"],
        &["--pass-pipeline=builtin.module(decompose-tuple)"],
        &["--pass-pipeline=builtin.module(func.fun(cse))"],
        &["--pass-pipeline=func.func(cse)"],
        &["--pass-pipeline=builtin.module(cse)", "--cse"],
        &["--mlir-print-ir-after=ces"],
        &["--threads=-1"],
        &["--trace=a=b=c"],
        &["-o"],
        &["a.mlir", "b.mlir"],
    ];
    expect![[r#"
        error: there is no flag or pass `--canonicalise`
        note: did you mean `--canonicalize`?
        error: there is no flag or pass `--mlir-print-generic`
        note: did you mean `--mlir-print-op-generic`?
        error: there is no flag or pass `--frobnicate`
        note: `unbraid-opt --help` lists them
        error: pass `canonicalize` has no option `max-iteration`
        note: did you mean `max-iterations`?
        error: there is no pass `decompose-tuple`
        note: did you mean `decompose-tuples`?
        error: a pipeline cannot run on `func.fun`: no dialect declares that op
        note: did you mean `func.func`?
        error: a pipeline on `func.func` cannot run on `builtin.module`
        note: nest it: `builtin.module(func.func(...))`
        error: `--pass-pipeline` cannot be combined with `--cse`
        note: name the pass in the pipeline
        error: there is no pass `ces`
        note: did you mean `cse`?
        error: invalid value '-1' for '--threads <N>': invalid digit found in string
        error: `a=b=c` is not a trace filter
        note: write a level such as `debug`, or `unbraid_conversion=trace,unbraid_patterns=debug`
        error: a value is required for '-o <FILE>' but none was supplied
        error: unexpected argument 'b.mlir' found
    "#]]
    .assert_eq(&mistakes.map(|arguments| opt(arguments, SAMPLE).error()).concat());
}

#[test]
fn help_is_short_and_lists_every_pass_with_its_options() {
    let help = opt(&["--help"], "").output();
    assert!(help.lines().count() < 200 && help == opt(&["-h"], "").output());
    for pass in unbraid::passes::registry().passes() {
        assert!(help.contains(&format!("--{} ", pass.name())));
        assert!(pass.options().iter().all(|option| help.contains(&format!(" {}=", option.name()))));
    }
}

#[test]
fn the_manual_names_every_flag_pass_and_option() {
    let pages = files("docs").into_iter().filter(|path| path.extension().is_some_and(|end| end == "md"));
    let manual: String = pages.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    for line in opt(&["--help"], "").output().lines().filter(|line| line.starts_with("  ")) {
        let name = line.trim_start().split(['=', '[', ' ']).next().unwrap();
        assert!(manual.contains(&format!("`{name}")), "the manual does not mention `{name}`");
    }
}

#[test]
fn the_tool_describes_itself() {
    assert_eq!(opt(&["--version"], "").output(), format!("unbraid-opt {}\n", env!("CARGO_PKG_VERSION")));
    let answer = opt(&["--show-dialects"], "").output();
    let dialects: Vec<_> =
        answer.trim_end().strip_prefix("Available Dialects: ").unwrap().split(',').collect();
    assert!(dialects.is_sorted_by(|a, b| a < b) && dialects.contains(&"builtin"));
    assert!(unbraid::dialects::registry().dialects().all(|dialect| dialects.contains(&dialect.as_str())));
}

#[test]
fn the_flag_of_a_pass_for_functions_nests_it() {
    fn name(ir: &mut Ir, op: Op, state: &mut PassState<'_>) -> Result {
        state.log(op.symbol_name(ir).unwrap().display(ir));
        Ok(())
    }

    let mut passes = PassRegistry::new();
    passes.add(PassInfo::new("name", "", |_| Ok(Box::new(name))).with_anchor("func.func"));
    let (tool, mut log) = (Opt::new("tool", unbraid::dialects::registry(), passes), Vec::new());
    tool.run(["--name", "--dump-pass-pipeline"], SAMPLE.as_bytes(), std::io::sink(), &mut log);
    assert_eq!(String::from_utf8(log).unwrap(), "builtin.module(func.func(name))\n\"f\"\n\"g\"\n");
}

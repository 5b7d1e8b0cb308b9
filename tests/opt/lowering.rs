//! Lowering to the LLVM dialect. The tests that need MLIR run what is lowered.

use std::process::{Command, Stdio};

use crate::support::{finish, opt};

const EVERY_OP: &str = include_str!("../programs/every_op.mlir");
const ALL_AT_ONCE: &[&str] = &["--convert-scf-to-cf", "--convert-to-llvm", "--reconcile-unrealized-casts"];
const PARTS: [&str; 5] = [
    "--convert-func-to-llvm",
    "--convert-arith-to-llvm",
    "--convert-cf-to-llvm",
    "--convert-complex-to-llvm",
    "--finalize-memref-to-llvm",
];

/// Pipelines of the one-part passes, in which each comes first, last, and on both sides of each other.
fn orders() -> impl Iterator<Item = Vec<&'static str>> {
    (0..2 * PARTS.len()).map(|turn| {
        let mut parts = PARTS;
        parts.rotate_left(turn / 2);
        if turn % 2 == 1 {
            parts.reverse();
        }
        [&ALL_AT_ONCE[..1], &parts, &ALL_AT_ONCE[2..]].concat()
    })
}

fn lower(source: &str) -> String {
    opt(&["--convert-to-llvm=mode=full"], source).output()
}

#[track_caller]
fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "`{wanted}` is not in:\n{text}");
}

#[test]
fn constant_indices_become_a_constant_offset() {
    let lowered = lower(
        "func.func @f(%m: memref<?x3xi64>, %v: i64, %i: index) {
           %two = arith.constant 2 : index
           memref.store %v, %m[%two, %two] {alignment = 16, nontemporal = true} : memref<?x3xi64>
           memref.store %v, %m[%two, %i] : memref<?x3xi64>
           return
         }",
    );
    assert_has(&lowered, "%arg1[8] : (!llvm.ptr) -> !llvm.ptr, i64");
    assert_has(&lowered, "{alignment = 16 : i64, nontemporal} : i64, !llvm.ptr");
    assert_has(&lowered, "llvm.mlir.constant(6 : i64)");
    assert!(!lowered.contains("llvm.mul"), "{lowered}");
}

fn run(tool: &str, arguments: &[&str], input: &str) -> String {
    let mut command = Command::new(tool);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    finish(&mut command, input).output()
}

fn mlir_opt(passes: &[&str], source: &str) -> String {
    run("mlir-opt-22", passes, source)
}

fn execute(lowered: &str) -> String {
    run("mlir-runner-22", &["--entry-point-result=i64"], lowered)
}

#[test]
fn signatures_are_those_of_mlir() {
    let cases = [
        ("(memref<?xf32>, memref<*xf32>)", "@f(!llvm.ptr, !llvm.ptr, i64, i64, i64, i64, !llvm.ptr)"),
        (
            "(memref<f32, 2>) -> (index, ui8)",
            "@f(!llvm.ptr<2>, !llvm.ptr<2>, i64) -> !llvm.struct<(i64, i8)>",
        ),
        ("() -> memref<2xi1>", "@f() -> !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>"),
        ("(complex<f32>, vector<2x3xindex>)", "@f(!llvm.struct<(f32, f32)>, !llvm.array<2 x vector<3xi64>>)"),
        ("(memref<4xf32> {llvm.noalias}) attributes {llvm.bareptr}", "@f(!llvm.ptr {llvm.noalias})"),
        (
            "(memref<?xf32>) -> complex<f32> attributes {llvm.emit_c_interface}",
            "@_mlir_ciface_f(!llvm.ptr, !llvm.ptr)",
        ),
        ("(i32) attributes {func.varargs = true}", "@f(i32, ...)"),
    ];
    for (signature, lowered) in cases {
        assert_has(&lower(&format!("func.func private @f{signature}")), lowered);
    }
}

#[test]
fn a_memref_is_not_packed_inside_a_function() {
    let lowered = lower(
        "func.func @f(%n: index, %c: i1, %other: memref<?xf32>) {
           %new = memref.alloc(%n) : memref<?xf32>
           %again = memref.alloc(%n) : memref<?xf32>
           cf.cond_br %c, ^free(%new : memref<?xf32>), ^free(%other : memref<?xf32>)
         ^free(%m: memref<?xf32>):
           memref.dealloc %m : memref<?xf32>
           return
         }",
    );
    assert!(!lowered.contains("struct"), "{lowered}");
    assert_has(
        &lowered,
        "module {\n  llvm.func @free(!llvm.ptr)\n  llvm.func @malloc(i64) -> !llvm.ptr\n  llvm.func @f(",
    );
}

#[test]
fn flags_are_kept_and_vectors_go_row_by_row() {
    let lowered = lower(
        "func.func @f(%v: vector<3x2xi8>, %x: f32) {
           %0 = arith.addi %v, %v overflow<nuw> : vector<3x2xi8>
           %1 = arith.mulf %x, %x fastmath<reassoc,nnan> : f32
           return
         }",
    );
    assert_eq!(lowered.matches("overflow<nuw> : vector<2xi8>").count(), 3, "{lowered}");
    assert_has(&lowered, "llvm.fmul %arg1, %arg1 {fastmathFlags = #llvm.fastmath<nnan, reassoc>} : f32");
}

#[test]
fn the_conjugate_negates_the_imaginary_part() {
    let lowered = lower(
        "func.func @f(%re: f32, %im: f32) -> f32 {
           %z = complex.create %re, %im : complex<f32>
           %conjugate = complex.conj %z : complex<f32>
           %part = complex.im %conjugate : complex<f32>
           return %part : f32
         }",
    );
    assert_has(&lowered, "%3 = llvm.fneg %arg1 : f32");
    assert_has(&lowered, "llvm.return %3 : f32");
}

#[test]
fn full_mode_names_every_op_that_is_left() {
    let source = r#"func.func @f(%x: f8E5M2, %m: memref<2xf32>) {
      %0 = arith.addf %x, %x : f8E5M2
      "other.use"(%m) : (memref<2xf32>) -> ()
      return
    }"#;
    let report = opt(&["--convert-to-llvm=mode=full"], source).error();
    ["arith.addf", "LLVM cannot compute with `f8E5M2`", "other.use"]
        .iter()
        .for_each(|it| assert_has(&report, it));
    let partial = opt(&["--convert-to-llvm"], source).output();
    ["llvm.func @f", "arith.addf", "array<1 x i64>)> to memref<2xf32>"]
        .iter()
        .for_each(|it| assert_has(&partial, it));
}

#[test]
fn a_branch_that_stays_follows_its_block() {
    let source = r#"func.func @f(%c: i1, %i: index) {
      %t = "other.make"() : () -> tensor<2xf32>
      cf.cond_br %c, ^join(%i : index), ^side(%t : tensor<2xf32>)
    ^side(%u: tensor<2xf32>):
      cf.br ^join(%i : index)
    ^join(%j: index):
      return
    }"#;
    let lowered = opt(&["--convert-cf-to-llvm"], source).output();
    ["cf.cond_br", "llvm.br", ": i64):"].iter().for_each(|it| assert_has(&lowered, it));
}

#[test]
fn scf_stays_where_a_region_holds_one_block() {
    let source = "%c = arith.constant true\nscf.if %c {\n}";
    assert_has(&opt(&ALL_AT_ONCE[..1], source).log(), "a region of `builtin.module` holds only one block");
}

#[test]
fn the_order_of_the_parts_leaves_no_trace() {
    let packed = |lowered: &str| lowered.matches("array<2 x i64>").count();
    let at_once = opt(ALL_AT_ONCE, EVERY_OP).output();
    for order in orders() {
        let lowered = opt(&order, EVERY_OP).output();
        assert_eq!(lower(&lowered), lowered, "{order:?} leaves something to lower");
        assert!(!lowered.contains("unrealized"), "{order:?}");
        assert_eq!(packed(&lowered), packed(&at_once), "{order:?}");
    }
}

#[test]
#[ignore = "needs MLIR 22"]
fn a_program_computes_what_it_does_under_mlir() {
    let expected = execute(&mlir_opt(ALL_AT_ONCE, EVERY_OP));
    for passes in orders().chain([ALL_AT_ONCE.to_vec()]) {
        assert_eq!(execute(&opt(&passes, EVERY_OP).output()), expected, "{passes:?}");
    }
    let (start, rest) = (&[ALL_AT_ONCE[0], PARTS[4]], &ALL_AT_ONCE[1..]);
    assert_eq!(execute(&mlir_opt(rest, &opt(start, EVERY_OP).output())), expected, "mlir-opt finishes");
    assert_eq!(execute(&opt(rest, mlir_opt(start, EVERY_OP)).output()), expected, "mlir-opt starts");
}

/// `mlir-opt` lowers none of these four, so the answer is worked out here.
#[test]
#[ignore = "needs MLIR 22"]
fn complex_numbers_are_negated_and_compared() {
    let lowered = lower(
        "func.func @main() -> i64 {
           %z = complex.constant [1.0, 2.0] : complex<f64>
           %wanted = complex.constant [-1.0, 2.0] : complex<f64>
           %conjugate = complex.conj %z : complex<f64>
           %mirrored = complex.neg %conjugate : complex<f64>
           %same = complex.eq %mirrored, %wanted : complex<f64>
           %moved = complex.neq %mirrored, %z : complex<f64>
           %both = arith.andi %same, %moved : i1
           %answer = arith.extui %both : i1 to i64
           return %answer : i64
         }",
    );
    assert_eq!(execute(&lowered), "1\n");
}

/// Each function of the program goes to one of the two tools, and is only declared for the other.
#[test]
#[ignore = "needs MLIR 22"]
fn functions_call_and_are_called_by_those_that_mlir_lowered() {
    let (globals, functions) = EVERY_OP.split_once("func.func ").unwrap();
    let functions: Vec<_> = functions.split("func.func ").collect();
    let half = |own: &dyn Fn(usize) -> bool| {
        let define_or_declare = |(index, function): (usize, &&str)| match own(index) {
            true => format!("func.func {function}"),
            false => format!("func.func private {}\n", function.split_once(" {\n").unwrap().0),
        };
        globals.to_owned() + &functions.iter().enumerate().map(define_or_declare).collect::<String>()
    };
    let expected = execute(&mlir_opt(ALL_AT_ONCE, EVERY_OP));
    for side in [true, false] {
        // @mix and @main are on one side, so calls cross in both directions.
        let is_ours = |index| (index == 0 || index == functions.len() - 1) == side;
        let ours = opt(ALL_AT_ONCE, half(&is_ours)).output();
        let theirs = mlir_opt(ALL_AT_ONCE, &half(&|index| !is_ours(index)));
        assert_eq!(execute(&link(&ours, &theirs)), expected);
    }
}

/// One module with the symbols of both. A definition takes the place of a declaration.
fn link(first: &str, second: &str) -> String {
    let mut symbols = std::collections::BTreeMap::<&str, String>::new();
    let mut lines = [first, second].into_iter().flat_map(str::lines).filter(|line| line.starts_with("  "));
    while let Some(head) = lines.next() {
        let mut text = format!("{head}\n");
        if head.ends_with('{') {
            lines.by_ref().take_while(|&line| line != "  }").for_each(|line| text.extend([line, "\n"]));
            text.push_str("}\n");
        }
        let known = symbols.entry(head.split(['@', '(']).nth(1).unwrap()).or_default();
        if text.lines().count() > known.lines().count() {
            *known = text;
        }
    }
    symbols.into_values().collect()
}

//! What cannot be compiled or called is named.

use expect_test::{Expect, expect};
use unbraid_cranelift::Compiler;
use unbraid_ir::Datum;

use crate::{compile, try_compile};

fn check(sources: &[&str], expected: &Expect) {
    let headline = |source: &&str| {
        let error = try_compile(&Compiler::new(), source).unwrap_err().to_string();
        let pointer = if error.contains("--emit=llvm-ir") { " (see --emit)" } else { "" };
        format!("{}{pointer}\n", error.lines().next().unwrap())
    };
    expected.assert_eq(&sources.iter().map(headline).collect::<String>());
}

#[test]
fn what_cranelift_lacks() {
    check(
        &[
            "func.func @f(%x: tuple<i256>) { return }",
            "func.func @f(%x: f80) { return }",
            "func.func @f(%x: vector<[4]xi32>) { return }",
            r#"llvm.func @f() { llvm.inline_asm "nop", "" : () -> ()  llvm.return }"#,
            "llvm.func @p(...) -> i32
             llvm.func @f() attributes {personality = @p} {
               llvm.invoke @f() to ^a unwind ^b : () -> ()
             ^a: llvm.return
             ^b: %0 = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
               llvm.return
             }",
            "llvm.mlir.global thread_local @x(0 : i32) : i32",
            r#"module attributes {llvm.data_layout = "p:32:32"} {}"#,
        ],
        &expect![[r#"
            in.mlir:1:1: error: Cranelift cannot compile integers past 128 bits, such as i256 (see --emit)
            in.mlir:1:1: error: Cranelift cannot compile values of type f80 (see --emit)
            in.mlir:1:1: error: Cranelift cannot compile values of type vector<[4]xi32> (see --emit)
            in.mlir:1:18: error: Cranelift cannot compile `llvm.inline_asm` (see --emit)
            in.mlir:3:16: error: Cranelift cannot compile `llvm.invoke` (see --emit)
            in.mlir:1:1: error: Cranelift cannot compile thread-local globals (see --emit)
            in.mlir:1:1: error: Cranelift cannot compile for the data layout of another machine (see --emit)
        "#]],
    );
}

#[test]
fn what_is_missing_or_too_large() {
    check(
        &[
            "func.func private @nowhere()\nfunc.func @f() { call @nowhere() : () -> ()  return }",
            "llvm.mlir.global internal @x() : !llvm.array<4000000000 x i8>",
            "llvm.func @f(%x: !llvm.array<4000000000 x i8>) { llvm.return }",
            "func.func @f(%x: tensor<?xf32>) { return }",
        ],
        &expect![[r#"
            in.mlir:2:18: error: `@nowhere` is defined neither here nor in any library that was given
            in.mlir:1:1: error: the globals take more than 1 GiB
            in.mlir:1:1: error: Cranelift cannot compile a value as large as !llvm.array<4000000000 x i8> (see --emit)
            in.mlir:1:1: error: failed to legalize 'func.func' @f
        "#]],
    );
}

#[test]
fn a_call_that_does_not_fit() {
    let mut program = compile("func.func @f(%x: i8, %y: f32) { return }");
    let calls: [(&str, &[Datum]); 4] = [
        ("g", &[]),
        ("f", &[1.into()]),
        ("f", &[256.into(), 1_f32.into()]),
        ("f", &[255.into(), 1_f64.into()]),
    ];
    let errors =
        calls.map(|(name, arguments)| program.call(name, arguments).unwrap_err().message().to_owned());
    expect![[r#"
        the module defines no function `@g`
        `@f` takes 2 scalars, and was given 1
        scalar #0 for `@f` is no i8: Int(256)
        scalar #1 for `@f` is no f32: Float(4607182418800017408)"#]]
    .assert_eq(&errors.join("\n"));
}

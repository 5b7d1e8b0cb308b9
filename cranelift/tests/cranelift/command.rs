//! `unbraid-run`.

use std::process::Command;

use expect_test::expect;

/// The status, and all that is printed.
fn outcome(command: &mut Command) -> String {
    let output = command.output().unwrap();
    format!(
        "{}: {}{}",
        output.status.code().unwrap(),
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    )
}

fn run_in(folder: &tempfile::TempDir, flags: &[&str], source: &str) -> String {
    std::fs::write(folder.path().join("in.mlir"), source).unwrap();
    outcome(Command::new(env!("CARGO_BIN_EXE_unbraid-run")).current_dir(folder).arg("in.mlir").args(flags))
}

fn run(flags: &[&str], source: &str) -> String {
    run_in(&tempfile::tempdir().unwrap(), flags, source)
}

const PRINTING: &str = r#"
    func.func @main() -> i32 {
      %v = arith.constant dense<[[1.5, -2.0], [0.1, 1.0e10]]> : vector<2x2xf32>
      vector.print %v : vector<2x2xf32>
      %h = arith.constant 0.333 : f16
      vector.print %h : f16
      vector.print str "100%s\n"
      %status = arith.constant 7 : i32
      return %status : i32
    }"#;

#[test]
fn in_a_pipe_the_result_comes_before_what_c_has_buffered() {
    expect![[r#"
        0: 7
        ( ( 1.5, -2 ), ( 0.1, 1e+10 ) )
        0.333008
        100%s
    "#]]
    .assert_eq(&run(&[], PRINTING));
}

#[test]
fn the_program_in_the_readme_runs() {
    let source = include_str!("../../../examples/inputs/run.mlir");
    assert!(include_str!("../../../README.md").contains(&source[source.find("func.func @main").unwrap()..]));
    assert_eq!(run(&[], source), "0: 4\n7\n");
}

#[test]
fn it_takes_the_flags_of_mlir_runner() {
    let source = "func.func @half() -> f32 { %x = arith.constant 0.5 : f32  return %x : f32 }";
    assert_eq!(run(&["-e", "half", "-entry-point-result=f32", "--O0"], source), "0: 5.000000e-01\n");
    assert_eq!(run(&["-e=half", "--entry-point-result", "void", "-O3"], source), "0: ");
    let refused = [&["-e", "half", "--entry-point-result=i32"][..], &[]].map(|flags| run(flags, source));
    expect![[r#"
        1: error: `@half` returns f32, and --entry-point-result says i32
        1: error: the module defines no function `@main`
    "#]]
    .assert_eq(&refused.concat());
    assert!(run(&["--shared-libs=none.so"], source).starts_with("1: error: cannot load a library: none.so"));
}

#[test]
#[ignore = "needs MLIR 22"]
fn an_object_links_and_a_library_loads() {
    let folder = tempfile::tempdir().unwrap();
    let shell = |script| outcome(Command::new("sh").args(["-c", script]).current_dir(&folder));
    assert_eq!(run_in(&folder, &["--emit-object=main.o"], PRINTING), "0: ");
    assert_eq!(
        shell("clang-22 main.o -lm -o main && ./main"),
        run(&["--entry-point-result=void"], PRINTING).replacen('0', "7", 1)
    );

    assert_eq!(shell("echo 'int answer = 42;' | clang-22 -shared -fPIC -x c - -o answer.so"), "0: ");
    let source = "llvm.mlir.global external @answer() : i32
        llvm.func @main() -> i32 {
          %p = llvm.mlir.addressof @answer : !llvm.ptr
          %x = llvm.load %p : !llvm.ptr -> i32
          llvm.return %x : i32
        }";
    assert_eq!(run_in(&folder, &["--shared-libs=answer.so"], source), "0: 42\n");
}

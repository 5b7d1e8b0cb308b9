//! Real dumps, made by `llvm-tblgen`, with `mlir-opt` as the judge.

use std::io::Write;
use std::process::{Command, Stdio};

use expect_test::expect_file;
use unbraid::import::Loader;

use crate::{GENERIC, round_trips, run};

const INCLUDE: &str = "/usr/lib/llvm-22/include";

fn load(files: &[String]) -> Loader {
    let mut loader = Loader::new();
    for file in files {
        let output =
            Command::new("llvm-tblgen-22").args(["--dump-json", "-I", INCLUDE, file]).output().unwrap();
        loader.ods(file, output.stdout).unwrap();
    }
    loader
}

fn mlir_generic(text: &str) -> String {
    let mut child = Command::new("mlir-opt-22")
        .arg(GENERIC)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{text}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs MLIR 22"]
fn the_example_is_generated_from_its_definition() {
    let loader = load(&["examples/tablegen_dialect/Geo.td".to_owned()]);
    expect_file!["../../examples/tablegen_dialect/geo.rs"].assert_eq(&loader.rust_source("geo").unwrap());
    round_trips(&loader, &run(&loader, &[], include_str!("../../examples/tablegen_dialect/lower.mlir")));
}

#[test]
#[ignore = "needs MLIR 22"]
fn upstream_dialects_mean_what_they_mean_in_mlir() {
    let files = ["GPU/IR/GPUOps", "LLVMIR/NVVMOps", "Shape/IR/ShapeOps", "SMT/IR/SMT", "Async/IR/AsyncOps"];
    let loader = load(&files.map(|file| format!("{INCLUDE}/mlir/Dialect/{file}.td")));
    let text = "func.func @f(%t: tensor<?xf32>, %v: !async.value<f32>, %m: memref<4xf32>) {
        %0 = gpu.thread_id y upper_bound 8
        %1 = gpu.wait async
        %2 = gpu.dealloc async [%1] %m : memref<4xf32>
        %3 = nvvm.read.ptx.sreg.tid.x : i32
        %4 = shape.shape_of %t : tensor<?xf32> -> !shape.shape
        %5 = smt.bv.constant #smt.bv<5> : !smt.bv<8>
        %6 = smt.bv.cmp ult %5, %5 : !smt.bv<8>
        %7 = async.runtime.load %v : <f32>
        return
    }";
    let (expected, printed) = (mlir_generic(text), run(&loader, &[], text));
    assert!(!printed.contains('"'), "{printed}");
    assert_eq!(mlir_generic(&printed), expected);
    assert_eq!(run(&loader, &[], &expected), printed);
}

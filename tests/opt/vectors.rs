//! `--unroll-vectors`, and the lowerings of `vector`, `math` and `index`. Programs are run before and after.

use std::process::{Command, Stdio};

use expect_test::expect;
use unbraid::dialects::func;
use unbraid::interpret::Comparison;
use unbraid::ir::{Ir, Op};

use crate::support::{context, finish, opt, pipeline, read};

const PROGRAMS: &str = include_str!("../programs/vectors.mlir");

/// The text of the programs after `passes`, which must keep what each does.
#[track_caller]
fn check(passes: &str) -> String {
    let cx = context();
    let (mut ir, module) = read(&cx, PROGRAMS);
    let run = |ir: &mut Ir, module: Op| pipeline(&cx, passes).run(ir, module).map(drop);
    let functions = module.walk(&ir).filter(|op| op.is::<func::Func>(&ir));
    let names: Vec<&str> = functions.filter_map(|op| op.symbol_name(&ir)?.as_str(&cx)).collect();
    let failures: Vec<String> = (names.into_iter().filter(|&name| name != "twice"))
        .filter_map(|name| {
            Some(format!("@{name}: {}", Comparison::new().runs(12).run(&mut ir, module, name, &run).err()?))
        })
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    run(&mut ir, module).unwrap();
    module.display(&ir).to_string()
}

#[test]
fn unrolling_leaves_only_rows() {
    let unrolled = check("unroll-vectors");
    let functions = unrolled.split("func.func").filter(|text| !text.contains("@buffers_of_vectors"));
    for text in functions.flat_map(|text| text.split("vector<").skip(1)) {
        let ty = text.split('>').next().unwrap().replace("index", "");
        assert!(ty.matches('x').count() <= 1, "`vector<{ty}>` is left in:\n{unrolled}");
    }
}

#[test]
fn simplifying_keeps_the_meaning() {
    check("canonicalize");
    check("unroll-vectors,canonicalize");
}

#[test]
fn each_step_of_lowering_keeps_the_meaning() {
    assert!(check("convert-vector-to-scf").contains("scf.if"));
    let lowered =
        check("convert-vector-to-scf,convert-vector-to-llvm,convert-index-to-llvm,convert-math-to-llvm");
    assert!(!lowered.replace("intr.vector.", "").contains("vector."), "{lowered}");
}

#[test]
fn lowering_at_once_keeps_the_meaning() {
    check("lower-to-llvm");
}

#[test]
fn a_vector_becomes_its_rows_and_other_ops_keep_theirs() {
    let source = r#"func.func @f(%v: vector<2x4xf32>, %s: vector<[2]x4xf32>) -> vector<2x4xf32> {
        %0 = math.exp %v : vector<2x4xf32>
        %1 = "other.op"(%0, %s) : (vector<2x4xf32>, vector<[2]x4xf32>) -> vector<2x4xf32>
        return %1 : vector<2x4xf32>
    }"#;
    expect![[r#"
        module {
          func.func @f(%arg0: vector<4xf32>, %arg1: vector<4xf32>, %arg2: vector<[2]x4xf32>) -> (vector<4xf32>, vector<4xf32>) {
            %0 = math.exp %arg0 : vector<4xf32>
            %1 = math.exp %arg1 : vector<4xf32>
            %2 = ub.poison : vector<2x4xf32>
            %3 = vector.insert %0, %2 [0] : vector<4xf32> into vector<2x4xf32>
            %4 = vector.insert %1, %3 [1] : vector<4xf32> into vector<2x4xf32>
            %5 = "other.op"(%4, %arg2) : (vector<2x4xf32>, vector<[2]x4xf32>) -> vector<2x4xf32>
            %6 = vector.extract %5[0] : vector<4xf32> from vector<2x4xf32>
            %7 = vector.extract %5[1] : vector<4xf32> from vector<2x4xf32>
            return %6, %7 : vector<4xf32>, vector<4xf32>
          }
        }"#]]
    .assert_eq(opt(&["--unroll-vectors", "--allow-unregistered-dialect"], source).output().trim_end());
}

#[test]
fn a_masked_op_that_stays_is_left_alone_in_its_mask() {
    let source = "func.func @f(%v: vector<2x4xf32>, %t: tensor<?x?xf32>, %m: vector<2x4xi1>, %i: index) -> tensor<?x?xf32> {
        %0 = vector.mask %m { vector.transfer_write %v, %t[%i, %i] : vector<2x4xf32>, tensor<?x?xf32> } : vector<2x4xi1> -> tensor<?x?xf32>
        return %0 : tensor<?x?xf32>
    }";
    assert!(opt(&["--unroll-vectors"], source).output().contains("vector.transfer_write"));
}

#[test]
fn too_many_rows_are_refused() {
    let source = "func.func @f(%x: f32) {
        %0 = vector.broadcast %x : f32 to vector<1000000x1000000x2xf32>
        vector.print %0 : vector<1000000x1000000x2xf32>
        return
    }";
    assert!(opt(&["--lower-to-llvm"], source).error().contains("limit of 1048576"));
    let declaration = "func.func private @f(vector<1000000x1000000x2xf32>)";
    assert!(opt(&["--unroll-vectors"], declaration).error().contains("more than 1048576 rows"));
}

#[test]
fn the_c_library_computes_what_intrinsics_cannot() {
    let source = "func.func @f(%h: f16, %v: vector<2xf64>) -> (f16, vector<2xf64>, f16) {
        %0 = math.erf %h : f16
        %1 = math.expm1 %v : vector<2xf64>
        %2 = math.sin %h fastmath<afn> : f16
        return %0, %1, %2 : f16, vector<2xf64>, f16
    }";
    let lowered = opt(&["--lower-to-llvm"], source).output();
    assert_eq!(
        ["call @erff(", "call @expm1(", "intr.sin(", "<afn>"].map(|it| lowered.matches(it).count()),
        [1, 2, 1, 1]
    );
    assert!(
        opt(&["--convert-math-to-libm"], source).output().contains("func.func private @sinf(f32) -> f32")
    );
    let clash = format!("func.func private @erff(i8)\n{source}");
    assert!(opt(&["--lower-to-llvm"], clash).error().contains("something else of that name"));
}

#[test]
#[ignore = "needs MLIR 22"]
fn prints_look_as_those_of_mlir() {
    let source = r#"func.func @main() {
        %v = arith.constant dense<[[[1, -2]], [[3, 4]]]> : vector<2x1x2xi8>
        vector.print %v : vector<2x1x2xi8>
        %x = arith.constant 1.5 : f32
        %n = arith.constant 3 : i64
        %power = math.fpowi %x, %n : f32, i64
        vector.print %power : f32 punctuation <comma>
        vector.print str "done"
        return
    }"#;
    let folder = finish(
        Command::new("llvm-config-22").arg("--libdir").stdin(Stdio::piped()).stdout(Stdio::piped()),
        "",
    );
    let library = format!("--shared-libs={}/libmlir_c_runner_utils.so", folder.output().trim());
    let mut runner = Command::new("mlir-runner-22");
    runner.args(["--entry-point-result=void", &library]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let printed = finish(&mut runner, opt(&["--lower-to-llvm"], source).output()).output();
    assert_eq!(printed, "( ( ( 1, -2 ) ), ( ( 3, 4 ) ) )\n3.375, done");
}

//! Lowering linalg to loops. Each program is run before and after.

use std::fmt::Write as _;

use expect_test::expect;
use unbraid::interpret::{Comparison, Interpreter};
use unbraid::ir::{Datum, Ir, Op};

use crate::support::{context, opt, pipeline, read};

const TO_LOOPS: &str = "convert-linalg-to-loops";
const TO_AFFINE: &str = "convert-linalg-to-affine-loops";

/// The text of `source` after `passes`, which must keep what its `@main` does.
#[track_caller]
fn check(source: &str, passes: &str) -> String {
    let cx = context();
    let (mut ir, module) = read(&cx, source);
    let run = |ir: &mut Ir, module: Op| pipeline(&cx, passes).run(ir, module).map(drop);
    Comparison::new().runs(3).run(&mut ir, module, "main", &run).unwrap();
    run(&mut ir, module).unwrap();
    module.display(&ir).to_string()
}

#[track_caller]
fn check_all_ways(source: &str) {
    for passes in [TO_LOOPS, TO_AFFINE, "lower-to-llvm"] {
        let lowered = check(source, passes);
        assert!(!lowered.contains("linalg"), "{lowered}");
    }
}

/// A `@main` that runs `op` on its arguments, of which the last is the output.
fn program(op: &str, types: &[&str], tail: &str) -> String {
    let names: Vec<String> = (0..types.len()).map(|index| format!("%a{index}")).collect();
    let arguments: Vec<String> = names.iter().zip(types).map(|(name, ty)| format!("{name}: {ty}")).collect();
    let mut text = format!("func.func @main({}) {{ linalg.{op}", arguments.join(", "));
    for (keyword, range) in [("ins", 0..types.len() - 1), ("outs", types.len() - 1..types.len())] {
        write!(text, " {keyword}({} : {})", names[range.clone()].join(", "), types[range].join(", "))
            .unwrap();
    }
    text + tail + "\nreturn }"
}

#[test]
fn a_window_slides_by_its_stride() {
    let types = ["memref<1x9x?xi32>", "memref<3xi32>", "memref<1x4x?xi32>"];
    let source = program("pooling_nwc_max {strides = dense<2> : tensor<1xi64>}", &types, "");
    expect![[r#"
        #map = affine_map<(d0, d1) -> (d0 * 2 + d1)>
        module {
          func.func @main(%arg0: memref<1x9x?xi32>, %arg1: memref<3xi32>, %arg2: memref<1x4x?xi32>) {
            %c2 = arith.constant 2 : index
            %dim = memref.dim %arg0, %c2 : memref<1x9x?xi32>
            %c0 = arith.constant 0 : index
            %c1 = arith.constant 1 : index
            %c1_0 = arith.constant 1 : index
            %c4 = arith.constant 4 : index
            %c3 = arith.constant 3 : index
            scf.for %arg3 = %c0 to %c1_0 step %c1 {
              scf.for %arg4 = %c0 to %c4 step %c1 {
                scf.for %arg5 = %c0 to %dim step %c1 {
                  scf.for %arg6 = %c0 to %c3 step %c1 {
                    %0 = affine.apply #map(%arg4, %arg6)
                    %1 = memref.load %arg0[%arg3, %0, %arg5] : memref<1x9x?xi32>
                    %2 = memref.load %arg2[%arg3, %arg4, %arg5] : memref<1x4x?xi32>
                    %3 = arith.maxsi %2, %1 : i32
                    memref.store %3, %arg2[%arg3, %arg4, %arg5] : memref<1x4x?xi32>
                  }
                }
              }
            }
            return
          }
        }
    "#]]
    .assert_eq(&check(&source, TO_LOOPS));
    expect![[r#"
        module {
          func.func @main(%arg0: memref<1x9x?xi32>, %arg1: memref<3xi32>, %arg2: memref<1x4x?xi32>) {
            %c2 = arith.constant 2 : index
            %dim = memref.dim %arg0, %c2 : memref<1x9x?xi32>
            affine.for %arg3 = 0 to 1 {
              affine.for %arg4 = 0 to 4 {
                affine.for %arg5 = 0 to %dim {
                  affine.for %arg6 = 0 to 3 {
                    %0 = affine.load %arg0[%arg3, %arg4 * 2 + %arg6, %arg5] : memref<1x9x?xi32>
                    %1 = affine.load %arg2[%arg3, %arg4, %arg5] : memref<1x4x?xi32>
                    %2 = arith.maxsi %1, %0 : i32
                    affine.store %2, %arg2[%arg3, %arg4, %arg5] : memref<1x4x?xi32>
                  }
                }
              }
            }
            return
          }
        }
    "#]]
    .assert_eq(&check(&source, TO_AFFINE));
}

#[test]
fn named_ops_compute_what_they_did() {
    let (row, square, scalar) = ("memref<?xi32>", "memref<?x?xi32>", "memref<i32>");
    let cases: &[(&str, &[&str], &str)] = &[
        ("fill", &["i32", scalar], ""),
        ("fill", &["i32", "memref<0x3xi32>"], ""),
        ("copy {cast = #linalg.type_fn<cast_unsigned>}", &["memref<?xi8>", row], ""),
        ("sub", &[row, "i32", row], ""),
        ("dot", &[row, row, scalar], ""),
        ("matmul", &["memref<2x?xi8>", "memref<?x3xi16>", "memref<2x3xi32>"], ""),
        ("quantized_matmul", &[square, square, "i32", "i32", square], ""),
        ("conv_2d", &["memref<4x5xi32>", "memref<2x3xi32>", "memref<3x3xi32>"], ""),
        ("transpose", &["memref<2x3x4xi32>", "memref<3x4x2xi32>"], " permutation = [1, 2, 0]"),
        ("broadcast", &[row, square], " dimensions = [0]"),
        ("reduce { arith.subi }", &[square, row], " dimensions = [0]"),
        ("map { arith.xori }", &[row, row, row], ""),
        ("fill_rng_2d", &["f64", "f64", "i32", "memref<2x3xf32>"], ""),
    ];
    cases.iter().for_each(|(op, types, tail)| check_all_ways(&program(op, types, tail)));
}

#[test]
fn a_generic_op_sees_its_counters_and_writes_each_output() {
    check_all_ways(
        "func.func @main(%in: memref<4x3xindex>, %step: index, %mirror: memref<4x3xindex>, %sums: memref<4xindex>) {
          linalg.generic {
            indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>, affine_map<(i, j) -> (0, j mod 2)>,
                             affine_map<(i, j) -> (3 - i, j)>, affine_map<(i, j) -> (i)>],
            iterator_types = [\"parallel\", \"reduction\"]
          } ins(%in, %step, %in : memref<4x3xindex>, index, memref<4x3xindex>)
            outs(%mirror, %sums : memref<4x3xindex>, memref<4xindex>) {
          ^bb0(%x: index, %s: index, %top: index, %old: index, %sum: index):
            %i = linalg.index 0 : index
            %j = linalg.index 1 : index
            %below = arith.cmpi ult, %i, %j : index
            %term = scf.if %below -> index { scf.yield %top : index } else { scf.yield %s : index }
            %partial = arith.addi %sum, %x : index
            %next = arith.muli %partial, %term : index
            linalg.yield %j, %next : index, index
          }
          return
        }",
    );
}

#[test]
fn a_size_that_is_no_symbol_gets_an_scf_loop() {
    let source = "func.func @main(%m: memref<4xi32>, %x: i32) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      scf.for %n = %c0 to %c3 step %c1 {
        %head = memref.subview %m[0] [%n] [1] : memref<4xi32> to memref<?xi32, strided<[1]>>
        linalg.add ins(%head, %x : memref<?xi32, strided<[1]>>, i32) outs(%head : memref<?xi32, strided<[1]>>)
      }
      return
    }";
    check_all_ways(source);
    assert!(!check(source, TO_AFFINE).contains("affine"));
}

#[test]
fn softmax_is_stable_and_works_in_place() {
    let source = "memref.global @m : memref<2x2xf32> = dense<[[1000.0, -1000.0], [1000.0, 5.0]]>
    func.func @main(%i: index, %j: index) -> f32 {
      %m = memref.get_global @m : memref<2x2xf32>
      linalg.softmax dimension(0) ins(%m : memref<2x2xf32>) outs(%m : memref<2x2xf32>)
      %x = memref.load %m[%i, %j] : memref<2x2xf32>
      return %x : f32
    }";
    let (ir, module) = read(&context(), &opt(&["--convert-linalg-to-loops"], source).output());
    for (at, wanted) in [([0, 0], 0.5_f32), ([0, 1], 0.0), ([1, 0], 0.5), ([1, 1], 1.0)] {
        let found =
            Interpreter::new(&ir, module).unwrap().call("main", &at.map(|it: i64| it.into())).unwrap();
        assert_eq!(found, [Datum::Float(wanted.to_bits().into())]);
    }
}

#[test]
fn ops_on_tensors_stay_and_stop_the_whole_lowering() {
    let source = "func.func @main(%x: f32, %t: tensor<2xf32>) -> tensor<2xf32> {
      %filled = linalg.fill ins(%x : f32) outs(%t : tensor<2xf32>) -> tensor<2xf32>
      return %filled : tensor<2xf32>
    }";
    assert!(check(source, TO_LOOPS).contains("linalg.fill"));
    let report = opt(&["--lower-to-llvm"], source).error();
    assert!(report.contains("linalg.fill") && report.contains("works on tensors"), "{report}");
}

#[test]
fn simplifying_keeps_what_ops_on_tensors_compute() {
    let source = "func.func @main(%t: tensor<2x3x4xi8>, %x: i8) -> (tensor<4x2x3xi8>, i8) {
      %first = tensor.empty() : tensor<3x4x2xi8>
      %second = tensor.empty() : tensor<4x2x3xi8>
      %once = linalg.transpose ins(%t : tensor<2x3x4xi8>) outs(%first : tensor<3x4x2xi8>) permutation = [1, 2, 0]
      %twice = linalg.transpose ins(%once : tensor<3x4x2xi8>) outs(%second : tensor<4x2x3xi8>) permutation = [1, 2, 0]
      %copy = linalg.copy ins(%twice : tensor<4x2x3xi8>) outs(%second : tensor<4x2x3xi8>) -> tensor<4x2x3xi8>
      %filled = linalg.fill ins(%x : i8) outs(%t : tensor<2x3x4xi8>) -> tensor<2x3x4xi8>
      %c1 = arith.constant 1 : index
      %element = tensor.extract %filled[%c1, %c1, %c1] : tensor<2x3x4xi8>
      return %copy, %element : tensor<4x2x3xi8>, i8
    }";
    assert_eq!(check(source, "canonicalize").matches("linalg.").count(), 1);
}

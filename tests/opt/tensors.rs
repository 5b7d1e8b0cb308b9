//! `--scalarize-tensors`. Each program is run before and after.

use expect_test::expect;
use unbraid::interpret::Comparison;
use unbraid::ir::{Ir, Op};

use crate::support::{context, opt, pipeline, read};

/// The text of `source` after `passes`, which must keep what its `@main` does.
#[track_caller]
fn check(source: &str, passes: &str) -> String {
    let cx = context();
    let (mut ir, module) = read(&cx, source);
    let run = |ir: &mut Ir, module: Op| pipeline(&cx, passes).run(ir, module).map(drop);
    Comparison::new().runs(20).run(&mut ir, module, "main", &run).unwrap();
    run(&mut ir, module).unwrap();
    module.display(&ir).to_string()
}

#[track_caller]
fn check_all_split(source: &str) {
    let split = check(source, "scalarize-tensors");
    assert!(!split.contains("tensor"), "{split}");
    check(source, "canonicalize");
}

#[test]
fn a_tensor_becomes_its_elements_in_row_major_order() {
    let source = "func.func @main(%t: tensor<2x2xi32>, %x: i32) -> tensor<2xi32> {
        %column = tensor.extract_slice %t[0, 1] [2, 1] [1, 1] : tensor<2x2xi32> to tensor<2xi32>
        %both = tensor.splat %x : tensor<2xi32>
        %sum = arith.addi %column, %both : tensor<2xi32>
        return %sum : tensor<2xi32>
    }";
    expect![[r#"
        module {
          func.func @main(%arg0: i32, %arg1: i32, %arg2: i32, %arg3: i32, %arg4: i32) -> (i32, i32) {
            %0 = arith.addi %arg1, %arg4 : i32
            %1 = arith.addi %arg3, %arg4 : i32
            return %0, %1 : i32, i32
          }
        }
    "#]]
    .assert_eq(&check(source, "scalarize-tensors"));
}

#[test]
fn through_calls_loops_and_branches() {
    check_all_split(
        "func.func @twice(%t: tensor<3xi32>) -> tensor<3xi32> {
          %sum = arith.addi %t, %t : tensor<3xi32>
          return %sum : tensor<3xi32>
        }
        func.func @main(%t: tensor<3xi32>, %c: i1, %none: tensor<0xf32>) -> (tensor<3xi32>, tensor<0xf32>) {
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %steps = arith.constant dense<[1, -2, 3]> : tensor<3xi32>
          %size = tensor.dim %t, %c0 : tensor<3xi32>
          %all = scf.for %i = %c0 to %size step %c1 iter_args(%now = %t) -> tensor<3xi32> {
            %next = scf.if %c -> tensor<3xi32> {
              %double = func.call @twice(%now) : (tensor<3xi32>) -> tensor<3xi32>
              scf.yield %double : tensor<3xi32>
            } else {
              %step = tensor.extract %steps[%i] : tensor<3xi32>
              %changed = tensor.insert %step into %now[%i] : tensor<3xi32>
              scf.yield %changed : tensor<3xi32>
            }
            scf.yield %next : tensor<3xi32>
          }
          %less = arith.cmpi slt, %all, %t : tensor<3xi32>
          %least = arith.select %less, %all, %t : tensor<3xi1>, tensor<3xi32>
          %either = arith.select %c, %least, %steps : tensor<3xi32>
          cf.cond_br %c, ^exit(%either : tensor<3xi32>), ^exit(%all : tensor<3xi32>)
        ^exit(%last: tensor<3xi32>):
          return %last, %none : tensor<3xi32>, tensor<0xf32>
        }",
    );
}

#[test]
fn through_slices_reshapes_and_generators() {
    check_all_split(
        "func.func @main(%t: tensor<2x3xf32>, %v: tensor<2xf32>, %bits: i8) -> (tensor<2x5xf32>, f32, tensor<4xi8>, tensor<4xi8>) {
          %empty = tensor.empty() : tensor<2x2xf32>
          %left = tensor.insert_slice %v into %empty[0, 0] [2, 1] [1, 1] : tensor<2xf32> into tensor<2x2xf32>
          %flat = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
          %backwards = tensor.extract_slice %flat[5] [2] [-3] : tensor<6xf32> to tensor<2xf32>
          %square = tensor.insert_slice %backwards into %left[0, 1] [2, 1] [1, 1] : tensor<2xf32> into tensor<2x2xf32>
          %wide = tensor.concat dim(1) %t, %square : (tensor<2x3xf32>, tensor<2x2xf32>) -> tensor<2x5xf32>
          %one = arith.constant 1 : i8
          %bit = arith.andi %bits, %one : i8
          %i = arith.index_cast %bit : i8 to index
          %picked = tensor.extract %wide[%i, %i] : tensor<2x5xf32>
          %counts = tensor.generate {
          ^bb0(%j: index):
            %narrow = arith.index_cast %j : index to i8
            %sum = arith.addi %narrow, %bits : i8
            tensor.yield %sum : i8
          } : tensor<4xi8>
          %low, %high = arith.mulsi_extended %counts, %counts : tensor<4xi8>
          return %wide, %picked, %low, %high : tensor<2x5xf32>, f32, tensor<4xi8>, tensor<4xi8>
        }",
    );
}

#[test]
fn an_op_on_a_larger_tensor_keeps_its_types() {
    let source = "func.func @main(%pair: tensor<2xi32>, %x: i32) -> (tensor<4xi32>, tensor<2xi32>) {
        %padded = tensor.pad %pair low[1] high[1] {
        ^bb0(%i: index):
          tensor.yield %x : i32
        } : tensor<2xi32> to tensor<4xi32>
        %twice = arith.addi %padded, %padded : tensor<4xi32>
        %start = tensor.extract_slice %twice[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
        return %twice, %start : tensor<4xi32>, tensor<2xi32>
    }";
    expect![[r#"
        module {
          func.func @main(%arg0: i32, %arg1: i32, %arg2: i32) -> (tensor<4xi32>, i32, i32) {
            %from_elements = tensor.from_elements %arg0, %arg1 : tensor<2xi32>
            %padded = tensor.pad %from_elements low[1] high[1] {
            ^bb0(%arg3: index):
              tensor.yield %arg2 : i32
            } : tensor<2xi32> to tensor<4xi32>
            %0 = arith.addi %padded, %padded : tensor<4xi32>
            %extracted_slice = tensor.extract_slice %0[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
            %c0 = arith.constant 0 : index
            %extracted = tensor.extract %extracted_slice[%c0] : tensor<2xi32>
            %c1 = arith.constant 1 : index
            %extracted_0 = tensor.extract %extracted_slice[%c1] : tensor<2xi32>
            return %0, %extracted, %extracted_0 : tensor<4xi32>, i32, i32
          }
        }
    "#]]
    .assert_eq(&check(source, "scalarize-tensors{max-elements=2}"));
}

#[test]
fn the_limit_has_a_limit() {
    let error = opt(&["--scalarize-tensors=max-elements=100000"], "").error();
    assert!(error.contains("`max-elements` can be at most 65535"), "{error}");
}

//! Custom syntax, both ways. Each sample is exactly what `mlir-opt` prints for it.

use expect_test::{Expect, expect};
use unbraid_dialects::scf;

use crate::support::{mlir_opt, read, reprint};

macro_rules! samples {
    ($($dialect:literal)*) => {
        &[$(($dialect, include_str!(concat!("syntax/", $dialect, ".mlir")))),*]
    };
}

const SAMPLES: &[(&str, &str)] = samples!("affine" "arith" "bufferization" "cf" "complex" "func" "index" "linalg" "math" "memref" "scf" "tensor" "tuple" "ub" "vector");

#[track_caller]
fn assert_same_lines(found: &str, wanted: &str) {
    found.lines().zip(wanted.lines()).for_each(|(found, wanted)| assert_eq!(found, wanted));
    assert_eq!(found, wanted);
}

#[test]
fn samples_print_as_they_were_read() {
    for (_, sample) in SAMPLES {
        assert_same_lines(&reprint(sample, false), sample);
    }
}

#[test]
fn samples_survive_the_generic_form() {
    for (_, sample) in SAMPLES {
        assert_same_lines(&reprint(&reprint(sample, true), false), sample);
    }
}

#[test]
fn samples_hold_every_op() {
    for (dialect, sample) in SAMPLES {
        let (ir, module) = read(sample).unwrap();
        for name in ir.registry().dialect(dialect).unwrap().ops() {
            assert!(module.walk(&ir).any(|op| op.name(&ir) == name), "no sample of {name:?}");
        }
    }
}

#[test]
#[ignore = "needs MLIR 22"]
fn samples_print_as_mlir_prints_them() {
    for (dialect, sample) in SAMPLES {
        // MLIR's generic form of linalg shows a cache. That dialect's own tests compare what it stands for.
        for generic in [false, *dialect != "linalg"] {
            assert_same_lines(&reprint(sample, generic), &mlir_opt(sample, generic).unwrap());
        }
    }
}

#[track_caller]
fn check(source: &str, printed: Expect) {
    let text = reprint(source, false);
    printed.assert_eq(&text);
    assert_eq!(reprint(&text, true), reprint(source, true), "the custom form lost something");
}

#[test]
fn other_spellings_are_normalized() {
    check(
        r#"func.func private @named(%x: i32 loc("x"), %y: f32 {}) -> ()
        func.func @labelled(i32, i1) {
        ^entry(%a: i32, %c: i1):
          %0 = arith.cmpi "eq", %a, %a : i32
          %1 = arith.addi %a, %a overflow<none> : i32
          %2 = arith.addi %a, %a {overflowFlags = #arith.overflow<nsw>} : i32
          %3 = ub.poison <#ub.poison> : i32
          scf.while () : () -> () { scf.condition(%c) } do { scf.yield }
          scf.if %c { scf.yield }
          func.return
        }"#,
        expect![[r#"
            module {
              func.func private @named(i32, f32)
              func.func @labelled(%arg0: i32, %arg1: i1) {
                %0 = arith.cmpi eq, %arg0, %arg0 : i32
                %1 = arith.addi %arg0, %arg0 : i32
                %2 = arith.addi %arg0, %arg0 overflow<nsw> : i32
                %3 = ub.poison : i32
                scf.while : () -> () {
                  scf.condition(%arg1)
                } do {
                  scf.yield
                }
                scf.if %arg1 {
                }
                return
              }
            }
        "#]],
    );
}

#[test]
fn what_mlir_would_drop_or_could_not_read_back_is_kept() {
    check(
        "func.func @f(%c: i1, %n: i64, %m: memref<f32>) {
          scf.if %c { scf.yield {note} }
          %x = memref.load %m[] {nontemporal = false} : memref<f32>
          cf.switch %n : i64, [default: ^end, -1: ^end]
        ^end:
          return
        }",
        expect![[r#"
            module {
              func.func @f(%arg0: i1, %arg1: i64, %arg2: memref<f32>) {
                scf.if %arg0 {
                  scf.yield {note}
                }
                %0 = memref.load %arg2[] {nontemporal = false} : memref<f32>
                cf.switch %arg1 : i64, [
                  default: ^bb1,
                  -1: ^bb1
                ]
              ^bb1:  // 2 preds: ^bb0, ^bb0
                return
              }
            }
        "#]],
    );
}

#[test]
fn a_subscript_that_mlir_could_not_read_back_is_generic() {
    check(
        "func.func @f(%n: index, %m: memref<?xf32>) {
          %a, %b = affine.delinearize_index %n into (32) : index, index
          %0 = affine.load %m[%b] : memref<?xf32>
          %1 = affine.load %m[symbol(%b)] : memref<?xf32>
          return
        }",
        expect![[r##"
            #map = affine_map<(d0) -> (d0)>
            module {
              func.func @f(%arg0: index, %arg1: memref<?xf32>) {
                %0:2 = affine.delinearize_index %arg0 into (32) : index, index
                %1 = "affine.load"(%arg1, %0#1) <{map = #map}> : (memref<?xf32>, index) -> f32
                %2 = affine.load %arg1[symbol(%0#1)] : memref<?xf32>
                return
              }
            }
        "##]],
    );
}

#[test]
fn undeclared_ops_of_open_dialects_pass_through() {
    check(
        r#"func.func @f(%m: memref<4xf32>) {
          %0 = "memref.new_view"(%m) <{permutation = affine_map<(d0) -> (d0)>}> : (memref<4xf32>) -> memref<4xf32>
          "scf.new_loop"() ({ scf.yield %0 : memref<4xf32> }) : () -> ()
          return
        }"#,
        expect![[r##"
            #map = affine_map<(d0) -> (d0)>
            module {
              func.func @f(%arg0: memref<4xf32>) {
                %0 = "memref.new_view"(%arg0) <{permutation = #map}> : (memref<4xf32>) -> memref<4xf32>
                "scf.new_loop"() ({
                  scf.yield %0 : memref<4xf32>
                }) : () -> ()
                return
              }
            }
        "##]],
    );
}

#[test]
fn an_unknown_op_may_be_a_symbol_table() {
    let source = r#"
        func.func private @f(i32)
        "gpu.module"() ({
          func.func private @f()
          func.func private @g()
          func.func @kernel() {
            call @f() : () -> ()
            call @g() : () -> ()
            return
          }
        }) : () -> ()"#;
    assert_eq!(read(source).err(), None);
}

#[test]
fn a_scale_may_be_one_number_for_a_whole_vector() {
    let source = "func.func @f(%v: vector<2xf16>, %scale: f8E8M0FNU) {
        %0 = arith.scaling_extf %v, %scale : vector<2xf16>, f8E8M0FNU to vector<2xf32>
        return
    }";
    assert_eq!(read(source).err(), None);
}

#[test]
fn an_else_if_chain_may_be_very_deep() {
    let depth = 10_000;
    let source = format!(
        "func.func @f(%c: i1) {{ {} {} return }}",
        "scf.if %c {} else {".repeat(depth),
        "}".repeat(depth)
    );
    let (ir, module) = read(&source).unwrap();
    assert_eq!(module.walk(&ir).filter(|op| op.is::<scf::If>(&ir)).count(), depth);
    module.display(&ir).write_to(&mut std::io::sink()).unwrap();
}

#[test]
fn a_multiple_of_vscale_is_named_after_its_factor() {
    let source = "%s = vector.vscale
        %c = arith.constant 4 : index
        %0 = arith.muli %s, %c : index
        %1 = arith.muli %s, %s : index";
    let printed = reprint(source, false);
    assert!(printed.contains("%c4_vscale = arith.muli") && printed.contains("%0 = arith.muli"), "{printed}");
}

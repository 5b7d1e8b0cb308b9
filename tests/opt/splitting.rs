//! `--decompose-structs`, and what `--decompose-tuples` does beyond the files in `tests/cases`.

use expect_test::{Expect, expect};

use crate::support::opt;

fn check_structs(source: &str, expected: Expect) {
    expected.assert_eq(&opt(&["--decompose-structs"], source).output());
}

#[test]
fn structs_split_through_branches_and_selects_and_arrays_are_leaves() {
    let source = r#"!s = !llvm.struct<"named", packed (i8, struct<(i16, array<2 x i32>)>)>
        llvm.func @f(%s: !s, %c: i1, %x: i32) -> i32 {
          %zero = llvm.mlir.zero : !s
          %set = llvm.insertvalue %x, %zero[1, 1, 0] : !s
          %either = llvm.select %c, %s, %set : i1, !s
          llvm.br ^end(%either : !s)
        ^end(%e: !s):
          %got = llvm.extractvalue %e[1, 1, 1] : !s
          llvm.return %got : i32
        }"#;
    check_structs(
        source,
        expect![[r#"
        module {
          llvm.func @f(%arg0: !llvm.struct<"named", packed (i8, struct<(i16, array<2 x i32>)>)>, %arg1: i1, %arg2: i32) -> i32 {
            %0 = llvm.extractvalue %arg0[0] : !llvm.struct<"named", packed (i8, struct<(i16, array<2 x i32>)>)> 
            %1 = llvm.extractvalue %arg0[1] : !llvm.struct<"named", packed (i8, struct<(i16, array<2 x i32>)>)> 
            %2 = llvm.extractvalue %1[0] : !llvm.struct<(i16, array<2 x i32>)> 
            %3 = llvm.extractvalue %1[1] : !llvm.struct<(i16, array<2 x i32>)> 
            %4 = llvm.mlir.zero : i8
            %5 = llvm.mlir.zero : i16
            %6 = llvm.mlir.zero : !llvm.array<2 x i32>
            %7 = llvm.insertvalue %arg2, %6[0] : !llvm.array<2 x i32> 
            %8 = llvm.select %arg1, %0, %4 : i1, i8
            %9 = llvm.select %arg1, %2, %5 : i1, i16
            %10 = llvm.select %arg1, %3, %7 : i1, !llvm.array<2 x i32>
            llvm.br ^bb1(%8, %9, %10 : i8, i16, !llvm.array<2 x i32>)
          ^bb1(%11: i8, %12: i16, %13: !llvm.array<2 x i32>):  // pred: ^bb0
            %14 = llvm.extractvalue %13[1] : !llvm.array<2 x i32> 
            llvm.return %14 : i32
          }
        }

    "#]],
    );
}

#[test]
fn an_invoke_is_unpacked_on_its_normal_edge_and_a_landing_pad_stays_first() {
    let source = r#"!s = !llvm.struct<(ptr, i32)>
        llvm.func @personality(...) -> i32
        llvm.func @g() -> !s
        llvm.func @f(%s: !s) -> !s attributes {personality = @personality} {
          %r = llvm.invoke @g() to ^normal unwind ^unwind(%s : !s) : () -> !s
        ^normal:
          llvm.br ^end(%r : !s)
        ^unwind(%before: !s):
          %pad = llvm.landingpad cleanup : !s
          "ext.log"(%before) : (!s) -> ()
          llvm.br ^end(%pad : !s)
        ^end(%e: !s):
          llvm.return %e : !s
        }"#;
    check_structs(
        source,
        expect![[r#"
        module {
          llvm.func @personality(...) -> i32
          llvm.func @g() -> !llvm.struct<(ptr, i32)>
          llvm.func @f(%arg0: !llvm.struct<(ptr, i32)>) -> !llvm.struct<(ptr, i32)> attributes {personality = @personality} {
            %0 = llvm.extractvalue %arg0[0] : !llvm.struct<(ptr, i32)> 
            %1 = llvm.extractvalue %arg0[1] : !llvm.struct<(ptr, i32)> 
            %2 = llvm.invoke @g() to ^bb1 unwind ^bb2(%0, %1 : !llvm.ptr, i32) : () -> !llvm.struct<(ptr, i32)>
          ^bb1:  // pred: ^bb0
            %3 = llvm.extractvalue %2[0] : !llvm.struct<(ptr, i32)> 
            %4 = llvm.extractvalue %2[1] : !llvm.struct<(ptr, i32)> 
            llvm.br ^bb3(%3, %4 : !llvm.ptr, i32)
          ^bb2(%5: !llvm.ptr, %6: i32):  // pred: ^bb0
            %7 = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
            %8 = llvm.mlir.poison : !llvm.struct<(ptr, i32)>
            %9 = llvm.insertvalue %5, %8[0] : !llvm.struct<(ptr, i32)> 
            %10 = llvm.insertvalue %6, %9[1] : !llvm.struct<(ptr, i32)> 
            %11 = llvm.extractvalue %7[0] : !llvm.struct<(ptr, i32)> 
            %12 = llvm.extractvalue %7[1] : !llvm.struct<(ptr, i32)> 
            "ext.log"(%10) : (!llvm.struct<(ptr, i32)>) -> ()
            llvm.br ^bb3(%11, %12 : !llvm.ptr, i32)
          ^bb3(%13: !llvm.ptr, %14: i32):  // 2 preds: ^bb1, ^bb2
            %15 = llvm.mlir.poison : !llvm.struct<(ptr, i32)>
            %16 = llvm.insertvalue %13, %15[0] : !llvm.struct<(ptr, i32)> 
            %17 = llvm.insertvalue %14, %16[1] : !llvm.struct<(ptr, i32)> 
            llvm.return %17 : !llvm.struct<(ptr, i32)>
          }
        }

    "#]],
    );
}

#[test]
fn the_initializer_of_a_global_stays() {
    let source = "llvm.mlir.global internal @g() : !llvm.struct<(i8)> {
          %blank = llvm.mlir.undef : !llvm.struct<(i8)>
          %one = llvm.mlir.constant(1 : i8) : i8
          %s = llvm.insertvalue %one, %blank[0] : !llvm.struct<(i8)>
          llvm.return %s : !llvm.struct<(i8)>
        }";
    assert_eq!(opt(&["--decompose-structs"], source).output(), opt(&[], source).output());
}

#[test]
fn a_long_chain_of_insertions_gives_each_field_its_value() {
    let width = 40;
    let insert = |n| {
        format!("%v{n} = \"ext.v{n}\"() : () -> i8  %s{} = llvm.insertvalue %v{n}, %s{n}[{n}] : !s\n", n + 1)
    };
    let (fields, inserts) = (vec!["i8"; width].join(", "), (0..width).map(insert).collect::<String>());
    let source = format!(
        "!s = !llvm.struct<({fields})>
         func.func @f() -> !s {{ %s0 = llvm.mlir.poison : !s  {inserts} return %s{width} : !s }}"
    );
    let output = opt(&["--decompose-structs"], source).output();
    let values: Vec<_> = (0..width).map(|n| format!("%{n}")).collect();
    assert!(
        output.contains(&format!("return {} :", values.join(", "))) && !output.contains("llvm."),
        "{output}"
    );
}

#[test]
fn a_function_value_reaches_an_unknown_op_through_a_cast() {
    let source = r#"func.func @f(%t: tuple<(tuple<i1, i8>) -> ()>) {
          "ext.keep"(%t) : (tuple<(tuple<i1, i8>) -> ()>) -> ()
          return
        }"#;
    expect![[r#"
        module {
          func.func @f(%arg0: (i1, i8) -> ()) {
            %0 = builtin.unrealized_conversion_cast %arg0 : (i1, i8) -> () to (tuple<i1, i8>) -> ()
            %1 = "tuple.make"(%0) : ((tuple<i1, i8>) -> ()) -> tuple<(tuple<i1, i8>) -> ()>
            "ext.keep"(%1) : (tuple<(tuple<i1, i8>) -> ()>) -> ()
            return
          }
        }

    "#]]
    .assert_eq(&opt(&["--decompose-tuples"], source).output());
}

#[test]
fn the_limit_on_pieces_names_its_flag() {
    let error =
        opt(&["--decompose-tuples", "--max-pieces=2"], "func.func private @f(tuple<i1, i1, i1>)").error();
    assert!(error.contains("past the limit of 2") && error.contains("--max-pieces"), "{error}");
}

#[test]
fn the_sample_input_splits() {
    let output = opt(&["--decompose-tuples"], include_str!("../../examples/inputs/pair.mlir")).output();
    assert!(
        output.contains("@swap(%arg0: i32, %arg1: f64) -> (f64, i32)") && !output.contains("tuple"),
        "{output}"
    );
}

//! The assembly formats of ops.

use expect_test::expect;

use crate::{check_errors, check_round_trip, reprint};

#[test]
fn types_are_inferred_in_either_direction() {
    check_round_trip(
        "%0 = demo.add %arg0, %arg1 : i32
%1 = demo.compare unknown, %arg4, %arg4 : f32
%2 = demo.load %arg5 : !demo.ptr<f32>
demo.store %2, %arg5 : f32
%3 = demo.pack(%arg0, %arg4) : !demo.struct<i32, f32>
%4 = demo.get %3[1] : !demo.struct<i32, f32>
%5:3 = demo.unpack %3 : !demo.struct<i32, f32>
%6:2 = demo.copy %5#0, %5#2 : !demo.token, f32
%cst = demo.constant 1.500000e+00 : f32
%7 = demo.add %cst, %6#1 : f32",
    );
}

#[test]
fn the_generic_form_shows_inferred_types_segments_and_defaults() {
    let ops = "%0 = demo.add %arg0, %arg1 : i32
%1 = demo.pack(%0, %arg4) : !demo.struct<i32, f32>
%2:3 = demo.alloc[%arg3, %arg3] %0 align <8> -> f32 and i1, i8
demo.clauses volatile access(read|run)";
    expect![[r#"
        %0 = "demo.add"(%arg0, %arg1) <{overflowFlags = #demo.overflow<none>}> : (i32, i32) -> i32
        %1 = "demo.pack"(%0, %arg4) : (i32, f32) -> !demo.struct<i32, f32>
        %2:3 = "demo.alloc"(%arg3, %arg3, %0) <{align = #demo.align<8>, operandSegmentSizes = array<i32: 2, 0, 1>, resultSegmentSizes = array<i32: 1, 2>}> : (index, index, i32) -> (f32, i1, i8)
        "demo.clauses"() <{access = -127 : i8, linkage = #demo.linkage<private>, strides = array<i64>, volatile}> : () -> ()"#]].assert_eq(&reprint(ops, true).unwrap());
}

#[test]
fn optional_groups_print_when_their_anchor_is_there() {
    check_round_trip(
        r#"%0 = demo.add %arg0, %arg1 overflow<nsw, nuw> {other} : i32
demo.copy
demo.alloc[] %arg0
%1 = demo.alloc[%arg3] hint %arg4 : f32 %arg0 align <16> and i64
demo.global const @a : i32 uninit #demo.layout<order = row_major>
demo.global var @"b c" : (i1) -> i8 = "x" #demo.layout<order = tile> * 2.000000e+00 attributes {k = 1 : i64}"#,
    );
}

#[test]
fn an_attribute_in_a_group_that_is_left_out_moves_to_the_dictionary() {
    check_round_trip("demo.slice from 1 by 2\ndemo.slice {step = 2 : i32}\ndemo.slice");
    check_round_trip("demo.window from 1 +2\ndemo.window {step = 2 : i32}\ndemo.window");
}

#[test]
fn a_default_that_is_written_is_not_printed() {
    let ops = "%0 = demo.add %arg0, %arg1 overflow<none> : i32
%1 = demo.add %arg0, %arg1 {overflowFlags = #demo.overflow<nuw>} : i32
%2 = demo.add %arg0, %arg1 overflow #demo.overflow<nsw> : i32";
    expect![[r#"
        %0 = demo.add %arg0, %arg1 : i32
        %1 = demo.add %arg0, %arg1 overflow<nuw> : i32
        %2 = demo.add %arg0, %arg1 overflow<nsw> : i32"#]]
    .assert_eq(&reprint(ops, false).unwrap());
}

#[test]
fn clauses_parse_in_any_order_and_print_in_one() {
    let ops = "demo.clauses strides [4, -1] linkage weak access(write|read) volatile offset(%arg3)
demo.clauses linkage private strides [] access(none)
demo.clauses";
    let printed = reprint(ops, false).unwrap();
    expect![[r#"
        demo.clauses offset(%arg3) volatile access(data) linkage weak strides [4, -1]
        demo.clauses access(none)
        demo.clauses"#]]
    .assert_eq(&printed);
    check_round_trip(&printed);
}

#[test]
fn whole_lists_are_divided_among_the_declared_operands() {
    check_round_trip(
        "demo.call @f(%arg0) : (i32) -> ()\n%0:2 = demo.call @f(%arg0, %arg2, %arg4) : (i32, i1, f32) -> (i8, i8)",
    );
}

#[test]
fn custom_directives_read_write_and_refer() {
    check_round_trip("demo.bind f32 %arg4 x 3 ***");
}

#[test]
fn successors_and_lists_of_lists() {
    check_round_trip(
        "demo.switch %arg0 ^bb1(%arg4 : f32) [^bb2, ^bb1] (), (%arg4) : (), (f32)
^bb1(%0: f32):  // 2 preds: ^bb0, ^bb0
demo.switch %arg0 ^bb2 []
^bb2:  // 2 preds: ^bb0, ^bb1",
    );
}

#[test]
fn regions_may_be_optional_or_variadic() {
    check_round_trip(
        "demo.if %arg2 {
  demo.copy
}
demo.if %arg2 {
} else {
  demo.copy
}
more {
}, {
}",
    );
}

#[test]
fn only_a_bare_terminator_is_implicit() {
    check_round_trip(
        "demo.repeat {\n}\ndemo.repeat {\n^bb0(%arg6: i1):\n  demo.copy\n}\ndemo.repeat {\n  demo.yield %arg0\n}",
    );
    assert!(reprint("demo.repeat {}", true).unwrap().contains("\"demo.yield\"()"));
}

#[test]
fn an_operand_may_be_defined_after_its_use() {
    let ops = "builtin.module {\n  demo.store %0, %1 : i8\n  %0 = demo.load %1 : !demo.ptr<i8>\n  \
               %1 = \"test.p\"() : () -> !demo.ptr<i8>\n}";
    check_round_trip(ops);
}

#[test]
fn bad_text_gets_a_located_error() {
    check_errors(
        r#"
        %0 = demo.add %arg0 %arg1 : i32
        %0 = demo.add %arg0, %arg4 : i32
        %0 = demo.add %arg0, %arg1 overflow<exact> : i32
        %0 = demo.add %arg0, %arg1 overflow<nsw> {overflowFlags = #demo.overflow<nuw>} : i32
        %0 = demo.add %arg0, %arg1 overflow #demo.align<4> : i32
        %0 = demo.compare diagonal, %arg0, %arg0 : i32
        %0 = demo.load %arg0 : i32
        %0 = demo.get %arg0[2] : !demo.struct<i32>
        %0 = demo.get %arg0[-1] : !demo.struct<i32>
        %0 = demo.pack(%arg0) : !demo.struct<i32, i32>
        %0 = demo.constant "untyped"
        %0:2 = demo.copy %arg0, %arg1 : i32
        demo.call @f() : () -> ()
        demo.call @f(%arg0) : (i32, i32) -> ()
        demo.call @f::@g(%arg0) : (i32) -> ()
        demo.clauses volatile volatile
        demo.slice from by 2
        "#,
        expect![[r#"
            21: expected `,`, found `%arg1`
            22: `%arg4` is used as `i32`, but its type is `f32`
            37: expected one of `nsw`, `nuw`
            15: 'demo.add' op has two values for `overflowFlags`
            37: expected `#demo.overflow`
            19: expected one of `row_major`, `column_major`, `tile`, `unknown`
            16: 'demo.load' op operand `ptr` must be a `!demo.ptr`, but is `i32`
            15: 'demo.get' op has no type for result `field`: its rule does not apply when operand `s` has type `!demo.struct<i32>` and attribute `index` is `2 : i32`
            21: -1 is out of range for `u32`
            15: 'demo.pack' op has 1 value for operand `fields`, but 2 types
            20: 'demo.constant' op attribute `value` must have a type, but is `"untyped"`
            18: 'demo.copy' op has 2 values for operand `inputs`, but 1 type
            14: 'demo.call' op needs at least 1 operand, but has 0
            11: 'demo.call' op has 1 operand, but 2 types
            11: `callee` must be a reference such as `@name`
            23: this clause is given twice
            17: expected an integer, found `by`
        "#]],
    );
}

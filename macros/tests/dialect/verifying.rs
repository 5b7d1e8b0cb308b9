//! What the generated verifiers refuse.

use expect_test::expect;

use crate::{check_errors, check_round_trip};

#[test]
fn constraints_and_type_rules_are_verified() {
    check_errors(
        r#"
        %0 = "demo.add"(%arg3, %arg3) : (index, index) -> index
        %0 = "demo.add"(%arg0, %arg4) : (i32, f32) -> i32
        %0 = "demo.add"(%arg0, %arg0) : (i32, i32) -> i64
        %0 = "demo.constant"() <{value = 1 : i8}> : () -> i32
        %0 = "demo.load"(%arg5) : (!demo.ptr<f32>) -> i32
        "demo.store"(%arg0, %arg5) : (i32, !demo.ptr<f32>) -> ()
        %0 = "demo.copy"(%arg0, %arg1) : (i32, i32) -> i32
        %0:2 = "demo.copy"(%arg0, %arg1) : (i32, i32) -> (i32, i1)
        "demo.alloc"(%arg3, %arg0, %arg0) <{operandSegmentSizes = array<i32: 2, 0, 1>, resultSegmentSizes = array<i32: 0, 0>}> : (index, i32, i32) -> ()
        "#,
        expect![[r#"
            6: 'demo.add' op operand `lhs` must be an integer or a float, but is `index`
            6: 'demo.add' op operand `rhs` must be `i32` like operand `lhs`, but is `f32`
            6: 'demo.add' op result `result` must be `i32` like operand `lhs`, but is `i64`
            6: 'demo.constant' op result `result` must be `i8` like attribute `value`, but is `i32`
            6: 'demo.load' op result `result` must be `f32`, but is `i32`
            1: 'demo.store' op operand `ptr` must be `!demo.ptr<i32>`, but is `!demo.ptr<f32>`
            6: 'demo.copy' op result `outputs` must have 2 values like operand `inputs`, but has 1
            8: 'demo.copy' op #1 of result `outputs` must be `i32` like operand `inputs`, but is `i1`
            1: 'demo.alloc' op #1 of operand `sizes` must be `index`, but is `i32`
        "#]],
    );
}

#[test]
fn attributes_are_verified_before_hooks_read_them() {
    check_errors(
        r#"
        %0 = "demo.compare"(%arg0, %arg0) : (i32, i32) -> i1
        %0 = "demo.compare"(%arg0, %arg0) <{order = 2 : i32}> : (i32, i32) -> i1
        %0 = "demo.compare"(%arg0, %arg0) <{order = 1 : i64}> : (i32, i32) -> i1
        "demo.loose"() <{known = "13"}> : () -> ()
        "demo.loose"() <{known = 13}> : () -> ()
        "#,
        expect![[r#"
            6: 'demo.compare' op requires the property `order`
            6: 'demo.compare' op property `order` must be an i32 that stands for `row_major`, `column_major`, `tile`, `unknown`
            6: 'demo.compare' op property `order` must be an i32 that stands for `row_major`, `column_major`, `tile`, `unknown`
            1: 'demo.loose' op property `known` must be an integer of type `i64`
            1: 'demo.loose' op is unlucky
        "#]],
    );
}

#[test]
fn an_open_op_keeps_undeclared_properties() {
    check_round_trip(r#""demo.loose"() <{known = 1 : i64, other = "x"}> : () -> ()"#);
}

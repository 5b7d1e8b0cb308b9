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
        expect![[""]],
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
        expect![[""]],
    );
}

#[test]
fn an_open_op_keeps_undeclared_properties() {
    check_round_trip(r#""demo.loose"() <{known = 1 : i64, other = "x"}> : () -> ()"#);
}

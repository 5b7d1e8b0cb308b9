//! The builtin ops, whose syntax and verifiers are those of `mlir-opt`.

use expect_test::expect;

use crate::{check_errors, check_round_trip};

#[test]
fn modules_and_casts_print_as_they_parse() {
    check_round_trip(
        r#"builtin.module {
}
builtin.module @"a b" attributes {sym_visibility = "private", test.a} {
  %3 = unrealized_conversion_cast to i8
}
%0 = builtin.unrealized_conversion_cast %arg0, %arg4 : i32, f32 to i64 {test.b}
%1:2 = builtin.unrealized_conversion_cast %0 : i64 to i32, f32
%2 = builtin.unrealized_conversion_cast to i1"#,
    );
}

#[test]
fn malformed_modules_and_casts_are_refused() {
    check_errors(
        r#"
        builtin.module attributes {plain} {}
        "builtin.module"() ({}) : () -> ()
        builtin.module { ^bb0(%x: i1): }
        builtin.module { ^bb0: ^bb1: }
        "builtin.unrealized_conversion_cast"(%arg0) : (i32) -> ()
        "#,
        expect![[r#"
            1: 'builtin.module' op can only have attributes with a dialect's prefix, but has `plain`
            1: 'builtin.module' op must have exactly one block
            1: 'builtin.module' op must have a block with no arguments
            1: 'builtin.module' op region #0 must have at most one block
            1: 'builtin.unrealized_conversion_cast' op must have at least one result
        "#]],
    );
}

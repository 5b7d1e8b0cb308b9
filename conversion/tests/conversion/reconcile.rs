//! Removing casts.

use expect_test::{Expect, expect};
use unbraid_conversion::reconcile_unrealized_casts;
use unbraid_ir::builtin::UnrealizedConversionCast;
use unbraid_ir::{Edit, TypedOp};

use crate::support::*;

/// `cast` in `source` stands for the op's full name.
fn reconcile(source: &str) -> (String, usize) {
    let (mut ir, module) = parse(&source.replace("cast", "builtin.unrealized_conversion_cast"));
    let left = reconcile_unrealized_casts(&mut ir, module).len();
    (show(&ir, module).replace("unrealized_conversion_", "").replace("builtin.", ""), left)
}

fn check(source: &str, expected: Expect) {
    let (text, left) = reconcile(source);
    assert_eq!(text.matches("cast").count(), left);
    expected.assert_eq(&text);
}

#[test]
fn chains_of_any_shape_cancel() {
    let source = r#"%a:2 = "x.make"() : () -> (i1, i8)
        %b:3 = cast %a#0, %a#1 : i1, i8 to f16, f32, f64
        %c = cast %b#0, %b#1, %b#2 : f16, f32, f64 to i32
        %d:2 = cast %c : i32 to i1, i8
        %same = cast %d#0 : i1 to i1
        "x.use"(%same, %d#1) : (i1, i8) -> ()"#;
    check(
        source,
        expect![[r#"
        %0:2 = "x.make"() : () -> (i1, i8)
        "x.use"(%0#0, %0#1) : (i1, i8) -> ()
    "#]],
    );
}

#[test]
fn a_chain_that_opens_only_after_another_cancels_too() {
    let source = r#"%w = "x.make"() : () -> i64
        %p:2 = cast %w : i64 to i32, i32
        %f = cast %p#0 : i32 to f32
        %i = cast %f : f32 to i32
        %back = cast %i, %p#1 : i32, i32 to i64
        "x.use"(%back) : (i64) -> ()"#;
    check(
        source,
        expect![[r#"
        %0 = "x.make"() : () -> i64
        "x.use"(%0) : (i64) -> ()
    "#]],
    );
}

#[test]
fn casts_that_are_needed_or_reorder_stay() {
    let source = r#"%w = "x.make"() : () -> i64
        %p:2 = cast %w : i64 to i32, i32
        %swapped = cast %p#1, %p#0 : i32, i32 to i64
        %back = cast %p#0, %p#1 : i32, i32 to i64
        "x.use"(%swapped, %back) : (i64, i64) -> ()"#;
    check(
        source,
        expect![[r#"
        %0 = "x.make"() : () -> i64
        %1:2 = cast %0 : i64 to i32, i32
        %2 = cast %1#1, %1#0 : i32, i32 to i64
        "x.use"(%2, %0) : (i64, i64) -> ()
    "#]],
    );
}

#[test]
fn a_cycle_goes_unless_it_is_used() {
    let cycle = "%a = cast %b : i8 to i1  %b = cast %a : i1 to i8  %c = cast %c : i1 to i1";
    assert_eq!(reconcile(cycle), (String::new(), 0));
    check(
        &format!(r#"{cycle} "x.use"(%a) : (i1) -> ()"#),
        expect![[r#"
        %0 = cast %1 : i8 to i1
        %1 = cast %0 : i1 to i8
        "x.use"(%0) : (i1) -> ()
    "#]],
    );
}

#[test]
fn a_long_chain_of_different_types_cancels() {
    let casts: String =
        (1..5000).map(|n| format!("%v{} = cast %v{n} : i{n} to i{}\n", n + 1, n + 1)).collect();
    let source = format!(
        r#"%v1 = "x.make"() : () -> i1 {casts} %end = cast %v5000 : i5000 to i1  "x.use"(%end) : (i1) -> ()"#
    );
    check(
        &source,
        expect![[r#"
        %0 = "x.make"() : () -> i1
        "x.use"(%0) : (i1) -> ()
    "#]],
    );
}

#[test]
fn an_op_renamed_to_a_cast_is_found() {
    let (mut ir, module) = parse(
        r#"%a = "x.make"() : () -> i32
        %b = "x.widen"(%a) : (i32) -> i64
        "x.use"(%b) : (i64) -> ()"#,
    );
    assert_eq!(reconcile_unrealized_casts(&mut ir, module), []);
    let widen = module.walk(&ir).find(|op| op.name(&ir).as_str(&ir) == "x.widen").unwrap();
    ir.rename_op(widen, UnrealizedConversionCast::op_name(), &[]);
    assert_eq!(reconcile_unrealized_casts(&mut ir, module), [widen]);
}

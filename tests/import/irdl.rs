//! Dialects from IRDL.

use unbraid::import::Loader;

use crate::{refuses, round_trips, run};

const VALID: &str = r#"
func.func @f(%arg0: !box.of<f32>, %arg1: i32) {
  %0 = "box.open"(%arg0) {seal = #box.seal} : (!box.of<f32>) -> f32
  "box.pack"(%0, %0, %arg1) {operandSegmentSizes = array<i32: 2, 1>} : (f32, f32, i32) -> ()
  "box.each"() ({
  ^bb0(%arg2: i32):
    "test.end"() : () -> ()
  }) : () -> ()
  return
}"#;

fn loader() -> Loader {
    Loader::new().irdl("box.irdl.mlir", include_str!("box.irdl.mlir")).unwrap().clone()
}

#[test]
fn valid_ops_pass() {
    round_trips(&loader(), VALID);
    assert_eq!(run(&Loader::new(), &["--irdl-file=tests/import/box.irdl.mlir"], VALID).trim(), VALID.trim());
}

#[test]
fn constraints_are_checked() {
    let open = |rest| format!(r#"%b = "test.b"() : () -> !box.of<i8> %0 = "box.open"(%b) {rest}"#);
    refuses(
        &loader(),
        &[
            (r#""test.t"() : () -> !box.of<f64>"#, "parameter `item` must be `f32` or a `!builtin.integer`"),
            (
                &open("{seal = #box.seal} : (!box.of<i8>) -> i16"),
                "result `item` must be anything (the same at each use)",
            ),
            (&open("{seal = 1} : (!box.of<i8>) -> i8"), "attribute `seal` must be a `#box.seal`"),
            (&open(": (!box.of<i8>) -> i8"), "requires the property `seal`"),
            (
                r#""box.pack"(%i, %f) {operandSegmentSizes = array<i32: 2, 0>} : (i32, f32) -> ()"#,
                "operand `items`",
            ),
            (
                r#""box.each"() ({ "test.end"() : () -> () }) : () -> ()"#,
                "must be a region of size 1 with the arguments (`i32`)",
            ),
            (r#""box.close"() : () -> ()"#, "box.close"),
        ],
    );
}

#[test]
fn a_bad_definition_gets_an_error_at_its_place() {
    let doubling: String = (1..40).map(|n| format!("%{n} = irdl.all_of(%{0}, %{0}) ", n - 1)).collect();
    for (body, message) in [
        ("%0 = irdl.base @box::@missing", "refers to `@box::@missing`, which is not defined"),
        ("%0 = irdl.parametric @t<>", "gives 0 parameters to `!box.t`, which has 1"),
        ("%0 = irdl.base \"!builtin.nothing\"", "which is not known"),
        ("%0 = irdl.any irdl.operands(a: %0, a: %0)", "needs names that differ"),
        ("irdl.operands() irdl.operands()", "may occur only once"),
        ("\"test.stray\"() : () -> ()", "cannot stand in this definition"),
        (&format!("%0 = irdl.any {doubling}"), "is past the limit of 10000 constraints"),
    ] {
        let text = format!(
            "irdl.dialect @box {{ irdl.type @t {{ %0 = irdl.any irdl.parameters(a: %0) }} irdl.operation @op {{\n{body} }} }}"
        );
        let error = Loader::new().irdl("bad.mlir", text).unwrap_err().to_string();
        assert!(error.starts_with("bad.mlir:2:") && error.contains(message), "{error}");
    }
}

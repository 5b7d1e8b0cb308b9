//! The rewriter by itself, and the matchers.

use expect_test::expect;
use unbraid_dialects::arith::{self, AddI, NegF, SubI};
use unbraid_ir::{Edit, Int};
use unbraid_patterns::matchers::{Matcher, any, constant, exactly, float, int, int_eq, op};
use unbraid_patterns::{FoldOutcome, Rewriter};

use crate::support::{check, find, parse};

const SOURCE: &str = r#"func.func @f(%x: i32, %y: f32) {
  %two = arith.constant 2 : i32
  %a = arith.addi %two, %x : i32
  %b = arith.addi %a, %two : i32
  %c = arith.subi %two, %b : i32
  %d = arith.muli %two, %two : i32
  %splat = arith.constant dense<-3> : vector<4xi8>
  %half = arith.constant 0.5 : f32
  %n = arith.negf %half : f32
  "t.use"(%b, %c, %d, %splat, %n) : (i32, i32, i32, vector<4xi8>, f32) -> ()
  return
}"#;

#[test]
fn matchers_take_nested_ops_apart() {
    let (ir, module) = parse(SOURCE);
    let values: Vec<_> = find(&ir, module, "t.use")[0].operands(&ir).collect();
    let (b, c, splat, n) = (values[0], values[1], values[3], values[4]);
    let x = find(&ir, module, "arith.addi")[0].operand(&ir, 1);

    let nested = op::<AddI>().binary(op::<AddI>().binary(any(), int()).one_use(), int());
    assert_eq!(nested.matches(&ir, b), Ok(((x, Int::from(2)), Int::from(2))));
    assert_eq!(nested.matches(&ir, c), Err("a value comes from another kind of op"));
    assert_eq!(op::<AddI>().one_use().matches(&ir, b), Err("a value has other uses"));
    assert!(op::<SubI>().binary(int_eq(2), exactly(b)).matches(&ir, c).is_ok());
    assert!(op::<SubI>().binary(exactly(b), int_eq(2)).matches(&ir, c).is_err());
    assert_eq!(int().with_value().matches(&ir, splat), Ok((splat, Int::from(-3))));
    assert_eq!(int().filter("negative", |value| !value.is_negative()).matches(&ir, splat), Err("negative"));
    assert_eq!(op::<NegF>().unary(float()).matches(&ir, n), Ok(0.5));
    assert!(constant().matches(&ir, x).is_err());
}

#[test]
fn one_op_folds_without_a_driver() {
    let (mut ir, module) = parse(SOURCE);
    let cases = [
        ("arith.addi", FoldOutcome::InPlace),
        ("arith.subi", FoldOutcome::Unchanged),
        ("arith.muli", FoldOutcome::Replaced),
        ("arith.constant", FoldOutcome::Unchanged),
        ("t.use", FoldOutcome::Unchanged),
    ];
    for (name, outcome) in cases {
        let op = find(&ir, module, name)[0];
        assert_eq!(Rewriter::before(&mut ir, op).fold(op), outcome, "{name}");
    }
    check(
        &ir,
        module,
        expect![[r#"
        func.func @f(%arg0: i32, %arg1: f32) {
          %c2_i32 = arith.constant 2 : i32
          %0 = arith.addi %arg0, %c2_i32 : i32
          %1 = arith.addi %0, %c2_i32 : i32
          %2 = arith.subi %c2_i32, %1 : i32
          %c4_i32 = arith.constant 4 : i32
          %cst = arith.constant dense<-3> : vector<4xi8>
          %cst_0 = arith.constant 5.000000e-01 : f32
          %3 = arith.negf %cst_0 : f32
          "t.use"(%1, %2, %c4_i32, %cst, %3) : (i32, i32, i32, vector<4xi8>, f32) -> ()
          return
        }
    "#]],
    );
}

#[test]
fn a_bridging_rewriter_keeps_the_types_that_users_see() {
    let (mut ir, module) = parse(r#"%a = "t.a"() : () -> i32  "t.use"(%a) : (i32) -> ()"#);
    let old = find(&ir, module, "t.a")[0];
    let rw = &mut Rewriter::before(&mut ir, old).bridging_types();
    let new = arith::Constant::of(rw, 1_i64).unwrap();
    rw.replace_op(old, new).unwrap();
    check(
        &ir,
        module,
        expect![[r#"
        %c1_i64 = arith.constant 1 : i64
        %0 = unrealized_conversion_cast %c1_i64 : i64 to i32
        "t.use"(%0) : (i32) -> ()
    "#]],
    );
}

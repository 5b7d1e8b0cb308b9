//! Rules test themselves.

use expect_test::{Expect, expect};
use unbraid_conversion::{Conversion, Legality};
use unbraid_dialects::arith::{
    AddF, AddI, AddUIExtended, AndI, DivSI, ExtUI, MulI, OrI, Overflow, Select, ShRSI, SubI, XOrI,
};
use unbraid_interpret::{Failure, check_rules};
use unbraid_ir::{Context, Type};
use unbraid_patterns::{PatternSet, rules};
use unbraid_typeconv::TypeConverter;

fn context() -> Context {
    Context::with_registry(unbraid_dialects::registry())
}

/// What is wrong with one rule.
macro_rules! failure {
    ($($rule:tt)*) => {{
        let mut set = PatternSet::new();
        rules! { set; $($rule)* }
        check_rules(&context(), &set.freeze()).unwrap_err()
    }};
}

fn check(failure: &Failure, expected: &Expect) {
    expected.assert_eq(&failure.to_string());
}

#[test]
fn every_shipped_rule_holds() {
    let cx = context();
    let checked = check_rules(&cx, &PatternSet::canonicalization(&cx).freeze()).unwrap();
    assert!(
        checked.len() >= 20 && checked.iter().filter(|rule| rule.exhausted != 0).count() >= 15,
        "{checked:?}"
    );
}

#[test]
fn a_wrong_value_is_found_at_a_small_width() {
    let failure = failure! { "halve": DivSI(x, #2) => ShRSI(x, #1); };
    assert_eq!((failure.pattern(), failure.input()), (Some("halve"), Some(&[(-3).into()][..])));
    check(
        &failure,
        &expect![[r#"
        error: the rule `halve` is wrong on the input (-3)
        note: before, it returns (-1)
        note: after, it returns (-2)
        note: it turns
        rule.func @instance(%arg0: i3) -> i3 {
          %c2_i3 = arith.constant 2 : i3
          %0 = arith.divsi %arg0, %c2_i3 : i3
          rule.return %0 : i3
        }
        into
        rule.func @instance(%arg0: i3) -> i3 {
          %c2_i3 = arith.constant 2 : i3
          %c1_i3 = arith.constant 1 : i3
          %0 = arith.shrsi %arg0, %c1_i3 : i3
          rule.return %0 : i3
        }"#]],
    );
}

#[test]
fn added_poison_is_found() {
    let kept_flags = failure! { "negate": AddI(x, MulI(y, #-1)) { overflow } => SubI(x, y) { overflow }; };
    let eager = failure! { "and": Select(c: t, x, #0): t => AndI(c, x); };
    for failure in [kept_flags, eager] {
        assert!(failure.to_string().contains("after, it returns (poison)"), "{failure}");
    }
    let mut set = PatternSet::new();
    rules! { set; "drop-flags": AddI(x, y) { overflow: Overflow::NSW } => AddI(y, x); }
    assert_ne!(check_rules(&context(), &set.freeze()).unwrap()[0].exhausted, 0);
}

#[test]
fn wide_integers_and_floats_are_tried() {
    assert!(failure! { "narrow": AndI(x, #255) => x; }.input().is_some());
    assert!(failure! { "signed-zero": AddF(x, #0.0) => x; }.to_string().contains("(-0.0)"));
}

#[test]
fn a_rule_that_cannot_be_right_or_cannot_be_tried_is_reported() {
    let says = |failure: Failure, words| assert!(failure.to_string().contains(words), "{failure}");
    says(failure! { "ill-typed": ExtUI(x) => x; }, "the rule `ill-typed`");
    says(failure! { "invalid": AddI(ExtUI(x), y) => AddI(y, x); }, "leaves invalid IR");
    says(failure! { "never": AddI(x, y) if x == y => x; }, "the guard `x == y` does not hold");
    says(failure! { "first": AddI(x, #0) => x; "second": AddI(#0, x) => x; }, "`second` is never reached");
}

fn halves() -> Conversion {
    let mut types = TypeConverter::identity();
    types.add_conversion(|_, ty| Ok((ty == Type::I128).then_some([Type::I64; 2])));
    let mut conversion = Conversion::new(types);
    conversion.structural().op::<AddI>(Legality::IfTypesLegal).op::<AndI>(Legality::IfTypesLegal);
    conversion.op::<OrI>(Legality::IfTypesLegal).op::<XOrI>(Legality::IfTypesLegal);
    conversion.legal_dialect::<unbraid_dialects::arith::Dialect>();
    conversion
}

#[test]
fn rules_of_a_conversion_are_checked_on_pieces() {
    let (mut right, mut wrong) = (halves(), halves());
    rules! { right;
        "bitwise": for Op in [AndI, OrI, XOrI]: Op([a, b], [c, d]) => [Op(a, c), Op(b, d)];
        "add": AddI([a, b], [c, d]) => let (low, carry) = AddUIExtended(a, c), [low, AddI(AddI(b, d), ExtUI(Type::I64, carry))];
    }
    assert_eq!(check_rules(&context(), &right).unwrap().len(), 4);

    rules! { wrong; "no-carry": AddI([a, b], [c, d]) => [AddI(a, c), AddI(b, d)]; }
    let failure = check_rules(&context(), &wrong).unwrap_err();
    assert!(failure.pattern() == Some("no-carry") && failure.input().is_some(), "{failure}");
}

#[test]
fn pieces_are_counted_and_typed_as_for_closures() {
    let mut conversion = halves();
    rules! { conversion;
        "three": XOrI([a, _, _], [..]) => [a, a];
        "one": XOrI(a, [..]) => [a, a];
        "too-many": XOrI([all @ ..], [c, _]) => [..all, c];
        "wrong-type": XOrI([a, b], [..]) => [XOrI(a, b), #0: Type::I32];
    }
    let (mut ir, module) = crate::read(
        "func.func @f(%a: i128, %b: i128) -> i128 {
           %c = arith.xori %a, %b : i128
           return %c : i128
         }",
    );
    expect![[r#"
        in.mlir:2:17: error: failed to legalize 'arith.xori' : (i128, i128) -> (i128)
                   %c = arith.xori %a, %b : i128
                        ^
        note: pattern `wrong-type` declined: it replaces result 0 of type `i128` with (i64, i32), but the type converter gives (i64, i64)
        note: pattern `too-many` declined: it replaces result 0 of type `i128` with (i64, i64, i64), but the type converter gives (i64, i64)
        note: pattern `one` declined: operand 0 has 2 pieces, but the rule takes 1
        note: pattern `three` declined: operand 0 has 2 pieces, but the rule takes 3"#]].assert_eq(&conversion.apply_full(&mut ir, module).unwrap_err().to_string());
}

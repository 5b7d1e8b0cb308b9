//! Type rules at work in a conversion.

use expect_test::expect;
use unbraid_conversion::{Legality, Materialization};
use unbraid_ir::{Edit, Type};
use unbraid_typeconv::TypeConverter;

use crate::support::*;

/// `f32 → (f32, i64)`, a rule that contains its input.
fn tagged() -> TypeConverter {
    let mut types = tuples();
    types.add_conversion(|_, ty| Ok((ty == Type::F32).then_some([Type::F32, Type::I64])));
    with_glue(types.into())
}

#[test]
fn a_rule_that_contains_its_input_applies_once() {
    let mut conversion = lowering(tagged());
    conversion
        .structural()
        .retype::<unbraid_dialects::func::Constant>()
        .op_named("x.neg", Legality::IfTypesLegal);
    conversion.materialization(Materialization::HooksOrCasts);
    step(&mut conversion, "x.neg", "x.neg");
    let source = r#"
        func.func private @g(f32) -> f32
        func.func @f(%x: f32, %c: i1) -> f32 {
            %y = "x.neg"(%x) : (f32) -> f32
            %g = func.constant @g : (f32) -> f32
            %z = func.call_indirect %g(%y) : (f32) -> f32
            %w = "other.op"(%z) : (f32) -> f32
            %r = scf.if %c -> f32 { scf.yield %w : f32 } else { scf.yield %x : f32 }
            cf.br ^end(%r : f32)
        ^end(%e: f32):
            return %e : f32
        }"#;
    check(
        &conversion,
        source,
        expect![[r#"
        func.func private @g(f32, i64) -> (f32, i64)
        func.func @f(%arg0: f32, %arg1: i64, %arg2: i1) -> (f32, i64) {
          %0:2 = "x.neg"(%arg0, %arg1) : (f32, i64) -> (f32, i64)
          %f = constant @g : (f32, i64) -> (f32, i64)
          %1:2 = call_indirect %f(%0#0, %0#1) : (f32, i64) -> (f32, i64)
          %2 = "glue.join"(%1#0, %1#1) : (f32, i64) -> f32
          %3 = "other.op"(%2) : (f32) -> f32
          %4:2 = "glue.split"(%3) : (f32) -> (f32, i64)
          %5:2 = scf.if %arg2 -> (f32, i64) {
            scf.yield %4#0, %4#1 : f32, i64
          } else {
            scf.yield %arg0, %arg1 : f32, i64
          }
          cf.br ^bb1(%5#0, %5#1 : f32, i64)
        ^bb1(%6: f32, %7: i64):  // pred: ^bb0
          return %6, %7 : f32, i64
        }
    "#]],
    );
}

fn halving() -> TypeConverter {
    let mut types = TypeConverter::identity();
    types.add_conversion(|cx, ty| {
        Ok(ty.integer_width(cx).filter(|&it| it > 16).map(|it| [Type::integer(cx, it / 2); 2]))
    });
    with_glue(types)
}

#[test]
fn pieces_that_are_not_legal_are_converted_in_turn() {
    let mut conversion = lowering(halving());
    conversion.structural().op_named("x.op", Legality::IfTypesLegal);
    step(&mut conversion, "x.op", "x.op").bounded_recursion();
    let source = r#"func.func @f(%w: i64 {x.tag}) -> i64 {
            %a = "x.op"(%w) : (i64) -> i64
            %b = "other.op"(%a) : (i64) -> i64
            cf.br ^next(%b : i64)
        ^next(%c: i64):
            %d = call @f(%c) : (i64) -> i64
            return %d : i64
        }"#;
    check(
        &conversion,
        source,
        expect![[r#"
        func.func @f(%arg0: i16 {x.tag}, %arg1: i16 {x.tag}, %arg2: i16 {x.tag}, %arg3: i16 {x.tag}) -> (i16, i16, i16, i16) {
          %0:4 = "x.op"(%arg0, %arg1, %arg2, %arg3) : (i16, i16, i16, i16) -> (i16, i16, i16, i16)
          %1 = "glue.join"(%0#0, %0#1) : (i16, i16) -> i32
          %2 = "glue.join"(%0#2, %0#3) : (i16, i16) -> i32
          %3 = "glue.join"(%1, %2) : (i32, i32) -> i64
          %4 = "other.op"(%3) : (i64) -> i64
          %5:2 = "glue.split"(%4) : (i64) -> (i32, i32)
          %6:2 = "glue.split"(%5#0) : (i32) -> (i16, i16)
          %7:2 = "glue.split"(%5#1) : (i32) -> (i16, i16)
          cf.br ^bb1(%6#0, %6#1, %7#0, %7#1 : i16, i16, i16, i16)
        ^bb1(%8: i16, %9: i16, %10: i16, %11: i16):  // pred: ^bb0
          %12:4 = call @f(%8, %9, %10, %11) : (i16, i16, i16, i16) -> (i16, i16, i16, i16)
          return %12#0, %12#1, %12#2, %12#3 : i16, i16, i16, i16
        }
    "#]],
    );
}

#[test]
fn a_use_before_its_definition_cancels_over_several_hops() {
    let mut conversion = lowering(halving());
    conversion.op_named("x.op", Legality::IfTypesLegal);
    step(&mut conversion, "x.op", "x.op").bounded_recursion();
    conversion.pattern_for(root("hi.same"), "same", |rw, op, operands| rw.replace_op(op, operands.at(0)));
    let source =
        r#""x.op"(%b) : (i64) -> ()  %b = "hi.same"(%a) : (i64) -> i64  %a = "x.op"(%b) : (i64) -> i64"#;
    check(
        &conversion,
        source,
        expect![[r#"
        "x.op"(%0#0, %0#1, %0#2, %0#3) : (i16, i16, i16, i16) -> ()
        %0:4 = "x.op"(%0#0, %0#1, %0#2, %0#3) : (i16, i16, i16, i16) -> (i16, i16, i16, i16)
    "#]],
    );
}

#[test]
fn a_rule_may_look_at_the_value() {
    let mut types = TypeConverter::identity();
    types.add_value_conversion(|_, ir, value| {
        let lanes = value.defining_op(ir).and_then(|op| op.attribute(ir, "lanes")?.as_i64(ir));
        Ok(lanes.map(|lanes| vec![Type::I8; lanes as usize]))
    });
    let mut conversion = lowering(types);
    conversion.dialect_named("x", Legality::IfTypesLegal);
    step(&mut conversion, "x.make", "lo.make");
    step(&mut conversion, "x.use", "lo.use");
    let source = r#"%a = "x.make"() {lanes = 2} : () -> i32  %b = "x.make"() {lanes = 3} : () -> i32
        %c = "x.make"() : () -> i32  "x.use"(%a, %b, %c) : (i32, i32, i32) -> ()"#;
    check(
        &conversion,
        source,
        expect![[r#"
        %0:2 = "lo.make"() : () -> (i8, i8)
        %1:3 = "lo.make"() : () -> (i8, i8, i8)
        %2 = "x.make"() : () -> i32
        "lo.use"(%0#0, %0#1, %1#0, %1#1, %1#2, %2) : (i8, i8, i8, i8, i8, i32) -> ()
    "#]],
    );
}

#[test]
fn a_type_that_doubles_is_refused_unexpanded() {
    let aliases: String = (0..40).map(|n| format!("!t{} = tuple<!t{n}, !t{n}>\n", n + 1)).collect();
    let (mut ir, module) = parse(&format!("!t0 = tuple<i32, i32>\n{aliases}func.func private @f(!t40)"));
    let text = split_tuples().apply_full(&mut ir, module).unwrap_err().to_string();
    assert!(text.contains("past the limit of 1048576") && text.len() < 1000, "{text}");
}

#[test]
fn a_type_that_doubles_and_has_no_pieces_is_rebuilt_in_few_ops() {
    let aliases: String = (0..40).map(|n| format!("!t{} = tuple<!t{n}, !t{n}>\n", n + 1)).collect();
    let body = r#"func.func @f(%t: !t40) { "x.use"(%t) : (!t40) -> ()  return }"#;
    let (mut ir, module) = parse(&format!("!t0 = tuple<>\n{aliases}{body}"));
    split_tuples().apply_partial(&mut ir, module).unwrap();
    assert_eq!(module.walk(&ir).count(), 4 + 41);
}

//! Structural conversion of ops that only declare their interfaces.

use expect_test::expect;
use unbraid_conversion::{Conversion, Structure};
use unbraid_dialects::{func, scf};
use unbraid_ir::{Attr, Type};

use crate::support::*;

fn structural() -> Conversion {
    let mut conversion = lowering(with_glue(halves()));
    conversion.structural();
    conversion
}

#[test]
fn a_dialect_gets_it_by_declaring_interfaces() {
    let source = r#""my.proc"() <{sym_name = "p", signature = (i64, none, i1) -> i64}> ({
        ^entry(%w: i64, %n: none, %c: i1):
            %a = "my.run"(%c, %w, %n, %c) <{callee = @p, operandSegmentSizes = array<i32: 1, 3>}> : (i1, i64, none, i1) -> i64
            "my.jump"(%n, %a)[^next] : (none, i64) -> ()
        ^next(%m: none, %b: i64):
            %r = "my.repeat"(%c, %b) ({
            ^body(%s: i64):
                %t = "my.when"(%c) ({ "my.give"(%s) : (i64) -> () }, { "my.give"(%w) : (i64) -> () }) : (i1) -> i64
                "my.give"(%t) : (i64) -> ()
            }) : (i1, i64) -> i64
            "my.give"(%r) : (i64) -> ()
        }) : () -> ()"#;
    check(
        &structural(),
        source,
        expect![[r#"
        "my.proc"() <{signature = (i32, i32, i1) -> (i32, i32), sym_name = "p"}> ({
        ^bb0(%arg0: i32, %arg1: i32, %arg2: i1):
          %0:2 = "my.run"(%arg2, %arg0, %arg1, %arg2) <{callee = @p, operandSegmentSizes = array<i32: 1, 3>}> : (i1, i32, i32, i1) -> (i32, i32)
          "my.jump"(%0#0, %0#1)[^bb1] : (i32, i32) -> ()
        ^bb1(%1: i32, %2: i32):  // pred: ^bb0
          %3:2 = "my.repeat"(%arg2, %1, %2) ({
          ^bb0(%arg3: i32, %arg4: i32):
            %4:2 = "my.when"(%arg2) ({
              "my.give"(%arg3, %arg4) : (i32, i32) -> ()
            }, {
              "my.give"(%arg0, %arg1) : (i32, i32) -> ()
            }) : (i1) -> (i32, i32)
            "my.give"(%4#0, %4#1) : (i32, i32) -> ()
          }) : (i1, i32, i32) -> (i32, i32)
          "my.give"(%3#0, %3#1) : (i32, i32) -> ()
        }) : () -> ()
    "#]],
    );
}

const LOOP: &str = r#"func.func @f(%n: index, %w: i64) -> i64 {
    %r = scf.for %i = %n to %n step %n iter_args(%s = %w) -> i64 { "x.use"(%i) : (index) -> ()  scf.yield %s : i64 }
    return %r : i64
}"#;

#[test]
fn the_operands_that_steer_an_op_stay_unless_it_is_retyped() {
    check(
        &structural(),
        LOOP,
        expect![[r#"
        func.func @f(%arg0: i16, %arg1: i32, %arg2: i32) -> (i32, i32) {
          %0 = "glue.join"(%arg0) : (i16) -> index
          %1:2 = scf.for %arg3 = %0 to %0 step %0 iter_args(%arg4 = %arg1, %arg5 = %arg2) -> (i32, i32) {
            "x.use"(%arg3) : (index) -> ()
            scf.yield %arg4, %arg5 : i32, i32
          }
          return %1#0, %1#1 : i32, i32
        }
    "#]],
    );
    check(
        structural().retype::<scf::For>(),
        LOOP,
        expect![[r#"
        func.func @f(%arg0: i16, %arg1: i32, %arg2: i32) -> (i32, i32) {
          %0:2 = scf.for %arg3 = %arg0 to %arg0 step %arg0 iter_args(%arg4 = %arg1, %arg5 = %arg2) -> (i32, i32)  : i16 {
            %1 = "glue.join"(%arg3) : (i16) -> index
            "x.use"(%1) : (index) -> ()
            scf.yield %arg4, %arg5 : i32, i32
          }
          return %0#0, %0#1 : i32, i32
        }
    "#]],
    );
}

#[test]
fn one_call_retypes_an_op_of_an_illegal_dialect() {
    let mut conversion = structural();
    conversion.structural_op_named("hi.box", Structure::Retype);
    let source = r#"func.func @f(%w: i64) -> i64 {
        %r = "hi.box"(%w) ({ ^body(%x: i64): "my.give"(%x) : (i64) -> () }) {kept} : (i64) -> i64
        return %r : i64
    }"#;
    check(
        &conversion,
        source,
        expect![[r#"
        func.func @f(%arg0: i32, %arg1: i32) -> (i32, i32) {
          %0:2 = "hi.box"(%arg0, %arg1) ({
          ^bb0(%arg2: i32, %arg3: i32):
            "my.give"(%arg2, %arg3) : (i32, i32) -> ()
          }) {kept} : (i32, i32) -> (i32, i32)
          return %0#0, %0#1 : i32, i32
        }
    "#]],
    );
}

#[test]
fn a_return_follows_the_op_around_it() {
    let mut conversion = structural();
    conversion.legal_op::<func::Func>();
    let source = r#"func.func @f(%w: i64) -> i64 {
        %r = scf.execute_region -> i64 { scf.yield %w : i64 }
        "x.region"() ({ "my.give"(%r) : (i64) -> () }) : () -> ()
        return %r : i64
    }"#;
    check(
        &conversion,
        source,
        expect![[r#"
        func.func @f(%arg0: i64) -> i64 {
          %0:2 = "glue.split"(%arg0) : (i64) -> (i32, i32)
          %1:2 = scf.execute_region -> (i32, i32) {
            scf.yield %0#0, %0#1 : i32, i32
          }
          %2 = "glue.join"(%1#0, %1#1) : (i32, i32) -> i64
          "x.region"() ({
            "my.give"(%2) : (i64) -> ()
          }) : () -> ()
          return %2 : i64
        }
    "#]],
    );
}

#[test]
fn a_block_keeps_its_signature_if_a_branch_to_it_stays() {
    let mut conversion = structural();
    conversion.legal_op::<my::Jump>();
    let source = r#"func.func @f(%w: i64, %c: i1) -> i64 {
        cf.cond_br %c, ^kept(%w : i64), ^split(%w : i64)
    ^split(%a: i64):
        "my.jump"(%a)[^kept] : (i64) -> ()
    ^kept(%b: i64):
        return %b : i64
    }"#;
    check(
        &conversion,
        source,
        expect![[r#"
        func.func @f(%arg0: i32, %arg1: i32, %arg2: i1) -> (i32, i32) {
          %0 = "glue.join"(%arg0, %arg1) : (i32, i32) -> i64
          cf.cond_br %arg2, ^bb2(%0 : i64), ^bb1(%arg0, %arg1 : i32, i32)
        ^bb1(%1: i32, %2: i32):  // pred: ^bb0
          %3 = "glue.join"(%1, %2) : (i32, i32) -> i64
          "my.jump"(%3)[^bb2] : (i64) -> ()
        ^bb2(%4: i64):  // 2 preds: ^bb0, ^bb1
          %5:2 = "glue.split"(%4) : (i64) -> (i32, i32)
          return %5#0, %5#1 : i32, i32
        }
    "#]],
    );
}

#[test]
fn a_hook_decides_the_attributes_of_each_piece() {
    let source = r#"func.func private @g(i64 {x.a}, i1 {x.b}) -> (none {x.c})
        func.func @f(%w: i64, %c: i1) {
            %n = "func.call"(%w, %c) <{callee = @g, arg_attrs = [{x.d}, {x.e}]}> : (i64, i1) -> none
            return
        }"#;
    check(
        &structural(),
        source,
        expect![[r#"
        func.func private @g(i32 {x.a}, i32 {x.a}, i1 {x.b})
        func.func @f(%arg0: i32, %arg1: i32, %arg2: i1) {
          call @g(%arg0, %arg1, %arg2) {arg_attrs = [{x.d}, {x.d}, {x.e}]} : (i32, i32, i1) -> ()
          return
        }
    "#]],
    );
    let mut conversion = structural();
    conversion.split_attributes(|cx, attributes, ty, piece| {
        assert_eq!(ty, Type::I64);
        attributes.with_entry(cx, "x.piece", Some(Attr::integer(cx, Type::I8, piece)))
    });
    check(
        &conversion,
        source,
        expect![[r#"
        func.func private @g(i32 {x.a, x.piece = 0 : i8}, i32 {x.a, x.piece = 1 : i8}, i1 {x.b})
        func.func @f(%arg0: i32, %arg1: i32, %arg2: i1) {
          call @g(%arg0, %arg1, %arg2) {arg_attrs = [{x.d, x.piece = 0 : i8}, {x.d, x.piece = 1 : i8}, {x.e}]} : (i32, i32, i1) -> ()
          return
        }
    "#]],
    );
}

#[test]
fn locations_are_kept() {
    let source = r#"func.func @f(%w: i64 loc("w")) -> i64 {
        %r = call @f(%w) : (i64) -> i64 loc("call")
        "x.use"(%r) : (i64) -> () loc("use")
        return %r : i64 loc("return")
    } loc("f")"#;
    let (mut ir, module) = parse(source);
    let call = module.walk(&ir).nth(2).unwrap();
    let (of_call, of_argument) = (call.location(&ir), call.operand(&ir, 0).location(&ir));
    structural().apply_partial(&mut ir, module).unwrap();
    assert_eq!([call.location(&ir), call.next(&ir).unwrap().location(&ir)], [of_call; 2]);
    assert_eq!(call.operands(&ir).map(|piece| piece.location(&ir)).collect::<Vec<_>>(), [of_argument; 2]);
}

#[test]
fn a_dynamic_rule_exempts_some_functions() {
    let mut conversion = structural();
    conversion.legal_op_if(|ir, op: func::Func| (op.sym_name(ir) == "keep").then_some(true));
    let source = "func.func @keep(%w: i64) -> i64 { return %w : i64 }  func.func @split(%w: i64) -> i64 { return %w : i64 }";
    check(
        &conversion,
        source,
        expect![[r#"
        func.func @keep(%arg0: i64) -> i64 {
          return %arg0 : i64
        }
        func.func @split(%arg0: i32, %arg1: i32) -> (i32, i32) {
          return %arg0, %arg1 : i32, i32
        }
    "#]],
    );
}

#[test]
fn a_call_through_a_value_agrees_with_its_callee() {
    let source = "func.func @f(%w: i64) { %f = constant @f : (i64) -> ()  call_indirect %f(%w) : (i64) -> ()  return }";
    check(
        &structural(),
        source,
        expect![[r#"
        func.func @f(%arg0: i32, %arg1: i32) {
          %f = constant @f : (i32, i32) -> ()
          call_indirect %f(%arg0, %arg1) : (i32, i32) -> ()
          return
        }
    "#]],
    );
    let mut types = halves();
    types.add_conversion(|cx, ty| Ok(ty.as_function(cx).map(|_| ty)));
    check_failure(
        Conversion::new(types).structural(),
        source,
        expect![[r#"
        test:1:57: error: failed to legalize 'func.call_indirect' : ((i64) -> (), i64) -> ()
        func.func @f(%w: i64) { %f = constant @f : (i64) -> ()  call_indirect %f(%w) : (i64) -> ()  return }
                                                                ^
        note: pattern `structural` declined: the type of its callee is not converted as its arguments and results are
    "#]],
    );
}

#[test]
fn a_value_rule_does_not_decide_what_an_edge_carries() {
    let mut types = halves();
    types.add_value_conversion(|_, ir, value| {
        Ok(value.defining_op(ir).and_then(|op| op.attribute(ir, "small")).map(|_| Type::I8))
    });
    let mut conversion = lowering(with_glue(types));
    step(conversion.structural(), "hi.make", "lo.make");
    let source = r#"func.func @f(%w: i64, %c: i1) -> i64 {
        %small = "hi.make"() {small} : () -> i64
        %r = call @f(%small, %c) : (i64, i1) -> i64
        cf.cond_br %c, ^end(%small : i64), ^end(%r : i64)
    ^end(%e: i64):
        return %small : i64
    }"#;
    check(
        &conversion,
        source,
        expect![[r#"
        func.func @f(%arg0: i32, %arg1: i32, %arg2: i1) -> (i32, i32) {
          %0 = "lo.make"() : () -> i8
          %1:2 = "glue.split"(%0) : (i8) -> (i32, i32)
          %2:2 = call @f(%1#0, %1#1, %arg2) : (i32, i32, i1) -> (i32, i32)
          cf.cond_br %arg2, ^bb1(%1#0, %1#1 : i32, i32), ^bb1(%2#0, %2#1 : i32, i32)
        ^bb1(%3: i32, %4: i32):  // 2 preds: ^bb0, ^bb0
          return %1#0, %1#1 : i32, i32
        }
    "#]],
    );
}

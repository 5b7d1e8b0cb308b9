//! Where converted and unconverted values meet.

use expect_test::expect;
use unbraid_conversion::{Conversion, Materialization, reconcile_unrealized_casts};
use unbraid_ir::{Type, Value};
use unbraid_typeconv::TypeConverter;

use crate::support::*;

fn using(types: TypeConverter) -> Conversion {
    let mut conversion = lowering(types);
    step(&mut conversion, "hi.make", "lo.make");
    step(&mut conversion, "hi.use", "lo.use");
    conversion
}

const MIXED: &str = r#"func.func @f() {
    %new = "hi.make"() : () -> i64
    %old = "x.make"() : () -> i64
    "x.other"() : () -> ()
    "hi.use"(%new, %old) : (i64, i64) -> ()
    "x.use"(%new, %old) : (i64, i64) -> ()
    "hi.use"(%old) : (i64) -> ()
    "x.use"(%new) : (i64) -> ()
    return
}"#;

#[test]
fn there_is_one_for_each_value_just_after_its_definition() {
    check(
        &using(with_glue(halves())),
        MIXED,
        expect![[r#"
        func.func @f() {
          %0:2 = "lo.make"() : () -> (i32, i32)
          %1 = "glue.join"(%0#0, %0#1) : (i32, i32) -> i64
          %2 = "x.make"() : () -> i64
          %3:2 = "glue.split"(%2) : (i64) -> (i32, i32)
          "x.other"() : () -> ()
          "lo.use"(%0#0, %0#1, %3#0, %3#1) : (i32, i32, i32, i32) -> ()
          "x.use"(%1, %2) : (i64, i64) -> ()
          "lo.use"(%3#0, %3#1) : (i32, i32) -> ()
          "x.use"(%1) : (i64) -> ()
          return
        }
    "#]],
    );
}

#[test]
fn casts_stand_in_for_all_hooks_or_for_those_that_decline() {
    let casts = convert(using(with_glue(halves())).materialization(Materialization::Casts), MIXED).unwrap();
    assert_eq!((casts.matches("unrealized_conversion_cast").count(), casts.matches("glue").count()), (2, 0));
    let mut types = halves();
    types.add_source_materialization(|b, ty, pieces| {
        Ok(Some(create(b, "glue.join", pieces, &[ty]).result(b)))
    });
    let both = convert(using(types).materialization(Materialization::HooksOrCasts), MIXED).unwrap();
    assert_eq!((both.matches("unrealized_conversion_cast").count(), both.matches("glue").count()), (1, 1));
}

#[test]
fn conversions_compose_through_casts() {
    let (mut ir, module) =
        parse(r#"func.func @f(%w: i64) -> i64 { %r = "hi.use"(%w) : (i64) -> i64  return %r : i64 }"#);
    let mut structure = Conversion::new(halves());
    structure.structural().materialization(Materialization::Casts).apply_partial(&mut ir, module).unwrap();
    using(halves()).materialization(Materialization::Casts).apply_partial(&mut ir, module).unwrap();
    assert_eq!(show(&ir, module).matches("unrealized_conversion_cast").count(), 4);
    assert_eq!(reconcile_unrealized_casts(&mut ir, module), []);
    expect![[r#"
        func.func @f(%arg0: i32, %arg1: i32) -> (i32, i32) {
          %0:2 = "lo.use"(%arg0, %arg1) : (i32, i32) -> (i32, i32)
          return %0#0, %0#1 : i32, i32
        }
    "#]]
    .assert_eq(&show(&ir, module));
}

#[test]
fn a_target_hook_is_told_the_original_type() {
    let mut types = halves();
    types.add_target_materialization(|b, types, inputs, original| {
        assert_eq!((original, inputs[0].ty(b)), (Type::I64, Type::F64));
        Ok(Some(create(b, "glue.bits", inputs, types).results(b).collect::<Vec<Value>>()))
    });
    let mut conversion = using(types);
    let options = conversion.pattern_for(root("hi.float"), "float", |rw, op, _| {
        let new = create(rw, "lo.float", &[], &[Type::F64]);
        unbraid_ir::Edit::replace_op(rw, op, new)
    });
    options.unchecked();
    check(
        &conversion,
        r#"%w = "hi.float"() : () -> i64  "hi.use"(%w) : (i64) -> ()"#,
        expect![[r#"
        %0 = "lo.float"() : () -> f64
        %1:2 = "glue.bits"(%0) : (f64) -> (i32, i32)
        "lo.use"(%1#0, %1#1) : (i32, i32) -> ()
    "#]],
    );
}

#[test]
fn only_the_fields_that_are_used_are_unpacked() {
    let source = r#"!t = tuple<i1, tuple<i8, i16>, tuple<f32>>
        %t = "x.make"() : () -> !t
        %inner = "tuple.get"(%t) <{index = 1 : i32}> : (!t) -> tuple<i8, i16>
        %leaf = "tuple.get"(%inner) <{index = 1 : i32}> : (tuple<i8, i16>) -> i16
        "x.use"(%leaf) : (i16) -> ()"#;
    check(
        &split_tuples(),
        source,
        expect![[r#"
        %0 = "x.make"() : () -> tuple<i1, tuple<i8, i16>, tuple<f32>>
        %1 = "tuple.get"(%0) <{index = 1 : i32}> : (tuple<i1, tuple<i8, i16>, tuple<f32>>) -> tuple<i8, i16>
        %2 = "tuple.get"(%1) <{index = 1 : i32}> : (tuple<i8, i16>) -> i16
        "x.use"(%2) : (i16) -> ()
    "#]],
    );
}

#[test]
fn an_op_that_leads_its_block_stays_first() {
    let source =
        r#"func.func @f(%t: tuple<i1>) { "my.pad"() : () -> ()  "x.use"(%t) : (tuple<i1>) -> ()  return }"#;
    check(
        &split_tuples(),
        source,
        expect![[r#"
        func.func @f(%arg0: i1) {
          "my.pad"() : () -> ()
          %0 = "tuple.make"(%arg0) : (i1) -> tuple<i1>
          "x.use"(%0) : (tuple<i1>) -> ()
          return
        }
    "#]],
    );
}

#[test]
fn the_result_of_a_terminator_is_split_on_the_edges_where_it_is_used() {
    let source = r#"func.func @f() {
        %w = "x.invoke"()[^normal, ^other] : () -> i64
    ^normal:
        "hi.use"(%w) : (i64) -> ()
        "hi.use"(%w) : (i64) -> ()
        return
    ^other:
        "my.pad"() : () -> ()
        "hi.use"(%w, %w) : (i64, i64) -> ()
        return
    }"#;
    check(
        &using(with_glue(halves())),
        source,
        expect![[r#"
        func.func @f() {
          %0 = "x.invoke"()[^bb1, ^bb2] : () -> i64
        ^bb1:  // pred: ^bb0
          %1:2 = "glue.split"(%0) : (i64) -> (i32, i32)
          "lo.use"(%1#0, %1#1) : (i32, i32) -> ()
          "lo.use"(%1#0, %1#1) : (i32, i32) -> ()
          return
        ^bb2:  // pred: ^bb0
          "my.pad"() : () -> ()
          %2:2 = "glue.split"(%0) : (i64) -> (i32, i32)
          "lo.use"(%2#0, %2#1, %2#0, %2#1) : (i32, i32, i32, i32) -> ()
          return
        }
    "#]],
    );
}

#[test]
fn a_value_with_no_pieces_reaches_users_in_all_regions() {
    let source = r#"func.func @f(%c: i1) {
        %n = "hi.make"() : () -> none
        "x.use"(%n) : (none) -> ()
        scf.if %c { "x.use"(%n) : (none) -> () } else { "x.use"(%n) : (none) -> () }
        return
    }"#;
    check(
        &using(with_glue(halves())),
        source,
        expect![[r#"
            func.func @f(%arg0: i1) {
              %0 = "glue.join"() : () -> none
              "lo.make"() : () -> ()
              "x.use"(%0) : (none) -> ()
              scf.if %arg0 {
                "x.use"(%0) : (none) -> ()
              } else {
                "x.use"(%0) : (none) -> ()
              }
              return
            }
        "#]],
    );
}

#[test]
fn pieces_from_different_depths_join_after_the_last() {
    let source = r#"func.func @f(%c: i1) {
        %outer = "x.make"() : () -> i8
        scf.if %c {
            %first = "x.make"() : () -> i8
            %second = "x.make"() : () -> i8
            "x.other"() : () -> ()
            %t = "tuple.make"(%second, %outer, %first) : (i8, i8, i8) -> tuple<i8, i8, i8>
            "x.use"(%t) : (tuple<i8, i8, i8>) -> ()
        }
        return
    }"#;
    check(
        &split_tuples(),
        source,
        expect![[r#"
        func.func @f(%arg0: i1) {
          %0 = "x.make"() : () -> i8
          scf.if %arg0 {
            %1 = "x.make"() : () -> i8
            %2 = "x.make"() : () -> i8
            %3 = "tuple.make"(%2, %0, %1) : (i8, i8, i8) -> tuple<i8, i8, i8>
            "x.other"() : () -> ()
            "x.use"(%3) : (tuple<i8, i8, i8>) -> ()
          }
          return
        }
    "#]],
    );
}

#[test]
fn a_piece_that_stands_for_itself_keeps_a_definition() {
    let source = r#"%x = "x.make"() : () -> i8
        %a = "tuple.get"(%t) <{index = 0 : i32}> : (tuple<i8, i8>) -> i8
        %b = "tuple.get"(%t) <{index = 1 : i32}> : (tuple<i8, i8>) -> i8
        %t = "tuple.make"(%a, %x) : (i8, i8) -> tuple<i8, i8>
        "x.use"(%a, %b) : (i8, i8) -> ()"#;
    check(
        &split_tuples(),
        source,
        expect![[r#"
        %0 = "x.make"() : () -> i8
        %1 = "tuple.make"(%2, %0) : (i8, i8) -> tuple<i8, i8>
        %2 = "tuple.get"(%1) <{index = 0 : i32}> : (tuple<i8, i8>) -> i8
        "x.use"(%2, %0) : (i8, i8) -> ()
    "#]],
    );
}

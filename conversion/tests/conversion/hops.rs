//! Legalization over several hops, and the graph that ranks and covers it.

use expect_test::expect;
use unbraid_conversion::{Legality, Reason};
use unbraid_dialects::tuple;
use unbraid_ir::{Attr, Edit, Type};

use crate::support::*;

const ONE: &str = r#""hi.a"() : () -> ()"#;

#[test]
fn the_shortest_route_wins_then_the_benefit_then_the_last_added() {
    let mut conversion = lowering(halves());
    step(&mut conversion, "hi.a", "lo.first");
    step(&mut conversion, "hi.a", "mid.a").benefit(100);
    step(&mut conversion, "mid.a", "lo.far");
    assert!(convert(&conversion, ONE).unwrap().contains("lo.first"));
    step(&mut conversion, "hi.a", "lo.better").benefit(2);
    step(&mut conversion, "hi.a", "lo.worse");
    assert!(convert(&conversion, ONE).unwrap().contains("lo.better"));
    step(&mut conversion, "hi.a", "lo.later").benefit(2);
    assert!(convert(&conversion, ONE).unwrap().contains("lo.later"));
}

#[test]
fn a_route_that_dead_ends_further_down_leaves_no_trace() {
    let mut conversion = lowering(halves());
    conversion.structural();
    step(&mut conversion, "hi.a", "mid.b");
    step(&mut conversion, "mid.b", "mid.c");
    step(&mut conversion, "mid.c", "mid.d");
    step(&mut conversion, "mid.d", "lo.long");
    step(&mut conversion, "hi.a", "mid.x");
    step(&mut conversion, "mid.x", "mid.y");
    conversion.pattern_for(root("mid.y"), "refuse", |_, _, _| Err("not today".into()));
    let source = r#"func.func @f(%w: i64) -> i64 { %r = "hi.a"(%w) : (i64) -> i64  return %r : i64 }"#;
    check(
        &conversion,
        source,
        expect![[r#"
        func.func @f(%arg0: i32, %arg1: i32) -> (i32, i32) {
          %0:2 = "lo.long"(%arg0, %arg1) : (i32, i32) -> (i32, i32)
          return %0#0, %0#1 : i32, i32
        }
    "#]],
    );
}

#[test]
fn a_cycle_of_patterns_ends_and_is_left_if_it_has_a_way_out() {
    let mut conversion = lowering(halves());
    step(&mut conversion, "hi.a", "mid.b");
    step(&mut conversion, "mid.b", "hi.a").benefit(9);
    check_failure(
        &conversion,
        ONE,
        expect![[r#"
            test:1:1: error: failed to legalize 'hi.a'
            "hi.a"() : () -> ()
            ^
            note: pattern `hi.a to mid.b` led to 'mid.b', which is not legal
            note:   pattern `mid.b to hi.a` led to 'hi.a', which is not legal
            note:     pattern `hi.a to mid.b` declined: it made this op itself; declare `bounded_recursion` if that is sure to end
        "#]],
    );
    step(&mut conversion, "mid.b", "lo.out");
    assert!(convert(&conversion, ONE).unwrap().contains("lo.out"));
}

#[test]
fn many_patterns_that_undo_each_other_run_into_a_limit() {
    const OPS: [&str; 8] = ["hi.a", "hi.b", "hi.c", "hi.d", "hi.e", "hi.f", "hi.g", "hi.h"];
    let mut conversion = lowering(halves());
    OPS.iter().for_each(|from| OPS.iter().for_each(|to| _ = step(&mut conversion, from, to)));
    let text = convert(&conversion, ONE).unwrap_err().to_string();
    assert!(text.contains("limit") && text.len() < 10_000, "{text}");
}

fn countdown() -> unbraid_conversion::Conversion {
    let mut conversion = lowering(halves());
    let left =
        |ir: &unbraid_ir::Ir, op: unbraid_ir::Op| op.attribute(ir, "left").and_then(|it| it.as_i64(ir));
    conversion.op_named("x.count", Legality::dynamic(move |ir, op| left(ir, op) == Some(0)));
    let options = conversion.pattern_for(root("x.count"), "count", move |rw, op, _| {
        let next = Attr::integer(rw, Type::I64, left(rw, op).ok_or("no count")? - 1);
        rw.set_attribute(op, "left", next);
        Ok(())
    });
    options.bounded_recursion();
    conversion
}

#[test]
fn bounded_recursion_takes_no_call_stack() {
    check(
        &countdown(),
        r#""x.count"() {left = 20000} : () -> ()"#,
        expect![[r#"
        "x.count"() {left = 0 : i64} : () -> ()
    "#]],
    );
}

#[test]
fn recursion_that_is_not_bounded_after_all_runs_into_the_limit() {
    let report = convert(countdown().hop_limit(1000), r#""x.count"() {left = -1} : () -> ()"#).unwrap_err();
    let mut last = &report.illegal_ops()[0];
    while let Reason::DeadEnd(next) = &last.attempts[0].reason {
        last = next;
    }
    assert!(format!("{last:?}").contains("limit of 1000 hops"));
    assert!(convert(countdown().hop_limit(5), r#""x.count"() {left = 6} : () -> ()"#).is_err());
    assert!(convert(countdown().hop_limit(5), r#""x.count"() {left = 5} : () -> ()"#).is_ok());
}

#[test]
fn another_op_that_a_pattern_changes_must_be_made_legal_too() {
    let mut conversion = lowering(halves());
    conversion.pattern_for(root("hi.a"), "meddle", |rw, op, _| {
        rw.rename_op(op.prev(rw).ok_or("first")?, name("mid.changed"), &[]);
        replace(rw, op, "lo.a", &[])
    });
    let source = r#""lo.before"() : () -> ()  "hi.a"() : () -> ()"#;
    assert!(convert(&conversion, source).unwrap_err().to_string().contains("led to 'mid.changed'"));
    step(&mut conversion, "mid.changed", "lo.changed");
    check(
        &conversion,
        source,
        expect![[r#"
        "lo.changed"() : () -> ()
        "lo.a"() : () -> ()
    "#]],
    );
}

#[test]
fn coverage_names_the_ops_with_no_route_and_draws_them() {
    let mut conversion = lowering(halves());
    conversion.illegal_dialect::<tuple::Dialect>();
    step(&mut conversion, "tuple.make", "mid.ok");
    step(&mut conversion, "mid.ok", "lo.\"ok\"");
    step(&mut conversion, "tuple.get", "mid.stuck").generates_named(name("mid.ok"));
    step(&mut conversion, "hi.loop", "hi.loop");
    let coverage = conversion.coverage(context());
    let uncovered: Vec<_> = coverage.uncovered().iter().map(|name| name.as_str(context())).collect();
    assert_eq!(uncovered, ["hi.loop", "mid.stuck", "tuple.get"]);
    expect![[r#"
        digraph legalization {
          rankdir=LR;
          n0 [label="tuple.get", shape=box, color=red];
          n1 [label="tuple.make", shape=box];
          n2 [label="tuple.make to mid.ok", shape=ellipse];
          n3 [label="mid.ok", shape=box];
          n4 [label="mid.ok to lo.\"ok\"", shape=ellipse];
          n5 [label="lo.\"ok\"", shape=box, color=darkgreen];
          n6 [label="tuple.get to mid.stuck", shape=ellipse, color=red];
          n7 [label="mid.stuck", shape=box, color=red, style=filled, fillcolor=pink];
          n8 [label="hi.loop to hi.loop", shape=ellipse, color=red];
          n9 [label="hi.loop", shape=box, color=red];
          n1 -> n2;
          n2 -> n3;
          n3 -> n4;
          n4 -> n5;
          n0 -> n6;
          n6 -> n7;
          n6 -> n3;
          n9 -> n8;
          n8 -> n9;
        }
    "#]]
    .assert_eq(coverage.dot());
}

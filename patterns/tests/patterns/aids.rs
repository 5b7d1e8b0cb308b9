//! Patterns that misbehave, and the switches for finding them.

use std::panic::{AssertUnwindSafe, catch_unwind};

use expect_test::expect;
use unbraid_dialects::arith;
use unbraid_ir::{Attr, Context, DialectRegistry, Edit, Folded, InsertPoint, Ir, dialect, text};
use unbraid_patterns::{GreedyDriver, PatternSet, StopReason};

use crate::support::{canonical, names, parse, print, renames};

const SUM: &str = "func.func @f(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %a = arith.addi %x, %one : i32
  %b = arith.addi %a, %one : i32
  %c = arith.subi %b, %b : i32
  return %c : i32
}";

#[test]
fn edits_before_a_decline_or_a_panic_are_undone() {
    let (mut ir, module) = parse(SUM);
    let before = print(&ir, module);
    for panics in [false, true] {
        let mut set = PatternSet::new();
        set.add("vandal", move |rw, op: arith::SubI| {
            let seven = arith::Constant::of(rw, 7)?;
            rw.replace_op(op, seven)?;
            assert!(!panics, "a bug in a pattern");
            Err("on second thoughts".into())
        });
        let run =
            AssertUnwindSafe(|| GreedyDriver::new(&set.freeze()).fold(false).run(&mut ir, module).changed());
        assert_eq!(catch_unwind(run).ok(), (!panics).then_some(false));
        assert_eq!(print(&ir, module), before);
    }
}

#[test]
fn success_without_an_edit_is_reported() {
    let (mut ir, module) = parse(SUM);
    let mut set = PatternSet::new();
    set.add("idle", |_, _: arith::AddI| Ok(()));
    let report = GreedyDriver::new(&set.freeze()).run(&mut ir, module);
    assert_eq!(report.stop_reason(), &StopReason::FalseSuccess { pattern: "idle".into() });
    expect![[r#"
        input.mlir:3:8: error: 'arith.addi' op was not changed by `idle`, which claimed success
          %a = arith.addi %x, %one : i32
               ^
        note: a pattern that makes no edit must return `Err` with its reason"#]]
    .assert_eq(&report.into_result().unwrap_err().to_string());
}

#[test]
fn patterns_that_undo_each_other_are_named_and_hold_up_nothing_else() {
    let (mut ir, module) = parse("\"t.ping\"() : () -> ()\n\"t.other\"() : () -> ()");
    let patterns = renames(&ir, &[("t.ping", "t.pong"), ("t.pong", "t.ping"), ("t.other", "t.done")]);
    let report = GreedyDriver::new(&patterns).run(&mut ir, module);
    let StopReason::Cycle { patterns } = report.stop_reason() else { panic!("{report:?}") };
    assert_eq!(patterns.len(), 2);
    assert_eq!(report.count("t.other to t.done"), 1);
    expect![[r#"
        input.mlir:1:1: error: 't.pong' op is still being rewritten after 100064 rewrites
        "t.ping"() : () -> ()
        ^
        input.mlir:1:1: note: `t.pong to t.ping` keeps applying to 't.pong'
        "t.ping"() : () -> ()
        ^
        input.mlir:1:1: note: `t.ping to t.pong` keeps applying to 't.ping'
        "t.ping"() : () -> ()
        ^"#]]
    .assert_eq(&report.diagnostic().unwrap().to_string());
}

mod restless {
    use super::*;

    dialect! {
        dialect restless;

        op Flip(#[attr] up: Unit) {
            fold = |ir: &mut Ir, op: Flip| {
                let flipped = (!op.up(ir)).then_some(Attr::UNIT);
                ir.set_property_at(op, Flip::UP_SLOT, flipped);
                Some(Folded::InPlace)
            };
        }

        op Boast() {
            fold = |_: &mut Ir, _: Boast| Some(Folded::InPlace);
        }
    }
}

#[test]
fn folds_end_too() {
    let run = |source| {
        let mut registry = DialectRegistry::new();
        registry.add::<restless::Dialect>();
        let mut ir = Ir::new(&Context::with_registry(registry));
        let module = text::parse(&mut ir, "input.mlir", source).unwrap();
        GreedyDriver::new(&PatternSet::new().freeze()).run(&mut ir, module).stop_reason().clone()
    };
    let cycle = StopReason::Cycle { patterns: vec!["fold of restless.flip".into()] };
    assert_eq!(run(r#""restless.flip"() : () -> ()"#), cycle);
    assert_eq!(run(r#""restless.boast"() : () -> ()"#), StopReason::Done);
}

#[test]
fn verification_blames_the_pattern_and_undoes_it() {
    let (mut ir, module) = parse(SUM);
    let before = print(&ir, module);
    let mut set = PatternSet::new();
    set.add("hoist-too-far", |rw, op: arith::SubI| {
        rw.move_op(op, InsertPoint::Start(op.block(rw).unwrap()));
        Ok(())
    });
    let report = GreedyDriver::new(&set.freeze()).fold(false).verify_each(true).run(&mut ir, module);
    assert_eq!(report.stop_reason(), &StopReason::InvalidIr { pattern: Some("hoist-too-far".into()) });
    assert!(report.diagnostic().unwrap().to_string().starts_with("input.mlir:5:8: error: 'arith.subi' op"));
    assert_eq!(print(&ir, module), before);
}

#[test]
fn invalid_input_is_blamed_on_no_pattern() {
    let (mut ir, module) = parse(SUM);
    let last = module.walk(&ir).last().unwrap();
    ir.set_operands(last, &[]);
    let report = GreedyDriver::new(&canonical(&ir)).verify_each(true).run(&mut ir, module);
    assert_eq!((report.stop_reason(), report.changed()), (&StopReason::InvalidIr { pattern: None }, false));
}

#[test]
fn a_limit_stops_after_exactly_that_many_rewrites() {
    let limited = [(0, "t.a"), (1, "t.b")].map(|(limit, name)| (limit, name, StopReason::RewriteLimit));
    for (limit, name, reason) in limited.into_iter().chain([(2, "t.c", StopReason::Done)]) {
        let (mut ir, module) = parse(r#""t.a"() : () -> ()"#);
        let patterns = renames(&ir, &[("t.a", "t.b"), ("t.b", "t.c")]);
        let report = GreedyDriver::new(&patterns).max_rewrites(limit).run(&mut ir, module);
        assert_eq!((report.stop_reason(), report.rewrites(), &*names(&ir, module)), (&reason, limit, name));
    }
}

#[test]
fn the_log_shows_the_ops_before_and_after() {
    let (mut ir, module) = parse(SUM);
    let mut entries = String::new();
    let mut log = |entry: &str| entries += &format!("{entry}\n");
    let report = GreedyDriver::new(&canonical(&ir)).log(&mut log).run(&mut ir, module);
    expect![[r#"
        rewrite 1: addi-constants
        - %2 = arith.addi(%1, 1 : i32) : i32  // input.mlir:4:8
        + %3 = arith.constant <2 : i32> : i32
        ~ %2 = arith.addi(%0, 2 : i32) : i32
        rewrite 2: fold of arith.subi
        - %4 = arith.subi(%2, %2) : i32  // input.mlir:5:8
        + %5 = arith.constant <0 : i32> : i32
        ~ func.return(0 : i32)
    "#]]
    .assert_eq(&entries);
    assert_eq!(report.to_string(), "       1  addi-constants\n       1  (folds)\n       4  (erased ops)\n");
}

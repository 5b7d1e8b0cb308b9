//! Simplifying control flow.

use expect_test::{Expect, expect};
use unbraid_patterns::{GreedyDriver, Order, PatternSet, RegionSimplification};

use crate::support::{canonical, check, parse};

fn check_level(level: RegionSimplification, source: &str, expected: Expect) {
    let (mut ir, module) = parse(source);
    let patterns = PatternSet::new().freeze();
    GreedyDriver::new(&patterns).region_simplification(level).run(&mut ir, module).into_result().unwrap();
    check(&ir, module, expected);
}

const DEAD: &str = r#"func.func @f(%c: i1, %x: i32) {
  cf.br ^loop(%x, %x, %x : i32, i32, i32)
^loop(%idle: i32, %nested: i32, %passed: i32):
  %next = arith.muli %idle, %x : i32
  scf.if %c { "t.use"(%nested) : (i32) -> () }
  cf.cond_br %c, ^loop(%next, %x, %x : i32, i32, i32), ^exit(%passed : i32)
^exit(%last: i32):
  "t.jump"(%last)[^foreign] : (i32) -> ()
^foreign(%kept: i32):
  return
^lost:
  cf.br ^lost
}"#;

#[test]
fn unreachable_blocks_and_dead_arguments_go() {
    check_level(
        RegionSimplification::Normal,
        DEAD,
        expect![[r#"
        func.func @f(%arg0: i1, %arg1: i32) {
          cf.br ^bb1(%arg1, %arg1 : i32, i32)
        ^bb1(%0: i32, %1: i32):  // 2 preds: ^bb0, ^bb1
          scf.if %arg0 {
            "t.use"(%0) : (i32) -> ()
          }
          cf.cond_br %arg0, ^bb1(%arg1, %arg1 : i32, i32), ^bb2(%1 : i32)
        ^bb2(%2: i32):  // pred: ^bb1
          "t.jump"(%2)[^bb3] : (i32) -> ()
        ^bb3(%3: i32):  // pred: ^bb2
          return
        }
    "#]],
    );
}

#[test]
fn nothing_goes_if_it_is_disabled() {
    let (mut ir, module) = parse(DEAD);
    let patterns = PatternSet::new().freeze();
    let mut driver = GreedyDriver::new(&patterns).region_simplification(RegionSimplification::Disabled);
    assert!(!driver.run(&mut ir, module).changed());
}

#[test]
fn equal_blocks_merge_on_request() {
    let source = r#"func.func @f(%flag: i32, %x: i32, %y: i32) -> i32 {
      cf.switch %flag : i32, [default: ^a, 1: ^b, 2: ^c]
    ^a:
      %0 = "t.use"(%flag, %x) : (i32, i32) -> i32
      return %0 : i32
    ^b:
      %1 = "t.use"(%flag, %y) : (i32, i32) -> i32
      return %1 : i32
    ^c:
      %2 = "t.other"(%flag, %y) : (i32, i32) -> i32
      return %2 : i32
    }"#;
    check_level(
        RegionSimplification::Aggressive,
        source,
        expect![[r#"
        func.func @f(%arg0: i32, %arg1: i32, %arg2: i32) -> i32 {
          cf.switch %arg0 : i32, [
            default: ^bb1(%arg1 : i32),
            1: ^bb1(%arg2 : i32),
            2: ^bb2
          ]
        ^bb1(%0: i32):  // 2 preds: ^bb0, ^bb0
          %1 = "t.use"(%arg0, %0) : (i32, i32) -> i32
          return %1 : i32
        ^bb2:  // pred: ^bb0
          %2 = "t.other"(%arg0, %arg2) : (i32, i32) -> i32
          return %2 : i32
        }
    "#]],
    );
}

#[test]
fn a_loop_that_becomes_unreachable_does_not_keep_patterns_busy() {
    let chain = "%y = arith.addi %x, %k : i32";
    let longer = "%a = arith.addi %x, %k : i32  %b = arith.subi %k, %a : i32  %y = arith.addi %b, %k : i32";
    let orders = [Order::TopDown, Order::BottomUp].into_iter().chain((0..20).map(Order::Shuffled));
    for (order, body) in orders.flat_map(|order| [(order, chain), (order, longer)]) {
        let (mut ir, module) = parse(&format!(
            "func.func @f(%c: i1, %s: i32) {{
              %f = arith.constant false
              %k = arith.constant 3 : i32
              cf.cond_br %f, ^top(%s : i32), ^end
            ^top(%x: i32):
              cf.cond_br %c, ^end, ^back
            ^back:
              {body}
              cf.br ^top(%y : i32)
            ^end:
              return
            }}"
        ));
        let report =
            GreedyDriver::new(&canonical(&ir)).order(order).run(&mut ir, module).into_result().unwrap();
        assert!(report.rewrites() < 200, "{order:?}: {report}");
        assert_eq!(crate::support::names(&ir, module), "func.func func.return", "{order:?}");
    }
}

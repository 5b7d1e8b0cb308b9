//! Common subexpression elimination.

use expect_test::{Expect, expect};
use unbraid_patterns::eliminate_common_subexpressions;

use crate::support::{check, parse};

fn check_cse(source: &str, expected: Expect) {
    let (mut ir, module) = parse(source);
    assert_ne!(eliminate_common_subexpressions(&mut ir, module).replaced, 0);
    check(&ir, module, expected);
}

#[test]
fn equal_ops_are_merged_and_others_are_not() {
    let source = r#"func.func @f(%x: i32, %y: i32) {
      %0 = arith.addi %x, %y : i32
      %1 = arith.addi %y, %x : i32
      %2 = arith.addi %x, %y overflow<nsw> : i32
      %3 = arith.addi %x, %y {tag} : i32
      %4 = arith.subi %0, %y : i32
      %5 = arith.subi %1, %y : i32
      %6 = arith.subi %y, %1 : i32
      %7 = "t.unknown"() : () -> i32
      %8 = "t.unknown"() : () -> i32
      %dead = arith.muli %x, %y : i32
      "t.use"(%2, %3, %4, %5, %6, %7, %8) : (i32, i32, i32, i32, i32, i32, i32) -> ()
      return
    }"#;
    check_cse(
        source,
        expect![[r#"
        func.func @f(%arg0: i32, %arg1: i32) {
          %0 = arith.addi %arg0, %arg1 : i32
          %1 = arith.addi %arg0, %arg1 overflow<nsw> : i32
          %2 = arith.addi %arg0, %arg1 {tag} : i32
          %3 = arith.subi %0, %arg1 : i32
          %4 = arith.subi %arg1, %0 : i32
          %5 = "t.unknown"() : () -> i32
          %6 = "t.unknown"() : () -> i32
          "t.use"(%1, %2, %3, %3, %4, %5, %6) : (i32, i32, i32, i32, i32, i32, i32) -> ()
          return
        }
    "#]],
    );
}

#[test]
fn only_an_op_that_dominates_replaces_another() {
    let source = r#"func.func @f(%x: i32, %c: i1) -> i32 {
      %0 = arith.muli %x, %x : i32
      "t.maybe_isolated"() ({ %1 = arith.muli %x, %x : i32  "t.use"(%1) : (i32) -> () }) : () -> ()
      scf.if %c {
        %1 = arith.muli %x, %x : i32
        %2 = arith.addi %1, %x : i32
        "t.use"(%2) : (i32) -> ()
      }
      cf.cond_br %c, ^left, ^join(%0 : i32)
    ^left:
      %3 = arith.addi %0, %x : i32
      cf.br ^join(%3 : i32)
    ^join(%r: i32):
      %4 = arith.muli %x, %x : i32
      %5 = arith.addi %4, %x : i32
      return %5 : i32
    }"#;
    check_cse(
        source,
        expect![[r#"
        func.func @f(%arg0: i32, %arg1: i1) -> i32 {
          %0 = arith.muli %arg0, %arg0 : i32
          "t.maybe_isolated"() ({
            %4 = arith.muli %arg0, %arg0 : i32
            "t.use"(%4) : (i32) -> ()
          }) : () -> ()
          scf.if %arg1 {
            %4 = arith.addi %0, %arg0 : i32
            "t.use"(%4) : (i32) -> ()
          }
          cf.cond_br %arg1, ^bb1, ^bb2(%0 : i32)
        ^bb1:  // pred: ^bb0
          %1 = arith.addi %0, %arg0 : i32
          cf.br ^bb2(%1 : i32)
        ^bb2(%2: i32):  // 2 preds: ^bb0, ^bb1
          %3 = arith.addi %0, %arg0 : i32
          return %3 : i32
        }
    "#]],
    );
}

#[test]
fn a_read_is_reused_until_something_may_have_written() {
    let source = r#"func.func @f(%m: memref<i32>, %c: i1, %n: index) -> (i32, i32, i32, i32, i32, i32, memref<i32>) {
      %a = memref.load %m[] : memref<i32>
      %first = memref.alloc() : memref<i32>
      %second = memref.alloc() : memref<i32>
      %same = memref.load %m[] : memref<i32>
      scf.for %i = %n to %n step %n {
        %in_loop = memref.load %m[] : memref<i32>
        memref.store %in_loop, %first[] : memref<i32>
      }
      %b = memref.load %m[] : memref<i32>
      cf.cond_br %c, ^write, ^join(%b : i32)
    ^write:
      %still = memref.load %m[] : memref<i32>
      "t.unknown"() : () -> ()
      cf.br ^join(%still : i32)
    ^join(%r: i32):
      %d = memref.load %m[] : memref<i32>
      memref.dealloc %first : memref<i32>
      %e = memref.load %m[] : memref<i32>
      return %a, %same, %b, %r, %d, %e, %second : i32, i32, i32, i32, i32, i32, memref<i32>
    }"#;
    check_cse(
        source,
        expect![[r#"
        func.func @f(%arg0: memref<i32>, %arg1: i1, %arg2: index) -> (i32, i32, i32, i32, i32, i32, memref<i32>) {
          %0 = memref.load %arg0[] : memref<i32>
          %alloc = memref.alloc() : memref<i32>
          %alloc_0 = memref.alloc() : memref<i32>
          scf.for %arg3 = %arg2 to %arg2 step %arg2 {
            %5 = memref.load %arg0[] : memref<i32>
            memref.store %5, %alloc[] : memref<i32>
          }
          %1 = memref.load %arg0[] : memref<i32>
          cf.cond_br %arg1, ^bb1, ^bb2(%1 : i32)
        ^bb1:  // pred: ^bb0
          "t.unknown"() : () -> ()
          cf.br ^bb2(%1 : i32)
        ^bb2(%2: i32):  // 2 preds: ^bb0, ^bb1
          %3 = memref.load %arg0[] : memref<i32>
          memref.dealloc %alloc : memref<i32>
          %4 = memref.load %arg0[] : memref<i32>
          return %0, %0, %1, %2, %3, %4, %alloc_0 : i32, i32, i32, i32, i32, i32, memref<i32>
        }
    "#]],
    );
}

#[test]
fn ops_with_equal_regions_are_merged() {
    let choice = |name, other| {
        format!(
            "%{name} = scf.if %c -> i32 {{ %t = arith.muli %x, {other} : i32  scf.yield %t : i32 }}
             else {{ scf.yield %x : i32 }}\n"
        )
    };
    let ops = [choice("p", "%x"), choice("q", "%y"), choice("r", "%x")].concat();
    let source = format!(
        "func.func @f(%x: i32, %y: i32, %c: i1) -> (i32, i32, i32) {{ {ops} return %p, %q, %r : i32, i32, i32 }}"
    );
    check_cse(
        &source,
        expect![[r#"
        func.func @f(%arg0: i32, %arg1: i32, %arg2: i1) -> (i32, i32, i32) {
          %0 = scf.if %arg2 -> (i32) {
            %2 = arith.muli %arg0, %arg0 : i32
            scf.yield %2 : i32
          } else {
            scf.yield %arg0 : i32
          }
          %1 = scf.if %arg2 -> (i32) {
            %2 = arith.muli %arg0, %arg1 : i32
            scf.yield %2 : i32
          } else {
            scf.yield %arg0 : i32
          }
          return %0, %1, %0 : i32, i32, i32
        }
    "#]],
    );
}

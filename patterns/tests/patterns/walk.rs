//! The walk driver.

use unbraid_ir::Edit;
use unbraid_patterns::{PatternSet, StopReason, WalkDriver};

use crate::support::{named, names, parse, renames};

#[test]
fn each_op_is_rewritten_once_and_nothing_is_erased_or_folded() {
    let (mut ir, module) = parse(
        r#""t.a"() : () -> ()  "t.b"() : () -> ()  %c = arith.constant 1 : i8  %d = arith.addi %c, %c : i8"#,
    );
    let patterns = renames(&ir, &[("t.a", "t.b"), ("t.b", "t.a")]);
    let report = WalkDriver::new(&patterns).run(&mut ir, module);
    assert_eq!((report.stop_reason(), report.rewrites()), (&StopReason::Done, 2));
    assert_eq!(names(&ir, module), "t.b t.a arith.constant arith.addi");
}

#[test]
fn a_pattern_may_erase_ops_that_are_yet_to_come() {
    let (mut ir, module) = parse(&r#""t.a"() : () -> () "#.repeat(4));
    let mut set = PatternSet::new();
    set.add_for(named(&ir, "t.a"), "erase the next", |rw, op| {
        rw.erase_op(op.next(rw).ok_or("it is last")?);
        Ok(())
    });
    assert_eq!(WalkDriver::new(&set.freeze()).run(&mut ir, module).rewrites(), 2);
    assert_eq!(names(&ir, module), "t.a t.a");
}

#[test]
fn inner_ops_come_first() {
    let (mut ir, module) = parse(r#""t.outer"() ({ "t.inner"() : () -> () }) : () -> ()"#);
    let patterns = renames(&ir, &[("t.outer", "t.x"), ("t.inner", "t.y")]);
    let report = WalkDriver::new(&patterns).max_rewrites(1).run(&mut ir, module);
    assert_eq!((report.stop_reason(), &*names(&ir, module)), (&StopReason::RewriteLimit, "t.outer t.y"));
}

//! The greedy driver against one that tries everything on every op until nothing changes.
//!
//! Drivers that take rewrites in different orders end alike only if the rules are confluent. The shipped ones are
//! not, so of those the claim is that the naive driver finds nothing left to do.

use std::fmt::Write;

use fastrand::Rng;
use unbraid_dialects::arith;
use unbraid_ir::{Attr, Edit, Ir, Op, Type};
use unbraid_patterns::matchers::{Matcher, int, int_eq};
use unbraid_patterns::{FoldOutcome, GreedyDriver, Order, PatternSet, Rewriter, StopReason};

use crate::support::{named, parse, print, rename};

const ORDERS: [Order; 3] = [Order::TopDown, Order::BottomUp, Order::Shuffled(1)];

/// Makes one change to `op` if it can, and says which.
fn step(ir: &mut Ir, op: Op, set: &PatternSet, folds: bool) -> Option<String> {
    if op.is_trivially_dead(ir) {
        ir.erase_op(op);
        return Some("erasing".into());
    }
    if folds && Rewriter::before(ir, op).fold(op) != FoldOutcome::Unchanged {
        return Some("folding".into());
    }
    for pattern in set.patterns() {
        if pattern.info().root.matches(ir, op.name(ir)) {
            let checkpoint = ir.checkpoint();
            if pattern.match_and_rewrite(&mut Rewriter::before(ir, op), op).is_ok() {
                ir.commit(checkpoint);
                return Some(pattern.info().name.to_string());
            }
            ir.rollback(checkpoint);
        }
    }
    None
}

/// Rewrites the body of the one function in `module`, and lists what it did.
fn naive(ir: &mut Ir, module: Op, set: &PatternSet, folds: bool) -> Vec<String> {
    std::iter::from_fn(|| {
        let ops: Vec<Op> = module.walk(ir).skip(2).collect();
        ops.into_iter().find_map(|op| step(ir, op, set, folds))
    })
    .collect()
}

/// A function of `ops` on few values and constants, some of them inside an `scf.if`.
fn program(seed: u64, ops: &[&str]) -> String {
    let (mut rng, mut text) =
        (Rng::with_seed(seed), "func.func @f(%v0: i32, %v1: i32, %c: i1) {\n".to_owned());
    let (mut visible, mut scopes) = (vec![0, 1], Vec::new());
    for n in 2..40 {
        let [a, b] = [(); 2].map(|()| visible[rng.usize(visible.len().saturating_sub(5)..visible.len())]);
        _ = match rng.u8(..12) {
            0 => {
                scopes.push(visible.len());
                writeln!(text, "scf.if %c {{")
            }
            1 if !scopes.is_empty() => {
                visible.truncate(scopes.pop().unwrap());
                writeln!(text, "}}")
            }
            1..3 => writeln!(text, "\"t.see\"(%v{a}) : (i32) -> ()"),
            kind => {
                visible.push(n);
                match kind {
                    ..7 => writeln!(text, "%v{n} = arith.constant {} : i32", rng.i32(-1..3)),
                    _ => writeln!(text, "%v{n} = arith.{} %v{a}, %v{b} : i32", rng.choice(ops).unwrap()),
                }
            }
        };
    }
    text + &"}\n".repeat(scopes.len()) + "return\n}"
}

fn confluent_rules() -> PatternSet {
    let mut set = PatternSet::new();
    set.add("plus-zero", |rw, op: arith::AddI| {
        int_eq(0).matches(rw, op.rhs(rw))?;
        rw.replace_op(op, op.lhs(rw))
    })
    .local();
    set.add("sum", |rw, op: arith::AddI| {
        let sum = int().matches(rw, op.lhs(rw))? + int().matches(rw, op.rhs(rw))?;
        let sum = arith::Constant::build(rw, Attr::integer(rw, Type::I32, sum))?;
        rw.replace_op(op, sum)
    })
    .local();
    set.add("twice", |rw, op: arith::MulI| {
        int_eq(2).matches(rw, op.rhs(rw))?;
        let sum = arith::AddI::build(rw, op.lhs(rw), op.lhs(rw))?;
        rw.replace_op(op, sum)
    })
    .local();
    set
}

/// The ops that are no constants, each with its operands: a constant's value, or else a position in this list.
fn outline(ir: &Ir, module: Op) -> Vec<String> {
    let ops: Vec<Op> = module.walk(ir).filter(|op| !op.is::<arith::Constant>(ir)).collect();
    let operand = |value| match int().matches(ir, value) {
        Ok(constant) => constant.to_string(),
        Err(_) => format!("{:?}", ops.iter().position(|&op| Some(op) == value.defining_op(ir))),
    };
    ops.iter()
        .map(|op| format!("{:?}{:?}", op.name(ir), Vec::from_iter(op.operands(ir).map(operand))))
        .collect()
}

#[test]
fn confluent_rules_end_where_the_naive_driver_does() {
    for seed in 0..60 {
        let source = program(seed, &["addi", "addi", "muli"]);
        let (mut ir, module) = parse(&source);
        naive(&mut ir, module, &confluent_rules(), false);
        let (expected, patterns) = (outline(&ir, module), confluent_rules().freeze());
        for order in ORDERS {
            let (mut ir, module) = parse(&source);
            GreedyDriver::new(&patterns).fold(false).order(order).run(&mut ir, module).into_result().unwrap();
            assert_eq!(outline(&ir, module), expected, "{order:?}\n{source}");
        }
    }
}

#[test]
fn the_shipped_rules_leave_the_naive_driver_nothing() {
    for seed in 0..60 {
        let source = program(seed, &["addi", "subi", "muli", "andi", "ori", "xori", "shli", "maxsi"]);
        for order in ORDERS {
            let (mut ir, module) = parse(&source);
            let set = PatternSet::canonicalization(&ir);
            GreedyDriver::new(&set.clone().freeze()).order(order).run(&mut ir, module).into_result().unwrap();
            let result = print(&ir, module);
            assert_eq!(naive(&mut ir, module, &set, true), [""; 0], "{order:?}\n{result}");
        }
    }
}

#[test]
fn verify_each_catches_a_pattern_that_is_not_as_local_as_it_claims() {
    for claims_local in [false, true] {
        let (mut ir, module) = parse("\"t.wait\"() : () -> ()\n\"t.a\"() : () -> ()");
        let mut set = PatternSet::new();
        rename(&mut set, &ir, "t.a", "t.b").local();
        set.add_for(named(&ir, "t.wait"), "peek", |rw, op| {
            op.next(rw).filter(|next| next.name(rw).as_str(rw) == "t.b").ok_or("not yet")?;
            rw.erase_op(op);
            Ok(())
        })
        .local = claims_local;
        let report = GreedyDriver::new(&set.freeze()).verify_each(true).run(&mut ir, module);
        let blamed = StopReason::FalseLocal { pattern: "peek".into() };
        assert_eq!(*report.stop_reason(), if claims_local { blamed } else { StopReason::Done });
    }
}

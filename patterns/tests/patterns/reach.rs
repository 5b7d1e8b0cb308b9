//! No edit may make the greedy driver miss an op or leave the scope.

use fastrand::Rng;
use unbraid_ir::{Build, Change, Edit, InsertPoint, Ir, Op, OpName, OpState, Result, Type};
use unbraid_patterns::{GreedyDriver, PatternSet, Rewriter, StopReason, Strictness};

use crate::support::{find, named, names, parse, rename, renames};

/// A module, and an op in it that holds one block of ops with these names.
fn line(names: &[&str]) -> (Ir, Op, Op) {
    let op = |name: &&str| match *name {
        "t.nest" => r#""t.nest"() ({ "t.a"() : () -> () }) : () -> ()"#.to_owned(),
        name => format!("\"{name}\"() : () -> ()\n"),
    };
    let body: String = names.iter().map(op).collect();
    let (ir, module) =
        parse(&format!("func.func @f() {{ scf.execute_region {{ {body} scf.yield }} return }}"));
    let root = find(&ir, module, "scf.execute_region")[0];
    (ir, module, root)
}

fn make(rw: &mut Rewriter<'_>, point: InsertPoint, name: &str) -> Option<()> {
    let kind = OpName::get(rw, name);
    rw.at(point, |rw| rw.create(OpState::new(kind)));
    Some(())
}

fn shift(rw: &mut Rewriter<'_>, op: Op, point: InsertPoint) -> Option<()> {
    rw.move_op(op, point);
    Some(())
}

/// The op after `op`, unless that is the terminator.
fn neighbor(ir: &Ir, op: Op) -> Option<Op> {
    op.next(ir).filter(|next| next.next(ir).is_some())
}

fn before_terminator(ir: &Ir, op: Op) -> InsertPoint {
    InsertPoint::Before(op.block(ir).unwrap().last_op(ir).unwrap())
}

type Antic = fn(&mut Rewriter<'_>, Op) -> Option<()>;

/// What an op of each name does before it is erased.
const ANTICS: [(&str, Antic); 9] = [
    ("t.erase_next", |rw, op| neighbor(rw, op).map(|next| rw.erase_op(next))),
    ("t.insert_next", |rw, op| make(rw, InsertPoint::After(op), "t.a")),
    ("t.insert_last", |rw, op| make(rw, before_terminator(rw, op), "t.a")),
    ("t.insert_outside", |rw, op| {
        (0..3).try_for_each(|_| make(rw, InsertPoint::After(op.parent_op(rw)?), "t.foreign"))
    }),
    ("t.raise_next", |rw, op| shift(rw, neighbor(rw, op)?, InsertPoint::Start(op.block(rw)?))),
    ("t.sink_next", |rw, op| shift(rw, neighbor(rw, op)?, before_terminator(rw, op))),
    ("t.sink_previous", |rw, op| shift(rw, op.prev(rw)?, before_terminator(rw, op))),
    ("t.expel_next", |rw, op| {
        let inert = neighbor(rw, op).filter(|next| next.name(rw).as_str(rw) == "t.inert")?;
        shift(rw, inert, InsertPoint::After(op.parent_op(rw)?))
    }),
    // The rewrite that follows makes its ops in the slots that this one frees.
    ("t.erase_next_and_go_on", |rw, op| {
        rw.erase_op(neighbor(rw, op)?);
        make(rw, InsertPoint::Before(op), "t.insert_outside")
    }),
];

fn antics(ir: &Ir) -> PatternSet {
    let mut set = PatternSet::new();
    rename(&mut set, ir, "t.a", "t.done").local();
    rename(&mut set, ir, "t.foreign", "t.touched").local();
    for (name, antic) in ANTICS {
        let pattern = move |rw: &mut Rewriter<'_>, op| -> Result {
            antic(rw, op);
            rw.erase_op(op);
            Ok(())
        };
        set.add_for(named(ir, name), name, pattern).local();
    }
    set
}

#[test]
fn every_op_in_the_scope_is_reached_and_none_that_is_made_outside() {
    let kinds =
        Vec::from_iter(ANTICS.iter().map(|(name, _)| *name).chain(["t.a", "t.a", "t.inert", "t.nest"]));
    for seed in 0..500 {
        let mut rng = Rng::with_seed(seed);
        let input = Vec::from_iter((0..rng.usize(..8)).map(|_| *rng.choice(&kinds).unwrap()));
        let (mut ir, module, root) = line(&input);
        let report = GreedyDriver::new(&antics(&ir).freeze()).run(&mut ir, root).into_result().unwrap();
        let is_final = |name| ["t.done", "t.inert", "t.nest", "scf.yield"].contains(&name);
        assert!(names(&ir, root).split(' ').all(is_final), "{input:?} leaves {}", names(&ir, module));
        assert_eq!(report.count("t.foreign to t.touched"), 0, "{input:?}");
    }
}

#[test]
fn a_cycle_holds_up_nothing_and_is_named() {
    let (mut ir, _, root) = line(&["t.ping", "t.a"]);
    let patterns = renames(&ir, &[("t.ping", "t.pong"), ("t.pong", "t.ping"), ("t.a", "t.done")]);
    let report = GreedyDriver::new(&patterns).run(&mut ir, root);
    assert!(matches!(report.stop_reason(), StopReason::Cycle { patterns } if patterns.len() == 2));
    assert_eq!(report.count("t.a to t.done"), 1);
}

#[test]
fn a_limit_on_rewrites_is_exact() {
    let (mut ir, _, root) = line(&["t.a"; 3]);
    let patterns = renames(&ir, &[("t.a", "t.done")]);
    let report = GreedyDriver::new(&patterns).max_rewrites(2).run(&mut ir, root);
    assert_eq!(report.stop_reason(), &StopReason::RewriteLimit);
    assert_eq!(names(&ir, root), "t.done t.done t.a scf.yield");
}

#[test]
fn a_constant_goes_with_its_last_use_and_a_listener_hears_of_it() {
    for listens in [false, true] {
        let (mut ir, module) = parse(
            r#"func.func @f() {
              %once = arith.constant 1 : i32
              %twice = arith.constant 2 : i32
              "t.drop"(%once, %twice) : (i32, i32) -> ()
              "t.keep"(%twice) : (i32) -> ()
              return
            }"#,
        );
        let (mut set, function, mut erased) =
            (PatternSet::new(), find(&ir, module, "func.func")[0], Vec::new());
        set.add_for(named(&ir, "t.drop"), "drop", |rw, op| {
            rw.erase_op(op);
            Ok(())
        });
        let mut listener = |ir: &Ir, change| {
            if let Change::OpErased(_, name) = change {
                erased.push(name.as_str(ir).to_owned());
            }
        };
        let patterns = set.freeze();
        let driver = GreedyDriver::new(&patterns).cse_constants(false);
        let report = if listens { driver.listener(&mut listener) } else { driver }.run(&mut ir, function);
        assert_eq!((report.erased(), &*names(&ir, function)), (1, "arith.constant t.keep func.return"));
        assert_eq!(erased.join(" "), if listens { "t.drop arith.constant" } else { "" });
    }
}

#[test]
fn a_driver_that_a_pattern_starts_hides_no_op_from_the_outer_one() {
    for strictness in [Strictness::AnyOp, Strictness::ExistingAndNewOps, Strictness::ExistingOps] {
        let (mut ir, module) = parse(
            r#"func.func @f() {
              %x = "t.source"() : () -> i32
              "t.wait"(%x) : (i32) -> ()
              "t.drive"() : () -> ()
              "t.widen"(%x) : (i32) -> ()
              return
            }"#,
        );
        let (mut set, function) = (PatternSet::new(), find(&ir, module, "func.func")[0]);
        let mut add = |name: &'static str, step: fn(&mut Rewriter<'_>, Op) -> Result| {
            let pattern = move |rw: &mut Rewriter<'_>, op| step(rw, op).map(|()| rw.erase_op(op));
            set.add_for(named(&ir, name), name, pattern).local();
        };
        add("t.wait", |rw, op| (op.operand(rw, 0).ty(rw) == Type::I64).then_some(()).ok_or("narrow".into()));
        add("t.drive", |rw, op| {
            let function = op.parent_op(rw).unwrap();
            GreedyDriver::new(&PatternSet::new().freeze()).run(rw.ir_mut(), function).into_result().map(drop)
        });
        add("t.widen", |rw, op| {
            rw.set_type(op.operand(rw, 0), Type::I64);
            Ok(())
        });
        GreedyDriver::new(&set.freeze()).strictness(strictness).run(&mut ir, function).into_result().unwrap();
        assert_eq!(names(&ir, function), "t.source func.return", "{strictness:?}");
    }
}

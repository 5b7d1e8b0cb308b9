//! What the greedy driver rewrites, and in which order.

use std::sync::{Arc, Mutex};

use expect_test::expect;
use unbraid_dialects::{arith, func};
use unbraid_ir::interfaces::CallLike;
use unbraid_ir::{Attr, Build, Change, Edit, InsertPoint, Ir, Mapping, Op, OpName, OpState, Result, Traits};
use unbraid_patterns::{
    GreedyDriver, Order, PatternInfo, PatternSet, RewritePattern, Rewriter, Root, StopReason, Strictness,
};

use crate::support::{canonical, check, find, named, names, parse, print, rename, renames};

const SUMS: &str = "func.func @f(%x: i32, %c: i1) -> i32 {
  %two = arith.constant 2 : i32
  %dead = arith.muli %x, %x : i32
  %r = scf.if %c -> i32 {
    %one = arith.constant 1 : i32
    %sum = arith.addi %one, %one : i32
    %product = arith.muli %sum, %x : i32
    scf.yield %product : i32
  } else {
    %again = arith.constant 2 : i32
    %sum = arith.addi %x, %again : i32
    scf.yield %sum : i32
  }
  %end = arith.xori %r, %two : i32
  return %end : i32
}";

/// Patterns that decline every op, and the names of the ops that they were offered.
fn spy(root: Root) -> (PatternSet, Arc<Mutex<Vec<String>>>) {
    let (mut set, seen) = (PatternSet::new(), Arc::new(Mutex::new(Vec::new())));
    let log = Arc::clone(&seen);
    let decline = move |rw: &mut Rewriter<'_>, op: Op| {
        log.lock().unwrap().push(op.name(rw).as_str(rw).to_owned());
        Err("only looking".into())
    };
    set.add_for(root, "spy", decline).local();
    (set, seen)
}

#[test]
fn folds_erases_and_keeps_one_of_each_constant() {
    let (mut ir, module) = parse(SUMS);
    let report = GreedyDriver::new(&PatternSet::new().freeze()).run(&mut ir, module);
    assert_eq!((report.stop_reason(), report.folds(), report.changed()), (&StopReason::Done, 2, true));
    check(
        &ir,
        module,
        expect![[r#"
        func.func @f(%arg0: i32, %arg1: i1) -> i32 {
          %c2_i32 = arith.constant 2 : i32
          %0 = scf.if %arg1 -> (i32) {
            %2 = arith.muli %arg0, %c2_i32 : i32
            scf.yield %2 : i32
          } else {
            %2 = arith.addi %arg0, %c2_i32 : i32
            scf.yield %2 : i32
          }
          %1 = arith.xori %0, %c2_i32 : i32
          return %1 : i32
        }
    "#]],
    );
    assert!(!GreedyDriver::new(&PatternSet::new().freeze()).run(&mut ir, module).changed());
}

#[test]
fn folding_and_pooling_can_be_turned_off() {
    let (mut ir, module) = parse(SUMS);
    let patterns = PatternSet::new().freeze();
    let report = GreedyDriver::new(&patterns).fold(false).cse_constants(false).run(&mut ir, module);
    assert_eq!((report.rewrites(), report.erased()), (0, 1));
    assert_eq!(find(&ir, module, "arith.constant").len(), 3);
}

#[test]
fn constants_stay_inside_ops_that_may_be_isolated() {
    let (mut ir, module) = parse(
        r#"func.func @f() {
          %a = arith.constant 1 : i32
          "t.use"(%a) ({
            "t.first"() : () -> ()
            %b = arith.constant 1 : i32
            "t.use"(%b) : (i32) -> ()
          }) : (i32) -> ()
          return
        }"#,
    );
    assert!(GreedyDriver::new(&canonical(&ir)).run(&mut ir, module).changed());
    expect!["func.func arith.constant t.use arith.constant t.first t.use func.return"]
        .assert_eq(&names(&ir, module));
}

#[test]
fn a_pooled_constant_gets_ahead_of_a_user_built_at_the_top() {
    let (mut ir, module) = parse(
        r#"func.func @f() -> i32 {
          %a = arith.constant 7 : i32
          "t.slot"() : () -> ()
          return %a : i32
        }"#,
    );
    let mut set = PatternSet::new();
    set.add_for(named(&ir, "t.slot"), "to the top", |rw, op| {
        rw.set_insertion_point(InsertPoint::Start(op.block(rw).unwrap()));
        let (size, kind) = (arith::Constant::of(rw, 7)?.result(rw), OpName::get(rw, "t.alloca"));
        rw.create(OpState::new(kind).operands(&[size]));
        rw.erase_op(op);
        Ok(())
    });
    GreedyDriver::new(&set.freeze()).run(&mut ir, module).into_result().unwrap();
    check(
        &ir,
        module,
        expect![[r#"
        func.func @f() -> i32 {
          %c7_i32 = arith.constant 7 : i32
          "t.alloca"(%c7_i32) : (i32) -> ()
          return %c7_i32 : i32
        }
    "#]],
    );
}

#[test]
fn the_highest_benefit_wins_and_then_the_first_added() {
    let (mut ir, module) = parse(r#""t.a"() : () -> ()"#);
    let mut set = PatternSet::new();
    rename(&mut set, &ir, "t.a", "t.low");
    rename(&mut set, &ir, "t.a", "t.first").benefit(2);
    rename(&mut set, &ir, "t.a", "t.second").benefit(2);
    let report = GreedyDriver::new(&set.freeze()).run(&mut ir, module);
    assert_eq!(report.counts().collect::<Vec<_>>(), [("t.a to t.first", 1)]);
}

#[test]
fn patterns_are_picked_by_name() {
    let (ir, _) = parse("");
    let mut set = PatternSet::new();
    for to in ["t.b", "t.c", "t.d"] {
        rename(&mut set, &ir, "t.a", to);
    }
    expect![[r#"
        error: there is no pattern called `typo`
        note: the patterns are: t.a to t.b, t.a to t.c, t.a to t.d"#]]
    .assert_eq(&set.disable(&["t.a to t.b", "typo"]).unwrap_err().to_string());
    set.disable(&["t.a to t.b"]).unwrap();
    set.enable_only(&["t.a to t.d"]).unwrap();
    assert_eq!(
        set.patterns().iter().map(|pattern| &*pattern.info().name).collect::<Vec<_>>(),
        ["t.a to t.d"]
    );
}

#[test]
fn a_root_may_be_a_trait_or_an_interface() {
    let source = "func.func @f(%x: i32) -> i32 {
      %a = arith.subi %x, %x : i32
      %b = arith.addi %a, %x : i32
      %c = func.call @f(%b) : (i32) -> i32
      return %c : i32
    }";
    let roots =
        [(Root::Traits(Traits::COMMUTATIVE), "arith.addi"), (Root::interface::<CallLike>(), "func.call")];
    for (root, expected) in roots {
        let ((mut ir, module), (set, seen)) = (parse(source), spy(root));
        assert!(!GreedyDriver::new(&set.freeze()).fold(false).run(&mut ir, module).changed());
        assert_eq!(*seen.lock().unwrap(), [expected]);
    }
}

const NEST: &str = r#""t.a"() ({ "t.b"() ({ "t.c"() : () -> () }) : () -> ()  "t.d"() : () -> () }) : () -> ()
                      "t.e"() : () -> ()"#;

#[test]
fn each_order_offers_every_op_once() {
    let offered = |order| {
        let ((mut ir, module), (set, seen)) = (parse(NEST), spy(Root::Any));
        GreedyDriver::new(&set.freeze()).order(order).run(&mut ir, module).into_result().unwrap();
        seen.lock().unwrap().join(" ")
    };
    assert_eq!(offered(Order::TopDown), "t.a t.b t.c t.d t.e");
    assert_eq!(offered(Order::BottomUp), "t.e t.a t.d t.b t.c");
    assert_eq!(offered(Order::Shuffled(1)), offered(Order::Shuffled(1)));
    assert_ne!(offered(Order::Shuffled(1)), offered(Order::Shuffled(2)));
    assert_eq!(offered(Order::Shuffled(1)).len(), offered(Order::TopDown).len());
}

#[test]
fn new_ops_are_tried_in_pre_order() {
    let (mut ir, module) = parse(&format!(r#""t.copy"() ({{ {NEST} }}) : () -> ()"#));
    let (mut set, seen) = spy(Root::Any);
    set.add_for(named(&ir, "t.copy"), "unwrap", |rw, op| {
        let inner: Vec<Op> = op.region(rw, 0).entry(rw).unwrap().ops(rw).collect();
        for inner in inner {
            rw.clone_op(inner, &mut Mapping::new());
        }
        rw.erase_op(op);
        Ok(())
    });
    GreedyDriver::new(&set.freeze()).run(&mut ir, module).into_result().unwrap();
    assert_eq!(seen.lock().unwrap().join(" "), "t.a t.b t.c t.d t.e");
}

#[test]
fn strictness_limits_a_run_on_a_list() {
    let source = r#"%0 = "t.a"() : () -> i32
                    "t.user"(%0) : (i32) -> ()
                    "t.user"() : () -> ()"#;
    let cases = [
        (Strictness::ExistingOps, "t.b t.user t.user"),
        (Strictness::ExistingAndNewOps, "t.c t.user t.user"),
        (Strictness::AnyOp, "t.c t.done t.user"),
    ];
    for (strictness, expected) in cases {
        let (mut ir, module) = parse(source);
        let patterns = renames(&ir, &[("t.a", "t.b"), ("t.b", "t.c"), ("t.user", "t.done")]);
        let ops = find(&ir, module, "t.a");
        let report = GreedyDriver::new(&patterns).strictness(strictness).run_on_ops(&mut ir, module, &ops);
        assert_eq!((report.stop_reason(), &*names(&ir, module)), (&StopReason::Done, expected));
    }
}

#[test]
fn nothing_outside_the_scope_is_rewritten() {
    let (mut ir, module) = parse(
        r#""t.two"() ({ "t.a"() : () -> () }, { "t.a"() : () -> ()  "t.hoist"() : () -> () }) : () -> ()"#,
    );
    let mut set = PatternSet::new();
    rename(&mut set, &ir, "t.a", "t.b");
    set.add_for(named(&ir, "t.hoist"), "hoist", |rw, op| {
        let (outside, kind) = (InsertPoint::Before(op.parent_op(rw).unwrap()), OpName::get(rw, "t.a"));
        rw.at(outside, |rw| rw.create(OpState::new(kind)));
        rw.erase_op(op);
        Ok(())
    });
    let region = find(&ir, module, "t.two")[0].region(&ir, 1);
    GreedyDriver::new(&set.freeze()).run_on_region(&mut ir, region).into_result().unwrap();
    assert_eq!(names(&ir, module), "t.a t.two t.a t.b");
}

#[test]
fn a_pattern_that_looks_far_gets_another_round() {
    let run = |rounds| {
        let (mut ir, module) = parse(&r#""t.a"() : () -> () "#.repeat(4));
        let mut set = PatternSet::new();
        set.add_for(Root::Any, "erase the last", |rw, op| {
            op.next(rw).is_none().then(|| rw.erase_op(op)).ok_or("it is not last".into())
        });
        let report = GreedyDriver::new(&set.freeze()).max_iterations(rounds).run(&mut ir, module);
        (report.stop_reason().clone(), report.rewrites())
    };
    assert_eq!(run(10), (StopReason::Done, 4));
    assert_eq!(run(2), (StopReason::IterationLimit, 2));
}

struct Tag(&'static str);

impl RewritePattern for Tag {
    type Op = func::Func;

    fn match_and_rewrite(&self, rw: &mut Rewriter<'_>, op: func::Func) -> Result {
        if op.attribute(rw, self.0).is_some() {
            return Err("it is tagged".into());
        }
        rw.set_attribute(op, self.0, Attr::UNIT);
        Ok(())
    }

    fn describe(&self, info: &mut PatternInfo) {
        info.benefit(3);
    }
}

#[test]
fn one_frozen_set_serves_many_threads() {
    let mut set = PatternSet::canonicalization(&crate::support::context());
    assert_eq!(set.add_pattern(Tag("seen")).benefit, 3);
    let patterns = set.freeze();
    let run = || {
        let (mut ir, module) = parse(SUMS);
        assert_eq!(GreedyDriver::new(&patterns).run(&mut ir, module).count("Tag"), 1);
        print(&ir, module)
    };
    let outputs = std::thread::scope(|scope| [scope.spawn(run), scope.spawn(run)].map(|t| t.join().unwrap()));
    assert_eq!(outputs, [run(), run()]);
}

#[test]
fn a_listener_hears_of_all_that_is_kept_and_nothing_else() {
    let (mut ir, module) = parse(r#""t.a"() : () -> ()  %unused = arith.constant 1 : i32"#);
    let mut set = PatternSet::new();
    set.add_for(named(&ir, "t.a"), "regret", |rw, op| {
        rw.erase_op(op);
        Err("on second thoughts".into())
    });
    rename(&mut set, &ir, "t.a", "t.b");
    let mut heard = Vec::new();
    let mut listener = |ir: &Ir, change| match change {
        Change::OpInserted(op) => heard.push(format!("+{}", op.name(ir).as_str(ir))),
        Change::OpErased(_, name) => heard.push(format!("-{}", name.as_str(ir))),
        _ => {}
    };
    GreedyDriver::new(&set.freeze()).listener(&mut listener).run(&mut ir, module).into_result().unwrap();
    assert_eq!(heard, ["+t.b", "-t.a", "-arith.constant"]);
}

#[test]
fn a_kind_that_a_root_passes_over_is_asked_about_once() {
    static ASKED: Mutex<Vec<OpName>> = Mutex::new(Vec::new());
    let ((mut ir, module), mut set) = (parse(SUMS), PatternSet::new());
    let root = Root::Interface(|_, name| {
        ASKED.lock().unwrap().push(name);
        false
    });
    set.add_for(root, "never", |_, _| panic!("its root takes in nothing"));
    _ = GreedyDriver::new(&set.freeze()).run(&mut ir, module).into_result().unwrap();
    let asked = ASKED.lock().unwrap();
    assert_eq!(asked.iter().filter(|name| name.as_str(&ir) == "arith.constant").count(), 1);
}

#[test]
fn constants_that_are_looked_at_in_every_round_keep_their_places() {
    let (mut ir, module) = parse(
        "func.func @f(%x: i32) -> (i32, i32, i32) {
          %one = arith.constant 1 : i32
          %two = arith.constant 2 : i32
          %square = arith.muli %x, %x : i32
          return %one, %two, %square : i32, i32, i32
        }",
    );
    let mut set = PatternSet::new();
    set.add_for(Root::Any, "looks far", |_, _| Err("only looking".into()));
    set.add("ahead of the constants", |rw, op: arith::MulI| {
        rw.set_insertion_point(InsertPoint::Start(op.block(rw).unwrap()));
        let sum = arith::AddI::build(rw, op.lhs(rw), op.rhs(rw))?;
        rw.replace_op(op, sum)
    });
    assert!(GreedyDriver::new(&set.freeze()).run(&mut ir, module).into_result().unwrap().changed());
}

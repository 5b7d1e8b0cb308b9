//! `rules!`, and the tree that rules are merged into.

use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use expect_test::expect;
use fastrand::Rng;
use unbraid_dialects::arith::{
    self, AddF, AddI, AddUIExtended, CmpI, CmpIPredicate, ExtUI, MulF, MulI, ShLI, SubI,
};
use unbraid_dialects::cf;
use unbraid_ir::constraints::I8;
use unbraid_ir::{Context, Edit, Ir, Op, OpName, Traits, Type, TypeConstraint, TypedOp, Value};
use unbraid_patterns::rules::{Place, Rule, Test};
use unbraid_patterns::{GreedyDriver, PatternSet, Rewriter, Root, WalkDriver, rules};

use crate::support::{check, find, parse, print};

#[test]
fn many_rules_share_what_they_capture() {
    let (mut set, wanted) = (PatternSet::new(), Vec::from([3, 19]));
    rules! { set;
        "drop": for n in [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]:
            MulI(x, #n) if wanted.contains(&n) => x;
    }
    let patterns = set.freeze();
    for (factor, stays) in [(3, false), (4, true), (18, true), (19, false)] {
        let (mut ir, module) = parse(&format!(
            "func.func @f(%x: i32) -> i32 {{
              %c = arith.constant {factor} : i32
              %y = arith.muli %x, %c : i32
              return %y : i32
            }}"
        ));
        _ = GreedyDriver::new(&patterns).run(&mut ir, module).into_result().unwrap();
        assert_eq!(module.display(&ir).to_string().contains("muli"), stays, "{factor}");
    }
}

#[test]
fn every_form() {
    let mut set = PatternSet::new();
    rules! { set, rw;
        /// Either order, since `addi` commutes.
        "sub-add": SubI(AddI(x, y), y) => x;
        "shift": MulI(x, #c) if c.is_power_of_two() => ShLI(x, #{c.ilog2()});
        "offsets": AddI(one_use(AddI(x: I8, #a)), #b) => AddI(x, #{a + b});
        "undo": arith::ShRUI(ShLI(x, #(n: u32)) { overflow }, #(n: u32)) if overflow.contains(arith::Overflow::NUW) => x;
        "double": MulF(x, #2.0) { fastmath } => AddF(x, x) { fastmath };
        "unsigned": CmpI(ExtUI(_: t), #0) { predicate: CmpIPredicate::Slt } if let Some(1..) = t.integer_width(rw) => #false;
        "carry": AddUIExtended(x, x) => let sum = ShLI(x, #1), (sum, CmpI(CmpIPredicate::Ult, sum, x));
        "assert": cf::Assert(#-1) => ();
    }
    let (mut ir, module) = parse(
        r#"func.func @f(%a: i8, %b: i8, %v: vector<2xi32>, %f: f32) {
          %c3 = arith.constant 3 : i8
          %sum = arith.addi %b, %a : i8
          %0 = arith.subi %sum, %b : i8
          %eights = arith.constant dense<8> : vector<2xi32>
          %1 = arith.muli %eights, %v : vector<2xi32>
          %once = arith.addi %a, %c3 : i8
          %2 = arith.addi %once, %c3 : i8
          %twice = arith.addi %b, %c3 : i8
          %3 = arith.addi %twice, %c3 : i8
          %up = arith.shli %twice, %c3 overflow<nuw> : i8
          %4 = arith.shrui %up, %c3 : i8
          %two = arith.constant 2.0 : f32
          %5 = arith.mulf %f, %two fastmath<nnan> : f32
          %zero = arith.constant 0 : i16
          %wide = arith.extui %a : i8 to i16
          %6 = arith.cmpi slt, %wide, %zero : i16
          %7:2 = arith.addui_extended %a, %a : i8, i1
          %true = arith.constant true
          cf.assert %true, "holds"
          "my.use"(%0, %1, %2, %3, %4, %5, %6, %7#0, %7#1) : (i8, vector<2xi32>, i8, i8, i8, f32, i1, i8, i1) -> ()
          return
        }"#,
    );
    let set = set.freeze();
    let report =
        GreedyDriver::new(&set).fold(false).verify_each(true).run(&mut ir, module).into_result().unwrap();
    assert!(report.counts().map(|(_, count)| count).eq([1; 8]), "{report}");
    check(
        &ir,
        module,
        expect![[r#"
        func.func @f(%arg0: i8, %arg1: i8, %arg2: vector<2xi32>, %arg3: f32) {
          %c1_i8 = arith.constant 1 : i8
          %false = arith.constant false
          %c6_i8 = arith.constant 6 : i8
          %c3_i8 = arith.constant 3 : i8
          %cst = arith.constant dense<3> : vector<2xi32>
          %0 = arith.shli %arg2, %cst : vector<2xi32>
          %1 = arith.addi %arg0, %c6_i8 : i8
          %2 = arith.addi %arg1, %c3_i8 : i8
          %3 = arith.addi %2, %c3_i8 : i8
          %4 = arith.addf %arg3, %arg3 fastmath<nnan> : f32
          %5 = arith.shli %arg0, %c1_i8 : i8
          %6 = arith.cmpi ult, %5, %arg0 : i8
          "my.use"(%arg0, %0, %1, %3, %2, %4, %false, %5, %6) : (i8, vector<2xi32>, i8, i8, i8, f32, i1, i8, i1) -> ()
          return
        }
    "#]],
    );
}

#[test]
fn a_rule_says_why_it_declines() {
    let mut set = PatternSet::new();
    rules! { set;
        "kind": SubI(MulI(x, _), _) => x;
        "same": SubI(AddI(x, x), _) => x;
        "type": SubI(x: I8, _) => x;
        "constant": SubI(x, #4) => x;
        "guard": SubI(x, #c) if c.is_negative() => x;
    }
    let (mut ir, module) = parse(
        "func.func @f(%a: i32, %b: i32) {
          %c = arith.constant 3 : i32
          %0 = arith.addi %a, %b : i32
          %1 = arith.subi %0, %c : i32
          return
        }",
    );
    let (op, mut reasons) = (find(&ir, module, "arith.subi")[0], String::new());
    for pattern in set.patterns() {
        let reason = pattern.match_and_rewrite(&mut Rewriter::before(&mut ir, op), op).unwrap_err();
        _ = writeln!(reasons, "{}", reason.message());
    }
    expect![[r#"
        operand 0 does not come from 'arith.muli'
        operand 1 of operand 0 differs from operand 0 of operand 0
        operand 0 is not `i8`
        operand 1 is not the constant 4
        the guard `c.is_negative()` does not hold
    "#]]
    .assert_eq(&reasons);
}

#[test]
fn locality_and_what_is_made_are_derived() {
    let mut set = PatternSet::new();
    rules! { set, rw;
        "two deep": SubI(one_use(AddI(x, #c)), x) if c.is_negative() => ShLI(MulI(x, x), x);
        "three deep": SubI(AddI(MulI(x, _), _), _) => x;
        "a use far away": SubI(AddI(one_use(x), _), _) => x;
        "a guard that reads": SubI(x, _) if x.uses(rw).count() == 3 => x;
    }
    assert!(set.patterns().iter().map(|pattern| pattern.info().local).eq([true, false, false, false]));
    assert_eq!(set.patterns()[0].info().generates, [MulI::op_name(), ShLI::op_name()]);
}

#[test]
fn hidden_rules_are_reported() {
    let mut set = PatternSet::new();
    rules! { set;
        "guarded": AddI(x, y) if x != y => x;
        "any constant": AddI(x, #_) => x;
        "zero on the left": AddI(#0, x) => x;
        #[benefit(2)]
        "one": AddI(x, #1) => x;
        "twice": AddI(x, x) => x;
        "product twice": AddI(x @ MulI(_, _), x) => x;
        "other root": SubI(x, #0) => x;
    }
    let set = set.freeze();
    let hidden: Vec<_> = set.hidden_rules().iter().map(|(rule, by)| (rule.name(), by.name())).collect();
    assert_eq!(hidden, [("zero on the left", "any constant"), ("product twice", "twice")]);
}

#[test]
fn a_test_that_many_rules_share_is_made_once() {
    static ASKED: AtomicUsize = AtomicUsize::new(0);
    struct Counted;
    impl TypeConstraint for Counted {
        const EXPECTED: &str = "counted";

        fn accepts(_: &Context, _: Type) -> bool {
            ASKED.fetch_add(1, Ordering::Relaxed);
            true
        }
    }
    let mut set = PatternSet::new();
    rules! { set; "family": for n in [1, 2, 3, 4, 5]: SubI(x: Counted, #n) => x; }
    let (mut ir, module) = parse(
        "func.func @f(%a: i32) -> i32 {
          %c = arith.constant 5 : i32
          %0 = arith.subi %a, %c : i32
          return %0 : i32
        }",
    );
    let report = WalkDriver::new(&set.freeze()).run(&mut ir, module);
    assert_eq!(
        (report.counts().collect::<Vec<_>>(), ASKED.load(Ordering::Relaxed)),
        (vec![("family", 1)], 1)
    );
}

#[test]
fn a_cycle_in_a_graph_region_is_not_followed() {
    let mut set = PatternSet::new();
    rules! { set; "factors": MulI(MulI(x, #a), #b) => MulI(x, #{a * b}); }
    let (mut ir, module) = parse(
        r#"%c = arith.constant 3 : i32
           %loop = arith.muli %loop, %c : i32
           %out = arith.muli %loop, %c : i32
           "my.use"(%out) : (i32) -> ()"#,
    );
    assert_eq!(GreedyDriver::new(&set.freeze()).run(&mut ir, module).into_result().unwrap().rewrites(), 0);
}

/// Where `value` is defined, which is the same in two copies of a program.
fn line(ir: &Ir, value: Value) -> Option<String> {
    value.location(ir).position(ir).map(|position| position.to_string())
}

fn kind(rng: &mut Rng) -> OpName {
    [AddI::op_name(), SubI::op_name(), MulI::op_name()][rng.usize(..3)]
}

fn random_rule(name: String, rng: &mut Rng) -> Rule {
    let mut terms = vec![(Place::operand(0), 1), (Place::operand(1), 1)];
    let mut tests: Vec<Vec<Test>> = Vec::new();
    while let Some(&(_, depth)) = terms.get(tests.len()) {
        let term = tests.len();
        tests.push(match rng.u8(..9) {
            0..=2 if depth < 3 => {
                terms.extend([0, 1].map(|operand| (Place::Inner { term, operand }, depth + 1)));
                [Test::Op(kind(rng), 2), Test::OneUse][..rng.usize(1..=2)].to_vec()
            }
            3 => vec![Test::IntegerIs(rng.i64(0..3))],
            4 => vec![Test::Integer],
            5 if term != 0 => vec![Test::Same(rng.usize(..term))],
            _ => Vec::new(),
        });
    }
    let terms: Vec<_> = terms.iter().zip(&tests).map(|(&(place, _), tests)| (place, &tests[..])).collect();
    Rule::new(name, kind(rng), 2, &terms).guarded()
}

/// Each pattern logs what it is given, and most decline. A rule that is wrapped in a closure is in no tree.
#[test]
fn the_tree_does_what_trying_each_in_turn_does() {
    let mut rewrites = 0;
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut source = "func.func @f(%v3: i32, %v4: i32) -> i32 {\n".to_owned();
        (0..3).for_each(|n| _ = writeln!(source, "%v{n} = arith.constant {n} : i32"));
        for n in 5..60 {
            let [a, b] =
                [(); 2].map(|()| if rng.u8(..4) == 0 { rng.usize(..5) } else { rng.usize(n - 3..n) });
            _ = writeln!(source, "%v{n} = {:?} %v{a}, %v{b} : i32", kind(&mut rng));
        }
        source += "return %v59 : i32 }";

        let (calls, mut merged) = (Arc::new(std::sync::Mutex::new(Vec::new())), PatternSet::new());
        for index in 0..30 {
            let (calls, benefit) = (Arc::clone(&calls), rng.u16(1..3));
            if index % 10 == 0 {
                let log = move |rw: &mut Rewriter<'_>, op: Op| {
                    calls.lock().unwrap().push((index, line(rw, op.result(rw)), Vec::new()));
                    Err("it only looks".into())
                };
                merged.add_for(Root::Traits(Traits::COMMUTATIVE), "closure", log).benefit(benefit);
                continue;
            }
            let rule = random_rule(format!("rule {index}"), &mut rng);
            let (count, applies) = (rule.terms().len(), rule.terms().len() > 2 && rng.bool());
            let info = merged.add_rule(rule, move |rw, found| {
                let values = (0..count).map(|it| line(rw, found.value(it))).collect();
                calls.lock().unwrap().push((index, line(rw, found.op().result(rw)), values));
                if applies {
                    rw.replace_op(found.op(), found.value(count - 1))
                } else {
                    Err("it only looks".into())
                }
            });
            info.benefit(benefit);
        }
        let mut in_turn = PatternSet::new();
        for pattern in merged.clone() {
            let info = pattern.info().clone();
            in_turn
                .add_for(info.root, info.name, move |rw, op| pattern.match_and_rewrite(rw, op))
                .benefit(info.benefit);
        }
        let [first, second] = [merged, in_turn].map(|set| {
            let (set, (mut ir, module)) = (set.freeze(), parse(&source));
            rewrites += WalkDriver::new(&set).run(&mut ir, module).into_result().unwrap().rewrites();
            let walked = (std::mem::take(&mut *calls.lock().unwrap()), print(&ir, module));

            // However little the greedy driver looks at again, it leaves nothing that a rule matches.
            let (mut ir, module) = parse(&source);
            _ = GreedyDriver::new(&set)
                .fold(false)
                .max_iterations(100)
                .run(&mut ir, module)
                .into_result()
                .unwrap();
            assert_eq!(WalkDriver::new(&set).run(&mut ir, module).rewrites(), 0, "seed {seed}");
            calls.lock().unwrap().clear();
            walked
        });
        assert_eq!(first.0.iter().zip(&second.0).find(|(a, b)| a != b), None, "seed {seed}");
        assert_eq!((first.0.len(), first.1), (second.0.len(), second.1), "seed {seed}");
    }
    assert!(rewrites > 200, "{rewrites}");
}

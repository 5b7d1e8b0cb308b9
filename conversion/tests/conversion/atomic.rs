//! All or nothing: random conversions, with a failure injected at every step.

use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use unbraid_conversion::{Conversion, Legality, Materialization};
use unbraid_dialects::tuple::{self, Get, Make};
use unbraid_ir::{Edit, Result};
use unbraid_typeconv::OneToNTypeConverter;

use crate::support::*;

const TYPES: [&str; 5] = ["i8", "i64", "tuple<>", "tuple<i8, i64>", "tuple<tuple<>, tuple<i8, i64>, i8>"];
const FIELDS: [&[usize]; 5] = [&[], &[], &[], &[0, 1], &[2, 3, 0]];

/// Writes a random function. Values are pairs of a number and an index into [`TYPES`].
struct Generator {
    rng: Rng,
    text: String,
    scope: Vec<(usize, usize)>,
    count: usize,
}

impl Generator {
    fn pick(&mut self, ty: usize) -> String {
        let all: Vec<_> = self.scope.iter().filter(|value| value.1 == ty).collect();
        format!("%v{}", all[self.rng.usize(..all.len())].0)
    }

    fn fresh(&mut self) -> usize {
        self.count += 1;
        self.count
    }

    fn op(&mut self, depth: usize) {
        let (mut ty, new) = (self.rng.usize(..TYPES.len()), self.fresh());
        let (name, input) = (TYPES[ty], self.pick(ty));
        let line = match self.rng.usize(..if depth < 2 { 8 } else { 7 }) {
            0 if ty >= 2 => {
                let values: Vec<_> = FIELDS[ty].iter().map(|&field| self.pick(field)).collect();
                let types: Vec<_> = FIELDS[ty].iter().map(|&field| TYPES[field]).collect();
                format!(r#""tuple.make"({}) : ({}) -> {name}"#, values.join(", "), types.join(", "))
            }
            1 if ty >= 3 => {
                let index = self.rng.usize(..FIELDS[ty].len());
                ty = FIELDS[ty][index];
                format!(r#""tuple.get"({input}) <{{index = {index} : i32}}> : ({name}) -> {}"#, TYPES[ty])
            }
            2 => format!("func.call @g{ty}({input}) : ({name}) -> {name}"),
            7 => {
                _ = writeln!(self.text, "%v{new} = scf.if %c -> {name} {{");
                for end in ["} else {", "}"] {
                    let outer = self.scope.len();
                    self.ops(depth + 1);
                    let value = self.pick(ty);
                    _ = writeln!(self.text, "scf.yield {value} : {name}\n{end}");
                    self.scope.truncate(outer);
                }
                return self.scope.push((new, ty));
            }
            kind => {
                let op = ["x.unknown", "hi.two_hops", "hi.in_place", "hi.forward"][kind % 4];
                format!(r#""{op}"({input}) : ({name}) -> {name}"#)
            }
        };
        _ = writeln!(self.text, "%v{new} = {line}");
        self.scope.push((new, ty));
    }

    fn ops(&mut self, depth: usize) {
        (0..self.rng.usize(1..4)).for_each(|_| self.op(depth));
    }

    fn program(seed: u64) -> String {
        let scope = (0..TYPES.len()).map(|ty| (ty, ty)).collect();
        let mut this = Self { rng: Rng::with_seed(seed), text: String::new(), scope, count: TYPES.len() };
        let arguments: String =
            TYPES.iter().enumerate().map(|(ty, name)| format!(", %v{ty}: {name}")).collect();
        for (ty, name) in TYPES.iter().enumerate() {
            _ = writeln!(this.text, "func.func private @g{ty}({name} {{x.tag}}) -> {name}");
        }
        _ = writeln!(this.text, "func.func @f(%c: i1{arguments}) -> {} {{", TYPES[4]);
        for block in 0..this.rng.usize(..3) {
            this.ops(0);
            let (ty, new) = (this.rng.usize(..TYPES.len()), this.fresh());
            let (a, b, name) = (this.pick(ty), this.pick(ty), TYPES[ty]);
            _ = match this.rng.bool() {
                true => {
                    writeln!(this.text, "cf.cond_br %c, ^b{block}({a} : {name}), ^b{block}({b} : {name})")
                }
                false => writeln!(this.text, r#""x.jump"({a})[^b{block}] : ({name}) -> ()"#),
            };
            _ = writeln!(this.text, "^b{block}(%v{new}: {name}):");
            this.scope.push((new, ty));
        }
        this.ops(0);
        let result = this.pick(4);
        format!("{}return {result} : {}\n}}", this.text, TYPES[4])
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    Error,
    Panic,
}

/// Counts the steps of a run, and fails from one of them on.
struct Injector {
    steps: AtomicUsize,
    from: usize,
    fault: Fault,
}

impl Injector {
    fn step(&self) -> Result {
        match (self.steps.fetch_add(1, Ordering::Relaxed) >= self.from, self.fault) {
            (false, _) => Ok(()),
            (true, Fault::Error) => Err("injected".into()),
            // This is a panic that skips the hook, which would print.
            (true, Fault::Panic) => std::panic::resume_unwind(Box::new("injected")),
        }
    }
}

/// Every pattern and hook takes a step after it has edited, and a legality test takes one too.
fn conversion(seed: u64, injector: &Arc<Injector>) -> Conversion {
    let stepper = || {
        let injector = Arc::clone(injector);
        move || injector.step()
    };
    let [pack, unpack, make, get, in_place, forward, test] = std::array::from_fn(|_| stepper());
    let types = OneToNTypeConverter::new().aggregate_matching(
        |cx, ty| ty.as_tuple(cx).map(Vec::from),
        move |b, _, fields| Make::build(b, fields).and_then(|op| pack().map(|()| op.result(b))),
        move |b, value, index| {
            Get::build(b, value, index as u32).and_then(|op| unpack().map(|()| op.result(b)))
        },
    );
    let mut conversion = lowering(types);
    conversion
        .structural()
        .illegal_dialect::<tuple::Dialect>()
        .dialect_named("lo", Legality::dynamic(move |_, _| test().is_ok()));
    conversion.materialization(if seed.is_multiple_of(4) {
        Materialization::Casts
    } else {
        Materialization::Hooks
    });
    conversion.pattern("make", move |rw, op: Make, it| {
        rw.replace_op(op, it.elements.flatten()).and_then(|()| make())
    });
    conversion.pattern("get", move |rw, op: Get, it| {
        rw.replace_op(op, it.tuple.field(op.index(rw))?).and_then(|()| get())
    });
    conversion.pattern_for(root("hi.forward"), "forward", move |rw, op, it| {
        rw.replace_op(op, it.at(0)).and_then(|()| forward())
    });
    conversion.pattern_for(root("hi.in_place"), "in place", move |rw, op, _| {
        rw.retype_op(op)?;
        rw.rename_op(op, name("lo.in_place"), &[]);
        in_place()
    });
    for (from, to) in [("hi.two_hops", "mid.a"), ("mid.a", "lo.a"), ("hi.two_hops", "mid.dead_end")] {
        let step = stepper();
        conversion.pattern_for(root(from), to, move |rw, op, it| {
            replace(rw, op, to, it.flatten()).and_then(|()| step())
        });
    }
    conversion
}

fn injector(from: usize, fault: Fault) -> Arc<Injector> {
    Arc::new(Injector { steps: AtomicUsize::new(0), from, fault })
}

#[test]
fn a_failure_at_any_step_leaves_the_ir_identical() {
    let mut failures = 0;
    for seed in 0..24 {
        let (source, clean) = (Generator::program(seed), injector(usize::MAX, Fault::Error));
        let expected = convert(&conversion(seed, &clean), &source).unwrap();
        let (mut ir, module) = parse(&source);
        let before = fingerprint(&ir, module);
        for step in 0..clean.steps.load(Ordering::Relaxed) {
            for fault in [Fault::Error, Fault::Panic] {
                let outcome = conversion(seed, &injector(step, fault)).apply_partial(&mut ir, module);
                assert!(outcome.is_err(), "seed {seed}, step {step}");
                assert_eq!(fingerprint(&ir, module), before, "seed {seed}, step {step}");
                failures += 1;
            }
        }
        conversion(seed, &clean).apply_partial(&mut ir, module).unwrap();
        assert_eq!(show(&ir, module), expected, "seed {seed}");
    }
    assert!(failures > 500, "only {failures} failures were injected");
}

#[test]
fn the_result_is_the_same_without_atomicity_and_on_a_second_use() {
    for seed in 0..60 {
        let (source, mut conversion) =
            (Generator::program(seed), conversion(seed, &injector(usize::MAX, Fault::Error)));
        let expected = convert(&conversion, &source).unwrap();
        assert!(!expected.contains("hi.") && !expected.contains("mid."), "seed {seed}");
        assert_eq!(convert(conversion.atomic(false), &source).unwrap(), expected, "seed {seed}");
    }
}

#[test]
fn without_atomicity_a_failure_keeps_what_was_converted() {
    let mut conversion = lowering(halves());
    step(conversion.atomic(false), "hi.a", "lo.a");
    conversion.pattern_for(root("hi.b"), "broken", |rw, op, _| {
        replace(rw, op, "lo.b", &[]).map(|()| panic!("oops"))
    });
    let (mut ir, module) = parse(r#""hi.a"() : () -> ()  "hi.b"() : () -> ()"#);
    assert!(conversion.apply_partial(&mut ir, module).is_err());
    assert_eq!(show(&ir, module), "\"lo.a\"() : () -> ()\n\"hi.b\"() : () -> ()\n");
}

#[test]
fn no_detached_value_is_left_behind() {
    for seed in 0..50 {
        let (mut ir, module) = parse(&Generator::program(seed));
        let values: Vec<_> = fingerprint(&ir, module).2.into_iter().map(|(value, _)| value).collect();
        conversion(seed, &injector(usize::MAX, Fault::Error)).apply_partial(&mut ir, module).unwrap();
        assert!(values.iter().all(|value| !value.is_live(&ir) || value.block(&ir).is_some()), "seed {seed}");
    }
}

//! A conversion that goes by function does the same on any number of threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use unbraid_conversion::Conversion;
use unbraid_dialects::func;
use unbraid_ir::{Attr, Build, Diagnostic, Edit, InsertPoint, Ir, Op, SymbolTable, Workers};

use crate::support::*;

const FUNCTIONS: usize = 120;
const THREADS: [usize; 4] = [1, 2, 3, 8];

struct Threads(usize);

impl Workers for Threads {
    fn count(&self) -> usize {
        self.0
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        let next = AtomicUsize::new(0);
        let work = || {
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|&it| it < tasks)
                .for_each(task)
        };
        std::thread::scope(|scope| (0..self.0).for_each(|_| _ = scope.spawn(work)));
    }
}

/// A large module, in which function `n` also has the op `hi.{extra(n)}`.
fn module(extra: impl Fn(usize) -> &'static str) -> (Ir, Op) {
    let function = |n| {
        let (extra, callee) = (extra(n), (n + 7) % FUNCTIONS);
        let steps = "\"hi.step\"(%a) : (i64) -> ()\n".repeat(40);
        format!(
            "func.func @f{n}(%a: i64) -> i64 {{\n{steps}\"hi.{extra}\"() : () -> ()
             %r = call @f{callee}(%a) : (i64) -> i64\nreturn %r : i64\n}}\n"
        )
    };
    parse(&(0..FUNCTIONS).map(function).collect::<String>())
}

fn table(ir: &Ir, op: Op) -> SymbolTable {
    SymbolTable::around(ir, op.block(ir).unwrap()).unwrap()
}

fn conversion() -> Conversion {
    let mut conversion = lowering(halves());
    step(&mut conversion, "hi.step", "lo.step").structural().by_function(true);
    for (op, is_shared) in [("hi.shared", true), ("hi.own", false)] {
        conversion.pattern_for(root(op), op, move |rw, op, _| {
            let table = table(rw, op);
            let name = if is_shared { "shared".to_owned() } else { table.unique_name(rw, "own") };
            let reference = Attr::symbol_ref(rw, &name);
            if table.lookup(rw, &name).is_none() {
                let global = rw.at(InsertPoint::Start(table.body()), |rw| create(rw, "lo.global", &[], &[]));
                let name = Attr::string(rw, &name);
                rw.set_attribute(global, "sym_name", name);
            }
            let user = create(rw, "lo.use", &[], &[]);
            rw.set_attribute(user, "symbol", reference);
            rw.erase_op(op);
            Ok(())
        });
    }
    conversion.pattern_for(root("hi.mark"), "mark", |rw, op, _| {
        let function = op.parent_op(rw).unwrap();
        rw.set_attribute(function, "marked", Attr::UNIT);
        replace(rw, op, "lo.mark", &[])
    });
    conversion.pattern_for(root("hi.peek"), "peek", |rw, op, _| {
        let last: func::Func = table(rw, op).lookup(rw, "f119").unwrap().cast(rw).unwrap();
        let count = last.body(rw).entry(rw).unwrap().argument_count(rw);
        replace(rw, op, &format!("lo.saw{count}"), &[])
    });
    conversion.pattern_for(root("hi.warn"), "warn", |rw, op, _| {
        let function = op.parent_op(rw).and_then(|function| function.symbol_name(rw)).unwrap();
        let remark = Diagnostic::remark(function.display(rw).to_string());
        rw.emit(remark);
        replace(rw, op, "lo.warn", &[])
    });
    conversion
}

#[test]
fn symbols_and_remarks_come_in_the_order_of_the_functions() {
    let extra = |n: usize| match n {
        _ if n % 31 == 30 => "own",
        50 => "mark",
        70 => "peek",
        _ if n.is_multiple_of(2) => "shared",
        _ => "warn",
    };
    let run = |conversion: &Conversion, threads| {
        let (mut ir, module) = module(extra);
        let outcome = conversion.driver().workers(&Threads(threads)).apply_full(&mut ir, module).unwrap();
        let remarks: Vec<String> = ir.emitted().iter().map(|it| it.message().to_owned()).collect();
        (show(&ir, module), outcome.converted, remarks)
    };
    let expected = run(&conversion(), 1);
    assert!(["@own_1", "marked", "lo.saw2"].iter().all(|text| expected.0.contains(text)));
    assert_eq!(expected.2[..2], ["\"f1\"", "\"f3\""]);
    for is_atomic in [true, false] {
        THREADS.iter().for_each(|&threads| assert!(run(conversion().atomic(is_atomic), threads) == expected));
    }
    // Only the look into another function can tell that the symbols went first.
    let plain = run(conversion().by_function(false), 1);
    assert!((plain.0.replace("lo.saw1", "lo.saw2"), plain.1, plain.2) == expected);
}

#[test]
fn a_failure_is_reported_in_full_and_leaves_no_trace() {
    for threads in THREADS {
        let (mut ir, module) = module(|n| ["warn", "shared", "own", "stuck"][n % 40 / 10]);
        let before = fingerprint(&ir, module);
        let report =
            conversion().driver().workers(&Threads(threads)).apply_full(&mut ir, module).unwrap_err();
        let lines = report.illegal_ops().iter().map(|it| it.op.location().position(&ir).unwrap().line);
        assert!(lines.len() == 30 && lines.is_sorted());
        assert!(fingerprint(&ir, module) == before && ir.emitted().is_empty());
    }
}

#[test]
fn the_bodies_are_converted_on_the_threads() {
    static AWAY: AtomicUsize = AtomicUsize::new(0);
    let (mut conversion, home) = (conversion(), std::thread::current().id());
    conversion.pattern_for(root("hi.count"), "count", move |rw, op, _| {
        table(rw, op).lookup(rw, "f0").ok_or("it cannot see the module")?;
        AWAY.fetch_add(usize::from(std::thread::current().id() != home), Ordering::Relaxed);
        replace(rw, op, "lo.count", &[])
    });
    let (mut ir, module) = module(|_| "count");
    conversion.driver().workers(&Threads(2)).apply_full(&mut ir, module).unwrap();
    assert_eq!(AWAY.load(Ordering::Relaxed), FUNCTIONS);
}

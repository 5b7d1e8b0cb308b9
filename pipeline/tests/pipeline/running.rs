//! Failures, verification, instrumentation, metrics and threads.

use std::collections::HashSet;
use std::sync::{Arc, Barrier, Mutex};

use expect_test::expect;
use unbraid_ir::{Attr, Context, Edit, Ir, Op, Result, Severity};
use unbraid_pipeline::{Instrumentation, IrPrinter, PassFilter, PassManager, PassState, Switches};

use crate::{SAY, name, nothing, parse, transcript};

fn mark(ir: &mut Ir, op: Op, state: &mut PassState<'_>) -> Result {
    state.count("marked", 1);
    ir.set_attribute(op, "test.marked", Attr::UNIT);
    Ok(())
}

fn fail_on_sevens(ir: &mut Ir, op: Op, state: &mut PassState<'_>) -> Result {
    state.emit(op.error(ir, "is looked at").with_severity(Severity::Remark));
    if name(ir, op).ends_with('7') { Err("unlucky".into()) } else { Ok(()) }
}

fn name_all_alike(ir: &mut Ir, op: Op, _: &mut PassState<'_>) -> Result {
    let inner: Vec<_> = op.walk(ir).skip(1).collect();
    let name = Attr::string(ir, "same");
    inner.into_iter().try_for_each(|op| ir.set_property(op, "sym_name", name))
}

fn modules(count: usize) -> String {
    (0..count).map(|number| format!("module @m{number} {{ \"a.b\"() : () -> () }}\n")).collect()
}

#[test]
fn a_failure_ends_the_run_after_the_nested_pipeline() {
    let cx = Context::new();
    let mut manager = PassManager::new(&cx);
    manager.nest("any").unwrap().add_instance("fail", fail_on_sevens).add(SAY, "").unwrap();
    manager.add(SAY, "").unwrap();
    expect![[r#"
        a.mlir:1:1: remark: 'builtin.module' op is looked at
        module @m7 {}
        ^
        a.mlir:1:1: error: unlucky
        module @m7 {}
        ^
        a.mlir:2:1: remark: 'builtin.module' op is looked at
        module @m8 {}
        ^
        m8: false None [].
    "#]]
    .assert_eq(&transcript(&cx, &manager, "module @m7 {}\nmodule @m8 {}"));

    let (mut ir, module) = parse(&cx, &modules(20));
    let first = manager.run_with(&mut ir, module, drop).unwrap_err();
    assert_eq!((first.message(), first.position().unwrap().line), ("unlucky", 8));
}

#[test]
fn an_emitted_error_fails_the_pass() {
    let cx = Context::new();
    let mut manager = PassManager::new(&cx);
    manager.add_instance("two", |_: &mut Ir, _: Op, state: &mut PassState<'_>| {
        state.emit("one".into());
        state.emit("two".into());
        Ok(())
    });
    manager.add(SAY, "").unwrap();
    assert_eq!(transcript(&cx, &manager, ""), "error: one\nerror: two\n");
}

#[test]
fn the_pass_that_breaks_the_ir_is_named() {
    let cx = Context::new();
    let mut manager = PassManager::new(&cx);
    manager.add_instance("rename", name_all_alike);
    assert!(transcript(&cx, &manager, &modules(2)).ends_with("note: pass `rename` left the IR invalid\n"));
    assert_eq!(transcript(&cx, manager.verify_each(false), &modules(2)), "");
}

#[test]
fn a_transaction_undoes_a_failed_run() {
    let cx = Context::new();
    let mut manager = PassManager::new(&cx);
    manager.nest("any").unwrap().add_instance("mark", mark).add_instance("fail", fail_on_sevens);
    let (mut ir, module) = parse(&cx, &modules(20));
    let before = module.display(&ir).to_string();
    assert!(ir.transaction(|ir| manager.run_with(ir, module, drop)).is_err());
    assert_eq!(module.display(&ir).to_string(), before);
}

#[test]
fn instrumentations_nest_around_the_pass() {
    struct Tag(&'static str);

    impl Instrumentation for Tag {
        fn before_pass(&self, pass: &str, _: &Ir, _: Op, state: &mut PassState<'_>) {
            state.log(format_args!("<{} {pass}>", self.0));
        }

        fn after_pass(&self, _: &str, _: &Ir, _: Op, state: &mut PassState<'_>) {
            state.log(format_args!("</{}>", self.0));
        }
    }

    let cx = Context::new();
    let mut manager = PassManager::new(&cx);
    manager.instrument(Tag("a")).instrument(Tag("b")).add(SAY, "").unwrap();
    assert_eq!(transcript(&cx, &manager, ""), "<a say>\n<b say>\ntop: false None [].\n</b>\n</a>\n");
}

#[test]
fn metrics_sum_over_ops() {
    let cx = Context::new();
    let mut manager = PassManager::new(&cx);
    manager.collect_statistics(true).collect_timing(true).threads(3);
    manager.add_instance("first", nothing).nest("builtin.module").unwrap().add_instance("mark", mark);
    transcript(&cx, &manager, &modules(50));

    let [first, nested, mark] = manager.metrics().try_into().unwrap();
    assert_eq!([&*first.name, &*nested.name, &*mark.name], ["first", "'builtin.module' Pipeline", "mark"]);
    assert_eq!((mark.depth, mark.statistics), (1, vec![("marked".to_owned(), 50)]));
    assert!(!mark.time.is_zero() && mark.time <= nested.time);
}

#[test]
fn messages_are_the_same_on_any_number_of_threads() {
    let run = |threads| {
        let cx = Context::new();
        let mut printer = IrPrinter::default();
        printer.after = PassFilter::All;
        let mut manager = PassManager::new(&cx);
        manager.threads(threads).instrument(printer);
        manager.nest("any").unwrap().add_instance("mark", mark).add_instance("fail", fail_on_sevens);
        transcript(&cx, &manager, &modules(300))
    };
    let alone = run(1);
    assert_eq!(alone.matches("error: unlucky").count(), 30);
    for threads in [0, 2, 7] {
        assert!(run(threads) == alone, "{threads} threads differ");
    }
}

#[test]
fn nested_pipelines_run_side_by_side() {
    let cx = Context::new();
    let (seen, meeting) = (Arc::new(Mutex::new(HashSet::new())), Barrier::new(2));
    let threads = seen.clone();
    // The first op of each thread waits for the other thread, so this ends only if there are two.
    let meet = move |_: &mut Ir, _: Op, _: &mut PassState<'_>| {
        let is_new = threads.lock().unwrap().insert(std::thread::current().id());
        if is_new {
            meeting.wait();
        }
        Ok(())
    };
    let mut manager = PassManager::new(&cx);
    manager.threads(2).nest("any").unwrap().add_instance("meet", meet);
    transcript(&cx, &manager, &modules(100));
    assert_eq!(seen.lock().unwrap().len(), 2);
}

#[test]
fn a_rewrite_limit_is_spent_in_the_order_of_the_ops() {
    let cx = Context::new();
    let mut switches = Switches::default();
    switches.rewrite_limit = Some(5);
    let mut manager = PassManager::with_switches(&cx, switches);
    manager.threads(4).nest("any").unwrap().add_instance(
        "two",
        |_: &mut Ir, _: Op, state: &mut PassState<'_>| {
            let made = state.rewrites_left().unwrap().min(2);
            state.count_rewrites(made);
            state.log(made);
            Ok(())
        },
    );
    assert_eq!(transcript(&cx, &manager, &modules(100)), format!("2\n2\n1\n{}", "0\n".repeat(97)));
}

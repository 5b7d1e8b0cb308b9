//! Working on isolated ops side by side.

use std::panic::{AssertUnwindSafe, catch_unwind};

use unbraid_ir::builtin::Module;
use unbraid_ir::*;

use crate::support::*;

/// A thread for each task.
struct Threads;

impl Workers for Threads {
    fn count(&self) -> usize {
        4
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        std::thread::scope(|scope| (0..tasks).for_each(|number| _ = scope.spawn(move || task(number))));
    }
}

/// Many nested modules, some of which hold ops that were made in another.
fn bodies() -> (Ir, Module, Vec<Op>) {
    let (mut ir, module) = parse(&r#"module { "t.first"() : () -> () }"#.repeat(100));
    let ops = Vec::from_iter(module.body(&ir).ops(&ir));
    for (from, to) in [(3, 70), (70, 41), (99, 0)] {
        let body = |op: Op| op.cast::<Module>(&ir).unwrap().body(&ir);
        let (moved, point) = (body(ops[from]).first_op(&ir).unwrap(), InsertPoint::End(body(ops[to])));
        ir.move_op(moved, point);
    }
    (ir, module, ops)
}

fn grow(ir: &mut Ir, op: Op, position: usize) -> usize {
    assert_eq!(op.parent_op(ir), None);
    ir.set_property(op, "sym_name", Attr::string(ir, format!("m{position}"))).unwrap();
    let b = &mut at_end(ir, op.cast(ir).unwrap());
    (0..3 * position).fold(make(b, "t.seed", &[]), |last, _| make(b, "t.next", &[last.result(b)]));
    op.walk(ir).count()
}

#[test]
fn any_number_of_threads_gives_the_same_ir() {
    let [serial, parallel] = [None, Some(&Threads as &dyn Workers)].map(|workers| {
        let (mut ir, module, ops) = bodies();
        let inner = find(&ir, module, "t.first");
        let counts = ir.for_each_isolated(&ops, workers, &grow);
        snapshot(&ir, *module);
        verify(&ir, module).unwrap();
        assert_eq!(inner.parent_op(&ir), Some(ops[0]), "nothing is copied");
        assert_eq!(SymbolTable::of(&ir, *module).unwrap().lookup(&ir, "m42"), Some(ops[42]));
        (counts, module.display(&ir).to_string())
    });
    assert_eq!(serial, parallel);
}

#[test]
fn a_panic_on_one_thread_loses_no_body() {
    let (mut ir, module, ops) = bodies();
    let before = snapshot(&ir, *module);
    let run = || ir.for_each_isolated(&ops, Some(&Threads), &|_, _, position| assert_ne!(position, 50));
    assert!(catch_unwind(AssertUnwindSafe(run)).is_err());
    assert_eq!(snapshot(&ir, *module), before);
}

#[test]
fn an_open_checkpoint_covers_the_work() {
    let (mut ir, module, ops) = bodies();
    let (before, checkpoint) = (snapshot(&ir, *module), ir.checkpoint());
    ir.for_each_isolated(&ops, Some(&Threads), &|ir, op, _| {
        make(&mut at_end(ir, op.cast(ir).unwrap()), "t.new", &[])
    });
    assert_ne!(snapshot(&ir, *module), before);
    ir.rollback(checkpoint);
    assert_eq!(snapshot(&ir, *module), before);
}

#[test]
fn a_cast_made_on_one_thread_is_known_to_all() {
    let (mut ir, _, ops) = bodies();
    assert!(!driving::may_hold_casts(&ir));
    ir.for_each_isolated(&ops, Some(&Threads), &|ir, op, position| {
        if position == 50 {
            make(&mut at_end(ir, op.cast(ir).unwrap()), "builtin.unrealized_conversion_cast", &[]);
        }
    });
    assert!(driving::may_hold_casts(&ir));
    let known = ir.for_each_isolated(&ops, Some(&Threads), &|ir, _, _| driving::may_hold_casts(ir));
    assert!(!known.contains(&false));
}

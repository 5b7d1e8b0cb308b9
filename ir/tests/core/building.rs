//! Insertion points, handles, transactions, cloning and listeners.

use std::panic::{AssertUnwindSafe, catch_unwind};

use unbraid_ir::*;

use crate::support::*;

#[test]
fn ops_stand_in_the_order_that_they_are_made_at_any_point() {
    let (mut ir, module) = new_module();
    let body = module.body(&ir);
    let b = &mut at_end(&mut ir, module);
    let anchor = make(b, "t.anchor", &[]);
    for (point, name) in [
        (InsertPoint::Start(body), "s"),
        (InsertPoint::After(anchor), "a"),
        (InsertPoint::Before(anchor), "b"),
    ] {
        b.at(point, |b| [1, 2].map(|n| make(b, &format!("t.{name}{n}"), &[])));
    }
    make(b, "t.end", &[]);
    assert_eq!(names(&ir, body.ops(&ir)), "t.s1 t.s2 t.b1 t.b2 t.anchor t.a1 t.a2 t.end");
}

#[test]
fn the_insertion_point_outlives_its_op() {
    let (mut ir, module) = new_module();
    let [_, middle, _] = ["t.a", "t.b", "t.c"].map(|name| make(&mut at_end(&mut ir, module), name, &[]));
    let b = &mut Builder::new(&mut ir, InsertPoint::Before(middle));
    b.erase_op(middle);
    make(b, "t.new", &[]);
    assert_eq!(names(&ir, module.body(&ir).ops(&ir)), "t.a t.new t.c");
}

#[test]
fn a_scoped_move_survives_erasing_the_op_at_the_outer_point() {
    let (mut ir, module) = new_module();
    let [first, middle, _] = ["t.a", "t.b", "t.c"].map(|name| make(&mut at_end(&mut ir, module), name, &[]));
    let b = &mut Builder::new(&mut ir, InsertPoint::Before(middle));
    b.at(InsertPoint::Before(first), |b| b.erase_op(middle));
    make(b, "t.new", &[]);
    assert_eq!(names(&ir, module.body(&ir).ops(&ir)), "t.a t.new t.c");
}

#[test]
#[should_panic(expected = "stale handle Op")]
fn a_stale_handle_never_means_the_op_that_took_its_slot() {
    let (mut ir, module) = new_module();
    let b = &mut at_end(&mut ir, module);
    let old = make(b, "t.old", &[]);
    b.erase_op(old);
    let new = make(b, "t.new", &[]);
    assert_eq!(format!("{old:?}"), format!("{new:?}"), "the slot is reused");
    old.name(&ir);
}

#[test]
fn a_handle_is_not_live_in_another_ir() {
    let ((first, module), (second, _)) = (new_module(), new_module());
    assert!(module.is_live(&first) && !module.is_live(&second));
}

#[test]
#[should_panic(expected = "cannot erase `t.a` while `t.b` uses its result")]
fn erasing_a_used_op_names_the_user() {
    let (mut ir, module) = parse(r#"%0 = "t.a"() : () -> i32  "t.b"(%0) : (i32) -> ()"#);
    ir.erase_op(find(&ir, module, "t.a"));
}

#[test]
#[should_panic(expected = "cannot move an op into itself")]
fn an_op_cannot_move_into_itself() {
    let (mut ir, module) = parse(r#""t.a"() ({ "t.b"() ({ "t.c"() : () -> () }) : () -> () }) : () -> ()"#);
    ir.move_op(find(&ir, module, "t.a"), InsertPoint::After(find(&ir, module, "t.c")));
}

#[test]
fn a_transaction_that_fails_or_panics_leaves_nothing() {
    let (mut ir, module) = new_module();
    let before = snapshot(&ir, *module);
    let b = &mut at_end(&mut ir, module);
    let made = b.transaction(|b| Err::<(), _>(make(b, "t.a", &[]))).unwrap_err();
    let panicking = || b.transaction(|b| -> Result { panic!("{:?}", make(b, "t.b", &[])) });
    assert!(catch_unwind(AssertUnwindSafe(panicking)).is_err());
    assert!(!made.is_live(&ir));
    assert_eq!(snapshot(&ir, *module), before);
}

#[test]
fn a_side_table_forgets_an_erased_op() {
    let (mut ir, module) = new_module();
    let (b, mut table) = (&mut at_end(&mut ir, module), SideTable::new());
    let old = make(b, "t.old", &[]);
    table.insert(old, 7);
    b.erase_op(old);
    let new = make(b, "t.new", &[]);
    assert_eq!((table.get(new), table.get(old)), (None, Some(&7)));
    assert_eq!(table.insert(new, 8), None);
}

#[test]
fn a_two_operand_op_takes_at_most_110_bytes_and_its_slots_are_reused() {
    const OPS: usize = 50_000;
    let (mut ir, module) = new_module();
    let b = &mut at_end(&mut ir, module);
    let seed = make(b, "t.seed", &[]).result(b);
    let state = OpState::new(builtin::UnrealizedConversionCast::op_name()).results(&[Type::I32]);
    let mut fill = || {
        let ops = Vec::from_iter((0..OPS).map(|_| b.create(state.operands(&[seed, seed]))));
        ops.into_iter().for_each(|op| b.erase_op(op));
        b.allocated_bytes()
    };
    let bytes = fill();
    assert!(bytes <= 110 * OPS, "{} bytes an op", bytes / OPS);
    assert_eq!(fill(), bytes);
}

const NEST: &str = r#"
    %outside = "t.outside"() : () -> i32
    "t.outer"() ({
      "t.jump"()[^second] : () -> ()
    ^third:
      "t.early"(%late, %outside) : (i32, i32) -> ()
    ^second:
      %late = "t.inner"() ({ "t.leaf"() : () -> () }) : () -> i32
      "t.back"()[^third] : () -> ()
    }) : () -> ()"#;

#[test]
fn a_clone_refers_to_its_own_values_and_blocks_even_ahead_of_their_definition() {
    let (mut ir, module) = parse(NEST);
    let [outside, outer, early] = ["t.outside", "t.outer", "t.early"].map(|name| find(&ir, module, name));
    let b = &mut at_end(&mut ir, module);
    let (other, mut mapping) = (make(b, "t.other", &[]).result(b), Mapping::new());
    mapping.map_value(outside.result(b), other);
    for _ in 0..2 {
        let copy = b.clone_op(outer, &mut mapping);
        let [_, jump, copied, inner, ..] = Vec::from_iter(copy.walk(b))[..] else {
            panic!("ops are missing")
        };
        assert_eq!(Vec::from_iter(copied.operands(b)), [inner.result(b), other]);
        assert_eq!(Some(jump.successor(b, 0)), inner.block(b));
    }
    assert!(early.operand(&ir, 0).has_one_use(&ir));
    verify(&ir, module).unwrap();
}

#[test]
fn walks_visit_in_written_order() {
    let (ir, module) = parse(NEST);
    let outer = find(&ir, module, "t.outer");
    assert_eq!(names(&ir, outer.walk(&ir)), "t.outer t.jump t.early t.inner t.leaf t.back");
    assert_eq!(names(&ir, outer.walk_post_order(&ir)), "t.jump t.early t.leaf t.inner t.back t.outer");
}

#[test]
fn listeners_hear_of_a_parent_first_and_never_of_what_was_rolled_back() {
    let (mut ir, module) = new_module();
    let mut heard = Vec::new();
    let mut listener = |ir: &Ir, change| match change {
        Change::OpInserted(op) => heard.push(op.name(ir).as_str(ir).to_owned()),
        Change::BlockInserted(_) => heard.push("block".to_owned()),
        _ => {}
    };
    let edit = |b: &mut Builder<'_>| -> Result<Op> {
        let region = b.detached_region();
        let block = b.create_block(BlockPoint::End(region), &[]);
        b.at(InsertPoint::End(block), |b| make(b, "t.child", &[]));
        b.transaction(|b| Err::<(), _>(make(b, "t.undone", &[]))).unwrap_err();
        Ok(b.create(state(b, "t.parent").regions(&[region])))
    };
    at_end(&mut ir, module).with_listener(&mut listener, edit).unwrap();
    assert_eq!(heard, ["t.parent", "block", "t.child"]);
}

#[test]
fn deep_nests_are_walked_verified_cloned_and_erased_on_a_small_stack() {
    const DEPTH: usize = 10_000;
    let run = || {
        let (mut ir, module) = new_module();
        let b = &mut at_end(&mut ir, module);
        for _ in 0..DEPTH {
            let region = b.create(state(b, "t.nest").empty_regions(1)).region(b, 0);
            let block = b.create_block(BlockPoint::End(region), &[]);
            b.set_insertion_point(InsertPoint::End(block));
        }
        let outermost = find(&ir, module, "t.nest");
        at_end(&mut ir, module).clone_op(outermost, &mut Mapping::new());
        ir.erase_op(outermost);
        verify(&ir, module).unwrap();
        module.walk_post_order(&ir).count()
    };
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap();
    assert_eq!(thread.join().unwrap(), DEPTH + 1);
}

#[test]
fn integers_wrap_like_machine_integers() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let [a, b] = [(); 2].map(|()| rng.i128(..) >> rng.u32(..128));
        let (width, product) = (rng.u32(1..=128), Int::from(a) * Int::from(b));
        let top = a.wrapping_mul(b) << (128 - width);
        assert_eq!(product.wrap_signed(width).to::<i128>(), Some(top >> (128 - width)));
        assert_eq!(product.wrap_unsigned(width).to::<u128>(), Some(top as u128 >> (128 - width)));
        assert_eq!((Int::from(a) << width >> width, Int::from(a).cmp(&b.into())), (a.into(), a.cmp(&b)));
    }
}

#[test]
fn skipping_the_regions_of_one_op_leaves_those_of_later_ones() {
    let (ir, module) = parse(
        r#""t.leaf"() : () -> ()  "t.closed"() ({ "t.hidden"() : () -> () }) : () -> ()
           "t.leaf"() : () -> ()  "t.open"() ({ "t.inner"() : () -> () }) : () -> ()"#,
    );
    let (mut walk, mut seen) = (module.walk(&ir), Vec::new());
    while let Some(op) = walk.next() {
        seen.push(op);
        if ["t.leaf", "t.closed"].contains(&op.name(&ir).as_str(&ir)) {
            walk.skip_regions();
        }
    }
    assert_eq!(names(&ir, seen.into_iter().skip(1)), "t.leaf t.closed t.leaf t.open t.inner");
    assert_eq!(names(&ir, find(&ir, module, "t.closed").onward(&ir)), "t.closed t.leaf t.open");
}

#[test]
fn the_ops_inserted_since_a_checkpoint_are_those_that_are_left() {
    let (mut ir, module) = new_module();
    let b = &mut at_end(&mut ir, module);
    make(b, "t.old", &[]);
    let checkpoint = b.ir_mut().checkpoint();
    let [_, erased, _] = ["t.first", "t.erased", "t.last"].map(|name| make(b, name, &[]));
    b.erase_op(erased);
    assert_eq!(names(b, b.inserted_since(&checkpoint)), "t.first t.last");
    b.ir_mut().commit(checkpoint);
}

#[test]
fn later_property_slots_are_set_and_undone_like_the_first() {
    let (mut ir, module) = parse("module @first {}");
    let (before, private) = (snapshot(&ir, *module), Attr::string(&ir, "private"));
    let checkpoint = ir.checkpoint();
    ir.set_property(module, "sym_visibility", private).unwrap();
    assert_eq!(
        module.properties(&ir).take(2).collect::<Vec<_>>(),
        [Some(Attr::string(&ir, "first")), Some(private)]
    );
    ir.set_property(module, "sym_name", private).unwrap();
    assert_eq!(module.symbol_name(&ir), Some(private));
    ir.rollback(checkpoint);
    assert_eq!(snapshot(&ir, *module), before);
}

#[test]
fn a_distinct_attribute_is_found_again_from_its_parts_and_equals_no_other() {
    let cx = Context::new();
    let [one, other] = [(); 2].map(|()| Attr::distinct(&cx, Attr::UNIT));
    assert_ne!(one, other);
    assert_eq!(Attr::new(&cx, one.kind(&cx)), one);
    let with = |attr: Attr, part| attr.map_parts(&cx, |_| Ok::<_, ()>(Part::Attr(part))).unwrap();
    assert_ne!(with(one, Attr::TRUE), with(other, Attr::TRUE));
    assert_eq!(with(with(one, Attr::TRUE), Attr::UNIT), one);
}

#[test]
fn prefetching_takes_any_op_in_any_arena() {
    for (functions, ops) in [(40, 100), (1, 10_000)] {
        let body = "\"t.op\"() {a} : () -> (i32, i32)\n".repeat(ops);
        let (mut ir, module) = parse(&format!("module {{ {body} }}\n").repeat(functions));
        let all: Vec<Op> = module.walk(&ir).collect();
        all.iter().skip(2).step_by(101).for_each(|&op| ir.erase_op(op));
        let before = snapshot(&ir, *module);
        all.iter().for_each(|op| op.prefetch(&ir));
        assert_eq!(snapshot(&ir, *module), before);
    }
}

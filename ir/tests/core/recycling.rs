//! An op shares a record with its first result. Either may outlive the other, and no room is lost.

use unbraid_ir::*;

use crate::support::*;

/// Asserts that doing `step` over and over needs no more memory than doing it a few times.
fn assert_recycles(step: impl Fn(&mut Builder<'_>)) {
    let (mut ir, module) = new_module();
    let b = &mut at_end(&mut ir, module);
    let [few, many] = [10, 3000].map(|times| {
        (0..times).for_each(|_| step(b));
        b.allocated_bytes()
    });
    assert_eq!((many, module.walk(b).count()), (few, 1));
}

/// An op with a declared kind, one result and these operands.
fn cast(b: &mut Builder<'_>, operands: &[Value]) -> Op {
    b.create(state(b, "builtin.unrealized_conversion_cast").operands(operands).results(&[Type::I32]))
}

#[test]
fn a_result_outlives_its_op_and_is_adopted() {
    assert_recycles(|b| {
        let first = cast(b, &[]);
        let value = first.result(b);
        let user = cast(b, &[value]);
        b.set_results(first, &[]);
        b.erase_op(first);
        let heir = b.create(state(b, "t.heir"));
        assert!(!first.is_live(b) && value.is_detached(b));
        b.set_results(heir, &[value]);
        assert_eq!((user.operand(b, 0).defining_op(b), value.ty(b)), (Some(heir), Type::I32));
        b.erase_op(user);
        b.erase_op(heir);
        assert!(!value.is_live(b));
    });
}

#[test]
fn an_op_outlives_its_result() {
    assert_recycles(|b| {
        let op = cast(b, &[]);
        let old = op.result(b);
        b.set_results(op, &[]);
        let new = b.add_results(op, &[Type::I1])[0];
        assert_eq!((old.is_live(b), new.defining_op(b), new.ty(b)), (false, Some(op), Type::I1));
        b.erase_op(op);
    });
}

#[test]
fn operands_grow_out_of_the_record_and_are_put_back() {
    assert_recycles(|b| {
        let source = cast(b, &[]);
        let value = source.result(b);
        let op = cast(b, &[value, value]);
        let before = snapshot(b, op);
        let widen = |b: &mut Builder<'_>| {
            b.set_operands(op, &[value; 5]);
            Err::<(), _>(value.uses(b).count())
        };
        assert_eq!((b.transaction(widen), snapshot(b, op)), (Err(5), before));
        b.set_operands(op, &[value; 3]);
        b.replace_op(op, value).unwrap();
        b.erase_op(source);
    });
}

//! What a failure says.

use expect_test::expect;
use unbraid_conversion::{MaterializationKind, Reason};
use unbraid_ir::{Diagnostic, Type};

use crate::support::*;

#[test]
fn every_op_every_pattern_and_every_hop_is_listed() {
    let mut conversion = lowering(halves());
    step(&mut conversion, "hi.a", "mid.a");
    step(&mut conversion, "mid.a", "mid.b");
    conversion.pattern_for(root("hi.a"), "scalar", |_, _, operands| operands.one_each().map(drop));
    conversion.pattern_for(root("hi.a"), "idle", |_, _, _| Ok(()));
    let source = "%w = \"lo.w\"() : () -> i64\n\"hi.a\"(%w) : (i64) -> ()\n\"hi.b\"() : () -> ()\n\"hi.a\"(%w) : (i64) -> ()";
    check_failure(
        &conversion,
        source,
        expect![[r#"
            test:2:1: error: failed to legalize 'hi.a' : (i64) -> ()
            "hi.a"(%w) : (i64) -> ()
            ^
            note: pattern `idle` declined: it reported success, but changed nothing
            note: pattern `scalar` declined: an operand of type `i64` has 2 pieces, but the pattern takes 1
            note: pattern `hi.a to mid.a` led to 'mid.a' : (i32, i32) -> (), which is not legal
            note:   pattern `mid.a to mid.b` led to 'mid.b' : (i32, i32) -> (), which is not legal
            note:     no pattern takes 'mid.b'
            note: the same goes for 1 more op: test:4:1
            test:3:1: error: failed to legalize 'hi.b'
            "hi.b"() : () -> ()
            ^
            note: no pattern takes 'hi.b'
        "#]],
    );

    let report = convert(&conversion, source).unwrap_err();
    let [first, _, _] = report.illegal_ops() else { panic!("{report}") };
    assert_eq!((first.op.name(), first.op.operand_types()), ("hi.a", &[Type::I64][..]));
    assert_eq!(first.op.location().position(context()).unwrap().line, 2);
    assert!(matches!(&first.attempts[2].reason, Reason::DeadEnd(next) if next.op.name() == "mid.a"));
    assert!(Diagnostic::from(report).notes().iter().any(|note| note.message().contains("'hi.b'")));
}

#[test]
fn the_text_is_capped_and_the_data_is_not() {
    let source: String = (0..1000).map(|n| format!("\"hi.op{}\"() : () -> ()\n", n % 50)).collect();
    let report = convert(&lowering(halves()), &source).unwrap_err();
    let text = report.to_string();
    assert_eq!((report.illegal_ops().len(), text.matches("failed to legalize").count()), (1000, 20));
    assert!(
        text.contains("the same goes for 19 more ops")
            && text.ends_with("30 more kinds of failure are not shown")
    );
}

#[test]
fn a_missing_materialization_names_the_user_and_the_hook() {
    let mut conversion = lowering(halves());
    step(&mut conversion, "hi.a", "lo.a");
    let source =
        "%w = \"x.make\"() : () -> i64\n%i = \"hi.a\"(%w) : (i64) -> index\n\"x.use\"(%i) : (index) -> ()";
    check_failure(
        &conversion,
        source,
        expect![[r#"
            test:3:1: error: no source materialization from (i16) to (index)
            "x.use"(%i) : (index) -> ()
            ^
            note: 'x.use' : (index) -> () uses a value that was converted
            note: add a hook with `TypeConverter::add_source_materialization`, or convert both sides
            test:2:6: error: no target materialization from (i64) to (i32, i32)
            %i = "hi.a"(%w) : (i64) -> index
                 ^
            note: 'lo.a' : (i32, i32) -> (i16) uses a value that was not converted to those types
            note: add a hook with `TypeConverter::add_target_materialization`, or convert both sides
        "#]],
    );
    let report = convert(&conversion, source).unwrap_err();
    let found: Vec<_> =
        report.missing_materializations().iter().map(|it| (it.kind, it.user.name())).collect();
    assert_eq!(found, [(MaterializationKind::Source, "x.use"), (MaterializationKind::Target, "lo.a")]);
}

#[test]
fn a_hook_that_returns_the_wrong_type_is_caught() {
    let mut types = halves();
    types.add_source_materialization(|_, _, pieces| Ok(Some(pieces[0])));
    let mut conversion = lowering(types);
    step(&mut conversion, "hi.a", "lo.a");
    check_failure(
        &conversion,
        r#"%w = "hi.a"() : () -> i64  "x.use"(%w) : (i64) -> ()"#,
        expect![[r#"
            test:1:28: error: no source materialization from (i32, i32) to (i64)
            %w = "hi.a"() : () -> i64  "x.use"(%w) : (i64) -> ()
                                       ^
            note: 'x.use' : (i64) -> () uses a value that was converted
            note: the hook failed: a source materialization returned (i32) where (i64) was asked for
        "#]],
    );
}

#[test]
fn a_panic_is_blamed_on_its_pattern() {
    let mut conversion = lowering(halves());
    conversion.pattern_for(root("hi.a"), "broken", |rw, op, _| {
        replace(rw, op, "lo.a", &[]).map(|()| panic!("oops"))
    });
    check_failure(
        &conversion,
        r#"%w = "hi.a"() : () -> i64"#,
        expect![[r#"
        test:1:6: error: pattern `broken` panicked on 'hi.a': oops
        %w = "hi.a"() : () -> i64
             ^
    "#]],
    );
}

#[test]
fn an_op_that_no_rule_covers_is_told_from_an_illegal_one() {
    let mut conversion = lowering(halves());
    step(&mut conversion, "hi.a", "forgotten.a");
    check_failure(
        &conversion,
        r#""hi.a"() : () -> ()"#,
        expect![[r#"
        test:1:1: error: failed to legalize 'hi.a'
        "hi.a"() : () -> ()
        ^
        note: pattern `hi.a to forgotten.a` led to 'forgotten.a', which is not legal
        note:   no pattern takes 'forgotten.a'
        note:   no rule of the target covers it; if it may stay, make it or its dialect legal
    "#]],
    );
}

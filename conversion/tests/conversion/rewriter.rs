//! What a pattern can do through the rewriter.

use expect_test::expect;
use unbraid_conversion::{Conversion, ConversionPatternRewriter, Legality, Operands};
use unbraid_ir::{
    Attr, BlockPoint, Build, Change, Definition, Edit, InsertPoint, Ir, Op, OpState, Result, Type,
};
use unbraid_typeconv::SignatureConversion;

use crate::support::*;

type Rewrite = fn(&mut ConversionPatternRewriter<'_>, Op, Operands<'_>) -> Result;

/// Converts `hi.a` with `rewrite`, `hi.make` and `hi.use` to their like in `lo`, and all structure.
fn with(rewrite: Rewrite) -> Conversion {
    let mut conversion = lowering(with_glue(halves()));
    conversion.structural().pattern_for(root("hi.a"), "a", rewrite);
    step(&mut conversion, "hi.make", "lo.make");
    step(&mut conversion, "hi.use", "lo.use");
    conversion
}

const THREE: &str =
    r#"%r:3 = "hi.a"() : () -> (none, i64, i1)  "hi.use"(%r#0, %r#1, %r#2) : (none, i64, i1) -> ()"#;

#[test]
fn results_are_replaced_with_lists_of_pieces() {
    let conversion = with(|rw, op, _| {
        let new: Vec<_> = create(rw, "lo.a", &[], &[Type::I1, Type::I32, Type::I32]).results(rw).collect();
        rw.replace_op_with_multiple(op, [&[], &new[1..], &new[..1]])
    });
    check(
        &conversion,
        THREE,
        expect![[r#"
        %0:3 = "lo.a"() : () -> (i1, i32, i32)
        "lo.use"(%0#1, %0#2, %0#0) : (i32, i32, i1) -> ()
    "#]],
    );
}

#[test]
fn a_flat_list_is_cut_by_the_converter_even_if_it_has_one_value_for_each_result() {
    check(
        &with(|rw, op, _| replace(rw, op, "lo.a", &[])),
        THREE,
        expect![[r#"
        %0:3 = "lo.a"() : () -> (i32, i32, i1)
        "lo.use"(%0#0, %0#1, %0#2) : (i32, i32, i1) -> ()
    "#]],
    );
}

#[test]
fn wrong_pieces_are_reported_at_the_call() {
    let source = r#"%w = "hi.a"() : () -> i64"#;
    let wrong_type = with(|rw, op, _| {
        let new = create(rw, "lo.a", &[], &[Type::I32, Type::F32]);
        rw.replace_op(op, new)
    });
    check_failure(
        &wrong_type,
        source,
        expect![[r#"
            test:1:6: error: failed to legalize 'hi.a' : () -> (i64)
            %w = "hi.a"() : () -> i64
                 ^
            note: pattern `a` declined: it replaces result 0 of type `i64` with (i32, f32), but the type converter gives (i32, i32)
        "#]],
    );
    check_failure(
        &wrong_type,
        THREE,
        expect![[r#"
            test:1:8: error: failed to legalize 'hi.a' : () -> (none, i64, i1)
            %r:3 = "hi.a"() : () -> (none, i64, i1)  "hi.use"(%r#0, %r#1, %r#2) : (none, i64, i1) -...
                   ^
            note: pattern `a` declined: it replaces the 3 results with (i32, f32), but the type converter gives (i32, i32, i1)
        "#]],
    );
    check_failure(
        &with(|rw, op, _| rw.replace_op_with_multiple(op, [[], []])),
        source,
        expect![[r#"
            test:1:6: error: failed to legalize 'hi.a' : () -> (i64)
            %w = "hi.a"() : () -> i64
                 ^
            note: pattern `a` declined: 'hi.a' op needs one list of pieces for each result: 1, and not 2
        "#]],
    );
}

#[test]
fn an_unchecked_pattern_may_give_other_pieces() {
    let mut conversion = with(|_, _, _| Err("unused".into()));
    let options = conversion.pattern_for(root("hi.a"), "bytes", |rw, op, _| {
        let new = create(rw, "lo.a", &[], &[Type::I8; 3]);
        rw.replace_op(op, new)
    });
    options.unchecked();
    let source = r#"%w = "hi.a"() : () -> i64  "hi.use"(%w) : (i64) -> ()  "x.use"(%w) : (i64) -> ()"#;
    check(
        &conversion,
        source,
        expect![[r#"
        %0:3 = "lo.a"() : () -> (i8, i8, i8)
        %1 = "glue.join"(%0#0, %0#1, %0#2) : (i8, i8, i8) -> i64
        %2:2 = "glue.split"(%0#0, %0#1, %0#2) : (i8, i8, i8) -> (i32, i32)
        "lo.use"(%2#0, %2#1) : (i32, i32) -> ()
        "x.use"(%1) : (i64) -> ()
    "#]],
    );
}

#[test]
fn what_a_pattern_sees_is_real() {
    let conversion = with(|rw, op, operands| {
        let (old, [low, _]) = (op.operand(rw, 0), operands.at(0).exactly()?);
        assert_eq!((old.ty(rw), old.definition(rw)), (Type::I64, Definition::Detached));
        assert_eq!(
            op.prev(rw),
            low.defining_op(rw),
            "the op that was replaced is gone, and no cast is there"
        );
        assert_eq!(rw.remapped(&[old])?[..], operands.at(0)[..]);
        let block = op.block(rw).ok_or("no block")?;
        rw.erase_op(op);
        assert_eq!(block.ops(rw).count(), 1);
        Ok(())
    });
    check(
        &conversion,
        r#"%w = "hi.make"() : () -> i64  "hi.a"(%w) : (i64) -> ()"#,
        expect![[r#"
        %0:2 = "lo.make"() : () -> (i32, i32)
    "#]],
    );
}

const USED_THRICE: &str = r#"%w = "lo.w"() : () -> i64  "hi.a"(%w) : (i64) -> ()
    "hi.use"(%w) : (i64) -> ()  "hi.use"(%w) {pick} : (i64) -> ()  "x.use"(%w) {pick} : (i64) -> ()"#;

#[test]
fn all_or_some_uses_are_replaced_with_pieces() {
    let all = with(|rw, op, _| {
        let pieces: Vec<_> = create(rw, "lo.new", &[], &[Type::I32; 2]).results(rw).collect();
        rw.replace_all_uses_with_multiple(op.operand(rw, 0), &pieces)?;
        rw.replace_op(op, [])
    });
    check(
        &all,
        USED_THRICE,
        expect![[r#"
        %0 = "lo.w"() : () -> i64
        %1:2 = "lo.new"() : () -> (i32, i32)
        %2 = "glue.join"(%1#0, %1#1) : (i32, i32) -> i64
        "lo.use"(%1#0, %1#1) : (i32, i32) -> ()
        "lo.use"(%1#0, %1#1) : (i32, i32) -> ()
        "x.use"(%2) {pick} : (i64) -> ()
    "#]],
    );
    let some = with(|rw, op, _| {
        let pieces: Vec<_> = create(rw, "lo.new", &[], &[Type::I32; 2]).results(rw).collect();
        let is_picked = |ir: &Ir, place: unbraid_ir::Use| place.op.attribute(ir, "pick").is_some();
        rw.replace_uses_with_multiple_if(op.operand(rw, 0), &pieces, is_picked)?;
        rw.replace_op(op, [])
    });
    check(
        &some,
        USED_THRICE,
        expect![[r#"
        %0 = "lo.w"() : () -> i64
        %1:2 = "glue.split"(%0) : (i64) -> (i32, i32)
        %2:2 = "lo.new"() : () -> (i32, i32)
        %3 = "glue.join"(%2#0, %2#1) : (i32, i32) -> i64
        "lo.use"(%1#0, %1#1) : (i32, i32) -> ()
        "lo.use"(%2#0, %2#1) : (i32, i32) -> ()
        "x.use"(%3) {pick} : (i64) -> ()
    "#]],
    );
}

#[test]
fn an_op_can_be_erased_ahead_of_its_users() {
    let erase: Rewrite = |rw, op, _| {
        rw.erase_op(op);
        Ok(())
    };
    let mut conversion = lowering(halves());
    conversion.pattern_for(root("hi.a"), "erase", erase);
    check(&conversion, r#"%x = "hi.a"() : () -> i8  "hi.a"(%x) : (i8) -> ()"#, expect![[""]]);
    check_failure(
        &conversion,
        r#"%x = "hi.a"() : () -> i8  "lo.use"(%x) : (i8) -> ()"#,
        expect![[r#"
            test:1:27: error: 'lo.use' op cannot get an operand: a pattern erased the op that defines it
            %x = "hi.a"() : () -> i8  "lo.use"(%x) : (i8) -> ()
                                      ^
            test:1:6: note: the erased op was here
            %x = "hi.a"() : () -> i8  "lo.use"(%x) : (i8) -> ()
                 ^
        "#]],
    );
}

#[test]
fn erasing_a_piece_that_is_still_needed_is_an_error() {
    let conversion = with(|rw, op, operands| {
        rw.erase_op(operands.at(0)[0].defining_op(rw).ok_or("no op")?);
        rw.replace_op(op, [])
    });
    let source = r#"%w = "hi.make"() : () -> i64  "hi.a"(%w) : (i64) -> ()  "x.use"(%w) : (i64) -> ()"#;
    check_failure(
        &conversion,
        source,
        expect![[r#"
        test:1:57: error: 'x.use' op cannot get an operand: a pattern erased a value that stands for a converted one; replace such a value instead
        %w = "hi.make"() : () -> i64  "hi.a"(%w) : (i64) -> ()  "x.use"(%w) : (i64) -> ()
                                                                ^
    "#]],
    );
}

#[test]
fn an_op_is_retyped_and_renamed_in_place() {
    let conversion = with(|rw, op, _| {
        rw.retype_op(op)?;
        rw.rename_op(op, name("lo.a"), &[]);
        Ok(())
    });
    let (mut ir, module) = parse(
        r#"%w = "hi.make"() : () -> i64  %i = "hi.a"(%w) {kept} : (i64) -> index  "x.use"(%i) : (index) -> ()"#,
    );
    let op = module.walk(&ir).nth(2).unwrap();
    conversion.apply_partial(&mut ir, module).unwrap();
    assert_eq!(op.name(&ir), name("lo.a"));
    expect![[r#"
        %0:2 = "lo.make"() : () -> (i32, i32)
        %1 = "lo.a"(%0#0, %0#1) {kept} : (i32, i32) -> i16
        %2 = "glue.join"(%1) : (i16) -> index
        "x.use"(%2) : (index) -> ()
    "#]]
    .assert_eq(&show(&ir, module));
}

const REGION: &str = r#""hi.a"() ({
    ^entry(%w: i64, %dropped: i1, %replaced: i8, %kept: f32):
        "hi.use"(%w, %replaced, %kept) : (i64, i8, f32) -> ()
        "lo.end"() : () -> ()
    ^other(%v: i64):
        "hi.use"(%v) : (i64) -> ()
        "lo.end"() : () -> ()
    }) : () -> ()"#;

#[test]
fn a_signature_conversion_splits_adds_drops_and_replaces() {
    let conversion = with(|rw, op, _| {
        let outside = create(rw, "lo.outside", &[], &[Type::I8]).result(rw);
        let mut signature = SignatureConversion::new(4);
        signature
            .append_inputs(&[Type::F64])
            .add_inputs(3, &[Type::F32])
            .add_inputs(0, &[Type::I32; 2])
            .replace_input(2, &[outside]);
        rw.convert_region_types(op.region(rw, 0), Some(&signature))?;
        rw.rename_op(op, name("lo.a"), &[]);
        Ok(())
    });
    check(
        &conversion,
        REGION,
        expect![[r#"
        %0 = "lo.outside"() : () -> i8
        "lo.a"() ({
        ^bb0(%arg0: f64, %arg1: f32, %arg2: i32, %arg3: i32):
          "lo.use"(%arg2, %arg3, %0, %arg1) : (i32, i32, i8, f32) -> ()
          "lo.end"() : () -> ()
        ^bb1(%1: i32, %2: i32):  // no predecessors
          "lo.use"(%1, %2) : (i32, i32) -> ()
          "lo.end"() : () -> ()
        }) : () -> ()
    "#]],
    );
}

#[test]
fn a_region_moves_to_a_new_op_and_its_ops_keep_their_turn() {
    let conversion = with(|rw, op, _| {
        let new = rw.create(OpState::new(name("lo.a")).empty_regions(1));
        rw.inline_region(op.region(rw, 0), BlockPoint::End(new.region(rw, 0)));
        rw.convert_region_types(new.region(rw, 0), None)?;
        rw.replace_op(op, new)
    });
    check(
        &conversion,
        REGION,
        expect![[r#"
        "lo.a"() ({
        ^bb0(%arg0: i32, %arg1: i32, %arg2: i1, %arg3: i8, %arg4: f32):
          "lo.use"(%arg0, %arg1, %arg3, %arg4) : (i32, i32, i8, f32) -> ()
          "lo.end"() : () -> ()
        ^bb1(%0: i32, %1: i32):  // no predecessors
          "lo.use"(%0, %1) : (i32, i32) -> ()
          "lo.end"() : () -> ()
        }) : () -> ()
    "#]],
    );
}

#[test]
fn blocks_are_split_inlined_and_merged() {
    let conversion = with(|rw, op, _| {
        let (head, body) = (op.block(rw).ok_or("no block")?, op.region(rw, 0).entry(rw).ok_or("no body")?);
        let give = body.last_op(rw).ok_or("no end")?;
        let tail = rw.split_block(InsertPoint::After(op));
        rw.inline_block(body, InsertPoint::End(head), &[op.operand(rw, 0)]);
        rw.replace_op(op, give.operand(rw, 0))?;
        rw.erase_op(give);
        rw.inline_block(tail, InsertPoint::End(head), &[]);
        Ok(())
    });
    let source = r#"func.func @f(%w: i64) -> i64 {
        %r = "hi.a"(%w) ({ ^body(%x: i64): %y = "hi.use"(%x) : (i64) -> i64  "hi.give"(%y) : (i64) -> () }) : (i64) -> i64
        return %r : i64
    }"#;
    check(
        &conversion,
        source,
        expect![[r#"
        func.func @f(%arg0: i32, %arg1: i32) -> (i32, i32) {
          %0:2 = "lo.use"(%arg0, %arg1) : (i32, i32) -> (i32, i32)
          return %0#0, %0#1 : i32, i32
        }
    "#]],
    );
}

#[test]
fn a_nested_op_or_region_is_legalized_on_request() {
    let conversion = with(|rw, op, _| {
        let inner =
            |rw: &Ir, region| op.region(rw, region).entry(rw).and_then(|it| it.first_op(rw)).ok_or("empty");
        let first = inner(rw, 0)?;
        rw.legalize(first)?;
        rw.legalize_region(op.region(rw, 1))?;
        let seen = op.walk(rw).skip(1).map(|op| Attr::string(rw, op.name(rw).as_str(rw))).collect::<Vec<_>>();
        rw.set_attribute(op, "seen", Attr::array(rw, &seen));
        rw.rename_op(op, name("lo.a"), &[]);
        Ok(())
    });
    let source = |last: &str| {
        format!(
            r#""hi.a"() ({{ "hi.make"() : () -> ()  "hi.use"() : () -> () }}, {{ "lo.box"() ({{ "{last}"() : () -> () }}) : () -> () }}) : () -> ()"#
        )
    };
    check(
        &conversion,
        &source("hi.use"),
        expect![[r#"
        "lo.a"() ({
          "lo.make"() : () -> ()
          "lo.use"() : () -> ()
        }, {
          "lo.box"() ({
            "lo.use"() : () -> ()
          }) : () -> ()
        }) {seen = ["lo.make", "hi.use", "lo.box", "lo.use"]} : () -> ()
    "#]],
    );
    let report = convert(&conversion, &source("hi.stuck")).unwrap_err().to_string();
    assert!(report.contains("pattern `a` declined: failed to legalize 'hi.stuck'"), "{report}");
}

#[test]
fn legalizing_on_request_does_not_overflow_the_stack() {
    let conversion = with(|rw, op, _| {
        rw.legalize_region(op.region(rw, 0))?;
        rw.rename_op(op, name("lo.a"), &[]);
        Ok(())
    });
    let nest = |depth| format!("{}{}", r#""hi.a"() ({"#.repeat(depth), "}) : () -> ()".repeat(depth));
    assert!(convert(&conversion, &nest(1100)).is_ok());
    assert!(
        convert(conversion.clone().hop_limit(50), &nest(60)).unwrap_err().to_string().contains("limit of 50")
    );
}

#[test]
fn a_transaction_inside_a_pattern_undoes_its_replacements() {
    let conversion = with(|rw, op, _| {
        let tried: Result = rw.transaction(|rw| replace(rw, op, "lo.first", &[]).and(Err("no".into())));
        tried.or_else(|_| replace(rw, op, "lo.second", &[]))
    });
    check(
        &conversion,
        THREE,
        expect![[r#"
        %0:3 = "lo.second"() : () -> (i32, i32, i1)
        "lo.use"(%0#0, %0#1, %0#2) : (i32, i32, i1) -> ()
    "#]],
    );
}

#[test]
fn a_listener_hears_only_of_what_was_kept() {
    let mut conversion = lowering(halves());
    conversion.op_named("x.b", Legality::Illegal);
    step(&mut conversion, "hi.a", "lo.a");
    conversion.pattern_for(root("hi.a"), "detour", |rw, op, _| replace(rw, op, "mid.nowhere", &[]));
    let hear = |source| {
        let ((mut ir, module), mut heard) = (parse(source), Vec::new());
        let mut listener = |ir: &Ir, change| match change {
            Change::OpInserted(op) => heard.push(format!("+{}", op.name(ir).as_str(ir))),
            Change::OpErased(_, name) => heard.push(format!("-{}", name.as_str(ir))),
            _ => {}
        };
        _ = ir.with_listener(&mut listener, |ir| conversion.apply_full(ir, module));
        heard
    };
    assert_eq!(hear(r#""hi.a"() : () -> ()"#), ["+lo.a", "-hi.a"]);
    assert!(hear(r#""hi.a"() : () -> ()  "x.b"() : () -> ()"#).is_empty());
}

#[test]
fn an_op_that_is_moved_up_from_a_later_region_keeps_its_turn() {
    let conversion = with(|rw, op, _| {
        let later = op.next(rw).and_then(|next| next.walk(rw).nth(1)).ok_or("nothing to hoist")?;
        rw.move_op(later, InsertPoint::Before(op));
        rw.replace_op(op, [])
    });
    let output =
        convert(&conversion, r#""hi.a"() : () -> ()  "lo.box"() ({ "hi.use"() : () -> () }) : () -> ()"#);
    assert!(output.unwrap().starts_with(r#""lo.use""#));
}

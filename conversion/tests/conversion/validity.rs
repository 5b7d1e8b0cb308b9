//! `Ok` is given only over IR that is valid, and that has lost nothing.

use unbraid_conversion::{Conversion, Legality, Structure};
use unbraid_dialects::arith;
use unbraid_ir::{Attr, Edit};

use crate::support::*;

const PICK: &str = "func.func @f(%c: i1, %a: i64, %b: i64) -> i64 {
  %r = arith.select %c, %a, %b : i64
  return %r : i64
}";

fn structural() -> Conversion {
    let mut conversion = Conversion::new(halves());
    conversion.structural();
    conversion
}

#[track_caller]
fn assert_refused(conversion: &Conversion, source: &str, reason: &str) {
    let (mut ir, module) = parse(source);
    let before = fingerprint(&ir, module);
    let report = conversion.apply_full(&mut ir, module).unwrap_err().to_string();
    assert!(report.contains(reason), "{report}");
    assert!(fingerprint(&ir, module) == before);
}

#[test]
fn a_select_is_split_by_structure() {
    let mut conversion = structural();
    conversion.legal_dialect::<arith::Dialect>();
    let converted = convert(&conversion, PICK).unwrap();
    assert!(converted.contains("%0 = arith.select %arg0, %arg1, %arg3 : i32"), "{converted}");
    assert!(converted.contains("%1 = arith.select %arg0, %arg2, %arg4 : i32"), "{converted}");
}

#[test]
fn retyping_declines_what_the_op_would_refuse() {
    let mut conversion = structural();
    conversion.retype::<arith::Select>();
    assert_refused(&conversion, PICK, "with its types converted, 'arith.select' op");
}

#[test]
fn an_undeclared_function_gets_its_new_signature() {
    for structure in [Structure::Function, Structure::Retype] {
        let mut conversion = Conversion::new(halves());
        conversion.structural_op_named("x.func", structure).unknown_ops(Legality::Legal);
        let source = r#""x.func"() <{function_type = (i64) -> ()}> ({
            ^bb0(%a: i64): "x.return"() : () -> ()
        }) : () -> ()"#;
        let converted = convert(&conversion, source).unwrap();
        assert!(converted.contains("function_type = (i32, i32) -> ()"), "{converted}");
        assert!(converted.contains("^bb0(%arg0: i32, %arg1: i32)"), "{converted}");
    }
}

#[test]
fn an_undeclared_op_keeps_its_segment_sizes_or_is_declined() {
    let with = |sizes: &str| {
        format!(
            r#"func.func @f(%a: i64, %c: i1) {{
                "x.op"(%c, %a) <{{{sizes} = array<i32: 1, 0, 1>}}> : (i1, i64) -> ()
                return
            }}"#
        )
    };
    let mut conversion = structural();
    conversion.structural_op_named("x.op", Structure::Retype);
    let converted = convert(&conversion, &with("operandSegmentSizes")).unwrap();
    assert!(converted.contains("operandSegmentSizes = array<i32: 1, 0, 2>"), "{converted}");
    assert_refused(&conversion, &with("case_segments"), "its `case_segments` cannot be updated");
}

#[test]
fn an_illegal_type_is_found_wherever_it_hides() {
    let mut types = halves();
    types.add_conversion(|cx, ty| {
        Ok((ty.display(cx).to_string() == "!hi.pair").then_some([unbraid_ir::Type::I32; 2]))
    });
    let conversion = lowering(types);
    for source in [
        r#""lo.alloca"() <{element = !hi.pair}> : () -> ()"#,
        r#""lo.op"() {hint = [{of = !hi.pair}]} : () -> ()"#,
        r#"%0 = "lo.op"() : () -> tuple<i1, tuple<!hi.pair>>"#,
    ] {
        assert_refused(&conversion, source, "is left with the type `!hi.pair`");
    }
}

#[test]
fn a_dead_block_is_converted() {
    let source = "func.func @f() {\n  return\n^dead(%a: i64):\n  return\n}";
    let (mut ir, module) = parse(source);
    structural().apply_full(&mut ir, module).unwrap();
    assert!(!show(&ir, module).contains("i64"));
}

#[test]
fn a_pattern_that_leaves_its_op_is_told_so() {
    let mut conversion = lowering(halves());
    conversion.pattern_for(root("hi.a"), "drop", |rw, _, _| {
        create(rw, "lo.a", &[], &[]);
        Ok(())
    });
    assert_refused(
        &conversion,
        r#""hi.a"() : () -> ()"#,
        "pattern `drop` returned Ok but left 'hi.a' in place",
    );
}

#[test]
fn verify_each_blames_the_pattern() {
    let mut conversion = lowering(halves());
    step(&mut conversion, "hi.a", "lo.a").legal_dialect::<arith::Dialect>().verify_each(true);
    conversion.pattern_for(root("hi.b"), "careless", |rw, op, _| {
        let constant = arith::Constant::of(rw, 1_i32)?;
        rw.set_property(constant, "value", Attr::TRUE)?;
        rw.erase_op(op);
        Ok(())
    });
    let source = "\"hi.b\"() : () -> ()\n\"hi.a\"() : () -> ()";
    assert_refused(&conversion, source, "pattern `careless` left the IR invalid");
}

#[test]
fn a_limit_stops_before_a_rewrite_and_leaves_valid_ir() {
    let mut conversion = lowering(halves());
    step(&mut conversion, "hi.a", "lo.a");
    step(&mut conversion, "hi.b", "lo.b");
    let (mut ir, module) = parse("%0 = \"hi.a\"() : () -> i64\n\"hi.b\"(%0) : (i64) -> ()");
    let mut entries = Vec::new();
    let mut log = |entry: &str| entries.push(entry.to_owned());
    let outcome = conversion.driver().max_rewrites(1).log(&mut log).apply_full(&mut ir, module).unwrap();

    let next = outcome.stopped_before.unwrap();
    assert_eq!((outcome.converted, &*next.pattern, next.op), (1, "hi.b to lo.b", name("hi.b")));
    assert_eq!(next.location.position(context()).unwrap().line, 2);
    assert!(matches!(&entries[..], [only] if only.starts_with("rewrite 1: hi.a to lo.a")), "{entries:?}");
    assert!(show(&ir, module).contains("unrealized_conversion_cast"));
}

#[test]
fn a_pattern_borrows_what_the_driver_is_lent() {
    let mut conversion = lowering(halves());
    conversion.pattern_for(root("hi.a"), "named", |rw, op, _| {
        let to = rw.borrowed::<String>()?;
        replace(rw, op, to, &[])
    });
    let (mut ir, module) = parse(r#""hi.a"() : () -> ()"#);
    assert!(conversion.apply_full(&mut ir, module).is_err());
    conversion.driver().lend(&"lo.lent".to_owned()).apply_full(&mut ir, module).unwrap();
    assert!(show(&ir, module).contains("lo.lent"));
}

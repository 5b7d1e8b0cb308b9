//! Targets, modes, the kinds of pattern, and folding.

use expect_test::expect;
use unbraid_conversion::Legality::{IfTypesLegal, Illegal, Legal};
use unbraid_conversion::{
    Adaptor, Conversion, ConversionPattern, ConversionPatternRewriter, Folding, Legality, PatternOptions,
};
use unbraid_dialects::{arith, func};
use unbraid_ir::interfaces::CallLike;
use unbraid_ir::{Edit, Ir, Op, Result, Traits, Type};
use unbraid_patterns::{PatternSet, Root};
use unbraid_typeconv::TypeConverter;

use crate::support::*;

fn names(ir: &Ir, ops: &[Op]) -> Vec<String> {
    ops.iter().map(|op| op.name(ir).as_str(ir).to_owned()).collect()
}

fn illegal(conversion: &Conversion, source: &str) -> Vec<String> {
    let report = convert(conversion, source).err().unwrap_or_default();
    report.illegal_ops().iter().map(|it| it.op.name().to_owned()).collect()
}

const FOUR: &str = r#""a.x"() : () -> ()  "a.y"() {ok} : () -> ()  "b.x"() : () -> i64  "c.x"() : () -> ()"#;

#[test]
fn the_op_decides_then_its_dialect_then_the_rule_for_unknown_ops() {
    let mut conversion = Conversion::new(halves());
    assert!(illegal(&conversion, FOUR).is_empty());
    conversion.unknown_ops(Illegal);
    assert_eq!(illegal(&conversion, FOUR), ["a.x", "a.y", "b.x", "c.x"]);
    conversion.dialect_named("a", Legal).dialect_named("b", IfTypesLegal).dialect_named("c", IfTypesLegal);
    assert_eq!(illegal(&conversion, FOUR), ["b.x"]);
    conversion.op_named("a.y", Illegal).op_named("b.x", Legal);
    assert_eq!(illegal(&conversion, FOUR), ["a.y"]);
}

#[test]
fn a_dynamic_no_is_illegal_and_none_asks_the_earlier_rule() {
    let mut conversion = Conversion::new(halves());
    conversion.dialect_named("a", Legality::dynamic(|ir, op| op.attribute(ir, "ok").is_some()));
    assert_eq!(illegal(&conversion, FOUR), ["a.x"]);
    conversion
        .op_named("a.x", Legality::dynamic(|_, _| None))
        .op_named("a.y", Legality::dynamic(|_, _| Some(false)));
    assert_eq!(illegal(&conversion, FOUR), ["a.x", "a.y"]);
}

#[test]
fn a_recursively_legal_op_is_not_entered() {
    let source = r#"func.func @keep() { "hi.a"() : () -> ()  return }  func.func @look() { "hi.b"() : () -> ()  return }"#;
    let mut conversion = lowering(halves());
    conversion.recursively_legal_op::<func::Func>();
    assert_eq!(illegal(&conversion, source), ["hi.a", "hi.b"], "the op itself has to be legal");
    conversion.legal_op::<func::Func>();
    assert!(illegal(&conversion, source).is_empty());
    let is_kept = Legality::dynamic(|ir, op| op.symbol_name(ir).and_then(|it| it.as_str(ir)) == Some("keep"));
    conversion.recursively_legal_op_named("func.func", is_kept);
    assert_eq!(illegal(&conversion, source), ["hi.b"]);
}

#[test]
fn the_modes_differ_in_what_they_tolerate() {
    let source =
        r#""hi.a"() : () -> ()  "other.a"() : () -> ()  "other.b"() : () -> ()  "lo.a"() : () -> ()"#;
    let mut conversion = lowering(halves());
    step(&mut conversion, "hi.a", "lo.a");
    step(&mut conversion, "other.a", "lo.a");
    let (mut ir, module) = parse(source);
    let before = fingerprint(&ir, module);

    let convertible = conversion.analyze(&mut ir, module).unwrap();
    assert_eq!(names(&ir, &convertible), ["hi.a", "other.a"]);
    let report = conversion.apply_full(&mut ir, module).unwrap_err();
    assert_eq!(names(&ir, &[report.illegal_ops()[0].op.op()]), ["other.b"]);
    assert_eq!(fingerprint(&ir, module), before);

    let outcome = conversion.apply_partial(&mut ir, module).unwrap();
    assert_eq!((outcome.converted, names(&ir, &outcome.remaining)), (2, vec!["other.b".to_owned()]));
}

#[test]
fn patterns_are_rooted_on_an_op_an_interface_traits_or_any_op() {
    let mut conversion = lowering(halves());
    conversion.legal_op::<func::Func>().legal_op::<func::Return>();
    let roots = [
        (Root::Any, "lo.any"),
        (Root::interface::<CallLike>(), "lo.call"),
        (Root::Traits(Traits::CONSTANT), "lo.constant"),
        (root("x.named"), "lo.named"),
    ];
    for (root, to) in roots {
        conversion.pattern_for(root, to, move |rw, op, operands| replace(rw, op, to, operands.flatten()));
    }
    let source = r#"func.func @f() {
        %c = arith.constant 1 : i8
        call @f() : () -> ()
        "x.named"() : () -> ()
        "x.other"(%c) : (i8) -> ()
        return
    }"#;
    check(
        &conversion,
        source,
        expect![[r#"
        func.func @f() {
          %0 = "lo.constant"() : () -> i8
          "lo.call"() : () -> ()
          "lo.named"() : () -> ()
          "lo.any"(%0) : (i8) -> ()
          return
        }
    "#]],
    );
}

struct Unpack(&'static str);

impl ConversionPattern for Unpack {
    type Op = my::Named;

    fn match_and_rewrite(
        &self,
        rw: &mut ConversionPatternRewriter<'_>,
        op: my::Named,
        operands: Adaptor<'_, my::Named>,
    ) -> Result {
        let counts: Vec<_> = operands.many.iter().map(|pieces| pieces.len()).collect();
        assert_eq!((operands.one.original_type(), counts), (Type::I64, vec![0, 2, 1]));
        let all = [
            &operands.one.exactly::<2>()?[..],
            &[operands.maybe.ok_or("absent")?.one()?],
            operands.many.flatten(),
        ];
        replace(rw, *op, self.0, &all.concat())
    }

    fn describe(&self, options: &mut PatternOptions) {
        options.benefit(2);
    }
}

#[test]
fn a_struct_pattern_gets_pieces_by_name() {
    let mut conversion = lowering(halves());
    conversion.structural().add_pattern(Unpack("lo.all"));
    step(&mut conversion, "my.named", "lo.worse");
    let source = r#"func.func @f(%w: i64, %i: index, %n: none, %b: i1) {
        "my.named"(%w, %i, %n, %w, %b) <{operandSegmentSizes = array<i32: 1, 1, 3>}> : (i64, index, none, i64, i1) -> ()
        return
    }"#;
    check(
        &conversion,
        source,
        expect![[r#"
        func.func @f(%arg0: i32, %arg1: i32, %arg2: i16, %arg3: i1) {
          "lo.all"(%arg0, %arg1, %arg2, %arg0, %arg1, %arg3) : (i32, i32, i16, i32, i32, i1) -> ()
          return
        }
    "#]],
    );
    assert_eq!(Unpack("").name(), "Unpack");
}

#[test]
fn a_pattern_may_have_its_own_converter() {
    let mut bytes = TypeConverter::identity();
    bytes.add_conversion(|_, ty| Ok((ty == Type::I64).then_some([Type::I8; 3])));
    let mut conversion = lowering(with_glue(halves()));
    step(&mut conversion, "hi.make", "lo.make");
    step(&mut conversion, "hi.halves", "lo.halves");
    step(&mut conversion, "hi.bytes", "lo.bytes").converter(with_glue(bytes));
    let source =
        r#"%w = "hi.make"() : () -> i64  "hi.halves"(%w) : (i64) -> ()  "hi.bytes"(%w) : (i64) -> ()"#;
    check(
        &conversion,
        source,
        expect![[r#"
        %0:2 = "lo.make"() : () -> (i32, i32)
        %1:3 = "glue.split"(%0#0, %0#1) : (i32, i32) -> (i8, i8, i8)
        "lo.halves"(%0#0, %0#1) : (i32, i32) -> ()
        "lo.bytes"(%1#0, %1#1, %1#2) : (i8, i8, i8) -> ()
    "#]],
    );
}

#[test]
fn ordinary_patterns_work_inside_a_conversion() {
    let mut patterns = PatternSet::new();
    patterns.add_for(root("hi.twice"), "expand", |rw, op| {
        let (input, ty) = (op.operand(rw, 0), op.result(rw).ty(rw));
        let new = create(rw, "mid.add", &[input, input], &[ty]);
        rw.replace_op(op, new)
    });
    // This one replaces a value that only stands as a piece, and changes a type.
    patterns.add_for(root("mid.make"), "rename", |rw, op| {
        let new = create(rw, "lo.make", &[], &[Type::I32, Type::I32]);
        rw.replace_op(op, new)
    });
    patterns.add_for(root("hi.size"), "narrow", |rw, op| {
        let new = create(rw, "lo.size", &[], &[Type::I16]);
        rw.replace_op(op, new)
    });
    let mut conversion = lowering(halves());
    conversion.add_rewrite_patterns(patterns);
    step(&mut conversion, "hi.make", "mid.make");
    step(&mut conversion, "mid.add", "lo.add");
    step(&mut conversion, "hi.use", "lo.use");
    let source = r#"%w = "hi.make"() : () -> i64  %t = "hi.twice"(%w) : (i64) -> i64
        %s = "hi.size"() : () -> index  "hi.use"(%t, %s) : (i64, index) -> ()"#;
    check(
        &conversion,
        source,
        expect![[r#"
        %0:2 = "lo.make"() : () -> (i32, i32)
        %1:2 = "lo.add"(%0#0, %0#1, %0#0, %0#1) : (i32, i32, i32, i32) -> (i32, i32)
        %2 = "lo.size"() : () -> i16
        "lo.use"(%1#0, %1#1, %2) : (i32, i32, i16) -> ()
    "#]],
    );
}

#[test]
fn folding_comes_before_the_patterns_after_them_or_never() {
    let source = r#"%x = "lo.x"() : () -> i8  %zero = arith.constant 0 : i8
        %sum = arith.addi %x, %zero : i8  %product = arith.muli %x, %zero : i8
        "lo.use"(%sum, %product) : (i8, i8) -> ()"#;
    let mut conversion = lowering(halves());
    conversion.illegal_dialect::<arith::Dialect>().legal_op::<arith::Constant>();
    step(&mut conversion, "arith.addi", "lo.add");
    assert!(!convert(&conversion, source).unwrap().contains("lo.add"));
    let after = convert(conversion.folding(Folding::AfterPatterns), source).unwrap();
    assert!(after.contains("lo.add") && !after.contains("muli"));
    assert_eq!(illegal(conversion.folding(Folding::Never), source), ["arith.muli"]);
}

#[test]
fn one_conversion_serves_many_threads_and_contexts() {
    let conversion = split_tuples();
    std::thread::scope(|scope| {
        for width in 1..=4 {
            let conversion = &conversion;
            scope.spawn(move || {
                // Each context gives these types the same numbers, and another meaning.
                let mut ir = Ir::new(&unbraid_ir::Context::with_registry(unbraid_dialects::registry()));
                let fields = vec!["i1"; width].join(", ");
                let source = format!("func.func private @f(tuple<{fields}>)");
                let module = *unbraid_ir::text::parse(&mut ir, "test", &source).unwrap();
                conversion.apply_full(&mut ir, module).unwrap();
                assert_eq!(show(&ir, module), format!("func.func private @f({fields})\n"));
            });
        }
    });
}

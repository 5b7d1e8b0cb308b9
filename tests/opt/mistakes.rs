//! Mistakes that users of the library make, and what they are told.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;

use unbraid::conversion::Structure;
use unbraid::dialects::{arith, llvm, ub};
use unbraid::ir::builtin::Module;
use unbraid::ir::{Location, TypedOp, verify};
use unbraid::passes::to_llvm;
use unbraid::prelude::*;

use crate::support::{pipeline, read};

unbraid::dialect! {
    dialect lang;

    type Slice;
    type Struct { fields: [Type] } = "`<` $fields `>`";
    attr Inline { budget: u32 };

    op Get(s: Struct, #[attr] index: u32) -> (field: Any) {
        infer type(field) = |cx, s, index| s.fields(cx).get(index as usize);
    }
    op Local(#[attr] ty: Type) { format "$ty attr-dict"; }
    op Nop() { format "attr-dict"; }
}

fn parse(source: &str) -> (Ir, Op) {
    let mut registry = unbraid::dialects::registry();
    registry.add::<Dialect>();
    read(&Context::with_registry(registry), source)
}

fn splitting(mut types: TypeConverter) -> TypeConverter {
    types.add_conversion_for(|cx, _: Slice| Ok([*llvm::Ptr::new(cx, 0), Type::I64]));
    types.add_conversion(|cx, ty| Ok(ty.as_tuple(cx).map(<[Type]>::to_vec)));
    types
}

fn count<T: TypedOp>(ir: &Ir, module: Op) -> usize {
    module.walk(ir).filter(|op| op.is::<T>(ir)).count()
}

#[track_caller]
fn assert_mentions(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
}

fn panic_of<T>(work: impl FnOnce() -> T) -> String {
    *catch_unwind(AssertUnwindSafe(work)).err().expect("it did not panic").downcast().unwrap()
}

#[test]
fn a_builder_says_where_and_with_what_it_failed() -> Result {
    let ir = &mut Ir::new(&Context::new());
    let end = InsertPoint::End(Module::new(ir).body(ir));
    let b = &mut Builder::new(ir, end);
    b.set_location(Location::file(b, "demo.lang", 55, 1));
    let s = ub::Poison::build(b, *Struct::new(b, &[Type::I64]))?.result(b);
    assert_mentions(Get::build(b, s, 3).unwrap_err(), &["demo.lang:55:1", "!lang.struct<i64>", "3"]);
    let n = ub::Poison::build(b, Type::I64)?.result(b);
    assert_mentions(Get::build(b, n, 0).unwrap_err(), &["demo.lang:55:1", "`i64`"]);
    Ok(())
}

#[test]
fn a_pattern_that_leaves_its_op_is_told_so() {
    let (mut ir, module) = parse("lang.nop");
    let mut c = Conversion::new(TypeConverter::identity());
    c.legal_dialect::<arith::Dialect>();
    c.pattern("drop", |rw, _: Nop, _| arith::Constant::of(rw, 1_i64).map(drop));
    assert_mentions(c.apply_full(&mut ir, module).unwrap_err(), &["`drop`", "left 'lang.nop' in place"]);
}

#[test]
fn an_undeclared_function_gets_its_new_type_or_is_declined() {
    let convert = |structure| {
        let (mut ir, module) = parse(
            r#""t.func"() <{function_type = (tuple<i32, i32>) -> ()}> ({
            ^bb0(%a: tuple<i32, i32>):
              "t.return"() : () -> ()
            }) {sym_name = "k"} : () -> ()"#,
        );
        let mut c = Conversion::new(splitting(TypeConverter::identity()));
        c.structural_op_named("t.func", structure).unknown_ops(Legality::Legal);
        c.apply_full(&mut ir, module).map(|_| module.display(&ir).to_string())
    };
    assert_mentions(convert(Structure::Function).unwrap(), &["(i32, i32) -> ()", "%arg1: i32"]);
    match convert(Structure::Retype) {
        Ok(text) => assert!(!text.contains("tuple"), "{text}"),
        Err(error) => assert_mentions(error, &["function_type"]),
    }
}

#[test]
fn an_undeclared_op_keeps_its_segment_sizes_right() -> Result {
    let (mut ir, module) = parse(
        r#"func.func @f(%a: tuple<i32, i32>) {
          "t.use"(%a) <{operandSegmentSizes = array<i32: 0, 0, 1>}> : (tuple<i32, i32>) -> ()
          return
        }"#,
    );
    let mut c = Conversion::new(splitting(TypeConverter::identity()));
    c.structural().structural_op_named("t.use", Structure::Retype).apply_full(&mut ir, module)?;
    assert_mentions(module.display(&ir), &["array<i32: 0, 0, 2>"]);
    Ok(())
}

const PICK: &str = "func.func @pick(%c: i1, %a: !lang.slice, %b: !lang.slice) -> !lang.slice {
  %r = scf.if %c -> !lang.slice { scf.yield %a : !lang.slice } else { scf.yield %b : !lang.slice }
  return %r : !lang.slice
}";

#[test]
fn a_select_that_canonicalizing_made_is_split_and_never_just_retyped() -> Result {
    for retypes in [false, true] {
        let (mut ir, module) = parse(PICK);
        pipeline(ir.context(), "canonicalize").run(&mut ir, module)?;
        assert_eq!(count::<arith::Select>(&ir, module), 1);
        let mut c = Conversion::new(splitting(TypeConverter::identity()));
        c.structural().legal_dialect::<arith::Dialect>();
        if retypes {
            c.retype::<arith::Select>();
        }
        match c.apply_full(&mut ir, module) {
            Ok(_) => assert_eq!(count::<arith::Select>(&ir, module), 2),
            Err(error) => assert!(retypes, "{error}"),
        }
        verify(&ir, module)?;
    }
    Ok(())
}

#[test]
fn a_full_conversion_leaves_no_source_type_or_attribute() {
    for (source, culprit) in [
        ("func.func @f() { lang.local !lang.slice\n return }", "!lang.slice"),
        ("func.func @f() attributes {hint = #lang.inline<3>} { return }", "#lang.inline<3>"),
    ] {
        let (mut ir, module) = parse(source);
        let mut c = to_llvm::conversion(splitting(to_llvm::type_converter()));
        to_llvm::populate_patterns(&mut c);
        c.illegal_dialect::<Dialect>();
        c.pattern("local", |rw, op: Local, _| {
            let one = llvm::Constant::integer(rw, Type::I64, 1)?.result(rw);
            llvm::Alloca::build(rw, *llvm::Ptr::new(rw, 0), one, op.ty(rw))?;
            rw.erase_op(op);
            Ok(())
        });
        assert_mentions(c.apply_full(&mut ir, module).unwrap_err(), &[culprit]);
    }
}

#[test]
fn a_typed_handle_is_stale_once_its_op_is_renamed() -> Result {
    let (mut ir, module) = parse(
        "func.func @f(%i: i64) -> i64 { %a = arith.addi %i, %i overflow<nsw> : i64\n return %a : i64 }",
    );
    let add: arith::AddI = module.walk(&ir).find_map(|op| op.cast(&ir)).unwrap();
    let mut c = to_llvm::conversion(to_llvm::type_converter());
    to_llvm::populate_patterns(&mut c);
    c.apply_full(&mut ir, module)?;
    assert_mentions(panic_of(|| add.overflow(&ir)), &["stale handle", "arith.addi"]);
    assert_mentions(panic_of(|| add.set_overflow(&mut ir, arith::Overflow::NUW)), &["stale handle"]);
    verify(&ir, module)
}

#[test]
#[should_panic(expected = "this `func.func` was erased")]
fn a_stale_handle_names_its_kind() {
    let (mut ir, module) = parse("func.func private @f()");
    let op = module.walk(&ir).last().unwrap();
    ir.erase_op(op);
    op.location(&ir);
}

/// Only a panic hook is told the place, and a hook is for the whole process. So that test runs in another.
#[test]
fn a_stale_handle_names_the_line_that_used_it() {
    let mut test = Command::new(std::env::current_exe().unwrap());
    let output = test.args(["a_stale_handle_names_its_kind", "--nocapture"]).output().unwrap();
    assert_mentions(String::from_utf8(output.stderr).unwrap(), &[concat!("panicked at ", file!())]);
}

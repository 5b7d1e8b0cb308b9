//! What builders of all dialects share: nested calls, folding as they build, and element-wise shapes.

use std::panic::{AssertUnwindSafe, catch_unwind};

use expect_test::expect;
use unbraid_dialects::arith::{self, AddI, CmpIPredicate, Constant, MulI, SubI};
use unbraid_dialects::{func, tuple};
use unbraid_ir::{Attr, Build, Builder, Context, DialectRegistry, Edit, InsertPoint, Ir, Location, OpState};
use unbraid_ir::{Result, Type, TypedOp, Value, build, folded, text, value, verify};

use crate::support::read;

/// Fills in a function from `i32` to `i32`, and prints its ops.
fn body(fill: impl FnOnce(&mut Builder<'_>, Value) -> Result<Value>) -> String {
    let (mut ir, module) = read("func.func @f(%x: i32) -> i32 { return %x : i32 }").unwrap();
    let old = module.walk(&ir).find(|op| op.is::<func::Return>(&ir)).unwrap();
    let (x, block) = (old.operand(&ir, 0), old.block(&ir).unwrap());
    ir.erase_op(old);
    let b = &mut Builder::new(&mut ir, InsertPoint::Start(block));
    let result = fill(b, x).unwrap();
    build!(b, func::Return(&[result])).unwrap();
    verify(&ir, module).unwrap();
    let text = module.display(&ir).to_string();
    text.lines().filter(|line| line.starts_with("    ")).map(|line| format!("{}\n", line.trim())).collect()
}

#[test]
fn nested_calls_run_inside_out_and_left_to_right() {
    fn square(b: &mut impl Build, x: Value) -> Result<Value> {
        value!(b, MulI(x, x))
    }
    expect![[r#"
        %c7_i32 = arith.constant 7 : i32
        %0 = arith.cmpi slt, %arg0, %c7_i32 : i32
        %1 = arith.addi %arg0, %arg0 : i32
        %2 = arith.muli %1, %1 : i32
        %c1_i32 = arith.constant 1 : i32
        %3 = arith.select %0, %2, %c1_i32 : i32
        return %3 : i32
    "#]]
    .assert_eq(&body(|b, x| {
        value!(
            b,
            arith::Select(
                arith::CmpI(CmpIPredicate::Slt, x, Constant::integer(b, x.ty(b), 7)),
                square(b, AddI(x, x)),
                Constant(Attr::integer(b, Type::integer(b, 32), 1)),
            )
        )
    }));
}

#[test]
fn ops_fold_as_they_are_built() {
    expect![[r#"
        %c2_i32 = arith.constant 2 : i32
        %c3_i32 = arith.constant 3 : i32
        %c6_i32 = arith.constant 6 : i32
        %c0_i32 = arith.constant 0 : i32
        %0 = arith.addi %arg0, %c6_i32 : i32
        return %0 : i32
    "#]]
    .assert_eq(&body(|b, x| {
        let sum = folded!(b, AddI(MulI(Constant::of(b, 2), Constant::of(b, 3)), AddI(SubI(x, x), x)))?;
        let state = OpState::new(arith::AndI::op_name()).results(&[Type::I32]);
        Ok(b.create_or_fold(state.operands(&[sum, sum]))[0])
    }));
}

#[test]
fn a_failed_inner_call_is_the_result_and_has_its_location() {
    body(|b, x| {
        b.set_location(Location::file(b, "demo.lang", 55, 1));
        let error = value!(b, AddI(tuple::Get(x, 0), x)).unwrap_err().to_string();
        assert!(error.starts_with("demo.lang:55:1: error: 'tuple.get' op"), "{error}");
        Ok(x)
    });
}

#[test]
fn a_typed_handle_is_stale_once_its_op_is_renamed() {
    body(|b, x| {
        let add = AddI::build(b, x, x)?;
        b.rename_op(add, arith::DivSI::op_name(), &[Some(Attr::UNIT)]);
        let read = catch_unwind(AssertUnwindSafe(|| add.overflow(b))).unwrap_err();
        let message = read.downcast_ref::<String>().unwrap();
        assert!(message.contains("typed as `arith.addi`, but the op is now a `arith.divsi`"), "{message}");
        assert!(catch_unwind(AssertUnwindSafe(|| add.set_overflow(b, arith::Overflow::NUW))).is_err());
        Ok(add.result(b))
    });
}

mod each {
    unbraid_ir::dialect! {
        dialect each;
        #[elementwise]
        op Map(inputs: [Any]) -> (outputs: [Any]);
    }
}

#[test]
fn elementwise_ops_have_one_shape() {
    let mut registry = DialectRegistry::new();
    registry.add::<each::Dialect>();
    let cx = Context::with_registry(registry);
    for (inputs, outputs, valid) in [
        ("i8, memref<2xi8>", "f32", true),
        ("i1, vector<2xi8>", "vector<2xf32>, vector<2xi1>", true),
        ("tensor<?x2xi8>, tensor<3x?xi8>", "tensor<3x2xi8>", true),
        ("tensor<*xi8>, i8", "tensor<*xi8>", true),
        ("tensor<?xi8>, tensor<3xi8>", "tensor<4xi8>", false),
        ("i8, i8", "vector<2xi8>", false),
        ("vector<2xi8>, i8", "", false),
        ("vector<2xi8>, i8", "vector<2xi8>, i8", false),
        ("vector<2xi8>, tensor<2xi8>", "vector<2xi8>", false),
        ("vector<2xi8>, vector<[2]xi8>", "vector<2xi8>", false),
        ("tensor<2xi8>, tensor<*xi8>", "tensor<2xi8>", false),
        ("tensor<2xi8>, tensor<2x1xi8>", "tensor<2xi8>", false),
    ] {
        let source = format!(
            r#"%0:2 = "t.in"() : () -> ({inputs}) "each.map"(%0#0, %0#1) : ({inputs}) -> ({outputs})"#
        );
        let mut ir = Ir::new(&cx);
        let module = text::parse(&mut ir, "test.mlir", &source).unwrap();
        assert_eq!(verify(&ir, module).is_ok(), valid, "{inputs} -> {outputs}");
    }
}

#[test]
fn types_and_attributes_answer_questions_about_themselves() {
    let cx = &Context::new();
    let huge = Type::tensor(cx, &[i64::MAX, 4], Type::BF16);
    assert_eq!((huge.rank(cx), huge.element_count(cx)), (Some(2), None));
    assert_eq!(Type::tensor(cx, &[i64::MAX, 4, 0], Type::I8).element_count(cx), Some(0));
    assert_eq!((huge.bit_width(cx), huge.element_or_self(cx).bit_width(cx)), (None, Some(16)));
    assert_eq!(Type::memref(cx, &[Type::DYNAMIC], Type::I8, None).static_shape(cx), None);
    let seven = Attr::integer(cx, Type::I32, 7);
    assert_eq!((seven.cast::<u32>(cx), seven.is::<i64>(cx)), (Some(7), false));
    assert_eq!(Attr::string(cx, "a").cast::<str>(cx), Some("a"));
}

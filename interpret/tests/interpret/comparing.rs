use expect_test::expect;
use unbraid_conversion::{Conversion, Legality};
use unbraid_dialects::arith::{AddI, AndI, Select, XOrI};
use unbraid_dialects::memref;
use unbraid_interpret::compare;
use unbraid_ir::{Edit, Ir, Op, Result, Type};
use unbraid_patterns::PatternSet;
use unbraid_typeconv::TypeConverter;

use crate::read;

const WIDE: &str = "func.func @f(%a: i16, %b: i16) -> (i16, i16) {
  %x = arith.xori %a, %b : i16
  %y = arith.addi %a, %b : i16
  %z = arith.xori %x, %y : i16
  return %x, %z : i16, i16
}";

fn halving() -> Conversion {
    let mut types = TypeConverter::identity();
    types.add_conversion(|_, ty| Ok((ty == Type::I16).then_some([Type::I8; 2])));
    let mut conversion = Conversion::new(types);
    conversion.structural().op::<XOrI>(Legality::IfTypesLegal).op::<AddI>(Legality::IfTypesLegal);
    conversion.pattern("xor", |rw, op: XOrI, operands| {
        let ([a, b], [c, d]) = (operands.lhs.exactly()?, operands.rhs.exactly()?);
        let halves = [XOrI::build(rw, a, c)?.result(rw), XOrI::build(rw, b, d)?.result(rw)];
        rw.replace_op(op, halves)
    });
    conversion.pattern("add-without-carry", |rw, op: AddI, operands| {
        let ([a, b], [c, d]) = (operands.lhs.exactly()?, operands.rhs.exactly()?);
        let halves = [AddI::build(rw, a, c)?.result(rw), AddI::build(rw, b, d)?.result(rw)];
        rw.replace_op(op, halves)
    });
    conversion
}

#[test]
fn a_right_conversion_agrees_and_the_module_stays() {
    let (mut ir, module) = read(&WIDE.replace("addi", "xori"));
    let before = module.display(&ir).to_string();
    assert_eq!(compare(&mut ir, module, "f", &halving()).unwrap().compared, 100);
    assert_eq!(module.display(&ir).to_string(), before);
}

#[test]
fn a_wrong_conversion_gets_a_small_input_and_the_blame() {
    let (mut ir, module) = read(WIDE);
    expect![[r#"
        in.mlir:1:1: error: `f` changes on the input (-1, 1)
        func.func @f(%a: i16, %b: i16) -> (i16, i16) {
        ^
        note: before, it returns (-2, -2)
        note: after, it returns (-2, 254)
        note: the pattern `add-without-carry` is to blame: it rewrote 'arith.addi' at in.mlir:3:8"#]]
    .assert_eq(&compare(&mut ir, module, "f", &halving()).unwrap_err().to_string());
}

#[test]
fn added_poison_is_a_difference() {
    let (mut ir, module) = read(
        "func.func @f(%c: i1, %x: i8) -> i1 {
          %false = arith.constant false
          %shifted = arith.shli %x, %x : i8
          %odd = arith.trunci %shifted : i8 to i1
          %both = arith.select %c, %odd, %false : i1
          return %both : i1
        }",
    );
    let mut patterns = PatternSet::new();
    patterns.add("select-to-and", |rw, op: Select| {
        let and = AndI::build(rw, op.operand(rw, 0), op.operand(rw, 1))?;
        rw.replace_op(op, and)
    });
    expect![[r#"
        in.mlir:1:1: error: `f` changes on the input (false, -1)
        func.func @f(%c: i1, %x: i8) -> i1 {
        ^
        note: before, it returns (false)
        note: after, it returns (poison)
        note: the pattern `select-to-and` is to blame: rewrite 1: select-to-and
        - %4 = arith.select(%3, %2, false) : i1  // in.mlir:5:19
        + %5 = arith.andi(%3, %2) : i1
        ~ func.return(%5)"#]]
    .assert_eq(&compare(&mut ir, module, "f", &patterns.freeze()).unwrap_err().to_string());
}

#[test]
fn buffers_are_compared_by_their_elements() {
    let (mut ir, module) = read(
        "func.func @f(%m: memref<?xf32>, %i: index, %x: f32) {
          memref.store %x, %m[%i] : memref<?xf32>
          return
        }",
    );
    let drop_store = |ir: &mut Ir, module: Op| -> Result {
        let store = module.walk(ir).find(|op| op.is::<memref::Store>(ir)).unwrap();
        ir.erase_op(store);
        Ok(())
    };
    expect![[r#"
        in.mlir:1:1: error: `f` changes on the input (0.0, 0.0, 0.0, 0.0, 0, 1.0)
        func.func @f(%m: memref<?xf32>, %i: index, %x: f32) {
        ^
        note: before, argument 0 is left as (1.0, 0.0, 0.0, 0.0)
        note: after, argument 0 is left as (0.0, 0.0, 0.0, 0.0)"#]]
    .assert_eq(&compare(&mut ir, module, "f", &drop_store).unwrap_err().to_string());
}

#[test]
fn a_function_that_never_returns_is_no_agreement() {
    let (mut ir, module) = read(
        "func.func @f(%x: i8) -> i8 {
          %zero = arith.constant 0 : i8
          %y = arith.divui %x, %zero : i8
          return %y : i8
        }",
    );
    expect![[r#"
        in.mlir:1:1: error: 'func.func' op returns for no input that was tried, so nothing is compared
        func.func @f(%x: i8) -> i8 {
        ^
        in.mlir:3:16: note: 'arith.divui' op has no defined behaviour: it divides by zero
                  %y = arith.divui %x, %zero : i8
                       ^"#]]
    .assert_eq(&compare(&mut ir, module, "f", &|_: &mut Ir, _: Op| Ok(())).unwrap_err().to_string());
}

//! Three peepholes of our own, run by the greedy driver, and how often each applied.

use unbraid::dialects::arith::{AddI, Constant, MulI, ShLI};
use unbraid::ir::{text, verify};
use unbraid::patterns::matchers::{Matcher, any, int, op};
use unbraid::prelude::*;

const INPUT: &str = "
func.func @scale(%x: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c8 = arith.constant 8 : i32
  %0 = arith.addi %x, %c1 : i32
  %1 = arith.addi %c2, %0 : i32
  %2 = arith.addi %1, %c2 : i32
  %3 = arith.muli %2, %c8 : i32
  %4 = arith.addi %3, %3 : i32
  return %4 : i32
}";

/// `(x + c1) + c2` → `x + (c1 + c2)`, if nothing else needs the inner sum.
fn reassociate(rw: &mut Rewriter<'_>, add: AddI) -> Result {
    let inner = op::<AddI>().binary(any(), int()).one_use();
    let ((x, c1), c2) = op::<AddI>().binary(inner, int()).matches(rw, add.result(rw))?;
    let sum = Constant::integer(rw, x.ty(rw), c1 + c2)?;
    let new = AddI::build(rw, x, sum.result(rw))?;
    rw.replace_op(add, new)
}

/// `x * 2ⁿ` → `x << n`.
fn multiply_by_shifting(rw: &mut Rewriter<'_>, mul: MulI) -> Result {
    let (x, factor) = op::<MulI>().binary(any(), int()).matches(rw, mul.result(rw))?;
    let factor = factor.to::<u64>().filter(|factor| factor.is_power_of_two()).ok_or("not a power of two")?;
    let amount = Constant::integer(rw, x.ty(rw), factor.ilog2())?;
    let new = ShLI::build(rw, x, amount.result(rw))?;
    rw.replace_op(mul, new)
}

fn run() -> Result<String> {
    let mut patterns = PatternSet::new();
    patterns.add("reassociate", reassociate).benefit(2);
    patterns.add("multiply-by-shifting", multiply_by_shifting);
    patterns.add("double", |rw, add: AddI| {
        let x = add.lhs(rw);
        if x != add.rhs(rw) {
            return Err("the operands differ".into());
        }
        let two = Constant::integer(rw, x.ty(rw), 2)?;
        let new = MulI::build(rw, x, two.result(rw))?;
        rw.replace_op(add, new)
    });

    let mut ir = Ir::new(&Context::with_registry(unbraid::dialects::registry()));
    let module = text::parse(&mut ir, "scale.mlir", INPUT)?;
    let report = GreedyDriver::new(&patterns.freeze()).run(&mut ir, module).into_result()?;
    verify(&ir, *module)?;
    Ok(format!("{}\n{report}", module.display(&ir)))
}

fn main() -> Result {
    print!("{}", run()?);
    Ok(())
}

#[test]
fn output() {
    expect_test::expect![[r#"
        module {
          func.func @scale(%arg0: i32) -> i32 {
            %c5_i32 = arith.constant 5 : i32
            %c3_i32 = arith.constant 3 : i32
            %c1_i32 = arith.constant 1 : i32
            %0 = arith.addi %arg0, %c5_i32 : i32
            %1 = arith.shli %0, %c3_i32 : i32
            %2 = arith.shli %1, %c1_i32 : i32
            return %2 : i32
          }
        }

               2  reassociate
               2  multiply-by-shifting
               1  double
               1  (folds)
               7  (erased ops)
    "#]]
    .assert_eq(&run().unwrap());
}

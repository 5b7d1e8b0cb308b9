//! Compiles a small expression language to `scf.if` and `scf.while`. The compiler does not know an
//! expression's type until it has emitted it, so the ops get their result types from their bodies.

use unbraid::dialects::arith::{self, CmpIPredicate};
use unbraid::dialects::{func, scf};
use unbraid::ir::{builtin::Module, verify};
use unbraid::prelude::*;

enum Expr {
    /// The variable of the innermost loop, or else the function's parameter.
    X,
    Int(i32),
    Float(f64),
    Less(Box<[Expr; 2]>),
    Times(Box<[Expr; 2]>),
    /// The condition, and the two branches.
    If(Box<[Expr; 3]>),
    /// The first value of `x`, the condition, and the next value of `x`.
    While(Box<[Expr; 3]>),
}

fn emit(b: &mut Builder<'_>, expr: &Expr, x: Value) -> Result<Value> {
    let op: Op = match expr {
        Expr::X => return Ok(x),
        Expr::Int(value) => arith::Constant::of(b, *value)?.into(),
        Expr::Float(value) => arith::Constant::of(b, *value)?.into(),
        Expr::Less(sides) => {
            let (lhs, rhs) = (emit(b, &sides[0], x)?, emit(b, &sides[1], x)?);
            arith::CmpI::build(b, CmpIPredicate::Slt, lhs, rhs)?.into()
        }
        Expr::Times(sides) => {
            let (lhs, rhs) = (emit(b, &sides[0], x)?, emit(b, &sides[1], x)?);
            arith::MulI::build(b, lhs, rhs)?.into()
        }
        Expr::If(parts) => {
            let [condition, then, otherwise] = &**parts;
            let condition = emit(b, condition, x)?;
            scf::If::on(b, condition).then(|b| emit(b, then, x)).otherwise(|b| emit(b, otherwise, x))?.into()
        }
        Expr::While(parts) => {
            let [first, condition, next] = &**parts;
            let first = emit(b, first, x)?;
            scf::While::on(b, &[first])
                .before(|b, x| Ok((emit(b, condition, x[0])?, x[0])))
                .after(|b, x| emit(b, next, x[0]))?
                .into()
        }
    };
    Ok(op.result(b))
}

/// Compiles `expr` to a function of `x`. Its result type, too, is known only at the end.
fn compile(expr: &Expr) -> Result<String> {
    let mut ir = Ir::new(&Context::new());
    let module = Module::new(&mut ir);
    let top = InsertPoint::End(module.body(&ir));
    let b = &mut Builder::new(&mut ir, top);

    let function = func::Func::build(b, "eval", &[Type::I32], &[])?;
    b.set_insertion_point(InsertPoint::End(function.entry(b)));
    let x = function.argument(b, 0);
    let result = emit(b, expr, x)?;
    func::Return::build(b, &[result])?;
    let signature = Type::function(b, &[Type::I32], &[result.ty(b)]);
    function.set_function_type(b, signature);

    verify(&ir, module)?;
    Ok(module.display(&ir).to_string())
}

/// `if (x from x while x < 100 do x * 2) < 150 then 0.5 else <otherwise>`.
fn program(otherwise: Expr) -> Expr {
    let less = |lhs, limit| Expr::Less(Box::new([lhs, Expr::Int(limit)]));
    let double = Expr::Times(Box::new([Expr::X, Expr::Int(2)]));
    let doubled = Expr::While(Box::new([Expr::X, less(Expr::X, 100), double]));
    Expr::If(Box::new([less(doubled, 150), Expr::Float(0.5), otherwise]))
}

fn run() -> Result<String> {
    let module = compile(&program(Expr::Float(1.5)))?;
    let mistake = compile(&program(Expr::Int(1))).expect_err("one branch is a float, and one an integer");
    Ok(format!("{module}\nWith an integer in the second branch:\n{mistake}\n"))
}

fn main() -> Result {
    print!("{}", run()?);
    Ok(())
}

#[test]
fn prints_the_inferred_types() {
    expect_test::expect![[r#"
        module {
          func.func @eval(%arg0: i32) -> f64 {
            %0 = scf.while (%arg1 = %arg0) : (i32) -> i32 {
              %c100_i32 = arith.constant 100 : i32
              %3 = arith.cmpi slt, %arg1, %c100_i32 : i32
              scf.condition(%3) %arg1 : i32
            } do {
            ^bb0(%arg1: i32):
              %c2_i32 = arith.constant 2 : i32
              %3 = arith.muli %arg1, %c2_i32 : i32
              scf.yield %3 : i32
            }
            %c150_i32 = arith.constant 150 : i32
            %1 = arith.cmpi slt, %0, %c150_i32 : i32
            %2 = scf.if %1 -> (f64) {
              %cst = arith.constant 5.000000e-01 : f64
              scf.yield %cst : f64
            } else {
              %cst = arith.constant 1.500000e+00 : f64
              scf.yield %cst : f64
            }
            return %2 : f64
          }
        }

        With an integer in the second branch:
        error: 'scf.if' op types disagree: the `then` branch yields (f64), but the `else` branch yields (i32)
    "#]]
    .assert_eq(&run().unwrap());
}

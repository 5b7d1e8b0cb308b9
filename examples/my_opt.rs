//! An opt tool of your own: everything that `unbraid-opt` has, plus a dialect and a pass.
//!
//! ```sh
//! echo 'func.func @f(%x: i32) -> i32 { %y = calc.square %x : i32  return %y : i32 }' |
//!     cargo run --example my_opt -- --lower-calc --convert-to-llvm
//! ```

use std::process::ExitCode;

use unbraid::dialects::arith;
use unbraid::pipeline::{Opt, PassInfo};
use unbraid::prelude::*;

mod calc {
    unbraid::dialect! {
        /// Arithmetic that `arith` lacks.
        dialect calc;

        /// Multiplies an integer by itself.
        #[pure]
        op Square(input: SignlessInteger) -> (result: SignlessInteger) {
            same type(input, result);
            format "$input attr-dict `:` type($result)";
        }
    }
}

const LOWER_CALC: PassInfo = PassInfo::new("lower-calc", "Lowers calc to arith", |_| {
    let mut patterns = unbraid::patterns::PatternSet::new();
    patterns.add("square", |rw, op: calc::Square| {
        let product = arith::MulI::build(rw, op.input(rw), op.input(rw))?;
        rw.replace_op(op, product)
    });
    Ok(Box::new(patterns.freeze()))
});

fn my_opt() -> Opt {
    let mut dialects = unbraid::dialects::registry();
    dialects.add::<calc::Dialect>();
    let mut passes = unbraid::passes::registry();
    passes.add(LOWER_CALC);
    Opt::new("my-opt", dialects, passes)
}

fn main() -> ExitCode {
    my_opt().main()
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    /// Standard output, then standard error.
    fn run(arguments: &[&str]) -> String {
        let input = "func.func @f(%x: i32) -> i32 { %y = calc.square %x : i32  return %y : i32 }";
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        super::my_opt().run(arguments, input.as_bytes(), &mut stdout, &mut stderr);
        String::from_utf8([stdout, stderr].concat()).unwrap()
    }

    #[test]
    fn the_new_pass_runs_beside_the_shipped_ones() {
        expect![[r#"
            module {
              llvm.func @f(%arg0: i32) -> i32 {
                %0 = llvm.mul %arg0, %arg0 : i32
                llvm.return %0 : i32
              }
            }

        "#]]
        .assert_eq(&run(&["--lower-calc", "--convert-to-llvm"]));
    }

    #[test]
    fn the_flags_know_the_new_pass_and_dialect() {
        assert!(run(&["--help"]).contains("Lowers calc to arith"));
        assert!(run(&["--show-dialects"]).contains(",calc,"));
        assert!(run(&["--lower-clac"]).contains("did you mean `--lower-calc`?"));
        assert!(run(&["--lower-calc", "--mlir-pass-statistics"]).contains("(S) 1 square"));
        assert!(run(&["--pass-pipeline=builtin.module(func.func(lower-calc))"]).contains("arith.muli"));
        assert!(run(&["--lower-calc", "--rewrite-limit=0"]).contains("calc.square"));
    }
}

//! A whole compiler: from a small language with structs, enums and calls into C to a running program.
//!
//! ```sh
//! cargo run --features cranelift --example toy_compiler -- [--ir] [FILE]
//! ```
//!
//! It prints what `main` returns, or with `--ir` the optimized LLVM dialect. One conversion splits the structs
//! and enums 1→N. All that follows is shipped: the compiler has no pass of its own.

mod frontend;
mod lexer;
mod toy;

use std::process::ExitCode;

use unbraid::cranelift::Compiler;
use unbraid::ir::builtin::Module;
use unbraid::ir::{Context, Int, Ir, Result, verify};
use unbraid::passes::c_abi::{CAbi, Target};
use unbraid::transforms::optimize;

const SHAPES: &str = include_str!("shapes.toy");

fn lower(file: &str, source: &str) -> Result<(Ir, Module)> {
    let mut registry = unbraid::dialects::registry();
    registry.add::<toy::Dialect>();
    let mut ir = Ir::new(&Context::with_registry(registry));

    let module = frontend::build(&mut ir, file, source)?;
    verify(&ir, *module)?;
    toy::lowering().apply(&mut ir, module)?;
    CAbi::new(Target::host().ok_or("this machine's C ABI is not known")?)
        .only(|ir, function| function.regions(ir).all(|body| body.entry(ir).is_none()))
        .apply(&mut ir, module)?;
    Ok((ir, module))
}

fn compile(file: &str, source: &str) -> Result<(Ir, Module)> {
    let (mut ir, module) = lower(file, source)?;
    optimize(&mut ir, module)?;
    Ok((ir, module))
}

fn run((mut ir, module): (Ir, Module)) -> Result<Int> {
    let results = Compiler::new().compile(&mut ir, module)?.call("main", &[])?;
    Ok(results.first().and_then(|it| it.as_int()).ok_or("`main` returns no number")?.clone())
}

fn drive() -> Result {
    let (flags, paths): (Vec<String>, Vec<String>) = std::env::args().skip(1).partition(|it| it == "--ir");
    let (ir, module) = match paths.first() {
        Some(path) => {
            compile(path, &std::fs::read_to_string(path).map_err(|error| format!("{path}: {error}"))?)?
        }
        None => compile("shapes.toy", SHAPES)?,
    };
    if flags.is_empty() {
        println!("{}", run((ir, module))?)
    } else {
        print!("{}", module.display(&ir))
    }
    Ok(())
}

fn main() -> ExitCode {
    drive().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    use super::{Int, SHAPES, compile, lower, run};

    const FIBONACCI: &str = include_str!("fibonacci.toy");

    #[test]
    fn structs_and_enums_are_passed_as_their_integers() {
        let (ir, module) = lower("shapes.toy", SHAPES).unwrap();
        let lowered = module.display(&ir).to_string();
        assert!(
            lowered.contains("@area(%arg0: i64, %arg1: i64, %arg2: i64, %arg3: i64) -> i64"),
            "{lowered}"
        );
        assert!(["toy.", "scf.", "arith.", "cast"].iter().all(|left| !lowered.contains(left)), "{lowered}");
    }

    #[test]
    fn the_middle_end_leaves_one_function_and_no_slot() {
        let (ir, module) = compile("shapes.toy", SHAPES).unwrap();
        let optimized = module.display(&ir).to_string();
        assert!(["@area", "@pick", "alloca"].iter().all(|left| !optimized.contains(left)), "{optimized}");
    }

    #[test]
    fn the_programs_run() {
        for steps in [lower, compile] {
            // Squares of 1 and 4, a frame of 2 by 3, and a hollow one of 5 by 6.
            assert_eq!(run(steps("shapes.toy", SHAPES).unwrap()).unwrap(), Int::from(1 + 16 + 6 + 18));
            // Ten steps lead from (1, 1) to (144, 89).
            assert_eq!(run(steps("fibonacci.toy", FIBONACCI).unwrap()).unwrap(), Int::from(144_089));
        }
    }

    #[test]
    fn a_mistake_is_located() {
        let error = compile("bad.toy", "fn main() -> int {\n    return x;\n}").unwrap_err();
        assert_eq!(error.to_string(), "bad.toy:2:12: error: no variable is called `x`");
    }
}

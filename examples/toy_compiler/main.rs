//! A whole compiler: from a small language with nested structs, functions, `if` and `while` to the LLVM
//! dialect, in one conversion that splits the structs 1→N.
//!
//! ```sh
//! cargo run --example toy_compiler [FILE] | mlir-runner-22 --entry-point-result=i64
//! ```

mod frontend;
mod lexer;
mod toy;

use std::error::Error;

use unbraid::ir::{Context, Ir, Result, verify};

const FIBONACCI: &str = include_str!("fibonacci.toy");

fn compile(file: &str, source: &str) -> Result<String> {
    let mut registry = unbraid::dialects::registry();
    registry.add::<toy::Dialect>();
    let mut ir = Ir::new(&Context::with_registry(registry));

    let module = frontend::build(&mut ir, file, source)?;
    verify(&ir, *module)?;
    toy::lowering().apply_full(&mut ir, module)?;
    Ok(module.display(&ir).to_string())
}

fn main() -> Result<(), Box<dyn Error>> {
    let lowered = match std::env::args().nth(1) {
        Some(path) => compile(&path, &std::fs::read_to_string(&path)?)?,
        None => compile("fibonacci.toy", FIBONACCI)?,
    };
    print!("{lowered}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::process::{Command, Stdio};

    use super::{FIBONACCI, compile};

    #[test]
    fn structs_are_passed_as_their_integers() {
        let lowered = compile("fibonacci.toy", FIBONACCI).unwrap();
        let step = "llvm.func @step(%arg0: i64, %arg1: i64, %arg2: i64) -> !llvm.struct<(i64, i64, i64)>";
        assert!(lowered.contains(step), "{lowered}");
        assert!(["toy.", "scf.", "arith.", "cast"].iter().all(|left| !lowered.contains(left)), "{lowered}");
    }

    #[test]
    fn a_mistake_is_located() {
        let error = compile("bad.toy", "fn main() -> int {\n    return x;\n}").unwrap_err();
        assert_eq!(error.to_string(), "bad.toy:2:12: error: no variable is called `x`");
    }

    #[test]
    #[ignore = "needs MLIR 22"]
    fn the_program_runs() {
        let mut runner = Command::new("mlir-runner-22");
        runner.arg("--entry-point-result=i64").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut runner = runner.spawn().unwrap();
        let lowered = compile("fibonacci.toy", FIBONACCI).unwrap();
        runner.stdin.take().unwrap().write_all(lowered.as_bytes()).unwrap();
        // Ten steps lead from (1, 1) to (144, 89).
        assert_eq!(String::from_utf8(runner.wait_with_output().unwrap().stdout).unwrap(), "144089\n");
    }
}

//! Compiles programs and runs them.

mod arithmetic;
mod command;
mod programs;
mod refusals;

use unbraid_cranelift::{Compiler, Program};
use unbraid_ir::{Context, Ir, Op, Result, text};

fn parse(source: &str) -> (Ir, Op) {
    let mut ir = Ir::new(&Context::with_registry(unbraid_dialects::registry()));
    let module = text::parse(&mut ir, "in.mlir", source).unwrap_or_else(|error| panic!("{error}"));
    (ir, module.into())
}

fn try_compile(compiler: &Compiler, source: &str) -> Result<Program> {
    let (mut ir, module) = parse(source);
    let before = module.display(&ir).to_string();
    let program = compiler.compile(&mut ir, module);
    assert_eq!(module.display(&ir).to_string(), before);
    program
}

fn compile(source: &str) -> Program {
    try_compile(&Compiler::new(), source).unwrap_or_else(|error| panic!("{error}"))
}

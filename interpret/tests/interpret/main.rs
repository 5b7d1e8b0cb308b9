//! The interpreter and the comparison, on the shipped dialects.

mod comparing;
mod rules;
mod running;

use unbraid_ir::{Context, Ir, Op, text, verify};

fn read(source: &str) -> (Ir, Op) {
    let mut ir = Ir::new(&Context::with_registry(unbraid_dialects::registry()));
    let module = text::parse(&mut ir, "in.mlir", source).unwrap();
    verify(&ir, module).unwrap();
    (ir, module.into())
}

//! Runs IR as machine code, with Rust alone: a module is lowered to the LLVM dialect and compiled by Cranelift.
//!
//! ```
//! use unbraid_cranelift::Compiler;
//! use unbraid_ir::{Context, Datum, Ir, text};
//!
//! let mut ir = Ir::new(&Context::with_registry(unbraid_dialects::registry()));
//! let source = "func.func @divide(%a: i32, %b: i32) -> (i32, i32) {
//!     %quotient = arith.divsi %a, %b : i32
//!     %remainder = arith.remsi %a, %b : i32
//!     return %quotient, %remainder : i32, i32
//! }";
//! let module = text::parse(&mut ir, "divide.mlir", source)?;
//! let mut program = Compiler::new().compile(&mut ir, module)?;
//! assert_eq!(program.call("divide", &[47.into(), 10.into()])?, [Datum::from(4), Datum::from(7)]);
//! # Ok::<(), unbraid_ir::Diagnostic>(())
//! ```
//!
//! `vector.print` and C's libraries need no setup. What Cranelift cannot do is refused by name.

#![deny(unsafe_code)]

mod compiler;
mod foreign;
mod legalize;
mod native;
mod program;
mod scalars;
mod translate;

use unbraid_ir::{Diagnostic, Ir, Op};

pub use self::compiler::Compiler;
pub use self::program::Program;

const WAY_OUT: &str =
    "LLVM can: write the module with `unbraid-opt --lower-to-llvm --emit=llvm-ir`, and give that to clang";

/// The error for something at `op` that Cranelift has no way to do.
fn refusal(ir: &Ir, op: Op, what: &str) -> Diagnostic {
    Diagnostic::new(format!("Cranelift cannot compile {what}")).at(ir, op.location(ir)).with_note(WAY_OUT)
}

/// `error`, at `op` unless it has a place.
fn located(ir: &Ir, op: Op, error: Diagnostic) -> Diagnostic {
    if error.position().is_some() { error } else { error.at(ir, op.location(ir)) }
}

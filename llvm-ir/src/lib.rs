//! Writes a module of the LLVM dialect as the text of LLVM IR, for `clang`, `opt` and `llc`.
//!
//! The module is only read. An op, a type or a property that has no form in LLVM IR is refused by name.
//!
//! ```
//! use unbraid_ir::{Context, Ir, text};
//! use unbraid_llvm_ir::Export;
//!
//! let source = "llvm.func @twice(%x: i32) -> i32 {
//!     %sum = llvm.add %x, %x overflow<nsw> : i32
//!     llvm.return %sum : i32
//! }";
//! let mut ir = Ir::new(&Context::with_registry(unbraid_dialects::registry()));
//! let module = text::parse(&mut ir, "twice.mlir", source)?;
//! assert!(Export::new().to_text(&ir, module)?.contains("add nsw i32 %0, %0"));
//! # Ok::<(), unbraid_ir::Diagnostic>(())
//! ```

#![forbid(unsafe_code)]

#[macro_use]
mod text;

mod attributes;
mod constants;
mod function;
mod metadata;
mod module;
mod opcodes;
mod target;
mod types;

use unbraid_ir::builtin::Module;
use unbraid_ir::{Ir, Op, Result, verify};

/// How to write LLVM IR.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
#[doc(alias = "translateModuleToLLVMIR", alias = "mlir-translate")]
pub struct Export {
    line_tables: bool,
    assume_verified: bool,
}

impl Export {
    /// Writes the debug info that the module has, and makes up none.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives each function that has no `di_subprogram` a line table, made from the plain locations of its ops.
    /// A `callsite` location becomes an inlined frame.
    pub fn line_tables(self, line_tables: bool) -> Self {
        Self { line_tables, ..self }
    }

    /// Skips the verifier, which otherwise runs first. Writing a module that does not verify may then panic.
    pub fn assume_verified(self, assume_verified: bool) -> Self {
        Self { assume_verified, ..self }
    }

    /// The LLVM IR of `module`, which must be a `builtin.module`.
    pub fn to_text(self, ir: &Ir, module: impl Into<Op>) -> Result<String> {
        let op = module.into();
        let module = op.cast::<Module>(ir);
        let module = module.ok_or_else(|| op.error(ir, "is no `builtin.module`, so it has no LLVM IR"))?;
        if !self.assume_verified {
            verify(ir, op)?;
        }
        module::write(ir, module, self.line_tables)
    }
}

//! Output in another language than MLIR.

use unbraid_ir::{Ir, Op, Result};

/// The value of `--emit` that prints MLIR, as a run without the flag does.
pub(super) const MLIR: &str = "mlir";

/// What the command line asks of the function behind a value of `--emit`.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct EmitOptions {
    /// Whether `--emit-line-tables` is given.
    pub line_tables: bool,
}

pub(super) type Emitter = fn(&Ir, Op, EmitOptions) -> Result<String>;

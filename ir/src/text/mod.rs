//! Reading and writing MLIR 22's text.
//!
//! [`parse`] reads a file, and [`Op::display`](crate::Op::display) writes one. Ops, types and attributes that
//! no registered dialect declares pass through in generic form. [`OpParser`] and [`OpPrinter`] are what the
//! hooks for custom syntax are handed.
//!
//! Bad text gives a located error, never a panic. Time and output are proportional to the input.
//!
//! ```
//! use unbraid_ir::{Context, Ir, text};
//!
//! let mut ir = Ir::new(&Context::new());
//! let module = text::parse(&mut ir, "toy.mlir", r#"%x = "toy.constant"() {value = 1.5} : () -> f64"#)?;
//! assert_eq!(
//!     module.display(&ir).to_string(),
//!     "module {\n  %0 = \"toy.constant\"() {value = 1.500000e+00 : f64} : () -> f64\n}\n"
//! );
//! # Ok::<(), unbraid_ir::Diagnostic>(())
//! ```

mod characters;
mod decode;
mod numbered;
mod read;
mod resources;
mod scoped;
mod signature;
mod write;

pub use self::decode::decode;
pub use self::read::{
    AffineOperands, Argument, Mark, OpParser, ParseOptions, Parser, Types, UnresolvedOperand,
    UnresolvedOperands, parse, parse_attribute, parse_type,
};
pub(crate) use self::resources::ForeignResources;
pub use self::signature::Signature;
pub use self::write::{OpDisplay, OpPrinter, Printer, RegionStyle};

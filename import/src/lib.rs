//! Loads dialects at run time, from a dump of their ODS records or from IRDL.
//!
//! A [`Loader`] gathers definitions, and any Rust that stands in for their C++. It adds the dialects to a registry,
//! where they behave like those of `dialect!`, or writes `dialect!` source for one.
//!
//! ```
//! use unbraid_import::Loader;
//! use unbraid_ir::{Context, DialectRegistry, Ir, text, verify};
//!
//! let definition = "irdl.dialect @bits {
//!     irdl.operation @not {
//!         %any = irdl.any
//!         irdl.operands(input: %any)
//!         irdl.results(output: %any)
//!     }
//! }";
//! let mut registry = DialectRegistry::new();
//! Loader::new().irdl("bits.irdl", definition)?.load(&mut registry)?;
//!
//! let mut ir = Ir::new(&Context::with_registry(registry));
//! let source = r#"%a = "test.source"() : () -> i1
//!                 %b = "bits.not"(%a) : (i1) -> i8"#;
//! let module = text::parse(&mut ir, "example", source)?;
//! assert!(verify(&ir, *module).is_err());
//! # Ok::<(), unbraid_ir::Diagnostic>(())
//! ```

#![forbid(unsafe_code)]

mod define;
mod directives;
mod hooks;
mod irdl;
mod loader;
mod ods;
mod source;

pub use self::hooks::Argument;
pub use self::loader::{Loaded, Loader};

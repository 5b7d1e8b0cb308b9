//! Dialect conversion with 1→N type mapping, on MLIR 22's text, in pure Rust.
//!
//! | To | Start at |
//! |---|---|
//! | Declare ops, types and attributes | [`dialect!`] |
//! | Read, print and verify IR | [`ir::text::parse`], [`ir::Op::display`], [`ir::verify`] |
//! | Build and edit IR | [`ir::Build`], [`value!`], [`ir::Edit`] |
//! | Say what each type becomes | [`typeconv::TypeConverter`], [`typeconv::OneToNTypeConverter`] |
//! | Lower one dialect to another | [`conversion::Conversion`] |
//! | Apply peephole patterns | [`rules!`], [`patterns::PatternSet`], [`patterns::GreedyDriver`] |
//!
//! The features `dialects`, `pipeline`, `passes`, `import`, `transforms`, `interpret`, `llvm-ir` and `cranelift` each
//! add the module of that name, and `cli` adds a reusable command line to `pipeline`. All but `cranelift` are on by
//! default.
//!
//! ```
//! use unbraid::ir::text;
//! use unbraid::prelude::*;
//!
//! let mut types = TypeConverter::identity();
//! types.add_conversion(|cx, ty| ty.as_tuple(cx).map(|fields| cx.convert_types(fields)).transpose());
//! let mut conversion = Conversion::new(types);
//! conversion.structural();
//!
//! let mut ir = Ir::new(&Context::with_registry(unbraid::dialects::registry()));
//! let module = text::parse(&mut ir, "input", "func.func private @f(tuple<i32, tuple<i8, f64>>)")?;
//! conversion.apply_full(&mut ir, module)?;
//! assert!(module.display(&ir).to_string().contains("@f(i32, i8, f64)"));
//! # Ok::<(), Diagnostic>(())
//! ```

#![forbid(unsafe_code)]

#[cfg(doctest)]
mod doc_tests;

pub use unbraid_conversion as conversion;
#[cfg(feature = "cranelift")]
pub use unbraid_cranelift as cranelift;
#[cfg(feature = "dialects")]
pub use unbraid_dialects as dialects;
#[cfg(feature = "import")]
pub use unbraid_import as import;
#[cfg(feature = "interpret")]
pub use unbraid_interpret as interpret;
pub use unbraid_ir as ir;
#[doc(inline)]
pub use unbraid_ir::{build, dialect, folded, value};
#[cfg(feature = "llvm-ir")]
pub use unbraid_llvm_ir as llvm_ir;
#[cfg(feature = "passes")]
pub use unbraid_passes as passes;
pub use unbraid_patterns as patterns;
#[doc(inline)]
pub use unbraid_patterns::rules;
#[cfg(feature = "pipeline")]
pub use unbraid_pipeline as pipeline;
#[cfg(feature = "transforms")]
pub use unbraid_transforms as transforms;
pub use unbraid_typeconv as typeconv;

/// The names that most programs need.
pub mod prelude {
    pub use crate::conversion::{Adaptor, Conversion, ConversionPatternRewriter, Legality};
    pub use crate::ir::{Attr, Block, Build, Builder, Context, DialectRegistry, Edit, InsertPoint, Ir, Op};
    pub use crate::ir::{Diagnostic, Region, Result, Type, Value};
    pub use crate::patterns::{GreedyDriver, PatternSet, Rewriter};
    pub use crate::typeconv::{OneToNTypeConverter, TypeConverter};
}

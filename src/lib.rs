//! Dialect conversion with 1→N type mapping.

#![forbid(unsafe_code)]

#[cfg(doctest)]
mod doc_tests;

pub use unbraid_conversion as conversion;
#[cfg(feature = "dialects")]
pub use unbraid_dialects as dialects;
pub use unbraid_ir as ir;
#[doc(inline)]
pub use unbraid_ir::dialect;
#[cfg(feature = "passes")]
pub use unbraid_passes as passes;
pub use unbraid_patterns as patterns;
#[cfg(feature = "pipeline")]
pub use unbraid_pipeline as pipeline;
pub use unbraid_typeconv as typeconv;

/// The names that most programs need.
pub mod prelude {
    pub use crate::conversion::{Adaptor, Conversion, ConversionPatternRewriter, Legality};
    pub use crate::ir::{Attr, Block, Build, Builder, Context, DialectRegistry, Edit, InsertPoint, Ir, Op};
    pub use crate::ir::{Diagnostic, Region, Result, Type, Value};
    pub use crate::patterns::{GreedyDriver, PatternSet, Rewriter};
    pub use crate::typeconv::{OneToNTypeConverter, TypeConverter};
}

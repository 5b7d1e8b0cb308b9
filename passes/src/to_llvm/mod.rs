//! Lowering to the LLVM dialect: its type converter, its patterns, and the passes made of them.
//!
//! A memref is a true 1→N value, which is packed into a struct only where it is returned, stored, or used
//! by an op that stays. Functions get the signatures that `mlir-opt` gives them, so code from the two links together.
//!
//! [`Lowering`] takes every shipped dialect, and your own, all the way. To put a conversion together yourself,
//! add rules to the [`type_converter`] and patterns
//! to the [`conversion`].
//!
//! ```
//! use unbraid_ir::{Context, Ir, text};
//! use unbraid_passes::to_llvm;
//!
//! let mut ir = Ir::new(&Context::with_registry(unbraid_dialects::registry()));
//! let module = text::parse(&mut ir, "f.mlir", "func.func private @f(memref<?xf32>) -> index")?;
//!
//! let mut conversion = to_llvm::conversion(to_llvm::type_converter());
//! to_llvm::populate_patterns(&mut conversion);
//! conversion.apply_full(&mut ir, module)?;
//!
//! let lowered = module.display(&ir).to_string();
//! assert!(lowered.contains("llvm.func @f(!llvm.ptr, !llvm.ptr, i64, i64, i64) -> i64"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod abi;
mod accesses;
mod arith;
mod c_interface;
mod casts;
mod cf;
mod complex;
mod descriptor;
mod elementwise;
mod emit;
mod func;
#[cfg(feature = "index")]
mod index;
mod lowering;
#[cfg(feature = "math")]
mod math;
mod memref;
mod options;
mod packing;
pub(crate) mod passes;
mod stack;
mod stages;
mod types;
#[cfg(feature = "vector")]
mod vector;
mod views;

use std::sync::Arc;

use unbraid_conversion::{Conversion, ConversionPatternRewriter, Folding, Materialization};
use unbraid_dialects::llvm;
use unbraid_ir::builtin::UnrealizedConversionCast;
use unbraid_typeconv::TypeConverter;

pub use self::arith::{populate_arith_patterns, populate_ub_patterns};
pub use self::cf::populate_cf_patterns;
pub use self::complex::{ComplexRange, populate_complex_patterns};
pub use self::descriptor::MemRefDescriptor;
pub use self::emit::call_external;
pub use self::func::populate_func_patterns;
#[cfg(feature = "index")]
pub use self::index::populate_index_patterns;
pub use self::lowering::Lowering;
#[cfg(feature = "math")]
pub use self::math::populate_math_patterns;
pub use self::memref::populate_memref_patterns;
use self::options::Options;
pub use self::packing::{load_pieces, store_pieces, stored_type};
pub use self::types::{type_converter, type_converter_for};
#[cfg(feature = "vector")]
pub use self::vector::populate_vector_patterns;

type Rewriter<'a> = ConversionPatternRewriter<'a>;

/// A conversion in which modules and the LLVM dialect are legal, ready for patterns.
///
/// Where lowered code meets an op that stays, it leaves a `builtin.unrealized_conversion_cast` as
/// `mlir-opt` does. It resolves such casts in its input, whichever of the two made them.
#[doc(alias = "LLVMConversionTarget")]
pub fn conversion(types: impl Into<Arc<TypeConverter>>) -> Conversion {
    let mut conversion = Conversion::new(types);
    conversion.folding(Folding::AfterPatterns).materialization(Materialization::HooksOrCasts);
    let types = Arc::clone(conversion.converter());
    conversion.legal_dialect::<llvm::Dialect>().require_legal_types::<llvm::Dialect>();
    conversion
        .legal_op_if::<UnrealizedConversionCast, _>(move |ir, op| !casts::is_resolvable(&types, ir, *op));
    conversion.pattern("resolve-cast", casts::resolve);
    conversion
}

/// Adds the patterns of `--convert-to-llvm`: those for func, cf, arith, ub, complex and memref, and for each
/// further dialect that leads straight to LLVM.
pub fn populate_patterns(conversion: &mut Conversion) {
    stages::CONVERSIONS.iter().for_each(|(_, add)| add(conversion, &Options::default()));
}

//! MLIR's core dialects, declared with [`dialect!`](unbraid_ir::dialect) on the public API alone.
//!
//! Each module is one dialect. An op's handle has MLIR's name without the `Op`, such as [`arith::AddI`],
//! and its custom syntax is the one that `mlir-opt` reads and prints.

#![forbid(unsafe_code)]

#[cfg(feature = "affine")]
pub mod affine;
pub mod arith;
#[cfg(feature = "bufferization")]
pub mod bufferization;
mod canonicalize;
pub mod cf;
mod checks;
pub mod complex;
pub mod func;
#[cfg(feature = "index")]
pub mod index;
#[cfg(any(feature = "affine", feature = "index"))]
mod index_attr;
#[cfg(feature = "linalg")]
pub mod linalg;
pub mod llvm;
#[cfg(feature = "math")]
pub mod math;
mod meaning;
pub mod memref;
#[cfg(feature = "transforms")]
mod middle_end;
pub mod scf;
pub mod shapes;
#[cfg(feature = "tensor")]
pub mod tensor;
pub mod tuple;
pub mod ub;
#[cfg(feature = "vector")]
pub mod vector;

use unbraid_ir::DialectRegistry;

/// A registry with every dialect of this crate.
///
/// ```
/// use unbraid_ir::{Context, Ir, text};
///
/// let mut ir = Ir::new(&Context::with_registry(unbraid_dialects::registry()));
/// let module = text::parse(&mut ir, "one.mlir", "%one = arith.constant 1 : i32")?;
/// assert!(module.display(&ir).to_string().contains("%c1_i32 = arith.constant 1 : i32"));
/// # Ok::<(), unbraid_ir::Diagnostic>(())
/// ```
pub fn registry() -> DialectRegistry {
    let mut registry = DialectRegistry::new();
    #[cfg(feature = "affine")]
    registry.add::<affine::Dialect>();
    registry.add::<arith::Dialect>();
    #[cfg(feature = "bufferization")]
    registry.add::<bufferization::Dialect>();
    registry.add::<cf::Dialect>();
    registry.add::<complex::Dialect>();
    registry.add::<func::Dialect>();
    #[cfg(feature = "index")]
    registry.add::<index::Dialect>();
    #[cfg(feature = "linalg")]
    registry.add::<linalg::Dialect>();
    registry.add::<llvm::Dialect>();
    #[cfg(feature = "math")]
    registry.add::<math::Dialect>();
    registry.add::<memref::Dialect>();
    registry.add::<scf::Dialect>();
    #[cfg(feature = "tensor")]
    registry.add::<tensor::Dialect>();
    registry.add::<tuple::Dialect>();
    registry.add::<ub::Dialect>();
    #[cfg(feature = "vector")]
    registry.add::<vector::Dialect>();
    registry
}

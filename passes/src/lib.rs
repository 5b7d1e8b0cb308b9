//! The conversions and clean-ups that ship with unbraid.
//!
//! Each pass is a [`PassInfo`] constant. [`registry`] holds them all.

#![forbid(unsafe_code)]

mod arith_expand;
pub mod c_abi;
mod canonicalize;
mod cse;
mod decompose;
mod expand_memref;
#[cfg(feature = "linalg")]
mod linalg_to_loops;
#[cfg(feature = "affine")]
mod lower_affine;
#[cfg(feature = "math")]
mod math;
#[cfg(feature = "transforms")]
mod middle_end;
mod reconcile;
mod scf_to_cf;
mod serialize;
mod strided;
mod strip_debuginfo;
pub mod to_llvm;
#[cfg(feature = "vector")]
mod vector;

use unbraid_pipeline::{PassInfo, PassRegistry};

pub use self::arith_expand::{ARITH_EXPAND, populate_arith_expand_patterns};
pub use self::c_abi::LOWER_C_ABI;
pub use self::canonicalize::CANONICALIZE;
pub use self::cse::CSE;
#[cfg(feature = "tensor")]
pub use self::decompose::tensors::{
    SCALARIZE_TENSORS, populate_scalarize_tensors_patterns, scalarize_tensor_types,
};
#[cfg(feature = "vector")]
pub use self::decompose::vectors::{UNROLL_VECTORS, populate_unroll_vectors_patterns, unroll_vector_types};
pub use self::decompose::{DECOMPOSE_STRUCTS, DECOMPOSE_TUPLES};
pub use self::expand_memref::{
    EXPAND_REALLOC, EXPAND_STRIDED_METADATA, MEMREF_EXPAND, populate_expand_strided_metadata_patterns,
};
#[cfg(feature = "linalg")]
pub use self::linalg_to_loops::{
    CONVERT_LINALG_TO_AFFINE_LOOPS, CONVERT_LINALG_TO_LOOPS, populate_linalg_to_affine_loops_patterns,
    populate_linalg_to_loops_patterns,
};
#[cfg(feature = "affine")]
pub use self::lower_affine::{LOWER_AFFINE, populate_lower_affine_patterns};
#[cfg(feature = "math")]
pub use self::math::{CONVERT_MATH_TO_LIBM, populate_math_to_libm_patterns};
#[cfg(feature = "transforms")]
pub use self::middle_end::{
    INLINE, LOOP_INVARIANT_CODE_MOTION, MEM2REG, OPTIMIZE, REMOVE_DEAD_VALUES, SCCP, SROA, SYMBOL_DCE,
    SYMBOL_PRIVATIZE,
};
pub use self::reconcile::RECONCILE_UNREALIZED_CASTS;
pub use self::scf_to_cf::{CONVERT_SCF_TO_CF, populate_scf_to_cf_patterns};
pub use self::serialize::{SCF_FORALL_TO_FOR, SCF_FORALL_TO_PARALLEL};
pub use self::strip_debuginfo::STRIP_DEBUGINFO;
pub use self::to_llvm::passes::*;
#[cfg(feature = "vector")]
pub use self::vector::CONVERT_VECTOR_TO_SCF;

const ALL: &[PassInfo] = &[
    // Clean-ups.
    CANONICALIZE,
    CSE,
    RECONCILE_UNREALIZED_CASTS,
    STRIP_DEBUGINFO,
    // The middle end.
    #[cfg(feature = "transforms")]
    OPTIMIZE,
    #[cfg(feature = "transforms")]
    INLINE,
    #[cfg(feature = "transforms")]
    SROA,
    #[cfg(feature = "transforms")]
    MEM2REG,
    #[cfg(feature = "transforms")]
    SCCP,
    #[cfg(feature = "transforms")]
    REMOVE_DEAD_VALUES,
    #[cfg(feature = "transforms")]
    LOOP_INVARIANT_CODE_MOTION,
    #[cfg(feature = "transforms")]
    SYMBOL_DCE,
    #[cfg(feature = "transforms")]
    SYMBOL_PRIVATIZE,
    // Splitting 1→N.
    DECOMPOSE_TUPLES,
    DECOMPOSE_STRUCTS,
    #[cfg(feature = "tensor")]
    SCALARIZE_TENSORS,
    #[cfg(feature = "vector")]
    UNROLL_VECTORS,
    // Lowering.
    LOWER_TO_LLVM,
    #[cfg(feature = "linalg")]
    CONVERT_LINALG_TO_LOOPS,
    #[cfg(feature = "linalg")]
    CONVERT_LINALG_TO_AFFINE_LOOPS,
    LOWER_C_ABI,
    LLVM_REQUEST_C_WRAPPERS,
    ARITH_EXPAND,
    #[cfg(feature = "affine")]
    LOWER_AFFINE,
    EXPAND_STRIDED_METADATA,
    EXPAND_REALLOC,
    MEMREF_EXPAND,
    SCF_FORALL_TO_FOR,
    SCF_FORALL_TO_PARALLEL,
    CONVERT_SCF_TO_CF,
    CONVERT_TO_LLVM,
    CONVERT_FUNC_TO_LLVM,
    CONVERT_CF_TO_LLVM,
    CONVERT_ARITH_TO_LLVM,
    CONVERT_UB_TO_LLVM,
    CONVERT_COMPLEX_TO_LLVM,
    #[cfg(feature = "index")]
    CONVERT_INDEX_TO_LLVM,
    #[cfg(feature = "math")]
    CONVERT_MATH_TO_LLVM,
    #[cfg(feature = "math")]
    CONVERT_MATH_TO_LIBM,
    #[cfg(feature = "vector")]
    CONVERT_VECTOR_TO_SCF,
    #[cfg(feature = "vector")]
    CONVERT_VECTOR_TO_LLVM,
    FINALIZE_MEMREF_TO_LLVM,
];

/// A registry of all shipped passes, to which you can add your own.
#[doc(alias = "registerAllPasses")]
pub fn registry() -> PassRegistry {
    let mut registry = PassRegistry::new();
    for &pass in ALL {
        registry.add(pass);
    }
    registry
}

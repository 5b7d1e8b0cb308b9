//! What each dialect brings to the lowering. A dialect joins with one row.

use unbraid_conversion::Conversion;
use unbraid_patterns::PatternSet;

use super::{Options, arith, cf, complex, func, memref};

/// Patterns that turn an op into simpler ones of the same types, such as loops. They run as one set until
/// none applies, so their order does not matter.
pub(super) const REWRITES: &[fn(&mut PatternSet)] = &[
    // Loop nests.
    #[cfg(feature = "linalg")]
    crate::populate_linalg_to_loops_patterns,
    // Numbers.
    crate::arith_expand::add_narrow_float_casts,
    #[cfg(feature = "math")]
    crate::math::add_expansions,
    // Buffers.
    memref::add_copy_expansion,
    |patterns| crate::expand_memref::add_realloc_expansion(patterns, true),
    #[cfg(feature = "affine")]
    crate::populate_lower_affine_patterns,
];

type AddPatterns = fn(&mut Conversion, &Options);

/// Patterns that lead to the LLVM dialect, under the name of the dialect that they lower.
pub(super) const CONVERSIONS: &[(&str, AddPatterns)] = &[
    ("func", func::add_patterns),
    ("cf", |conversion, _| cf::populate_cf_patterns(conversion)),
    ("arith", |conversion, _| arith::populate_arith_patterns(conversion)),
    ("ub", |conversion, _| arith::populate_ub_patterns(conversion)),
    ("complex", complex::add_patterns),
    #[cfg(feature = "index")]
    ("index", |conversion, _| super::index::populate_index_patterns(conversion)),
    #[cfg(feature = "math")]
    ("math", |conversion, _| super::math::populate_math_patterns(conversion)),
    #[cfg(feature = "vector")]
    ("vector", super::vector::add_patterns),
    ("memref", memref::add_patterns),
];

/// Adds the [`CONVERSIONS`] of one dialect.
pub(super) fn add_dialect(conversion: &mut Conversion, dialect: &str, options: &Options) {
    CONVERSIONS.iter().filter(|&&(name, _)| name == dialect).for_each(|(_, add)| add(conversion, options));
}

//! What ops on tensors and on memrefs have in common: slices, and reshapes that merge or split dimensions.
//!
//! The checks take sizes of any magnitude, and report a fault as an error of the op that they are given.

mod reshape;
mod slice;

use unbraid_ir::mixed::Mixed;
use unbraid_ir::{Build, Result, Type, Value};

pub use self::reshape::{
    Reassociation, collapsed_shape, compose_reassociation, reassociation, reassociation_attr,
    verify_output_shape, verify_reshape,
};
pub use self::slice::{Slice, SliceLike, check_rank_reduction, dropped_dimensions, verify_slice};
use crate::arith;

/// `index` as a value, for which a constant is built if need be.
#[doc(alias = "getValueOrCreateConstantIndexOp")]
pub fn value_of(b: &mut impl Build, index: Mixed) -> Result<Value> {
    match index {
        Mixed::Constant(number) => Ok(arith::Constant::index(b, number)?.result(b)),
        Mixed::Value(value) => Ok(value),
    }
}

/// The number of elements of `shape`, if every size is static and the product fits.
pub fn element_count(shape: &[i64]) -> Option<i64> {
    if shape.contains(&Type::DYNAMIC) {
        return None;
    }
    if shape.contains(&0) {
        Some(0)
    } else {
        shape.iter().try_fold(1_i64, |count, &size| count.checked_mul(size))
    }
}

/// `[4, ?]`, for a message.
pub(crate) fn spell(shape: &[i64]) -> String {
    let size = |&size: &i64| if size == Type::DYNAMIC { "?".to_owned() } else { size.to_string() };
    format!("[{}]", shape.iter().map(size).collect::<Vec<_>>().join(", "))
}

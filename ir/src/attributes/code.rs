//! Numbers that stand for small attributes of the kinds that builders ask for all the time: types, segment
//! sizes, positions and indices. No two attributes have the same code.

use std::num::NonZeroU32;

use crate::Type;

/// The code of an array is less than this.
const TYPE_TAG: u32 = 1 << 31;

const ITEM_BITS: u32 = 7;
const MOST_ITEMS: usize = 4;

/// What marks an index of `llvm.getelementptr` as an operand.
const DYNAMIC: i64 = i32::MIN as i64;

#[inline]
pub(super) fn of_type(ty: Type) -> Option<NonZeroU32> {
    NonZeroU32::new(TYPE_TAG | ty.index())
}

/// A leading one, a bit for the element type, then the items.
#[inline]
pub(super) fn of_dense_array(element: Type, values: &[i64]) -> Option<NonZeroU32> {
    const LAST: i64 = (1 << ITEM_BITS) - 1;
    let head = match element {
        _ if values.len() > MOST_ITEMS => return None,
        Type::I32 => 0b10,
        Type::I64 => 0b11,
        _ => return None,
    };
    let append = |code: u32, &value: &i64| match value {
        0..LAST => Some(code << ITEM_BITS | value as u32),
        DYNAMIC => Some(code << ITEM_BITS | LAST as u32),
        _ => None,
    };
    NonZeroU32::new(values.iter().try_fold(head, append)?)
}

//! Numbers that stand for small attributes of the kinds that builders ask for all the time: types, segment
//! sizes, positions and indices. No two attributes have the same code.

use std::num::NonZeroU32;

use crate::Type;

/// The code of an array is less than this.
const TYPE_TAG: u32 = 1 << 31;

const ITEM_BITS: u32 = 7;
const MOST_ITEMS: usize = 4;

#[inline]
pub(super) fn of_type(ty: Type) -> Option<NonZeroU32> {
    NonZeroU32::new(TYPE_TAG | ty.index())
}

/// A leading one, a bit for the element type, then the items.
#[inline]
pub(super) fn of_dense_array(element: Type, values: &[i64]) -> Option<NonZeroU32> {
    let head = match element {
        _ if values.len() > MOST_ITEMS => return None,
        Type::I32 => 0b10,
        Type::I64 => 0b11,
        _ => return None,
    };
    let append = |code: u32, &value: &i64| {
        u32::try_from(value).ok().filter(|item| item >> ITEM_BITS == 0).map(|item| code << ITEM_BITS | item)
    };
    NonZeroU32::new(values.iter().try_fold(head, append)?)
}

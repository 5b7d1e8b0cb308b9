//! Arrays whose items are all of one kind.

use std::marker::PhantomData;

use unbraid_ir::{AffineMap, Attr, AttrValue, Context};

use super::IteratorType;

/// The kind of an array attribute whose items are of the kind `A`. Its value is a `Vec` of theirs.
#[derive(Debug)]
pub struct List<A>(PhantomData<A>);

pub(super) type Integers = List<i64>;
pub(super) type Bools = List<bool>;
pub(super) type Maps = List<AffineMap>;
pub(super) type IteratorTypes = List<IteratorType>;

macro_rules! lists {
    ($($item:ty: $expected:literal,)*) => {$(
        impl AttrValue for List<$item> {
            type Value<'a> = Vec<<$item as AttrValue>::Value<'a>>;

            const EXPECTED: &'static str = $expected;

            fn from_attr(cx: &Context, attr: Attr) -> Option<Self::Value<'_>> {
                attr.as_array(cx)?.iter().map(|&item| <$item as AttrValue>::from_attr(cx, item)).collect()
            }

            fn to_attr(cx: &Context, items: Self::Value<'_>) -> Attr {
                let items: Vec<_> = items.into_iter().map(|item| <$item as AttrValue>::to_attr(cx, item)).collect();
                Attr::array(cx, &items)
            }
        }
    )*};
}

lists! {
    i64: "an array of integers of type `i64`",
    bool: "an array of `true` and `false`",
    AffineMap: "an array of affine maps",
    IteratorType: "an array of iterator types",
}

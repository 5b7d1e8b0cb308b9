//! What the dialect's types are in memory.

use unbraid_ir::Representation;
use unbraid_ir::interfaces::TypeLayout;

use super::{Array, Ptr, Struct};

pub(super) const POINTER: TypeLayout =
    TypeLayout::new(|cx, ty| Some(Representation::Pointer(ty.cast::<Ptr>(cx)?.address_space(cx))));

pub(super) const ARRAY: TypeLayout = TypeLayout::new(|cx, ty| {
    let array = ty.cast::<Array>(cx)?;
    Some(Representation::Array { element: array.element(cx), length: array.length(cx) })
});

pub(super) const STRUCT: TypeLayout = TypeLayout::new(|cx, ty| {
    let record = ty.cast::<Struct>(cx)?;
    Some(Representation::Struct { fields: record.fields(cx)?.to_vec(), packed: record.packed(cx) })
});

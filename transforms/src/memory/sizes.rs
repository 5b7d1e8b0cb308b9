//! The layouts of types, each worked out once.

use rustc_hash::FxHashMap;
use unbraid_ir::{Context, DataLayout, Representation, Type};

#[derive(Debug)]
pub(super) struct Shape {
    size: u64,
    /// The bytes that a store writes.
    pub(super) stored: u64,
    pub(super) representation: Representation,
    offsets: Vec<u64>,
}

/// A [`DataLayout`] that remembers its answers.
#[derive(Debug, Default)]
pub struct Sizes {
    layout: DataLayout,
    shapes: FxHashMap<Type, Option<Shape>>,
}

impl Sizes {
    /// Answers by `layout`.
    pub fn new(layout: DataLayout) -> Self {
        Self { layout, shapes: FxHashMap::default() }
    }

    /// The layout that it answers by.
    pub fn layout(&self) -> &DataLayout {
        &self.layout
    }

    pub(super) fn shape(&mut self, cx: &Context, ty: Type) -> Option<&Shape> {
        let layout = &self.layout;
        let measure = || {
            let (size, stored) = (layout.size(cx, ty)?, layout.store_size(cx, ty)?);
            let offsets = layout.field_offsets(cx, ty).unwrap_or_default();
            Some(Shape { size, stored, representation: ty.representation(cx)?, offsets })
        };
        self.shapes.entry(ty).or_insert_with(measure).as_ref()
    }

    /// The bytes from one element of an array of `ty` to the next.
    pub fn size(&mut self, cx: &Context, ty: Type) -> Option<i64> {
        self.shape(cx, ty)?.size.try_into().ok()
    }

    /// The offset and the type of a struct's field, or of an array's element, which may be out of bounds.
    pub fn part(&mut self, cx: &Context, ty: Type, index: i64) -> Option<(i64, Type)> {
        let shape = self.shape(cx, ty)?;
        match shape.representation {
            Representation::Struct { ref fields, .. } => {
                let index = usize::try_from(index).ok()?;
                Some((i64::try_from(*shape.offsets.get(index)?).ok()?, fields[index]))
            }
            Representation::Array { element, .. } => {
                Some((self.size(cx, element)?.checked_mul(index)?, element))
            }
            _ => None,
        }
    }

    /// Whether `ty` is no aggregate, and every bit that a store of it writes is part of the value.
    pub(super) fn is_dense(&mut self, cx: &Context, ty: Type) -> bool {
        let bits = ty.element_or_self(cx).bit_width(cx);
        self.shape(cx, ty).is_some_and(|shape| match shape.representation {
            Representation::Struct { .. } | Representation::Array { .. } => false,
            _ => bits.is_none_or(|bits| bits % 8 == 0),
        })
    }
}

//! Floats and dense elements. Elements that are all the same are always held as one, whatever the shape.

use crate::{Attr, AttrKind, Context, Int, Type, TypeKind};

/// How the elements of a [`AttrKind::DenseElements`] lie in its bytes.
#[derive(Clone, Copy)]
pub(crate) struct ElementLayout {
    /// An integer, index or float type.
    pub(crate) scalar: Type,
    pub(crate) width: u32,
    /// Whether an element is two scalars.
    pub(crate) complex: bool,
}

impl ElementLayout {
    /// The layout of `element`, unless it is no number, which makes its elements strings.
    pub(crate) fn of(cx: &Context, element: Type) -> Option<Self> {
        let scalar = if let TypeKind::Complex(part) = element.kind(cx) { part } else { element };
        let width = match scalar.kind(cx) {
            TypeKind::Integer { width, .. } => width,
            TypeKind::Float(kind) => kind.width(),
            TypeKind::Index => Type::INDEX_WIDTH,
            _ => return None,
        };
        Some(Self { scalar, width, complex: scalar != element })
    }

    pub(crate) fn scalar_bytes(self) -> usize {
        self.width.div_ceil(8).max(1) as usize
    }

    pub(crate) fn element_bytes(self) -> usize {
        self.scalar_bytes() << u8::from(self.complex)
    }

    /// Whether MLIR's hexadecimal form holds eight elements in a byte.
    pub(crate) fn packs_bits(self) -> bool {
        self.width == 1 && !self.complex
    }

    /// The bits of a scalar's last byte that belong to it. The others are zero.
    pub(crate) fn last_byte_mask(self) -> u8 {
        (0xFF_u32 >> (8 * self.scalar_bytes() as u32 - self.width)) as u8
    }

    /// Appends a scalar with the low bits of `value`.
    pub(crate) fn push(self, data: &mut Vec<u8>, value: &Int) {
        let (start, end) = (data.len(), data.len() + self.scalar_bytes());
        data.resize(end, 0);
        value.write_le_bytes(&mut data[start..]);
        data[end - 1] &= self.last_byte_mask();
    }

    fn push_element(self, cx: &Context, data: &mut Vec<u8>, element: Attr) {
        let alone = [element];
        let scalars = element.as_array(cx).unwrap_or(&alone);
        assert!(scalars.len() == 1 + usize::from(self.complex), "only a complex element is an array, of two");
        for scalar in scalars {
            match scalar.kind(cx) {
                AttrKind::Integer { ty, value } if ty == self.scalar => self.push(data, &value),
                AttrKind::Float { ty, bits } if ty == self.scalar => self.push(data, &bits.into()),
                _ => panic!("`{}` is no element of type `{}`", scalar.display(cx), self.scalar.display(cx)),
            }
        }
    }

    fn element(self, cx: &Context, bytes: &[u8]) -> Attr {
        let scalar = |bytes| match (Int::from_le_bytes(bytes), self.scalar.as_float(cx)) {
            (bits, Some(_)) => {
                Attr::new(cx, AttrKind::Float { ty: self.scalar, bits: bits.to().unwrap_or(0) })
            }
            (value, None) => Attr::integer(cx, self.scalar, value),
        };
        let (real, imaginary) = bytes.split_at(self.scalar_bytes());
        if self.complex { Attr::array(cx, &[scalar(real), scalar(imaginary)]) } else { scalar(real) }
    }
}

/// The number of elements of a static shape. It saturates.
pub(crate) fn element_count(shape: &[i64]) -> usize {
    shape.iter().fold(1, |count, &size| count.saturating_mul(usize::try_from(size).unwrap_or(usize::MAX)))
}

/// The first `size` items if all runs of that size are the same, and otherwise all items.
pub(super) fn collapse<T: PartialEq>(items: &[T], size: usize) -> &[T] {
    match items.split_at_checked(size) {
        Some((first, rest)) if rest == &items[..rest.len()] => first,
        _ => items,
    }
}

/// Floats and dense elements.
impl Attr {
    /// `value`, rounded to the float type `ty`.
    ///
    /// # Panics
    /// If `ty` is not a float type.
    pub fn float(cx: &Context, ty: Type, value: f64) -> Self {
        let kind = ty.as_float(cx).expect("a float attribute needs a float type");
        Self::new(cx, AttrKind::Float { ty, bits: kind.bits_from_f64(value) })
    }

    /// The value of a float, rounded if its format is wider than `f64`.
    pub fn as_f64(self, cx: &Context) -> Option<f64> {
        let AttrKind::Float { ty, bits } = self.kind(cx) else { return None };
        Some(ty.as_float(cx)?.bits_to_f64(bits))
    }

    /// `dense<element> : ty`. It takes the same room for any shape.
    ///
    /// # Panics
    /// As [`dense`](Self::dense) does.
    #[doc(alias = "SplatElementsAttr")]
    pub fn splat(cx: &Context, ty: Type, element: Attr) -> Self {
        Self::dense(cx, ty, &[element])
    }

    /// `dense<[elements]> : ty`, in row-major order. An element is an integer or a float, an array of two
    /// for a complex number, and a string for any other type.
    ///
    /// ```
    /// use unbraid_ir::{Attr, Context, Type};
    ///
    /// let cx = Context::new();
    /// let halves = [0.5, 1.5].map(|value| Attr::float(&cx, Type::F32, value));
    /// let dense = Attr::dense(&cx, Type::vector(&cx, &[2], Type::F32), &halves);
    /// assert_eq!(dense.display(&cx).to_string(), "dense<[5.000000e-01, 1.500000e+00]> : vector<2xf32>");
    /// assert!(dense.elements(&cx).unwrap().eq(halves));
    /// ```
    ///
    /// # Panics
    /// If `ty` has no static shape, or the elements are not of its element type, or are neither one nor
    /// as many as it has.
    #[doc(alias = "DenseElementsAttr")]
    pub fn dense(cx: &Context, ty: Type, elements: &[Attr]) -> Self {
        let shape = ty.shape(cx).filter(|shape| !shape.contains(&Type::DYNAMIC));
        let (shape, element) = shape.zip(ty.element(cx)).expect("dense elements need a static shape");
        let (count, given) = (element_count(shape), elements.len());
        assert!(given == 1 || given == count, "{given} elements given for a shape of {count}");
        let Some(layout) = ElementLayout::of(cx, element) else {
            return Self::new(cx, AttrKind::DenseStrings { ty, values: elements });
        };
        let mut data = Vec::with_capacity(given * layout.element_bytes());
        elements.iter().for_each(|&element| layout.push_element(cx, &mut data, element));
        Self::new(cx, AttrKind::DenseElements { ty, data: &data })
    }

    /// The one value of dense elements that are all the same.
    pub fn as_splat(self, cx: &Context) -> Option<Attr> {
        let (held, element) = self.held_elements(cx)?;
        (held == 1).then(|| element(0))
    }

    /// Dense elements, one by one. A splat may stand for more than fit in memory.
    pub fn elements(self, cx: &Context) -> Option<impl ExactSizeIterator<Item = Attr> + Clone + use<'_>> {
        let (held, element) = self.held_elements(cx)?;
        let count = if held == 1 { element_count(self.ty(cx)?.shape(cx)?) } else { held };
        Some((0..count).map(move |position| element(position % held)))
    }

    /// The dense element at `position` in row-major order, in constant time.
    pub fn element_at(self, cx: &Context, position: usize) -> Option<Attr> {
        let (held, element) = self.held_elements(cx)?;
        let count = if held == 1 { element_count(self.ty(cx)?.shape(cx)?) } else { held };
        (position < count).then(|| element(position % held))
    }

    /// The number of elements that are stored, and the way to get one.
    fn held_elements(self, cx: &Context) -> Option<(usize, impl Fn(usize) -> Attr + Clone + use<'_>)> {
        let (layout, data, strings): (_, &[u8], &[Attr]) = match self.kind(cx) {
            AttrKind::DenseElements { ty, data } => {
                (Some(ElementLayout::of(cx, ty.element(cx)?)?), data, &[])
            }
            AttrKind::DenseStrings { values, .. } => (None, &[], values),
            _ => return None,
        };
        let size = layout.map_or(1, ElementLayout::element_bytes);
        let element = move |position: usize| match layout {
            Some(layout) => layout.element(cx, &data[position * size..][..size]),
            None => strings[position],
        };
        Some((data.len() / size + strings.len(), element))
    }
}

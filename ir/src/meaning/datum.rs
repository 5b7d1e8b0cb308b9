//! The contents of a value. Unlike an attribute, a datum is not interned, so a run leaves the context as it was.

use std::sync::Arc;

use crate::{Attr, AttrKind, Context, Int, Representation, Signedness, Type, TypeKind};

/// The most copies that are made of the one element of a splat of complex numbers.
const MAX_EXPANDED: usize = 1 << 16;

/// What a value holds. Its type is known from the value.
///
/// ```
/// use unbraid_ir::{Attr, Context, Datum, Type};
///
/// let cx = Context::new();
/// let pair = Datum::parts([Datum::from(3), Datum::from(4)]);
/// let dense = pair.to_attr(&cx, Type::vector(&cx, &[2], Type::I8)).unwrap();
/// assert_eq!(dense.display(&cx).to_string(), "dense<[3, 4]> : vector<2xi8>");
/// assert_eq!(Datum::from_attr(&cx, dense), pair);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Datum {
    /// An integer, read as signed unless its type is unsigned, so `true` is -1. Also an address.
    Int(Int),
    /// A float, as the bits of its format.
    Float(u128),
    /// The result of a broken promise. It taints what is computed from it, and acting on it is undefined.
    Poison,
    /// The fields of an aggregate, or the elements of a vector or a tensor in row-major order.
    Parts(Arc<[Datum]>),
    /// Any other constant, such as a string or the name of a function.
    Attr(Attr),
}

impl Datum {
    /// An aggregate of `parts`.
    pub fn parts(parts: impl IntoIterator<Item = Datum>) -> Self {
        Self::Parts(parts.into_iter().collect())
    }

    /// The datum that the constant `attr` stands for. A splat of numbers is its one element.
    pub fn from_attr(cx: &Context, attr: Attr) -> Self {
        let all =
            |items: &mut dyn Iterator<Item = Attr>| Self::parts(items.map(|it| Self::from_attr(cx, it)));
        let is_number = |it: &Attr| matches!(it.kind(cx), AttrKind::Integer { .. } | AttrKind::Float { .. });
        match attr.kind(cx) {
            AttrKind::Integer { value, .. } => Self::Int(value),
            AttrKind::Float { bits, .. } => Self::Float(bits),
            AttrKind::Array(items) if items.iter().all(is_number) => all(&mut items.iter().copied()),
            AttrKind::DenseElements { .. } => match (attr.as_splat(cx), attr.elements(cx)) {
                (Some(element), _) if is_number(&element) => Self::from_attr(cx, element),
                (splat, Some(mut each)) if splat.is_none() || each.len() <= MAX_EXPANDED => all(&mut each),
                _ => Self::Attr(attr),
            },
            _ => Self::Attr(attr),
        }
    }

    /// The constant of type `ty` that stands for this datum. There is none if any part is poison. An aggregate
    /// that is no vector or tensor is an array.
    pub fn to_attr(&self, cx: &Context, ty: Type) -> Option<Attr> {
        match (self, ty.kind(cx)) {
            (Self::Attr(attr), _) => Some(*attr),
            (Self::Int(value), TypeKind::Integer { .. } | TypeKind::Index) => {
                Some(Attr::integer(cx, ty, value.clone()))
            }
            (&Self::Float(bits), TypeKind::Float(_)) => Some(Attr::new(cx, AttrKind::Float { ty, bits })),
            (_, TypeKind::Vector { element, .. } | TypeKind::Tensor { element, .. }) => {
                self.to_dense(cx, ty, element)
            }
            (Self::Parts(parts), _) => {
                let layout = ty.representation(cx)?;
                let part = |(index, part): (usize, &Self)| part.to_attr(cx, layout.part(index)?);
                Some(Attr::array(cx, &parts.iter().enumerate().map(part).collect::<Option<Vec<_>>>()?))
            }
            _ => None,
        }
    }

    fn to_dense(&self, cx: &Context, ty: Type, element: Type) -> Option<Attr> {
        let shape = ty.shape(cx).filter(|shape| !shape.contains(&Type::DYNAMIC))?;
        let each = match self {
            Self::Parts(parts) if parts.len() == crate::attributes::elements::element_count(shape) => parts,
            Self::Int(_) | Self::Float(_) => std::slice::from_ref(self),
            _ => return None,
        };
        crate::attributes::elements::ElementLayout::of(cx, element)?;
        let number = |part: &Self| part.to_attr(cx, element).filter(|_| !matches!(part, Self::Attr(_)));
        Some(Attr::dense(cx, ty, &each.iter().map(number).collect::<Option<Vec<_>>>()?))
    }

    /// The field or element at `index`. A number or poison stands for each of its own parts.
    ///
    /// # Panics
    /// If it has parts, but not that many.
    #[inline]
    pub fn part(&self, index: usize) -> &Self {
        if let Self::Parts(parts) = self { &parts[index] } else { self }
    }

    /// This aggregate of `count` parts, with `part` at `index`.
    pub fn with_part(&self, count: usize, index: usize, part: Self) -> Self {
        Self::parts((0..count).map(|at| if at == index { part.clone() } else { self.part(at).clone() }))
    }

    /// The integer, if it is one.
    #[inline]
    pub fn as_int(&self) -> Option<&Int> {
        if let Self::Int(value) = self { Some(value) } else { None }
    }

    /// This number, vector or tensor with each integer wrapped to `ty` or its element type.
    pub fn wrapped(self, cx: &Context, ty: Type) -> Self {
        match (self, ty.kind(cx)) {
            (Self::Int(value), TypeKind::Integer { width, signedness: Signedness::Unsigned }) => {
                Self::Int(value.wrap_unsigned(width))
            }
            (Self::Int(value), TypeKind::Integer { width, .. }) => Self::Int(value.wrap_signed(width)),
            (Self::Int(value), TypeKind::Index) => Self::Int(value.wrap_signed(Type::INDEX_WIDTH)),
            (one @ Self::Int(_), TypeKind::Vector { element, .. } | TypeKind::Tensor { element, .. }) => {
                one.wrapped(cx, element)
            }
            (Self::Parts(parts), TypeKind::Vector { element, .. } | TypeKind::Tensor { element, .. }) => {
                Self::parts(parts.iter().map(|part| part.clone().wrapped(cx, element)))
            }
            (Self::Int(value), _) if matches!(ty.representation(cx), Some(Representation::Pointer(_))) => {
                Self::Int(value.wrap_signed(u64::BITS))
            }
            (other, _) => other,
        }
    }
}

impl From<Int> for Datum {
    #[inline]
    fn from(value: Int) -> Self {
        Self::Int(value)
    }
}

impl From<i64> for Datum {
    #[inline]
    fn from(value: i64) -> Self {
        Self::Int(value.into())
    }
}

impl From<i32> for Datum {
    #[inline]
    fn from(value: i32) -> Self {
        Self::Int(value.into())
    }
}

impl From<bool> for Datum {
    #[inline]
    fn from(value: bool) -> Self {
        Self::Int((-i64::from(value)).into())
    }
}

impl From<f64> for Datum {
    fn from(value: f64) -> Self {
        Self::Float(value.to_bits().into())
    }
}

impl From<f32> for Datum {
    fn from(value: f32) -> Self {
        Self::Float(value.to_bits().into())
    }
}

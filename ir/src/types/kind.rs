//! The structure of a type: a borrowed view to build and inspect with, and its owned twin in the context.

use crate::{Attr, FloatKind, Opaque, ParametricName, Part, Type};

/// What a [`Type`] is made of. [`Type::kind`] returns it, and [`Type::new`] takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum TypeKind<'a> {
    /// `i32`, `si8`, `ui1`.
    Integer { width: u32, signedness: Signedness },
    /// `index`.
    Index,
    /// `f32`, `bf16`, `f8E5M2` and the rest.
    Float(FloatKind),
    /// `none`.
    None,
    /// `complex<element>`.
    Complex(Type),
    /// `tuple<fields>`.
    Tuple(&'a [Type]),
    /// `(inputs) -> results`.
    Function { inputs: &'a [Type], results: &'a [Type] },
    /// `vector<2x[4]xelement>`. `scalable` has a flag for each dimension.
    Vector { shape: &'a [i64], scalable: &'a [bool], element: Type },
    /// `tensor<?x4xelement, encoding>`. `shape` is `None` if unranked, and may hold [`Type::DYNAMIC`].
    Tensor { shape: Option<&'a [i64]>, element: Type, encoding: Option<Attr> },
    /// `memref<?x4xelement, layout, memory_space>`. The identity layout and the default space are `None`.
    MemRef { shape: Option<&'a [i64]>, element: Type, layout: Option<Attr>, memory_space: Option<Attr> },
    /// A type declared with [`dialect!`](crate::dialect). An absent optional parameter is `None`.
    Dialect { name: ParametricName, parameters: &'a [Option<Attr>] },
    /// A type that no registered dialect declares.
    Opaque(&'a Opaque),
}

/// How an integer type reads its top bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    /// `i32`: each op decides.
    Signless,
    /// `si32`.
    Signed,
    /// `ui32`.
    Unsigned,
}

pub(crate) enum StoredType {
    Plain(TypeKind<'static>),
    Tuple(Box<[Type]>),
    Function(Box<[Type]>, Box<[Type]>),
    Vector(Box<[i64]>, Box<[bool]>, Type),
    Tensor(Option<Box<[i64]>>, Type, Option<Attr>),
    MemRef(Option<Box<[i64]>>, Type, Option<Attr>, Option<Attr>),
    Dialect(ParametricName, Box<[Option<Attr>]>),
    Opaque(Opaque),
}

impl StoredType {
    pub(super) fn new(kind: TypeKind<'_>) -> Self {
        match kind {
            TypeKind::Integer { width, signedness } => Self::Plain(TypeKind::Integer { width, signedness }),
            TypeKind::Index => Self::Plain(TypeKind::Index),
            TypeKind::Float(kind) => Self::Plain(TypeKind::Float(kind)),
            TypeKind::None => Self::Plain(TypeKind::None),
            TypeKind::Complex(element) => Self::Plain(TypeKind::Complex(element)),
            TypeKind::Tuple(fields) => Self::Tuple(fields.into()),
            TypeKind::Function { inputs, results } => Self::Function(inputs.into(), results.into()),
            TypeKind::Vector { shape, scalable, element } => {
                Self::Vector(shape.into(), scalable.into(), element)
            }
            TypeKind::Tensor { shape, element, encoding } => {
                Self::Tensor(shape.map(Box::from), element, encoding)
            }
            TypeKind::MemRef { shape, element, layout, memory_space } => {
                Self::MemRef(shape.map(Box::from), element, layout, memory_space)
            }
            TypeKind::Dialect { name, parameters } => Self::Dialect(name, parameters.into()),
            TypeKind::Opaque(opaque) => Self::Opaque(opaque.clone()),
        }
    }

    #[inline]
    pub(super) fn kind(&self) -> TypeKind<'_> {
        match *self {
            Self::Plain(kind) => kind,
            Self::Tuple(ref fields) => TypeKind::Tuple(fields),
            Self::Function(ref inputs, ref results) => TypeKind::Function { inputs, results },
            Self::Vector(ref shape, ref scalable, element) => TypeKind::Vector { shape, scalable, element },
            Self::Tensor(ref shape, element, encoding) => {
                TypeKind::Tensor { shape: shape.as_deref(), element, encoding }
            }
            Self::MemRef(ref shape, element, layout, memory_space) => {
                TypeKind::MemRef { shape: shape.as_deref(), element, layout, memory_space }
            }
            Self::Dialect(name, ref parameters) => TypeKind::Dialect { name, parameters },
            Self::Opaque(ref opaque) => TypeKind::Opaque(opaque),
        }
    }
}

impl TypeKind<'_> {
    /// Calls `visit` with each type and attribute directly inside, in written order.
    pub fn for_each_part(self, mut visit: impl FnMut(Part)) {
        let (types, more_types, attrs): (&[Type], &[Type], &[Option<Attr>]) = match self {
            Self::Integer { .. } | Self::Index | Self::Float(_) | Self::None => return,
            Self::Complex(element) | Self::Vector { element, .. } => (&[element], &[], &[]),
            Self::Tuple(fields) => (fields, &[], &[]),
            Self::Function { inputs, results } => (inputs, results, &[]),
            Self::Tensor { element, encoding, .. } => (&[element], &[], &[encoding]),
            Self::MemRef { element, layout, memory_space, .. } => (&[element], &[], &[layout, memory_space]),
            Self::Dialect { parameters, .. } => (&[], &[], parameters),
            Self::Opaque(opaque) => return opaque.for_each_part(visit),
        };
        types.iter().chain(more_types).for_each(|&ty| visit(Part::Type(ty)));
        attrs.iter().flatten().for_each(|&attr| visit(Part::Attr(attr)));
    }

    /// Whether it has an alias, or needs one defined, however small it is.
    pub(crate) fn wants_alias(self) -> bool {
        match self {
            Self::Tuple(fields) => fields.len() > 16,
            Self::Dialect { name, .. } => name.def().alias.is_some(),
            Self::Opaque(opaque) => !opaque.mentions.is_empty(),
            _ => false,
        }
    }

    /// The bytes of its own text that are in no part.
    pub(super) fn own_bytes(self) -> usize {
        match self {
            Self::Vector { shape, .. }
            | Self::Tensor { shape: Some(shape), .. }
            | Self::MemRef { shape: Some(shape), .. } => 4 * shape.len(),
            Self::Opaque(opaque) => opaque.text().len(),
            _ => 0,
        }
    }
}

//! The structure of an attribute: a borrowed view to build and inspect with, and its owned twin in the context.

use crate::{Affine, Attr, Context, Int, LocationKind, Opaque, ParametricName, Part, Type};

/// What an [`Attr`] is made of. [`Attr::kind`] returns it, and [`Attr::new`] takes it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum AttrKind<'a> {
    /// `unit`.
    Unit,
    /// `7 : i32`, `true`. The value is read as signed unless the type is unsigned, so `true` is -1.
    Integer { ty: Type, value: Int },
    /// `1.5 : f32`, as the bits of its format.
    Float { ty: Type, bits: u128 },
    /// `"text"`, which need not be UTF-8, with its optional `: type`.
    String { bytes: &'a [u8], ty: Option<Type> },
    /// A type used as an attribute.
    Type(Type),
    /// `[a, b]`.
    Array(&'a [Attr]),
    /// `{a = 1, b}`, sorted by name, each name once.
    Dictionary(&'a [NamedAttr]),
    /// `@root::@nested`. Each name is a string.
    SymbolRef { root: Attr, nested: &'a [Attr] },
    /// `array<i32: 1, 2>`. An integer is sign-extended, and a float is the bits of its format. An element
    /// wider than 64 bits takes several values, the least significant first.
    DenseArray { element: Type, values: &'a [i64] },
    /// `dense<[1, 2]> : ty`, made by [`Attr::dense`]. Each number takes whole bytes, the least significant
    /// first. Elements that are all the same are held as one.
    DenseElements { ty: Type, data: &'a [u8] },
    /// `dense<["a", "b"]> : ty`. Elements that are all the same are held as one.
    DenseStrings { ty: Type, values: &'a [Attr] },
    /// `sparse<indices, values> : ty`, both of which are dense elements.
    SparseElements { ty: Type, indices: Attr, values: Attr },
    /// `dense_resource<key> : ty`. `key` is a string, and so is `blob`, if the file had one for the key:
    /// four bytes of alignment, then the data.
    DenseResource { ty: Type, key: Attr, blob: Option<Attr> },
    /// `affine_map<(d0)[s0] -> (d0 + s0)>`.
    AffineMap(&'a Affine),
    /// `affine_set<(d0) : (d0 >= 0)>`.
    IntegerSet(&'a Affine),
    /// `strided<[4, 1], offset: ?>`, where `?` is [`Type::DYNAMIC`].
    Strided { offset: i64, strides: &'a [i64] },
    /// `distinct[id]<referenced>`, made by [`Attr::distinct`].
    Distinct { id: u32, referenced: Attr },
    /// `loc(...)`.
    Location(&'a LocationKind),
    /// An attribute declared with [`dialect!`](crate::dialect). An absent optional parameter is `None`.
    Dialect { name: ParametricName, parameters: &'a [Option<Attr>] },
    /// An attribute that no registered dialect declares, with its optional `: type`.
    Opaque { body: &'a Opaque, ty: Option<Type> },
}

/// An entry of a dictionary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NamedAttr {
    /// A string.
    pub name: Attr,
    /// What the name stands for.
    pub value: Attr,
}

pub(crate) enum StoredAttr {
    Plain(AttrKind<'static>),
    String(Box<[u8]>, Option<Type>),
    /// The items, and the same as types if all of them are types.
    Array(Box<[Attr]>, Option<Box<[Type]>>),
    Dictionary(Box<[NamedAttr]>),
    SymbolRef(Attr, Box<[Attr]>),
    DenseArray(Type, Box<[i64]>),
    DenseElements(Type, Box<[u8]>),
    DenseStrings(Type, Box<[Attr]>),
    AffineMap(Affine),
    IntegerSet(Affine),
    Strided(i64, Box<[i64]>),
    Location(LocationKind),
    Dialect(ParametricName, Box<[Option<Attr>]>),
    Opaque(Opaque, Option<Type>),
}

impl StoredAttr {
    pub(super) fn new(cx: &Context, kind: &AttrKind<'_>) -> Self {
        match *kind {
            AttrKind::Unit => Self::Plain(AttrKind::Unit),
            AttrKind::Integer { ty, ref value } => {
                Self::Plain(AttrKind::Integer { ty, value: value.clone() })
            }
            AttrKind::Float { ty, bits } => Self::Plain(AttrKind::Float { ty, bits }),
            AttrKind::Type(ty) => Self::Plain(AttrKind::Type(ty)),
            AttrKind::Distinct { id, referenced } => Self::Plain(AttrKind::Distinct { id, referenced }),
            AttrKind::String { bytes, ty } => Self::String(bytes.into(), ty),
            AttrKind::Array(items) => {
                Self::Array(items.into(), items.iter().map(|item| item.as_type(cx)).collect())
            }
            AttrKind::DenseElements { ty, data } => Self::DenseElements(ty, data.into()),
            AttrKind::DenseStrings { ty, values } => Self::DenseStrings(ty, values.into()),
            AttrKind::SparseElements { ty, indices, values } => {
                Self::Plain(AttrKind::SparseElements { ty, indices, values })
            }
            AttrKind::DenseResource { ty, key, blob } => {
                Self::Plain(AttrKind::DenseResource { ty, key, blob })
            }
            AttrKind::AffineMap(map) => Self::AffineMap(map.clone()),
            AttrKind::IntegerSet(set) => Self::IntegerSet(set.clone()),
            AttrKind::Dictionary(entries) => Self::Dictionary(entries.into()),
            AttrKind::SymbolRef { root, nested } => Self::SymbolRef(root, nested.into()),
            AttrKind::DenseArray { element, values } => Self::DenseArray(element, values.into()),
            AttrKind::Strided { offset, strides } => Self::Strided(offset, strides.into()),
            AttrKind::Location(location) => Self::Location(location.clone()),
            AttrKind::Dialect { name, parameters } => Self::Dialect(name, parameters.into()),
            AttrKind::Opaque { body, ty } => Self::Opaque(body.clone(), ty),
        }
    }

    #[inline]
    pub(super) fn kind(&self) -> AttrKind<'_> {
        match *self {
            Self::Plain(ref kind) => kind.clone(),
            Self::String(ref bytes, ty) => AttrKind::String { bytes, ty },
            Self::Array(ref items, _) => AttrKind::Array(items),
            Self::DenseElements(ty, ref data) => AttrKind::DenseElements { ty, data },
            Self::DenseStrings(ty, ref values) => AttrKind::DenseStrings { ty, values },
            Self::AffineMap(ref map) => AttrKind::AffineMap(map),
            Self::IntegerSet(ref set) => AttrKind::IntegerSet(set),
            Self::Dictionary(ref entries) => AttrKind::Dictionary(entries),
            Self::SymbolRef(root, ref nested) => AttrKind::SymbolRef { root, nested },
            Self::DenseArray(element, ref values) => AttrKind::DenseArray { element, values },
            Self::Strided(offset, ref strides) => AttrKind::Strided { offset, strides },
            Self::Location(ref location) => AttrKind::Location(location),
            Self::Dialect(name, ref parameters) => AttrKind::Dialect { name, parameters },
            Self::Opaque(ref body, ty) => AttrKind::Opaque { body, ty },
        }
    }
}

impl AttrKind<'_> {
    /// Calls `visit` with each type and attribute directly inside, in written order.
    pub fn for_each_part(&self, mut visit: impl FnMut(Part)) {
        match *self {
            Self::Unit | Self::Strided { .. } | Self::AffineMap(_) | Self::IntegerSet(_) => {}
            Self::Integer { ty, .. }
            | Self::Float { ty, .. }
            | Self::Type(ty)
            | Self::DenseElements { ty, .. }
            | Self::DenseArray { element: ty, .. } => {
                visit(Part::Type(ty));
            }
            Self::DenseStrings { ty, values } => {
                values.iter().copied().map(Part::Attr).chain([Part::Type(ty)]).for_each(visit);
            }
            Self::SparseElements { ty, indices, values } => {
                [Part::Attr(indices), Part::Attr(values), Part::Type(ty)].into_iter().for_each(visit);
            }
            Self::DenseResource { ty, key, .. } => {
                [Part::Attr(key), Part::Type(ty)].into_iter().for_each(visit)
            }
            Self::String { ty, .. } => ty.into_iter().map(Part::Type).for_each(visit),
            Self::Array(items) => items.iter().copied().map(Part::Attr).for_each(visit),
            Self::Dictionary(entries) => {
                entries.iter().flat_map(|entry| [entry.name, entry.value]).map(Part::Attr).for_each(visit);
            }
            Self::SymbolRef { root, nested } => {
                [root].iter().chain(nested).copied().map(Part::Attr).for_each(visit)
            }
            Self::Distinct { referenced, .. } => visit(Part::Attr(referenced)),
            Self::Location(location) => location.for_each_part(visit),
            Self::Dialect { parameters, .. } => {
                parameters.iter().flatten().copied().map(Part::Attr).for_each(visit)
            }
            Self::Opaque { body, ty } => {
                body.for_each_part(&mut visit);
                ty.into_iter().map(Part::Type).for_each(visit);
            }
        }
    }

    /// Whether it has an alias, or needs one defined, however small it is.
    pub(crate) fn wants_alias(&self) -> bool {
        match self {
            Self::AffineMap(_) | Self::IntegerSet(_) | Self::Location(_) => true,
            Self::Distinct { referenced, .. } => *referenced != Attr::UNIT,
            Self::Dialect { name, .. } => name.def().alias.is_some(),
            Self::Opaque { body, .. } => !body.mentions.is_empty(),
            _ => false,
        }
    }

    /// The bytes of its own text that are in no part.
    pub(super) fn own_bytes(&self) -> usize {
        match self {
            Self::Integer { value, .. } => value.signed_width() as usize / 3,
            Self::String { bytes, .. } => bytes.len(),
            Self::DenseElements { data, .. } => 2 * data.len(),
            Self::AffineMap(affine) | Self::IntegerSet(affine) => affine.bytes(),
            Self::DenseArray { values, .. } | Self::Strided { strides: values, .. } => 4 * values.len(),
            Self::Opaque { body, .. } => body.text().len(),
            _ => 0,
        }
    }
}

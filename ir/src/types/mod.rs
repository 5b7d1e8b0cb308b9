//! Types. They are interned, so equal types are the same four bytes.

mod kind;
mod measures;
pub(crate) mod recursive;

use std::fmt;
use std::num::NonZeroU32;

use crate::context::{Extent, Interned};
use crate::{Attr, Context, FloatKind, TypedType};

pub(crate) use self::kind::StoredType;
pub use self::kind::{Signedness, TypeKind};

/// A type, interned in a [`Context`]. The common ones are constants, the same in every context.
///
/// ```
/// use unbraid_ir::{Context, Type};
///
/// let cx = Context::new();
/// let pair = Type::tuple(&cx, &[Type::I32, Type::integer(&cx, 7)]);
/// assert_eq!(pair.as_tuple(&cx).unwrap()[1].integer_width(&cx), Some(7));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(NonZeroU32);

const fn signless(width: u32) -> TypeKind<'static> {
    TypeKind::Integer { width, signedness: Signedness::Signless }
}

macro_rules! constants {
    ($($id:literal $name:ident $spelling:literal $kind:expr;)*) => {
        const CONSTANTS: &[(&str, TypeKind<'static>)] = &[$(($spelling, $kind)),*];

        impl Type {$(
            #[doc = concat!("`", $spelling, "`.")]
            pub const $name: Self = Self::from_id($id);
        )*}
    };
}

// The first seven are the types of integers that an `Attr` holds inline.
constants! {
    1 I1 "i1" signless(1);
    2 I8 "i8" signless(8);
    3 I16 "i16" signless(16);
    4 I32 "i32" signless(32);
    5 I64 "i64" signless(64);
    6 I128 "i128" signless(128);
    7 INDEX "index" TypeKind::Index;
    8 F16 "f16" TypeKind::Float(FloatKind::F16);
    9 BF16 "bf16" TypeKind::Float(FloatKind::BF16);
    10 F32 "f32" TypeKind::Float(FloatKind::F32);
    11 F64 "f64" TypeKind::Float(FloatKind::F64);
    12 NONE "none" TypeKind::None;
}

impl Type {
    /// The size of a dimension, or a stride or offset, that is written `?`.
    pub const DYNAMIC: i64 = i64::MIN;

    /// The width at which constants of type `index` are held.
    pub const INDEX_WIDTH: u32 = 64;

    #[inline]
    pub(crate) const fn from_id(id: u32) -> Self {
        Self(NonZeroU32::new(id).expect("ids start at 1"))
    }

    /// A small number that is unique in the context, for dense tables.
    ///
    /// It depends on the order of interning, and so on threads: never let it reach the output.
    #[inline]
    pub fn index(self) -> u32 {
        self.0.get()
    }

    pub(crate) fn intern_constants(cx: &Context) {
        for (id, &(_, kind)) in (1..).zip(CONSTANTS) {
            assert_eq!(Self::new(cx, kind).index(), id);
        }
    }

    /// The type of this structure.
    pub fn new(cx: &Context, kind: TypeKind<'_>) -> Self {
        let make = || {
            let mut extent = Extent::leaf(kind.own_bytes(), kind.wants_alias());
            extent.has_reference = kind.is_reference();
            kind.for_each_part(|part| extent.include(part.extent(cx)));
            Interned { value: StoredType::new(kind), extent }
        };
        Self::from_id(cx.0.types.intern(&kind, |stored| stored.value.kind() == kind, make))
    }

    /// The signless integer type of `width` bits.
    pub fn integer(cx: &Context, width: u32) -> Self {
        Self::new(cx, signless(width))
    }

    /// `complex<element>`.
    pub fn complex(cx: &Context, element: Type) -> Self {
        Self::new(cx, TypeKind::Complex(element))
    }

    /// `tuple<fields>`.
    pub fn tuple(cx: &Context, fields: &[Type]) -> Self {
        Self::new(cx, TypeKind::Tuple(fields))
    }

    /// `(inputs) -> results`.
    pub fn function(cx: &Context, inputs: &[Type], results: &[Type]) -> Self {
        Self::new(cx, TypeKind::Function { inputs, results })
    }

    /// A vector with no scalable dimension.
    pub fn vector(cx: &Context, shape: &[i64], element: Type) -> Self {
        Self::new(cx, TypeKind::Vector { shape, scalable: &vec![false; shape.len()], element })
    }

    /// A ranked tensor with no encoding.
    pub fn tensor(cx: &Context, shape: &[i64], element: Type) -> Self {
        Self::new(cx, TypeKind::Tensor { shape: Some(shape), element, encoding: None })
    }

    /// A ranked memref with the identity layout.
    pub fn memref(cx: &Context, shape: &[i64], element: Type, memory_space: Option<Attr>) -> Self {
        Self::new(cx, TypeKind::MemRef { shape: Some(shape), element, layout: None, memory_space })
    }

    /// The structure of this type.
    #[inline]
    pub fn kind(self, cx: &Context) -> TypeKind<'_> {
        match CONSTANTS.get(self.index() as usize - 1) {
            Some(&(_, kind)) => kind,
            None => cx.0.types.get(self.index()).value.kind(),
        }
    }

    #[inline]
    pub(crate) fn extent(self, cx: &Context) -> Extent {
        if self.constant_spelling().is_some() { Extent::SMALL } else { cx.0.types.get(self.index()).extent }
    }

    /// The spelling of a type that is one of the constants.
    #[inline]
    pub(crate) fn constant_spelling(self) -> Option<&'static str> {
        CONSTANTS.get(self.index() as usize - 1).map(|&(spelling, _)| spelling)
    }

    /// This type as a `T`, if it is one.
    #[inline]
    #[doc(alias = "dyn_cast")]
    pub fn cast<T: TypedType>(self, cx: &Context) -> Option<T> {
        T::from_type(cx, self)
    }

    /// Whether this type is a `T`.
    #[inline]
    #[doc(alias = "isa")]
    pub fn is<T: TypedType>(self, cx: &Context) -> bool {
        self.cast::<T>(cx).is_some()
    }

    /// The interface `I`, if this is a dialect's type that was declared with one.
    pub fn interface<I: std::any::Any>(self, cx: &Context) -> Option<&I> {
        if let TypeKind::Dialect { name, .. } = self.kind(cx) { name.interface() } else { None }
    }

    /// The width of an integer type of any signedness. `index` has none.
    #[inline]
    pub fn integer_width(self, cx: &Context) -> Option<u32> {
        if let TypeKind::Integer { width, .. } = self.kind(cx) { Some(width) } else { None }
    }

    /// The format of a float type.
    #[inline]
    pub fn as_float(self, cx: &Context) -> Option<FloatKind> {
        if let TypeKind::Float(kind) = self.kind(cx) { Some(kind) } else { None }
    }

    /// The fields of a tuple type.
    #[inline]
    pub fn as_tuple(self, cx: &Context) -> Option<&[Type]> {
        if let TypeKind::Tuple(fields) = self.kind(cx) { Some(fields) } else { None }
    }

    /// The inputs and results of a function type.
    #[inline]
    pub fn as_function(self, cx: &Context) -> Option<(&[Type], &[Type])> {
        if let TypeKind::Function { inputs, results } = self.kind(cx) {
            Some((inputs, results))
        } else {
            None
        }
    }

    /// The dimensions of a vector, or of a ranked tensor or memref.
    pub fn shape(self, cx: &Context) -> Option<&[i64]> {
        match self.kind(cx) {
            TypeKind::Vector { shape, .. } => Some(shape),
            TypeKind::Tensor { shape, .. } | TypeKind::MemRef { shape, .. } => shape,
            _ => None,
        }
    }

    /// The element type of a vector, tensor or memref.
    #[inline]
    pub fn element(self, cx: &Context) -> Option<Type> {
        match self.kind(cx) {
            TypeKind::Vector { element, .. }
            | TypeKind::Tensor { element, .. }
            | TypeKind::MemRef { element, .. } => Some(element),
            _ => None,
        }
    }

    /// A vector, tensor or memref of the same shape with another element type. For any other type, `element`.
    pub fn with_element(self, cx: &Context, element: Type) -> Type {
        let mut kind = self.kind(cx);
        match &mut kind {
            TypeKind::Vector { element: old, .. }
            | TypeKind::Tensor { element: old, .. }
            | TypeKind::MemRef { element: old, .. } => *old = element,
            _ => return element,
        }
        Self::new(cx, kind)
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.constant_spelling() {
            Some(spelling) => f.write_str(spelling),
            None => write!(f, "Type({})", self.0),
        }
    }
}

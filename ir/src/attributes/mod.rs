//! Attributes. They are interned, except for small integers, which are held in the handle itself.

mod affine;
mod code;
pub(crate) mod elements;
mod kind;
mod map;
pub(crate) mod opaque;

use std::fmt;
use std::num::NonZeroU32;

use smallvec::SmallVec;

use crate::context::{Extent, Interned};
use crate::{AttrValue, Context, Int, LocationKind, Signedness, Type, TypeKind};

pub use self::affine::Affine;
use self::elements::{ElementLayout, collapse};
pub(crate) use self::kind::StoredAttr;
pub use self::kind::{AttrKind, NamedAttr};
pub use self::opaque::Opaque;

/// A compile-time value, interned in a [`Context`]. Equal attributes are the same four bytes.
///
/// ```
/// use unbraid_ir::{Attr, Context, Type};
///
/// let cx = Context::new();
/// let options = Attr::dictionary(&cx, [("unroll", Attr::integer(&cx, Type::I8, 255))]);
/// assert_eq!(options.get(&cx, "unroll").unwrap().as_i64(&cx), Some(-1));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[doc(alias = "Attribute")]
pub struct Attr(NonZeroU32);

/// A type or an attribute, as a part of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// A type.
    Type(Type),
    /// An attribute.
    Attr(Attr),
}

impl Part {
    /// The type, if it is one.
    #[inline]
    pub fn as_type(self) -> Option<Type> {
        if let Self::Type(ty) = self { Some(ty) } else { None }
    }

    /// The attribute, if it is one.
    #[inline]
    pub fn as_attr(self) -> Option<Attr> {
        if let Self::Attr(attr) = self { Some(attr) } else { None }
    }

    #[inline]
    pub(crate) fn extent(self, cx: &Context) -> Extent {
        match self {
            Self::Type(ty) => ty.extent(cx),
            Self::Attr(attr) if attr.inline_integer().is_some() => Extent::SMALL,
            Self::Attr(attr) => cx.0.attrs.get(attr.0.get()).extent,
        }
    }
}

/// An inline integer is this tag, three bits of type id, and the value.
const INLINE_TAG: u32 = 1 << 31;
const VALUE_BITS: u32 = 28;

impl Attr {
    /// `unit`.
    pub const UNIT: Self = Self::from_id(1);
    /// `{}`.
    pub const EMPTY_DICTIONARY: Self = Self::from_id(2);
    pub(crate) const UNKNOWN_LOCATION: Self = Self::from_id(3);
    pub(crate) const SYM_NAME: Self = Self::from_id(4);
    /// `false`.
    pub const FALSE: Self = Self::from_id(INLINE_TAG | 1 << VALUE_BITS);
    /// `true`.
    pub const TRUE: Self = Self::from_id(Self::FALSE.0.get() | ((1 << VALUE_BITS) - 1));

    pub(crate) fn intern_constants(cx: &Context) {
        assert_eq!(Self::new(cx, AttrKind::Unit), Self::UNIT);
        assert_eq!(Self::new(cx, AttrKind::Dictionary(&[])), Self::EMPTY_DICTIONARY);
        assert_eq!(Self::new(cx, AttrKind::Location(&LocationKind::Unknown)), Self::UNKNOWN_LOCATION);
        assert_eq!(Self::string(cx, "sym_name"), Self::SYM_NAME);
    }

    #[inline]
    pub(crate) const fn from_id(id: u32) -> Self {
        Self(NonZeroU32::new(id).expect("ids start at 1"))
    }

    #[inline]
    pub(crate) fn from_bits(bits: u32) -> Option<Self> {
        NonZeroU32::new(bits).map(Self)
    }

    #[inline]
    pub(crate) const fn to_bits(attr: Option<Self>) -> u32 {
        if let Some(attr) = attr { attr.0.get() } else { 0 }
    }

    #[inline(always)]
    pub(crate) fn inline_integer(self) -> Option<(Type, i64)> {
        self.inline_value().map(|value| (Type::from_id((self.0.get() & !INLINE_TAG) >> VALUE_BITS), value))
    }

    #[inline(always)]
    fn inline_value(self) -> Option<i64> {
        let bits = self.0.get();
        (bits & INLINE_TAG != 0).then_some(((bits << (32 - VALUE_BITS)) as i32 >> (32 - VALUE_BITS)).into())
    }

    /// The attribute of this structure. An integer is wrapped to its type, a dictionary is sorted, and
    /// elements that are all the same become one.
    pub fn new(cx: &Context, kind: AttrKind<'_>) -> Self {
        match kind {
            AttrKind::Integer { ty, value } => Self::integer(cx, ty, value),
            AttrKind::Dictionary(entries) => Self::sorted_dictionary(cx, entries),
            AttrKind::DenseElements { ty, data } => {
                let layout = ty.element(cx).and_then(|element| ElementLayout::of(cx, element));
                let size = layout.expect("dense elements need a shaped type of numbers").element_bytes();
                Self::intern(cx, &AttrKind::DenseElements { ty, data: collapse(data, size) })
            }
            AttrKind::DenseStrings { ty, values } => {
                Self::intern(cx, &AttrKind::DenseStrings { ty, values: collapse(values, 1) })
            }
            AttrKind::Distinct { id, .. }
                if cx.0.attrs.find(id).is_some_and(|own| own.value.kind() == kind) =>
            {
                Self::from_id(id)
            }
            _ => Self::intern(cx, &kind),
        }
    }

    fn intern(cx: &Context, kind: &AttrKind<'_>) -> Self {
        Self::from_id(cx.0.attrs.intern(
            kind,
            |stored| stored.value.kind() == *kind,
            || Self::store(cx, kind),
        ))
    }

    #[inline]
    fn intern_coded<'a>(cx: &Context, code: Option<NonZeroU32>, kind: impl Fn() -> AttrKind<'a>) -> Self {
        let intern = || Self::intern(cx, &kind());
        code.map_or_else(intern, |code| Self::from_id(cx.0.attrs.intern_coded(code, || intern().0.get())))
    }

    fn store(cx: &Context, kind: &AttrKind<'_>) -> Interned<StoredAttr> {
        let mut extent = Extent::leaf(kind.own_bytes(), kind.wants_alias());
        extent.has_symbol = match kind {
            AttrKind::Opaque { body, .. } => body.text().contains('@'),
            _ => matches!(kind, AttrKind::SymbolRef { .. }),
        };
        kind.for_each_part(|part| extent.include(part.extent(cx)));
        Interned { value: StoredAttr::new(cx, kind), extent }
    }

    /// `value`, wrapped to the integer or index type `ty`.
    #[inline]
    pub fn integer(cx: &Context, ty: Type, value: impl Into<Int>) -> Self {
        let value = value.into();
        // Most numbers are small, and too small to wrap.
        let bits = match ty {
            Type::I8 => 8,
            Type::I16 => 16,
            Type::I32 | Type::I64 | Type::INDEX => VALUE_BITS,
            _ => return Self::wrapped_integer(cx, ty, &value),
        };
        match value.to_i64() {
            Some(small) if small << (64 - bits) >> (64 - bits) == small => Self::inline(ty, small),
            _ => Self::wrapped_integer(cx, ty, &value),
        }
    }

    #[inline(always)]
    fn inline(ty: Type, value: i64) -> Self {
        Self::from_id(INLINE_TAG | ty.index() << VALUE_BITS | value as u32 & ((1 << VALUE_BITS) - 1))
    }

    fn wrapped_integer(cx: &Context, ty: Type, value: &Int) -> Self {
        let value = match ty.kind(cx) {
            TypeKind::Integer { width, signedness: Signedness::Unsigned } => value.wrap_unsigned(width),
            TypeKind::Integer { width, .. } => value.wrap_signed(width),
            _ => value.wrap_signed(Type::INDEX_WIDTH),
        };
        match value.to_i64() {
            Some(small) if ty.index() <= Type::INDEX.index() && value.signed_width() <= VALUE_BITS.into() => {
                Self::inline(ty, small)
            }
            _ => Self::intern(cx, &AttrKind::Integer { ty, value }),
        }
    }

    /// `true` or `false`.
    #[inline]
    pub fn bool(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }

    /// A string.
    pub fn string(cx: &Context, text: impl AsRef<[u8]>) -> Self {
        Self::intern(cx, &AttrKind::String { bytes: text.as_ref(), ty: None })
    }

    /// A type used as an attribute.
    pub fn from_type(cx: &Context, ty: Type) -> Self {
        Self::intern_coded(cx, code::of_type(ty), || AttrKind::Type(ty))
    }

    /// `[items]`.
    pub fn array(cx: &Context, items: &[Attr]) -> Self {
        Self::intern(cx, &AttrKind::Array(items))
    }

    /// `array<element: values>`.
    pub fn dense_array(cx: &Context, element: Type, values: &[i64]) -> Self {
        Self::intern_coded(cx, code::of_dense_array(element, values), || AttrKind::DenseArray {
            element,
            values,
        })
    }

    /// `@name`.
    pub fn symbol_ref(cx: &Context, name: &str) -> Self {
        Self::intern(cx, &AttrKind::SymbolRef { root: Self::string(cx, name), nested: &[] })
    }

    /// A `distinct` attribute, which equals no other.
    pub fn distinct(cx: &Context, referenced: Attr) -> Self {
        // Its `id` is that of its own handle, so it needs no place in a table to be found again.
        Self::from_id(cx.0.attrs.add(|id| Self::store(cx, &AttrKind::Distinct { id, referenced })))
    }

    /// A dictionary. Of entries with the same name, the last one counts.
    pub fn dictionary<'a>(cx: &Context, entries: impl IntoIterator<Item = (&'a str, Attr)>) -> Self {
        let named = |(name, value)| NamedAttr { name: Self::string(cx, name), value };
        Self::sorted_dictionary(cx, &entries.into_iter().map(named).collect::<SmallVec<[_; 8]>>())
    }

    fn sorted_dictionary(cx: &Context, entries: &[NamedAttr]) -> Self {
        let key = |entry: &NamedAttr| entry.name.as_bytes(cx);
        if entries.is_sorted_by(|a, b| key(a) < key(b)) {
            return Self::intern(cx, &AttrKind::Dictionary(entries));
        }
        let mut sorted: SmallVec<[NamedAttr; 8]> = entries.iter().rev().copied().collect();
        sorted.sort_by_key(key);
        sorted.dedup_by_key(|entry| entry.name);
        Self::intern(cx, &AttrKind::Dictionary(&sorted))
    }

    /// The structure of this attribute.
    #[inline]
    pub fn kind(self, cx: &Context) -> AttrKind<'_> {
        match self.inline_integer() {
            Some((ty, value)) => AttrKind::Integer { ty, value: value.into() },
            None => cx.0.attrs.get(self.0.get()).value.kind(),
        }
    }

    #[inline]
    fn stored(self, cx: &Context) -> Option<&StoredAttr> {
        (self.0.get() & INLINE_TAG == 0).then(|| &cx.0.attrs.get(self.0.get()).value)
    }

    /// The type of an attribute that has one, such as `i32` for `7 : i32`.
    #[inline]
    pub fn ty(self, cx: &Context) -> Option<Type> {
        self.inline_integer().map_or_else(|| self.interned_type(cx), |(ty, _)| Some(ty))
    }

    fn interned_type(self, cx: &Context) -> Option<Type> {
        match self.kind(cx) {
            AttrKind::Integer { ty, .. }
            | AttrKind::Float { ty, .. }
            | AttrKind::DenseElements { ty, .. }
            | AttrKind::DenseStrings { ty, .. }
            | AttrKind::SparseElements { ty, .. }
            | AttrKind::DenseResource { ty, .. } => Some(ty),
            AttrKind::String { ty, .. } | AttrKind::Opaque { ty, .. } => ty,
            _ => None,
        }
    }

    /// Its value as the kind `T`, if it is one: a declared attribute or enum, or any other [`AttrValue`].
    #[inline]
    #[doc(alias = "dyn_cast")]
    pub fn cast<T: AttrValue + ?Sized>(self, cx: &Context) -> Option<T::Value<'_>> {
        T::from_attr(cx, self)
    }

    /// Whether it is of the kind `T`.
    #[inline]
    #[doc(alias = "isa")]
    pub fn is<T: AttrValue + ?Sized>(self, cx: &Context) -> bool {
        self.cast::<T>(cx).is_some()
    }

    /// The value of an integer: signed, unless its type is unsigned.
    #[inline]
    pub fn as_int(self, cx: &Context) -> Option<Int> {
        if let AttrKind::Integer { value, .. } = self.kind(cx) { Some(value) } else { None }
    }

    /// The value of an integer, if it fits.
    #[inline(always)]
    pub fn as_i64(self, cx: &Context) -> Option<i64> {
        self.inline_value().or_else(|| self.interned_i64(cx))
    }

    #[inline(never)]
    fn interned_i64(self, cx: &Context) -> Option<i64> {
        self.as_int(cx)?.to_i64()
    }

    /// The value of `true` or `false`.
    #[inline]
    pub fn as_bool(self) -> Option<bool> {
        (self == Self::TRUE || self == Self::FALSE).then_some(self == Self::TRUE)
    }

    /// The bytes of a string.
    #[inline]
    pub fn as_bytes(self, cx: &Context) -> Option<&[u8]> {
        if let StoredAttr::String(bytes, _) = self.stored(cx)? { Some(bytes) } else { None }
    }

    /// The text of a string that is UTF-8.
    #[inline]
    pub fn as_str(self, cx: &Context) -> Option<&str> {
        str::from_utf8(self.as_bytes(cx)?).ok()
    }

    /// The type that this attribute is.
    #[inline]
    pub fn as_type(self, cx: &Context) -> Option<Type> {
        if let StoredAttr::Plain(AttrKind::Type(ty)) = self.stored(cx)? { Some(*ty) } else { None }
    }

    /// The items of an array.
    #[inline]
    pub fn as_array(self, cx: &Context) -> Option<&[Attr]> {
        if let StoredAttr::Array(items, _) = self.stored(cx)? { Some(items) } else { None }
    }

    /// The items of an array that holds only types.
    #[inline]
    pub fn as_types(self, cx: &Context) -> Option<&[Type]> {
        if let StoredAttr::Array(_, types) = self.stored(cx)? { types.as_deref() } else { None }
    }

    /// The values of a dense array.
    #[inline]
    pub fn as_dense_array(self, cx: &Context) -> Option<&[i64]> {
        if let StoredAttr::DenseArray(_, values) = self.stored(cx)? { Some(values) } else { None }
    }

    /// The entries of a dictionary, sorted by name.
    #[inline]
    pub fn as_dictionary(self, cx: &Context) -> Option<&[NamedAttr]> {
        if let StoredAttr::Dictionary(entries) = self.stored(cx)? { Some(entries) } else { None }
    }

    /// The entry `name` of a dictionary.
    pub fn get(self, cx: &Context, name: &str) -> Option<Attr> {
        let entries = self.as_dictionary(cx)?;
        let found = entries.binary_search_by_key(&Some(name.as_bytes()), |entry| entry.name.as_bytes(cx));
        found.ok().map(|position| entries[position].value)
    }

    /// This dictionary with the entry `name` set, or removed if `value` is `None`. Any other attribute
    /// counts as an empty dictionary.
    pub fn with_entry(self, cx: &Context, name: &str, value: Option<Attr>) -> Attr {
        let name = Self::string(cx, name);
        let others = self.as_dictionary(cx).unwrap_or_default().iter().filter(|entry| entry.name != name);
        let entries: SmallVec<[_; 8]> =
            others.copied().chain(value.map(|value| NamedAttr { name, value })).collect();
        Self::sorted_dictionary(cx, &entries)
    }
}

impl fmt::Debug for Attr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.inline_integer() {
            Some((ty, value)) => write!(f, "{value} : {ty:?}"),
            None => write!(f, "Attr({})", self.0),
        }
    }
}

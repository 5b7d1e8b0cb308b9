//! Affine maps and integer sets as attributes.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use crate::text::Parser;
use crate::{AffineMap, Attr, AttrKind, AttrValue, Context, IntegerSet};

/// The inside of an `affine_map<...>` or `affine_set<...>`, with its text.
///
/// [`Attr::as_affine_map`] and [`Attr::as_integer_set`] give the value itself.
#[derive(Clone)]
pub struct Affine {
    value: MapOrSet,
    spelled: OnceLock<Box<[String]>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum MapOrSet {
    Map(AffineMap),
    Set(IntegerSet),
}

impl Affine {
    fn new(value: MapOrSet) -> Self {
        Self { value, spelled: OnceLock::new() }
    }

    fn map(&self) -> &AffineMap {
        match &self.value {
            MapOrSet::Map(map) => map,
            MapOrSet::Set(set) => set.map(),
        }
    }

    /// The number of dimensions, which are called `d0`, `d1` and so on.
    pub fn dimensions(&self) -> usize {
        self.map().dimensions()
    }

    /// The number of symbols, which are called `s0`, `s1` and so on.
    pub fn symbols(&self) -> usize {
        self.map().symbols()
    }

    /// The results of a map, such as `d0 + s0`, or the constraints of a set, such as `d0 - 3 >= 0`.
    pub fn expressions(&self) -> &[String] {
        self.spelled.get_or_init(|| match &self.value {
            MapOrSet::Map(map) => map.results().iter().map(ToString::to_string).collect(),
            MapOrSet::Set(set) => set.spelled_constraints().collect(),
        })
    }

    /// Whether it maps each dimension to itself.
    pub fn is_identity(&self) -> bool {
        matches!(&self.value, MapOrSet::Map(map) if map.is_identity())
    }

    /// About the length of its text.
    pub(super) fn bytes(&self) -> usize {
        let map = self.map();
        map.results()
            .iter()
            .map(|result| result.size())
            .fold(map.inputs(), usize::saturating_add)
            .saturating_mul(4)
    }
}

impl PartialEq for Affine {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Eq for Affine {}

impl Hash for Affine {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.value.hash(state);
    }
}

impl fmt::Debug for Affine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            MapOrSet::Map(map) => map.fmt(f),
            MapOrSet::Set(set) => set.fmt(f),
        }
    }
}

impl Attr {
    /// `affine_map<map>`.
    pub fn affine_map(cx: &Context, map: &AffineMap) -> Self {
        Self::new(cx, AttrKind::AffineMap(&Affine::new(MapOrSet::Map(map.clone()))))
    }

    /// `affine_set<set>`.
    pub fn integer_set(cx: &Context, set: &IntegerSet) -> Self {
        Self::new(cx, AttrKind::IntegerSet(&Affine::new(MapOrSet::Set(set.clone()))))
    }

    /// The map that this attribute is.
    pub fn as_affine_map(self, cx: &Context) -> Option<&AffineMap> {
        if let AttrKind::AffineMap(affine) = self.kind(cx) { Some(affine.map()) } else { None }
    }

    /// The set that this attribute is.
    pub fn as_integer_set(self, cx: &Context) -> Option<&IntegerSet> {
        match self.kind(cx) {
            AttrKind::IntegerSet(Affine { value: MapOrSet::Set(set), .. }) => Some(set),
            _ => None,
        }
    }
}

impl AttrValue for AffineMap {
    type Value<'a> = &'a Self;

    const EXPECTED: &'static str = "an affine map";

    fn from_attr(cx: &Context, attr: Attr) -> Option<&Self> {
        attr.as_affine_map(cx)
    }

    fn to_attr(cx: &Context, map: &Self) -> Attr {
        Attr::affine_map(cx, map)
    }

    fn is_next(parser: &Parser<'_>) -> bool {
        parser.peek("affine_map") || parser.peek("#")
    }
}

impl AttrValue for IntegerSet {
    type Value<'a> = &'a Self;

    const EXPECTED: &'static str = "an integer set";

    fn from_attr(cx: &Context, attr: Attr) -> Option<&Self> {
        attr.as_integer_set(cx)
    }

    fn to_attr(cx: &Context, set: &Self) -> Attr {
        Attr::integer_set(cx, set)
    }

    fn is_next(parser: &Parser<'_>) -> bool {
        parser.peek("affine_set") || parser.peek("#")
    }
}

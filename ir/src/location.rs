//! Where an op or a block argument came from.

use std::fmt;

use crate::context::source::Source;
use crate::{Attr, AttrKind, Context, Part, Position};

/// Set in a location that is an offset into the parsed texts and not an attribute.
const OFFSET_TAG: u32 = 1 << 31;

/// Where an op or a block argument came from.
///
/// A position in parsed text is held as an offset, so it does not equal the same position made with
/// [`Location::file`]. Compare [`Location::to_attr`] where that matters.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Location(u32);

/// What a [`Location`] is made of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum LocationKind {
    /// `unknown`.
    Unknown,
    /// `"file":line:column to end_line:end_column`. `file` is a string. A point ends where it starts.
    File { file: Attr, line: u32, column: u32, end_line: u32, end_column: u32 },
    /// `"name"(child)`. `name` is a string.
    Name { name: Attr, child: Location },
    /// `callsite(callee at caller)`.
    CallSite { callee: Location, caller: Location },
    /// `fused<metadata>[locations]`.
    Fused { locations: Box<[Location]>, metadata: Option<Attr> },
}

impl LocationKind {
    fn point(file: Attr, line: u32, column: u32) -> Self {
        Self::File { file, line, column, end_line: line, end_column: column }
    }

    /// The kind must be an interned one, whose inner locations are all attributes.
    pub(crate) fn for_each_part(&self, mut visit: impl FnMut(Part)) {
        let (attr, locations): (Option<Attr>, &[Location]) = match *self {
            Self::Unknown => (None, &[]),
            Self::File { file, .. } => (Some(file), &[]),
            Self::Name { name, child } => (Some(name), &[child]),
            Self::CallSite { callee, caller } => (None, &[callee, caller]),
            Self::Fused { ref locations, metadata } => (metadata, locations),
        };
        let locations = locations.iter().filter_map(|location| location.interned());
        attr.into_iter().chain(locations).for_each(|attr| visit(Part::Attr(attr)));
    }
}

impl Location {
    /// `loc(unknown)`.
    pub const UNKNOWN: Self = Self(Attr::to_bits(Some(Attr::UNKNOWN_LOCATION)));

    /// The location of this structure.
    pub fn new(cx: &Context, mut kind: LocationKind) -> Self {
        let intern = |location: &mut Self| location.0 = Attr::to_bits(Some(location.to_attr(cx)));
        match &mut kind {
            LocationKind::Unknown | LocationKind::File { .. } => {}
            LocationKind::Name { child, .. } => intern(child),
            LocationKind::CallSite { callee, caller } => [callee, caller].into_iter().for_each(intern),
            LocationKind::Fused { locations, .. } => locations.iter_mut().for_each(intern),
        }
        Self(Attr::to_bits(Some(Attr::new(cx, AttrKind::Location(&kind)))))
    }

    /// A point in a file. Lines and columns count from 1.
    pub fn file(cx: &Context, file: &str, line: u32, column: u32) -> Self {
        Self::new(cx, LocationKind::point(Attr::string(cx, file), line, column))
    }

    /// Byte `offset` of a parsed text.
    #[inline]
    pub(crate) fn in_source(cx: &Context, source: &Source, offset: usize) -> Self {
        source.base.map(|base| Self(OFFSET_TAG | (base + offset as u32))).unwrap_or_else(|| {
            let (line, column) = source.line_column(offset);
            Self::file(cx, &source.name, line, column)
        })
    }

    /// The location that `attr` is, if it is one.
    pub fn from_attr(cx: &Context, attr: Attr) -> Option<Self> {
        matches!(attr.kind(cx), AttrKind::Location(_)).then_some(Self(Attr::to_bits(Some(attr))))
    }

    /// The attribute, unless this is an offset into a parsed text.
    #[inline]
    pub(crate) fn interned(self) -> Option<Attr> {
        Attr::from_bits(self.0).filter(|_| self.0 & OFFSET_TAG == 0)
    }

    /// This location as an attribute.
    pub fn to_attr(self, cx: &Context) -> Attr {
        self.interned().unwrap_or_else(|| {
            let (source, offset) = cx.0.sources.at(self.0 & !OFFSET_TAG);
            let (line, column) = source.line_column(offset);
            Attr::from_id(Self::file(cx, &source.name, line, column).0)
        })
    }

    /// The structure of this location.
    pub fn kind(self, cx: &Context) -> &LocationKind {
        if let AttrKind::Location(kind) = self.to_attr(cx).kind(cx) { kind } else { &LocationKind::Unknown }
    }

    /// The first file position in this location, with its line of text if that was parsed here.
    pub fn position(self, cx: &Context) -> Option<Position> {
        if self.interned().is_none() {
            let (source, offset) = cx.0.sources.at(self.0 & !OFFSET_TAG);
            return Some(Position::in_source(&source, offset));
        }
        let (mut pending, mut seen) = (vec![self], rustc_hash::FxHashSet::default());
        while let Some(location) = pending.pop() {
            match *location.kind(cx) {
                _ if !seen.insert(location) => {}
                LocationKind::Unknown => {}
                LocationKind::File { file, line, column, .. } => {
                    let file = String::from_utf8_lossy(file.as_bytes(cx).unwrap_or_default());
                    return Some(Position::new(
                        &file,
                        line,
                        column,
                        cx.0.sources.with_line(&file, line).as_deref(),
                    ));
                }
                LocationKind::Name { child, .. } => pending.push(child),
                LocationKind::CallSite { callee, caller } => pending.extend([caller, callee]),
                LocationKind::Fused { ref locations, .. } => pending.extend(locations.iter().rev()),
            }
        }
        None
    }
}

impl Default for Location {
    fn default() -> Self {
        Self::UNKNOWN
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::UNKNOWN {
            f.write_str("loc(unknown)")
        } else {
            write!(f, "Location({:#x})", self.0)
        }
    }
}

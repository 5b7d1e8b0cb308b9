//! Locations. Only the one that trails an op or an argument may be an alias that is defined further down.

use rustc_hash::FxHashSet;

use super::{Mark, Parser};
use crate::text::characters::is_digit;
use crate::{Attr, Context, Location, LocationKind, Result};

/// The location of an op or an argument.
#[derive(Clone, Copy, Debug)]
pub(super) enum Trailing {
    Known(Location),
    /// The alias that is written here, and is not defined yet.
    Deferred(Mark),
}

impl Parser<'_> {
    /// `loc(...)` if it is next, and otherwise the position of `fallback`.
    #[inline]
    pub(super) fn trailing_location(&mut self, fallback: Mark) -> Result<Trailing> {
        if self.eat("loc") { self.written_location() } else { Ok(Trailing::Known(self.position(fallback))) }
    }

    #[inline]
    pub(super) fn position(&self, mark: Mark) -> Location {
        Location::in_source(self.cx, self.source, mark.0)
    }

    fn written_location(&mut self) -> Result<Trailing> {
        self.expect("(")?;
        let location = if self.byte() == b'#'
            && self.aliases.get(self.slice(self.at, self.name_end(self.at))).is_none()
        {
            let mark = self.mark();
            self.name(b'#', "a location")?;
            Trailing::Deferred(mark)
        } else {
            Trailing::Known(self.location()?)
        };
        self.expect(")")?;
        Ok(location)
    }

    pub(super) fn parenthesized_location(&mut self) -> Result<Location> {
        self.expect("(")?;
        let location = self.location()?;
        self.expect(")")?;
        Ok(location)
    }

    pub(super) fn location(&mut self) -> Result<Location> {
        let mark = self.mark();
        if self.byte() == b'#' {
            let attr = self.attribute()?;
            let wrong =
                || self.error_at(mark, format!("expected a location, found `{}`", attr.display(self.cx)));
            Location::from_attr(self.cx, attr).ok_or_else(wrong)
        } else if self.byte() == b'"' {
            self.file_or_name()
        } else if self.eat("unknown") {
            Ok(Location::UNKNOWN)
        } else if self.eat("callsite") {
            self.nested(Self::call_site)
        } else if self.eat("fused") {
            self.nested(Self::fused)
        } else {
            Err(self.expected("a location"))
        }
    }

    fn file_or_name(&mut self) -> Result<Location> {
        let name = self.string()?;
        if !self.eat(":") {
            let child =
                if self.peek("(") { self.nested(Self::parenthesized_location)? } else { Location::UNKNOWN };
            return Ok(Location::new(self.cx, LocationKind::Name { name, child }));
        }
        let line = self.integer()?;
        let column = if self.eat(":") { self.integer()? } else { 0 };
        let (mut end_line, mut end_column) = (line, column);
        if self.eat("to") {
            if is_digit(self.byte()) {
                end_line = self.integer()?;
            }
            self.expect(":")?;
            end_column = self.integer()?;
        }
        Ok(Location::new(self.cx, LocationKind::File { file: name, line, column, end_line, end_column }))
    }

    fn call_site(&mut self) -> Result<Location> {
        self.expect("(")?;
        let callee = self.location()?;
        self.expect("at")?;
        let caller = self.location()?;
        self.expect(")")?;
        Ok(Location::new(self.cx, LocationKind::CallSite { callee, caller }))
    }

    fn fused(&mut self) -> Result<Location> {
        let (mut metadata, mut locations) = (None, Vec::new());
        if self.eat("<") {
            metadata = Some(self.attribute()?);
            self.expect(">")?;
        }
        self.delimited("[", "]", |p| p.location().map(|location| locations.push(location)))?;
        Ok(fuse(self.cx, &locations, metadata))
    }
}

/// A fused location of up to this many is flattened into another. A chain of aliases that each add one
/// would otherwise take quadratic room.
const FLATTENED: usize = 256;

/// Fuses as MLIR does: flat, without repeats, and without unknown locations.
fn fuse(cx: &Context, written: &[Location], metadata: Option<Attr>) -> Location {
    let (mut locations, mut seen) = (Vec::new(), FxHashSet::default());
    for location in written {
        let parts = match location.kind(cx) {
            LocationKind::Fused { locations, metadata: inner }
                if *inner == metadata && locations.len() <= FLATTENED =>
            {
                locations
            }
            LocationKind::Unknown => continue,
            _ => std::slice::from_ref(location),
        };
        locations.extend(parts.iter().filter(|&&part| seen.insert(part)));
    }
    if locations.is_empty() {
        locations.push(Location::UNKNOWN);
    }
    match (&locations[..], metadata) {
        (&[only], None) => only,
        _ => Location::new(cx, LocationKind::Fused { locations: locations.into(), metadata }),
    }
}

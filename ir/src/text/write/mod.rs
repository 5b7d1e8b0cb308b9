//! The writer. It appends bytes to one buffer, which is handed on between ops.
//!
//! A type or attribute is spelled once and copied from then on. [`Printer`] writes all that needs only a
//! context, and [`OpPrinter`] adds ops, with the names of values and blocks.

mod aliases;
mod attributes;
mod custom;
mod display;
mod elements;
mod file;
mod float;
mod names;
mod ops;
mod spellings;
mod types;

use std::fmt;
use std::io::Write as _;

use rustc_hash::FxHashMap;

use self::aliases::Aliases;
use self::file::Blobs;
use self::spellings::Spellings;
use super::characters::{hex_digits, is_bare_identifier};
use crate::stack::with_stack;
use crate::{Context, Int, Part};

pub use self::custom::{OpPrinter, RegionStyle};
pub use self::display::OpDisplay;

/// Writes tokens, types and attributes. A dialect's types and attributes are written with one.
///
/// No method writes a space before or after, unless it says so. A hook may be run more than once, and must
/// write the same each time.
#[doc(alias = "AsmPrinter")]
pub struct Printer<'a> {
    cx: &'a Context,
    out: Vec<u8>,
    /// Once `out` is longer than this, the rest does not matter.
    room: usize,
    /// How many types and attributes are open.
    depth: usize,
    aliases: Aliases<'a>,
    spellings: Spellings<Part>,
    /// The number that each `distinct` id is written with.
    distinct: FxHashMap<u32, usize>,
    blobs: Blobs,
}

impl fmt::Write for Printer<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.write(text);
        Ok(())
    }
}

impl<'a> Printer<'a> {
    fn new(cx: &'a Context, room: usize) -> Self {
        Self {
            cx,
            out: Vec::new(),
            room,
            depth: 0,
            aliases: Aliases::default(),
            spellings: Spellings::default(),
            distinct: FxHashMap::default(),
            blobs: Blobs::default(),
        }
    }

    /// The context. The reference does not borrow the printer.
    #[inline]
    pub fn cx(&self) -> &'a Context {
        self.cx
    }

    /// Writes `text` as it is.
    #[inline(always)]
    pub fn write(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    /// Lets `write!(p, ...)` work with no import and no result to handle.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) {
        self.out.write_fmt(arguments).expect("a vector takes all that is written to it");
    }

    #[inline(always)]
    fn is_full(&self) -> bool {
        self.out.len() > self.room
    }

    /// An integer in decimal.
    #[inline]
    pub fn integer(&mut self, value: impl Into<Int>) {
        let value = value.into();
        let Some(small) = value.to_i64() else { return write!(self, "{value}") };
        if small < 0 {
            self.write("-");
        }
        push_decimal(&mut self.out, small.unsigned_abs());
    }

    /// A string literal.
    pub fn string(&mut self, text: impl AsRef<[u8]>) {
        self.quoted(text.as_ref());
    }

    fn quoted(&mut self, mut rest: &[u8]) {
        rest = &rest[..rest.len().min(self.room)];
        self.write("\"");
        while let Some(plain) =
            rest.iter().position(|&byte| !matches!(byte, b' '..=b'~') || matches!(byte, b'"' | b'\\'))
        {
            self.out.extend_from_slice(&rest[..plain]);
            self.write("\\");
            if rest[plain] == b'\\' {
                self.write("\\")
            } else {
                self.out.extend_from_slice(&hex_digits(rest[plain]))
            }
            rest = &rest[plain + 1..];
        }
        self.out.extend_from_slice(rest);
        self.write("\"");
    }

    fn keyword_or_string(&mut self, text: &[u8]) {
        if is_bare_identifier(text) { self.out.extend_from_slice(text) } else { self.quoted(text) }
    }

    /// `@name`, quoted if need be.
    pub fn symbol_name(&mut self, name: impl AsRef<[u8]>) {
        self.write("@");
        self.keyword_or_string(name.as_ref());
    }

    /// Items with `, ` between them.
    #[inline]
    pub fn comma_separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut item: impl FnMut(&mut Self, T),
    ) {
        for (position, next) in items.into_iter().enumerate() {
            if !self.separate(position) {
                break;
            }
            item(self, next);
        }
    }

    /// Writes what comes before the item at `position` of a list, and returns whether there is room for it.
    #[inline(always)]
    fn separate(&mut self, position: usize) -> bool {
        if position != 0 {
            self.write(", ");
        }
        !self.is_full()
    }

    /// Writes `part` by its alias, or else in full.
    fn part(&mut self, part: Part) {
        if let Some(kept) = self.spellings.get(&part) {
            return self.out.extend_from_slice(kept);
        }
        let start = self.out.len();
        self.aliased_or(part, |p| p.spell(part));
        if !self.aliases.is_surveying() {
            self.spellings.keep(part, &self.out[start..]);
        }
    }

    /// Writes the alias of `part`, or else lets `spell` write some form of it.
    #[inline]
    fn aliased_or(&mut self, part: Part, spell: impl FnOnce(&mut Self) + Send) {
        if self.aliases.is_surveying() {
            self.survey(part);
        } else if let Some(name) = self.aliases.name_of(part) {
            self.out.extend_from_slice(name.as_bytes());
        } else if !self.is_full() {
            self.nested(spell);
        }
    }

    /// Runs `spell` one level further down. All recursion among types and attributes passes through here.
    fn nested(&mut self, spell: impl FnOnce(&mut Self) + Send) {
        self.depth += 1;
        with_stack(self.depth, || spell(self));
        self.depth -= 1;
    }

    /// Writes `part` in full, though its own parts may have aliases.
    fn spell(&mut self, part: Part) {
        match part {
            Part::Type(ty) => self.spell_type(ty),
            Part::Attr(attr) => self.spell_attribute(attr),
        }
    }
}

#[inline]
fn push_decimal(out: &mut Vec<u8>, mut value: u64) {
    let (start, length) = (out.len(), value.checked_ilog10().unwrap_or(0) as usize + 1);
    // A copy of fixed size is a few stores, where one of `length` bytes is a call.
    out.extend_from_slice(&[0; 20]);
    out.truncate(start + length);
    for digit in out[start..].iter_mut().rev() {
        *digit = b'0' + (value % 10) as u8;
        value /= 10;
    }
}

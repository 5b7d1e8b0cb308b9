//! The writer. It appends bytes to one buffer, which is handed on between ops.
//!
//! A type or attribute is spelled once and copied from then on. [`Printer`] writes all that needs only a
//! context, and [`OpPrinter`] adds ops, with the names of values and blocks.

mod affine;
mod aliases;
mod attributes;
mod custom;
mod display;
mod elements;
mod file;
mod float;
mod names;
mod ops;
mod runs;
mod spellings;
mod types;

use std::fmt;
use std::io::Write as _;

use self::aliases::Aliases;
use self::file::Blobs;
use self::spellings::{ShortTypes, Spellings};
use super::characters::{hex_digits, is_bare_identifier};
use super::numbered::NumberedMap;
use crate::stack::{Recursive, Stack};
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
    stack: Stack,
    /// Whether something was left out for want of a stack.
    is_exhausted: bool,
    aliases: Aliases<'a>,
    spellings: Spellings<Part>,
    short_types: ShortTypes,
    /// The number that each `distinct` id is written with.
    distinct: NumberedMap<u32, usize>,
    blobs: Blobs,
    /// Dense elements that hold more than this many are left out.
    element_limit: Option<u64>,
    /// The printer of the whole file, if this one writes a [run](runs) of it. That one has the aliases.
    whole: Option<&'a Printer<'a>>,
    /// Whether a run met something that is numbered in the order of the whole file.
    needs_order: bool,
}

impl Recursive for Printer<'_> {
    #[inline]
    fn stack(&mut self) -> &mut Stack {
        &mut self.stack
    }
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
            stack: Stack::default(),
            is_exhausted: false,
            aliases: Aliases::default(),
            spellings: Spellings::default(),
            short_types: ShortTypes::default(),
            distinct: NumberedMap::default(),
            blobs: Blobs::default(),
            element_limit: None,
            whole: None,
            needs_order: false,
        }
    }

    /// The context. The reference does not borrow the printer.
    #[inline]
    pub fn context(&self) -> &'a Context {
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
        let is_escaped = |&byte: &u8| !matches!(byte, b' '..=b'~') | matches!(byte, b'"' | b'\\');
        // With no early exit, this looks at many bytes at once.
        let has_escapes = rest.iter().fold(false, |any, byte| any | is_escaped(byte));
        while has_escapes && let Some(plain) = rest.iter().position(is_escaped) {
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
        if self.aliases.is_surveying() {
            return self.survey(part);
        }
        if let Some(kept) = self.spellings.get(&part) {
            return self.out.extend_from_slice(kept);
        }
        let start = self.out.len();
        self.aliased_or(part, |p| p.spell(part));
        self.spellings.keep(part, &self.out[start..]);
    }

    /// Writes the alias of `part`, or else lets `spell` write some form of it.
    #[inline]
    fn aliased_or(&mut self, part: Part, spell: impl FnOnce(&mut Self) + Send) {
        if self.aliases.is_surveying() {
            self.survey(part);
        } else if let Some(name) = self.whole.map_or(&self.aliases, |whole| &whole.aliases).name_of(part) {
            self.out.extend_from_slice(name.as_bytes());
        } else if !self.is_full() {
            self.nested(part, spell);
        }
    }

    /// Runs `spell` for `part`, one level further down. All recursion among types and attributes passes
    /// through here.
    fn nested(&mut self, part: Part, spell: impl FnOnce(&mut Self) + Send) {
        let is_outermost = self.depth == 0 && self.room == usize::MAX;
        let (levels, mut spell) = (if is_outermost { part.extent(self.cx).depth } else { 0 }, Some(spell));
        self.depth += 1;
        self.reserving(levels as usize, &mut |p| {
            let written = spell.take().and_then(|spell| p.descend(spell));
            p.is_exhausted |= written.is_none();
        });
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

#[inline(always)]
fn push_decimal(out: &mut Vec<u8>, value: u64) {
    if value >= 100_000_000 {
        return push_long_decimal(out, value);
    }
    // All eight digits at once, a byte each, by halving: 4 + 4, then 2 + 2 of each, then 1 + 1.
    let fours = (value / 10_000) | ((value % 10_000) << 32);
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007F_0000_007F;
    let pairs = hundreds | ((fours - hundreds * 100) << 16);
    let tens = ((pairs * 103) >> 10) & 0x000F_000F_000F_000F;
    let digits = tens | ((pairs - tens * 10) << 8);
    let zeros = (digits | 1 << 56).trailing_zeros() / 8;
    push_first(
        out,
        ((digits | u64::from_le_bytes([b'0'; 8])) >> (8 * zeros)).to_le_bytes(),
        8 - zeros as usize,
    );
}

#[inline(never)]
fn push_long_decimal(out: &mut Vec<u8>, value: u64) {
    _ = write!(out, "{value}");
}

/// Appends the first `length` of `bytes`. A copy of fixed size is a few stores, where any other is a call.
#[inline(always)]
fn push_first<const N: usize>(out: &mut Vec<u8>, bytes: [u8; N], length: usize) {
    let end = out.len() + length;
    out.extend_from_slice(&bytes);
    out.truncate(end);
}

impl fmt::Debug for Printer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Printer").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn decimals_are_those_of_the_standard_library() {
        let around_powers = (0..19).flat_map(|power| [10u64.pow(power) - 1, 10u64.pow(power)]);
        for value in (0..200_000_000).step_by(9_973).chain(0..10_000).chain(around_powers) {
            let mut out = b"%".to_vec();
            super::push_decimal(&mut out, value);
            assert_eq!(out, format!("%{value}").as_bytes());
        }
    }
}

//! The names of values. A name is visible in its region and those inside, and may be used before it is defined.

use smallvec::SmallVec;

use super::errors::shortened;
use super::locations::Trailing;
use super::ops::Reader;
use super::{Mark, Parser};
use crate::text::characters::{is_digit, is_space};
use crate::text::scoped::hash_name;
use crate::{Attr, Definition, Diagnostic, Result, Type, Value};

/// An owned list of operands, which allocates only past four.
pub type UnresolvedOperands = SmallVec<[UnresolvedOperand; 4]>;

/// `%name` or `%name#1`, before its type is known.
#[derive(Clone, Copy, Debug)]
pub struct UnresolvedOperand {
    pub(super) start: usize,
    length: u32,
    /// What follows the `#`; or, where the name is defined, how many values it stands for.
    pub(super) number: u32,
}

/// An argument of a region's entry block, written before the region.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Argument {
    /// Its name.
    pub name: UnresolvedOperand,
    /// Its type.
    pub ty: Type,
    /// The dictionary after its type, unless that is absent or empty.
    pub attributes: Option<Attr>,
    pub(super) location: Option<Trailing>,
}

impl Argument {
    /// An argument whose name and type were read apart.
    pub fn new(name: UnresolvedOperand, ty: Type) -> Self {
        Self { name, ty, attributes: None, location: None }
    }
}

/// A name that is in scope.
#[derive(Clone, Copy)]
pub(super) struct Named {
    name: UnresolvedOperand,
    key: Key,
    first: Value,
}

/// A short name as one word, which is compared without reading the text again; or a tagged hash of a long one.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key(u64);

impl Key {
    /// Names are ASCII, so no short one has this bit.
    const LONG: u64 = 1 << 63;

    #[inline(always)]
    fn new(text: &[u8], name: UnresolvedOperand) -> Self {
        let (rest, length) = (&text[name.start + 1..], name.length as usize - 1);
        match rest.first_chunk() {
            _ if length > 8 => Self(Self::LONG | u64::from(hash_name(&rest[..length]))),
            Some(&word) => Self(u64::from_le_bytes(word) & u64::MAX >> (64 - 8 * length)),
            None => Self(rest[..length].iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))),
        }
    }

    #[inline(always)]
    fn hash(self) -> u32 {
        ((self.0 ^ self.0 >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
    }
}

impl<'a> Parser<'a> {
    /// `%name`, as one value.
    #[inline]
    pub(super) fn value_name(&mut self) -> Result<UnresolvedOperand> {
        let (start, end) = (self.at, self.name_end(self.at));
        if self.byte() != b'%' || end == start + 1 {
            return Err(self.expected("a value such as `%name`"));
        }
        self.advance_to(end);
        let length =
            u32::try_from(end - start).map_err(|_| self.error_at(Mark(start), "this name is too long"))?;
        Ok(UnresolvedOperand { start, length, number: 0 })
    }

    #[inline]
    pub(super) fn operand(&mut self) -> Result<UnresolvedOperand> {
        let mut operand = self.value_name()?;
        if self.byte() == b'#' && is_digit(self.byte_at(self.at + 1)) {
            self.advance_to(self.at + 1);
            operand.number = self.integer()?;
        }
        Ok(operand)
    }

    /// Whether a value is next that does not start the results of an op on a new line.
    #[inline]
    pub(super) fn peek_operand(&self) -> bool {
        self.byte() == b'%' && !(self.starts_line() && self.results_start_at(self.at))
    }

    /// The operand whose `%` is at `start`, and its end, if it is written in the usual way.
    #[inline]
    pub(super) fn operand_at(&self, start: usize) -> Option<(UnresolvedOperand, usize)> {
        let end = self.name_end(start);
        let operand = UnresolvedOperand { start, length: (end - start) as u32, number: 0 };
        let (number, end) = match self.byte_at(end) {
            b'#' => {
                let digits_end = self.run_end(end + 1, is_digit);
                (self.slice(end + 1, digits_end).parse().ok()?, digits_end)
            }
            _ => (0, end),
        };
        let is_usual = operand.length > 1 && self.byte_at(self.run_end(end, is_space)) != b'#';
        is_usual.then_some((UnresolvedOperand { number, ..operand }, end))
    }

    #[inline]
    pub(super) fn results_start_at(&self, mut offset: usize) -> bool {
        while self.byte_at(offset) == b'%' {
            offset = self.run_end(self.name_end(offset), |byte| {
                is_space(byte) || is_digit(byte) || b",:".contains(&byte)
            });
        }
        self.byte_at(offset) == b'='
    }

    /// `%name: type`, then a dictionary if `attributed`, and a location.
    pub(super) fn argument(&mut self, attributed: bool) -> Result<Argument> {
        let name = self.value_name()?;
        self.expect(":")?;
        let ty = self.ty()?;
        let attributes = if attributed && self.peek("{") { Some(self.dictionary()?) } else { None };
        let attributes = attributes.filter(|&attributes| attributes != Attr::EMPTY_DICTIONARY);
        Ok(Argument { name, ty, attributes, location: Some(self.trailing_location(Mark(name.start))?) })
    }

    /// The name of `operand` as it was typed, without its `%` and any `#1`.
    pub fn name_of(&self, operand: UnresolvedOperand) -> &'a str {
        self.slice(operand.start + 1, operand.start + operand.length as usize)
    }

    #[inline(always)]
    fn spelling(&self, name: UnresolvedOperand) -> &'a [u8] {
        &self.source.text.as_bytes()[name.start..][..name.length as usize]
    }

    #[cold]
    fn value_error(&self, name: UnresolvedOperand, problem: &str) -> Diagnostic {
        let written = shortened(self.slice(name.start, name.start + name.length as usize));
        self.error_at(Mark(name.start), format!("`{written}` {problem}"))
    }
}

impl Reader<'_> {
    #[inline(always)]
    fn find(&self, name: UnresolvedOperand) -> (Key, Option<&Named>) {
        let key = Key::new(self.parser.source.text.as_bytes(), name);
        let same_text = |other| self.parser.spelling(other) == self.parser.spelling(name);
        let is_it = |named: &Named| named.key == key && (key.0 & Key::LONG == 0 || same_text(named.name));
        (key, self.values.find(key.hash(), is_it))
    }

    #[inline(always)]
    fn nth(&self, first: Value, number: u32) -> Value {
        if number == 0 {
            return first;
        }
        match first.definition(self.ir) {
            Definition::Result(op, index) => op.result_at(self.ir, index + number as usize),
            _ => first,
        }
    }

    /// The value that `operand` names, if its definition has been read.
    pub(super) fn defined(&self, operand: UnresolvedOperand) -> Option<Value> {
        let named = self.find(operand).1.filter(|named| operand.number < named.name.number)?;
        Some(self.nth(named.first, operand.number))
    }

    /// The value that `operand` names, which must be a `ty`, or a stand-in until it is defined.
    #[inline]
    pub(super) fn resolve(&mut self, operand: UnresolvedOperand, ty: Type) -> Result<Value> {
        let (value, known_at) = match self.find(operand).1 {
            Some(&Named { name, first, .. }) if operand.number < name.number => {
                (self.nth(first, operand.number), name)
            }
            Some(named) => return Err(self.no_such_result(operand, named.name)),
            None => self.stand_in(operand, ty),
        };
        if value.ty(self.ir) == ty { Ok(value) } else { Err(self.wrong_type(operand, ty, known_at, value)) }
    }

    #[inline(never)]
    fn stand_in(&mut self, operand: UnresolvedOperand, ty: Type) -> (Value, UnresolvedOperand) {
        let location = self.parser.position(Mark(operand.start));
        let make = || (self.ir.insert_detached_value(self.region.arena, ty, location), operand);
        *self.stand_ins.entry((self.parser.spelling(operand), operand.number)).or_insert_with(make)
    }

    /// Makes `name` stand for `count` values from `first` on.
    #[inline]
    pub(super) fn define(&mut self, name: UnresolvedOperand, first: Value, count: u32) -> Result {
        let (key, earlier) = self.find(name);
        if let Some(earlier) = earlier {
            let note = self.parser.error_at(Mark(earlier.name.start), "previously defined here");
            return Err(self.parser.value_error(name, "is defined twice").with_note(note));
        }
        self.values.push(key.hash(), Named { name: UnresolvedOperand { number: count, ..name }, key, first });
        if self.stand_ins.is_empty() { Ok(()) } else { self.replace_stand_ins(name, first, count) }
    }

    fn replace_stand_ins(&mut self, name: UnresolvedOperand, first: Value, count: u32) -> Result {
        for number in 0..count {
            let key = (self.parser.spelling(name), number);
            let Some(&(stand_in, used_at)) = self.stand_ins.get(&key) else { continue };
            let value = self.nth(first, number);
            if stand_in.ty(self.ir) != value.ty(self.ir) {
                return Err(self.wrong_type(used_at, stand_in.ty(self.ir), name, value));
            }
            self.stand_ins.remove(&key);
            self.ir.retarget_all_uses(stand_in, value);
        }
        Ok(())
    }

    /// Fails at the first use of a name that was never defined.
    pub(super) fn check_values_defined(&self) -> Result {
        match self.stand_ins.values().map(|&(_, operand)| operand).min_by_key(|operand| operand.start) {
            Some(operand) if operand.number == 0 => {
                Err(self.parser.value_error(operand, "is not defined in this scope"))
            }
            Some(operand) => {
                Err(self.parser.value_error(operand, &format!("has no result #{}", operand.number)))
            }
            None => Ok(()),
        }
    }

    #[cold]
    fn no_such_result(&self, operand: UnresolvedOperand, definition: UnresolvedOperand) -> Diagnostic {
        let problem = format!("has no result #{}: it names only {}", operand.number, definition.number);
        self.parser.value_error(operand, &problem)
    }

    #[cold]
    fn wrong_type(
        &self,
        used_at: UnresolvedOperand,
        ty: Type,
        known_at: UnresolvedOperand,
        value: Value,
    ) -> Diagnostic {
        let (used, known) = (ty.display(self.ir), value.ty(self.ir).display(self.ir));
        let note = self.parser.error_at(Mark(known_at.start), "it gets that type here");
        self.parser
            .value_error(used_at, &format!("is used as `{used}`, but its type is `{known}`"))
            .with_note(note)
    }
}

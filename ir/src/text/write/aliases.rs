//! Which types and attributes are written through aliases, under which names, and in which order.
//!
//! There are three reasons for an alias. MLIR gives one to every `#map`, `#set`, `#loc`, `#distinct` and long
//! `!tuple`, and a dialect may ask for one: those get MLIR's names and its order. An opaque text mentions one, which keeps its name. Or a
//! part is large and shared, and writing it out each time could make the output exponential in the input.
//!
//! They are found by a survey: the text is written once with the output thrown away, going into each part
//! only the first time and only if it may hold an alias.

use std::collections::hash_map::Entry;
use std::fmt::Write as _;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Printer;
use crate::text::characters::{is_name, is_word};
use crate::text::numbered::{NameMap, NumberedMap};
use crate::{Attr, AttrKind, Context, Opaque, Part, TypeKind};

/// A part that is lighter than this is always written out. Weights count tokens.
const LIGHT: u32 = 32;
/// A heavier one gets an alias if its repeats weigh this much together.
const REPEATS: u64 = 4096;

/// Whether a survey has to look at `part`.
#[inline(always)]
pub(super) fn may_hold_alias(cx: &Context, part: Part) -> bool {
    if part.as_type().is_some_and(|ty| ty.constant_spelling().is_some()) {
        return false;
    }
    let extent = part.extent(cx);
    extent.has_alias || extent.weight >= LIGHT
}

struct Seen<'a> {
    part: Part,
    uses: u64,
    /// Whether it is here only because it is mentioned, and so is written out everywhere else.
    is_light: bool,
    /// Whether it is used by anything but the location of an op, so that it must be defined before its use.
    needed_early: bool,
    children: SmallVec<[usize; 2]>,
    /// What opaque texts call it.
    mentioned_as: Vec<&'a str>,
    /// The length of the longest path down to a part that has an alias, counting both ends.
    depth: u32,
    /// How much of its weight is in parts that have an alias whatever their size.
    saved: u32,
    /// Set if it gets an alias.
    stem: Option<&'a str>,
    /// Where the name of its alias is in [`Aliases::names`].
    name: Option<Range<usize>>,
}

#[derive(Default)]
pub(super) struct Aliases<'a> {
    surveying: bool,
    /// Whether the survey is in the location of an op.
    pub(super) deferring: bool,
    /// Set in the survey of a run, which only lists its uses, each with [`Self::deferring`], for that of the file.
    pub(super) listed: Option<Vec<(Part, bool)>>,
    /// In the order of their first use.
    seen: Vec<Seen<'a>>,
    positions: NumberedMap<Part, u32>,
    /// The part that the survey is in.
    parent: Option<usize>,
    /// Children before their parents.
    finished: Vec<usize>,
    /// The first part that was mentioned by each name.
    mentioned: NameMap<'a, u32>,
    /// The parts that have an alias, in the order of their definitions.
    defined: Vec<usize>,
    names: String,
}

/// Whether MLIR would give `part` an alias. Its dialects do so for nearly every attribute that mentions another.
fn is_customary(cx: &Context, part: Part) -> bool {
    match part {
        Part::Type(ty) => ty.as_tuple(cx).is_some() && ty.kind(cx).wants_alias(),
        Part::Attr(attr) => !matches!(attr.kind(cx), AttrKind::Dialect { .. }) && attr.kind(cx).wants_alias(),
    }
}

/// The name that the dialect of `part` asks for, made legal. `name` is scratch space.
fn suggested<'a>(cx: &'a Context, part: Part, name: &mut String) -> Option<&'a str> {
    let (kind, _) = part.declared(cx)?;
    name.clear();
    kind.def().alias?(cx, part, name);
    if name == kind.mnemonic() && name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_') {
        return Some(kind.mnemonic());
    }
    let is_legal = |letter: char| letter != '.' && u8::try_from(letter).is_ok_and(is_name);
    let prefix = if name.chars().next()?.is_ascii_digit() { "_" } else { "" };
    Attr::string(cx, prefix.to_owned() + &name.replace(|letter| !is_legal(letter), "_")).as_str(cx)
}

fn mnemonic(body: &Opaque) -> &str {
    let end = body.text().bytes().take_while(|&byte| is_word(byte)).count();
    let word = &body.text()[..end];
    &word[word.bytes().rposition(|byte| byte == b'.').map_or(0, |dot| dot + 1)..]
}

/// What the alias of `part` is called before namesakes are numbered.
fn stem(cx: &Context, part: Part) -> &str {
    let name = match part {
        Part::Type(ty) => match ty.kind(cx) {
            TypeKind::Tuple(_) => "tuple",
            TypeKind::Dialect { name, .. } => name.mnemonic(),
            TypeKind::Opaque(body) => mnemonic(body),
            _ => "",
        },
        Part::Attr(attr) => match attr.kind(cx) {
            AttrKind::AffineMap(_) => "map",
            AttrKind::IntegerSet(_) => "set",
            AttrKind::Location(_) => "loc",
            AttrKind::Distinct { .. } => "distinct",
            AttrKind::Dialect { name, .. } => name.mnemonic(),
            AttrKind::Opaque { body, .. } => mnemonic(body),
            _ => "",
        },
    };
    // A trailing digit would run into the number that tells namesakes apart.
    match name.trim_end_matches(|last: char| last.is_ascii_digit()) {
        name if name.starts_with(|first: char| first.is_ascii_alphabetic())
            && !name.bytes().any(|byte| byte == b'.') =>
        {
            name
        }
        _ if part.as_type().is_some() => "type",
        _ => "attr",
    }
}

impl Seen<'_> {
    fn is_large_and_shared(&self, cx: &Context) -> bool {
        let weight = self.part.extent(cx).weight;
        let weight = if weight == u32::MAX { weight } else { weight.saturating_sub(self.saved) };
        // A type as an attribute leaves the alias to its type.
        let wraps_type = self.part.as_attr().is_some_and(|attr| attr.as_type(cx).is_some());
        weight >= LIGHT && !wraps_type && self.uses.saturating_sub(1).saturating_mul(weight.into()) >= REPEATS
    }
}

impl<'a> Aliases<'a> {
    #[inline]
    pub(super) fn is_surveying(&self) -> bool {
        self.surveying
    }

    pub(super) fn start_survey(&mut self) {
        self.surveying = true;
    }

    /// The alias to write for `part`.
    #[inline]
    pub(super) fn name_of(&self, part: Part) -> Option<&str> {
        let seen = &self.seen[*self.positions.get(&part)? as usize];
        self.name(seen).filter(|_| !seen.is_light)
    }

    fn name(&self, seen: &Seen<'_>) -> Option<&str> {
        self.names.get(seen.name.clone()?)
    }

    /// Notes that the current parent holds `part`. Returns its position, and whether it is new.
    fn note(&mut self, part: Part) -> (usize, bool) {
        let (position, new) = match self.positions.entry(part) {
            Entry::Occupied(known) => (*known.get() as usize, false),
            Entry::Vacant(vacant) => {
                let (children, mentioned_as) = (SmallVec::new(), Vec::new());
                self.seen.push(Seen {
                    part,
                    uses: 0,
                    is_light: true,
                    needed_early: false,
                    children,
                    mentioned_as,
                    depth: 0,
                    saved: 0,
                    stem: None,
                    name: None,
                });
                (*vacant.insert(self.seen.len() as u32 - 1) as usize, true)
            }
        };
        match self.parent {
            Some(parent) => self.seen[parent].children.push(position),
            None => self.seen[position].needed_early |= !self.deferring,
        }
        (position, new)
    }

    /// Decides on the aliases. Those that MLIR gives are left out unless `customary`.
    pub(super) fn finish_survey(&mut self, cx: &'a Context, customary: bool) {
        self.surveying = false;
        self.alias_by_kind(cx, customary);
        self.alias_by_size(cx);
        for &position in &self.finished {
            let children = self.seen[position].children.iter();
            let below = children.map(|&child| self.seen[child].depth).max().unwrap_or(0);
            self.seen[position].depth = below + u32::from(below > 0 || self.seen[position].stem.is_some());
        }
        self.defined = (0..self.seen.len()).filter(|&position| self.seen[position].stem.is_some()).collect();
        self.defined.sort_by_key(|&position| {
            let Seen { depth, part, stem, .. } = self.seen[position];
            (depth, part.as_type().is_none(), stem)
        });
        self.choose_names();
    }

    /// From the bottom up, so that each part knows how much shorter these aliases make it.
    fn alias_by_kind(&mut self, cx: &'a Context, customary: bool) {
        let mut scratch = String::new();
        for &position in &self.finished {
            let seen = &self.seen[position];
            let suggested = customary.then(|| suggested(cx, seen.part, &mut scratch)).flatten();
            let is_wanted = !seen.mentioned_as.is_empty() || customary && is_customary(cx, seen.part);
            let (stem, saved) = if is_wanted || suggested.is_some() {
                (suggested.or_else(|| Some(stem(cx, seen.part))), seen.part.extent(cx).weight - 1)
            } else {
                (None, seen.children.iter().map(|&child| self.seen[child].saved).fold(0, u32::saturating_add))
            };
            (self.seen[position].stem, self.seen[position].saved) = (stem, saved);
        }
    }

    /// From the top down, since a part that is written out each time repeats all that it holds.
    fn alias_by_size(&mut self, cx: &'a Context) {
        for &position in self.finished.iter().rev() {
            let seen = &mut self.seen[position];
            seen.stem = seen.stem.or_else(|| seen.is_large_and_shared(cx).then(|| stem(cx, seen.part)));
            let repeats = if seen.stem.is_some() { 0 } else { seen.uses.saturating_sub(1) };
            let needed_early = seen.needed_early;
            for index in 0..seen.children.len() {
                let child = self.seen[position].children[index];
                self.seen[child].uses = self.seen[child].uses.saturating_add(repeats);
                self.seen[child].needed_early |= needed_early;
            }
        }
    }

    fn choose_names(&mut self) {
        let mut counts = FxHashMap::<(char, &str), usize>::default();
        // Only a stem that ends in a digit can be the numbered name of another.
        let stems = self.defined.iter().filter_map(|&position| self.seen[position].stem);
        let reserved: FxHashSet<_> =
            stems.filter(|stem| stem.ends_with(|last: char| last.is_ascii_digit())).collect();
        for &position in &self.defined {
            let seen = &mut self.seen[position];
            seen.mentioned_as.retain(|name| self.mentioned.get(name) == Some(position as u32));
            let (sigil, stem) =
                (if seen.part.as_type().is_some() { '!' } else { '#' }, seen.stem.unwrap_or_default());
            let start = self.names.len();
            self.names.extend(seen.mentioned_as.first().copied());
            while self.names.len() == start {
                let count = counts.entry((sigil, stem)).or_default();
                self.names.push(sigil);
                self.names.push_str(stem);
                if *count != 0 {
                    let is_apart = stem.ends_with(|last: char| last.is_ascii_digit() || last == '_');
                    _ = write!(self.names, "{}{count}", if is_apart { "_" } else { "" });
                }
                *count += 1;
                let is_reserved = *count > 1 && reserved.contains(&self.names[start + 1..]);
                if is_reserved || self.mentioned.get(&self.names[start..]).is_some() {
                    self.names.truncate(start);
                }
            }
            seen.name = Some(start..self.names.len());
        }
    }
}

impl<'a> Printer<'a> {
    /// Notes a use of `part`.
    pub(super) fn survey(&mut self, part: Part) {
        if !may_hold_alias(self.cx, part) {
            return;
        }
        if let Some(listed) = &mut self.aliases.listed {
            return listed.push((part, self.aliases.deferring));
        }
        let position = self.enter(part);
        self.aliases.seen[position].uses += 1;
    }

    fn enter(&mut self, part: Part) -> usize {
        let (position, new) = self.aliases.note(part);
        if new {
            self.aliases.seen[position].is_light = !may_hold_alias(self.cx, part);
            let (outer, written) = (self.aliases.parent.replace(position), self.out.len());
            self.nested(part, |p| p.spell(part));
            self.out.truncate(written);
            self.aliases.parent = outer;
            self.aliases.finished.push(position);
        }
        position
    }

    /// Writes the alias for `part` in an opaque text that calls it `name`.
    pub(super) fn mention(&mut self, name: &'a str, part: Part) {
        if self.aliases.surveying {
            let position = self.enter(part);
            let (seen, mentioned) = (&mut self.aliases.seen[position], &mut self.aliases.mentioned);
            if mentioned.insert_new(name, position as u32).is_none() || seen.mentioned_as.is_empty() {
                seen.mentioned_as.push(name);
            }
            return;
        }
        let aliases = self.whole.map_or(&self.aliases, |whole| &whole.aliases);
        let renamed =
            aliases.positions.get(&part).filter(|&&position| aliases.mentioned.get(name) != Some(position));
        let name =
            renamed.and_then(|&position| aliases.name(&aliases.seen[position as usize])).unwrap_or(name);
        self.out.extend_from_slice(name.as_bytes());
    }

    /// Writes the definition number `index` if it is `needed_early` or not, as asked. Returns false past the last.
    pub(super) fn define_alias(&mut self, index: usize, needed_early: bool) -> bool {
        let Some(&position) = self.aliases.defined.get(index) else { return false };
        let seen = &self.aliases.seen[position];
        if seen.needed_early == needed_early {
            let (part, name, synonyms) =
                (seen.part, seen.name.clone().unwrap_or_default(), seen.mentioned_as.len());
            self.out.extend_from_slice(self.aliases.names[name.clone()].as_bytes());
            self.write(" = ");
            self.spell(part);
            self.write("\n");
            for index in 1..synonyms {
                let (synonym, name) =
                    (self.aliases.seen[position].mentioned_as[index], &self.aliases.names[name.clone()]);
                self.out.extend([synonym, " = ", name, "\n"].into_iter().flat_map(str::bytes));
            }
        }
        true
    }
}

//! The names of values and blocks, which are those that MLIR gives them.
//!
//! A region is named as a whole before the regions inside it. In custom form sibling regions start from the
//! same number; in generic form every value of the file has its own.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::aliases::may_hold_alias;
use super::push_decimal;
use crate::text::characters::{hex_digits, is_digit, is_name};
use crate::text::scoped::{ScopedTable, hash_name};
use crate::{Attr, Block, Handle, Ir, Op, Part, Region, SideTable, Value};

/// The [`Name::member`] of a value that has its name to itself.
const ALONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
enum Stem {
    /// `%7`.
    Number(u32),
    /// `%arg7`.
    Argument(u32),
    /// The suggested name with this index.
    Suggested(u32),
}

#[derive(Clone, Copy)]
struct Name {
    stem: Stem,
    /// Its position among the results that share the stem.
    member: u32,
}

#[derive(Default)]
pub(super) struct Names {
    values: SideTable<Value, Name>,
    blocks: SideTable<Block, u32>,
    /// The suggested names, one after another, and where each ends.
    suggested: Vec<u8>,
    ends: Vec<usize>,
    /// The numbers of values and of blocks that are used, but lie outside what is written.
    outer_values: FxHashMap<Value, usize>,
    outer_blocks: FxHashMap<Block, usize>,
    /// Whether any op that was named may need an alias.
    pub(super) may_need_aliases: bool,
    /// How deep the named regions nest.
    pub(super) depth: usize,
}

/// Whether `op` itself holds a type or an attribute that a survey has to look at, apart from its operands.
#[inline]
pub(super) fn may_need_alias(ir: &Ir, op: Op) -> bool {
    let (data, mut results) = (op.data(ir), op.result_types(ir));
    let may_hold = |attr: Option<Attr>| attr.is_some_and(|attr| may_hold_alias(ir, Part::Attr(attr)));
    results.any(|ty| may_hold_alias(ir, Part::Type(ty)))
        || ir.slots_of(data).iter().any(|&slot| may_hold(Attr::from_bits(slot)))
        || may_hold(ir.attributes_of(data))
}

/// The next numbers to give.
#[derive(Clone, Copy, Default)]
pub(super) struct Counters {
    value: u32,
    argument: u32,
    conflict: u32,
}

impl Counters {
    /// Passes the numbers that the generic form gives to the results of `op` and to the arguments of its blocks.
    #[inline]
    pub(super) fn count(&mut self, ir: &Ir, op: Op) {
        self.value += u32::from(op.result_count(ir) != 0);
        for region in op.regions(ir) {
            for (position, block) in region.blocks(ir).enumerate() {
                let counter = if position == 0 { &mut self.argument } else { &mut self.value };
                *counter += block.argument_count(ir) as u32;
            }
        }
    }

    /// Passes as many numbers as `other` has.
    pub(super) fn add(&mut self, other: Self) {
        self.value += other.value;
        self.argument += other.argument;
    }
}

fn take(counter: &mut u32) -> u32 {
    *counter += 1;
    *counter - 1
}

struct Namer<'a> {
    ir: &'a Ir,
    generic: bool,
    names: Names,
    next: Counters,
    /// The suggested names that are in scope.
    taken: ScopedTable<Range<usize>>,
    suggestion: String,
}

impl Names {
    /// Names the results of `ops`, and all inside them if `deep`, with the numbers from `next` on.
    pub(super) fn new(ir: &Ir, ops: &[Op], next: Counters, generic: bool, deep: bool) -> Self {
        let (names, taken) = (Self::default(), ScopedTable::new());
        let mut namer = Namer { ir, generic, names, next, taken, suggestion: String::new() };
        ops.iter().for_each(|&op| namer.op(op));
        let regions = ops.iter().flat_map(|op| op.regions(ir));
        let around = (namer.next, namer.taken.len());
        let mut pending: Vec<_> = regions.filter(|_| deep).map(|region| (region, 1, around)).collect();
        let mut inner = Vec::new();
        while let Some((region, depth, (counters, scope))) = pending.pop() {
            namer.names.depth = namer.names.depth.max(depth);
            if !generic {
                namer.next = counters;
                namer.taken.truncate(scope);
            }
            namer.region(region, &mut inner);
            pending
                .extend(inner.drain(..).map(|region| (region, depth + 1, (namer.next, namer.taken.len()))));
        }
        namer.names
    }

    #[inline]
    fn write_stem(&self, out: &mut Vec<u8>, stem: Stem) {
        out.push(b'%');
        match stem {
            Stem::Number(number) => push_decimal(out, number.into()),
            Stem::Argument(number) => {
                out.extend_from_slice(b"arg");
                push_decimal(out, number.into());
            }
            Stem::Suggested(index) => {
                let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous as usize]);
                out.extend_from_slice(&self.suggested[start..self.ends[index as usize]]);
            }
        }
    }

    #[inline]
    pub(super) fn write_value(&mut self, out: &mut Vec<u8>, value: Value) {
        let Some(&Name { stem, member }) = self.values.get(value) else {
            return write_outer(out, b"%outer", &mut self.outer_values, value);
        };
        self.write_stem(out, stem);
        if member != ALONE {
            out.push(b'#');
            push_decimal(out, member.into());
        }
    }

    /// `%0:2, %x = `, or nothing if `op` has no results.
    #[inline]
    pub(super) fn write_results(&self, out: &mut Vec<u8>, ir: &Ir, op: Op) {
        let mut names = op.results(ir).filter_map(|value| self.values.get(value)).peekable();
        while let Some(name) = names.next() {
            self.write_stem(out, name.stem);
            if name.member != ALONE {
                let others =
                    std::iter::from_fn(|| names.next_if(|next| !matches!(next.member, 0 | ALONE))).count();
                out.push(b':');
                push_decimal(out, 1 + others as u64);
            }
            if names.peek().is_some() { out.extend_from_slice(b", ") } else { out.extend_from_slice(b" = ") }
        }
    }

    pub(super) fn has_result_number(&self, value: Value) -> bool {
        self.values.get(value).is_some_and(|name| name.member != ALONE)
    }

    /// The position of `block` in its region.
    pub(super) fn block_number(&self, block: Block) -> Option<u32> {
        self.blocks.get(block).copied()
    }

    pub(super) fn write_block(&mut self, out: &mut Vec<u8>, block: Block) {
        let Some(number) = self.block_number(block) else {
            return write_outer(out, b"^outer", &mut self.outer_blocks, block);
        };
        out.extend_from_slice(b"^bb");
        push_decimal(out, number.into());
    }
}

#[cold]
fn write_outer<T: Handle>(out: &mut Vec<u8>, prefix: &[u8], numbers: &mut FxHashMap<T, usize>, handle: T) {
    let next = numbers.len();
    out.extend_from_slice(prefix);
    push_decimal(out, *numbers.entry(handle).or_insert(next) as u64);
}

impl Namer<'_> {
    /// Names what is directly in `region`, and adds the regions of its ops to `inner`.
    fn region(&mut self, region: Region, inner: &mut Vec<Region>) {
        let (ir, has_named) = (self.ir, self.suggest_arguments(region));
        for (number, block) in (0..).zip(region.blocks(ir)) {
            self.names.blocks.insert(block, number);
            for argument in block.arguments(ir) {
                self.names.may_need_aliases |= may_hold_alias(ir, Part::Type(argument.ty(ir)));
                if has_named && self.names.values.get(argument).is_some() {
                    continue;
                }
                let next = &mut self.next;
                let stem = if number == 0 {
                    Stem::Argument(take(&mut next.argument))
                } else {
                    Stem::Number(take(&mut next.value))
                };
                self.names.values.insert(argument, Name { stem, member: ALONE });
            }
            for op in block.ops(ir) {
                let regions = op.regions(ir);
                op.prefetch(ir);
                self.op(op);
                inner.extend(regions);
            }
        }
    }

    /// Names the arguments in `region` for which its op has a suggestion, and returns whether it has a hook.
    fn suggest_arguments(&mut self, region: Region) -> bool {
        let ir = self.ir;
        let Some(owner) = region.parent_op(ir).filter(|_| !self.generic) else { return false };
        let Some(hook) = owner.def(ir).argument_name else { return false };
        for argument in region.blocks(ir).flat_map(|block| block.arguments(ir)) {
            self.suggestion.clear();
            hook(ir, owner, argument, &mut self.suggestion);
            let number = self.suggestion.strip_prefix("arg").and_then(|digits| digits.parse::<u16>().ok());
            let stem = match number.map(u32::from) {
                _ if self.suggestion.is_empty() => continue,
                Some(number)
                    if number >= self.next.argument && self.suggestion[3..] == number.to_string() =>
                {
                    self.next.argument = number + 1;
                    Stem::Argument(number)
                }
                _ => self.adopt_suggestion(),
            };
            self.names.values.insert(argument, Name { stem, member: ALONE });
        }
        true
    }

    /// A result with a suggested name starts a new group, which the results after it join.
    #[inline]
    fn op(&mut self, op: Op) {
        let (ir, mut previous) = (self.ir, None::<(Value, Name)>);
        self.names.may_need_aliases = self.names.may_need_aliases || may_need_alias(ir, op);
        let hook = op.def(ir).result_name.filter(|_| !self.generic);
        for (index, value) in op.results(ir).enumerate() {
            let suggested = hook.and_then(|hook| {
                self.suggestion.clear();
                hook(ir, op, index, &mut self.suggestion);
                (!self.suggestion.is_empty()).then(|| self.adopt_suggestion())
            });
            let name = match (suggested, previous) {
                (Some(stem), _) => Name { stem, member: ALONE },
                (None, None) => Name { stem: Stem::Number(take(&mut self.next.value)), member: ALONE },
                (None, Some((first, Name { stem, member: ALONE }))) => {
                    self.names.values.insert(first, Name { stem, member: 0 });
                    Name { stem, member: 1 }
                }
                (None, Some((_, Name { stem, member }))) => Name { stem, member: member + 1 },
            };
            self.names.values.insert(value, name);
            previous = Some((value, name));
        }
    }

    /// Makes the suggestion a legal name that is not in scope yet.
    fn adopt_suggestion(&mut self) -> Stem {
        let text = &mut self.names.suggested;
        let start = text.len();
        if self.suggestion.starts_with(|first: char| first.is_ascii_digit()) {
            text.push(b'_');
        }
        for byte in self.suggestion.bytes() {
            match byte {
                _ if is_name(byte) => text.push(byte),
                b' ' => text.push(b'_'),
                _ => text.extend_from_slice(&hex_digits(byte)),
            }
        }
        let plain_end = text.len();
        loop {
            let (name, hash) = (&text[start..], hash_name(&text[start..]));
            let is_argument =
                matches!(name, [b'a', b'r', b'g', _, ..]) && name[3..].iter().all(|&byte| is_digit(byte));
            if !is_argument && self.taken.find(hash, |other| text[other.clone()] == *name).is_none() {
                self.taken.push(hash, start..text.len());
                self.names.ends.push(text.len());
                return Stem::Suggested(self.names.ends.len() as u32 - 1);
            }
            text.truncate(plain_end);
            text.push(b'_');
            push_decimal(text, take(&mut self.next.conflict).into());
        }
    }
}

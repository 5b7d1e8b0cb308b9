//! Lines that were read before, but for the names of their operands.
//!
//! Most ops of a large file are spelled like an earlier one. What such a line stands for is kept, so that reading it
//! again takes one lookup and no format. That holds only for an op that fills its line, has no region, successor or
//! written location, and is in generic form or in a format that runs no hook of the op's own. The token after the
//! line is part of the key, since it decides whether an op goes on.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::ops::{Pending, Reader};
use super::{Parser, Types, UnresolvedOperand};
use crate::text::characters::{is_letter, is_word};
use crate::{Attr, Block, Op, OpName, OpState, Result, Type, Values};

/// A longer line seldom comes twice.
const LONGEST: usize = 320;
/// Few enough to stay in the cache. Past that all are forgotten, and those that matter soon come back.
const MOST: usize = 3500;

#[derive(Default)]
pub(super) struct Lines {
    table: HashTable<(u64, u32)>,
    known: Vec<Known>,
    /// The keys of the known lines, and from `kept` on that of the line at hand.
    keys: Vec<u8>,
    kept: usize,
    /// The operands of the line at hand, as they are written.
    written: Vec<UnresolvedOperand>,
}

struct Known {
    key: Range<usize>,
    default_dialect: &'static str,
    name: OpName,
    /// For each operand, its position among those written, and its type.
    operands: SmallVec<[(u8, Type); 4]>,
    results: Types,
    properties: SmallVec<[Option<Attr>; 4]>,
    attributes: Option<Attr>,
}

/// The rest of a line, from the name of its op on.
#[derive(Clone, Copy)]
pub(super) struct Line {
    hash: u64,
    pub(super) end: usize,
}

impl Lines {
    /// Makes the line that `p` is in the one at hand, unless no such line is ever kept.
    #[inline]
    pub(super) fn scan(&mut self, p: &Parser<'_>) -> Option<Line> {
        let end = p.at + memchr::memchr(b'\n', &p.text[p.at..p.text.len().min(p.at + LONGEST)])?;
        self.keys.truncate(self.kept);
        self.written.clear();
        let mut at = p.at;
        while let Some(length) = memchr::memchr(b'%', &p.text[at..end]) {
            self.keys.extend_from_slice(&p.text[at..=at + length]);
            let (operand, after) = p.operand_at(at + length)?;
            self.written.push(operand);
            at = after;
        }
        self.keys.extend_from_slice(&p.text[at..=end]);
        let next = p.run_end(end + 1, |byte| byte == b' ');
        match p.byte_at(next) {
            b'%' if p.results_start_at(next) => {}
            byte @ (b'}' | b'^' | b'"') => self.keys.push(byte),
            byte if is_letter(byte) => self.keys.extend_from_slice(&p.text[next..p.run_end(next, is_word)]),
            _ => return None,
        }
        Some(Line { hash: FxBuildHasher.hash_one(&self.keys[self.kept..]), end })
    }

    #[inline]
    fn find(&self, line: Line, default_dialect: &str) -> Option<usize> {
        let is_it = |&(hash, index): &(u64, u32)| {
            let known = &self.known[index as usize];
            hash == line.hash
                && self.keys[known.key.clone()] == self.keys[self.kept..]
                && std::ptr::eq(known.default_dialect, default_dialect)
        };
        self.table.find(line.hash, is_it).map(|&(_, index)| index as usize)
    }
}

impl Reader<'_> {
    /// Makes the op of `line` at the end of `block`, if the line is known.
    #[inline]
    pub(super) fn repeat(&mut self, line: Line, block: Block) -> Result<Option<Op>> {
        let Some(index) = self.lines.find(line, self.region.default_dialect) else { return Ok(None) };
        let mut operands = Values::new();
        while let Some(&(position, ty)) = self.lines.known[index].operands.get(operands.len()) {
            operands.push(self.resolve(self.lines.written[usize::from(position)], ty)?);
        }
        let Known { name, results, properties, attributes, .. } = &self.lines.known[index];
        let state = OpState::new(*name)
            .operands(&operands)
            .results(results)
            .properties(properties)
            .attributes(*attributes);
        let location = self.parser.position(self.parser.mark());
        self.parser.advance_to(line.end);
        Ok(Some(self.ir.insert_op(&state, location, Some(block), block.data(self.ir).last)))
    }

    /// Keeps `line`, which is all of `op`, if it is clear which name gave which operand.
    #[inline(never)]
    pub(super) fn keep_line(&mut self, line: Line, op: &Pending) {
        let written: Option<Values> =
            self.lines.written.iter().map(|&operand| self.defined(operand)).collect();
        let Some(written) = written.filter(|written| written.len() == op.operands.len()) else { return };
        let place = |value| {
            let position = written.iter().position(|&other| other == value)?;
            (!written[position + 1..].contains(&value)).then(|| (position as u8, value.ty(self.ir)))
        };
        let Some(operands) = op.operands.iter().copied().map(place).collect() else { return };
        let Lines { table, known, keys, kept, .. } = &mut self.lines;
        if known.len() >= MOST {
            keys.drain(..std::mem::take(kept));
            table.clear();
            known.clear();
        }
        table.insert_unique(line.hash, (line.hash, known.len() as u32), |&(hash, _)| hash);
        known.push(Known {
            key: std::mem::replace(kept, keys.len())..keys.len(),
            default_dialect: self.region.default_dialect,
            name: op.name,
            operands,
            results: op.results.clone(),
            properties: SmallVec::from_slice(&op.properties),
            attributes: op.attributes,
        });
    }
}

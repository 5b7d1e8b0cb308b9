//! Reading the functions of a large file side by side, with the result that one reader would give.
//!
//! The text is cut where a line looks like the start of a function, which is only a guess. A thread reads each
//! *piece* into an IR of its own. A piece is kept if the one before ended exactly where it starts, and if it owes
//! nothing to the pieces before it. From the first that is not kept, the file's own reader goes on, and so it is
//! the one that finds every error.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::file::Located;
use super::ops::Reader;
use super::regions::OpenRegion;
use super::{Mark, Parser};
use crate::text::characters::is_word;
use crate::types::recursive::Bodies;
use crate::workers::map;
use crate::{Block, Ir, Region, Result, Traits};

/// A shorter piece would leave too much of its pages empty. A file needs two to start a thread.
const SHORTEST_PIECE: usize = 128 << 10;

/// A piece takes this fraction of one thread's share of the text that is left. Each starts with nothing remembered,
/// so most are long; the last are short, so the threads end together.
const PIECE_DIVISOR: usize = 3;

/// The ops that a thread has read.
struct Piece {
    ir: Ir,
    /// Its one block holds them.
    region: Region,
    /// Where the last of them ends.
    end: usize,
    deferred: Vec<(Located, Mark)>,
    bodies: Bodies,
}

impl<'a> Parser<'a> {
    /// Fails if this reads ahead, where what comes next needs all the text before it to have been read.
    pub(super) fn require_order(&self) -> Result {
        if self.is_ahead { Err("this must be read in order".into()) } else { Ok(()) }
    }

    /// The name of the op that may start at `offset`, bare or quoted.
    fn op_name_at(&self, offset: usize) -> &'a str {
        let start = offset + usize::from(self.byte_at(offset) == b'"');
        self.source.text.get(start..self.run_end(start, is_word)).unwrap_or_default()
    }

    fn seems_to_define_symbol(&self, offset: usize) -> bool {
        match self.op_name_at(offset) {
            "" => false,
            name => match self.cx.registry().op(name) {
                Some(kind) => kind.has(Traits::SYMBOL),
                None => {
                    memchr::memmem::find(&self.text[offset..self.line_end(offset)], b"sym_name").is_some()
                }
            },
        }
    }

    /// The rest of the text, cut for `threads` before symbols that are indented as the next op is.
    fn cut(&self, threads: usize) -> Vec<Range<usize>> {
        let line = memchr::memrchr(b'\n', &self.text[..self.at]).map_or(0, |end| end + 1);
        let indentation = &self.text[line..self.run_end(line, |byte| byte == b' ' || byte == b'\t')];
        let (mut pieces, mut start) = (Vec::new(), self.at);
        while start < self.text.len() {
            let length = SHORTEST_PIECE.max((self.text.len() - start) / (threads * PIECE_DIVISOR));
            let from = self.text.len().min(start + length);
            let lines = memchr::memchr_iter(b'\n', &self.text[from..]).map(|end| from + end + 1);
            let indented = lines.filter(|&line| self.text[line..].starts_with(indentation));
            let next =
                indented.map(|line| line + indentation.len()).find(|&at| self.seems_to_define_symbol(at));
            let end = next.unwrap_or(self.text.len());
            pieces.push(std::mem::replace(&mut start, end)..end);
        }
        pieces
    }
}

impl Reader<'_> {
    /// Offers the text from the first op that is no module on to the threads. Returns whether they read any ops.
    #[cold]
    pub(super) fn read_ahead(&mut self, block: Block) -> bool {
        let (start, rest) = (self.parser.at, self.parser.text.len() - self.parser.at);
        if matches!(self.parser.op_name_at(start), "module" | "builtin.module") {
            return false;
        }
        let is_fresh = self.values.len() == 0 && self.stand_ins.is_empty() && self.ir.may_annex();
        let is_worth_it = is_fresh && rest >= 2 * SHORTEST_PIECE;
        let Some(workers) = self.workers.take().filter(|workers| is_worth_it && workers.count() > 1) else {
            return false;
        };
        let ranges = self.parser.cut(workers.count());
        if ranges.len() < 2 {
            return false;
        }
        let first_failure = AtomicUsize::new(usize::MAX);
        let pieces = map(workers, ranges.clone(), |range| {
            let start = range.start;
            let piece = (start < first_failure.load(Ordering::Relaxed)).then(|| self.read_piece(range))?;
            first_failure.fetch_min(if piece.is_some() { usize::MAX } else { start }, Ordering::Relaxed);
            piece
        });
        for (range, piece) in ranges.into_iter().zip(pieces) {
            if self.parser.at != range.start || !piece.is_some_and(|piece| self.keep(piece, block)) {
                break;
            }
        }
        self.parser.at != start
    }

    /// The ops that start in `range`, up to anything that is no op.
    fn read_piece(&self, range: Range<usize>) -> Option<Piece> {
        let (mut ir, own) = (self.ir.outpost(), &self.parser);
        let parser = Parser {
            is_ahead: true,
            may_start_over: true,
            aliases: Arc::clone(&own.aliases),
            distinct: Arc::clone(&own.distinct),
            ..Parser::starting_at(range.start, own.cx, own.source, own.options)
        };
        // The symbols themselves go in an arena apart from their bodies.
        let arena = ir.top_arena();
        let region = ir.insert_detached_region(arena);
        let OpenRegion { default_dialect, depth, .. } = self.region;
        let mut reader =
            Reader::within(parser, &mut ir, OpenRegion::new(region, arena, default_dialect, depth));
        let block = reader.append_block(region);
        while reader.parser.at < range.end && !b"}^#!{".contains(&reader.parser.byte()) {
            reader.op(block).ok()?;
        }
        let owes_nothing = reader.values.len() == 0
            && reader.stand_ins.is_empty()
            && reader.warnings.is_empty()
            && !reader.region.has_labels()
            && block.first_op(reader.ir).is_some();
        let Reader { parser: Parser { last_end: end, bodies, .. }, deferred, .. } = reader;
        owes_nothing.then_some(Piece { ir, region, end, deferred, bodies })
    }

    /// Puts the ops of `piece` at the end of `block`, unless it gives a named type another body than it has here.
    fn keep(&mut self, piece: Piece, block: Block) -> bool {
        if !self.parser.bodies.absorb(piece.bodies) {
            return false;
        }
        let ir = &mut *self.ir;
        ir.annex(piece.ir);
        while let Some(op) = piece.region.entry(ir).and_then(|read| read.first_op(ir)) {
            ir.relocate_op(op.index(), block.index(), block.data(ir).last);
        }
        ir.remove_region(piece.region);
        self.deferred.extend(piece.deferred);
        self.parser.advance_to(piece.end);
        true
    }
}

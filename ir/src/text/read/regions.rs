//! Regions and blocks. A label is visible in its own region only, and may be used before it is defined.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::errors::shortened;
use super::file::Located;
use super::locations::Trailing;
use super::ops::Reader;
use super::tokens::Lists;
use super::{Argument, Mark};
use crate::stack::{EXHAUSTED, Recursive};
use crate::{Block, Location, OpName, Region, Result, Traits, Values};

/// The region whose ops are being read.
pub(super) struct OpenRegion<'a> {
    pub(super) handle: Region,
    pub(super) arena: u32,
    pub(super) default_dialect: &'static str,
    pub(super) depth: u32,
    labels: FxHashMap<&'a str, Label>,
}

#[derive(Clone, Copy)]
struct Label {
    block: Block,
    /// Its first use, as long as it is not defined.
    awaited_at: Option<Mark>,
}

impl OpenRegion<'_> {
    pub(super) fn new(handle: Region, arena: u32, default_dialect: &'static str, depth: u32) -> Self {
        Self { handle, arena, default_dialect, depth, labels: FxHashMap::default() }
    }

    pub(super) fn has_labels(&self) -> bool {
        !self.labels.is_empty()
    }
}

impl Reader<'_> {
    /// A region with no block for an op called `owner`.
    pub(super) fn new_region(&mut self, owner: OpName) -> Region {
        let arena = if owner.has(Traits::ISOLATED) { self.ir.body_arena() } else { self.region.arena };
        let region = self.ir.insert_detached_region(arena);
        self.detached.push(region);
        region
    }

    pub(super) fn append_block(&mut self, region: Region) -> Block {
        let (arena, last) = (self.ir.regions.arena_of(region.index()), region.data(self.ir).last);
        self.ir.insert_block(arena, region.index(), last, std::iter::empty())
    }

    /// `{ blocks }`, where the entry block has `arguments`.
    pub(super) fn region(
        &mut self,
        owner: OpName,
        default_dialect: &'static str,
        arguments: &[Argument],
    ) -> Result<Region> {
        let (open, limit, depth) =
            (self.parser.mark(), self.parser.options.max_region_depth, self.region.depth + 1);
        self.parser.expect("{")?;
        if depth > limit {
            return Err(self.parser.over_limit(open, "regions nest deeper", limit, "max-region-depth"));
        }
        let handle = self.new_region(owner);
        let inner = OpenRegion::new(handle, self.ir.regions.arena_of(handle.index()), default_dialect, depth);
        let (outer, outer_values) = (std::mem::replace(&mut self.region, inner), self.values.len());
        let read =
            if self.parser.should_start_over() { None } else { self.descend(|r| r.blocks(open, arguments)) };
        self.values.truncate(outer_values);
        self.region = outer;
        read.unwrap_or_else(|| Err(self.parser.error_at(open, EXHAUSTED))).map(|()| handle)
    }

    fn blocks(&mut self, open: Mark, arguments: &[Argument]) -> Result {
        let mut block = None;
        if !arguments.is_empty() {
            if self.parser.byte() == b'^' {
                return Err(self
                    .parser
                    .error("the entry block has its arguments already, so it takes no label"));
            }
            let entry = *block.insert(self.append_block(self.region.handle));
            self.define_arguments(entry, arguments)?;
        }
        loop {
            match self.parser.byte() {
                b'}' => break,
                b'^' => block = Some(self.label()?),
                _ if self.parser.at_end() => {
                    let note = self.parser.error_at(open, "this region is still open");
                    return Err(self.parser.expected("`}`").with_note(note));
                }
                _ => {
                    let block = *block.get_or_insert_with(|| self.append_block(self.region.handle));
                    self.op(block)?;
                }
            }
        }
        self.check_labels_defined()?;
        self.parser.expect("}")
    }

    pub(super) fn check_labels_defined(&self) -> Result {
        let awaited = self.region.labels.iter().filter_map(|(name, label)| Some((label.awaited_at?.0, name)));
        let Some((offset, name)) = awaited.min() else { return Ok(()) };
        Err(self
            .parser
            .error_at(Mark(offset), format!("`{}` is not defined in this region", shortened(name))))
    }

    /// `^name`. A block that is not defined yet waits at the end of the region.
    pub(super) fn successor(&mut self) -> Result<Block> {
        let (mark, name) = (self.parser.mark(), self.parser.name(b'^', "a block such as `^name`")?);
        if let Some(label) = self.region.labels.get(name) {
            return Ok(label.block);
        }
        let block = self.append_block(self.region.handle);
        self.region.labels.insert(name, Label { block, awaited_at: Some(mark) });
        Ok(block)
    }

    /// `^name(arguments):`.
    #[inline(never)]
    fn label(&mut self) -> Result<Block> {
        let (mark, name) = (self.parser.mark(), self.parser.name(b'^', "a block such as `^name`")?);
        let block = match self.region.labels.get(name) {
            Some(&Label { block, awaited_at: Some(_) }) => {
                let last = self.region.handle.data(self.ir).last;
                if last != block.index() {
                    self.ir.relocate_block(block.index(), self.region.handle.index(), last);
                }
                block
            }
            Some(_) => {
                return Err(self.parser.error_at(mark, format!("`{}` is defined twice", shortened(name))));
            }
            None => self.append_block(self.region.handle),
        };
        self.region.labels.insert(name, Label { block, awaited_at: None });
        if self.parser.peek("(") {
            let mut arguments = SmallVec::<[Argument; 4]>::new();
            self.delimited("(", ")", |r| r.parser.argument(false).map(|argument| arguments.push(argument)))?;
            self.define_arguments(block, &arguments)?;
        }
        self.parser.expect(":").map(|()| block)
    }

    #[inline(never)]
    fn define_arguments(&mut self, block: Block, arguments: &[Argument]) -> Result {
        let mut values = Values::with_capacity(arguments.len());
        for argument in arguments {
            let location = match argument.location {
                Some(Trailing::Known(location)) => location,
                Some(Trailing::Deferred(_)) => Location::UNKNOWN,
                None => self.parser.position(Mark(argument.name.start)),
            };
            values.push(self.ir.insert_detached_value(self.region.arena, argument.ty, location));
        }
        self.ir.write_arguments(block, &values);
        for (argument, &value) in arguments.iter().zip(&values) {
            if let Some(Trailing::Deferred(alias)) = argument.location {
                self.deferred.push((Located::Argument(value), alias));
            }
            if argument.name.number != 0 {
                return Err(self
                    .parser
                    .error_at(Mark(argument.name.start), "the name of an argument takes no `#`"));
            }
            self.define(argument.name, value, 1)?;
        }
        Ok(())
    }
}

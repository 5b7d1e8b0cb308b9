//! What a function's values and blocks are called, and the phis that stand for its blocks' arguments.
//!
//! A body is surveyed before it is written, since a use may precede its definition in the text. The survey spells
//! each value once, with its type, so writing an operand is a copy.

use std::ops::Range;

use rustc_hash::FxHashMap;
use unbraid_dialects::llvm::Void;
use unbraid_ir::interfaces::BranchLike;
use unbraid_ir::{Block, Ir, Op, Region, Result, SideTable, Value};

use crate::constants::first_tag;
use crate::module::Tables;
use crate::opcodes::{Opcode, Shape, blame};
use crate::text::{List, Piece, when};

/// A block's name, without its `%`.
#[derive(Clone, Copy)]
pub(crate) enum Label {
    Number(u32),
    /// That of a block whose address may be taken, which LLVM cannot do by number once the function has ended.
    Tag(u64),
    /// A block that only jumps on. A phi has one value for each predecessor, so an edge needs one if an earlier
    /// edge between the same blocks passes other values.
    Detour(u32),
}

impl Piece for Label {
    fn put(self, out: &mut String) {
        match self {
            Self::Number(number) => put!(*out, number),
            Self::Tag(number) => put!(*out, "tag", number),
            Self::Detour(number) => put!(*out, "edge", number),
        }
    }
}

/// The text of a value: its type, a space, and then from `name` on its name or its constant.
#[derive(Clone, Copy)]
struct Spelling {
    start: usize,
    name: usize,
    end: usize,
}

struct BlockSurvey {
    block: Block,
    label: Label,
    steps: Range<usize>,
    /// Where each edge into it comes from, its branch, and the first of the operands that it passes.
    edges: Vec<(Label, Op, usize)>,
}

/// It is used for one function after another, and keeps its memory.
#[derive(Default)]
pub(crate) struct Locals {
    text: String,
    spellings: SideTable<Value, Spelling>,
    positions: SideTable<Block, usize>,
    blocks: Vec<BlockSurvey>,
    /// The ops that have a line.
    steps: Vec<(Op, Opcode)>,
    /// The detour of a branch's successor.
    detours: FxHashMap<(Op, usize), Label>,
    detour_targets: Vec<Label>,
    next_number: u32,
}

impl Locals {
    pub(super) fn survey(&mut self, tables: &mut Tables<'_>, body: Region) -> Result {
        let ir = tables.ir;
        self.text.clear();
        self.blocks.clear();
        self.steps.clear();
        self.detours.clear();
        self.detour_targets.clear();
        self.next_number = 0;
        for block in body.blocks(ir) {
            self.survey_block(tables, block)?;
        }
        (0..self.blocks.len()).for_each(|position| self.survey_edges(ir, position));
        Ok(())
    }

    fn number(&mut self) -> u32 {
        self.next_number += 1;
        self.next_number - 1
    }

    fn survey_block(&mut self, tables: &mut Tables<'_>, block: Block) -> Result {
        let (ir, is_entry, first) = (tables.ir, self.blocks.is_empty(), self.steps.len());
        // The arguments of a function are numbered before its entry, and phis after their block.
        let number = (!is_entry).then(|| self.number());
        for argument in block.arguments(ir) {
            let number = (is_entry || block.is_used(ir)).then(|| ("%", self.number()));
            self.define(tables, argument, (number, when(number.is_none(), "poison")))?;
        }
        let mut label = Label::Number(number.unwrap_or_else(|| self.number()));
        for op in block.ops(ir) {
            op.prefetch(ir);
            let shape = self.survey_op(tables, op).map_err(|cause| blame(ir, op, cause))?;
            if let (Shape::BlockTag, Label::Number(_), false) = (shape, label, is_entry) {
                label = first_tag(ir, block).map_or(label, Label::Tag);
            }
        }
        self.positions.insert(block, self.blocks.len());
        self.blocks.push(BlockSurvey { block, label, steps: first..self.steps.len(), edges: Vec::new() });
        Ok(())
    }

    fn survey_op(&mut self, tables: &mut Tables<'_>, op: Op) -> Result<Shape> {
        let (ir, opcode) = (tables.ir, tables.opcodes.of(tables.ir, op)?);
        match opcode.shape {
            Shape::BlockTag => {}
            Shape::Constant => self.define_with(tables, op.result(ir), |tables, text| {
                let constant = tables.constants.leaf(op)?;
                if op.is_used(ir) { constant.put(ir, &mut tables.types, text) } else { Ok(()) }
            })?,
            _ => {
                self.steps.push((op, opcode));
                if let Some(result) = op.results(ir).next() {
                    let number = has_name(ir, op).then(|| ("%", self.number()));
                    self.define(tables, result, number)?;
                }
            }
        }
        Ok(opcode.shape)
    }

    fn define(&mut self, tables: &mut Tables<'_>, value: Value, name: impl Piece) -> Result {
        self.define_with(tables, value, |_, text| {
            name.put(text);
            Ok(())
        })
    }

    fn define_with<'a>(
        &mut self,
        tables: &mut Tables<'a>,
        value: Value,
        put_name: impl FnOnce(&mut Tables<'a>, &mut String) -> Result,
    ) -> Result {
        let start = self.text.len();
        put!(self.text, &tables.types.spell(value.ty(tables.ir))?, " ");
        let name = self.text.len();
        put_name(tables, &mut self.text)?;
        self.spellings.insert(value, Spelling { start, name, end: self.text.len() });
        Ok(())
    }

    fn survey_edges(&mut self, ir: &Ir, position: usize) {
        let BlockSurvey { block, label, .. } = self.blocks[position];
        let Some(op) = block.last_op(ir) else { return };
        if op.successors(ir).all(|target| target.argument_count(ir) == 0) {
            return;
        }
        let Some(branch) = op.interface::<BranchLike>(ir) else { return };
        let passed = |range: &Range<usize>| range.clone().map(|index| op.operand(ir, index));
        let mut earliest = FxHashMap::default();
        for (index, (target, range)) in op.successors(ir).zip(branch.ranges(ir, op)).enumerate() {
            let (target, mut from) = (self.position(target), label);
            if !range.is_empty()
                && !passed(earliest.entry(target).or_insert(range.clone())).eq(passed(&range))
            {
                from = Label::Detour(self.detour_targets.len() as u32);
                self.detour_targets.push(self.blocks[target].label);
                self.detours.insert((op, index), from);
            }
            self.blocks[target].edges.push((from, op, range.start));
        }
    }

    fn position(&self, block: Block) -> usize {
        *self.positions.get(block).expect("a successor is in its branch's function")
    }

    #[inline]
    fn spelling(&self, value: Value) -> Spelling {
        *self.spellings.get(value).expect("an operand is defined in its function")
    }

    /// Each block, and those of its ops that have a line.
    pub(super) fn blocks(&self) -> impl Iterator<Item = (Block, &[(Op, Opcode)])> {
        self.blocks.iter().map(|survey| (survey.block, &self.steps[survey.steps.clone()]))
    }

    /// `i32 %0`
    #[inline]
    pub(super) fn typed(&self, value: Value) -> &str {
        let Spelling { start, end, .. } = self.spelling(value);
        &self.text[start..end]
    }

    /// `%0`
    #[inline]
    pub(super) fn name(&self, value: Value) -> &str {
        let Spelling { name, end, .. } = self.spelling(value);
        &self.text[name..end]
    }

    /// `i32`
    #[inline]
    pub(super) fn ty(&self, value: Value) -> &str {
        let Spelling { start, name, .. } = self.spelling(value);
        &self.text[start..name - 1]
    }

    /// The name of the result of `op`, if LLVM gives it one.
    #[inline]
    pub(super) fn result(&self, ir: &Ir, op: Op) -> Option<&str> {
        op.results(ir).next().map(|result| self.name(result)).filter(|name| !name.is_empty())
    }

    pub(super) fn label(&self, block: Block) -> Label {
        self.blocks[self.position(block)].label
    }

    /// `label %1`, for the successor of `op` at `index`.
    pub(super) fn successor(&self, ir: &Ir, op: Op, index: usize) -> impl Piece + use<> {
        (
            "label %",
            self.detours.get(&(op, index)).copied().unwrap_or_else(|| self.label(op.successor(ir, index))),
        )
    }

    /// Appends the phi of the argument of `block` at `index`. The block must have a predecessor.
    pub(super) fn put_phi(&self, ir: &Ir, block: Block, index: usize, out: &mut String) {
        let incoming = self.blocks[self.position(block)].edges.iter().map(|&(from, branch, first)| {
            (("[ ", self.name(branch.operand(ir, first + index))), (", %", from), " ]")
        });
        let argument = block.argument(ir, index);
        put!(*out, "  ", self.name(argument), " = phi ", self.ty(argument), " ", List(incoming));
    }

    pub(super) fn put_detours(&self, out: &mut String) {
        for (number, &target) in (0..).zip(&self.detour_targets) {
            put!(*out, "\n", Label::Detour(number), ":\n  br label %", target, "\n");
        }
    }
}

/// The dialect gives `coro.end` a result, and LLVM does not.
fn has_name(ir: &Ir, op: Op) -> bool {
    !op.result(ir).ty(ir).is::<Void>(ir) && op.name(ir).as_static_str() != Some("llvm.intr.coro.end")
}

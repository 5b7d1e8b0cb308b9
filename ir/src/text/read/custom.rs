//! What a hook for an op's custom syntax is handed. The op is made after the hook returns.

use std::fmt;
use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use super::ops::{Pending, Reader};
use super::tokens::Lists;
use super::{Argument, Mark, Parser, UnresolvedOperand, UnresolvedOperands};
use crate::definition::Arity;
use crate::{Attr, Block, Builder, Cursor, Edit, InsertPoint, Ir, OpName, OpState, Region, Result};
use crate::{Traits, Type, Value, Values};

/// Reads the custom syntax of one op, from just after its name. It dereferences to [`Parser`].
///
/// A hook reads in the order of the text, and adds operands, results, successors and regions in the order
/// of the op. An error with no position is placed at the op's name.
#[doc(alias = "OpAsmParser")]
pub struct OpParser<'p, 'a> {
    reader: &'p mut Reader<'a>,
    op: &'p mut Pending,
}

impl<'a> Deref for OpParser<'_, 'a> {
    type Target = Parser<'a>;

    #[inline]
    fn deref(&self) -> &Parser<'a> {
        &self.reader.parser
    }
}

impl DerefMut for OpParser<'_, '_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.reader.parser
    }
}

impl<'a> Lists<'a> for OpParser<'_, 'a> {
    #[inline(always)]
    fn tokens(&mut self) -> &mut Parser<'a> {
        self
    }
}

impl<'p, 'a> OpParser<'p, 'a> {
    #[inline]
    pub(super) fn run(reader: &'p mut Reader<'a>, op: &'p mut Pending) -> Result {
        let (def, mark) = (op.name.def(), op.mark);
        let Some(hook) = def.parse else { return Err(reader.no_custom_form(op)) };
        let mut parser = Self { reader, op };
        hook(&mut parser).map_err(|error| parser.error_at(mark, error))?;
        for _ in parser.op.regions.len()..def.regions.iter().filter(|group| group.arity == Arity::One).count()
        {
            let region = parser.empty_region();
            parser.add_region(region);
        }
        Ok(())
    }

    /// Says whether the text alone decides what the op is, whatever its operands are called.
    #[inline]
    pub(crate) fn set_repeatable(&mut self, on: bool) {
        self.op.is_repeatable = on;
    }

    /// The IR, to look into the regions that were read.
    pub fn ir(&self) -> &Ir {
        self.reader.ir
    }

    /// The kind of op being read.
    pub fn op_name(&self) -> OpName {
        self.op.name
    }

    /// The name that was typed for the result at `index`, without its `%`. After `%x:2 =`, two have the name `x`.
    #[doc(alias = "getResultName")]
    pub fn result_name(&self, index: usize) -> Option<&'a str> {
        let mut end = 0;
        let name = self.op.result_names.iter().find(|name| {
            end += name.number as usize;
            index < end
        });
        name.map(|&name| self.name_of(name))
    }

    /// How many results the names before the `=` stand for.
    pub fn named_results(&self) -> usize {
        self.op.result_names.iter().map(|name| name.number as usize).sum()
    }

    /// One or more items with commas between them.
    #[inline]
    pub fn comma_separated(&mut self, item: impl FnMut(&mut Self) -> Result) -> Result {
        Lists::comma_separated(self, item)
    }

    /// `open`, any number of items with commas between them, and `close`.
    #[inline]
    pub fn delimited(&mut self, open: &str, close: &str, item: impl FnMut(&mut Self) -> Result) -> Result {
        Lists::delimited(self, open, close, item)
    }
}

/// Operands and results.
impl OpParser<'_, '_> {
    /// `%name` or `%name#1`. It may be defined further down.
    #[inline]
    pub fn operand(&mut self) -> Result<UnresolvedOperand> {
        self.reader.parser.operand()
    }

    /// Whether an operand is next, and not the results of an op on the next line.
    #[inline]
    pub fn peek_operand(&self) -> bool {
        self.reader.parser.peek_operand()
    }

    /// Operands with commas between them; none if no operand is next. A comma before anything else is left.
    pub fn operands(&mut self) -> Result<UnresolvedOperands> {
        let mut operands = UnresolvedOperands::new();
        let mut more = self.peek_operand();
        while more {
            operands.push(self.operand()?);
            let end = self.last_end;
            more = self.eat(",") && self.peek("%");
            if !more {
                self.advance_to(end);
            }
        }
        Ok(operands)
    }

    /// The type of `operand`, if its definition has been read. It may come later, in another block or in a graph.
    pub fn defined_type(&self, operand: UnresolvedOperand) -> Option<Type> {
        self.reader.defined(operand).map(|value| value.ty(self.reader.ir))
    }

    /// Gives the op its next operand. It fails if the value is known to have another type.
    #[inline]
    #[doc(alias = "resolveOperand")]
    pub fn add_operand(&mut self, operand: UnresolvedOperand, ty: Type) -> Result {
        self.op.operands.push(self.reader.resolve(operand, ty)?);
        Ok(())
    }

    /// Gives the op its next operands. It fails unless there is one type for each.
    #[doc(alias = "resolveOperands")]
    pub fn add_operands(&mut self, operands: &[UnresolvedOperand], types: &[Type]) -> Result {
        let mark = operands.first().map_or(self.op.mark, |first| Mark(first.start));
        self.reader.add_operands(self.op, mark, operands, types)
    }

    /// Sets `operandSegmentSizes`, if the op has that property.
    pub fn set_operand_segments(&mut self, sizes: &[usize]) {
        if let Some(slot) = self.op.name.def().operand_segments {
            let sizes: SmallVec<[i64; 8]> = sizes.iter().map(|&size| size as i64).collect();
            self.set_property_at(slot.into(), Attr::dense_array(self.cx, Type::I32, &sizes));
        }
    }

    /// Gives the op its next result.
    #[inline]
    pub fn add_result(&mut self, ty: Type) {
        self.op.results.push(ty);
    }

    /// Gives the op its next results.
    #[inline]
    pub fn add_results(&mut self, types: &[Type]) {
        self.op.results.extend_from_slice(types);
    }
}

/// Properties and attributes.
impl OpParser<'_, '_> {
    /// What has been put in the property `slot` so far.
    #[inline]
    pub fn property_at(&self, slot: usize) -> Option<Attr> {
        self.op.properties.get(slot).copied().flatten()
    }

    /// Sets the property in `slot`. One at its default is stored as an empty slot.
    #[inline]
    pub fn set_property_at(&mut self, slot: usize, value: impl Into<Option<Attr>>) {
        *self.op.slot(slot) = value.into();
    }

    /// Sets the declared property `name`, or else the discardable attribute.
    pub fn set_attribute(&mut self, name: &str, value: Attr) {
        if let Some(slot) = self.op.name.property_slot(name) {
            return self.set_property_at(slot, value);
        }
        let attributes = self.op.attributes.unwrap_or(Attr::EMPTY_DICTIONARY);
        self.op.attributes = Some(attributes.with_entry(self.cx, name, Some(value)));
    }

    /// `{...}`, if it is next. Declared names go to their property slots.
    #[inline]
    #[doc(alias = "parseOptionalAttrDict")]
    pub fn attr_dict(&mut self) -> Result {
        if self.peek("{") { self.reader.attributes(self.op) } else { Ok(()) }
    }

    /// `attributes {...}`, if it is next.
    pub fn attr_dict_with_keyword(&mut self) -> Result {
        if self.eat("attributes") { self.reader.attributes(self.op) } else { Ok(()) }
    }
}

/// Successors and regions.
impl OpParser<'_, '_> {
    /// `^name`. It may be defined further down.
    pub fn successor(&mut self) -> Result<Block> {
        self.reader.successor()
    }

    /// Gives the op its next successor.
    pub fn add_successor(&mut self, block: Block) {
        self.op.successors.push(block);
    }

    /// `%name: type`, then an optional dictionary and an optional location.
    pub fn argument(&mut self) -> Result<Argument> {
        self.reader.parser.argument(true)
    }

    /// Reads and drops `loc(...)`, if it is next.
    pub fn skip_location(&mut self) -> Result {
        self.reader.parser.trailing_location(self.op.mark).map(drop)
    }

    /// `{ blocks }`, whose entry block has `arguments`. With no arguments, `{}` has no block.
    pub fn region(&mut self, arguments: &[Argument]) -> Result<Region> {
        self.reader.region(self.op.name, self.op.name.def().default_dialect.unwrap_or_default(), arguments)
    }

    /// As [`region`](Self::region) if `{` is next, and otherwise a region with no block.
    pub fn optional_region(&mut self, arguments: &[Argument]) -> Result<Region> {
        if self.peek("{") { self.region(arguments) } else { Ok(self.empty_region()) }
    }

    /// A region with no block. It reads nothing.
    pub fn empty_region(&mut self) -> Region {
        self.reader.new_region(self.op.name)
    }

    /// A region of one block that the text leaves out, and `fill` builds at the op's location. It reads nothing.
    pub fn build_region(
        &mut self,
        argument_types: &[Type],
        fill: impl FnOnce(&mut Builder<'_>, &[Value]) -> Result,
    ) -> Result<Region> {
        let (region, location) = (self.empty_region(), self.position(self.op.mark));
        let (block, ir) = (self.reader.append_block(region), &mut *self.reader.ir);
        let arguments: Values =
            argument_types.iter().map(|&ty| ir.add_argument(block, ty, location)).collect();
        fill(&mut Builder::with_cursor(ir, Cursor::new(InsertPoint::End(block), location)), &arguments)?;
        Ok(region)
    }

    /// The last block of `region`, which is given one if it has none.
    pub fn ensure_block(&mut self, region: Region) -> Block {
        region.last_block(self.reader.ir).unwrap_or_else(|| self.reader.append_block(region))
    }

    /// Gives `region` a block if it has none, and ends its last block with a bare `terminator` if it has none.
    pub fn ensure_terminator(&mut self, region: Region, terminator: OpName) {
        self.ensure_terminator_with(region, terminator, &[]);
    }

    /// As [`ensure_terminator`](Self::ensure_terminator), for a terminator with `operands`.
    pub fn ensure_terminator_with(&mut self, region: Region, terminator: OpName, operands: &[crate::Value]) {
        let (block, location) = (self.ensure_block(region), self.position(self.op.mark));
        let ir = &mut *self.reader.ir;
        if !block.last_op(ir).is_some_and(|last| last.has(ir, Traits::TERMINATOR)) {
            ir.insert_op(
                &OpState::new(terminator).operands(operands),
                location,
                Some(block),
                block.data(ir).last,
            );
        }
    }

    /// Runs `build` at the end of `block`, with the op's location, for ops that the text leaves out.
    pub fn build_in<T>(&mut self, block: Block, build: impl FnOnce(&mut Builder<'_>) -> T) -> T {
        let cursor = Cursor::new(InsertPoint::End(block), self.position(self.op.mark));
        build(&mut Builder::with_cursor(self.reader.ir, cursor))
    }

    /// Gives the op its next region. Declared regions that are never added are empty.
    pub fn add_region(&mut self, region: Region) {
        self.op.regions.push(region);
    }
}

impl fmt::Debug for OpParser<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OpParser")
            .field("op", &self.op.name)
            .field("parser", &self.reader.parser)
            .finish_non_exhaustive()
    }
}

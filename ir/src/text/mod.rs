//! Reading and writing MLIR's text.

#![allow(unused)]

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::{fmt, io};

use crate::builtin::Module;
use crate::{
    Attr, Block, Context, Diagnostic, FloatKind, Int, Ir, Items, Op, OpName, ParametricName, Part, Region,
    Result, Type, Value,
};

/// Reads a file into a new top-level module, which is not verified. On failure `ir` is as it was.
pub fn parse(ir: &mut Ir, name: &str, text: &str) -> Result<Module> {
    todo!()
}
/// Reads one type.
pub fn parse_type(cx: &Context, text: &str) -> Result<Type> {
    todo!()
}
/// Reads one attribute.
pub fn parse_attribute(cx: &Context, text: &str) -> Result<Attr> {
    todo!()
}
/// Turns the bytes of a file into text: byte-order marks, UTF-16, CRLF, CR, and Latin-1 in comments.
pub fn decode(name: &str, bytes: Vec<u8>) -> Result<String> {
    todo!()
}

/// How to read a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ParseOptions {
    /// The number of the text's first line.
    pub first_line: u32,
    /// How deep regions may nest.
    pub max_region_depth: u32,
    /// How deep types, attributes and locations may nest.
    pub max_type_depth: u32,
    /// How many digits an integer literal may have.
    pub max_integer_digits: usize,
    /// How many bytes the dense elements that are wider than 128 bits may take in all.
    pub max_wide_element_bytes: usize,
}

impl Default for ParseOptions {
    fn default() -> Self {
        todo!()
    }
}

impl ParseOptions {
    /// As [`parse`], from a `String` or the bytes of a file, which are [decoded](decode) and not copied.
    pub fn parse(&self, ir: &mut Ir, name: &str, bytes: impl Into<Vec<u8>>) -> Result<Module> {
        todo!()
    }
}

/// A place in the text, for [`Parser::error_at`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark(usize);

/// Reads tokens, types and attributes.
pub struct Parser<'a>(PhantomData<&'a ()>);

impl<'a> Parser<'a> {
    /// The context.
    pub fn cx(&self) -> &'a Context {
        todo!()
    }
    /// The place of the next token.
    pub fn mark(&self) -> Mark {
        todo!()
    }
    /// An error at the next token.
    pub fn error(&self, message: impl Into<Diagnostic>) -> Diagnostic {
        todo!()
    }
    /// An error at `mark`.
    pub fn error_at(&self, mark: Mark, message: impl Into<Diagnostic>) -> Diagnostic {
        todo!()
    }
    /// The error "expected `what`, found ...".
    pub fn expected(&self, what: &str) -> Diagnostic {
        todo!()
    }
    /// Whether this punctuation or keyword is next. A sigil (`%`, `^`, `@`, `#`, `!`, `"`) tests for its kind of token.
    pub fn peek(&self, token: &str) -> bool {
        todo!()
    }
    /// Takes this punctuation or keyword if it is next.
    pub fn eat(&mut self, token: &str) -> bool {
        todo!()
    }
    /// Takes this punctuation or keyword.
    pub fn expect(&mut self, token: &str) -> Result {
        todo!()
    }
    /// The next token, if it is a bare identifier.
    pub fn peek_keyword(&self) -> Option<&'a str> {
        todo!()
    }
    /// Whether an integer, or its minus sign, is next.
    pub fn peek_integer(&self) -> bool {
        todo!()
    }
    /// Whether a type is next.
    pub fn peek_type(&self) -> bool {
        todo!()
    }
    /// Whether an attribute is next. A type counts as one.
    pub fn peek_attribute(&self) -> bool {
        todo!()
    }
    /// A bare identifier.
    pub fn keyword(&mut self) -> Result<&'a str> {
        todo!()
    }
    /// An integer that fits the primitive type `T`.
    pub fn integer<T: TryFrom<i128> + TryFrom<u128>>(&mut self) -> Result<T> {
        todo!()
    }
    /// An integer of any size.
    pub fn wide_integer(&mut self) -> Result<Int> {
        todo!()
    }
    /// A string literal, as a string attribute.
    pub fn string(&mut self) -> Result<Attr> {
        todo!()
    }
    /// `@name` or `@"name"`, as a string attribute.
    pub fn symbol_name(&mut self) -> Result<Attr> {
        todo!()
    }
    /// `4x?x`, up to the element type. It may be empty.
    pub fn dimensions(&mut self) -> Result<Vec<i64>> {
        todo!()
    }
    /// One or more items with commas between them.
    pub fn comma_separated(&mut self, item: impl FnMut(&mut Self) -> Result) -> Result {
        todo!()
    }
    /// `open`, any number of items with commas between them, and `close`.
    pub fn delimited(&mut self, open: &str, close: &str, item: impl FnMut(&mut Self) -> Result) -> Result {
        todo!()
    }
    /// A type.
    pub fn ty(&mut self) -> Result<Type> {
        todo!()
    }
    /// Types with commas between them; none if no type is next.
    pub fn types(&mut self) -> Result<Types> {
        todo!()
    }
    /// `(inputs) -> results`.
    pub fn function_type(&mut self) -> Result<(&'a [Type], &'a [Type])> {
        todo!()
    }
    /// `-> type` or `-> (types)`; none if no arrow is next.
    pub fn arrow_types(&mut self) -> Result<Types> {
        todo!()
    }
    /// A type, where those of `dialect` may leave out their `!dialect.` prefix.
    pub fn type_within(&mut self, dialect: &str) -> Result<Type> {
        todo!()
    }
    /// A type of kind `name`, in full or as only what follows its mnemonic.
    pub fn stripped_type(&mut self, name: ParametricName) -> Result<Type> {
        todo!()
    }
    /// An attribute.
    pub fn attribute(&mut self) -> Result<Attr> {
        todo!()
    }
    /// An attribute whose `: type` is not written, because it is `ty`.
    pub fn attribute_of_type(&mut self, ty: Type) -> Result<Attr> {
        todo!()
    }
    /// An attribute of kind `name`, in full or as only what follows its mnemonic.
    pub fn stripped_attribute(&mut self, name: ParametricName) -> Result<Attr> {
        todo!()
    }
    /// `{a = 1, b}`.
    pub fn dictionary(&mut self) -> Result<Attr> {
        todo!()
    }
}

/// An owned list of types, which allocates only past four.
pub type Types = smallvec::SmallVec<[Type; 4]>;

/// An owned list of operands, which allocates only past four.
pub type UnresolvedOperands = smallvec::SmallVec<[UnresolvedOperand; 4]>;

/// `%name` or `%name#1`, before its type is known.
#[derive(Clone, Copy, Debug)]
pub struct UnresolvedOperand(usize);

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
}

impl Argument {
    /// An argument whose name and type were read apart.
    pub fn new(name: UnresolvedOperand, ty: Type) -> Self {
        todo!()
    }
}

/// Reads the custom syntax of one op. It dereferences to [`Parser`].
pub struct OpParser<'p, 'a>(&'p mut Parser<'a>);

impl<'a> Deref for OpParser<'_, 'a> {
    type Target = Parser<'a>;
    fn deref(&self) -> &Parser<'a> {
        self.0
    }
}

impl DerefMut for OpParser<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.0
    }
}

impl OpParser<'_, '_> {
    /// The IR, to look into the regions that were read.
    pub fn ir(&self) -> &Ir {
        todo!()
    }
    /// The kind of op being read.
    pub fn op_name(&self) -> OpName {
        todo!()
    }
    /// One or more items with commas between them.
    pub fn comma_separated(&mut self, item: impl FnMut(&mut Self) -> Result) -> Result {
        todo!()
    }
    /// `open`, any number of items with commas between them, and `close`.
    pub fn delimited(&mut self, open: &str, close: &str, item: impl FnMut(&mut Self) -> Result) -> Result {
        todo!()
    }
    /// `%name` or `%name#1`.
    pub fn operand(&mut self) -> Result<UnresolvedOperand> {
        todo!()
    }
    /// Whether an operand is next, and not the results of the next op.
    pub fn peek_operand(&self) -> bool {
        todo!()
    }
    /// Operands with commas between them; none if no operand is next.
    pub fn operands(&mut self) -> Result<UnresolvedOperands> {
        todo!()
    }
    /// Gives the op its next operand.
    pub fn add_operand(&mut self, operand: UnresolvedOperand, ty: Type) -> Result {
        todo!()
    }
    /// Gives the op its next operands. It fails unless there is one type for each.
    pub fn add_operands(&mut self, operands: &[UnresolvedOperand], types: &[Type]) -> Result {
        todo!()
    }
    /// Sets `operandSegmentSizes`.
    pub fn set_operand_segments(&mut self, sizes: &[usize]) {
        todo!()
    }
    /// Gives the op its next result.
    pub fn add_result(&mut self, ty: Type) {
        todo!()
    }
    /// Gives the op its next results.
    pub fn add_results(&mut self, types: &[Type]) {
        todo!()
    }
    /// What has been put in the property `slot` so far.
    pub fn property_at(&self, slot: usize) -> Option<Attr> {
        todo!()
    }
    /// Sets the property in `slot`.
    pub fn set_property_at(&mut self, slot: usize, value: impl Into<Option<Attr>>) {
        todo!()
    }
    /// Sets the declared property `name`, or else the discardable attribute.
    pub fn set_attribute(&mut self, name: &str, value: Attr) {
        todo!()
    }
    /// `{...}`, if it is next. Declared names go to their property slots.
    pub fn attr_dict(&mut self) -> Result {
        todo!()
    }
    /// `attributes {...}`, if it is next.
    pub fn attr_dict_with_keyword(&mut self) -> Result {
        todo!()
    }
    /// `^name`.
    pub fn successor(&mut self) -> Result<Block> {
        todo!()
    }
    /// Gives the op its next successor.
    pub fn add_successor(&mut self, block: Block) {
        todo!()
    }
    /// `%name: type`, then an optional dictionary and an optional location.
    pub fn argument(&mut self) -> Result<Argument> {
        todo!()
    }
    /// Reads and drops `loc(...)`, if it is next.
    pub fn skip_location(&mut self) -> Result {
        todo!()
    }
    /// `{ blocks }`, whose entry block has `arguments`. With no arguments, `{}` has no block.
    pub fn region(&mut self, arguments: &[Argument]) -> Result<Region> {
        todo!()
    }
    /// As [`region`](Self::region) if `{` is next, and otherwise a region with no block.
    pub fn optional_region(&mut self, arguments: &[Argument]) -> Result<Region> {
        todo!()
    }
    /// A region with no block. It reads nothing.
    pub fn empty_region(&mut self) -> Region {
        todo!()
    }
    /// Gives `region` a block if it has none.
    pub fn ensure_block(&mut self, region: Region) -> Block {
        todo!()
    }
    /// Gives `region` a block if it has none, and ends its last block with a bare `terminator` if it has none.
    pub fn ensure_terminator(&mut self, region: Region, terminator: OpName) {
        todo!()
    }
    /// Gives the op its next region. Declared regions that are never added are empty.
    pub fn add_region(&mut self, region: Region) {
        todo!()
    }
}

/// Writes tokens, types and attributes. No method writes a space before or after, unless it says so.
pub struct Printer<'a>(PhantomData<&'a ()>);

impl fmt::Write for Printer<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        todo!()
    }
}

impl<'a> Printer<'a> {
    /// The context.
    pub fn cx(&self) -> &'a Context {
        todo!()
    }
    /// Writes `text` as it is.
    pub fn write(&mut self, text: &str) {
        todo!()
    }
    /// Lets `write!(p, ...)` work with no import and no result to handle.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) {
        todo!()
    }
    /// An integer in decimal.
    pub fn integer(&mut self, value: impl Into<Int>) {
        todo!()
    }
    /// A string literal.
    pub fn string(&mut self, text: impl AsRef<[u8]>) {
        todo!()
    }
    /// `@name`, quoted if need be.
    pub fn symbol_name(&mut self, name: impl AsRef<[u8]>) {
        todo!()
    }
    /// `4x?x`.
    pub fn dimensions(&mut self, shape: &[i64]) {
        todo!()
    }
    /// Items with `, ` between them.
    pub fn comma_separated<T>(&mut self, items: impl IntoIterator<Item = T>, item: impl FnMut(&mut Self, T)) {
        todo!()
    }
    /// A type.
    pub fn ty(&mut self, ty: Type) {
        todo!()
    }
    /// Types with `, ` between them.
    pub fn types(&mut self, types: impl IntoIterator<Item = Type>) {
        todo!()
    }
    /// `(inputs) -> results`.
    pub fn function_type(
        &mut self,
        inputs: impl IntoIterator<Item = Type>,
        results: impl IntoIterator<Item = Type>,
    ) {
        todo!()
    }
    /// ` -> type` or ` -> (types)` with its leading space; nothing if there are no types.
    pub fn arrow_types(&mut self, types: impl IntoIterator<Item = Type>) {
        todo!()
    }
    /// A type, without its `!dialect.` prefix if it is of `dialect`.
    pub fn type_within(&mut self, ty: Type, dialect: &str) {
        todo!()
    }
    /// Only what follows the mnemonic of a declared type.
    pub fn stripped_type(&mut self, ty: Type) {
        todo!()
    }
    /// An attribute.
    pub fn attribute(&mut self, attr: Attr) {
        todo!()
    }
    /// An attribute without its `: type`.
    pub fn attribute_without_type(&mut self, attr: Attr) {
        todo!()
    }
    /// Only what follows the mnemonic of a declared attribute.
    pub fn stripped_attribute(&mut self, attr: Attr) {
        todo!()
    }
}

/// What [`OpPrinter::region`] writes. MLIR's defaults are [`RegionStyle::FULL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegionStyle(u8);

impl RegionStyle {
    /// The entry block's label if it has arguments, and every terminator.
    pub const FULL: Self = Self(0);
    /// Whether to write the entry block's label and arguments.
    #[must_use]
    pub const fn entry_arguments(self, shown: bool) -> Self {
        self
    }
    /// Whether to write the terminator of the entry block.
    #[must_use]
    pub const fn terminator(self, shown: bool) -> Self {
        self
    }
    /// Whether to write the label of an entry block that has no ops, which tells it from no block.
    #[must_use]
    pub const fn empty_block(self, shown: bool) -> Self {
        self
    }
}

/// Writes the custom syntax of one op, from just after its name. It dereferences to [`Printer`].
pub struct OpPrinter<'p, 'a>(&'p mut Printer<'a>);

impl<'a> Deref for OpPrinter<'_, 'a> {
    type Target = Printer<'a>;
    fn deref(&self) -> &Printer<'a> {
        self.0
    }
}

impl DerefMut for OpPrinter<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.0
    }
}

impl<'a> OpPrinter<'_, 'a> {
    /// The IR. The reference does not borrow the printer.
    pub fn ir(&self) -> &'a Ir {
        todo!()
    }
    /// Items with `, ` between them.
    pub fn comma_separated<T>(&mut self, items: impl IntoIterator<Item = T>, item: impl FnMut(&mut Self, T)) {
        todo!()
    }
    /// `%name`.
    pub fn value(&mut self, value: Value) {
        todo!()
    }
    /// Values with `, ` between them.
    pub fn values(&mut self, values: impl IntoIterator<Item = Value>) {
        todo!()
    }
    /// The types of values, with `, ` between them.
    pub fn value_types(&mut self, values: impl IntoIterator<Item = Value>) {
        todo!()
    }
    /// `%name: type`, then `attributes` unless empty, then its location if those are shown.
    pub fn argument(&mut self, value: Value, attributes: Option<Attr>) {
        todo!()
    }
    /// `^bb1`.
    pub fn successor(&mut self, block: Block) {
        todo!()
    }
    /// `{ blocks }`.
    pub fn region(&mut self, region: Region, style: RegionStyle) {
        todo!()
    }
    /// ` {...}` with its leading space: the properties that are set and the attributes, but not those
    /// named in `elided`; nothing if none is left.
    pub fn attr_dict(&mut self, op: impl Into<Op>, elided: &[&str]) {
        todo!()
    }
    /// As [`attr_dict`](Self::attr_dict), as ` attributes {...}`.
    pub fn attr_dict_with_keyword(&mut self, op: impl Into<Op>, elided: &[&str]) {
        todo!()
    }
    /// A line break, and the indentation of the op.
    pub fn newline(&mut self) {
        todo!()
    }
    /// Runs `print` with lines indented one level more.
    pub fn indented(&mut self, print: impl FnOnce(&mut Self)) {
        todo!()
    }
}

/// An op as text. A top-level op is a whole file, and ends with a line break.
#[derive(Clone, Copy)]
#[must_use]
pub struct OpDisplay<'a>(&'a Ir);

impl OpDisplay<'_> {
    /// Whether to write every op in generic form.
    pub fn generic(self, on: bool) -> Self {
        todo!()
    }
    /// Whether to write locations.
    pub fn locations(self, on: bool) -> Self {
        todo!()
    }
    /// Whether to skip the verification that decides if custom syntax is safe to use.
    pub fn assume_verified(self, on: bool) -> Self {
        todo!()
    }
    /// Whether to write one short line for a message, in time that does not depend on the IR around or inside the op.
    pub fn summary(self, on: bool) -> Self {
        todo!()
    }
    /// Writes the text in large pieces, so `out` needs no buffer. `io::Stdout` is `Send`; its lock is not.
    pub fn write_to(self, out: &mut (dyn io::Write + Send)) -> io::Result<()> {
        todo!()
    }
}

impl fmt::Display for OpDisplay<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        todo!()
    }
}

impl Op {
    /// This op as text.
    pub fn display(self, ir: &Ir) -> OpDisplay<'_> {
        OpDisplay(ir)
    }
}

impl Type {
    /// This type as text for a message. A huge one is cut short.
    pub fn display(self, cx: &Context) -> impl fmt::Display + use<'_> {
        format!("{self:?}")
    }
}
impl Attr {
    /// This attribute as text for a message. A huge one is cut short.
    pub fn display(self, cx: &Context) -> impl fmt::Display + use<'_> {
        format!("{self:?}")
    }
}
#[derive(Default)]
pub(crate) struct ForeignResources;

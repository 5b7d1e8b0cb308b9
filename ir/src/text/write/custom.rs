//! What a hook for an op's custom syntax is handed. It is run only on ops that verify.

use std::fmt;
use std::ops::{Deref, DerefMut};

use super::Printer;
use super::ops::{Entries, Writer};
use crate::{Attr, Block, Ir, Op, Region, Value};

/// What [`OpPrinter::region`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct RegionStyle {
    pub(super) entry_arguments: bool,
    pub(super) terminator: bool,
    pub(super) empty_block: bool,
}

impl RegionStyle {
    /// The entry block's label if it has arguments, and every terminator.
    pub const FULL: Self = Self { entry_arguments: true, terminator: true, empty_block: false };

    /// Whether to write the entry block's label and arguments.
    pub const fn entry_arguments(self, shown: bool) -> Self {
        Self { entry_arguments: shown, ..self }
    }

    /// Whether to write the terminator of the entry block.
    pub const fn terminator(self, shown: bool) -> Self {
        Self { terminator: shown, ..self }
    }

    /// Whether to write the label of an entry block that has no ops, which tells it from no block.
    pub const fn empty_block(self, shown: bool) -> Self {
        Self { empty_block: shown, ..self }
    }
}

/// Writes the custom syntax of one op, from just after its name. It dereferences to [`Printer`].
#[doc(alias = "OpAsmPrinter")]
pub struct OpPrinter<'p, 'a> {
    writer: &'p mut Writer<'a>,
    /// The default dialect of the op's regions.
    inner_dialect: &'static str,
}

impl<'a> Deref for OpPrinter<'_, 'a> {
    type Target = Printer<'a>;

    #[inline]
    fn deref(&self) -> &Printer<'a> {
        &self.writer.printer
    }
}

impl DerefMut for OpPrinter<'_, '_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.writer.printer
    }
}

impl<'p, 'a> OpPrinter<'p, 'a> {
    #[inline]
    pub(super) fn new(writer: &'p mut Writer<'a>, inner_dialect: &'static str) -> Self {
        Self { writer, inner_dialect }
    }

    /// The IR. The reference does not borrow the printer.
    #[inline]
    pub fn ir(&self) -> &'a Ir {
        self.writer.ir
    }

    /// Has the op written in generic form, because its custom form cannot say what it holds. Call it before
    /// any region is written, and then return.
    pub fn use_generic_form(&mut self) {
        self.writer.wants_generic = true;
    }

    /// Whether `value` is written with the number of a result, as in `%0#1`. Some of MLIR's parsers refuse that.
    pub fn has_result_number(&self, value: Value) -> bool {
        self.writer.names.has_result_number(value)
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

    /// `%name`.
    #[inline]
    #[doc(alias = "printOperand")]
    pub fn value(&mut self, value: Value) {
        self.writer.value(value);
    }

    /// What [`value`](Self::value) writes, without the `%`. It may differ from the name that a hook suggested.
    pub fn name_of(&mut self, value: Value) -> String {
        let mut name = Vec::new();
        self.writer.names.write_value(&mut name, value);
        String::from_utf8_lossy(&name[1..]).into_owned()
    }

    /// Values with `, ` between them.
    #[inline]
    pub fn values(&mut self, values: impl IntoIterator<Item = Value>) {
        self.comma_separated(values, Self::value);
    }

    /// The types of values, with `, ` between them.
    #[inline]
    pub fn value_types(&mut self, values: impl IntoIterator<Item = Value>) {
        let ir = self.ir();
        self.types(values.into_iter().map(|value| value.ty(ir)));
    }

    /// `%name: type`, then `attributes` unless empty, then its location if those are shown.
    #[doc(alias = "printRegionArgument")]
    pub fn argument(&mut self, value: Value, attributes: Option<Attr>) {
        self.writer.argument(value, attributes);
    }

    /// `^bb1`.
    pub fn successor(&mut self, block: Block) {
        self.writer.successor(block);
    }

    /// An op of one of this op's regions, from its name on, for syntax that shows it in line.
    #[doc(alias = "printCustomOrGenericOp")]
    pub fn op_without_results(&mut self, op: Op) {
        self.writer.op_without_results(op);
    }

    /// `{ blocks }`.
    pub fn region(&mut self, region: Region, style: RegionStyle) {
        self.writer.region(region, style, self.inner_dialect);
    }

    /// ` {...}` with its leading space: the properties that are set and the attributes, but not those
    /// named in `elided`; nothing if none is left.
    #[inline]
    #[doc(alias = "printOptionalAttrDict")]
    pub fn attr_dict(&mut self, op: impl Into<Op>, elided: &[&str]) {
        self.dictionary(" ", op.into(), elided);
    }

    /// As [`attr_dict`](Self::attr_dict), as ` attributes {...}`.
    #[inline]
    pub fn attr_dict_with_keyword(&mut self, op: impl Into<Op>, elided: &[&str]) {
        self.dictionary(" attributes ", op.into(), elided);
    }

    fn dictionary(&mut self, prefix: &str, op: Op, elided: &[&str]) {
        let (ir, mut entries) = (self.ir(), Entries::new());
        for (slot, declared) in op.def(ir).properties.iter().enumerate() {
            if let Some(attr) = op.property_at(ir, slot).filter(|_| !elided.contains(&declared.name)) {
                entries.push((declared.name.as_bytes(), attr));
            }
        }
        if let attributes @ Some(_) = op.attributes(ir) {
            let shown = |(name, _): &(&[u8], Attr)| !elided.iter().any(|elided| elided.as_bytes() == *name);
            entries.extend(self.writer.entries_of(attributes).filter(shown));
        }
        if !entries.is_empty() {
            entries.sort_by_key(|&(name, _)| name);
            self.write(prefix);
            self.entries(entries);
        }
    }

    /// A line break, and the indentation of the op.
    pub fn newline(&mut self) {
        self.writer.newline();
    }

    /// Runs `print` with lines indented one level more.
    pub fn indented(&mut self, print: impl FnOnce(&mut Self)) {
        self.writer.indent += 1;
        print(self);
        self.writer.indent -= 1;
    }
}

impl fmt::Debug for OpPrinter<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OpPrinter").finish_non_exhaustive()
    }
}

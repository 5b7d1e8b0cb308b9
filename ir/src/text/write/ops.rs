//! Ops, regions and blocks. The generic form assumes nothing about an op, so it can write any IR.

use std::io;

use smallvec::SmallVec;

use super::aliases::may_hold_alias;
use super::display::Style;
use super::names::{Names, may_need_alias};
use super::runs::Runs;
use super::spellings::Spellings;
use super::{OpPrinter, Printer, RegionStyle, push_first};
use crate::stack::{LEVELS_PER_STACK, ON_CALLERS_STACK, Recursive, Stack};
use crate::{Attr, Block, Ir, Location, Op, OpName, Part, Region, Traits, Value};

/// Lines are indented no further than this many levels, or deep nesting would make the output quadratic.
const MAX_INDENT: usize = 64;

/// The buffer is handed on once it is this full.
const CHUNK: usize = 1 << 16;

pub(super) type Entries<'a> = SmallVec<[(&'a [u8], Attr); 8]>;

pub(super) struct Writer<'a> {
    pub(super) printer: Printer<'a>,
    pub(super) ir: &'a Ir,
    pub(super) style: Style,
    pub(super) names: Names,
    /// By all that the text of an op's properties depends on: the index of its kind, then its slots.
    pub(super) property_spellings: Spellings<Box<[u32]>>,
    pub(super) property_key: Vec<u32>,
    /// Where full buffers go. Without one the buffer keeps all.
    pub(super) sink: Option<&'a mut (dyn io::Write + Send)>,
    pub(super) outcome: io::Result<()>,
    pub(super) indent: usize,
    /// Whether the hook that has just run asked for the generic form.
    pub(super) wants_generic: bool,
    pub(super) default_dialect: &'static str,
    /// Set if the ops directly in the root are written in runs. They have no names here.
    pub(super) runs: Option<&'a Runs<'a>>,
}

impl Recursive for Writer<'_> {
    #[inline]
    fn stack(&mut self) -> &mut Stack {
        &mut self.printer.stack
    }
}

impl<'a> Writer<'a> {
    pub(super) fn new(printer: Printer<'a>, ir: &'a Ir, style: Style, names: Names) -> Self {
        Self {
            printer: Printer { element_limit: style.element_limit, ..printer },
            ir,
            style,
            names,
            sink: None,
            outcome: Ok(()),
            property_spellings: Spellings::default(),
            property_key: Vec::new(),
            indent: 0,
            wants_generic: false,
            default_dialect: "builtin",
            runs: None,
        }
    }

    /// Runs `write` on a stack that holds all the regions that were named.
    pub(super) fn with_room_for_regions(&mut self, write: &mut (dyn FnMut(&mut Self) + Send)) {
        // Half of the caller's stack is left for types and attributes.
        let levels = self.names.depth + ON_CALLERS_STACK / 2;
        self.reserving(if levels > ON_CALLERS_STACK { levels + LEVELS_PER_STACK } else { 0 }, write);
    }

    #[inline]
    pub(super) fn flush_if_full(&mut self) {
        if self.printer.out.len() >= CHUNK {
            self.flush();
        }
    }

    pub(super) fn flush(&mut self) {
        match &mut self.sink {
            _ if self.printer.aliases.is_surveying() => {}
            Some(sink) if self.outcome.is_ok() => self.outcome = sink.write_all(&self.printer.out),
            Some(_) => {}
            None => return,
        }
        self.printer.out.clear();
    }

    #[inline]
    pub(super) fn newline(&mut self) {
        let out = &mut self.printer.out;
        let (start, spaces) = (*b"\n                               ", 2 * self.indent.min(MAX_INDENT));
        if spaces < start.len() {
            push_first(out, start, 1 + spaces);
        } else {
            out.push(b'\n');
            out.resize(out.len() + spaces, b' ');
        }
    }

    #[inline]
    pub(super) fn value(&mut self, value: Value) {
        if !self.printer.aliases.is_surveying() {
            self.names.write_value(&mut self.printer.out, value);
        }
    }

    pub(super) fn successor(&mut self, block: Block) {
        self.names.write_block(&mut self.printer.out, block);
    }

    pub(super) fn op(&mut self, op: Op) {
        if self.printer.aliases.is_surveying() {
            return self.survey(op);
        }
        self.names.write_results(&mut self.printer.out, self.ir, op);
        if !self.hook(op).is_some_and(|hook| self.custom_form(op, hook)) {
            self.generic_form(op);
        }
        if self.style.locations {
            self.printer.write(" loc(");
            self.printer.location(op.location(self.ir));
            self.printer.write(")");
        }
    }

    pub(super) fn op_without_results(&mut self, op: Op) {
        if self.printer.aliases.is_surveying() {
            self.survey(op);
        } else if !self.hook(op).is_some_and(|hook| self.custom_form(op, hook)) {
            self.generic_form(op);
        }
    }

    /// The hook that writes `op`, unless it would leave something out.
    #[inline]
    fn hook(&self, op: Op) -> Option<fn(&mut OpPrinter<'_, '_>, Op)> {
        op.def(self.ir).print.filter(|_| !self.style.generic && op.undeclared_properties(self.ir).is_none())
    }

    /// Writes `op` by its hook, unless that declines.
    #[inline]
    fn custom_form(&mut self, op: Op, hook: fn(&mut OpPrinter<'_, '_>, Op)) -> bool {
        let (def, start) = (op.def(self.ir), self.printer.out.len());
        let short =
            (def.dialect.name == self.default_dialect).then(|| &def.name[def.dialect.name.len() + 1..]);
        self.printer.write(short.filter(|short| !short.contains('.')).unwrap_or(def.name));
        hook(&mut OpPrinter::new(self, def.default_dialect.unwrap_or_default()), op);
        let declined = std::mem::take(&mut self.wants_generic);
        if declined {
            self.printer.out.truncate(start);
        }
        !declined
    }

    /// Notes the types and attributes of `op` in the order in which MLIR does, which numbers the aliases.
    #[inline(never)]
    fn survey(&mut self, op: Op) {
        let ir = self.ir;
        if self.style.locations {
            self.printer.aliases.deferring = true;
            self.printer.location(op.location(ir));
            self.printer.aliases.deferring = false;
        }
        let mut operand_types = op.operand_types(ir).map(Part::Type);
        if op.regions(ir).len() == 0
            && !may_need_alias(ir, op)
            && !operand_types.any(|ty| may_hold_alias(ir, ty))
        {
            return;
        }
        if self.hook(op).is_some_and(|hook| self.custom_form(op, hook)) {
            return;
        }
        op.regions(ir).for_each(|region| self.region(region, RegionStyle::FULL, ""));
        op.operand_types(ir).chain(op.result_types(ir)).for_each(|ty| self.printer.survey(Part::Type(ty)));
        let whole = self.whole_properties(op);
        whole.into_iter().for_each(|attr| self.printer.survey(Part::Attr(attr)));
        let mut entries = Entries::new();
        let mut note = |name, attr| {
            if may_hold_alias(ir, Part::Attr(attr)) {
                entries.push((name, attr));
            }
        };
        self.for_each_property(op, whole.is_none(), &mut note);
        self.entries_of(op.attributes(ir)).for_each(|(name, attr)| note(name, attr));
        entries.sort_by_key(|&(name, _)| name);
        entries.into_iter().for_each(|(_, attr)| self.printer.survey(Part::Attr(attr)));
    }

    pub(super) fn entries_of(
        &self,
        dictionary: Option<Attr>,
    ) -> impl Iterator<Item = (&'a [u8], Attr)> + use<'a> {
        let ir = self.ir;
        let entries = dictionary.and_then(|dictionary| dictionary.as_dictionary(ir)).unwrap_or_default();
        entries.iter().map(move |entry| (entry.name.as_bytes(ir).unwrap_or_default(), entry.value))
    }

    /// The properties of an unknown op, which may be any attribute, unless they are a dictionary of the usual size.
    fn whole_properties(&self, op: Op) -> Option<Attr> {
        let properties = op.undeclared_properties(self.ir).filter(|_| !op.name(self.ir).is_known())?;
        properties
            .as_dictionary(self.ir)
            .is_none_or(|entries| !(1..=64).contains(&entries.len()))
            .then_some(properties)
    }

    /// Visits the declared properties of `op` with their defaults, and the others if `undeclared`.
    #[inline]
    fn for_each_property(&self, op: Op, undeclared: bool, mut visit: impl FnMut(&'a [u8], Attr)) {
        let ir = self.ir;
        for (declared, slot) in op.def(ir).properties.iter().zip(op.properties(ir)) {
            if let Some(attr) = slot.or_else(|| declared.default.and_then(|default| default(ir))) {
                visit(declared.name.as_bytes(), attr);
            }
        }
        let others = op.undeclared_properties(ir).filter(|_| undeclared);
        self.entries_of(others).for_each(|(name, attr)| visit(name, attr));
    }

    /// ` <{...}>`, unless there are none. Most ops have the same as one before them.
    fn properties(&mut self, op: Op) {
        let (data, key) = (op.data(self.ir), &mut self.property_key);
        if data.def.slot_count() == 0 || data.def.properties_as_attributes {
            return;
        }
        key.clear();
        key.push(OpName::new(data.def).index() as u32);
        key.extend_from_slice(self.ir.slots_of(data));
        if let Some(kept) = self.property_spellings.get(&key[..]) {
            return self.printer.out.extend_from_slice(kept);
        }
        let (start, whole, mut entries) = (self.printer.out.len(), self.whole_properties(op), Entries::new());
        self.for_each_property(op, whole.is_none(), |name, attr| entries.push((name, attr)));
        entries.sort_unstable_by_key(|&(name, _)| name);
        if let Some(whole) = whole {
            self.printer.bracketed(" <", |p| p.attribute(whole));
        } else if !entries.is_empty() {
            self.printer.bracketed(" <", |p| p.entries(entries));
        }
        self.property_spellings.keep(self.property_key[..].into(), &self.printer.out[start..]);
    }

    fn generic_form(&mut self, op: Op) {
        let ir = self.ir;
        let (regions, attributes) = (op.regions(ir), op.attributes(ir));
        let (inputs, results) = (op.operand_types(ir), op.result_types(ir));
        self.generic_head(op);
        for (position, region) in regions.enumerate() {
            self.printer.write(if position == 0 { " (" } else { ", " });
            self.region(region, RegionStyle::FULL.empty_block(true), "");
        }
        if regions.len() != 0 {
            self.printer.write(")");
        }
        if op.def(ir).properties_as_attributes {
            OpPrinter::new(self, "").attr_dict(op, &[]);
        } else if attributes.is_some() {
            self.printer.write(" ");
            self.printer.entries(self.entries_of(attributes));
        }
        self.printer.write(" : ");
        self.printer.function_type(inputs, results);
    }

    /// `"name"(operands)[successors] <properties>`.
    #[inline(never)]
    fn generic_head(&mut self, op: Op) {
        let ir = self.ir;
        let (name, operands, successors) = (op.name(ir), op.operands(ir), op.successors(ir));
        match name.unknown_spelling() {
            Some(name) => self.printer.quoted(name.as_bytes(ir).unwrap_or_default()),
            None => {
                self.printer.write("\"");
                self.printer.write(name.def().name);
                self.printer.write("\"");
            }
        }
        let mut p = OpPrinter::new(self, "");
        p.write("(");
        p.values(operands);
        p.write(")");
        if successors.len() != 0 {
            p.write("[");
            p.comma_separated(successors, OpPrinter::successor);
            p.write("]");
        }
        self.properties(op);
    }

    pub(super) fn region(&mut self, region: Region, style: RegionStyle, default_dialect: &'static str) {
        if self.style.summary {
            return self.printer.write("{...}");
        }
        self.printer.write("{");
        let outer = std::mem::replace(&mut self.default_dialect, default_dialect);
        let written = self.descend(|writer| writer.blocks(region, style));
        self.printer.is_exhausted |= written.is_none();
        self.default_dialect = outer;
        self.newline();
        self.printer.write("}");
    }

    fn blocks(&mut self, region: Region, style: RegionStyle) {
        let ir = self.ir;
        for block in region.blocks(ir) {
            let (is_entry, last) = (block.is_entry(ir), block.last_op(ir));
            let has_arguments = style.entry_arguments && block.argument_count(ir) != 0;
            if !is_entry || has_arguments || style.empty_block && last.is_none() || block.is_used(ir) {
                self.label(block);
            }
            let hidden =
                last.filter(|last| is_entry && !style.terminator && last.has(ir, Traits::TERMINATOR));
            self.indent += 1;
            match self.runs {
                Some(runs) => self.runs(runs),
                None => self.lines(block.ops(ir).take_while(|&op| Some(op) != hidden)),
            }
            self.indent -= 1;
        }
    }

    /// Each of `ops` on a line of its own.
    #[inline]
    pub(super) fn lines(&mut self, ops: impl Iterator<Item = Op>) {
        for op in ops {
            if self.outcome.is_err() {
                break;
            }
            op.prefetch(self.ir);
            self.newline();
            self.op(op);
            self.flush_if_full();
        }
    }

    /// `^bb1(arguments):  // pred: ^bb0`, on a new line.
    #[inline(never)]
    fn label(&mut self, block: Block) {
        let ir = self.ir;
        if self.printer.aliases.is_surveying() {
            return block.arguments(ir).for_each(|argument| self.argument(argument, None));
        }
        self.newline();
        self.successor(block);
        for (position, argument) in block.arguments(ir).enumerate() {
            self.printer.write(if position == 0 { "(" } else { ", " });
            self.argument(argument, None);
        }
        self.printer.write(if block.argument_count(ir) == 0 { ":" } else { "):" });
        let mut predecessors: SmallVec<[Block; 4]> = block.predecessors(ir).collect();
        predecessors.sort_by_key(|&predecessor| self.names.block_number(predecessor));
        match predecessors.len() {
            0 if block.is_entry(ir) => {}
            0 => self.printer.write("  // no predecessors"),
            1 => self.printer.write("  // pred: "),
            count => {
                self.printer.write("  // ");
                self.printer.integer(count as u64);
                self.printer.write(" preds: ");
            }
        }
        OpPrinter::new(self, "").comma_separated(predecessors, OpPrinter::successor);
    }

    pub(super) fn argument(&mut self, value: Value, attributes: Option<Attr>) {
        self.value(value);
        self.printer.write(": ");
        self.printer.ty(value.ty(self.ir));
        if attributes.is_some_and(|attributes| attributes != Attr::EMPTY_DICTIONARY) {
            self.printer.write(" ");
            let (cx, entries, p) = (self.printer.cx, self.entries_of(attributes), &mut self.printer);
            if p.aliases.is_surveying() {
                // MLIR makes no alias for a map that only stands here.
                let is_small_map = |value: Attr| {
                    value.as_affine_map(cx).is_some() && Part::Attr(value).extent(cx).weight <= 1024
                };
                p.entries(entries.filter(|&(_, value)| !is_small_map(value)));
            } else {
                p.entries(entries);
            }
        }
        if self.style.locations {
            self.argument_location(value.location(self.ir));
        }
    }

    /// MLIR gives the location of an argument an alias, but writes a simple one out all the same.
    fn argument_location(&mut self, location: Location) {
        let p = &mut self.printer;
        p.write(" loc(");
        if p.aliases.is_surveying() || Part::Attr(location.to_attr(p.cx)).extent(p.cx).weight > 1024 {
            p.location(location);
        } else {
            p.spell_location(location.kind(p.cx));
        }
        p.write(")");
    }
}

//! The formats of ops.

use std::borrow::Cow;
use std::ops::Range;

use smallvec::SmallVec;

use super::{Element, Parsed, Presence, Reader, Writer};
use crate::definition::{Arity, Group, OpDef, PropertyDef};
use crate::support::Stripped;
use crate::support::fields::{group, nested_types, nested_values};
use crate::support::types::about_op;
use crate::text::{Mark, OpParser, OpPrinter, Parser, Printer, RegionStyle, Types, UnresolvedOperands};
use crate::{Attr, Block, Context, Diagnostic, Ir, Op, OpName, Part, Region, Result, Type};

pub struct OpFormat {
    pub elements: &'static [Element<OpDirective>],
    /// The properties that `attr-dict` leaves out.
    pub elided: &'static [&'static str],
    /// Whether a group may be left out though an attribute in it is set, which `attr-dict` then writes.
    pub may_skip_attributes: bool,
    /// Whether `prop-dict` writes the properties that are left, and `attr-dict` none.
    pub has_prop_dict: bool,
    /// The op that ends each region where the text leaves that out.
    pub implicit_terminator: Option<&'static (dyn Fn(&Context) -> OpName + Sync)>,
    /// The operands whose types are taken from their definitions, since nothing else gives them.
    pub looked_up: &'static [usize],
    /// Works out the types that are not written.
    pub infer: fn(&Context, &mut Parsed<'_>) -> Result,
}

/// An operand, region or successor is named by its position among those that are declared.
pub enum OpDirective {
    Operand(usize),
    Operands,
    Region(usize),
    Regions,
    Successor(usize),
    Successors,
    Types(Typed),
    /// The type of a single operand or result, counted as in [`Typed::Group`].
    StrippedType(usize, Stripped),
    FunctionalType(Typed, Typed),
    AttrDict {
        with_keyword: bool,
    },
    PropDict,
    Custom {
        /// The slots of the attributes that it writes.
        slots: &'static [usize],
        parse: &'static ParseCustom,
        print: &'static PrintCustom,
    },
}

type ParseCustom = dyn Fn(&mut OpParser<'_, '_>, &mut Parsed<'_>) -> Result + Sync;
type PrintCustom = dyn Fn(&mut OpPrinter<'_, '_>, &Ir, Op) + Sync;

/// Whose types are written.
#[derive(Clone, Copy)]
pub enum Typed {
    /// This counts the declared operands, and then the results.
    Group(usize),
    Operands,
    Results,
}

impl OpFormat {
    pub fn parse(&self, parser: &mut OpParser<'_, '_>) -> Result {
        let (cx, start) = (parser.context(), parser.mark());
        parser.set_repeatable(self.looked_up.is_empty());
        let mut parsed = Parsed::new(cx, parser.op_name().def());
        let mut reader =
            OpReader { parser, parsed: &mut parsed, format: self, operand_types: None, undivided: None };
        reader.elements(self.elements)?;
        reader.infer().map_err(|error| reader.error_at(start, error))?;
        parsed.finish(parser)
    }

    pub fn print(&self, printer: &mut OpPrinter<'_, '_>, op: Op) {
        let ir = printer.ir();
        OpWriter { printer, ir, op, def: op.def(ir), format: self }.elements(self.elements);
    }
}

/// The declared operands or results that `typed` stands for, and the position of the first among all of them.
fn groups(def: &'static OpDef, typed: Typed) -> (usize, &'static [Group]) {
    match typed {
        Typed::Operands => (0, def.operands),
        Typed::Results => (def.operands.len(), def.results),
        Typed::Group(group) => match group.checked_sub(def.operands.len()) {
            Some(result) => (group, &def.results[result..=result]),
            None => (group, &def.operands[group..=group]),
        },
    }
}

/// The arity of `typed`, where several groups count as one list.
fn arity(def: &'static OpDef, typed: Typed) -> Arity {
    if let Typed::Group(_) = typed { groups(def, typed).1[0].arity } else { Arity::Variadic }
}

struct OpReader<'r, 'p, 'a> {
    parser: &'r mut OpParser<'p, 'a>,
    parsed: &'r mut Parsed<'a>,
    format: &'r OpFormat,
    /// What `type(operands)` has read. The operands themselves may come later.
    operand_types: Option<Types>,
    undivided: Option<Box<Undivided>>,
}

/// Lists that were written whole, and wait for the segment sizes in `attr-dict`.
#[derive(Default)]
struct Undivided {
    operands: Option<UnresolvedOperands>,
    results: Option<Types>,
}

impl<'p, 'a> OpReader<'_, 'p, 'a> {
    fn error_at(&self, mark: Mark, error: Diagnostic) -> Diagnostic {
        self.parser.error_at(mark, about_op(self.parsed.def.name, error))
    }

    fn infer(&mut self) -> Result {
        self.parsed.merge_properties(self.parser)?;
        if let Some(undivided) = &self.undivided {
            self.parsed.divide_by_segments(undivided.operands.as_deref(), undivided.results.as_deref())?;
        }
        if let Some(types) = &self.operand_types {
            self.parsed.set_operand_types(types)?;
        }
        for &group in self.format.looked_up {
            self.parsed.look_up_types(self.parser, group)?;
        }
        (self.format.infer)(self.parser.context(), self.parsed)?;
        self.parsed.check_counts()
    }

    /// One item, or as many as there are, by `arity`.
    fn list<T>(
        &mut self,
        arity: Arity,
        is_next: bool,
        mut item: impl FnMut(&mut OpParser<'p, 'a>) -> Result<T>,
    ) -> Result<SmallVec<[T; 4]>> {
        let mut items = SmallVec::new();
        let mut more = is_next || arity == Arity::One;
        while more {
            items.push(item(self.parser)?);
            more = !matches!(arity, Arity::One | Arity::Optional) && self.parser.eat(",");
        }
        Ok(items)
    }

    /// `(a, b), (), (c)`.
    fn lists<L>(
        &mut self,
        mut inner: impl FnMut(&mut OpParser<'p, 'a>) -> Result<L>,
    ) -> Result<SmallVec<[L; 4]>> {
        self.list(Arity::Variadic, self.parser.peek("("), |parser| {
            parser.expect("(")?;
            let list = inner(parser)?;
            parser.expect(")").map(|()| list)
        })
    }

    fn operand(&mut self, group: usize) -> Result {
        match self.parsed.def.operands[group].arity {
            Arity::Optional if !self.parser.peek_operand() => {}
            Arity::One | Arity::Optional => self.parsed.operands.set(group, [self.parser.operand()?]),
            Arity::Variadic => self.parsed.operands.set(group, self.parser.operands()?),
            Arity::Nested(_) => {
                let lists = self.lists(OpParser::operands)?;
                self.parsed.set_nested(group, lists);
            }
        }
        Ok(())
    }

    fn types(&mut self, typed: Typed) -> Result {
        let mark = self.parser.mark();
        let types = match (typed, arity(self.parsed.def, typed)) {
            (Typed::Group(group), Arity::One) => {
                return self.parser.ty().map(|ty| self.parsed.types.set(group, [ty]));
            }
            (_, Arity::Nested(_)) => self.lists(|parser| parser.types())?.into_iter().flatten().collect(),
            (_, arity) => self.list(arity, self.parser.peek_type(), |parser| parser.ty())?,
        };
        self.set_types(mark, typed, &types)
    }

    fn set_types(&mut self, mark: Mark, typed: Typed, types: &[Type]) -> Result {
        if let Typed::Operands = typed {
            self.operand_types = Some(types.into());
            return Ok(());
        }
        if let (Typed::Results, Some(_)) = (typed, self.parsed.def.result_segments) {
            self.undivided.get_or_insert_default().results = Some(types.into());
            return Ok(());
        }
        let (first, groups) = groups(self.parsed.def, typed);
        let noun = if first < self.parsed.def.operands.len() { "operand type" } else { "result type" };
        self.parsed.types.divide(first, groups, types, noun).map_err(|error| self.error_at(mark, error))
    }

    fn regions(&mut self, arity: Arity) -> Result<SmallVec<[Region; 4]>> {
        let terminator = self.format.implicit_terminator.map(|name| name(self.parser.context()));
        self.list(arity, self.parser.peek("{"), |parser| {
            let region = parser.region(&[])?;
            terminator.inspect(|&terminator| parser.ensure_terminator(region, terminator));
            Ok(region)
        })
    }

    fn successors(&mut self, arity: Arity) -> Result<SmallVec<[Block; 4]>> {
        self.list(arity, self.parser.peek("^"), OpParser::successor)
    }

    /// `operands`, `regions` or `successors`.
    fn all(&mut self, directive: &OpDirective) -> Result {
        let (def, mark) = (self.parsed.def, self.parser.mark());
        let divided = match directive {
            OpDirective::Regions => {
                let regions = self.regions(Arity::Variadic)?;
                self.parsed.regions.divide(0, def.regions, &regions, "region")
            }
            OpDirective::Successors => {
                let successors = self.successors(Arity::Variadic)?;
                self.parsed.successors.divide(0, def.successors, &successors, "successor")
            }
            _ if def.operand_segments.is_some() => {
                self.undivided.get_or_insert_default().operands = Some(self.parser.operands()?);
                Ok(())
            }
            _ => self.parsed.operands.divide(0, def.operands, &self.parser.operands()?, "operand"),
        };
        divided.map_err(|error| self.error_at(mark, error))
    }

    /// `<{..}>`, if it is next.
    fn prop_dict(&mut self) -> Result {
        if !self.parser.eat("<") {
            return Ok(());
        }
        let (cx, mark, written) = (self.parser.context(), self.parser.mark(), self.parser.dictionary()?);
        for entry in written.as_dictionary(cx).unwrap_or_default() {
            let name = entry.name.as_str(cx).unwrap_or_default();
            let Some(slot) = self.parser.op_name().property_slot(name) else {
                return Err(self.error_at(mark, format!("has no property `{name}`").into()));
            };
            self.parser.set_property_at(slot, entry.value);
        }
        self.parser.expect(">")
    }
}

impl<'a> Reader<'a, OpDirective> for OpReader<'_, '_, 'a> {
    fn parser(&mut self) -> &mut Parser<'a> {
        self.parser
    }

    fn definition(&self, slot: usize) -> &'static PropertyDef {
        &self.parsed.def.properties[slot]
    }

    fn set(&mut self, slot: usize, attr: Attr) {
        self.parsed.properties[slot] = Some(attr);
    }

    fn is_next(&self, directive: &OpDirective) -> bool {
        let is_nested = |typed| matches!(arity(self.parsed.def, typed), Arity::Nested(_));
        match *directive {
            OpDirective::Operand(group) if is_nested(Typed::Group(group)) => self.parser.peek("("),
            OpDirective::Operand(_) | OpDirective::Operands => self.parser.peek_operand(),
            OpDirective::Region(_) | OpDirective::Regions => self.parser.peek("{"),
            OpDirective::Successor(_) => self.parser.peek("^"),
            _ => self.parser.peek_type(),
        }
    }

    fn is_custom(directive: &OpDirective) -> bool {
        matches!(directive, OpDirective::Custom { .. })
    }

    fn directive(&mut self, directive: &OpDirective) -> Result {
        match *directive {
            OpDirective::Operand(group) => self.operand(group),
            OpDirective::Region(group) => {
                let regions = self.regions(self.parsed.def.regions[group].arity);
                regions.map(|regions| self.parsed.regions.set(group, regions))
            }
            OpDirective::Successor(group) => {
                let successors = self.successors(self.parsed.def.successors[group].arity);
                successors.map(|successors| self.parsed.successors.set(group, successors))
            }
            OpDirective::Operands | OpDirective::Regions | OpDirective::Successors => self.all(directive),
            OpDirective::Types(typed) => self.types(typed),
            OpDirective::StrippedType(group, kind) => {
                kind.parse_type(self.parser).map(|ty| self.parsed.types.set(group, [ty]))
            }
            OpDirective::PropDict => self.prop_dict(),
            OpDirective::FunctionalType(inputs, results) => {
                let (mark, types) = (self.parser.mark(), self.parser.function_type()?);
                self.set_types(mark, inputs, types.0)?;
                self.set_types(mark, results, types.1)
            }
            OpDirective::AttrDict { with_keyword: true } => self.parser.attr_dict_with_keyword(),
            OpDirective::AttrDict { with_keyword: false } => self.parser.attr_dict(),
            OpDirective::Custom { parse, .. } => {
                self.parser.set_repeatable(false);
                parse(self.parser, self.parsed)
            }
        }
    }
}

struct OpWriter<'w, 'p, 'a> {
    printer: &'w mut OpPrinter<'p, 'a>,
    ir: &'a Ir,
    op: Op,
    def: &'static OpDef,
    format: &'w OpFormat,
}

impl<'p, 'a> OpWriter<'_, 'p, 'a> {
    fn types(&self, typed: Typed) -> impl Iterator<Item = Type> + use<'a> {
        let (ir, op, (first, groups)) = (self.ir, self.op, groups(self.def, typed));
        (first..first + groups.len())
            .flat_map(move |position| group(ir, op, position))
            .map(move |value| value.ty(ir))
    }

    fn lists<L>(&mut self, lists: Vec<L>, mut inner: impl FnMut(&mut OpPrinter<'p, 'a>, L)) {
        self.printer.comma_separated(lists, |printer, list| {
            printer.write("(");
            inner(printer, list);
            printer.write(")");
        });
    }

    fn regions(&mut self, range: Range<usize>) {
        let regions = self.op.regions(self.ir).skip(range.start).take(range.len());
        let (ir, implicit) = (self.ir, self.format.implicit_terminator);
        self.printer.comma_separated(regions, |printer, region| {
            let last = || region.only_block(ir)?.last_op(ir);
            let is_implied =
                implicit.is_some_and(|name| last().is_some_and(|last| is_bare(ir, last, name(ir))));
            printer.region(region, RegionStyle::FULL.terminator(!is_implied));
        });
    }

    fn successors(&mut self, range: Range<usize>) {
        let successors = self.op.successors(self.ir).skip(range.start).take(range.len());
        self.printer.comma_separated(successors, OpPrinter::successor);
    }

    /// The properties that the format has written elsewhere.
    fn elided(&mut self) -> Cow<'static, [&'static str]> {
        let mut elided = Cow::from(self.format.elided);
        if self.format.may_skip_attributes {
            let mut slots = Vec::new();
            self.skipped(self.format.elements, true, &mut slots);
            elided.to_mut().retain(|&name| slots.iter().all(|&slot| self.definition(slot).name != name));
        }
        elided
    }

    fn prop_dict(&mut self) {
        let (elided, Self { ir, op, def, .. }) = (self.elided(), &*self);
        let set =
            def.properties.iter().zip(op.properties(ir)).filter_map(|(it, attr)| Some((it.name, attr?)));
        let left = Attr::dictionary(ir, set.filter(|(name, _)| !elided.contains(name)));
        if left != Attr::EMPTY_DICTIONARY {
            self.printer.write(" <");
            self.printer.attribute(left);
            self.printer.write(">");
        }
    }

    fn attr_dict(&mut self, with_keyword: bool) {
        let elided = if self.format.has_prop_dict {
            self.def.properties.iter().map(|property| property.name).collect()
        } else {
            self.elided()
        };
        if with_keyword {
            self.printer.attr_dict_with_keyword(self.op, &elided);
        } else {
            self.printer.attr_dict(self.op, &elided);
        }
    }

    fn is_nested(&self, group: usize) -> bool {
        matches!(arity(self.def, Typed::Group(group)), Arity::Nested(_))
    }
}

/// Whether `op` is a `name` with nothing in it, which is what a parser makes in its place.
fn is_bare(ir: &Ir, op: Op, name: OpName) -> bool {
    let parts = op.operand_count(ir) + op.result_count(ir) + op.successors(ir).len() + op.regions(ir).len();
    op.name(ir) == name
        && parts == 0
        && op.attributes(ir).is_none()
        && op.properties(ir).all(|slot| slot.is_none())
}

/// The positions of a region or a successor. A variadic one is last, and takes all that are left.
fn positions(groups: &[Group], group: usize) -> Range<usize> {
    group..if groups[group].arity == Arity::One { group + 1 } else { usize::MAX }
}

impl<'a> Writer<'a, OpDirective> for OpWriter<'_, '_, 'a> {
    fn printer(&mut self) -> &mut Printer<'a> {
        self.printer
    }

    fn definition(&self, slot: usize) -> &'static PropertyDef {
        &self.def.properties[slot]
    }

    fn get(&self, slot: usize) -> Option<Attr> {
        self.op.property_at(self.ir, slot)
    }

    fn has(&self, presence: Presence) -> bool {
        let Self { ir, op, def, .. } = *self;
        match presence {
            Presence::Operand(group) if self.is_nested(group) => {
                op.operand_subranges(ir, group).next().is_some()
            }
            Presence::Operand(group) => !op.operand_range(ir, group).is_empty(),
            Presence::Result(group) => !op.result_range(ir, group).is_empty(),
            Presence::Region(group) if def.regions[group].arity == Arity::One => {
                !op.region(ir, group).is_empty(ir)
            }
            Presence::Region(group) => op.regions(ir).len() > group,
            Presence::Successor(group) => op.successors(ir).len() > group,
            Presence::Attribute(slot) | Presence::List(slot) => self.get(slot).is_some(),
        }
    }

    fn newline(&mut self) {
        self.printer.newline();
    }

    fn slots_of(&self, directive: &OpDirective) -> &'static [usize] {
        if let OpDirective::Custom { slots, .. } = *directive { slots } else { &[] }
    }

    fn directive(&mut self, directive: &OpDirective) {
        let Self { ir, op, def, .. } = *self;
        match *directive {
            OpDirective::Operand(position) if self.is_nested(position) => {
                self.lists(nested_values(ir, op, position), OpPrinter::values);
            }
            OpDirective::Operand(position) => self.printer.values(group(ir, op, position)),
            OpDirective::Operands => self.printer.values(op.operands(ir)),
            OpDirective::Region(group) => self.regions(positions(def.regions, group)),
            OpDirective::Regions => self.regions(0..usize::MAX),
            OpDirective::Successor(group) => self.successors(positions(def.successors, group)),
            OpDirective::Successors => self.successors(0..usize::MAX),
            OpDirective::Types(Typed::Group(position)) if self.is_nested(position) => {
                self.lists(nested_types(ir, op, position), |printer, types| printer.types(types));
            }
            OpDirective::Types(typed) => {
                let types = self.types(typed);
                self.printer.types(types);
            }
            OpDirective::StrippedType(position, kind) => {
                group(ir, op, position).for_each(|value| kind.print(self.printer, Part::Type(value.ty(ir))));
            }
            OpDirective::PropDict => self.prop_dict(),
            OpDirective::FunctionalType(inputs, results) => {
                let (inputs, results) = (self.types(inputs), self.types(results));
                self.printer.function_type(inputs, results);
            }
            OpDirective::AttrDict { with_keyword } => self.attr_dict(with_keyword),
            OpDirective::Custom { print, .. } => print(self.printer, ir, op),
        }
    }
}

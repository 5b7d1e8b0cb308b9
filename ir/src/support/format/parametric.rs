//! The formats of types and attributes.

use smallvec::{SmallVec, smallvec};

use super::{Element, Presence, Reader, Syntax, Writer, unless_default};
use crate::definition::{ParametricDef, PropertyDef};
use crate::support::Interned;
use crate::support::parametric::parameters;
use crate::text::{Parser, Printer};
use crate::{Attr, Part, Result};

pub struct ParametricFormat {
    pub parameters: &'static [PropertyDef],
    pub elements: &'static [Element<ParametricDirective>],
}

pub enum ParametricDirective {
    /// `name = value` for each of these slots that is not empty, in any order.
    Struct(&'static [(usize, Syntax)]),
    Custom {
        parse: &'static ParseParameters,
        print: &'static PrintParameters,
    },
}

type ParseParameters = dyn Fn(&mut Parser<'_>, &mut [Option<Attr>]) -> Result + Sync;
type PrintParameters = dyn Fn(&mut Printer<'_>, &[Option<Attr>]) + Sync;

impl ParametricFormat {
    pub fn parse<T: Interned>(&self, parser: &mut Parser<'_>, def: &'static ParametricDef) -> Result<T> {
        let cx = parser.context();
        self.parse_parameters(parser).map(|parameters| T::intern(cx, def, &parameters))
    }

    fn parse_parameters(&self, parser: &mut Parser<'_>) -> Result<SmallVec<[Option<Attr>; 4]>> {
        let (cx, start) = (parser.context(), parser.mark());
        let mut slots = smallvec![None; self.parameters.len()];
        ParameterReader { parser, definitions: self.parameters, slots: &mut slots }
            .elements(self.elements)?;
        for (slot, definition) in slots.iter_mut().zip(self.parameters) {
            if slot.map_or(definition.required, |attr| !(definition.accepts)(cx, attr)) {
                let PropertyDef { name, expected, .. } = definition;
                return Err(parser.error_at(start, format!("needs the parameter `{name}`, {expected}")));
            }
            *slot = unless_default(cx, definition, *slot);
        }
        Ok(slots)
    }

    pub fn print(&self, printer: &mut Printer<'_>, part: Part) {
        let slots = parameters(printer.context(), part);
        ParameterWriter { printer, definitions: self.parameters, slots }.elements(self.elements);
    }
}

struct ParameterReader<'r, 'a> {
    parser: &'r mut Parser<'a>,
    definitions: &'static [PropertyDef],
    slots: &'r mut [Option<Attr>],
}

impl ParameterReader<'_, '_> {
    fn entry(&mut self, entries: &[(usize, Syntax)]) -> Result {
        let name = |entry: &(usize, Syntax)| self.definitions[entry.0].name;
        let Some((slot, syntax)) = entries.iter().find(|entry| self.parser.peek(name(entry))) else {
            let names: Vec<&str> = entries.iter().map(name).collect();
            return Err(self.parser.expected(&format!("one of the parameters `{}`", names.join("`, `"))));
        };
        if self.slots[*slot].is_some() {
            return Err(self.parser.error("this parameter is given twice"));
        }
        self.parser.keyword()?;
        self.parser.expect("=")?;
        self.attribute(*slot, syntax)
    }
}

impl<'a> Reader<'a, ParametricDirective> for ParameterReader<'_, 'a> {
    fn parser(&mut self) -> &mut Parser<'a> {
        self.parser
    }

    fn definition(&self, slot: usize) -> &'static PropertyDef {
        &self.definitions[slot]
    }

    fn set(&mut self, slot: usize, attr: Attr) {
        self.slots[slot] = Some(attr);
    }

    fn is_next(&self, _: &ParametricDirective) -> bool {
        self.parser.peek_keyword().is_some()
    }

    fn is_custom(directive: &ParametricDirective) -> bool {
        matches!(directive, ParametricDirective::Custom { .. })
    }

    fn directive(&mut self, directive: &ParametricDirective) -> Result {
        match directive {
            ParametricDirective::Struct(entries) => {
                let mut more = self.is_next(directive);
                while more {
                    self.entry(entries)?;
                    more = self.parser.eat(",");
                }
                Ok(())
            }
            ParametricDirective::Custom { parse, .. } => parse(self.parser, self.slots),
        }
    }
}

struct ParameterWriter<'w, 'a> {
    printer: &'w mut Printer<'a>,
    definitions: &'static [PropertyDef],
    slots: &'a [Option<Attr>],
}

impl<'a> Writer<'a, ParametricDirective> for ParameterWriter<'_, 'a> {
    fn printer(&mut self) -> &mut Printer<'a> {
        self.printer
    }

    fn definition(&self, slot: usize) -> &'static PropertyDef {
        &self.definitions[slot]
    }

    fn get(&self, slot: usize) -> Option<Attr> {
        *self.slots.get(slot)?
    }

    fn has(&self, _: Presence) -> bool {
        false
    }

    fn newline(&mut self) {
        self.printer.write("\n");
    }

    fn directive(&mut self, directive: &ParametricDirective) {
        match directive {
            ParametricDirective::Struct(entries) => {
                let Self { definitions, slots, .. } = *self;
                let set =
                    entries.iter().filter_map(|(slot, syntax)| Some((*slot, syntax, (*slots.get(*slot)?)?)));
                self.printer.comma_separated(set, |printer, (slot, syntax, attr)| {
                    write!(printer, "{} = ", definitions[slot].name);
                    syntax.0.print(printer, attr);
                });
            }
            ParametricDirective::Custom { print, .. } => print(self.printer, self.slots),
        }
    }
}

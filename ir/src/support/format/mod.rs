//! Interprets assembly formats. One table drives both the parser and the printer, so they cannot disagree.
//!
//! `unbraid_spec` has checked the table and placed its spaces. This file has what all formats share: literals,
//! attributes, optional groups and `oilist`.

mod op;
mod parametric;
mod parsed;
mod syntax;

use smallvec::SmallVec;

use crate::definition::PropertyDef;
use crate::text::{Parser, Printer};
use crate::{Attr, Context, Result, Type};

pub use self::op::{OpDirective, OpFormat, Typed};
pub use self::parametric::{ParametricDirective, ParametricFormat};
pub use self::parsed::{Lists, Parsed};
pub use self::syntax::{AttributeSyntax, BareList, Syntax};

/// A part of a format whose own directives are `D`. An attribute or a parameter is named by its slot.
pub enum Element<D: 'static> {
    /// A token, with the space that is printed before it.
    Literal(&'static str),
    Space,
    Newline,
    Attribute {
        slot: usize,
        syntax: Syntax,
        may_be_absent: bool,
    },
    /// A `Unit`, which is set if the group around it is there.
    Flag(usize),
    /// `inverted` says that the anchor is in `otherwise`.
    Optional {
        then: Clause<D>,
        otherwise: &'static [Element<D>],
        inverted: bool,
    },
    Oilist(&'static [Clause<D>]),
    Directive(D),
}

/// Elements that are printed if any of `present` holds.
pub struct Clause<D: 'static> {
    pub present: &'static [Presence],
    pub elements: &'static [Element<D>],
}

impl<D> Clause<D> {
    /// Whether leaving the clause out says that the attribute in `slot` is absent, empty or the default.
    fn implies(&self, slot: usize) -> bool {
        self.present
            .iter()
            .any(|test| matches!(*test, Presence::Attribute(s) | Presence::List(s) if s == slot))
    }
}

/// The test that something is there, or is not empty.
#[derive(Clone, Copy)]
pub enum Presence {
    /// An attribute that is set, and not to its default.
    Attribute(usize),
    /// An attribute that is a list with an item.
    List(usize),
    Operand(usize),
    Result(usize),
    Region(usize),
    Successor(usize),
}

/// The half of a parser that knows the directives `D`.
trait Reader<'a, D: 'static> {
    fn parser(&mut self) -> &mut Parser<'a>;

    fn definition(&self, slot: usize) -> &'static PropertyDef;

    fn set(&mut self, slot: usize, attr: Attr);

    fn is_next(&self, directive: &D) -> bool;

    /// Whether only running `directive` shows if it is next.
    fn is_custom(directive: &D) -> bool;

    fn directive(&mut self, directive: &D) -> Result;

    fn elements(&mut self, elements: &[Element<D>]) -> Result {
        for element in elements {
            match element {
                Element::Literal(text) => self.parser().expect(text.trim_ascii_start())?,
                Element::Space | Element::Newline => {}
                Element::Attribute { syntax, may_be_absent: true, .. }
                    if !syntax.0.is_next(self.parser()) => {}
                Element::Attribute { slot, syntax, .. } => self.attribute(*slot, syntax)?,
                Element::Flag(slot) => self.set(*slot, Attr::UNIT),
                Element::Optional { then, otherwise, .. } => self.optional(then, otherwise)?,
                Element::Oilist(clauses) => self.oilist(clauses)?,
                Element::Directive(directive) => self.directive(directive)?,
            }
        }
        Ok(())
    }

    fn attribute(&mut self, slot: usize, syntax: &Syntax) -> Result {
        let (definition, parser) = (self.definition(slot), self.parser());
        let (mark, attr) = (parser.mark(), syntax.0.parse(parser)?);
        if !(definition.accepts)(parser.context(), attr) {
            return Err(
                parser.error_at(mark, format!("`{}` must be {}", definition.name, definition.expected))
            );
        }
        self.set(slot, attr);
        Ok(())
    }

    fn starts(&mut self, elements: &[Element<D>]) -> bool {
        match past_whitespace(elements).first() {
            Some(Element::Literal(text)) => self.parser().peek(text.trim_ascii_start()),
            Some(Element::Attribute { syntax, .. }) => syntax.0.is_next(self.parser()),
            Some(Element::Directive(directive)) => self.is_next(directive),
            _ => false,
        }
    }

    /// A list that decides whether `clause` is printed is empty, unless the clause is there to say otherwise.
    fn clear_lists(&mut self, clause: &Clause<D>) {
        for &presence in clause.present {
            if let Presence::List(slot) = presence
                && let Some(empty) = empty_list(self.parser().context(), self.definition(slot))
            {
                self.set(slot, empty);
            }
        }
    }

    fn optional(&mut self, then: &Clause<D>, otherwise: &[Element<D>]) -> Result {
        self.clear_lists(then);
        if let [Element::Directive(first), rest @ ..] = past_whitespace(then.elements)
            && Self::is_custom(first)
        {
            let start = self.parser().mark();
            self.directive(first)?;
            let branch = if self.parser().mark() == start { otherwise } else { rest };
            return self.elements(branch);
        }
        let branch = if self.starts(then.elements) { then.elements } else { otherwise };
        self.elements(branch)
    }

    fn oilist(&mut self, clauses: &[Clause<D>]) -> Result {
        clauses.iter().for_each(|clause| self.clear_lists(clause));
        let mut seen = SmallVec::<[usize; 8]>::new();
        while let Some(next) = clauses.iter().position(|clause| self.starts(clause.elements)) {
            if seen.contains(&next) {
                return Err(self.parser().error("this clause is given twice"));
            }
            seen.push(next);
            self.elements(clauses[next].elements)?;
        }
        Ok(())
    }
}

/// The half of a printer that knows the directives `D`.
trait Writer<'a, D: 'static> {
    fn printer(&mut self) -> &mut Printer<'a>;

    fn definition(&self, slot: usize) -> &'static PropertyDef;

    fn get(&self, slot: usize) -> Option<Attr>;

    /// Whether an operand, result, region or successor is there.
    fn has(&self, presence: Presence) -> bool;

    fn newline(&mut self);

    fn directive(&mut self, directive: &D);

    /// The slots of the attributes that `directive` writes, if they have somewhere else to go.
    fn slots_of(&self, _directive: &D) -> &'static [usize] {
        &[]
    }

    fn elements(&mut self, elements: &[Element<D>]) {
        for element in elements {
            match element {
                Element::Literal(text) => self.printer().write(text),
                Element::Space => self.printer().write(" "),
                Element::Newline => self.newline(),
                Element::Attribute { slot, syntax, .. } => self.attribute(*slot, syntax),
                Element::Flag(_) => {}
                Element::Optional { then, otherwise, inverted } => {
                    let branch = if self.is_printed(then) != *inverted { then.elements } else { otherwise };
                    self.elements(branch);
                }
                Element::Oilist(clauses) => {
                    for clause in *clauses {
                        if self.is_printed(clause) {
                            self.elements(clause.elements);
                        }
                    }
                }
                Element::Directive(directive) => self.directive(directive),
            }
        }
    }

    fn attribute(&mut self, slot: usize, syntax: &Syntax) {
        let cx = self.printer().context();
        if let Some(attr) = self.get(slot).or_else(|| self.definition(slot).default?(cx)) {
            syntax.0.print(self.printer(), attr);
        }
    }

    /// Adds the slots of the attributes in the groups of `elements` that are not printed.
    fn skipped(&mut self, elements: &[Element<D>], is_printed: bool, slots: &mut Vec<usize>) {
        for element in elements {
            match element {
                Element::Attribute { slot, .. } | Element::Flag(slot) if !is_printed => slots.push(*slot),
                Element::Directive(directive) if !is_printed => slots.extend(self.slots_of(directive)),
                Element::Optional { then, otherwise, inverted } => {
                    let is_then = self.is_printed(then) != *inverted;
                    self.skipped(then.elements, is_printed && is_then, slots);
                    self.skipped(otherwise, is_printed && !is_then, slots);
                    slots.retain(|&slot| !(is_printed && then.implies(slot)));
                }
                Element::Oilist(clauses) => {
                    for clause in *clauses {
                        let is_there = self.is_printed(clause);
                        self.skipped(clause.elements, is_printed && is_there, slots);
                        slots.retain(|&slot| !(is_printed && clause.implies(slot)));
                    }
                }
                _ => {}
            }
        }
    }

    fn is_printed(&mut self, clause: &Clause<D>) -> bool {
        let cx = self.printer().context();
        clause.present.iter().any(|&presence| match presence {
            Presence::Attribute(slot) => unless_default(cx, self.definition(slot), self.get(slot)).is_some(),
            Presence::List(slot) => self.get(slot).is_some_and(|list| !is_empty_list(cx, list)),
            _ => self.has(presence),
        })
    }
}

fn past_whitespace<D>(elements: &[Element<D>]) -> &[Element<D>] {
    &elements
        [elements.iter().take_while(|element| matches!(element, Element::Space | Element::Newline)).count()..]
}

/// What a slot holds for `attr`: nothing, if that is the default.
fn unless_default(cx: &Context, definition: &PropertyDef, attr: Option<Attr>) -> Option<Attr> {
    attr.filter(|&attr| definition.default.is_none_or(|default| default(cx) != Some(attr)))
}

fn is_empty_list(cx: &Context, list: Attr) -> bool {
    list.as_array(cx).is_some_and(<[_]>::is_empty) || list.as_dense_array(cx).is_some_and(<[_]>::is_empty)
}

/// The empty list of the kind that `definition` takes.
fn empty_list(cx: &Context, definition: &PropertyDef) -> Option<Attr> {
    let dense = |element| Attr::dense_array(cx, element, &[]);
    [Attr::array(cx, &[]), dense(Type::I64), dense(Type::I32)]
        .into_iter()
        .find(|&list| (definition.accepts)(cx, list))
}

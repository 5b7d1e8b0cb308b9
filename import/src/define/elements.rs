//! Turns a compiled format into the table that `unbraid_ir` interprets, as `dialect!` does at compile time.

use unbraid_ir::support::{Clause, Element, Presence, Syntax};
use unbraid_spec::Field;
use unbraid_spec::format::{self, Style};

use super::{Linker, leak};

/// Why a format cannot be used.
pub(super) type Gap = String;

pub(super) struct Table<'t, S, D> {
    pub(super) linker: &'t Linker<'t>,
    pub(super) fields: &'t [Field],
    pub(super) directive: &'t dyn Fn(&S) -> Result<D, Gap>,
}

impl Linker<'_> {
    pub(super) fn syntax(&self, field: &Field, style: Style) -> Result<Syntax, Gap> {
        let written = self.written(&field.form, style == Style::Qualified);
        written.map(|written| Syntax(leak(written))).map_err(|ty| format!("the syntax of `{ty}` is C++"))
    }
}

impl<S, D> Table<'_, S, D> {
    pub(super) fn elements(&self, elements: &[format::Element<S>]) -> Result<&'static [Element<D>], Gap> {
        Ok(elements.iter().map(|element| self.element(element)).collect::<Result<Vec<_>, _>>()?.leak())
    }

    fn element(&self, element: &format::Element<S>) -> Result<Element<D>, Gap> {
        Ok(match element {
            format::Element::Literal(text) => Element::Literal(text.clone().leak()),
            format::Element::Space => Element::Space,
            format::Element::Newline => Element::Newline,
            &format::Element::Attribute { field, style, may_be_absent } => {
                let field = &self.fields[field];
                let (slot, may_be_absent) = (field.index, may_be_absent || field.is_flag());
                Element::Attribute { slot, syntax: self.linker.syntax(field, style)?, may_be_absent }
            }
            &format::Element::Flag(slot) => Element::Flag(slot),
            format::Element::Optional { then, otherwise, inverted } => Element::Optional {
                then: self.clause(then)?,
                otherwise: self.elements(otherwise)?,
                inverted: *inverted,
            },
            format::Element::Oilist(clauses) => Element::Oilist(
                clauses.iter().map(|clause| self.clause(clause)).collect::<Result<Vec<_>, _>>()?.leak(),
            ),
            format::Element::Directive(directive) => Element::Directive((self.directive)(directive)?),
        })
    }

    fn clause(&self, clause: &format::Clause<S>) -> Result<Clause<D>, Gap> {
        let present = clause.present.iter().map(|presence| match *presence {
            format::Presence::Attribute(index) => Presence::Attribute(index),
            format::Presence::List(index) => Presence::List(index),
            format::Presence::Operand(index) => Presence::Operand(index),
            format::Presence::Result(index) => Presence::Result(index),
            format::Presence::Region(index) => Presence::Region(index),
            format::Presence::Successor(index) => Presence::Successor(index),
        });
        Ok(Clause { present: present.collect::<Vec<_>>().leak(), elements: self.elements(&clause.elements)? })
    }
}

//! Attributes and locations.

use super::Printer;
use crate::{Affine, Attr, AttrKind, Int, Location, LocationKind, Part, Type};

impl Printer<'_> {
    /// An attribute.
    #[inline]
    pub fn attribute(&mut self, attr: Attr) {
        match attr.inline_integer() {
            Some((Type::I1, value)) => self.boolean(value != 0),
            Some((ty, value)) => {
                self.integer(value);
                self.type_suffix(Some(ty));
            }
            None => self.part(Part::Attr(attr)),
        }
    }

    /// An attribute without its `: type`.
    pub fn attribute_without_type(&mut self, attr: Attr) {
        self.aliased_or(Part::Attr(attr), |p| p.spell_value(attr));
    }

    /// Only what follows the mnemonic of a declared attribute. It is written in full if that is nothing.
    pub fn stripped_attribute(&mut self, attr: Attr) {
        match attr.kind(self.cx) {
            AttrKind::Dialect { name, .. } => self.stripped(name, Part::Attr(attr)),
            _ => self.attribute(attr),
        }
    }

    /// An attribute, without its type if it is a number that would be read as having that type.
    pub(super) fn attribute_without_default_type(&mut self, attr: Attr) {
        match attr.kind(self.cx) {
            AttrKind::Integer { ty: Type::I64, value } => self.integer(value),
            AttrKind::Float { ty: Type::F64, bits } => {
                let start = self.out.len();
                self.float(Type::F64, bits);
                self.type_suffix(self.out[start..].starts_with(b"0x").then_some(Type::F64));
            }
            _ => self.attribute(attr),
        }
    }

    pub(super) fn boolean(&mut self, value: bool) {
        self.write(if value { "true" } else { "false" });
    }

    #[inline]
    fn type_suffix(&mut self, ty: Option<Type>) {
        if let Some(ty) = ty {
            self.write(" : ");
            self.ty(ty);
        }
    }

    pub(super) fn spell_attribute(&mut self, attr: Attr) {
        self.spell_value(attr);
        self.type_suffix(attr.ty(self.cx).filter(|_| attr.as_bool().is_none()));
    }

    fn spell_value(&mut self, attr: Attr) {
        let cx = self.cx;
        match attr.kind(cx) {
            AttrKind::Unit => self.write("unit"),
            AttrKind::Integer { ty: Type::I1, value } => self.boolean(value != Int::ZERO),
            AttrKind::Integer { value, .. } => self.integer(value),
            AttrKind::Float { ty, bits } => self.float(ty, bits),
            AttrKind::String { bytes, .. } => self.quoted(bytes),
            AttrKind::Type(ty) => self.ty(ty),
            AttrKind::Array(items) => {
                self.write("[");
                self.comma_separated(items.iter().copied(), Self::attribute_without_default_type);
                self.write("]");
            }
            AttrKind::Dictionary(entries) => {
                self.entries(
                    entries.iter().map(|entry| (entry.name.as_bytes(cx).unwrap_or_default(), entry.value)),
                );
            }
            AttrKind::SymbolRef { root, nested } => {
                for (position, name) in [root].iter().chain(nested).enumerate() {
                    self.write(if position == 0 { "" } else { "::" });
                    self.symbol_name(name.as_bytes(cx).unwrap_or_default());
                }
            }
            AttrKind::DenseArray { element, values } => {
                self.bracketed("array<", |p| p.dense_array(element, values))
            }
            _ if self.is_elided(attr) => self.write("dense_resource<__elided__>"),
            AttrKind::DenseElements { .. } | AttrKind::DenseStrings { .. } => {
                self.bracketed("dense<", |p| p.dense(attr))
            }
            AttrKind::SparseElements { indices, values, .. } => {
                self.bracketed("sparse<", |p| p.sparse(indices, values))
            }
            AttrKind::DenseResource { key, blob, .. } => {
                self.bracketed("dense_resource<", |p| p.resource_key(key, blob))
            }
            AttrKind::AffineMap(map) => self.bracketed("affine_map<", |p| p.affine(map, " -> ")),
            AttrKind::IntegerSet(set) => self.bracketed("affine_set<", |p| p.affine(set, " : ")),
            AttrKind::Strided { offset, strides } => {
                self.bracketed("strided<", |p| p.strided(offset, strides))
            }
            AttrKind::Distinct { id, referenced } => self.distinct(id, referenced),
            AttrKind::Location(kind) => {
                self.write("loc(");
                self.spell_location(kind);
                self.write(")");
            }
            AttrKind::Dialect { name, .. } => self.declared("#", name, Part::Attr(attr)),
            AttrKind::Opaque { body, .. } => {
                self.write("#");
                self.opaque(body, 0);
            }
        }
    }

    /// `{a = 1, b}`.
    pub(super) fn entries<'n>(&mut self, entries: impl IntoIterator<Item = (&'n [u8], Attr)>) {
        self.write("{");
        self.comma_separated(entries, |p, (name, value)| {
            p.keyword_or_string(name);
            if value != Attr::UNIT {
                p.write(" = ");
                p.attribute(value);
            }
        });
        self.write("}");
    }

    fn affine(&mut self, affine: &Affine, separator: &str) {
        self.write("(");
        self.comma_separated(0..affine.dimensions(), |p, position| write!(p, "d{position}"));
        self.write(")");
        if affine.symbols() != 0 {
            self.write("[");
            self.comma_separated(0..affine.symbols(), |p, position| write!(p, "s{position}"));
            self.write("]");
        }
        write!(self, "{separator}(");
        self.comma_separated(affine.expressions(), |p, expression| p.write(expression));
        self.write(")");
    }

    fn strided(&mut self, offset: i64, strides: &[i64]) {
        self.write("[");
        self.comma_separated(strides.iter().copied(), Self::size);
        self.write("]");
        if offset != 0 {
            self.write(", offset: ");
            self.size(offset);
        }
    }

    /// Ids are numbered as they appear, so the order of their making never shows.
    fn distinct(&mut self, id: u32, referenced: Attr) {
        let next = self.distinct.len();
        let number = match self.whole {
            _ if self.aliases.is_surveying() => next,
            None => *self.distinct.entry(id).or_insert(next),
            Some(whole) => {
                let known = whole.distinct.get(&id).copied();
                self.needs_order |= known.is_none();
                known.unwrap_or_default()
            }
        };
        self.write("distinct[");
        self.integer(number as u64);
        self.write("]<");
        if referenced != Attr::UNIT {
            self.attribute(referenced);
        }
        self.write(">");
    }

    /// A location without `loc(...)` around it.
    pub(super) fn location(&mut self, location: Location) {
        let (cx, attr) = (self.cx, location.to_attr(self.cx));
        self.aliased_or(Part::Attr(attr), |p| p.spell_location(location.kind(cx)));
    }

    pub(super) fn spell_location(&mut self, kind: &LocationKind) {
        match *kind {
            LocationKind::Unknown => self.write("unknown"),
            LocationKind::File { file, line, column, end_line, end_column } => {
                self.quoted(file.as_bytes(self.cx).unwrap_or_default());
                write!(self, ":{line}:{column}");
                if end_line != line {
                    write!(self, " to {end_line}:{end_column}");
                } else if end_column != column {
                    write!(self, " to :{end_column}");
                }
            }
            LocationKind::Name { name, child } => {
                self.quoted(name.as_bytes(self.cx).unwrap_or_default());
                if child != Location::UNKNOWN {
                    self.write("(");
                    self.location(child);
                    self.write(")");
                }
            }
            LocationKind::CallSite { callee, caller } => {
                self.write("callsite(");
                self.location(callee);
                self.write(" at ");
                self.location(caller);
                self.write(")");
            }
            LocationKind::Fused { ref locations, metadata } => {
                self.write("fused");
                if let Some(metadata) = metadata {
                    self.bracketed("<", |p| p.attribute(metadata));
                }
                self.write("[");
                self.comma_separated(locations.iter().copied(), Self::location);
                self.write("]");
            }
        }
    }
}

//! The builtin attributes.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::errors::{shortened, suggestion};
use super::ops::Pending;
use super::types::{starts_builtin_type, type_keywords};
use super::{Mark, Parser};
use crate::{Attr, AttrKind, Diagnostic, NamedAttr, Part, Result, Type};

/// Reads what follows an attribute's keyword, given its type if that is not written.
type AfterKeyword = fn(&mut Parser<'_>, Option<Type>) -> Result<Attr>;

const KEYWORDS: [(&str, AfterKeyword); 12] = [
    ("true", |_, _| Ok(Attr::TRUE)),
    ("false", |_, _| Ok(Attr::FALSE)),
    ("unit", |_, _| Ok(Attr::UNIT)),
    ("loc", |p, _| Ok(p.parenthesized_location()?.to_attr(p.cx))),
    ("array", |p, _| p.dense_array()),
    ("dense", |p, ty| p.dense_elements(ty)),
    ("sparse", |p, ty| p.sparse_elements(ty)),
    ("dense_resource", |p, ty| p.dense_resource(ty)),
    ("distinct", |p, _| p.distinct()),
    ("strided", |p, _| p.strided()),
    ("affine_map", |p, _| p.affine_map()),
    ("affine_set", |p, _| p.integer_set()),
];

pub(super) fn as_attr(part: Part) -> Attr {
    part.as_attr().expect("only an attribute is spelled like one")
}

impl Parser<'_> {
    /// Whether an attribute is next. A type counts as one.
    pub fn peek_attribute(&self) -> bool {
        matches!(self.byte(), b'"' | b'[' | b'@' | b'#')
            || self.peek("{")
            || self.peek_integer()
            || self.peek_type()
            || KEYWORDS.iter().any(|&(keyword, _)| self.peek(keyword))
    }

    /// An attribute.
    #[inline]
    pub fn attribute(&mut self) -> Result<Attr> {
        self.any_attribute(None)
    }

    /// An attribute whose `: type` is not written, because it is `ty`. A string of type `none` has no type.
    #[inline]
    pub fn attribute_of_type(&mut self, ty: Type) -> Result<Attr> {
        self.any_attribute(Some(ty))
    }

    fn any_attribute(&mut self, ty: Option<Type>) -> Result<Attr> {
        match self.byte() {
            b'0'..=b'9' | b'-' => {
                let literal = self.literal("a number")?;
                let ty = if ty.is_none() && self.eat(":") {
                    Some(self.ty()?)
                } else {
                    ty.filter(|&ty| ty != Type::NONE)
                };
                self.number(literal, ty.unwrap_or(literal.default_type()))
            }
            b'"' => {
                let (bytes, ty) = (self.string_bytes()?, self.trailing_type(ty)?);
                Ok(Attr::new(self.cx, AttrKind::String { bytes: &bytes, ty }))
            }
            b'[' => self.nested(Self::array),
            b'{' => self.dictionary(),
            b'@' => self.symbol_ref(),
            b'#' => self.dialect_symbol(ty).map(as_attr),
            b'(' | b'!' => Ok(Attr::from_type(self.cx, self.ty()?)),
            _ => self.keyword_attribute(ty),
        }
    }

    fn keyword_attribute(&mut self, ty: Option<Type>) -> Result<Attr> {
        let word = self.peek_keyword().ok_or_else(|| self.expected("an attribute"))?;
        if let Some(&(_, rest)) = KEYWORDS.iter().find(|&&(keyword, _)| keyword == word) {
            self.advance_to(self.at + word.len());
            return self.nested(|p| rest(p, ty));
        }
        if starts_builtin_type(word) {
            return Ok(Attr::from_type(self.cx, self.ty()?));
        }
        let hint = suggestion(word, KEYWORDS.iter().map(|&(keyword, _)| keyword).chain(type_keywords()));
        Err(self.unknown(self.mark(), format!("expected an attribute, found `{}`{hint}", shortened(word))))
    }

    /// The `known` type, or else the one after a colon. `none` counts as no type.
    #[inline]
    pub(super) fn trailing_type(&mut self, known: Option<Type>) -> Result<Option<Type>> {
        let ty = if known.is_none() && self.eat(":") { Some(self.ty()?) } else { known };
        Ok(ty.filter(|&ty| ty != Type::NONE))
    }

    fn array(&mut self) -> Result<Attr> {
        let mut items = SmallVec::<[Attr; 8]>::new();
        self.delimited("[", "]", |p| p.attribute().map(|item| items.push(item)))?;
        Ok(Attr::array(self.cx, &items))
    }

    /// `{a = 1, b}`.
    pub fn dictionary(&mut self) -> Result<Attr> {
        if !self.peek("{") {
            return Err(self.expected("`{`"));
        }
        self.remembering(Self::dictionary_end, |p| p.new_dictionary(None).map(Part::Attr)).map(as_attr)
    }

    /// The entries that `op` declares go straight to its slots, and are left out of the dictionary.
    pub(super) fn new_dictionary(&mut self, mut op: Option<&mut Pending>) -> Result<Attr> {
        let (mut entries, mut marks) = (SmallVec::<[NamedAttr; 8]>::new(), SmallVec::<[Mark; 8]>::new());
        self.delimited("{", "}", |p| {
            let (mark, name) = (p.mark(), p.name_bytes("the name of an attribute")?);
            if name.is_empty() {
                return Err(p.error_at(mark, "the name of an attribute cannot be empty"));
            }
            let value = if p.eat("=") { p.attribute()? } else { Attr::UNIT };
            if let Some(slot) = op.as_mut().and_then(|op| op.named_slot(&name)) {
                return slot
                    .replace(value)
                    .map_or(Ok(()), |_| Err(p.duplicate_key(mark, Attr::string(p.cx, name))));
            }
            entries.push(NamedAttr { name: Attr::string(p.cx, name), value });
            marks.push(mark);
            Ok(())
        })?;
        if entries.is_empty() {
            return Ok(Attr::EMPTY_DICTIONARY);
        }
        let dictionary = Attr::new(self.cx, AttrKind::Dictionary(&entries));
        if dictionary.as_dictionary(self.cx).map(<[_]>::len) != Some(entries.len()) {
            let mut seen = FxHashSet::default();
            if let Some((entry, &mark)) =
                entries.iter().zip(&marks).find(|(entry, _)| !seen.insert(entry.name))
            {
                return Err(self.duplicate_key(mark, entry.name));
            }
        }
        Ok(dictionary)
    }

    #[cold]
    fn duplicate_key(&self, mark: Mark, name: Attr) -> Diagnostic {
        self.error_at(mark, format!("duplicate key {} in this dictionary", name.display(self.cx)))
    }

    fn symbol_ref(&mut self) -> Result<Attr> {
        let (root, mut nested) = (self.symbol_name()?, Vec::new());
        while self.eat("::") {
            nested.push(self.symbol_name()?);
        }
        Ok(Attr::new(self.cx, AttrKind::SymbolRef { root, nested: &nested }))
    }

    fn distinct(&mut self) -> Result<Attr> {
        self.expect("[")?;
        let (mark, id) = (self.mark(), self.integer::<u64>()?);
        self.expect("]")?;
        self.expect("<")?;
        let referenced = if self.peek(">") { Attr::UNIT } else { self.attribute()? };
        self.expect(">")?;
        let attr = match self.distinct.get(&id) {
            Some(&attr) => attr,
            None => {
                self.require_order()?;
                *Arc::make_mut(&mut self.distinct).entry(id).or_insert(Attr::distinct(self.cx, referenced))
            }
        };
        match attr.kind(self.cx) {
            AttrKind::Distinct { referenced: first, .. } if first != referenced => {
                let first = first.display(self.cx);
                Err(self.error_at(mark, format!("`distinct[{id}]` already refers to `{first}`")))
            }
            _ => Ok(attr),
        }
    }

    fn strided(&mut self) -> Result<Attr> {
        let size = |p: &mut Self| if p.eat("?") { Ok(Type::DYNAMIC) } else { p.integer() };
        let (mut offset, mut strides) = (0, Vec::new());
        self.expect("<")?;
        self.delimited("[", "]", |p| size(p).map(|stride| strides.push(stride)))?;
        if self.eat(",") {
            self.expect("offset")?;
            self.expect(":")?;
            offset = size(self)?;
        }
        self.expect(">")?;
        Ok(Attr::new(self.cx, AttrKind::Strided { offset, strides: &strides }))
    }
}

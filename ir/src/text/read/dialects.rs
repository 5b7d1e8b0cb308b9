//! All that starts with `!` or `#`: aliases, and the types and attributes of dialects.
//!
//! One that no dialect declares is kept as text. The aliases, `distinct` ids and resources that such a text
//! mentions are resolved all the same, since they mean something only in this file.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::attributes::as_attr;
use super::errors::{shortened, suggestion};
use super::types::{as_type, starts_builtin_type};
use super::{Mark, Parser};
use crate::attributes::opaque::Mention;
use crate::definition::ParametricDef;
use crate::text::characters::{follows_a_dot, is_bare_identifier, is_letter, is_space, is_word};
use crate::{Attr, AttrKind, Diagnostic, Opaque, ParametricName, Part, Result, Type, TypeKind};

type Mentions = SmallVec<[Mention; 4]>;

/// The start of a dialect's type or attribute, up to its first bracket.
#[derive(Clone, Copy)]
struct Head<'a> {
    mark: Mark,
    is_type: bool,
    dialect: &'a str,
    /// `None` in the form `!dialect<body>`.
    mnemonic: Option<&'a str>,
    end: usize,
}

impl<'a> Parser<'a> {
    /// What starts with the `!` or `#` that is next. `known` is the type of an attribute, if it is not written.
    pub(super) fn dialect_symbol(&mut self, known: Option<Type>) -> Result<Part> {
        let (mark, end) = (self.mark(), self.name_end(self.at));
        let (name, bracketed) = (self.slice(mark.0, end), self.byte_at(end) == b'<');
        let (dialect, mnemonic) = match name.bytes().position(|byte| byte == b'.') {
            Some(dot) => (&name[1..dot], Some(&name[dot + 1..])),
            None if bracketed => (&name[1..], None),
            None => return self.alias(name),
        };
        let head = Head { mark, is_type: self.byte() == b'!', dialect, mnemonic, end };
        if !head.is_type {
            return self.nested(|p| p.dialect_item(head, known));
        }
        self.remembering(
            |p| if bracketed { p.brackets_end(end) } else { Some(end) },
            |p| p.dialect_item(head, None),
        )
    }

    fn alias(&mut self, name: &str) -> Result<Part> {
        let Some(part) = self.aliases.get(name) else {
            let hint = suggestion(name, self.aliases.names());
            return Err(
                self.unknown(self.mark(), format!("the alias `{}` is not defined{hint}", shortened(name)))
            );
        };
        self.advance_to(self.at + name.len());
        Ok(part)
    }

    /// `#name = attribute` or `!name = type`.
    pub(super) fn define_alias(&mut self) -> Result {
        let (mark, sigil) = (self.mark(), self.byte());
        let name = self.name(sigil, "the name of an alias")?;
        if name.contains('.') {
            return Err(
                self.error_at(mark, "the name of an alias cannot hold a `.`, which marks a dialect's name")
            );
        }
        self.expect("=")?;
        let part = if sigil == b'!' { Part::Type(self.ty()?) } else { Part::Attr(self.attribute()?) };
        if part.extent(self.cx).depth > self.options.max_type_depth {
            return Err(self.too_deep(mark));
        }
        match Arc::make_mut(&mut self.aliases).insert_new(name, part) {
            Some(_) => Err(self.error_at(mark, format!("redefinition of the alias `{}`", shortened(name)))),
            None => Ok(()),
        }
    }

    /// A type, where those of `dialect` may leave out their `!dialect.` prefix.
    pub fn type_within(&mut self, dialect: &str) -> Result<Type> {
        let Some(word) = self.peek_keyword().filter(|word| !starts_builtin_type(word)) else {
            return self.ty();
        };
        let end = self.at + word.len();
        let head = Head { mark: self.mark(), is_type: true, dialect, mnemonic: Some(word), end };
        self.nested(|p| p.dialect_item(head, None)).map(as_type)
    }

    /// A type of kind `name`, in full or as only what follows its mnemonic.
    pub fn stripped_type(&mut self, name: ParametricName) -> Result<Type> {
        self.stripped(b'!', name).map(as_type)
    }

    /// An attribute of kind `name`, in full or as only what follows its mnemonic.
    pub fn stripped_attribute(&mut self, name: ParametricName) -> Result<Attr> {
        self.stripped(b'#', name).map(as_attr)
    }

    fn stripped(&mut self, sigil: u8, name: ParametricName) -> Result<Part> {
        let mark = self.mark();
        if self.byte() != sigil {
            return self.nested(|p| p.run_hook(mark, name.def()));
        }
        let part = self.dialect_symbol(Some(Type::NONE))?;
        let matches = match part {
            Part::Type(ty) => {
                matches!(ty.kind(self.cx), TypeKind::Dialect { name: found, .. } if found == name)
            }
            Part::Attr(attr) => {
                matches!(attr.kind(self.cx), AttrKind::Dialect { name: found, .. } if found == name)
            }
        };
        if matches {
            Ok(part)
        } else {
            Err(self.error_at(mark, format!("expected `{}{name:?}`", char::from(sigil))))
        }
    }

    /// What follows the mnemonic of a type or attribute that is kept as text. Nothing says where that ends, so
    /// it is taken to be one pair of brackets, or one word or symbol.
    pub(crate) fn stripped_text(&mut self, is_type: bool, dialect: &str, mnemonic: &str) -> Result<Part> {
        let (start, mut mentions) = (self.at, Mentions::new());
        let (end, [open, gap, close]) = match self.byte() {
            b'<' => (self.opaque_body(start, &mut mentions)?, [".", "", ""]),
            b'[' | b'{' | b'(' => (self.opaque_body(start, &mut mentions)?, ["<", "", ">"]),
            b'@' => (self.run_end(start + 1, is_word), ["<", "", ">"]),
            byte if is_word(byte) => (self.run_end(start, is_word), ["<", " ", ">"]),
            _ => {
                return Err(
                    self.expected(&format!("a `{}{dialect}.{mnemonic}`", if is_type { '!' } else { '#' }))
                );
            }
        };
        let head = [dialect, open, mnemonic, gap].concat();
        for mention in &mut mentions {
            (mention.start, mention.end) =
                (mention.start - start + head.len(), mention.end - start + head.len());
        }
        let text = [&head, self.slice(start, end), close].concat();
        let body = &Opaque { range: 0..text.len(), source: Arc::new(text), mentions: mentions[..].into() };
        self.advance_to(end);
        Ok(if is_type {
            Part::Type(Type::new(self.cx, TypeKind::Opaque(body)))
        } else {
            Part::Attr(Attr::new(self.cx, AttrKind::Opaque { body, ty: None }))
        })
    }

    fn run_hook(&mut self, mark: Mark, def: &'static ParametricDef) -> Result<Part> {
        let part = (def.parse)(self, ParametricName::new(def)).map_err(|error| self.error_at(mark, error))?;
        if let (Part::Type(ty), true) = (part, def.recursive) {
            self.bodies.define(self.cx, ty).map_err(|error| self.error_at(mark, error))?;
        }
        Ok(part)
    }

    fn dialect_item(&mut self, head: Head<'_>, known: Option<Type>) -> Result<Part> {
        let registry = self.cx.registry();
        if registry.dialect(head.dialect).is_none() {
            return self.opaque(head, known);
        }
        let mnemonic = head.mnemonic.unwrap_or_else(|| {
            self.advance_to(head.end + 1);
            self.peek_keyword().unwrap_or_default()
        });
        let declared = || registry.parametrics(head.dialect, head.is_type);
        match declared().find(|def| def.mnemonic == mnemonic) {
            Some(def) => self.declared(head, def),
            None if !registry.is_closed(head.dialect) => self.opaque(head, known),
            None => {
                let (sort, name) = (if head.is_type { "type" } else { "attribute" }, shortened(mnemonic));
                let hint = suggestion(mnemonic, declared().map(|def| def.mnemonic));
                Err(self.unknown(
                    head.mark,
                    format!("the dialect `{}` has no {sort} `{name}`{hint}", head.dialect),
                ))
            }
        }
    }

    fn declared(&mut self, head: Head<'_>, def: &'static ParametricDef) -> Result<Part> {
        if head.mnemonic.is_none() {
            self.advance_to(self.at + def.mnemonic.len());
            let part = self.run_hook(head.mark, def)?;
            return self.expect(">").map(|()| part);
        }
        // With no bracket nothing more belongs to it, and an optional parameter must not take what follows.
        // Only a name that is written without its dialect may stand apart from its bracket.
        let (whole, is_bare) = (self.text, is_letter(self.byte_at(head.mark.0)));
        if self.byte_at(if is_bare { self.run_end(head.end, is_space) } else { head.end }) != b'<' {
            self.text = &whole[..head.end];
        }
        self.advance_to(head.end);
        let part = self.run_hook(head.mark, def);
        self.text = whole;
        self.advance_to(self.last_end);
        part
    }

    fn opaque(&mut self, head: Head<'_>, known: Option<Type>) -> Result<Part> {
        if !is_bare_identifier(head.dialect.as_bytes()) || head.mnemonic == Some("") {
            return Err(self.unknown(head.mark, "expected a name such as `dialect.name`".to_owned()));
        }
        let mut mentions = Mentions::new();
        let end = if self.byte_at(head.end) == b'<' {
            self.opaque_body(head.end, &mut mentions)?
        } else {
            head.end
        };
        let body: Range<usize> =
            head.mnemonic.map_or(head.end + 1..end - 1, |name| head.end - name.len()..end);
        let (open, close) = if follows_a_dot(&self.text[body.clone()]) { (".", "") } else { ("<", ">") };
        let is_as_written = open == "." && head.mnemonic.is_some() && head.mark.0 != body.start;
        let (source, range) = if is_as_written {
            (Arc::clone(&self.source.text), head.mark.0 + 1..end)
        } else {
            let text = [head.dialect, open, self.slice(body.start, body.end), close].concat();
            let range = 0..text.len();
            (Arc::new(text), range)
        };
        for mention in &mut mentions {
            let moved = |offset: usize| offset - body.start + head.dialect.len() + 1;
            (mention.start, mention.end) = (moved(mention.start), moved(mention.end));
        }
        let body = &Opaque { source, range, mentions: mentions[..].into() };
        self.advance_to(end);
        Ok(if head.is_type {
            Part::Type(Type::new(self.cx, TypeKind::Opaque(body)))
        } else {
            Part::Attr(Attr::new(self.cx, AttrKind::Opaque { body, ty: self.trailing_type(known)? }))
        })
    }

    /// Finds the end of the brackets that open at `open`, and what they mention.
    fn opaque_body(&mut self, open: usize, mentions: &mut Mentions) -> Result<usize> {
        let opener = self.byte_at(open);
        let closer = if opener == b'(' { b')' } else { opener + 2 };
        let (mut closer, mut outer, mut offset) = (closer, SmallVec::<[u8; 16]>::new(), open + 1);
        loop {
            let Some(&byte) = self.text.get(offset) else {
                let message = format!("this `{}` is not closed before the end of file", char::from(opener));
                return Err(self.error_at(Mark(open), message));
            };
            let start = offset;
            offset += 1;
            match byte {
                b' ' | b',' | b'=' => {}
                b'<' | b'[' | b'{' => outer.push(std::mem::replace(&mut closer, byte + 2)),
                b'(' => outer.push(std::mem::replace(&mut closer, b')')),
                _ if byte == closer => match outer.pop() {
                    Some(next) => closer = next,
                    None => return Ok(offset),
                },
                b'-' if self.byte_at(offset) == b'>' => offset += 1,
                b'>' if self.byte_at(offset) == b'=' => {}
                b'>' | b']' | b'}' | b')' => return Err(self.unbalanced(start, closer)),
                b'"' => offset = self.string_end(start)?,
                _ if byte == b'#' || byte == b'!' || is_letter(byte) => {
                    let (end, part) = self.mention(start)?;
                    if let Some(part) = part {
                        mentions.push(Mention { start, end, part });
                    }
                    offset = end;
                }
                _ => {}
            }
        }
    }

    #[cold]
    fn unbalanced(&self, offset: usize, closer: u8) -> Diagnostic {
        let (expected, found) = (char::from(closer), char::from(self.byte_at(offset)));
        self.error_at(Mark(offset), format!("unbalanced brackets: expected `{expected}`, found `{found}`"))
    }

    /// The end of the word at `start` of an opaque body, and what it stands for if that is known.
    fn mention(&mut self, start: usize) -> Result<(usize, Option<Part>)> {
        if !is_letter(self.byte_at(start)) {
            // The `-` of an arrow is no part of a name.
            let end = self.name_end(start);
            let end = end - usize::from(self.text[end - 1..].starts_with(b"->"));
            let alias = self.aliases.get(self.slice(start, end)).filter(|_| self.byte_at(end) != b'<');
            return Ok((end, alias));
        }
        let end = self.run_end(start, is_word);
        let is_attribute = match (&self.text[start..end], self.byte_at(end)) {
            (b"distinct", b'[') => {
                self.text[self.run_end(end + 1, |byte| byte.is_ascii_digit())..].starts_with(b"]<")
            }
            (b"dense_resource", b'<') => {
                self.byte_at(self.run_end(self.run_end(end + 1, is_word) + 1, is_space)) == b':'
            }
            _ => false,
        };
        if !is_attribute {
            return Ok((end, None));
        }
        self.advance_to(start);
        let attr = self.attribute()?;
        Ok((self.last_end, Some(Part::Attr(attr))))
    }
}

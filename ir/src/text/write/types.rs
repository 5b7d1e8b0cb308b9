//! Types, and what the types and attributes of dialects have in common.

use super::Printer;
use crate::text::characters::follows_a_dot;
use crate::{Attr, Opaque, ParametricName, Part, Signedness, Type, TypeKind};

impl<'a> Printer<'a> {
    /// A type.
    #[inline]
    #[doc(alias = "printType")]
    pub fn ty(&mut self, ty: Type) {
        if !self.short_types.write(&mut self.out, ty) {
            self.other_type(ty);
        }
    }

    #[inline(never)]
    fn other_type(&mut self, ty: Type) {
        let start = self.out.len();
        match ty.constant_spelling() {
            Some(spelling) => self.write(spelling),
            None => self.part(Part::Type(ty)),
        }
        if !self.aliases.is_surveying() {
            self.short_types.keep(ty, &self.out[start..]);
        }
    }

    /// Types with `, ` between them.
    #[inline]
    pub fn types(&mut self, types: impl IntoIterator<Item = Type>) {
        self.comma_separated(types, Self::ty);
    }

    /// `(inputs) -> results`.
    pub fn function_type(
        &mut self,
        inputs: impl IntoIterator<Item = Type>,
        results: impl IntoIterator<Item = Type>,
    ) {
        let mut results = results.into_iter().peekable();
        self.write("(");
        self.types(inputs);
        self.write(if results.peek().is_some() { ")" } else { ") -> ()" });
        self.arrow_types(results);
    }

    /// ` -> type` or ` -> (types)` with its leading space; nothing if there are no types.
    pub fn arrow_types(&mut self, types: impl IntoIterator<Item = Type>) {
        let mut types = types.into_iter().peekable();
        let Some(first) = types.next() else { return };
        if types.peek().is_none() && first.as_function(self.cx).is_none() {
            self.write(" -> ");
            self.ty(first);
        } else {
            self.write(" -> (");
            self.types([first].into_iter().chain(types));
            self.write(")");
        }
    }

    /// `4x?x`.
    pub fn dimensions(&mut self, shape: &[i64]) {
        for &size in shape.iter().take(self.room) {
            self.size(size);
            self.write("x");
        }
    }

    pub(super) fn size(&mut self, size: i64) {
        if size == Type::DYNAMIC { self.write("?") } else { self.integer(size) }
    }

    /// A type, without its `!dialect.` prefix if it is of `dialect`.
    pub fn type_within(&mut self, ty: Type, dialect: &str) {
        let part = Part::Type(ty);
        match ty.kind(self.cx) {
            TypeKind::Dialect { name, .. } if name.dialect().as_str() == dialect => {
                self.aliased_or(part, |p| {
                    p.write(name.mnemonic());
                    (name.def().print)(p, part);
                })
            }
            TypeKind::Opaque(body)
                if body.text().strip_prefix(dialect).is_some_and(|rest| rest.starts_with('.')) =>
            {
                self.aliased_or(part, |p| p.opaque(body, dialect.len() + 1));
            }
            _ => self.ty(ty),
        }
    }

    /// Only what follows the mnemonic of a declared type. It is written in full if that is nothing.
    pub fn stripped_type(&mut self, ty: Type) {
        match ty.kind(self.cx) {
            TypeKind::Dialect { name, .. } => self.stripped(name, Part::Type(ty)),
            _ => self.ty(ty),
        }
    }

    /// Writes what follows the mnemonic, and returns true, if `part` is that text and a parser finds its end.
    pub(crate) fn stripped_text(&mut self, part: Part, dialect: &str, mnemonic: &str) -> bool {
        let body = match part {
            Part::Type(ty) => {
                if let TypeKind::Opaque(body) = ty.kind(self.cx) {
                    Some(body)
                } else {
                    None
                }
            }
            Part::Attr(attr) => match attr.kind(self.cx) {
                crate::AttrKind::Opaque { body, ty: None } => Some(body),
                _ => None,
            },
        };
        let after = |open| body?.text().strip_prefix(dialect)?.strip_prefix(open)?.strip_prefix(mnemonic);
        let Some(body) = body else { return false };
        let length = body.text().len();
        let range = match (after('.'), after('<').and_then(|rest| rest.strip_suffix('>'))) {
            (Some(rest), _) if rest.starts_with('<') => length - rest.len()..length,
            (_, Some(rest)) if is_one_item(rest) => length - 1 - rest.trim_start().len()..length - 1,
            _ => return false,
        };
        self.aliased_or(part, |p| p.opaque_part(body, range));
        true
    }

    pub(super) fn stripped(&mut self, name: ParametricName, part: Part) {
        self.aliased_or(part, |p| {
            let start = p.out.len();
            (name.def().print)(p, part);
            if p.out.len() == start {
                p.spell(part);
            }
        });
    }

    pub(super) fn spell_type(&mut self, ty: Type) {
        match ty.kind(self.cx) {
            TypeKind::Integer { width, signedness } => {
                self.write(match signedness {
                    Signedness::Signless => "i",
                    Signedness::Signed => "si",
                    Signedness::Unsigned => "ui",
                });
                self.integer(width);
            }
            TypeKind::Index => self.write("index"),
            TypeKind::None => self.write("none"),
            TypeKind::Float(kind) => self.write(kind.spelling()),
            TypeKind::Complex(element) => self.bracketed("complex<", |p| p.ty(element)),
            TypeKind::Tuple(fields) => self.bracketed("tuple<", |p| p.types(fields.iter().copied())),
            TypeKind::Function { inputs, results } => {
                self.function_type(inputs.iter().copied(), results.iter().copied())
            }
            TypeKind::Vector { shape, scalable, element } => self.bracketed("vector<", |p| {
                for (&size, &scalable) in shape.iter().zip(scalable).take(p.room) {
                    if scalable { write!(p, "[{size}]x") } else { p.dimensions(&[size]) }
                }
                p.ty(element);
            }),
            TypeKind::Tensor { shape, element, encoding } => self.bracketed("tensor<", |p| {
                p.shaped(shape, element);
                p.after_comma(encoding, Self::attribute);
            }),
            TypeKind::MemRef { shape, element, layout, memory_space } => self.bracketed("memref<", |p| {
                p.shaped(shape, element);
                p.after_comma(layout, Self::attribute);
                p.after_comma(memory_space, Self::attribute_without_default_type);
            }),
            TypeKind::Dialect { name, .. } => self.declared("!", name, Part::Type(ty)),
            TypeKind::Opaque(body) => {
                self.write("!");
                self.opaque(body, 0);
            }
        }
    }

    /// `opening`, what `inside` writes, and `>`.
    pub(super) fn bracketed(&mut self, opening: &str, inside: impl FnOnce(&mut Self)) {
        self.write(opening);
        inside(self);
        self.write(">");
    }

    fn shaped(&mut self, shape: Option<&[i64]>, element: Type) {
        match shape {
            Some(shape) => self.dimensions(shape),
            None => self.write("*x"),
        }
        self.ty(element);
    }

    fn after_comma(&mut self, attr: Option<Attr>, print: fn(&mut Self, Attr)) {
        if let Some(attr) = attr {
            self.write(", ");
            print(self, attr);
        }
    }

    /// `!dialect.mnemonic<...>`, or `!dialect<mnemonic ...>` if the hook writes no brackets.
    pub(super) fn declared(&mut self, sigil: &str, name: ParametricName, part: Part) {
        [sigil, name.dialect().as_str(), "."].into_iter().for_each(|text| self.write(text));
        let body = self.out.len();
        self.write(name.mnemonic());
        let after_mnemonic = self.out.len();
        (name.def().print)(self, part);
        if self.out.get(after_mnemonic) != Some(&b'<') && !follows_a_dot(&self.out[body..]) {
            self.out[body - 1] = b'<';
            self.write(">");
        }
    }

    /// The text of `body` from byte `written` on, with what it mentions as that is called in this output.
    pub(super) fn opaque(&mut self, body: &'a Opaque, start: usize) {
        self.opaque_part(body, start..body.text().len());
    }

    /// A part of the text that holds all its mentions.
    pub(super) fn opaque_part(&mut self, body: &'a Opaque, range: std::ops::Range<usize>) {
        let (whole, mut written) = (&body.text()[..range.end], range.start);
        let is_kept = !self.aliases.is_surveying();
        for mention in &body.mentions {
            if is_kept {
                self.write(&whole[written..mention.start]);
            }
            let text = &whole[mention.start..mention.end];
            if text.starts_with(['#', '!']) {
                self.mention(text, mention.part)
            } else {
                self.part(mention.part)
            }
            written = mention.end;
        }
        if is_kept {
            self.write(&whole[written..]);
        }
    }
}

/// Whether `text` is one pair of brackets, one symbol, or one word after a space.
fn is_one_item(text: &str) -> bool {
    let mut open = 0;
    let closes = |byte| {
        open += i64::from(matches!(byte, b'[' | b'{' | b'(')) - i64::from(matches!(byte, b']' | b'}' | b')'));
        open == 0
    };
    match text.strip_prefix(['@', ' ']) {
        Some(word) => crate::text::characters::is_bare_identifier(word.as_bytes()),
        None => text.len() > 1 && text.bytes().position(closes) == Some(text.len() - 1),
    }
}

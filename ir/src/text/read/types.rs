//! The builtin types. What MLIR would refuse to build, such as `complex<index>`, is refused here.

use super::errors::{shortened, suggestion};
use super::{Mark, Parser, Types};
use crate::text::characters::{is_digit, is_letter, is_word};
use crate::{Attr, AttrKind, FloatKind, Part, Result, Signedness, Type, TypeKind};

const MAX_WIDTH: u32 = (1 << 24) - 1;

/// Reads what is between a type's angle brackets.
type Inside = fn(&mut Parser<'_>) -> Result<Type>;

const COMPOUND: [(&str, Inside); 5] = [
    ("tuple", |p| Ok(Type::tuple(p.cx, &p.types()?))),
    ("memref", |p| p.memref()),
    ("tensor", |p| p.tensor()),
    ("vector", |p| p.vector()),
    ("complex", |p| Ok(Type::complex(p.cx, p.element_type("complex")?))),
];

/// The signedness and the digits of a word such as `ui8`.
fn integer_spelling(word: &str) -> Option<(Signedness, &str)> {
    let (signedness, digits) = match word.as_bytes() {
        [b'i', ..] => (Signedness::Signless, &word[1..]),
        [b's', b'i', ..] => (Signedness::Signed, &word[2..]),
        [b'u', b'i', ..] => (Signedness::Unsigned, &word[2..]),
        _ => return None,
    };
    (!digits.is_empty() && digits.bytes().all(is_digit)).then_some((signedness, digits))
}

#[inline]
fn constant_type(word: &[u8]) -> Option<Type> {
    Some(match word {
        b"i1" => Type::I1,
        b"i8" => Type::I8,
        b"i16" => Type::I16,
        b"i32" => Type::I32,
        b"i64" => Type::I64,
        b"f32" => Type::F32,
        b"f64" => Type::F64,
        b"index" => Type::INDEX,
        b"none" => Type::NONE,
        _ => return None,
    })
}

pub(super) fn type_keywords() -> impl Iterator<Item = &'static str> {
    COMPOUND.iter().map(|&(name, _)| name).chain(["index", "none"])
}

pub(super) fn starts_builtin_type(word: &str) -> bool {
    constant_type(word.as_bytes()).is_some()
        || COMPOUND.iter().any(|&(name, _)| name == word)
        || integer_spelling(word).is_some()
        || FloatKind::from_spelling(word).is_some()
}

pub(super) fn as_type(part: Part) -> Type {
    part.as_type().expect("only a type is spelled like one")
}

impl<'a> Parser<'a> {
    /// Whether a type is next.
    pub fn peek_type(&self) -> bool {
        matches!(self.byte(), b'(' | b'!') || self.peek_keyword().is_some_and(starts_builtin_type)
    }

    /// A type.
    #[inline]
    #[doc(alias = "parseType")]
    pub fn ty(&mut self) -> Result<Type> {
        let end = self.run_end(self.at, is_word);
        match constant_type(&self.text[self.at..end]) {
            Some(ty) => {
                self.advance_to(end);
                Ok(ty)
            }
            None => self.other_type(end),
        }
    }

    fn other_type(&mut self, word_end: usize) -> Result<Type> {
        let part = match self.byte() {
            b'!' => self.dialect_symbol(None)?,
            b'(' => self.remembering(Self::function_type_end, |p| p.new_function_type().map(Part::Type))?,
            byte if is_letter(byte) => return self.named_type(self.slice(self.at, word_end)),
            _ => return Err(self.expected("a type")),
        };
        Ok(as_type(part))
    }

    fn named_type(&mut self, word: &'a str) -> Result<Type> {
        let end = self.at + word.len();
        if let Some(&(_, inside)) = COMPOUND.iter().find(|&&(name, _)| name == word) {
            let read = |p: &mut Self| {
                p.advance_to(end);
                p.expect("<")?;
                let ty = inside(p)?;
                p.expect(">")?;
                Ok(Part::Type(ty))
            };
            return self.remembering(|p| p.brackets_end(end), read).map(as_type);
        }
        let kind = if let Some((signedness, digits)) = integer_spelling(word) {
            let width = digits.parse().ok().filter(|&width| width <= MAX_WIDTH);
            let too_wide =
                || self.error(format!("this integer type is wider than the limit of {MAX_WIDTH} bits"));
            TypeKind::Integer { width: width.ok_or_else(too_wide)?, signedness }
        } else if let Some(kind) = FloatKind::from_spelling(word) {
            TypeKind::Float(kind)
        } else {
            let message =
                format!("expected a type, found `{}`{}", shortened(word), suggestion(word, type_keywords()));
            return Err(self.unknown(self.mark(), message));
        };
        self.advance_to(end);
        Ok(Type::new(self.cx, kind))
    }

    /// Types with commas between them; none if no type is next.
    pub fn types(&mut self) -> Result<Types> {
        let mut types = Types::new();
        if self.peek_type() {
            self.comma_separated(|p| p.ty().map(|ty| types.push(ty)))?;
        }
        Ok(types)
    }

    /// `(inputs) -> results`.
    pub fn function_type(&mut self) -> Result<(&'a [Type], &'a [Type])> {
        let (mark, ty) = (self.mark(), self.ty()?);
        ty.as_function(self.cx).ok_or_else(|| {
            let found = ty.display(self.cx);
            self.error_at(mark, format!("expected a function type such as `(i32) -> i32`, found `{found}`"))
        })
    }

    /// `-> type` or `-> (types)`; none if no arrow is next.
    pub fn arrow_types(&mut self) -> Result<Types> {
        if self.eat("->") { self.result_types() } else { Ok(Types::new()) }
    }

    fn result_types(&mut self) -> Result<Types> {
        if self.peek("(") { self.parenthesized_types() } else { Ok(Types::from_slice(&[self.ty()?])) }
    }

    fn parenthesized_types(&mut self) -> Result<Types> {
        let mut types = Types::new();
        self.delimited("(", ")", |p| p.ty().map(|ty| types.push(ty)))?;
        Ok(types)
    }

    fn new_function_type(&mut self) -> Result<Type> {
        let inputs = self.parenthesized_types()?;
        self.expect("->")?;
        Ok(Type::function(self.cx, &inputs, &self.result_types()?))
    }

    /// A guess at where a function type ends, if it is spaced as MLIR spaces it.
    fn function_type_end(&self) -> Option<usize> {
        let inputs_end = self.brackets_end(self.at)?;
        let results =
            matches!(self.text[inputs_end..], [b' ', b'-', b'>', b' ', _, ..]).then_some(inputs_end + 4)?;
        let word_end = if self.byte_at(results) == b'(' { results } else { self.name_end(results) };
        if word_end == results || self.byte_at(word_end) == b'<' {
            self.brackets_end(word_end)
        } else {
            Some(word_end)
        }
    }

    /// `4x?x`, up to the element type. It may be empty.
    #[doc(alias = "parseDimensionList")]
    pub fn dimensions(&mut self) -> Result<Vec<i64>> {
        let mut shape = Vec::new();
        while is_digit(self.byte()) || self.byte() == b'?' {
            shape.push(if self.eat("?") { Type::DYNAMIC } else { self.dimension()? });
            self.times()?;
        }
        Ok(shape)
    }

    /// `4x?`, where no element type follows.
    pub fn dimensions_alone(&mut self) -> Result<Vec<i64>> {
        let mut shape = Vec::new();
        loop {
            shape.push(if self.eat("?") { Type::DYNAMIC } else { self.dimension()? });
            if self.byte() != b'x' || !matches!(self.byte_at(self.at + 1), b'0'..=b'9' | b'?') {
                return Ok(shape);
            }
            self.times()?;
        }
    }

    /// Digits only: in `0x4xf32` there is no hexadecimal number.
    fn dimension(&mut self) -> Result<i64> {
        let end = self.run_end(self.at, is_digit);
        let size = self.slice(self.at, end).parse().map_err(|_| self.expected("a dimension below 2^63"))?;
        self.advance_to(end);
        Ok(size)
    }

    fn times(&mut self) -> Result {
        if self.byte() != b'x' {
            return Err(self.expected("`x`"));
        }
        self.advance_to(self.at + 1);
        Ok(())
    }

    fn shape(&mut self) -> Result<Option<Vec<i64>>> {
        if self.eat("*") { self.times().map(|()| None) } else { self.dimensions().map(Some) }
    }

    fn element_type(&mut self, container: &str) -> Result<Type> {
        let (mark, element) = (self.mark(), self.ty()?);
        let allowed = match element.kind(self.cx) {
            TypeKind::Integer { .. } | TypeKind::Float(_) => true,
            TypeKind::Index | TypeKind::Dialect { .. } | TypeKind::Opaque(_) => container != "complex",
            TypeKind::Complex(_) | TypeKind::Vector { .. } => matches!(container, "tensor" | "memref"),
            TypeKind::MemRef { .. } => container == "memref",
            _ => false,
        };
        if allowed {
            return Ok(element);
        }
        Err(self.error_at(
            mark,
            format!("`{}` cannot be the element type of a {container}", element.display(self.cx)),
        ))
    }

    fn vector(&mut self) -> Result<Type> {
        let (mut shape, mut scalable) = (Vec::new(), Vec::new());
        while is_digit(self.byte()) || matches!(self.byte(), b'[' | b'?') {
            let (mark, bracketed) = (self.mark(), self.eat("["));
            let size = if self.peek("?") { 0 } else { self.dimension()? };
            if size == 0 {
                return Err(self.error_at(mark, "the dimensions of a vector must be static and positive"));
            }
            if bracketed {
                self.expect("]")?;
            }
            shape.push(size);
            scalable.push(bracketed);
            self.times()?;
        }
        let element = self.element_type("vector")?;
        Ok(Type::new(self.cx, TypeKind::Vector { shape: &shape, scalable: &scalable, element }))
    }

    fn trailing_attribute(&mut self) -> Result<Option<(Mark, Attr)>> {
        if self.eat(",") { Ok(Some((self.mark(), self.attribute()?))) } else { Ok(None) }
    }

    fn tensor(&mut self) -> Result<Type> {
        let (shape, element) = (self.shape()?, self.element_type("tensor")?);
        let encoding = match self.trailing_attribute()? {
            Some((mark, _)) if shape.is_none() => {
                return Err(self.error_at(mark, "an unranked tensor cannot have an encoding"));
            }
            encoding => encoding.map(|(_, attr)| attr),
        };
        Ok(Type::new(self.cx, TypeKind::Tensor { shape: shape.as_deref(), element, encoding }))
    }

    fn memref(&mut self) -> Result<Type> {
        let (cx, shape, element) = (self.cx, self.shape()?, self.element_type("memref")?);
        let is_layout =
            |attr: Attr| matches!(attr.kind(cx), AttrKind::AffineMap(_) | AttrKind::Strided { .. });
        let (layout, space) = match (self.trailing_attribute()?, self.trailing_attribute()?) {
            (Some(only), None) if !is_layout(only.1) => (None, Some(only)),
            both => both,
        };
        let layout =
            layout.map(|(mark, attr)| self.layout(mark, attr, shape.as_deref())).transpose()?.flatten();
        let memory_space = space.map(|(mark, attr)| self.memory_space(mark, attr)).transpose()?.flatten();
        Ok(Type::new(cx, TypeKind::MemRef { shape: shape.as_deref(), element, layout, memory_space }))
    }

    /// The layout to store, which is none for the identity.
    fn layout(&self, mark: Mark, attr: Attr, shape: Option<&[i64]>) -> Result<Option<Attr>> {
        let rank = shape.ok_or_else(|| self.error_at(mark, "an unranked memref cannot have a layout"))?.len();
        let (dimensions, identity) = match attr.kind(self.cx) {
            AttrKind::AffineMap(map) => (map.dimensions(), map.is_identity()),
            AttrKind::Strided { strides, .. } => (strides.len(), false),
            AttrKind::Dialect { .. } | AttrKind::Opaque { .. } => (rank, false),
            _ => return Err(self.error_at(mark, "expected a layout, which comes before the memory space")),
        };
        if dimensions != rank {
            let message = format!("this layout has {dimensions} dimensions, but the memref has {rank}");
            return Err(self.error_at(mark, message));
        }
        Ok((!identity).then_some(attr))
    }

    /// The memory space to store, which is none for zero.
    fn memory_space(&self, mark: Mark, attr: Attr) -> Result<Option<Attr>> {
        use AttrKind::{Dialect, Dictionary, Integer, Opaque, String};
        match attr.kind(self.cx) {
            Integer { value, .. } => Ok((value != 0).then_some(attr)),
            String { .. } | Dictionary(_) | Dialect { .. } | Opaque { .. } => Ok(Some(attr)),
            _ => Err(self.error_at(
                mark,
                "a memory space is an integer, a string, a dictionary or a dialect's attribute",
            )),
        }
    }
}

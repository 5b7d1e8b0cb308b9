//! Dense arrays, and dense and sparse elements. Memory is proportional to the text, whatever the shape.
//!
//! Elements are written before their type, so they are skipped once and then read straight into bytes.

use super::errors::shortened;
use super::{Mark, Parser};
use crate::attributes::elements::{ElementLayout, element_count};
use crate::text::characters::from_hex;
use crate::{Attr, AttrKind, Result, Type};

/// Elements as they were written.
struct Written {
    mark: Mark,
    /// The lengths of the nested lists. A splat or a hexadecimal string has none.
    shape: Vec<i64>,
    values: Values,
}

enum Values {
    Numbers(Vec<u8>),
    Hexadecimal(ElementLayout, Vec<u8>),
    Strings(Vec<Attr>),
}

impl<'a> Parser<'a> {
    /// Counts an element against the limit if it may take far more room than its text.
    fn charge(&mut self, layout: ElementLayout) -> Result {
        let limit = self.options.max_wide_element_bytes;
        if layout.width > 128 {
            self.require_order()?;
            self.wide_element_bytes += layout.scalar_bytes();
            if self.wide_element_bytes > limit {
                return Err(self.over_limit(
                    self.mark(),
                    "wide elements take more bytes",
                    limit,
                    "max-wide-element-bytes",
                ));
            }
        }
        Ok(())
    }

    pub(super) fn dense_array(&mut self) -> Result<Attr> {
        self.expect("<")?;
        let (mark, element) = (self.mark(), self.ty()?);
        let layout = ElementLayout::of(self.cx, element)
            .filter(|layout| !layout.complex && element != Type::INDEX && layout.width != 0)
            .filter(|layout| layout.width == 1 || layout.width % 8 == 0)
            .ok_or_else(|| {
                self.error_at(mark, "a dense array holds `i1`, or integers or floats of whole bytes")
            })?;
        let (is_float, mut values) = (element.as_float(self.cx).is_some(), Vec::new());
        let mut words = vec![[0; 8]; layout.width.div_ceil(64) as usize];
        if self.eat(":") {
            self.comma_separated(|p| {
                p.charge(layout)?;
                let value = p.scalar(element)?;
                if is_float { value } else { value.wrap_signed(layout.width) }
                    .write_le_bytes(words.as_flattened_mut());
                values.extend(words.iter().copied().map(i64::from_le_bytes));
                Ok(())
            })?;
        }
        self.expect(">")?;
        Ok(Attr::dense_array(self.cx, element, &values))
    }

    /// The `known` type or the one after a colon, with its shape and its element type.
    pub(super) fn elements_type(&mut self, known: Option<Type>) -> Result<(Type, &'a [i64], Type)> {
        if known.is_none() {
            self.expect(":")?;
        }
        let (mark, ty) = (self.mark(), known.map_or_else(|| self.ty(), Ok)?);
        match ty.shape(self.cx).zip(ty.element(self.cx)) {
            Some((shape, element)) if !shape.contains(&Type::DYNAMIC) => Ok((ty, shape, element)),
            _ => Err(self.error_at(
                mark,
                format!("elements need a type with a static shape, not `{}`", ty.display(self.cx)),
            )),
        }
    }

    /// Reads the type after `<...>`, and then lets `inside` read what is between the brackets.
    fn typed_elements(
        &mut self,
        known: Option<Type>,
        inside: impl FnOnce(&mut Self, Type, &'a [i64], Type) -> Result<Attr>,
    ) -> Result<Attr> {
        self.expect("<")?;
        let start = self.at;
        while !self.eat(">") {
            let next =
                memchr::memchr3(b'>', b'"', b'/', &self.text[self.at..]).map(|length| self.at + length);
            match next.map(|offset| (offset, self.text[offset])) {
                Some((offset, b'"')) => self.advance_to(self.string_end(offset)?),
                Some((offset, _)) if offset > self.at => self.advance_to(offset),
                Some(_) => return Err(self.expected("`>`")),
                None => {
                    return Err(
                        self.error_at(Mark(start), "these elements are not closed before the end of file")
                    );
                }
            }
        }
        let (ty, shape, element) = self.elements_type(known)?;
        let end = self.last_end;
        self.advance_to(start);
        let attr = inside(self, ty, shape, element)?;
        self.expect(">")?;
        self.advance_to(end);
        Ok(attr)
    }

    pub(super) fn dense_elements(&mut self, known: Option<Type>) -> Result<Attr> {
        self.typed_elements(known, |p, ty, shape, element| {
            if p.peek(">") && element_count(shape) == 0 {
                return Ok(Attr::dense(p.cx, ty, &[]));
            }
            let written = p.written_elements(element)?;
            p.fit(written, ty, shape)
        })
    }

    pub(super) fn sparse_elements(&mut self, known: Option<Type>) -> Result<Attr> {
        self.typed_elements(known, |p, ty, shape, element| {
            let (cx, rank) = (p.cx, shape.len() as i64);
            let tensor = |shape: &[i64], element| Type::tensor(cx, shape, element);
            if p.peek(">") {
                let indices = Attr::dense(cx, tensor(&[0, rank], Type::I64), &[]);
                let values = Attr::dense(cx, tensor(&[0], element), &[]);
                return Ok(Attr::new(cx, AttrKind::SparseElements { ty, indices, values }));
            }
            let written = p.written_elements(Type::I64)?;
            let (mark, count) = (written.mark, written.shape.first().copied().unwrap_or(1));
            let flat = rank == 1 && written.shape.len() == 1;
            let index_shape = &[count, rank][..if flat { 1 } else { 2 }];
            let indices = p.fit(written, tensor(index_shape, Type::I64), index_shape)?;
            let mut sizes = shape.iter().cycle();
            let inside = |index: Attr| {
                index.as_i64(cx).zip(sizes.next()).is_some_and(|(at, &size)| (0..size).contains(&at))
            };
            if !indices.elements(cx).into_iter().flatten().all(inside) {
                return Err(p.error_at(mark, format!("an index lies outside `{}`", ty.display(cx))));
            }
            p.expect(",")?;
            let written = p.written_elements(element)?;
            let values = p.fit(written, tensor(&[count], element), &[count])?;
            Ok(Attr::new(cx, AttrKind::SparseElements { ty, indices, values }))
        })
    }

    fn written_elements(&mut self, element: Type) -> Result<Written> {
        let mark = self.mark();
        let Some(layout) = ElementLayout::of(self.cx, element) else {
            let mut strings = Vec::new();
            let shape = self.nested_lists(|p| p.string().map(|string| strings.push(string)))?;
            return Ok(Written { mark, shape, values: Values::Strings(strings) });
        };
        if self.peek("\"") {
            return Ok(Written {
                mark,
                shape: Vec::new(),
                values: Values::Hexadecimal(layout, self.hex_string()?),
            });
        }
        let mut data = Vec::new();
        let mut scalar = |p: &mut Self| {
            p.charge(layout)?;
            p.scalar(layout.scalar).map(|value| layout.push(&mut data, &value))
        };
        let shape = self.nested_lists(|p| {
            if !layout.complex {
                return scalar(p);
            }
            p.expect("(")?;
            scalar(p)?;
            p.expect(",")?;
            scalar(p)?;
            p.expect(")")
        })?;
        Ok(Written { mark, shape, values: Values::Numbers(data) })
    }

    /// The bytes of `"0x..."`.
    pub(super) fn hex_string(&mut self) -> Result<Vec<u8>> {
        let (mark, text) = (self.mark(), self.string_bytes()?);
        let bytes = text.strip_prefix(b"0x").and_then(from_hex);
        bytes.ok_or_else(|| {
            self.error_at(mark, "expected `0x` and pairs of hexadecimal digits in this string")
        })
    }

    /// Reads `[[a, b], [c, d]]` to any depth without recursion, and returns its shape.
    fn nested_lists(&mut self, mut element: impl FnMut(&mut Self) -> Result) -> Result<Vec<i64>> {
        const RAGGED: &str = "the lists of these elements differ in length or depth";
        let (mut open, mut shape) = (Vec::<i64>::new(), None::<Vec<i64>>);
        loop {
            let before = open.len();
            while self.eat("[") {
                open.push(0);
            }
            let shape = shape.get_or_insert_with(|| vec![Type::DYNAMIC; open.len()]);
            if shape.len() != open.len() {
                return Err(self.error(RAGGED));
            }
            let mut items = i64::from(open.len() == before || !self.peek("]"));
            if items != 0 {
                element(self)?;
            }
            loop {
                let Some(length) = open.last_mut() else { return Ok(std::mem::take(shape)) };
                *length += std::mem::replace(&mut items, 1);
                if self.eat(",") {
                    break;
                }
                let (mark, length) = (self.mark(), *length);
                if !self.eat("]") {
                    return Err(self.missing(&[",", "]"]));
                }
                open.pop();
                if ![Type::DYNAMIC, length].contains(&std::mem::replace(&mut shape[open.len()], length)) {
                    return Err(self.error_at(mark, RAGGED));
                }
            }
        }
    }

    /// The `written` elements as a `ty`, which has this `shape`.
    fn fit(&self, written: Written, ty: Type, shape: &[i64]) -> Result<Attr> {
        let mismatch = |what: String| {
            self.error_at(written.mark, format!("{what} cannot be the elements of `{}`", ty.display(self.cx)))
        };
        if !written.shape.is_empty() && written.shape != shape {
            return Err(mismatch(format!("lists of shape {}", shortened(&format!("{:?}", written.shape)))));
        }
        let data = match written.values {
            Values::Strings(values) => {
                return Ok(Attr::new(self.cx, AttrKind::DenseStrings { ty, values: &values }));
            }
            Values::Numbers(data) => data,
            Values::Hexadecimal(layout, bytes) => {
                let length = bytes.len();
                unpack(layout, bytes, element_count(shape))
                    .ok_or_else(|| mismatch(format!("{length} bytes")))?
            }
        };
        Ok(Attr::new(self.cx, AttrKind::DenseElements { ty, data: &data }))
    }
}

/// The stored form of the bytes of a hexadecimal string, if they are one element or `count`.
fn unpack(layout: ElementLayout, mut bytes: Vec<u8>, count: usize) -> Option<Vec<u8>> {
    if layout.packs_bits() {
        let count = if matches!(bytes[..], [0 | 0xFF]) { 1 } else { count };
        let bit = |position: usize| bytes[position / 8] >> (position % 8) & 1;
        return (bytes.len() == count.div_ceil(8)).then(|| (0..count).map(bit).collect());
    }
    let (size, step) = (layout.element_bytes(), layout.scalar_bytes());
    bytes.iter_mut().skip(step - 1).step_by(step).for_each(|last| *last &= layout.last_byte_mask());
    (bytes.len() == size || Some(bytes.len()) == size.checked_mul(count)).then_some(bytes)
}

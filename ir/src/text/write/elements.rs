//! Dense arrays, and dense and sparse elements.

use super::Printer;
use crate::attributes::elements::{ElementLayout, element_count};
use crate::text::characters::hex_digits;
use crate::{Attr, AttrKind, Int, Signedness, Type, TypeKind};

/// More numbers than this are written as one hexadecimal string.
const LISTED: usize = 100;

impl Printer<'_> {
    /// The scalar of type `ty` whose bits are the low ones of `bits`.
    fn scalar(&mut self, ty: Type, bits: &Int) {
        match ty.kind(self.cx) {
            TypeKind::Float(kind) => self.float(ty, bits.wrap_unsigned(kind.width()).to().unwrap_or(0)),
            TypeKind::Integer { width: 1, .. } => self.boolean(*bits != 0),
            TypeKind::Integer { width, signedness: Signedness::Unsigned } => {
                self.integer(bits.wrap_unsigned(width))
            }
            TypeKind::Integer { width, .. } => self.integer(bits.wrap_signed(width)),
            _ => self.integer(bits.wrap_signed(Type::INDEX_WIDTH)),
        }
    }

    pub(super) fn dense_array(&mut self, element: Type, values: &[i64]) {
        self.ty(element);
        if values.is_empty() || self.aliases.is_surveying() {
            return;
        }
        self.write(": ");
        let words = ElementLayout::of(self.cx, element).map_or(1, |layout| layout.width.div_ceil(64).max(1));
        self.comma_separated(values.chunks(words as usize), |p, words| match *words {
            [only] => p.scalar(element, &only.into()),
            _ => p.scalar(
                element,
                &Int::from_le_bytes(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>()),
            ),
        });
    }

    /// Whether `attr` has more elements than are to be written, and they are not all the same.
    pub(super) fn is_elided(&self, attr: Attr) -> bool {
        let (cx, Some(limit)) = (self.cx, self.element_limit) else { return false };
        let is_splat = match attr.kind(cx) {
            AttrKind::DenseElements { ty, data } => {
                let layout = ty.element(cx).and_then(|element| ElementLayout::of(cx, element));
                layout.is_none_or(|layout| data.len() <= layout.element_bytes())
            }
            AttrKind::DenseStrings { values, .. } => values.len() <= 1,
            AttrKind::SparseElements { .. } => false,
            _ => return false,
        };
        let shape = attr.ty(cx).and_then(|ty| ty.shape(cx)).unwrap_or_default();
        !is_splat && element_count(shape) as u64 > limit
    }

    /// What is between the brackets of `dense<...>`.
    pub(super) fn dense(&mut self, attr: Attr) {
        self.dense_as(attr, false);
    }

    /// What is between the brackets of `sparse<...>`.
    pub(super) fn sparse(&mut self, indices: Attr, values: Attr) {
        if values.elements(self.cx).is_some_and(|values| values.len() != 0) {
            self.dense_as(indices, true);
            self.write(", ");
            self.dense(values);
        }
    }

    /// The shape of `indices` is read from their lists, so several never become a splat or a string.
    fn dense_as(&mut self, attr: Attr, indices: bool) {
        let cx = self.cx;
        let shape = attr.ty(cx).and_then(|ty| ty.shape(cx)).unwrap_or_default();
        let listed =
            |held: usize| if held == 1 && !(indices && shape.first() > Some(&1)) { &[] } else { shape };
        match attr.kind(cx) {
            AttrKind::DenseStrings { values, .. } if !values.is_empty() => {
                self.nested_lists(listed(values.len()), |p, position| {
                    p.quoted(values[position % values.len()].as_bytes(cx).unwrap_or_default());
                });
            }
            _ if self.aliases.is_surveying() => {}
            AttrKind::DenseElements { ty, data } => {
                let Some(layout) = ty.element(cx).and_then(|element| ElementLayout::of(cx, element)) else {
                    return;
                };
                let size = layout.element_bytes();
                match data.len() / size {
                    0 if indices => self.write("0"),
                    0 => {}
                    held if held > LISTED && !indices => self.hex_elements(layout, data),
                    held => self.nested_lists(listed(held), |p, position| {
                        p.element(layout, &data[position % held * size..][..size])
                    }),
                }
            }
            _ => {}
        }
    }

    fn element(&mut self, layout: ElementLayout, bytes: &[u8]) {
        let (real, imaginary) = bytes.split_at(layout.scalar_bytes());
        if !layout.complex {
            return self.scalar(layout.scalar, &Int::from_le_bytes(real));
        }
        for (before, part) in [("(", real), (",", imaginary)] {
            self.write(before);
            self.scalar(layout.scalar, &Int::from_le_bytes(part));
        }
        self.write(")");
    }

    /// `[[a, b], [c, d]]`, to any depth without recursion.
    fn nested_lists(&mut self, shape: &[i64], mut element: impl FnMut(&mut Self, usize)) {
        let (mut counters, mut closed) = (vec![0; shape.len()], shape.len());
        self.comma_separated(0..element_count(shape), |p, position| {
            p.out.resize(p.out.len() + closed, b'[');
            element(p, position);
            let wraps = |(counter, &size): (&mut i64, &i64)| {
                *counter = (*counter + 1) % size;
                (*counter == 0).then_some(())
            };
            closed = counters.iter_mut().zip(shape).rev().map_while(wraps).count();
            p.out.resize(p.out.len() + closed, b']');
        });
    }

    fn hex_elements(&mut self, layout: ElementLayout, data: &[u8]) {
        if !layout.packs_bits() {
            return self.hex_string(data);
        }
        let pack = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit);
        self.hex_string(&data.chunks(8).take(self.room).map(pack).collect::<Vec<_>>());
    }

    pub(super) fn hex_string(&mut self, bytes: &[u8]) {
        self.write("\"0x");
        self.out.extend(bytes[..bytes.len().min(self.room)].iter().flat_map(|&byte| hex_digits(byte)));
        self.write("\"");
    }
}

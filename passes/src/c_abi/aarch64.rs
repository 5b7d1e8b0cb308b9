//! AAPCS64. Up to four floats or vectors of one kind go in vector registers, anything else of up to 16 bytes in
//! integer registers, and the rest by address. LLVM itself deals with running out of registers.

use unbraid_dialects::llvm;
use unbraid_ir::{Context, DataLayout, Representation, Type};

use super::plan::{Convention, Parameter, Passing, Shape};

pub(super) struct Rules<'a> {
    pub(super) cx: &'a Context,
    pub(super) layout: &'a DataLayout,
}

impl Rules<'_> {
    /// The first member of a *homogeneous* aggregate, which goes in vector registers.
    fn homogeneous(&self, shape: &Shape) -> Option<Type> {
        let kind =
            |&(_, ty): &(u64, Type)| match (ty.representation(self.cx)?, self.layout.size(self.cx, ty)?) {
                (Representation::Float(_), size) => Some((size, false)),
                (Representation::Vector { .. }, size @ (8 | 16)) => Some((size, true)),
                _ => None,
            };
        let (first, count) = (shape.leaves.first()?, shape.leaves.len() as u64);
        let is_uniform = shape.leaves.iter().all(|leaf| kind(leaf) == kind(first));
        (is_uniform && count <= 4 && kind(first)?.0 * count == shape.size).then_some(first.1)
    }

    /// How an aggregate that is not homogeneous is passed, if `word` is the type of each eight bytes.
    fn in_words(&self, shape: &Shape, word: Type) -> Passing {
        Passing::Pieces(match shape.size {
            0 => Vec::new(),
            1..=8 => vec![word],
            9..=16 if shape.alignment == 16 => vec![Type::I128],
            9..=16 => vec![*llvm::Array::new(self.cx, 2, word)],
            _ => return Passing::Indirect,
        })
    }
}

impl Convention for Rules<'_> {
    fn result(&mut self, _: Type, shape: &Shape) -> Passing {
        match shape.size {
            _ if !shape.is_aggregate || self.homogeneous(shape).is_some() => Passing::Direct,
            size @ 1..8 => self.in_words(shape, Type::integer(self.cx, 8 * size as u32)),
            _ => self.in_words(shape, Type::I64),
        }
    }

    fn argument(&mut self, _: Parameter, shape: &Shape) -> Passing {
        let pointer = *llvm::Ptr::new(self.cx, 0);
        match self.homogeneous(shape) {
            _ if !shape.is_aggregate => Passing::Direct,
            Some(member) => Passing::Aligned(
                *llvm::Array::new(self.cx, shape.leaves.len() as u64, member),
                shape.alignment.max(8),
            ),
            None if shape.leaves.iter().all(|&(_, ty)| ty == pointer) => self.in_words(shape, pointer),
            None => self.in_words(shape, Type::I64),
        }
    }
}

//! System V on x86-64. A value of up to 16 bytes is cut into *eightbytes*, each for an integer or a vector
//! register. It goes on the stack as a whole unless there is a register for each.

use unbraid_ir::{Context, DataLayout, FloatKind, Representation, Type};

use super::plan::{BY_VALUE, Convention, Parameter, Passing, Shape};

pub(super) struct Registers<'a> {
    cx: &'a Context,
    layout: &'a DataLayout,
    integer: usize,
    vector: usize,
}

impl<'a> Registers<'a> {
    pub(super) fn new(cx: &'a Context, layout: &'a DataLayout) -> Self {
        Self { cx, layout, integer: 6, vector: 8 }
    }

    fn size(&self, ty: Type) -> u64 {
        self.layout.size(self.cx, ty).unwrap_or_default()
    }

    fn is_for_vector_register(&self, ty: Type) -> bool {
        matches!(ty.representation(self.cx), Some(Representation::Float(_) | Representation::Vector { .. }))
    }

    /// Whether a field asks for a vector register. A vector of up to four bytes counts as an integer.
    fn is_float_field(&self, ty: Type) -> bool {
        self.is_for_vector_register(ty) && (ty.as_float(self.cx).is_some() || self.size(ty) > 4)
    }

    /// The types that a value has in registers, unless it must be in memory.
    fn pieces(&self, shape: &Shape) -> Option<Vec<Type>> {
        let is_aligned = |&(offset, ty): &(u64, Type)| {
            self.layout.alignment(self.cx, ty).is_some_and(|it| offset % it == 0)
        };
        if shape.size > 16 || !shape.leaves.iter().all(is_aligned) {
            return None;
        }
        if let [(_, whole)] = shape.leaves[..]
            && self.size(whole) == 16
        {
            return Some(vec![whole]);
        }
        let mut pieces: Vec<Type> =
            [0, 8].into_iter().filter_map(|start| self.eightbyte(shape, start)).collect();
        // As fields of a struct, the second must start at offset 8.
        if let [low, high] = &mut pieces[..]
            && self.size(*low).next_multiple_of(self.layout.alignment(self.cx, *high)?) != 8
        {
            *low = if self.is_for_vector_register(*low) { Type::F64 } else { Type::I64 };
        }
        Some(pieces)
    }

    /// The type of the eight bytes from `start` on, unless they are all padding.
    fn eightbyte(&self, shape: &Shape, start: u64) -> Option<Type> {
        let within = shape.leaves.iter().filter(|(offset, _)| (start..start + 8).contains(offset));
        let types: Vec<Type> = within.map(|&(_, ty)| ty).collect();
        let (cx, first) = (self.cx, *types.first()?);
        let is_vector = matches!(first.representation(cx), Some(Representation::Vector { .. }));
        Some(match types[..] {
            [_] if is_vector && self.size(first) == 8 => Type::F64,
            [_] if first.as_float(cx).is_some() || self.size(first) == 8 => first,
            [_] if !is_vector => Type::integer(cx, 8 * self.size(first) as u32),
            _ if !types.iter().all(|&ty| self.is_float_field(ty)) => {
                Type::integer(cx, 8 * (shape.size - start).min(8) as u32)
            }
            [Type::F32, Type::F32] => Type::vector(cx, &[2], Type::F32),
            _ if types.contains(&Type::F32) => Type::vector(cx, &[4], Type::F16),
            _ => Type::vector(cx, &[types.len().next_power_of_two() as i64], first),
        })
    }

    /// Takes registers for all of `pieces`, or else for none.
    fn take(&mut self, pieces: &[Type]) -> bool {
        let (vector, integer): (Vec<Type>, Vec<Type>) =
            pieces.iter().partition(|&&ty| self.is_for_vector_register(ty));
        let words: u64 = integer.iter().map(|&ty| self.size(ty).div_ceil(8)).sum();
        let left = self.integer.checked_sub(words as usize).zip(self.vector.checked_sub(vector.len()));
        left.map(|left| (self.integer, self.vector) = left).is_some()
    }

    /// How a scalar or a vector is passed, if no struct's rule applies.
    fn scalar(&self, ty: Type, shape: &Shape) -> Option<Passing> {
        match ty.representation(self.cx)? {
            Representation::Bits(..32) => Some(Passing::Extended),
            Representation::Vector { .. } if shape.size <= 8 => None,
            _ => (!shape.is_aggregate).then_some(Passing::Direct),
        }
    }
}

impl Convention for Registers<'_> {
    fn result(&mut self, ty: Type, shape: &Shape) -> Passing {
        self.scalar(ty, shape).or_else(|| self.pieces(shape).map(Passing::Pieces)).unwrap_or_else(|| {
            self.integer -= 1;
            Passing::Indirect
        })
    }

    fn argument(&mut self, parameter: Parameter, shape: &Shape) -> Passing {
        // A `long double` is returned in a register, but never passed in one.
        let is_long_double = |ty: &Type| ty.as_float(self.cx) == Some(FloatKind::F80);
        let pieces = self
            .pieces(shape)
            .filter(|it| !it.iter().any(is_long_double) && parameter.get(self.cx, BY_VALUE).is_none());
        let in_registers = pieces.filter(|pieces| self.take(pieces));
        match (self.scalar(parameter.ty, shape), in_registers) {
            (Some(passing), _) => passing,
            (None, Some(pieces)) => Passing::Pieces(pieces),
            // With no register left, an integer lands on the stack just as a copy would.
            _ if self.integer == 0 && shape.size <= 8 => {
                Passing::Pieces(vec![Type::integer(self.cx, 8 * shape.size as u32)])
            }
            _ => Passing::OnStack(shape.alignment.max(8)),
        }
    }
}

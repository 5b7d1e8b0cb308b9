//! The scalars that a value is made of, where each lies in memory, and what a constant gives each.

use std::iter;

use unbraid_dialects::llvm;
use unbraid_ir::{Attr, AttrKind, Context, DataLayout, Int, Ir, Representation, Result, Type, Value};

/// The bits in an address, and in what else the machine holds in one register.
pub(crate) const WORD: u32 = 64;

/// The bits in a scalar.
pub(crate) fn width(cx: &Context, ty: Type) -> u32 {
    ty.integer_width(cx).or_else(|| Some(ty.as_float(cx)?.width())).unwrap_or(WORD)
}

/// Whether `ty` is `f16` or `bf16`, which are held as their bits and computed with as `f32`.
pub(crate) fn is_half(ty: Type) -> bool {
    ty == Type::F16 || ty == Type::BF16
}

/// Whether the machine has integers of this width.
pub(crate) fn is_machine_width(width: u32) -> bool {
    width >= 8 && width.is_power_of_two()
}

/// The element type and the length of a vector. Any other type is its own one lane.
pub(crate) fn lanes(cx: &Context, ty: Type) -> (Type, usize) {
    match ty.representation(cx) {
        Some(Representation::Vector { element, length }) => (element, length as usize),
        _ => (ty, 1),
    }
}

/// Each scalar and vector in a `ty`, in order, with its offset in bytes.
pub(crate) fn leaves<'a>(
    cx: &'a Context,
    layout: &'a DataLayout,
    ty: Type,
) -> impl Iterator<Item = (Type, u64)> + use<'a> {
    let mut open: Vec<Box<dyn Iterator<Item = (Type, u64)>>> = vec![Box::new(iter::once((ty, 0)))];
    iter::from_fn(move || {
        loop {
            let Some((ty, start)) = open.last_mut()?.next() else {
                open.pop();
                continue;
            };
            match ty.representation(cx) {
                Some(Representation::Struct { .. } | Representation::Array { .. })
                    if layout.size(cx, ty) == Some(0) => {}
                Some(Representation::Struct { fields, .. }) => {
                    let offsets = layout.field_offsets(cx, ty)?.into_iter().map(move |offset| start + offset);
                    open.push(Box::new(fields.into_iter().zip(offsets)));
                }
                Some(Representation::Array { element, length }) => {
                    let stride = layout.size(cx, element)?;
                    open.push(Box::new((0..length).map(move |index| (element, start + index * stride))));
                }
                _ => return Some((ty, start)),
            }
        }
    })
}

/// The bits of each scalar of a constant, in order. A lone number stands for any number of scalars.
pub(crate) fn constant_bits(cx: &Context, value: Attr) -> impl Iterator<Item = Result<Int>> + use<'_> {
    let is_number = matches!(value.kind(cx), AttrKind::Integer { .. } | AttrKind::Float { .. });
    let mut open: Vec<Box<dyn Iterator<Item = Attr>>> =
        vec![Box::new(iter::repeat_n(value, if is_number { usize::MAX } else { 1 }))];
    iter::from_fn(move || {
        loop {
            let Some(next) = open.last_mut()?.next() else {
                open.pop();
                continue;
            };
            open.push(match (next.kind(cx), next.as_bytes(cx), next.elements(cx)) {
                (AttrKind::Integer { value, .. }, ..) => return Some(Ok(value)),
                (AttrKind::Float { bits, .. }, ..) => return Some(Ok(bits.into())),
                (AttrKind::Array(items), ..) => Box::new(items.iter().copied()),
                (_, Some(bytes), _) => Box::new(bytes.iter().map(|&byte| Attr::integer(cx, Type::I8, byte))),
                (.., Some(elements)) => Box::new(elements),
                _ => {
                    return Some(Err(
                        format!("the constant {} is not made of numbers", next.display(cx)).into()
                    ));
                }
            });
        }
    })
}

/// The integer that `value` is, if a constant defines it.
pub(crate) fn known(ir: &Ir, value: Value) -> Option<i64> {
    value.defining_op(ir)?.cast::<llvm::Constant>(ir)?.value(ir).as_i64(ir)
}

/// An address as bytes from the base of `op`: a constant, and indices with the stride of each.
pub(crate) fn address_steps(
    ir: &Ir,
    layout: &DataLayout,
    op: llvm::GetElementPtr,
) -> Result<(i64, Vec<i64>)> {
    let (mut offset, mut strides, mut within) = (0_i64, Vec::new(), None);
    for &index in op.constant_indices(ir) {
        let whole = within.and_then(|ty: Type| ty.representation(ir));
        let is_field = matches!(whole, Some(Representation::Struct { .. }));
        let part = match whole {
            Some(Representation::Array { element, .. } | Representation::Vector { element, .. }) => {
                Some(element)
            }
            Some(fields) => fields.part(index as usize),
            None => Some(op.elem_type(ir)),
        };
        let part = part.ok_or("an index names no field")?;
        let stride = || layout.size(ir, part).map(u64::cast_signed).ok_or("its elements have no size");
        match within.filter(|_| is_field).and_then(|record| layout.field_offsets(ir, record)) {
            Some(offsets) => offset = offset.wrapping_add_unsigned(offsets[index as usize]),
            None if index == i64::from(llvm::GepIndex::DYNAMIC) => strides.push(stride()?),
            None => offset = offset.wrapping_add(index.wrapping_mul(stride()?)),
        }
        within = Some(part);
    }
    Ok((offset, strides))
}

//! A `memref.alloca` as a stack slot, which constant indices split by element.

use unbraid_ir::{Attr, Builder, DialectRegistry, Ir, Op, Result, Type, TypeKind, Use, Value};
use unbraid_transforms::memory::{Access, Parts, Sizes, SlotAccess, StackSlot};

use crate::memref::{Alloca, Load, Store};
use crate::{arith, ub};

pub(crate) fn register(registry: &mut DialectRegistry) {
    registry.attach::<Alloca>(StackSlot::new(contents, undefined).with_parts(&Elements));
    registry.attach::<Load>(SlotAccess::new(|ir, at, sizes| {
        Some(Access::Load { offset: offset(ir, at, 0, sizes)? })
    }));
    registry.attach::<Store>(SlotAccess::new(|ir, at, sizes| {
        Some(Access::Store { offset: offset(ir, at, 1, sizes)?, value: 0 })
    }));
}

fn contents(ir: &Ir, slot: Op) -> Option<(Type, u64)> {
    let ty = slot.result(ir).ty(ir);
    ty.element(ir).zip(ty.element_count(ir))
}

/// Fresh memory holds some value, which poison is not. So a number gets zero.
fn undefined(b: &mut Builder<'_>, ty: Type) -> Result<Value> {
    let scalar = ty.element_or_self(b);
    let zero = match scalar.kind(b) {
        TypeKind::Integer { .. } | TypeKind::Index => Some(Attr::integer(b, scalar, 0)),
        TypeKind::Float(_) => Some(Attr::float(b, scalar, 0.0)),
        _ => None,
    };
    let zero = match ty.kind(b) {
        TypeKind::Vector { .. } => zero.map(|zero| Attr::splat(b, ty, zero)),
        _ => zero,
    };
    match zero.and_then(|zero| arith::materialize(b, zero, ty)) {
        Some(value) => Ok(value),
        None => Ok(ub::Poison::build(b, ty)?.result(b)),
    }
}

/// Where the element is that the indices after the operand `memref` pick, if that is the one at `place`.
fn offset(ir: &Ir, place: Use, memref: usize, sizes: &mut Sizes) -> Option<i64> {
    let ty = place.op.operand(ir, memref).ty(ir);
    let TypeKind::MemRef { shape: Some(shape), element, layout: None, .. } = ty.kind(ir) else { return None };
    let mut position = (place.index == memref).then_some(0_i64)?;
    for (&extent, index) in shape.iter().zip(place.op.operands(ir).skip(memref + 1)) {
        let index = if extent == 1 { 0 } else { index.constant(ir)?.as_i64(ir)? };
        position =
            position.checked_mul(extent)?.checked_add(Some(index).filter(|it| (0..extent).contains(it))?)?;
    }
    if position == 0 {
        Some(0)
    } else {
        position.checked_mul(sizes.size(ir, element).filter(|&size| size != 0)?)
    }
}

#[derive(Debug)]
struct Elements;

impl Parts for Elements {
    fn allocate(&self, b: &mut Builder<'_>, slot: Op, _: u64, ty: Type) -> Result<Value> {
        let space = match slot.result(b).ty(b).kind(b) {
            TypeKind::MemRef { memory_space, .. } => memory_space,
            _ => None,
        };
        let scalar = Type::memref(b, &[], ty, space);
        Ok(Alloca::build(b, scalar, &[], &[])?.result(b))
    }

    fn load(&self, b: &mut Builder<'_>, address: Value, _: Type) -> Result<Value> {
        Ok(Load::build(b, address, &[])?.result(b))
    }

    fn store(&self, b: &mut Builder<'_>, value: Value, address: Value) -> Result {
        Store::build(b, value, address, &[]).map(drop)
    }
}

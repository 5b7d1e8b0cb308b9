//! Lifting a computation on scalar constants to vectors, tensors and poison.

use unbraid_ir::{Attr, AttrKind, Context, Ir, Op, Type};

use crate::ub::PoisonAttr;

pub(super) fn is_poison(cx: &Context, attr: Attr) -> bool {
    matches!(attr.kind(cx), AttrKind::Dialect { .. }) && attr == *PoisonAttr::new(cx)
}

#[inline]
fn is_scalar(cx: &Context, attr: Attr) -> bool {
    matches!(attr.kind(cx), AttrKind::Integer { .. } | AttrKind::Float { .. })
}

/// The scalar that `attr` is, or that all its elements are.
#[inline]
pub(super) fn uniform(cx: &Context, attr: Attr) -> Option<Attr> {
    if is_scalar(cx, attr) { Some(attr) } else { attr.as_splat(cx) }
}

/// The type of the elements of `ty`, or else `ty`.
#[inline]
pub(super) fn scalar_type(cx: &Context, ty: Type) -> Type {
    ty.element(cx).unwrap_or(ty)
}

/// The constant of type `ty` whose elements are all `scalar`, unless `ty` has no static shape.
#[inline]
pub(super) fn broadcast(cx: &Context, ty: Type, scalar: Attr) -> Option<Attr> {
    if scalar.ty(cx) == Some(ty) {
        return Some(scalar);
    }
    ty.shape(cx).filter(|shape| !shape.contains(&Type::DYNAMIC)).map(|_| Attr::splat(cx, ty, scalar))
}

/// The first `N` operands of `op`, if all are constants.
#[inline]
pub(super) fn constants<const N: usize>(ir: &Ir, op: Op) -> Option<[Attr; N]> {
    let mut found = [Attr::UNIT; N];
    for (index, slot) in found.iter_mut().enumerate() {
        *slot = op.operand(ir, index).constant(ir)?;
    }
    Some(found)
}

/// The first result of `op`, if its operands are constants or one is poison. `compute` gets one element
/// of each, and the type of the element to make. If it gives up on any element there is no result.
#[inline]
pub(super) fn evaluate<const N: usize>(
    ir: &Ir,
    op: Op,
    compute: impl Fn([Attr; N], Type) -> Option<Attr>,
) -> Option<Attr> {
    match constants(ir, op) {
        Some(inputs) => map(ir, inputs, op.result(ir).ty(ir), &compute),
        None => op.operands(ir).filter_map(|operand| operand.constant(ir)).find(|&attr| is_poison(ir, attr)),
    }
}

/// `compute` of each set of elements of `inputs`, as a constant of type `ty`.
pub(super) fn map<const N: usize>(
    cx: &Context,
    inputs: [Attr; N],
    ty: Type,
    compute: &dyn Fn([Attr; N], Type) -> Option<Attr>,
) -> Option<Attr> {
    if inputs.iter().all(|&input| is_scalar(cx, input)) {
        return compute(inputs, ty);
    }
    if let Some(&poison) = inputs.iter().find(|&&input| is_poison(cx, input)) {
        return Some(poison);
    }
    let element = ty.element(cx)?;
    let splats = inputs.map(|input| input.as_splat(cx));
    if splats.iter().all(Option::is_some) {
        return broadcast(cx, ty, compute(splats.map(|splat| splat.unwrap_or(Attr::UNIT)), element)?);
    }
    let mut lists = inputs.iter().map(|input| input.elements(cx)).collect::<Option<Vec<_>>>()?;
    let mut results = Vec::new();
    for _ in 0..lists.first()?.len() {
        let row = std::array::from_fn(|index| lists[index].next().unwrap_or(Attr::UNIT));
        results.push(compute(row, element)?);
    }
    ty.shape(cx).filter(|shape| !shape.contains(&Type::DYNAMIC)).map(|_| Attr::dense(cx, ty, &results))
}

//! Checks what [`Traits::ELEMENTWISE`](crate::Traits::ELEMENTWISE) promises.

use smallvec::SmallVec;

use crate::{Ir, Op, Result, Type, TypeKind};

#[inline]
fn has_elements(ir: &Ir, ty: Type) -> bool {
    ty.constant_spelling().is_none()
        && matches!(ty.kind(ir), TypeKind::Vector { .. } | TypeKind::Tensor { .. })
}

#[inline]
pub(super) fn check(ir: &Ir, op: Op) -> Result {
    let any = op.operand_types(ir).any(|ty| has_elements(ir, ty))
        || op.result_types(ir).any(|ty| has_elements(ir, ty));
    if any { check_shapes(ir, op) } else { Ok(()) }
}

#[inline(never)]
fn check_shapes(ir: &Ir, op: Op) -> Result {
    let operands = || op.operand_types(ir).filter(|&ty| has_elements(ir, ty));
    let Some(first) = operands().next() else {
        return Err("works element by element, so a vector or tensor result needs such an operand".into());
    };
    if op.result_count(ir) == 0 || !op.result_types(ir).all(|ty| has_elements(ir, ty)) {
        return Err(
            "works element by element on a vector or tensor, so it needs results of that shape".into()
        );
    }
    // A dynamic size agrees with any other, so each is compared with the static one seen before it.
    let mut sizes: Option<SmallVec<[i64; 4]>> = None;
    for ty in operands().chain(op.result_types(ir)) {
        let same_kind = match (first.kind(ir), ty.kind(ir)) {
            (TypeKind::Vector { .. }, TypeKind::Vector { .. }) => first.is_scalable(ir) == ty.is_scalable(ir),
            (a, b) => matches!((a, b), (TypeKind::Tensor { .. }, TypeKind::Tensor { .. })),
        };
        let same_shape = match (first.rank(ir), ty.shape(ir)) {
            (Some(rank), Some(shape)) => {
                rank == shape.len() && refine(sizes.get_or_insert(shape.into()), shape)
            }
            (rank, shape) => rank.is_none() && shape.is_none(),
        };
        if !same_kind || !same_shape {
            let ty = ty.display(ir);
            return Err(
                format!("works element by element, but `{ty}` differs in shape from the others").into()
            );
        }
    }
    Ok(())
}

/// Fills the dynamic ones of `sizes` from `shape`, and says whether the static ones agree.
fn refine(sizes: &mut [i64], shape: &[i64]) -> bool {
    sizes.iter_mut().zip(shape).all(|(known, &size)| {
        if *known == Type::DYNAMIC {
            *known = size;
        }
        size == *known || size == Type::DYNAMIC
    })
}

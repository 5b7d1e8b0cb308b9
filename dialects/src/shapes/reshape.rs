//! Reshapes that merge runs of neighbouring dimensions, or split them.

use unbraid_ir::mixed::{self, Statics};
use unbraid_ir::{Attr, Context, Ir, Op, Result, Type};

use super::{element_count, spell};
use crate::checks::counted;

/// For each dimension of the collapsed shape, the dimensions of the expanded shape that it stands for.
#[doc(alias = "ReassociationIndices")]
pub type Reassociation = Vec<Vec<usize>>;

/// The groups that the items of an attribute such as `[[0, 1], [2]]` name, if it has that form.
pub fn reassociation(cx: &Context, groups: &[Attr]) -> Option<Reassociation> {
    let dimension =
        |item: &Attr| usize::try_from(item.as_i64(cx).filter(|_| item.ty(cx) == Some(Type::I64))?).ok();
    groups.iter().map(|group| group.as_array(cx)?.iter().map(dimension).collect()).collect()
}

/// `groups` as an attribute, such as `[[0, 1], [2]]`.
pub fn reassociation_attr(cx: &Context, groups: &[Vec<usize>]) -> Attr {
    let group = |group: &Vec<usize>| {
        Attr::array(cx, &group.iter().map(|&item| Attr::integer(cx, Type::I64, item)).collect::<Vec<_>>())
    };
    Attr::array(cx, &groups.iter().map(group).collect::<Vec<_>>())
}

/// What `groups` make of the shape `expanded`; or `None` if a dimension is missing or a size overflows.
pub fn collapsed_shape(expanded: &[i64], groups: &[Vec<usize>]) -> Option<Statics> {
    let size = |group: &Vec<usize>| {
        let sizes: Statics = group.iter().map(|&item| expanded.get(item).copied()).collect::<Option<_>>()?;
        if sizes.contains(&Type::DYNAMIC) { Some(Type::DYNAMIC) } else { element_count(&sizes) }
    };
    groups.iter().map(size).collect()
}

/// One reshape for two. `outer` groups the dimensions of the middle shape, and `inner` those of the longest.
#[doc(alias = "composeReassociationIndices")]
pub fn compose_reassociation(outer: &[Vec<usize>], inner: &[Vec<usize>]) -> Reassociation {
    let merge =
        |group: &Vec<usize>| group.iter().filter_map(|&item| inner.get(item)).flatten().copied().collect();
    outer.iter().map(merge).collect()
}

/// Checks that `groups` lead from the shape `expanded` to the shape `collapsed`. With no group, any
/// expanded shape passes.
pub fn verify_reshape(
    ir: &Ir,
    op: Op,
    expanded: &[i64],
    collapsed: &[i64],
    groups: &[Attr],
) -> Result<Reassociation> {
    let Some(groups) = reassociation(ir, groups) else {
        return Err(op.error(ir, "needs a reassociation that is a list of lists of dimensions"));
    };
    if groups.len() != collapsed.len() {
        let (wanted, found) = (counted(collapsed.len(), "group"), groups.len());
        return Err(
            op.error(ir, format!("needs {wanted}, one for each collapsed dimension, but has {found}"))
        );
    }
    let is_in_order = groups.iter().flatten().copied().eq(0..expanded.len());
    if !groups.is_empty() && !is_in_order || expanded.len() < collapsed.len() {
        let rank = counted(expanded.len(), "expanded dimension");
        return Err(op.error(ir, format!("needs groups that list its {rank} in order, each once")));
    }
    match collapsed_shape(expanded, &groups) {
        Some(shape) if shape[..] == *collapsed => Ok(groups),
        Some(shape) => {
            let (wanted, found) = (spell(&shape), spell(collapsed));
            Err(op.error(ir, format!("needs the collapsed shape {wanted}, not {found}")))
        }
        None => Err(op.error(ir, "has a group with more elements than a 64-bit size can count")),
    }
}

/// Checks the `output_shape` of an op that expands to `shape`, which is `statics` with `values` values.
pub fn verify_output_shape(ir: &Ir, op: Op, shape: &[i64], statics: &[i64], values: usize) -> Result {
    mixed::check("size of the output shape", statics, values).map_err(|why| op.error(ir, why))?;
    let fits = |(&size, &given): (&i64, &i64)| size == given || size == Type::DYNAMIC;
    if statics.len() == shape.len() && shape.iter().zip(statics).all(fits) {
        return Ok(());
    }
    let (found, wanted) = (spell(statics), spell(shape));
    Err(op.error(ir, format!("has the output shape {found}, but a result of the shape {wanted}")))
}

//! Checks that the type of each view is the one that its source and its operands give it.

use unbraid_ir::{Attr, Ir, Op, Result, Type, mixed};

use super::layout::{self, Geometry};
use super::verify::{dynamic_sizes, layout_conflict, refuse, storage_conflict};
use super::{
    CollapseShape, ExpandShape, MemorySpaceCast, ReinterpretCast, Reshape, SubView, Transpose, View,
};
use crate::checks::counted;
use crate::shapes::{Slice, verify_output_shape, verify_reshape, verify_slice};

/// The types of the source and of the view.
pub(super) fn ends(ir: &Ir, op: Op) -> (Type, Type) {
    (op.operand(ir, 0).ty(ir), op.result(ir).ty(ir))
}

/// Refuses the view unless it `fits` the type `wanted`.
fn result_is(ir: &Ir, op: Op, fits: bool, wanted: impl FnOnce() -> Type) -> Result {
    if fits {
        return Ok(());
    }
    let (wanted, found) = (wanted().display(ir).to_string(), op.result(ir).ty(ir));
    Err(op.error(ir, format!("needs the result type `{wanted}`, not `{}`", found.display(ir))))
}

/// The geometries of the source and of the view, which must have the same elements.
fn geometries(ir: &Ir, op: Op) -> Result<(Geometry, Geometry)> {
    let (from, to) = ends(ir, op);
    refuse(ir, op, "change", from, to, storage_conflict(ir, from, to))?;
    Ok((Geometry::of(ir, from)?, Geometry::of(ir, to)?))
}

pub(super) fn subview(ir: &Ir, op: SubView) -> Result {
    let (from, to) = geometries(ir, *op)?;
    let full = from.sliced(&verify_slice(ir, *op, &from.shape)?);
    result_is(ir, *op, full.dropped_in(&to).is_some(), || full.ty(ir, op.source(ir).ty(ir)))
        .map_err(|error| error.with_note("it may leave out dimensions of size 1"))
}

pub(super) fn reinterpret_cast(ir: &Ir, op: ReinterpretCast) -> Result {
    let (from, to) = ends(ir, *op);
    refuse(ir, *op, "reinterpret", from, to, storage_conflict(ir, from, to))?;
    let found = Geometry::of(ir, to)?;
    let lists = [
        ("offset", op.static_offsets(ir), &[found.offset][..]),
        ("size", op.static_sizes(ir), &found.shape[..]),
        ("stride", op.static_strides(ir), &found.strides[..]),
    ];
    for (group, (noun, given, typed)) in lists.into_iter().enumerate() {
        if given.len() != typed.len() {
            return Err(
                op.error(ir, format!("needs {}, but has {}", counted(typed.len(), noun), given.len()))
            );
        }
        mixed::check(noun, given, op.operand_range(ir, group + 1).len())?;
        if noun != "stride" && given.iter().any(|&number| number < 0 && number != Type::DYNAMIC) {
            return Err(op.error(ir, format!("has a negative {noun}")));
        }
    }
    let agree = |(given, typed): (&i64, &i64)| given == typed || *typed == Type::DYNAMIC;
    let fits = lists.iter().all(|(_, given, typed)| given.iter().zip(*typed).all(agree));
    result_is(ir, *op, fits, || Geometry::given(&Slice::of(ir, op).unwrap_or_default()).ty(ir, from))
}

/// Checks the groups of a reshape between the types `long` and `short`.
fn groups(ir: &Ir, op: Op, long: Type, short: Type, groups: &[Attr]) -> Result<Vec<Vec<usize>>> {
    let [long, short] = [long, short].map(|ty| ty.shape(ir).unwrap_or_default());
    if short.is_empty() && long.iter().any(|&size| size != 1) {
        return Err(op.error(ir, "needs sizes of 1 on one side, since the other has no dimension"));
    }
    verify_reshape(ir, op, long, short, groups)
}

pub(super) fn expand_shape(ir: &Ir, op: ExpandShape) -> Result {
    let (from, to) = ends(ir, *op);
    let (groups, shape) =
        (groups(ir, *op, to, from, op.reassociation(ir))?, to.shape(ir).unwrap_or_default());
    verify_output_shape(ir, *op, shape, op.static_output_shape(ir), op.operand_count(ir) - 1)?;
    let wanted = layout::expanded(ir, from, &groups, shape)?;
    result_is(ir, *op, wanted == to, || wanted)
}

pub(super) fn collapse_shape(ir: &Ir, op: CollapseShape) -> Result {
    let (from, to) = ends(ir, *op);
    let wanted = layout::collapsed(ir, from, &groups(ir, *op, from, to, op.reassociation(ir))?)?;
    result_is(ir, *op, wanted == to, || wanted)
}

pub(super) fn reshape(ir: &Ir, op: Reshape) -> Result {
    let ((from, to), length) = (ends(ir, *op), op.shape(ir).ty(ir).element_count(ir));
    let conflict = match to.rank(ir) {
        _ if from.element(ir) != to.element(ir) => Some("the element types differ"),
        Some(rank) if length != Some(rank as u64) => {
            Some("the shape operand needs a size for each dimension")
        }
        _ => layout_conflict(ir, from, to),
    };
    refuse(ir, *op, "reshape", from, to, conflict)
}

pub(super) fn transpose(ir: &Ir, op: Transpose) -> Result {
    let ((from, to), map) = (geometries(ir, *op)?, op.permutation(ir));
    let order =
        map.result_dimensions().filter(|order| map.is_permutation() && order.len() == from.shape.len());
    let wanted = from.select(order.ok_or("needs a permutation of the dimensions of its source")?.into_iter());
    result_is(ir, *op, wanted == to, || wanted.ty(ir, op.source(ir).ty(ir)))
}

pub(super) fn view(ir: &Ir, op: View) -> Result {
    let (from, to) = ends(ir, *op);
    let spaces = (from.memory_space(ir) != to.memory_space(ir)).then_some("the memory spaces differ");
    refuse(ir, *op, "change", from, to, layout_conflict(ir, from, to).or(spaces))?;
    dynamic_sizes(ir, *op, to, op.operand_count(ir) - 2)
}

pub(super) fn memory_space_cast(ir: &Ir, op: MemorySpaceCast) -> Result {
    let (from, to) = ends(ir, *op);
    let rest = |ty: Type| (ty.shape(ir), ty.element(ir), ty.layout(ir));
    refuse(ir, *op, "cast", from, to, (rest(from) != rest(to)).then_some("only the memory space may differ"))
}

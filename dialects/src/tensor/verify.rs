//! Checks that the operands of tensor ops fit the shapes that their types give.

use unbraid_ir::mixed::{self, Statics};
use unbraid_ir::{Attr, Ir, Op, Region, Result, Type, Value};

use super::build::{concatenated_shape, padded_shape};
use super::{
    Bitcast, Cast, CollapseShape, Concat, Dim, ExpandShape, FromElements, Gather, Generate, Pad,
    ParallelInsertSlice, Reshape, Scatter, Yield, dynamic_count, shape_of,
};
use crate::checks::{counted, shapes_may_agree};
use crate::shapes::{self, Reassociation, spell};

/// Checks that `op` has `wanted` operands of one kind for the type of `value`.
fn operand_count(ir: &Ir, op: Op, value: Value, noun: &str, found: usize, wanted: usize) -> Result {
    if found == wanted {
        return Ok(());
    }
    let (found, ty) = (counted(found, noun), value.ty(ir).display(ir));
    Err(op.error(ir, format!("has {found}, but `{ty}` needs {wanted}")))
}

fn same_element(ir: &Ir, op: Op, a: Value, b: Value) -> Result {
    let [a, b] = [a, b].map(|value| value.ty(ir).element_or_self(ir));
    if a == b {
        return Ok(());
    }
    Err(op.error(ir, format!("needs one element type, not `{}` and `{}`", a.display(ir), b.display(ir))))
}

pub(super) fn dynamic_sizes(ir: &Ir, op: Op, found: usize) -> Result {
    let result = op.result(ir);
    operand_count(ir, op, result, "size operand", found, dynamic_count(shape_of(ir, result)))
}

/// Checks the operands that follow the tensor at `position`.
pub(super) fn indices(ir: &Ir, op: Op, position: usize) -> Result {
    let (tensor, found) = (op.operand(ir, position), op.operand_count(ir) - position - 1);
    operand_count(ir, op, tensor, "index operand", found, shape_of(ir, tensor).len())
}

pub(super) fn from_elements(ir: &Ir, op: FromElements) -> Result {
    let (ty, found) = (op.result(ir).ty(ir), op.operand_count(ir));
    if ty.element_count(ir) != Some(found as u64) {
        let (found, ty) = (counted(found, "operand"), ty.display(ir));
        return Err(op.error(ir, format!("has {found}, but needs one for each element of `{ty}`")));
    }
    match op.operand_types(ir).find(|&element| Some(element) != ty.element(ir)) {
        Some(other) => {
            Err(op.error(ir, format!("cannot put a `{}` in a `{}`", other.display(ir), ty.display(ir))))
        }
        None => Ok(()),
    }
}

/// Checks a region that takes the indices of an element of the result, and yields that element.
fn element_body(ir: &Ir, op: Op, region: Region) -> Result {
    let ty = op.result(ir).ty(ir);
    let block = region.entry(ir).ok_or_else(|| op.error(ir, "needs a block in its region"))?;
    let rank = ty.rank(ir).unwrap_or_default();
    if block.argument_count(ir) != rank || block.argument_types(ir).any(|ty| ty != Type::INDEX) {
        return Err(op.error(ir, format!("needs its block to take {}", counted(rank, "`index` argument"))));
    }
    let exit = block.last_op(ir).filter(|last| last.is::<Yield>(ir));
    let exit = exit.ok_or_else(|| op.error(ir, "needs its region to end in `tensor.yield`"))?;
    if exit.operand_types(ir).eq(ty.element(ir)) {
        return Ok(());
    }
    Err(op.error(ir, format!("needs its region to yield one element of `{}`", ty.display(ir))))
}

pub(super) fn generate(ir: &Ir, op: Generate) -> Result {
    dynamic_sizes(ir, *op, op.operand_count(ir))?;
    element_body(ir, *op, op.body(ir))
}

pub(super) fn yield_op(ir: &Ir, op: Yield) -> Result {
    match op.parent_op(ir) {
        Some(parent) if parent.is::<Generate>(ir) || parent.is::<Pad>(ir) => Ok(()),
        _ => Err(op.error(ir, "must be directly inside a `tensor.generate` or a `tensor.pad`")),
    }
}

pub(super) fn dim(ir: &Ir, op: Dim) -> Result {
    match op.source(ir).ty(ir).shape(ir) {
        Some([]) => Err(op.error(ir, "needs a tensor that has a dimension")),
        _ => Ok(()),
    }
}

/// Checks that `part` has the type of the slice that `op` names in `whole`.
pub(super) fn slice(ir: &Ir, op: Op, whole: Value, part: Value) -> Result {
    let slice = shapes::verify_slice(ir, op, shape_of(ir, whole))?;
    shapes::check_rank_reduction(ir, op, &slice.shape(), shape_of(ir, part))?;
    same_element(ir, op, whole, part)
}

pub(super) fn parallel_insert_slice(ir: &Ir, op: ParallelInsertSlice) -> Result {
    let parent = op.parent_op(ir).map(|parent| parent.name(ir));
    // An op that is not declared may gather slices too.
    if parent.is_none_or(|name| name.is_known() && name.as_str(ir) != "scf.forall.in_parallel") {
        return Err(op.error(ir, "must be directly inside an `scf.forall.in_parallel`"));
    }
    slice(ir, *op, op.dest(ir), op.source(ir))
}

fn castable_shapes(ir: &Ir, op: Op) -> Result {
    let (from, to) = (op.operand(ir, 0).ty(ir), op.result(ir).ty(ir));
    if shapes_may_agree(from.shape(ir), to.shape(ir)) {
        return Ok(());
    }
    Err(op
        .error(ir, format!("cannot cast `{}` to `{}`: the shapes differ", from.display(ir), to.display(ir))))
}

pub(super) fn cast(ir: &Ir, op: Cast) -> Result {
    same_element(ir, *op, op.source(ir), op.dest(ir))?;
    castable_shapes(ir, *op)
}

pub(super) fn bitcast(ir: &Ir, op: Bitcast) -> Result {
    let [from, to] = [op.source(ir), op.dest(ir)].map(|it| it.ty(ir).element_or_self(ir).bit_width(ir));
    if from.is_none() || from != to {
        return Err(op.error(ir, "needs integers or floats of the same width on both sides"));
    }
    castable_shapes(ir, *op)
}

fn regrouping(ir: &Ir, op: Op, expanded: Value, collapsed: Value, groups: &[Attr]) -> Result<Reassociation> {
    same_element(ir, op, expanded, collapsed)?;
    shapes::verify_reshape(ir, op, shape_of(ir, expanded), shape_of(ir, collapsed), groups)
}

pub(super) fn collapse_shape(ir: &Ir, op: CollapseShape) -> Result {
    let groups = regrouping(ir, *op, op.src(ir), op.result(ir), op.reassociation(ir))?;
    if groups.iter().any(Vec::is_empty) { Err(op.error(ir, "has a group of no dimensions")) } else { Ok(()) }
}

pub(super) fn expand_shape(ir: &Ir, op: ExpandShape) -> Result {
    let (result, values) = (op.result(ir), op.operand_count(ir) - 1);
    regrouping(ir, *op, result, op.src(ir), op.reassociation(ir))?;
    let (rank, given) = (shape_of(ir, result).len(), op.static_output_shape(ir));
    if given.len() != rank {
        return Err(op.error(ir, format!("needs an output shape of {}", counted(rank, "size"))));
    }
    mixed::check("size of the output shape", given, values).map_err(|why| op.error(ir, why))
}

pub(super) fn reshape(ir: &Ir, op: Reshape) -> Result {
    same_element(ir, *op, op.source(ir), op.result(ir))?;
    let &[length] = shape_of(ir, op.shape(ir)) else {
        return Err(op.error(ir, "needs a shape operand of one dimension"));
    };
    let (from, to) = (op.source(ir).ty(ir), op.result(ir).ty(ir));
    if from.element_count(ir).zip(to.element_count(ir)).is_some_and(|(from, to)| from != to) {
        return Err(op.error(ir, "needs as many elements in its result as in its source"));
    }
    match to.rank(ir) {
        Some(rank) if usize::try_from(length) != Ok(rank) => {
            Err(op.error(ir, format!("needs a shape operand of {}", counted(rank, "element"))))
        }
        _ => Ok(()),
    }
}

pub(super) fn concat(ir: &Ir, op: Concat) -> Result {
    op.operands(ir).try_for_each(|input| same_element(ir, *op, input, op.result(ir)))?;
    let wanted = concatenated_shape(ir, op.dim(ir), &op.inputs(ir)).map_err(|why| op.error(ir, why))?;
    let found = shape_of(ir, op.result(ir));
    if shapes_may_agree(Some(&wanted), Some(found)) {
        return Ok(());
    }
    Err(op.error(ir, format!("needs a result of the shape {}, not {}", spell(&wanted), spell(found))))
}

pub(super) fn pad(ir: &Ir, op: Pad) -> Result {
    let (low, high, fault) = (op.static_low(ir), op.static_high(ir), |why| op.error(ir, why));
    mixed::check("low padding", low, op.operand_range(ir, 1).len()).map_err(fault)?;
    mixed::check("high padding", high, op.operand_range(ir, 2).len()).map_err(fault)?;
    let wanted = padded_shape(shape_of(ir, op.source(ir)), low, high).map_err(fault)?;
    let found = shape_of(ir, op.result(ir));
    let fits = |(&wanted, &found): (&i64, &i64)| wanted == found || wanted == Type::DYNAMIC;
    if wanted.len() != found.len() || !wanted.iter().zip(found).all(fits) {
        return Err(
            op.error(ir, format!("needs a result of the shape {}, not {}", spell(&wanted), spell(found)))
        );
    }
    element_body(ir, *op, op.region(ir))
}

/// Checks that `parts` has the type of what `indices` pick from `whole` along `dimensions`.
fn picked_parts(ir: &Ir, op: Op, whole: Value, indices: Value, dimensions: &[i64], parts: Value) -> Result {
    same_element(ir, op, whole, parts)?;
    let shape = shape_of(ir, whole);
    let is_within = |(&first, &last): (&i64, &i64)| first >= 0 && last < shape.len() as i64;
    if !dimensions.is_sorted_by(|a, b| a < b)
        || !dimensions.first().zip(dimensions.last()).is_some_and(is_within)
    {
        return Err(op.error(ir, format!("needs one or more increasing dimensions below {}", shape.len())));
    }
    let rows = shape_of(ir, indices).strip_suffix(&[dimensions.len() as i64]);
    let rows =
        rows.ok_or_else(|| op.error(ir, "needs its indices to end in one coordinate for each dimension"))?;
    let picked = |stand_in: Option<i64>| -> Statics {
        let size = |(at, &size)| if dimensions.binary_search(&at).is_ok() { stand_in } else { Some(size) };
        rows.iter().copied().chain((0_i64..).zip(shape).filter_map(size)).collect()
    };
    let (full, found) = (picked(Some(1)), shape_of(ir, parts));
    if full[..] == *found || picked(None)[..] == *found {
        return Ok(());
    }
    let (full, found) = (spell(&full), spell(found));
    Err(op.error(ir, format!("needs the shape {full}, or that without the picked dimensions, not {found}")))
}

pub(super) fn gather(ir: &Ir, op: Gather) -> Result {
    picked_parts(ir, *op, op.source(ir), op.indices(ir), op.gather_dims(ir), op.result(ir))
}

pub(super) fn scatter(ir: &Ir, op: Scatter) -> Result {
    if !op.unique(ir) {
        return Err(op.error(ir, "needs `unique`, the promise that no two rows of indices are equal"));
    }
    picked_parts(ir, *op, op.dest(ir), op.indices(ir), op.scatter_dims(ir), op.source(ir))
}

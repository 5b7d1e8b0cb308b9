//! Patterns of tensor ops: sizes move into types where they are known, and reshapes merge.
//!
//! A size that was hidden may clash with another once it is static. So a pattern that changes a type verifies
//! its op, and fails if that is no longer valid.

use unbraid_ir::mixed::{self, Mixed, MixedList, Statics};
use unbraid_ir::{
    Attr, Build, DialectRegistry, Edit, InsertPoint, Mapping, Op, Result, Type, Value, Values, verify,
};
use unbraid_patterns::Rewriter;

use super::build::padded_shape;
use super::types::with_shape;
use super::{
    Cast, CollapseShape, Concat, Empty, ExpandShape, Extract, ExtractSlice, FromElements, Generate,
    InsertSlice, Pad, ParallelInsertSlice, Splat, before_vague_cast, keeps_static_sizes, shape_of,
};
use crate::arith;
use crate::canonicalize::attach_patterns;
use crate::shapes::{self, Slice, SliceLike};

pub(super) fn register(registry: &mut DialectRegistry) {
    registry.add::<arith::Dialect>();
    attach_patterns! { registry;
        Empty { "empty-constant-sizes" make_sizes_static; }
        Generate { "generate-constant-sizes" make_sizes_static; }
        Splat { "splat-constant-sizes" make_sizes_static; }
        Cast { "cast-of-empty" cast_of_empty; }
        Extract { "extract-of-generate" extract_of_generate; }
        ExtractSlice { "extract-slice-constants" extract_static_slice; "extract-slice-of-cast" slice_of_cast; }
        InsertSlice { "insert-slice-constants" insert_static_slice; "insert-slice-into-cast" insert_into_cast; }
        ParallelInsertSlice { "parallel-insert-slice-constants" insert_static_slice; }
        CollapseShape {
            "collapse-of-collapse" collapse_of_collapse;
            "collapse-of-cast" collapse_of_cast;
            "collapse-of-elements" reshape_of_elements;
        }
        ExpandShape { "expand-of-expand" expand_of_expand; "expand-of-elements" reshape_of_elements; }
        Concat { "concat-of-one" concat_of_one; }
        Pad { "pad-constants" pad_statically; }
    }
}

/// `value` as a `ty`.
fn cast_to(rw: &mut Rewriter<'_>, ty: Type, value: Value) -> Result<Value> {
    if value.ty(rw) == ty {
        return Ok(value);
    }
    let cast = Cast::build(rw, ty, value)?;
    verify(rw, cast).map(|()| cast.dest(rw))
}

/// Gives `result` the type `ty`. Its users see the old type through a cast.
pub(crate) fn retype_result(rw: &mut Rewriter<'_>, result: Value, ty: Type) -> Result {
    let (old, op) = (result.ty(rw), result.defining_op(rw).ok_or("it is not a result")?);
    if old != ty {
        rw.set_type(result, ty);
        let cast = rw.at(InsertPoint::After(op), |rw| cast_to(rw, old, result))?;
        let own = cast.defining_op(rw);
        rw.replace_uses_with_if(result, cast, |_, place| Some(place.op) != own);
    }
    Ok(())
}

fn reshape_result(rw: &mut Rewriter<'_>, op: Op, shape: &[i64]) -> Result {
    let result = op.result(rw);
    let ty = with_shape(rw, result.ty(rw), shape);
    retype_result(rw, result, ty)?;
    verify(rw, op)
}

/// `list`, with a constant for each value that is known and not negative.
fn folded(rw: &Rewriter<'_>, list: &[Mixed]) -> MixedList {
    list.iter()
        .map(|&item| item.known(rw).filter(|&number| number >= 0).map_or(item, Mixed::Constant))
        .collect()
}

/// Moves constant sizes into the type of an op whose last operands are its dynamic sizes.
pub(crate) fn make_sizes_static(rw: &mut Rewriter<'_>, op: impl Into<Op>) -> Result {
    let op = op.into();
    let group = usize::from(op.is::<Splat>(rw));
    let values = op.operand_range(rw, group).map(|index| op.operand(rw, index));
    let sizes = mixed::join(shape_of(rw, op.result(rw)), values);
    let known = folded(rw, &sizes);
    if known == sizes {
        return Err("no size is a constant".into());
    }
    let (shape, values) = mixed::split(&known);
    rw.set_operand_group(op, group, 0, &values);
    reshape_result(rw, op, &shape)
}

fn cast_of_empty(rw: &mut Rewriter<'_>, op: Cast) -> Result {
    let empty = op.source(rw).defined_by::<Empty>(rw).ok_or("the source is not a `tensor.empty`")?;
    let (from, to) = (op.source(rw).ty(rw), op.dest(rw).ty(rw));
    if !keeps_static_sizes(rw, to, from) {
        return Err("the cast forgets a size".into());
    }
    let sizes = mixed::join(shape_of(rw, op.source(rw)), empty.operands(rw));
    let open = sizes.iter().zip(shape_of(rw, op.dest(rw))).filter(|&(_, &size)| size == Type::DYNAMIC);
    let values: Values = open.filter_map(|(size, _)| size.as_value()).collect();
    let empty = Empty::build(rw, to, &values)?;
    rw.replace_op(op, empty)
}

fn extract_of_generate(rw: &mut Rewriter<'_>, op: Extract) -> Result {
    let generate = op.tensor(rw).defined_by::<Generate>(rw).ok_or("the tensor is not generated")?;
    let body = generate.body(rw).entry(rw).filter(|_| generate.effects(rw).is_none());
    let body = body.ok_or("the body has effects")?;
    let (mut mapping, mut ops) = (Mapping::new(), body.ops(rw).collect::<Vec<_>>());
    body.arguments(rw).zip(op.indices(rw)).for_each(|(argument, index)| mapping.map_value(argument, index));
    let exit = ops.pop().ok_or("the body is empty")?;
    for inner in ops {
        rw.clone_op(inner, &mut mapping);
    }
    let element = mapping.value(exit.operand(rw, 0));
    rw.replace_op(op, element)
}

/// Moves the constants among the operands of `op` into its slice, and gives the shape that `part` then has.
fn make_slice_static(rw: &mut Rewriter<'_>, op: Op, part: Value) -> Result<Statics> {
    let interface = *op.interface::<SliceLike>(rw).ok_or("it names no slice")?;
    let slice: Slice = interface.get(rw, op);
    let known = slice.folded(rw);
    if known == slice {
        return Err("no operand of the slice is a constant".into());
    }
    let dropped = shapes::dropped_dimensions(&slice.shape(), shape_of(rw, part)).ok_or("the shapes clash")?;
    interface.set(rw, op, &known)?;
    Ok(known
        .shape()
        .into_iter()
        .zip(dropped)
        .filter_map(|(size, dropped)| (!dropped).then_some(size))
        .collect())
}

fn extract_static_slice(rw: &mut Rewriter<'_>, op: ExtractSlice) -> Result {
    let result = op.result(rw);
    let shape = make_slice_static(rw, *op, result)?;
    reshape_result(rw, *op, &shape)
}

fn insert_static_slice(rw: &mut Rewriter<'_>, op: impl Into<Op>) -> Result {
    let op = op.into();
    let source = op.operand(rw, 0);
    let shape = make_slice_static(rw, op, source)?;
    let ty = with_shape(rw, source.ty(rw), &shape);
    // The op that gathers parallel insertions holds nothing else.
    let next = op.parent_op(rw).filter(|_| op.is::<ParallelInsertSlice>(rw)).unwrap_or(op);
    let source = rw.at(InsertPoint::Before(next), |rw| cast_to(rw, ty, source))?;
    rw.set_operand(op, 0, source);
    verify(rw, op)
}

/// Makes operand `index` of `op` the more static tensor that it is a cast of, and returns that.
fn skip_cast(rw: &mut Rewriter<'_>, op: Op, index: usize) -> Result<Value> {
    let source = before_vague_cast(rw, op.operand(rw, index)).ok_or("no cast hides a size of the operand")?;
    rw.set_operand(op, index, source);
    Ok(source)
}

fn slice_of_cast(rw: &mut Rewriter<'_>, op: ExtractSlice) -> Result {
    skip_cast(rw, *op, 0)?;
    verify(rw, op)
}

fn insert_into_cast(rw: &mut Rewriter<'_>, op: InsertSlice) -> Result {
    let dest = skip_cast(rw, *op, 1)?;
    let shape = Statics::from_slice(shape_of(rw, dest));
    reshape_result(rw, *op, &shape)
}

fn groups(rw: &Rewriter<'_>, groups: &[Attr]) -> Result<shapes::Reassociation> {
    Ok(shapes::reassociation(rw, groups).ok_or("the reassociation is malformed")?)
}

/// Makes the reshape `op` take `source`, with `outer` grouping the groups `inner`.
fn merge_reshapes(rw: &mut Rewriter<'_>, op: Op, source: Value, outer: Attr, inner: Attr) -> Result {
    let [outer, inner] = [outer, inner].map(|it| groups(rw, it.as_array(rw).unwrap_or_default()));
    let merged = shapes::reassociation_attr(rw, &shapes::compose_reassociation(&outer?, &inner?));
    rw.set_operand(op, 0, source);
    rw.set_property(op, "reassociation", merged)?;
    verify(rw, op)
}

fn collapse_of_collapse(rw: &mut Rewriter<'_>, op: CollapseShape) -> Result {
    let first = op.src(rw).defined_by::<CollapseShape>(rw).ok_or("the source is not collapsed")?;
    let (source, outer, inner) = (first.src(rw), op.reassociation_attr(rw), first.reassociation_attr(rw));
    merge_reshapes(rw, *op, source, outer, inner)
}

fn expand_of_expand(rw: &mut Rewriter<'_>, op: ExpandShape) -> Result {
    let first = op.src(rw).defined_by::<ExpandShape>(rw).ok_or("the source is not expanded")?;
    let (source, outer, inner) = (first.src(rw), first.reassociation_attr(rw), op.reassociation_attr(rw));
    merge_reshapes(rw, *op, source, outer, inner)
}

fn collapse_of_cast(rw: &mut Rewriter<'_>, op: CollapseShape) -> Result {
    let source = skip_cast(rw, *op, 0)?;
    let shape = shapes::collapsed_shape(shape_of(rw, source), &groups(rw, op.reassociation(rw))?);
    reshape_result(rw, *op, &shape.ok_or("a size is too large")?)
}

/// A reshape of a tensor that is made of scalars is made of the same scalars.
fn reshape_of_elements(rw: &mut Rewriter<'_>, op: impl Into<Op>) -> Result {
    let op = op.into();
    let source =
        op.operand(rw, 0).defining_op(rw).filter(|it| it.is::<FromElements>(rw) || it.is::<Splat>(rw));
    let source = source.ok_or("the source is not made of scalars")?;
    let ty = op.result(rw).ty(rw);
    let copy = rw.clone_op(source, &mut Mapping::new());
    let result = copy.result(rw);
    rw.set_type(result, ty);
    verify(rw, copy)?;
    rw.replace_op(op, result)
}

fn concat_of_one(rw: &mut Rewriter<'_>, op: Concat) -> Result {
    let [input] = op.inputs(rw)[..] else { return Err("it has several inputs".into()) };
    let ty = op.result(rw).ty(rw);
    let cast = cast_to(rw, ty, input)?;
    rw.replace_op(op, cast)
}

fn pad_statically(rw: &mut Rewriter<'_>, op: Pad) -> Result {
    let paddings = [op.mixed_low(rw), op.mixed_high(rw)];
    let known = [0, 1].map(|side| folded(rw, &paddings[side]));
    if skip_cast(rw, *op, 0).is_err() && known == paddings {
        return Err("no padding is a constant, and no cast hides a size".into());
    }
    let [low, high] = known.map(|list| mixed::split(&list));
    let padded = padded_shape(shape_of(rw, op.source(rw)), &low.0, &high.0)?;
    let sizes = padded.iter().zip(shape_of(rw, op.result(rw)));
    let shape: Statics = sizes.map(|(&new, &old)| if new == Type::DYNAMIC { old } else { new }).collect();
    op.set_static_low(rw, &low.0);
    op.set_static_high(rw, &high.0);
    rw.set_operand_group(op, 1, 0, &low.1);
    rw.set_operand_group(op, 2, 0, &high.1);
    reshape_result(rw, *op, &shape)
}

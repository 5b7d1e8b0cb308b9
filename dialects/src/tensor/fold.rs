//! Folds of tensor ops. None makes a constant with more stored elements than its operands have.

use unbraid_ir::mixed::{Mixed, Statics};
use unbraid_ir::{Attr, AttrKind, Edit, Folded, Ir, Op, Type, Value};

use super::rearrange::position;
use super::{
    Bitcast, Cast, CollapseShape, Concat, DestinationStyle, Dim, Empty, ExpandShape, Extract, ExtractSlice,
    FromElements, Generate, Insert, InsertSlice, Pad, Rank, Reshape, Splat, dynamic_count,
    keeps_static_sizes, shape_of,
};
use crate::checks::shapes_may_agree;
use crate::shapes::{self, Slice};

fn in_place(ir: &mut Ir, op: Op, index: usize, value: Value) -> Option<Folded> {
    ir.set_operand(op, index, value);
    Some(Folded::InPlace)
}

/// `value`, if it has the type of the result of `op`.
fn if_same_type(ir: &Ir, op: Op, value: Value) -> Option<Folded> {
    (value.ty(ir) == op.result(ir).ty(ir)).then(|| value.into())
}

/// The constant that `value` holds, if it can be a dense element.
fn number(ir: &Ir, value: Value) -> Option<Attr> {
    let is_number = |it: &Attr| matches!(it.kind(ir), AttrKind::Integer { .. } | AttrKind::Float { .. });
    value.constant(ir).filter(|it| is_number(it) && it.ty(ir) == Some(value.ty(ir)))
}

/// The constant of type `ty` whose elements are all those of the splat `source`.
pub(super) fn resized_splat(ir: &Ir, source: Value, ty: Type) -> Option<Folded> {
    let element = source.constant(ir)?.as_splat(ir)?;
    ty.element_count(ir).filter(|&count| count > 0).map(|_| Attr::splat(ir, ty, element).into())
}

pub(super) fn from_elements(ir: &mut Ir, op: FromElements) -> Option<Folded> {
    let elements: Vec<Attr> = op.operands(ir).map(|element| number(ir, element)).collect::<Option<_>>()?;
    (!elements.is_empty()).then(|| Attr::dense(ir, op.result(ir).ty(ir), &elements).into())
}

pub(super) fn splat(ir: &mut Ir, op: Splat) -> Option<Folded> {
    let (element, ty) = (number(ir, op.input(ir))?, op.aggregate(ir).ty(ir));
    ty.element_count(ir).filter(|&count| count > 0).map(|_| Attr::splat(ir, ty, element).into())
}

/// The dimension that the [`Dim`] `op` asks for, if it is a constant and the source has it.
pub(super) fn known_dimension(ir: &Ir, op: Op) -> Option<usize> {
    let dimension = usize::try_from(Mixed::Value(op.operand(ir, 1)).known(ir)?).ok()?;
    (dimension < op.operand(ir, 0).ty(ir).rank(ir)?).then_some(dimension)
}

/// The size of `tensor` along `dimension`, if its type or an operand of its op gives it.
fn size(ir: &Ir, tensor: Value, dimension: usize) -> Option<Mixed> {
    let shape = shape_of(ir, tensor);
    if shape[dimension] != Type::DYNAMIC {
        return Some(shape[dimension].into());
    }
    let (op, before) = (tensor.defining_op(ir)?, dynamic_count(&shape[..dimension]));
    if op.is::<Empty>(ir) || op.is::<Generate>(ir) {
        Some(op.operand(ir, before).into())
    } else if op.is::<Splat>(ir) {
        Some(op.operand(ir, 1 + before).into())
    } else if let Some(slice) = op.cast::<ExtractSlice>(ir) {
        // Only static sizes are dropped.
        slice.sizes(ir).get(before).map(|&size| size.into())
    } else {
        op.cast::<ExpandShape>(ir)?.mixed_output_shape(ir).get(dimension).copied()
    }
}

pub(super) fn dim(ir: &mut Ir, op: Dim) -> Option<Folded> {
    let source = op.source(ir);
    match known_dimension(ir, *op).and_then(|dimension| size(ir, source, dimension)) {
        Some(Mixed::Constant(size)) => Some(Attr::integer(ir, Type::INDEX, size).into()),
        Some(Mixed::Value(size)) => Some(size.into()),
        None => {
            let uncast = source.defined_by::<Cast>(ir).map(|cast| cast.source(ir));
            let same_sizes = uncast.or_else(|| DestinationStyle::init_of(ir, source));
            let same_sizes = same_sizes.filter(|&it| it != source && it.ty(ir).rank(ir) != Some(0))?;
            in_place(ir, *op, 0, same_sizes)
        }
    }
}

pub(super) fn rank(ir: &mut Ir, op: Rank) -> Option<Folded> {
    op.tensor(ir).ty(ir).rank(ir).map(|rank| Attr::integer(ir, Type::INDEX, rank).into())
}

fn same_index(ir: &Ir, a: Mixed, b: Mixed) -> bool {
    a.folded(ir) == b.folded(ir)
}

fn same_slice(ir: &Ir, a: &Slice, b: &Slice) -> bool {
    let same = |(a, b): (&[Mixed], &[Mixed])| {
        a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| same_index(ir, a, b))
    };
    a.lists().into_iter().zip(b.lists()).all(same)
}

fn same_indices(ir: &Ir, extract: Extract, insert: Insert) -> bool {
    extract
        .operands(ir)
        .skip(1)
        .zip(insert.operands(ir).skip(2))
        .all(|(a, b)| same_index(ir, a.into(), b.into()))
}

pub(super) fn extract(ir: &mut Ir, op: Extract) -> Option<Folded> {
    let tensor = op.tensor(ir);
    let place = || {
        let indices = op.operands(ir).skip(1).map(|index| Mixed::Value(index).known(ir));
        position(shape_of(ir, tensor), &indices.collect::<Option<Statics>>()?)
    };
    let source = tensor.defining_op(ir)?;
    if let Some(dense) = tensor.constant(ir) {
        dense.as_splat(ir).or_else(|| dense.element_at(ir, place()?)).map(Folded::from)
    } else if source.is::<FromElements>(ir) {
        Some(source.operand(ir, place()?).into())
    } else if source.is::<Splat>(ir) {
        Some(source.operand(ir, 0).into())
    } else if let Some(insert) = source.cast::<Insert>(ir) {
        same_indices(ir, op, insert).then(|| insert.scalar(ir).into())
    } else {
        let uncast = source.cast::<Cast>(ir)?.source(ir);
        uncast.ty(ir).rank(ir).and_then(|_| in_place(ir, *op, 0, uncast))
    }
}

pub(super) fn insert(ir: &mut Ir, op: Insert) -> Option<Folded> {
    let (scalar, dest) = (op.scalar(ir), op.dest(ir));
    let is_in_splat =
        scalar.constant(ir).is_some_and(|it| dest.constant(ir).and_then(|all| all.as_splat(ir)) == Some(it));
    let is_put_back =
        scalar.defined_by::<Extract>(ir).is_some_and(|it| it.tensor(ir) == dest && same_indices(ir, it, op));
    (is_in_splat || is_put_back).then(|| dest.into())
}

pub(super) fn extract_slice(ir: &mut Ir, op: ExtractSlice) -> Option<Folded> {
    let (source, slice) = (op.source(ir), op.slice(ir));
    if slice.is_whole(ir, shape_of(ir, source)) && source.ty(ir) == op.result(ir).ty(ir) {
        return Some(source.into());
    }
    match source.defined_by::<InsertSlice>(ir) {
        Some(insert) if same_slice(ir, &slice, &insert.slice(ir)) => if_same_type(ir, *op, insert.source(ir)),
        _ => resized_splat(ir, source, op.result(ir).ty(ir)),
    }
}

pub(super) fn insert_slice(ir: &mut Ir, op: InsertSlice) -> Option<Folded> {
    let (source, dest, slice) = (op.source(ir), op.dest(ir), op.slice(ir));
    if slice.is_whole(ir, shape_of(ir, dest)) && source.ty(ir) == dest.ty(ir) {
        return Some(source.into());
    }
    let is_put_back = |it: ExtractSlice| it.source(ir) == dest && same_slice(ir, &slice, &it.slice(ir));
    if slice.sizes.iter().any(|size| size.known(ir) == Some(0))
        || source.defined_by(ir).is_some_and(is_put_back)
    {
        return Some(dest.into());
    }
    let hidden =
        dest.defined_by::<InsertSlice>(ir).filter(|&it| it != op && same_slice(ir, &slice, &it.slice(ir)))?;
    let older = hidden.dest(ir);
    in_place(ir, *op, 1, older)
}

pub(super) fn cast(ir: &mut Ir, op: Cast) -> Option<Folded> {
    let source = op.source(ir);
    if let same @ Some(_) = if_same_type(ir, *op, source) {
        return same;
    }
    let first = source.defined_by::<Cast>(ir).filter(|&first| first != op)?.source(ir);
    let [from, middle, to] = [first, source, op.dest(ir)].map(|value| value.ty(ir).shape(ir));
    // The type in the middle stays if it promises a size that neither end does.
    let is_implied = |(dimension, size): (usize, &i64)| {
        *size == Type::DYNAMIC || [from, to].into_iter().flatten().any(|end| end.get(dimension) == Some(size))
    };
    let adds_nothing =
        middle.is_none_or(|shape| from.or(to).is_some() && shape.iter().enumerate().all(is_implied));
    (adds_nothing && shapes_may_agree(from, to)).then_some(())?;
    if_same_type(ir, *op, first).or_else(|| in_place(ir, *op, 0, first))
}

pub(super) fn bitcast(ir: &mut Ir, op: Bitcast) -> Option<Folded> {
    let source = op.source(ir);
    if_same_type(ir, *op, source).or_else(|| {
        let first = source.defined_by::<Bitcast>(ir).filter(|&first| first != op)?.source(ir);
        shapes_may_agree(first.ty(ir).shape(ir), op.dest(ir).ty(ir).shape(ir)).then_some(())?;
        if_same_type(ir, *op, first).or_else(|| in_place(ir, *op, 0, first))
    })
}

/// The dense constant that `op` reshapes, under the type of its result.
fn reshaped_constant(ir: &Ir, op: Op) -> Option<Folded> {
    let AttrKind::DenseElements { ty: from, data } = op.operand(ir, 0).constant(ir)?.kind(ir) else {
        return None;
    };
    let ty = op.result(ir).ty(ir);
    (ty.element_count(ir)? == from.element_count(ir)?)
        .then(|| Attr::new(ir, AttrKind::DenseElements { ty, data }).into())
}

pub(super) fn collapse_shape(ir: &mut Ir, op: CollapseShape) -> Option<Folded> {
    let source = op.src(ir);
    if_same_type(ir, *op, source).or_else(|| reshaped_constant(ir, *op)).or_else(|| {
        let expand = source.defined_by::<ExpandShape>(ir)?;
        let is_inverse = expand.reassociation(ir) == op.reassociation(ir)
            || dynamic_count(shape_of(ir, expand.src(ir))) < 2;
        if_same_type(ir, *op, expand.src(ir)).filter(|_| is_inverse)
    })
}

pub(super) fn expand_shape(ir: &mut Ir, op: ExpandShape) -> Option<Folded> {
    let source = op.src(ir);
    if_same_type(ir, *op, source).or_else(|| reshaped_constant(ir, *op)).or_else(|| {
        let collapse = source.defined_by::<CollapseShape>(ir)?;
        let (shape, groups) = (shape_of(ir, op.result(ir)), shapes::reassociation(ir, op.reassociation(ir))?);
        // Two dynamic sizes of one group may share its elements in another way than before.
        let is_determined =
            |group: &Vec<usize>| group.iter().filter(|&&at| shape[at] == Type::DYNAMIC).count() < 2;
        let is_inverse =
            collapse.reassociation(ir) == op.reassociation(ir) && groups.iter().all(is_determined);
        if_same_type(ir, *op, collapse.src(ir)).filter(|_| is_inverse || dynamic_count(shape) < 2)
    })
}

pub(super) fn reshape(ir: &mut Ir, op: Reshape) -> Option<Folded> {
    let (source, ty) = (op.source(ir), op.result(ir).ty(ir));
    if source.ty(ir) == ty && (ty.static_shape(ir).is_some() || ty.rank(ir) == Some(1)) {
        return Some(source.into());
    }
    reshaped_constant(ir, *op).or_else(|| {
        let first = source.defined_by::<Reshape>(ir).filter(|&first| first != op)?.source(ir);
        let counts = first.ty(ir).element_count(ir).zip(ty.element_count(ir));
        counts.is_none_or(|(from, to)| from == to).then(|| in_place(ir, *op, 0, first))?
    })
}

pub(super) fn concat(ir: &mut Ir, op: Concat) -> Option<Folded> {
    if op.operand_count(ir) == 1 { if_same_type(ir, *op, op.operand(ir, 0)) } else { None }
}

pub(super) fn pad(ir: &mut Ir, op: Pad) -> Option<Folded> {
    let adds_nothing = op.mixed_low(ir).iter().chain(&op.mixed_high(ir)).all(|it| it.known(ir) == Some(0));
    if_same_type(ir, *op, op.source(ir)).filter(|_| adds_nothing && !op.nofold(ir))
}

/// What `value` is a cast of, if that cast only forgets sizes.
pub(crate) fn before_vague_cast(ir: &Ir, value: Value) -> Option<Value> {
    let source = value.defined_by::<Cast>(ir)?.source(ir);
    (source != value && keeps_static_sizes(ir, source.ty(ir), value.ty(ir))).then_some(source)
}

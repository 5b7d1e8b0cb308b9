//! Folds of the ops that move elements. Each takes a bounded number of steps, and none makes a large
//! constant from small ones.

use unbraid_ir::mixed::{self, Mixed, MixedList};
use unbraid_ir::{Attr, Edit, Folded, Ir, Op, Type, Value, Values};

use super::shape::{count, is_vector, position_of, sizes};
use super::verify::can_broadcast;
use super::*;
use crate::ub::PoisonAttr;

/// How many ops back an element is followed.
const MAX_STEPS: usize = 256;

/// The most elements of a constant that is made by putting others together.
const MAX_ASSEMBLED: usize = 256;

fn poison(ir: &Ir) -> Attr {
    *PoisonAttr::new(ir)
}

/// The element of `constant` at `position`. Poison and scalars are their own.
fn element_at(ir: &Ir, constant: Attr, position: &[i64]) -> Option<Attr> {
    match constant.ty(ir).filter(|&ty| is_vector(ir, ty)) {
        Some(ty) => constant.element_at(ir, flat_index(sizes(ir, ty), position)?),
        None => Some(constant),
    }
}

/// The constant that result `index` of the [`Rearrangement`] `op` is.
fn constant_result(ir: &Ir, op: Op, index: usize) -> Option<Attr> {
    let data = if op.is::<Extract>(ir) {
        1
    } else if op.is::<Insert>(ir) {
        2
    } else {
        usize::MAX
    };
    let inputs: Vec<Attr> =
        op.operands(ir).take(data).map(|operand| operand.constant(ir)).collect::<Option<_>>()?;
    let (moves, ty) = (*op.interface::<Rearrangement>(ir)?, op.result_at(ir, index).ty(ir));
    let uniform = |&input: &Attr| {
        if input.ty(ir).is_some_and(|ty| is_vector(ir, ty)) { input.as_splat(ir) } else { Some(input) }
    };
    let whole = |elements: &[Attr]| match elements {
        _ if elements.iter().all(|&element| element == poison(ir)) => Some(poison(ir)),
        _ if elements
            .iter()
            .any(|&element| element.ty(ir).is_none_or(|own| Some(own) != ty.element(ir).or(Some(ty)))) =>
        {
            None
        }
        [element] if !is_vector(ir, ty) => Some(*element),
        _ if elements.iter().all(|element| element.as_int(ir).is_some() || element.as_f64(ir).is_some()) => {
            Some(Attr::dense(ir, ty, elements))
        }
        _ => None,
    };
    if let Some(first) =
        uniform(inputs.first()?).filter(|&first| inputs.iter().all(|one| uniform(one) == Some(first)))
    {
        return whole(&[first]);
    }
    let limit = if inputs.len() == 1 && !op.is::<Broadcast>(ir) { MAX_ELEMENTS } else { MAX_ASSEMBLED };
    count(sizes(ir, ty)).filter(|&count| count <= limit.max(inputs.len()) && !ty.is_scalable(ir))?;
    let element = |position: Position| match moves.origin(ir, op, index, &position)? {
        Origin::Operand(operand, position) => element_at(ir, inputs[operand], &position),
        Origin::Poison => Some(poison(ir)),
    };
    whole(&positions(sizes(ir, ty)).map(element).collect::<Option<Vec<_>>>()?)
}

pub(super) fn constant(ir: &Ir, op: Op) -> Option<Folded> {
    if op.result_count(ir) == 1 {
        return constant_result(ir, op, 0).map(Folded::Constant);
    }
    let results = (0..op.result_count(ir)).map(|index| constant_result(ir, op, index).map(Folded::Constant));
    results.collect::<Option<_>>().map(Folded::Results)
}

/// `value`, if it can stand for the result of `op`.
fn stand_in(ir: &Ir, op: Op, value: Value) -> Option<Folded> {
    let result = op.result(ir);
    (value != result && value.ty(ir) == result.ty(ir)).then_some(value.into())
}

/// The fold of an op that changes nothing if its first operand has the type of its result.
pub(super) fn same_or_constant(ir: &Ir, op: Op) -> Option<Folded> {
    stand_in(ir, op, op.operand(ir, 0)).or_else(|| constant(ir, op))
}

/// Makes `source` the first operand of `op`, unless that would go round in a circle.
fn read_from(ir: &mut Ir, op: Op, source: Value) -> Option<Folded> {
    if source == op.operand(ir, 0) || source == op.result(ir) {
        return None;
    }
    ir.set_operand(op, 0, source);
    Some(Folded::InPlace)
}

/// Skips an op of the same kind that defines the operand of `op`.
fn skip_twin(ir: &mut Ir, op: Op) -> Option<Folded> {
    let twin = op.operand(ir, 0).defining_op(ir).filter(|twin| twin.name(ir) == op.name(ir))?;
    read_from(ir, op, twin.operand(ir, 0))
}

pub(super) fn broadcast(ir: &mut Ir, op: Broadcast) -> Option<Folded> {
    same_or_constant(ir, *op).or_else(|| skip_twin(ir, *op))
}

pub(super) fn shape_cast(ir: &mut Ir, op: ShapeCast) -> Option<Folded> {
    same_or_constant(ir, *op).or_else(|| skip_twin(ir, *op))
}

pub(super) fn bitcast(ir: &mut Ir, op: BitCast) -> Option<Folded> {
    stand_in(ir, *op, op.source(ir)).or_else(|| skip_twin(ir, *op))
}

pub(super) fn transpose(ir: &mut Ir, op: Transpose) -> Option<Folded> {
    let outer = op.permutation(ir);
    if outer.is_sorted() {
        return stand_in(ir, *op, op.vector(ir));
    }
    let Some(inner) = op.vector(ir).defined_by::<Transpose>(ir) else { return constant(ir, *op) };
    let both: Position = outer.iter().map(|&axis| inner.permutation(ir)[axis as usize]).collect();
    let (both, source) = (Attr::dense_array(ir, Type::I64, &both), inner.vector(ir));
    read_from(ir, *op, source).inspect(|_| ir.set_property_at(op, Transpose::PERMUTATION_SLOT, both))
}

pub(super) fn shuffle(ir: &mut Ir, op: Shuffle) -> Option<Folded> {
    let (mask, length) = (op.mask(ir), *sizes(ir, op.v1(ir).ty(ir)).first().unwrap_or(&1));
    let whole = [(op.v1(ir), 0), (op.v2(ir), length)].into_iter().find_map(|(operand, start): (_, i64)| {
        let counts_up = mask.iter().enumerate().all(|(place, &picked)| picked - start == place as i64);
        stand_in(ir, *op, operand).filter(|_| counts_up)
    });
    whole.or_else(|| constant(ir, *op))
}

pub(super) fn deinterleave(ir: &mut Ir, op: Deinterleave) -> Option<Folded> {
    match op.source(ir).defined_by::<Interleave>(ir) {
        Some(inner) if inner.lhs(ir).ty(ir) == op.even(ir).ty(ir) => {
            Some(Folded::Results(inner.operands(ir).map(Folded::Value).collect()))
        }
        _ => constant(ir, *op),
    }
}

/// An element of a vector or a scalar, or poison.
type Element = Option<(Value, Position)>;

/// Follows the element of `value` at `position` back through the ops that only moved it.
fn trace(ir: &Ir, mut value: Value, mut position: Position) -> Option<Element> {
    for _ in 0..MAX_STEPS {
        let step = value.defining_op(ir).filter(|_| is_vector(ir, value.ty(ir))).and_then(|op| {
            let result = op.results(ir).take(2).position(|result| result == value)?;
            Some((op, op.interface::<Rearrangement>(ir)?.origin(ir, op, result, &position)?))
        });
        match step {
            Some((op, Origin::Operand(operand, inner))) => {
                (value, position) = (op.operand(ir, operand), inner)
            }
            Some((_, Origin::Poison)) => return Some(None),
            None => return Some(Some((value, position))),
        }
    }
    None
}

/// The scalar or the constant that `element` is.
fn settle(ir: &Ir, element: &Element) -> Option<Folded> {
    let Some((value, position)) = element else { return Some(poison(ir).into()) };
    if !is_vector(ir, value.ty(ir)) {
        return Some((*value).into());
    }
    let found = element_at(ir, value.constant(ir)?, position);
    found.filter(|found| found.as_bytes(ir).is_none()).map(Folded::Constant)
}

/// Follows the part of `value` at `position` back through insertions, extractions and broadcasts.
fn trace_part(ir: &Ir, mut value: Value, mut position: Position) -> Option<(Value, Position)> {
    for _ in 0..MAX_STEPS {
        let Some(op) = value.defining_op(ir).filter(|_| !position.is_empty()) else {
            return Some((value, position));
        };
        if let Some(insert) = op.cast::<Insert>(ir).filter(|&insert| is_exact(ir, insert)) {
            let place = insert.static_position(ir);
            if let Some(rest) = position.strip_prefix(place) {
                (value, position) = (insert.value(ir), rest.into());
                continue;
            } else if !place.starts_with(&position) {
                value = insert.dest(ir);
                continue;
            }
        } else if let Some(extract) = op.cast::<Extract>(ir).filter(|op| is_constant(op.static_position(ir)))
        {
            position.insert_from_slice(0, extract.static_position(ir));
            value = extract.source(ir);
            continue;
        }
        return Some((value, position));
    }
    None
}

fn is_constant(position: &[i64]) -> bool {
    position.iter().all(|&index| index >= 0)
}

/// Whether `op` replaces a known part whole.
pub(super) fn is_exact(ir: &Ir, op: Insert) -> bool {
    let (place, [value, dest]) = (op.static_position(ir), [op.value(ir), op.dest(ir)].map(|one| one.ty(ir)));
    is_constant(place) && sizes(ir, dest).get(place.len()..) == Some(sizes(ir, value))
}

/// Gives an extraction or insertion the operands `data`, and `position`.
fn reposition(ir: &mut Ir, op: Op, data: &[Value], position: &[Mixed]) -> Option<Folded> {
    let (statics, values) = mixed::split(position);
    let operands: Values = data.iter().copied().chain(values).collect();
    ir.set_operands(op, &operands);
    ir.set_property(op, "static_position", Attr::dense_array(ir, Type::I64, &statics)).ok()?;
    Some(Folded::InPlace)
}

/// Makes the constant indices of an op with the operands `data` static, and folds a poison position.
fn fold_position(ir: &mut Ir, op: Op, data: &[Value], old: &[Mixed]) -> Option<Folded> {
    if old.contains(&Mixed::Constant(POISON_INDEX)) {
        return Some(poison(ir).into());
    }
    let sizes = sizes(ir, data.last()?.ty(ir));
    let fold = |(&index, &size): (&Mixed, &i64)| {
        index.known(ir).filter(|known| (0..size).contains(known)).map_or(index, Mixed::Constant)
    };
    let new: MixedList = old.iter().zip(sizes).map(fold).collect();
    if *new == *old { None } else { reposition(ir, op, data, &new) }
}

pub(super) fn extract(ir: &mut Ir, op: Extract) -> Option<Folded> {
    let (source, position, ty) = (op.source(ir), op.position(ir), op.result(ir).ty(ir));
    if let Some(folded) = fold_position(ir, *op, &[source], &position).or_else(|| constant(ir, *op)) {
        return Some(folded);
    }
    if ty != part_type(ir, source.ty(ir), position.len()) {
        return None;
    }
    if let Some(repeated) =
        source.defined_by::<Broadcast>(ir).and_then(|inner| stand_in(ir, *op, inner.source(ir)))
    {
        return Some(repeated);
    }
    let place: Position = position.iter().map(|index| index.as_constant()).collect::<Option<_>>()?;
    let (found, place) = if is_vector(ir, ty) {
        trace_part(ir, source, place)?
    } else {
        let element = trace(ir, source, place)?;
        match settle(ir, &element) {
            Some(Folded::Value(value)) => return stand_in(ir, *op, value),
            Some(constant) => return Some(constant),
            None => element?,
        }
    };
    if place.is_empty() && is_vector(ir, ty) {
        return stand_in(ir, *op, found);
    }
    let is_progress =
        found != source && found != op.result(ir) && part_type(ir, found.ty(ir), place.len()) == ty;
    let place: MixedList = place.into_iter().map(Mixed::Constant).collect();
    if is_progress { reposition(ir, *op, &[found], &place) } else { None }
}

pub(super) fn insert(ir: &mut Ir, op: Insert) -> Option<Folded> {
    let (value, dest, position) = (op.value(ir), op.dest(ir), op.position(ir));
    if let Some(folded) =
        fold_position(ir, *op, &[value, dest], &position).or_else(|| same_or_constant(ir, *op))
    {
        return Some(folded);
    }
    if value
        .defined_by::<Extract>(ir)
        .is_some_and(|own| own.source(ir) == dest && own.position(ir) == position)
    {
        return stand_in(ir, *op, dest);
    }
    let overwritten = dest.defined_by::<Insert>(ir).filter(|earlier| earlier.position(ir) == position)?;
    let older = Some(overwritten.dest(ir)).filter(|&older| older != dest && older != op.result(ir))?;
    ir.set_operand(op, 1, older);
    Some(Folded::InPlace)
}

/// The vector that `value` is the element at `flat` of, in row-major order.
fn vector_of(ir: &Ir, value: Value, flat: usize) -> Option<Value> {
    let op = value.defining_op(ir)?;
    let is_it = match op.cast::<Extract>(ir) {
        Some(op) => flat_index(sizes(ir, op.source(ir).ty(ir)), op.static_position(ir)) == Some(flat),
        None => op.is::<ToElements>(ir) && flat < op.result_count(ir) && op.result_at(ir, flat) == value,
    };
    is_it.then(|| op.operand(ir, 0))
}

pub(super) fn from_elements(ir: &mut Ir, op: FromElements) -> Option<Folded> {
    let mut sources = op.operands(ir).enumerate().map(|(flat, element)| vector_of(ir, element, flat));
    let source = sources.next()?.filter(|&first| sources.all(|other| other == Some(first)));
    source.map_or_else(|| constant(ir, *op), |source| stand_in(ir, *op, source))
}

pub(super) fn to_elements(ir: &mut Ir, op: ToElements) -> Option<Folded> {
    let source = op.source(ir);
    let element = |flat| settle(ir, &trace(ir, source, position_of(sizes(ir, source.ty(ir)), flat))?);
    let mut elements: Vec<Folded> = (0..op.result_count(ir)).map(element).collect::<Option<_>>()?;
    if elements.iter().any(|one| matches!(one, Folded::Value(value) if value.defining_op(ir) == Some(*op))) {
        return None;
    }
    if elements.len() == 1 { elements.pop() } else { Some(Folded::Results(elements)) }
}

/// Whether `source` can be broadcast to `ty`, or is one already.
pub(super) fn reaches(ir: &Ir, source: Value, ty: Type) -> bool {
    is_vector(ir, ty) && can_broadcast(ir, source.ty(ir), ty)
}

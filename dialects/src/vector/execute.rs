//! What the ops that touch memory do in an interpreter, and what a [`Mask`] does.
//!
//! Every access is described by the element of its base that each element of its vector stands for.

use unbraid_ir::interfaces::{Evaluate, Execute, Inputs, Machine, Step, Stuck};
use unbraid_ir::{Datum, Ir, Op, Value};

use super::shape::{count, sizes};
use super::*;
use crate::meaning::buffers::Buffer;
use crate::meaning::{Outcome, nothing, one, word};

/// How the position in the vector gives the indices in the base.
enum Addressing {
    /// Each dimension of the vector runs along one of the base, and may be promised to stay within it.
    Box(Vec<Option<usize>>, Vec<bool>),
    /// The elements that the mask selects are neighbours.
    Packed,
    /// A vector gives each element's distance from the first.
    Indexed(Value),
}

struct Access {
    base: Value,
    start: Vec<Value>,
    vector: Value,
    addressing: Addressing,
    masks: Vec<Value>,
    /// What a read gives for the elements that it leaves out.
    fallback: Option<Value>,
}

impl Access {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        if let Some(Transfer { vector, base, indices, axes, in_bounds, mask, padding }) = Transfer::of(ir, op)
        {
            let (addressing, masks) = (Addressing::Box(axes, in_bounds), mask.into_iter().collect());
            return Some(Self {
                base,
                start: indices.to_vec(),
                vector,
                addressing,
                masks,
                fallback: padding,
            });
        }
        let mut operands: Vec<Value> = op.operands(ir).collect();
        if op.is::<Store>(ir) {
            operands.rotate_left(1);
        } else if op.is::<Load>(ir) {
            operands.push(op.result(ir));
        }
        let (&base, rest) = operands.split_first()?;
        let (start, rest) = rest.split_at_checked(base.ty(ir).rank(ir)?)?;
        let (&vector, rest) = rest.split_last()?;
        let addressing = match rest {
            &[indices, _] => Addressing::Indexed(indices),
            _ if op.is::<ExpandLoad>(ir) || op.is::<CompressStore>(ir) => Addressing::Packed,
            _ => {
                let rank = sizes(ir, vector.ty(ir)).len() - sizes(ir, base.ty(ir).element(ir)?).len();
                Addressing::Box(
                    (start.len().checked_sub(rank)?..start.len()).map(Some).collect(),
                    vec![true; rank],
                )
            }
        };
        let (masks, fallback) = (rest.last().copied().into_iter().collect(), rest.last().map(|_| vector));
        Some(Self { base, start: start.to_vec(), vector, addressing, masks, fallback })
    }

    /// For each element of the base's type in the vector, its indices in the base, unless it is left out.
    fn places(&self, machine: &dyn Machine, ir: &Ir, limits: &[i64]) -> Outcome<Vec<Option<Position>>> {
        let all = sizes(ir, self.vector.ty(ir));
        let shape = if let Addressing::Box(axes, _) = &self.addressing { &all[..axes.len()] } else { all };
        let start =
            self.start.iter().map(|&index| word(&machine.get(index)?)).collect::<Outcome<Position>>()?;
        let (mut places, mut packed) = (Vec::new(), 0);
        for (flat, position) in positions(shape).enumerate() {
            let (mut place, mut is_on) = (start.clone(), true);
            for &mask in &self.masks {
                let bit = flat_index(sizes(ir, mask.ty(ir)), &self.mask_position(&position));
                is_on &= word(machine.get(mask)?.part(bit.ok_or(Stuck::Unknown)?))? != 0;
            }
            match &self.addressing {
                _ if !is_on => {}
                Addressing::Box(axes, in_bounds) => {
                    for ((&axis, &is_promised), step) in axes.iter().zip(in_bounds).zip(position) {
                        let Some(axis) = axis else { continue };
                        place[axis] = place[axis].saturating_add(step);
                        is_on &= is_promised || place[axis] < limits[axis];
                    }
                }
                Addressing::Packed => {
                    advance(&mut place, limits, packed);
                    packed += 1;
                }
                Addressing::Indexed(indices) => {
                    advance(&mut place, limits, word(machine.get(*indices)?.part(flat))?)
                }
            }
            places.push(is_on.then_some(place));
        }
        Ok(places)
    }

    fn mask_position(&self, position: &[i64]) -> Position {
        let Addressing::Box(axes, _) = &self.addressing else { return position.into() };
        let mut moved: Vec<_> = axes.iter().zip(position).filter(|(axis, _)| axis.is_some()).collect();
        moved.sort_unstable();
        let only = moved.is_empty().then_some(0);
        moved.into_iter().map(|(_, &index)| index).chain(only).collect()
    }
}

/// Moves `place` on by `distance` elements in row-major order.
fn advance(place: &mut [i64], limits: &[i64], mut distance: i64) {
    for (axis, index) in place.iter_mut().enumerate().rev() {
        *index = index.saturating_add(distance);
        if axis == 0 || limits[axis] == 0 {
            break;
        }
        (distance, *index) = (index.div_euclid(limits[axis]), index.rem_euclid(limits[axis]));
    }
}

pub(super) const ACCESS: Execute = Execute::new(|machine, x| {
    let (ir, op) = (x.ir(), x.op());
    let mut access = Access::of(ir, op).ok_or(Stuck::Unknown)?;
    access
        .masks
        .extend(op.parent_op(ir).and_then(|parent| parent.cast::<Mask>(ir)).map(|outer| outer.mask(ir)));
    let (ty, base_type, base) = (access.vector.ty(ir), access.base.ty(ir), machine.get(access.base)?);
    let element = base_type.element_or_self(ir);
    let is_plain = !ty.is_scalable(ir) && element.element_or_self(ir) == ty.element_or_self(ir);
    let total =
        count(sizes(ir, ty)).filter(|&total| total <= MAX_ELEMENTS && is_plain).ok_or(Stuck::Unknown)?;
    let is_tensor = matches!(base_type.kind(ir), TypeKind::Tensor { .. });
    let buffer = if is_tensor { None } else { Some(Buffer::of(&base)?) };
    let limits =
        buffer.as_ref().map(|buffer| &*buffer.sizes).or(base_type.static_shape(ir)).ok_or(Stuck::Unknown)?;
    let places = access.places(machine, ir, limits)?;
    let lanes =
        count(sizes(ir, element)).filter(|&lanes| lanes * places.len() == total).ok_or(Stuck::Unknown)?;
    let is_nested = is_vector(ir, element);
    let within =
        |place: &[i64]| flat_index(limits, place).ok_or(Stuck::Undefined("an index is out of bounds"));
    if is_tensor && is_nested || matches!(base, Datum::Attr(_)) {
        return Err(Stuck::Unknown);
    }

    if op.result_types(ir).any(|ty| is_vector(ir, ty)) {
        let mut elements = Vec::with_capacity(total);
        for (flat, place) in places.iter().enumerate() {
            let found = match (place, &buffer) {
                (Some(place), Some(buffer)) => {
                    machine.load(buffer.address(machine, ir, element, place)?, element)?
                }
                (Some(place), None) => base.part(within(place)?).clone(),
                (None, _) => {
                    let fallback = machine.get(access.fallback.ok_or(Stuck::Unknown)?)?;
                    if is_nested { fallback } else { fallback.part(flat).clone() }
                }
            };
            elements.extend((0..lanes).map(|lane| found.part(lane).clone()));
        }
        return one(Datum::parts(elements));
    }
    let vector = machine.get(access.vector)?;
    let written = places.iter().enumerate().filter_map(|(flat, place)| Some((flat, place.as_ref()?)));
    let Some(buffer) = &buffer else {
        let all = count(limits).filter(|&all| all <= MAX_ELEMENTS).ok_or(Stuck::Unknown)?;
        let mut elements: Vec<Datum> = (0..all).map(|flat| base.part(flat).clone()).collect();
        for (flat, place) in written {
            elements[within(place)?] = vector.part(flat).clone();
        }
        return if op.result_count(ir) == 0 { nothing() } else { one(Datum::parts(elements)) };
    };
    for (flat, place) in written {
        let part = |lane| vector.part(flat * lanes + lane).clone();
        let datum = if is_nested { Datum::parts((0..lanes).map(part)) } else { part(0) };
        machine.store(buffer.address(machine, ir, element, place)?, element, &datum)?;
    }
    nothing()
});

pub(super) const TYPE_CAST: Execute = Execute::new(|_, x| {
    let shape = x.op().result(x.ir()).ty(x.ir()).shape(x.ir()).ok_or(Stuck::Unknown)?;
    let strides = (1..=shape.len()).map(|next| count(&shape[next..]).unwrap_or_default() as i64);
    let extents = shape.iter().copied().chain(strides).map(Datum::from);
    one(Datum::parts((0..3).map(|index| x.get(0).part(index).clone()).chain(extents)))
});

/// An access finds the mask around it. An op that computes gets the mask after its operands.
pub(super) const MASK: Execute = Execute::new(|machine, x| {
    let (ir, op) = (x.ir(), x.op().cast::<Mask>(x.ir()).ok_or(Stuck::Unknown)?);
    let inner = op.masked_op(ir);
    if inner.is_some_and(|inner| inner.name(ir).dialect_str(ir) != "vector") {
        return Err(Stuck::Unknown);
    }
    if let Some((inner, meaning)) = inner.and_then(|inner| Some((inner, inner.interface::<Evaluate>(ir)?))) {
        let data = inner.operands(ir).chain([op.mask(ir)]).map(|value| machine.get(value));
        return one(meaning.apply(&Inputs::new(ir, inner, &data.collect::<Outcome<Vec<_>>>()?))?);
    }
    match (machine.resumed(), x.all()) {
        (None, _) => Ok(Step::Enter(op.body(ir), Vec::new())),
        (Some((_, results)), [mask, passthru]) => {
            let [shape, own] = [op.mask(ir), op.result_at(ir, 0)].map(|value| sizes(ir, value.ty(ir)));
            let total =
                count(shape).filter(|&total| total <= MAX_ELEMENTS && shape == own).ok_or(Stuck::Unknown)?;
            let pick = |flat| {
                Ok(if word(mask.part(flat))? == 0 { passthru } else { &results[0] }.part(flat).clone())
            };
            one(Datum::parts((0..total).map(pick).collect::<Outcome<Vec<_>>>()?))
        }
        (Some((_, results)), _) => Ok(Step::Done(results)),
    }
});

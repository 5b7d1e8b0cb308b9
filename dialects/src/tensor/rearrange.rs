//! Where each element of a result comes from, for the ops that only move elements.
//!
//! This is all that the interpreter and a scalarizing pass need to know of them.

use unbraid_ir::interfaces::Stuck;
use unbraid_ir::mixed::Statics;
use unbraid_ir::{Ir, Op, Value};

use super::{Concat, is_tensor};
use crate::shapes::Slice;

/// The most elements that are listed for one tensor.
const MAX_ELEMENTS: u64 = 1 << 22;
const OUT_OF_BOUNDS: Stuck = Stuck::Undefined("it reaches outside the tensor");

/// An element of an operand. A scalar is its own only element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The index of the operand.
    pub operand: usize,
    /// The element's position in it, in row-major order.
    pub position: usize,
}

type Origins = Result<Vec<Origin>, Stuck>;
type Known<'a> = &'a dyn Fn(Value) -> Option<i64>;

/// Each element of the op's one result is an element of an operand.
#[derive(Clone, Copy, Debug)]
pub struct Rearrangement(fn(&Ir, Op, Known<'_>) -> Origins);

impl Rearrangement {
    /// An op for which `origins` does what [`origins`](Self::origins) promises.
    pub const fn new(origins: fn(&Ir, Op, Known<'_>) -> Origins) -> Self {
        Self(origins)
    }

    /// The origin of each element of the result of `op`, in row-major order. `known` gives the contents of its
    /// `index` operands. It is [`Stuck::Unknown`] if one is not known, or a shape is dynamic or has more than
    /// 2²² elements.
    pub fn origins(self, ir: &Ir, op: Op, known: Known<'_>) -> Origins {
        (self.0)(ir, op, known)
    }
}

pub(crate) fn static_shape(ir: &Ir, tensor: Value) -> Result<&[i64], Stuck> {
    tensor.ty(ir).static_shape(ir).filter(|_| tensor.ty(ir).element_count(ir).is_some()).ok_or(Stuck::Unknown)
}

/// How many elements `value` has, unless that is too many to list.
pub(crate) fn count(ir: &Ir, value: Value) -> Result<usize, Stuck> {
    let count = if is_tensor(ir, value.ty(ir)) { value.ty(ir).element_count(ir) } else { Some(1) };
    count.filter(|&count| count <= MAX_ELEMENTS).map(|count| count as usize).ok_or(Stuck::Unknown)
}

/// The row-major position of `indices`, if they are within the static `shape`.
pub(crate) fn position(shape: &[i64], indices: &[i64]) -> Option<usize> {
    shape.iter().zip(indices).try_fold(0_usize, |position, (&size, &index)| {
        let (size, index) = (usize::try_from(size).ok()?, usize::try_from(index).ok()?);
        position.checked_mul(size)?.checked_add(index).filter(|_| index < size)
    })
}

/// The indices of the element of `shape` at `position`.
pub(super) fn indices_at(shape: &[i64], position: usize) -> Statics {
    let (mut indices, mut rest) = (Statics::from_slice(shape), position as i64);
    for index in indices.iter_mut().rev() {
        (rest, *index) = (rest / *index, rest % *index);
    }
    indices
}

fn all_of(operand: usize, count: usize) -> Vec<Origin> {
    (0..count).map(|position| Origin { operand, position }).collect()
}

/// The position that the operands after the tensor at `operand` name in it.
fn indexed(ir: &Ir, op: Op, operand: usize, known: Known<'_>) -> Result<usize, Stuck> {
    let indices: Statics =
        op.operands(ir).skip(operand + 1).map(known).collect::<Option<_>>().ok_or(Stuck::Unknown)?;
    position(static_shape(ir, op.operand(ir, operand))?, &indices).ok_or(OUT_OF_BOUNDS)
}

/// The position in `whole` of each element of `part`, which is the slice that `op` names.
fn sliced(ir: &Ir, op: Op, whole: Value, part: Value, known: Known<'_>) -> Result<Vec<usize>, Stuck> {
    let (shape, count) = (static_shape(ir, whole)?, count(ir, part)?);
    let slice = Slice::of(ir, op).ok_or(Stuck::Unknown)?;
    let lists = slice.lists().map(|list| -> Option<Statics> {
        list.iter().map(|item| item.as_value().map_or(item.as_constant(), known)).collect()
    });
    let [Some(offsets), Some(sizes), Some(strides)] = lists else { return Err(Stuck::Unknown) };
    let place = |element| {
        let steps = indices_at(&sizes, element).into_iter().zip(&strides).zip(&offsets);
        let indices = steps.map(|((index, &stride), &offset)| index.checked_mul(stride)?.checked_add(offset));
        position(shape, &indices.collect::<Option<Statics>>()?)
    };
    (0..count).map(place).collect::<Option<_>>().ok_or(OUT_OF_BOUNDS)
}

pub(super) fn from_elements(ir: &Ir, op: Op, _: Known<'_>) -> Origins {
    Ok((0..op.operand_count(ir)).map(|operand| Origin { operand, position: 0 }).collect())
}

pub(super) fn splat(ir: &Ir, op: Op, _: Known<'_>) -> Origins {
    Ok(vec![Origin { operand: 0, position: 0 }; count(ir, op.result(ir))?])
}

pub(super) fn in_order(ir: &Ir, op: Op, _: Known<'_>) -> Origins {
    let (from, to) = (count(ir, op.operand(ir, 0))?, count(ir, op.result(ir))?);
    if from == to { Ok(all_of(0, to)) } else { Err(Stuck::Undefined("it changes the number of elements")) }
}

pub(super) fn extract(ir: &Ir, op: Op, known: Known<'_>) -> Origins {
    Ok(vec![Origin { operand: 0, position: indexed(ir, op, 0, known)? }])
}

pub(super) fn insert(ir: &Ir, op: Op, known: Known<'_>) -> Origins {
    let mut origins = all_of(1, count(ir, op.result(ir))?);
    origins[indexed(ir, op, 1, known)?] = Origin { operand: 0, position: 0 };
    Ok(origins)
}

pub(super) fn extract_slice(ir: &Ir, op: Op, known: Known<'_>) -> Origins {
    let places = sliced(ir, op, op.operand(ir, 0), op.result(ir), known)?;
    Ok(places.into_iter().map(|position| Origin { operand: 0, position }).collect())
}

pub(super) fn insert_slice(ir: &Ir, op: Op, known: Known<'_>) -> Origins {
    let mut origins = all_of(1, count(ir, op.result(ir))?);
    for (position, place) in sliced(ir, op, op.result(ir), op.operand(ir, 0), known)?.into_iter().enumerate()
    {
        origins[place] = Origin { operand: 0, position };
    }
    Ok(origins)
}

pub(super) fn concat(ir: &Ir, op: Op, _: Known<'_>) -> Origins {
    let total = count(ir, op.result(ir))?;
    let counts = op.operands(ir).map(|input| count(ir, input)).collect::<Result<Vec<_>, _>>()?;
    if total == 0 {
        return Ok(Vec::new());
    }
    let along = op.cast::<Concat>(ir).ok_or(Stuck::Unknown)?.dim(ir) as usize;
    let outer = &static_shape(ir, op.result(ir))?[..along];
    // Each input gives a run of elements to each of these rows.
    let rows = outer.iter().product::<i64>() as usize;
    let runs =
        (0..rows).flat_map(|row| counts.iter().enumerate().map(move |(at, count)| (at, row, count / rows)));
    let elements = |(operand, row, length): (usize, usize, usize)| {
        (row * length..(row + 1) * length).map(move |position| Origin { operand, position })
    };
    Ok(runs.flat_map(elements).collect())
}

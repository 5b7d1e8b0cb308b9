//! The ops that only move elements, each described by where an element of its result comes from.
//!
//! That one description gives their folds, their values on constants, and their lowering.

use unbraid_ir::{Ir, Op, Type};

use super::shape::{position_of, sizes};
use super::*;

/// The op computes nothing: each element of its results is one of its operands', or poison.
#[derive(Clone, Copy, Debug)]
pub struct Rearrangement(fn(&Query<'_>) -> Option<Origin>);

/// Where an element comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The operand of this number, at this position. A scalar has the empty position.
    Operand(usize, Position),
    /// Nowhere.
    Poison,
}

impl Rearrangement {
    /// Where the element at `position` of result number `result` comes from. It is `None` if that depends on
    /// an index that is no constant, or on the length of a scalable dimension.
    pub fn origin(self, ir: &Ir, op: Op, result: usize, position: &[i64]) -> Option<Origin> {
        self.origin_given(ir, op, result, position, &|operand| {
            op.operand(ir, operand).constant(ir)?.as_i64(ir)
        })
    }

    /// As [`origin`](Self::origin), where `index` gives the value of an operand that is an index.
    pub(super) fn origin_given(
        self,
        ir: &Ir,
        op: Op,
        result: usize,
        position: &[i64],
        index: &dyn Fn(usize) -> Option<i64>,
    ) -> Option<Origin> {
        (self.0)(&Query { ir, op, result, position, index })
    }
}

struct Query<'a> {
    ir: &'a Ir,
    op: Op,
    result: usize,
    position: &'a [i64],
    index: &'a dyn Fn(usize) -> Option<i64>,
}

impl Query<'_> {
    fn operand_sizes(&self, operand: usize) -> &[i64] {
        sizes(self.ir, self.op.operand(self.ir, operand).ty(self.ir))
    }

    fn flat_index(&self) -> Option<usize> {
        flat_index(sizes(self.ir, self.op.result(self.ir).ty(self.ir)), self.position)
    }

    /// The element of `operand` at `position`, which is poison if that is out of bounds.
    fn from(&self, operand: usize, position: impl IntoIterator<Item = i64>) -> Option<Origin> {
        let position: Position = position.into_iter().collect();
        let all = dimensions(self.ir, self.op.operand(self.ir, operand).ty(self.ir));
        match position.iter().zip(&all).find(|(index, all)| !(0..all.size).contains(index)) {
            _ if position.len() != all.len() => None,
            Some((&index, all)) => (index < 0 || !all.scalable).then_some(Origin::Poison),
            None => Some(Origin::Operand(operand, position)),
        }
    }

    /// `statics`, with the operands from `first` on in place of those that are dynamic.
    fn resolve(&self, statics: &[i64], first: usize) -> Option<Position> {
        let mut operands = first..;
        statics
            .iter()
            .map(|&one| if one == Type::DYNAMIC { (self.index)(operands.next()?) } else { Some(one) })
            .collect()
    }

    fn here(&self) -> impl Iterator<Item = i64> {
        self.position.iter().copied()
    }
}

pub(super) const BROADCAST: Rearrangement = Rearrangement(|q| {
    let source = dimensions(q.ir, q.op.operand(q.ir, 0).ty(q.ir));
    let trailing = q.here().skip(q.position.len().checked_sub(source.len())?);
    q.from(0, trailing.zip(source).map(|(index, all)| if all == Dimension::fixed(1) { 0 } else { index }))
});

pub(super) const EXTRACT: Rearrangement = Rearrangement(|q| {
    let mut position = q.resolve(q.op.cast::<Extract>(q.ir)?.static_position(q.ir), 1)?;
    position.extend(q.here());
    // A vector of one element may stand for the element, and the other way round.
    position.resize(q.operand_sizes(0).len(), 0);
    q.from(0, position)
});

pub(super) const INSERT: Rearrangement = Rearrangement(|q| {
    let place = q.resolve(q.op.cast::<Insert>(q.ir)?.static_position(q.ir), 2)?;
    match q.position.strip_prefix(&*place) {
        Some(rest) => q.from(0, rest.iter().copied()),
        None if place.contains(&POISON_INDEX) => Some(Origin::Poison),
        None => q.from(1, q.here()),
    }
});

pub(super) const EXTRACT_SLICE: Rearrangement = Rearrangement(|q| {
    let offsets = q.op.cast::<ExtractStridedSlice>(q.ir)?.offsets(q.ir);
    q.from(0, q.here().enumerate().map(|(axis, index)| index + offsets.get(axis).unwrap_or(&0)))
});

pub(super) const INSERT_SLICE: Rearrangement = Rearrangement(|q| {
    let (offsets, slice) = (q.op.cast::<InsertStridedSlice>(q.ir)?.offsets(q.ir), q.operand_sizes(0));
    let within: Position = q.here().zip(offsets).map(|(index, offset)| index - offset).collect();
    let (leading, rest) = within.split_at_checked(within.len().checked_sub(slice.len())?)?;
    let is_inside = leading.iter().all(|&index| index == 0)
        && rest.iter().zip(slice).all(|(index, &size)| (0..size).contains(index));
    if is_inside { q.from(0, rest.iter().copied()) } else { q.from(1, q.here()) }
});

pub(super) const FROM_ELEMENTS: Rearrangement = Rearrangement(|q| q.from(q.flat_index()?, []));

pub(super) const TO_ELEMENTS: Rearrangement =
    Rearrangement(|q| q.from(0, position_of(q.operand_sizes(0), q.result)));

pub(super) const SHAPE_CAST: Rearrangement = Rearrangement(|q| {
    // Scalable dimensions do not matter if they are the last on both sides, and alike.
    let [from, to] = [q.op.operand(q.ir, 0), q.op.result(q.ir)].map(|value| dimensions(q.ir, value.ty(q.ir)));
    let shared = from.iter().rev().zip(to.iter().rev()).take_while(|(from, to)| from == to).count();
    if from[..from.len() - shared].iter().any(|one| one.scalable) {
        return None;
    }
    q.from(0, position_of(q.operand_sizes(0), q.flat_index()?))
});

pub(super) const TRANSPOSE: Rearrangement = Rearrangement(|q| {
    let mut position = Position::from_slice(q.position);
    for (&axis, index) in q.op.cast::<Transpose>(q.ir)?.permutation(q.ir).iter().zip(q.here()) {
        *position.get_mut(axis as usize)? = index;
    }
    q.from(0, position)
});

pub(super) const SHUFFLE: Rearrangement = Rearrangement(|q| {
    let picked = *q.op.cast::<Shuffle>(q.ir)?.mask(q.ir).get(*q.position.first()? as usize)?;
    let (rank, length) = (q.operand_sizes(0).len(), *q.operand_sizes(0).first().unwrap_or(&1));
    let (operand, first) = if picked < length { (0, picked) } else { (1, picked - length) };
    if picked == POISON_INDEX {
        return Some(Origin::Poison);
    }
    q.from(operand, [first].into_iter().chain(q.here().skip(1)).take(rank))
});

pub(super) const INTERLEAVE: Rearrangement = Rearrangement(|q| {
    let (&last, leading) = q.position.split_last()?;
    q.from((last & 1) as usize, leading.iter().copied().chain([last / 2]).take(q.operand_sizes(0).len()))
});

pub(super) const DEINTERLEAVE: Rearrangement = Rearrangement(|q| {
    let (&last, leading) = q.position.split_last()?;
    q.from(0, leading.iter().copied().chain([last.checked_mul(2)? + q.result as i64]))
});

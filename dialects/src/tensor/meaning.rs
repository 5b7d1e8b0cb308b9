//! What tensor ops compute. A datum has no shape of its own, so only ops on static shapes can be run.

use std::cell::Cell;

use unbraid_ir::interfaces::{Evaluate, Execute, Inputs, Machine, Step, Stuck};
use unbraid_ir::mixed::Statics;
use unbraid_ir::{Datum, Int, Type, Value};

use super::rearrange::{count, indices_at, position, static_shape};
use super::{Origin, Pad, Rearrangement, is_tensor};

/// The most elements of a constant that propagation makes.
const MAX_FOLDED: usize = 1 << 10;

/// The contents of `value`, if it is an integer operand.
fn integer(x: &Inputs<'_>, value: Value) -> Option<i64> {
    x.get(x.op().operands(x.ir()).position(|operand| operand == value)?).as_int()?.to_i64()
}

fn element(tensor: &Datum, position: usize) -> Result<Datum, Stuck> {
    if matches!(tensor, Datum::Attr(_)) { Err(Stuck::Unknown) } else { Ok(tensor.part(position).clone()) }
}

/// The meaning of a [`Rearrangement`].
pub(super) const EVALUATE: Evaluate = Evaluate::new(|x| {
    let (ir, op) = (x.ir(), x.op());
    if x.is_folding() && count(ir, op.result(ir))? > MAX_FOLDED {
        return Err(Stuck::Unknown);
    }
    let rearrangement = op.interface::<Rearrangement>(ir).ok_or(Stuck::Unknown)?;
    let is_poisoned = Cell::new(false);
    let known = |value| {
        let number = integer(x, value);
        is_poisoned.set(is_poisoned.get() || number.is_none());
        number
    };
    let origins = rearrangement.origins(ir, op, &known);
    let origins = origins.map_err(|stuck| if is_poisoned.get() { Stuck::Poison } else { stuck })?;
    let mut elements = origins.into_iter().map(|Origin { operand, position }| {
        let is_whole = !is_tensor(ir, op.operand(ir, operand).ty(ir));
        if is_whole { Ok(x.get(operand).clone()) } else { element(x.get(operand), position) }
    });
    if is_tensor(ir, op.result(ir).ty(ir)) {
        elements.collect::<Result<_, _>>().map(Datum::Parts)
    } else {
        elements.next().unwrap_or(Err(Stuck::Unknown))
    }
});

/// A run may use any elements for unspecified ones, which is what poison allows. A fold must not make poison.
pub(super) const EMPTY: Evaluate =
    Evaluate::new(|x| Err(if x.is_folding() { Stuck::Unknown } else { Stuck::Poison }));

pub(super) const DIM: Evaluate = Evaluate::new(|x| {
    let shape = x.op().operand(x.ir(), 0).ty(x.ir()).shape(x.ir()).ok_or(Stuck::Unknown)?;
    match x.signed(1)?.to::<usize>().and_then(|dimension| shape.get(dimension)) {
        Some(&Type::DYNAMIC) => Err(Stuck::Unknown),
        Some(&size) => Ok(size.into()),
        None => Err(Stuck::Undefined("the tensor has no such dimension")),
    }
});

pub(super) const RANK: Evaluate = Evaluate::new(|x| {
    let rank = x.op().operand(x.ir(), 0).ty(x.ir()).rank(x.ir());
    rank.map(|rank| Int::from(rank).into()).ok_or(Stuck::Unknown)
});

pub(super) const BITCAST: Evaluate = Evaluate::elementwise(|x| {
    let bits = match x.get(0) {
        Datum::Float(bits) => Int::from(*bits),
        _ => x.unsigned(0)?,
    };
    match x.result_type().as_float(x.ir()) {
        Some(_) => bits.to().map(Datum::Float).ok_or(Stuck::Unknown),
        None => Ok(bits.into()),
    }
});

pub(super) const GENERATE: Execute = Execute::new(|machine, x| fill(machine, x, &|_| Ok(None)));

pub(super) const PAD: Execute = Execute::new(|machine, x| {
    let ir = x.ir();
    let op = x.op().cast::<Pad>(ir).ok_or(Stuck::Unknown)?;
    let low =
        op.mixed_low(ir).into_iter().map(|it| it.as_value().map_or(it.as_constant(), |it| integer(x, it)));
    let (low, shape) =
        (low.collect::<Option<Statics>>().ok_or(Stuck::Poison)?, static_shape(ir, op.source(ir))?);
    fill(machine, x, &|indices| {
        let inner: Statics =
            indices.iter().zip(&low).map(|(index, &low)| index.saturating_sub(low)).collect();
        position(shape, &inner).map(|position| element(x.get(0), position)).transpose()
    })
});

type Given<'a> = &'a dyn Fn(&[i64]) -> Result<Option<Datum>, Stuck>;

/// Gathers the result's elements in order, and runs the op's region for each that is not `given`.
fn fill(machine: &mut dyn Machine, x: &Inputs<'_>, given: Given<'_>) -> Result<Step, Stuck> {
    let (ir, op) = (x.ir(), x.op());
    let (shape, total) = (static_shape(ir, op.result(ir))?, count(ir, op.result(ir))?);
    let yielded = machine.resumed().map(|(_, yielded)| yielded);
    let elements = machine.state();
    elements.extend(yielded.unwrap_or_default());
    while elements.len() < total {
        let indices = indices_at(shape, elements.len());
        match given(&indices)? {
            Some(element) => elements.push(element),
            None => return Ok(Step::Enter(op.region(ir, 0), indices.into_iter().map(Datum::from).collect())),
        }
    }
    Ok(Step::Done(vec![Datum::parts(elements.drain(..))]))
}

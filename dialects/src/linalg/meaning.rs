//! What structured ops compute, on buffers and on tensors of static shapes. Iterations run in row-major order.
//!
//! Between two iterations, an op keeps its counters and then the elements of each of its results.

use unbraid_ir::interfaces::{Execute, Inputs, Machine, Step, Stuck};
use unbraid_ir::{AffineMap, Datum, Type};

use super::structured::{element, inits, is_buffer};
use super::{Index, Structured};
use crate::meaning::buffers::Buffer;
use crate::meaning::{Outcome, one, word};
use crate::tensor::{count, is_tensor, position, static_shape};

const OUT_OF_BOUNDS: Stuck = Stuck::Undefined("an index is out of bounds");

pub(super) const STRUCTURED: Execute = Execute::new(iterate);

pub(super) const INDEX: Execute = Execute::new(|machine, x| {
    let op = x.op().cast::<Index>(x.ir()).ok_or(Stuck::Unknown)?;
    one(machine.parent_state().get(op.dim(x.ir()) as usize).ok_or(Stuck::Unknown)?.clone())
});

/// An operand, as the loops see it.
enum Operand<'a> {
    Scalar,
    Buffer(Buffer),
    /// The elements of an output are in the op's state, from `kept_at` on.
    Tensor {
        shape: &'a [i64],
        count: usize,
        kept_at: Option<usize>,
    },
}

/// Where an element is.
enum Place {
    Given(Datum),
    Memory(u64, Type),
    State(usize),
}

struct Nest<'a, 'b> {
    x: &'a Inputs<'b>,
    operands: Vec<Operand<'a>>,
    maps: Vec<AffineMap>,
    ranges: Vec<i64>,
}

impl<'a, 'b> Nest<'a, 'b> {
    fn of(x: &'a Inputs<'b>) -> Outcome<Self> {
        let (ir, op) = (x.ir(), x.op());
        let indexing = Structured::assume(op).indexing(ir).map_err(|_| Stuck::Unknown)?;
        let (outputs, mut kept) = (inits(ir, op), indexing.iterators.len());
        let operand = |(index, value)| {
            if is_buffer(ir, value) {
                return Buffer::of(x.get(index)).map(Operand::Buffer);
            }
            if !is_tensor(ir, value.ty(ir)) {
                return Ok(Operand::Scalar);
            }
            let (count, kept_at) = (count(ir, value)?, outputs.contains(&index).then_some(kept));
            kept += kept_at.map_or(0, |_| count);
            if matches!(x.get(index), Datum::Attr(_)) {
                return Err(Stuck::Unknown);
            }
            Ok(Operand::Tensor { shape: static_shape(ir, value)?, count, kept_at })
        };
        let operands = op.operands(ir).enumerate().map(operand).collect::<Outcome<Vec<_>>>()?;
        let range = |(operand, dimension): (usize, usize)| match &operands[operand] {
            Operand::Buffer(buffer) => buffer.sizes.get(dimension).copied(),
            Operand::Tensor { shape, .. } => shape.get(dimension).copied(),
            Operand::Scalar => None,
        };
        let ranges =
            indexing.loop_sources().ok().and_then(|sources| sources.into_iter().map(range).collect());
        Ok(Self { x, ranges: ranges.ok_or(Stuck::Unknown)?, operands, maps: indexing.maps })
    }

    fn place(&self, machine: &dyn Machine, operand: usize, counters: &[i64]) -> Outcome<Place> {
        let (ir, given) = (self.x.ir(), self.x.get(operand));
        let indices = self.maps[operand].evaluate(counters).ok_or(OUT_OF_BOUNDS)?;
        Ok(match &self.operands[operand] {
            Operand::Scalar => Place::Given(given.clone()),
            Operand::Buffer(buffer) => {
                let ty = element(ir, self.x.op().operand(ir, operand).ty(ir));
                Place::Memory(buffer.address(machine, ir, ty, &indices)?, ty)
            }
            Operand::Tensor { shape, kept_at, .. } => {
                let position = position(shape, &indices).ok_or(OUT_OF_BOUNDS)?;
                kept_at.map_or_else(
                    || Place::Given(given.part(position).clone()),
                    |at| Place::State(at + position),
                )
            }
        })
    }

    /// Each output that is a tensor: its index, and how many elements it has.
    fn results(&self) -> impl Iterator<Item = (usize, usize)> {
        self.operands.iter().enumerate().filter_map(|(index, operand)| match *operand {
            Operand::Tensor { count, kept_at: Some(_), .. } => Some((index, count)),
            _ => None,
        })
    }

    /// Steps `counters` to the next iteration, and says whether there is one.
    fn advance(&self, counters: &mut [i64]) -> bool {
        counters.iter_mut().zip(&self.ranges).rev().any(|(counter, range)| {
            *counter = (*counter + 1) % range;
            *counter != 0
        })
    }
}

fn iterate(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let (ir, op, nest) = (x.ir(), x.op(), Nest::of(x)?);
    let mut counters = vec![0; nest.ranges.len()];
    let goes_on = if let Some((_, yielded)) = machine.resumed() {
        counters = machine.state()[..counters.len()].iter().map(word).collect::<Outcome<_>>()?;
        for (output, datum) in inits(ir, op).zip(yielded) {
            match nest.place(machine, output, &counters)? {
                Place::Memory(address, ty) => machine.store(address, ty, &datum)?,
                Place::State(at) => machine.state()[at] = datum,
                Place::Given(_) => return Err(Stuck::Unknown),
            }
        }
        nest.advance(&mut counters)
    } else {
        machine.state().resize(counters.len(), Datum::Poison);
        for (output, count) in nest.results() {
            machine.state().extend((0..count).map(|position| x.get(output).part(position).clone()));
        }
        nest.ranges.iter().all(|&range| range > 0)
    };
    if !goes_on {
        let mut elements = machine.state().drain(counters.len()..);
        return Ok(Step::Done(
            nest.results().map(|(_, count)| Datum::parts(elements.by_ref().take(count))).collect(),
        ));
    }
    machine.state().iter_mut().zip(&counters).for_each(|(kept, &counter)| *kept = counter.into());
    let arguments = Structured::assume(op).body(ir).arguments(ir).enumerate().map(|(operand, argument)| {
        // The window of a pooling op, for one, is only there for its sizes.
        if !argument.is_used(ir) {
            return Ok(Datum::Poison);
        }
        match nest.place(machine, operand, &counters)? {
            Place::Given(datum) => Ok(datum),
            Place::Memory(address, ty) => machine.load(address, ty),
            Place::State(at) => Ok(machine.state()[at].clone()),
        }
    });
    Ok(Step::Enter(op.region(ir, 0), arguments.collect::<Outcome<_>>()?))
}

//! What the LLVM intrinsics do that `vector` ops are lowered to, so that a program can be run before and after.

use unbraid_ir::interfaces::{Evaluate, Execute, Inputs, Machine, Step, Stuck};
use unbraid_ir::{Datum, OpDefinition, Type};

use super::CombiningKind::{self, *};
use super::MAX_ELEMENTS;
use super::evaluate::{MULTIPLY_ADD, combine};
use crate::meaning::{Outcome, nothing, one, word};

/// Gives `op`, which is `llvm.intr.<name>`, its meaning if it is one of these.
pub(crate) fn with_meaning(op: OpDefinition, name: &str) -> OpDefinition {
    match name {
        "fmuladd" => op.implements(MULTIPLY_ADD),
        "masked.load" | "masked.store" | "masked.gather" | "masked.scatter" => {
            op.implements(Execute::new(|machine, x| access(machine, x, false)))
        }
        "masked.expandload" | "masked.compressstore" => {
            op.implements(Execute::new(|machine, x| access(machine, x, true)))
        }
        _ if reduction_kind(name).is_some() => op.implements(Evaluate::new(reduce)),
        _ => op,
    }
}

/// `llvm.bitcast`, which may also regroup the bits of a row into elements of another size.
pub(crate) const BITCAST: Evaluate = Evaluate::new(|x| {
    let (ir, op) = (x.ir(), x.op());
    let [from, to] = [op.operand(ir, 0), op.result(ir)].map(|value| value.ty(ir).element_count(ir));
    let regroups = from.is_some() && to.is_some() && from != to;
    let meaning = if regroups { super::evaluate::BITCAST } else { crate::meaning::float::BITCAST };
    meaning.apply(x)
});

fn reduction_kind(name: &str) -> Option<CombiningKind> {
    Some(match name.strip_prefix("vector.reduce.")? {
        "add" | "fadd" => Add,
        "mul" | "fmul" => Mul,
        "and" => And,
        "or" => Or,
        "xor" => Xor,
        "smin" => MinSI,
        "smax" => MaxSI,
        "umin" => MinUI,
        "umax" => MaxUI,
        "fmin" => MinNumF,
        "fmax" => MaxNumF,
        "fminimum" => MinimumF,
        "fmaximum" => MaximumF,
        _ => return None,
    })
}

/// The number of elements in the row `ty`.
fn lanes(x: &Inputs<'_>, ty: Type) -> Outcome<usize> {
    let count =
        ty.element_count(x.ir()).filter(|&count| count <= MAX_ELEMENTS as u64 && !ty.is_scalable(x.ir()));
    count.map(|count| count as usize).ok_or(Stuck::Unknown)
}

/// The vector is the last operand, after any start.
fn reduce(x: &Inputs<'_>) -> Outcome {
    let (ir, op) = (x.ir(), x.op());
    let kind =
        crate::llvm::Intrinsic::of(ir, op).and_then(|it| reduction_kind(it.name())).ok_or(Stuck::Unknown)?;
    let (row, start) = x.all().split_last().ok_or(Stuck::Unknown)?;
    let count = lanes(x, op.operand(ir, start.len()).ty(ir))?;
    let mut all = start.iter().chain((0..count).map(|lane| row.part(lane)));
    let first = all.next().ok_or(Stuck::Unknown)?.clone();
    all.try_fold(first, |total, next| combine(x, kind, &total, next))
}

/// A read takes an address, a mask and a fallback. A write takes a row, an address and a mask. The address is that
/// of the first element, or a vector with one for each.
fn access(machine: &mut dyn Machine, x: &Inputs<'_>, is_packed: bool) -> Outcome<Step> {
    let (ir, op) = (x.ir(), x.op());
    let is_write = op.result_count(ir) == 0;
    let (at, ty) = if is_write { (1, op.operand(ir, 0).ty(ir)) } else { (0, op.result(ir).ty(ir)) };
    let element = ty.element_or_self(ir);
    // Elements that are no whole bytes share them.
    let size = machine
        .layout()
        .size(ir, element)
        .filter(|&size| element.bit_width(ir).is_none_or(|bits| u64::from(bits) == 8 * size));
    let step =
        if super::shape::is_vector(ir, op.operand(ir, at).ty(ir)) { 0 } else { size.ok_or(Stuck::Unknown)? };
    let fallback = x.all().get(2).cloned().unwrap_or(Datum::Poison);
    let mut read: Vec<Datum> = (0..lanes(x, ty)?).map(|lane| fallback.part(lane).clone()).collect();
    let mut moved = 0_u64;
    for (lane, result) in read.iter_mut().enumerate() {
        if word(x.get(at + 1).part(lane))? == 0 {
            continue;
        }
        let distance = step * if is_packed { moved } else { lane as u64 };
        let address = (word(x.get(at).part(lane))? as u64).wrapping_add(distance);
        if is_write {
            machine.store(address, element, x.get(0).part(lane))?;
        } else {
            *result = machine.load(address, element)?;
        }
        moved += 1;
    }
    if is_write { nothing() } else { one(Datum::parts(read)) }
}

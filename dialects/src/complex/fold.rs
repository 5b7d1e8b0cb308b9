//! Folds and patterns of complex ops. Identities that rounding, infinities or the sign of zero can break
//! apply only under the fast-math flags that allow for that.

use unbraid_ir::{DialectRegistry, Edit, Folded, Ir, Op, Result, TypedOp, Value};
use unbraid_patterns::{Canonicalize, PatternSet, Rewriter, rules};

use super::{Add, Bitcast, Conj, Create, Div, Exp, Im, Log, Mul, Neg, Re, Sub};
use crate::arith::{self, FastMath};

pub(super) fn register(registry: &mut DialectRegistry) {
    registry.attach::<Create>(Canonicalize::new(populate));
}

fn populate(set: &mut PatternSet) {
    set.add("complex-bitcast-twice", merge_bitcasts).local();
    rules! { set;
        "re-negated": Re(Neg(Create(real, _))) => arith::NegF(real);
        "im-negated": Im(Neg(Create(_, imaginary))) => arith::NegF(imaginary);
    }
}

/// The operand of the `T` that defines the operand of `op`.
fn undone_by<T: TypedOp>(ir: &Ir, op: Op) -> Option<Folded> {
    op.operand(ir, 0).defined_by::<T>(ir).map(|inner| inner.operand(ir, 0).into())
}

fn part(ir: &Ir, complex: Value, index: usize) -> Option<Folded> {
    let constant = || complex.constant(ir)?.as_array(ir)?.get(index).copied().map(Folded::Constant);
    complex.defined_by::<Create>(ir).map(|create| create.operand(ir, index).into()).or_else(constant)
}

/// The parts of `complex`, if it is a constant that `f64` holds exactly.
fn parts(ir: &Ir, complex: Value) -> Option<[f64; 2]> {
    let &[real, imaginary] = complex.constant(ir)?.as_array(ir)? else { return None };
    real.ty(ir)?.as_float(ir).filter(|kind| kind.width() <= 64)?;
    Some([real.as_f64(ir)?, imaginary.as_f64(ir)?])
}

/// Whether both parts of `complex` are `zero`, or are zeros of either sign that `flags` say not to tell apart.
fn is_zero(ir: &Ir, complex: Value, zero: f64, flags: FastMath) -> bool {
    let is_zero =
        |part: &f64| part.to_bits() == zero.to_bits() || *part == 0.0 && flags.contains(FastMath::NSZ);
    parts(ir, complex).is_some_and(|parts| parts.iter().all(is_zero))
}

fn is_one(ir: &Ir, complex: Value, flags: FastMath) -> bool {
    flags.contains(FastMath::NNAN | FastMath::NINF | FastMath::NSZ) && parts(ir, complex) == Some([1.0, 0.0])
}

pub(super) fn real(ir: &mut Ir, op: Re) -> Option<Folded> {
    part(ir, op.complex(ir), 0)
}

pub(super) fn imaginary(ir: &mut Ir, op: Im) -> Option<Folded> {
    part(ir, op.complex(ir), 1)
}

pub(super) fn create(ir: &mut Ir, op: Create) -> Option<Folded> {
    let whole = op.real(ir).defined_by::<Re>(ir)?.complex(ir);
    (op.imaginary(ir).defined_by::<Im>(ir)?.complex(ir) == whole).then_some(whole.into())
}

pub(super) fn add(ir: &mut Ir, op: Add) -> Option<Folded> {
    let (lhs, rhs, flags) = (op.lhs(ir), op.rhs(ir), op.fastmath(ir));
    let undone = |difference: Value, b| difference.defined_by::<Sub>(ir).filter(|sub| sub.rhs(ir) == b);
    match undone(lhs, rhs).or(undone(rhs, lhs)).filter(|_| flags.contains(FastMath::REASSOC | FastMath::NSZ))
    {
        Some(sub) => Some(sub.lhs(ir).into()),
        None => is_zero(ir, rhs, -0.0, flags).then_some(lhs.into()),
    }
}

pub(super) fn subtract(ir: &mut Ir, op: Sub) -> Option<Folded> {
    let (lhs, rhs, flags) = (op.lhs(ir), op.rhs(ir), op.fastmath(ir));
    let undone = lhs.defined_by::<Add>(ir).filter(|add| add.rhs(ir) == rhs);
    match undone.filter(|_| flags.contains(FastMath::REASSOC | FastMath::NSZ)) {
        Some(add) => Some(add.lhs(ir).into()),
        None => is_zero(ir, rhs, 0.0, flags).then_some(lhs.into()),
    }
}

pub(super) fn multiply(ir: &mut Ir, op: Mul) -> Option<Folded> {
    is_one(ir, op.rhs(ir), op.fastmath(ir)).then(|| op.lhs(ir).into())
}

pub(super) fn divide(ir: &mut Ir, op: Div) -> Option<Folded> {
    is_one(ir, op.rhs(ir), op.fastmath(ir)).then(|| op.lhs(ir).into())
}

pub(super) fn negate(ir: &mut Ir, op: Neg) -> Option<Folded> {
    undone_by::<Neg>(ir, *op)
}

pub(super) fn conjugate(ir: &mut Ir, op: Conj) -> Option<Folded> {
    undone_by::<Conj>(ir, *op)
}

pub(super) fn exp(ir: &mut Ir, op: Exp) -> Option<Folded> {
    undone_by::<Log>(ir, *op).filter(|_| op.fastmath(ir).contains(FastMath::FAST))
}

pub(super) fn bitcast(ir: &mut Ir, op: Bitcast) -> Option<Folded> {
    (op.input(ir).ty(ir) == op.result(ir).ty(ir)).then(|| op.input(ir).into())
}

/// A cast to a complex number and away again, or the reverse, or one after an `arith.bitcast`.
fn merge_bitcasts(rw: &mut Rewriter<'_>, outer: Bitcast) -> Result {
    let inner =
        outer.input(rw).defining_op(rw).filter(|op| op.is::<Bitcast>(rw) || op.is::<arith::Bitcast>(rw));
    let (source, to) = (inner.ok_or("the operand is not a bitcast")?.operand(rw, 0), outer.result(rw).ty(rw));
    match [source.ty(rw), to].map(|ty| super::part_type(rw, ty).is_some()) {
        _ if source.ty(rw) == to => rw.replace_op(outer, source),
        [true, true] => Err("no one op casts between two complex types".into()),
        [false, false] => {
            let cast = arith::Bitcast::build(rw, to, source)?;
            rw.replace_op(outer, cast)
        }
        _ => {
            rw.set_operand(outer, 0, source);
            Ok(())
        }
    }
}

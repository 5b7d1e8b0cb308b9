//! Folds of casts. A float that the target cannot hold is left alone, and two casts become one only if no
//! bit is lost between them.

use unbraid_ir::{Edit, Folded, Ir, Op, TypedOp, Value};

use super::fold_elements::{evaluate, scalar_type};
use super::fold_integer::width;
use super::*;

/// The operand of the `T` that defines the operand of `op`.
fn source<T: TypedOp>(ir: &Ir, op: Op) -> Option<Value> {
    op.operand(ir, 0).defined_by::<T>(ir).map(|inner| inner.operand(ir, 0))
}

/// Makes `op` cast `source`, or gives that way if it has the right type already.
fn skip_to(ir: &mut Ir, op: Op, source: Value) -> Option<Folded> {
    if source.ty(ir) == op.result(ir).ty(ir) {
        return Some(source.into());
    }
    ir.set_operand(op, 0, source);
    Some(Folded::InPlace)
}

/// Folds for each way to read an integer: its extension, and its cast to or from `index`.
macro_rules! readings {
    ($($extend:ident $ext:ident, $index:ident $cast:ident;)*) => {$(
        pub(super) fn $extend(ir: &mut Ir, op: $ext) -> Option<Folded> {
            match source::<$ext>(ir, *op) {
                Some(source) => skip_to(ir, *op, source),
                None => evaluate(ir, *op),
            }
        }

        pub(super) fn $index(ir: &mut Ir, op: $cast) -> Option<Folded> {
            let (between, to) = (op.input(ir).ty(ir), op.result(ir).ty(ir));
            let round_trip = |source: &Value| source.ty(ir) == to && width(ir, between) >= width(ir, to);
            match source::<$cast>(ir, *op).filter(round_trip).or_else(|| source::<$ext>(ir, *op)) {
                Some(source) => skip_to(ir, *op, source),
                None => evaluate(ir, *op),
            }
        }
    )*};
}

readings! {
    extend_signed ExtSI, index_signed IndexCast;
    extend_unsigned ExtUI, index_unsigned IndexCastUI;
}

pub(super) fn between_integer_and_float(ir: &mut Ir, op: impl Into<Op>) -> Option<Folded> {
    evaluate(ir, op.into())
}

pub(super) fn truncate(ir: &mut Ir, op: TruncI) -> Option<Folded> {
    let wide_enough = |source: &Value| width(ir, source.ty(ir)) >= width(ir, op.result(ir).ty(ir));
    if let Some(source) = source::<ExtSI>(ir, *op).or(source::<ExtUI>(ir, *op)).filter(wide_enough) {
        op.set_overflow(ir, Overflow::NONE);
        return skip_to(ir, *op, source);
    }
    let Some(inner) = op.input(ir).defined_by::<TruncI>(ir) else { return evaluate(ir, *op) };
    // The promise not to wrap now covers the bits that the inner op dropped.
    let overflow = op.overflow(ir) & inner.overflow(ir);
    op.set_overflow(ir, overflow);
    skip_to(ir, *op, inner.input(ir))
}

pub(super) fn extend_float(ir: &mut Ir, op: ExtF) -> Option<Folded> {
    let contracts = |flags: Option<FastMath>| flags.is_some_and(|flags| flags.contains(FastMath::CONTRACT));
    match op.input(ir).defined_by::<TruncF>(ir) {
        Some(inner) if contracts(op.fastmath(ir)) && contracts(inner.fastmath(ir)) => {
            Some(inner.input(ir)).filter(|source| source.ty(ir) == op.result(ir).ty(ir)).map(Folded::Value)
        }
        _ => evaluate(ir, *op),
    }
}

pub(super) fn truncate_float(ir: &mut Ir, op: TruncF) -> Option<Folded> {
    let Some(source) = source::<ExtF>(ir, *op) else { return evaluate(ir, *op) };
    let bits = |value: Value| scalar_type(ir, value.ty(ir)).as_float(ir).map(|kind| kind.width());
    // Up to `f32`, a wider format may have less range or precision than a narrower one.
    let exact = bits(op.input(ir)) >= Some(32);
    let possible = source.ty(ir) == op.result(ir).ty(ir) || bits(source) > bits(op.result(ir));
    if exact && possible { skip_to(ir, *op, source) } else { None }
}

pub(super) fn bitcast(ir: &mut Ir, op: Bitcast) -> Option<Folded> {
    let input = op.input(ir);
    if let Some(source) =
        source::<Bitcast>(ir, *op).or((input.ty(ir) == op.result(ir).ty(ir)).then_some(input))
    {
        return skip_to(ir, *op, source);
    }
    evaluate(ir, *op)
}

//! Folds of casts. A float that the target cannot hold is left alone, and two casts become one only if no
//! bit is lost between them.

use rustc_apfloat::{Float, Round, Status};
use unbraid_ir::{Attr, AttrKind, Edit, Folded, Int, Ir, Op, Type, TypedOp, Value};

use super::fold_elements::{evaluate, scalar_type};
use super::fold_float::{Real, exactly, nearest};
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

fn constant(ir: &Ir, op: Op, compute: impl Fn(Attr, Type) -> Option<Attr>) -> Option<Folded> {
    evaluate(ir, op, |[input], ty| compute(input, ty)).map(Folded::Constant)
}

fn signed(ir: &Ir, attr: Attr) -> Option<Int> {
    attr.as_int(ir)
}

fn unsigned(ir: &Ir, attr: Attr) -> Option<Int> {
    Some(attr.as_int(ir)?.wrap_unsigned(width(ir, attr.ty(ir)?)))
}

fn resize(ir: &Ir, op: Op, read: fn(&Ir, Attr) -> Option<Int>) -> Option<Folded> {
    constant(ir, op, |input, ty| Some(Attr::integer(ir, ty, read(ir, input)?)))
}

/// Folds for each way to read an integer: its extension, its cast to or from `index`, and its conversions
/// to and from floats.
macro_rules! readings {
    ($($read:ident $is_signed:literal: $extend:ident $ext:ident, $index:ident $cast:ident,
       $to_float:ident $to:ident, $from_float:ident $from:ident;)*) => {$(
        pub(super) fn $extend(ir: &mut Ir, op: $ext) -> Option<Folded> {
            match source::<$ext>(ir, *op) {
                Some(source) => skip_to(ir, *op, source),
                None => resize(ir, *op, $read),
            }
        }

        pub(super) fn $index(ir: &mut Ir, op: $cast) -> Option<Folded> {
            let (between, to) = (op.input(ir).ty(ir), op.result(ir).ty(ir));
            let round_trip = |source: &Value| source.ty(ir) == to && width(ir, between) >= width(ir, to);
            match source::<$cast>(ir, *op).filter(round_trip).or_else(|| source::<$ext>(ir, *op)) {
                Some(source) => skip_to(ir, *op, source),
                None => resize(ir, *op, $read),
            }
        }

        pub(super) fn $to_float(ir: &mut Ir, op: $to) -> Option<Folded> {
            constant(ir, *op, |input, ty| integer_to_float(ir, $read(ir, input)?, ty))
        }

        pub(super) fn $from_float(ir: &mut Ir, op: $from) -> Option<Folded> {
            constant(ir, *op, |input, ty| float_to_integer(ir, input, ty, $is_signed))
        }
    )*};
}

readings! {
    signed true: extend_signed ExtSI, index_signed IndexCast, signed_to_float SIToFP, float_to_signed FPToSI;
    unsigned false:
        extend_unsigned ExtUI, index_unsigned IndexCastUI, unsigned_to_float UIToFP, float_to_unsigned FPToUI;
}

fn integer_to_float(ir: &Ir, value: Int, ty: Type) -> Option<Attr> {
    let negative = value.is_negative();
    nearest(ir, ty, negative, if negative { -value } else { value }.to()?)
}

fn float_to_integer(ir: &Ir, input: Attr, ty: Type, is_signed: bool) -> Option<Attr> {
    let (real, width) = (Real::of(ir, input)?.widen(), width(ir, ty));
    let magnitude = real.abs().to_u128_r(128, Round::TowardZero, &mut false);
    let value = if real.is_negative() { -Int::from(magnitude.value) } else { magnitude.value.into() };
    let wrapped = if is_signed { value.wrap_signed(width) } else { value.wrap_unsigned(width) };
    (!magnitude.status.contains(Status::INVALID_OP) && wrapped == value).then(|| Attr::integer(ir, ty, value))
}

pub(super) fn truncate(ir: &mut Ir, op: TruncI) -> Option<Folded> {
    let wide_enough = |source: &Value| width(ir, source.ty(ir)) >= width(ir, op.result(ir).ty(ir));
    if let Some(source) = source::<ExtSI>(ir, *op).or(source::<ExtUI>(ir, *op)).filter(wide_enough) {
        op.set_overflow(ir, Overflow::NONE);
        return skip_to(ir, *op, source);
    }
    let Some(inner) = op.input(ir).defined_by::<TruncI>(ir) else { return resize(ir, *op, signed) };
    // The promise not to wrap now covers the bits that the inner op dropped.
    let overflow = op.overflow(ir) & inner.overflow(ir);
    op.set_overflow(ir, overflow);
    skip_to(ir, *op, inner.input(ir))
}

fn reformat(ir: &Ir, op: Op) -> Option<Folded> {
    constant(ir, op, |input, ty| exactly(ir, ty, Real::of(ir, input)?.widen()))
}

pub(super) fn extend_float(ir: &mut Ir, op: ExtF) -> Option<Folded> {
    let contracts = |flags: Option<FastMath>| flags.is_some_and(|flags| flags.contains(FastMath::CONTRACT));
    match op.input(ir).defined_by::<TruncF>(ir) {
        Some(inner) if contracts(op.fastmath(ir)) && contracts(inner.fastmath(ir)) => {
            Some(inner.input(ir)).filter(|source| source.ty(ir) == op.result(ir).ty(ir)).map(Folded::Value)
        }
        _ => reformat(ir, *op),
    }
}

pub(super) fn truncate_float(ir: &mut Ir, op: TruncF) -> Option<Folded> {
    let Some(source) = source::<ExtF>(ir, *op) else { return reformat(ir, *op) };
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
    constant(ir, *op, |input, ty| {
        let bits = unsigned(ir, input).or_else(|| Some(Real::of(ir, input)?.bits.into()))?;
        match ty.as_float(ir) {
            Some(_) => Some(Attr::new(ir, AttrKind::Float { ty, bits: bits.to()? })),
            None => Some(Attr::integer(ir, ty, bits)),
        }
    })
}

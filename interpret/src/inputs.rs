//! Random scalars that favour the edges, where rewrites go wrong, and simpler ones to try in their place.

use fastrand::Rng;
use unbraid_ir::interfaces::Stuck;
use unbraid_ir::{Context, Datum, Int, Representation, Type};

use crate::shape;

const NOTABLE_FLOATS: [f64; 9] = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];

/// A scalar of type `ty`. There is no random pointer.
pub(crate) fn random(cx: &Context, ty: Type, rng: &mut Rng) -> Result<Datum, Stuck> {
    let width = shape::width(cx, ty);
    let mut any_bits = || {
        let bytes: Vec<u8> = (0..width.div_ceil(8)).map(|_| rng.u8(..)).collect();
        Int::from_le_bytes(&bytes)
    };
    let any = any_bits();
    let bits = match (ty.representation(cx), ty.as_float(cx), rng.u8(0..8)) {
        (Some(Representation::Pointer(_)), ..) => return Err(Stuck::Unknown),
        (_, _, 0 | 1) => any,
        (_, Some(kind), 2) => kind.bits_from_f64(NOTABLE_FLOATS[rng.usize(..NOTABLE_FLOATS.len())]).into(),
        (_, Some(kind), _) => kind.bits_from_f64(f64::from(rng.i16(-400..=400)) / 8.0).into(),
        (_, None, 2) => (Int::ONE << rng.u32(0..=width)) + rng.i64(-1..=1).into(),
        (_, None, 3) => (Int::ONE << width.saturating_sub(1)) + rng.i64(-2..=1).into(),
        (_, None, 4) => rng.i64(-3..=3).into(),
        (_, None, _) => rng.i64(0..=12).into(),
    };
    Ok(shape::from_bits(cx, ty, &bits))
}

/// Scalars that are simpler than `datum`, the simplest first.
pub(crate) fn simpler(cx: &Context, ty: Type, datum: &Datum) -> Vec<Datum> {
    let all: Vec<Datum> = match (datum, ty.as_float(cx)) {
        (Datum::Int(value), _) => {
            let sign = Int::from(if value.is_negative() { -1 } else { 1 });
            let nearer =
                (1..value.signed_width() as u32).map(|shift| value - &(value / &(Int::ONE << shift)));
            let all = [Int::ZERO, Int::ONE, sign.clone()].into_iter().chain(nearer).chain([value - &sign]);
            all.map(|it| Datum::Int(it).wrapped(cx, ty)).collect()
        }
        (&Datum::Float(bits), Some(kind)) => {
            let value = kind.bits_to_f64(bits);
            let nearer = [value.abs().sqrt().trunc(), (value / 2.0).trunc(), value.trunc()];
            let all = [0.0, 1.0].into_iter().chain(nearer.into_iter().filter(|it| it.abs() < value.abs()));
            all.map(|it| Datum::Float(kind.bits_from_f64(it))).collect()
        }
        _ => Vec::new(),
    };
    all.into_iter().take_while(|candidate| candidate != datum).collect()
}

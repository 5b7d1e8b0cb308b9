//! Arithmetic on integers of up to 128 bits, on `f32` and `f64`, and on complex numbers.

use std::cmp::Ordering;

use unbraid::ir::{Ir, Op, Type};

use super::Datum;

/// Indices and pointers have 64 bits.
pub(super) fn width(ir: &Ir, ty: Type) -> u32 {
    ty.integer_width(ir).unwrap_or(64)
}

pub(super) fn wrap(value: u128, width: u32) -> Datum {
    Datum::Int(value & (u128::MAX >> (128 - width)))
}

pub(super) fn signed(value: u128, width: u32) -> i128 {
    (value << (128 - width)) as i128 >> (128 - width)
}

/// Rounding an exact `f64` sum, product or quotient of two `f32` again gives the right `f32`.
fn round(value: f64, ty: Type) -> Datum {
    Datum::from_float(if ty == Type::F32 { (value as f32).into() } else { value })
}

pub(super) fn compute(ir: &Ir, op: Op, name: &str, operands: &[Datum]) -> Datum {
    if operands.contains(&Datum::Poison) {
        return Datum::Poison;
    }
    let (from, to) = (op.operand(ir, 0).ty(ir), op.result(ir).ty(ir));
    let predicate = op.property(ir, "predicate").and_then(|predicate| predicate.as_i64(ir));
    let (dialect, mnemonic) = name.split_once('.').unwrap();
    let result = match (operands, predicate) {
        _ if dialect == "complex" => complex(mnemonic, operands),
        ([Datum::Int(a), Datum::Int(b)], Some(predicate)) => {
            Some(Datum::Int(compare_integers(predicate, *a, *b, width(ir, from)).into()))
        }
        ([a, b], Some(predicate)) => Some(Datum::Int(compare_floats(predicate, a.float(), b.float()).into())),
        ([Datum::Int(a), Datum::Int(b)], None) => {
            integers(mnemonic, *a, *b, width(ir, from)).map(|value| wrap(value, width(ir, to)))
        }
        ([a, b], None) => floats(mnemonic, a.float(), b.float()).map(|value| round(value, to)),
        ([a], None) => unary(mnemonic, a, width(ir, from), (to, width(ir, to))),
        _ => None,
    };
    result.unwrap_or_else(|| panic!("the interpreter does not know `{name}`"))
}

fn integers(mnemonic: &str, a: u128, b: u128, width: u32) -> Option<u128> {
    let (signed_a, signed_b) = (signed(a, width), signed(b, width));
    let shift = || u32::try_from(b).ok().filter(|&bits| bits < width).expect("a shift is too wide");
    Some(match mnemonic {
        "addi" | "add" => a.wrapping_add(b),
        "subi" | "sub" => a.wrapping_sub(b),
        "muli" | "mul" => a.wrapping_mul(b),
        "divui" | "udiv" => a / b,
        "remui" | "urem" => a % b,
        "divsi" | "sdiv" => (signed_a / signed_b) as u128,
        "remsi" | "srem" => (signed_a % signed_b) as u128,
        "ceildivui" => a.div_ceil(b),
        "floordivsi" | "ceildivsi" => {
            let (quotient, is_exact) = (signed_a / signed_b, signed_a % signed_b == 0);
            let is_negative = (signed_a < 0) != (signed_b < 0);
            match (mnemonic, is_exact, is_negative) {
                ("floordivsi", false, true) => (quotient - 1) as u128,
                ("ceildivsi", false, false) => (quotient + 1) as u128,
                _ => quotient as u128,
            }
        }
        "andi" | "and" => a & b,
        "ori" | "or" => a | b,
        "xori" | "xor" => a ^ b,
        "shli" | "shl" => a << shift(),
        "shrui" | "lshr" => a >> shift(),
        "shrsi" | "ashr" => (signed_a >> shift()) as u128,
        "minui" | "intr.umin" => a.min(b),
        "maxui" | "intr.umax" => a.max(b),
        "minsi" | "intr.smin" => signed_a.min(signed_b) as u128,
        "maxsi" | "intr.smax" => signed_a.max(signed_b) as u128,
        _ => return None,
    })
}

fn floats(mnemonic: &str, a: f64, b: f64) -> Option<f64> {
    Some(match mnemonic {
        "addf" | "fadd" => a + b,
        "subf" | "fsub" => a - b,
        "mulf" | "fmul" => a * b,
        "divf" | "fdiv" => a / b,
        "remf" | "frem" => a % b,
        "minimumf" | "intr.minimum" | "maximumf" | "intr.maximum" if a.is_nan() || b.is_nan() => f64::NAN,
        "minimumf" | "intr.minimum" => std::cmp::min_by(a, b, f64::total_cmp),
        "maximumf" | "intr.maximum" => std::cmp::max_by(a, b, f64::total_cmp),
        _ => return None,
    })
}

fn unary(mnemonic: &str, a: &Datum, from_width: u32, (to, to_width): (Type, u32)) -> Option<Datum> {
    let to_float = |value: i128| if to == Type::F32 { (value as f32).into() } else { value as f64 };
    Some(match mnemonic {
        "extui" | "zext" | "trunci" | "trunc" | "index_castui" | "ptrtoint" | "inttoptr" => {
            wrap(a.int(), to_width)
        }
        "extsi" | "sext" | "index_cast" => wrap(signed(a.int(), from_width) as u128, to_width),
        "sitofp" => Datum::from_float(to_float(signed(a.int(), from_width))),
        "uitofp" => Datum::from_float(to_float(i128::try_from(a.int()).unwrap())),
        "extf" | "fpext" | "truncf" | "fptrunc" => round(a.float(), to),
        "negf" | "fneg" => round(-a.float(), to),
        _ => return None,
    })
}

/// Complex numbers have `f64` parts.
fn complex(mnemonic: &str, operands: &[Datum]) -> Option<Datum> {
    let parts = |datum: &Datum| (datum.fields()[0].float(), datum.fields()[1].float());
    let ((a, b), (c, d)) = (parts(operands.first()?), parts(operands.last()?));
    let (real, imaginary) = match mnemonic {
        "add" => (a + c, b + d),
        "sub" => (a - c, b - d),
        "mul" => (a * c - b * d, b * c + a * d),
        "neg" => (-a, -b),
        "conj" => (a, -b),
        "eq" => return Some(Datum::Int((a == c && b == d).into())),
        "neq" => return Some(Datum::Int((a != c || b != d).into())),
        _ => return None,
    };
    Some(Datum::Fields(vec![Datum::from_float(real), Datum::from_float(imaginary)]))
}

/// The predicates are `eq`, `ne`, then `lt`, `le`, `gt` and `ge` signed, then the same four unsigned.
fn compare_integers(predicate: i64, a: u128, b: u128, width: u32) -> bool {
    let order = if predicate < 6 { signed(a, width).cmp(&signed(b, width)) } else { a.cmp(&b) };
    let test = if predicate < 6 { predicate } else { predicate - 4 };
    [order.is_eq(), order.is_ne(), order.is_lt(), order.is_le(), order.is_gt(), order.is_ge()][test as usize]
}

/// The predicates are `false`, `oeq`, `ogt`, `oge`, `olt`, `ole`, `one`, `ord`, then the same six that also hold
/// for a NaN, `uno` and `true`.
fn compare_floats(predicate: i64, a: f64, b: f64) -> bool {
    let tests = [
        Ordering::is_eq,
        Ordering::is_gt,
        Ordering::is_ge,
        Ordering::is_lt,
        Ordering::is_le,
        Ordering::is_ne,
    ];
    match (a.partial_cmp(&b), predicate) {
        (None, _) => predicate >= 8,
        (_, 0 | 14) => false,
        (_, 7 | 15) => true,
        (Some(order), _) => tests[(predicate as usize - 1) % 7](order),
    }
}

//! Arithmetic at widths that the machine lacks.
//!
//! Such an op is done at the next width, between extensions and a truncation. Afterwards an integer of an odd
//! width, or a 16-bit float, is only moved, extended or made by truncation, and the translation holds it in the low
//! bits of a register.

use unbraid_dialects::llvm;
use unbraid_dialects::llvm::ICmpPredicate::{self, Slt, Uge, Ugt, Ult};
use unbraid_ir::{Ir, Op, Result, Type};

use super::Site;
use super::formulas::{Formula, fraction_width, intrinsic};
use super::term::Term;
use crate::scalars::{WORD, is_half, is_machine_width, width};

/// An op, whether it needs widening at a type that it takes or gives, and how that is done.
pub(super) type Row = (&'static str, fn(&Ir, Type) -> bool, Formula);

pub(super) const WIDENINGS: &[Row] = &[
    ("add sub mul shl lshr intr.ctpop", is_odd, |site, ty, x| Ok(wider(site, ty, x, Term::unsigned))),
    ("ashr", is_odd, |site, ty, x| Ok(wider(site, ty, x, Term::signed))),
    ("udiv", is_odd_or_long, |site, ty, x| divide(site, ty, x, Term::unsigned, "__udivti3")),
    ("urem", is_odd_or_long, |site, ty, x| divide(site, ty, x, Term::unsigned, "__umodti3")),
    ("sdiv", is_odd_or_long, |site, ty, x| divide(site, ty, x, Term::signed, "__divti3")),
    ("srem", is_odd_or_long, |site, ty, x| divide(site, ty, x, Term::signed, "__modti3")),
    ("icmp", is_odd, |site, ty, x| Ok(site.e.remake(site.op, ty, &extended(x, Term::signed)))),
    ("intr.ctlz", is_odd, |site, ty, x| Ok(wider(site, ty, x, Term::unsigned) - padding(x[0]))),
    ("intr.cttz", is_odd, |_, _, x| {
        let stopped = x[0].unsigned(container(x[0].width())) | (1 << x[0].width());
        Ok(intrinsic("cttz", &[stopped])?.unsigned(x[0].width()))
    }),
    ("intr.bswap intr.bitreverse", is_odd, |site, _, x| {
        let wide = extended(x, Term::unsigned);
        Ok((site.e.remake(site.op, wide[0].ty, &wide) >> padding(x[0])).unsigned(x[0].width()))
    }),
    (
        "fadd fsub fmul fdiv fneg fcmp intr.fabs intr.sqrt intr.copysign intr.maximum intr.minimum intr.ceil \
         intr.floor intr.trunc intr.rint intr.nearbyint intr.roundeven intr.fma intr.fmuladd",
        |_, ty| is_half(ty),
        |site, ty, x| {
            let wide: Vec<_> = x.iter().map(|x| x.cast::<llvm::FPExt>(Type::F32)).collect();
            Ok(site
                .e
                .remake(site.op, if is_half(ty) { Type::F32 } else { ty }, &wide)
                .cast::<llvm::FPTrunc>(ty))
        },
    ),
    ("fpext", |_, ty| is_half(ty), |_, ty, x| Ok(from_half(x[0]).cast::<llvm::FPExt>(ty))),
    ("fptrunc", |_, ty| is_half(ty), |_, ty, x| Ok(to_half(x[0].cast::<llvm::FPExt>(Type::F64), ty))),
    ("sitofp", is_not_word, |site, ty, x| to_float(site, ty, x[0].signed(word(x[0].width())), "__floatti")),
    ("uitofp", is_not_word, |site, ty, x| {
        to_float(site, ty, x[0].unsigned(word(x[0].width())), "__floatunti")
    }),
    ("fptosi", is_not_word, |site, ty, x| to_integer(site, ty, x[0], "__fixdfti")),
    ("fptoui", is_not_word, |site, ty, x| to_integer(site, ty, x[0], "__fixunsdfti")),
];

/// Whether the scalar `op` needs the formula of `row`.
pub(super) fn applies(ir: &Ir, op: Op, row: &Row) -> bool {
    // A comparison gives an `i1` at any width, and zeros in front do not change an unsigned one.
    if let Some(comparison) = op.cast::<llvm::ICmp>(ir) {
        use ICmpPredicate::{Sge, Sgt, Sle};
        return matches!(comparison.predicate(ir), Slt | Sle | Sgt | Sge)
            && row.1(ir, op.operand(ir, 0).ty(ir));
    }
    op.operands(ir).chain(op.results(ir)).any(|value| row.1(ir, value.ty(ir)))
}

fn is_odd(ir: &Ir, ty: Type) -> bool {
    !is_machine_width(width(ir, ty))
}

fn is_odd_or_long(ir: &Ir, ty: Type) -> bool {
    is_odd(ir, ty) || width(ir, ty) > WORD
}

fn is_not_word(ir: &Ir, ty: Type) -> bool {
    is_half(ty) || ty.integer_width(ir).is_some_and(|width| width != WORD)
}

/// The width of the register that holds an integer.
pub(crate) fn container(width: u32) -> u32 {
    width.next_power_of_two().max(8)
}

fn word(width: u32) -> u32 {
    width.next_multiple_of(WORD)
}

fn padding(x: Term<'_>) -> i128 {
    (container(x.width()) - x.width()).into()
}

type Extension<'e> = fn(Term<'e>, u32) -> Term<'e>;

fn extended<'e>(x: &[Term<'e>], extend: Extension<'e>) -> Vec<Term<'e>> {
    x.iter().map(|&x| extend(x, container(x.width()))).collect()
}

fn wider<'e>(site: &Site<'e>, ty: Type, x: &[Term<'e>], extend: Extension<'e>) -> Term<'e> {
    let wide = extended(x, extend);
    site.e.remake(site.op, wide[0].ty, &wide).cast::<llvm::Trunc>(ty)
}

fn divide<'e>(
    site: &Site<'e>,
    ty: Type,
    x: &[Term<'e>],
    extend: Extension<'e>,
    long: &str,
) -> Result<Term<'e>> {
    if x[0].width() <= WORD {
        return Ok(wider(site, ty, x, extend));
    }
    let wide = extended(x, extend);
    Ok(site.e.call(long, Some(wide[0].ty), &wide)?[0].cast::<llvm::Trunc>(ty))
}

fn to_float<'e>(site: &Site<'e>, ty: Type, x: Term<'e>, long: &str) -> Result<Term<'e>> {
    let (wide, suffix) = if ty == Type::F32 { (ty, "sf") } else { (Type::F64, "df") };
    let float = match x.width() {
        WORD => site.e.remake(site.op, wide, &[x]),
        _ => site.e.call(&format!("{long}{suffix}"), Some(wide), &[x])?[0],
    };
    Ok(float.cast::<llvm::FPTrunc>(ty))
}

fn to_integer<'e>(site: &Site<'e>, ty: Type, x: Term<'e>, long: &str) -> Result<Term<'e>> {
    let x = x.cast::<llvm::FPExt>(Type::F64);
    let integer = match word(width(site.e.cx, ty)) {
        WORD => site.e.remake(site.op, Type::I64, &[x]),
        wide => site.e.call(long, Some(site.e.integer_type(wide)), &[x])?[0],
    };
    Ok(integer.cast::<llvm::Trunc>(ty))
}

/// The `f32` that equals a 16-bit float.
fn from_half(x: Term<'_>) -> Term<'_> {
    let bits = x.bits().unsigned(32);
    if x.ty == Type::BF16 {
        return (bits << 16).read_as(Type::F32);
    }
    // Multiplying by 2^112 mends the bias, and makes subnormal numbers normal.
    let size = (bits & 0x7fff) << 13;
    let finite = size.read_as(Type::F32).with::<llvm::FMul>((127 + 112) << 23).bits();
    (size.is(Uge, 0x7c00 << 13).pick(size | 0x7f80_0000, finite) | ((bits & 0x8000) << 16)).read_as(Type::F32)
}

/// The 16-bit float that is nearest to an `f64`. A tie goes to the even one.
fn to_half(x: Term<'_>, ty: Type) -> Term<'_> {
    let fraction = fraction_width(ty);
    let (dropped, bias, infinity) = (52 - fraction, (1 << (14 - fraction)) - 1, 0x8000 - (1 << fraction));
    let size = x.bits() & i128::from(i64::MAX);

    let rebiased = size - ((1023 - bias) << 52);
    let normal = (rebiased + ((1 << (dropped - 1)) - 1) + ((rebiased >> dropped) & 1)) >> dropped;
    let normal = normal.is(Ugt, infinity).pick(infinity, normal);
    // The last bit of this number is the least subnormal, so adding it rounds to a count of those.
    let anchor = (1024 - bias + dropped) << 52;
    let subnormal = size.read_as(Type::F64).with::<llvm::FAdd>(anchor).bits() - anchor;

    let number = size.is(Ult, (1024 - bias) << 52).pick(subnormal, normal);
    let size = size.is(Ugt, 0x7ff << 52).pick(infinity | (1 << (fraction - 1)), number);
    (size | ((x.bits() >> 48) & 0x8000)).unsigned(16).read_as(ty)
}

//! The ops that Cranelift lacks, as formulas for one lane in ops that it has, or as calls of C's libraries.

use unbraid_dialects::llvm::ICmpPredicate::{self, Eq, Ne, Sgt, Slt, Uge, Ugt, Ult};
use unbraid_dialects::llvm::{self, Intrinsic};
use unbraid_ir::{Result, Type};

use super::Site;
use super::term::Term;
use crate::scalars::is_half;

/// Gives one lane of a result, of the given type, from that lane of each operand.
pub(super) type Formula = for<'e> fn(&Site<'e>, Type, &[Term<'e>]) -> Result<Term<'e>>;

/// Each op has a formula for each field of its result.
pub(super) const FORMULAS: &[(&str, &[Formula])] = &[
    (
        "freeze addrspacecast intr.expect intr.expect.with.probability intr.ssa.copy intr.annotation \
         intr.ptr.annotation intr.launder.invariant.group intr.strip.invariant.group",
        &[|_, ty, x| Ok(if x[0].ty == ty { x[0] } else { x[0].bits().read_as(ty) })],
    ),
    ("intr.is.constant intr.invariant.start", &[|site, ty, _| Ok(site.e.constant(ty, 0))]),
    ("intr.ptrmask", &[|_, ty, x| Ok((x[0].bits() & x[1].signed(x[0].width())).read_as(ty))]),
    ("intr.smax", &[|_, _, x| Ok(first_if(Sgt, x[0], x[1]))]),
    ("intr.smin", &[|_, _, x| Ok(first_if(Slt, x[0], x[1]))]),
    ("intr.umax", &[|_, _, x| Ok(first_if(Ugt, x[0], x[1]))]),
    ("intr.umin", &[|_, _, x| Ok(first_if(Ult, x[0], x[1]))]),
    ("intr.abs", &[|_, _, x| Ok(x[0].is(Slt, 0).pick((x[0] ^ -1) + 1, x[0]))]),
    ("intr.scmp", &[|site, ty, x| Ok(order(site, ty, x[0].is(Sgt, x[1]), x[0].is(Slt, x[1])))]),
    ("intr.ucmp", &[|site, ty, x| Ok(order(site, ty, x[0].is(Ugt, x[1]), x[0].is(Ult, x[1])))]),
    ("intr.fshl", &[|_, _, x| Ok(funnel(x, |by, rest| (x[0] << by) | (x[1] >> rest), x[0]))]),
    ("intr.fshr", &[|_, _, x| Ok(funnel(x, |by, rest| (x[1] >> by) | (x[0] << rest), x[1]))]),
    ("intr.uadd.with.overflow", &[|_, _, x| Ok(x[0] + x[1]), |_, _, x| Ok((x[0] + x[1]).is(Ult, x[0]))]),
    ("intr.usub.with.overflow", &[|_, _, x| Ok(x[0] - x[1]), |_, _, x| Ok(x[0].is(Ult, x[1]))]),
    ("intr.sadd.with.overflow", &[|_, _, x| Ok(x[0] + x[1]), |_, _, x| Ok(sum_overflows(x[0], x[1]))]),
    ("intr.ssub.with.overflow", &[|_, _, x| Ok(x[0] - x[1]), |_, _, x| Ok(difference_overflows(x[0], x[1]))]),
    ("intr.umul.with.overflow", &[|_, _, x| Ok(x[0] * x[1]), |_, _, x| Ok(product_overflows(x[0], x[1]))]),
    (
        "intr.smul.with.overflow",
        &[|_, _, x| Ok(x[0] * x[1]), |_, _, x| Ok(signed_product_overflows(x[0], x[1]))],
    ),
    ("intr.uadd.sat", &[|_, _, x| Ok((x[0] + x[1]).is(Ult, x[0]).pick(-1, x[0] + x[1]))]),
    ("intr.usub.sat", &[|_, _, x| Ok(x[0].is(Ult, x[1]).pick(0, x[0] - x[1]))]),
    ("intr.sadd.sat", &[|_, _, x| Ok(sum_overflows(x[0], x[1]).pick(extreme(x[0]), x[0] + x[1]))]),
    ("intr.ssub.sat", &[|_, _, x| Ok(difference_overflows(x[0], x[1]).pick(extreme(x[0]), x[0] - x[1]))]),
    ("intr.ushl.sat", &[|_, _, x| Ok(((x[0] << x[1]) >> x[1]).is(Ne, x[0]).pick(-1, x[0] << x[1]))]),
    (
        "intr.sshl.sat",
        &[|_, _, x| {
            Ok((x[0] << x[1]).with::<llvm::AShr>(x[1]).is(Ne, x[0]).pick(extreme(x[0]), x[0] << x[1]))
        }],
    ),
    (
        "intr.acos intr.asin intr.atan intr.atan2 intr.cos intr.cosh intr.exp intr.exp10 intr.exp2 intr.log \
         intr.log10 intr.log2 intr.pow intr.round intr.sin intr.sinh intr.tan intr.tanh",
        &[|site, ty, x| math(site.name.trim_start_matches("intr."), ty, x)],
    ),
    ("frem", &[|_, ty, x| math("fmod", ty, x)]),
    ("intr.maxnum", &[|_, ty, x| math("fmax", ty, x)]),
    ("intr.minnum", &[|_, ty, x| math("fmin", ty, x)]),
    ("intr.ldexp", &[|_, ty, x| math("ldexp", ty, &[x[0], x[1].signed(32)])]),
    ("intr.sincos", &[|_, ty, x| math("sin", ty, x), |_, ty, x| math("cos", ty, x)]),
    ("intr.lround intr.llround", &[|_, ty, x| Ok(math("round", x[0].ty, x)?.cast::<llvm::FPToSI>(ty))]),
    ("intr.lrint intr.llrint", &[|_, ty, x| Ok(intrinsic("rint", x)?.cast::<llvm::FPToSI>(ty))]),
    (
        "intr.frexp",
        &[
            |site, ty, x| math("frexp", ty, &[x[0], site.e.scratch()]),
            |site, ty, x| {
                math("frexp", x[0].ty, &[x[0], site.e.scratch()])?;
                Ok(site.e.scratch().load(Type::I32).signed(crate::scalars::width(site.e.cx, ty)))
            },
        ],
    ),
    ("intr.powi", &[|_, ty, x| float_call(["__powisf2", "__powidf2"], ty, &[x[0], x[1].signed(32)])]),
    ("intr.is.fpclass", &[|site, _, x| Ok(has_class(x[0], site.number("bit")?))]),
];

/// The intrinsic `name` on operands of its result's type.
pub(super) fn intrinsic<'e>(name: &str, x: &[Term<'e>]) -> Result<Term<'e>> {
    let kind = Intrinsic::named(name).ok_or_else(|| format!("there is no intrinsic `{name}`"))?;
    Ok(x[0].e.make(kind.op_name(), x[0].ty, x, &[]))
}

fn first_if<'e>(predicate: ICmpPredicate, a: Term<'e>, b: Term<'e>) -> Term<'e> {
    a.is(predicate, b).pick(a, b)
}

fn order<'e>(site: &Site<'e>, ty: Type, greater: Term<'e>, less: Term<'e>) -> Term<'e> {
    greater.pick(1, less.pick(-1, site.e.constant(ty, 0)))
}

/// `shift` is given the amount and the rest of the width, both of which are less than the width.
fn funnel<'e>(x: &[Term<'e>], shift: impl Fn(Term<'e>, Term<'e>) -> Term<'e>, unmoved: Term<'e>) -> Term<'e> {
    let width = x[0].e.constant(x[0].ty, x[0].width());
    let amount = x[2].with::<llvm::URem>(width);
    amount.is(Eq, 0).pick(unmoved, shift(amount, width - amount))
}

fn sum_overflows<'e>(a: Term<'e>, b: Term<'e>) -> Term<'e> {
    (((a + b) ^ a) & ((a + b) ^ b)).is(Slt, 0)
}

fn difference_overflows<'e>(a: Term<'e>, b: Term<'e>) -> Term<'e> {
    ((a ^ b) & ((a - b) ^ a)).is(Slt, 0)
}

fn product_overflows<'e>(a: Term<'e>, b: Term<'e>) -> Term<'e> {
    let width = a.width();
    if width <= 64 {
        return ((a.unsigned(2 * width) * b.unsigned(2 * width)) >> i128::from(width)).is(Ne, 0);
    }
    a.is(Ne, 0) & (a * b).with::<llvm::UDiv>(a.is(Eq, 0).pick(1, a)).is(Ne, b)
}

fn signed_product_overflows<'e>(a: Term<'e>, b: Term<'e>) -> Term<'e> {
    let width = a.width();
    if width <= 64 {
        return (a.signed(2 * width) * b.signed(2 * width)).is(Ne, (a * b).signed(2 * width));
    }
    let [a_size, b_size] = [a, b].map(|x| x.is(Slt, 0).pick((x ^ -1) + 1, x));
    product_overflows(a_size, b_size) | (a_size * b_size).is(Ugt, extreme(a ^ b))
}

/// The least integer if `x` is negative, and else the greatest.
fn extreme(x: Term<'_>) -> Term<'_> {
    x.with::<llvm::AShr>(i128::from(x.width() - 1)) ^ (i128::MAX >> (128 - x.width()))
}

/// Calls the function of libm that has `name` for doubles.
fn math<'e>(name: &str, ty: Type, x: &[Term<'e>]) -> Result<Term<'e>> {
    float_call([&format!("{name}f"), name], ty, x)
}

/// Calls the first of `names` for an `f32` or less, and the second for an `f64`.
fn float_call<'e>(names: [&str; 2], ty: Type, x: &[Term<'e>]) -> Result<Term<'e>> {
    let wide = if is_half(ty) { Type::F32 } else { ty };
    let arguments: Vec<_> =
        x.iter().map(|&x| if x.is_float() { x.cast::<llvm::FPExt>(wide) } else { x }).collect();
    Ok(x[0].e.call(names[usize::from(ty == Type::F64)], Some(wide), &arguments)?[0].cast::<llvm::FPTrunc>(ty))
}

/// The bits of the fraction of a float type.
pub(super) fn fraction_width(ty: Type) -> i128 {
    [(Type::BF16, 7), (Type::F16, 10), (Type::F32, 23)].iter().find(|it| it.0 == ty).map_or(52, |it| it.1)
}

/// Whether `x` is of one of `classes`: two kinds of NaN, then eight bits from negative to positive infinity.
fn has_class(x: Term<'_>, classes: i64) -> Term<'_> {
    let (sign, normal) = (1 << (x.width() - 1), 1 << fraction_width(x.ty));
    let (infinity, size) = (sign - normal, x.bits() & (sign - 1));
    let count = |bounds: [i128; 3]| {
        bounds
            .map(|it| size.is(Uge, it).unsigned(32))
            .into_iter()
            .fold(x.e.constant(Type::I32, 0), |a, b| a + b)
    };
    let rank = count([1, normal, infinity]);
    let number = x.bits().is(Slt, 0).pick((rank ^ -1) + 6, rank + 6);
    let class = size.is(Ugt, infinity).pick(size.is(Uge, infinity + normal / 2).unsigned(32), number);
    (x.e.constant(Type::I32, classes) >> class).unsigned(1)
}

//! `--arith-expand`: arith's compound ops, and casts of narrow floats, in terms of its plainest ops.
//!
//! Each works on scalars, vectors and tensors of a static shape alike.

use unbraid_dialects::arith::{
    self, AddI, AndI, Bitcast, CmpF, CmpFPredicate, CmpI, CmpIPredicate, ExtF, ExtUI, OrI, Select, ShLI,
    ShRUI, TruncF, TruncI, XOrI,
};
use unbraid_ir::{Attr, Edit, FloatKind, Ir, Op, Result, Type, TypeKind, Value, value};
use unbraid_patterns::{FrozenPatternSet, PatternSet, Rewriter, WalkDriver, rules};
use unbraid_pipeline::{Pass, PassInfo, PassOption, PassState};

/// `--arith-expand`.
pub const ARITH_EXPAND: PassInfo = PassInfo::new(
    "arith-expand",
    "Expands arith's rounding divisions, extremes and scaling casts",
    |setup| {
        let mut patterns = PatternSet::new();
        populate_arith_expand_patterns(&mut patterns);
        for (option, format) in FORMAT_OPTIONS.iter().zip(&FORMATS) {
            if setup.option(option.name())? {
                add_format(&mut patterns, format);
            }
        }
        Ok(Box::new(Expand(patterns.freeze())))
    },
)
.with_options(FORMAT_OPTIONS);

const FORMAT_OPTIONS: &[PassOption] = &[
    PassOption::new("include-bf16", "false", "Also expand casts between `bf16` and `f32`"),
    PassOption::new("include-f8e8m0", "false", "Also expand casts from and to `f8E8M0FNU`"),
    PassOption::new("include-f4e2m1", "false", "Also expand casts from and to `f4E2M1FN`"),
];

struct Expand(FrozenPatternSet);

impl Pass for Expand {
    fn run(&self, ir: &mut Ir, op: Op, state: &mut PassState<'_>) -> Result {
        // A scaling cast makes plain casts, which the second walk finds.
        for _ in 0..2 {
            let rewrites = WalkDriver::new(&self.0).run(ir, op).into_result()?.rewrites();
            state.count_rewrites(rewrites);
        }
        Ok(())
    }
}

/// Adds the patterns of `--arith-expand`, with no options.
#[doc(alias = "populateArithExpandOpsPatterns")]
pub fn populate_arith_expand_patterns(patterns: &mut PatternSet) {
    use CmpIPredicate as I;
    rules! { patterns, rw;
        // The truncated quotient, moved by `step` if it is inexact and its sign passes `test` against zero.
        name: for (name, Op, step, test) in [
            ("expand-arith-ceildivsi", CeilDivSI, 1, I::Sge),
            ("expand-arith-floordivsi", FloorDivSI, -1, I::Slt),
        ]: arith::Op(x: t, y) =>
            let zero = #0: t,
            let quotient = arith::DivSI(x, y),
            let must_move = AndI(CmpI(I::Ne, arith::RemSI(x, y), zero), CmpI(test, XOrI(x, y), zero)),
            Select(must_move, AddI(quotient, #step), quotient);
        "expand-arith-ceildivui": arith::CeilDivUI(x: t, y) =>
            let zero = #0: t,
            let quotient = arith::DivUI(x, y),
            Select(CmpI(I::Eq, arith::RemUI(x, y), zero), quotient, AddI(quotient, #1));

        name: for (name, Op, test) in [
            ("expand-arith-maxsi", MaxSI, I::Sgt),
            ("expand-arith-maxui", MaxUI, I::Ugt),
            ("expand-arith-minsi", MinSI, I::Slt),
            ("expand-arith-minui", MinUI, I::Ult),
        ]: arith::Op(x, y) => Select(CmpI(test, x, y), x, y);
        name: for (name, Op, is_maximum, watched) in [
            ("expand-arith-maximumf", MaximumF, true, y),
            ("expand-arith-minimumf", MinimumF, false, y),
            ("expand-arith-maxnumf", MaxNumF, true, x),
            ("expand-arith-minnumf", MinNumF, false, x),
        ]: arith::Op(x, y) => extreme(rw, x, y, is_maximum, watched)?;
    }
    add_scaling_casts(patterns);
}

/// Adds what LLVM has no instruction for.
pub(crate) fn add_narrow_float_casts(patterns: &mut PatternSet) {
    add_scaling_casts(patterns);
    FORMATS[1..].iter().for_each(|format| add_format(patterns, format));
}

/// `scalar` for each element of `like`.
fn splat(b: &mut Rewriter<'_>, like: Value, scalar: impl FnOnce(&Ir, Type) -> Attr) -> Result<Value> {
    let ty = like.ty(b);
    let scalar = scalar(b, ty.element_or_self(b));
    let value = match ty.kind(b) {
        TypeKind::Vector { .. } => Attr::splat(b, ty, scalar),
        _ if ty.element(b).is_none() => scalar,
        _ if ty.static_shape(b).is_some() => Attr::splat(b, ty, scalar),
        _ => return Err("no constant has the shape of its operands".into()),
    };
    value!(b, arith::Constant(value))
}

fn integer(b: &mut Rewriter<'_>, like: Value, number: i64) -> Result<Value> {
    splat(b, like, |cx, ty| Attr::integer(cx, ty, number))
}

fn float(b: &mut Rewriter<'_>, like: Value, number: f64) -> Result<Value> {
    splat(b, like, |cx, ty| Attr::float(cx, ty, number))
}

/// The type of `like`, with other elements.
fn of(ir: &Ir, like: Value, element: Type) -> Type {
    like.ty(ir).with_element(ir, element)
}

fn bits(b: &mut Rewriter<'_>, x: Value) -> Result<Value> {
    let width = x.ty(b).element_or_self(b).bit_width(b).ok_or("its operand is no float")?;
    let ty = of(b, x, Type::integer(b, width));
    value!(b, Bitcast(ty, x))
}

/// The greater or the lesser, but `y` if `watched` is NaN, and otherwise `x` if either is. Equal operands differ at
/// most in the sign of zero, which their bits settle.
fn extreme(b: &mut Rewriter<'_>, x: Value, y: Value, is_maximum: bool, watched: Value) -> Result<Value> {
    let (ty, first, second) = (x.ty(b), bits(b, x)?, bits(b, y)?);
    let (test, tie) = match is_maximum {
        true => (CmpFPredicate::Ugt, value!(b, AndI(first, second))?),
        false => (CmpFPredicate::Ult, value!(b, OrI(first, second))?),
    };
    let chosen =
        value!(b, Select(CmpF(CmpFPredicate::Oeq, x, y), Bitcast(ty, tie), Select(CmpF(test, x, y), x, y)))?;
    value!(b, Select(CmpF(CmpFPredicate::Uno, watched, watched), y, chosen))
}

/// `x` with float elements of type `element`. Formats of one width meet in `f64`.
fn resize(b: &mut Rewriter<'_>, x: Value, element: Type) -> Result<Value> {
    let (from, ty) = (x.ty(b).element_or_self(b), of(b, x, element));
    match from.bit_width(b).cmp(&element.bit_width(b)) {
        _ if from == element => Ok(x),
        std::cmp::Ordering::Less => value!(b, ExtF(ty, x)),
        std::cmp::Ordering::Greater => value!(b, TruncF(ty, x)),
        std::cmp::Ordering::Equal => resize(b, x, Type::F64).and_then(|wide| resize(b, wide, element)),
    }
}

/// Only the exponent of a scale counts.
fn power_of_two(b: &mut Rewriter<'_>, scale: Value, element: Type) -> Result<Value> {
    let exponent = Type::new(b, TypeKind::Float(FloatKind::F8E8M0FNU));
    resize(b, scale, exponent).and_then(|scale| resize(b, scale, element))
}

fn add_scaling_casts(patterns: &mut PatternSet) {
    patterns.add("expand-arith-scaling-extf", |rw, op: arith::ScalingExtF| {
        let (input, scale, element) = (op.input(rw), op.scale(rw), op.result(rw).ty(rw).element_or_self(rw));
        let product = value!(rw, arith::MulF(resize(rw, input, element), power_of_two(rw, scale, element)))?;
        rw.replace_op(op, product)
    });
    patterns.add("expand-arith-scaling-truncf", |rw, op: arith::ScalingTruncF| {
        let (input, scale, ty, mode) =
            (op.input(rw), op.scale(rw), op.result(rw).ty(rw), op.rounding_mode(rw));
        let element = input.ty(rw).element_or_self(rw);
        let quotient = value!(rw, arith::DivF(input, power_of_two(rw, scale, element)))?;
        let rounded = TruncF::build(rw, ty, quotient)?;
        rounded.set_rounding_mode(rw, mode);
        rw.replace_op(op, rounded)
    });
}

/// How to get from the bits of a narrow float, as an `i32`, to an `f32`, and from any float to those bits.
struct Format {
    kind: FloatKind,
    decode: fn(&mut Rewriter<'_>, Value) -> Result<Value>,
    encode: fn(&mut Rewriter<'_>, Value) -> Result<Value>,
}

static FORMATS: [Format; 3] = [
    Format { kind: FloatKind::BF16, decode: |b, code| shifted_float(b, code, 16), encode: encode_bf16 },
    Format { kind: FloatKind::F8E8M0FNU, decode: decode_exponent, encode: encode_exponent },
    Format { kind: FloatKind::F4E2M1FN, decode: decode_nibble, encode: encode_nibble },
];

fn add_format(patterns: &mut PatternSet, format: &'static Format) {
    let check = move |ir: &Ir, value: Value| match value.ty(ir).element_or_self(ir).as_float(ir) {
        Some(kind) if kind == format.kind => Ok(()),
        _ => Err(format!("it is no cast of `{}`", format.kind.spelling())),
    };
    patterns.add(format!("expand-arith-extf-{}", format.kind.spelling()), move |rw, op: ExtF| {
        let (input, element) = (op.input(rw), op.result(rw).ty(rw).element_or_self(rw));
        check(rw, input)?;
        let ty = of(rw, input, Type::I32);
        let code = value!(rw, ExtUI(ty, bits(rw, input)))?;
        let result = (format.decode)(rw, code).and_then(|single| resize(rw, single, element))?;
        rw.replace_op(op, result)
    });
    patterns.add(format!("expand-arith-truncf-{}", format.kind.spelling()), move |rw, op: TruncF| {
        let (input, ty) = (op.input(rw), op.result(rw).ty(rw));
        check(rw, op.result(rw))?;
        if op.rounding_mode(rw).is_some_and(|mode| mode != arith::RoundingMode::ToNearestEven) {
            return Err("only the default rounding is expanded".into());
        }
        let (narrow, code) =
            (of(rw, input, Type::integer(rw, format.kind.width())), (format.encode)(rw, input)?);
        let result = value!(rw, Bitcast(ty, TruncI(narrow, code)))?;
        rw.replace_op(op, result)
    });
}

fn shifted_float(b: &mut Rewriter<'_>, code: Value, shift: i64) -> Result<Value> {
    let ty = of(b, code, Type::F32);
    value!(b, Bitcast(ty, ShLI(code, integer(b, code, shift))))
}

fn encode_bf16(b: &mut Rewriter<'_>, x: Value) -> Result<Value> {
    if x.ty(b).element_or_self(b) != Type::F32 {
        return Err("rounding by way of `f32` would round twice".into());
    }
    let all = bits(b, x)?;
    let half = integer(b, all, 16)?;
    // Adding just under half of the last place rounds to nearest, and the last bit breaks a tie towards even.
    let bias = value!(b, AddI(AndI(ShRUI(all, half), integer(b, all, 1)), integer(b, all, 0x7FFF)))?;
    value!(b, Select(CmpF(CmpFPredicate::Uno, x, x), integer(b, all, 0x7FC0), ShRUI(AddI(all, bias), half)))
}

fn decode_exponent(b: &mut Rewriter<'_>, code: Value) -> Result<Value> {
    let mut result = shifted_float(b, code, 23)?;
    for (special, meaning) in [(0, 0.5_f64.powi(127)), (0xFF, f64::NAN)] {
        let is_special = value!(b, CmpI(CmpIPredicate::Eq, code, integer(b, code, special)))?;
        result = value!(b, Select(is_special, float(b, result, meaning), result))?;
    }
    Ok(result)
}

fn encode_exponent(b: &mut Rewriter<'_>, x: Value) -> Result<Value> {
    let all = resize(b, x, Type::F32).and_then(|single| bits(b, single))?;
    value!(b, ShRUI(all, integer(b, all, 23)))
}

/// The magnitudes of `f4E2M1FN`, by their bits.
const NIBBLES: [f64; 8] = [0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0];

fn decode_nibble(b: &mut Rewriter<'_>, code: Value) -> Result<Value> {
    let (ty, low) = (of(b, code, Type::F32), value!(b, AndI(code, integer(b, code, 7)))?);
    let mut magnitude = integer(b, code, 0)?;
    for (index, &number) in (0..).zip(&NIBBLES).skip(1) {
        let (is_meant, pattern) = (integer(b, code, index)?, i64::from((number as f32).to_bits()));
        magnitude =
            value!(b, Select(CmpI(CmpIPredicate::Eq, low, is_meant), integer(b, code, pattern), magnitude))?;
    }
    value!(b, Bitcast(ty, OrI(magnitude, ShLI(XOrI(code, low), integer(b, code, 28)))))
}

fn encode_nibble(b: &mut Rewriter<'_>, x: Value) -> Result<Value> {
    // A wider float is compared as it is, so that it is rounded once.
    let x = if x.ty(b).element_or_self(b).bit_width(b) < Some(32) { resize(b, x, Type::F32)? } else { x };
    let all = resize(b, x, Type::F32).and_then(|single| bits(b, single))?;
    let is_negative = value!(b, CmpI(CmpIPredicate::Slt, all, integer(b, all, 0)))?;
    let (magnitude, mut code) = (value!(b, Select(is_negative, arith::NegF(x), x))?, integer(b, all, 0)?);
    for (index, pair) in (1..).zip(NIBBLES.windows(2)) {
        let test = if index % 2 == 0 { CmpFPredicate::Uge } else { CmpFPredicate::Ugt };
        let middle = float(b, x, pair[0].midpoint(pair[1]))?;
        code = value!(b, Select(CmpF(test, magnitude, middle), integer(b, all, index), code))?;
    }
    value!(b, Select(is_negative, OrI(code, integer(b, all, 8)), code))
}

//! `--convert-math-to-libm`, and the other rewrites of `math` ops that LLVM has no intrinsic for.

use unbraid_dialects::arith::{self, CmpIPredicate};
use unbraid_dialects::{func, llvm, math, scf};
use unbraid_ir::{
    Attr, Build, Edit, InsertPoint, Ir, Op, OpName, Result, SymbolTable, Type, TypeKind, TypedOp, Value,
    Values, value,
};
use unbraid_patterns::{PatternSet, Rewriter, Root, WalkDriver};
use unbraid_pipeline::{PassInfo, PassState};

/// `--convert-math-to-libm`.
pub const CONVERT_MATH_TO_LIBM: PassInfo =
    PassInfo::new("convert-math-to-libm", "Lowers math ops to calls of the C library", |_| {
        let mut patterns = PatternSet::new();
        populate_math_to_libm_patterns(&mut patterns);
        let patterns = patterns.freeze();
        Ok(Box::new(move |ir: &mut Ir, root: Op, _: &mut PassState<'_>| {
            WalkDriver::new(&patterns).run(ir, root).into_result().map(drop)
        }))
    })
    .with_anchor("builtin.module");

macro_rules! functions {
    ($($op:ident $name:literal),*) => { [$((math::$op::op_name(), $name)),*] };
}

/// Adds the patterns of `--convert-math-to-libm`. They declare the functions that they call.
#[doc(alias = "populateMathToLibmConversionPatterns")]
pub fn populate_math_to_libm_patterns(patterns: &mut PatternSet) {
    add_needed_calls(patterns);
    let others = functions! {
        AbsF "fabs", Acos "acos", Asin "asin", Atan "atan", Atan2 "atan2", Ceil "ceil", Cos "cos", Cosh "cosh",
        Exp "exp", Exp2 "exp2", Floor "floor", Fma "fma", Log "log", Log10 "log10", Log2 "log2", PowF "pow",
        Round "round", RoundEven "roundeven", Sin "sin", Sinh "sinh", Sqrt "sqrt", Tan "tan", Tanh "tanh", Trunc "trunc"
    };
    add_calls(patterns, &others);
}

/// The ops that intrinsics cannot compute, or not accurately near zero.
fn add_needed_calls(patterns: &mut PatternSet) {
    let needed = functions! {
        Acosh "acosh", Asinh "asinh", Atanh "atanh", Cbrt "cbrt", Erf "erf", Erfc "erfc", ExpM1 "expm1", Log1p "log1p"
    };
    add_calls(patterns, &needed);
}

/// What `--lower-to-llvm` does not leave to intrinsics.
pub(crate) fn add_expansions(patterns: &mut PatternSet) {
    add_needed_calls(patterns);
    patterns.add("math-ipowi-to-loop", integer_power);
}

fn add_calls(patterns: &mut PatternSet, table: &[(OpName, &'static str)]) {
    for &(kind, name) in table {
        patterns.add_for(Root::Op(kind), format!("math-{name}-to-libm"), move |rw, op| {
            let (operands, ty): (Values, _) = (op.operands(rw).collect(), op.result(rw).ty(rw));
            let result = match ty.kind(rw) {
                TypeKind::Float(_) => call(rw, name, &operands)?,
                #[cfg(feature = "vector")]
                TypeKind::Vector { .. } if !ty.is_scalable(rw) => call_for_each(rw, name, &operands)?,
                _ => return Err("the number of its elements is not known, or they are in a tensor".into()),
            };
            rw.replace_op(op, result)
        });
    }
}

#[cfg(feature = "vector")]
fn call_for_each(rw: &mut Rewriter<'_>, name: &str, vectors: &[Value]) -> Result<Value> {
    use unbraid_dialects::vector::{self, Extract, FromElements};

    use crate::vector::rows::{bounded, sizes};
    let (ty, mut results) = (vectors[0].ty(rw), Values::new());
    bounded(sizes(rw, ty))?;
    for position in vector::positions(sizes(rw, ty)) {
        let element = |&whole: &Value| Ok(Extract::at(rw, whole, &position)?.result(rw));
        let elements: Values = vectors.iter().map(element).collect::<Result<_>>()?;
        results.push(call(rw, name, &elements)?);
    }
    value!(rw, FromElements(ty, &results))
}

/// Calls the function of `double`s called `name`, or its twin for `float`s.
fn call(rw: &mut Rewriter<'_>, name: &str, arguments: &[Value]) -> Result<Value> {
    match arguments[0].ty(rw) {
        Type::F64 => call_declared(rw, name, arguments),
        Type::F32 => call_declared(rw, &format!("{name}f"), arguments),
        ty if ty.bit_width(rw).is_some_and(|width| width < 32) => {
            let wide: Values =
                arguments.iter().map(|&it| value!(rw, arith::ExtF(Type::F32, it))).collect::<Result<_>>()?;
            let result = call(rw, name, &wide)?;
            value!(rw, arith::TruncF(ty, result))
        }
        ty => Err(format!("the C library has no `{name}` for `{}` on every target", ty.display(rw)).into()),
    }
}

fn call_declared(rw: &mut Rewriter<'_>, name: &str, arguments: &[Value]) -> Result<Value> {
    let (ty, block) = (arguments[0].ty(rw), { rw.cursor().point }.block(rw));
    let table = SymbolTable::around(rw, block).ok_or("there is no module around it to hold symbols")?;
    let inputs = vec![ty; arguments.len()];
    let found = match table.lookup(rw, name) {
        Some(found) => found,
        None => {
            *rw.at(InsertPoint::Start(table.body()), |rw| func::Func::declare(rw, name, &inputs, &[ty]))?
        }
    };
    let call = match (found.cast::<func::Func>(rw), found.cast::<llvm::Function>(rw)) {
        (Some(own), _) if own.inputs(rw) == inputs && own.outputs(rw) == [ty] => {
            *func::Call::to(rw, own, arguments)?
        }
        (_, Some(own)) if own.signature(rw) == llvm::Func::of(rw, &inputs, Some(ty)) => {
            *llvm::Call::to(rw, own, arguments)?
        }
        _ => return Err(format!("it calls `@{name}`, but the module has something else of that name").into()),
    };
    Ok(call.result_at(rw, 0))
}

/// Squares and multiplies, once for each bit of the exponent.
fn integer_power(rw: &mut Rewriter<'_>, op: math::IPowI) -> Result {
    let (base, exponent, ty) = (op.lhs(rw), op.rhs(rw), op.result(rw).ty(rw));
    let element = ty.element_or_self(rw);
    if matches!(ty.kind(rw), TypeKind::Tensor { .. }) {
        return Err("its operands are tensors".into());
    }
    let mut constant = |ty: Type, element: Type, number: i64| {
        let scalar = Attr::integer(rw, element, number);
        let all = if ty == element { scalar } else { Attr::splat(rw, ty, scalar) };
        value!(rw, arith::Constant(all))
    };
    let (zero, one, minus_one) =
        (constant(ty, element, 0)?, constant(ty, element, 1)?, constant(ty, element, -1)?);
    let (first, step) = (constant(Type::I32, Type::I32, 0)?, constant(Type::I32, Type::I32, 1)?);
    // Further trips than there are bits change nothing.
    let bits = element.integer_width(rw).unwrap_or(Type::INDEX_WIDTH);
    let end = value!(rw, arith::Constant::integer(rw, Type::I32, i64::from(bits)))?;
    let trips = scf::For::over(rw, first, end, step, &[one, base, exponent], |rw, _, carried| {
        let [power, square, rest] = [carried[0], carried[1], carried[2]];
        let is_odd = value!(rw, arith::CmpI(CmpIPredicate::Ne, arith::AndI(rest, one), zero))?;
        let power = value!(rw, arith::Select(is_odd, arith::MulI(power, square), power))?;
        Ok([power, value!(rw, arith::MulI(square, square))?, value!(rw, arith::ShRUI(rest, one))?])
    })?;
    // To a negative power, all but 1 and -1 are less than one. For those two only the last bit counts.
    let is_unit = value!(
        rw,
        arith::OrI(
            arith::CmpI(CmpIPredicate::Eq, base, one),
            arith::CmpI(CmpIPredicate::Eq, base, minus_one)
        )
    )?;
    let (is_whole, power) =
        (value!(rw, arith::CmpI(CmpIPredicate::Sge, exponent, zero))?, trips.result_at(rw, 0));
    let result = value!(rw, arith::Select(arith::OrI(is_whole, is_unit), power, zero))?;
    rw.replace_op(op, result)
}

//! Lowers `complex`. A complex number is a struct of its two parts, as it is in signatures and in memory.

mod formulas;
mod real;

use unbraid_conversion::{Adaptor, Conversion, Operands};
use unbraid_dialects::{complex, llvm};
use unbraid_ir::{Build, Edit, Op, OpName, Result, Type, TypeKind, TypedOp, Value, Values, value};
use unbraid_patterns::Root;

use self::formulas as f;
use self::real::{Complex, Math, Real};
use super::elementwise::{fastmath, pattern_name};
use super::packing::{Packing, inserted};
use super::types::check_floats;
use super::{Options, Rewriter};

/// How `complex.abs` and `complex.div` treat parts whose squares a float cannot hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ComplexRange {
    /// They use the textbook formulas, which then give zero, infinity or NaN.
    #[default]
    Basic,
    /// They scale first, and are right wherever the result is in range.
    Improved,
}

/// The result of an op from its operands. A real operand or result is the first part of a number.
type Formula = for<'m> fn(&[Complex<'m>]) -> Complex<'m>;

/// Adds the patterns of `--convert-complex-to-llvm`. Magnitudes and quotients have the
/// [basic](ComplexRange::Basic) range, as they do there in `mlir-opt`.
#[doc(alias = "populateComplexToLLVMConversionPatterns")]
pub fn populate_complex_patterns(conversion: &mut Conversion) {
    add_patterns(conversion, &Options::default());
}

pub(super) fn add_patterns(conversion: &mut Conversion, options: &Options) {
    let (magnitude, quotient): (Formula, Formula) = match options.complex_range {
        ComplexRange::Basic => (|z| f::norm(z[0]).call("sqrt").alone(), |z| f::textbook_quotient(z[0], z[1])),
        ComplexRange::Improved => (|z| f::magnitude(z[0]).alone(), |z| f::quotient(z[0], z[1])),
    };
    let formulas: [(OpName, Formula); 24] = [
        (complex::Create::op_name(), |parts| [parts[0][0], parts[1][0]]),
        (complex::Add::op_name(), |z| [z[0][0] + z[1][0], z[0][1] + z[1][1]]),
        (complex::Sub::op_name(), |z| [z[0][0] - z[1][0], z[0][1] - z[1][1]]),
        (complex::Mul::op_name(), |z| f::product(z[0], z[1])),
        (complex::Div::op_name(), quotient),
        (complex::Neg::op_name(), |z| [-z[0][0], -z[0][1]]),
        (complex::Conj::op_name(), |z| [z[0][0], -z[0][1]]),
        (complex::Abs::op_name(), magnitude),
        (complex::Angle::op_name(), |z| f::angle(z[0]).alone()),
        (complex::Equal::op_name(), |z| z[0][0].equals(z[1][0]).and(z[0][1].equals(z[1][1])).alone()),
        (complex::NotEqual::op_name(), |z| z[0][0].differs(z[1][0]).or(z[0][1].differs(z[1][1])).alone()),
        (complex::Sign::op_name(), |z| f::sign(z[0])),
        (complex::Sqrt::op_name(), |z| f::sqrt(z[0])),
        (complex::Rsqrt::op_name(), |z| f::rsqrt(z[0])),
        (complex::Exp::op_name(), |z| f::exp(z[0])),
        (complex::Expm1::op_name(), |z| f::expm1(z[0])),
        (complex::Log::op_name(), |z| f::log(z[0])),
        (complex::Log1p::op_name(), |z| f::log1p(z[0])),
        (complex::Sin::op_name(), |z| f::sin(z[0])),
        (complex::Cos::op_name(), |z| f::cos(z[0])),
        (complex::Tan::op_name(), |z| f::tan(z[0])),
        (complex::Tanh::op_name(), |z| f::tanh(z[0])),
        (complex::Pow::op_name(), |z| f::power(z[0], z[1])),
        (complex::Atan2::op_name(), |z| f::atan2(z[0], z[1])),
    ];
    let powi: Formula = |z| f::power(z[0], [z[1][0].to_float(z[0][0]), z[0][0].constant(0.0)]);
    for (name, formula) in formulas.into_iter().chain([(complex::Powi::op_name(), powi)]) {
        let lower =
            move |rw: &mut Rewriter<'_>, op, operands: Operands<'_>| compute(rw, op, operands, formula);
        conversion.pattern_for(Root::Op(name), pattern_name(name), lower);
    }
    for (name, position) in [(complex::Re::op_name(), REAL), (complex::Im::op_name(), IMAGINARY)] {
        conversion.pattern_for(Root::Op(name), pattern_name(name), move |rw, op, operands| {
            check_floats(rw, op)?;
            let part = part(rw, operands.at(0).one()?, position)?;
            rw.replace_op(op, part)
        });
    }
    conversion.pattern("complex-constant-to-llvm", constant).generates::<llvm::Constant>();
    conversion.pattern("complex-bitcast-to-llvm", bitcast).generates::<llvm::Bitcast>();
}

const REAL: &[i64] = &[0];
const IMAGINARY: &[i64] = &[1];

fn is_complex(rw: &Rewriter<'_>, ty: Type) -> bool {
    matches!(ty.kind(rw), TypeKind::Complex(_))
}

fn compute(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>, formula: Formula) -> Result {
    check_floats(rw, op)?;
    let mut inputs = Values::new();
    for operand in operands {
        let value = operand.one()?;
        let is_pair = is_complex(rw, operand.original_type());
        inputs.extend(if is_pair {
            [part(rw, value, REAL)?, part(rw, value, IMAGINARY)?]
        } else {
            [value; 2]
        });
    }
    let (flags, cursor) = (fastmath(rw, op.properties(rw).next().flatten()), *rw.cursor());
    let math = Math::new(rw.ir_mut(), cursor, flags);
    let number = |parts: &[Value]| [parts[0], parts[1]].map(|part| Real::new(&math, part));
    let numbers: smallvec::SmallVec<[Complex<'_>; 2]> = inputs.chunks(2).map(number).collect();
    let parts = formula(&numbers).map(Real::value);
    drop(numbers);
    let ty = op.result(rw).ty(rw);
    let result = if is_complex(rw, ty) { assemble(rw, ty, parts)? } else { parts[0] };
    rw.replace_op(op, result)
}

/// One part of a number, which is not extracted if the number has just been put together.
fn part(rw: &mut Rewriter<'_>, number: Value, position: &[i64]) -> Result<Value> {
    let source =
        inserted(rw, number, IMAGINARY).filter(|_| position == REAL).map_or(number, |(_, rest)| rest);
    match inserted(rw, source, position) {
        Some((part, _)) => Ok(part),
        None => value!(rw, llvm::ExtractValue(number, position)),
    }
}

fn assemble(rw: &mut Rewriter<'_>, ty: Type, parts: [Value; 2]) -> Result<Value> {
    Packing::new(rw, ty, &parts.map(|part| part.ty(rw))).pack(rw, &parts)
}

fn constant(rw: &mut Rewriter<'_>, op: complex::Constant, _: Adaptor<'_, complex::Constant>) -> Result {
    let value = op.property_at(rw, complex::Constant::VALUE_SLOT);
    rw.convert_results(op)?;
    rw.rename_op(op, llvm::Constant::op_name(), &[value]);
    Ok(())
}

/// A vector of the two parts has their bits in the order of memory, whatever the target's byte order.
fn bitcast(rw: &mut Rewriter<'_>, op: complex::Bitcast, operands: Adaptor<'_, complex::Bitcast>) -> Result {
    let (input, from, to) = (operands.input.one()?, operands.input.original_type(), op.result(rw).ty(rw));
    let element = match (from.kind(rw), to.kind(rw)) {
        _ if from == to => return rw.replace_op(op, input),
        (TypeKind::Complex(part), _) | (_, TypeKind::Complex(part)) => rw.convert_to_one(part)?,
        _ => return Err("neither side is complex".into()),
    };
    let (pair, whole) = (Type::vector(rw, &[2], element), rw.convert_to_one(to)?);
    let first = value!(rw, llvm::Constant::integer(rw, Type::I32, 0))?;
    let second = value!(rw, llvm::Constant::integer(rw, Type::I32, 1))?;
    let result = if is_complex(rw, to) {
        let vector = value!(rw, llvm::Bitcast(pair, input))?;
        let real = value!(rw, llvm::ExtractElement(vector, first))?;
        let imaginary = value!(rw, llvm::ExtractElement(vector, second))?;
        assemble(rw, to, [real, imaginary])?
    } else {
        let (real, imaginary) = (part(rw, input, REAL)?, part(rw, input, IMAGINARY)?);
        let half = value!(rw, llvm::InsertElement(llvm::Poison(pair), real, first))?;
        value!(rw, llvm::Bitcast(whole, llvm::InsertElement(half, imaginary, second)))?
    };
    rw.replace_op(op, result)
}

//! Lowers `complex`. A complex number is a struct of its two parts, as it is in signatures and in memory.

use unbraid_conversion::{Adaptor, Conversion, Operands};
use unbraid_dialects::complex;
use unbraid_dialects::llvm::{self, FCmpPredicate};
use unbraid_ir::{Attr, Build, Edit, Op, OpName, OpState, Result, TypedOp, Value};
use unbraid_patterns::Root;

use super::Rewriter;
use super::elementwise::{fastmath, pattern_name};
use super::packing::inserted;
use super::types::check_floats;

/// Computes the result of an op from its operands.
type Formula = fn(&mut Math<'_, '_>, &[Value]) -> Result<Value>;

/// Adds the patterns of `--convert-complex-to-llvm`. Division uses the textbook formula, as `mlir-opt`
/// does there, so it overflows where the squares of the divisor's parts do.
#[doc(alias = "populateComplexToLLVMConversionPatterns")]
pub fn populate_complex_patterns(conversion: &mut Conversion) {
    let formulas: [(OpName, Formula); 12] = [
        (complex::Create::op_name(), |m, parts| m.number(parts[0], parts[1])),
        (complex::Re::op_name(), |m, z| m.part(z[0], REAL)),
        (complex::Im::op_name(), |m, z| m.part(z[0], IMAGINARY)),
        (complex::Add::op_name(), partwise::<llvm::FAdd>),
        (complex::Sub::op_name(), partwise::<llvm::FSub>),
        (complex::Mul::op_name(), product),
        (complex::Div::op_name(), quotient),
        (complex::Neg::op_name(), negation),
        (complex::Conj::op_name(), conjugate),
        (complex::Abs::op_name(), magnitude),
        (complex::Equal::op_name(), |m, z| comparison::<llvm::And>(m, z, FCmpPredicate::Oeq)),
        (complex::NotEqual::op_name(), |m, z| comparison::<llvm::Or>(m, z, FCmpPredicate::Une)),
    ];
    for (name, formula) in formulas {
        let lower = move |rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>| {
            check_floats(rw, op)?;
            let flags = fastmath(rw, op.properties(rw).next().flatten());
            let result = formula(&mut Math { rw, op, flags }, operands.one_each()?)?;
            rw.replace_op(op, result)
        };
        conversion.pattern_for(Root::Op(name), pattern_name(name), lower);
    }
    conversion.pattern("complex-constant-to-llvm", constant).generates::<llvm::Constant>();
}

fn constant(rw: &mut Rewriter<'_>, op: complex::Constant, _: Adaptor<'_, complex::Constant>) -> Result {
    let value = op.property_at(rw, complex::Constant::VALUE_SLOT);
    rw.convert_results(op)?;
    rw.rename_op(op, llvm::Constant::op_name(), &[value]);
    Ok(())
}

const REAL: &[i64] = &[0];
const IMAGINARY: &[i64] = &[1];

/// Builds the arithmetic for `op`, with its fast-math flags.
struct Math<'r, 'a> {
    rw: &'r mut Rewriter<'a>,
    op: Op,
    flags: Option<Attr>,
}

impl Math<'_, '_> {
    /// An op whose result has the type of its operands.
    fn apply<T: TypedOp>(&mut self, operands: &[Value]) -> Value {
        let (types, properties) = ([operands[0].ty(self.rw)], [self.flags]);
        let state = OpState::new(T::op_name()).operands(operands).results(&types).properties(&properties);
        self.rw.create(state).result(self.rw)
    }

    /// `a * b` and `c * d`, joined by a `T`.
    fn products<T: TypedOp>(&mut self, [a, b]: [Value; 2], [c, d]: [Value; 2]) -> Value {
        let products = [self.apply::<llvm::FMul>(&[a, b]), self.apply::<llvm::FMul>(&[c, d])];
        self.apply::<T>(&products)
    }

    /// One part of a number, which is not extracted if the number has just been put together.
    fn part(&mut self, number: Value, position: &[i64]) -> Result<Value> {
        let source = inserted(self.rw, number, IMAGINARY)
            .filter(|_| position == REAL)
            .map_or(number, |(_, rest)| rest);
        match inserted(self.rw, source, position) {
            Some((part, _)) => Ok(part),
            None => Ok(llvm::ExtractValue::build(self.rw, number, position)?.result(self.rw)),
        }
    }

    fn parts(&mut self, number: Value) -> Result<[Value; 2]> {
        Ok([self.part(number, REAL)?, self.part(number, IMAGINARY)?])
    }

    /// The result of the op, from its parts.
    fn number(&mut self, real: Value, imaginary: Value) -> Result<Value> {
        let rw = &mut *self.rw;
        let ty = rw.convert_to_one(self.op.result(rw).ty(rw))?;
        let number = llvm::Poison::build(rw, ty)?.result(rw);
        let number = llvm::InsertValue::build(rw, number, real, REAL)?.result(rw);
        Ok(llvm::InsertValue::build(rw, number, imaginary, IMAGINARY)?.result(rw))
    }
}

fn partwise<T: TypedOp>(m: &mut Math<'_, '_>, z: &[Value]) -> Result<Value> {
    let ([a, b], [c, d]) = (m.parts(z[0])?, m.parts(z[1])?);
    let (real, imaginary) = (m.apply::<T>(&[a, c]), m.apply::<T>(&[b, d]));
    m.number(real, imaginary)
}

fn product(m: &mut Math<'_, '_>, z: &[Value]) -> Result<Value> {
    let ([a, b], [c, d]) = (m.parts(z[0])?, m.parts(z[1])?);
    let (real, imaginary) =
        (m.products::<llvm::FSub>([a, c], [b, d]), m.products::<llvm::FAdd>([b, c], [a, d]));
    m.number(real, imaginary)
}

fn quotient(m: &mut Math<'_, '_>, z: &[Value]) -> Result<Value> {
    let ([a, b], [c, d]) = (m.parts(z[0])?, m.parts(z[1])?);
    let norm = m.products::<llvm::FAdd>([c, c], [d, d]);
    let scaled = [m.products::<llvm::FAdd>([a, c], [b, d]), m.products::<llvm::FSub>([b, c], [a, d])];
    let [real, imaginary] = scaled.map(|part| m.apply::<llvm::FDiv>(&[part, norm]));
    m.number(real, imaginary)
}

fn negation(m: &mut Math<'_, '_>, z: &[Value]) -> Result<Value> {
    let [real, imaginary] = m.parts(z[0])?.map(|part| m.apply::<llvm::FNeg>(&[part]));
    m.number(real, imaginary)
}

fn conjugate(m: &mut Math<'_, '_>, z: &[Value]) -> Result<Value> {
    let [real, imaginary] = m.parts(z[0])?;
    let imaginary = m.apply::<llvm::FNeg>(&[imaginary]);
    m.number(real, imaginary)
}

fn magnitude(m: &mut Math<'_, '_>, z: &[Value]) -> Result<Value> {
    let [a, b] = m.parts(z[0])?;
    let norm = m.products::<llvm::FAdd>([a, a], [b, b]);
    Ok(m.apply::<llvm::Sqrt>(&[norm]))
}

/// Compares each part, and joins the answers with a `T`.
fn comparison<T: TypedOp>(m: &mut Math<'_, '_>, z: &[Value], predicate: FCmpPredicate) -> Result<Value> {
    let ([a, b], [c, d]) = (m.parts(z[0])?, m.parts(z[1])?);
    let real = llvm::FCmp::build(m.rw, predicate, a, c)?.result(m.rw);
    let imaginary = llvm::FCmp::build(m.rw, predicate, b, d)?.result(m.rw);
    Ok(m.apply::<T>(&[real, imaginary]))
}

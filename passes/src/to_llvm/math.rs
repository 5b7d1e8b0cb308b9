//! Lowers the `math` ops that LLVM has an intrinsic for, or a few.

use smallvec::smallvec;
use unbraid_conversion::Conversion;
use unbraid_dialects::llvm::{self, ICmpPredicate, Intrinsic};
use unbraid_dialects::math;
use unbraid_ir::{Attr, Build, Op, OpName, OpState, Result, Type, TypedOp, Value, Values, value};
use unbraid_patterns::Root;

use super::Rewriter;
use super::elementwise::{add_twin_named, fastmath, for_each_row, pattern_name, splat};
use super::types::check_floats;

/// Builds the results of an op that has no twin, for one row of its operands.
type Expansion = fn(&mut Row<'_, '_>, &[Value]) -> Result<Values>;

/// Adds the patterns of `--convert-math-to-llvm`, for scalars and vectors.
#[doc(alias = "populateMathToLLVMConversionPatterns")]
pub fn populate_math_patterns(conversion: &mut Conversion) {
    macro_rules! table {
        ($($op:ident $entry:expr),* $(,)?) => { [$((math::$op::op_name(), $entry)),*] };
    }
    let twins = table! {
        AbsF "fabs", Acos "acos", Asin "asin", Atan "atan", Atan2 "atan2", Ceil "ceil", CopySign "copysign", Cos "cos",
        Cosh "cosh", CtPop "ctpop", Exp "exp", Exp2 "exp2", Floor "floor", Fma "fma", Log "log", Log10 "log10",
        Log2 "log2", PowF "pow", Round "round", RoundEven "roundeven", Sin "sin", Sinh "sinh", Sqrt "sqrt", Tan "tan",
        Tanh "tanh", Trunc "trunc",
    };
    for (from, name) in twins {
        let to = Intrinsic::named(name).expect("the llvm dialect declares each twin").op_name();
        add_twin_named(conversion, from, to, |ir, op| {
            check_floats(ir, op).map(|()| [fastmath(ir, op.property(ir, "fastmath")), None])
        });
    }

    let expansions: [(OpName, Expansion); 13] = table! {
        AbsI |row, x| row.total("abs", "is_int_min_poison", x),
        CountLeadingZeros |row, x| row.total("ctlz", "is_zero_poison", x),
        CountTrailingZeros |row, x| row.total("cttz", "is_zero_poison", x),
        IsNaN |row, x| row.class(NAN, x),
        IsInf |row, x| row.class(INFINITE, x),
        IsFinite |row, x| row.class(NORMAL | SUBNORMAL_OR_ZERO, x),
        IsNormal |row, x| row.class(NORMAL, x),
        Sincos |row, x| Ok(smallvec![row.call("sin", x)?, row.call("cos", x)?]),
        ClampF |row, x| {
            let raised = row.call("maximum", &x[..2])?;
            Ok(smallvec![row.call("minimum", &[raised, x[2]])?])
        },
        Rsqrt |row, x| {
            let operands = [row.one()?, row.call("sqrt", x)?];
            Ok(smallvec![row.float(llvm::FDiv::op_name(), &operands)])
        },
        ExpM1 |row, x| {
            let operands = [row.call("exp", x)?, row.one()?];
            Ok(smallvec![row.float(llvm::FSub::op_name(), &operands)])
        },
        Log1p |row, x| {
            let operands = [row.one()?, x[0]];
            let sum = row.float(llvm::FAdd::op_name(), &operands);
            Ok(smallvec![row.call("log", &[sum])?])
        },
        FPowI |row, x| Ok(smallvec![row.power(x[0], x[1])?]),
    };
    for (name, expand) in expansions {
        conversion.pattern_for(Root::Op(name), pattern_name(name), move |rw, op: Op, operands| {
            check_floats(rw, op)?;
            let flags = fastmath(rw, op.property(rw, "fastmath"));
            for_each_row(rw, op, operands, &|rw, types, inputs| {
                expand(&mut Row { rw, ty: types[0], flags }, inputs)
            })
        });
    }
}

// The bits of `llvm.intr.is.fpclass`, for both signs.
const NAN: i32 = 0b00_0000_0011;
const INFINITE: i32 = 0b10_0000_0100;
const NORMAL: i32 = 0b01_0000_1000;
const SUBNORMAL_OR_ZERO: i32 = 0b00_1111_0000;

/// Builds ops that have the type of one row of an op's result, and its fast-math flags.
struct Row<'a, 'b> {
    rw: &'a mut Rewriter<'b>,
    ty: Type,
    flags: Option<Attr>,
}

impl Row<'_, '_> {
    fn float(&mut self, name: OpName, operands: &[Value]) -> Value {
        let (types, properties) = ([self.ty], [self.flags]);
        self.rw
            .create(OpState::new(name).operands(operands).results(&types).properties(&properties))
            .result(self.rw)
    }

    fn call(&mut self, name: &str, operands: &[Value]) -> Result<Value> {
        self.intrinsic(name, operands, self.flags.map(|flags| ("fastmathFlags", flags)))
    }

    fn intrinsic(&mut self, name: &str, operands: &[Value], property: Option<(&str, Attr)>) -> Result<Value> {
        Ok(llvm::intrinsic(self.rw, name, Some(self.ty), operands, property.as_slice())?.result(self.rw))
    }

    /// An intrinsic whose `flag` would make one operand poison.
    fn total(&mut self, name: &str, flag: &str, operands: &[Value]) -> Result<Values> {
        Ok(smallvec![self.intrinsic(name, operands, Some((flag, Attr::FALSE)))?])
    }

    fn class(&mut self, bits: i32, operands: &[Value]) -> Result<Values> {
        let bits = Attr::integer(self.rw, Type::I32, bits);
        Ok(smallvec![self.intrinsic("is.fpclass", operands, Some(("bit", bits)))?])
    }

    fn one(&mut self) -> Result<Value> {
        let (element, ty) = (self.ty.element_or_self(self.rw), self.ty);
        let one = Attr::float(self.rw, element, 1.0);
        let value = if element == ty { one } else { Attr::splat(self.rw, ty, one) };
        Ok(llvm::Constant::build(self.rw, ty, value)?.result(self.rw))
    }

    /// `powi` takes one `int`. Any other exponent becomes a float, which may lose its last bit, and so the sign.
    fn power(&mut self, base: Value, exponent: Value) -> Result<Value> {
        let (rw, ty) = (&mut *self.rw, self.ty);
        let integers = exponent.ty(rw);
        match integers.integer_width(rw) {
            Some(32) => return self.call("powi", &[base, exponent]),
            Some(..32) => {
                let wide = value!(rw, llvm::SExt(Type::I32, exponent))?;
                return self.call("powi", &[base, wide]);
            }
            _ => {}
        }
        let (zero, one) = (splat(rw, integers, 0)?, splat(rw, integers, 1)?);
        let is_odd = value!(rw, llvm::ICmp(ICmpPredicate::Ne, llvm::And(exponent, one), zero))?;
        let operands = [value!(rw, llvm::FAbs(base))?, value!(rw, llvm::SIToFP(ty, exponent))?];
        let magnitude = self.call("pow", &operands)?;
        let signed = self.call("copysign", &[magnitude, base])?;
        Ok(llvm::Select::build(self.rw, is_odd, signed, magnitude)?.result(self.rw))
    }
}

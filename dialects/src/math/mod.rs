//! Elementary functions of floats and of the bits of integers, on scalars and elementwise on vectors and
//! tensors. Constants are folded in software, so the results are the same on every host.

mod evaluate;

use unbraid_ir::dialect;

use self::evaluate::Meaning;
use crate::arith::constraints::{BoolLike, FloatLike, IntLike, bool_like};
use crate::arith::{self, FastMath};

/// Declares the dialect from a table for each family of ops that have the same operands and syntax.
/// A row is the op's docs, its names, and what it computes.
macro_rules! families {
    (
        unary { $($(#[$($um:tt)*])* $unary:ident $unary_name:tt $unary_fn:expr;)* }
        binary { $($(#[$($bm:tt)*])* $binary:ident $binary_name:tt $binary_fn:expr;)* }
        class { $($(#[$($cm:tt)*])* $class:ident $class_name:tt $class_fn:expr;)* }
        bits { $($(#[$($im:tt)*])* $bits:ident $bits_name:tt $bits_fn:expr;)* }
        $($rest:tt)*
    ) => {
        dialect! {
            $($rest)*
            $(
                $(#[$($um)*])*
                #[pure]
                #[elementwise]
                op $unary = $unary_name (
                    input: FloatLike,
                    #[attr(default = FastMath::NONE)] fastmath: FastMath,
                ) -> (result: FloatLike) {
                    same type(input, result);
                    format "$input (`fastmath` `` $fastmath^)? attr-dict `:` type($result)";
                    implements Meaning::Unary($unary_fn);
                    implements evaluate::BY_MEANING;
                    fold = |ir, op| op.fold_constants(ir);
                }
            )*
            $(
                $(#[$($bm)*])*
                #[pure]
                #[elementwise]
                op $binary = $binary_name (
                    lhs: FloatLike,
                    rhs: FloatLike,
                    #[attr(default = FastMath::NONE)] fastmath: FastMath,
                ) -> (result: FloatLike) {
                    same type(lhs, rhs, result);
                    format "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)";
                    implements Meaning::Binary($binary_fn);
                    implements evaluate::BY_MEANING;
                    fold = |ir, op| op.fold_constants(ir);
                }
            )*
            $(
                $(#[$($cm)*])*
                #[pure]
                #[elementwise]
                op $class = $class_name (
                    input: FloatLike,
                    #[attr(default = FastMath::NONE)] fastmath: FastMath,
                ) -> (result: BoolLike) {
                    infer type(result) = |cx, input| bool_like(cx, input);
                    format "$input attr-dict `:` type($input)";
                    implements Meaning::Class($class_fn);
                    implements evaluate::BY_MEANING;
                    fold = |ir, op| op.fold_constants(ir);
                }
            )*
            $(
                $(#[$($im)*])*
                #[pure]
                #[elementwise]
                op $bits = $bits_name (input: IntLike) -> (result: IntLike) {
                    same type(input, result);
                    format "$input attr-dict `:` type($result)";
                    implements Meaning::Bits($bits_fn);
                    implements evaluate::BY_MEANING;
                    fold = |ir, op| op.fold_constants(ir);
                }
            )*
        }
    };
}

families! {
    unary {
        /// The magnitude of a float.
        AbsF "absf" libm::fabs;
        /// The inverse cosine.
        Acos "acos" libm::acos;
        /// The inverse hyperbolic cosine.
        Acosh "acosh" libm::acosh;
        /// The inverse sine.
        Asin "asin" libm::asin;
        /// The inverse hyperbolic sine.
        Asinh "asinh" libm::asinh;
        /// The inverse tangent.
        Atan "atan" libm::atan;
        /// The inverse hyperbolic tangent.
        Atanh "atanh" libm::atanh;
        /// The cube root.
        Cbrt "cbrt" libm::cbrt;
        /// Rounds up to a whole number.
        Ceil "ceil" libm::ceil;
        /// The cosine.
        Cos "cos" libm::cos;
        /// The hyperbolic cosine.
        Cosh "cosh" libm::cosh;
        /// The error function.
        Erf "erf" libm::erf;
        /// One minus the error function.
        Erfc "erfc" libm::erfc;
        /// e to the power of the operand.
        Exp "exp" libm::exp;
        /// 2 to the power of the operand.
        Exp2 "exp2" libm::exp2;
        /// [`Exp`] minus one, accurate near zero.
        ExpM1 "expm1" libm::expm1;
        /// Rounds down to a whole number.
        Floor "floor" libm::floor;
        /// The natural logarithm.
        Log "log" libm::log;
        /// The logarithm to base 10.
        Log10 "log10" libm::log10;
        /// [`Log`] of one plus the operand, accurate near zero.
        Log1p "log1p" libm::log1p;
        /// The logarithm to base 2.
        Log2 "log2" libm::log2;
        /// Rounds to the nearest whole number, with ties away from zero.
        Round "round" libm::round;
        /// Rounds to the nearest whole number, with ties to even.
        RoundEven "roundeven" libm::rint;
        /// One over the square root.
        Rsqrt "rsqrt" |x| 1.0 / libm::sqrt(x);
        /// The sine.
        Sin "sin" libm::sin;
        /// The hyperbolic sine.
        Sinh "sinh" libm::sinh;
        /// The square root.
        Sqrt "sqrt" libm::sqrt;
        /// The tangent.
        Tan "tan" libm::tan;
        /// The hyperbolic tangent.
        Tanh "tanh" libm::tanh;
        /// Rounds towards zero to a whole number.
        Trunc "trunc" libm::trunc;
    }

    binary {
        /// The angle of the point (`rhs`, `lhs`).
        Atan2 "atan2" libm::atan2;
        /// The magnitude of `lhs` with the sign of `rhs`.
        CopySign "copysign" libm::copysign;
        /// `lhs` to the power of `rhs`.
        PowF "powf" libm::pow;
    }

    class {
        /// Whether a float is neither infinite nor NaN.
        IsFinite "isfinite" |x, _| x.is_finite();
        /// Whether a float is infinite.
        IsInf "isinf" |x, _| x.is_infinite();
        /// Whether a float is NaN.
        IsNaN "isnan" |x, _| x.is_nan();
        /// Whether a float is finite, and neither zero nor subnormal.
        IsNormal "isnormal" |x, least_normal| x.is_finite() && x.abs() >= least_normal;
    }

    bits {
        /// The magnitude of a signed integer. The least value is its own.
        AbsI "absi" evaluate::magnitude;
        /// The number of zeros above the highest one.
        CountLeadingZeros "ctlz" evaluate::leading_zeros;
        /// The number of zeros below the lowest one.
        CountTrailingZeros "cttz" evaluate::trailing_zeros;
        /// The number of ones.
        CtPop "ctpop" evaluate::ones;
    }

    /// The `math` dialect.
    #[replaceable]
    dialect math {
        register = |registry| { registry.add::<arith::Dialect>(); };
        materialize_constant = arith::materialize;
    }

    /// The number from `min` to `max` that is nearest to `value`.
    #[pure]
    #[elementwise]
    op ClampF = "clampf" (
        value: FloatLike,
        min: FloatLike,
        max: FloatLike,
        #[attr(default = FastMath::NONE)] fastmath: FastMath,
    ) -> (result: FloatLike) {
        same type(value, min, max, result);
        format "$value `to` ` ` `[` $min `,` $max `]` (`fastmath` `` $fastmath^)? attr-dict `:` type($result)";
        implements Meaning::Clamp;
        implements evaluate::BY_MEANING;
        fold = |ir, op| op.fold_constants(ir);
    }

    /// `a * b + c`, rounded once.
    #[pure]
    #[elementwise]
    op Fma(
        a: FloatLike,
        b: FloatLike,
        c: FloatLike,
        #[attr(default = FastMath::NONE)] fastmath: FastMath,
    ) -> (result: FloatLike) {
        same type(a, b, c, result);
        format "$a `,` $b `,` $c (`fastmath` `` $fastmath^)? attr-dict `:` type($result)";
        implements Meaning::MultiplyAdd;
        implements evaluate::BY_MEANING;
        fold = |ir, op| op.fold_constants(ir);
    }

    /// A float to the power of a signed integer.
    #[pure]
    #[elementwise]
    op FPowI = "fpowi" (
        lhs: FloatLike,
        rhs: IntLike,
        #[attr(default = FastMath::NONE)] fastmath: FastMath,
    ) -> (result: FloatLike) {
        same type(lhs, result);
        format "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs) `,` type($rhs)";
        implements Meaning::FloatPower;
        implements evaluate::BY_MEANING;
        fold = |ir, op| op.fold_constants(ir);
    }

    /// A signed integer to the power of another. Zero to a negative power is undefined.
    #[no_effects]
    #[elementwise]
    op IPowI = "ipowi" (lhs: IntLike, rhs: IntLike) -> (result: IntLike) {
        same type(lhs, rhs, result);
        format "$lhs `,` $rhs attr-dict `:` type($result)";
        implements Meaning::IntegerPower;
        implements evaluate::BY_MEANING;
        fold = |ir, op| op.fold_constants(ir);
    }

    /// The sine and the cosine of one angle.
    #[pure]
    #[elementwise]
    op Sincos(
        input: FloatLike,
        #[attr(default = FastMath::NONE)] fastmath: FastMath,
    ) -> (sin: FloatLike, cos: FloatLike) {
        same type(input, sin, cos);
        format "$input (`fastmath` `` $fastmath^)? attr-dict `:` type($input)";
        result_name = |_, _, index, name| name.push_str(["sin", "cos"][index]);
        implements Meaning::SineAndCosine;
        implements evaluate::BY_MEANING;
        fold = |ir, op| op.fold_constants(ir);
    }
}

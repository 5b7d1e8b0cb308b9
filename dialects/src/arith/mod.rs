//! Integer and floating-point arithmetic, on scalars and elementwise on vectors and tensors.
//!
//! An op whose result is undefined for some operands, such as a division, has no effects but is not pure.

mod canonicalize;
mod constant;
pub(crate) mod constraints;
mod fold_cast;
mod fold_elements;
mod fold_float;
mod fold_integer;
mod syntax;
mod verify;

use unbraid_ir::dialect;

pub(crate) use self::canonicalize::negated;
pub use self::constant::Number;
pub(crate) use self::constant::materialize;
use self::constraints::{BitsLike, BoolLike, FixedIntLike, FloatLike, IndexCastable, IntLike, bool_like};
use crate::meaning::{SELECT, float, integer};

/// Declares the dialect from a table for each family of ops that have the same operands and syntax.
/// A row is the op's docs and traits, its names, and clauses of its own.
macro_rules! families {
    (
        integer { $($(#[$($im:tt)*])* $int:ident $int_name:tt { $($ib:tt)* })* }
        overflowing { $($(#[$($om:tt)*])* $over:ident $over_name:tt { $($ob:tt)* })* }
        exact { $($(#[$($em:tt)*])* $exact:ident $exact_name:tt { $($eb:tt)* })* }
        widening { $($(#[$($wm:tt)*])* $wide:ident $wide_name:tt { $($wb:tt)* })* }
        float { $($(#[$($fm:tt)*])* $float:ident $float_name:tt { $($fb:tt)* })* }
        cast { $($(#[$($cm:tt)*])* $cast:ident $cast_name:tt $from:ident -> $to:ident { $($cb:tt)* })* }
        $($rest:tt)*
    ) => {
        dialect! {
            $($rest)*
            $(
                $(#[$($im)*])*
                #[elementwise]
                op $int = $int_name (lhs: IntLike, rhs: IntLike) -> (result: IntLike) {
                    same type(lhs, rhs, result);
                    format "$lhs `,` $rhs attr-dict `:` type($result)";
                    $($ib)*
                }
            )*
            $(
                $(#[$($om)*])*
                #[pure]
                #[elementwise]
                op $over = $over_name (
                    lhs: IntLike,
                    rhs: IntLike,
                    #[attr(name = "overflowFlags", default = Overflow::NONE)] overflow: Overflow,
                ) -> (result: IntLike) {
                    same type(lhs, rhs, result);
                    format "$lhs `,` $rhs (`overflow` `` $overflow^)? attr-dict `:` type($result)";
                    $($ob)*
                }
            )*
            $(
                $(#[$($em)*])*
                #[elementwise]
                op $exact = $exact_name (
                    lhs: IntLike,
                    rhs: IntLike,
                    #[attr(name = "isExact")] is_exact: Unit,
                ) -> (result: IntLike) {
                    same type(lhs, rhs, result);
                    format "$lhs `,` $rhs (`exact` $is_exact^)? attr-dict `:` type($result)";
                    $($eb)*
                }
            )*
            $(
                $(#[$($wm)*])*
                #[pure]
                #[commutative]
                #[elementwise]
                op $wide = $wide_name (lhs: IntLike, rhs: IntLike) -> (low: IntLike, high: IntLike) {
                    same type(lhs, rhs, low, high);
                    format "$lhs `,` $rhs attr-dict `:` type($lhs)";
                    result_name = |_, _, index, name| name.push_str(["low", "high"][index]);
                    $($wb)*
                }
            )*
            $(
                $(#[$($fm)*])*
                #[pure]
                #[elementwise]
                op $float = $float_name (
                    lhs: FloatLike,
                    rhs: FloatLike,
                    #[attr(default = FastMath::NONE)] fastmath: FastMath,
                ) -> (result: FloatLike) {
                    same type(lhs, rhs, result);
                    format "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)";
                    $($fb)*
                }
            )*
            $(
                $(#[$($cm)*])*
                #[pure]
                #[elementwise]
                op $cast = $cast_name (input: $from) -> (result: $to) {
                    format "$input attr-dict `:` type($input) `to` type($result)";
                    $($cb)*
                }
            )*
        }
    };
}

families! {
    integer {
        /// Bitwise and.
        #[pure] #[commutative] AndI "andi" { implements integer::AND; fold = fold_integer::and; }
        /// Bitwise or.
        #[pure] #[commutative] OrI "ori" { implements integer::OR; fold = fold_integer::or; }
        /// Bitwise exclusive or.
        #[pure] #[commutative] XOrI "xori" { implements integer::XOR; fold = fold_integer::xor; }
        /// The greater of two signed integers.
        #[pure] #[commutative] MaxSI "maxsi" {
            implements integer::MAX_SIGNED; fold = fold_integer::max_signed;
        }
        /// The greater of two unsigned integers.
        #[pure] #[commutative] MaxUI "maxui" {
            implements integer::MAX_UNSIGNED; fold = fold_integer::max_unsigned;
        }
        /// The lesser of two signed integers.
        #[pure] #[commutative] MinSI "minsi" {
            implements integer::MIN_SIGNED; fold = fold_integer::min_signed;
        }
        /// The lesser of two unsigned integers.
        #[pure] #[commutative] MinUI "minui" {
            implements integer::MIN_UNSIGNED; fold = fold_integer::min_unsigned;
        }
        /// Signed division, rounded up.
        #[no_effects] CeilDivSI "ceildivsi" {
            implements integer::DIVIDE_SIGNED_UP; fold = fold_integer::divide_signed;
        }
        /// Unsigned division, rounded up.
        #[no_effects] CeilDivUI "ceildivui" {
            implements integer::DIVIDE_UNSIGNED_UP; fold = fold_integer::divide_unsigned;
        }
        /// Signed division, rounded down.
        #[no_effects] FloorDivSI "floordivsi" {
            implements integer::DIVIDE_SIGNED_DOWN; fold = fold_integer::divide_signed;
        }
        /// The remainder of a signed division, which has the sign of `lhs`.
        #[no_effects] RemSI "remsi" { implements integer::REMAINDER_SIGNED; fold = fold_integer::remainder; }
        /// The remainder of an unsigned division.
        #[no_effects] RemUI "remui" { implements integer::REMAINDER_UNSIGNED; fold = fold_integer::remainder; }
    }

    overflowing {
        /// Integer addition.
        #[commutative] AddI "addi" { implements integer::ADD; fold = fold_integer::add; }
        /// Integer subtraction.
        SubI "subi" { implements integer::SUBTRACT; fold = fold_integer::subtract; }
        /// Integer multiplication.
        #[commutative] MulI "muli" {
            implements integer::MULTIPLY; fold = fold_integer::multiply;
            result_name = |ir, op, _, name| syntax::name_product(ir, *op, name);
        }
        /// A shift to the left.
        ShLI "shli" { implements integer::SHIFT_LEFT; fold = fold_integer::shift; }
    }

    exact {
        /// Signed division, rounded towards zero.
        #[no_effects] DivSI "divsi" { implements integer::DIVIDE_SIGNED; fold = fold_integer::divide_signed; }
        /// Unsigned division.
        #[no_effects] DivUI "divui" {
            implements integer::DIVIDE_UNSIGNED; fold = fold_integer::divide_unsigned;
        }
        /// A shift to the right that copies the sign bit.
        #[pure] ShRSI "shrsi" { implements integer::SHIFT_RIGHT_SIGNED; fold = fold_integer::shift; }
        /// A shift to the right that fills with zeros.
        #[pure] ShRUI "shrui" { implements integer::SHIFT_RIGHT_UNSIGNED; fold = fold_integer::shift; }
    }

    widening {
        /// Both halves of the full product of two signed integers.
        MulSIExtended "mulsi_extended" {
            implements integer::MULTIPLY_SIGNED_EXTENDED; fold = fold_integer::multiply_signed_extended;
        }
        /// Both halves of the full product of two unsigned integers.
        MulUIExtended "mului_extended" {
            implements integer::MULTIPLY_UNSIGNED_EXTENDED; fold = fold_integer::multiply_unsigned_extended;
        }
    }

    float {
        /// Floating-point addition.
        #[commutative] AddF "addf" { implements float::ADD; fold = fold_float::add; }
        /// Floating-point subtraction.
        SubF "subf" { implements float::SUBTRACT; fold = fold_float::subtract; }
        /// Floating-point multiplication.
        #[commutative] MulF "mulf" { implements float::MULTIPLY; fold = fold_float::multiply; }
        /// Floating-point division.
        DivF "divf" { implements float::DIVIDE; fold = fold_float::divide; }
        /// The floating-point remainder, which has the sign of `lhs`.
        RemF "remf" { implements float::REMAINDER; fold = fold_float::remainder; }
        /// The greater of two floats, or NaN if either is NaN.
        #[commutative] MaximumF "maximumf" { implements float::MAXIMUM; fold = fold_float::maximum; }
        /// The lesser of two floats, or NaN if either is NaN.
        #[commutative] MinimumF "minimumf" { implements float::MINIMUM; fold = fold_float::minimum; }
        /// The greater of two floats, or the other if one is NaN.
        #[commutative] MaxNumF "maxnumf" { implements float::MAX_NUMBER; fold = fold_float::max_number; }
        /// The lesser of two floats, or the other if one is NaN.
        #[commutative] MinNumF "minnumf" { implements float::MIN_NUMBER; fold = fold_float::min_number; }
    }

    cast {
        /// Widens an integer with copies of its sign bit.
        ExtSI "extsi" FixedIntLike -> FixedIntLike {
            implements integer::RESIZE_SIGNED; verify = verify::widens; fold = fold_cast::extend_signed;
        }
        /// Widens an integer with zeros.
        ExtUI "extui" FixedIntLike -> FixedIntLike {
            implements integer::RESIZE_UNSIGNED; verify = verify::widens; fold = fold_cast::extend_unsigned;
        }
        /// Converts a signed integer to a float.
        SIToFP "sitofp" FixedIntLike -> FloatLike {
            implements float::FROM_SIGNED; verify = verify::keeps_shape;
            fold = fold_cast::between_integer_and_float;
        }
        /// Converts an unsigned integer to a float.
        UIToFP "uitofp" FixedIntLike -> FloatLike {
            implements float::FROM_UNSIGNED; verify = verify::keeps_shape;
            fold = fold_cast::between_integer_and_float;
        }
        /// Converts a float to a signed integer, rounding towards zero.
        FPToSI "fptosi" FloatLike -> FixedIntLike {
            implements float::TO_SIGNED; verify = verify::keeps_shape;
            fold = fold_cast::between_integer_and_float;
        }
        /// Converts a float to an unsigned integer, rounding towards zero.
        FPToUI "fptoui" FloatLike -> FixedIntLike {
            implements float::TO_UNSIGNED; verify = verify::keeps_shape;
            fold = fold_cast::between_integer_and_float;
        }
        /// Converts between `index` and a signed integer.
        IndexCast "index_cast" IndexCastable -> IndexCastable {
            implements integer::RESIZE_SIGNED; verify = verify::index_cast; fold = fold_cast::index_signed;
        }
        /// Converts between `index` and an unsigned integer.
        IndexCastUI "index_castui" IndexCastable -> IndexCastable {
            implements integer::RESIZE_UNSIGNED; verify = verify::index_cast; fold = fold_cast::index_unsigned;
        }
        /// Reads the same bits as another type of the same width.
        Bitcast "bitcast" BitsLike -> BitsLike {
            implements float::BITCAST; verify = verify::keeps_width; fold = fold_cast::bitcast;
        }
    }

    /// The `arith` dialect.
    dialect arith {
        register = canonicalize::register;
        materialize_constant = constant::materialize;
    }

    /// The kinds of wrapping that an op promises not to do. If it does, its result is poison.
    #[doc(alias = "IntegerOverflowFlags")]
    flags Overflow: attr "overflow" { NSW = 1 "nsw", NUW = 2 "nuw" }

    /// The liberties that may be taken with a floating-point op.
    #[doc(alias = "FastMathFlags")]
    #[separator = ","]
    flags FastMath: attr "fastmath" {
        REASSOC = 1 "reassoc", NNAN = 2 "nnan", NINF = 4 "ninf", NSZ = 8 "nsz",
        ARCP = 16 "arcp", CONTRACT = 32 "contract", AFN = 64 "afn", FAST = 127 "fast",
    }

    /// What [`CmpI`] tests. `S` reads the operands as signed, and `U` as unsigned.
    enum CmpIPredicate: i64 {
        Eq = 0 "eq", Ne = 1 "ne",
        Slt = 2 "slt", Sle = 3 "sle", Sgt = 4 "sgt", Sge = 5 "sge",
        Ult = 6 "ult", Ule = 7 "ule", Ugt = 8 "ugt", Uge = 9 "uge",
    }

    /// What [`CmpF`] tests. If an operand is NaN, those with `O` are false and those with `U` are true.
    enum CmpFPredicate: i64 {
        False = 0 "false",
        Oeq = 1 "oeq", Ogt = 2 "ogt", Oge = 3 "oge", Olt = 4 "olt", Ole = 5 "ole", One = 6 "one", Ord = 7 "ord",
        Ueq = 8 "ueq", Ugt = 9 "ugt", Uge = 10 "uge", Ult = 11 "ult", Ule = 12 "ule", Une = 13 "une", Uno = 14 "uno",
        True = 15 "true",
    }

    /// How a float is rounded to a narrower format.
    enum RoundingMode: i32 {
        ToNearestEven = 0 "to_nearest_even", Downward = 1 "downward", Upward = 2 "upward",
        TowardZero = 3 "toward_zero", ToNearestAway = 4 "to_nearest_away",
    }

    /// An integer, a float, or a vector or tensor of them. See [`Constant::of`] for Rust's numbers.
    #[constant]
    op Constant(#[attr] value: Attr) -> (result: Any) {
        infer type(result) = |cx, value| value.ty(cx);
        format "attr-dict $value";
        verify = verify::constant;
        result_name = constant::name;
    }

    /// Unsigned addition that also says whether it carried.
    #[pure]
    #[commutative]
    #[elementwise]
    op AddUIExtended = "addui_extended" (lhs: IntLike, rhs: IntLike) -> (sum: IntLike, overflow: BoolLike) {
        same type(lhs, rhs, sum);
        infer type(overflow) = |cx, lhs| bool_like(cx, lhs);
        format "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)";
        result_name = |_, _, index, name| name.push_str(["sum", "overflow"][index]);
        implements integer::ADD_EXTENDED;
        fold = fold_integer::add_extended;
    }

    /// Floating-point negation.
    #[pure]
    #[elementwise]
    op NegF = "negf" (input: FloatLike, #[attr(default = FastMath::NONE)] fastmath: FastMath) -> (result: FloatLike) {
        same type(input, result);
        format "$input (`fastmath` `` $fastmath^)? attr-dict `:` type($result)";
        implements float::NEGATE;
        fold = fold_float::negate;
    }

    /// Keeps the low bits of an integer.
    #[pure]
    #[elementwise]
    op TruncI = "trunci" (
        input: FixedIntLike,
        #[attr(name = "overflowFlags", default = Overflow::NONE)] overflow: Overflow,
    ) -> (result: FixedIntLike) {
        format "$input (`overflow` `` $overflow^)? attr-dict `:` type($input) `to` type($result)";
        verify = verify::narrows;
        implements integer::TRUNCATE;
        fold = fold_cast::truncate;
    }

    /// Converts a float to a wider format.
    #[pure]
    #[elementwise]
    op ExtF = "extf" (input: FloatLike, #[attr] fastmath: Option<FastMath>) -> (result: FloatLike) {
        format "$input (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `to` type($result)";
        verify = verify::widens;
        implements float::REFORMAT;
        fold = fold_cast::extend_float;
    }

    /// Rounds a float to a narrower format.
    #[pure]
    #[elementwise]
    op TruncF = "truncf" (
        input: FloatLike,
        #[attr(name = "roundingmode")] rounding_mode: Option<RoundingMode>,
        #[attr] fastmath: Option<FastMath>,
    ) -> (result: FloatLike) {
        format "$input ($rounding_mode^)? (`fastmath` `` $fastmath^)? attr-dict
                `:` type($input) `to` type($result)";
        verify = verify::narrows;
        implements float::REFORMAT;
        fold = fold_cast::truncate_float;
    }

    /// Converts a float to a wider format, and multiplies it by a power of two.
    #[pure]
    #[elementwise]
    op ScalingExtF = "scaling_extf" (
        input: FloatLike,
        scale: FloatLike,
        #[attr] fastmath: Option<FastMath>,
    ) -> (result: FloatLike) {
        format "$input `,` $scale (`fastmath` `` $fastmath^)? attr-dict
                `:` type($input) `,` type($scale) `to` type($result)";
        verify = verify::widens;
    }

    /// Divides a float by a power of two, and rounds it to a narrower format.
    #[pure]
    #[elementwise]
    op ScalingTruncF = "scaling_truncf" (
        input: FloatLike,
        scale: FloatLike,
        #[attr(name = "roundingmode")] rounding_mode: Option<RoundingMode>,
        #[attr] fastmath: Option<FastMath>,
    ) -> (result: FloatLike) {
        format "$input `,` $scale ($rounding_mode^)? (`fastmath` `` $fastmath^)? attr-dict
                `:` type($input) `,` type($scale) `to` type($result)";
        verify = verify::narrows;
    }

    /// Compares two integers.
    #[pure]
    #[elementwise]
    op CmpI = "cmpi" (#[attr] predicate: CmpIPredicate, lhs: IntLike, rhs: IntLike) -> (result: BoolLike) {
        same type(lhs, rhs);
        infer type(result) = |cx, lhs| bool_like(cx, lhs);
        format "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)";
        implements integer::COMPARE;
        fold = fold_integer::compare;
    }

    /// Compares two floats.
    #[pure]
    #[elementwise]
    op CmpF = "cmpf" (
        #[attr] predicate: CmpFPredicate,
        lhs: FloatLike,
        rhs: FloatLike,
        #[attr(default = FastMath::NONE)] fastmath: FastMath,
    ) -> (result: BoolLike) {
        same type(lhs, rhs);
        infer type(result) = |cx, lhs| bool_like(cx, lhs);
        format "$predicate `,` $lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs)";
        implements float::COMPARE;
        fold = fold_float::compare;
    }

    /// Picks one of two values of any type. A vector or tensor as the condition picks each element.
    #[pure]
    #[elementwise]
    op Select(condition: BoolLike, true_value: Any, false_value: Any) -> (result: Any) {
        same type(true_value, false_value, result);
        parse = syntax::parse_select;
        print = syntax::print_select;
        verify = verify::select;
        implements SELECT;
        implements unbraid_ir::interfaces::SelectLike::new("true_value", "false_value");
        fold = fold_integer::select;
    }
}

//! Arithmetic, casts and fillers, which come in families.

/// Declares ops from a table for each family of ops that have the same operands and syntax.
/// A row is the op's docs and traits, and its names.
macro_rules! families {
    (
        [$next:ident $($later:ident)*]
        integer { $($(#[$($im:tt)*])* $int:ident $int_name:tt $(, $int_interface:path)?;)* }
        overflowing { $($(#[$($om:tt)*])* $over:ident $over_name:tt)* }
        exact { $($(#[$($em:tt)*])* $exact:ident $exact_name:tt $(, $exact_interface:path)?;)* }
        float { $($(#[$($fm:tt)*])* $float:ident $float_name:tt)* }
        integer_intrinsic { $($(#[$($jm:tt)*])* $int_call:ident $int_call_name:tt)* }
        float_intrinsic { $($(#[$($gm:tt)*])* $float_call:ident $float_call_name:tt)* }
        unary_intrinsic { $($(#[$($um:tt)*])* $unary:ident $unary_name:tt)* }
        cast { $($(#[$($cm:tt)*])* $cast:ident $cast_name:tt $from:ident -> $to:ident $(, $cast_check:path)?;)* }
        unsigned_cast { $($(#[$($nm:tt)*])* $unsigned:ident $unsigned_name:tt -> $unsigned_to:ident $(, $unsigned_check:path)?;)* }
        filler { $($(#[$($vm:tt)*])* $filler:ident $filler_name:tt $(, $filler_check:path)?;)* }
        $($rest:tt)*
    ) => {
        $next! {
            [$($later)*] $($rest)*
            $(
                $(#[$($im)*])*
                #[open]
                op $int = $int_name (lhs: IntLike, rhs: IntLike) -> (result: IntLike) {
                    $(implements $int_interface;)?
                    same type(lhs, rhs, result);
                    format "$lhs `,` $rhs attr-dict `:` type($result)";
                    fold = fold::binary;
                }
            )*
            $(
                $(#[$($om)*])*
                #[open] #[pure]
                op $over = $over_name (
                    lhs: IntLike,
                    rhs: IntLike,
                    #[attr(name = "overflowFlags", default = Overflow::NONE)] overflow: Overflow,
                ) -> (result: IntLike) {
                    same type(lhs, rhs, result);
                    format "$lhs `,` $rhs (`overflow` `<` $overflow^ `>`)? attr-dict `:` type($result)";
                    fold = fold::binary;
                }
            )*
            $(
                $(#[$($em)*])*
                #[open]
                op $exact = $exact_name (
                    lhs: IntLike,
                    rhs: IntLike,
                    #[attr(name = "isExact")] is_exact: Unit,
                ) -> (result: IntLike) {
                    $(implements $exact_interface;)?
                    same type(lhs, rhs, result);
                    format "(`exact` $is_exact^)? $lhs `,` $rhs attr-dict `:` type($result)";
                    fold = fold::binary;
                }
            )*
            $(
                $(#[$($fm)*])*
                #[open] #[pure]
                op $float = $float_name (
                    lhs: FloatLike,
                    rhs: FloatLike,
                    #[attr(name = "fastmathFlags", default = FastMath::NONE)] fastmath: FastMath,
                ) -> (result: FloatLike) {
                    same type(lhs, rhs, result);
                    format "$lhs `,` $rhs attr-dict `:` type($result)";
                    fold = |ir, op| op.fold_constants(ir);
                }
            )*
            $(
                $(#[$($jm)*])*
                #[open] #[pure]
                op $int_call = $int_call_name (lhs: IntLike, rhs: IntLike) -> (result: IntLike) {
                    same type(lhs, rhs, result);
                    parse = syntax::parse_intrinsic;
                    print = |p, op| syntax::print_intrinsic(p, *op);
                    fold = |ir, op| op.fold_constants(ir);
                }
            )*
            $(
                $(#[$($gm)*])*
                #[open] #[pure]
                op $float_call = $float_call_name (
                    lhs: FloatLike,
                    rhs: FloatLike,
                    #[attr(name = "fastmathFlags", default = FastMath::NONE)] fastmath: FastMath,
                ) -> (result: FloatLike) {
                    same type(lhs, rhs, result);
                    parse = syntax::parse_intrinsic;
                    print = |p, op| syntax::print_intrinsic(p, *op);
                    fold = |ir, op| op.fold_constants(ir);
                }
            )*
            $(
                $(#[$($um)*])*
                #[open] #[pure]
                op $unary = $unary_name (
                    input: FloatLike,
                    #[attr(name = "fastmathFlags", default = FastMath::NONE)] fastmath: FastMath,
                ) -> (result: FloatLike) {
                    same type(input, result);
                    parse = syntax::parse_intrinsic;
                    print = |p, op| syntax::print_intrinsic(p, *op);
                    fold = |ir, op| op.fold_constants(ir);
                }
            )*
            $(
                $(#[$($cm)*])*
                #[open] #[pure]
                op $cast = $cast_name (input: $from) -> (result: $to) {
                    format "$input attr-dict `:` type($input) `to` type($result)";
                    $(verify = |ir, op| $cast_check(ir, *op);)?
                    fold = |ir, op| fold::cast(ir, *op);
                }
            )*
            $(
                $(#[$($nm)*])*
                #[open] #[pure]
                op $unsigned = $unsigned_name (
                    input: IntLike,
                    #[attr(name = "nonNeg")] non_negative: Unit,
                ) -> (result: $unsigned_to) {
                    format "(`nneg` $non_negative^)? $input attr-dict `:` type($input) `to` type($result)";
                    $(verify = |ir, op| $unsigned_check(ir, *op);)?
                    fold = |ir, op| fold::cast(ir, *op);
                }
            )*
            $(
                $(#[$($vm)*])*
                #[open] #[pure]
                op $filler = $filler_name () -> (result: Compatible) {
                    format "attr-dict `:` type($result)";
                    $(verify = |ir, op| $filler_check(ir, *op);)?
                }
            )*
        }
    };
}

macro_rules! arithmetic {
    ([$($later:ident)*] $($earlier:tt)*) => {
        families! {
            [$($later)*]
            integer {
                /// Bitwise and.
                #[pure] #[commutative] And "and";
                /// Bitwise exclusive or.
                #[pure] #[commutative] XOr "xor";
                /// The remainder of a signed division.
                #[no_effects] SRem "srem", effects::SIGNED_DIVISION;
                /// The remainder of an unsigned division.
                #[no_effects] URem "urem", effects::UNSIGNED_DIVISION;
            }
            overflowing {
                /// Integer addition.
                #[commutative] Add "add"
                /// Integer subtraction.
                Sub "sub"
                /// Integer multiplication.
                #[commutative] Mul "mul"
                /// A shift to the left.
                Shl "shl"
            }
            exact {
                /// Signed division.
                #[no_effects] SDiv "sdiv", effects::SIGNED_DIVISION;
                /// Unsigned division.
                #[no_effects] UDiv "udiv", effects::UNSIGNED_DIVISION;
                /// A shift to the right that copies the sign bit.
                #[pure] AShr "ashr";
                /// A shift to the right that fills with zeros.
                #[pure] LShr "lshr";
            }
            float {
                /// Floating-point addition.
                FAdd "fadd"
                /// Floating-point subtraction.
                FSub "fsub"
                /// Floating-point multiplication.
                FMul "fmul"
                /// Floating-point division.
                FDiv "fdiv"
                /// The floating-point remainder.
                FRem "frem"
            }
            integer_intrinsic {
                /// The greater of two signed integers.
                SMax "intr.smax"
                /// The lesser of two signed integers.
                SMin "intr.smin"
                /// The greater of two unsigned integers.
                UMax "intr.umax"
                /// The lesser of two unsigned integers.
                UMin "intr.umin"
            }
            float_intrinsic {
                /// The greater of two floats, or NaN if either is NaN.
                Maximum "intr.maximum"
                /// The lesser of two floats, or NaN if either is NaN.
                Minimum "intr.minimum"
                /// The greater of two floats, or the other if one is NaN.
                MaxNum "intr.maxnum"
                /// The lesser of two floats, or the other if one is NaN.
                MinNum "intr.minnum"
            }
            unary_intrinsic {
                /// The magnitude of a float.
                FAbs "intr.fabs"
                /// The square root.
                Sqrt "intr.sqrt"
            }
            cast {
                /// Widens an integer with copies of its sign bit.
                SExt "sext" IntLike -> IntLike, verify::extension;
                /// Converts a signed integer to a float.
                SIToFP "sitofp" IntLike -> FloatLike;
                /// Converts a float to a signed integer.
                FPToSI "fptosi" FloatLike -> IntLike;
                /// Converts a float to an unsigned integer.
                FPToUI "fptoui" FloatLike -> IntLike;
                /// Converts a float to a wider format.
                FPExt "fpext" FloatLike -> FloatLike;
                /// Rounds a float to a narrower format.
                FPTrunc "fptrunc" FloatLike -> FloatLike;
                /// The address that a pointer holds.
                PtrToInt "ptrtoint" PtrLike -> IntLike;
                /// Converts a pointer to another address space.
                AddrSpaceCast "addrspacecast" PtrLike -> PtrLike;
                /// Reads the same bits as another type.
                Bitcast "bitcast" NonAggregate -> NonAggregate, verify::bitcast;
            }
            unsigned_cast {
                /// Widens an integer with zeros.
                ZExt "zext" -> IntLike, verify::extension;
                /// Converts an unsigned integer to a float.
                UIToFP "uitofp" -> FloatLike;
            }
            filler {
                /// A value whose bits are not specified.
                Undef "mlir.undef";
                /// A value that makes poison of what is computed from it.
                Poison "mlir.poison";
                /// The value whose bits are all zero.
                Zero "mlir.zero", verify::zero;
            }
            $($earlier)*
        }
    };
}

//! Arithmetic on values of the builtin `complex<...>` type.

mod fold;
mod number;

use unbraid_ir::{Attr, AttrKind, Builder, Context, Ir, Result, Type, TypeKind, Value, dialect};

use crate::arith::{self, FastMath};
use crate::checks::constraint;

constraint! {
    /// What the arithmetic works on.
    ComplexFloat "a complex number of floats" |cx, ty| part_type(cx, ty).is_some_and(|part| part.as_float(cx).is_some());
}

/// Declares the dialect from a table for each family of ops that have the same operands and syntax.
/// A row is the op's docs, its names, and clauses of its own.
macro_rules! families {
    (
        binary { $($(#[$($bm:tt)*])* $binary:ident $binary_name:tt { $($bb:tt)* })* }
        unary { $($(#[$($um:tt)*])* $unary:ident $unary_name:tt { $($ub:tt)* })* }
        real_valued { $($(#[$($rm:tt)*])* $real:ident $real_name:tt { $($rb:tt)* })* }
        comparison { $($(#[$($cm:tt)*])* $compare:ident $compare_name:tt { $($cb:tt)* })* }
        $($rest:tt)*
    ) => {
        dialect! {
            $($rest)*
            $(
                $(#[$($bm)*])*
                #[pure]
                op $binary = $binary_name (
                    lhs: ComplexFloat,
                    rhs: ComplexFloat,
                    #[attr(default = FastMath::NONE)] fastmath: FastMath,
                ) -> (result: ComplexFloat) {
                    same type(lhs, rhs, result);
                    format "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)";
                    $($bb)*
                }
            )*
            $(
                $(#[$($um)*])*
                #[pure]
                op $unary = $unary_name (
                    complex: ComplexFloat,
                    #[attr(default = FastMath::NONE)] fastmath: FastMath,
                ) -> (result: ComplexFloat) {
                    same type(complex, result);
                    format "$complex (`fastmath` `` $fastmath^)? attr-dict `:` type($complex)";
                    $($ub)*
                }
            )*
            $(
                $(#[$($rm)*])*
                #[pure]
                op $real = $real_name (
                    complex: ComplexFloat,
                    #[attr(default = FastMath::NONE)] fastmath: FastMath,
                ) -> (result: Float) {
                    infer type(result) = |cx, complex| part_type(cx, complex);
                    format "$complex (`fastmath` `` $fastmath^)? attr-dict `:` type($complex)";
                    $($rb)*
                }
            )*
            $(
                $(#[$($cm)*])*
                #[pure]
                op $compare = $compare_name (lhs: ComplexFloat, rhs: ComplexFloat) -> (result: I1) {
                    same type(lhs, rhs);
                    format "$lhs `,` $rhs attr-dict `:` type($lhs)";
                    $($cb)*
                }
            )*
        }
    };
}

families! {
    binary {
        /// The sum.
        Add "add" { fold = fold::add; }
        /// The difference.
        Sub "sub" { fold = fold::subtract; }
        /// The product.
        Mul "mul" { fold = fold::multiply; }
        /// The quotient.
        Div "div" { fold = fold::divide; }
        /// `lhs` to the power of `rhs`.
        Pow "pow" {}
        /// The arc tangent of `lhs / rhs`.
        Atan2 "atan2" {}
    }

    unary {
        /// The negation.
        Neg "neg" { fold = fold::negate; }
        /// The conjugate.
        Conj "conj" { fold = fold::conjugate; }
        /// The number divided by its magnitude.
        Sign "sign" {}
        /// The square root.
        Sqrt "sqrt" {}
        /// The reciprocal of the square root.
        Rsqrt "rsqrt" {}
        /// The exponential.
        Exp "exp" { fold = fold::exp; }
        /// The exponential, less one.
        Expm1 "expm1" {}
        /// The natural logarithm.
        Log "log" {}
        /// The natural logarithm of the number plus one.
        Log1p "log1p" {}
        /// The sine.
        Sin "sin" {}
        /// The cosine.
        Cos "cos" {}
        /// The tangent.
        Tan "tan" {}
        /// The hyperbolic tangent.
        Tanh "tanh" {}
    }

    real_valued {
        /// The real part.
        Re "re" { fold = fold::real; }
        /// The imaginary part.
        Im "im" { fold = fold::imaginary; }
        /// The magnitude.
        Abs "abs" {}
        /// The angle to the positive real axis.
        Angle "angle" {}
    }

    comparison {
        /// Whether both parts are equal.
        Equal "eq" {}
        /// Whether either part differs.
        NotEqual "neq" {}
    }

    /// The `complex` dialect.
    dialect complex {
        materialize_constant = materialize;
        register = |registry| {
            registry.add::<arith::Dialect>();
            fold::register(registry);
            crate::meaning::aggregates::register_complex(registry);
        };
    }

    /// `#complex.number<:f32 1.0, 2.0>`: two floats of one type.
    attr Number { real: Attr, imaginary: Attr } {
        parse = number::parse;
        print = number::print;
        verify = number::verify;
    }

    /// The number whose two parts `value` lists.
    #[constant]
    op Constant(#[attr] value: [Attr]) -> (complex: Complex) {
        format "$value attr-dict `:` type($complex)";
        verify = verify_constant;
        result_name = |_, _, _, name| name.push_str("cst");
    }

    /// Makes a number from its parts.
    #[pure]
    op Create(real: Float, imaginary: Float) -> (complex: ComplexFloat) {
        same type(real, imaginary);
        infer type(complex) = |cx, real| Type::complex(cx, real);
        infer type(real) = |cx, complex| part_type(cx, complex);
        format "$real `,` $imaginary attr-dict `:` type($complex)";
        fold = fold::create;
    }

    /// `lhs` to the power of the signed integer `rhs`.
    #[pure]
    op Powi(lhs: ComplexFloat, rhs: SignlessInteger, #[attr] fastmath: Option<FastMath>) -> (result: ComplexFloat) {
        same type(lhs, result);
        format "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result) `,` type($rhs)";
    }

    /// Reads the bits of a complex number as an integer or a float, or the reverse.
    #[pure]
    op Bitcast(input: Any) -> (result: Any) {
        format "$input attr-dict `:` type($input) `to` type($result)";
        verify = verify_bitcast;
        fold = fold::bitcast;
    }
}

/// The type of each part of a complex type.
fn part_type(cx: &Context, ty: Type) -> Option<Type> {
    if let TypeKind::Complex(part) = ty.kind(cx) { Some(part) } else { None }
}

/// Whether `parts` are the two parts of a number of the complex type `ty`.
fn are_parts_of(cx: &Context, parts: &[Attr], ty: Type) -> bool {
    let fits = |part: &Attr| match part.kind(cx) {
        AttrKind::Integer { ty: own, .. } | AttrKind::Float { ty: own, .. } => part_type(cx, ty) == Some(own),
        _ => false,
    };
    parts.len() == 2 && parts.iter().all(fits)
}

fn materialize(b: &mut Builder<'_>, value: Attr, ty: Type) -> Option<Value> {
    match value.as_array(b) {
        Some(parts @ &[real, imaginary]) if are_parts_of(b, parts, ty) => {
            Some(Constant::build(b, ty, &[real, imaginary]).ok()?.complex(b))
        }
        _ => arith::materialize(b, value, ty),
    }
}

fn verify_constant(ir: &Ir, op: Constant) -> Result {
    let ty = op.complex(ir).ty(ir);
    if are_parts_of(ir, op.value(ir), ty) {
        return Ok(());
    }
    Err(op.error(
        ir,
        format!("needs a value that lists two numbers of the element type of `{}`", ty.display(ir)),
    ))
}

fn verify_bitcast(ir: &Ir, op: Bitcast) -> Result {
    let (from, to) = (op.input(ir).ty(ir), op.result(ir).ty(ir));
    let (part, whole) = match (part_type(ir, from), part_type(ir, to)) {
        _ if from == to => return Ok(()),
        (Some(part), None) => (part, to),
        (None, Some(part)) => (part, from),
        _ => return Err(op.error(ir, "needs a complex type on exactly one side")),
    };
    match part.bit_width(ir).zip(whole.bit_width(ir)) {
        Some((half, width)) if 2 * half == width => Ok(()),
        Some((half, width)) => {
            Err(op.error(ir, format!("cannot cast between {} and {width} bits", 2 * half)))
        }
        None => Err(op.error(ir, format!("needs an integer or a float, not `{}`", whole.display(ir)))),
    }
}

//! Arithmetic on `index` alone. Its width is not known until lowering, so an op folds only if the result
//! is right at both 32 and 64 bits.

mod evaluate;
mod simplify;

use std::cmp::{max, min};
use std::fmt::Write;

use unbraid_ir::text::{Parser, Printer};
use unbraid_ir::{Attr, AttrValue, Builder, Context, Result, Type, Value, dialect};

use self::evaluate::Operator;
use crate::checks::constraint;
pub use crate::index_attr::IndexAttr;

constraint! {
    IntegerOrIndex "an integer or `index`" |cx, ty| ty == Type::INDEX || ty.integer_width(cx).is_some();
}

/// Declares the dialect with a table of the binary ops. A row is the op's docs and traits, its names, and
/// what it computes.
macro_rules! with_binary_ops {
    (binary { $($(#[$($meta:tt)*])* $op:ident $name:tt $operator:expr;)* } $($rest:tt)*) => {
        dialect! {
            $($rest)*
            $(
                $(#[$($meta)*])*
                op $op = $name (lhs: Index, rhs: Index) -> (result: Index) {
                    format "$lhs `,` $rhs attr-dict";
                    implements $operator;
                    implements evaluate::BINARY;
                    fold = |ir, op| simplify::binary(ir, *op);
                }
            )*
        }
    };
}

with_binary_ops! {
    binary {
        /// Addition, which wraps.
        #[pure] #[commutative] Add "add" Operator::Signed(|a, b, _| Some(a + b));
        /// Subtraction, which wraps.
        #[pure] Sub "sub" Operator::Signed(|a, b, _| Some(a - b));
        /// Multiplication, which wraps.
        #[pure] #[commutative] Mul "mul" Operator::Signed(|a, b, _| Some(a * b));
        /// Signed division, rounded towards zero.
        #[no_effects] DivS "divs" Operator::SignedDivision(|a, b| a / b);
        /// Unsigned division.
        #[no_effects] DivU "divu" Operator::Unsigned(|a, b, _| a.checked_div(b));
        /// Signed division, rounded up.
        #[no_effects] CeilDivS "ceildivs" Operator::SignedDivision(|a, b| -evaluate::divide_down(-a, b));
        /// Unsigned division, rounded up.
        #[no_effects] CeilDivU "ceildivu" Operator::Unsigned(|a, b, _| (a + b - 1).checked_div(b));
        /// Signed division, rounded down.
        #[no_effects] FloorDivS "floordivs" Operator::SignedDivision(evaluate::divide_down);
        /// The remainder of a signed division, which has the sign of `lhs`.
        #[no_effects] RemS "rems" Operator::Signed(|a, b, _| a.checked_rem(b));
        /// The remainder of an unsigned division.
        #[no_effects] RemU "remu" Operator::Unsigned(|a, b, _| a.checked_rem(b));
        /// The greater of two signed integers.
        #[pure] #[commutative] MaxS "maxs" Operator::Signed(|a, b, _| Some(max(a, b)));
        /// The greater of two unsigned integers.
        #[pure] #[commutative] MaxU "maxu" Operator::Unsigned(|a, b, _| Some(max(a, b)));
        /// The lesser of two signed integers.
        #[pure] #[commutative] MinS "mins" Operator::Signed(|a, b, _| Some(min(a, b)));
        /// The lesser of two unsigned integers.
        #[pure] #[commutative] MinU "minu" Operator::Unsigned(|a, b, _| Some(min(a, b)));
        /// A shift to the left. It is poison from the width on.
        #[pure] Shl "shl" Operator::Signed(|a, b, width| (0..width).contains(&b).then(|| a << b));
        /// A shift to the right that copies the sign bit.
        #[pure] ShrS "shrs" Operator::Signed(|a, b, width| (0..width).contains(&b).then(|| a >> b));
        /// A shift to the right that fills with zeros.
        #[pure] ShrU "shru" Operator::Unsigned(|a, b, width| (b < width).then(|| a >> b));
        /// Bitwise and.
        #[pure] #[commutative] And "and" Operator::Signed(|a, b, _| Some(a & b));
        /// Bitwise or.
        #[pure] #[commutative] Or "or" Operator::Signed(|a, b, _| Some(a | b));
        /// Bitwise exclusive or.
        #[pure] #[commutative] XOr "xor" Operator::Signed(|a, b, _| Some(a ^ b));
    }

    /// The `index` dialect.
    #[replaceable]
    dialect index {
        register = simplify::register;
        materialize_constant = materialize;
    }

    /// What [`Cmp`] tests. `S` reads the operands as signed, and `U` as unsigned.
    #[doc(alias = "IndexCmpPredicate")]
    enum CmpPredicate: i32 { Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge }

    /// A [`CmpPredicate`] as [`Cmp`] stores it: `#index<cmp_predicate slt>`.
    attr CmpPredicateAttr = "cmp_predicate" { value: CmpPredicate } = "` ` `` $value";

    /// A number.
    #[constant]
    op Constant(#[attr] value: IndexAttr) -> (result: Index) {
        format "attr-dict $value";
        result_name = |ir, op, _, name| write!(name, "idx{}", op.value(ir)).unwrap_or_default();
    }

    /// `true` or `false`.
    #[constant]
    op BoolConstant = "bool.constant" (#[attr] value: bool) -> (result: I1) {
        format "attr-dict $value";
        result_name = |ir, op, _, name| name.push_str(if op.value(ir) { "true" } else { "false" });
    }

    /// Compares two indices.
    #[pure]
    op Cmp(#[attr(name = "pred")] predicate: StoredPredicate, lhs: Index, rhs: Index) -> (result: I1) {
        format "$predicate `(` $lhs `,` $rhs `)` attr-dict";
        implements evaluate::COMPARE;
        fold = simplify::compare;
    }

    /// Converts between `index` and an integer, widening with copies of the sign bit.
    #[pure]
    op CastS = "casts" (input: IntegerOrIndex) -> (result: IntegerOrIndex) {
        format "$input attr-dict `:` type($input) `to` type($result)";
        verify = |ir, op| verify_cast(ir, *op);
        implements evaluate::CAST;
        fold = |ir, op| op.fold_constants(ir);
    }

    /// Converts between `index` and an integer, widening with zeros.
    #[pure]
    op CastU = "castu" (input: IntegerOrIndex) -> (result: IntegerOrIndex) {
        format "$input attr-dict `:` type($input) `to` type($result)";
        verify = |ir, op| verify_cast(ir, *op);
        implements evaluate::CAST;
        fold = |ir, op| op.fold_constants(ir);
    }

    /// The number of bits in an `index`.
    #[pure]
    op SizeOf = "sizeof" () -> (result: Index) {
        format "attr-dict";
        implements evaluate::SIZE;
    }
}

/// The kind of attribute that [`Cmp`] holds: a [`CmpPredicateAttr`]. Its value is the [`CmpPredicate`].
#[derive(Clone, Copy, Debug)]
pub enum StoredPredicate {}

impl AttrValue for StoredPredicate {
    type Value<'a> = CmpPredicate;

    const EXPECTED: &'static str = "a `#index<cmp_predicate ...>`";

    fn from_attr(cx: &Context, attr: Attr) -> Option<CmpPredicate> {
        CmpPredicateAttr::from_attr(cx, attr).map(|attr| attr.value(cx))
    }

    fn to_attr(cx: &Context, value: CmpPredicate) -> Attr {
        *CmpPredicateAttr::new(cx, value)
    }

    fn parse(parser: &mut Parser<'_>) -> Result<Attr> {
        if parser.peek("#") {
            return parser.attribute();
        }
        let (cx, number) = (parser.context(), <CmpPredicate as AttrValue>::parse(parser)?);
        Ok(<CmpPredicate as AttrValue>::from_attr(cx, number)
            .map_or(number, |value| Self::to_attr(cx, value)))
    }

    fn print(printer: &mut Printer<'_>, attr: Attr) {
        printer.write(Self::from_attr(printer.context(), attr).map_or("", CmpPredicate::keyword));
    }
}

fn verify_cast(ir: &unbraid_ir::Ir, op: unbraid_ir::Op) -> Result {
    if (op.operand(ir, 0).ty(ir) == Type::INDEX) == (op.result(ir).ty(ir) == Type::INDEX) {
        return Err(op.error(ir, "must convert between `index` and an integer"));
    }
    Ok(())
}

fn materialize(b: &mut Builder<'_>, value: Attr, ty: Type) -> Option<Value> {
    match (value.as_bool(), IndexAttr::from_attr(b, value), ty) {
        (Some(truth), _, Type::I1) => Some(BoolConstant::build(b, truth).ok()?.result(b)),
        (_, Some(number), Type::INDEX) => Some(Constant::build(b, number).ok()?.result(b)),
        _ => crate::arith::materialize(b, value, ty),
    }
}

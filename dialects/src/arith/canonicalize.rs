//! The rewrites of `arith` ops that need new ops. None makes a result poison that was not.

use std::cmp::Ordering;

use unbraid_ir::{Attr, Build, DialectRegistry, Edit, Int, Ir, Op, OpState, Result, Type, TypedOp, Value};
use unbraid_patterns::Rewriter;
use unbraid_patterns::matchers::{Matcher, any, float, int, int_eq, op};

use super::fold_integer::{int_of, integer, operands_of, width};
use super::*;
use crate::canonicalize::attach_patterns;

pub(super) fn register(registry: &mut DialectRegistry) {
    attach_patterns! { registry;
        #local AddI { "addi-constants" merge_offsets; "addi-negated" add_negated; }
        #local SubI { "subi-constants" merge_offsets; "subi-own-minuend" subtract_minuend; }
        #local MulI { "muli-constants" merge_factors; }
        #local AndI { "andi-extended" narrow_bitwise; }
        #local OrI { "ori-extended" narrow_bitwise; }
        #local XOrI { "xori-extended" narrow_bitwise; "xori-comparison" invert_comparison; }
        #local AddUIExtended { "addui-extended-sum-only" |rw, op| first_result_only::<AddI>(rw, *op); }
        #local MulUIExtended { "mului-extended-low-only" |rw, op| first_result_only::<MulI>(rw, *op); }
        #local MulSIExtended {
            "mulsi-extended-low-only" |rw, op| first_result_only::<MulI>(rw, *op);
            "mulsi-extended-by-one" multiply_extended_by_one;
        }
        #local MulF { "mulf-negated" cancel_negations; }
        #local DivF { "divf-negated" cancel_negations; }
        #local ExtSI { "extsi-of-extui" extend_unsigned_again; }
        #local TruncI { "trunci-extended" extend_less; }
        #local CmpI { "cmpi-extended" narrow_comparison; }
        #local CmpF { "cmpf-of-integer" compare_as_integer; }
        #local Select {
            "select-nested" skip_nested_select;
            "select-negated" select_on_negation;
            "select-bit" select_to_extension;
        }
    }
}

fn constant(rw: &mut Rewriter<'_>, ty: Type, value: impl Into<Int>) -> Result<Value> {
    let value: Attr = integer(rw, ty, value).ok_or("the shape is not static")?;
    Ok(Constant::build(rw, value)?.result(rw))
}

/// The `T` of `operands`, with one result of type `ty` and no flags.
fn create<T: TypedOp>(rw: &mut Rewriter<'_>, operands: &[Value], ty: Type) -> Value {
    rw.create(OpState::new(T::op_name()).operands(operands).results(&[ty])).result(rw)
}

/// Replaces `old`, which has one result, with the `T` of `operands`.
fn replace_with<T: TypedOp>(rw: &mut Rewriter<'_>, old: Op, operands: &[Value]) -> Result {
    let new = create::<T>(rw, operands, old.result(rw).ty(rw));
    rw.replace_op(old, new)
}

/// `condition`, negated.
fn not(rw: &mut Rewriter<'_>, condition: Value) -> Result<Value> {
    let ty = condition.ty(rw);
    let ones = constant(rw, ty, -1)?;
    Ok(create::<XOrI>(rw, &[condition, ones], ty))
}

/// The value that `value` is with all bits flipped.
pub(crate) fn negated(ir: &Ir, value: Value) -> Option<Value> {
    op::<XOrI>().binary(any(), int_eq(-1)).matches(ir, value).ok().map(|(inner, _)| inner)
}

/// A sum or difference with one constant operand.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Plus,
    Minus,
    /// The constant minus the value.
    From,
}

#[inline]
fn offset(ir: &Ir, op: Op) -> Option<(Form, Value, Int)> {
    if op.is::<AddI>(ir) {
        return int_of(ir, op.operand(ir, 1)).map(|constant| (Form::Plus, op.operand(ir, 0), constant));
    }
    let (lhs, rhs) = op.cast::<SubI>(ir).map(|op| (op.lhs(ir), op.rhs(ir)))?;
    let minus = int_of(ir, rhs).map(|constant| (Form::Minus, lhs, constant));
    minus.or_else(|| int_of(ir, lhs).map(|constant| (Form::From, rhs, constant)))
}

/// The flags among `flags` that `combine` of two constants does not break by itself.
fn unbroken(flags: Overflow, a: &Int, b: &Int, width: u32, combine: fn(&Int, &Int) -> Int) -> Overflow {
    let keep = |flag, read: fn(&Int, u32) -> Int| {
        let fits = |exact: Int| read(&exact, width) == exact;
        if flags.contains(flag) && fits(combine(&read(a, width), &read(b, width))) {
            flag
        } else {
            Overflow::NONE
        }
    };
    keep(Overflow::NSW, Int::wrap_signed) | keep(Overflow::NUW, Int::wrap_unsigned)
}

/// `(x + c1) + c2` and all its variants with a minus.
fn merge_offsets(rw: &mut Rewriter<'_>, outer: impl Into<Op>) -> Result {
    let outer = outer.into();
    let (outer_form, between, c2) = offset(rw, outer).ok_or("no operand is a constant")?;
    let found = between.defining_op(rw).and_then(|inner| Some((inner, offset(rw, inner)?)));
    let (inner, (inner_form, x, c1)) = found.ok_or("the other operand is no sum with a constant")?;
    if x == between || x == outer.result(rw) {
        return Err("the sum is its own operand".into());
    }
    let ty = x.ty(rw);
    if let Some((outer, inner)) = outer.cast::<AddI>(rw).zip(inner.cast::<AddI>(rw)) {
        let flags = unbroken(outer.overflow(rw) & inner.overflow(rw), &c1, &c2, width(rw, ty), |a, b| a + b);
        let sum = constant(rw, ty, c1 + c2)?;
        rw.set_operand(outer, 0, x);
        rw.set_operand(outer, 1, sum);
        outer.set_overflow(rw, flags);
        return Ok(());
    }
    let c1 = if inner_form == Form::Minus { -c1 } else { c1 };
    let total = match outer_form {
        Form::Plus => c1 + c2,
        Form::Minus => c1 - c2,
        Form::From => c2 - c1,
    };
    if (inner_form, outer_form) == (Form::Minus, Form::Minus) {
        let total = constant(rw, ty, -total)?;
        return replace_with::<SubI>(rw, outer, &[x, total]);
    }
    let total = constant(rw, ty, total)?;
    if (inner_form == Form::From) == (outer_form == Form::From) {
        replace_with::<AddI>(rw, outer, &[x, total])
    } else {
        replace_with::<SubI>(rw, outer, &[total, x])
    }
}

/// `(x * c1) * c2`.
fn merge_factors(rw: &mut Rewriter<'_>, outer: MulI) -> Result {
    let c2 = int().matches(rw, outer.rhs(rw))?;
    let inner = op::<MulI>().matches(rw, outer.lhs(rw))?;
    let (x, c1) = (inner.lhs(rw), int().matches(rw, inner.rhs(rw))?);
    if x == inner.result(rw) || x == outer.result(rw) {
        return Err("the product is its own operand".into());
    }
    let ty = x.ty(rw);
    let flags = unbroken(outer.overflow(rw) & inner.overflow(rw), &c1, &c2, width(rw, ty), |a, b| a * b);
    let product = constant(rw, ty, c1 * c2)?;
    rw.set_operands(outer, &[x, product]);
    outer.set_overflow(rw, flags);
    Ok(())
}

/// `x + y * -1`.
fn add_negated(rw: &mut Rewriter<'_>, sum: AddI) -> Result {
    let negation = op::<MulI>().binary(any(), int_eq(-1));
    let (x, (y, _)) = op::<AddI>().binary(any(), negation).matches(rw, sum.result(rw))?;
    replace_with::<SubI>(rw, *sum, &[x, y])
}

/// `(a - b) - a`.
fn subtract_minuend(rw: &mut Rewriter<'_>, outer: SubI) -> Result {
    let inner = operands_of::<SubI>(rw, outer.lhs(rw)).filter(|&(a, _)| a == outer.rhs(rw));
    let (_, b) = inner.ok_or("it does not take away what the left operand started from")?;
    let zero = constant(rw, b.ty(rw), 0)?;
    replace_with::<SubI>(rw, *outer, &[zero, b])
}

/// The extension that both operands of `op` come from, and what they were before it.
#[inline]
fn narrow_operands(ir: &Ir, op: Op) -> Result<(Op, [Value; 2])> {
    let extension =
        |index| op.operand(ir, index).defining_op(ir).filter(|op| op.is::<ExtSI>(ir) || op.is::<ExtUI>(ir));
    let (lhs, rhs) =
        extension(0).and_then(|lhs| Some((lhs, extension(1)?))).ok_or("an operand is not extended")?;
    let (a, b) = (lhs.operand(ir, 0), rhs.operand(ir, 0));
    if lhs.name(ir) != rhs.name(ir) || a.ty(ir) != b.ty(ir) {
        return Err("the operands are extended differently".into());
    }
    Ok((lhs, [a, b]))
}

/// `ext(a) & ext(b)`, and the same for the other bitwise ops.
fn narrow_bitwise<T: TypedOp>(rw: &mut Rewriter<'_>, op: T) -> Result {
    let (extension, operands) = narrow_operands(rw, *op)?;
    let narrow = create::<T>(rw, &operands, operands[0].ty(rw));
    let replace = if extension.is::<ExtSI>(rw) { replace_with::<ExtSI> } else { replace_with::<ExtUI> };
    replace(rw, *op, &[narrow])
}

/// `ext(a) == ext(b)`.
fn narrow_comparison(rw: &mut Rewriter<'_>, op: CmpI) -> Result {
    if !matches!(op.predicate(rw), CmpIPredicate::Eq | CmpIPredicate::Ne) {
        return Err("it is not a test for equality".into());
    }
    let (_, operands) = narrow_operands(rw, *op)?;
    rw.set_operands(op, &operands);
    Ok(())
}

/// `sitofp(x) < 2.5` is `x <= 2`, if the float holds every value of `x` exactly.
fn compare_as_integer(rw: &mut Rewriter<'_>, test: CmpF) -> Result {
    use CmpIPredicate::{Eq, Ne, Sge, Sle, Uge, Ule};
    use Ordering::{Equal, Greater, Less};

    let cast = test.lhs(rw).defining_op(rw).filter(|op| op.is::<SIToFP>(rw) || op.is::<UIToFP>(rw));
    let cast = cast.ok_or("the left operand is no converted integer")?;
    let (x, signed, limit) = (cast.operand(rw, 0), cast.is::<SIToFP>(rw), float().matches(rw, test.rhs(rw))?);
    let precision = match test.lhs(rw).ty(rw) {
        Type::F32 => f32::MANTISSA_DIGITS,
        Type::F64 => f64::MANTISSA_DIGITS,
        _ => 0,
    };
    let bits = x.ty(rw).integer_width(rw).filter(|bits| (1..=precision).contains(bits) && !limit.is_nan());
    let bits = bits.ok_or("the conversion may round, or the comparison is with NaN")?;
    let least = if signed { -1_i64 << (bits - 1) } else { 0 };
    let most = least + ((1 << bits) - 1);
    // The integers that are below the limit, equal to it and above it, as ranges that may be empty.
    let (floor, ceiling) = (limit.floor() as i64, limit.ceil() as i64);
    let ranges = [
        (Less, least..=most.min(ceiling.saturating_sub(1))),
        (Equal, least.max(ceiling)..=most.min(floor)),
        (Greater, least.max(floor.saturating_add(1))..=most),
    ];
    let holds = test.predicate(rw);
    let (passing, failing): (Vec<_>, Vec<_>) = ranges
        .into_iter()
        .filter(|(_, range)| !range.is_empty())
        .partition(|(order, _)| holds.holds(Some(*order)));
    let (predicate, bound) = match (&passing[..], &failing[..]) {
        ([], _) | (_, []) => {
            let truth = Constant::of(rw, failing.is_empty())?;
            return rw.replace_op(test, truth);
        }
        ([(Equal, _)], _) => (Eq, floor),
        (_, [(Equal, _)]) => (Ne, floor),
        ([(Less, _), ..], [(_, above), ..]) => (if signed { Sle } else { Ule }, above.start() - 1),
        ([(_, range), ..], _) => (if signed { Sge } else { Uge }, *range.start()),
    };
    let bound = constant(rw, x.ty(rw), bound)?;
    let new = CmpI::build(rw, predicate, x, bound)?;
    rw.replace_op(test, new)
}

/// `!(a < b)`.
fn invert_comparison(rw: &mut Rewriter<'_>, xor: XOrI) -> Result {
    int_eq(-1).matches(rw, xor.rhs(rw))?;
    let test = op::<CmpI>().matches(rw, xor.lhs(rw))?;
    let (predicate, lhs, rhs) = (test.predicate(rw).inverse(), test.lhs(rw), test.rhs(rw));
    let inverse = CmpI::build(rw, predicate, lhs, rhs)?;
    rw.replace_op(xor, inverse)
}

/// An extended op whose second result is unused is the plain op `T`.
fn first_result_only<T: TypedOp>(rw: &mut Rewriter<'_>, op: Op) -> Result {
    if op.result_at(rw, 1).is_used(rw) {
        return Err("the second result is used".into());
    }
    let (old, operands) = (op.result(rw), [op.operand(rw, 0), op.operand(rw, 1)]);
    let new = create::<T>(rw, &operands, old.ty(rw));
    rw.replace_all_uses_with(old, new);
    rw.erase_op(op);
    Ok(())
}

/// The high half of `x * 1` is the sign of `x`.
fn multiply_extended_by_one(rw: &mut Rewriter<'_>, op: MulSIExtended) -> Result {
    int_eq(1).matches(rw, op.rhs(rw))?;
    let (x, ty) = (op.lhs(rw), op.lhs(rw).ty(rw));
    if ty.element_or_self(rw) == Type::INDEX {
        return Err("no extension gives an `index`".into());
    }
    let zero = constant(rw, ty, 0)?;
    let negative = CmpI::build(rw, CmpIPredicate::Slt, x, zero)?.result(rw);
    let sign = create::<ExtSI>(rw, &[negative], ty);
    rw.replace_op(op, [x, sign])
}

/// `-a * -b` and `-a / -b`.
fn cancel_negations<T: TypedOp>(rw: &mut Rewriter<'_>, outer: T) -> Result {
    let negation = || op::<NegF>().unary(any());
    let (a, b) = op::<T>().binary(negation(), negation()).matches(rw, outer.result(rw))?;
    rw.set_operands(outer, &[a, b]);
    Ok(())
}

/// After an extension with zeros, the sign bit is zero.
fn extend_unsigned_again(rw: &mut Rewriter<'_>, outer: ExtSI) -> Result {
    let x = op::<ExtUI>().unary(any()).matches(rw, outer.input(rw))?;
    replace_with::<ExtUI>(rw, *outer, &[x])
}

/// A truncation that drops only bits that an extension added.
fn extend_less(rw: &mut Rewriter<'_>, outer: TruncI) -> Result {
    let (input, to) = (outer.input(rw), width(rw, outer.result(rw).ty(rw)));
    let narrower = |x: &Value| width(rw, x.ty(rw)) < to;
    if let Some(x) = op::<ExtSI>().unary(any()).matches(rw, input).ok().filter(narrower) {
        return replace_with::<ExtSI>(rw, *outer, &[x]);
    }
    let x = op::<ExtUI>().unary(any().filter("the fold covers this", narrower)).matches(rw, input)?;
    replace_with::<ExtUI>(rw, *outer, &[x])
}

/// A select inside another on the same condition has its choice made for it.
fn skip_nested_select(rw: &mut Rewriter<'_>, outer: Select) -> Result {
    let decided = |arm| {
        let inner = outer.operand(rw, arm).defined_by::<Select>(rw)?;
        let same = inner.condition(rw) == outer.condition(rw) && inner.operand(rw, arm) != inner.result(rw);
        same.then(|| (arm, inner.operand(rw, arm)))
    };
    let (arm, value) =
        decided(1).or_else(|| decided(2)).ok_or("no operand is a select on the same condition")?;
    rw.set_operand(outer, arm, value);
    Ok(())
}

fn select_on_negation(rw: &mut Rewriter<'_>, op: Select) -> Result {
    let condition = negated(rw, op.condition(rw)).ok_or("the condition is not negated")?;
    rw.set_operands(op, &[condition, op.false_value(rw), op.true_value(rw)]);
    Ok(())
}

/// A choice between 1 and 0 is the condition or its negation, widened.
fn select_to_extension(rw: &mut Rewriter<'_>, op: Select) -> Result {
    let (condition, ty) = (op.condition(rw), op.result(rw).ty(rw));
    let (yes, no) = (int().matches(rw, op.true_value(rw))?, int().matches(rw, op.false_value(rw))?);
    let signless = crate::checks::is_signless_integer(rw, ty);
    if ty == condition.ty(rw) && yes == 0 && no == -1 {
        let negation = not(rw, condition)?;
        return rw.replace_op(op, negation);
    }
    let bit = match (yes.to_i64(), no.to_i64()) {
        (Some(1), Some(0)) if signless => condition,
        (Some(0), Some(1)) if signless => not(rw, condition)?,
        _ => return Err("the choice is not between the integers 1 and 0".into()),
    };
    replace_with::<ExtUI>(rw, *op, &[bit])
}

//! The rewrites of `arith` ops that need new ops. None makes a result poison that was not.

use std::cmp::Ordering;

use unbraid_ir::{Attr, Build, DialectRegistry, Edit, Int, Ir, Op, OpState, Result, Type, TypedOp, Value};
use unbraid_patterns::matchers::{Matcher, any, float, int_eq, op};
use unbraid_patterns::{Canonicalize, PatternSet, Rewriter, rules};

use super::CmpIPredicate::{Eq, Ne, Slt};
use super::fold_integer::{int_of, integer, width};
use super::*;
use crate::checks::is_signless_integer;

pub(super) fn register(registry: &mut DialectRegistry) {
    registry.attach::<AddI>(Canonicalize::new(populate));
}

fn populate(set: &mut PatternSet) {
    set.add::<AddI>("addi-constants", merge_offsets).local();
    set.add::<SubI>("subi-constants", merge_offsets).local();
    set.add("addui-extended-sum-only", |rw, op: AddUIExtended| first_result_only::<AddI>(rw, *op)).local();
    set.add("mului-extended-low-only", |rw, op: MulUIExtended| first_result_only::<MulI>(rw, *op)).local();
    set.add("mulsi-extended-low-only", |rw, op: MulSIExtended| first_result_only::<MulI>(rw, *op)).local();
    set.add("cmpf-of-integer", compare_as_integer).local();
    rules! { set, rw;
        "addi-negated": AddI(x, MulI(y, #-1)) => SubI(x, y);
        "subi-own-minuend": SubI(SubI(a, b), a) => SubI(#0, b);
        "muli-constants": MulI(MulI(x: t, #a) { overflow: inner }, #b) { overflow: outer } =>
            MulI(x, #{&a * &b}) { overflow: unbroken(inner & outer, &a, &b, width(rw, t), |a, b| a * b) };
        "mulsi-extended-by-one": MulSIExtended(x: t, #1) if t.element_or_self(rw) != Type::INDEX =>
            (x, ExtSI(t, CmpI(Slt, x, #0)));
        name: for (name, Op) in [("mulf-negated", MulF), ("divf-negated", DivF)]:
            Op(NegF(a), NegF(b)) { fastmath } => Op(a, b) { fastmath };

        name: for (name, Op) in [("andi-extended", AndI), ("ori-extended", OrI), ("xori-extended", XOrI)]
            for Ext in [ExtSI, ExtUI]: Op(Ext(a: t), Ext(b: t)): wide => Ext(wide, Op(a, b));
        "cmpi-extended": for Ext in [ExtSI, ExtUI]:
            CmpI(Ext(a: t), Ext(b: t)) { predicate: test @ (Eq | Ne) } => CmpI(test, a, b);
        "extsi-of-extui": ExtSI(ExtUI(x)): wide => ExtUI(wide, x);
        "trunci-extended": for Ext in [ExtSI, ExtUI]:
            TruncI(Ext(x: from)): to if width(rw, from) < width(rw, to) => Ext(to, x);

        "xori-comparison": XOrI(CmpI(a, b) { predicate }, #-1) => CmpI(predicate.inverse(), a, b);
        "select-nested": Select(c, Select(c, a, _), b) => Select(c, a, b);
        "select-nested": Select(c, a, Select(c, _, b)) => Select(c, a, b);
        "select-negated": Select(XOrI(c, #-1), a, b) => Select(c, b, a);
        "select-bit": Select(c: t, #0, #-1): t => XOrI(c, #-1);
        "select-bit": Select(c, #1, #0): t if is_signless_integer(rw, t) => ExtUI(t, c);
        "select-bit": Select(c, #0, #1): t if is_signless_integer(rw, t) => ExtUI(t, XOrI(c, #-1));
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

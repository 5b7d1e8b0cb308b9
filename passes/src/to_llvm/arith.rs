//! Lowers `arith` and `ub`. Most ops have a twin in LLVM, and are renamed where they stand.

use smallvec::smallvec;
use unbraid_conversion::{Adaptor, Conversion, Operands};
use unbraid_dialects::llvm::{self, ICmpPredicate};
use unbraid_dialects::{arith, ub};
use unbraid_ir::{
    Attr, AttrValue, Build, Edit, Ir, Op, OpName, OpState, Result, Type, TypedOp, Value, Values,
};
use unbraid_patterns::Root;

use super::Rewriter;
use super::elementwise::{
    Properties, add_twin, fastmath, for_each_row, pattern_name, rows, splat, turn_into,
};
use super::types::{check_floats, is_memref};

/// Builds the results of an op that has no twin, for one row of its operands.
pub(super) type Expansion = fn(&mut Rewriter<'_>, &[Value]) -> Result<Values>;

/// Adds the patterns of `--convert-arith-to-llvm`, for scalars and vectors.
#[doc(alias = "populateArithToLLVMConversionPatterns")]
pub fn populate_arith_patterns(conversion: &mut Conversion) {
    macro_rules! twins {
        ($($properties:ident: $($from:ident -> $to:ident),*;)*) => {$($(
            add_twin::<arith::$from, llvm::$to>(conversion, $properties);
        )*)*};
    }
    twins! {
        none: AndI -> And, OrI -> Or, XOrI -> XOr, RemSI -> SRem, RemUI -> URem, ExtSI -> SExt, ExtUI -> ZExt,
            MaxSI -> SMax, MaxUI -> UMax, MinSI -> SMin, MinUI -> UMin;
        first: DivSI -> SDiv, DivUI -> UDiv, ShRSI -> AShr, ShRUI -> LShr, CmpI -> ICmp;
        overflow: AddI -> Add, SubI -> Sub, MulI -> Mul, ShLI -> Shl, TruncI -> Trunc;
        float: AddF -> FAdd, SubF -> FSub, MulF -> FMul, DivF -> FDiv, RemF -> FRem, NegF -> FNeg,
            MaximumF -> Maximum, MinimumF -> Minimum, MaxNumF -> MaxNum, MinNumF -> MinNum;
        float_cast: SIToFP -> SIToFP, UIToFP -> UIToFP, FPToSI -> FPToSI, FPToUI -> FPToUI, ExtF -> FPExt;
        float_comparison: CmpF -> FCmp;
    }

    let expansions: [(OpName, Expansion); 6] = [
        (arith::CeilDivSI::op_name(), |b, operands| rounded_division(b, operands, true)),
        (arith::FloorDivSI::op_name(), |b, operands| rounded_division(b, operands, false)),
        (arith::CeilDivUI::op_name(), unsigned_ceiling_division),
        (arith::MulSIExtended::op_name(), |b, operands| full_product(b, operands, llvm::SExt::op_name())),
        (arith::MulUIExtended::op_name(), |b, operands| full_product(b, operands, llvm::ZExt::op_name())),
        (arith::AddUIExtended::op_name(), sum_and_carry),
    ];
    for (name, expand) in expansions {
        let lower = move |rw: &mut Rewriter<'_>, op, operands: Operands<'_>| {
            for_each_row(rw, op, operands, &|b, _, row| expand(b, row))
        };
        conversion.pattern_for(Root::Op(name), pattern_name(name), lower);
    }

    for (name, extend) in [
        (arith::IndexCast::op_name(), llvm::SExt::op_name()),
        (arith::IndexCastUI::op_name(), llvm::ZExt::op_name()),
    ] {
        let lower =
            move |rw: &mut Rewriter<'_>, op, operands: Operands<'_>| index_cast(rw, op, operands, extend);
        conversion.pattern_for(Root::Op(name), pattern_name(name), lower).generates_named(extend);
    }
    conversion.rename::<arith::Constant, llvm::Constant>("arith-constant-to-llvm", constant);
    conversion
        .pattern_for(Root::op::<arith::Select>(), "arith-select-to-llvm", select)
        .generates::<llvm::Select>();
    conversion
        .pattern_for(Root::op::<arith::Bitcast>(), "arith-bitcast-to-llvm", bitcast)
        .generates::<llvm::Bitcast>();
    conversion
        .pattern_for(Root::op::<arith::TruncF>(), "arith-truncf-to-llvm", round)
        .generates::<llvm::FPTrunc>();
}

/// Adds the patterns of `--convert-ub-to-llvm`.
#[doc(alias = "populateUBToLLVMConversionPatterns")]
pub fn populate_ub_patterns(conversion: &mut Conversion) {
    conversion.rename::<ub::Unreachable, llvm::Unreachable>("ub-unreachable-to-llvm", |_, _, _| Ok(()));
    conversion.pattern("ub-poison-to-llvm", poison).generates::<llvm::Poison>();
}

// What the properties of each family become.

fn none(_: &Ir, _: Op) -> Result<Properties> {
    Ok([None, None])
}

/// `exact` and the predicates mean the same in both dialects.
fn first(ir: &Ir, op: Op) -> Result<Properties> {
    Ok([op.property_at(ir, 0), None])
}

fn overflow(ir: &Ir, op: Op) -> Result<Properties> {
    let flags = op.property_at(ir, 0).and_then(|flags| arith::Overflow::from_attr(ir, flags));
    let flags = flags.and_then(|flags| llvm::Overflow::from_bits(flags.bits()));
    Ok([flags.map(|flags| llvm::Overflow::to_attr(ir, flags)), None])
}

fn float_cast(ir: &Ir, op: Op) -> Result<Properties> {
    check_floats(ir, op).map(|()| [None, None])
}

fn float(ir: &Ir, op: Op) -> Result<Properties> {
    check_floats(ir, op).map(|()| [fastmath(ir, op.property_at(ir, 0)), None])
}

fn float_comparison(ir: &Ir, op: Op) -> Result<Properties> {
    check_floats(ir, op).map(|()| [op.property_at(ir, 0), fastmath(ir, op.property_at(ir, 1))])
}

fn constant(ir: &Ir, op: arith::Constant, slots: &mut [Option<Attr>]) -> Result {
    slots[llvm::Constant::VALUE_SLOT] = op.property_at(ir, arith::Constant::VALUE_SLOT);
    Ok(())
}

fn poison(rw: &mut Rewriter<'_>, op: ub::Poison, _: Adaptor<'_, ub::Poison>) -> Result {
    let types = rw.convert_type(op.result(rw).ty(rw))?;
    let pieces: Values =
        types.iter().map(|&ty| Ok(llvm::Poison::build(rw, ty)?.result(rw))).collect::<Result<_>>()?;
    rw.replace_op(op, pieces)
}

/// A scalar condition picks each piece as a whole.
fn select(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>) -> Result {
    let condition = operands.at(0).one()?;
    if condition.ty(rw) != Type::I1 || operands.at(1).len() == 1 && rows(rw, op).is_empty() {
        return turn_into(rw, op, operands, llvm::Select::op_name(), &[]);
    }
    let pick = |(yes, no)| Ok(llvm::Select::build(rw, condition, yes, no)?.result(rw));
    let pieces: Values = operands.at(1).into_iter().zip(operands.at(2)).map(pick).collect::<Result<_>>()?;
    rw.replace_op(op, pieces)
}

fn bitcast(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>) -> Result {
    let (input, to) = (operands.at(0), op.result(rw).ty(rw));
    if rw.convert_type(input.original_type())? == rw.convert_type(to)? {
        return rw.replace_op(op, input);
    }
    turn_into(rw, op, operands, llvm::Bitcast::op_name(), &[])
}

pub(super) fn index_cast(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>, extend: OpName) -> Result {
    let (from, to) = (operands.at(0).original_type(), op.result(rw).ty(rw));
    if is_memref(rw, to) {
        return Err("the elements of a memref cannot change their width".into());
    }
    let width =
        |ty: Type| rw.convert_to_one(ty.element(rw).unwrap_or(ty)).map(|scalar| scalar.integer_width(rw));
    match width(from)?.cmp(&width(to)?) {
        std::cmp::Ordering::Equal => rw.replace_op(op, operands.at(0)),
        std::cmp::Ordering::Less => turn_into(rw, op, operands, extend, &[]),
        std::cmp::Ordering::Greater => turn_into(rw, op, operands, llvm::Trunc::op_name(), &[]),
    }
}

/// `arith.truncf`.
fn round(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>) -> Result {
    use {arith::RoundingMode as From, llvm::RoundingMode as To};
    check_floats(rw, op)?;
    let mode = match arith::TruncF::from_op_unchecked(op).rounding_mode(rw) {
        None => return turn_into(rw, op, operands, llvm::FPTrunc::op_name(), &[]),
        Some(From::ToNearestEven) => To::ToNearest,
        Some(From::Downward) => To::Downward,
        Some(From::Upward) => To::Upward,
        Some(From::TowardZero) => To::TowardZero,
        Some(From::ToNearestAway) => To::ToNearestAway,
    };
    let properties =
        [To::to_attr(rw, mode), llvm::ExceptionBehavior::to_attr(rw, llvm::ExceptionBehavior::Ignore)];
    turn_into(rw, op, operands, llvm::ConstrainedFPTrunc::op_name(), &properties.map(Some))
}

/// The truncated quotient, moved one step where truncation went the other way.
pub(super) fn rounded_division(b: &mut Rewriter<'_>, operands: &[Value], rounds_up: bool) -> Result<Values> {
    let (x, y, ty) = (operands[0], operands[1], operands[0].ty(b));
    let (step, signs) = if rounds_up { (1, ICmpPredicate::Sge) } else { (-1, ICmpPredicate::Slt) };
    let (zero, step) = (splat(b, ty, 0)?, splat(b, ty, step)?);
    let quotient = llvm::SDiv::build(b, x, y)?.result(b);
    let remainder = llvm::SRem::build(b, x, y)?.result(b);
    let is_inexact = llvm::ICmp::build(b, ICmpPredicate::Ne, remainder, zero)?.result(b);
    let sign = llvm::XOr::build(b, x, y)?.result(b);
    let is_short = llvm::ICmp::build(b, signs, sign, zero)?.result(b);
    let must_move = llvm::And::build(b, is_inexact, is_short)?.result(b);
    let moved = llvm::Add::build(b, quotient, step)?.result(b);
    Ok(smallvec![llvm::Select::build(b, must_move, moved, quotient)?.result(b)])
}

pub(super) fn unsigned_ceiling_division(b: &mut Rewriter<'_>, operands: &[Value]) -> Result<Values> {
    let (x, y, ty) = (operands[0], operands[1], operands[0].ty(b));
    let (quotient, remainder) =
        (llvm::UDiv::build(b, x, y)?.result(b), llvm::URem::build(b, x, y)?.result(b));
    let one = splat(b, ty, 1)?;
    let step = llvm::UMin::build(b, remainder, one)?.result(b);
    Ok(smallvec![llvm::Add::build(b, quotient, step)?.result(b)])
}

fn full_product(b: &mut Rewriter<'_>, operands: &[Value], extend: OpName) -> Result<Values> {
    let ty = operands[0].ty(b);
    let width = ty.element(b).unwrap_or(ty).integer_width(b).ok_or("its operands are not integers")?;
    let wide = ty.with_element(b, Type::integer(b, 2 * width));
    let [x, y] =
        [0, 1].map(|at| b.create(OpState::new(extend).operands(&[operands[at]]).results(&[wide])).result(b));
    let (product, shift) = (llvm::Mul::build(b, x, y)?.result(b), splat(b, wide, width.into())?);
    let high = llvm::LShr::build(b, product, shift)?.result(b);
    [product, high].into_iter().map(|half| Ok(llvm::Trunc::build(b, ty, half)?.result(b))).collect()
}

fn sum_and_carry(b: &mut Rewriter<'_>, operands: &[Value]) -> Result<Values> {
    let sum = llvm::Add::build(b, operands[0], operands[1])?.result(b);
    Ok(smallvec![sum, llvm::ICmp::build(b, ICmpPredicate::Ult, sum, operands[0])?.result(b)])
}

//! Lowers `arith` and `ub`. Most ops have a twin in LLVM, and are renamed where they stand.
//!
//! A vector of several dimensions is an array of rows, so an op on one is repeated for each row.

use smallvec::{SmallVec, smallvec};
use unbraid_conversion::{Adaptor, Conversion, Operands};
use unbraid_dialects::llvm::{self, ICmpPredicate};
use unbraid_dialects::{arith, ub};
use unbraid_ir::{
    Attr, AttrValue, Build, Edit, Ir, Op, OpName, OpState, Result, Type, TypeKind, TypedOp, Value, Values,
};
use unbraid_patterns::Root;

use super::Rewriter;
use super::types::{check_floats, is_memref};

/// The first property slots of an op's twin.
type Properties = [Option<Attr>; 2];

/// Gives the properties of an op's twin.
type Translation = fn(&Ir, Op) -> Result<Properties>;

/// Builds the results of an op that has no twin, for one row of its operands.
type Expansion = fn(&mut Rewriter<'_>, &[Value]) -> Result<Values>;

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

/// `arith-addi-to-llvm` for `arith.addi`.
pub(super) fn pattern_name(op: OpName) -> String {
    format!("{}-to-llvm", op.as_static_str().unwrap_or_default().replace(['.', '_'], "-"))
}

fn add_twin<From: TypedOp, To: TypedOp>(conversion: &mut Conversion, properties: Translation) {
    add_twin_by_rows(conversion, From::op_name(), To::op_name(), properties);
    conversion.rename::<From, To>(pattern_name(From::op_name()), move |ir, op, slots| {
        fill(ir, *op, properties, slots)
    });
}

#[inline(never)]
fn fill(ir: &Ir, op: Op, properties: Translation, slots: &mut [Option<Attr>]) -> Result {
    if !rows(ir, op).is_empty() {
        return Err("it yields a vector of several dimensions".into());
    }
    slots.iter_mut().zip(properties(ir, op)?).for_each(|(slot, property)| *slot = property);
    Ok(())
}

fn add_twin_by_rows(conversion: &mut Conversion, from: OpName, to: OpName, properties: Translation) {
    let lower = move |rw: &mut Rewriter<'_>, op, operands: Operands<'_>| {
        if rows(rw, op).is_empty() {
            return Err("it yields no vector of several dimensions".into());
        }
        let properties = properties(rw, op)?;
        turn_into(rw, op, operands, to, &properties[..to.property_count().min(2)])
    };
    conversion.pattern_for(Root::Op(from), pattern_name(from) + "-by-rows", lower).generates_named(to);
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

/// The property of an LLVM op that stands for an `#arith.fastmath`.
pub(super) fn fastmath(ir: &Ir, flags: Option<Attr>) -> Option<Attr> {
    use {arith::FastMath as From, llvm::FastMath as To};
    const TWINS: [(From, To); 7] = [
        (From::NNAN, To::NNAN),
        (From::NINF, To::NINF),
        (From::NSZ, To::NSZ),
        (From::ARCP, To::ARCP),
        (From::CONTRACT, To::CONTRACT),
        (From::AFN, To::AFN),
        (From::REASSOC, To::REASSOC),
    ];
    let flags = From::from_attr(ir, flags?)?;
    let twins = TWINS.into_iter().filter(|&(from, _)| flags.contains(from)).map(|(_, to)| to);
    twins.reduce(|all, one| all | one).map(|flags| To::to_attr(ir, flags))
}

/// Makes `op` an op of kind `name`, or one for each row.
#[inline]
fn turn_into(
    rw: &mut Rewriter<'_>,
    op: Op,
    operands: Operands<'_>,
    name: OpName,
    properties: &[Option<Attr>],
) -> Result {
    if rows(rw, op).is_empty() {
        operands.one_each()?;
        rw.retype_op(op)?;
        rw.rename_op(op, name, properties);
        return Ok(());
    }
    let state = OpState::new(name).properties(properties).attributes(op.attributes(rw));
    for_each_row(rw, op, operands, &|b, types, operands| {
        Ok(b.create(state.operands(operands).results(types)).results(b).collect())
    })
}

/// All but the last dimension of the vector that `op` yields.
#[inline(always)]
fn rows(ir: &Ir, op: Op) -> &[i64] {
    match op.result_types(ir).next().map(|ty| ty.kind(ir)) {
        Some(TypeKind::Vector { shape: [rows @ .., _], .. }) => rows,
        _ => &[],
    }
}

type BuildRow<'a> = dyn Fn(&mut Rewriter<'_>, &[Type], &[Value]) -> Result<Values> + 'a;

/// Replaces `op` with what `build` makes of each row of its operands. A scalar is one row.
fn for_each_row(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>, build: &BuildRow<'_>) -> Result {
    let (operands, rows) = (operands.one_each()?, SmallVec::<[i64; 4]>::from_slice(rows(rw, op)));
    let types: SmallVec<[Type; 2]> =
        op.result_types(rw).map(|ty| rw.convert_to_one(ty)).collect::<Result<_>>()?;
    if rows.is_empty() {
        let results = build(rw, &types, operands)?;
        return rw.replace_op(op, results);
    }
    let (limit, mut position) = (rw.converter().piece_limit() as i64, rows.clone());
    let count =
        rows.iter().try_fold(1, |count: i64, &length| count.checked_mul(length).filter(|&all| all <= limit));
    let count = count.ok_or_else(|| format!("its vectors have more rows than the limit of {limit}"))?;
    position.fill(0);
    let row_types: SmallVec<[Type; 2]> =
        types.iter().filter_map(|&ty| llvm::field_type(rw, ty, &position)).collect();
    let mut wholes: Values =
        types.iter().map(|&ty| Ok(llvm::Poison::build(rw, ty)?.result(rw))).collect::<Result<_>>()?;
    for mut number in 0..count {
        for (index, length) in position.iter_mut().zip(&rows).rev() {
            (number, *index) = (number / length, number % length);
        }
        let extract = |&whole: &Value| Ok(llvm::ExtractValue::build(rw, whole, &position)?.result(rw));
        let inputs: Values = operands.iter().map(extract).collect::<Result<_>>()?;
        for (whole, row) in wholes.iter_mut().zip(build(rw, &row_types, &inputs)?) {
            *whole = llvm::InsertValue::build(rw, *whole, row, &position)?.result(rw);
        }
    }
    rw.replace_op(op, wholes)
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

fn index_cast(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>, extend: OpName) -> Result {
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

/// `number` as an integer of type `ty`, or in each element of a vector.
fn splat(b: &mut Rewriter<'_>, ty: Type, number: i64) -> Result<Value> {
    let value = match ty.element(b) {
        Some(element) => Attr::splat(b, ty, Attr::integer(b, element, number)),
        None => Attr::integer(b, ty, number),
    };
    Ok(llvm::Constant::build(b, ty, value)?.result(b))
}

/// The truncated quotient, moved one step where truncation went the other way.
fn rounded_division(b: &mut Rewriter<'_>, operands: &[Value], rounds_up: bool) -> Result<Values> {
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

fn unsigned_ceiling_division(b: &mut Rewriter<'_>, operands: &[Value]) -> Result<Values> {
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

//! Lowers `vector`. The ops here work on one row, or pick a row from an array. All others are rewritten to these.

mod memory;
mod print;

use unbraid_conversion::{Conversion, Operands};
use unbraid_dialects::llvm::{self, ExtractElement, ExtractValue, InsertElement, InsertValue, ShuffleVector};
use unbraid_dialects::vector::{self, CombiningKind, POISON_INDEX};
use unbraid_ir::{Attr, AttrValue, Build, Edit, Op, OpState, Result, Type, TypedOp, Value, Values, value};
use unbraid_patterns::Root;
use unbraid_pipeline::PassOption;

use super::elementwise::{fastmath, for_each_row, pattern_name};
use super::emit::Extent;
use super::types::check_floats;
use super::{Options, Rewriter};
use crate::vector::rows::{bounded, is_vector, sizes};

pub(super) const REASSOCIATE: PassOption =
    PassOption::new("reassociate-fp-reductions", "false", "Let LLVM reduce floats in any order");

type Lower = fn(&mut Rewriter<'_>, Op, Operands<'_>) -> Result;

/// Builds the result of an op on single rows, given its type and the operands.
type BuildRow = fn(&mut Rewriter<'_>, Op, Type, &[Value]) -> Result<Value>;

/// Adds the patterns of `--convert-vector-to-llvm`. Some make ops of `arith`, `memref` and `ub`, and those for
/// prints of vectors and for transfers that are not contiguous make ops of `scf`.
#[doc(alias = "populateVectorToLLVMConversionPatterns")]
pub fn populate_vector_patterns(conversion: &mut Conversion) {
    add_patterns(conversion, &Options::default());
}

pub(super) fn add_patterns(conversion: &mut Conversion, options: &Options) {
    macro_rules! table {
        ($kind:ty: $($op:ident $lower:expr;)*) => { [$((vector::$op::op_name(), $lower as $kind)),*] };
    }
    let any_rank = table! { Lower:
        Extract extract;
        Insert insert;
        Fma multiply_add;
        Deinterleave deinterleave;
        Load memory::load;
        Store memory::store;
        MaskedLoad memory::masked;
        MaskedStore memory::masked;
        ExpandLoad memory::packed;
        CompressStore memory::packed;
        Gather memory::indexed;
        Scatter memory::indexed;
        TypeCast memory::type_cast;
        Print print::print;
    };
    for (name, lower) in any_rank {
        conversion.pattern_for(Root::Op(name), pattern_name(name), lower).benefit(2);
    }
    let one_row = table! { BuildRow:
        Broadcast broadcast;
        FromElements from_elements;
        Shuffle shuffle;
        BitCast bitcast;
        Interleave interleave;
        ScalableExtract scalable_extract;
        ScalableInsert scalable_insert;
        Step step;
        VScale scale;
        Reduction if options.reassociate { reduce::<true> } else { reduce::<false> };
    };
    for (name, build) in one_row {
        let pattern = conversion.pattern_for(Root::Op(name), pattern_name(name), move |rw, op, operands| {
            require_one_row(rw, op)?;
            let ty = rw.convert_to_one(op.result(rw).ty(rw))?;
            let result = build(rw, op, ty, operands.one_each()?)?;
            rw.replace_op(op, result)
        });
        pattern.benefit(2);
    }
    conversion.add_rewrite_patterns(crate::vector::simplifications());
}

fn require_one_row(rw: &Rewriter<'_>, op: Op) -> Result {
    if vector::is_masked(rw, op)
        || op.operand_types(rw).chain(op.result_types(rw)).any(|ty| sizes(rw, ty).len() > 1)
    {
        return Err("it has several rows, or is masked".into());
    }
    Ok(())
}

fn call(
    rw: &mut Rewriter<'_>,
    name: &str,
    ty: Type,
    operands: &[Value],
    properties: &[(&str, Attr)],
) -> Result<Value> {
    Ok(llvm::intrinsic(rw, name, Some(ty), operands, properties)?.result(rw))
}

/// The row of type `ty` whose first elements are `elements`.
fn pack(rw: &mut Rewriter<'_>, ty: Type, elements: &[Value]) -> Result<Value> {
    (0_i64..).zip(elements).try_fold(value!(rw, llvm::Poison(ty))?, |row, (lane, &element)| {
        value!(rw, InsertElement(row, element, llvm::Constant::integer(rw, Type::I32, lane)))
    })
}

/// The row of type `ty` that has `element` everywhere.
fn repeat(rw: &mut Rewriter<'_>, ty: Type, element: Value) -> Result<Value> {
    let (first, lanes) = (pack(rw, ty, &[element])?, bounded(sizes(rw, ty))?);
    if lanes == 1 && !ty.is_scalable(rw) {
        return Ok(first);
    }
    let mask = vec![0; lanes];
    value!(rw, ShuffleVector(first, llvm::Poison(ty), &*mask))
}

/// The indices of the rows that `position` picks from the vector `ty`, and that within the row. `None` is poison.
fn split_position(
    rw: &mut Rewriter<'_>,
    ty: Type,
    position: &[i64],
    dynamic: &[Value],
) -> Result<Option<(vector::Position, Option<Value>)>> {
    if position.contains(&POISON_INDEX) {
        return Ok(None);
    }
    let (rows, lane) = position.split_at(position.len().min(sizes(rw, ty).len().saturating_sub(1)));
    if rows.contains(&Type::DYNAMIC) {
        return Err("a row is picked by a computed index".into());
    }
    let lane = match (lane, dynamic) {
        (_, &[index]) => Some(index),
        (&[index], _) => Some(Extent::Known(index).value(rw)?),
        _ => None,
    };
    Ok(Some((rows.into(), lane)))
}

fn part(rw: &mut Rewriter<'_>, whole: Value, rows: &[i64]) -> Result<Value> {
    if rows.is_empty() { Ok(whole) } else { value!(rw, ExtractValue(whole, rows)) }
}

fn extract(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>) -> Result {
    let (values, ty) = (operands.one_each()?, rw.convert_to_one(op.result(rw).ty(rw))?);
    let position = vector::Position::from_slice(vector::Extract::from_op_unchecked(op).static_position(rw));
    let Some((rows, lane)) = split_position(rw, operands.at(0).original_type(), &position, &values[1..])?
    else {
        return value!(rw, llvm::Poison(ty)).and_then(|poison| rw.replace_op(op, poison));
    };
    let mut result = part(rw, values[0], &rows)?;
    if lane.is_some() || result.ty(rw) != ty {
        let lane = lane.map_or_else(|| Extent::Known(0).value(rw), Ok)?;
        result = value!(rw, ExtractElement(result, lane))?;
        // A vector of one element may stand for the element.
        if is_vector(rw, ty) {
            result = pack(rw, ty, &[result])?;
        }
    }
    rw.replace_op(op, result)
}

fn insert(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>) -> Result {
    let &[mut value, whole, ref dynamic @ ..] = operands.one_each()? else {
        return Err("it lacks operands".into());
    };
    let (position, ty) = (
        vector::Position::from_slice(vector::Insert::from_op_unchecked(op).static_position(rw)),
        whole.ty(rw),
    );
    let [own, all] = [0, 1].map(|operand| operands.at(operand).original_type());
    if own != vector::part_type(rw, all, position.len()) {
        return Err("its value does not have the shape of the part that it replaces".into());
    }
    let Some((rows, lane)) = split_position(rw, all, &position, dynamic)? else {
        return value!(rw, llvm::Poison(ty)).and_then(|poison| rw.replace_op(op, poison));
    };
    if !is_vector(rw, own) {
        let (row, lane) = (part(rw, whole, &rows)?, lane.map_or_else(|| Extent::Known(0).value(rw), Ok)?);
        value = value!(rw, InsertElement(row, value, lane))?;
    }
    if !rows.is_empty() {
        value = value!(rw, InsertValue(whole, value, &*rows))?;
    }
    rw.replace_op(op, value)
}

fn multiply_add(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>) -> Result {
    check_floats(rw, op)?;
    for_each_row(rw, op, operands, &|rw, types, row| {
        Ok(Values::from_elem(call(rw, "fmuladd", types[0], row, &[])?, 1))
    })
}

fn broadcast(rw: &mut Rewriter<'_>, _: Op, ty: Type, operands: &[Value]) -> Result<Value> {
    if is_vector(rw, operands[0].ty(rw)) {
        Err("its source is a vector".into())
    } else {
        repeat(rw, ty, operands[0])
    }
}

fn from_elements(rw: &mut Rewriter<'_>, _: Op, ty: Type, elements: &[Value]) -> Result<Value> {
    pack(rw, ty, elements)
}

fn bitcast(rw: &mut Rewriter<'_>, _: Op, ty: Type, operands: &[Value]) -> Result<Value> {
    let bits = |ty: Type| {
        (
            ty.element_or_self(rw)
                .bit_width(rw)
                .map(|width| i128::from(width) * i128::from(sizes(rw, ty)[0])),
            ty.is_scalable(rw),
        )
    };
    match operands[0] {
        source if source.ty(rw) == ty => Ok(source),
        source if bits(source.ty(rw)) == bits(ty) => value!(rw, llvm::Bitcast(ty, source)),
        _ => Err("its rows differ in size on this target".into()),
    }
}

/// LLVM shuffles two rows of one length, so the shorter is padded.
fn shuffle(rw: &mut Rewriter<'_>, op: Op, _: Type, operands: &[Value]) -> Result<Value> {
    let mut rows = [operands[0], operands[1]];
    let lengths = rows.map(|row| sizes(rw, row.ty(rw))[0]);
    let longest = bounded(&[lengths[0].max(lengths[1])])? as i64;
    for (row, length) in rows.iter_mut().zip(lengths).filter(|&(_, length)| length < longest) {
        let mask: Vec<i64> =
            (0..longest).map(|lane| if lane < length { lane } else { POISON_INDEX }).collect();
        *row = ShuffleVector::build(rw, *row, *row, &*mask)?.result(rw);
    }
    let moved = |&lane: &i64| if lane < lengths[0] { lane } else { lane - lengths[0] + longest };
    let mask: Vec<i64> = vector::Shuffle::from_op_unchecked(op).mask(rw).iter().map(moved).collect();
    Ok(ShuffleVector::build(rw, rows[0], rows[1], &*mask)?.result(rw))
}

const FIXED: &str = "its rows have a fixed length, so it is a shuffle";

fn interleave(rw: &mut Rewriter<'_>, _: Op, ty: Type, operands: &[Value]) -> Result<Value> {
    if ty.is_scalable(rw) { call(rw, "vector.interleave2", ty, operands, &[]) } else { Err(FIXED.into()) }
}

fn deinterleave(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>) -> Result {
    require_one_row(rw, op)?;
    let half =
        Some(rw.convert_to_one(op.result_at(rw, 0).ty(rw))?).filter(|ty| ty.is_scalable(rw)).ok_or(FIXED)?;
    let ty = llvm::Struct::literal(rw, &[half; 2]).into();
    let pair = call(rw, "vector.deinterleave2", ty, operands.one_each()?, &[])?;
    let halves: Values = (0..2).map(|index| part(rw, pair, &[index])).collect::<Result<_>>()?;
    rw.replace_op(op, halves)
}

fn scalable_extract(rw: &mut Rewriter<'_>, op: Op, ty: Type, operands: &[Value]) -> Result<Value> {
    let start = Attr::integer(rw, Type::I64, vector::ScalableExtract::from_op_unchecked(op).pos(rw));
    call(rw, "vector.extract", ty, operands, &[("pos", start)])
}

fn scalable_insert(rw: &mut Rewriter<'_>, op: Op, ty: Type, operands: &[Value]) -> Result<Value> {
    let start = Attr::integer(rw, Type::I64, vector::ScalableInsert::from_op_unchecked(op).pos(rw));
    call(rw, "vector.insert", ty, &[operands[1], operands[0]], &[("pos", start)])
}

fn step(rw: &mut Rewriter<'_>, _: Op, ty: Type, _: &[Value]) -> Result<Value> {
    if ty.is_scalable(rw) {
        return call(rw, "stepvector", ty, &[], &[]);
    }
    let (lanes, index) = (bounded(sizes(rw, ty))? as i64, ty.element_or_self(rw));
    let numbers =
        Attr::dense(rw, ty, &(0..lanes).map(|lane| Attr::integer(rw, index, lane)).collect::<Vec<_>>());
    value!(rw, llvm::Constant(ty, numbers))
}

fn scale(rw: &mut Rewriter<'_>, _: Op, ty: Type, _: &[Value]) -> Result<Value> {
    call(rw, "vscale", ty, &[], &[])
}

fn reduce<const ANY_ORDER: bool>(
    rw: &mut Rewriter<'_>,
    op: Op,
    ty: Type,
    operands: &[Value],
) -> Result<Value> {
    use CombiningKind::*;
    check_floats(rw, op)?;
    let (kind, is_float) = (vector::Reduction::from_op_unchecked(op).kind(rw), ty.as_float(rw).is_some());
    let (name, combine) = match kind {
        Add if is_float => ("fadd", llvm::FAdd::op_name()),
        Mul if is_float => ("fmul", llvm::FMul::op_name()),
        Add => ("add", llvm::Add::op_name()),
        Mul => ("mul", llvm::Mul::op_name()),
        MinUI => ("umin", llvm::UMin::op_name()),
        MinSI => ("smin", llvm::SMin::op_name()),
        MaxUI => ("umax", llvm::UMax::op_name()),
        MaxSI => ("smax", llvm::SMax::op_name()),
        And => ("and", llvm::And::op_name()),
        Or => ("or", llvm::Or::op_name()),
        Xor => ("xor", llvm::XOr::op_name()),
        MinNumF => ("fmin", llvm::MinNum::op_name()),
        MaxNumF => ("fmax", llvm::MaxNum::op_name()),
        MinimumF => ("fminimum", llvm::Minimum::op_name()),
        MaximumF => ("fmaximum", llvm::Maximum::op_name()),
    };
    let stated =
        fastmath(rw, op.property(rw, "fastmath")).and_then(|flags| llvm::FastMath::from_attr(rw, flags));
    let flags = stated.unwrap_or(llvm::FastMath::NONE)
        | if ANY_ORDER { llvm::FastMath::REASSOC } else { llvm::FastMath::NONE };
    let properties = is_float.then(|| ("fastmathFlags", llvm::FastMath::to_attr(rw, flags)));
    let (name, row, acc) = (format!("vector.reduce.{name}"), operands[0], operands.get(1).copied());
    if is_float && matches!(kind, Add | Mul) {
        let neutral = Attr::float(rw, ty, if kind == Add { -0.0 } else { 1.0 });
        let start = acc.map_or_else(|| value!(rw, llvm::Constant(ty, neutral)), Ok)?;
        return call(rw, &name, ty, &[start, row], properties.as_slice());
    }
    let total = call(rw, &name, ty, &[row], properties.as_slice())?;
    Ok(acc.map_or(total, |acc| {
        rw.create(OpState::new(combine).operands(&[acc, total]).results(&[ty])).result(rw)
    }))
}

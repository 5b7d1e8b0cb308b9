//! Lowering an op that works on each element. It is renamed where it stands if LLVM has its twin.
//!
//! A vector of several dimensions is an array of rows, so an op on one is repeated for each row.

use smallvec::SmallVec;
use unbraid_conversion::{Conversion, Operands};
use unbraid_dialects::{arith, llvm};
use unbraid_ir::{
    Attr, AttrValue, Build, Edit, Ir, Op, OpName, OpState, Result, Type, TypeKind, TypedOp, Value, Values,
};
use unbraid_patterns::Root;

use super::Rewriter;

/// The first property slots of an op's twin.
pub(super) type Properties = [Option<Attr>; 2];

/// Gives the properties of an op's twin.
pub(super) type Translation = fn(&Ir, Op) -> Result<Properties>;

/// `arith-addi-to-llvm` for `arith.addi`.
pub(super) fn pattern_name(op: OpName) -> String {
    format!("{}-to-llvm", op.as_static_str().unwrap_or_default().replace(['.', '_'], "-"))
}

/// Adds the patterns that make each `From` a `To` with the same operands.
pub(super) fn add_twin<From: TypedOp, To: TypedOp>(conversion: &mut Conversion, properties: Translation) {
    add_twin_named(conversion, From::op_name(), To::op_name(), properties);
}

/// As [`add_twin`], for kinds that a table lists.
pub(super) fn add_twin_named(conversion: &mut Conversion, from: OpName, to: OpName, properties: Translation) {
    add_twin_by_rows(conversion, from, to, properties);
    conversion
        .rename_named(from, to, pattern_name(from), move |ir, op, slots| fill(ir, op, properties, slots));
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
pub(super) fn turn_into(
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
pub(super) fn rows(ir: &Ir, op: Op) -> &[i64] {
    match op.result_types(ir).next().map(|ty| ty.kind(ir)) {
        Some(TypeKind::Vector { shape: [rows @ .., _], .. }) => rows,
        _ => &[],
    }
}

type BuildRow<'a> = dyn Fn(&mut Rewriter<'_>, &[Type], &[Value]) -> Result<Values> + 'a;

/// Replaces `op` with what `build` makes of each row of its operands. A scalar is one row.
pub(super) fn for_each_row(
    rw: &mut Rewriter<'_>,
    op: Op,
    operands: Operands<'_>,
    build: &BuildRow<'_>,
) -> Result {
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

/// `number` as an integer of type `ty`, or in each element of a vector.
pub(super) fn splat(b: &mut Rewriter<'_>, ty: Type, number: i64) -> Result<Value> {
    let value = match ty.element(b) {
        Some(element) => Attr::splat(b, ty, Attr::integer(b, element, number)),
        None => Attr::integer(b, ty, number),
    };
    Ok(llvm::Constant::build(b, ty, value)?.result(b))
}

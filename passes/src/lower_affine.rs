//! Lowers `affine` to `arith`, `scf`, `memref` and `vector`.
//!
//! Maps become arithmetic with no promise against overflow, and with only the divisions that LLVM has. A loop
//! hands its region over whole, so the time for one does not depend on what is nested in it.

use unbraid_conversion::{Conversion, Legality};
use unbraid_dialects::affine::{self, Applied, maps};
use unbraid_dialects::arith::{self, CmpIPredicate, Constant};
use unbraid_dialects::shapes::value_of;
use unbraid_dialects::{memref, scf};
use unbraid_ir::{
    AffineExpr, AffineExprKind, AffineOperator, Attr, Build, Edit, InsertPoint, Ir, Op, Region, Result,
    TypedOp, Value, Values, value,
};
use unbraid_patterns::{PatternSet, Rewriter};
use unbraid_pipeline::{PassInfo, PassState};
use unbraid_typeconv::TypeConverter;

/// `--lower-affine`.
pub const LOWER_AFFINE: PassInfo =
    PassInfo::new("lower-affine", "Lowers affine ops to arith, scf, memref and vector", |setup| {
        let (mut patterns, mut conversion) = (PatternSet::new(), Conversion::new(TypeConverter::new()));
        populate_lower_affine_patterns(&mut patterns);
        conversion.add_rewrite_patterns(patterns);
        conversion.atomic(!setup.switches().discard_on_failure);
        conversion.dialect_named("affine", Legality::Illegal);
        for dialect in ["arith", "memref", "scf", "vector"] {
            conversion.dialect_named(dialect, Legality::Legal);
        }
        Ok(Box::new(move |ir: &mut Ir, root: Op, state: &mut PassState<'_>| {
            state.count("ops lowered", conversion.apply_partial(ir, root)?.converted as u64);
            Ok(())
        }))
    });

/// Adds the patterns of `--lower-affine`.
#[doc(alias = "populateAffineToStdConversionPatterns", alias = "populateAffineToVectorConversionPatterns")]
pub fn populate_lower_affine_patterns(patterns: &mut PatternSet) {
    patterns.add("affine-apply-to-arith", |rw, op: affine::Apply| application(rw, *op, least));
    patterns.add("affine-min-to-arith", |rw, op: affine::Min| application(rw, *op, least));
    patterns.add("affine-max-to-arith", |rw, op: affine::Max| application(rw, *op, greatest));
    patterns.add("affine-delinearize-to-arith", delinearize);
    patterns.add("affine-linearize-to-arith", linearize);
    patterns.add("affine-for-to-scf", lower_for);
    patterns.add("affine-if-to-scf", lower_if);
    patterns.add("affine-parallel-to-scf", lower_parallel);
    patterns.add("affine-load-to-memref", |rw, op: affine::Load| {
        access(rw, *op, |rw, at| memref::Load::build(rw, op.memref(rw), at))
    });
    patterns.add("affine-store-to-memref", |rw, op: affine::Store| {
        access(rw, *op, |rw, at| memref::Store::build(rw, op.value(rw), op.memref(rw), at))
    });
    patterns.add("affine-prefetch-to-memref", |rw, op: affine::Prefetch| {
        let (is_write, locality, is_data) = (op.is_write(rw), op.locality(rw), op.is_data_cache(rw));
        access(rw, *op, |rw, at| memref::Prefetch::build(rw, op.memref(rw), at, is_write, locality, is_data))
    });
    patterns.add("affine-dma-start-to-memref", dma_start);
    patterns.add("affine-dma-wait-to-memref", |rw, op: affine::DmaWait| {
        let (tag, count) = (op.tag(rw), op.operand(rw, op.operand_count(rw) - 1));
        let indices = expand(rw, &only_map(rw, *op)?)?;
        memref::DmaWait::build(rw, tag, &indices, count).map(|_| rw.erase_op(op))
    });
    #[cfg(feature = "vector")]
    patterns.add("affine-vector-load-to-vector", |rw, op: affine::VectorLoad| {
        let (ty, base) = (op.result(rw).ty(rw), op.memref(rw));
        access(rw, *op, |rw, at| unbraid_dialects::vector::Load::build(rw, ty, base, at))
    });
    #[cfg(feature = "vector")]
    patterns.add("affine-vector-store-to-vector", |rw, op: affine::VectorStore| {
        let (value, base) = (op.value(rw), op.memref(rw));
        access(rw, *op, |rw, at| unbraid_dialects::vector::Store::build(rw, value, base, at))
    });
}

fn only_map(ir: &Ir, op: Op) -> Result<Applied> {
    maps(ir, op).pop().ok_or("it has no map".into())
}

/// A value for each result.
fn expand(rw: &mut Rewriter<'_>, applied: &Applied) -> Result<Values> {
    let (dimensions, symbols) = applied.operands().split_at(applied.map().dimensions());
    let mut step = |expr: &AffineExpr, operands: Option<(Value, Value)>| match (expr.kind(), operands) {
        (AffineExprKind::Dimension(position), _) => Ok(dimensions[position]),
        (AffineExprKind::Symbol(position), _) => Ok(symbols[position]),
        (AffineExprKind::Binary(operator, ..), Some((left, right))) => compute(rw, operator, left, right),
        _ => value!(rw, Constant::index(rw, expr.as_constant().unwrap_or_default())),
    };
    let expanded = |result: &AffineExpr| check_divisors(result).and_then(|()| result.try_fold(&mut step));
    applied.map().results().iter().map(expanded).collect()
}

fn check_divisors(expr: &AffineExpr) -> Result {
    let divisions = [AffineOperator::FloorDiv, AffineOperator::CeilDiv, AffineOperator::Mod];
    let is_undefined = |part: &&AffineExpr| {
        divisions.iter().any(|&operator| part.with_constant(operator).is_some_and(|(_, by)| by <= 0))
    };
    expr.walk()
        .find(is_undefined)
        .map_or(Ok(()), |part| Err(format!("`{part}` needs a positive divisor").into()))
}

/// The divisor is positive. A quotient that the machine would round the wrong way is taken of a shifted dividend.
fn compute(rw: &mut Rewriter<'_>, operator: AffineOperator, left: Value, right: Value) -> Result<Value> {
    use arith::{AddI, CmpI, DivSI, MulI, RemSI, Select, SubI};
    match operator {
        AffineOperator::Add => value!(rw, AddI(left, right)),
        AffineOperator::Mul => value!(rw, MulI(left, right)),
        AffineOperator::Mod => {
            let rest = value!(rw, RemSI(left, right))?;
            value!(
                rw,
                Select(CmpI(CmpIPredicate::Slt, rest, Constant::index(rw, 0)), AddI(rest, right), rest)
            )
        }
        AffineOperator::FloorDiv => {
            let is_negative = value!(rw, CmpI(CmpIPredicate::Slt, left, Constant::index(rw, 0)))?;
            let minus_one = value!(rw, Constant::index(rw, -1))?;
            let quotient = value!(rw, DivSI(Select(is_negative, SubI(minus_one, left), left), right))?;
            value!(rw, Select(is_negative, SubI(minus_one, quotient), quotient))
        }
        AffineOperator::CeilDiv => {
            let is_positive = value!(rw, CmpI(CmpIPredicate::Sgt, left, Constant::index(rw, 0)))?;
            let one = value!(rw, Constant::index(rw, 1))?;
            let quotient = value!(rw, DivSI(Select(is_positive, SubI(left, one), left), right))?;
            value!(rw, Select(is_positive, AddI(quotient, one), quotient))
        }
    }
}

type Join = fn(&mut Rewriter<'_>, Value, Value) -> Result<Value>;

fn least(rw: &mut Rewriter<'_>, a: Value, b: Value) -> Result<Value> {
    value!(rw, arith::MinSI(a, b))
}

fn greatest(rw: &mut Rewriter<'_>, a: Value, b: Value) -> Result<Value> {
    value!(rw, arith::MaxSI(a, b))
}

fn joined(rw: &mut Rewriter<'_>, values: &[Value], join: Join) -> Result<Value> {
    let (&first, rest) = values.split_first().ok_or("a map has no result")?;
    rest.iter().try_fold(first, |all, &next| join(rw, all, next))
}

fn extreme(rw: &mut Rewriter<'_>, applied: &Applied, join: Join) -> Result<Value> {
    expand(rw, applied).and_then(|values| joined(rw, &values, join))
}

fn application(rw: &mut Rewriter<'_>, op: Op, join: Join) -> Result {
    let value = extreme(rw, &only_map(rw, op)?, join)?;
    if value == op.result(rw) { Err("it is its own operand".into()) } else { rw.replace_op(op, value) }
}

fn delinearize(rw: &mut Rewriter<'_>, op: affine::DelinearizeIndex) -> Result {
    let (mut rest, mut digits) = (op.index(rw), Values::new());
    for radix in op.radices(rw).into_iter().rev() {
        let radix = value_of(rw, radix)?;
        digits.push(compute(rw, AffineOperator::Mod, rest, radix)?);
        rest = compute(rw, AffineOperator::FloorDiv, rest, radix)?;
    }
    digits.extend((op.result_count(rw) != 0).then_some(rest));
    digits.reverse();
    rw.replace_op(op, digits)
}

fn linearize(rw: &mut Rewriter<'_>, op: affine::LinearizeIndex) -> Result {
    let mut digits = op.digits(rw).into_iter();
    let mut total = digits.next().map_or_else(|| value!(rw, Constant::index(rw, 0)), Ok)?;
    for (digit, radix) in digits.zip(op.radices(rw)) {
        total = value!(rw, arith::AddI(arith::MulI(total, value_of(rw, radix)), digit))?;
    }
    rw.replace_op(op, total)
}

/// Replaces `old` with `new`, which gets its attributes, but for any that would be read as a property.
fn succeed(rw: &mut Rewriter<'_>, old: Op, new: Op) -> Result {
    if let Some(entries) = old.attributes(rw).and_then(|all| all.as_dictionary(rw)) {
        let is_free =
            |name: Attr| name.as_str(rw).is_none_or(|name| new.name(rw).property_slot(name).is_none());
        let kept: Vec<_> = entries.iter().filter(|entry| is_free(entry.name)).copied().collect();
        let kept = Attr::new(rw, unbraid_ir::AttrKind::Dictionary(&kept));
        rw.set_attributes(new, Some(kept));
    }
    rw.replace_op(old, new)
}

fn access<T: TypedOp>(
    rw: &mut Rewriter<'_>,
    op: Op,
    build: impl FnOnce(&mut Rewriter<'_>, &[Value]) -> Result<T>,
) -> Result {
    let indices = expand(rw, &only_map(rw, op)?)?;
    build(rw, &indices).and_then(|new| succeed(rw, op, new.into()))
}

fn dma_start(rw: &mut Rewriter<'_>, op: affine::DmaStart) -> Result {
    let (transfer, mut operands) = (op.transfer(rw).ok_or("its operands do not fit")?, Vec::new());
    let places =
        [(None, transfer.source.0), (None, transfer.target.0), (Some(transfer.count), transfer.tag.0)];
    for ((before, memref), indices) in places.into_iter().zip(maps(rw, op)) {
        operands.extend(before.into_iter().chain([memref]).chain(expand(rw, &indices)?));
    }
    operands.extend(transfer.stride.into_iter().flatten());
    memref::DmaStart::build(rw, &operands).map(|_| rw.erase_op(op))
}

/// Moves the block of `from`, if it has one, to `to`, and ends it in an `scf.yield`.
fn hand_over(rw: &mut Rewriter<'_>, from: Region, to: Region) {
    if let Some(end) = from.entry(rw).and_then(|block| block.last_op(rw)) {
        rw.rename_op(end, scf::Yield::op_name(), &[]);
        rw.swap_regions(from, to);
    }
}

fn grid_step(rw: &mut Rewriter<'_>, step: i64) -> Result<Value> {
    if step > 0 { value!(rw, Constant::index(rw, step)) } else { Err("its step is not positive".into()) }
}

fn lower_for(rw: &mut Rewriter<'_>, op: affine::For) -> Result {
    let [lower, upper] = maps(rw, op).into_inner().map_err(|_| "it lacks a bound")?;
    let (lower, upper) = (extreme(rw, &lower, greatest)?, extreme(rw, &upper, least)?);
    let (step, inits, types) = (grid_step(rw, op.step(rw))?, op.inits(rw), result_types(rw, *op));
    let new = scf::For::build(rw, &types, lower, upper, step, &inits)?;
    hand_over(rw, op.region(rw), new.region(rw));
    succeed(rw, *op, *new)
}

fn result_types(ir: &Ir, op: Op) -> Vec<unbraid_ir::Type> {
    op.result_types(ir).collect()
}

fn lower_if(rw: &mut Rewriter<'_>, op: affine::If) -> Result {
    let (set, mut tests) = (op.condition(rw).clone(), expand(rw, &only_map(rw, *op)?)?);
    let zero = value!(rw, Constant::index(rw, 0))?;
    for (side, (_, is_equality)) in tests.iter_mut().zip(set.constraints()) {
        let predicate = if is_equality { CmpIPredicate::Eq } else { CmpIPredicate::Sge };
        *side = value!(rw, arith::CmpI(predicate, *side, zero))?;
    }
    let (holds, types) =
        (joined(rw, &tests, |rw, a, b| value!(rw, arith::AndI(a, b)))?, result_types(rw, *op));
    let new = scf::If::build(rw, &types, holds)?;
    hand_over(rw, op.then_region(rw), new.then_region(rw));
    hand_over(rw, op.else_region(rw), new.else_region(rw));
    succeed(rw, *op, *new)
}

fn lower_parallel(rw: &mut Rewriter<'_>, op: affine::Parallel) -> Result {
    let (mut dimensions, kinds) = op.dimensions(rw).zip(op.kinds(rw)).ok_or("it does not verify")?;
    let (body, mut grid, mut inits) = (op.body(rw), <[Values; 3]>::default(), Values::new());
    let rank = dimensions.len();
    if rank == 0 {
        dimensions.push((0.into(), 1.into(), 1));
    }
    for (lower, upper, step) in &dimensions {
        grid[0].push(extreme(rw, lower, greatest)?);
        grid[1].push(extreme(rw, upper, least)?);
        grid[2].push(grid_step(rw, *step)?);
    }
    for (kind, ty) in kinds.iter().zip(result_types(rw, *op)) {
        let is_plain = ty.as_float(rw).is_some()
            || ty.integer_width(rw).map(|it| unbraid_ir::Type::integer(rw, it)) == Some(ty);
        let refusal = || format!("`arith` cannot reduce `{}` by `{}`", ty.display(rw), kind.keyword());
        let identity = kind.identity(rw, ty).filter(|_| is_plain).ok_or_else(refusal)?;
        inits.push(value!(rw, Constant(identity))?);
    }
    let end = body.last_op(rw).ok_or("its body is empty")?;
    let inline = |rw: &mut Rewriter<'_>, counters: &[Value]| {
        let point: InsertPoint = rw.cursor().point;
        rw.inline_block(body, point, &counters[..rank]);
        let values: Values = end.operands(rw).collect();
        rw.erase_op(end);
        Ok(values)
    };
    let combine = |rw: &mut Rewriter<'_>, index: usize, old, new| kinds[index].combine(rw, old, new);
    let new = scf::Parallel::reducing(rw, [&grid[0], &grid[1], &grid[2]], &inits, inline, combine)?;
    succeed(rw, *op, *new)
}

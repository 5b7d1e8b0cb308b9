//! Reductions, contractions, outer products and scans. Each combines its elements in row-major order.

use std::collections::BTreeMap;

use unbraid_dialects::arith::{self, FastMath};
use unbraid_dialects::vector::{
    self, Broadcast, CombiningKind, Contract, Dimensions, Mask, MultiReduction, OuterProduct, Position,
    Reduction, Scan,
};
use unbraid_ir::{Attr, Builder, Int, Ir, Op, Result, Type, TypedOp, Value, value};

use super::rows::{Rows, bounded, project, sizes};

/// An op that combines, at each point of a space, the product of its factors into an element of its result.
struct Accumulation {
    kind: CombiningKind,
    fastmath: FastMath,
    space: Dimensions,
    /// Each with the axes of the space that its dimensions follow.
    factors: Vec<(Value, Vec<usize>)>,
    acc: Option<Value>,
    /// The axes that the dimensions of the result follow.
    kept: Vec<usize>,
}

impl Accumulation {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        let (first, fastmath) = (op.operands(ir).next()?, FastMath::NONE);
        let space = vector::dimensions(ir, first.ty(ir));
        let factors = vec![(first, (0..space.len()).collect())];
        if let Some(op) = op.cast::<Reduction>(ir) {
            let (kind, fastmath, acc) = (op.kind(ir), op.fastmath(ir), op.acc(ir));
            Some(Self { kind, fastmath, space, factors, acc, kept: Vec::new() })
        } else if let Some(op) = op.cast::<MultiReduction>(ir) {
            let kept =
                (0..).zip(op.reduced(ir)).filter(|&(_, is_gone)| !is_gone).map(|(axis, _)| axis).collect();
            Some(Self { kind: op.kind(ir), fastmath, space, factors, acc: Some(op.acc(ir)), kept })
        } else if let Some(op) = op.cast::<Contract>(ir) {
            let ([lhs, rhs, kept], space) = (op.operand_axes(ir)?, op.iteration_space(ir)?);
            let factors = vec![(first, lhs), (op.rhs(ir), rhs)];
            Some(Self { kind: op.kind(ir), fastmath, space, factors, acc: Some(op.acc(ir)), kept })
        } else {
            let op = op.cast::<OuterProduct>(ir)?;
            let space = vector::dimensions(ir, op.result(ir).ty(ir));
            let (factors, kept) = (
                vec![(first, vec![0]), (op.rhs(ir), (1..space.len()).collect())],
                (0..space.len()).collect(),
            );
            Some(Self { kind: op.kind(ir), fastmath, space, factors, acc: op.acc(ir), kept })
        }
    }

    /// The axis that is worked on a row at a time: one along which all factors have their rows and which is reduced,
    /// or else that of the rows of the result.
    fn row_axis(&self) -> Option<usize> {
        let first = self.factors[0].1.last().copied();
        let is_shared = self.factors.iter().all(|(_, axes)| axes.last().copied() == first);
        first.filter(|axis| is_shared && !self.kept.contains(axis)).or(self.kept.last().copied()).or(first)
    }

    fn build(self, b: &mut Builder<'_>, ty: Type, mask: Option<Value>) -> Result<Rows> {
        let (along, element) = (self.row_axis().ok_or("it has no dimension")?, ty.element_or_self(b));
        if self.space.iter().enumerate().any(|(axis, dimension)| dimension.scalable && axis != along) {
            return Err("it would have to be unrolled along a scalable dimension".into());
        }
        let row_type = vector::type_of(b, &self.space[along..=along], element);
        let mut steps: Position = self.space.iter().map(|dimension| dimension.size).collect();
        steps[along] = 1;
        bounded(&steps)?;

        let mut result = self.acc.map_or_else(|| Rows::blank(b, ty), |acc| Rows::of(b, acc))?;
        let mut mask = mask.map(|mask| Rows::of(b, mask)).transpose()?;
        let factors =
            self.factors.iter().map(|(factor, axes)| Ok((Rows::of(b, *factor)?, axes, BTreeMap::new())));
        let (mut factors, all): (Vec<_>, Vec<usize>) =
            (factors.collect::<Result<_>>()?, (0..steps.len()).collect());
        for point in vector::positions(&steps) {
            let mut term = None;
            for (rows, axes, lines) in &mut factors {
                let start = project(&point, axes);
                let line = match lines.get(&start) {
                    Some(&line) => line,
                    None => rows
                        .line(b, axes, (&point, along), row_type)
                        .and_then(|line| widen(b, line, row_type))?,
                };
                lines.insert(start, line);
                term = Some(term.map_or(Ok(line), |term| self.combine(b, CombiningKind::Mul, term, line))?);
            }
            let (mut term, place) = (term.ok_or("it has no operand")?, project(&point, &self.kept));
            let is_on =
                mask.as_mut().map(|mask| mask.line(b, &all, (&point, along), row_type)).transpose()?;
            if self.kept.contains(&along) {
                if self.acc.is_some() {
                    let old = result.row(b, &place)?;
                    term = self.combine(b, self.kind, old, term)?;
                    term = is_on.map_or(Ok(term), |is_on| value!(b, arith::Select(is_on, term, old)))?;
                }
                result.set_row(&place, term);
            } else {
                let old = self.acc.map(|_| result.element(b, &place)).transpose()?;
                if let Some(is_on) = is_on {
                    let neutral = neutral(b, self.kind, term, old)?;
                    term = value!(b, arith::Select(is_on, term, Broadcast(row_type, neutral)))?;
                }
                let new = Reduction::build_with(b, self.kind, term, old, self.fastmath)?.result(b);
                result.set_element(b, &place, new)?;
            }
        }
        Ok(result)
    }

    /// A product and the sum that it is added to may be fused.
    fn combine(&self, b: &mut Builder<'_>, kind: CombiningKind, lhs: Value, rhs: Value) -> Result<Value> {
        let may_fuse = self.factors.len() > 1 && lhs.ty(b).element_or_self(b).as_float(b).is_some();
        match kind {
            CombiningKind::Add if may_fuse => {
                Ok(arith::AddF::build_with(b, lhs, rhs, FastMath::CONTRACT)?.result(b))
            }
            CombiningKind::Mul if may_fuse => {
                Ok(arith::MulF::build_with(b, lhs, rhs, FastMath::CONTRACT)?.result(b))
            }
            _ => kind.combine(b, lhs, rhs),
        }
    }
}

/// `row` with the elements of `ty`. Integers are signed.
fn widen(b: &mut Builder<'_>, row: Value, ty: Type) -> Result<Value> {
    let [from, to] = [row.ty(b), ty].map(|ty| ty.element_or_self(b));
    let is_wider = from.bit_width(b).zip(to.bit_width(b)).is_some_and(|(from, to)| from < to);
    match (from.as_float(b), to.as_float(b)) {
        _ if from == to => Ok(row),
        (Some(_), Some(_)) if is_wider => value!(b, arith::ExtF(ty, row)),
        (None, None) if is_wider => value!(b, arith::ExtSI(ty, row)),
        _ => Err(format!("it cannot widen `{}` to `{}`", from.display(b), to.display(b)).into()),
    }
}

/// A scalar that changes nothing when it is combined with `acc` and the elements of `row`.
fn neutral(b: &mut Builder<'_>, kind: CombiningKind, row: Value, acc: Option<Value>) -> Result<Value> {
    use CombiningKind::*;
    let ty = row.ty(b).element_or_self(b);
    if !kind.applies_to(b, ty) {
        return Err(format!("`{kind}` does not combine `{}`", ty.display(b)).into());
    }
    // All kinds but these may see an element twice.
    if let Some(acc) = acc.filter(|_| !matches!(kind, Add | Mul | Xor)) {
        return Ok(acc);
    }
    let least = ty.integer_width(b).map(|width| -(Int::ONE << width.saturating_sub(1)));
    let value = match (kind, ty.as_float(b), least) {
        (Add, Some(_), _) => Attr::float(b, ty, -0.0),
        (Mul, Some(_), _) => Attr::float(b, ty, 1.0),
        (Add | Xor, ..) => Attr::integer(b, ty, 0),
        (Mul, ..) => Attr::integer(b, ty, 1),
        (Or | MaxUI, ..) => Attr::integer(b, ty, 0),
        (And | MinUI, ..) => Attr::integer(b, ty, -1),
        (MinNumF | MaxNumF, ..) => Attr::float(b, ty, f64::NAN),
        (MinimumF, ..) => Attr::float(b, ty, f64::INFINITY),
        (MaximumF, ..) => Attr::float(b, ty, f64::NEG_INFINITY),
        (MaxSI, _, Some(least)) => Attr::integer(b, ty, least),
        (MinSI, _, Some(least)) => Attr::integer(b, ty, -(least + Int::ONE)),
        // The width of `index` is not known, but no element lies beyond the opposite extreme.
        (MaxSI, ..) => return Ok(Reduction::build(b, MinSI, row, None)?.result(b)),
        (MinSI, ..) => return Ok(Reduction::build(b, MaxSI, row, None)?.result(b)),
    };
    value!(b, arith::Constant(value))
}

pub(super) fn unmasked(b: &mut Builder<'_>, op: Op) -> Result<Vec<Rows>> {
    let (accumulation, ty) = (Accumulation::of(b, op).ok_or("it is no reduction")?, op.result(b).ty(b));
    Ok(vec![accumulation.build(b, ty, None)?])
}

pub(super) fn masked(b: &mut Builder<'_>, op: Op) -> Result<Vec<Rows>> {
    let op = Mask::from_op_unchecked(op);
    let accumulation =
        op.masked_op(b).and_then(|inner| Accumulation::of(b, inner)).ok_or("it holds no reduction")?;
    let (ty, mask) = (op.result_at(b, 0).ty(b), op.mask(b));
    Ok(vec![accumulation.build(b, ty, Some(mask))?])
}

pub(super) fn scan(b: &mut Builder<'_>, op: Op) -> Result<Vec<Rows>> {
    let op = Scan::from_op_unchecked(op);
    let (kind, along, is_inclusive) = (op.kind(b), op.reduction_dim(b) as usize, op.inclusive(b));
    let (mut source, mut initial) = (Rows::of(b, op.source(b))?, Rows::of(b, op.initial_value(b))?);
    let (mut running, mut last) = (Rows::blank(b, source.ty)?, Rows::blank(b, initial.ty)?);
    // Along the last dimension it takes an element at a time, and along any other a row.
    let is_within_rows = along == source.leading.len();
    let mut steps =
        if is_within_rows { Position::from_slice(sizes(b, source.ty)) } else { source.leading.clone() };
    let rows_differ = initial.row_type != source.row_type;
    if initial.ty.element(b) != source.ty.element(b)
        || if is_within_rows { source.ty.is_scalable(b) } else { rows_differ }
    {
        return Err("it runs along a scalable dimension, or its operands differ in their elements".into());
    }
    bounded(&steps)?;
    let get = if is_within_rows { Rows::element } else { Rows::row };
    let set = |rows: &mut Rows, b: &mut Builder<'_>, position: &[i64], value| {
        if is_within_rows {
            return rows.set_element(b, position, value);
        }
        rows.set_row(position, value);
        Ok(())
    };
    let length = steps.remove(along);
    for others in vector::positions(&steps) {
        let at = |index| [&others[..along], &[index], &others[along..]].concat();
        let mut total =
            if is_inclusive { get(&mut source, b, &at(0))? } else { get(&mut initial, b, &others)? };
        set(&mut running, b, &at(0), total)?;
        for index in 1..length {
            let next = get(&mut source, b, &at(index - i64::from(!is_inclusive)))?;
            total = kind.combine(b, total, next)?;
            set(&mut running, b, &at(index), total)?;
        }
        set(&mut last, b, &others, total)?;
    }
    Ok(vec![running, last])
}

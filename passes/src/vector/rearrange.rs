//! The ops that move elements, and those that treat each row alike.

use std::collections::BTreeMap;

use smallvec::SmallVec;
use unbraid_dialects::arith::{self, CmpIPredicate};
use unbraid_dialects::ub;
use unbraid_dialects::vector::{
    self, Broadcast, Extract, FromElements, Insert, Origin, POISON_INDEX, Position, Rearrangement,
    ScalableExtract, ScalableInsert, Shuffle,
};
use unbraid_ir::mixed::{Mixed, MixedList};
use unbraid_ir::{Attr, Build, Builder, Ir, Op, OpState, Result, Type, TypedOp, Value, Values, value};

use super::rows::{Rows, both, bounded, is_vector, several_rows, sizes};

/// Makes the same op once for each row. An operand that has only one is given to each.
pub(crate) fn row_by_row(b: &mut Builder<'_>, op: Op) -> Result<Vec<Rows>> {
    let all = Rows::blank(b, several_rows(b, op)?)?;
    let (mut operands, mut results) = (Rows::of_operands(b, op)?, Rows::for_results(b, op)?);
    let is_alike = |rows: &Rows| rows.leading == all.leading;
    let operands_fit = operands.iter().all(|rows| rows.leading.is_empty() || is_alike(rows));
    if op.regions(b).len() != 0 || !operands_fit || !results.iter().all(is_alike) {
        return Err("its operands and results do not have the same rows".into());
    }
    let types: SmallVec<[Type; 2]> = results.iter().map(|rows| rows.row_type).collect();
    let properties: SmallVec<[Option<Attr>; 2]> = op.properties(b).collect();
    let state = OpState::new(op.name(b)).results(&types).properties(&properties).attributes(op.attributes(b));
    for position in all.positions() {
        let inputs: Values = operands.iter_mut().map(|rows| rows.row(b, &position)).collect::<Result<_>>()?;
        let new = b.create(state.operands(&inputs));
        results.iter_mut().zip(new.results(b)).for_each(|(rows, row)| rows.set_row(&position, row));
    }
    Ok(results)
}

pub(super) fn broadcast(b: &mut Builder<'_>, op: Op) -> Result<Vec<Rows>> {
    let (mut source, mut result) = (Rows::of(b, op.operand(b, 0))?, Rows::blank(b, op.result(b).ty(b))?);
    if !is_vector(b, source.ty) && result.leading.is_empty() {
        return Err("it fills one row with a scalar".into());
    }
    let (added, mut stretched) = (result.leading.len() - source.leading.len(), BTreeMap::new());
    for position in result.positions() {
        let own: Position =
            position[added..].iter().zip(&source.leading).map(|(index, size)| index % size).collect();
        let row = match stretched.get(&own) {
            Some(&row) => row,
            None if source.row_type == result.row_type => source.row(b, &own)?,
            None => {
                let only = source.element(b, &own)?;
                value!(b, Broadcast(result.row_type, only))?
            }
        };
        stretched.insert(own, row);
        result.set_row(&position, row);
    }
    Ok(vec![result])
}

/// An element of a row of an operand, or poison.
type Lane = Option<(usize, Position)>;

/// Whether `op` is left to another pattern. These are what [`by_shuffles`] makes.
fn is_basic(ir: &Ir, op: Op) -> bool {
    op.is::<Broadcast>(ir)
        || op.is::<Extract>(ir)
        || op.is::<Insert>(ir)
        || (op.is::<Shuffle>(ir) || op.is::<FromElements>(ir)) && several_rows(ir, op).is_err()
}

/// Makes each row of a [`Rearrangement`] from the rows that its elements come from.
pub(super) fn by_shuffles(b: &mut Builder<'_>, op: Op) -> Result<Vec<Rows>> {
    let moves = op.interface::<Rearrangement>(b).copied().filter(|_| !is_basic(b, op));
    let moves = moves.ok_or("it is as simple as a shuffle")?;
    let (mut operands, mut results) = (Rows::of_operands(b, op)?, Rows::for_results(b, op)?);
    // Only the rows that a slice is inserted in change.
    let mut changed = None;
    if let Some(insert) = op.cast::<vector::InsertStridedSlice>(b) {
        let (slice, offsets) = (&operands[0].leading, insert.offsets(b));
        let added = results[0].leading.len() - slice.len();
        let place = move |within: Position| -> Position {
            std::iter::repeat_n(0, added)
                .chain(within)
                .zip(&offsets)
                .map(|(index, start)| index + start)
                .collect()
        };
        changed = Some(vector::positions(slice).map(place).collect::<Vec<_>>());
        results[0] = Rows::of(b, insert.dest(b))?;
    }
    for (number, result) in results.iter_mut().enumerate() {
        let positions = changed.take().unwrap_or_else(|| result.positions().collect());
        let lanes = Position::from_slice(sizes(b, result.row_type));
        bounded(&[positions.len() as i64, *lanes.first().unwrap_or(&1)])?;
        for position in positions {
            let origin = |lane: Position| match moves.origin(b, op, number, &[&*position, &*lane].concat())? {
                Origin::Operand(operand, position) => Some(Some((operand, position))),
                Origin::Poison => Some(None),
            };
            let origins: Option<Vec<Lane>> = vector::positions(&lanes).map(origin).collect();
            let origins = origins.ok_or("where its elements come from is not known")?;
            let row = assemble(b, &mut operands, &origins, result.row_type)?;
            result.set_row(&position, row);
        }
    }
    Ok(results)
}

/// Builds the row of type `ty` that has these `lanes`.
fn assemble(b: &mut Builder<'_>, operands: &mut [Rows], lanes: &[Lane], ty: Type) -> Result<Value> {
    // The rows that are needed, and where each starts when they stand in a line.
    let (mut sources, mut starts, mut total) = (Values::new(), BTreeMap::new(), 0_i64);
    let mut mask = Vec::with_capacity(lanes.len());
    for lane in lanes {
        let Some((operand, position)) = lane else {
            mask.push(POISON_INDEX);
            continue;
        };
        let rows = &mut operands[*operand];
        let (leading, last) = position.split_at(rows.leading.len());
        let start: i64 = *starts.entry((*operand, leading)).or_insert(total);
        if start == total {
            sources.push(rows.row(b, leading)?);
            total = total.saturating_add(*sizes(b, rows.row_type).first().unwrap_or(&1));
        }
        mask.push(start.saturating_add(*last.first().unwrap_or(&0)));
    }
    match *sources {
        [] => return value!(b, ub::Poison(ty)),
        [only] if only.ty(b) == ty && mask.iter().copied().eq(0..total) => return Ok(only),
        _ if ty.is_scalable(b) || sources.iter().any(|row| row.ty(b).is_scalable(b)) => {
            return Err("it moves elements within a scalable row".into());
        }
        _ => {}
    }
    let are_lines = sources.iter().map(|row| row.ty(b)).chain([ty]).all(|ty| sizes(b, ty).len() == 1);
    if are_lines && (sources.len() <= 2 || total <= 2 * mask.len() as i64) {
        while sources.len() > 2 {
            sources = sources.chunks(2).map(|pair| concatenate(b, pair)).collect::<Result<_>>()?;
        }
        return Ok(Shuffle::build(b, sources[0], sources[sources.len() - 1], &*mask)?.result(b));
    }
    let element_type = ty.element_or_self(b);
    let element = |lane: &Lane| match lane {
        Some((operand, position)) => operands[*operand].element(b, position),
        None => value!(b, ub::Poison(element_type)),
    };
    let elements: Values = lanes.iter().map(element).collect::<Result<_>>()?;
    if is_vector(b, ty) { value!(b, FromElements(ty, &elements)) } else { Ok(elements[0]) }
}

fn concatenate(b: &mut Builder<'_>, rows: &[Value]) -> Result<Value> {
    let &[first, second] = rows else { return Ok(rows[0]) };
    let mask: Vec<i64> = (0..rows.iter().map(|row| sizes(b, row.ty(b))[0]).sum()).collect();
    Ok(Shuffle::build(b, first, second, &*mask)?.result(b))
}

/// A `shape_cast` between scalable rows of different lengths, in parts that divide both.
pub(super) fn cast_scalable(b: &mut Builder<'_>, op: Op) -> Result<Vec<Rows>> {
    let (mut source, mut result) = (Rows::of(b, op.operand(b, 0))?, Rows::blank(b, op.result(b).ty(b))?);
    if !source.ty.is_scalable(b) || source.row_type == result.row_type {
        return Err("it changes the length of no scalable row".into());
    }
    let [from, to] = [source.row_type, result.row_type].map(|ty| sizes(b, ty)[0]);
    let (mut size, mut rest) = (from, to);
    while rest != 0 {
        (size, rest) = (rest, size % rest);
    }
    bounded(&[bounded(&source.leading)? as i64, from / size])?;
    let ty = vector::type_of(b, &[vector::Dimension { size, scalable: true }], source.ty.element_or_self(b));
    let parts = |rows: &Rows, length: i64| {
        rows.positions().flat_map(move |row| (0..length / size).map(move |part| (row.clone(), part * size)))
    };
    for ((row, start), (target, place)) in parts(&source, from).zip(parts(&result, to)) {
        let mut part = source.row(b, &row)?;
        if size != from {
            part = value!(b, ScalableExtract(ty, part, start))?;
        }
        if size != to {
            let so_far = result.row(b, &target)?;
            part = value!(b, ScalableInsert(part, so_far, place))?;
        }
        result.set_row(&target, part);
    }
    Ok(vec![result])
}

/// The rows that a position with computed indices may lead to.
struct Candidates {
    /// The indices of the leading dimensions.
    leading: MixedList,
    /// The index within the row, if there is one.
    lane: MixedList,
    /// Each value that the leading indices may have.
    prefixes: Vec<Position>,
}

impl Candidates {
    fn new(rows: &Rows, position: &[Mixed]) -> Result<Self> {
        let (leading, lane) = position.split_at(position.len().min(rows.leading.len()));
        if leading.iter().all(|index| index.as_constant().is_some()) {
            return Err("no row is picked by a computed index".into());
        }
        let pairs = || leading.iter().map(|index| index.as_constant());
        let choices: Position =
            pairs().zip(&rows.leading).map(|(known, &size)| known.map_or(size, |_| 1)).collect();
        // A poison index may stand for any.
        let prefix =
            |choice: Position| pairs().zip(choice).map(|(known, own)| known.unwrap_or(own).max(0)).collect();
        Ok(Self {
            leading: leading.into(),
            lane: lane.into(),
            prefixes: vector::positions(&choices).map(prefix).collect(),
        })
    }

    /// Builds whether the leading indices are `prefix`.
    fn is_at(&self, b: &mut Builder<'_>, prefix: &[i64]) -> Result<Value> {
        let mut all = None;
        for (index, &wanted) in self.leading.iter().zip(prefix) {
            if let Some(index) = index.as_value() {
                let is_equal =
                    value!(b, arith::CmpI(CmpIPredicate::Eq, index, arith::Constant::index(b, wanted)))?;
                all = both(b, all, is_equal)?;
            }
        }
        all.ok_or("no index is computed".into())
    }
}

pub(super) fn extract_anywhere(b: &mut Builder<'_>, op: Op) -> Result<Vec<Rows>> {
    let op = Extract::from_op_unchecked(op);
    let (mut source, ty) = (Rows::of(b, op.source(b))?, op.result(b).ty(b));
    let candidates = Candidates::new(&source, &op.position(b))?;
    let mut part = Rows::blank(b, vector::part_type(b, source.ty, candidates.leading.len()))?;
    for (number, prefix) in candidates.prefixes.iter().enumerate() {
        let is_here = (number > 0).then(|| candidates.is_at(b, prefix)).transpose()?;
        for rest in part.positions() {
            let mut row = source.row(b, &[&**prefix, &*rest].concat())?;
            if let Some(is_here) = is_here {
                let other = part.row(b, &rest)?;
                row = value!(b, arith::Select(is_here, row, other))?;
            }
            part.set_row(&rest, row);
        }
    }
    if part.ty == ty && candidates.lane.is_empty() {
        return Ok(vec![part]);
    }
    let (row, (statics, values)) = (part.join(b)?, unbraid_ir::mixed::split(&candidates.lane));
    let element = Extract::build(b, ty, row, &values, &*statics)?.result(b);
    Ok(vec![Rows::of(b, element)?])
}

pub(super) fn insert_anywhere(b: &mut Builder<'_>, op: Op) -> Result<Vec<Rows>> {
    let op = Insert::from_op_unchecked(op);
    let (mut part, mut dest) = (Rows::of(b, op.value(b))?, Rows::of(b, op.dest(b))?);
    let candidates = Candidates::new(&dest, &op.position(b))?;
    if part.leading[..] != dest.leading[candidates.leading.len()..]
        || candidates.lane.is_empty() && part.row_type != dest.row_type
    {
        return Err("its value does not have the shape of the part that it replaces".into());
    }
    for prefix in &candidates.prefixes {
        let is_here = candidates.is_at(b, prefix)?;
        for rest in part.positions() {
            let position = [&**prefix, &*rest].concat();
            let (mut new, old) = (part.row(b, &rest)?, dest.row(b, &position)?);
            if !candidates.lane.is_empty() {
                new = Insert::at(b, new, old, &candidates.lane)?.result(b);
            }
            dest.set_row(&position, value!(b, arith::Select(is_here, new, old))?);
        }
    }
    Ok(vec![dest])
}

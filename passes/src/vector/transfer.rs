//! Transfers to and from memrefs: a row at a time, and each row at once if its elements are neighbours in memory.

use unbraid_dialects::arith::{self, CmpIPredicate};
use unbraid_dialects::vector::{
    self, Broadcast, Extract, Insert, Load, MaskedLoad, MaskedStore, Store, Transfer, TransferRead,
    TransferWrite,
};
use unbraid_dialects::{memref, scf, ub};
use unbraid_ir::{
    AffineExpr, AffineMap, Build, Builder, Edit, Ir, Op, Result, Type, TypeKind, Value, Values, value,
};
use unbraid_patterns::Rewriter;

use super::mask::{first_lanes, require_unmasked};
use super::rows::{Rows, advanced, both, bounded, is_vector, length, several_rows, sizes};

/// The parts of `op`, if it moves whole elements of a memref.
fn transfer(ir: &Ir, op: Op) -> Result<Transfer> {
    require_unmasked(ir, op)?;
    let transfer = Transfer::of(ir, op).ok_or("it is no transfer")?;
    let TypeKind::MemRef { element, .. } = transfer.base.ty(ir).kind(ir) else {
        return Err("its base is a tensor, and nothing bufferizes".into());
    };
    let ty = transfer.vector.ty(ir);
    if element != ty && element != vector::part_type(ir, ty, transfer.axes.len()) {
        return Err("its vector is not made of the elements of its memref".into());
    }
    Ok(transfer)
}

fn has_vector_elements(ir: &Ir, transfer: &Transfer) -> bool {
    is_vector(ir, transfer.base.ty(ir).element_or_self(ir))
}

/// Whether `transfer` moves one row, whose elements are neighbours in memory.
fn is_contiguous(ir: &Ir, transfer: &Transfer) -> bool {
    let strides = memref::strides_and_offset(ir, transfer.base.ty(ir)).map(|(strides, _)| strides);
    let last = strides.filter(|strides| strides.last() == Some(&1)).map(|strides| strides.len() - 1);
    last.is_some() && transfer.axes == [last] && !has_vector_elements(ir, transfer)
}

fn size(b: &mut Builder<'_>, base: Value, axis: usize) -> Result<Value> {
    match base.ty(b).shape(b).unwrap_or_default()[axis] {
        Type::DYNAMIC => value!(b, memref::Dim(base, arith::Constant::index(b, axis as i64))),
        size => value!(b, arith::Constant::index(b, size)),
    }
}

/// Where a part of a transfer starts, and whether it is moved, if it may not be.
struct Place {
    indices: Values,
    condition: Option<Value>,
}

impl Place {
    fn at(b: &mut Builder<'_>, transfer: &Transfer, position: &[i64]) -> Result<Self> {
        let mut place = Self { indices: transfer.indices.clone(), condition: None };
        for (dimension, &distance) in position.iter().enumerate() {
            place.advance(b, transfer, dimension, |b, index| advanced(b, index, distance))?;
        }
        Ok(place)
    }

    /// Moves along a dimension of the vector.
    fn advance(
        &mut self,
        b: &mut Builder<'_>,
        transfer: &Transfer,
        dimension: usize,
        step: impl FnOnce(&mut Builder<'_>, Value) -> Result<Value>,
    ) -> Result {
        let Some(axis) = transfer.axes[dimension] else { return Ok(()) };
        self.indices[axis] = step(b, self.indices[axis])?;
        if !transfer.in_bounds[dimension] {
            let (index, limit) = (self.indices[axis], size(b, transfer.base, axis)?);
            let is_inside = value!(b, arith::CmpI(CmpIPredicate::Slt, index, limit))?;
            self.condition = both(b, self.condition, is_inside)?;
        }
        Ok(())
    }

    /// Builds `access` under the condition. It gives `fallback` if that is false, so a write has none.
    fn guard(
        self,
        b: &mut Builder<'_>,
        fallback: Option<Value>,
        access: impl FnOnce(&mut Builder<'_>, &[Value]) -> Result<Option<Value>>,
    ) -> Result<Option<Value>> {
        let Some(condition) = self.condition else { return access(b, &self.indices) };
        let then = scf::If::on(b, condition).then(|b| access(b, &self.indices).map(Values::from_iter));
        let op = match fallback {
            Some(fallback) => then.otherwise(|_| Ok(fallback))?,
            None => then.finish()?,
        };
        Ok(op.results(b).first().copied())
    }
}

/// Makes a transfer of several rows one for each.
pub(super) fn by_rows(b: &mut Builder<'_>, op: Op) -> Result<Vec<Rows>> {
    let (transfer, ty) = (transfer(b, op)?, several_rows(b, op)?);
    if has_vector_elements(b, &transfer) {
        return Err("the elements of its memref are vectors".into());
    }
    let mut rows =
        if transfer.padding.is_some() { Rows::blank(b, ty) } else { Rows::of(b, transfer.vector) }?;
    let (last, row_type, base) = (rows.leading.len(), rows.row_type, transfer.base);
    let axis = transfer.axes[last].map_or_else(|| AffineExpr::constant(0), AffineExpr::dimension);
    let (map, in_bounds) =
        (AffineMap::new(transfer.indices.len(), 0, [axis]), vec![transfer.in_bounds[last]]);

    let mut mask = transfer.mask.map(|mask| Rows::of(b, mask)).transpose()?;
    let mut mask_axes: Vec<usize> =
        (0..=last).filter(|&dimension| transfer.axes[dimension].is_some()).collect();
    mask_axes.sort_unstable_by_key(|&dimension| transfer.axes[dimension]);
    let mask_like = if transfer.axes[last].is_some() { row_type } else { Type::vector(b, &[1], Type::I1) };
    let may_pad = (0..last).any(|dimension| !transfer.in_bounds[dimension]);
    let padded = transfer
        .padding
        .filter(|_| may_pad)
        .map(|padding| value!(b, Broadcast(row_type, padding)))
        .transpose()?;

    for mut position in rows.positions() {
        let place = Place::at(b, &transfer, &position)?;
        position.push(0);
        let mask =
            mask.as_mut().map(|mask| mask.line(b, &mask_axes, (&position, last), mask_like)).transpose()?;
        let written = transfer.padding.is_none().then(|| rows.row(b, &position)).transpose()?;
        let read = place.guard(b, padded, |b, indices| match (transfer.padding, written) {
            (Some(padding), _) => Ok(Some(
                TransferRead::build(b, row_type, base, indices, &map, padding, mask, in_bounds.clone())?
                    .vector(b),
            )),
            (None, row) => {
                let row = row.ok_or("it neither reads nor writes")?;
                TransferWrite::build(b, None, row, base, indices, &map, mask, in_bounds.clone()).map(|_| None)
            }
        })?;
        read.into_iter().for_each(|row| rows.set_row(&position, row));
    }
    Ok(transfer.padding.map(|_| rows).into_iter().collect())
}

/// Replaces the transfer `op` with what `build` makes of it.
fn replace(
    rw: &mut Rewriter<'_>,
    op: Op,
    build: fn(&mut Builder<'_>, &Transfer) -> Result<Option<Value>>,
) -> Result {
    let (transfer, cursor) = (transfer(rw, op)?, *rw.cursor());
    let result = build(&mut Builder::with_cursor(rw.ir_mut(), cursor), &transfer)?;
    rw.replace_op(op, Values::from_iter(result))
}

/// Makes a contiguous transfer a load or a store, which is masked if it may leave elements out.
pub(super) fn as_one_access(rw: &mut Rewriter<'_>, op: Op) -> Result {
    replace(rw, op, |b, transfer| {
        if !is_contiguous(b, transfer) {
            return Err("it does not move one row of neighbours".into());
        }
        let Transfer { vector, base, ref indices, mut mask, padding, .. } = *transfer;
        let ty = vector.ty(b);
        if !transfer.in_bounds[0] {
            let (start, limit) = (indices[indices.len() - 1], size(b, base, indices.len() - 1)?);
            let (room, bits) = (value!(b, arith::SubI(limit, start))?, ty.with_element(b, Type::I1));
            let inside = first_lanes(b, bits, room)?;
            mask = both(b, mask, inside)?;
        }
        match (padding, mask) {
            (Some(_), None) => value!(b, Load(ty, base, indices)).map(Some),
            (Some(padding), Some(mask)) => {
                value!(b, MaskedLoad(base, indices, mask, Broadcast(ty, padding))).map(Some)
            }
            (None, None) => Store::build(b, vector, base, indices).map(|_| None),
            (None, Some(mask)) => MaskedStore::build(b, base, indices, mask, vector).map(|_| None),
        }
    })
}

/// Makes a transfer that is not contiguous a `memref.load` or a `memref.store` for each element of the memref.
pub(super) fn by_elements(rw: &mut Rewriter<'_>, op: Op) -> Result {
    replace(rw, op, |b, transfer| match *transfer.axes {
        _ if has_vector_elements(b, transfer) => by_parts(b, transfer),
        [] | [None] => one_element(b, transfer),
        [Some(_)] if !is_contiguous(b, transfer) => by_lanes(b, transfer),
        _ => Err("it has several rows, or one of neighbours".into()),
    })
}

/// Reads the element at `indices`, or writes `written` there.
fn access(
    b: &mut Builder<'_>,
    base: Value,
    indices: &[Value],
    written: Option<Value>,
) -> Result<Option<Value>> {
    match written {
        Some(element) => memref::Store::build(b, element, base, indices).map(|_| None),
        None => value!(b, memref::Load(base, indices)).map(Some),
    }
}

/// The part at `position` of what a write writes.
fn written<T: Into<unbraid_ir::mixed::Mixed> + Copy>(
    b: &mut Builder<'_>,
    transfer: &Transfer,
    position: &[T],
) -> Result<Option<Value>> {
    transfer.padding.is_none().then(|| Ok(Extract::at(b, transfer.vector, position)?.result(b))).transpose()
}

fn one_element(b: &mut Builder<'_>, transfer: &Transfer) -> Result<Option<Value>> {
    let condition = transfer.mask.map(|mask| Rows::of(b, mask)?.element(b, &[])).transpose()?;
    let (written, ty) = (written::<i64>(b, transfer, &[])?, transfer.vector.ty(b));
    let place = Place { indices: transfer.indices.clone(), condition };
    let read = place.guard(b, transfer.padding, |b, indices| access(b, transfer.base, indices, written))?;
    read.map(|element| value!(b, Broadcast(ty, element))).transpose()
}

fn by_parts(b: &mut Builder<'_>, transfer: &Transfer) -> Result<Option<Value>> {
    let (ty, depth) = (transfer.vector.ty(b), transfer.axes.len());
    if depth == 0 {
        return access(
            b,
            transfer.base,
            &transfer.indices,
            transfer.padding.is_none().then_some(transfer.vector),
        );
    }
    bounded(&Rows::blank(b, ty)?.leading)?;
    let mut whole = transfer.padding.map(|_| value!(b, ub::Poison(ty))).transpose()?;
    for position in vector::positions(&sizes(b, ty)[..depth]) {
        let (place, written) = (Place::at(b, transfer, &position)?, written(b, transfer, &position)?);
        let read =
            place.guard(b, transfer.padding, |b, indices| access(b, transfer.base, indices, written))?;
        if let Some((part, so_far)) = read.zip(whole) {
            whole = Some(Insert::at(b, part, so_far, &position)?.result(b));
        }
    }
    Ok(whole)
}

fn by_lanes(b: &mut Builder<'_>, transfer: &Transfer) -> Result<Option<Value>> {
    let ty = transfer.vector.ty(b);
    let (zero, one) = (arith::Constant::index(b, 0)?.result(b), arith::Constant::index(b, 1)?.result(b));
    let (count, padded) =
        (length(b, ty)?, transfer.padding.map(|padding| value!(b, Broadcast(ty, padding))).transpose()?);
    let each = scf::For::over(b, zero, count, one, padded.as_slice(), |b, lane, so_far| {
        let condition =
            transfer.mask.map(|mask| Extract::at(b, mask, &[lane]).map(|bit| bit.result(b))).transpose()?;
        let mut place = Place { indices: transfer.indices.clone(), condition };
        place.advance(b, transfer, 0, |b, index| value!(b, arith::AddI(index, lane)))?;
        let written = written(b, transfer, &[lane])?;
        let read =
            place.guard(b, transfer.padding, |b, indices| access(b, transfer.base, indices, written))?;
        read.into_iter()
            .map(|element| Ok(Insert::at(b, element, so_far[0], &[lane])?.result(b)))
            .collect::<Result<Values>>()
    })?;
    Ok(each.results(b).first().copied())
}

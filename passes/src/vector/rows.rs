//! A vector, seen as its rows: the vectors along its last dimension.

use std::collections::BTreeMap;

use unbraid_dialects::vector::{self, Broadcast, Extract, FromElements, Insert, MAX_ELEMENTS, Position};
use unbraid_dialects::{arith, ub};
use unbraid_ir::{Builder, Context, Ir, Op, Result, Type, TypeKind, Value, Values, value};

/// The sizes of a vector type. Any other type has none.
pub(crate) fn sizes(cx: &Context, ty: Type) -> &[i64] {
    if let TypeKind::Vector { shape, .. } = ty.kind(cx) { shape } else { &[] }
}

pub(crate) fn is_vector(cx: &Context, ty: Type) -> bool {
    matches!(ty.kind(cx), TypeKind::Vector { .. })
}

/// The product of `sizes`, if that many things can be made one by one.
pub(crate) fn bounded(sizes: &[i64]) -> Result<usize> {
    let product = sizes.iter().try_fold(1_usize, |count, &size| count.checked_mul(size as usize));
    product
        .filter(|&count| count <= MAX_ELEMENTS)
        .ok_or_else(|| format!("it has more parts than the limit of {MAX_ELEMENTS}").into())
}

/// The type of the first vector of several dimensions that `op` yields or takes.
pub(crate) fn several_rows(ir: &Ir, op: Op) -> Result<Type> {
    let mut types = op.result_types(ir).chain(op.operand_types(ir));
    types.find(|&ty| sizes(ir, ty).len() > 1).ok_or("it has no vector of several dimensions".into())
}

/// Builds the number of elements in a vector of the one-dimensional type `ty`.
pub(super) fn length(b: &mut Builder<'_>, ty: Type) -> Result<Value> {
    let stated = arith::Constant::index(b, *sizes(b, ty).last().unwrap_or(&1))?.result(b);
    if ty.is_scalable(b) { value!(b, arith::MulI(stated, vector::VScale())) } else { Ok(stated) }
}

/// Rows are extracted when they are first asked for, and only those that were set are inserted again. A scalar, or a
/// vector of rank 0 or 1, is its one row.
pub(crate) struct Rows {
    pub(crate) ty: Type,
    pub(crate) row_type: Type,
    /// All dimensions but the last.
    pub(crate) leading: Position,
    /// What holds the rows that were not set. Without it they are poison.
    whole: Option<Value>,
    extracted: BTreeMap<Position, Value>,
    set: BTreeMap<Position, Value>,
}

impl Rows {
    /// A vector whose rows are yet to be set.
    pub(crate) fn blank(cx: &Context, ty: Type) -> Result<Self> {
        let mut dimensions = vector::dimensions(cx, ty);
        dimensions.pop();
        if dimensions.iter().any(|dimension| dimension.scalable) {
            return Err(format!("the number of rows in `{}` is not known", ty.display(cx)).into());
        }
        let leading: Position = dimensions.iter().map(|dimension| dimension.size).collect();
        bounded(&leading)?;
        let row_type = if leading.is_empty() { ty } else { vector::part_type(cx, ty, leading.len()) };
        Ok(Self { ty, row_type, leading, whole: None, extracted: BTreeMap::new(), set: BTreeMap::new() })
    }

    pub(super) fn of(ir: &Ir, value: Value) -> Result<Self> {
        Ok(Self { whole: Some(value), ..Self::blank(ir, value.ty(ir))? })
    }

    pub(super) fn of_operands(ir: &Ir, op: Op) -> Result<Vec<Self>> {
        op.operands(ir).map(|operand| Self::of(ir, operand)).collect()
    }

    pub(super) fn for_results(ir: &Ir, op: Op) -> Result<Vec<Self>> {
        op.result_types(ir).map(|ty| Self::blank(ir, ty)).collect()
    }

    /// The position of each row.
    pub(crate) fn positions(&self) -> impl Iterator<Item = Position> + use<> {
        vector::positions(&self.leading)
    }

    /// The row that `position` starts with.
    pub(super) fn row(&mut self, b: &mut Builder<'_>, position: &[i64]) -> Result<Value> {
        let position = Position::from_slice(&position[..self.leading.len()]);
        if let Some(&known) = self.set.get(&position).or(self.extracted.get(&position)) {
            return Ok(known);
        }
        let row = match self.whole {
            Some(whole) if position.is_empty() => whole,
            Some(whole) => Extract::at(b, whole, &position)?.result(b),
            None => ub::Poison::build(b, self.row_type)?.result(b),
        };
        self.extracted.insert(position, row);
        Ok(row)
    }

    pub(crate) fn set_row(&mut self, position: &[i64], row: Value) {
        self.set.insert(position[..self.leading.len()].into(), row);
    }

    pub(super) fn element(&mut self, b: &mut Builder<'_>, position: &[i64]) -> Result<Value> {
        let row = self.row(b, position)?;
        if !is_vector(b, self.ty) {
            return Ok(row);
        }
        // The mask of a transfer that repeats one element has a dimension that no position names.
        let lane = sizes(b, self.row_type).first().map(|_| *position.get(self.leading.len()).unwrap_or(&0));
        Ok(Extract::at(b, row, lane.as_slice())?.result(b))
    }

    pub(super) fn set_element(&mut self, b: &mut Builder<'_>, position: &[i64], mut value: Value) -> Result {
        if is_vector(b, self.ty) {
            let row = self.row(b, position)?;
            value = Insert::at(b, value, row, &position[self.leading.len()..])?.result(b);
        }
        self.set_row(position, value);
        Ok(())
    }

    /// The elements that are met along the axis `along` of a space, from `point`, where the dimensions of this vector
    /// follow `axes`. They have the dimensions of the row type `like`.
    pub(super) fn line(
        &mut self,
        b: &mut Builder<'_>,
        axes: &[usize],
        (point, along): (&[i64], usize),
        like: Type,
    ) -> Result<Value> {
        let (mut position, ty) = (project(point, axes), like.with_element(b, self.ty.element_or_self(b)));
        match axes.iter().position(|&axis| axis == along) {
            None => {
                let element = self.element(b, &position)?;
                value!(b, Broadcast(ty, element))
            }
            Some(own) if own == self.leading.len() => self.row(b, &position),
            Some(own) => {
                let mut elements = Values::new();
                for index in 0..self.leading[own] {
                    position[own] = index;
                    elements.push(self.element(b, &position)?);
                }
                value!(b, FromElements(ty, &elements))
            }
        }
    }

    /// The vector as one value.
    pub(crate) fn join(mut self, b: &mut Builder<'_>) -> Result<Value> {
        if self.leading.is_empty() {
            return self.row(b, &[]);
        }
        let start = self.whole.map_or_else(|| value!(b, ub::Poison(self.ty)), Ok)?;
        self.set
            .iter()
            .try_fold(start, |whole, (position, &row)| Ok(Insert::at(b, row, whole, position)?.result(b)))
    }

    /// Every row, in order.
    pub(crate) fn split(mut self, b: &mut Builder<'_>) -> Result<Values> {
        self.positions().map(|position| self.row(b, &position)).collect()
    }
}

pub(super) fn project(point: &[i64], axes: &[usize]) -> Position {
    axes.iter().map(|&axis| point[axis]).collect()
}

/// Builds `lhs && rhs`, where `None` is true.
pub(super) fn both(b: &mut Builder<'_>, lhs: Option<Value>, rhs: Value) -> Result<Option<Value>> {
    lhs.map_or(Ok(rhs), |lhs| value!(b, arith::AndI(lhs, rhs))).map(Some)
}

/// Builds `index + distance`.
pub(super) fn advanced(b: &mut Builder<'_>, index: Value, distance: i64) -> Result<Value> {
    if distance == 0 { Ok(index) } else { value!(b, arith::AddI(index, arith::Constant::index(b, distance))) }
}

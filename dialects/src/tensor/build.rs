//! Builders that take mixed lists or closures and infer the result type, and accessors of those lists.

use unbraid_ir::mixed::{self, Mixed, MixedList, Statics};
use unbraid_ir::{BlockPoint, Build, InsertPoint, Ir, Op, Result, Type, Value, Values};

use super::types::with_shape;
use super::{
    CollapseShape, Concat, Dim, Empty, ExpandShape, ExtractSlice, Generate, InsertSlice, Pad,
    ParallelInsertSlice, Splat, Yield, shape_of,
};
use crate::arith;
use crate::checks::{counted, sizes_may_agree};
use crate::shapes::{self, Slice, SliceLike};

/// The sizes of the ranked `tensor`. A [`Dim`] is built for each that is dynamic and does not fold.
#[doc(alias = "getMixedSizes")]
pub fn sizes(b: &mut impl Build, tensor: Value) -> Result<MixedList> {
    let shape = Statics::from_slice(tensor.ty(b).shape(b).ok_or("only a ranked tensor has a list of sizes")?);
    let size = |(dimension, size)| match size {
        Type::DYNAMIC => Ok(Mixed::Value(Dim::of(b, tensor, dimension)?.or_fold(b))),
        _ => Ok(Mixed::Constant(size)),
    };
    shape.into_iter().enumerate().map(size).collect()
}

/// The tensor type of `sizes`, and the sizes that it leaves open.
fn sized(ir: &Ir, sizes: &[Mixed], element: Type) -> Result<(Type, Values)> {
    match sizes.iter().filter_map(|size| size.as_constant()).find(|&size| size < 0) {
        Some(size) => Err(format!("a tensor cannot have the size {size}").into()),
        None => {
            let (shape, values) = mixed::split(sizes);
            Ok((Type::tensor(ir, &shape, element), values))
        }
    }
}

/// Gives `op` a block that yields what `element` builds. If that fails, `op` is erased.
fn fill_body<B: Build>(b: &mut B, op: Op, element: impl FnOnce(&mut B, &[Value]) -> Result<Value>) -> Result {
    let (region, rank) = (op.region(b, 0), shape_of(b, op.result(b)).len());
    let block = b.create_block(BlockPoint::End(region), &vec![Type::INDEX; rank]);
    let indices: Values = block.arguments(b).collect();
    let built = b.at(InsertPoint::End(block), |b| element(b, &indices).and_then(|it| Yield::build(b, it)));
    built.map(drop).inspect_err(|_| b.erase_op(op))
}

impl Dim {
    /// Builds the size of `dimension`, and a constant for that.
    pub fn of(b: &mut impl Build, source: Value, dimension: usize) -> Result<Self> {
        let index = arith::Constant::of(b, dimension)?.result(b);
        Self::build(b, source, index)
    }
}

impl Empty {
    /// Builds a tensor of these sizes.
    pub fn of(b: &mut impl Build, sizes: &[Mixed], element: Type) -> Result<Self> {
        let (ty, values) = sized(b, sizes, element)?;
        Self::build(b, ty, &values)
    }
}

impl Splat {
    /// Builds a tensor of these sizes.
    pub fn of(b: &mut impl Build, sizes: &[Mixed], input: Value) -> Result<Self> {
        let (ty, values) = sized(b, sizes, input.ty(b))?;
        Self::build(b, ty, input, &values)
    }
}

impl Generate {
    /// Builds a tensor of these sizes. `body` builds an element from its indices.
    pub fn with<B: Build>(
        b: &mut B,
        sizes: &[Mixed],
        element: Type,
        body: impl FnOnce(&mut B, &[Value]) -> Result<Value>,
    ) -> Result<Self> {
        let (ty, values) = sized(b, sizes, element)?;
        let op = Self::build(b, ty, &values)?;
        fill_body(b, *op, body).map(|()| op)
    }
}

impl ExtractSlice {
    /// Builds the slice, with no dimension dropped.
    pub fn of(b: &mut impl Build, source: Value, slice: &Slice) -> Result<Self> {
        let shape = sized(b, &slice.sizes, Type::INDEX).map(|_| slice.shape())?;
        let ty = with_shape(b, source.ty(b), &shape);
        Self::reduced(b, ty, source, slice)
    }

    /// Builds the slice with the type `ty`, which may drop sizes of 1.
    pub fn reduced(b: &mut impl Build, ty: Type, source: Value, slice: &Slice) -> Result<Self> {
        let [offsets, sizes, strides] = slice.lists().map(mixed::split);
        Self::build(b, ty, source, &offsets.1, &sizes.1, &strides.1, &offsets.0, &sizes.0, &strides.0)
    }

    /// The part of the source that it takes.
    pub fn slice(self, ir: &Ir) -> Slice {
        SliceLike::new(1).get(ir, *self)
    }
}

macro_rules! insertions {
    ($($op:ident)*) => {$(
        impl $op {
            /// Builds the insertion of `source` as `slice` of `dest`.
            pub fn of(b: &mut impl Build, source: Value, dest: Value, slice: &Slice) -> Result<Self> {
                let [offsets, sizes, strides] = slice.lists().map(mixed::split);
                Self::build(b, source, dest, &offsets.1, &sizes.1, &strides.1, &offsets.0, &sizes.0, &strides.0)
            }

            /// The part of the destination that it replaces.
            pub fn slice(self, ir: &Ir) -> Slice {
                SliceLike::new(2).get(ir, *self)
            }
        }
    )*};
}

insertions!(InsertSlice ParallelInsertSlice);

impl CollapseShape {
    /// Builds the reshape that merges each of `groups`.
    pub fn of(b: &mut impl Build, source: Value, groups: &[Vec<usize>]) -> Result<Self> {
        let shape = shapes::collapsed_shape(shape_of(b, source), groups);
        let shape = shape.ok_or("a group names a dimension that the tensor lacks, or is too large")?;
        let ty = Type::tensor(b, &shape, source.ty(b).element_or_self(b));
        let groups = shapes::reassociation_attr(b, groups);
        Self::build(b, ty, source, groups)
    }
}

impl ExpandShape {
    /// Builds the reshape to `sizes`, where each dimension of `source` becomes one of `groups`.
    pub fn of(b: &mut impl Build, source: Value, groups: &[Vec<usize>], sizes: &[Mixed]) -> Result<Self> {
        let (ty, values) = sized(b, sizes, source.ty(b).element_or_self(b))?;
        let groups = shapes::reassociation_attr(b, groups);
        Self::build(b, ty, source, groups, &values, &mixed::split(sizes).0)
    }

    /// The sizes of the result.
    pub fn mixed_output_shape(self, ir: &Ir) -> MixedList {
        mixed::join(self.static_output_shape(ir), self.output_shape(ir))
    }
}

impl Concat {
    /// Builds the concatenation, with as static a type as the inputs allow.
    pub fn of(b: &mut impl Build, dim: i64, inputs: &[Value]) -> Result<Self> {
        let shape = concatenated_shape(b, dim, inputs)?;
        let ty = Type::tensor(b, &shape, inputs[0].ty(b).element_or_self(b));
        Self::build(b, ty, dim, inputs)
    }
}

pub(super) fn concatenated_shape(ir: &Ir, dim: i64, inputs: &[Value]) -> Result<Statics> {
    let (&first, rest) = inputs.split_first().ok_or("needs an input")?;
    let mut shape = Statics::from_slice(shape_of(ir, first));
    let along = usize::try_from(dim).ok().filter(|&along| along < shape.len());
    let along = along.ok_or_else(|| format!("needs a dimension below {}, not {dim}", shape.len()))?;
    for next in rest.iter().map(|&input| shape_of(ir, input)) {
        if next.len() != shape.len() {
            return Err("needs inputs of one rank".into());
        }
        for (dimension, (size, &next)) in shape.iter_mut().zip(next).enumerate() {
            *size = match dimension == along {
                true => sum([*size, next])?,
                false if sizes_may_agree(*size, next) => next.max(*size),
                false => {
                    return Err(format!("has the sizes {size} and {next} along dimension {dimension}").into());
                }
            };
        }
    }
    Ok(shape)
}

/// The sum of sizes, which is dynamic if one of them is.
fn sum<const N: usize>(sizes: [i64; N]) -> Result<i64> {
    if sizes.contains(&Type::DYNAMIC) {
        return Ok(Type::DYNAMIC);
    }
    let total = i64::try_from(sizes.into_iter().map(i128::from).sum::<i128>());
    total
        .ok()
        .filter(|&total| total >= 0)
        .ok_or_else(|| "would have a size that is negative or too large".into())
}

impl Pad {
    /// Builds the padded tensor. `body` builds a new element from its indices.
    pub fn with<B: Build>(
        b: &mut B,
        source: Value,
        low: &[Mixed],
        high: &[Mixed],
        body: impl FnOnce(&mut B, &[Value]) -> Result<Value>,
    ) -> Result<Self> {
        let [low, high] = [low, high].map(mixed::split);
        let shape = padded_shape(shape_of(b, source), &low.0, &high.0)?;
        let ty = Type::tensor(b, &shape, source.ty(b).element_or_self(b));
        let op = Self::build(b, ty, source, &low.1, &high.1, &low.0, &high.0)?;
        fill_body(b, *op, body).map(|()| op)
    }

    /// How many elements come before the source, along each dimension.
    pub fn mixed_low(self, ir: &Ir) -> MixedList {
        mixed::join(self.static_low(ir), self.low(ir))
    }

    /// How many elements come after the source, along each dimension.
    pub fn mixed_high(self, ir: &Ir) -> MixedList {
        mixed::join(self.static_high(ir), self.high(ir))
    }
}

pub(super) fn padded_shape(shape: &[i64], low: &[i64], high: &[i64]) -> Result<Statics> {
    if low.len() != shape.len() || high.len() != shape.len() {
        return Err(format!("needs {} on each side", counted(shape.len(), "padding")).into());
    }
    shape.iter().zip(low).zip(high).map(|((&size, &low), &high)| sum([size, low, high])).collect()
}

//! The offset, sizes and strides of each kind of view, from those of its source. The arithmetic is left open, so
//! that `arith` and the LLVM dialect get the same answers.

use unbraid_dialects::memref::{CollapseShape, ExpandShape, ReinterpretCast, SubView, Transpose};
use unbraid_ir::mixed::{self, Mixed, MixedList};
use unbraid_ir::{Build, Context, Op, Result, Type, Value};

/// Builds ops on indices. It is not asked for what constants decide.
pub(crate) trait Arithmetic: Build + Sized {
    fn add(&mut self, a: Mixed, b: Mixed) -> Result<Value>;
    fn multiply(&mut self, a: Mixed, b: Mixed) -> Result<Value>;
    /// `then` if `size` is 1, and else `otherwise`.
    fn if_one(&mut self, size: Value, then: Mixed, otherwise: Mixed) -> Result<Value>;

    fn plus(&mut self, a: Mixed, b: Mixed) -> Result<Mixed> {
        match (a, b, known(a, b, i64::checked_add)) {
            (Mixed::Constant(0), sum, _) | (sum, Mixed::Constant(0), _) | (_, _, Some(sum)) => Ok(sum),
            _ => self.add(a, b).map(Mixed::Value),
        }
    }

    fn times(&mut self, a: Mixed, b: Mixed) -> Result<Mixed> {
        match (a, b, known(a, b, i64::checked_mul)) {
            (Mixed::Constant(0), ..) | (_, Mixed::Constant(0), _) => Ok(0.into()),
            (Mixed::Constant(1), all, _) | (all, Mixed::Constant(1), _) | (_, _, Some(all)) => Ok(all),
            _ => self.multiply(a, b).map(Mixed::Value),
        }
    }
}

fn known(a: Mixed, b: Mixed, operator: fn(i64, i64) -> Option<i64>) -> Option<Mixed> {
    operator(a.as_constant()?, b.as_constant()?)
        .filter(|&number| number != Type::DYNAMIC)
        .map(Mixed::Constant)
}

/// Where the elements of a memref are, counted in elements from its aligned pointer.
#[derive(Clone)]
pub(crate) struct Strided {
    pub(crate) offset: Mixed,
    pub(crate) sizes: MixedList,
    pub(crate) strides: MixedList,
}

impl Strided {
    /// From the offset, the sizes and the strides in a row.
    pub(crate) fn from_row(row: impl IntoIterator<Item = impl Into<Mixed>>) -> Self {
        let mut row = row.into_iter().map(Into::into);
        let (offset, mut sizes) = (row.next().unwrap_or(0.into()), row.collect::<MixedList>());
        Self { offset, strides: sizes.drain(sizes.len() / 2..).collect(), sizes }
    }

    pub(crate) fn row(&self) -> impl Iterator<Item = Mixed> {
        [self.offset].into_iter().chain(self.sizes.iter().chain(&self.strides).copied())
    }

    pub(crate) fn row_major(b: &mut impl Arithmetic, sizes: MixedList) -> Result<Self> {
        Ok(Self { offset: 0.into(), strides: split_stride(b, 1.into(), &sizes)?, sizes })
    }

    /// The same, with each number that the memref type `ty` states.
    pub(crate) fn as_stated(&self, cx: &Context, ty: Type) -> Self {
        let Some((shape, (strides, offset))) = ty.shape(cx).zip(ty.strides_and_offset(cx)) else {
            return self.clone();
        };
        let stated = [offset].into_iter().chain(shape.iter().copied()).chain(strides);
        let pick = |(own, stated)| if stated == Type::DYNAMIC { own } else { Mixed::Constant(stated) };
        Self::from_row(self.row().zip(stated).map(pick))
    }

    /// That of `view`, whose source this is of. `indices` stand for its other operands.
    pub(crate) fn through(&self, b: &mut impl Arithmetic, view: Op, indices: &[Value]) -> Result<Self> {
        let source = self.as_stated(b, view.operand(b, 0).ty(b));
        let result = if let Some(view) = view.cast::<SubView>(b) {
            source.slice(b, view, indices)?
        } else if let Some(view) = view.cast::<ExpandShape>(b) {
            source.expand(b, view, indices)?
        } else if let Some(view) = view.cast::<CollapseShape>(b) {
            source.collapse(b, view)?
        } else {
            let order = view.cast::<Transpose>(b).and_then(|view| view.permutation(b).result_dimensions());
            source.select(order.ok_or("it is not a strided view")?)
        };
        Ok(result.as_stated(b, view.result(b).ty(b)))
    }

    /// That of `view`, where `indices` stand for the operands after its source.
    pub(crate) fn given(b: &impl Arithmetic, view: ReinterpretCast, indices: &[Value]) -> Self {
        let statics = [view.static_offsets(b), view.static_sizes(b), view.static_strides(b)].concat();
        Self::from_row(mixed::join(&statics, indices.iter().copied()))
    }

    fn select(&self, dimensions: impl IntoIterator<Item = usize>) -> Self {
        let (sizes, strides) = dimensions.into_iter().map(|at| (self.sizes[at], self.strides[at])).unzip();
        Self { offset: self.offset, sizes, strides }
    }

    fn slice(mut self, b: &mut impl Arithmetic, view: SubView, indices: &[Value]) -> Result<Self> {
        let (dropped, mut indices) = (view.dropped_dimensions(b), indices.iter().copied());
        let [offsets, sizes, steps] = [view.static_offsets(b), view.static_sizes(b), view.static_strides(b)]
            .map(|statics| mixed::join(statics, &mut indices));
        for (dimension, stride) in self.strides.iter_mut().enumerate() {
            let skipped = b.times(offsets[dimension], *stride)?;
            self.offset = b.plus(self.offset, skipped)?;
            if dropped.get(dimension) == Some(&false) {
                *stride = b.times(steps[dimension], *stride)?;
            }
        }
        Ok(Self { sizes, ..self }.select((0..dropped.len()).filter(|&dimension| !dropped[dimension])))
    }

    fn expand(self, b: &mut impl Arithmetic, view: ExpandShape, indices: &[Value]) -> Result<Self> {
        let given = mixed::join(view.static_output_shape(b), indices.iter().copied());
        let stated = view.result(b).ty(b).shape(b).unwrap_or_default();
        let pick = |(own, &stated)| if stated == Type::DYNAMIC { own } else { Mixed::Constant(stated) };
        let (sizes, mut strides): (MixedList, _) =
            (given.into_iter().zip(stated).map(pick).collect(), MixedList::new());
        for (group, stride) in view.groups(b).iter().zip(self.strides) {
            strides.extend(split_stride(b, stride, &sizes[strides.len()..][..group.len()])?);
        }
        strides.resize(sizes.len(), 1.into());
        Ok(Self { offset: self.offset, sizes, strides })
    }

    fn collapse(self, b: &mut impl Arithmetic, view: CollapseShape) -> Result<Self> {
        let (ty, mut merged) = (view.result(b).ty(b), self.select([]));
        let stated = ty.strides_and_offset(b).ok_or("its result is not strided")?.0;
        for (group, stated) in view.groups(b).into_iter().zip(stated) {
            let (mut size, mut stride) = (self.sizes[group[0]], self.strides[group[0]]);
            for &inner in &group[1..] {
                size = b.times(size, self.sizes[inner])?;
                // The stride of a dimension of size 1 means nothing.
                stride = match self.sizes[inner] {
                    _ if ty.layout(b).is_none() || stated != Type::DYNAMIC => self.strides[inner],
                    Mixed::Constant(1) => stride,
                    Mixed::Constant(_) => self.strides[inner],
                    Mixed::Value(size) => b.if_one(size, stride, self.strides[inner])?.into(),
                };
            }
            merged.sizes.push(size);
            merged.strides.push(stride);
        }
        Ok(merged)
    }
}

/// The strides of dimensions of `sizes` that follow each other with no gaps, the last of which has `stride`.
fn split_stride(b: &mut impl Arithmetic, stride: Mixed, sizes: &[Mixed]) -> Result<MixedList> {
    let mut strides = MixedList::from_elem(stride, sizes.len());
    for inner in (1..sizes.len()).rev() {
        strides[inner - 1] = b.times(strides[inner], sizes[inner])?;
    }
    Ok(strides)
}

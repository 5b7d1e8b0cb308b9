//! Builders that work out the type of a view, and accessors for what ops store in parts.

use unbraid_ir::mixed::{self, Mixed};
use unbraid_ir::{
    AffineMap, Attr, Build, Context, Int, Ir, Op, Replacement, Result, Type, TypeConstraint, Value, Values,
};

use super::layout::{self, Geometry};
use super::{
    AllocaScope, AllocaScopeReturn, AtomicRMWKind, AtomicYield, CollapseShape, Dim, DmaStart, ExpandShape,
    ExtractStridedMetadata, GenericAtomicRMW, ReinterpretCast, SubView, Transpose, verify_views,
};
use crate::arith::{self, Constant};
use crate::scf::build::{fill, types_of};
use crate::shapes::{Reassociation, Slice, reassociation, reassociation_attr};

/// The size of a dimension of `memref`: a constant if its type tells, and otherwise a folded [`Dim`].
#[doc(alias = "getMixedSize")]
pub fn size(b: &mut impl Build, memref: Value, dimension: usize) -> Result<Mixed> {
    match memref.ty(b).shape(b).map(|shape| shape.get(dimension).copied()) {
        Some(None) => Err(format!("`{}` has no dimension {dimension}", memref.ty(b).display(b)).into()),
        Some(Some(size)) if size != Type::DYNAMIC => Ok(Mixed::Constant(size)),
        _ => {
            let index = Constant::index(b, dimension as i64)?.result(b);
            Ok(Mixed::Value(Dim::build(b, memref, index)?.or_fold(b)))
        }
    }
}

/// Builds a view, and leaves nothing behind unless it passes `check`.
fn checked<B: Build, T: Copy>(
    b: &mut B,
    check: fn(&Ir, T) -> Result,
    build: impl FnOnce(&mut B) -> Result<T>,
) -> Result<T> {
    let location = b.cursor().location;
    let view = b.transaction(|b| build(b).and_then(|view| check(b, view).map(|()| view)));
    view.map_err(|error| if error.position().is_some() { error } else { error.at(b, location) })
}

impl SubView {
    /// Builds a view of `slice` of `source`, with all its dimensions.
    pub fn of(b: &mut impl Build, source: Value, slice: &Slice) -> Result<Self> {
        Self::reduced(b, source, slice, &[])
    }

    /// As [`of`](Self::of), without the dimensions at `dropped`, whose sizes must be 1.
    pub fn reduced(b: &mut impl Build, source: Value, slice: &Slice, dropped: &[usize]) -> Result<Self> {
        checked(b, verify_views::subview, |b| {
            let full = Geometry::of(b, source.ty(b))?.sliced(slice);
            let kept = (0..full.shape.len().min(full.strides.len())).filter(|at| !dropped.contains(at));
            let ty = full.select(kept).ty(b, source.ty(b));
            let [offsets, sizes, strides] = slice.lists().map(mixed::split);
            Self::build(b, ty, source, &offsets.1, &sizes.1, &strides.1, &offsets.0, &sizes.0, &strides.0)
        })
    }

    /// The slice that it takes.
    pub fn slice(self, ir: &Ir) -> Slice {
        Slice::of(ir, self).unwrap_or_default()
    }

    /// For each dimension of the source, whether the result lacks it. It is empty for an op that does not verify.
    #[doc(alias = "getDroppedDims")]
    pub fn dropped_dimensions(self, ir: &Ir) -> Vec<bool> {
        let [from, to] = [self.source(ir), self.result(ir)].map(|value| Geometry::of(ir, value.ty(ir)).ok());
        from.zip(to).and_then(|(from, to)| from.sliced(&self.slice(ir)).dropped_in(&to)).unwrap_or_default()
    }
}

impl ReinterpretCast {
    /// Builds a view of the allocation of `source`. The slice has one offset. Without a type, the view gets
    /// the one that holds all the constants of the slice.
    pub fn of(b: &mut impl Build, ty: Option<Type>, source: Value, slice: &Slice) -> Result<Self> {
        checked(b, verify_views::reinterpret_cast, |b| {
            if slice.sizes.len() != slice.strides.len() {
                return Err("`memref.reinterpret_cast` needs a stride for each size".into());
            }
            let ty = ty.unwrap_or_else(|| Geometry::given(slice).ty(b, source.ty(b)));
            let [offsets, sizes, strides] = slice.lists().map(mixed::split);
            Self::build(b, ty, source, &offsets.1, &sizes.1, &strides.1, &offsets.0, &sizes.0, &strides.0)
        })
    }

    /// Its one offset, its sizes and its strides.
    pub fn slice(self, ir: &Ir) -> Slice {
        Slice::of(ir, self).unwrap_or_default()
    }
}

impl ExpandShape {
    /// Builds a view of `source` with the sizes `shape`, whose dimensions `groups` list.
    pub fn of(b: &mut impl Build, source: Value, groups: &[Vec<usize>], shape: &[Mixed]) -> Result<Self> {
        checked(b, verify_views::expand_shape, |b| {
            if groups.iter().flatten().any(|&dimension| dimension >= shape.len()) {
                return Err("`memref.expand_shape` needs a size for each dimension of its groups".into());
            }
            let ((statics, values), attr) = (mixed::split(shape), reassociation_attr(b, groups));
            let ty = layout::expanded(b, source.ty(b), groups, &statics)?;
            Self::build(b, ty, source, attr, &values, &statics)
        })
    }

    /// For each dimension of the source, those of the result that it becomes.
    pub fn groups(self, ir: &Ir) -> Reassociation {
        reassociation(ir, self.reassociation(ir)).unwrap_or_default()
    }
}

impl CollapseShape {
    /// Builds a view of `source` with a dimension for each of `groups`.
    pub fn of(b: &mut impl Build, source: Value, groups: &[Vec<usize>]) -> Result<Self> {
        checked(b, verify_views::collapse_shape, |b| {
            let (ty, attr) = (layout::collapsed(b, source.ty(b), groups)?, reassociation_attr(b, groups));
            Self::build(b, ty, source, attr)
        })
    }

    /// For each dimension of the result, those of the source that it merges.
    pub fn groups(self, ir: &Ir) -> Reassociation {
        reassociation(ir, self.reassociation(ir)).unwrap_or_default()
    }
}

impl Transpose {
    /// Builds a view whose dimension `i` is dimension `order[i]` of `source`.
    pub fn of(b: &mut impl Build, source: Value, order: &[usize]) -> Result<Self> {
        checked(b, verify_views::transpose, |b| {
            let from = Geometry::of(b, source.ty(b))?;
            if order.iter().any(|&dimension| dimension >= from.shape.len()) {
                return Err("`memref.transpose` names a dimension that its source lacks".into());
            }
            let ty = from.select(order.iter().copied()).ty(b, source.ty(b));
            Self::build(b, ty, source, &AffineMap::from_dimensions(from.shape.len(), order.iter().copied()))
        })
    }
}

impl ExtractStridedMetadata {
    /// The size of each dimension.
    pub fn sizes(self, ir: &Ir) -> Values {
        self.results(ir).skip(2).take(self.result_count(ir) / 2 - 1).collect()
    }

    /// The stride of each dimension.
    pub fn strides(self, ir: &Ir) -> Values {
        self.results(ir).skip(self.result_count(ir) / 2 + 1).collect()
    }
}

impl AllocaScope {
    /// Builds a scope whose results are the values that `body` returns. If that fails, nothing is left behind.
    pub fn with<B: Build, R: Replacement>(b: &mut B, body: impl FnOnce(&mut B) -> Result<R>) -> Result<Self> {
        b.transaction(|b| {
            let op = Self::build(b, &[])?;
            let values = fill(b, op.region(b), &[], |b, _| body(b), AllocaScopeReturn::build)?;
            let types = types_of(b, &values);
            b.add_results(op, &types);
            Ok(op)
        })
    }
}

impl GenericAtomicRMW {
    /// Builds the op with `update`, which gets the element and returns the new one.
    pub fn with<B: Build>(
        b: &mut B,
        memref: Value,
        indices: &[Value],
        update: impl FnOnce(&mut B, Value) -> Result<Value>,
    ) -> Result<Self> {
        b.transaction(|b| {
            let op = Self::build(b, memref, indices)?;
            let (region, ty) = (op.body(b), op.result(b).ty(b));
            fill(b, region, &[ty], |b, old| update(b, old[0]), |b, new| AtomicYield::build(b, new[0]))?;
            Ok(op)
        })
    }
}

impl AtomicRMWKind {
    pub(crate) fn is_for_floats(self) -> bool {
        use AtomicRMWKind::{AddF, MaxNumF, MaximumF, MinNumF, MinimumF, MulF};
        matches!(self, AddF | MulF | MaximumF | MinimumF | MaxNumF | MinNumF)
    }

    /// The number of type `ty` that changes nothing when it is combined in this way, if there is one.
    #[doc(alias = "getIdentityValueAttr")]
    pub fn identity(self, cx: &Context, ty: Type) -> Option<Attr> {
        let float = |value| ty.as_float(cx).map(|_| Attr::float(cx, ty, value));
        let half = || Some(Int::ONE << ty.integer_width(cx)?.checked_sub(1)?);
        let number: Int = match self {
            Self::Assign => return None,
            Self::AddF => return float(0.0),
            Self::MulF => return float(1.0),
            Self::MaximumF => return float(f64::NEG_INFINITY),
            Self::MinimumF => return float(f64::INFINITY),
            Self::MaxNumF | Self::MinNumF => return float(f64::NAN),
            Self::AddI | Self::OrI | Self::XOrI | Self::MaxU => Int::ZERO,
            Self::MulI => Int::ONE,
            Self::AndI | Self::MinU => -Int::ONE,
            Self::MaxS => -half()?,
            Self::MinS => half()? - Int::ONE,
        };
        ty.integer_width(cx).map(|_| Attr::integer(cx, ty, number))
    }

    /// Builds the `arith` op that combines `old` and `new` in this way.
    #[doc(alias = "getReductionOp")]
    pub fn combine(self, b: &mut impl Build, old: Value, new: Value) -> Result<Value> {
        macro_rules! by {
            ($($kind:ident $op:ident)*) => {
                match self {
                    Self::Assign => return Ok(new),
                    $(Self::$kind => *arith::$op::build(b, old, new)?,)*
                }
            };
        }
        let op: Op = by! {
            AddF AddF  AddI AddI  AndI AndI  MaximumF MaximumF  MaxNumF MaxNumF  MaxS MaxSI  MaxU MaxUI
            MinimumF MinimumF  MinNumF MinNumF  MinS MinSI  MinU MinUI  MulF MulF  MulI MulI  OrI OrI  XOrI XOrI
        };
        Ok(op.result(b))
    }
}

/// The operands of an op that starts a copy, such as [`DmaStart`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Transfer {
    /// The memref that is read, and the operands that say where.
    pub source: (Value, Values),
    /// The memref that is written, and the operands that say where.
    pub target: (Value, Values),
    /// The memref with the element to wait for, and the operands that say which.
    pub tag: (Value, Values),
    /// The number of elements.
    pub count: Value,
    /// The distance between runs of elements and the length of each, unless there is one run.
    pub stride: Option<[Value; 2]>,
}

impl Transfer {
    /// Reads the operands of `op`, where `indices` tells how many follow the memref with a number and a rank.
    /// The count comes before the tag if `count_first`.
    pub(crate) fn read(
        ir: &Ir,
        op: Op,
        count_first: bool,
        indices: impl Fn(usize, usize) -> usize,
    ) -> Option<Self> {
        let mut rest = op.operands(ir);
        let place = |rest: &mut dyn Iterator<Item = Value>, number| {
            let memref = rest.next().filter(|memref| super::Ranked::accepts(ir, memref.ty(ir)))?;
            let count = indices(number, memref.ty(ir).rank(ir)?);
            Some((memref, (0..count).map(|_| rest.next()).collect::<Option<Values>>()?))
        };
        let (source, target) = (place(&mut rest, 0)?, place(&mut rest, 1)?);
        let early = if count_first { rest.next() } else { None };
        let (tag, count) = (place(&mut rest, 2)?, early.or_else(|| rest.next())?);
        let stride = match rest.collect::<Values>()[..] {
            [] => None,
            [stride, run] => Some([stride, run]),
            _ => return None,
        };
        Some(Self { source, target, tag, count, stride })
    }
}

impl DmaStart {
    /// Its operands by name, unless they do not fit. In order, they are the source and its indices, the target
    /// and its indices, the count, the tag and its indices, and the two of a stride.
    pub fn transfer(self, ir: &Ir) -> Option<Transfer> {
        Transfer::read(ir, *self, true, |_, rank| rank)
    }
}

//! Slices: an offset, a size and a stride for each dimension of a tensor or memref.

use unbraid_ir::mixed::{self, Mixed, MixedList, Statics};
use unbraid_ir::{Attr, Edit, Ir, Op, Result, Type};

use super::spell;
use crate::checks::counted;

const PROPERTIES: [&str; 3] = ["static_offsets", "static_sizes", "static_strides"];

/// The op names a [`Slice`], in three variadic operands and the properties `static_offsets`, `static_sizes`
/// and `static_strides`.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "OffsetSizeAndStrideOpInterface")]
pub struct SliceLike {
    first_group: usize,
}

impl SliceLike {
    /// An op whose offsets are its declared operand number `first_group`, with the sizes and strides next.
    pub const fn new(first_group: usize) -> Self {
        Self { first_group }
    }

    fn statics(ir: &Ir, op: Op, list: usize) -> &[i64] {
        op.property(ir, PROPERTIES[list]).and_then(|attr| attr.as_dense_array(ir)).unwrap_or_default()
    }

    /// The slice that `op` names.
    pub fn get(self, ir: &Ir, op: Op) -> Slice {
        let [offsets, sizes, strides] = [0, 1, 2].map(|list| {
            let values = op.operand_range(ir, self.first_group + list).map(|index| op.operand(ir, index));
            mixed::join(Self::statics(ir, op, list), values)
        });
        Slice { offsets, sizes, strides }
    }

    /// Makes `op` name `slice`. Its types stay as they are.
    pub fn set(self, editor: &mut impl Edit, op: Op, slice: &Slice) -> Result {
        let ir = editor.ir_mut();
        for (list, items) in slice.lists().into_iter().enumerate() {
            let (statics, values) = mixed::split(items);
            ir.set_operand_group(op, self.first_group + list, 0, &values);
            ir.set_property(op, PROPERTIES[list], Attr::dense_array(ir, Type::I64, &statics))?;
        }
        Ok(())
    }
}

/// Along each dimension, `size` elements that are `stride` apart, from `offset` on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Slice {
    /// Where it starts.
    pub offsets: MixedList,
    /// How many elements it takes.
    pub sizes: MixedList,
    /// How far apart they are.
    pub strides: MixedList,
}

impl Slice {
    /// The slice of these lists, which have an item for each dimension.
    pub fn new(offsets: &[Mixed], sizes: &[Mixed], strides: &[Mixed]) -> Self {
        Self { offsets: offsets.into(), sizes: sizes.into(), strides: strides.into() }
    }

    /// The slice that `op` names, if it is [`SliceLike`].
    pub fn of(ir: &Ir, op: impl Into<Op>) -> Option<Self> {
        let op = op.into();
        Some(op.interface::<SliceLike>(ir)?.get(ir, op))
    }

    /// The offsets, the sizes and the strides.
    pub fn lists(&self) -> [&[Mixed]; 3] {
        [&self.offsets, &self.sizes, &self.strides]
    }

    /// The same slice, with a constant for each value that is known, but for a negative offset or size.
    #[must_use]
    pub fn folded(&self, ir: &Ir) -> Self {
        let fold = |list: &[Mixed], least: i64| {
            let known = |item: Mixed| item.known(ir).filter(|&number| number >= least);
            list.iter().map(|&item| known(item).map_or(item, Mixed::Constant)).collect()
        };
        let strides = fold(&self.strides, Type::DYNAMIC + 1);
        Self { offsets: fold(&self.offsets, 0), sizes: fold(&self.sizes, 0), strides }
    }

    /// Its shape, with no dimension dropped.
    pub fn shape(&self) -> Statics {
        self.sizes.iter().map(|size| size.or_dynamic()).collect()
    }

    /// Whether it is known to take all of the static `shape`, in order.
    pub fn is_whole(&self, ir: &Ir, shape: &[i64]) -> bool {
        let all = |list: &[Mixed], number| list.iter().all(|item| item.known(ir) == Some(number));
        all(&self.offsets, 0)
            && all(&self.strides, 1)
            && !shape.contains(&Type::DYNAMIC)
            && self.sizes.iter().map(|size| size.known(ir)).eq(shape.iter().map(|&size| Some(size)))
    }

    /// Checks that it lies within `shape`, as far as its constants tell.
    #[doc(alias = "verifyInBoundsSlice")]
    pub fn check_bounds(&self, shape: &[i64]) -> Result {
        let items = self.offsets.iter().zip(&self.sizes).zip(&self.strides);
        for (dimension, (&extent, ((offset, size), stride))) in shape.iter().zip(items).enumerate() {
            let Some(first) = offset.as_constant().filter(|_| extent != Type::DYNAMIC) else { continue };
            let steps = size.as_constant().zip(stride.as_constant());
            let span = steps.map_or(0, |(size, stride)| (i128::from(size) - 1) * i128::from(stride));
            let last = i128::from(first) + span.max(0);
            if last >= extent.into() {
                let message =
                    format!("reaches index {last} of dimension {dimension}, whose size is {extent}");
                return Err(message.into());
            }
        }
        Ok(())
    }
}

/// Checks the slice that `op` takes of `shape`: its counts, its signs and its bounds.
pub fn verify_slice(ir: &Ir, op: Op, shape: &[i64]) -> Result<Slice> {
    let interface = op.interface::<SliceLike>(ir).ok_or_else(|| op.error(ir, "names no slice"))?;
    for (list, noun) in ["offset", "size", "stride"].into_iter().enumerate() {
        let statics = SliceLike::statics(ir, op, list);
        if statics.len() != shape.len() {
            let (wanted, found) = (counted(shape.len(), noun), statics.len());
            return Err(op.error(ir, format!("needs {wanted}, one for each dimension, but has {found}")));
        }
        let values = op.operand_range(ir, interface.first_group + list).len();
        mixed::check(noun, statics, values).map_err(|why| op.error(ir, why))?;
        let is_negative = |&&number: &&i64| number < 0 && number != Type::DYNAMIC;
        if let Some(number) = statics.iter().find(is_negative).filter(|_| noun != "stride") {
            return Err(op.error(ir, format!("has the negative {noun} {number}")));
        }
    }
    let slice = interface.get(ir, op);
    slice.check_bounds(shape).map_err(|why| op.error(ir, why))?;
    Ok(slice)
}

/// For each dimension of `full`, whether `reduced` lacks it; or `None` unless `reduced` is `full` without
/// some sizes of 1. Where there is a choice, the later ones are dropped.
#[doc(alias = "computeRankReductionMask")]
pub fn dropped_dimensions(full: &[i64], reduced: &[i64]) -> Option<Vec<bool>> {
    let mut rest = reduced.iter().peekable();
    let drop = |size: &i64| {
        if rest.next_if_eq(&size).is_some() { Some(false) } else { (*size == 1).then_some(true) }
    };
    let dropped = full.iter().map(drop).collect();
    if rest.next().is_some() { None } else { dropped }
}

/// Checks that `op` may give the shape `reduced` to a slice of the shape `full`.
#[doc(alias = "isRankReducedType")]
pub fn check_rank_reduction(ir: &Ir, op: Op, full: &[i64], reduced: &[i64]) -> Result {
    if full == reduced || dropped_dimensions(full, reduced).is_some() {
        return Ok(());
    }
    let (full, reduced) = (spell(full), spell(reduced));
    Err(op.error(
        ir,
        format!("needs the shape {full} for its slice, or that without sizes of 1, not {reduced}"),
    ))
}

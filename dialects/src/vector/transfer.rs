//! Transfers between a vector and a memref or a tensor.

use unbraid_ir::text::{OpParser, OpPrinter, UnresolvedOperand, UnresolvedOperands};
use unbraid_ir::{
    AffineExpr, AffineMap, Attr, AttrValue, Build, Context, Edit, Folded, Ir, Op, Result, Type, TypeKind,
    Value, Values,
};

use super::memory::{look_through_cast, verify_indices};
use super::shape::{is_vector, sizes};
use super::verify::{ensure, has_type, row_bits};
use super::*;

const MAP: &str = "permutation_map";
const IN_BOUNDS: &str = "in_bounds";

pub(super) const MASKABLE: Maskable = Maskable::new(|ir, op| {
    Transfer::of(ir, op).map(|transfer| mask_dimensions(ir, transfer.vector.ty(ir), &transfer.axes))
});

/// What a [`TransferRead`] and a [`TransferWrite`] have in common.
///
/// If the elements of `base` are vectors, they make up the last dimensions of `vector`, which then have no
/// entry in `axes` or `in_bounds`.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(alias = "VectorTransferOpInterface")]
pub struct Transfer {
    /// The vector that is read or written.
    pub vector: Value,
    /// The memref or tensor.
    pub base: Value,
    /// Where in `base` the first element is.
    pub indices: Values,
    /// For each dimension of the vector, that of `base` along which it runs. `None` repeats one element.
    pub axes: Vec<Option<usize>>,
    /// For each dimension of the vector, whether it is promised to stay within `base`.
    pub in_bounds: Vec<bool>,
    /// Which elements to move. It has the dimensions that are not repeated, in the order of `base`.
    pub mask: Option<Value>,
    /// What a read gives for the elements that it leaves out. A write has none.
    pub padding: Option<Value>,
}

impl Transfer {
    /// The parts of `op`, if it is a transfer.
    pub fn of(ir: &Ir, op: impl Into<Op>) -> Option<Self> {
        let op = op.into();
        let (vector, base, indices, mask, padding) = match op.cast::<TransferRead>(ir) {
            Some(op) => (op.vector(ir), op.base(ir), op.indices(ir), op.mask(ir), Some(op.padding(ir))),
            None => op
                .cast(ir)
                .map(|op: TransferWrite| (op.value(ir), op.base(ir), op.indices(ir), op.mask(ir), None))?,
        };
        let axes = axes(op.property(ir, MAP)?.as_affine_map(ir)?);
        let in_bounds = Bools::from_attr(ir, op.property(ir, IN_BOUNDS)?)?;
        Some(Self { vector, base, indices, axes, in_bounds, mask, padding })
    }

    /// Whether it moves every element of the vector.
    fn is_whole(&self) -> bool {
        self.mask.is_none() && !self.in_bounds.contains(&false)
    }

    /// Whether it moves the same elements as `other` does, to the same places.
    fn mirrors(&self, ir: &Ir, other: &Self) -> bool {
        self.is_whole()
            && other.is_whole()
            && (&self.indices, &self.axes, self.vector.ty(ir))
                == (&other.indices, &other.axes, other.vector.ty(ir))
    }
}

impl TransferRead {
    /// Builds a read along the last dimensions of `base`, which may go out of bounds.
    pub fn contiguous(
        b: &mut impl Build,
        ty: Type,
        base: Value,
        indices: &[Value],
        padding: Value,
    ) -> Result<Self> {
        let map = default_map(b, base.ty(b), ty)?;
        Self::build(b, ty, base, indices, &map, padding, None, vec![false; map.results().len()])
    }
}

impl TransferWrite {
    /// Builds a write along the last dimensions of `base`, which may go out of bounds.
    pub fn contiguous(b: &mut impl Build, value: Value, base: Value, indices: &[Value]) -> Result<Self> {
        let (map, result) = (default_map(b, base.ty(b), value.ty(b))?, as_tensor(b, base.ty(b)));
        Self::build(b, result, value, base, indices, &map, None, vec![false; map.results().len()])
    }
}

fn as_tensor(cx: &Context, ty: Type) -> Option<Type> {
    matches!(ty.kind(cx), TypeKind::Tensor { .. }).then_some(ty)
}

fn axes(map: &AffineMap) -> Vec<Option<usize>> {
    map.results().iter().map(AffineExpr::as_dimension).collect()
}

/// The number of dimensions of `vector` that are not those of an element of `base`.
fn own_rank(cx: &Context, base: Type, vector: Type) -> Option<usize> {
    sizes(cx, vector).len().checked_sub(sizes(cx, base.element(cx)?).len())
}

fn default_map(cx: &Context, base: Type, vector: Type) -> Result<AffineMap> {
    match (base.rank(cx), own_rank(cx, base, vector)) {
        (Some(0), _) if sizes(cx, vector) == [1] => Ok(AffineMap::constant(0)),
        (Some(rank), Some(own)) if own <= rank => Ok(AffineMap::minor_identity(rank, own)),
        _ => Err(format!(
            "`{}` does not fit the last dimensions of `{}`",
            vector.display(cx),
            base.display(cx)
        )
        .into()),
    }
}

fn mask_dimensions(cx: &Context, vector: Type, axes: &[Option<usize>]) -> Dimensions {
    let mut moved: Vec<_> =
        axes.iter().zip(dimensions(cx, vector)).filter(|(axis, _)| axis.is_some()).collect();
    moved.sort_by_key(|&(axis, _)| axis);
    let one = moved.is_empty().then_some(Dimension::fixed(1));
    moved.into_iter().map(|(_, dimension)| dimension).chain(one).collect()
}

/// `%base[%i, %j]`.
fn parse_place(p: &mut OpParser<'_, '_>) -> Result<(UnresolvedOperand, UnresolvedOperands)> {
    let base = p.operand()?;
    p.expect("[")?;
    let indices = p.operands()?;
    p.expect("]").map(|()| (base, indices))
}

/// An optional mask, the attributes, and two types.
fn parse_tail(p: &mut OpParser<'_, '_>) -> Result<(Option<UnresolvedOperand>, Type, Type)> {
    let mask = if p.eat(",") { Some(p.operand()?) } else { None };
    p.attr_dict()?;
    p.expect(":")?;
    let first = p.ty()?;
    p.expect(",")?;
    Ok((mask, first, p.ty()?))
}

/// Fills in the properties that the text left out, and adds the mask.
fn finish(
    p: &mut OpParser<'_, '_>,
    slots: [usize; 2],
    base: Type,
    vector: Type,
    mask: Option<UnresolvedOperand>,
) -> Result {
    let (cx, [map_slot, bounds_slot]) = (p.context(), slots);
    if !is_vector(cx, vector) {
        return Err(format!("expected a vector type, not `{}`", vector.display(cx)).into());
    }
    let map = p
        .property_at(map_slot)
        .map_or_else(|| default_map(cx, base, vector).map(|map| Attr::affine_map(cx, &map)), Ok)?;
    p.set_property_at(map_slot, map);
    let axes = axes(map.as_affine_map(cx).ok_or("expected an affine map as `permutation_map`")?);
    if p.property_at(bounds_slot).is_none() {
        p.set_property_at(bounds_slot, Bools::to_attr(cx, vec![false; axes.len()]));
    }
    mask.map_or(Ok(()), |mask| {
        p.add_operand(mask, type_of(cx, &mask_dimensions(cx, vector, &axes), Type::I1))
    })
}

fn add_place(
    p: &mut OpParser<'_, '_>,
    base: UnresolvedOperand,
    indices: &[UnresolvedOperand],
    ty: Type,
) -> Result {
    p.add_operand(base, ty)?;
    indices.iter().try_for_each(|&index| p.add_operand(index, Type::INDEX))
}

pub(super) fn parse_read(p: &mut OpParser<'_, '_>) -> Result {
    let (base, indices) = parse_place(p)?;
    p.expect(",")?;
    let padding = p.operand()?;
    let (mask, shaped, vector) = parse_tail(p)?;
    add_place(p, base, &indices, shaped)?;
    let element = shaped.element(p.context()).ok_or("expected a memref or a tensor as the first type")?;
    p.add_operand(padding, element)?;
    p.add_result(vector);
    p.set_operand_segments(&[1, indices.len(), 1, mask.is_some().into()]);
    finish(p, [TransferRead::PERMUTATION_MAP_SLOT, TransferRead::IN_BOUNDS_SLOT], shaped, vector, mask)
}

pub(super) fn parse_write(p: &mut OpParser<'_, '_>) -> Result {
    let value = p.operand()?;
    p.expect(",")?;
    let (base, indices) = parse_place(p)?;
    let (mask, vector, shaped) = parse_tail(p)?;
    p.add_operand(value, vector)?;
    add_place(p, base, &indices, shaped)?;
    let result = as_tensor(p.context(), shaped);
    p.add_results(result.as_slice());
    p.set_operand_segments(&[1, 1, indices.len(), mask.is_some().into()]);
    finish(p, [TransferWrite::PERMUTATION_MAP_SLOT, TransferWrite::IN_BOUNDS_SLOT], shaped, vector, mask)
}

/// Writes all from the base on.
fn print(p: &mut OpPrinter<'_, '_>, op: Op, map: &AffineMap, typed: [Value; 2]) {
    let Some(transfer) = Transfer::of(p.ir(), op) else { return };
    p.value(transfer.base);
    p.write("[");
    p.values(transfer.indices);
    p.write("]");
    for value in transfer.padding.into_iter().chain(transfer.mask) {
        p.write(", ");
        p.value(value);
    }
    let mut elided = vec!["operandSegmentSizes"];
    elided.extend(map.is_minor_identity().then_some(MAP));
    elided.extend((!transfer.in_bounds.contains(&true)).then_some(IN_BOUNDS));
    p.attr_dict(op, &elided);
    p.write(" : ");
    p.value_types(typed);
}

pub(super) fn print_read(p: &mut OpPrinter<'_, '_>, op: TransferRead) {
    let ir = p.ir();
    p.write(" ");
    print(p, *op, op.permutation_map(ir), [op.base(ir), op.vector(ir)]);
}

pub(super) fn print_write(p: &mut OpPrinter<'_, '_>, op: TransferWrite) {
    let ir = p.ir();
    p.write(" ");
    p.value(op.value(ir));
    p.write(", ");
    print(p, *op, op.permutation_map(ir), [op.value(ir), op.base(ir)]);
}

pub(super) fn verify(ir: &Ir, op: Op) -> Result {
    let map = op.property(ir, MAP).and_then(|map| map.as_affine_map(ir));
    let Some((map, transfer)) = map.zip(Transfer::of(ir, op)) else { return Ok(()) };
    let (base, vector) = (transfer.base.ty(ir), transfer.vector.ty(ir));
    let element = base.element_or_self(ir);
    verify_indices(ir, op, base, transfer.indices.len())?;
    ensure(ir, op, op.attribute(ir, "masked").is_none(), "has `masked`, whose place `in_bounds` has taken")?;
    let is_multiple = row_bits(ir, vector).checked_rem(row_bits(ir, element)).is_none_or(|rest| rest == 0);
    ensure(ir, op, is_multiple, "needs rows whose bits are a multiple of those of the base's elements")?;
    let fits =
        own_rank(ir, base, vector) == Some(transfer.axes.len()) && Some(map.dimensions()) == base.rank(ir);
    ensure(ir, op, fits, "needs a permutation map from the dimensions of the base to those of the vector")?;
    let is_valid = map.symbols() == 0
        && map.results().iter().all(|one| one.as_dimension().is_some() || one.as_constant() == Some(0));
    let mut used = vec![false; map.dimensions()];
    let are_distinct =
        is_valid && transfer.axes.iter().flatten().all(|&axis| !std::mem::replace(&mut used[axis], true));
    ensure(
        ir,
        op,
        are_distinct,
        "needs a permutation map with no symbols, whose results are 0 or different dimensions",
    )?;
    ensure(
        ir,
        op,
        transfer.in_bounds.len() == transfer.axes.len(),
        "needs an `in_bounds` flag for each result of the map",
    )?;
    if let Some(mask) = transfer.mask {
        ensure(ir, op, !is_vector(ir, element), "cannot mask elements that are vectors")?;
        has_type(
            ir,
            op,
            "a mask",
            mask,
            type_of(ir, &mask_dimensions(ir, vector, &transfer.axes), Type::I1),
        )?;
    }
    let Some(padding) = transfer.padding else {
        ensure(ir, op, !transfer.axes.contains(&None), "cannot repeat elements")?;
        return ensure(
            ir,
            op,
            op.result_types(ir).eq(as_tensor(ir, base)),
            "must yield its base's type exactly if that is a tensor",
        );
    };
    let is_aggregate = matches!(element.kind(ir), TypeKind::Complex(_) | TypeKind::MemRef { .. });
    ensure(ir, op, !is_aggregate, "needs elements that a vector can hold")?;
    has_type(ir, op, "padding", padding, element)
}

/// Marks the dimensions that constant indices and static sizes keep within bounds.
fn prove_bounds(ir: &mut Ir, op: Op, transfer: &Transfer) -> Option<Folded> {
    let (limits, extents) = (transfer.base.ty(ir).shape(ir)?, dimensions(ir, transfer.vector.ty(ir)));
    let is_inside = |axis: usize, extent: Dimension| {
        let end =
            transfer.indices[axis].constant(ir).and_then(|start| start.as_i64(ir)?.checked_add(extent.size));
        !extent.scalable && end.is_some_and(|end| (extent.size..=limits[axis]).contains(&end))
    };
    let mut flags = transfer.in_bounds.clone();
    for ((flag, axis), extent) in flags.iter_mut().zip(&transfer.axes).zip(extents) {
        *flag |= axis.is_none_or(|axis| is_inside(axis, extent));
    }
    let flags = (flags != transfer.in_bounds).then(|| Bools::to_attr(ir, flags))?;
    ir.set_property(op, IN_BOUNDS, flags).ok().map(|()| Folded::InPlace)
}

/// The folds in place of a transfer whose base is operand number `base`.
fn simplify(ir: &mut Ir, op: Op, transfer: &Transfer, base: usize) -> Option<Folded> {
    if transfer.mask.is_some_and(|all| mask::uniform(ir, all) == Some(true)) {
        let group = op.name(ir).operand_group("mask")?;
        ir.set_operand_group(op, group, 0, &[]);
        return Some(Folded::InPlace);
    }
    look_through_cast(ir, op, base).or_else(|| prove_bounds(ir, op, transfer))
}

pub(super) fn fold_read(ir: &mut Ir, op: TransferRead) -> Option<Folded> {
    let read = Transfer::of(ir, op)?;
    let write = read.base.defined_by::<TransferWrite>(ir).and_then(|write| Transfer::of(ir, write));
    match write {
        Some(write) if write.mirrors(ir, &read) && !is_masked(ir, op) => Some(write.vector.into()),
        _ => simplify(ir, *op, &read, 0),
    }
}

pub(super) fn fold_write(ir: &mut Ir, op: TransferWrite) -> Option<Folded> {
    let write = Transfer::of(ir, op)?;
    let read = write.vector.defined_by::<TransferRead>(ir).and_then(|read| Transfer::of(ir, read));
    match read {
        Some(read) if op.result_count(ir) == 1 && read.base == write.base && read.mirrors(ir, &write) => {
            Some(write.base.into())
        }
        _ => simplify(ir, *op, &write, 1),
    }
}

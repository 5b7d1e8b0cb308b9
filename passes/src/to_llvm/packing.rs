//! Pieces as one value, for where there is room for only one: in memory, or as a function's result.

use smallvec::{SmallVec, smallvec};
use unbraid_conversion::ConversionPatternRewriter;
use unbraid_dialects::llvm::{self, GepIndex, NoWrap};
use unbraid_ir::{Build, Context, Ir, Result, Type, TypeKind, Value, Values};
use unbraid_typeconv::display_types;

use super::Rewriter;
use super::types::nested_array;

/// A path into nested structs and arrays. The empty one is the whole.
type Position = SmallVec<[i64; 3]>;

/// A type that holds a list of pieces, and where each is in it.
pub(super) struct Packing {
    pub(super) ty: Type,
    pub(super) positions: SmallVec<[Position; 1]>,
}

impl Packing {
    /// The packing of the pieces that `ty` becomes.
    #[inline]
    pub(super) fn of(rw: &Rewriter<'_>, ty: Type) -> Result<Self> {
        Ok(Self::new(rw, ty, rw.convert_type(ty)?))
    }

    /// The packing of `pieces`, which stand for `original`. One piece is itself, a ranked memref is MLIR's
    /// descriptor, and all else is a struct.
    #[inline]
    pub(super) fn new(cx: &Context, original: Type, pieces: &[Type]) -> Self {
        let flat = |count: usize| (0..count as i64).map(|field| smallvec![field]);
        match (pieces, original.kind(cx)) {
            (&[ty], _) => Self { ty, positions: smallvec![Position::new()] },
            (_, TypeKind::MemRef { shape: Some(shape @ [_, ..]), .. })
                if pieces.len() == 3 + 2 * shape.len() =>
            {
                let rank = shape.len() as i64;
                let array = nested_array(cx, &[rank], pieces[2]);
                let ty = llvm::Struct::literal(cx, &[pieces[0], pieces[1], pieces[2], array, array]).into();
                let extents =
                    [3, 4].into_iter().flat_map(|field| (0..rank).map(move |at| smallvec![field, at]));
                Self { ty, positions: flat(3).chain(extents).collect() }
            }
            _ => {
                Self { ty: llvm::Struct::literal(cx, pieces).into(), positions: flat(pieces.len()).collect() }
            }
        }
    }

    /// A struct with a field for each of `parts`.
    pub(super) fn join(cx: &Context, parts: &[Self]) -> Self {
        let fields: SmallVec<[Type; 8]> = parts.iter().map(|part| part.ty).collect();
        let positions = (0..).zip(parts).flat_map(|(field, part)| {
            part.positions.iter().map(move |inner| [field].iter().chain(inner).copied().collect())
        });
        Self { ty: llvm::Struct::literal(cx, &fields).into(), positions: positions.collect() }
    }

    /// Whether the one piece is the whole.
    #[inline]
    pub(super) fn is_trivial(&self) -> bool {
        matches!(&self.positions[..], [only] if only.is_empty())
    }

    #[inline]
    pub(super) fn pack(&self, b: &mut impl Build, pieces: &[Value]) -> Result<Value> {
        if self.is_trivial() {
            return Ok(pieces[0]);
        }
        let mut whole = llvm::Poison::build(b, self.ty)?.result(b);
        for (position, &piece) in self.positions.iter().zip(pieces) {
            whole = llvm::InsertValue::build(b, whole, piece, position)?.result(b);
        }
        Ok(whole)
    }

    /// The address of the piece at `position`, in the whole that is at `base`.
    fn address(&self, b: &mut impl Build, base: Value, position: &[i64]) -> Result<Value> {
        if position.iter().all(|&index| index == 0) {
            return Ok(base);
        }
        let path: SmallVec<[GepIndex; 4]> =
            [0].iter().chain(position).map(|&index| GepIndex::Constant(index as i32)).collect();
        Ok(llvm::GetElementPtr::build(b, base, self.ty, &path, NoWrap::INBOUNDS)?.result(b))
    }

    /// The pieces of `whole`. Those that have just been packed are not extracted again.
    pub(super) fn unpack(&self, b: &mut impl Build, whole: Value) -> Result<Values> {
        if self.is_trivial() {
            return Ok(smallvec![whole]);
        }
        let (mut known, mut rest, mut positions) = (Values::new(), whole, &self.positions[..]);
        while let [earlier @ .., last] = positions
            && let Some((piece, others)) = inserted(b, rest, last)
        {
            known.push(piece);
            (rest, positions) = (others, earlier);
        }
        let extract = |position: &Position| Ok(llvm::ExtractValue::build(b, rest, position)?.result(b));
        positions.iter().map(extract).chain(known.into_iter().rev().map(Ok)).collect()
    }
}

/// Loads the pieces of a value of the unconverted type `ty`. In memory they lie as in an element of a memref:
/// one piece as itself, and several as the fields of a struct.
pub fn load_pieces(rw: &mut ConversionPatternRewriter<'_>, ty: Type, address: Value) -> Result<Values> {
    let (packing, types) = (Packing::of(rw, ty)?, rw.convert_type(ty)?);
    let load = |(position, &piece): (&Position, &Type)| {
        let address = packing.address(rw, address, position)?;
        Ok(llvm::Load::build(rw, piece, address)?.result(rw))
    };
    packing.positions.iter().zip(types).map(load).collect()
}

/// Stores the `pieces` of a value of the unconverted type `ty`, for [`load_pieces`] to read. It fails if they
/// do not have the types that `ty` becomes.
pub fn store_pieces(
    rw: &mut ConversionPatternRewriter<'_>,
    ty: Type,
    pieces: &[Value],
    address: Value,
) -> Result {
    if !pieces.iter().map(|piece| piece.ty(rw)).eq(rw.convert_type(ty)?.iter().copied()) {
        let given = display_types(rw, pieces.iter().map(|piece| piece.ty(rw)));
        return Err(format!("({given}) are not the pieces of `{}`", display_types(rw, [ty])).into());
    }
    let packing = Packing::of(rw, ty)?;
    packing.positions.iter().zip(pieces).try_for_each(|(position, &piece)| {
        let address = packing.address(rw, address, position)?;
        llvm::Store::build(rw, piece, address).map(drop)
    })
}

/// The type that holds a value of the unconverted type `ty` in memory: what to allocate for [`store_pieces`],
/// and to measure with a [`DataLayout`](unbraid_ir::DataLayout).
pub fn stored_type(rw: &ConversionPatternRewriter<'_>, ty: Type) -> Result<Type> {
    Ok(Packing::of(rw, ty)?.ty)
}

/// If `whole` is made by putting a value at `position`, that value and what it is put into.
pub(super) fn inserted(ir: &Ir, whole: Value, position: &[i64]) -> Option<(Value, Value)> {
    let insert =
        whole.defined_by::<llvm::InsertValue>(ir).filter(|insert| insert.position(ir) == position)?;
    Some((insert.value(ir), insert.container(ir)))
}

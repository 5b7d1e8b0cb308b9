//! How values cross the boundary of a function. This is MLIR's convention, to the letter.
//!
//! Arguments are passed as their pieces. Results are packed into one value.

use smallvec::{SmallVec, smallvec};
use unbraid_conversion::Pieces;
use unbraid_dialects::llvm;
use unbraid_ir::{Attr, Ir, Op, Result, Type, Value, Values};

use super::Rewriter;
use super::descriptor::{extent_address, from_pointer, stated_extents};
use super::emit::{Extent, free, malloc, spill, stack_slot};
use super::packing::Packing;
use super::types::{index_type, is_memref, is_unranked, pointer};

/// The attributes that make an argument a pointer to its value.
const BY_POINTER: [&str; 2] = ["llvm.byval", "llvm.byref"];

/// The attributes of an argument whose value is a type.
const TYPED: [&str; 4] = ["llvm.byval", "llvm.byref", "llvm.sret", "llvm.inalloca"];

/// How one argument is passed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Passing {
    /// As its pieces.
    Pieces,
    /// A memref, as the pointer to its elements.
    Bare,
    /// As a pointer to its packed pieces.
    Indirect,
}

impl Passing {
    /// The types that are passed for an argument of type `ty`.
    pub(super) fn types(self, rw: &Rewriter<'_>, ty: Type) -> Result<SmallVec<[Type; 8]>> {
        let pieces = rw.convert_type(ty)?;
        Ok(match self {
            Self::Pieces => pieces.into(),
            Self::Bare => stated_extents(rw, ty).map(|_| pieces[..1].into())?,
            Self::Indirect => smallvec![pointer(rw)],
        })
    }

    /// What the caller passes for `pieces` of a `ty`.
    pub(super) fn send(self, rw: &mut Rewriter<'_>, ty: Type, pieces: &[Value]) -> Result<Values> {
        Ok(match self {
            Self::Pieces => pieces.into(),
            Self::Bare => stated_extents(rw, ty).map(|_| smallvec![pieces[1]])?,
            Self::Indirect => {
                let packed = Packing::of(rw, ty)?.pack(rw, pieces)?;
                smallvec![spill(rw, packed)?]
            }
        })
    }

    /// The pieces of a `ty`, from what was `passed`.
    pub(super) fn receive(self, rw: &mut Rewriter<'_>, ty: Type, passed: &[Value]) -> Result<Values> {
        match self {
            Self::Pieces => Ok(passed.into()),
            Self::Bare => from_pointer(rw, ty, passed[0]),
            Self::Indirect => {
                let packing = Packing::of(rw, ty)?;
                let packed = llvm::Load::build(rw, packing.ty, passed[0])?.result(rw);
                packing.unpack(rw, packed)
            }
        }
    }
}

/// The convention of one function.
#[derive(Clone, Copy, Default)]
pub(super) struct Abi {
    /// Whether a memref is just a pointer.
    pub(super) is_bare: bool,
}

impl Abi {
    /// The convention that `function` asks for, before or after it is lowered.
    pub(super) fn of(ir: &Ir, function: Op) -> Self {
        Self { is_bare: function.attribute(ir, "llvm.bareptr").is_some() }
    }

    /// The convention of `function`, where this is that of all that ask for no other.
    pub(super) fn for_function(self, ir: &Ir, function: Op) -> Self {
        if self.is_bare { self } else { Self::of(ir, function) }
    }

    /// How an argument of type `ty` is passed, if it has `attributes`.
    pub(super) fn passing(self, rw: &Rewriter<'_>, ty: Type, attributes: Option<Attr>) -> Passing {
        let is_by_pointer = |all: Attr| BY_POINTER.iter().any(|name| all.get(rw, name).is_some());
        if is_memref(rw, ty) {
            if self.is_bare { Passing::Bare } else { Passing::Pieces }
        } else if attributes.is_some_and(is_by_pointer) && !ty.is::<llvm::Ptr>(rw) {
            Passing::Indirect
        } else {
            Passing::Pieces
        }
    }

    /// How results of these `types` are packed, if there are any.
    pub(super) fn results(self, rw: &Rewriter<'_>, types: &[Type]) -> Result<Option<Packing>> {
        let packing = |&ty: &Type| Ok(Packing::new(rw, ty, &self.passing(rw, ty, None).types(rw, ty)?));
        let mut parts: SmallVec<[Packing; 1]> = types.iter().map(packing).collect::<Result<_>>()?;
        Ok(if parts.len() > 1 { Some(Packing::join(rw, &parts)) } else { parts.pop() })
    }

    /// The value that a function returns for `results`, if there are any.
    pub(super) fn pack_results<'a>(
        self,
        rw: &mut Rewriter<'_>,
        results: impl Iterator<Item = Pieces<'a>>,
    ) -> Result<Option<Value>> {
        let (mut types, mut all) = (SmallVec::<[Type; 4]>::new(), SmallVec::<[Value; 16]>::new());
        for pieces in results {
            let ty = pieces.original_type();
            types.push(ty);
            match self.passing(rw, ty, None) {
                // The caller may want to free it.
                Passing::Bare => all.push(pieces[0]),
                _ if is_unranked(rw, ty) => {
                    all.extend(move_descriptor(rw, ty, pieces.exactly()?, Place::Heap)?)
                }
                _ => all.extend(pieces),
            }
        }
        self.results(rw, &types)?.map(|packing| packing.pack(rw, &all)).transpose()
    }

    /// The pieces of each result of a call, from those that `packing` holds in the `returned` value.
    pub(super) fn unpack_results(
        self,
        rw: &mut Rewriter<'_>,
        types: &[Type],
        packing: &Packing,
        returned: Value,
    ) -> Result<SmallVec<[Values; 2]>> {
        let all = packing.unpack(rw, returned)?;
        let (mut rest, mut results) = (&all[..], SmallVec::new());
        for &ty in types {
            let passing = self.passing(rw, ty, None);
            let passed;
            (passed, rest) = rest.split_at(passing.types(rw, ty)?.len());
            results.push(match *passed {
                [rank, descriptor] if is_unranked(rw, ty) => {
                    Values::from_slice(&move_descriptor(rw, ty, [rank, descriptor], Place::Stack)?)
                }
                _ => passing.receive(rw, ty, passed)?,
            });
        }
        Ok(results)
    }
}

#[derive(PartialEq)]
enum Place {
    Heap,
    Stack,
}

/// The descriptor of an unranked memref lives in a frame, so it is returned by way of the heap.
fn move_descriptor(
    rw: &mut Rewriter<'_>,
    ty: Type,
    [rank, from]: [Value; 2],
    place: Place,
) -> Result<[Value; 2]> {
    // It ends after a size and a stride for each dimension.
    let (extents, index, address) =
        (llvm::Add::build(rw, rank, rank)?.result(rw), index_type(rw), pointer(rw));
    let null = llvm::Zero::build(rw, address)?.result(rw);
    let end = extent_address(rw, ty, null, extents)?;
    let bytes = llvm::PtrToInt::build(rw, index, end)?.result(rw);
    let to = match place {
        Place::Heap => malloc(rw, bytes)?,
        Place::Stack => stack_slot(rw, Extent::Value(bytes), Type::I8)?,
    };
    llvm::Memcpy::build(rw, to, from, bytes, false)?;
    if place == Place::Stack {
        free(rw, from)?;
    }
    Ok([rank, to])
}

/// The dictionary at `index` in a list of argument attributes.
pub(super) fn attributes_at(ir: &Ir, list: Option<Attr>, index: usize) -> Option<Attr> {
    list?.as_array(ir)?.get(index).copied()
}

/// The attributes of arguments that are passed as `counts` values each. Those of an argument that is
/// passed as several say nothing true of any one, and are dropped.
pub(super) fn spread_attributes(rw: &Rewriter<'_>, list: Option<Attr>, counts: &[usize]) -> Option<Attr> {
    let lower_types = |all: Attr| {
        TYPED.iter().fold(all, |all, name| {
            let lowered = all.get(rw, name).and_then(|ty| Packing::of(rw, ty.as_type(rw)?).ok());
            lowered.map_or(all, |lowered| all.with_entry(rw, name, Some(Attr::from_type(rw, lowered.ty))))
        })
    };
    let mut spread = Vec::new();
    for (&attributes, &count) in list?.as_array(rw)?.iter().zip(counts) {
        let each = if count == 1 { lower_types(attributes) } else { Attr::EMPTY_DICTIONARY };
        spread.extend(std::iter::repeat_n(each, count));
    }
    spread.iter().any(|&each| each != Attr::EMPTY_DICTIONARY).then(|| Attr::array(rw, &spread))
}

//! Bytes that may be poison, in allocations that cannot reach each other.
//!
//! The upper half of an address numbers its allocation, and no number is used twice. So a stray or stale
//! pointer is always caught, and a pointer survives a round trip through an integer.

use std::ops::Range;

use unbraid_ir::interfaces::{Storage, Stuck};
use unbraid_ir::{Context, DataLayout, Datum, Int, Op, Representation, Type, TypeKind};

use crate::shape::{self, Typed};

/// The most bytes that may be allocated at one time.
const MAX_BYTES: u64 = 1 << 28;
/// Where an allocation starts among its addresses, so that a small negative offset stays among them.
const START: u64 = 1 << 31;

struct Allocation {
    storage: Storage,
    /// Each is `None` for poison. All are gone once it is freed.
    bytes: Option<Vec<Option<u8>>>,
}

#[derive(Default)]
pub(crate) struct Memory {
    allocations: Vec<Allocation>,
    live_bytes: u64,
}

fn number(address: u64) -> usize {
    ((address >> 32) as usize).wrapping_sub(1)
}

impl Memory {
    /// The address of a new allocation that has no bytes yet.
    pub(crate) fn reserve(&mut self, storage: Storage) -> u64 {
        self.allocations.push(Allocation { storage, bytes: Some(Vec::new()) });
        (self.allocations.len() as u64) << 32 | START
    }

    /// Gives a reserved allocation its bytes.
    pub(crate) fn fill(&mut self, address: u64, bytes: u64) -> Result<u64, Stuck> {
        let total = self.live_bytes.checked_add(bytes).filter(|&total| total <= MAX_BYTES);
        self.live_bytes = total.ok_or(Stuck::Undefined("it takes more than 256 MiB of memory"))?;
        self.allocations[number(address)].bytes = Some(vec![None; bytes as usize]);
        Ok(address)
    }

    pub(crate) fn free(&mut self, address: u64, storage: Storage) -> Result<(), Stuck> {
        let allocation =
            self.starting_at(address).filter(|it| it.storage == storage).map(|_| number(address));
        let bytes = allocation.and_then(|index| self.allocations[index].bytes.take());
        self.live_bytes -= bytes.ok_or(Stuck::Undefined("it frees what is not allocated"))?.len() as u64;
        Ok(())
    }

    fn starting_at(&self, address: u64) -> Option<&Allocation> {
        self.allocations.get(number(address)).filter(|_| u64::from(address as u32) == START)
    }

    /// The op that defines the symbol at `address`.
    pub(crate) fn symbol_at(&self, address: u64) -> Option<Op> {
        if let Storage::Global(op) = self.starting_at(address)?.storage { Some(op) } else { None }
    }

    fn range(&self, address: u64, count: u64) -> Result<Range<usize>, Stuck> {
        let allocation = self.allocations.get(number(address));
        let allocation = allocation.ok_or(Stuck::Undefined("its address points to nothing"))?;
        let bytes = allocation.bytes.as_ref().ok_or(Stuck::Undefined("its memory has been freed"))?;
        let start = u64::from(address as u32).checked_sub(START);
        match start.zip(start.and_then(|start| start.checked_add(count))) {
            Some((start, end)) if end <= bytes.len() as u64 => Ok(start as usize..end as usize),
            _ => Err(Stuck::Undefined("it reaches out of bounds")),
        }
    }

    fn bytes(&self, address: u64, count: u64) -> Result<&[Option<u8>], Stuck> {
        let range = self.range(address, count)?;
        Ok(&self.allocations[number(address)].bytes.as_deref().unwrap_or_default()[range])
    }

    pub(crate) fn bytes_mut(&mut self, address: u64, count: u64) -> Result<&mut [Option<u8>], Stuck> {
        let range = self.range(address, count)?;
        Ok(&mut self.allocations[number(address)].bytes.as_deref_mut().unwrap_or_default()[range])
    }

    pub(crate) fn are_in_bounds(&self, first: u64, second: u64) -> bool {
        number(first) == number(second) && self.range(first, 0).is_ok() && self.range(second, 0).is_ok()
    }

    pub(crate) fn copy(&mut self, target: u64, source: u64, count: u64) -> Result<(), Stuck> {
        if count != 0 {
            let bytes = self.bytes(source, count)?.to_vec();
            self.bytes_mut(target, count)?.copy_from_slice(&bytes);
        }
        Ok(())
    }

    pub(crate) fn load(
        &self,
        cx: &Context,
        layout: &DataLayout,
        address: u64,
        ty: Type,
    ) -> Result<Datum, Stuck> {
        let mut places = places(cx, layout, ty)?.into_iter();
        let mut data = shape::build(cx, &[ty], &mut |leaf| {
            let (offset, size) = places.next().ok_or(Stuck::Unknown)?;
            let bytes: Option<Vec<u8>> =
                self.bytes(address.wrapping_add(offset), size)?.iter().copied().collect();
            let Some(mut bytes) = bytes else { return Ok(Datum::Poison) };
            if layout.is_big_endian() {
                bytes.reverse();
            }
            Ok(shape::from_bits(cx, leaf, &Int::from_le_bytes(&bytes)))
        })?;
        Ok(data.remove(0))
    }

    /// Writes the `leaves` of a `ty`.
    pub(crate) fn store(
        &mut self,
        cx: &Context,
        layout: &DataLayout,
        address: u64,
        ty: Type,
        leaves: &[Typed],
    ) -> Result<(), Stuck> {
        for ((offset, size), (leaf, datum)) in places(cx, layout, ty)?.into_iter().zip(leaves) {
            let target = self.bytes_mut(address.wrapping_add(offset), size)?;
            if *datum == Datum::Poison {
                target.fill(None);
                continue;
            }
            let mut bytes = vec![0; target.len()];
            shape::to_bits(cx, *leaf, datum)?.write_le_bytes(&mut bytes);
            if layout.is_big_endian() {
                bytes.reverse();
            }
            target.iter_mut().zip(bytes).for_each(|(place, byte)| *place = Some(byte));
        }
        Ok(())
    }
}

/// The offset and the size of each leaf of a `ty`.
fn places(cx: &Context, layout: &DataLayout, ty: Type) -> Result<Vec<(u64, u64)>, Stuck> {
    // This refuses a type with too many leaves.
    let mut places = Vec::with_capacity(shape::leaf_types(cx, &[ty])?.len());
    let mut waiting = vec![(ty, 0)];
    while let Some((ty, start)) = waiting.pop() {
        let ty = match ty.kind(cx) {
            TypeKind::MemRef { .. } => Type::tuple(cx, &shape::parts(cx, ty)?.unwrap_or_default()),
            _ => ty,
        };
        let (element, length, stride) = match ty.representation(cx).ok_or(Stuck::Unknown)? {
            Representation::Struct { fields, .. } => {
                let offsets = layout.field_offsets(cx, ty).ok_or(Stuck::Unknown)?;
                waiting.extend(fields.into_iter().zip(offsets).map(|(field, at)| (field, start + at)).rev());
                continue;
            }
            Representation::Array { element, length } => (element, length, layout.size(cx, element)),
            Representation::Vector { element, length } => {
                let is_whole_bytes = shape::width(cx, element).is_multiple_of(8);
                (element, length, layout.store_size(cx, element).filter(|_| is_whole_bytes))
            }
            _ => {
                places.push((start, layout.store_size(cx, ty).ok_or(Stuck::Unknown)?));
                continue;
            }
        };
        let stride = stride.ok_or(Stuck::Unknown)?;
        waiting.extend((0..length).rev().map(|index| (element, start + index * stride)));
    }
    Ok(places)
}

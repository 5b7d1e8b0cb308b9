//! Splitting slots 1→N: one for each cell that is ever read.

use std::collections::VecDeque;
use std::ops::Range;

use smallvec::SmallVec;
use unbraid_ir::{Build, Builder, Edit, InsertPoint, Ir, Mapping, Op, Result, SideTable, Type, Use, Value};

use super::cells::{Cell, Cells, Piece, integer_for};
use super::uses::{Slot, Touch, erase_orphans, for_each_frame};
use super::{Access, Bytes, Parts, Sizes, SlotAccess, StackSlot};

/// How often the same bytes are looked at again because a slot that they are copied from or to was split.
const MAX_VISITS: u8 = 8;
/// How many steps back from an address its slot is looked for.
const MAX_OFFSETS: usize = 16;

/// Splits each [stack slot](StackSlot) inside `root` whose address does not escape into a slot for each part that
/// is used, and returns how many were split.
///
/// Loads and stores of the whole, copies and fills are split to match. Afterwards each new slot is loaded and
/// stored as one type, ready for [`promote_slots`](crate::promote_slots), unless it is a run of more than 8 bytes
/// that is only copied and filled.
#[doc(alias = "sroa", alias = "tryToDestructureMemorySlots")]
pub fn split_slots(ir: &mut Ir, root: impl Into<Op>) -> Result<u64> {
    let (mut count, mut orphans) = (0, Vec::new());
    // How often each was looked at, and whether it is waiting to be.
    let mut visits: SideTable<Op, (u8, bool)> = SideTable::new();
    for_each_frame(ir, root.into(), |ir, _, slots, sizes| {
        let mut queue = VecDeque::from(slots);
        while let Some(op) = queue.pop_front() {
            let seen = visits.get(op).map_or(1, |&(seen, _)| seen + 1);
            visits.insert(op, (seen, false));
            let Ok(slot) = Slot::new(ir, op, sizes) else { continue };
            let Some(cells) = Cells::new(ir, &slot, sizes) else { continue };
            for partner in slot.touches.iter().filter_map(|touch| partner(ir, touch, sizes)) {
                if let Some((..MAX_VISITS, is_queued @ false)) = visits.get_mut(partner) {
                    *is_queued = true;
                    queue.push_back(partner);
                }
            }
            for part in split(ir, &slot, &cells, sizes, &mut orphans)? {
                visits.insert(part, (seen, false));
            }
            count += 1;
        }
        erase_orphans(ir, &mut orphans);
        Ok(())
    })?;
    Ok(count)
}

/// The slot at the other end of a copy.
fn partner(ir: &Ir, touch: &Touch, sizes: &mut Sizes) -> Option<Op> {
    let (Access::CopyIn { source: other, .. } | Access::CopyOut { target: other, .. }) = touch.access else {
        return None;
    };
    let base = |&op: &Op| {
        let is_offset = matches!(SlotAccess::at(ir, Use { op, index: 0 }, sizes)?, Access::Offset(_));
        op.operands(ir).next().filter(|_| is_offset)?.defining_op(ir)
    };
    let mut chain =
        std::iter::successors(touch.place.op.operand(ir, other).defining_op(ir), base).take(MAX_OFFSETS);
    chain.find(|&op| StackSlot::of(ir, op).is_some())
}

/// Replaces `slot` with slots for its `cells`, and returns those.
pub(super) fn split(
    ir: &mut Ir,
    slot: &Slot,
    cells: &Cells,
    sizes: &Sizes,
    orphans: &mut Vec<Value>,
) -> Result<Vec<Op>> {
    let parts = slot.facts.parts.ok_or("the slot has no parts")?;
    let is_big_endian = sizes.layout().is_big_endian();
    let mut split =
        Split { slot, cells, parts, addresses: Vec::with_capacity(cells.cells.len()), is_big_endian };
    let b = &mut Builder::new(ir, InsertPoint::Before(slot.op));
    for cell in &cells.cells {
        let address = cell.is_read.then(|| split.allocate(b, cell)).transpose()?;
        split.addresses.push(address);
    }
    let mut rest = &cells.pieces[..];
    for (index, touch) in slot.touches.iter().enumerate() {
        let own;
        (own, rest) = rest.split_at(rest.iter().take_while(|piece| piece.touch == index).count());
        split.rewrite(&mut Builder::new(ir, InsertPoint::Before(touch.place.op)), touch, own, orphans)?;
    }
    slot.erase(ir, orphans);
    Ok(split.addresses.iter().filter_map(|&address| address?.defining_op(ir)).collect())
}

struct Split<'a> {
    slot: &'a Slot,
    cells: &'a Cells,
    parts: &'a dyn Parts,
    /// The new slot of each cell that has one.
    addresses: Vec<Option<Value>>,
    is_big_endian: bool,
}

impl Split<'_> {
    fn bytes(&self) -> Result<&dyn Bytes> {
        Ok(self.slot.facts.bytes.ok_or("the slot cannot be split by byte")?)
    }

    fn allocate(&self, b: &mut Builder<'_>, cell: &Cell) -> Result<Value> {
        let ty = match cell.ty {
            Some(ty) => ty,
            None => self.bytes()?.array(b, cell.bytes.end - cell.bytes.start),
        };
        self.parts.allocate(b, self.slot.op, cell.bytes.start, ty)
    }

    /// The cells within `bytes` that have a slot, each with its address.
    fn kept(&self, bytes: &Range<u64>) -> impl Iterator<Item = (&Cell, Value)> {
        self.cells.within(bytes).filter_map(|index| Some((&self.cells.cells[index], self.addresses[index]?)))
    }

    fn rewrite(
        &self,
        b: &mut Builder<'_>,
        touch: &Touch,
        pieces: &[Piece],
        orphans: &mut Vec<Value>,
    ) -> Result {
        let op = touch.place.op;
        match touch.access {
            Access::Load { .. } => {
                let (result, ty) = (op.result(b), op.result(b).ty(b));
                let value = self.load(b, pieces, ty)?;
                b.replace_all_uses_with(result, value);
                orphans.push(value);
                Ok(())
            }
            Access::Store { value, .. } => {
                pieces.iter().try_for_each(|piece| self.store(b, piece, op.operand(b, value)))
            }
            Access::CopyIn { length, .. } | Access::CopyOut { length, .. } | Access::Fill { length, .. } => {
                let start = touch.start as u64;
                self.kept(&(start..start + length))
                    .try_for_each(|(cell, address)| self.copy(b, touch, cell, address))
            }
            _ => {
                for (_, address) in self.kept(&(0..u64::MAX)).filter(|(cell, _)| cell.ty.is_none()) {
                    let hint = b.clone_op(op, &mut Mapping::new());
                    b.set_operand(hint, touch.place.index, address);
                }
                Ok(())
            }
        }
    }

    fn cast(&self, b: &mut Builder<'_>, value: Value, ty: Type) -> Result<Value> {
        if value.ty(b) == ty { Ok(value) } else { self.bytes()?.cast(b, value, ty) }
    }

    fn shift(&self, piece: &Piece, cell: &Cell) -> u64 {
        8 * if self.is_big_endian {
            piece.bytes.end - cell.bytes.end
        } else {
            cell.bytes.start - piece.bytes.start
        }
    }

    fn load(&self, b: &mut Builder<'_>, pieces: &[Piece], ty: Type) -> Result<Value> {
        if let [whole] = pieces
            && whole.path.is_empty()
        {
            return self.load_piece(b, whole);
        }
        pieces.iter().try_fold((self.slot.facts.undefined)(b, ty)?, |aggregate, piece| {
            let part = self.load_piece(b, piece)?;
            self.parts.insert(b, aggregate, &piece.path, part)
        })
    }

    fn load_piece(&self, b: &mut Builder<'_>, piece: &Piece) -> Result<Value> {
        let mut slices = SmallVec::<[_; 4]>::new();
        for (cell, address) in self.kept(&piece.bytes) {
            let value = self.parts.load(b, address, cell.ty.unwrap_or(piece.ty))?;
            if cell.bytes == piece.bytes {
                return self.cast(b, value, piece.ty);
            }
            let integer = integer_for(b, &cell.bytes);
            slices.push((self.cast(b, value, integer)?, self.shift(piece, cell)));
        }
        let integer = integer_for(b, &piece.bytes);
        let whole = self.bytes()?.concatenate(b, &slices, integer)?;
        self.cast(b, whole, piece.ty)
    }

    fn store(&self, b: &mut Builder<'_>, piece: &Piece, stored: Value) -> Result {
        let mut cells = self.kept(&piece.bytes).peekable();
        let Some(&(first, _)) = cells.peek() else { return Ok(()) };
        let mut whole =
            if piece.path.is_empty() { stored } else { self.parts.extract(b, stored, &piece.path)? };
        let is_cut = first.bytes != piece.bytes;
        if is_cut {
            let integer = integer_for(b, &piece.bytes);
            whole = self.cast(b, whole, integer)?;
        }
        for (cell, address) in cells {
            let mut value = whole;
            if is_cut {
                let integer = integer_for(b, &cell.bytes);
                value = self.bytes()?.slice(b, whole, self.shift(piece, cell), integer)?;
            }
            let value = self.cast(b, value, cell.ty.unwrap_or(piece.ty))?;
            self.parts.store(b, value, address)?;
        }
        Ok(())
    }

    /// Builds what a copy or a fill does to one cell.
    fn copy(&self, b: &mut Builder<'_>, touch: &Touch, cell: &Cell, address: Value) -> Result {
        let (bytes, op, start) = (self.bytes()?, touch.place.op, touch.start as u64);
        let range = cell.bytes.start - start..cell.bytes.end - start;
        let Some(ty) = cell.ty else { return bytes.narrow(b, touch.place, range, address) };
        let value = match touch.access {
            Access::CopyOut { target, .. } => {
                let value = self.parts.load(b, address, ty)?;
                return bytes.write(b, Use { op, index: target }, range.start, value);
            }
            Access::CopyIn { source, .. } => bytes.read(b, Use { op, index: source }, range.start, ty)?,
            Access::Fill { byte, .. } => {
                let (byte, integer) = (op.operand(b, byte), integer_for(b, &range));
                let repeated = bytes.repeat(b, byte, integer)?;
                self.cast(b, repeated, ty)?
            }
            _ => return Ok(()),
        };
        self.parts.store(b, value, address)
    }
}

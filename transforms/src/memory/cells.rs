//! Deciding where a slot is cut.
//!
//! It is cut wherever an access starts or ends, into *cells*. A load or a store of an aggregate is first taken
//! apart into *pieces*, no deeper than the other accesses make necessary. So every piece, copy and fill covers
//! whole cells.

use std::ops::Range;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use unbraid_ir::{Context, Ir, Representation, Type};

use super::uses::Slot;
use super::{Access, Parts, Sizes};

/// A slot stays whole if cutting it takes more steps than this, and [`STEPS_PER_ACCESS`] for each access.
const BASE_STEPS: u64 = 1 << 14;
const STEPS_PER_ACCESS: u64 = 256;
/// Bytes that are only copied and filled stay in memory if there are more than this in a row.
const MAX_INTEGER_BYTES: u64 = 8;
/// The longest array in a slot's own type whose elements are used as cells.
const MAX_DECLARED_ELEMENTS: u64 = 8;

/// A value that a load or a store moves.
pub(super) struct Piece {
    /// The index of the access.
    pub(super) touch: usize,
    pub(super) bytes: Range<u64>,
    pub(super) ty: Type,
    /// Where it is in the access's value.
    pub(super) path: SmallVec<[i64; 3]>,
}

#[derive(Clone, Default)]
pub(super) struct Cell {
    pub(super) bytes: Range<u64>,
    /// What it holds. Without a type it is an array of bytes, for copies and fills.
    pub(super) ty: Option<Type>,
    /// What is never read needs no room.
    pub(super) is_read: bool,
    is_copied: bool,
    /// Whether a piece covers it that is not just a `ty`.
    is_mixed: bool,
}

pub(super) struct Cells {
    pub(super) cells: Vec<Cell>,
    /// In the order of the accesses.
    pub(super) pieces: Vec<Piece>,
    /// The bytes of each copy and fill, and whether it reads them.
    copies: Vec<(Range<u64>, bool)>,
    /// The scalars of the slot's own type, which say what bytes that are only copied hold.
    declared: Vec<Piece>,
    steps_left: u64,
}

impl Cells {
    /// The cells of `slot`, unless it cannot be cut or would stay as it is.
    pub(super) fn new(ir: &Ir, slot: &Slot, sizes: &mut Sizes) -> Option<Self> {
        let (parts, (element, count)) = (slot.facts.parts?, (slot.facts.contents)(ir, slot.op)?);
        let is_whole =
            count == 1 && slot.transfers().all(|touch| touch.ty == Some(element) && touch.start == 0);
        if is_whole && slot.offsets.is_empty() {
            return None;
        }
        let size = u64::try_from(sizes.size(ir, element)?).ok()?.checked_mul(count)?;
        let mut plan = Self::of_accesses(ir, slot, size, sizes)?;
        if !plan.copies.is_empty() && count == 1 {
            plan.declare(ir, element, parts, sizes)?;
        }
        while plan.refine(ir, slot, parts, sizes)? {}
        plan.choose_types(ir, slot, sizes)?;
        let stays =
            matches!(&plan.cells[..], [Cell { ty: None, is_read: true, bytes, .. }] if *bytes == (0..size));
        (!stays).then_some(plan)
    }

    fn of_accesses(ir: &Ir, slot: &Slot, size: u64, sizes: &mut Sizes) -> Option<Self> {
        let (mut pieces, mut copies, mut copying) = (Vec::new(), Vec::new(), FxHashSet::default());
        for (index, touch) in slot.touches.iter().enumerate() {
            let length = match touch.access {
                Access::Hint => continue,
                Access::CopyIn { length, .. }
                | Access::CopyOut { length, .. }
                | Access::Fill { length, .. } => length,
                _ => sizes.shape(ir, touch.ty?)?.stored,
            };
            let start = u64::try_from(touch.start).ok()?;
            let bytes = start..start.checked_add(length).filter(|&end| end <= size)?;
            match touch.ty {
                _ if touch.ty.is_none()
                    && (slot.facts.bytes.is_none() || !copying.insert(touch.place.op)) =>
                {
                    return None;
                }
                _ if length == 0 => {}
                Some(ty) => pieces.push(Piece { touch: index, bytes, ty, path: SmallVec::new() }),
                None => copies.push((bytes, matches!(touch.access, Access::CopyOut { .. }))),
            }
        }
        let steps_left = BASE_STEPS + STEPS_PER_ACCESS * slot.touches.len() as u64;
        Some(Self { cells: Vec::new(), pieces, copies, declared: Vec::new(), steps_left })
    }

    fn spend(&mut self, steps: u64) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps)?;
        Some(())
    }

    /// The indices of the cells that make up `bytes`.
    pub(super) fn within(&self, bytes: &Range<u64>) -> Range<usize> {
        let first = self.cells.partition_point(|cell| cell.bytes.start < bytes.start);
        first..first + self.cells[first..].partition_point(|cell| cell.bytes.end <= bytes.end)
    }

    fn declare(&mut self, cx: &Context, ty: Type, parts: &dyn Parts, sizes: &mut Sizes) -> Option<()> {
        let mut pending =
            vec![Piece { touch: 0, bytes: 0..sizes.shape(cx, ty)?.stored, ty, path: SmallVec::new() }];
        while let Some(piece) = pending.pop() {
            match sizes.shape(cx, piece.ty)?.representation {
                Representation::Array { element, length }
                    if element == Type::I8 || length > MAX_DECLARED_ELEMENTS => {}
                _ if parts.is_aggregate(cx, piece.ty) => self.take_apart(cx, &piece, sizes, &mut pending)?,
                _ => self.declared.push(piece),
            }
        }
        Some(())
    }

    fn take_apart(
        &mut self,
        cx: &Context,
        whole: &Piece,
        sizes: &mut Sizes,
        into: &mut Vec<Piece>,
    ) -> Option<()> {
        let count = sizes.shape(cx, whole.ty)?.representation.part_count()?;
        self.spend(count.checked_mul(8 + whole.path.len() as u64)?)?;
        for index in 0..count as i64 {
            let (offset, ty) = sizes.part(cx, whole.ty, index)?;
            let start = whole.bytes.start + offset as u64;
            let bytes = start..start + sizes.shape(cx, ty)?.stored;
            if !bytes.is_empty() {
                let path = whole.path.iter().copied().chain([index]).collect();
                into.push(Piece { touch: whole.touch, bytes, ty, path });
            }
        }
        Some(())
    }

    /// Cuts the slot, and takes apart the aggregates that are not just what one cell holds. Tells whether any were.
    fn refine(&mut self, ir: &Ir, slot: &Slot, parts: &dyn Parts, sizes: &mut Sizes) -> Option<bool> {
        let pieces = self.pieces.iter().chain(&self.declared).map(|piece| &piece.bytes);
        let ranges = pieces.chain(self.copies.iter().map(|(bytes, _)| bytes));
        let mut cuts: SmallVec<[u64; 64]> = ranges.flat_map(|bytes| [bytes.start, bytes.end]).collect();
        self.spend(cuts.len() as u64 / 2)?;
        cuts.sort_unstable();
        cuts.dedup();
        self.cells.clear();
        self.cells.extend(cuts.windows(2).map(|ends| Cell { bytes: ends[0]..ends[1], ..Cell::default() }));

        let is_cut = |plan: &Self, piece: &Piece| plan.within(&piece.bytes).len() > 1;
        if self.take_apart_if(ir, parts, sizes, is_cut)? {
            return Some(true);
        }
        self.mark(slot)?;
        self.take_apart_if(ir, parts, sizes, |plan, piece| {
            let cell = &plan.cells[plan.within(&piece.bytes).start];
            cell.is_mixed || cell.is_copied
        })
    }

    fn take_apart_if(
        &mut self,
        cx: &Context,
        parts: &dyn Parts,
        sizes: &mut Sizes,
        test: impl Fn(&Self, &Piece) -> bool,
    ) -> Option<bool> {
        let goes = |plan: &Self, piece: &Piece| parts.is_aggregate(cx, piece.ty) && test(plan, piece);
        if !self.pieces.iter().any(|piece| goes(self, piece)) {
            return Some(false);
        }
        let mut finer = Vec::with_capacity(2 * self.pieces.len());
        for piece in std::mem::take(&mut self.pieces) {
            if goes(self, &piece) {
                self.take_apart(cx, &piece, sizes, &mut finer)?;
            } else {
                finer.push(piece);
            }
        }
        self.pieces = finer;
        Some(true)
    }

    fn mark(&mut self, slot: &Slot) -> Option<()> {
        for index in 0..self.copies.len() {
            let (covered, reads) = (self.within(&self.copies[index].0), self.copies[index].1);
            self.spend(8 * covered.len() as u64)?;
            for cell in &mut self.cells[covered] {
                (cell.is_copied, cell.is_read) = (true, cell.is_read || reads);
            }
        }
        for index in 0..self.pieces.len() {
            let (covered, Piece { touch, ty, .. }) =
                (self.within(&self.pieces[index].bytes), &self.pieces[index]);
            let (reads, exact) = (matches!(slot.touches[*touch].access, Access::Load { .. }), *ty);
            let exact = (covered.len() == 1).then_some(exact);
            self.spend(covered.len() as u64)?;
            for cell in &mut self.cells[covered] {
                cell.ty = cell.ty.or(exact);
                cell.is_mixed |= exact.is_none() || cell.ty != exact;
                cell.is_read |= reads;
            }
        }
        Some(())
    }

    /// Gives each cell that is seen in several ways a type that keeps all its bits.
    fn choose_types(&mut self, ir: &Ir, slot: &Slot, sizes: &mut Sizes) -> Option<()> {
        if self.cells.iter().all(|cell| !cell.is_mixed && !cell.is_copied) {
            return Some(());
        }
        let bytes = slot.facts.bytes?;
        for (piece, is_real) in
            self.pieces.iter().map(|it| (it, true)).chain(self.declared.iter().map(|it| (it, false)))
        {
            let (covered, has_bits) = (self.within(&piece.bytes), bytes.has_bits(ir, piece.ty));
            let cell = &mut self.cells[covered.start];
            if is_real && !has_bits && (cell.is_mixed || cell.is_copied) {
                return None;
            }
            // An address that goes through an integer no longer says what it points into.
            let is_pointer = matches!(sizes.shape(ir, piece.ty)?.representation, Representation::Pointer(_));
            if covered.len() == 1 && has_bits && (cell.ty.is_none() || is_real && is_pointer) {
                cell.ty = Some(piece.ty);
            }
        }
        for cell in self.cells.iter_mut().filter(|cell| cell.is_mixed || cell.is_copied) {
            let length = cell.bytes.end - cell.bytes.start;
            let is_value = cell.is_mixed || cell.ty.is_some() || length <= MAX_INTEGER_BYTES;
            if is_value && !cell.ty.is_some_and(|ty| sizes.is_dense(ir, ty)) {
                cell.ty = Some(integer_for(ir, &cell.bytes));
            }
        }
        Some(())
    }
}

/// The integer type that fills `bytes`.
pub(super) fn integer_for(cx: &Context, bytes: &Range<u64>) -> Type {
    Type::integer(cx, 8 * (bytes.end - bytes.start) as u32)
}

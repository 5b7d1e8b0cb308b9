//! Finding the slots, and all that is done with each.

use unbraid_ir::{DataLayout, Edit, Ir, Op, Result, Traits, Type, Use, Value};

use super::{Access, Sizes, SlotAccess, StackSlot};

/// Calls `visit` with `root` and with each isolated op inside it, and the slots that are its own, if any are.
pub(super) fn for_each_frame(
    ir: &mut Ir,
    root: Op,
    mut visit: impl FnMut(&mut Ir, Op, Vec<Op>, &mut Sizes) -> Result,
) -> Result {
    let (mut frames, mut sizes, mut measured_for) = (vec![root], Sizes::default(), None);
    while let Some(frame) = frames.pop() {
        let (mut walk, mut slots) = (frame.walk(ir), Vec::new());
        walk.next();
        while let Some(op) = walk.next() {
            if op.has(ir, Traits::ISOLATED) {
                frames.push(op);
                walk.skip_regions();
            } else if StackSlot::of(ir, op).is_some() && op.result_count(ir) == 1 {
                slots.push(op);
            }
        }
        if slots.is_empty() {
            continue;
        }
        let scope = frame.parent_op(ir).filter(|_| !frame.has(ir, Traits::SYMBOL_TABLE)).unwrap_or(frame);
        if measured_for.replace(scope) != Some(scope) {
            sizes = Sizes::new(DataLayout::of(ir, scope)?);
        }
        visit(ir, frame, slots, &mut sizes)?;
    }
    Ok(())
}

/// An access to a slot, other than working out an address.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub(super) place: Use,
    pub(super) access: Access,
    /// Its first byte.
    pub(super) start: i64,
    /// What it loads or stores.
    pub(super) ty: Option<Type>,
}

/// A slot whose address does not escape.
pub(super) struct Slot {
    pub(super) op: Op,
    pub(super) facts: StackSlot,
    pub(super) touches: Vec<Touch>,
    /// The ops that work out addresses in it, each after the one that it starts from.
    pub(super) offsets: Vec<Op>,
}

impl Slot {
    /// Follows the address that `op` gives. The error is an op through which it escapes.
    pub(super) fn new(ir: &Ir, op: Op, sizes: &mut Sizes) -> Result<Self, Op> {
        let facts = StackSlot::of(ir, op).ok_or(op)?;
        let mut slot = Self { op, facts, touches: Vec::new(), offsets: Vec::new() };
        let mut pending = smallvec::SmallVec::<[_; 8]>::from_elem((op.result(ir), 0_i64), 1);
        while let Some((address, base)) = pending.pop() {
            for place in address.uses(ir) {
                let (user, access) = (place.op, SlotAccess::at(ir, place, sizes).ok_or(place.op)?);
                let (offset, ty) = match access {
                    Access::Load { offset } => (offset, Some(user.result(ir).ty(ir))),
                    Access::Store { offset, value } => (offset, Some(user.operand(ir, value).ty(ir))),
                    Access::Offset(offset) => (offset, None),
                    _ => (0, None),
                };
                let start = base.checked_add(offset).ok_or(user)?;
                if let Access::Offset(_) = access {
                    slot.offsets.push(user);
                    pending.push((user.result(ir), start));
                } else {
                    slot.touches.push(Touch { place, access, start, ty });
                }
            }
        }
        Ok(slot)
    }

    /// The accesses that read or write.
    pub(super) fn transfers(&self) -> impl Iterator<Item = &Touch> {
        self.touches.iter().filter(|touch| !matches!(touch.access, Access::Hint | Access::Describe(_)))
    }

    /// Whether it is only ever loaded and stored as one type, in one place.
    pub(super) fn is_uniform(&self) -> bool {
        let first = self.transfers().next().map(|first| (first.start, first.ty));
        self.transfers().all(|touch| touch.ty.is_some() && Some((touch.start, touch.ty)) == first)
    }

    /// Erases it and its accesses, and adds what they used to `orphans`.
    pub(super) fn erase(&self, ir: &mut Ir, orphans: &mut Vec<Value>) {
        let touching = self.touches.iter().map(|touch| touch.place.op);
        for op in touching.chain(self.offsets.iter().rev().copied()).chain([self.op]) {
            if op.is_live(ir) {
                orphans.extend(op.operands(ir));
                ir.erase_op(op);
            }
        }
    }
}

/// Erases the pure ops that define `orphans`, if nothing uses them, and then those that only they used.
pub(super) fn erase_orphans(ir: &mut Ir, orphans: &mut Vec<Value>) {
    while let Some(value) = orphans.pop() {
        if value.is_live(ir)
            && !value.is_used(ir)
            && let Some(op) = value.defining_op(ir)
            && op.is_pure(ir)
            && op.regions(ir).len() == 0
            && op.is_trivially_dead(ir)
        {
            orphans.extend(op.operands(ir));
            ir.erase_op(op);
        }
    }
}

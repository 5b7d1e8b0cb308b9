//! What each access does to memory, and which divisions cannot trap.
//!
//! A volatile access, or one that synchronizes with other threads, may touch any memory.

use unbraid_ir::interfaces::Effect::{Allocate, Read, Write};
use unbraid_ir::interfaces::{MemoryEffects, Speculatable};
use unbraid_ir::{AttrValue, Int, Ir, Op};

use super::{AtomicOrdering, Constant, Load, Memcpy, Store};

pub(super) const ALLOCA: MemoryEffects = MemoryEffects::on(&[(Allocate, "result")]);

pub(super) const LOAD: MemoryEffects = MemoryEffects::on(&[(Read, "address")])
    .volatile_if(|ir, op| is_ordered(ir, op, Load::VOLATILE_SLOT, Load::ORDERING_SLOT));

pub(super) const STORE: MemoryEffects = MemoryEffects::on(&[(Write, "address")])
    .volatile_if(|ir, op| is_ordered(ir, op, Store::VOLATILE_SLOT, Store::ORDERING_SLOT));

pub(super) const COPY: MemoryEffects =
    MemoryEffects::on(&[(Read, "source"), (Write, "target")]).volatile_if(is_volatile);

pub(super) const FILL: MemoryEffects = MemoryEffects::on(&[(Write, "target")]).volatile_if(is_volatile);

pub(super) const UNSIGNED_DIVISION: Speculatable =
    Speculatable::when(|ir, op| divisor(ir, op).is_some_and(|by| by != 0));

/// The least integer divided by -1 overflows.
pub(super) const SIGNED_DIVISION: Speculatable =
    Speculatable::when(|ir, op| divisor(ir, op).is_some_and(|by| by != 0 && by != -1));

#[inline]
fn is_ordered(ir: &Ir, op: Op, volatile: usize, ordering: usize) -> bool {
    let ordering = op.property_at(ir, ordering).and_then(|ordering| AtomicOrdering::from_attr(ir, ordering));
    op.property_at(ir, volatile).is_some()
        || !matches!(ordering, None | Some(AtomicOrdering::NotAtomic | AtomicOrdering::Unordered))
}

/// Copies and fills have the flag in the same slot.
fn is_volatile(ir: &Ir, op: Op) -> bool {
    op.property_at(ir, Memcpy::IS_VOLATILE_SLOT).and_then(|flag| flag.as_bool()) != Some(false)
}

fn divisor(ir: &Ir, op: Op) -> Option<Int> {
    let divisor = op.operand(ir, 1);
    let value = divisor.defined_by::<Constant>(ir)?.value(ir);
    let width = divisor.ty(ir).element_or_self(ir).integer_width(ir)?;
    Some(value.as_splat(ir).unwrap_or(value).as_int(ir)?.wrap_signed(width))
}

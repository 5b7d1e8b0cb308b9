//! What a function's body holds, as far as inlining it cares.

use std::ops::Range;

use unbraid_ir::{Block, Ir, Op, Traits};

use crate::interfaces::{CallSite, Callable, InlineRule, Inlining, Placement, returns_of};
use crate::memory::{RestoreStack, SaveStack, StackSlot};

/// What a body does to the stack, beyond the slots that it makes once.
#[derive(Clone, Copy)]
pub(super) enum Stack {
    Fixed,
    /// It grows, and can be cut back.
    Released(SaveStack, RestoreStack),
    Growing,
}

pub(super) struct Body {
    pub(super) callable: Callable,
    pub(super) inlining: Inlining,
    pub(super) size: u64,
    pub(super) placement: Placement,
    /// Each block that returns, with the indices of what it returns.
    pub(super) returns: Vec<(Block, Range<usize>)>,
    /// Whether it is one block, which returns.
    pub(super) is_straight: bool,
    pub(super) has_effects: bool,
    pub(super) has_indirect_call: bool,
    /// Whether inlining it makes a slot that nothing releases.
    pub(super) has_slots: bool,
    pub(super) stack: Stack,
}

impl Body {
    /// The body of `function`, unless nothing could let it be inlined.
    pub(super) fn of(ir: &Ir, function: Op) -> Option<Self> {
        let (callable, region) = (Callable::of(ir, function)?, function.regions(ir).next()?);
        let entry = region.entry(ir).filter(|entry| !entry.is_used(ir) && !region.is_graph(ir))?;
        let inlining = Some((callable.inlining)(ir, function)).filter(|&it| it != Inlining::Never)?;
        let returns =
            returns_of(ir, region)?.into_iter().filter_map(|(last, range)| Some((last.block(ir)?, range)));
        let returns: Vec<_> = returns.collect();
        let mut body = Self {
            callable,
            inlining,
            size: 0,
            placement: Placement::Anywhere,
            is_straight: returns.len() == 1 && entry.next(ir).is_none(),
            returns,
            has_effects: false,
            has_indirect_call: false,
            has_slots: (0..entry.argument_count(ir)).any(|index| (callable.is_copied)(ir, function, index)),
            stack: Stack::Fixed,
        };
        function.walk(ir).skip(1).for_each(|op| body.note(ir, op, entry));
        (body.placement != Placement::Nowhere).then_some(body)
    }

    fn note(&mut self, ir: &Ir, op: Op, entry: Block) {
        self.size += 1;
        let placement = match op.interface::<InlineRule>(ir) {
            Some(rule) => (rule.placement)(ir, op),
            None if !op.name(ir).is_known() || op.has(ir, Traits::SYMBOL) => Placement::Nowhere,
            None => Placement::Anywhere,
        };
        self.placement = self.placement.max(placement);
        if op.has(ir, Traits::NO_EFFECTS) {
            return;
        }
        self.has_effects = self.has_effects || !op.own_effects(ir).is_none();
        self.has_indirect_call |= CallSite::of(ir, op).is_some_and(|site| site.target(ir, op).is_none());
        let Some(slot) = StackSlot::of(ir, op) else { return };
        if op.block(ir) == Some(entry) && is_fixed_slot(ir, op) {
            self.has_slots = true;
        } else {
            self.stack = match (self.stack, slot.release) {
                (Stack::Growing, _) | (_, None) => Stack::Growing,
                (_, Some((save, restore))) => Stack::Released(save, restore),
            };
        }
    }
}

/// Whether `op` makes a slot, and could do so anywhere.
pub(super) fn is_fixed_slot(ir: &Ir, op: Op) -> bool {
    let is_literal = |definer: Op| definer.operand_count(ir) == 0 && definer.is_pure(ir);
    StackSlot::of(ir, op).is_some_and(|slot| (slot.contents)(ir, op).is_some())
        && op.operands(ir).all(|operand| operand.defining_op(ir).is_some_and(is_literal))
}

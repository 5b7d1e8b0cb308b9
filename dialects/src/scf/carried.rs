//! Dropping the values that a loop need not carry.
//!
//! One that goes may free the next, as when each takes its neighbour's place. Worklists follow such chains,
//! so one rewrite ends them, in time that is linear in their length.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use unbraid_ir::{Block, Definition, Edit, Ir, Op, Result, Use, Value, Values};
use unbraid_patterns::Rewriter;

use super::canonicalize::{Keep, is_outside, keep_arguments, keep_operands, keep_results, terminator};

/// A list of values that some ops pass, as their last operands, to the last arguments of a block.
pub(super) struct Channel {
    pub(super) senders: SmallVec<[Op; 2]>,
    pub(super) block: Block,
    /// Whether the values also become the results of the loop.
    pub(super) has_results: bool,
    pub(super) count: usize,
}

/// The number of a channel, and a position in it.
type Slot = (usize, usize);

#[derive(Clone, Copy)]
struct Loop<'a> {
    op: Op,
    channels: &'a [Channel],
}

impl Loop<'_> {
    /// All slots, with the first on top of a stack.
    fn slots(self) -> SmallVec<[Slot; 8]> {
        let channels = self.channels.iter().enumerate();
        channels
            .flat_map(|(number, channel)| (0..channel.count).map(move |index| (number, index)))
            .rev()
            .collect()
    }

    /// The argument, and the result if there is one.
    fn receivers(self, ir: &Ir, (number, index): Slot) -> Values {
        let Channel { block, has_results, count, .. } = self.channels[number];
        let argument = block.argument(ir, block.argument_count(ir) - count + index);
        [argument].into_iter().chain(has_results.then(|| self.op.result_at(ir, index))).collect()
    }

    fn is_needed(self, ir: &Ir, slot: Slot) -> bool {
        self.receivers(ir, slot).iter().any(|value| value.is_used(ir))
    }

    fn sources(self, ir: &Ir, (number, index): Slot) -> SmallVec<[Use; 2]> {
        let channel = &self.channels[number];
        channel
            .senders
            .iter()
            .map(|&op| Use { op, index: op.operand_count(ir) - channel.count + index })
            .collect()
    }

    fn passed(self, ir: &Ir, slot: Slot) -> Values {
        self.sources(ir, slot).into_iter().map(|place| place.op.operand(ir, place.index)).collect()
    }

    fn slot_of_source(self, ir: &Ir, place: Use) -> Option<Slot> {
        let number = self.channels.iter().position(|channel| channel.senders.contains(&place.op))?;
        Some((number, (place.index + self.channels[number].count).checked_sub(place.op.operand_count(ir))?))
    }

    fn slot_of_argument(self, ir: &Ir, value: Value) -> Option<Slot> {
        let Definition::Argument(block, position) = value.definition(ir) else { return None };
        let number = self.channels.iter().position(|channel| channel.block == block)?;
        Some((number, (position + self.channels[number].count).checked_sub(block.argument_count(ir))?))
    }

    /// The one value from outside the loop that `slot` always holds.
    fn invariant(self, ir: &Ir, slot: Slot) -> Option<Value> {
        let origin = |value| match self.slot_of_argument(ir, value) {
            Some(from) if from.0 != slot.0 && self.channels[from.0].senders.len() == 1 => {
                self.passed(ir, from)[0]
            }
            _ => value,
        };
        let origins = self.passed(ir, slot).into_iter().map(origin);
        let mut others = origins.filter(|&value| self.slot_of_argument(ir, value) != Some(slot));
        others.next().filter(|&first| is_outside(ir, first, self.op) && others.all(|other| other == first))
    }

    /// Leaves unused the slots that never change, or that repeat another.
    fn forward(self, rw: &mut Rewriter<'_>) {
        let (mut pending, mut firsts) = (self.slots(), FxHashMap::default());
        let may_repeat = pending.len() > 1;
        while let Some(slot) = pending.pop() {
            if !self.is_needed(rw, slot) {
                continue;
            }
            let same: Values = match self.invariant(rw, slot) {
                Some(value) => smallvec![value; 2],
                None if !may_repeat => continue,
                None => match *firsts.entry((slot.0, self.passed(rw, slot))).or_insert(slot) {
                    first if first == slot => continue,
                    first => self.receivers(rw, first),
                },
            };
            let receivers = self.receivers(rw, slot);
            pending.extend(receivers[0].uses(rw).filter_map(|place| self.slot_of_source(rw, place)));
            receivers.into_iter().zip(same).for_each(|(old, new)| rw.replace_all_uses_with(old, new));
        }
    }

    /// Finds the slots that nothing needs. What was passed in them is erased if it was all that needed it.
    fn release(self, rw: &mut Rewriter<'_>) -> SmallVec<[Keep; 2]> {
        let mut keep: SmallVec<[Keep; 2]> =
            self.channels.iter().map(|it| smallvec![true; it.count]).collect();
        let (mut pending, mut freed) = (self.slots(), Values::new());
        while let Some(slot) = pending.pop() {
            if !keep[slot.0][slot.1] || self.is_needed(rw, slot) {
                continue;
            }
            keep[slot.0][slot.1] = false;
            // The slot's own argument stands in until both go, since shortening a list takes linear time.
            let spare = self.receivers(rw, slot)[0];
            for place in self.sources(rw, slot).into_iter().filter(|place| place.op != self.op) {
                freed.push(place.op.operand(rw, place.index));
                rw.set_operand(place.op, place.index, spare);
            }
            while let Some(value) = freed.pop() {
                if !value.is_live(rw) || value.is_used(rw) || is_outside(rw, value, self.op) {
                    continue;
                }
                pending.extend(self.slot_of_argument(rw, value));
                if let Some(dead) = value.defining_op(rw).filter(|op| op.is_trivially_dead(rw)) {
                    freed.extend(dead.operands(rw));
                    rw.erase_op(dead);
                }
            }
        }
        keep
    }
}

/// Drops from `channels` of the loop `op` the values that never change, that repeat another, or that nothing needs.
pub(super) fn prune(rw: &mut Rewriter<'_>, op: Op, channels: &[Channel]) -> Result {
    let this = Loop { op, channels };
    this.forward(rw);
    let keep = this.release(rw);
    if !keep.iter().any(|keep| keep.contains(&false)) {
        return Err("every carried value is needed".into());
    }
    for (channel, keep) in channels.iter().zip(&keep) {
        channel.senders.iter().for_each(|&sender| keep_operands(rw, sender, keep));
    }
    for (channel, keep) in channels.iter().zip(&keep) {
        keep_arguments(rw, channel.block, keep);
        if channel.has_results {
            keep_results(rw, op, keep);
        }
    }
    Ok(())
}

/// [`prune`] for a loop with one `body`. If that `runs` at least once, a result that it yields from outside is known.
pub(crate) fn prune_counted(rw: &mut Rewriter<'_>, op: Op, body: Block, runs: bool) -> Result {
    let (end, count, mut forwarded) = (terminator(rw, body), op.result_count(rw), false);
    if count == 0 {
        return Err("it carries nothing".into());
    }
    for index in (0..count).filter(|_| runs) {
        let (next, result) = (end.operand(rw, index), op.result_at(rw, index));
        if result.is_used(rw) && is_outside(rw, next, op) {
            rw.replace_all_uses_with(result, next);
            forwarded = true;
        }
    }
    let channel = Channel { senders: smallvec![op, end], block: body, has_results: true, count };
    prune(rw, op, &[channel]).or_else(|reason| if forwarded { Ok(()) } else { Err(reason) })
}

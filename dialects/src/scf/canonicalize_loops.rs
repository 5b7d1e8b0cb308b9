//! The patterns of `scf.for` and `scf.while`.

use smallvec::smallvec;
use unbraid_ir::{Edit, Int, Ir, Result, Type, Value, Values};
use unbraid_patterns::Rewriter;
use unbraid_patterns::matchers::{Matcher, exactly, int, op};

use super::canonicalize::{replace_with_block, terminator};
use super::carried::{self, Channel};
use super::{For, While};
use crate::arith::{self, Overflow};
use crate::canonicalize::known_truth;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Trips {
    None,
    One,
    AtLeastOne,
}

/// How often the body runs, as far as the bounds tell. A step that is not positive is undefined.
fn trips(ir: &Ir, loop_op: For) -> Option<Trips> {
    let (lower, upper, unsigned) =
        (loop_op.lower_bound(ir), loop_op.upper_bound(ir), loop_op.unsigned_cmp(ir));
    let width = lower.ty(ir).integer_width(ir).unwrap_or(Type::INDEX_WIDTH);
    let read = |value: Int| if unsigned { value.wrap_unsigned(width) } else { value };
    let constant = |value| int().matches(ir, value).ok().map(read);
    let offset = || {
        let no_wrap = if unsigned { Overflow::NUW } else { Overflow::NSW };
        upper.defined_by::<arith::AddI>(ir).filter(|sum| sum.overflow(ir).contains(no_wrap))?;
        op::<arith::AddI>()
            .binary(exactly(lower), int())
            .matches(ir, upper)
            .ok()
            .map(|(_, offset)| read(offset))
    };
    let distance = match constant(lower).zip(constant(upper)) {
        Some((lower, upper)) => upper - lower,
        None if lower == upper => Int::ZERO,
        None => offset()?,
    };
    Some(match constant(loop_op.step(ir)) {
        _ if distance <= Int::ZERO => Trips::None,
        Some(step) if step <= Int::ZERO => return None,
        step if distance <= *step.as_ref().unwrap_or(&Int::ONE) => Trips::One,
        _ => Trips::AtLeastOne,
    })
}

pub(super) fn unwrap_for(rw: &mut Rewriter<'_>, op: For) -> Result {
    match trips(rw, op) {
        Some(Trips::None) => rw.replace_op(op, op.init_args(rw)),
        Some(Trips::One) => {
            let arguments: Values = [op.lower_bound(rw)].into_iter().chain(op.init_args(rw)).collect();
            replace_with_block(rw, *op, op.body(rw), &arguments)
        }
        _ => Err("it may run more than once".into()),
    }
}

/// Stops carrying values that never change, that repeat another, or that nothing needs.
pub(super) fn prune_for(rw: &mut Rewriter<'_>, op: For) -> Result {
    let runs = op.result_count(rw) != 0 && trips(rw, op) == Some(Trips::AtLeastOne);
    carried::prune_counted(rw, *op, op.body(rw), runs)
}

pub(super) fn unwrap_while(rw: &mut Rewriter<'_>, op: While) -> Result {
    let before = op.before_body(rw);
    known_truth(rw, terminator(rw, before).operand(rw, 0)).filter(|&holds| !holds).ok_or("it may repeat")?;
    replace_with_block(rw, *op, before, &op.inits(rw))
}

/// What the condition passes on, and what the first region is given.
fn channels(ir: &Ir, op: While) -> [Channel; 2] {
    let (before, after) = (op.before_body(ir), op.after_body(ir));
    let (test, end) = (terminator(ir, before), terminator(ir, after));
    [
        Channel { senders: smallvec![test], block: after, has_results: true, count: op.result_count(ir) },
        Channel {
            senders: smallvec![*op, end],
            block: before,
            has_results: false,
            count: op.operand_count(ir),
        },
    ]
}

/// Drops the values that the condition passes on which come from outside, repeat another, or are unused.
pub(super) fn prune_while_outputs(rw: &mut Rewriter<'_>, op: While) -> Result {
    let channels = channels(rw, op);
    carried::prune(rw, *op, &channels[..1])
}

/// The same, for the values that go to either region.
pub(super) fn prune_while(rw: &mut Rewriter<'_>, op: While) -> Result {
    let channels = channels(rw, op);
    carried::prune(rw, *op, &channels)
}

/// A condition that is also passed on is true in the second region, and false once the loop is over.
pub(super) fn propagate_while_condition(rw: &mut Rewriter<'_>, op: While) -> Result {
    let test = terminator(rw, op.before_body(rw));
    let is_condition = |passed: Value| passed == test.operand(rw, 0);
    let index = test.operands(rw).skip(1).position(is_condition).ok_or("the condition is not passed on")?;
    for (receiver, holds) in [(op.after_body(rw).argument(rw, index), true), (op.result_at(rw, index), false)]
    {
        let truth = arith::Constant::of(rw, holds)?.result(rw);
        rw.replace_all_uses_with(receiver, truth);
    }
    prune_while_outputs(rw, op)
}

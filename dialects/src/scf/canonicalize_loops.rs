//! The patterns of `scf.for` and `scf.while`.

use unbraid_ir::{Definition, Edit, Int, Ir, Result, Type, Value, Values};
use unbraid_patterns::Rewriter;
use unbraid_patterns::matchers::{Matcher, exactly, int, op};

use super::canonicalize::{
    Firsts, Keep, is_outside, keep_arguments, keep_operands, keep_results, replace_with_block, terminator,
};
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
    let (body, inits, carried) = (op.body(rw), op.init_args(rw), op.iter_args(rw));
    let (end, runs) = (terminator(rw, body), !inits.is_empty() && trips(rw, op) == Some(Trips::AtLeastOne));
    let (mut keep, mut firsts, mut forwarded) = (Keep::new(), Firsts::among(inits.len()), false);
    for (index, (&init, &argument)) in inits.iter().zip(&carried).enumerate() {
        let (next, result) = (end.operand(rw, index), op.result_at(rw, index));
        let same = if next == argument || next == init {
            Some((init, init))
        } else if argument.is_used(rw) || result.is_used(rw) {
            firsts.before(index, (init, next)).map(|first| (carried[first], op.result_at(rw, first)))
        } else {
            None
        };
        if let Some((inside, outside)) = same {
            rw.replace_all_uses_with(argument, inside);
            rw.replace_all_uses_with(result, outside);
        } else if runs && result.is_used(rw) && is_outside(rw, next, *op) {
            rw.replace_all_uses_with(result, next);
            forwarded = true;
        }
    }
    keep.extend(
        carried
            .iter()
            .zip(op.results(rw))
            .map(|(argument, result)| argument.is_used(rw) || result.is_used(rw)),
    );
    if !keep.contains(&false) {
        return if forwarded { Ok(()) } else { Err("every carried value is needed".into()) };
    }
    keep_operands(rw, end, &keep);
    keep_operands(rw, *op, &keep);
    keep_arguments(rw, body, &keep);
    keep_results(rw, *op, &keep);
    Ok(())
}

pub(super) fn unwrap_while(rw: &mut Rewriter<'_>, op: While) -> Result {
    let before = op.before_body(rw);
    known_truth(rw, terminator(rw, before).operand(rw, 0)).filter(|&holds| !holds).ok_or("it may repeat")?;
    replace_with_block(rw, *op, before, &op.inits(rw))
}

/// Drops the arguments of the first region that never change, that repeat another, or that are unused.
pub(super) fn prune_while_inputs(rw: &mut Rewriter<'_>, op: While) -> Result {
    let (before, after, inits) = (op.before_body(rw), op.after_body(rw), op.inits(rw));
    let (test, end, mut firsts) = (terminator(rw, before), terminator(rw, after), Firsts::among(inits.len()));
    for (index, &init) in inits.iter().enumerate() {
        let (argument, next) = (before.argument(rw, index), end.operand(rw, index));
        let origin = match next.definition(rw) {
            Definition::Argument(block, position) if block == after => test.operand(rw, position + 1),
            _ => next,
        };
        let repeated = || firsts.before(index, (init, next)).map(|first| before.argument(rw, first));
        let same = (origin == argument || origin == init).then_some(init).or_else(repeated);
        same.into_iter().for_each(|same| rw.replace_all_uses_with(argument, same));
    }
    let keep: Keep = before.arguments(rw).map(|argument| argument.is_used(rw)).collect();
    if !keep.contains(&false) {
        return Err("every carried value is needed".into());
    }
    keep_operands(rw, end, &keep);
    keep_operands(rw, *op, &keep);
    keep_arguments(rw, before, &keep);
    Ok(())
}

/// Drops the values that the condition passes on which come from outside, repeat another, or are unused.
pub(super) fn prune_while_outputs(rw: &mut Rewriter<'_>, op: While) -> Result {
    let (test, after, count) = (terminator(rw, op.before_body(rw)), op.after_body(rw), op.result_count(rw));
    let receivers = |ir: &Ir, index| [after.argument(ir, index), op.result_at(ir, index)];
    let mut firsts = Firsts::among(count);
    for index in 0..count {
        let passed = test.operand(rw, index + 1);
        let repeated = || firsts.before(index, passed).map(|first| receivers(rw, first));
        let same = is_outside(rw, passed, *op).then_some([passed; 2]).or_else(repeated);
        for (old, new) in receivers(rw, index).into_iter().zip(same.into_iter().flatten()) {
            rw.replace_all_uses_with(old, new);
        }
    }
    let keep: Keep =
        (0..count).map(|index| receivers(rw, index).iter().any(|value| value.is_used(rw))).collect();
    if !keep.contains(&false) {
        return Err("every result is needed".into());
    }
    keep_operands(rw, test, &keep);
    keep_arguments(rw, after, &keep);
    keep_results(rw, *op, &keep);
    Ok(())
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

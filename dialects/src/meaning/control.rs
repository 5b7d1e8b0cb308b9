//! Branches and structured control flow. A parallel loop runs its iterations in order.

use unbraid_ir::interfaces::{Execute, Inputs, Machine, Step, Stuck};
use unbraid_ir::{Datum, DialectRegistry, Int, Type};

use super::integer::Reading;
use super::{Outcome, attach, nothing, word};

pub(crate) const CONDITIONAL_BRANCH: Execute =
    Execute::new(|_, x| Ok(Step::Branch((x.signed(0)? == 0).into())));

pub(crate) const SWITCH: Execute = Execute::new(|_, x| {
    let (ir, flag) = (x.ir(), x.unsigned(0)?);
    let mut cases =
        x.op().property(ir, "case_values").and_then(|cases| cases.elements(ir)).into_iter().flatten();
    let taken = cases.position(|case| case.as_int(ir).is_some_and(|it| it.wrap_unsigned(x.width(0)) == flag));
    Ok(Step::Branch(taken.map_or(0, |case| case + 1)))
});

pub(crate) fn register_cf(registry: &mut DialectRegistry) {
    let assert =
        Execute::new(|_, x| if x.signed(0)? == 0 { Err(Stuck::Undefined("it fails")) } else { nothing() });
    attach(registry, "cf", &[("assert", assert), ("cond_br", CONDITIONAL_BRANCH), ("switch", SWITCH)]);
}

pub(crate) fn register_scf(registry: &mut DialectRegistry) {
    let rows = [
        ("if", Execute::new(|machine, x| one_of(machine, x, || Ok((x.signed(0)? == 0).into())))),
        ("index_switch", Execute::new(index_switch)),
        ("execute_region", ONCE),
        ("for", Execute::new(counted)),
        ("while", Execute::new(conditioned)),
        ("parallel", Execute::new(parallel)),
        ("forall", Execute::new(forall)),
    ];
    attach(registry, "scf", &rows);
}

pub(crate) const ONCE: Execute = Execute::new(|machine, x| one_of(machine, x, || Ok(0)));

/// Runs the region that `pick` gives the index of, and has what it yields.
pub(crate) fn one_of(
    machine: &mut dyn Machine,
    x: &Inputs<'_>,
    pick: impl Fn() -> Outcome<usize>,
) -> Outcome<Step> {
    Ok(match machine.resumed() {
        Some((_, yielded)) => Step::Done(yielded),
        None => Step::Enter(x.op().region(x.ir(), pick()?), Vec::new()),
    })
}

fn index_switch(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let cases = x.op().property(x.ir(), "cases").and_then(|it| it.as_dense_array(x.ir())).unwrap_or_default();
    let flag = word(x.get(0))?;
    one_of(machine, x, || Ok(cases.iter().position(|&case| case == flag).map_or(0, |case| case + 1)))
}

fn positive(step: Int) -> Outcome<Int> {
    if step > Int::ZERO { Ok(step) } else { Err(Stuck::Undefined("its step is not positive")) }
}

fn counted(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let (ir, op) = (x.ir(), x.op());
    let reading = if op.property(ir, "unsignedCmp").is_some() { Reading::Unsigned } else { Reading::Signed };
    let (counter, mut carried) = match (machine.resumed(), machine.state().pop()) {
        (Some((_, yielded)), Some(Datum::Int(last))) => (last + positive(reading.operand(x, 2)?)?, yielded),
        _ => (reading.operand(x, 0)?, x.all()[3..].to_vec()),
    };
    if reading.wrap(&counter, x.width(0)) != counter {
        return Err(Stuck::Undefined("its counter overflows"));
    }
    if counter >= reading.operand(x, 1)? {
        return Ok(Step::Done(carried));
    }
    carried.insert(0, Datum::Int(counter.wrap_signed(x.width(0))));
    machine.state().push(counter.into());
    Ok(Step::Enter(op.region(ir, 0), carried))
}

fn conditioned(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let [before, after] = [0, 1].map(|index| x.op().region(x.ir(), index));
    Ok(match machine.resumed() {
        None => Step::Enter(before, x.all().to_vec()),
        Some((ended, yielded)) if ended == after => Step::Enter(before, yielded),
        Some((_, mut passed)) => match word(&passed.remove(0))? {
            0 => Step::Done(passed),
            _ => Step::Enter(after, passed),
        },
    })
}

/// The point numbered `number` in row-major order, among those from each lower to each upper bound in steps.
pub(crate) fn point(bounds: &[Datum], rank: usize, mut number: i64) -> Outcome<Option<Vec<Datum>>> {
    let mut point = vec![Datum::Poison; rank];
    for dimension in (0..rank).rev() {
        let [lower, upper, step] =
            [0, 1, 2].map(|group| word(&bounds[group * rank + dimension]).map(i128::from));
        let (lower, step) = (lower?, step?);
        positive(step.into())?;
        let count = (upper? - lower + step - 1).div_euclid(step);
        if count <= 0 {
            return Ok(None);
        }
        point[dimension] = Int::from(lower + i128::from(number) % count * step).into();
        number = (i128::from(number) / count) as i64;
    }
    Ok((number == 0).then_some(point))
}

/// The state is the number of the next point, the results so far, and the values that wait to be reduced.
fn parallel(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let (ir, op) = (x.ir(), x.op());
    let (body, count) = (op.region(ir, 0), op.result_count(ir));
    let (bounds, initial) = x.all().split_at(x.all().len() - count);
    let resumed = machine.resumed();
    let state = machine.state();
    match resumed {
        None => state.extend([0.into()].into_iter().chain(initial.iter().cloned())),
        Some((ended, offered)) if ended == body => state.extend(offered.into_iter().rev()),
        Some((reduction, mut reduced)) => {
            state[1 + reduction.position(ir)] = reduced.pop().ok_or(Stuck::Unknown)?
        }
    }
    if let waiting @ 1.. = state.len() - 1 - count {
        let reduce = body.entry(ir).and_then(|block| block.last_op(ir)).ok_or(Stuck::Unknown)?;
        let pair = [Some(state[1 + count - waiting].clone()), state.pop()];
        return Ok(Step::Enter(reduce.region(ir, count - waiting), pair.into_iter().flatten().collect()));
    }
    let number = word(&state[0])?;
    state[0] = (number + 1).into();
    Ok(point(bounds, bounds.len() / 3, number)?
        .map_or_else(|| Step::Done(state.split_off(1)), |it| Step::Enter(body, it)))
}

/// Only a loop on buffers has a meaning.
fn forall(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    if x.op().result_count(x.ir()) != 0 {
        return Err(Stuck::Unknown);
    }
    let bounds = mixed_lists(x, 0, &["staticLowerBound", "staticUpperBound", "staticStep"])?;
    let number = machine.state().pop().map_or(Ok(0), |number| word(&number))?;
    machine.state().push((number + 1).into());
    point(&bounds, bounds.len() / 3, number)?
        .map_or_else(nothing, |it| Ok(Step::Enter(x.op().region(x.ir(), 0), it)))
}

/// The entries of some lists of constants and values, whose values are the operands from `first` on.
pub(crate) fn mixed_lists(x: &Inputs<'_>, first: usize, properties: &[&str]) -> Outcome<Vec<Datum>> {
    let (mut values, mut all) = (x.all()[first..].iter().cloned(), Vec::new());
    for name in properties {
        let list = x.op().property(x.ir(), name).and_then(|it| it.as_dense_array(x.ir()));
        for &entry in list.ok_or(Stuck::Unknown)? {
            all.push(if entry == Type::DYNAMIC {
                values.next().ok_or(Stuck::Unknown)?
            } else {
                entry.into()
            });
        }
    }
    Ok(all)
}

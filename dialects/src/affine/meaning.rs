//! What the ops compute. A map that overflows, or divides by a number below 1, is undefined.

use unbraid_ir::interfaces::{Evaluate, Execute, Inputs, Machine, RegionPoint, Step, Stuck};
use unbraid_ir::{
    AffineExpr, AffineExprKind, AffineMap, AffineOperator, Attr, Datum, DialectRegistry, Int, Ir, Op, Type,
    Value,
};

use super::applied::sites;
use super::{For, If, LinearizeIndex, Parallel};
use crate::meaning::buffers::{Buffer, combine};
use crate::meaning::control::{mixed_lists, one_of, point};
use crate::meaning::{Outcome, attach, nothing, one, word};

const OVERFLOW: Stuck = Stuck::Undefined("an index overflows");
const DIVISOR: Stuck = Stuck::Undefined("it divides by a number that is not positive");

pub(super) fn register(registry: &mut DialectRegistry) {
    let functions = [
        ("apply min", Evaluate::new(|x| least(&results(x, 0)?).map(Datum::from))),
        ("max", Evaluate::new(|x| greatest(&results(x, 0)?).map(Datum::from))),
        ("delinearize_index", Evaluate::new(delinearize)),
        ("linearize_index", Evaluate::new(linearize)),
    ];
    attach(registry, "affine", &functions);
    let actions = [
        ("for", Execute::new(counted)),
        ("if", Execute::new(|machine, x| one_of(machine, x, || Ok((!holds(x)?).into())))),
        ("parallel", Execute::new(parallel)),
        ("load", Execute::new(|machine, x| one(machine.load(address(machine, x, 0, &[])?, x.ty(0))?))),
        ("store", Execute::new(|it, x| it.store(address(it, x, 1, &[])?, x.ty(1), x.get(0)).and(nothing()))),
        ("vector_load", Execute::new(vector_load)),
        ("vector_store", Execute::new(vector_store)),
        ("prefetch", Execute::new(|_, _| nothing())),
    ];
    attach(registry, "affine", &actions);
}

fn divides(operator: AffineOperator) -> bool {
    !matches!(operator, AffineOperator::Add | AffineOperator::Mul)
}

/// Whether the op is defined for all operands, overflow aside, and ends.
pub(super) fn is_total(ir: &Ir, op: Op) -> bool {
    let is_safe = |expr: &AffineExpr| match expr.kind() {
        AffineExprKind::Binary(operator, _, by) if divides(operator) => {
            by.as_constant().is_some_and(|by| by > 0)
        }
        _ => true,
    };
    op.cast::<For>(ir).is_none_or(|op| op.step(ir) > 0)
        && sites(ir, op).all(|site| site.map.results().iter().flat_map(AffineExpr::walk).all(is_safe))
}

pub(super) fn arm(ir: &Ir, op: Op, source: Op, known: &dyn Fn(Value) -> Option<Attr>) -> Option<RegionPoint> {
    let set = op.cast::<If>(ir).filter(|_| source == op)?.condition(ir);
    let inputs: Vec<i64> = op.operands(ir).map(|input| known(input)?.as_i64(ir)).collect::<Option<_>>()?;
    Some(RegionPoint::Region(usize::from(!set.contains(&inputs)?)))
}

fn evaluate(map: &AffineMap, inputs: &[i64]) -> Outcome<Vec<i64>> {
    let (dimensions, symbols) = inputs.split_at(map.dimensions());
    let step = |expr: &AffineExpr, operands| match (expr.kind(), operands) {
        (AffineExprKind::Binary(operator, ..), Some((_, ..=0))) if divides(operator) => Err(DIVISOR),
        (AffineExprKind::Binary(operator, ..), Some((left, right))) => {
            operator.evaluate(left, right).ok_or(OVERFLOW)
        }
        _ => expr.evaluate(dimensions, symbols).ok_or(Stuck::Unknown),
    };
    map.results().iter().map(|result| result.try_fold(step)).collect()
}

/// The results of the op's map with this number.
fn results(x: &Inputs<'_>, number: usize) -> Outcome<Vec<i64>> {
    let site = sites(x.ir(), x.op()).nth(number).ok_or(Stuck::Unknown)?;
    evaluate(site.map, &x.all()[site.operands].iter().map(word).collect::<Outcome<Vec<_>>>()?)
}

fn least(numbers: &[i64]) -> Outcome<i64> {
    numbers.iter().copied().min().ok_or(Stuck::Unknown)
}

fn greatest(numbers: &[i64]) -> Outcome<i64> {
    numbers.iter().copied().max().ok_or(Stuck::Unknown)
}

/// The entries of the basis for all but the first of `digits`. Its values are the operands from `first` on.
fn radices(x: &Inputs<'_>, first: usize, digits: usize) -> Outcome<Vec<i64>> {
    let basis = mixed_lists(x, first, &["static_basis"])?;
    basis.iter().skip(usize::from(basis.len() == digits)).map(word).collect()
}

fn delinearize(x: &Inputs<'_>) -> Outcome {
    let (mut rest, mut digits) = (word(x.get(0))?, Vec::new());
    for radix in radices(x, 1, x.op().result_count(x.ir()))?.into_iter().rev() {
        digits.push(AffineOperator::Mod.evaluate(rest, radix).ok_or(DIVISOR)?.into());
        rest = rest.div_euclid(radix);
    }
    Ok(if digits.is_empty() {
        rest.into()
    } else {
        Datum::parts([rest.into()].into_iter().chain(digits.into_iter().rev()))
    })
}

fn linearize(x: &Inputs<'_>) -> Outcome {
    let (count, mut total) = (x.op().operand_range(x.ir(), 0).len(), Int::ZERO);
    let is_disjoint = x.op().cast::<LinearizeIndex>(x.ir()).is_some_and(|op| op.disjoint(x.ir()));
    let radices = [None].into_iter().chain(radices(x, count, count)?.into_iter().map(Some));
    for (digit, radix) in x.all()[..count].iter().map(word).zip(radices) {
        let digit = digit?;
        x.promise(!is_disjoint || radix.is_none_or(|radix| (0..radix).contains(&digit)))?;
        total = (total * Int::from(radix.unwrap_or(0)) + Int::from(digit)).wrap_signed(Type::INDEX_WIDTH);
    }
    Ok(total.into())
}

fn holds(x: &Inputs<'_>) -> Outcome<bool> {
    let set = x.op().cast::<If>(x.ir()).ok_or(Stuck::Unknown)?.condition(x.ir());
    let mut sides = results(x, 0)?.into_iter().zip(set.constraints());
    Ok(sides.all(|(side, (_, is_equality))| side == 0 || side > 0 && !is_equality))
}

fn counted(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let (ir, op) = (x.ir(), x.op().cast::<For>(x.ir()).ok_or(Stuck::Unknown)?);
    let (counter, mut carried) = match (machine.resumed(), machine.state().pop()) {
        (Some(_), _) if op.step(ir) <= 0 => return Err(Stuck::Undefined("its step is not positive")),
        (Some((_, yielded)), Some(last)) => (word(&last)?.checked_add(op.step(ir)).ok_or(OVERFLOW)?, yielded),
        _ => (greatest(&results(x, 0)?)?, x.all()[op.operand_range(ir, 2)].to_vec()),
    };
    if counter >= least(&results(x, 1)?)? {
        return Ok(Step::Done(carried));
    }
    carried.insert(0, counter.into());
    machine.state().push(counter.into());
    Ok(Step::Enter(op.region(ir), carried))
}

/// The state is the results so far, and then the number of the next point.
fn parallel(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let (ir, op) = (x.ir(), x.op().cast::<Parallel>(x.ir()).ok_or(Stuck::Unknown)?);
    let (dimensions, kinds) = op.dimensions(ir).zip(op.kinds(ir)).ok_or(Stuck::Unknown)?;
    let (mut lower, mut upper) = (&results(x, 0)?[..], &results(x, 1)?[..]);
    let mut grid: [Vec<Datum>; 3] = Default::default();
    for (from, to, step) in &dimensions {
        grid[0].push(greatest(lower.split_off(..from.map().results().len()).unwrap_or_default())?.into());
        grid[1].push(least(upper.split_off(..to.map().results().len()).unwrap_or_default())?.into());
        grid[2].push((*step).into());
    }
    let (resumed, state) = (machine.resumed(), machine.state());
    let number = state.pop().map_or(Ok(0), |number| word(&number))?;
    for (index, (kind, ty)) in kinds.into_iter().zip(op.result_types(ir)).enumerate() {
        match &resumed {
            Some((_, yielded)) => state[index] = combine(ir, kind, ty, &state[index], &yielded[index])?,
            None => state.push(kind.identity(ir, ty).map_or(Datum::Poison, |it| Datum::from_attr(ir, it))),
        }
    }
    let Some(point) = point(&grid.concat(), dimensions.len(), number)? else {
        return Ok(Step::Done(std::mem::take(state)));
    };
    state.push((number + 1).into());
    Ok(Step::Enter(op.region(ir), point))
}

/// The address that the map gives in the memref that is operand `index`, with `shift` added to the last indices.
fn address(machine: &dyn Machine, x: &Inputs<'_>, index: usize, shift: &[i64]) -> Outcome<u64> {
    let mut indices = results(x, 0)?;
    indices
        .iter_mut()
        .rev()
        .zip(shift.iter().rev())
        .for_each(|(index, by)| *index = index.saturating_add(*by));
    Buffer::of(x.get(index))?.address(machine, x.ir(), x.ty(index), &indices)
}

/// The indices of the elements of `vector`, in row-major order.
fn lanes(ir: &Ir, vector: Value) -> Outcome<impl Iterator<Item = Vec<i64>>> {
    let ty = vector.ty(ir);
    ty.shape(ir).filter(|_| !ty.is_scalable(ir)).map(crate::meaning::buffers::indices).ok_or(Stuck::Unknown)
}

fn vector_load(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let load = |lane: Vec<i64>| machine.load(address(machine, x, 0, &lane)?, x.ty(0));
    one(Datum::parts(lanes(x.ir(), x.op().result(x.ir()))?.map(load).collect::<Outcome<Vec<_>>>()?))
}

fn vector_store(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    for (number, lane) in lanes(x.ir(), x.op().operand(x.ir(), 0))?.enumerate() {
        machine.store(address(machine, x, 1, &lane)?, x.ty(1), x.get(0).part(number))?;
    }
    nothing()
}

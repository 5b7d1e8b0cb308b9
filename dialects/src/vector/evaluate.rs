//! What the ops on vectors in registers compute. Scalable vectors are left unknown. So is an op under a [`Mask`],
//! unless it is given the mask after its operands.

use unbraid_ir::interfaces::{Evaluate, Inputs, Stuck};
use unbraid_ir::{Datum, Int, Type};

use super::shape::{count, is_vector, scalar, sizes};
use super::*;

type Outcome<T = Datum> = Result<T, Stuck>;

fn operand_type(x: &Inputs<'_>, operand: usize) -> Type {
    x.op().operand(x.ir(), operand).ty(x.ir())
}

/// Each position within `sizes`, if there are few enough.
fn all_within(sizes: &[i64]) -> Outcome<impl Iterator<Item = Position> + use<>> {
    count(sizes).filter(|&count| count <= MAX_ELEMENTS).map(|_| positions(sizes)).ok_or(Stuck::Unknown)
}

fn mask<'a>(x: &Inputs<'a>) -> Option<&'a Datum> {
    x.all().get(x.op().operand_count(x.ir()))
}

fn require_plain(x: &Inputs<'_>) -> Outcome<()> {
    let (ir, op) = (x.ir(), x.op());
    let is_scalable = op.operand_types(ir).chain(op.result_types(ir)).any(|ty| ty.is_scalable(ir));
    if is_scalable || is_masked(ir, op) && mask(x).is_none() { Err(Stuck::Unknown) } else { Ok(()) }
}

fn element(x: &Inputs<'_>, operand: usize, position: &[i64]) -> Outcome {
    let flat = flat_index(sizes(x.ir(), operand_type(x, operand)), position).ok_or(Stuck::Unknown)?;
    match x.get(operand) {
        Datum::Attr(_) => Err(Stuck::Unknown),
        whole => Ok(whole.part(flat).clone()),
    }
}

/// A vector or a scalar of type `ty`, with what `at` gives for each position.
fn tabulate(x: &Inputs<'_>, ty: Type, mut at: impl FnMut(&[i64]) -> Outcome) -> Outcome {
    if !is_vector(x.ir(), ty) {
        return at(&[]);
    }
    Ok(Datum::parts(
        all_within(sizes(x.ir(), ty))?.map(|position| at(&position)).collect::<Outcome<Vec<_>>>()?,
    ))
}

/// The results of the op, with what `at` gives for the number of a result and a position.
fn results(x: &Inputs<'_>, at: impl Fn(usize, &[i64]) -> Outcome) -> Outcome {
    require_plain(x)?;
    let each = |(result, ty)| tabulate(x, ty, |position| at(result, position));
    let mut all = x.op().result_types(x.ir()).enumerate().map(each).collect::<Outcome<Vec<_>>>()?;
    Ok(if all.len() == 1 { all.remove(0) } else { Datum::parts(all) })
}

pub(super) const REARRANGE: Evaluate = Evaluate::new(|x| {
    let (ir, op) = (x.ir(), x.op());
    if op.is::<Broadcast>(ir) && matches!(x.get(0), Datum::Int(_) | Datum::Float(_)) {
        return Ok(x.get(0).clone());
    }
    let moves = *op.interface::<Rearrangement>(ir).ok_or(Stuck::Unknown)?;
    let index = |operand| x.get(operand).as_int().map_or(Some(POISON_INDEX), Int::to_i64);
    results(x, |result, position| match moves.origin_given(ir, op, result, position, &index) {
        Some(Origin::Operand(operand, position)) => element(x, operand, &position),
        Some(Origin::Poison) => Ok(Datum::Poison),
        None => Err(Stuck::Unknown),
    })
});

/// Combines two scalars of the element type of the result.
pub(super) fn combine(x: &Inputs<'_>, kind: CombiningKind, a: &Datum, b: &Datum) -> Outcome {
    use CombiningKind::*;
    let ty = x.result_type();
    match (a, b, ty.as_float(x.ir()).filter(|format| format.width() <= 64)) {
        (Datum::Poison, ..) | (_, Datum::Poison, _) => Ok(Datum::Poison),
        (Datum::Int(a), Datum::Int(b), _) => {
            let unsigned = |it: &&Int| (it.is_negative(), Int::clone(it));
            let exact = match kind {
                Add => a + b,
                Mul => a * b,
                And => a & b,
                Or => a | b,
                Xor => a ^ b,
                MinSI => a.min(b).clone(),
                MaxSI => a.max(b).clone(),
                MinUI => std::cmp::min_by_key(a, b, unsigned).clone(),
                MaxUI => std::cmp::max_by_key(a, b, unsigned).clone(),
                _ => return Err(Stuck::Unknown),
            };
            Ok(Datum::Int(exact).wrapped(x.ir(), ty))
        }
        (&Datum::Float(a), &Datum::Float(b), Some(format)) => {
            let (a, b) = (format.bits_to_f64(a), format.bits_to_f64(b));
            Ok(x.float(match kind {
                Add => a + b,
                Mul => a * b,
                MinimumF | MaximumF if a.is_nan() || b.is_nan() => f64::NAN,
                MinNumF | MaxNumF if a.is_nan() || b.is_nan() => a.min(b),
                MinimumF | MinNumF => std::cmp::min_by(a, b, f64::total_cmp),
                MaximumF | MaxNumF => std::cmp::max_by(a, b, f64::total_cmp),
                _ => return Err(Stuck::Unknown),
            }))
        }
        _ => Err(Stuck::Unknown),
    }
}

fn kind(x: &Inputs<'_>) -> Outcome<CombiningKind> {
    let stated = x.op().property(x.ir(), "kind");
    stated.map_or(Some(CombiningKind::Add), |kind| kind.cast::<CombiningKind>(x.ir())).ok_or(Stuck::Unknown)
}

/// Combines what `term` gives at each point of `space` into the element of operand `acc` that `kept` picks.
fn accumulate(
    x: &Inputs<'_>,
    space: &[i64],
    acc: usize,
    kept: &[usize],
    term: impl Fn(&[i64]) -> Outcome,
) -> Outcome {
    require_plain(x)?;
    let (kind, ty) = (kind(x)?, x.op().result(x.ir()).ty(x.ir()));
    let start = |position: Position| {
        (acc < x.op().operand_count(x.ir())).then(|| element(x, acc, &position)).transpose()
    };
    let mut totals = all_within(sizes(x.ir(), ty))?.map(start).collect::<Outcome<Vec<_>>>()?;
    for (flat, point) in all_within(space)?.enumerate() {
        if mask(x).map(|mask| crate::meaning::word(mask.part(flat))).transpose()? == Some(0) {
            continue;
        }
        let total =
            &mut totals[flat_index(sizes(x.ir(), ty), &project(&point, kept)).ok_or(Stuck::Unknown)?];
        let next = term(&point)?;
        *total = Some(total.as_ref().map_or(Ok(next.clone()), |total| combine(x, kind, total, &next))?);
    }
    let mut totals = totals.into_iter();
    tabulate(x, ty, |_| Ok(totals.next().flatten().unwrap_or(Datum::Poison)))
}

fn project(point: &[i64], axes: &[usize]) -> Position {
    axes.iter().map(|&axis| point[axis]).collect()
}

pub(super) const REDUCE: Evaluate = Evaluate::new(|x| {
    let reduced = x.op().cast::<MultiReduction>(x.ir()).map(|op| op.reduced(x.ir())).unwrap_or_default();
    let kept: Vec<usize> = (0..reduced.len()).filter(|&axis| !reduced[axis]).collect();
    accumulate(x, sizes(x.ir(), operand_type(x, 0)), 1, &kept, |point| element(x, 0, point))
});

/// An element of an operand, as a number of the element type of the result.
fn widened(x: &Inputs<'_>, operand: usize, position: &[i64]) -> Outcome {
    match (element(x, operand, position)?, x.ty(operand).as_float(x.ir())) {
        (Datum::Float(bits), Some(format)) if x.ty(operand) != x.result_type() => {
            Ok(x.float(format.bits_to_f64(bits)))
        }
        (other, _) => Ok(other),
    }
}

fn sum_of_products(x: &Inputs<'_>, space: &[i64], [lhs, rhs, acc]: [&[usize]; 3]) -> Outcome {
    accumulate(x, space, 2, acc, |point| {
        let (a, b) = (widened(x, 0, &project(point, lhs))?, widened(x, 1, &project(point, rhs))?);
        combine(x, CombiningKind::Mul, &a, &b)
    })
}

pub(super) const CONTRACT: Evaluate = Evaluate::new(|x| {
    let found = x
        .op()
        .cast::<Contract>(x.ir())
        .and_then(|op| op.iteration_space(x.ir()).zip(op.operand_axes(x.ir())));
    let (space, [lhs, rhs, acc]) = found.ok_or(Stuck::Unknown)?;
    sum_of_products(x, &space.iter().map(|it| it.size).collect::<Position>(), [&lhs, &rhs, &acc])
});

pub(super) const OUTER_PRODUCT: Evaluate = Evaluate::new(|x| {
    let space = sizes(x.ir(), x.op().result(x.ir()).ty(x.ir()));
    let all = &[0, 1][..space.len()];
    sum_of_products(x, space, [&all[..1], &all[1..], all])
});

/// The op may be fused or not, so only a run picks one.
pub(super) const MULTIPLY_ADD: Evaluate = Evaluate::elementwise(|x| {
    let (a, b, c) = (x.f64(0)?, x.f64(1)?, x.f64(2)?);
    if x.is_folding() { Err(Stuck::Unknown) } else { Ok(x.float(a.mul_add(b, c))) }
});

pub(super) const SCAN: Evaluate = Evaluate::new(|x| {
    require_plain(x)?;
    let (ir, op) = (x.ir(), x.op().cast::<Scan>(x.ir()).ok_or(Stuck::Unknown)?);
    let (shape, along) = (sizes(ir, operand_type(x, 0)), op.reduction_dim(ir) as usize);
    let (stride, mut running) = (count(&shape[along + 1..]).ok_or(Stuck::Unknown)?, Vec::<Datum>::new());
    let mut last = Vec::new();
    for mut position in all_within(shape)? {
        let is_last = position[along] + 1 == shape[along];
        let next = match (position[along], op.inclusive(ir)) {
            (0, true) => element(x, 0, &position)?,
            (0, false) => element(x, 1, &[&position[..along], &position[along + 1..]].concat())?,
            (_, inclusive) => {
                position[along] -= i64::from(!inclusive);
                combine(x, op.kind(ir), &running[running.len() - stride], &element(x, 0, &position)?)?
            }
        };
        last.extend(is_last.then(|| next.clone()));
        running.push(next);
    }
    Ok(Datum::parts([Datum::parts(running), Datum::parts(last)]))
});

pub(super) const BITCAST: Evaluate = Evaluate::new(|x| {
    let (ir, source, result) = (x.ir(), operand_type(x, 0), x.op().result(x.ir()).ty(x.ir()));
    let (from, to) =
        scalar(ir, source).bit_width(ir).zip(scalar(ir, result).bit_width(ir)).ok_or(Stuck::Unknown)?;
    // Where the elements change their size, the order of bytes matters, which is the target's.
    if x.is_folding() && from != to
        || from == 0
        || from.max(to) > u128::BITS
        || matches!(x.get(0), Datum::Attr(_))
    {
        return Err(Stuck::Unknown);
    }
    results(x, |_, position| {
        let start = flat_index(sizes(ir, result), position).ok_or(Stuck::Unknown)? * to as usize;
        let (first, last) = (start / from as usize, (start + to as usize - 1) / from as usize);
        let mut bits = Int::ZERO;
        for index in (first..=last).rev() {
            bits = bits << from
                | match x.get(0).part(index) {
                    Datum::Int(number) => number.wrap_unsigned(from),
                    &Datum::Float(own) => own.into(),
                    _ => return Ok(Datum::Poison),
                };
        }
        let bits = (bits >> (start % from as usize) as u32).wrap_unsigned(to);
        if x.result_type().as_float(ir).is_some() {
            bits.to().map(Datum::Float).ok_or(Stuck::Unknown)
        } else {
            Ok(bits.into())
        }
    })
});

fn box_mask(x: &Inputs<'_>, lengths: &[Int]) -> Outcome {
    let is_below = |(index, length): (&i64, &Int)| Int::from(*index).cmp(length).is_lt();
    results(x, |_, position| Ok(position.iter().chain(&[0]).zip(lengths).all(is_below).into()))
}

pub(super) const CREATE_MASK: Evaluate = Evaluate::new(|x| {
    box_mask(x, &(0..x.all().len()).map(|operand| x.signed(operand)).collect::<Outcome<Vec<_>>>()?)
});

pub(super) const CONSTANT_MASK: Evaluate = Evaluate::new(|x| {
    let lengths = x.op().cast::<ConstantMask>(x.ir()).ok_or(Stuck::Unknown)?.mask_dim_sizes(x.ir());
    box_mask(x, &lengths.iter().map(|&length| length.into()).collect::<Vec<_>>())
});

pub(super) const STEP: Evaluate = Evaluate::new(|x| results(x, |_, position| Ok(position[0].into())));

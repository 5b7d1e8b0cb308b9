//! Tuples, and the complex ops whose result IEEE arithmetic fixes to the last bit.

use unbraid_ir::interfaces::{Evaluate, Inputs, Stuck};
use unbraid_ir::{Datum, DialectRegistry};

use super::float::{Operator, Real};
use super::{Outcome, attach};

const GATHER: Evaluate = Evaluate::new(|x| Ok(Datum::parts(x.all().iter().cloned())));

/// The part at `index`, unless `whole` is a constant whose parts cannot be told.
pub(super) fn part(whole: &Datum, index: usize) -> Outcome {
    match whole {
        Datum::Parts(parts) => parts.get(index).cloned().ok_or(Stuck::Unknown),
        Datum::Attr(_) => Err(Stuck::Unknown),
        each => Ok(each.clone()),
    }
}

pub(crate) fn register_tuple(registry: &mut DialectRegistry) {
    let get = Evaluate::new(|x| {
        let index = x.op().property(x.ir(), "index").and_then(|index| index.as_i64(x.ir()));
        part(x.get(0), index.ok_or(Stuck::Unknown)? as usize)
    });
    attach(registry, "tuple", &[("make", GATHER), ("get", get)]);
}

pub(crate) fn register_complex(registry: &mut DialectRegistry) {
    let rows = [
        ("create", GATHER),
        ("re", Evaluate::new(|x| part(x.get(0), 0))),
        ("im", Evaluate::new(|x| part(x.get(0), 1))),
        ("add", Evaluate::new(|x| by_parts(x, Operator::Add))),
        ("sub", Evaluate::new(|x| by_parts(x, Operator::Subtract))),
        ("mul", Evaluate::new(multiply)),
        ("neg", Evaluate::new(|x| number(x, 0).and_then(|[re, im]| Ok(pair(re.negated()?, im.negated()?))))),
        ("conj", Evaluate::new(|x| number(x, 0).and_then(|[re, im]| Ok(pair(re, im.negated()?))))),
        ("eq", Evaluate::new(|x| Ok(are_equal(x)?.into()))),
        ("neq", Evaluate::new(|x| Ok((!are_equal(x)?).into()))),
    ];
    attach(registry, "complex", &rows);
}

fn number(x: &Inputs<'_>, index: usize) -> Outcome<[Real; 2]> {
    let ty = x.op().operand(x.ir(), index).ty(x.ir()).representation(x.ir()).and_then(|it| it.part(0));
    let kind = ty.and_then(|ty| ty.as_float(x.ir())).ok_or(Stuck::Unknown)?;
    let real = |at| match part(x.get(index), at)? {
        Datum::Float(bits) => Ok(Real { kind, bits }),
        Datum::Poison => Err(Stuck::Poison),
        _ => Err(Stuck::Unknown),
    };
    Ok([real(0)?, real(1)?])
}

fn pair(re: Real, im: Real) -> Datum {
    Datum::parts([re, im].map(|part| Datum::Float(part.bits)))
}

fn by_parts(x: &Inputs<'_>, operator: Operator) -> Outcome {
    let ([a, b], [c, d]) = (number(x, 0)?, number(x, 1)?);
    Ok(pair(operator.on(a, c)?, operator.on(b, d)?))
}

fn multiply(x: &Inputs<'_>) -> Outcome {
    let ([a, b], [c, d]) = (number(x, 0)?, number(x, 1)?);
    let times = |left, right| Operator::Multiply.on(left, right);
    Ok(pair(
        Operator::Subtract.on(times(a, c)?, times(b, d)?)?,
        Operator::Add.on(times(b, c)?, times(a, d)?)?,
    ))
}

fn are_equal(x: &Inputs<'_>) -> Outcome<bool> {
    Ok(number(x, 0)?.map(Real::widen) == number(x, 1)?.map(Real::widen))
}

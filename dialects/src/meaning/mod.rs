//! What the ops compute. Arithmetic and control flow that several dialects share are defined once.

pub(crate) mod aggregates;
pub(crate) mod buffers;
pub(crate) mod control;
pub(crate) mod float;
pub(crate) mod integer;
pub(crate) mod llvm;

use std::any::Any;

use unbraid_ir::interfaces::{Evaluate, Step, Stuck};
use unbraid_ir::{Datum, DialectRegistry};

/// What an op computes, or why it does not.
pub(crate) type Outcome<T = Datum> = Result<T, Stuck>;

/// Declares an elementwise [`Evaluate`] for each row.
macro_rules! meanings {
    ($($name:ident = $compute:expr;)*) => {
        $(pub(crate) const $name: unbraid_ir::interfaces::Evaluate =
            unbraid_ir::interfaces::Evaluate::elementwise($compute);)*
    };
}

pub(crate) use meanings;

/// Only the operand that is picked can make the result poison.
pub(crate) const SELECT: Evaluate =
    Evaluate::elementwise(|x| Ok(x.get(if x.signed(0)? == 0 { 2 } else { 1 }).clone()));

pub(crate) const POISON: Evaluate = Evaluate::new(|_| Ok(Datum::Poison));

/// Gives each op of `dialect` that a row names, with spaces between the names, the row's interface.
pub(crate) fn attach<I: Any + Copy + Send + Sync>(
    registry: &mut DialectRegistry,
    dialect: &str,
    rows: &[(&str, I)],
) {
    for (names, interface) in rows {
        for name in names.split(' ') {
            let op = registry.op(&format!("{dialect}.{name}")).expect("a row names ops of its dialect");
            registry.attach_to(op, *interface);
        }
    }
}

/// The step of an op that is done and has no results.
pub(crate) fn nothing() -> Outcome<Step> {
    Ok(Step::Done(Vec::new()))
}

/// The step of an op that is done and has one result.
pub(crate) fn one(result: impl Into<Datum>) -> Outcome<Step> {
    Ok(Step::Done(vec![result.into()]))
}

/// An index, a size or an address.
pub(crate) fn word(datum: &Datum) -> Outcome<i64> {
    match datum {
        Datum::Poison => Err(Stuck::Poison),
        other => other.as_int().and_then(|value| value.wrap_signed(i64::BITS).to_i64()).ok_or(Stuck::Unknown),
    }
}

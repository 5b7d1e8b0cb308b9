//! The arithmetic that several dialects share, defined once.

pub(crate) mod float;
pub(crate) mod integer;

use unbraid_ir::Datum;
use unbraid_ir::interfaces::{Evaluate, Stuck};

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

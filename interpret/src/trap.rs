//! Why a run has no result.

use std::fmt;

use unbraid_ir::interfaces::Stuck;
use unbraid_ir::{Diagnostic, Ir, Op};

/// The kind of a [`Trap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The program aborted, or did something undefined.
    Undefined,
    /// It ran more ops than it had [fuel](crate::Interpreter::fuel) for.
    OutOfFuel,
    /// It has an op or a type whose meaning the interpreter does not know.
    Unsupported,
}

/// The end of a run that did not return.
#[derive(Clone, Debug)]
pub struct Trap {
    cause: Cause,
    diagnostic: Diagnostic,
}

impl Trap {
    pub(crate) fn new(cause: Cause, diagnostic: impl Into<Diagnostic>) -> Self {
        Self { cause, diagnostic: diagnostic.into() }
    }

    pub(crate) fn at(ir: &Ir, op: Op, stuck: Stuck) -> Self {
        let (cause, message) = match stuck {
            Stuck::Poison => (Cause::Undefined, "acts on poison".to_owned()),
            Stuck::Undefined(reason) => (Cause::Undefined, format!("has no defined behaviour: {reason}")),
            _ => (Cause::Unsupported, "cannot be interpreted with these operands and types".to_owned()),
        };
        Self::new(cause, op.error(ir, message))
    }

    /// What kind of end it was.
    pub fn cause(&self) -> Cause {
        self.cause
    }
}

impl From<Trap> for Diagnostic {
    fn from(trap: Trap) -> Self {
        trap.diagnostic
    }
}

impl fmt::Display for Trap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostic.fmt(f)
    }
}

impl std::error::Error for Trap {}

//! The checks that declarations cannot state. They refuse what MLIR refuses, and whatever passes them prints
//! in a form that reads back the same.
//!
//! A fault that has no position is placed at the op by the verifier.

mod control;
mod functions;
mod memory;
mod symbols;
mod values;

use unbraid_ir::{Attr, Ir, Op, Result};

pub(super) use self::control::*;
pub(super) use self::functions::*;
pub(super) use self::memory::*;
pub(super) use self::symbols::*;
pub(super) use self::values::*;
use super::nodes;

#[inline]
pub(super) fn require(holds: bool, otherwise: &'static str) -> Result {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

/// Checks that `attr`, if there is one, is a node of `kind`.
#[inline]
pub(super) fn node(ir: &Ir, op: Op, attr: Option<Attr>, kind: &str) -> Result {
    match attr {
        Some(attr) if !nodes::is(ir, attr, kind) => {
            Err(op.error(ir, format!("needs a `#llvm.{kind}`, but has `{}`", attr.display(ir))))
        }
        _ => Ok(()),
    }
}

fn node_list(ir: &Ir, op: Op, list: Option<&[Attr]>, kind: &str) -> Result {
    list.unwrap_or_default().iter().try_for_each(|&item| node(ir, op, Some(item), kind))
}

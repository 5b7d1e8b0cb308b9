//! Affine expressions, maps and sets: plain values that need no context.
//!
//! An expression is simplified as it is built, by the rules that MLIR applies, so two that MLIR holds equal are equal
//! here and are spelled alike. Arithmetic never wraps: a rule that would overflow is not applied. No depth of
//! expression overflows the call stack.

mod expr;
mod flatten;
mod layout;
mod map;
mod rules;
mod set;
mod spell;

pub use self::expr::{AffineExpr, AffineExprKind, AffineOperator};
pub use self::map::AffineMap;
pub use self::set::IntegerSet;
pub(crate) use self::spell::{Piece, spell};

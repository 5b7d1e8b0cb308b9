//! The dialect conversion driver of unbraid.
//!
//! A [`Conversion`] joins a [`ConversionTarget`], which says what is legal, a
//! [`TypeConverter`](unbraid_typeconv::TypeConverter), which says which *pieces* each value becomes, and
//! patterns, which rewrite illegal ops. This crate knows no dialect.
//!
//! # What is promised
//!
//! - **1→N is the normal case.** A pattern gets the [`Pieces`] of each operand, and gives the pieces of each
//!   result. They stand where the value stood, and are checked when they are given.
//! - **All or nothing.** A pattern that fails leaves no trace. A conversion that fails leaves the IR as it
//!   was, handles and use order included, and returns a [`Report`] of all that went wrong.
//! - **Edits are real at once.** No erased op lingers in a block.
//! - **Every run ends**, and takes no call stack for the depth of regions or for the number of hops.
//!
//! # What a pattern sees
//!
//! Ops are visited in pre-order, and definitions before their uses. When a value is replaced with one of
//! the same type, its uses change at once. When it is replaced with pieces of other types, the users that
//! are not yet converted keep the old value, with its old type. That value is then
//! [detached](unbraid_ir::Definition::Detached): nothing defines it. The pieces of a value that was not
//! replaced (yet) are detached values too.
//!
//! A detached value can be used like any other. When all patterns have run, each that is still used gets
//! a definition: the value that it turned out to stand for, or else a [materialization](Materialization).

#![forbid(unsafe_code)]

mod chain;
mod conversion;
mod driver;
mod graph;
mod mapping;
mod materialize;
mod operands;
mod pattern;
mod plan;
mod reconcile;
mod report;
mod rewriter;
mod setup;
mod target;

pub use self::conversion::{Conversion, Folding, Materialization, NextRewrite, Outcome};
pub use self::driver::ConversionDriver;
pub use self::graph::Coverage;
pub use self::operands::{Adaptor, Operands, OperandsIter, Pieces};
pub use self::pattern::{ConversionPattern, PatternOptions};
pub use self::reconcile::reconcile_unrealized_casts;
pub use self::report::{
    Attempt, IllegalOp, MaterializationKind, MissingMaterialization, OpSummary, Reason, Report,
};
pub use self::rewriter::{ConversionPatternRewriter, Structure};
pub use self::target::{ConversionTarget, Legality};

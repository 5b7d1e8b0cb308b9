//! The IR of unbraid: storage, undo journal, builder, verifier and MLIR text.
//!
//! A [`Context`] interns types and attributes for all threads. An [`Ir`] owns ops, values, blocks and
//! regions, which `Copy` handles refer to. Read through a handle, change through [`Edit`], and make ops
//! through [`Build`].

#![forbid(unsafe_code)]

mod affine;
mod attributes;
mod builder;
pub mod builtin;
mod clone;
pub mod constraints;
mod context;
#[doc(hidden)]
#[allow(missing_debug_implementations, reason = "only the output of `dialect!` names these types")]
pub mod definition;
mod diagnostic;
mod dialect;
mod dominance;
#[doc(hidden)]
#[allow(missing_debug_implementations, reason = "only the drivers in `unbraid-patterns` name these types")]
pub mod driving;
mod edit;
mod effects;
mod float;
mod fold;
mod handles;
mod int;
pub mod interfaces;
mod layout;
mod listener;
mod location;
mod meaning;
pub mod mixed;
#[allow(missing_docs, missing_debug_implementations, reason = "only the output of its macros names these")]
mod nest;
mod side_table;
mod stack;
mod storage;
#[doc(hidden)]
#[allow(missing_debug_implementations, reason = "only the output of `dialect!` names these types")]
pub mod support;
mod symbols;
pub mod text;
mod types;
mod verify;
mod workers;

pub use self::affine::{AffineExpr, AffineExprKind, AffineMap, AffineOperator, IntegerSet};
pub use self::attributes::{Affine, Attr, AttrKind, NamedAttr, Opaque, Part};
pub use self::builder::{BlockPoint, Build, Builder, Cursor, InsertPoint, OpState};
pub use self::clone::Mapping;
pub use self::context::{Context, DialectRegistry};
#[doc(inline)]
pub use self::definition::{
    Arity, AttrValue, Dialect, DialectName, HasOperands, IntoAttr, OpDefinition, OpName, OpTable,
    OperandSource, ParametricName, Symbol, SymbolName, Traits, TypeConstraint, TypedOp, TypedType, Unit,
};
pub use self::diagnostic::{Diagnostic, Position, Result, Severity};
pub use self::dominance::{Dominance, DominanceFrontiers, DominatorTree};
pub use self::edit::{Edit, Replacement};
pub use self::effects::Effects;
pub use self::float::FloatKind;
pub use self::handles::{Block, Definition, Folded, Handle, Items, Op, Region, Use, Value, Values, Walk};
pub use self::int::Int;
pub use self::layout::{DataLayout, Representation};
pub use self::listener::{Change, Listener};
pub use self::location::{Location, LocationKind};
pub use self::meaning::Datum;
pub use self::side_table::SideTable;
pub use self::storage::Ir;
pub use self::storage::journal::Checkpoint;
pub use self::symbols::{SymbolTable, SymbolVisibility};
pub use self::types::{Signedness, Type, TypeKind};
pub use self::verify::{verify, verify_on};
pub use self::workers::Workers;

//! A middle end for any dialect. Each pass is one function, and knows ops only by their interfaces.
//!
//! | To | Call | It asks ops for |
//! |---|---|---|
//! | Do all of the below | [`optimize`] | |
//! | Split stack slots | [`split_slots`] | [`memory`] |
//! | Turn stack slots into values | [`promote_slots`] | [`memory`], and `RegionFlow` |
//! | Inline calls | [`Inliner`] | `FunctionLike`, `CallLike` and `ReturnLike`, or [`interfaces`] |
//! | Propagate constants | [`propagate_constants`] | `Evaluate` or a fold hook, `BranchLike` and `RegionFlow` |
//! | Drop unused arguments and results | [`remove_dead_values`] | The same edges, and effects |
//! | Hoist out of loops | [`hoist_loop_invariants`] | `LoopLike` and `Speculatable` |
//! | Erase unused symbols | [`erase_dead_symbols`], [`privatize_symbols`] | Nothing |
//!
//! The analyses behind them are [`SymbolUses`], [`CallGraph`], [`Loops`] and [`dataflow`]. All of it takes time
//! close to linear in the IR, and none of it uses the call stack for depth.

#![forbid(unsafe_code)]

mod calls;
mod constants;
pub mod dataflow;
mod dead_values;
mod hoist;
mod inline;
pub mod interfaces;
mod loops;
pub mod memory;
mod optimize;
mod symbols;

pub use self::calls::{Call, CallGraph};
pub use self::constants::propagate_constants;
pub use self::dead_values::{RemovalReport, remove_dead_values};
pub use self::hoist::hoist_loop_invariants;
pub use self::inline::{Candidate, InlineReport, Inliner};
pub use self::loops::Loops;
pub use self::memory::promote::promote_slots;
pub use self::memory::split::split_slots;
pub use self::optimize::{optimize, optimize_with};
pub use self::symbols::{SymbolUse, SymbolUses, erase_dead_symbols, privatize_symbols};

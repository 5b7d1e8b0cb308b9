//! Rewrite patterns for unbraid, with the greedy and walk drivers and CSE.
//!
//! A pattern is a function of a [`Rewriter`] and an op. It returns `Ok` once it has rewritten the op, or
//! else the reason why it declines. Many are shorter as [`rules!`]. Collect patterns in a [`PatternSet`], [freeze](PatternSet::freeze)
//! that, and hand it to a [`GreedyDriver`] or a [`WalkDriver`].
//!
//! ```
//! use unbraid_ir::{Context, Edit, Ir, OpName, text};
//! use unbraid_patterns::{GreedyDriver, PatternSet, Root};
//!
//! let cx = Context::new();
//! let mut ir = Ir::new(&cx);
//! let module = text::parse(&mut ir, "input.mlir", r#"
//!     %a = "my.source"() : () -> i32
//!     %b = "my.copy"(%a) : (i32) -> i32
//!     "my.sink"(%b) : (i32) -> ()
//! "#)?;
//!
//! let mut patterns = PatternSet::new();
//! patterns.add_for(Root::Op(OpName::get(&cx, "my.copy")), "drop-copy", |rw, op| {
//!     rw.replace_op(op, op.operand(rw, 0))
//! });
//! let report = GreedyDriver::new(&patterns.freeze()).run(&mut ir, module).into_result()?;
//! assert_eq!(report.count("drop-copy"), 1);
//! # Ok::<(), unbraid_ir::Diagnostic>(())
//! ```

#![forbid(unsafe_code)]

mod cse;
mod fold;
mod frozen;
mod greedy;
mod loans;
mod log;
pub mod matchers;
mod pattern;
mod regions;
mod report;
mod rewriter;
pub mod rules;
mod run;
mod set;
mod shape;
mod walk;

pub use self::cse::{CseReport, eliminate_common_subexpressions};
pub use self::fold::FoldOutcome;
pub use self::frozen::FrozenPatternSet;
pub use self::greedy::{GreedyDriver, Order, Strictness};
pub use self::loans::Loans;
#[doc(hidden)]
pub use self::log::Transcript;
pub use self::pattern::{Pattern, PatternInfo, RewritePattern, Root};
pub use self::regions::RegionSimplification;
pub use self::report::{Report, StopReason};
pub use self::rewriter::Rewriter;
pub use self::set::{Canonicalize, PatternSet};
pub use self::walk::WalkDriver;

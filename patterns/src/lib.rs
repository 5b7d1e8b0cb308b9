//! Rewrite patterns for unbraid, with the greedy and walk drivers and CSE.
//!
//! A pattern is a function of a [`Rewriter`] and an op. It returns `Ok` once it has rewritten the op, or
//! else the reason why it declines. Collect patterns in a [`PatternSet`], and [freeze](PatternSet::freeze)
//! that to hand it to a driver.

#![forbid(unsafe_code)]

mod fold;
mod frozen;
mod pattern;
mod rewriter;
mod set;

pub use self::fold::FoldOutcome;
pub use self::frozen::FrozenPatternSet;
pub use self::pattern::{Pattern, PatternInfo, RewritePattern, Root};
pub use self::rewriter::Rewriter;
pub use self::set::{Canonicalize, PatternSet};

//! The drivers, the matchers and CSE, through the public API.

mod aids;
mod cse;
mod greedy;
mod regions;
mod rewriter;
mod shapes;
mod straight_line;
mod support;
mod walk;

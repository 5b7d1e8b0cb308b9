//! The drivers, the matchers and CSE, through the public API.

mod aids;
mod cse;
mod greedy;
mod naive;
mod reach;
mod regions;
mod rewriter;
mod rules;
mod shapes;
mod support;
mod walk;

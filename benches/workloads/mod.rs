//! Seeded inputs for the benchmarks.

pub(crate) mod locals;
mod modules;
pub(crate) mod straight_line;

pub(crate) use self::modules::{arithmetic, control_flow, tuple_calls};
pub(crate) use self::straight_line::{Program, many_rules, plain_driver, three_patterns, three_rules};

//! Tests of the shipped dialects, through the public API.

mod builders;
mod layouts;
mod refusals;
mod support;
mod syntax;

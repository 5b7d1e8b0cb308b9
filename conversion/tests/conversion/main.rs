//! Tests of dialect conversion, through the public API.

mod atomic;
mod by_function;
mod hops;
mod legality;
mod materialize;
mod reconcile;
mod rename;
mod report;
mod rewriter;
mod scale;
mod structural;
mod support;
mod tracing;
mod types;
mod validity;

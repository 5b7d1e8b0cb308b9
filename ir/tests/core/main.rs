//! Storage, edits, the journal and the analyses, through the public API.

mod affine;
mod building;
mod dominance;
mod interning;
mod layouts;
mod random_edits;
mod recycling;
mod support;
mod symbols;
mod threads;
mod verifier;

//! A dialect as data: its ops, types and attributes, what they must satisfy, and how they are written.
//!
//! `dialect!`, ODS and IRDL are each read into this model. [`mod@format`] compiles its assembly formats and
//! [`inference`] orders its type rules, so all three agree on what a format means. The crate knows no IR: the
//! macro turns the outcome into tables, and `unbraid-import` makes the same tables at run time.
//!
//! It is public only for those two crates. It is not part of the API of unbraid, and changes with them.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "a part has a comment where its name does not say all")]

mod expr;
mod form;
pub mod format;
pub mod inference;
mod model;
pub mod names;

pub use self::{expr::*, form::*, model::*};

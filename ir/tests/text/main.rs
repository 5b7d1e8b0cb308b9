//! Reading and writing text, through the public API.

mod aliases;
mod custom_syntax;
mod errors;
mod hooks;
mod limits;
mod random;
mod saved_files;
mod spelling;
mod structure;
mod support;
mod values;

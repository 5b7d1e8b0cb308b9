//! A middle end for any dialect.

#![forbid(unsafe_code)]

//! A dialect as data.

#![forbid(unsafe_code)]

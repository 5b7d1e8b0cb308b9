//! The procedural macro behind unbraid's dialect declarations.

#![forbid(unsafe_code)]

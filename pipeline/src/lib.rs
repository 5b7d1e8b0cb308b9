//! The pass manager of unbraid, and a reusable opt command.

#![forbid(unsafe_code)]

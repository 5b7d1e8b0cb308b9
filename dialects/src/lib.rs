//! MLIR's core dialects for unbraid.

#![forbid(unsafe_code)]

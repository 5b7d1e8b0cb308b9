//! Writes the LLVM dialect as LLVM IR.

#![forbid(unsafe_code)]

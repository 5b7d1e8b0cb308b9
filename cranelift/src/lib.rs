//! Compiles and runs the LLVM dialect with Cranelift.

#![deny(unsafe_code)]

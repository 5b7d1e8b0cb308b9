//! Tests of the shipped dialects, through the public API.

mod buffer_refusals;
mod builders;
mod canonicalize;
mod folds;
mod layouts;
mod linalg;
mod llvm;
mod nesting;
mod refusals;
mod support;
mod syntax;
mod tensor_refusals;
mod vector_refusals;

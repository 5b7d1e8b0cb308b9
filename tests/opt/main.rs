//! `unbraid-opt` and the shipped passes, from the outside.

mod bad_input;
mod buffers;
mod c_abi;
mod cases;
mod deep;
mod diagnostics;
mod faults;
mod flags;
mod fuzzed;
mod linalg;
mod lower_all;
mod lowering;
mod middle_end;
mod mistakes;
#[cfg(unix)]
mod output;
mod random_programs;
mod readme;
mod repeated_lines;
mod rules;
mod splitting;
mod support;
mod tensors;
mod threads;
mod vectors;
mod watching;

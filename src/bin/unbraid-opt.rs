//! Runs the shipped passes on MLIR text. `unbraid-opt --help` lists them.

#![forbid(unsafe_code)]

use std::process::ExitCode;

use unbraid::pipeline::Opt;

fn main() -> ExitCode {
    Opt::new("unbraid-opt", unbraid::dialects::registry(), unbraid::passes::registry()).main()
}

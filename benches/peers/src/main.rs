//! Runs unbraid, MLIR 22 and pliron in turn on the same inputs, checks that they agree, prints the tables
//! of `docs/performance.md`, and draws its chart.
//!
//! ```text
//! cargo run --release --manifest-path benches/peers/Cargo.toml
//! ```
//!
//! Needs Debian's `mlir-22-tools`, `libmlir-22-dev`, `llvm-22` and `llvm-22-dev`, and a C++ compiler.

#![forbid(unsafe_code)]

mod chart;
mod commands;
mod drivers;
mod process;
#[path = "../../workloads/mod.rs"]
#[expect(dead_code, reason = "`cargo bench` uses the rest")]
mod workloads;

use self::process::Result;

/// How many times faster unbraid is at one job.
struct Ratio {
    job: String,
    times: f64,
}

fn main() -> Result<()> {
    if let [_, functions, mode] = &std::env::args().collect::<Vec<_>>()[..] {
        return drivers::run_own(functions.parse()?, mode);
    }
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
    std::fs::create_dir_all(process::SCRATCH)?;
    drivers::build()?;
    commands::build()?;
    let mut ratios = drivers::compare()?;
    ratios.extend(drivers::compare_rules()?);
    ratios.extend(commands::compare()?);
    Ok(std::fs::write("docs/performance.svg", chart::draw(&ratios))?)
}

//! The greedy drivers of the three libraries, on the same three patterns. Only the driver is timed.

use std::time::Instant;

use unbraid::dialects::arith;
use unbraid::ir::SideTable;
use unbraid::prelude::*;

use crate::Ratio;
use crate::process::{Result, SCRATCH, run, save};
use crate::workloads::{Program, plain_driver, three_patterns};

/// How often each driver runs. Its best time counts.
const ROUNDS: usize = 15;

fn program(functions: usize) -> Program {
    Program::new(1_000_000, functions, 50)
}

pub(crate) fn build() -> Result<()> {
    run("cargo build --release --manifest-path benches/peers/Cargo.toml --package pliron-peer", None)?;
    let llvm = run("llvm-config-22 --prefix", None)?.stdout;
    let llvm = llvm.trim();
    let flags =
        format!("-O2 -std=c++17 -DNDEBUG -I{llvm}/include -L{llvm}/lib -Wl,-rpath,{llvm}/lib -lMLIR -lLLVM");
    run(&format!("c++ benches/peers/mlir/peephole.cpp {flags} -o {SCRATCH}/mlir-peer"), None).map(drop)
}

/// Does for unbraid what each peer's `main` does, in a process of its own as they have.
pub(crate) fn run_own(functions: usize, local: bool) -> Result<()> {
    let (mut ir, module) = program(functions).build(&Context::new())?;
    let functions: Vec<Op> = module.body(&ir).ops(&ir).collect();
    let patterns = three_patterns(local).freeze();

    let start = Instant::now();
    for &function in &functions {
        _ = plain_driver(&patterns).run(&mut ir, function).into_result()?;
    }
    let elapsed = start.elapsed();

    let (mut ops, mut digest, mut digests) = (0, 0u64, SideTable::<Value, u64>::new());
    for op in functions.iter().flat_map(|function| function.walk(&ir).skip(1)) {
        let kind = u64::from(op.is::<arith::AddI>(&ir)) + 2 * u64::from(op.is::<arith::MulI>(&ir));
        let mix =
            |own: u64, value| own.wrapping_mul(1_000_003).wrapping_add(*digests.get(value).unwrap_or(&0));
        let own = op.operands(&ir).fold(kind, mix);
        let number = |value: Value| value.constant(&ir)?.as_i64(&ir);
        match op.results(&ir).next() {
            Some(result) => _ = digests.insert(result, own + number(result).unwrap_or(0) as u64),
            None => digest = digest.wrapping_add(own),
        }
        ops += 1;
    }
    println!("{} {ops} {digest}", elapsed.as_nanos());
    Ok(())
}

pub(crate) fn compare() -> Result<Vec<Ratio>> {
    println!(
        "| Three patterns on 1M ops, ns per op | unbraid | MLIR 22 | pliron 0.20 | unbraid, not `local` | Ops left |"
    );
    println!("|---|---|---|---|---|---|");
    let mut ratios = Vec::new();
    for (shape, functions) in [("2,000 functions", 2_000), ("one function", 1)] {
        let program = program(functions);
        let input = save("program.txt", &program.to_string())?;
        let own = format!("benches/peers/target/release/peers {functions}");
        let pliron = "benches/peers/target/release/pliron-peer".to_owned();
        let commands = [format!("{own} local"), format!("{SCRATCH}/mlir-peer"), pliron, own];
        let (mut best, mut agreed) = ([f64::INFINITY; 4], None);
        for (index, command) in (0..ROUNDS).flat_map(|_| commands.iter().enumerate()) {
            let output = run(command, Some(&input))?.stdout;
            let (nanoseconds, left) = output.split_once(' ').ok_or("a peer printed no figures")?;
            best[index] = best[index].min(nanoseconds.parse::<f64>()? / program.op_count() as f64);
            if agreed.get_or_insert_with(|| left.to_owned()) != left {
                return Err(format!("`{command}` leaves other ops: {left} against {agreed:?}").into());
            }
        }
        let ([ours, mlir, pliron, not_local], agreed) = (best, agreed.unwrap_or_default());
        let [mlir_cell, pliron_cell] =
            [mlir, pliron].map(|theirs| format!("{theirs:.0} ({:.1}×)", theirs / ours));
        let left = agreed.split(' ').next().unwrap_or_default();
        println!("| {shape} | {ours:.0} | {mlir_cell} | {pliron_cell} | {not_local:.0} | {left} |");
        for (peer, theirs) in [("MLIR", mlir), ("pliron", pliron)] {
            ratios.push(Ratio {
                job: format!("Three patterns, {shape}, against {peer}"),
                times: theirs / ours,
            });
        }
    }
    Ok(ratios)
}

//! The greedy drivers of the three libraries, on the same patterns. Only the driver is timed.

use std::time::Instant;

use unbraid::ir::SideTable;
use unbraid::prelude::*;

use crate::Ratio;
use crate::process::{Result, SCRATCH, run, save};
use crate::workloads::straight_line::kinds;
use crate::workloads::{Program, many_rules, plain_driver, three_patterns, three_rules};

/// How often each driver runs. Its best time counts.
const ROUNDS: usize = 15;

const OWN: &str = "benches/peers/target/release/peers";
const OPS: usize = 1_000_000;

fn program(functions: usize, mode: &str) -> Program {
    if mode == "500-rules" {
        Program::for_many_rules(OPS, functions)
    } else {
        Program::new(OPS, functions, 50)
    }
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
pub(crate) fn run_own(functions: usize, mode: &str) -> Result<()> {
    let (mut ir, module) = program(functions, mode).build(&Context::new())?;
    let functions: Vec<Op> = module.body(&ir).ops(&ir).collect();
    let (patterns, is_plain) = match mode {
        "three-rules" => (three_rules().freeze(), false),
        "500-rules" => (many_rules().freeze(), false),
        _ => (three_patterns(mode == "local").freeze(), true),
    };

    let start = Instant::now();
    for &function in &functions {
        let mut driver = if is_plain { plain_driver(&patterns) } else { GreedyDriver::new(&patterns) };
        _ = driver.run(&mut ir, function).into_result()?;
    }
    let elapsed = start.elapsed();

    let (mut ops, mut digest, mut digests) = (0, 0u64, SideTable::<Value, u64>::new());
    for op in functions.iter().flat_map(|function| function.walk(&ir).skip(1)) {
        let kind = kinds().iter().position(|&kind| kind == op.name(&ir)).map_or(0, |index| index as u64 + 1);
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

/// The best time of each of `commands` for one op of `program`, and the number of ops that all of them leave.
fn race<const N: usize>(program: &Program, commands: &[String; N]) -> Result<([f64; N], String)> {
    let input = save("program.txt", &program.to_string())?;
    let (mut best, mut agreed) = ([f64::INFINITY; N], None);
    for (index, command) in (0..ROUNDS).flat_map(|_| commands.iter().enumerate()) {
        let output = run(command, Some(&input))?.stdout;
        let (nanoseconds, left) = output.split_once(' ').ok_or("a peer printed no figures")?;
        best[index] = best[index].min(nanoseconds.parse::<f64>()? / program.op_count() as f64);
        if agreed.get_or_insert_with(|| left.to_owned()) != left {
            return Err(format!("`{command}` leaves other ops: {left} against {agreed:?}").into());
        }
    }
    Ok((best, agreed.unwrap_or_default().split(' ').next().unwrap_or_default().to_owned()))
}

pub(crate) fn compare_rules() -> Result<Vec<Ratio>> {
    println!(
        "\n| Default settings of both drivers, 1M ops, ns per op | unbraid | MLIR 22 | Ops left |\n|---|---|---|---|"
    );
    let mut ratios = Vec::new();
    for (row, mode) in [("three rules", "three-rules"), ("500 rules", "500-rules")] {
        let commands = [format!("{OWN} 2000 {mode}"), format!("{SCRATCH}/mlir-peer {mode}")];
        let ([ours, mlir], left) = race(&program(2_000, mode), &commands)?;
        println!("| {row} | {ours:.0} | {mlir:.0} ({:.1}×) | {left} |", mlir / ours);
        ratios.push(Ratio { job: format!("Greedy driver, {row}, against MLIR"), times: mlir / ours });
    }
    Ok(ratios)
}

pub(crate) fn compare() -> Result<Vec<Ratio>> {
    println!(
        "| Three patterns on 1M ops, ns per op | unbraid | MLIR 22 | pliron 0.20 | unbraid, not `local` | Ops left |"
    );
    println!("|---|---|---|---|---|---|");
    let mut ratios = Vec::new();
    for (shape, functions) in [("2,000 functions", 2_000), ("one function", 1)] {
        let own = format!("{OWN} {functions}");
        let pliron = "benches/peers/target/release/pliron-peer".to_owned();
        let commands =
            [format!("{own} local"), format!("{SCRATCH}/mlir-peer plain"), pliron, format!("{own} plain")];
        let ([ours, mlir, pliron, not_local], left) = race(&program(functions, "plain"), &commands)?;
        let [mlir_cell, pliron_cell] =
            [mlir, pliron].map(|theirs| format!("{theirs:.0} ({:.1}×)", theirs / ours));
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

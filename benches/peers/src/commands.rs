//! `unbraid-opt` beside `mlir-opt`, on one thread.

use crate::process::{Finished, Result, SCRATCH, run, save};
use crate::{Ratio, workloads};

/// How often each tool runs. Its best time counts.
const ROUNDS: usize = 5;

const OURS: &str = "target/release/unbraid-opt";
const THEIRS: &str = "mlir-opt-22";
const TIMED: &str = "--mlir-disable-threading --mlir-timing --verify-each=false";
const GENERIC: &str = "--mlir-print-op-generic";
const CANONICALIZE: &str = "--canonicalize";
const TO_LLVM: &str = "--convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts";
const TO_LLVM_WITHOUT_ROLLBACK: &str = "--convert-scf-to-cf=allow-pattern-rollback=0 \
    --convert-to-llvm=allow-pattern-rollback=0 --reconcile-unrealized-casts";

struct Job {
    name: &'static str,
    input: fn() -> Result<String>,
    ours: &'static str,
    /// mlir-opt's ways to do it, of which the fastest counts.
    theirs: &'static [&'static str],
}

const JOBS: [Job; 5] = [
    Job {
        name: "Canonicalize 400,000 ops in 1,000 functions",
        input: || Ok(workloads::arithmetic(400_000, 1_000)),
        ours: CANONICALIZE,
        theirs: &[CANONICALIZE],
    },
    Job {
        name: "Canonicalize 400,000 ops in one function",
        input: || Ok(workloads::arithmetic(400_000, 1)),
        ours: CANONICALIZE,
        theirs: &[CANONICALIZE],
    },
    Job {
        name: "Split tuples 1→N through 100,000 calls",
        input: || Ok(workloads::tuple_calls(100_000)),
        ours: "--decompose-tuples",
        theirs: &["--test-decompose-call-graph-types"],
    },
    Job {
        name: "Lower 200,000 ops to LLVM",
        input: || Ok(workloads::control_flow(200_000)),
        ours: TO_LLVM,
        theirs: &[TO_LLVM, TO_LLVM_WITHOUT_ROLLBACK],
    },
    Job {
        name: "Read, verify and print rustc's output",
        input: compiled_rust,
        ours: GENERIC,
        theirs: &[GENERIC],
    },
];

pub(crate) fn build() -> Result<()> {
    run("cargo build --release --bin unbraid-opt", None).map(drop)
}

/// A Rust program and the standard library that it uses, as one module of the LLVM dialect.
fn compiled_rust() -> Result<String> {
    let flags = "-Copt-level=1 -Clto=fat -Ccodegen-units=1 --edition=2021 --emit=llvm-ir,link";
    run(&format!("rustc {flags} --out-dir {SCRATCH} benches/peers/word_totals.rs"), None)?;
    let stripped =
        save("stripped.ll", &run(&format!("opt-22 -strip-debug -S {SCRATCH}/word_totals.ll"), None)?.stdout)?;
    Ok(run(&format!("mlir-translate-22 --import-llvm {GENERIC}"), Some(&stripped))?.stdout)
}

/// The least milliseconds that one tool took.
#[derive(Clone, Copy)]
struct Best {
    passes: f64,
    process: f64,
}

impl Best {
    fn note(&mut self, finished: &Finished) -> Result<()> {
        let row = |name: &str| -> Result<f64> {
            let line = finished.stderr.lines().find(|line| line.ends_with(&format!(")  {name}")));
            Ok(line
                .and_then(|line| line.split_whitespace().next())
                .ok_or("a timing row is missing")?
                .parse()?)
        };
        self.passes = self.passes.min(1e3 * (row("Total")? - row("Parser")? - row("Output")? - row("Rest")?));
        self.process = self.process.min(1e3 * finished.seconds);
        Ok(())
    }
}

/// The ops in what `command` makes of `input`, once mlir-opt has verified them.
fn ops_left(command: &str, input: &str) -> Result<usize> {
    let result = save("result.mlir", &run(command, Some(input))?.stdout)?;
    let generic = run(&format!("{THEIRS} {GENERIC}"), Some(&result))?.stdout;
    Ok(generic.lines().filter(|line| line.contains("\"(")).count())
}

pub(crate) fn compare() -> Result<Vec<Ratio>> {
    println!("\n| unbraid-opt against mlir-opt 22 | In the passes, ms | Whole process, ms | Ops left |");
    println!("|---|---|---|---|");
    let mut ratios = Vec::new();
    for Job { name, input, ours, theirs } in JOBS {
        let input = save("input.mlir", &input()?)?;
        let [mut own, mut other] = [Best { passes: f64::INFINITY, process: f64::INFINITY }; 2];
        for _ in 0..ROUNDS {
            own.note(&run(&format!("{OURS} {TIMED} {ours}"), Some(&input))?)?;
            for flags in theirs {
                other.note(&run(&format!("{THEIRS} {TIMED} {flags}"), Some(&input))?)?;
            }
        }
        let own_ops = ops_left(&format!("{OURS} {ours}"), &input)?;
        let other_ops = ops_left(&format!("{THEIRS} {}", theirs[0]), &input)?;
        if own_ops > other_ops + other_ops / 100 {
            return Err(format!("{name}: unbraid-opt leaves {own_ops} ops, and mlir-opt {other_ops}").into());
        }
        let cell = |own: f64, other: f64| format!("{own:.0} against {other:.0} ({:.1}×)", other / own);
        let has_passes = ours != GENERIC;
        let passes = if has_passes { cell(own.passes, other.passes) } else { String::new() };
        println!(
            "| {name} | {passes} | {} | {own_ops} against {other_ops} |",
            cell(own.process, other.process)
        );
        let times = if has_passes { other.passes / own.passes } else { other.process / own.process };
        ratios.push(Ratio { job: format!("{name}, against mlir-opt"), times });
    }
    ratios.push(compare_export()?);
    Ok(ratios)
}

/// Times whole processes, since `mlir-translate` has no passes. LLVM must find the same ops in both texts.
fn compare_export() -> Result<Ratio> {
    const NAME: &str = "Write rustc's output as LLVM IR";
    let input = save("input.mlir", &compiled_rust()?)?;
    let commands = [&format!("{OURS} --emit=llvm-ir"), "mlir-translate-22 --mlir-to-llvmir"];
    let [mut best, mut counts] = [[f64::INFINITY; 2]; 2];
    for round in 0..ROUNDS {
        for (side, command) in commands.iter().enumerate() {
            let finished = run(command, Some(&input))?;
            best[side] = best[side].min(1e3 * finished.seconds);
            if round == 0 {
                let read =
                    run("opt-22 -S -passes=instsimplify", Some(&save("result.ll", &finished.stdout)?))?;
                counts[side] = read.stdout.lines().filter(|line| line.starts_with("  ")).count() as f64;
            }
        }
    }
    let ([own, other], [own_ops, other_ops]) = (best, counts);
    if (own_ops - other_ops).abs() > other_ops / 100.0 {
        return Err(
            format!("{NAME}: unbraid-opt writes {own_ops} ops, and mlir-translate {other_ops}").into()
        );
    }
    let times = other / own;
    println!(
        "| {NAME}, against mlir-translate | | {own:.0} against {other:.0} ({times:.1}×) | {own_ops} against {other_ops} |"
    );
    Ok(Ratio { job: format!("{NAME}, against mlir-translate"), times })
}

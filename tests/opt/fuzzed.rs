//! The fuzzers' oracle on the inputs that once broke it, and on mutants of good files.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs};

use crate::support::fuzzer::Fuzzer;
use crate::support::oracle::Oracle;
use crate::support::{files, scratch};

#[test]
fn past_findings_stay_fixed() {
    let oracle = Oracle::new();
    for path in files("tests/fuzzed").into_iter().chain(files("fuzz/seeds")) {
        println!("{}", path.display());
        _ = oracle.check(&fs::read(path).unwrap());
    }
}

/// The text of each MLIR file in or below `folders`.
fn texts(folders: &[&str]) -> Vec<String> {
    fn find(path: &Path) -> Vec<PathBuf> {
        let below = |path: PathBuf| if path.is_dir() { find(&path) } else { vec![path] };
        files(path).into_iter().flat_map(below).collect()
    }
    let paths = folders.iter().flat_map(|folder| find(folder.as_ref()));
    let paths = paths.filter(|path| path.extension().is_some_and(|extension| extension == "mlir"));
    paths.map(|path| fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn a_typing_slip_breaks_nothing() {
    let mut fuzzer = Fuzzer::new(1, &texts(&["tests/cases", "fuzz/seeds"]));
    for _ in 0..600 {
        let mutant = fuzzer.mutant();
        assert_eq!(fuzzer.run(mutant), None);
    }
    assert!(fuzzer.accepted > 20, "only {} mutants reached the passes", fuzzer.accepted);
}

/// Fuzzes for `UNBRAID_FUZZ_MINUTES`, or else on a few inputs. After a hang or an abort, `last.mlir` is to blame.
#[test]
fn campaign() {
    let number = |name| env::var(name).map_or(0, |text| text.parse::<u64>().unwrap());
    let (seed, length) =
        (number("UNBRAID_FUZZ_SEED"), Duration::from_secs(60 * number("UNBRAID_FUZZ_MINUTES")));
    let folder = scratch(&format!("fuzz-{seed}"));
    let mut fuzzer = Fuzzer::new(seed, &texts(&["tests", "fuzz/seeds", "dialects/tests"]));
    let (start, mut findings) = (Instant::now(), 0);
    while fuzzer.runs < 20 || start.elapsed() < length {
        let mutant = fuzzer.mutant();
        fs::write(folder.join("last.mlir"), &mutant).unwrap();
        if let Some((input, panic)) = fuzzer.run(mutant) {
            findings += 1;
            fs::write(folder.join(format!("{findings}.mlir")), input).unwrap();
            fs::write(folder.join(format!("{findings}.txt")), panic).unwrap();
        }
    }
    let summary = format!("{} inputs, {} valid, {findings} findings", fuzzer.runs, fuzzer.accepted);
    fs::write(folder.join("summary"), &summary).unwrap();
    assert_eq!(findings, 0, "{summary}, in {}", folder.display());
}

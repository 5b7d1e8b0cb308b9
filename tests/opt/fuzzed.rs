//! The fuzzer's oracle on the inputs that once broke it, and on typing slips in good files.

use std::fs;

use crate::support::files;
use crate::support::oracle::Oracle;

#[test]
fn past_findings_stay_fixed() {
    let oracle = Oracle::new();
    for path in files("tests/fuzzed").into_iter().chain(files("fuzz/seeds")) {
        println!("{}", path.display());
        oracle.check(&fs::read(path).unwrap());
    }
}

#[test]
fn a_typing_slip_breaks_nothing() {
    let (oracle, mut rng) = (Oracle::new(), fastrand::Rng::with_seed(1));
    for path in files("tests/cases") {
        let text = fs::read_to_string(path).unwrap();
        let words: Vec<_> = text.split_inclusive([' ', '\n', '(', ')', ',', '<', '>']).collect();
        for _ in 0..20 {
            let mut slipped = words.clone();
            slipped[rng.usize(..words.len())] = if rng.bool() { words[rng.usize(..words.len())] } else { "" };
            oracle.check(slipped.concat().as_bytes());
        }
    }
}

//! A mutating fuzzer that needs only stable Rust.
//!
//! It has no coverage to go by. It keeps a mutant that still verifies or that draws a new kind of error, and it
//! mostly swaps a token for another of its sort, so that many mutants get past the parser.

use std::collections::{BTreeMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use unbraid::ir::{Ir, text};

use super::context;
use super::oracle::Oracle;

const LONGEST_INPUT: usize = 6_000;
const MOST_INPUTS: usize = 20_000;

/// A context keeps all that it interns, so a new one is made now and then.
const INPUTS_PER_CONTEXT: u64 = 2_000;

/// What good files seldom hold.
const ODDITIES: &str = "0 1 -1 2 255 2147483648 4294967296 9223372036854775807 -9223372036854775808 \
    18446744073709551616 0x 1.0e999 i0 i1 i65 si8 ui1 index f80 none tuple<> tensor<*xf32> tensor<0xi1> vector<i1> \
    vector<[2]xf32> memref<*xi8> memref<?xindex> complex<i1> unit ? * \\ \" // \0 é {-# loc( () [] {} <>";

pub(crate) struct Fuzzer {
    rng: Rng,
    oracle: Oracle,
    inputs: Vec<String>,
    /// The tokens of the seeds, by [`sort`].
    words: BTreeMap<u8, Vec<String>>,
    /// The outlines of the errors and panics so far.
    seen: HashSet<String>,
    pub(crate) runs: u64,
    pub(crate) accepted: u64,
}

/// Words, with their sigil, and single characters.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || "_.".contains(c);
    let (mut tokens, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let tail = &rest[first.len_utf8()..];
        let tail =
            if is_word(first) || "%^@#!".contains(first) { tail.trim_start_matches(is_word) } else { tail };
        tokens.push(&rest[..rest.len() - tail.len()]);
        rest = tail;
    }
    tokens
}

/// Tokens of one sort can often stand for each other.
fn sort(token: &str) -> u8 {
    match token.as_bytes() {
        [b'0'..=b'9', ..] => b'0',
        [b'i' | b'f', b'0'..=b'9', ..] | b"index" => b'i',
        [b'a'..=b'z', ..] if token.contains('.') => b'.',
        [b'a'..=b'z' | b'A'..=b'Z', ..] => b'a',
        [first @ (b'%' | b'^' | b'@' | b'#' | b'!' | b' ' | b'\n'), ..] => *first,
        _ => b',',
    }
}

/// The first words of a message, without what it quotes.
fn outline(message: &str) -> String {
    let unquoted = message.lines().next().unwrap_or_default().split('`').step_by(2);
    unquoted.flat_map(str::chars).filter(|c| !c.is_ascii_digit()).take(100).collect()
}

/// Each top-level op of `file` with the symbols that it names, in both forms. A small file is a seed as it is.
fn seeds_of(file: &str) -> Vec<String> {
    let (mut ir, mut seeds) = (Ir::new(&context()), vec![file.to_owned()]);
    let Ok(module) = text::parse(&mut ir, "seed", file) else { return seeds };
    let ops: Vec<_> = module.body(&ir).ops(&ir).collect();
    for &op in &ops {
        let own = op.display(&ir).to_string();
        let names = tokens(&own);
        let is_named = |name: &str| names.iter().any(|token| token.strip_prefix('@') == Some(name));
        let is_wanted = |other: &&unbraid::ir::Op| {
            **other == op || other.symbol_name(&ir).and_then(|name| name.as_str(&ir)).is_some_and(is_named)
        };
        for generic in [false, true] {
            let texts =
                ops.iter().filter(is_wanted).map(|op| format!("{}\n", op.display(&ir).generic(generic)));
            seeds.push(texts.collect());
        }
    }
    seeds
}

impl Fuzzer {
    pub(crate) fn new(seed: u64, files: &[String]) -> Self {
        let mut words = BTreeMap::<_, Vec<_>>::new();
        for token in files.iter().flat_map(|file| tokens(file)) {
            words.entry(sort(token)).or_default().push(token.to_owned());
        }
        let mut inputs: Vec<_> = files.iter().flat_map(|file| seeds_of(file)).collect();
        inputs.retain(|input| !input.is_empty() && input.len() <= LONGEST_INPUT);
        Self {
            rng: Rng::with_seed(seed),
            oracle: Oracle::new(),
            inputs,
            words,
            seen: HashSet::new(),
            runs: 0,
            accepted: 0,
        }
    }

    /// A kept input with a few slips.
    pub(crate) fn mutant(&mut self) -> String {
        let input = self.inputs[self.rng.usize(..self.inputs.len())].clone();
        (0..1 + self.rng.usize(..3) * self.rng.usize(..2)).fold(input, |input, _| self.mutate(&input))
    }

    fn mutate(&mut self, input: &str) -> String {
        let Self { rng, inputs, words, .. } = self;
        let by_line = rng.u8(..5) == 0;
        let cut = |text| if by_line { str::split_inclusive(text, '\n').collect() } else { tokens(text) };
        let (mut parts, other) = (cut(input), cut(&inputs[rng.usize(..inputs.len())]));
        let places: Vec<_> = (0..parts.len()).filter(|&at| !parts[at].trim().is_empty()).collect();
        let Some(&at) = rng.choice(&places) else { return other.concat() };
        let (old, end) = (parts[at], parts.len().min(at + 1 + rng.usize(..4) * rng.usize(..3)));
        let alike = |part: &&&str| by_line || sort(part) == sort(old);
        let new = match rng.u8(..12) {
            0..3 => rng.choice(parts.iter().filter(alike).copied().collect::<Vec<_>>()),
            3..6 if !by_line => words.get(&sort(old)).and_then(|words| rng.choice(words)).map(String::as_str),
            6..8 if !by_line => rng.choice(ODDITIES.split(' ').collect::<Vec<_>>()),
            _ => None,
        };
        match (new, rng.u8(..9)) {
            // A type that changes everywhere often still verifies.
            (Some(new), 0..4) => parts.iter_mut().filter(|part| **part == old).for_each(|part| *part = new),
            (Some(new), _) => parts[at] = new,
            (None, 0) => parts.truncate(at),
            (None, 1..4) => _ = parts.drain(at..end),
            (None, 4..6) => _ = parts.splice(at..at, parts[at..end].to_vec()),
            (None, 6) => parts.swap(at, places[rng.usize(..places.len())]),
            (None, _) => {
                let taken = other.iter().skip(rng.usize(..other.len())).take(rng.usize(1..8));
                parts.splice(at..if rng.bool() { at } else { end }, taken.copied());
            }
        }
        parts.concat()
    }

    /// Whether `input` verifies, or else the error; or the panic of the oracle.
    fn judge(&self, input: &str) -> Result<unbraid::ir::Result, String> {
        catch_unwind(AssertUnwindSafe(|| self.oracle.check(input.as_bytes()))).map_err(|panic| {
            let fixed = panic.downcast_ref::<&str>().copied().unwrap_or_default();
            panic.downcast_ref::<String>().map_or(fixed, String::as_str).to_owned()
        })
    }

    /// Tries `input`. If it breaks the oracle in a new way, a shorter input that does so comes back, with the panic.
    pub(crate) fn run(&mut self, input: String) -> Option<(String, String)> {
        self.runs += 1;
        if self.runs.is_multiple_of(INPUTS_PER_CONTEXT) {
            self.oracle = Oracle::new();
        }
        let is_kept = match self.judge(&input) {
            Ok(Ok(())) => {
                self.accepted += 1;
                true
            }
            Ok(Err(error)) => self.seen.insert(outline(error.message())),
            Err(panic) => return self.seen.insert(outline(&panic)).then(|| self.shrink(input, panic)),
        };
        if is_kept && input.len() <= LONGEST_INPUT && input.contains(':') {
            if self.inputs.len() >= MOST_INPUTS {
                // The seeds come first, and stay.
                self.inputs.swap_remove(self.rng.usize(MOST_INPUTS / 2..MOST_INPUTS));
            }
            self.inputs.push(input);
        }
        None
    }

    fn shrink(&self, mut input: String, mut panic: String) -> (String, String) {
        for length in [8, 4, 2, 1] {
            for start in (0..input.lines().count()).rev() {
                let lines = input.split_inclusive('\n').enumerate();
                let rest = lines.filter(|(line, _)| !(start..start + length).contains(line));
                let shorter: String = rest.map(|(_, line)| line).collect();
                if let Some(same) =
                    self.judge(&shorter).err().filter(|other| outline(other) == outline(&panic))
                {
                    (input, panic) = (shorter, same);
                }
            }
        }
        (input, panic)
    }
}

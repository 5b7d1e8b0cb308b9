//! The rules of one root in common terms: a *row* of checks for each order of each rule, on numbered paths.

use rustc_hash::FxHashMap;

use super::probe::Probe;
use super::{Order, Place, Rule, position};

/// A way from the root to a value. Equal ways have equal numbers.
pub(super) type Path = usize;

/// The root, which is no value.
pub(super) const ROOT: Path = 0;
/// In the place of the index of an operand, the first result.
pub(super) const RESULT: usize = usize::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Question {
    pub(super) probe: Probe,
    pub(super) path: Path,
    /// What it is compared with, or `path` again.
    pub(super) other: Path,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Check {
    pub(super) question: Question,
    pub(super) answer: i64,
    pub(super) is_far: bool,
    /// For a kind of op, its number of operands.
    operands: Option<usize>,
}

pub(super) struct Row {
    /// The position of its pattern among those for the root.
    pub(super) rank: u32,
    pub(super) order: Order,
    pub(super) checks: Vec<Check>,
}

pub(super) struct Paths {
    /// The path to the op that each starts from, and the index of the operand.
    pub(super) steps: Vec<(Path, usize)>,
    numbers: FxHashMap<(Path, usize), Path>,
}

impl Paths {
    pub(super) fn new() -> Self {
        Self { steps: vec![(ROOT, RESULT)], numbers: FxHashMap::default() }
    }

    fn step(&mut self, from: Path, operand: usize) -> Path {
        *self.numbers.entry((from, operand)).or_insert_with(|| {
            self.steps.push((from, operand));
            self.steps.len() - 1
        })
    }

    pub(super) fn rows(&mut self, rule: &Rule, rank: u32) -> Vec<Row> {
        (0..rule.orders).map(|order| Row { rank, order, checks: self.checks(rule, order) }).collect()
    }

    fn checks(&mut self, rule: &Rule, order: Order) -> Vec<Check> {
        let (mut paths, mut checks) = (Vec::new(), Vec::new());
        for term in &rule.terms {
            let own = match term.place {
                Place::Result => self.step(ROOT, RESULT),
                Place::Operand { operand, .. } => self.step(ROOT, position(operand, rule.swap, order)),
                Place::Inner { term, operand } => {
                    self.step(paths[term], position(operand, rule.terms[term].swap, order))
                }
            };
            paths.push(own);
            for &test in &term.tests {
                let ((probe, answer), other) = (Probe::of(test), test.other());
                let is_far = term.is_far(test) || other.is_some_and(|other| rule.terms[other].is_far(test));
                let other = other.map_or(own, |other| paths[other]);
                let question = Question { probe, path: own.min(other), other: own.max(other) };
                let operands = term.operands.filter(|_| probe == Probe::Kind);
                checks.push(Check { question, answer, is_far, operands });
            }
        }
        checks
    }
}

impl Row {
    /// Whether all that passes this row passes `wider` too.
    fn is_within(&self, wider: &Self) -> bool {
        let implies = |own: &Check, other: &Check| {
            own == other
                || own.question.path == other.question.path
                    && own.question.probe.implies(other.question.probe)
        };
        wider.checks.iter().all(|other| self.checks.iter().any(|own| implies(own, other)))
    }
}

/// Each of `rules` that can never be reached, with an earlier one that takes its ops. They have one root, and are
/// in the order that they are tried.
pub(crate) fn hidden(rules: &[&Rule]) -> Vec<(usize, usize)> {
    let mut paths = Paths::new();
    let rows: Vec<Vec<Row>> = rules.iter().map(|rule| paths.rows(rule, 0)).collect();
    let hides = |earlier: usize, later: usize| {
        // An unguarded rule takes every order of what it takes, so one order of the later rule tells all.
        !rules[earlier].is_guarded
            && rules[earlier].pieces == rules[later].pieces
            && rows[earlier].iter().any(|wider| rows[later][0].is_within(wider))
    };
    (0..rules.len())
        .filter_map(|later| Some((later, (0..later).find(|&earlier| hides(earlier, later))?)))
        .collect()
}

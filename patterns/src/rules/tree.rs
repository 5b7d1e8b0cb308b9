//! All patterns for one kind of op, as one decision tree.
//!
//! The question that most rows ask is asked once, and its answer picks among them. The rows that do not ask it
//! follow in a tree of their own. So each row is in one leaf, and the tree is no larger than its rules. Every node
//! knows what comes after it, which lets a search run without a stack. It finds all rows that match; the driver
//! then tries those by rank, and so does just what trying each pattern in turn would.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use unbraid_ir::{Ir, Op, Value};

use super::probe::{Probe, definer};
use super::rows::{Check, Path, Paths, Question, RESULT, ROOT, Row};
use super::{Order, Rule};

/// The rank of each pattern that may apply, and the order in which it matched.
pub(crate) type Hits = SmallVec<[(u32, Order); 4]>;

/// The index of a node.
type Link = u32;
const END: Link = Link::MAX;

/// An operand or the result of an op that the search has found.
#[derive(Clone, Copy)]
struct Source {
    register: usize,
    operand: usize,
}

impl Source {
    #[inline(always)]
    fn load(self, ir: &Ir, registers: &[Op; Rule::MAX_OPS]) -> Option<Value> {
        let op = registers[self.register];
        if self.operand < op.operand_count(ir) {
            return Some(op.operand(ir, self.operand));
        }
        (self.operand == RESULT && op.result_count(ir) != 0).then(|| op.result(ir))
    }
}

#[derive(Clone)]
struct Switch {
    probe: Probe,
    value: Source,
    other: Source,
    /// Where the op goes whose kind is asked for.
    register: usize,
    is_far: bool,
    /// Sorted by the answer.
    edges: Box<[(i64, Link)]>,
}

#[derive(Clone)]
enum Step {
    Ask(Switch),
    Hit(u32, Order),
}

#[derive(Clone)]
struct Node {
    step: Step,
    /// Where to go on, at once or after the subtree that an edge leads to.
    next: Link,
}

#[derive(Clone)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    start: Link,
}

impl Tree {
    /// The tree for `patterns`, which are in the order to try them. One that is no rule always matches.
    pub(crate) fn new<'a>(patterns: impl Iterator<Item = Option<&'a Rule>>) -> Self {
        let (mut paths, mut rows) = (Paths::new(), Vec::new());
        for (rank, rule) in (0..).zip(patterns) {
            match rule {
                Some(rule) => rows.extend(paths.rows(rule, rank)),
                None => rows.push(Row { rank, order: 0, checks: Vec::new() }),
            }
        }
        let mut planter = Planter { paths, found: vec![ROOT], nodes: Vec::new() };
        let start = planter.plant(rows, END);
        Self { nodes: planter.nodes, start }
    }

    /// Fills `hits` in the order to try them. Tells whether all that it looked at is near `op`.
    #[inline(always)]
    pub(crate) fn search(&self, ir: &Ir, op: Op, hits: &mut Hits) -> bool {
        let (mut registers, mut link, mut looked_far) = ([op; Rule::MAX_OPS], self.start, false);
        while let Some(node) = self.nodes.get(link as usize) {
            link = node.next;
            match &node.step {
                &Step::Hit(rank, order) => hits.push((rank, order)),
                Step::Ask(switch) => {
                    looked_far |= switch.is_far;
                    link = switch.follow(ir, &mut registers).unwrap_or(link);
                }
            }
        }
        if hits.len() > 1 {
            hits.sort_unstable();
        }
        !looked_far
    }
}

impl Switch {
    #[inline(always)]
    fn follow(&self, ir: &Ir, registers: &mut [Op; Rule::MAX_OPS]) -> Option<Link> {
        let value = self.value.load(ir, registers)?;
        let answer = if matches!(self.probe, Probe::Kind) {
            let op = definer(ir, value)?;
            registers[self.register] = op.op();
            op.kind_index() as i64
        } else {
            self.probe.ask(ir, value, || self.other.load(ir, registers))?
        };
        self.edges.binary_search_by_key(&answer, |&(answer, _)| answer).ok().map(|index| self.edges[index].1)
    }
}

struct Planter {
    paths: Paths,
    /// The path to the op in each register.
    found: Vec<Path>,
    nodes: Vec<Node>,
}

impl Planter {
    /// Adds the nodes for `rows`, after which a search goes on at `next`, and returns the first. It recurses once
    /// for each check of a row.
    fn plant(&mut self, mut rows: Vec<Row>, mut next: Link) -> Link {
        while let Some(Check { question, is_far, .. }) = self.choose(&rows) {
            let mut askers = Vec::new();
            for mut row in std::mem::take(&mut rows) {
                match row.checks.iter().position(|check| check.question == question) {
                    Some(index) => askers.push((row.checks.remove(index).answer, row)),
                    None => rows.push(row),
                }
            }
            let [value, other] =
                [question.path, question.other].map(|path| self.source(path).expect("it was chosen"));
            let register = self.found.len();
            self.found.extend((question.probe == Probe::Kind).then_some(question.path));
            let edges = self.branch(askers, next);
            self.found.truncate(register);
            next = self.push(
                Step::Ask(Switch { probe: question.probe, value, other, register, is_far, edges }),
                next,
            );
        }
        rows.iter().rev().fold(next, |next, row| self.push(Step::Hit(row.rank, row.order), next))
    }

    fn branch(&mut self, mut askers: Vec<(i64, Row)>, next: Link) -> Box<[(i64, Link)]> {
        askers.sort_by_key(|&(answer, _)| answer);
        let (mut askers, mut edges) = (askers.into_iter().peekable(), Vec::new());
        while let Some(&(answer, _)) = askers.peek() {
            let rows =
                std::iter::from_fn(|| askers.next_if(|it| it.0 == answer)).map(|(_, row)| row).collect();
            edges.push((answer, self.plant(rows, next)));
        }
        edges.into()
    }

    fn push(&mut self, step: Step, next: Link) -> Link {
        self.nodes.push(Node { step, next });
        self.nodes.len() as Link - 1
    }

    /// Where the value at `path` is, if its op has been found.
    fn source(&self, path: Path) -> Option<Source> {
        let (from, operand) = self.paths.steps[path];
        Some(Source { register: self.found.iter().position(|&found| found == from)?, operand })
    }

    /// The check to make next. Near ones come first, since an op that fails those needs no second round.
    fn choose(&self, rows: &[Row]) -> Option<Check> {
        let is_ready = |check: &&Check| {
            self.source(check.question.path).and(self.source(check.question.other)).is_some()
        };
        let ready = || rows.iter().flat_map(|row| &row.checks).filter(is_ready);
        let mut counts = FxHashMap::<Question, usize>::default();
        ready().for_each(|check| *counts.entry(check.question).or_default() += 1);
        ready().min_by_key(|check| (check.is_far, Reverse(counts[&check.question]))).copied()
    }
}

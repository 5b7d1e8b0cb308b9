//! Why a conversion failed, as data and as text.
//!
//! A report stands alone: it outlives the IR, and it makes no text until it is printed. The data is
//! complete, and only the text is grouped and capped.

use std::borrow::Cow;
use std::fmt::{self, Write};

use rustc_hash::FxHashMap;
use unbraid_ir::{Attr, Context, Diagnostic, Ir, Location, Op, OpName, Type};
use unbraid_typeconv::display_types;

/// The most groups of like failures that are printed, and the most places for one group.
const MOST_GROUPS: usize = 20;
const MOST_PLACES: usize = 4;
const MOST_SYMBOL_BYTES: usize = 120;
/// The most lines that are printed on the attempts for one op, with those of the ops that it leads to.
const MOST_NOTES: usize = 40;

/// An op as it was when something went wrong with it.
#[derive(Clone)]
pub struct OpSummary {
    cx: Context,
    op: Op,
    name: OpName,
    symbol: Option<Attr>,
    location: Location,
    operand_types: Vec<Type>,
    result_types: Vec<Type>,
}

impl OpSummary {
    pub(crate) fn new(ir: &Ir, op: Op) -> Self {
        Self {
            cx: ir.context().clone(),
            op,
            name: op.name(ir),
            symbol: op.symbol_name(ir),
            location: op.location(ir),
            operand_types: op.operand_types(ir).collect(),
            result_types: op.result_types(ir).collect(),
        }
    }

    /// Its handle. That of an op which a pattern made is stale, since the op was rolled back.
    pub fn op(&self) -> Op {
        self.op
    }

    /// Its full name, such as `arith.addi`.
    pub fn name(&self) -> &str {
        self.name.as_str(&self.cx)
    }

    /// Where it came from.
    pub fn location(&self) -> Location {
        self.location
    }

    /// The types of its operands.
    pub fn operand_types(&self) -> &[Type] {
        &self.operand_types
    }

    /// The types of its results.
    pub fn result_types(&self) -> &[Type] {
        &self.result_types
    }

    fn error(&self, message: String) -> Diagnostic {
        Diagnostic::new(message).at(&self.cx, self.location)
    }

    fn types(&self, types: &[Type]) -> String {
        display_types(&self.cx, types.iter().copied())
    }
}

/// `'arith.addi' : (i32, i32) -> (i32)`.
impl fmt::Display for OpSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "'{}'", self.name().escape_debug())?;
        if let Some(symbol) = self.symbol.and_then(|symbol| symbol.as_str(&self.cx)) {
            write!(f, " @{}", symbol[..symbol.floor_char_boundary(MOST_SYMBOL_BYTES)].escape_debug())?;
        }
        if self.operand_types.is_empty() && self.result_types.is_empty() {
            return Ok(());
        }
        write!(f, " : ({}) -> ({})", self.types(&self.operand_types), self.types(&self.result_types))
    }
}

impl fmt::Debug for OpSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// An op that could not be made legal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct IllegalOp {
    /// The op.
    pub op: OpSummary,
    /// Whether a rule of the target makes it illegal. If not, no rule covers it.
    pub has_rule: bool,
    /// The patterns that were tried, in order. If there are none, no pattern takes such an op.
    pub attempts: Vec<Attempt>,
}

/// One pattern that was tried on an op.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Attempt {
    /// The pattern's name. Structural conversion is called `structural`, and folding `fold`.
    pub pattern: Cow<'static, str>,
    /// Why it did not help.
    pub reason: Reason,
}

/// Why a pattern did not help.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Reason {
    /// It returned this error, or could not be run.
    #[doc(alias = "notifyMatchFailure")]
    Declined(Diagnostic),
    /// It succeeded, but this op that it made or changed could not be made legal. In a very long chain of
    /// hops, those between the first dozen and the last are left out.
    DeadEnd(Box<IllegalOp>),
}

impl IllegalOp {
    pub(crate) fn new(
        ir: &Ir,
        op: Op,
        has_rule: bool,
        attempts: impl Iterator<Item = (Cow<'static, str>, Reason)>,
    ) -> Self {
        let attempts = attempts.map(|(pattern, reason)| Attempt { pattern, reason }).collect();
        Self { op: OpSummary::new(ir, op), has_rule, attempts }
    }

    pub(crate) fn to_diagnostic(&self) -> Diagnostic {
        let mut lines = Vec::new();
        self.explain("", &mut lines);
        if lines.len() > MOST_NOTES {
            lines.truncate(MOST_NOTES);
            lines.push("further attempts are not shown".to_owned());
        }
        lines
            .into_iter()
            .fold(self.op.error(format!("failed to legalize {}", self.op)), Diagnostic::with_note)
    }

    /// Adds a line for each attempt, and below it those for the op that it led to, until there are enough.
    fn explain(&self, indent: &str, lines: &mut Vec<String>) {
        if self.attempts.is_empty() {
            lines.push(format!("{indent}no pattern takes '{}'", self.op.name().escape_debug()));
        }
        if !self.has_rule {
            lines.push(format!(
                "{indent}no rule of the target covers it; if it may stay, make it or its dialect legal"
            ));
        }
        for Attempt { pattern, reason } in &self.attempts {
            match reason {
                _ if lines.len() > MOST_NOTES => return,
                Reason::Declined(why) => {
                    let subject = format!("pattern `{pattern}` ");
                    lines.push(match why.message().strip_prefix(&subject) {
                        Some(rest) if rest.starts_with("returned") => format!("{indent}{subject}{rest}"),
                        Some(rest) => format!("{indent}{subject}declined: it {rest}"),
                        None => format!("{indent}{subject}declined: {}", why.message()),
                    });
                    lines.extend(why.notes().iter().map(|note| format!("{indent}  {}", note.message())));
                }
                Reason::DeadEnd(next) => {
                    lines.push(format!("{indent}pattern `{pattern}` led to {}, which is not legal", next.op));
                    next.explain(&format!("{indent}  "), lines);
                }
            }
        }
    }

    /// What is the same for all ops that failed alike.
    fn key<'a>(&'a self, key: &mut Vec<&'a str>) {
        key.push(self.op.name());
        for attempt in &self.attempts {
            key.push(&attempt.pattern);
            match &attempt.reason {
                Reason::Declined(why) => key.push(why.message()),
                Reason::DeadEnd(next) => next.key(key),
            }
        }
    }
}

/// Which way a materialization goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MaterializationKind {
    /// From pieces back to the original type, for a user that was not converted.
    Source,
    /// From a value that was not converted to pieces, for a user that was.
    Target,
}

/// A materialization that was needed and that no hook built.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MissingMaterialization {
    /// Which way it goes.
    pub kind: MaterializationKind,
    /// The types of the values that there are.
    pub from: Vec<Type>,
    /// The types of the values that are needed.
    pub to: Vec<Type>,
    /// An op that needs them.
    pub user: OpSummary,
    /// The error of the hook that failed, or `None` if all declined.
    pub error: Option<Diagnostic>,
}

impl MissingMaterialization {
    fn to_diagnostic(&self) -> Diagnostic {
        let (kind, fate) = match self.kind {
            MaterializationKind::Source if self.from.is_empty() => ("source", "dropped"),
            MaterializationKind::Source => ("source", "converted"),
            MaterializationKind::Target => ("target", "not converted to those types"),
        };
        let advice = match &self.error {
            Some(error) => format!("the hook failed: {}", error.message()),
            None => {
                format!("add a hook with `TypeConverter::add_{kind}_materialization`, or convert both sides")
            }
        };
        let (user, from, to) = (&self.user, self.user.types(&self.from), self.user.types(&self.to));
        user.error(format!("no {kind} materialization from ({from}) to ({to})"))
            .with_note(format!("{user} uses a value that was {fate}"))
            .with_note(advice)
    }
}

#[derive(Clone, Default)]
struct Failures {
    illegal_ops: Vec<IllegalOp>,
    missing_materializations: Vec<MissingMaterialization>,
    errors: Vec<Diagnostic>,
}

/// Why a conversion failed: every op that stayed illegal, every pattern tried, and every reason.
///
/// Printed, it groups the ops that failed alike and shows the first 20 groups. It converts into a
/// [`Diagnostic`] that says the same, so `?` works in a function that returns one.
#[derive(Clone, Default)]
pub struct Report(Box<Failures>);

impl Report {
    /// The ops that could not be made legal, in the order that they were visited.
    pub fn illegal_ops(&self) -> &[IllegalOp] {
        &self.0.illegal_ops
    }

    /// The materializations that no hook built. They are looked for only once all ops are legal.
    pub fn missing_materializations(&self) -> &[MissingMaterialization] {
        &self.0.missing_materializations
    }

    /// All else that went wrong, such as a pattern that panicked or a limit that ended the run.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.0.errors
    }

    pub(crate) fn add_illegal_op(&mut self, op: IllegalOp) {
        self.0.illegal_ops.push(op);
    }

    pub(crate) fn add_missing_materialization(&mut self, missing: MissingMaterialization) {
        self.0.missing_materializations.push(missing);
    }

    pub(crate) fn append(&mut self, mut other: Self) {
        self.0.illegal_ops.append(&mut other.0.illegal_ops);
        self.0.missing_materializations.append(&mut other.0.missing_materializations);
        self.0.errors.append(&mut other.0.errors);
    }

    pub(crate) fn add_error(&mut self, error: Diagnostic) {
        self.0.errors.push(error);
    }

    /// One error for each group of failures, as they are printed.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let illegal = group(self.illegal_ops(), |op| {
            let mut key = Vec::new();
            op.key(&mut key);
            key
        });
        let missing = group(self.missing_materializations(), |it| (it.kind, &it.from, &it.to));
        let total = self.errors().len() + illegal.len() + missing.len();
        let mut all: Vec<_> = (self.errors().iter().cloned())
            .chain(illegal.iter().map(|ops| with_others(ops[0].to_diagnostic(), ops.iter().map(|it| &it.op))))
            .chain(
                missing.iter().map(|all| with_others(all[0].to_diagnostic(), all.iter().map(|it| &it.user))),
            )
            .take(MOST_GROUPS)
            .collect();
        if total > MOST_GROUPS {
            all.push(format!("{} more kinds of failure are not shown", total - MOST_GROUPS).into());
        }
        all
    }
}

/// `items` by their keys, in the order in which each key first occurs.
fn group<'a, T, K: Eq + std::hash::Hash>(items: &'a [T], key: impl Fn(&'a T) -> K) -> Vec<Vec<&'a T>> {
    let (mut groups, mut positions) = (Vec::<Vec<_>>::new(), FxHashMap::default());
    for item in items {
        let position = *positions.entry(key(item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(item);
    }
    groups
}

/// Adds a note on where the ops of a group after the first are.
fn with_others<'a>(first: Diagnostic, ops: impl ExactSizeIterator<Item = &'a OpSummary>) -> Diagnostic {
    let others = ops.len() - 1;
    if others == 0 {
        return first;
    }
    let places = ops.skip(1).take(MOST_PLACES).filter_map(|op| op.location.position(&op.cx));
    let places: Vec<String> = places.map(|position| position.to_string()).collect();
    let mut note = format!("the same goes for {others} more {}", if others == 1 { "op" } else { "ops" });
    if !places.is_empty() {
        _ = write!(note, ": {}{}", places.join(", "), if others > places.len() { ", ..." } else { "" });
    }
    first.with_note(note)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separators = std::iter::once("").chain(std::iter::repeat("\n"));
        separators.zip(self.diagnostics()).try_for_each(|(separator, error)| write!(f, "{separator}{error}"))
    }
}

/// The same as `Display`, since this is what `unwrap` and `main` show.
impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Report {}

/// A report of one error, so that `?` works in a function that returns a report.
impl From<Diagnostic> for Report {
    fn from(error: Diagnostic) -> Self {
        let mut report = Self::default();
        report.add_error(error);
        report
    }
}

/// The first error, with the others as its notes.
impl From<Report> for Diagnostic {
    fn from(report: Report) -> Self {
        let mut all = report.diagnostics().into_iter();
        let first = all.next().unwrap_or_else(|| "the conversion failed".into());
        all.fold(first, Diagnostic::with_note)
    }
}

//! What a running pass can reach besides the IR.
//!
//! A pass says everything through its state, which keeps it in order. That is why a run says the same on
//! any number of threads.

use std::fmt::{self, Display};
use std::sync::atomic::{AtomicU64, Ordering};

use unbraid_ir::{Diagnostic, Severity, Workers};

use crate::Analyses;
use crate::threads::Threads;

/// Settings that hold for all passes of a pipeline. A pass hands them on to the drivers that it uses.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Switches {
    /// The IR is thrown away if a pass fails, so a conversion need not be able to undo itself.
    pub discard_on_failure: bool,
    /// Verify after every pattern, and blame the one that broke the IR: `--verify-each-rewrite`.
    pub verify_each_rewrite: bool,
    /// Stop rewriting after this many rewrites in the whole pipeline: `--rewrite-limit`. A pass reads what
    /// is left of it from [`PassState::rewrites_left`].
    pub rewrite_limit: Option<u64>,
    /// Shuffle worklists with this seed: `--shuffle-rewrites`.
    pub shuffle_seed: Option<u64>,
    /// [Log](PassState::log) each rewrite with the ops before and after it: `--log-rewrites`.
    pub log_rewrites: bool,
    /// How many pieces one type may split into, in place of the type converter's default: `--max-pieces`.
    pub max_pieces: Option<usize>,
}

/// Something that a pass or an instrumentation said.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Message {
    /// An error, a warning or a remark.
    Diagnostic(Diagnostic),
    /// Free text, such as a dump of the IR.
    Log(String),
}

impl Message {
    pub(crate) fn as_error(&self) -> Option<&Diagnostic> {
        match self {
            Self::Diagnostic(error) if error.severity() == Severity::Error => Some(error),
            _ => None,
        }
    }
}

impl Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Diagnostic(diagnostic) => diagnostic.fmt(f),
            Self::Log(text) => f.write_str(text),
        }
    }
}

/// One run of one pass on one op: its analyses, statistics and messages.
#[derive(Debug)]
pub struct PassState<'a> {
    pub(crate) switches: &'a Switches,
    pub(crate) analyses: &'a mut Analyses,
    pub(crate) messages: Vec<Message>,
    /// `None` if nobody reads them.
    pub(crate) statistics: Option<Vec<(String, u64)>>,
    pub(crate) rewrites: &'a AtomicU64,
    pub(crate) threads: Option<&'a Threads>,
}

impl<'a> PassState<'a> {
    /// The threads that this pass may use, unless its pipeline has them busy with other ops. Give them to
    /// [`Ir::for_each_isolated`](unbraid_ir::Ir::for_each_isolated). The reference does not borrow the state.
    pub fn workers(&self) -> Option<&'a dyn Workers> {
        self.threads.map(|threads| threads as _)
    }

    /// The switches that hold for all passes of the pipeline.
    pub fn switches(&self) -> &Switches {
        self.switches
    }

    /// The cached analyses of the op.
    pub fn analyses(&mut self) -> &mut Analyses {
        self.analyses
    }

    /// Reports a warning or a remark and goes on. An error reported here fails the pass when it ends, so
    /// that a pass can report several.
    #[doc(alias = "emitWarning", alias = "emitRemark")]
    pub fn emit(&mut self, diagnostic: Diagnostic) {
        self.messages.push(Message::Diagnostic(diagnostic));
    }

    /// Writes a line, or several, to the log. The command line shows the log on standard error.
    pub fn log(&mut self, text: impl Display) {
        self.messages.push(Message::Log(text.to_string()));
    }

    /// Adds `amount` to this pass's statistic `name`. It does nothing unless statistics are collected.
    #[inline]
    #[doc(alias = "Statistic")]
    pub fn count(&mut self, name: &str, amount: u64) {
        let Some(statistics) = &mut self.statistics else { return };
        match statistics.iter_mut().find(|(known, _)| known == name) {
            Some((_, total)) => *total += amount,
            None => statistics.push((name.to_owned(), amount)),
        }
    }

    /// How many more rewrites [`Switches::rewrite_limit`] allows, if it is set.
    pub fn rewrites_left(&self) -> Option<u64> {
        Some(self.switches.rewrite_limit?.saturating_sub(self.rewrites.load(Ordering::Relaxed)))
    }

    /// Adds to the statistic `rewrites`, and takes as many from [`rewrites_left`](Self::rewrites_left).
    pub fn count_rewrites(&mut self, amount: u64) {
        self.count("rewrites", amount);
        if self.switches.rewrite_limit.is_some() {
            self.rewrites.fetch_add(amount, Ordering::Relaxed);
        }
    }

    /// Hands on what has been said, and tells whether an error is among it.
    pub(crate) fn flush(&mut self, report: &mut dyn FnMut(Message)) -> bool {
        let failed = self.messages.iter().any(|message| message.as_error().is_some());
        self.messages.drain(..).for_each(report);
        failed
    }
}

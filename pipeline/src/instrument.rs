//! Watching passes from outside, and the watcher that prints the IR.

use std::collections::HashMap;
use std::fmt::{self, Write};
use std::hash::{DefaultHasher, Hasher};
use std::sync::{Mutex, MutexGuard, PoisonError};

use unbraid_ir::text::OpDisplay;
use unbraid_ir::{Ir, Op};

use crate::PassState;

/// Is called around each run of each pass, on the thread that runs it.
///
/// What it [logs](PassState::log) stays in order on any number of threads. An error that it
/// [emits](PassState::emit) fails the pass.
#[doc(alias = "PassInstrumentation")]
#[expect(unused_variables, reason = "the names document the arguments")]
pub trait Instrumentation: Send + Sync + 'static {
    /// The pass called `pass` is about to run on `op`.
    fn before_pass(&self, pass: &str, ir: &Ir, op: Op, state: &mut PassState<'_>) {}

    /// It has succeeded.
    fn after_pass(&self, pass: &str, ir: &Ir, op: Op, state: &mut PassState<'_>) {}

    /// It has failed, or has left `op` invalid.
    fn after_failure(&self, pass: &str, ir: &Ir, op: Op, state: &mut PassState<'_>) {}
}

/// Some of the passes of a pipeline.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PassFilter {
    /// No pass.
    #[default]
    None,
    /// Every pass.
    All,
    /// The passes with these names.
    Named(Vec<String>),
}

impl PassFilter {
    fn contains(&self, pass: &str) -> bool {
        match self {
            Self::None => false,
            Self::All => true,
            Self::Named(names) => names.iter().any(|name| name == pass),
        }
    }
}

/// An [`Instrumentation`] that logs the op before or after passes, under mlir-opt's `IR Dump` headers.
#[derive(Debug, Default)]
#[doc(alias = "enableIRPrinting")]
pub struct IrPrinter {
    /// The passes to print before.
    pub before: PassFilter,
    /// The passes to print after, whether they succeed or fail.
    pub after: PassFilter,
    /// Print after a pass that succeeded only if it changed the op.
    pub only_after_change: bool,
    /// Print after any pass that fails.
    pub after_failure: bool,
    /// Print every op in generic form.
    pub generic: bool,
    /// Print locations.
    pub locations: bool,
    /// Print maps and locations in place, not through aliases.
    pub local_scope: bool,
    /// Leave out dense elements that are more than this many.
    pub element_limit: Option<u64>,
    /// What each op was like when the pass that is running on it began.
    fingerprints: Mutex<HashMap<Op, u64>>,
}

impl IrPrinter {
    fn dump(&self, when: &str, pass: &str, ir: &Ir, op: Op, state: &mut PassState<'_>) {
        let text =
            op.display(ir).generic(self.generic).locations(self.locations).local_scope(self.local_scope);
        let text = self.element_limit.into_iter().fold(text, OpDisplay::elide_elements_above).to_string();
        state.log(format_args!("// -----// IR Dump {when} ({pass}) //----- //\n{}\n", text.trim_end()));
    }

    fn fingerprints(&self) -> MutexGuard<'_, HashMap<Op, u64>> {
        self.fingerprints.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Instrumentation for IrPrinter {
    fn before_pass(&self, pass: &str, ir: &Ir, op: Op, state: &mut PassState<'_>) {
        if self.before.contains(pass) {
            self.dump(&format!("Before {}", title(pass)), pass, ir, op, state);
        }
        if self.only_after_change && self.after.contains(pass) {
            let before = fingerprint(ir, op);
            self.fingerprints().insert(op, before);
        }
    }

    fn after_pass(&self, pass: &str, ir: &Ir, op: Op, state: &mut PassState<'_>) {
        if self.after.contains(pass) {
            let before = self.fingerprints().remove(&op);
            if before.is_none_or(|before| before != fingerprint(ir, op)) {
                self.dump(&format!("After {}", title(pass)), pass, ir, op, state);
            }
        }
    }

    fn after_failure(&self, pass: &str, ir: &Ir, op: Op, state: &mut PassState<'_>) {
        self.fingerprints().remove(&op);
        if self.after_failure || self.after.contains(pass) {
            self.dump(&format!("After {} Failed", title(pass)), pass, ir, op, state);
        }
    }
}

/// `DecomposeTuples` for `decompose-tuples`: it stands where mlir-opt has the pass's C++ class.
fn title(pass: &str) -> String {
    let words = pass.split('-').map(str::chars);
    words
        .flat_map(|mut word| word.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(word))
        .collect()
}

/// A hash of all that the text of `op` can show. Unlike a checkpoint, it takes no memory while a pass runs,
/// and it sees no change in edits that cancel.
fn fingerprint(ir: &Ir, op: Op) -> u64 {
    struct Hashing(DefaultHasher);

    impl Write for Hashing {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0.write(text.as_bytes());
            Ok(())
        }
    }

    let mut hashing = Hashing(DefaultHasher::new());
    _ = write!(hashing, "{}", op.display(ir).generic(true).locations(true));
    hashing.0.finish()
}

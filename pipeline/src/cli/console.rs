//! Standard error. Diagnostics start with `file:line:column:`, as mlir-opt's do and as editors expect.
//!
//! A closed standard error does not stop the run.

use std::io::Write;

use unbraid_ir::{Diagnostic, Severity};

/// How many errors are shown. The others are counted.
const MAX_ERRORS: usize = 50;

pub(super) struct Console<'a> {
    stream: &'a mut dyn Write,
    colour: bool,
    errors: usize,
}

impl<'a> Console<'a> {
    pub(super) fn new(stream: &'a mut dyn Write, colour: bool) -> Self {
        Self { stream, colour, errors: 0 }
    }

    pub(super) fn log(&mut self, text: &str) {
        _ = self.stream.write_all(format!("{text}\n").as_bytes());
    }

    /// Shows a diagnostic. An error makes the run fail.
    pub(super) fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        let is_error = diagnostic.severity() == Severity::Error;
        self.errors += usize::from(is_error);
        if !is_error || self.errors <= MAX_ERRORS {
            self.log(&if self.colour { diagnostic.coloured().to_string() } else { diagnostic.to_string() });
        }
    }

    pub(super) fn has_succeeded(&self) -> bool {
        self.errors == 0
    }

    /// Ends the run, and tells whether it succeeded.
    pub(super) fn finish(&mut self) -> bool {
        if self.errors > MAX_ERRORS {
            self.log(&format!("note: {} more errors are not shown", self.errors - MAX_ERRORS));
        }
        self.has_succeeded()
    }
}

#[cfg(test)]
mod tests {
    use super::Console;

    #[test]
    fn only_a_terminal_gets_colour() {
        let shown = |colour| {
            let mut bytes = Vec::new();
            Console::new(&mut bytes, colour).diagnostic(&"no".into());
            String::from_utf8(bytes).unwrap()
        };
        assert_eq!(shown(true), "\x1b[1;31merror:\x1b[0m no\n");
        assert_eq!(shown(false), "error: no\n");
    }
}

//! Assembly formats: reads the directive language, checks it against the declaration, and emits the table
//! that `unbraid_ir::support` interprets to parse and to print.

mod ambiguity;
mod lower;
pub(crate) mod op;
pub(crate) mod parametric;
mod syntax;

use syn::{Error, LitStr};

/// A format's string literal.
struct Source {
    literal: LitStr,
    text: String,
}

impl Source {
    fn new(literal: &LitStr) -> Self {
        Self { literal: literal.clone(), text: literal.value() }
    }

    /// An error at the byte `at`. A span cannot point inside a literal, so the message shows the place.
    fn error(&self, at: usize, message: impl std::fmt::Display) -> Error {
        let start = self.text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let line = self.text[start..].lines().next().unwrap_or_default();
        let indent = " ".repeat(self.text[start..at].chars().count());
        Error::new(self.literal.span(), format!("{message}\n    {line}\n    {indent}^"))
    }

    /// An error about something that the format lacks.
    fn omission(&self, message: impl std::fmt::Display) -> Error {
        Error::new(self.literal.span(), message)
    }
}

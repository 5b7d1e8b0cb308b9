//! Standard error. Diagnostics start with `file:line:column:`, as mlir-opt's do and as editors expect.
//!
//! Whatever the input holds, a diagnostic is short, has its caret under the right character, and sends no
//! control character to the terminal. A closed standard error does not stop the run.

use std::fmt::Write as _;
use std::io::Write;

use unbraid_ir::{Diagnostic, Severity};
use unicode_width::UnicodeWidthStr;

/// How many errors are shown. The others are counted.
const MAX_ERRORS: usize = 50;

/// How many bytes are kept at each end of a long line of a message.
const KEPT_BYTES: usize = 400;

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
        _ = writeln!(self.stream, "{text}");
    }

    /// Shows a diagnostic. An error makes the run fail.
    pub(super) fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        let is_error = diagnostic.severity() == Severity::Error;
        self.errors += usize::from(is_error);
        if !is_error || self.errors <= MAX_ERRORS {
            let mut text = String::new();
            self.render(diagnostic, &mut text);
            _ = self.stream.write_all(text.as_bytes());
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

    fn render(&self, diagnostic: &Diagnostic, out: &mut String) {
        if let Some(position) = diagnostic.position() {
            out.push_str(&self.paint("1", &format!("{}: ", shorten(&position.to_string()))));
        }
        let style = match diagnostic.severity() {
            Severity::Error => "1;31",
            Severity::Warning => "1;35",
            Severity::Remark => "1;34",
            _ => "1;36",
        };
        let message: Vec<_> = diagnostic.message().lines().map(shorten).collect();
        _ = writeln!(
            out,
            "{} {}",
            self.paint(style, &format!("{}:", diagnostic.severity())),
            message.join("\n")
        );
        if let Some((line, at)) = diagnostic.position().and_then(|position| position.excerpt.as_ref()) {
            let before = printable(line.get(..*at).unwrap_or_default());
            let indent: Vec<_> = before.split('\t').map(|text| " ".repeat(text.width())).collect();
            _ = writeln!(out, "{}\n{}{}", printable(line), indent.join("\t"), self.paint("1;32", "^"));
        }
        diagnostic.notes().iter().for_each(|note| self.render(note, out));
    }

    fn paint(&self, style: &str, text: &str) -> String {
        if self.colour { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_owned() }
    }
}

fn shorten(line: &str) -> String {
    if line.len() <= 3 * KEPT_BYTES {
        return printable(line);
    }
    let (head, tail) =
        (line.floor_char_boundary(KEPT_BYTES), line.ceil_char_boundary(line.len() - KEPT_BYTES));
    printable(&format!("{} ... {}", &line[..head], &line[tail..]))
}

fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() && c != '\t' { char::REPLACEMENT_CHARACTER } else { c }).collect()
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

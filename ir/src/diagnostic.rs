//! The error type. It stands alone: it prints without a context and outlives the IR that it is about.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use crate::context::source::Source;
use crate::{Context, Location};

/// How much of a long source line is kept on each side of a position, in bytes.
const EXCERPT_RADIUS: usize = 80;

/// How many bytes are kept at each end of a long line of a message.
const KEPT_BYTES: usize = 400;

/// A result whose error is a [`Diagnostic`].
pub type Result<T = (), E = Diagnostic> = std::result::Result<T, E>;

/// An error, or a pattern's reason for declining: a message, often a position, and notes.
///
/// One made from a `&'static str` does not allocate, so `Err("not a constant".into())` is free.
///
/// ```
/// use unbraid_ir::{Context, Diagnostic, Location};
///
/// let cx = Context::new();
/// let error = Diagnostic::new("no such field").at(&cx, Location::file(&cx, "a.toy", 3, 7));
/// assert_eq!(error.to_string(), "a.toy:3:7: error: no such field");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostic(Repr);

#[derive(Clone, PartialEq, Eq)]
enum Repr {
    Static(&'static str),
    Full(Box<Details>),
}

#[derive(Clone, PartialEq, Eq)]
struct Details {
    severity: Severity,
    message: String,
    position: Option<Position>,
    notes: Vec<Diagnostic>,
}

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The work failed.
    Error,
    /// The work went on, but may not be what was meant.
    Warning,
    /// Information.
    Remark,
    /// More about another diagnostic.
    Note,
}

/// A point in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// The file's name.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column in bytes, from 1, as MLIR counts it.
    pub column: u32,
    /// The line's text, shortened if it is long, and the byte in that text that the position names.
    pub excerpt: Option<(String, usize)>,
}

impl Position {
    pub(crate) fn in_source(source: &Source, offset: usize) -> Self {
        let (line, column) = source.line_column(offset);
        Self::new(&source.name, line, column, Some(source))
    }

    pub(crate) fn new(file: &str, line: u32, column: u32, source: Option<&Source>) -> Self {
        let text = source.and_then(|source| source.text.get(source.line_range(line)?));
        let excerpt = text.map(|text| {
            let at = text.floor_char_boundary(column.saturating_sub(1) as usize);
            let start = text.floor_char_boundary(at.saturating_sub(EXCERPT_RADIUS));
            let end = text.ceil_char_boundary(at + EXCERPT_RADIUS);
            let (before, after) =
                (if start > 0 { "..." } else { "" }, if end < text.len() { "..." } else { "" });
            (format!("{before}{}{after}", &text[start..end]), before.len() + at - start)
        });
        Self { file: file.to_owned(), line, column, excerpt }
    }
}

impl Diagnostic {
    /// An error with no position yet.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        let details =
            Details { severity: Severity::Error, message: message.into(), position: None, notes: Vec::new() };
        Self(Repr::Full(Box::new(details)))
    }

    /// A warning with no position yet.
    #[cold]
    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(message).with_severity(Severity::Warning)
    }

    /// A remark with no position yet.
    #[cold]
    pub fn remark(message: impl Into<String>) -> Self {
        Self::new(message).with_severity(Severity::Remark)
    }

    fn edit(self, edit: impl FnOnce(&mut Details)) -> Self {
        match self.0 {
            Repr::Static(message) => Self::new(message).edit(edit),
            Repr::Full(mut details) => {
                edit(&mut details);
                Self(Repr::Full(details))
            }
        }
    }

    #[inline]
    fn details(&self) -> Option<&Details> {
        if let Repr::Full(details) = &self.0 { Some(details) } else { None }
    }

    /// Places it at `location`, unless it has a position already.
    #[cold]
    #[must_use]
    pub fn at(self, cx: &Context, location: Location) -> Self {
        if self.position().is_some() { self } else { self.with_position(location.position(cx)) }
    }

    /// Places it at `position`.
    #[must_use]
    pub fn with_position(self, position: Option<Position>) -> Self {
        self.edit(|details| details.position = position)
    }

    /// Changes how serious it is.
    #[must_use]
    pub fn with_severity(self, severity: Severity) -> Self {
        self.edit(|details| details.severity = severity)
    }

    /// Puts `prefix` before the message.
    #[must_use]
    pub fn with_prefix(self, prefix: &str) -> Self {
        self.edit(|details| details.message.insert_str(0, prefix))
    }

    /// Adds a note, which may have a position of its own.
    #[must_use]
    pub fn with_note(self, note: impl Into<Diagnostic>) -> Self {
        self.edit(|details| details.notes.push(note.into().with_severity(Severity::Note)))
    }

    /// How serious it is.
    #[inline]
    pub fn severity(&self) -> Severity {
        self.details().map_or(Severity::Error, |details| details.severity)
    }

    /// The message alone.
    pub fn message(&self) -> &str {
        match &self.0 {
            Repr::Static(message) => message,
            Repr::Full(details) => &details.message,
        }
    }

    /// Where it applies.
    pub fn position(&self) -> Option<&Position> {
        self.details()?.position.as_ref()
    }

    /// It as `Display` writes it, in the colours of a terminal.
    pub fn coloured(&self) -> impl fmt::Display + use<'_> {
        fmt::from_fn(|f| self.render(f, true))
    }

    /// Its notes.
    pub fn notes(&self) -> &[Diagnostic] {
        self.details().map_or(&[], |details| &details.notes)
    }
}

impl From<&'static str> for Diagnostic {
    #[inline]
    fn from(message: &'static str) -> Self {
        Self(Repr::Static(message))
    }
}

impl From<String> for Diagnostic {
    fn from(message: String) -> Self {
        Self::new(message)
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Remark => "remark",
            Self::Note => "note",
        })
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// `file:line:column: error: message`, then the source line with a caret, then the notes.
///
/// Whatever the input held, each line is short, the caret is under the right character, and no control
/// character reaches the terminal.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.render(f, false)
    }
}

impl Diagnostic {
    fn render(&self, f: &mut fmt::Formatter<'_>, colour: bool) -> fmt::Result {
        let paint = |style, text: String| if colour { format!("\x1b[{style}m{text}\x1b[0m") } else { text };
        if let Some(position) = self.position() {
            f.write_str(&paint("1", format!("{}: ", shorten(&position.to_string()))))?;
        }
        let style = match self.severity() {
            Severity::Error => "1;31",
            Severity::Warning => "1;35",
            Severity::Remark => "1;34",
            Severity::Note => "1;36",
        };
        let message: Vec<_> = self.message().lines().map(shorten).collect();
        write!(f, "{} {}", paint(style, format!("{}:", self.severity())), message.join("\n"))?;
        if let Some((line, at)) = self.position().and_then(|position| position.excerpt.as_ref()) {
            let before = printable(line.get(..*at).unwrap_or_default());
            let indent: Vec<_> = before.split('\t').map(|text| " ".repeat(text.width())).collect();
            write!(f, "\n{}\n{}{}", printable(line), indent.join("\t"), paint("1;32", "^".to_owned()))?;
        }
        self.notes().iter().try_for_each(|note| f.write_str("\n").and_then(|()| note.render(f, colour)))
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

/// The same as `Display`, since this is what `unwrap` and `main` show.
impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostic {}

//! Errors. Where the cause is not a slip of syntax, such as a character from a web page or a file that was
//! cut short, the message names that cause.

use std::borrow::Cow;
use std::fmt::Display;

use super::{Mark, Parser};
use crate::text::characters::{is_name, is_space};
use crate::{Diagnostic, Position};

/// How much of a token a message quotes, in bytes.
const QUOTED: usize = 60;

/// Characters that look like ones that belong, their names, and what to write instead.
const LOOKALIKES: &[(&str, &str, &str)] = &[
    ("\u{A0}\u{2007}\u{202F}", "a non-breaking space", "use a plain space"),
    ("\u{2002}\u{2003}\u{2009}\u{200A}\u{3000}", "a typographic space", "use a plain space"),
    ("\u{AD}\u{200B}\u{200C}\u{200D}\u{200E}\u{200F}\u{2060}", "an invisible character", "delete it"),
    ("\u{FEFF}", "a byte-order mark that is not at the start of the file", "delete it"),
    ("“”„‘’«»", "a curly quote", "use a plain `\"`"),
    ("‐‑–—−", "a typographic dash", "use a plain `-`"),
    ("→", "an arrow", "use `->`"),
    ("×", "a multiplication sign", "use the letter `x`"),
    ("\0", "a NUL byte", "this may not be a text file"),
];

/// How lines of LLVM IR start, where a line of MLIR cannot.
const LLVM_LINES: &[&str] =
    &["; ModuleID", "; Function Attrs", "source_filename", "target ", "define ", "declare "];

/// `text`, cut short if it is long.
pub(super) fn shortened(text: &str) -> Cow<'_, str> {
    if text.len() <= QUOTED {
        text.into()
    } else {
        format!("{}...", &text[..text.floor_char_boundary(QUOTED)]).into()
    }
}

/// "; did you mean ...?" with the nearest of `candidates`, or nothing if none is near.
pub(super) fn suggestion<T: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = T>) -> String {
    let reach = (word.len() / 3).clamp(1, 2);
    let nearest = (candidates.into_iter())
        .filter(|candidate| candidate.as_ref().len().abs_diff(word.len()) <= reach && word.len() <= QUOTED)
        .map(|candidate| (strsim::osa_distance(word, candidate.as_ref()), candidate.as_ref().to_owned()))
        .filter(|&(distance, _)| distance <= reach)
        .min();
    nearest.map(|(_, name)| format!("; did you mean `{name}`?")).unwrap_or_default()
}

fn stray_character(character: char) -> Option<String> {
    let code = format!("U+{:04X}", u32::from(character));
    if let Some((_, name, advice)) = LOOKALIKES.iter().find(|(group, ..)| group.contains(character)) {
        return Some(format!("found {name} ({code}); {advice}"));
    }
    let belongs = character.is_ascii_graphic() || character.is_ascii_whitespace();
    (!belongs).then(|| {
        format!(
            "found `{}` ({code}), which may stand only in a string or a comment",
            character.escape_debug()
        )
    })
}

impl Parser<'_> {
    /// An error at the next token.
    #[cold]
    pub fn error(&self, message: impl Into<Diagnostic>) -> Diagnostic {
        self.error_at(self.mark(), message)
    }

    /// An error at `mark`, unless `message` has a position already.
    #[cold]
    pub fn error_at(&self, mark: Mark, message: impl Into<Diagnostic>) -> Diagnostic {
        self.place(mark, message.into())
    }

    fn place(&self, mark: Mark, message: Diagnostic) -> Diagnostic {
        if message.position().is_some() {
            return message;
        }
        self.stray(mark.0)
            .unwrap_or_else(|| message.with_position(Some(Position::in_source(self.source, mark.0))))
    }

    /// The error for the character at `offset`, if no token can hold it.
    fn stray(&self, offset: usize) -> Option<Diagnostic> {
        let message = stray_character(self.source.text.get(offset..)?.chars().next()?)?;
        Some(Diagnostic::new(message).with_position(Some(Position::in_source(self.source, offset))))
    }

    /// The error "expected `what`, found ...".
    #[cold]
    pub fn expected(&self, what: &str) -> Diagnostic {
        let at_end = self.at >= self.source.text.len();
        self.expected_at(if at_end { self.last_end } else { self.at }, what)
    }

    /// The error for one of `tokens` that is not there, placed on the line that lacks it.
    #[cold]
    pub(super) fn missing(&self, tokens: &[&str]) -> Diagnostic {
        let what = format!("`{}`", tokens.join("` or `"));
        if self.starts_line() { self.expected_at(self.last_end, &what) } else { self.expected(&what) }
    }

    fn expected_at(&self, offset: usize, what: &str) -> Diagnostic {
        let rest = self.source.text[self.at..].trim_start_matches([' ', '\t', '\n']);
        let start = self.source.text.len() - rest.len();
        self.stray(start).unwrap_or_else(|| {
            let length = match rest.as_bytes() {
                [] => return self.error_at(Mark(offset), format!("expected {what}, found the end of file")),
                [b'"', ..] => self.string_end(start).map_or(1, |end| end - start),
                [b'-', b'>', ..] => 2,
                [first, more @ ..] if is_name(*first) || b"%^#!@".contains(first) => {
                    1 + more.iter().take_while(|&&byte| is_name(byte)).count()
                }
                _ => 1,
            };
            let cut = if rest.len() == length && !b")]}>".contains(&rest.as_bytes()[0]) {
                " and then the end of file"
            } else {
                ""
            };
            self.error_at(
                Mark(offset),
                format!("expected {what}, found `{}`{cut}", shortened(&rest[..length])),
            )
        })
    }

    /// The error for a word at `mark` that means nothing, which may be because the rest of it is missing.
    #[cold]
    pub(super) fn unknown(&self, mark: Mark, message: String) -> Diagnostic {
        let end = self.run_end(mark.0 + 1, is_name);
        let cut = if end >= self.source.text.len() { "at the end of file: " } else { "" };
        self.stray(end).unwrap_or_else(|| self.error_at(mark, message).with_prefix(cut))
    }

    #[cold]
    pub(super) fn unclosed_string(&self, open: usize) -> Diagnostic {
        let end = self.line_end(open);
        let curly = self.slice(open, end).rfind(['“', '”']).and_then(|offset| self.stray(open + offset));
        let limit = if self.run_end(end, is_space) >= self.text.len() { "file" } else { "its line" };
        curly.unwrap_or_else(|| {
            self.error_at(Mark(open), format!("this string is not closed before the end of {limit}"))
        })
    }

    /// The error for `what`, which is more than the limit `option` allows.
    #[cold]
    pub(super) fn over_limit(&self, mark: Mark, what: &str, limit: impl Display, option: &str) -> Diagnostic {
        self.error_at(mark, format!("{what} than the limit of {limit}; raise `{option}` to read this"))
    }

    #[cold]
    pub(super) fn too_deep(&self, mark: Mark) -> Diagnostic {
        self.over_limit(
            mark,
            "types or attributes nest deeper",
            self.options.max_type_depth,
            "max-type-depth",
        )
    }

    /// A better error than any other, if the text is LLVM IR.
    #[cold]
    pub(super) fn other_language(&self) -> Option<Diagnostic> {
        let is_llvm = |line: &str| LLVM_LINES.iter().any(|start| line.starts_with(start));
        let message = "this is LLVM IR, not MLIR; import it with \
                       `mlir-translate --import-llvm --mlir-print-op-generic FILE`";
        self.source.text.lines().any(is_llvm).then(|| self.error_at(Mark(self.run_end(0, is_space)), message))
    }
}

//! Cuts source text into words, numbers and punctuation.

use unbraid::ir::{Context, Diagnostic, Location, Result};

/// The tokens of a file, and how far they have been read.
pub(crate) struct Tokens<'s> {
    cx: Context,
    tokens: Vec<(&'s str, Location)>,
    next: usize,
}

impl<'s> Tokens<'s> {
    pub(crate) fn new(cx: &Context, file: &str, source: &'s str) -> Self {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let mut tokens = Vec::new();
        for (number, line) in (1..).zip(source.lines()) {
            let mut rest = line.trim_start();
            while let Some(first) = rest.chars().next().filter(|_| !rest.starts_with("//")) {
                let length = match first {
                    _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
                    _ if rest.starts_with("->") || rest.starts_with("==") => 2,
                    _ => first.len_utf8(),
                };
                let column = (line.len() - rest.len() + 1) as u32;
                tokens.push((&rest[..length], Location::file(cx, file, number, column)));
                rest = rest[length..].trim_start();
            }
        }
        Self { cx: cx.clone(), tokens, next: 0 }
    }

    /// The next token, which is empty at the end.
    pub(crate) fn peek(&self) -> &'s str {
        self.tokens.get(self.next).map_or("", |&(text, _)| text)
    }

    /// Where the token that was taken last is.
    pub(crate) fn location(&self) -> Location {
        self.tokens[..self.next].last().map_or(Location::UNKNOWN, |&(_, location)| location)
    }

    /// An error at the token that was taken last.
    pub(crate) fn error(&self, message: String) -> Diagnostic {
        Diagnostic::new(message).at(&self.cx, self.location())
    }

    pub(crate) fn take(&mut self) -> &'s str {
        let token = self.peek();
        self.next = self.tokens.len().min(self.next + 1);
        token
    }

    pub(crate) fn eat(&mut self, token: &str) -> bool {
        self.peek() == token && self.take() == token
    }

    pub(crate) fn expect(&mut self, token: &str) -> Result {
        let found = self.take();
        if found == token { Ok(()) } else { Err(self.error(format!("expected `{token}`, found `{found}`"))) }
    }
}

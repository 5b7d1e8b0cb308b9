//! Tokens and lists. Between two calls the parser stands at the start of a token, or at the end of the text.

use std::borrow::Cow;

use super::Parser;
use crate::text::characters::{hex_pair, is_digit, is_letter, is_name, is_space, is_word};
use crate::{Attr, Result};

/// A place in the text, for [`Parser::error_at`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark(pub(super) usize);

/// How far to look for the end of a spelling that may have been read before.
const LOOKAHEAD: usize = 8192;

/// How each byte changes the number of open brackets. A line break closes them all.
static NESTING: [i16; 256] = {
    let mut nesting = [0; 256];
    let mut pair = 0;
    while pair < 3 {
        nesting[b"<({"[pair] as usize] = 1;
        nesting[b">)}"[pair] as usize] = -1;
        pair += 1;
    }
    nesting[b'\n' as usize] = i16::MIN;
    nesting
};

impl<'a> Parser<'a> {
    /// The byte at `offset`, or zero past the end.
    #[inline(always)]
    pub(super) fn byte_at(&self, offset: usize) -> u8 {
        self.text.get(offset).copied().unwrap_or(0)
    }

    /// The first byte of the next token.
    #[inline(always)]
    pub(super) fn byte(&self) -> u8 {
        self.byte_at(self.at)
    }

    pub(super) fn at_end(&self) -> bool {
        self.at >= self.text.len()
    }

    #[inline(always)]
    pub(super) fn slice(&self, start: usize, end: usize) -> &'a str {
        &self.source.text[start..end]
    }

    /// The end of the run of bytes from `offset` on that pass `test`.
    #[inline(always)]
    pub(super) fn run_end(&self, mut offset: usize, test: impl Fn(u8) -> bool) -> usize {
        while self.text.get(offset).is_some_and(|&byte| test(byte)) {
            offset += 1;
        }
        offset
    }

    /// The end of the name that follows the `%`, `^`, `#` or `!` at `sigil`.
    #[inline(always)]
    pub(super) fn name_end(&self, sigil: usize) -> usize {
        if is_digit(self.byte_at(sigil + 1)) {
            self.run_end(sigil + 2, is_digit)
        } else {
            self.run_end(sigil + 1, is_name)
        }
    }

    /// Takes all up to `end` as read, and finds the next token.
    #[inline(always)]
    pub(super) fn advance_to(&mut self, end: usize) {
        self.last_end = end;
        self.at = self.run_end(end, is_space);
        if self.byte() == b'/' {
            self.skip_comments();
        }
    }

    #[inline(never)]
    fn skip_comments(&mut self) {
        while self.text[self.at..].starts_with(b"//") {
            self.at = self.run_end(self.line_end(self.at), is_space);
        }
    }

    pub(super) fn line_end(&self, offset: usize) -> usize {
        // An error may look past what a hook is shown.
        let text = self.source.text.as_bytes();
        memchr::memchr(b'\n', &text[offset..]).map_or(text.len(), |length| offset + length)
    }

    /// Whether a line ends between the last token and the next.
    pub(super) fn starts_line(&self) -> bool {
        self.text[self.last_end..self.at].contains(&b'\n')
    }

    /// A guess at the end of the brackets that open at `open`, if they close on that line.
    #[inline]
    pub(super) fn brackets_end(&self, open: usize) -> Option<usize> {
        let window = &self.text[open..self.text.len().min(open + LOOKAHEAD)];
        let (mut depth, mut previous) = (0, 0);
        for (length, &byte) in (1..).zip(window) {
            let change = NESTING[usize::from(byte)];
            if change != 0 && [previous, byte] != *b"->" {
                depth += i32::from(change);
                if depth <= 0 {
                    return (depth == 0).then_some(open + length);
                }
            }
            previous = byte;
        }
        None
    }

    /// A guess at where a dictionary ends, which is right unless it holds another.
    #[inline]
    pub(super) fn dictionary_end(&self) -> Option<usize> {
        let window = &self.text[self.at..self.text.len().min(self.at + LOOKAHEAD)];
        memchr::memchr(b'}', window).map(|length| self.at + length + 1)
    }

    /// The place of the next token.
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark(self.at)
    }

    /// Whether this punctuation or keyword is next. A sigil (`%`, `^`, `@`, `#`, `!`, `"`) tests for its kind
    /// of token.
    #[inline(always)]
    pub fn peek(&self, token: &str) -> bool {
        let end = self.at + token.len();
        self.text.get(self.at..end) == Some(token.as_bytes())
            && match token.as_bytes() {
                b"-" => self.byte_at(end) != b'>',
                b"{" => self.byte_at(end) != b'-' || self.byte_at(end + 1) != b'#',
                &[first, ..] if is_letter(first) => !is_word(self.byte_at(end)),
                _ => true,
            }
    }

    /// Takes this punctuation or keyword if it is next.
    #[inline(always)]
    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.peek(token);
        if found {
            self.advance_to(self.at + token.len());
        }
        found
    }

    /// Takes this punctuation or keyword.
    #[inline(always)]
    pub fn expect(&mut self, token: &str) -> Result {
        if self.eat(token) { Ok(()) } else { Err(self.missing(&[token])) }
    }

    /// The next token, if it is a bare identifier.
    #[inline]
    pub fn peek_keyword(&self) -> Option<&'a str> {
        is_letter(self.byte()).then(|| self.slice(self.at, self.run_end(self.at + 1, is_word)))
    }

    /// A bare identifier.
    #[inline]
    pub fn keyword(&mut self) -> Result<&'a str> {
        let keyword = self.peek_keyword().ok_or_else(|| self.expected("a keyword"))?;
        self.advance_to(self.at + keyword.len());
        Ok(keyword)
    }

    /// `%name`, `^name`, `#name` or `!name`, with its sigil.
    #[inline(always)]
    pub(super) fn name(&mut self, sigil: u8, what: &str) -> Result<&'a str> {
        let (start, end) = (self.at, self.name_end(self.at));
        if self.byte() != sigil || end == start + 1 {
            return Err(self.expected(what));
        }
        self.advance_to(end);
        Ok(self.slice(start, end))
    }

    /// The end of the string literal that opens at `open`.
    pub(super) fn string_end(&self, open: usize) -> Result<usize> {
        let mut offset = open + 1;
        loop {
            let rest = self.text.get(offset..).unwrap_or_default();
            offset += memchr::memchr3(b'"', b'\\', b'\n', rest).unwrap_or(rest.len());
            match self.text.get(offset) {
                Some(b'"') => return Ok(offset + 1),
                Some(b'\\') if self.byte_at(offset + 1) != b'\n' => offset += 2,
                _ => return Err(self.unclosed_string(open)),
            }
        }
    }

    /// The bytes that a string literal stands for.
    pub(super) fn string_bytes(&mut self) -> Result<Cow<'a, [u8]>> {
        if self.byte() != b'"' {
            return Err(self.expected("a string"));
        }
        let (start, end) = (self.at + 1, self.string_end(self.at)?);
        let written = &self.text[start..end - 1];
        let bytes = if memchr::memchr(b'\\', written).is_some() {
            self.unescape(start, end - 1)?.into()
        } else {
            written.into()
        };
        self.advance_to(end);
        Ok(bytes)
    }

    fn unescape(&self, start: usize, end: usize) -> Result<Vec<u8>> {
        let (mut bytes, mut rest) = (Vec::with_capacity(end - start), &self.text[start..end]);
        while let Some(plain) = memchr::memchr(b'\\', rest) {
            let escape = match rest[plain + 1..] {
                [byte @ (b'"' | b'\\'), ..] => Some((byte, 2)),
                [b'n', ..] => Some((b'\n', 2)),
                [b't', ..] => Some((b'\t', 2)),
                [high, low, ..] => hex_pair(high, low).map(|byte| (byte, 3)),
                _ => None,
            };
            let message = r#"unknown escape; a string may hold \", \\, \n, \t and bytes such as \0D"#;
            let (byte, length) =
                escape.ok_or_else(|| self.error_at(Mark(end - rest.len() + plain), message))?;
            bytes.extend_from_slice(&rest[..plain]);
            bytes.push(byte);
            rest = &rest[plain + length..];
        }
        bytes.extend_from_slice(rest);
        Ok(bytes)
    }

    /// A string literal, as a string attribute.
    pub fn string(&mut self) -> Result<Attr> {
        Ok(Attr::string(self.cx, self.string_bytes()?))
    }

    /// A bare identifier or a string literal, as a string attribute.
    pub(super) fn keyword_or_string(&mut self, what: &str) -> Result<Attr> {
        Ok(Attr::string(self.cx, self.name_bytes(what)?))
    }

    /// The bytes of a bare identifier or a string literal.
    #[inline]
    pub(super) fn name_bytes(&mut self, what: &str) -> Result<Cow<'a, [u8]>> {
        match self.byte() {
            b'"' => self.string_bytes(),
            byte if is_letter(byte) => Ok(self.keyword()?.as_bytes().into()),
            _ => Err(self.expected(what)),
        }
    }

    /// `@name` or `@"name"`, as a string attribute.
    pub fn symbol_name(&mut self) -> Result<Attr> {
        if self.byte() != b'@' {
            return Err(self.expected("a symbol such as `@name`"));
        }
        self.at += 1;
        self.keyword_or_string("a letter, `_` or a string after `@`")
    }

    /// One or more items with commas between them.
    #[inline]
    pub fn comma_separated(&mut self, item: impl FnMut(&mut Self) -> Result) -> Result {
        Lists::comma_separated(self, item)
    }

    /// `open`, any number of items with commas between them, and `close`.
    #[inline]
    pub fn delimited(&mut self, open: &str, close: &str, item: impl FnMut(&mut Self) -> Result) -> Result {
        Lists::delimited(self, open, close, item)
    }
}

/// Lists whose items are read by a parser, or by anything that holds one.
pub(super) trait Lists<'a>: Sized {
    fn tokens(&mut self) -> &mut Parser<'a>;

    #[inline(always)]
    fn comma_separated(&mut self, mut item: impl FnMut(&mut Self) -> Result) -> Result {
        loop {
            item(self)?;
            if !self.tokens().eat(",") {
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn delimited(&mut self, open: &str, close: &str, item: impl FnMut(&mut Self) -> Result) -> Result {
        self.tokens().expect(open)?;
        if !self.tokens().peek(close) {
            self.comma_separated(item)?;
        }
        if self.tokens().eat(close) { Ok(()) } else { Err(self.tokens().missing(&[",", close])) }
    }
}

impl<'a> Lists<'a> for Parser<'a> {
    #[inline(always)]
    fn tokens(&mut self) -> &mut Parser<'a> {
        self
    }
}

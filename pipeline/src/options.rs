//! Pass options, written as in mlir-opt: `max-iterations=3 top-down disable-patterns=a,b`.
//!
//! Every name and value is checked when the pass is made, before any input is read.

use unbraid_ir::{Context, Diagnostic, Result};

use crate::suggest::with_suggestion;
use crate::{PassInfo, Switches};

/// An option that a pass declares.
#[derive(Clone, Copy, Debug)]
pub struct PassOption {
    name: &'static str,
    default: &'static str,
    summary: &'static str,
}

impl PassOption {
    /// An option whose value is read from the text `default` unless the user gives one.
    pub const fn new(name: &'static str, default: &'static str, summary: &'static str) -> Self {
        Self { name, default, summary }
    }

    /// Its name.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Its default, as a user would write it.
    pub const fn default(&self) -> &'static str {
        self.default
    }

    /// What it does, in one line.
    pub const fn summary(&self) -> &'static str {
        self.summary
    }
}

/// A type that the text of an option can be read as.
///
/// An `Option` is `None` for the empty text, and a `Vec` is written with commas.
pub trait OptionValue: Sized {
    /// Reads `text`, or says what was expected, such as `an integer`.
    fn parse(text: &str) -> Result<Self, String>;
}

impl OptionValue for bool {
    fn parse(text: &str) -> Result<Self, String> {
        match text {
            "true" | "True" | "TRUE" | "1" => Ok(true),
            "false" | "False" | "FALSE" | "0" => Ok(false),
            _ => Err("`true` or `false`".to_owned()),
        }
    }
}

macro_rules! integer_values {
    ($($int:ty)*) => {$(
        impl OptionValue for $int {
            fn parse(text: &str) -> Result<Self, String> {
                text.parse().map_err(|_| format!("an integer from {} to {}", Self::MIN, Self::MAX))
            }
        }
    )*};
}

integer_values!(i32 i64 u32 u64 usize);

impl OptionValue for f64 {
    fn parse(text: &str) -> Result<Self, String> {
        text.parse().map_err(|_| "a number".to_owned())
    }
}

impl OptionValue for String {
    fn parse(text: &str) -> Result<Self, String> {
        Ok(text.to_owned())
    }
}

impl<T: OptionValue> OptionValue for Option<T> {
    fn parse(text: &str) -> Result<Self, String> {
        (!text.is_empty()).then(|| T::parse(text)).transpose()
    }
}

impl<T: OptionValue> OptionValue for Vec<T> {
    fn parse(text: &str) -> Result<Self, String> {
        split_outside_quotes(text, |c| c == ',').map(|item| T::parse(unquote(item.trim()))).collect()
    }
}

/// What a pass is made from: the context, its options and the switches of the run.
#[derive(Debug)]
pub struct PassSetup<'a> {
    cx: &'a Context,
    switches: &'a Switches,
    info: &'a PassInfo,
    given: Vec<(&'a str, Option<&'a str>)>,
}

impl<'a> PassSetup<'a> {
    pub(crate) fn new(
        cx: &'a Context,
        switches: &'a Switches,
        info: &'a PassInfo,
        options: &'a str,
    ) -> Result<Self> {
        let given = split_outside_quotes(options, char::is_whitespace).map(|option| {
            let (name, value) = option.split_once('=').map_or((option, None), |(n, v)| (n, Some(unquote(v))));
            let declared = info.options().iter().map(PassOption::name);
            if declared.clone().any(|known| known == name) {
                return Ok((name, value));
            }
            let error = Diagnostic::new(format!("pass `{}` has no option `{name}`", info.name()));
            Err(with_suggestion(error, name, declared))
        });
        Ok(Self { cx, switches, info, given: given.collect::<Result<_>>()? })
    }

    /// The context of every IR that the pass will run on.
    pub fn context(&self) -> &'a Context {
        self.cx
    }

    /// The switches that hold for all passes of the pipeline.
    pub fn switches(&self) -> &'a Switches {
        self.switches
    }

    /// The value of the option `name`.
    ///
    /// # Panics
    /// If the pass does not declare it.
    pub fn option<T: OptionValue>(&self, name: &str) -> Result<T> {
        T::parse(self.text(name)).map_err(|expected| self.bad_value(name, &expected))
    }

    /// The one of `choices` that the option `name` names.
    ///
    /// # Panics
    /// If the pass does not declare it.
    pub fn choice<T: Clone>(&self, name: &str, choices: &[(&str, T)]) -> Result<T> {
        let text = self.text(name);
        let chosen = choices.iter().find(|(word, _)| *word == text);
        chosen.map(|(_, value)| value.clone()).ok_or_else(|| {
            let words: Vec<_> = choices.iter().map(|(word, _)| format!("`{word}`")).collect();
            self.bad_value(name, &format!("one of {}", words.join(", ")))
        })
    }

    fn text(&self, name: &str) -> &'a str {
        let Some(declared) = self.info.options().iter().find(|option| option.name == name) else {
            panic!("pass `{}` reads the option `{name}`: declare it in `with_options`", self.info.name());
        };
        let given = self.given.iter().rev().find(|(given, _)| *given == name);
        given.map_or(declared.default, |(_, value)| value.unwrap_or("true"))
    }

    fn bad_value(&self, name: &str, expected: &str) -> Diagnostic {
        let (pass, text) = (self.info.name(), self.text(name));
        Diagnostic::new(format!("option `{name}` of pass `{pass}` takes {expected}, not `{text}`"))
    }
}

/// Follows quotes and braces through a text, one character at a time.
#[derive(Default)]
pub(crate) struct Nesting {
    quote: Option<char>,
    braces: usize,
}

impl Nesting {
    /// Takes in `c`, and tells whether all that was opened so far is closed.
    pub(crate) fn is_closed_after(&mut self, c: char) -> bool {
        match (self.quote, c) {
            (Some(quote), _) if c == quote => self.quote = None,
            (None, '"' | '\'') => self.quote = Some(c),
            (None, '{') => self.braces += 1,
            (None, '}') => self.braces = self.braces.saturating_sub(1),
            _ => {}
        }
        self.quote.is_none() && self.braces == 0
    }
}

fn split_outside_quotes(text: &str, is_separator: fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut nesting = Nesting::default();
    text.split(move |c| nesting.is_closed_after(c) && is_separator(c)).filter(|part| !part.is_empty())
}

/// `text` without one pair of quotes or braces that encloses all of it.
pub(crate) fn unquote(text: &str) -> &str {
    let mut nesting = Nesting::default();
    let first_closed = text.char_indices().find(|&(_, c)| nesting.is_closed_after(c));
    match first_closed {
        Some((at, _)) if at > 0 && at + 1 == text.len() => &text[1..at],
        _ => text,
    }
}

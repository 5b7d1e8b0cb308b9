//! The syntax of `--pass-pipeline`.
//!
//! ```text
//! pipeline = anchor "(" [step {"," step}] ")"
//! step     = pipeline | pass ["{" options "}"]
//! ```

use unbraid_ir::{Diagnostic, Result};

use crate::options::Nesting;
use crate::pipeline::resolve_anchor;
use crate::{PassRegistry, Pipeline};

/// Pipelines are read and run by recursion, so their depth is bounded.
const MAX_DEPTH: usize = 100;

/// How much of the text an error quotes, in characters.
const QUOTED: usize = 24;

/// Reads `text` into `root`, which is empty.
pub(crate) fn parse(root: &mut Pipeline, passes: &PassRegistry, text: &str) -> Result {
    let mut reader = Reader { rest: text, passes };
    let anchor = reader.name()?;
    if !reader.eat('(') {
        let example = format!("write `builtin.module({})`", text.trim());
        return Err(Diagnostic::new("a pipeline starts with the op that it runs on").with_note(example));
    }
    root.anchor = resolve_anchor(&root.cx, anchor)?;
    reader.steps(root, 1)?;
    if reader.rest.trim().is_empty() { Ok(()) } else { Err(reader.expected("the end")) }
}

struct Reader<'a> {
    rest: &'a str,
    passes: &'a PassRegistry,
}

impl<'a> Reader<'a> {
    /// Reads what follows an opening parenthesis.
    fn steps(&mut self, pipeline: &mut Pipeline, depth: usize) -> Result {
        if depth > MAX_DEPTH {
            return Err(format!("the pipeline is nested deeper than the limit of {MAX_DEPTH}").into());
        }
        if self.eat(')') {
            return Ok(());
        }
        loop {
            let name = self.name()?;
            if self.eat('(') {
                let nested = pipeline.nest(name).map_err(|error| match self.passes.get(name) {
                    Some(_) => format!("the options of a pass go in braces: `{name}{{...}}`").into(),
                    None => error,
                })?;
                self.steps(nested, depth + 1)?;
            } else {
                pipeline.add(*self.passes.require(name)?, self.options()?)?;
            }
            if self.eat(')') {
                return Ok(());
            }
            if !self.eat(',') {
                return Err(self.expected("`,` or `)`"));
            }
        }
    }

    fn name(&mut self) -> Result<&'a str> {
        let text = self.rest.trim_start();
        let end = text.find(|c: char| c.is_whitespace() || "(){},=".contains(c)).unwrap_or(text.len());
        if end == 0 {
            return Err(self.expected("the name of a pass or an op"));
        }
        self.rest = &text[end..];
        Ok(&text[..end])
    }

    fn options(&mut self) -> Result<&'a str> {
        let text = self.rest.trim_start();
        if !text.starts_with('{') {
            return Ok("");
        }
        let mut nesting = Nesting::default();
        let end = text.find(|c| nesting.is_closed_after(c)).ok_or("a `{` in the pipeline is never closed")?;
        self.rest = &text[end + 1..];
        Ok(&text[1..end])
    }

    fn eat(&mut self, punctuation: char) -> bool {
        let rest = self.rest.trim_start().strip_prefix(punctuation);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let quoted: String = self.rest.trim().chars().take(QUOTED).collect();
        let found = if quoted.is_empty() { "its end".to_owned() } else { format!("`{quoted}`") };
        Diagnostic::new(format!("expected {what} in the pipeline, but found {found}"))
    }
}

//! `--verify-diagnostics`: comments that say which diagnostics a file must give.
//!
//! ```text
//! expected-(error|warning|remark|note)[-re] [@+N | @-N | @above | @below | @unknown] {{text}}
//! ```
//!
//! A diagnostic on that line must contain the text. With `-re`, each `{{...}}` inside the text is a regular
//! expression. A note may be expected but need not be, since we give more of them than mlir-opt does. One that
//! has no position of its own is on the line of its diagnostic.

use std::collections::BTreeMap;

use regex_lite::Regex;
use unbraid_ir::{Context, Diagnostic, Location, Severity};

use super::split::Part;

const KEYWORD: &str = "expected-";

const SEVERITIES: [Severity; 4] = [Severity::Error, Severity::Warning, Severity::Remark, Severity::Note];

/// The expectations of one part of a file, and how they have fared.
pub(super) struct Expectations<'a> {
    cx: &'a Context,
    file: &'a str,
    /// By the line that they are for. `None` is for diagnostics with no position in this file.
    by_line: BTreeMap<Option<u32>, Vec<Expectation>>,
    tolerates_others: bool,
    malformed: Vec<(String, Location)>,
    unexpected: Vec<Diagnostic>,
}

struct Expectation {
    severity: Severity,
    text: String,
    regex: Option<Regex>,
    /// Where the comment is.
    location: Location,
    is_met: bool,
}

/// The parts of an expectation, as written.
struct Comment<'a> {
    offset: usize,
    severity: Severity,
    is_regex: bool,
    place: &'a str,
    text: &'a str,
}

impl<'a> Comment<'a> {
    fn find(line: &'a str) -> Option<Self> {
        let (comment, end) = (line.find("//")?, line.rfind("}}")?);
        line.match_indices(KEYWORD).filter(|&(offset, _)| offset > comment).find_map(|(offset, _)| {
            let rest = line.get(offset + KEYWORD.len()..end)?;
            let after = |severity: Severity| Some((severity, rest.strip_prefix(&severity.to_string())?));
            let (severity, rest) = SEVERITIES.into_iter().find_map(after)?;
            let (is_regex, rest) = rest.strip_prefix("-re").map_or((false, rest), |rest| (true, rest));
            let (place, text) = rest.split_once("{{")?;
            let place = place.trim();
            (place.is_empty() || place.starts_with('@')).then_some(Self {
                offset,
                severity,
                is_regex,
                place,
                text,
            })
        })
    }

    /// The line that it is for, if it stands on line `own`. `code_lines` are those without an expectation.
    fn target(&self, own: u32, code_lines: &[u32]) -> Result<Option<u32>, String> {
        let below = code_lines.partition_point(|&line| line < own);
        let line = match self.place {
            "" => Some(own),
            "@unknown" => return Ok(None),
            "@above" => code_lines[..below].last().copied(),
            "@below" => code_lines.get(below).copied(),
            place => place[1..].parse().ok().and_then(|offset| own.checked_add_signed(offset)),
        };
        line.map(Some).ok_or_else(|| {
            format!("`{}` names no line: write `@+N`, `@-N`, `@above`, `@below` or `@unknown`", self.place)
        })
    }

    fn regex(&self) -> Result<Regex, String> {
        let (mut pattern, mut rest) = (String::new(), self.text);
        while let Some((literal, after)) = rest.split_once("{{") {
            let (expression, after) =
                after.split_once("}}").ok_or("a `{{` in the expectation is never closed")?;
            pattern.extend([&regex_lite::escape(literal), "(?:", expression, ")"]);
            rest = after;
        }
        Regex::new(&(pattern + &regex_lite::escape(rest))).map_err(|error| format!("invalid regex: {error}"))
    }
}

impl<'a> Expectations<'a> {
    pub(super) fn scan(cx: &'a Context, file: &'a str, part: &Part, tolerates_others: bool) -> Self {
        let (mut comments, mut code_lines) = (Vec::new(), Vec::new());
        let text = String::from_utf8_lossy(&part.bytes);
        for (line, number) in text.lines().zip(part.first_line..) {
            match Comment::find(line) {
                Some(comment) => comments.push((comment, number)),
                None => code_lines.push(number),
            }
        }
        let (mut by_line, mut malformed) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (comment, number) in comments {
            let location = Location::file(cx, file, number, comment.offset as u32 + 1);
            match (comment.target(number, &code_lines), comment.is_regex.then(|| comment.regex()).transpose())
            {
                (Ok(target), Ok(regex)) => {
                    let (severity, text) = (comment.severity, comment.text.to_owned());
                    by_line.entry(target).or_default().push(Expectation {
                        severity,
                        text,
                        regex,
                        location,
                        is_met: false,
                    });
                }
                (Err(problem), _) | (_, Err(problem)) => malformed.push((problem, location)),
            }
        }
        Self { cx, file, by_line, tolerates_others, malformed, unexpected: Vec::new() }
    }

    pub(super) fn observe(&mut self, diagnostic: &Diagnostic) {
        self.observe_at(diagnostic, None, self.tolerates_others);
    }

    /// Observes a diagnostic that need not be expected.
    pub(super) fn allow(&mut self, diagnostic: &Diagnostic) {
        self.observe_at(diagnostic, None, true);
    }

    /// `parent` is the line of the diagnostic that this one is a note of.
    fn observe_at(&mut self, diagnostic: &Diagnostic, parent: Option<u32>, is_optional: bool) {
        let (severity, message) = (diagnostic.severity(), diagnostic.message());
        let line = match diagnostic.position() {
            Some(position) => (position.file == self.file).then_some(position.line),
            None => parent,
        };
        let candidates = self.by_line.get_mut(&line).into_iter().flatten();
        let matching = candidates.filter(|one| one.severity == severity && one.matches(message));
        match matching.min_by_key(|one| one.is_met) {
            Some(expectation) => expectation.is_met = true,
            None if is_optional => {}
            None => {
                let error = Diagnostic::new(format!("unexpected {severity}: {message}"));
                self.unexpected.push(error.with_position(diagnostic.position().cloned()));
            }
        }
        diagnostic.notes().iter().for_each(|note| self.observe_at(note, line, true));
    }

    /// An error for each diagnostic that was not expected, and for each expected one that never came.
    pub(super) fn finish(self) -> impl Iterator<Item = Diagnostic> {
        let unmet = self.by_line.into_values().flatten().filter(|one| !one.is_met);
        let unmet = unmet.map(|one| {
            (format!("expected {} \"{}\" was not produced", one.severity, one.text), one.location)
        });
        let faults = self.malformed.into_iter().chain(unmet);
        self.unexpected
            .into_iter()
            .chain(faults.map(|(fault, location)| Diagnostic::new(fault).at(self.cx, location)))
    }
}

impl Expectation {
    fn matches(&self, message: &str) -> bool {
        self.regex.as_ref().map_or_else(|| message.contains(&self.text), |regex| regex.is_match(message))
    }
}

//! The texts that were parsed. A position in one is a single integer, so reading an op interns no location.

use std::ops::Range;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

/// Offsets leave their top bit free for a tag.
const MAX_OFFSET: u64 = 1 << 31;

pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) text: Arc<String>,
    /// The number of the text's first line. It is not 1 for a part of a file.
    first_line: u32,
    /// The offset of the text's first byte among all sources, unless offsets have run out.
    pub(crate) base: Option<u32>,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    fn line_starts(&self) -> &[usize] {
        let breaks = || memchr::memchr_iter(b'\n', self.text.as_bytes());
        self.line_starts.get_or_init(|| [0].into_iter().chain(breaks().map(|at| at + 1)).collect())
    }

    /// The line and the column in bytes, both from 1, of byte `offset` of the text.
    pub(crate) fn line_column(&self, offset: usize) -> (u32, u32) {
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= offset) - 1;
        (self.first_line.saturating_add(line as u32), (offset - starts[line] + 1) as u32)
    }

    /// The bytes of the text that make up `line`, without its line break.
    pub(crate) fn line_range(&self, line: u32) -> Option<Range<usize>> {
        let (starts, index) = (self.line_starts(), line.checked_sub(self.first_line)? as usize);
        Some(*starts.get(index)?..starts.get(index + 1).map_or(self.text.len(), |next| next - 1))
    }
}

/// Sources in order of their offsets.
#[derive(Default)]
pub(crate) struct Sources(RwLock<Vec<Arc<Source>>>);

impl Sources {
    pub(crate) fn add(&self, name: String, text: String, first_line: u32) -> Arc<Source> {
        let mut sources = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let end = |source: &Arc<Source>| u64::from(source.base.unwrap_or(0)) + source.text.len() as u64 + 1;
        let base = sources.last().map_or(0, end);
        let base = (base + (text.len() as u64) < MAX_OFFSET).then_some(base as u32);
        let source =
            Arc::new(Source { name, text: Arc::new(text), first_line, base, line_starts: OnceLock::new() });
        if base.is_some() {
            sources.push(source.clone());
        }
        source
    }

    /// The source that holds `offset`, and the offset within it.
    pub(crate) fn at(&self, offset: u32) -> (Arc<Source>, usize) {
        let sources = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let after = sources.partition_point(|source| source.base <= Some(offset));
        let source =
            sources[..after].last().expect("a location was used with a context that did not make it");
        (source.clone(), (offset - source.base.unwrap_or(0)) as usize)
    }

    /// The newest source called `name` that has `line`.
    pub(crate) fn with_line(&self, name: &str, line: u32) -> Option<Arc<Source>> {
        let sources = self.0.read().unwrap_or_else(PoisonError::into_inner);
        sources.iter().rev().find(|source| source.name == name && source.line_range(line).is_some()).cloned()
    }
}

//! Types and attributes of dialects that are not registered.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use crate::Part;

/// The text of an unknown type or attribute, such as `dlc.address_space<hbm>`.
#[derive(Clone)]
pub struct Opaque {
    /// Its text is this `range` of `source`, which is mostly the file that it was read from.
    pub(crate) source: Arc<String>,
    pub(crate) range: Range<usize>,
    pub(crate) mentions: Box<[Mention]>,
}

/// An alias or a `distinct` attribute that stands at `start..end` of an opaque text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mention {
    pub(crate) start: usize,
    pub(crate) end: usize,
    pub(crate) part: Part,
}

impl Opaque {
    /// All that follows the `!` or `#`.
    pub fn text(&self) -> &str {
        &self.source[self.range.clone()]
    }

    /// The name of the dialect.
    pub fn dialect(&self) -> &str {
        self.text().split(['.', '<']).next().unwrap_or_default()
    }

    pub(crate) fn for_each_part(&self, visit: impl FnMut(Part)) {
        self.mentions.iter().map(|mention| mention.part).for_each(visit);
    }
}

impl PartialEq for Opaque {
    fn eq(&self, other: &Self) -> bool {
        (self.text(), &self.mentions) == (other.text(), &other.mentions)
    }
}

impl Eq for Opaque {}

impl Hash for Opaque {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.text(), &self.mentions).hash(state);
    }
}

impl fmt::Debug for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Opaque").field(&self.text()).finish()
    }
}

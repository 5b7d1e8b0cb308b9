//! Types and attributes of dialects that are not registered.

use crate::Part;

/// The text of an unknown type or attribute, such as `dlc.address_space<hbm>`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Opaque {
    pub(crate) text: Box<str>,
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
        &self.text
    }

    /// The name of the dialect.
    pub fn dialect(&self) -> &str {
        self.text.split(['.', '<']).next().unwrap_or_default()
    }

    pub(crate) fn for_each_part(&self, visit: impl FnMut(Part)) {
        self.mentions.iter().map(|mention| mention.part).for_each(visit);
    }
}

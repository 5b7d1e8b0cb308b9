//! Types in messages. A type can be exponentially longer than the file that defines it, so they are cut short.

use std::fmt::{self, Write};

use unbraid_ir::{Context, Type};

/// The most bytes that are shown of one list.
const MOST_BYTES: usize = 240;

/// Text that refuses to grow past [`MOST_BYTES`].
struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fits = text.floor_char_boundary(MOST_BYTES - self.0.len());
        self.0.push_str(&text[..fits]);
        if fits == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

/// `types` for a message, separated by commas. A long list ends in `...`.
pub fn display_types(cx: &Context, types: impl IntoIterator<Item = Type>) -> String {
    let mut text = Bounded(String::new());
    let separators = std::iter::once("").chain(std::iter::repeat(", "));
    let written = separators.zip(types).try_for_each(|(comma, ty)| write!(text, "{comma}{}", ty.display(cx)));
    if written.is_err() {
        text.0.push_str("...");
    }
    text.0
}

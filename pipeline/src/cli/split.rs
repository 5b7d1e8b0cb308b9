//! `--split-input-file`.
//!
//! Only a line of its own splits, so a ruler of dashes or a string that holds the marker does not. An `IR Dump`
//! header splits where there is IR before it, so a saved series of dumps reads back as one part each.

pub(super) const MARKER: &str = "// -----";

const DUMP_HEADER: &str = "// -----// IR Dump ";

/// A stretch of the input that is parsed on its own.
pub(super) struct Part {
    /// It is decoded if anything but the parser reads it.
    pub(super) bytes: Vec<u8>,
    /// The number in the whole file of the part's first line.
    pub(super) first_line: u32,
}

impl Part {
    pub(super) fn whole(bytes: Vec<u8>) -> Self {
        Self { bytes, first_line: 1 }
    }
}

/// The parts of `text`, of which there is at least one. Without a marker the text is not copied.
pub(super) fn parts(text: String, marker: Option<&str>) -> Vec<Part> {
    let Some(marker) = marker.map(str::trim).filter(|marker| !marker.is_empty()) else {
        return vec![Part::whole(text.into())];
    };
    let mut parts = Vec::new();
    let mut part = Part { bytes: Vec::new(), first_line: 1 };
    let mut has_ir = false;
    for (line, number) in text.split_inclusive('\n').zip(1u32..) {
        let content = line.trim();
        let after_marker = content.strip_prefix(marker);
        let is_marker = after_marker.is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t']));
        if is_marker || has_ir && content.starts_with(DUMP_HEADER) {
            parts.push(std::mem::replace(&mut part, Part { bytes: Vec::new(), first_line: number + 1 }));
            has_ir = false;
        } else {
            part.bytes.extend_from_slice(line.as_bytes());
            has_ir |= !content.is_empty() && !content.starts_with("//");
        }
    }
    parts.push(part);
    parts
}

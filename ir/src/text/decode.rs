//! Files as people save them. However an editor encoded a text, it reads the same, on the same lines.

use super::characters::hex_digits;
use crate::{Diagnostic, Result};

const UTF_32: &str = "is UTF-32; save it as UTF-8";

/// How files start that are not text that can be read, and what to tell their owner.
const SIGNATURES: &[(&[u8], &str)] = &[
    (b"ML\xEFR", "is MLIR bytecode; turn it into text with `mlir-opt --mlir-print-op-generic FILE`"),
    (
        b"BC\xC0\xDE",
        "is LLVM IR in bitcode; import it with `mlir-translate --import-llvm --mlir-print-op-generic FILE`",
    ),
    (b"\x7FELF", "is a compiled program or object, not MLIR text"),
    (b"\x1F\x8B", "is compressed with gzip; unpack it first"),
    (b"\xFF\xFE\0\0", UTF_32),
    (b"\0\0\xFE\xFF", UTF_32),
];

/// Turns the bytes of the file `name` into text whose lines end in `\n`. Clean UTF-8 is not copied.
///
/// It takes a byte-order mark, UTF-16, CRLF or CR, and Latin-1 in comments. Bytes in a string literal that
/// are not UTF-8 become escapes, so the string keeps its value. MLIR bytecode is refused by name.
pub fn decode(name: &str, mut bytes: Vec<u8>) -> Result<String> {
    if let Some((_, what)) = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)) {
        return Err(Diagnostic::new(format!("{name} {what}")));
    }
    match bytes[..] {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, _, 0, ..] => bytes = from_utf16(name, &bytes, u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, 0, ..] => bytes = from_utf16(name, &bytes, u16::from_be_bytes)?,
        _ => {}
    }
    if bytes.starts_with("\u{FEFF}".as_bytes()) {
        bytes.drain(..3);
    }
    if memchr::memchr(b'\r', &bytes).is_some() {
        unify_line_breaks(&mut bytes);
    }
    Ok(String::from_utf8(bytes).unwrap_or_else(|error| from_mixed(error.as_bytes())))
}

fn from_utf16(name: &str, bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Vec<u8>> {
    let (pairs, []) = bytes.as_chunks() else {
        return Err(Diagnostic::new(format!(
            "{name} is UTF-16, but the end of file comes within a character"
        )));
    };
    let text: Result<String, _> = char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).collect();
    text.map(String::into_bytes).map_err(|error| Diagnostic::new(format!("{name} is broken UTF-16: {error}")))
}

fn unify_line_breaks(bytes: &mut Vec<u8>) {
    let mut after_return = false;
    bytes.retain_mut(|byte| {
        let second_half = after_return && *byte == b'\n';
        after_return = *byte == b'\r';
        if after_return {
            *byte = b'\n';
        }
        !second_half
    });
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Code,
    Slash,
    Comment,
    String,
    Escape,
}

impl Within {
    fn after(self, byte: u8) -> Self {
        match (self, byte) {
            (_, b'\n') | (Self::String, b'"') => Self::Code,
            (Self::Comment, _) | (Self::Slash, b'/') => Self::Comment,
            (Self::String, b'\\') => Self::Escape,
            (Self::String | Self::Escape, _) | (_, b'"') => Self::String,
            (_, b'/') => Self::Slash,
            _ => Self::Code,
        }
    }
}

/// Reads what is not UTF-8 as Latin-1, with the quotes of Windows-1252 so that an error can name them.
fn from_mixed(bytes: &[u8]) -> String {
    let (mut text, mut within) = (String::with_capacity(bytes.len()), Within::Code);
    for chunk in bytes.utf8_chunks() {
        within = chunk.valid().bytes().fold(within, Within::after);
        text.push_str(chunk.valid());
        for &byte in chunk.invalid() {
            match byte {
                _ if within == Within::String => {
                    text.push('\\');
                    text.extend(hex_digits(byte).map(char::from));
                }
                0x91..=0x94 => text.push(['‘', '’', '“', '”'][usize::from(byte - 0x91)]),
                _ => text.push(byte.into()),
            }
            within = within.after(byte);
        }
    }
    text
}

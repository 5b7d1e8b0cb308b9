//! Files as people save them, and as they arrive from web pages.

use expect_test::expect;
use unbraid_ir::text::{self, ParseOptions};

use crate::support::{holding, new_ir, refusal};

const CLEAN: &str = "// Größe\n\"a.b\"() {a = \"déjà vu\"} : () -> ()\n\n\"a.c\"() : () -> ()\n";

fn with_locations(bytes: Vec<u8>) -> String {
    let mut ir = new_ir();
    let module = ParseOptions::default().parse(&mut ir, "in.mlir", bytes).unwrap();
    module.display(&ir).locations(true).to_string()
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn every_encoding_reads_like_the_clean_file_on_the_same_lines() {
    let marked = format!("\u{FEFF}{CLEAN}");
    let forms = [
        CLEAN.replace('\n', "\r\n").into_bytes(),
        CLEAN.replace('\n', "\r").into_bytes(),
        CLEAN.trim_end().into(),
        utf16(&marked.replace('\n', "\r\n"), u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(CLEAN, u16::to_le_bytes),
        utf16(CLEAN, u16::to_be_bytes),
        [b"// \"Gr\xF6\xDFe", &CLEAN.as_bytes()[CLEAN.find('\n').unwrap()..]].concat(),
        marked.into_bytes(),
    ];
    for bytes in forms {
        assert_eq!(with_locations(bytes), with_locations(CLEAN.into()));
    }
}

#[test]
fn a_string_keeps_bytes_that_are_not_utf8() {
    assert!(with_locations(b"\"a.b\"() {a = \"//\\\"\xE9\"} : () -> ()".into()).contains(r#""//\22\E9""#));
}

#[test]
fn files_that_are_no_text_are_named() {
    let files: [&[u8]; 5] =
        [b"ML\xEFR\x0D", b"BC\xC0\xDE", b"\xFF\xFE\0\0", b"\xFF\xFEa", b"\xFF\xFE\x00\xD8a\0"];
    let messages = files.map(|bytes| text::decode("f", bytes.into()).unwrap_err().to_string());
    expect![[r#"
        error: f is MLIR bytecode; turn it into text with `mlir-opt --mlir-print-op-generic FILE`
        error: f is LLVM IR in bitcode; import it with `mlir-translate --import-llvm --mlir-print-op-generic FILE`
        error: f is UTF-32; save it as UTF-8
        error: f is UTF-16, but the end of file comes within a character
        error: f is broken UTF-16: unpaired surrogate found: d800"#]].assert_eq(&messages.join("\n"));
}

#[test]
fn characters_and_languages_that_do_not_belong_are_named() {
    let inputs = [
        "module {\n\u{A0} }".to_owned(),
        holding("“x”"),
        holding("\"x”"),
        holding("−1"),
        holding("vector<2×i8>"),
        holding("i\u{200B}8"),
        holding("größe"),
        "module {}\n\u{FEFF}module {}".to_owned(),
        "; ModuleID = 'a.c'\ndefine i32 @main() {\n  ret i32 0\n}\n".to_owned(),
    ];
    expect![[r#"
        2:1: found a non-breaking space (U+00A0); use a plain space
        1:14: found a curly quote (U+201C); use a plain `"`
        1:16: found a curly quote (U+201D); use a plain `"`
        1:14: found a typographic dash (U+2212); use a plain `-`
        1:22: found a multiplication sign (U+00D7); use the letter `x`
        1:15: found an invisible character (U+200B); delete it
        1:16: found `ö` (U+00F6), which may stand only in a string or a comment
        2:1: found a byte-order mark that is not at the start of the file (U+FEFF); delete it
        1:1: this is LLVM IR, not MLIR; import it with `mlir-translate --import-llvm --mlir-print-op-generic FILE`"#]].assert_eq(&inputs.map(|input| refusal(&input)).join("\n"));
}

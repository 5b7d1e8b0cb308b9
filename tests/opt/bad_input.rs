//! Files as people save them, files that are something else, and the limits.

use crate::support::opt;

const CLEAN: &str = "\
// Größe
func.func @f(%p: tuple<i32, i64>) -> tuple<i32, i64> attributes {note = \"déjà vu\"} {
  %q = func.call @f(%p) : (tuple<i32, i64>) -> tuple<i32, i64>
  return %q : tuple<i32, i64>
}
";

#[track_caller]
fn assert_refused(flags: &[&str], input: impl AsRef<[u8]>, cause: &str) {
    let error = opt(&[flags, &["--decompose-tuples"]].concat(), input).error();
    assert!(error.contains(cause) && error.len() < 5_000, "no short mention of `{cause}` in: {error:.2000}");
}

#[test]
fn saved_forms_read_like_the_clean_file() {
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{CLEAN}").encode_utf16().flat_map(bytes).collect();
    let forms: [Vec<u8>; 7] = [
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace('\n', "\r").into(),
        format!("\u{feff}{CLEAN}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        [b"// Gr\xf6\xdfe\n", CLEAN.as_bytes()].concat(),
        format!("// -----// IR Dump After CSE (cse) //----- //\n{CLEAN}").into(),
    ];
    let expected = opt(&["--decompose-tuples"], CLEAN);
    for form in forms {
        assert_eq!(opt(&["--decompose-tuples"], &form), expected);
        assert_eq!(opt(&["--decompose-tuples", "--split-input-file"], &form), expected);
    }
}

#[test]
fn other_files_are_refused_with_the_cause() {
    assert_refused(&[], CLEAN.replace("  return", "\u{a0} return"), "U+00A0");
    assert_refused(&[], CLEAN.replace("\"déjà vu\"", "“x”"), "U+201C");
    assert_refused(&[], &CLEAN[..CLEAN.len() - 40], "end of");
    assert_refused(&[], "; ModuleID = 'a.c'\ndefine i32 @main() {\n  ret i32 0\n}\n", "LLVM IR");
    assert_refused(&[], b"ML\xefR\x0dMLIR22.1.0\0\x01\x05", "mlir-opt");
    assert_refused(&["no/such/file.mlir"], "", "cannot read `no/such/file.mlir`");
}

#[test]
fn nesting_past_the_limits_is_refused() {
    let nest = |open: &str, close: &str| open.repeat(200_000) + &close.repeat(200_000);
    assert_refused(&[], nest("\"a.b\"() ({\n", "}) : () -> ()\n"), "limit");
    assert_refused(&[], format!("\"a.b\"() : () -> {}", nest("tuple<", ">")), "limit");
    assert_refused(&[], format!("\"a.b\"() {{a = {}}} : () -> ()", nest("[", "]")), "limit");
}

#[test]
fn a_type_that_doubles_is_refused_without_being_expanded() {
    let doublings: String = (0..40).map(|n| format!("!t{} = tuple<!t{n}, !t{n}>\n", n + 1)).collect();
    let source = format!("!t0 = tuple<i32, i32>\n{doublings}func.func private @f(!t40)\n");
    assert!(opt(&[], &source).output().len() < 100 * source.len());
    assert_refused(&[], source, "limit");
}

#[test]
fn a_type_may_split_into_a_million_pieces() {
    let tenfold: String =
        (0..6).map(|n| format!("!t{} = tuple<{}>\n", n + 1, vec![format!("!t{n}"); 10].join(", "))).collect();
    let output =
        opt(&["--decompose-tuples"], format!("!t0 = i1\n{tenfold}func.func private @f(!t6)")).output();
    assert_eq!(output.matches("i1").count(), 1_000_000);
}

#[test]
fn huge_widths_and_shapes_take_little_memory() {
    let sources = [
        "\"a.b\"() {a = dense<1> : tensor<1000000x1000000x1000000xi64>} : () -> ()",
        "\"a.b\"() {a = 1 : i16777215, b = dense<-1> : tensor<1000000xi16777215>} : () -> ()",
        "\"a.b\"() : () -> i99999999999",
        "func.func @f() -> vector<100000x100000xi32> {\n%a = arith.constant dense<1> : vector<100000x100000xi32>\n\
         %b = arith.addi %a, %a : vector<100000x100000xi32>\nreturn %b : vector<100000x100000xi32>\n}",
    ];
    for source in sources {
        let run = opt(&["--canonicalize"], source);
        assert!(matches!(run.status, Some(0 | 1)) && !run.stderr.contains("panicked"), "{run:?}");
        assert!(run.stdout.len() < 1_000);
    }
}

#[test]
fn every_limit_has_a_flag() {
    let limits = [
        ("--max-region-depth", "module { module { module { module {} } } }"),
        ("--max-type-depth", "\"a.b\"() : () -> tuple<tuple<tuple<tuple<>>>>"),
        (
            "--max-integer-digits",
            "\"a.b\"() {a = 1234567890123456789012345678901234567890123 : i256} : () -> ()",
        ),
        ("--max-wide-element-bytes", "\"a.b\"() {a = dense<[1, 2]> : tensor<2xi256>} : () -> ()"),
        ("--max-pieces", "func.func private @f(tuple<i1, i1, i1>)"),
    ];
    for (flag, source) in limits {
        assert_refused(&[flag, "2"], source, "limit");
        opt(&[flag, "100", "--decompose-tuples"], source).output();
    }
}

//! How errors look, `--split-input-file` and `--verify-diagnostics`.

use expect_test::expect;

use crate::support::{SAMPLE, opt};

const UNDEFINED: &str = "\"a.b\"(%nothing) : (i1) -> ()";

const REDEFINED: &str = "func.func private @f()";

#[test]
fn the_caret_is_right_after_wide_and_combining_characters() {
    let source = format!("\t\"a.b\"() {{a = \"größe 漢字 e\u{301}\"}} : () -> () {UNDEFINED}");
    let error = opt(&[], source).error();
    let [first, _, caret] = error.lines().collect::<Vec<_>>()[..] else { panic!("{error}") };
    assert!(first.starts_with("<stdin>:1:"));
    let same_width = "\"a.b\"() {a = \"grose XXYY e\"} : () -> () \"a.b\"(";
    assert_eq!(caret, format!("\t{}^", " ".repeat(same_width.len())));
}

#[test]
fn huge_lines_names_and_types_are_shortened() {
    let wide = format!("tuple<{}i1>", "i32, ".repeat(50_000));
    let sources = [
        format!("func.func @f(%a: {wide}) -> i1 {{ return %a : {wide} }}"),
        format!("\"a.b\"(%{}) : (i1) -> ()", "x".repeat(100_000)),
    ];
    for source in sources {
        assert!(opt(&[], source).error().len() < 3_000);
    }
}

#[test]
fn no_escape_sequence_reaches_a_pipe() {
    let error = opt(&[], format!("{UNDEFINED} // \x1b[2J")).error();
    assert!(error.contains("[2J") && !error.contains('\x1b'));
}

#[test]
fn parts_are_independent_and_keep_their_line_numbers() {
    let source = format!("{REDEFINED}\n// -----\n{UNDEFINED}\n  // -----  \n// ----------\n{REDEFINED}\n");
    let run = opt(&["--split-input-file"], source);
    let good = opt(&[], REDEFINED).output();
    assert_eq!(run.stdout, format!("{good}// -----\n// -----\n{good}"));
    assert!(run.error().starts_with("<stdin>:3:7: error: "));
}

#[test]
fn the_marker_can_be_chosen() {
    let output = opt(&["--split-input-file=// ==="], format!("{SAMPLE}// ===\n{SAMPLE}")).output();
    assert_eq!(output.matches("// ===\nmodule").count(), 1);
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let error = opt(&["--split-input-file"], vec![UNDEFINED; 70].join("\n// -----\n")).error();
    assert_eq!(error.matches("error: ").count(), 50);
    assert!(error.ends_with("note: 20 more errors are not shown\n"));
}

#[test]
fn expected_diagnostics_make_a_success() {
    let parts = [
        format!("{UNDEFINED} // expected-error {{{{%nothing}}}}"),
        format!("// expected-error@+2 {{{{%nothing}}}}\n\n{UNDEFINED}"),
        format!("{UNDEFINED}\n// expected-error @-1 {{{{%nothing}}}}"),
        format!(
            "{UNDEFINED}\n// expected-error@above {{{{nothing}}}}\n// expected-error-re@above {{{{%no{{{{t.i+}}}}ng}}}}"
        ),
        format!(
            "// expected-note@below {{{{}}}}\n{REDEFINED}\n// expected-error@below {{{{f}}}}\n{REDEFINED}"
        ),
        SAMPLE.to_owned(),
    ];
    let runs = parts.map(|part| opt(&["--verify-diagnostics"], part));
    // One diagnostic meets one expectation, so the fourth part has one too many.
    assert_eq!(runs.each_ref().map(|run| run.status.unwrap()), [0, 0, 0, 1, 0, 0], "{runs:#?}");
    assert_eq!(runs[3].stderr.matches("error: ").count(), 1);
    assert_eq!(runs[5], opt(&[], SAMPLE));
    opt(&["--verify-diagnostics"], format!("{UNDEFINED} // expected-error-re {{{{%no{{{{t.i+}}}}ng}}}}"))
        .output();
}

#[test]
fn the_error_of_a_pass_can_be_expected() {
    let source = "// expected-error@+2 {{legalize}}\n// expected-note@+1 {{limit of 2}}\nfunc.func private @f(tuple<i1, i1, i1>)\n// -----\nmodule {}";
    let flags = ["--split-input-file", "--verify-diagnostics", "--decompose-tuples", "--max-pieces=2"];
    assert_eq!(opt(&flags, source).log(), "");
}

#[test]
fn missing_unexpected_and_malformed_expectations_fail() {
    let parts = [
        format!("{UNDEFINED} // expected-warning {{{{nothing}}}}"),
        "// expected-error@beside {{x}}".to_owned(),
        "// expected-error-re {{ {{(}} }}".to_owned(),
    ];
    expect![[r#"
        <stdin>:1:7: error: unexpected error: `%nothing` is not defined in this scope
        "a.b"(%nothing) : (i1) -> () // expected-warning {{nothing}}
              ^
        <stdin>:1:33: error: expected warning "nothing" was not produced
        "a.b"(%nothing) : (i1) -> () // expected-warning {{nothing}}
                                        ^
        <stdin>:3:4: error: `@beside` names no line: write `@+N`, `@-N`, `@above`, `@below` or `@unknown`
        // expected-error@beside {{x}}
           ^
        <stdin>:5:4: error: invalid regex: found open group without closing ')'
        // expected-error-re {{ {{(}} }}
           ^
    "#]]
    .assert_eq(&opt(&["--split-input-file", "--verify-diagnostics"], parts.join("\n// -----\n")).error());
    opt(&["--verify-diagnostics=only-expected"], UNDEFINED).output();
}

//! Inputs that once gave a wrong result. The comments of each file in `tests/faults` say what must come out.
//!
//! | Comment | Meaning |
//! |---|---|
//! | `flags: ...` | How the command is run. It must succeed, and its output must verify |
//! | `has: TEXT`, `lacks: TEXT` | The output holds this text, or does not |
//! | `returns: N` | Run by the interpreter, the output's `@main` returns N |
//! | `refused` | The command must fail with an error |
//! | `or refused` | It may do that instead |

use std::fs;
use std::process::{Command, Stdio};

use unbraid::interpret::Interpreter;

use crate::support::{context, files, finish, opt, read};

fn directives<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    let rest = move |line: &'a str| line.strip_prefix("// ")?.strip_prefix(name);
    text.lines().filter_map(rest).filter_map(|rest| rest.strip_prefix(": ").or(rest.is_empty().then_some("")))
}

/// The text of each file, and its output unless it was rightly refused.
fn outputs() -> impl Iterator<Item = (String, String)> {
    files("tests/faults").into_iter().filter_map(|path| {
        println!("{}", path.display());
        let text = fs::read_to_string(path).unwrap();
        let flags: Vec<_> = directives(&text, "flags").flat_map(str::split_whitespace).collect();
        let (run, says) = (opt(&flags, &text), |name| directives(&text, name).next().is_some());
        if says("refused") || says("or refused") && run.status != Some(0) {
            assert!(run.error().contains(": error: "), "the error has no location");
            return None;
        }
        Some((text, run.output()))
    })
}

#[test]
fn each_gives_the_right_result() {
    let cx = context();
    for (text, output) in outputs() {
        let (ir, module) = read(&cx, &output);
        directives(&text, "has").for_each(|part| assert!(output.contains(part), "no `{part}` in\n{output}"));
        directives(&text, "lacks").for_each(|part| assert!(!output.contains(part), "`{part}` in\n{output}"));
        for expected in directives(&text, "returns") {
            let results = Interpreter::new(&ir, module).unwrap().call("main", &[]).unwrap();
            assert_eq!(results, [expected.parse::<i64>().unwrap().into()]);
        }
    }
}

#[test]
#[ignore = "needs MLIR 22"]
fn mlir_reads_each_result() {
    for (_, output) in outputs() {
        let mut mlir = Command::new("mlir-opt-22");
        mlir.arg("--allow-unregistered-dialect");
        finish(mlir.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()), output).output();
    }
}

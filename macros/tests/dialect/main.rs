//! `dialect!` as an outside crate sees it, with the IR crate under another name.

mod building;
mod builtin;
mod demo;
mod formats;
mod mistakes;
mod parametric;
mod shadowing;
mod verifying;

use expect_test::Expect;
use renamed::{Context, DialectRegistry, Ir, Result, text, verify};

fn context() -> Context {
    let mut registry = DialectRegistry::new();
    // Its `register` hook adds `demo`.
    registry.add::<shadowing::Dialect>();
    Context::with_registry(registry)
}

/// Values for the ops under test to use. They print as `%arg0` to `%arg5`.
const HEAD: &str = "\"test.body\"() ({\n^bb0(%arg0: i32, %arg1: i32, %arg2: i1, %arg3: index, %arg4: f32, \
                    %arg5: !demo.ptr<f32>):\n";
const TAIL: &str = "\n\"test.end\"() : () -> ()\n}) : () -> ()";

/// Parses and verifies `ops` in the body above, and returns their lines as they print.
fn reprint(ops: &str, generic: bool) -> Result<String> {
    let mut ir = Ir::new(&context());
    let module = text::parse(&mut ir, "test", &format!("{HEAD}{ops}{TAIL}"))?;
    verify(&ir, *module)?;
    Ok(body_of(&module.display(&ir).generic(generic).to_string()))
}

fn body_of(module: &str) -> String {
    let lines = module.lines().skip(3).take_while(|line| !line.contains("test.end"));
    lines.map(|line| line.strip_prefix("    ").unwrap_or(line.trim_start())).collect::<Vec<_>>().join("\n")
}

/// `ops` print as they are written, also after a trip through the generic form.
#[track_caller]
fn check_round_trip(ops: &str) {
    assert_eq!(reprint(ops, false).unwrap(), ops);
    assert_eq!(reprint(&reprint(ops, true).unwrap(), false).unwrap(), ops);
}

/// Each line of `ops` is refused on its own, with the column and the message shown.
#[track_caller]
fn check_errors(ops: &str, expected: Expect) {
    let describe = |line: &str| {
        let error = reprint(line.trim(), false).expect_err(line);
        format!("{}: {}\n", error.position().expect("errors are located").column, error.message())
    };
    expected.assert_eq(&ops.trim().lines().map(describe).collect::<String>());
}

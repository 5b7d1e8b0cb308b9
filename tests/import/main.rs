//! Dialects that are loaded at run time, through the command line and the library.

mod hooks;
mod irdl;
mod kit;
mod mistakes;
mod ods;
#[path = "../../benches/workloads/records.rs"]
mod records;
mod source;
mod tablegen;

use unbraid::import::Loader;
use unbraid::pipeline::Opt;

const GENERIC: &str = "--mlir-print-op-generic";

/// Standard output and standard error of `opt`, without the module around the ops.
fn run_tool(opt: &Opt, arguments: &[&str], input: &str) -> String {
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    opt.run(arguments, input.as_bytes(), &mut stdout, &mut stderr);
    let output = String::from_utf8([stdout, stderr].concat()).unwrap();
    if !output.starts_with("module {") && !output.starts_with("\"builtin.module\"") {
        return output;
    }
    output.lines().filter_map(|line| line.strip_prefix("  ")).flat_map(|line| [line, "\n"]).collect()
}

fn tool(loader: &Loader) -> Opt {
    Opt::new("opt", unbraid::dialects::registry(), unbraid::passes::registry()).loader(loader.clone())
}

fn run(loader: &Loader, arguments: &[&str], input: &str) -> String {
    run_tool(&tool(loader), arguments, input)
}

/// Asserts that `text` prints as it is written, also by way of the generic form.
#[track_caller]
fn round_trips(loader: &Loader, text: &str) {
    assert_eq!(run(loader, &[], text).trim(), text.trim());
    assert_eq!(run(loader, &[], &run(loader, &[GENERIC], text)).trim(), text.trim());
}

/// Asserts that each of the texts, which can use `%i` and `%f`, gets an error that holds its message.
#[track_caller]
fn refuses(loader: &Loader, cases: &[(&str, &str)]) {
    for (text, message) in cases {
        let output = run(loader, &[], &format!("%i, %f = \"test.source\"() : () -> (i32, f32)\n{text}"));
        assert!(
            output.lines().next().is_some_and(|it| it.contains("error: ") && it.contains(message)),
            "{text}\n{output}"
        );
    }
}

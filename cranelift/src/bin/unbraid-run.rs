//! Compiles MLIR text with Cranelift and runs it, as `mlir-runner` does with LLVM.

#![forbid(unsafe_code)]

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use unbraid_cranelift::Compiler;
use unbraid_ir::{Context, Datum, Ir, Result, Type, text};

fn command() -> Command {
    let option = |name: &'static str, value: &'static str, help: &'static str| {
        Arg::new(name).long(name).value_name(value).help(help)
    };
    Command::new("unbraid-run")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Lowers MLIR text, compiles it with Cranelift, and runs it")
        .args([
            Arg::new("FILE")
                .value_parser(value_parser!(PathBuf))
                .default_value("-")
                .help("The input, or - for standard input"),
            option("entry-point", "NAME", "The function to call").short('e').alias("e").default_value("main"),
            option(
                "entry-point-result",
                "TYPE",
                "What it returns, which is printed [default: as it is declared]",
            )
            .value_parser(["void", "i32", "i64", "f32", "f64"]),
            option("shared-libs", "PATHS", "Libraries that the program uses")
                .value_parser(value_parser!(PathBuf))
                .value_delimiter(',')
                .action(ArgAction::Append),
            option("emit-object", "PATH", "Write an object file for cc to link, and run nothing")
                .value_parser(value_parser!(PathBuf)),
            Arg::new("level")
                .short('O')
                .value_parser(["0", "1", "2", "3"])
                .default_value("2")
                .help("With 0, Cranelift does not optimize"),
        ])
}

fn main() -> ExitCode {
    let command = command();
    let arguments: Vec<OsString> =
        std::env::args_os().map(|argument| with_two_dashes(&command, argument)).collect();
    let outcome = match command.try_get_matches_from(arguments) {
        Ok(flags) => run(&flags),
        Err(usage) => {
            _ = usage.print();
            return ExitCode::from(u8::from(usage.use_stderr()));
        }
    };
    outcome.map_or_else(
        |error| {
            _ = writeln!(io::stderr(), "{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// LLVM's tools take a long flag after one dash too, and a level after two.
fn with_two_dashes(command: &Command, argument: OsString) -> OsString {
    let Some(flag) = argument.to_str().and_then(|it| it.strip_prefix('-')) else { return argument };
    match flag.split('=').next() {
        Some("-O0" | "-O1" | "-O2" | "-O3") => flag.into(),
        name if command.get_arguments().any(|it| it.get_long() == name) => format!("--{flag}").into(),
        _ => argument,
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    if path != "-" {
        return std::fs::read(path);
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map(|_| bytes)
}

fn run(flags: &ArgMatches) -> Result {
    let word = |name| flags.get_one::<String>(name).map(String::as_str);
    let path = flags.get_one::<PathBuf>("FILE").ok_or("no input")?;
    let source = read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    let mut ir = Ir::new(&Context::with_registry(unbraid_dialects::registry()));
    let name = if path == "-" { "<stdin>".into() } else { path.to_string_lossy() };
    let module = text::ParseOptions::default().parse(&mut ir, &name, source)?;

    let compiler = Compiler::new().optimize(word("level") != Some("0"));
    if let Some(path) = flags.get_one::<PathBuf>("emit-object") {
        let object = compiler.object(&mut ir, module)?;
        let written =
            if path == "-" { io::stdout().write_all(&object) } else { std::fs::write(path, object) };
        return written.map_err(|error| format!("cannot write {}: {error}", path.display()).into());
    }
    let libraries = flags.get_many::<PathBuf>("shared-libs").into_iter().flatten();
    // A name with no folder is a file here if there is one, and else one that the system looks for.
    let compiler = libraries
        .map(|it| it.canonicalize().unwrap_or_else(|_| it.clone()))
        .try_fold(compiler, Compiler::library)?;
    let mut program = compiler.compile(&mut ir, module)?;

    let (entry, expected) = (word("entry-point").unwrap_or_default(), word("entry-point-result"));
    let [inputs, outputs] = program.signature(entry)?;
    let declared = outputs
        .iter()
        .map(|ty| ty.display(&ir).to_string())
        .reduce(|a, b| format!("{a}, {b}"))
        .unwrap_or("void".into());
    if !inputs.is_empty() {
        return Err(format!("`@{entry}` takes arguments, which an entry point must not").into());
    }
    if let Some(expected) = expected.filter(|&it| it != declared && it != "void") {
        return Err(format!("`@{entry}` returns {declared}, and --entry-point-result says {expected}").into());
    }
    let results = program.call(entry, &[])?;
    for (result, ty) in results.into_iter().zip(outputs).filter(|_| expected != Some("void")) {
        writeln!(io::stdout(), "{}", show(&ir, &result, ty))
            .map_err(|error| format!("cannot write the result: {error}"))?;
    }
    program.leak();
    Ok(())
}

/// An integer in decimal, or a float as C's `%e` writes it.
fn show(cx: &Context, result: &Datum, ty: Type) -> String {
    let Some(float) = result.to_attr(cx, ty).and_then(|it| it.as_f64(cx)) else {
        return result
            .as_int()
            .map(|it| if ty == Type::I1 { it.wrap_unsigned(1) } else { it.clone() }.to_string())
            .unwrap_or_default();
    };
    match format!("{float:.6e}").split_once('e') {
        Some((digits, exponent)) => format!("{digits}e{:+03}", exponent.parse::<i32>().unwrap_or_default()),
        None if float.is_nan() => "nan".into(),
        None => if float < 0.0 { "-INF" } else { "INF" }.into(),
    }
}

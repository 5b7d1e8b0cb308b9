//! The table of flags, the help made from it, and the spellings that mlir-opt's users type.

use std::ffi::OsString;
use std::fmt::Write;

use clap::builder::{BoolishValueParser, ValueParser};
use clap::{Arg, ArgAction, Command, value_parser};
use unbraid_ir::text::ParseOptions;
use unbraid_ir::{Diagnostic, Result};

use super::Opt;
use crate::suggest::nearest;

/// What follows a flag's name.
#[derive(Clone, Copy)]
enum Takes {
    /// Nothing, `=true` or `=false`.
    Switch,
    /// A text, after `=` or a space.
    Text(&'static str),
    /// A text after `=`, or else the second string.
    OptionalText(&'static str, &'static str),
    /// One of these words after `=`, or else the first.
    Choice(&'static [&'static str]),
    Number,
    Path,
    /// A path each time that the flag is given.
    #[cfg(feature = "import")]
    Paths,
    /// Names of passes, with commas between them.
    Passes,
}

use Takes::{Choice, Number, OptionalText, Passes, Path, Switch, Text};

type Flag = (&'static str, Takes, &'static str);

#[rustfmt::skip]
const SECTIONS: &[(&str, &[Flag])] = &[
    ("Input and output", &[
        ("o", Path, "Write to FILE, which changes only on success"),
        ("emit", Text("FORMAT"), "Write the result in one of the formats below"),
        ("emit-line-tables", Switch, "... with line tables made from the locations"),
        ("split-input-file", OptionalText("MARKER", super::split::MARKER), "Treat each part between `// -----` lines on its own"),
        ("verify-diagnostics", Choice(&["all", "only-expected"]), "Check diagnostics against `expected-error {{...}}` comments"),
        ("mlir-print-op-generic", Switch, "Print every op in generic form"),
        ("mlir-print-debuginfo", Switch, "Print locations"),
        ("mlir-print-local-scope", Switch, "Print maps and locations in place, not through aliases"),
        ("mlir-elide-elementsattrs-if-larger", Number, "Leave out dense elements that are more than N"),
        ("no-implicit-module", Switch, "Take the file's one op as it is, with no module around it"),
        ("verify-roundtrip", Switch, "Check that the input, once printed, reads back the same"),
        ("allow-unregistered-dialect", Switch, "Accepted; unknown dialects always pass through"),
    ]),
    #[cfg(feature = "import")]
    ("Loading dialects", &[
        ("load-dialect", Takes::Paths, "Load the output of `llvm-tblgen --dump-json`; repeatable"),
        ("irdl-file", Takes::Paths, "Load the dialects of an IRDL file; repeatable"),
        ("describe-dialect", Text("NAME"), "List a loaded dialect's ops, and what each lacks"),
        ("generate-dialect", Text("NAME"), "Write a loaded dialect as `dialect!` source"),
    ]),
    ("Running passes", &[
        ("pass-pipeline", Text("TEXT"), "Such as 'builtin.module(func.func(pass{option=1},pass))'"),
        ("verify-each", Switch, "Verify after each pass; on unless =false"),
        ("mlir-disable-threading", Switch, "Use one thread"),
        ("threads", Number, "Use N threads; the default is one for each core"),
    ]),
    ("Watching passes, on standard error", &[
        ("mlir-print-ir-before", Passes, "Print the IR before these passes"),
        ("mlir-print-ir-before-all", Switch, "... before every pass"),
        ("mlir-print-ir-after", Passes, "... after these passes"),
        ("mlir-print-ir-after-all", Switch, "... after every pass"),
        ("mlir-print-ir-after-change", Switch, "... only after a pass that changed it"),
        ("mlir-print-ir-after-failure", Switch, "... after a pass that failed"),
        ("mlir-timing", Switch, "Report the wall time of each pass"),
        ("mlir-pass-statistics", Switch, "Report what each pass counted"),
        ("dump-pass-pipeline", Switch, "Print the pipeline before running it"),
        ("trace", OptionalText("FILTER", "debug"), "Trace ops and patterns, as in =unbraid_conversion=trace"),
        ("legalization-graph", Path, "Write each conversion's graph to FILE as Graphviz DOT"),
    ]),
    ("Hunting a bad rewrite", &[
        ("verify-each-rewrite", Switch, "Verify after every pattern, and name the one at fault"),
        ("rewrite-limit", Number, "Stop rewriting after N rewrites, to bisect"),
        ("shuffle-rewrites", Number, "Visit ops in the random order of seed N"),
        ("log-rewrites", Switch, "Print the ops before and after each rewrite"),
    ]),
    ("Limits", &[
        ("max-region-depth", Number, "How deep regions may nest"),
        ("max-type-depth", Number, "How deep types and attributes may nest"),
        ("max-integer-digits", Number, "How many digits an integer may have"),
        ("max-wide-element-bytes", Number, "The bytes for dense elements wider than 128 bits"),
        ("max-pieces", Number, "How many pieces one type may split into"),
    ]),
    ("About", &[
        ("show-dialects", Switch, "List the dialects"),
        ("version", Switch, "Print the version"),
        ("help", Switch, "Print this help"),
    ]),
];

/// The id of the one positional argument.
pub(super) const INPUT: &str = "FILE";

/// Where the explanations of the help begin.
const HELP_COLUMN: usize = 38;

fn flags() -> impl Iterator<Item = &'static Flag> {
    SECTIONS.iter().flat_map(|(_, flags)| flags.iter())
}

pub(super) fn command(opt: &Opt) -> Command {
    let passes = opt
        .passes
        .passes()
        .map(|pass| optional_value(Arg::new(pass.name()).long(pass.name()), "").action(ArgAction::Append));
    Command::new(&opt.name)
        .no_binary_name(true)
        .disable_help_flag(true)
        .args_override_self(true)
        .arg(Arg::new(INPUT).value_parser(ValueParser::path_buf()))
        .args(flags().map(argument))
        .args(passes)
}

fn argument(&(name, takes, _): &Flag) -> Arg {
    let arg = Arg::new(name).long(name);
    match takes {
        Switch => optional_value(arg, "true").value_name("BOOL").value_parser(BoolishValueParser::new()),
        Text(value) => arg.value_name(value),
        OptionalText(value, default) => optional_value(arg, default).value_name(value),
        Choice(words) => optional_value(arg, words[0]).value_name("MODE").value_parser(words.to_vec()),
        Number => arg.value_name("N").value_parser(value_parser!(u64)).allow_negative_numbers(true),
        Path => arg.value_name("FILE").value_parser(ValueParser::path_buf()),
        #[cfg(feature = "import")]
        Takes::Paths => {
            arg.value_name("FILE").value_parser(ValueParser::path_buf()).action(ArgAction::Append)
        }
        Passes => arg.value_name("PASSES").value_delimiter(',').action(ArgAction::Append),
    }
}

fn optional_value(arg: Arg, default: &'static str) -> Arg {
    arg.num_args(0..=1).require_equals(true).default_missing_value(default)
}

/// Gives every flag two dashes, and refuses one that does not exist.
pub(super) fn normalize(opt: &Opt, mut arguments: Vec<OsString>) -> Result<Vec<OsString>> {
    for argument in arguments.iter_mut().take_while(|argument| *argument != "--") {
        let text = argument.to_string_lossy().into_owned();
        let Some(rest) = text.strip_prefix('-') else { continue };
        let name = rest.strip_prefix('-').unwrap_or(rest).split('=').next().unwrap_or_default();
        if rest.is_empty() || rest.starts_with(|c: char| c.is_ascii_digit()) {
            continue;
        }
        if name == "h" {
            *argument = "--help".into();
            continue;
        }
        let known = || flags().map(|flag| flag.0).chain(opt.passes.passes().map(|pass| pass.name()));
        if !known().any(|known| known == name) {
            let note = match nearest(name, known()) {
                Some(meant) => format!("did you mean `--{meant}`?"),
                None => format!("`{} --help` lists them", opt.name),
            };
            return Err(Diagnostic::new(format!("there is no flag or pass `--{name}`")).with_note(note));
        }
        if !rest.starts_with('-') {
            *argument = [OsString::from("-"), std::mem::take(argument)].into_iter().collect();
        }
    }
    Ok(arguments)
}

pub(super) fn help(opt: &Opt) -> String {
    let mut help = format!(
        "Reads MLIR text, runs passes on it in the order given, and prints the result.\n\n\
         Usage: {} [FILE|-] [-o FILE] [--PASS[='OPTION=VALUE ...']]... [FLAG]...\n\nPasses:\n",
        opt.name
    );
    for pass in opt.passes.passes() {
        row(&mut help, &format!("--{}", pass.name()), pass.summary());
        for option in pass.options() {
            row(&mut help, &format!("    {}={}", option.name(), option.default()), option.summary());
        }
    }
    for (title, flags) in SECTIONS {
        _ = writeln!(help, "\n{title}:");
        flags.iter().for_each(|flag| row(&mut help, &usage(flag), flag.2));
    }
    _ = writeln!(help, "\nFormats of --emit: {}", formats(opt));
    help
}

/// The values of `--emit`.
pub(super) fn formats(opt: &Opt) -> String {
    opt.emitters.iter().fold(super::emit::MLIR.to_owned(), |all, (format, _)| all + ", " + format)
}

fn usage(&(name, takes, _): &Flag) -> String {
    match takes {
        Path if name == "o" => "-o FILE".to_owned(),
        Path => format!("--{name}=FILE"),
        #[cfg(feature = "import")]
        Takes::Paths => format!("--{name}=FILE"),
        Switch | Choice(_) => format!("--{name}"),
        Text(value) => format!("--{name}={value}"),
        OptionalText(value, _) => format!("--{name}[={value}]"),
        Number => format!("--{name}={}", default_limit(name).unwrap_or_else(|| "N".to_owned())),
        Passes => format!("--{name}=PASS,..."),
    }
}

fn default_limit(name: &str) -> Option<String> {
    let limits = ParseOptions::default();
    Some(match name {
        "max-region-depth" => limits.max_region_depth.to_string(),
        "max-type-depth" => limits.max_type_depth.to_string(),
        "max-integer-digits" => limits.max_integer_digits.to_string(),
        "max-wide-element-bytes" => limits.max_wide_element_bytes.to_string(),
        _ => return None,
    })
}

fn row(help: &mut String, usage: &str, summary: &str) {
    _ = writeln!(help, "  {usage:width$} {summary}", width = HELP_COLUMN - 3);
}

//! Running the command, and running passes in this process.

pub(crate) mod fuzzer;
pub(crate) mod generator;
pub(crate) mod locals;
pub(crate) mod oracle;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use unbraid::ir::{Context, Ir, Op, text, verify};
use unbraid::pipeline::PassManager;

/// Two functions: one that every clean-up changes, and one that none does.
pub(crate) const SAMPLE: &str = "\
func.func @f(%a: i32) -> i32 {
  %0 = arith.addi %a, %a : i32
  %1 = arith.addi %a, %a : i32
  %c0 = arith.constant 0 : i32
  %2 = arith.addi %1, %c0 : i32
  %3 = arith.muli %0, %2 : i32
  return %3 : i32
}
func.func @g() {
  return
}
";

/// How a run of the command ended.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Run {
    /// The output of a run that must have succeeded.
    #[track_caller]
    pub(crate) fn output(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stdout
    }

    /// The standard error of a run that must have succeeded.
    #[track_caller]
    pub(crate) fn log(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stderr
    }

    /// The standard error of a run that must have failed, and not by a panic.
    #[track_caller]
    pub(crate) fn error(self) -> String {
        assert!(self.status == Some(1) && !self.stderr.contains("panicked"), "{self:?}");
        self.stderr
    }
}

pub(crate) fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_unbraid-opt"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Runs `command` with `input` on its standard input.
pub(crate) fn finish(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let mut child = command.spawn().unwrap();
    // The command reads all of its input before it writes much, unless it refuses its arguments first.
    _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code(), stdout, stderr }
}

pub(crate) fn opt(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    finish(command().args(arguments), input)
}

/// A new, empty folder for the test called `name`.
pub(crate) fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

/// The files of a folder, sorted. A relative path starts at the root of the project.
pub(crate) fn files(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

pub(crate) fn context() -> Context {
    Context::with_registry(unbraid::dialects::registry())
}

/// Parses and verifies.
pub(crate) fn read(cx: &Context, source: &str) -> (Ir, Op) {
    let mut ir = Ir::new(cx);
    let module = *text::parse(&mut ir, "input.mlir", source).unwrap();
    verify(&ir, module).unwrap();
    (ir, module)
}

/// A pipeline on the module.
pub(crate) fn pipeline(cx: &Context, passes: &str) -> PassManager {
    let mut manager = PassManager::new(cx);
    manager.parse(&unbraid::passes::registry(), &format!("builtin.module({passes})")).unwrap();
    manager
}

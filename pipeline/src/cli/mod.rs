//! The command line of `unbraid-opt`, for any set of dialects and passes.
//!
//! A run ends with status 0 or 1. The whole command line is checked before any input is read, and an output
//! file changes only when the run succeeds.

mod console;
mod emit;
mod expected;
mod flags;
#[cfg(feature = "import")]
mod import;
mod output;
mod reports;
mod request;
mod round_trip;
mod session;
mod split;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use unbraid_ir::{DialectRegistry, Ir, Op, Result};

use self::console::Console;
pub use self::emit::EmitOptions;
use crate::PassRegistry;

/// A tool like `mlir-opt`: it reads MLIR text, runs the passes named on its command line, and prints the result.
///
/// ```no_run
/// use unbraid_ir::DialectRegistry;
/// use unbraid_pipeline::{Opt, PassRegistry};
///
/// fn main() -> std::process::ExitCode {
///     let (dialects, passes) = (DialectRegistry::new(), PassRegistry::new());
///     Opt::new("my-opt", dialects, passes).version("1.0").main()
/// }
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "MlirOptMain")]
pub struct Opt {
    name: String,
    version: String,
    dialects: DialectRegistry,
    passes: PassRegistry,
    emitters: Vec<(String, emit::Emitter)>,
    #[cfg(feature = "import")]
    loader: unbraid_import::Loader,
}

/// Where a run reads and writes.
struct Streams<'a> {
    stdin: &'a mut dyn Read,
    stdout: &'a mut (dyn Write + Send),
    console: Console<'a>,
    /// Whether these are the streams of the process, which ends with the run.
    is_process: bool,
}

impl Opt {
    /// A tool called `name` that knows `dialects`, and has a flag for each of `passes`.
    pub fn new(name: &str, dialects: DialectRegistry, passes: PassRegistry) -> Self {
        let version = env!("CARGO_PKG_VERSION").to_owned();
        Self {
            name: name.to_owned(),
            version,
            dialects,
            passes,
            emitters: Vec::new(),
            #[cfg(feature = "import")]
            loader: unbraid_import::Loader::new(),
        }
    }

    /// Makes `--emit=FORMAT` write the text that `emit` gives for the module, once the passes have run.
    #[must_use]
    pub fn emitter(mut self, format: &str, emit: fn(&Ir, Op, EmitOptions) -> Result<String>) -> Self {
        self.emitters.push((format.to_owned(), emit));
        self
    }

    /// Sets what `--version` prints after the name. The default is the version of unbraid.
    #[must_use]
    pub fn version(self, version: &str) -> Self {
        Self { version: version.to_owned(), ..self }
    }

    /// Runs on the arguments and the streams of the process. Return its result from `main`: it leaves the IR
    /// for the operating system to free.
    pub fn main(&self) -> ExitCode {
        let mut stderr = io::stderr();
        let colour = wants_colour(&stderr);
        let console = Console::new(&mut stderr, colour);
        let mut streams =
            Streams { stdin: &mut io::stdin(), stdout: &mut io::stdout(), console, is_process: true };
        let run =
            AssertUnwindSafe(|| session::run(self, std::env::args_os().skip(1).collect(), &mut streams));
        panic::catch_unwind(run).unwrap_or_else(|_| {
            streams.console.diagnostic(&format!("internal error: this is a bug in {}", self.name).into());
            ExitCode::FAILURE
        })
    }

    /// Runs on `arguments`, which do not include the tool's name, and on the given streams. This is how to
    /// test a tool without starting a process.
    ///
    /// ```
    /// use unbraid_ir::DialectRegistry;
    /// use unbraid_pipeline::{Opt, PassRegistry};
    ///
    /// let opt = Opt::new("my-opt", DialectRegistry::new(), PassRegistry::new());
    /// let (mut out, mut errors) = (Vec::new(), Vec::new());
    /// opt.run(["--mlir-print-op-generic"], "module {}".as_bytes(), &mut out, &mut errors);
    /// assert!(out.starts_with(b"\"builtin.module\"()"));
    /// ```
    pub fn run(
        &self,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        mut stdin: impl Read,
        mut stdout: impl Write + Send,
        mut stderr: impl Write,
    ) -> ExitCode {
        let console = Console::new(&mut stderr, false);
        let mut streams = Streams { stdin: &mut stdin, stdout: &mut stdout, console, is_process: false };
        session::run(self, arguments.into_iter().map(Into::into).collect(), &mut streams)
    }
}

fn wants_colour(stream: &impl IsTerminal) -> bool {
    let variable = |name| std::env::var_os(name).unwrap_or_default();
    stream.is_terminal() && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
}

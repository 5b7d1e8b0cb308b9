//! One run of the command: read, then for each part parse, verify, run and print, then report.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use unbraid_ir::{Context, Diagnostic, Ir, Op, text, verify_on};

use super::emit::{EmitOptions, Emitter};
use super::expected::Expectations;
use super::output::Output;
use super::request::Request;
use super::{Opt, Streams, flags, reports, round_trip, split};
use crate::{Message, PassManager};

/// Why a run ends early.
enum Stop {
    Error(Diagnostic),
    /// The reader of the output has gone, and wants no more.
    ClosedPipe,
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}

pub(super) fn run(opt: &Opt, arguments: Vec<OsString>, streams: &mut Streams<'_>) -> ExitCode {
    if let Err(Stop::Error(error)) = serve(opt, arguments, streams) {
        streams.console.diagnostic(&error);
    }
    if streams.console.finish() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn serve(opt: &Opt, arguments: Vec<OsString>, streams: &mut Streams<'_>) -> Result<(), Stop> {
    let start = Instant::now();
    let request = Request::parse(opt, arguments)?;
    #[cfg_attr(not(feature = "import"), expect(unused_mut))]
    let mut dialects = opt.dialects.clone();
    #[cfg(feature = "import")]
    if let Some(answer) = super::import::load(opt, &request, &mut dialects)? {
        return write_whole(request.path("o"), &answer, streams);
    }
    let cx = Context::with_registry(dialects);
    if let Some(answer) = about(opt, &request, &cx) {
        return write_whole(None, &answer, streams);
    }
    let (manager, emitter) = (request.pass_manager(&cx)?, request.emitter()?);
    let _tracing = request.tracer()?.map(tracing::subscriber::set_default);
    if request.is_on("dump-pass-pipeline") {
        streams.console.log(&manager.to_string());
    }
    if let Some(path) = request.path("legalization-graph") {
        write_whole(Some(path), &reports::graphs(&manager)?, streams)?;
        // The graph then takes the place of the IR, so that it can be piped into `dot`.
        if path == "-" {
            return Ok(());
        }
    }

    let (parsing, printing) = (Duration::ZERO, Duration::ZERO);
    let mut session = Session { request: &request, manager: &manager, emitter, parsing, printing };
    session.convert(streams)?;
    if request.is_on("mlir-pass-statistics") {
        streams.console.log(&reports::statistics(&manager.metrics()));
    }
    if request.is_on("mlir-timing") {
        let Session { parsing, printing, .. } = session;
        streams.console.log(&reports::timing(parsing, &manager.metrics(), printing, start.elapsed()));
    }
    Ok(())
}

/// The answer to a flag that asks about the tool itself.
fn about(opt: &Opt, request: &Request<'_>, cx: &Context) -> Option<String> {
    if request.is_on("help") {
        Some(flags::help(opt))
    } else if request.is_on("version") {
        Some(format!("{} {}\n", opt.name, opt.version))
    } else if request.is_on("show-dialects") {
        let mut names: Vec<_> = cx.registry().dialects().map(|dialect| dialect.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        Some(format!("Available Dialects: {}\n", names.join(",")))
    } else {
        None
    }
}

fn write_whole(path: Option<&Path>, text: &str, streams: &mut Streams<'_>) -> Result<(), Stop> {
    let mut output = Output::new(path, streams.stdout);
    output
        .write_all(text.as_bytes())
        .and_then(|()| output.commit())
        .map_err(|error| cannot_write(path, &error))
}

fn cannot_write(path: Option<&Path>, error: &io::Error) -> Stop {
    if error.kind() == io::ErrorKind::BrokenPipe {
        return Stop::ClosedPipe;
    }
    let name = path.map_or("the output".to_owned(), |path| format!("`{}`", path.display()));
    Diagnostic::new(format!("cannot write {name}: {error}")).into()
}

/// What a part has become.
enum Product {
    Mlir(Op),
    Emitted(String),
}

struct Session<'a> {
    request: &'a Request<'a>,
    manager: &'a PassManager,
    emitter: Option<(Emitter, EmitOptions)>,
    /// Reading, parsing and verifying the input.
    parsing: Duration,
    printing: Duration,
}

impl Session<'_> {
    fn convert(&mut self, streams: &mut Streams<'_>) -> Result<(), Stop> {
        let start = Instant::now();
        let (name, bytes) = self.read(streams)?;
        let marker = self.request.text("split-input-file");
        let parts = match marker.or(self.request.text("verify-diagnostics")) {
            Some(_) => split::parts(text::decode(&name, bytes)?, marker),
            None => vec![split::Part::whole(bytes)],
        };
        self.parsing += start.elapsed();

        let path = self.request.path("o");
        let mut output = Output::new(path, streams.stdout);
        let count = parts.len();
        for (position, part) in parts.into_iter().enumerate() {
            let mut ir = Ir::new(&self.manager.cx);
            let product = self.check_part(&mut ir, &name, part, &mut streams.console);
            let (start, is_last) = (Instant::now(), position + 1 == count);
            let mut written = match product {
                Some(Product::Mlir(root)) => self.print(&ir, root, &mut output),
                Some(Product::Emitted(text)) => output.write_all(text.as_bytes()),
                None => Ok(()),
            };
            if let Some(marker) = marker.filter(|_| !is_last) {
                written = written.and_then(|()| writeln!(output, "{marker}"));
            }
            if is_last && streams.console.has_succeeded() {
                written = written.and_then(|()| output.commit());
            }
            self.printing += start.elapsed();
            if is_last && streams.is_process {
                std::mem::forget(ir);
            }
            written.map_err(|error| cannot_write(path, &error))?;
        }
        Ok(())
    }

    /// The name and the bytes of the input.
    fn read(&self, streams: &mut Streams<'_>) -> Result<(String, Vec<u8>), Diagnostic> {
        let (name, bytes) = match self.request.path(flags::INPUT).filter(|&path| path != "-") {
            Some(path) => (path.display().to_string(), std::fs::read(path)),
            None => {
                if streams.is_process && io::stdin().is_terminal() {
                    streams.console.log("(reading standard input; end it with Ctrl-D, or try --help)");
                }
                let mut bytes = Vec::new();
                ("<stdin>".to_owned(), streams.stdin.read_to_end(&mut bytes).map(|_| bytes))
            }
        };
        let bytes = bytes.map_err(|error| format!("cannot read `{name}`: {error}"))?;
        Ok((name, bytes))
    }

    /// Transforms a part, and shows its diagnostics or compares them with those that it expects.
    fn check_part(
        &mut self,
        ir: &mut Ir,
        name: &str,
        part: split::Part,
        console: &mut super::Console<'_>,
    ) -> Option<Product> {
        let (manager, mode) = (self.manager, self.request.text("verify-diagnostics"));
        let mut expectations =
            mode.map(|mode| Expectations::scan(&manager.cx, name, &part, mode == "only-expected"));
        let start = Instant::now();
        let root = self.parse(ir, name, part);
        self.parsing += start.elapsed();
        if let Some(expectations) = &mut expectations {
            // mlir-opt's parser warns of nothing, so a file that was written for it expects none of these.
            ir.take_emitted().iter().for_each(|warning| expectations.allow(warning));
        }
        let mut report = |message| match (message, &mut expectations) {
            (Message::Diagnostic(diagnostic), Some(expectations)) => expectations.observe(&diagnostic),
            (Message::Diagnostic(diagnostic), None) => console.diagnostic(&diagnostic),
            (Message::Log(text), _) => console.log(&text),
        };
        let root = root.map_err(|error| report(Message::Diagnostic(error))).ok();
        let root = root.filter(|&root| manager.run_with(ir, root, &mut report).is_ok());
        let start = Instant::now();
        let product = root.and_then(|root| match self.emitter {
            Some((emit, options)) => emit(ir, root, options)
                .map(Product::Emitted)
                .map_err(|error| report(Message::Diagnostic(error)))
                .ok(),
            None => Some(Product::Mlir(root)),
        });
        self.printing += start.elapsed();
        expectations.into_iter().flat_map(Expectations::finish).for_each(|error| console.diagnostic(&error));
        product
    }

    /// The op of a part, which verifies.
    fn parse(&self, ir: &mut Ir, name: &str, part: split::Part) -> Result<Op, Diagnostic> {
        let (mut options, workers) = (self.request.parse_options(), self.manager.workers());
        options.first_line = part.first_line;
        let root = if self.request.is_on("no-implicit-module") {
            options.parse_op(ir, name, part.bytes)?
        } else {
            *options.parse_on(ir, name, part.bytes, workers)?
        };
        verify_on(ir, root, workers)?;
        if self.request.is_on("verify-roundtrip") {
            round_trip::check(ir, root, &options)?;
        }
        Ok(root)
    }

    fn print(&self, ir: &Ir, root: Op, output: &mut Output<'_>) -> io::Result<()> {
        // With `--verify-each=false` the user vouches for the passes.
        self.request
            .display(ir, root)
            .assume_verified(true)
            .workers(self.manager.workers())
            .write_to(output)?;
        if self.request.is_on("mlir-print-local-scope") { Ok(()) } else { output.write_all(b"\n") }
    }
}

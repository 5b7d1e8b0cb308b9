//! What a command line asks for.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::ArgMatches;
use tracing::Subscriber;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use unbraid_ir::builtin::Module;
use unbraid_ir::text::{OpDisplay, ParseOptions};
use unbraid_ir::{Context, Diagnostic, Ir, Op, Result, TypedOp};

use super::emit::{EmitOptions, Emitter, MLIR};
use super::{Opt, flags};
use crate::options::unquote;
use crate::{IrPrinter, PassFilter, PassInfo, PassManager, Switches};

const MODULE: &str = "builtin.module";

/// A parsed command line. Flags go by their names in the [table](flags).
pub(super) struct Request<'a> {
    opt: &'a Opt,
    matches: ArgMatches,
}

impl<'a> Request<'a> {
    pub(super) fn parse(opt: &'a Opt, arguments: Vec<OsString>) -> Result<Self> {
        let matches = flags::command(opt).try_get_matches_from(flags::normalize(opt, arguments)?);
        let matches = matches.map_err(|error| {
            // clap ends with its own usage and help flag, after a blank line.
            let text = error.to_string();
            let cause = text.split("\n\n").next().unwrap_or_default();
            Diagnostic::new(cause.strip_prefix("error: ").unwrap_or(cause).replace("'--o ", "'-o "))
        })?;
        Ok(Self { opt, matches })
    }

    pub(super) fn is_on(&self, flag: &str) -> bool {
        self.matches.get_one(flag) == Some(&true)
    }

    pub(super) fn text(&self, flag: &str) -> Option<&str> {
        self.matches.get_one::<String>(flag).map(String::as_str)
    }

    pub(super) fn path(&self, flag: &str) -> Option<&Path> {
        self.matches.get_one::<PathBuf>(flag).map(PathBuf::as_path)
    }

    #[cfg(feature = "import")]
    pub(super) fn paths(&self, flag: &str) -> impl Iterator<Item = &PathBuf> {
        self.matches.get_many(flag).into_iter().flatten()
    }

    fn number(&self, flag: &str) -> Option<u64> {
        self.matches.get_one(flag).copied()
    }

    /// A limit too large for its type is as good as none.
    fn limit<T: TryFrom<u64>>(&self, flag: &str, most: T) -> Option<T> {
        self.number(flag).map(|limit| T::try_from(limit).unwrap_or(most))
    }

    pub(super) fn parse_options(&self) -> ParseOptions {
        let mut options = ParseOptions::default();
        macro_rules! set {
            ($($field:ident $flag:literal $most:expr;)*) => {$(
                options.$field = self.limit($flag, $most).unwrap_or(options.$field);
            )*};
        }
        set! {
            max_region_depth "max-region-depth" u32::MAX;
            max_type_depth "max-type-depth" u32::MAX;
            max_integer_digits "max-integer-digits" usize::MAX;
            max_wide_element_bytes "max-wide-element-bytes" usize::MAX;
        }
        options
    }

    /// `op` as the flags want it printed.
    pub(super) fn display<'i>(&self, ir: &'i Ir, op: Op) -> OpDisplay<'i> {
        let text = op
            .display(ir)
            .generic(self.is_on("mlir-print-op-generic"))
            .locations(self.is_on("mlir-print-debuginfo"))
            .local_scope(self.is_on("mlir-print-local-scope"));
        self.number("mlir-elide-elementsattrs-if-larger")
            .into_iter()
            .fold(text, OpDisplay::elide_elements_above)
    }

    /// What writes the result, unless that is MLIR.
    pub(super) fn emitter(&self) -> Result<Option<(Emitter, EmitOptions)>> {
        let (format, line_tables) = (self.text("emit").unwrap_or(MLIR), self.is_on("emit-line-tables"));
        let fault = match self.opt.emitters.iter().rfind(|(name, _)| name == format) {
            Some(&(_, emit)) => return Ok(Some((emit, EmitOptions { line_tables }))),
            None if format != MLIR => format!("there is no format `{format}`"),
            None if line_tables => {
                "`--emit-line-tables` needs `--emit` with another format than MLIR".to_owned()
            }
            None => return Ok(None),
        };
        Err(Diagnostic::new(fault).with_note(format!("the formats are: {}", flags::formats(self.opt))))
    }

    /// What receives spans and events, if `--trace` is given.
    pub(super) fn tracer(&self) -> Result<Option<impl Subscriber + Send + Sync + use<>>> {
        let Some(filter) = self.text("trace") else { return Ok(None) };
        let targets: Targets = filter.parse().map_err(|_| {
            Diagnostic::new(format!("`{filter}` is not a trace filter")).with_note(
                "write a level such as `debug`, or `unbraid_conversion=trace,unbraid_patterns=debug`",
            )
        })?;
        let lines = tracing_subscriber::fmt::layer().without_time().log_internal_errors(false);
        Ok(Some(tracing_subscriber::registry().with(targets).with(lines.with_writer(std::io::stderr))))
    }

    pub(super) fn pass_manager(&self, cx: &Context) -> Result<PassManager> {
        let printer = self.ir_printer()?;
        let prints_failure = printer.after_failure || printer.after != PassFilter::None;
        let switches = Switches {
            discard_on_failure: !prints_failure,
            verify_each_rewrite: self.is_on("verify-each-rewrite"),
            rewrite_limit: self.number("rewrite-limit"),
            shuffle_seed: self.number("shuffle-rewrites"),
            log_rewrites: self.is_on("log-rewrites"),
            max_pieces: self.limit("max-pieces", usize::MAX),
        };
        let mut manager = PassManager::with_switches(cx, switches);
        self.add_passes(&mut manager)?;
        if !self.is_on("no-implicit-module") {
            manager.check_root(Module::op_name())?;
        }

        // A trace is written as it happens, so only one thread keeps it in order.
        let one_thread = self.is_on("mlir-disable-threading") || self.text("trace").is_some();
        manager
            .threads(if one_thread { 1 } else { self.limit("threads", usize::MAX).unwrap_or(0) })
            .verify_each(self.matches.get_one("verify-each") != Some(&false))
            .collect_timing(self.is_on("mlir-timing"))
            .collect_statistics(self.is_on("mlir-pass-statistics"));
        if prints_failure || printer.before != PassFilter::None {
            manager.instrument(printer);
        }
        Ok(manager)
    }

    fn add_passes(&self, manager: &mut PassManager) -> Result {
        let passes = self.passes_in_order();
        if let Some(pipeline) = self.text("pass-pipeline") {
            if let Some((_, pass, _)) = passes.first() {
                let message = format!("`--pass-pipeline` cannot be combined with `--{}`", pass.name());
                return Err(Diagnostic::new(message).with_note("name the pass in the pipeline"));
            }
            if !pipeline.trim().is_empty() {
                return manager.parse(&self.opt.passes, pipeline).map(drop);
            }
        }
        manager.anchor = Some(Module::op_name()).filter(|_| !self.is_on("no-implicit-module"));
        for (_, pass, options) in passes {
            let options = unquote(options.trim());
            match pass.anchor() {
                None | Some(MODULE) => manager.add(pass, options)?,
                Some(anchor) => manager.nest(anchor)?.add(pass, options)?,
            };
        }
        Ok(())
    }

    /// The position, the pass and the options of each flag that names a pass.
    fn passes_in_order(&self) -> Vec<(usize, PassInfo, &str)> {
        let mentions = self.opt.passes.passes().flat_map(|&pass| {
            let positions = self.matches.indices_of(pass.name()).into_iter().flatten();
            let options = self.matches.get_many::<String>(pass.name()).into_iter().flatten();
            positions.zip(options).map(move |(position, options)| (position, pass, options.as_str()))
        });
        let mut mentions: Vec<_> = mentions.collect();
        mentions.sort_by_key(|&(position, ..)| position);
        mentions
    }

    fn ir_printer(&self) -> Result<IrPrinter> {
        let mut printer = IrPrinter::default();
        printer.before = self.pass_filter("mlir-print-ir-before")?;
        printer.after = self.pass_filter("mlir-print-ir-after")?;
        printer.only_after_change = self.is_on("mlir-print-ir-after-change");
        printer.after_failure = self.is_on("mlir-print-ir-after-failure");
        printer.generic = self.is_on("mlir-print-op-generic");
        printer.locations = self.is_on("mlir-print-debuginfo");
        printer.local_scope = self.is_on("mlir-print-local-scope");
        printer.element_limit = self.number("mlir-elide-elementsattrs-if-larger");
        if printer.only_after_change && printer.after == PassFilter::None {
            printer.after = PassFilter::All;
        }
        Ok(printer)
    }

    fn pass_filter(&self, flag: &str) -> Result<PassFilter> {
        let names: Vec<String> = self.matches.get_many(flag).into_iter().flatten().cloned().collect();
        names.iter().try_for_each(|name| self.opt.passes.require(name).map(drop))?;
        Ok(match (self.is_on(&format!("{flag}-all")), names.is_empty()) {
            (true, _) => PassFilter::All,
            (false, true) => PassFilter::None,
            (false, false) => PassFilter::Named(names),
        })
    }
}

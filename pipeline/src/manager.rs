//! A pipeline with the settings of its runs.

use std::fmt;
use std::io::{self, Write};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Duration;

use unbraid_ir::{Context, Ir, Op, Result, Severity, Workers};

use crate::threads::Threads;
use crate::{
    Instrumentation, Message, Metrics, Pass, PassInfo, PassRegistry, Pipeline, Switches, metrics, parse, run,
};

/// Runs a [`Pipeline`], to which it dereferences.
///
/// The IR and the messages that result are the same on any number of threads.
///
/// ```
/// use unbraid_ir::{Attr, Context, Edit, Ir, Op, Result, text};
/// use unbraid_pipeline::{PassManager, PassState};
///
/// fn mark(ir: &mut Ir, op: Op, _: &mut PassState<'_>) -> Result {
///     ir.set_attribute(op, "my.seen", Attr::UNIT);
///     Ok(())
/// }
///
/// let cx = Context::new();
/// let mut ir = Ir::new(&cx);
/// let module = text::parse(&mut ir, "a.mlir", "module @a {}  module @b {}")?;
///
/// let mut passes = PassManager::new(&cx);
/// passes.nest("builtin.module")?.add_instance("mark", mark);
/// passes.run(&mut ir, module)?;
///
/// assert_eq!(module.walk(&ir).filter(|op| op.attribute(&ir, "my.seen").is_some()).count(), 2);
/// # Ok::<(), unbraid_ir::Diagnostic>(())
/// ```
pub struct PassManager {
    root: Pipeline,
    pub(crate) verify_each: bool,
    pub(crate) timing: bool,
    pub(crate) statistics: bool,
    pub(crate) threads: Threads,
    pub(crate) instrumentations: Vec<Box<dyn Instrumentation>>,
}

impl PassManager {
    /// An empty pipeline for any kind of op.
    pub fn new(cx: &Context) -> Self {
        Self::with_switches(cx, Switches::default())
    }

    /// An empty pipeline for any kind of op, whose passes are made and run with `switches`.
    pub fn with_switches(cx: &Context, switches: Switches) -> Self {
        Self {
            root: Pipeline { cx: cx.clone(), switches: Arc::new(switches), anchor: None, steps: Vec::new() },
            verify_each: true,
            timing: false,
            statistics: false,
            threads: Threads::Shared,
            instrumentations: Vec::new(),
        }
    }

    /// Replaces the pipeline by one such as `builtin.module(func.func(canonicalize{max-iterations=3},cse))`.
    /// After an error the old one is still there.
    #[doc(alias = "parsePassPipeline")]
    pub fn parse(&mut self, passes: &PassRegistry, pipeline: &str) -> Result<&mut Self> {
        let (cx, switches) = (self.root.cx.clone(), self.root.switches.clone());
        let mut root = Pipeline { cx, switches, anchor: None, steps: Vec::new() };
        parse::parse(&mut root, passes, pipeline)?;
        self.root = root;
        Ok(self)
    }

    /// As [`Pipeline::add`], but settings and [`run`](Self::run) can follow in the same chain.
    pub fn add(&mut self, info: PassInfo, options: &str) -> Result<&mut Self> {
        self.root.add(info, options)?;
        Ok(self)
    }

    /// As [`Pipeline::add_instance`], but settings and [`run`](Self::run) can follow in the same chain.
    pub fn add_instance(&mut self, name: &str, pass: impl Pass) -> &mut Self {
        self.root.add_instance(name, pass);
        self
    }

    /// As [`Pipeline::nest_with`], but settings and [`run`](Self::run) can follow in the same chain.
    pub fn nest_with(
        &mut self,
        anchor: &str,
        fill: impl FnOnce(&mut Pipeline) -> Result<&mut Pipeline>,
    ) -> Result<&mut Self> {
        self.root.nest_with(anchor, fill)?;
        Ok(self)
    }

    /// Whether to verify the op after each pass. It is on by default.
    #[doc(alias = "enableVerifier")]
    pub fn verify_each(&mut self, verify: bool) -> &mut Self {
        self.verify_each = verify;
        self
    }

    /// Runs nested pipelines, the verifier and the passes that can on `count` threads. The default, 0, uses rayon's
    /// current pool, and only for [large](Op::is_large) IR. 1 starts no thread at all.
    #[doc(alias = "disableMultithreading")]
    pub fn threads(&mut self, count: usize) -> &mut Self {
        self.threads = Threads::new(count);
        self
    }

    /// Its [threads](Self::threads), to [read](unbraid_ir::text::ParseOptions::parse_on),
    /// [verify](unbraid_ir::verify_on) and [write](unbraid_ir::text::OpDisplay::workers) on as well.
    pub fn workers(&self) -> &dyn Workers {
        &self.threads
    }

    /// Whether to time each pass, for [`metrics`](Self::metrics).
    #[doc(alias = "enableTiming")]
    pub fn collect_timing(&mut self, collect: bool) -> &mut Self {
        self.timing = collect;
        self
    }

    /// Whether to keep what passes count, for [`metrics`](Self::metrics).
    #[doc(alias = "enableStatistics")]
    pub fn collect_statistics(&mut self, collect: bool) -> &mut Self {
        self.statistics = collect;
        self
    }

    /// Calls `instrumentation` around each pass. One that is added later is called closer to the pass.
    #[doc(alias = "addInstrumentation")]
    pub fn instrument(&mut self, instrumentation: impl Instrumentation) -> &mut Self {
        self.instrumentations.push(Box::new(instrumentation));
        self
    }

    /// Runs the pipeline on `op`, which must be valid, and returns the first error. Warnings, remarks and the
    /// log go to standard error.
    ///
    /// Passes before the one that failed are not undone. To undo them, run inside a
    /// [transaction](unbraid_ir::Edit::transaction).
    pub fn run(&self, ir: &mut Ir, op: impl Into<Op>) -> Result {
        self.run_with(ir, op, |message| match message {
            Message::Diagnostic(error) if error.severity() == Severity::Error => {}
            message => _ = writeln!(io::stderr(), "{message}"),
        })
    }

    /// Runs the pipeline on `op` and returns the first error. `report` gets every message, all errors
    /// included, in the order of a run on one thread.
    ///
    /// When a nested pipeline fails on one op it still runs on the others, and then the run ends.
    pub fn run_with(&self, ir: &mut Ir, op: impl Into<Op>, mut report: impl FnMut(Message)) -> Result {
        run::run(self, ir, op.into(), &mut report)
    }

    /// What was collected in all runs so far: a row for each pass and nested pipeline, in written order.
    pub fn metrics(&self) -> Vec<Metrics> {
        let mut rows = Vec::new();
        metrics::collect(&self.root, 0, Duration::MAX, &mut rows);
        rows
    }
}

impl Deref for PassManager {
    type Target = Pipeline;

    fn deref(&self) -> &Pipeline {
        &self.root
    }
}

impl DerefMut for PassManager {
    fn deref_mut(&mut self) -> &mut Pipeline {
        &mut self.root
    }
}

impl fmt::Debug for PassManager {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PassManager").field("pipeline", &self.root).finish_non_exhaustive()
    }
}

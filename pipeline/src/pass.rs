//! What a pass is, and how it is described and built.

use std::fmt;

use unbraid_ir::{Context, Ir, Op, Result};

use crate::{PassOption, PassSetup, PassState};

/// A transformation of one op and of all that it holds.
///
/// One value runs on every op that its pipeline is nested on, from several threads at once. Build
/// patterns and conversions when the pass is made, and keep what belongs to one run in local variables.
///
/// A function or closure with the signature of [`run`](Pass::run) is a pass.
pub trait Pass: Send + Sync + 'static {
    /// Runs on `op`, which must be neither erased nor moved. In a nested pipeline, nothing outside
    /// `op` can be reached, unless a pass [uses symbols](Self::uses_symbols).
    #[doc(alias = "runOnOperation")]
    fn run(&self, ir: &mut Ir, op: Op, state: &mut PassState<'_>) -> Result;

    /// Whether it looks up or adds symbols beside its op, as a pass on a function does that calls `malloc`.
    ///
    /// A nested pipeline with such a pass sees the module around its op. It still runs on threads, and the module
    /// ends up as if the ops were taken in order. For that, the pipeline may be undone on an op and run again, so
    /// it should have no effect but on the IR and through its [`PassState`].
    fn uses_symbols(&self) -> bool {
        false
    }

    /// The legalization graph as Graphviz DOT, if this pass is a conversion. `--legalization-graph`
    /// writes it.
    fn legalization_graph(&self, _cx: &Context) -> Option<String> {
        None
    }
}

impl<F> Pass for F
where
    F: Fn(&mut Ir, Op, &mut PassState<'_>) -> Result + Send + Sync + 'static,
{
    fn run(&self, ir: &mut Ir, op: Op, state: &mut PassState<'_>) -> Result {
        self(ir, op, state)
    }
}

/// A pass's name and options, and the function that makes it from them.
///
/// ```
/// use unbraid_ir::{Ir, Op, Result};
/// use unbraid_pipeline::{Pass, PassInfo, PassOption, PassState};
///
/// struct LimitSize {
///     max_ops: usize,
/// }
///
/// impl Pass for LimitSize {
///     fn run(&self, ir: &mut Ir, op: Op, state: &mut PassState<'_>) -> Result {
///         let ops = op.walk(ir).count();
///         state.count("ops", ops as u64);
///         state.analyses().preserve_all();
///         if ops > self.max_ops { Err(op.error(ir, "is too large")) } else { Ok(()) }
///     }
/// }
///
/// const LIMIT_SIZE: PassInfo = PassInfo::new("limit-size", "Refuses large ops", |setup| {
///     Ok(Box::new(LimitSize { max_ops: setup.option("max-ops")? }))
/// })
/// .with_options(&[PassOption::new("max-ops", "1000", "The most ops to allow")]);
/// ```
#[derive(Clone, Copy)]
#[doc(alias = "PassRegistration")]
pub struct PassInfo {
    name: &'static str,
    summary: &'static str,
    options: &'static [PassOption],
    anchor: Option<&'static str>,
    pub(crate) create: Create,
}

type Create = fn(&PassSetup<'_>) -> Result<Box<dyn Pass>>;

impl PassInfo {
    /// A pass that `--name` runs, on any op. `create` is called once for each mention in a pipeline.
    pub const fn new(name: &'static str, summary: &'static str, create: Create) -> Self {
        Self { name, summary, options: &[], anchor: None, create }
    }

    /// Declares its options, which `create` reads through [`PassSetup`].
    #[must_use]
    pub const fn with_options(self, options: &'static [PassOption]) -> Self {
        Self { options, ..self }
    }

    /// Restricts it to ops called `op_name`, such as `builtin.module` for a pass that adds symbols.
    #[must_use]
    pub const fn with_anchor(self, op_name: &'static str) -> Self {
        Self { anchor: Some(op_name), ..self }
    }

    /// Its name on the command line and in a pipeline.
    #[doc(alias = "getArgument")]
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// What it does, in one line.
    pub const fn summary(&self) -> &'static str {
        self.summary
    }

    /// Its options.
    pub const fn options(&self) -> &'static [PassOption] {
        self.options
    }

    /// The only kind of op that it runs on, if it is restricted.
    pub const fn anchor(&self) -> Option<&'static str> {
        self.anchor
    }
}

impl fmt::Debug for PassInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PassInfo").field("name", &self.name).finish_non_exhaustive()
    }
}

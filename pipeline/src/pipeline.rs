//! A tree of passes. Everything that can be wrong with it is found while it is built.

use std::fmt;
use std::sync::Arc;

use unbraid_ir::{Context, Diagnostic, Ir, Op, OpName, Result, Traits};

use crate::metrics::Meter;
use crate::suggest::nearest;
use crate::{Pass, PassInfo, PassSetup, Switches};

/// The anchor of a pipeline that runs on every kind of op.
pub(crate) const ANY: &str = "any";

/// Passes that run in order on one kind of op, and pipelines nested on the ops directly inside it.
///
/// It prints in the syntax of `--pass-pipeline`.
#[doc(alias = "OpPassManager")]
pub struct Pipeline {
    pub(crate) cx: Context,
    pub(crate) switches: Arc<Switches>,
    /// `None` for [`ANY`].
    pub(crate) anchor: Option<OpName>,
    pub(crate) steps: Vec<Step>,
}

pub(crate) struct Step {
    pub(crate) work: Work,
    pub(crate) meter: Meter,
}

pub(crate) enum Work {
    Pass(Scheduled),
    Nested(Pipeline),
}

pub(crate) struct Scheduled {
    pub(crate) name: String,
    options: String,
    anchor: Option<&'static str>,
    pub(crate) pass: Box<dyn Pass>,
}

impl Pipeline {
    /// Makes the pass that `info` describes and appends it. `options` is written as on the command
    /// line, such as `"max-iterations=3 top-down=false"`.
    #[doc(alias = "addPass")]
    pub fn add(&mut self, info: PassInfo, options: &str) -> Result<&mut Self> {
        if let (Some(needed), Some(anchor)) = (info.anchor(), self.anchor)
            && needed != anchor.as_str(&self.cx)
        {
            return Err(wrong_anchor(info.name(), needed, self.anchor_name()));
        }
        let pass = (info.create)(&PassSetup::new(&self.cx, &self.switches, &info, options)?)?;
        let (name, options) = (info.name().to_owned(), options.trim().to_owned());
        Ok(self.push(Work::Pass(Scheduled { name, options, anchor: info.anchor(), pass })))
    }

    /// Appends a pass that is made already, such as a closure. Reports call it `name`.
    pub fn add_instance(&mut self, name: &str, pass: impl Pass) -> &mut Self {
        let (name, pass) = (name.to_owned(), Box::new(pass));
        self.push(Work::Pass(Scheduled { name, options: String::new(), anchor: None, pass }))
    }

    /// Appends a pipeline that runs on each op called `anchor` directly inside this pipeline's op, on
    /// several threads. `"any"` stands for every op that is isolated from above and that its passes accept.
    /// Ops that no dialect declares are not known to be isolated, so they are taken one after another.
    ///
    /// If the last step is such a pipeline already, it is continued, so that each op goes through all of
    /// the passes while it is in the processor's cache.
    pub fn nest(&mut self, anchor: &str) -> Result<&mut Self> {
        let anchor = resolve_anchor(&self.cx, anchor)?;
        let last = self.steps.last().map(|step| &step.work);
        if anchor.is_none() || !matches!(last, Some(Work::Nested(last)) if last.anchor == anchor) {
            let (cx, switches) = (self.cx.clone(), self.switches.clone());
            self.push(Work::Nested(Self { cx, switches, anchor, steps: Vec::new() }));
        }
        match self.steps.last_mut().map(|step| &mut step.work) {
            Some(Work::Nested(nested)) => Ok(nested),
            _ => unreachable!("the last step is a pipeline"),
        }
    }

    /// [Nests](Self::nest) a pipeline that `fill` adds to, and returns this one, to go on after it.
    pub fn nest_with(
        &mut self,
        anchor: &str,
        fill: impl FnOnce(&mut Self) -> Result<&mut Self>,
    ) -> Result<&mut Self> {
        fill(self.nest(anchor)?)?;
        Ok(self)
    }

    /// Whether a pass of its own, not of a pipeline nested in it, reaches the symbols around its op.
    pub(crate) fn uses_symbols(&self) -> bool {
        self.steps.iter().any(|step| matches!(&step.work, Work::Pass(one) if one.pass.uses_symbols()))
    }

    fn push(&mut self, work: Work) -> &mut Self {
        self.steps.push(Step { work, meter: Meter::default() });
        self
    }

    pub(crate) fn anchor_name(&self) -> &str {
        self.anchor.map_or(ANY, |anchor| anchor.as_str(&self.cx))
    }

    /// The name and the graph of each conversion, nested ones included, in order.
    pub fn legalization_graphs(&self) -> Vec<(&str, String)> {
        let graphs = self.steps.iter().flat_map(|step| match &step.work {
            Work::Pass(one) => Vec::from_iter(one.pass.legalization_graph(&self.cx).map(|g| (&*one.name, g))),
            Work::Nested(nested) => nested.legalization_graphs(),
        });
        graphs.collect()
    }

    /// A pass of this pipeline that is restricted to another kind of op than `name`, and that kind.
    fn refusal(&self, name: &str) -> Option<(&str, &str)> {
        self.steps.iter().find_map(|step| match &step.work {
            Work::Pass(pass) => Some((&*pass.name, pass.anchor.filter(|&needed| needed != name)?)),
            Work::Nested(_) => None,
        })
    }

    /// Whether this pipeline, nested on the parent of `op`, runs on `op`.
    pub(crate) fn selects(&self, ir: &Ir, op: Op) -> bool {
        match self.anchor {
            Some(anchor) => op.name(ir) == anchor,
            None => op.has(ir, Traits::ISOLATED) && self.refusal(op.name(ir).as_str(ir)).is_none(),
        }
    }

    /// Checks that this pipeline, as the outermost, can run on an op of kind `root`.
    pub(crate) fn check_root(&self, root: OpName) -> Result {
        let name = root.as_str(&self.cx);
        if self.anchor.is_some_and(|anchor| anchor != root) {
            let anchor = self.anchor_name();
            return Err(Diagnostic::new(format!("a pipeline on `{anchor}` cannot run on `{name}`"))
                .with_note(format!("nest it: `{name}({anchor}(...))`")));
        }
        self.refusal(name).map_or(Ok(()), |(pass, needed)| Err(wrong_anchor(pass, needed, name)))
    }
}

fn wrong_anchor(pass: &str, needed: &str, found: &str) -> Diagnostic {
    Diagnostic::new(format!("pass `{pass}` runs on `{needed}`, not on `{found}`"))
        .with_note(format!("put it in a pipeline on that op: `{needed}({pass})`"))
}

pub(crate) fn resolve_anchor(cx: &Context, name: &str) -> Result<Option<OpName>> {
    if name == ANY {
        return Ok(None);
    }
    let registry = cx.registry();
    let ops = registry.dialects().flat_map(|dialect| dialect.ops());
    let isolated = ops.filter(|op| op.has(Traits::ISOLATED)).filter_map(OpName::as_static_str);
    let anchors: Vec<_> = isolated.chain([ANY]).collect();
    let is_slip = || {
        anchors
            .iter()
            .any(|anchor| anchor.len().abs_diff(name.len()) <= 1 && strsim::osa_distance(anchor, name) <= 1)
    };
    let may_exist = name.split_once('.').is_some_and(|(dialect, _)| !registry.is_closed(dialect));
    let problem = match registry.op(name) {
        Some(op) if op.has(Traits::ISOLATED) => return Ok(Some(op)),
        Some(_) => "it is not isolated from above",
        None if may_exist && !is_slip() => return Ok(Some(OpName::get(cx, name))),
        None => "no dialect declares that op",
    };
    let note = match nearest(name, anchors.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("pipelines run on `{}`", anchors.join("`, `")),
    };
    Err(Diagnostic::new(format!("a pipeline cannot run on `{name}`: {problem}")).with_note(note))
}

impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}(", self.anchor_name())?;
        for (position, step) in self.steps.iter().enumerate() {
            f.write_str(if position == 0 { "" } else { "," })?;
            match &step.work {
                Work::Pass(pass) if pass.options.is_empty() => f.write_str(&pass.name)?,
                Work::Pass(pass) => write!(f, "{}{{{}}}", pass.name, pass.options)?,
                Work::Nested(nested) => nested.fmt(f)?,
            }
        }
        f.write_str(")")
    }
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

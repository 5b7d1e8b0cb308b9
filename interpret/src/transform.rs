//! What a comparison can test, and how to apply only the start of it.

use unbraid_conversion::Conversion;
use unbraid_ir::{Diagnostic, Ir, Op, Result};
use unbraid_patterns::{FrozenPatternSet, GreedyDriver};

/// One step of a [`Transform`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rewrite {
    /// The name of the pattern.
    pub pattern: String,
    /// What it did, as the driver's log has it.
    pub entry: String,
}

impl Rewrite {
    /// A step of `pattern` that `entry` describes.
    pub fn new(pattern: impl Into<String>, entry: impl Into<String>) -> Self {
        Self { pattern: pattern.into(), entry: entry.into() }
    }
}

/// A change to a module that should keep what it does: a [`Conversion`], a [`FrozenPatternSet`] under the
/// greedy driver, or a closure that runs anything else, such as a pass.
pub trait Transform {
    /// Makes the whole change.
    fn apply(&self, ir: &mut Ir, module: Op) -> Result;

    /// Makes only the first `count` rewrites, and gives the last of them. It gives `None` if there are fewer,
    /// or if it cannot stop early. Then no pattern is blamed.
    fn apply_first(&self, _ir: &mut Ir, _module: Op, _count: u64) -> Option<Rewrite> {
        None
    }
}

impl<F: Fn(&mut Ir, Op) -> Result> Transform for F {
    fn apply(&self, ir: &mut Ir, module: Op) -> Result {
        self(ir, module)
    }
}

impl Transform for FrozenPatternSet {
    fn apply(&self, ir: &mut Ir, module: Op) -> Result {
        GreedyDriver::new(self).run(ir, module).into_result().map(drop)
    }

    fn apply_first(&self, ir: &mut Ir, module: Op, count: u64) -> Option<Rewrite> {
        let start = ir.checkpoint();
        let earlier = GreedyDriver::new(self).max_rewrites(count.checked_sub(1)?).run(ir, module);
        ir.rollback(start);
        let mut entry = String::new();
        let mut log = |text: &str| text.clone_into(&mut entry);
        let report = GreedyDriver::new(self).max_rewrites(count).log(&mut log).run(ir, module);
        let pattern =
            report.counts().map(|(name, _)| name).find(|name| report.count(name) > earlier.count(name));
        (report.rewrites() == count).then(|| Rewrite::new(pattern.unwrap_or("fold"), entry))
    }
}

impl Transform for Conversion {
    fn apply(&self, ir: &mut Ir, module: Op) -> Result {
        self.apply_partial(ir, module)?;
        Ok(())
    }

    fn apply_first(&self, ir: &mut Ir, module: Op, count: u64) -> Option<Rewrite> {
        let (earlier, start) = (count.checked_sub(1)?, ir.checkpoint());
        let before = self.driver().max_rewrites(earlier).apply_partial(ir, module);
        ir.rollback(start);
        let last = before.ok()?.stopped_before?;
        self.driver().max_rewrites(count).apply_partial(ir, module).ok()?;
        let place = Diagnostic::new("").at(ir, last.location).position().map(|it| format!(" at {it}"));
        Some(Rewrite::new(
            last.pattern,
            format!("it rewrote '{}'{}", last.op.as_str(ir), place.unwrap_or_default()),
        ))
    }
}

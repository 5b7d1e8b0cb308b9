//! The walk driver: one pass, and at most one rewrite for each op.

use std::fmt;

use unbraid_ir::driving::OpView;
use unbraid_ir::{Ir, Op, Result};

use crate::run::{Aids, Run, Stopped, aid_setters};
use crate::{FrozenPatternSet, Report};

/// Offers each op to its patterns once, in written order and after the ops inside it.
///
/// It does not fold, erase dead ops or look at what the patterns make, so it is the quicker choice when
/// one rewrite never enables another. A pattern may erase any op: the walk skips what is gone.
#[must_use]
#[doc(alias = "walkAndApplyPatterns")]
pub struct WalkDriver<'a> {
    patterns: &'a FrozenPatternSet,
    aids: Aids<'a>,
}

impl<'a> WalkDriver<'a> {
    /// A driver for `patterns`.
    pub fn new(patterns: &'a FrozenPatternSet) -> Self {
        Self { patterns, aids: Aids::default() }
    }

    aid_setters!('a);

    /// Rewrites the ops inside `root`.
    #[must_use = "the driver may have stopped early; `into_result` makes that an error"]
    pub fn run(&mut self, ir: &mut Ir, root: impl Into<Op>) -> Report {
        let (root, dispatch) = (root.into(), self.patterns.dispatch());
        let wanted = |&op: &Op| op != root && !dispatch.candidates(op.name(ir)).list.is_empty();
        let ops: Vec<Op> = root.walk_post_order(ir).filter(wanted).collect();
        let mut run = Run::new(ir, root, self.patterns, &mut self.aids);
        _ = offer_all(&mut run, &ops);
        run.into_report()
    }
}

fn offer_all(run: &mut Run<'_, '_>, ops: &[Op]) -> Result<(), Stopped> {
    run.check_input()?;
    for &op in ops {
        if let Some(op) = OpView::if_live(run.ir, op) {
            run.offer(op.into(), run.candidates(op.name()), &mut ())?;
        }
    }
    Ok(())
}

impl fmt::Debug for WalkDriver<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WalkDriver").finish_non_exhaustive()
    }
}

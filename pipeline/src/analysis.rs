//! Analyses of the op that a pipeline runs on, computed on demand and kept while passes preserve them.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use unbraid_ir::{Dominance, Ir, Op};

/// Facts about an op that several passes want.
///
/// ```
/// use unbraid_ir::{Ir, Op, Result};
/// use unbraid_pipeline::{Analyses, Analysis, PassState};
///
/// struct Size(usize);
///
/// impl Analysis for Size {
///     fn compute(ir: &Ir, op: Op, _: &mut Analyses) -> Self {
///         Self(op.walk(ir).count())
///     }
/// }
///
/// fn report_size(ir: &mut Ir, _: Op, state: &mut PassState<'_>) -> Result {
///     let size = state.analyses().get::<Size>(ir);
///     state.log(format_args!("{} ops", size.0));
///     state.analyses().preserve::<Size>();
///     Ok(())
/// }
/// ```
pub trait Analysis: Any {
    /// Analyses `op`. What it gets from `analyses` it depends on, and it is dropped when any of that is.
    fn compute(ir: &Ir, op: Op, analyses: &mut Analyses) -> Self;
}

/// Dominance is worked out region by region as it is asked for, hence the cell.
impl Analysis for RefCell<Dominance> {
    fn compute(_: &Ir, _: Op, _: &mut Analyses) -> Self {
        Self::new(Dominance::new())
    }
}

/// The cached analyses of one op. After each pass, only those that the pass preserved remain.
#[doc(alias = "AnalysisManager")]
pub struct Analyses {
    op: Op,
    /// Each comes after those that it depends on.
    cached: Vec<Cached>,
    /// What the analysis that is being computed has asked for.
    requested: Option<Vec<TypeId>>,
    all_preserved: bool,
}

struct Cached {
    id: TypeId,
    value: Rc<dyn Any>,
    depends_on: Vec<TypeId>,
    preserved: bool,
}

impl Analyses {
    pub(crate) fn new(op: Op) -> Self {
        Self { op, cached: Vec::new(), requested: None, all_preserved: false }
    }

    /// The analysis `A`, from the cache if it is there. Edits that this pass has made since it was
    /// computed are not in it.
    #[doc(alias = "getAnalysis")]
    pub fn get<A: Analysis>(&mut self, ir: &Ir) -> Rc<A> {
        let id = TypeId::of::<A>();
        if let Some(requested) = &mut self.requested {
            requested.push(id);
        }
        if let Some(value) = self.cached::<A>() {
            return value;
        }
        let outer = self.requested.replace(Vec::new());
        let value = Rc::new(A::compute(ir, self.op, self));
        let depends_on = std::mem::replace(&mut self.requested, outer).unwrap_or_default();
        self.cached.push(Cached { id, value: value.clone(), depends_on, preserved: false });
        value
    }

    /// The analysis `A`, only if it is in the cache.
    #[doc(alias = "getCachedAnalysis")]
    pub fn cached<A: Analysis>(&self) -> Option<Rc<A>> {
        let cached = self.cached.iter().find(|cached| cached.id == TypeId::of::<A>())?;
        cached.value.clone().downcast().ok()
    }

    /// Declares that the cached `A` is still right when this pass ends.
    #[doc(alias = "markAnalysesPreserved")]
    pub fn preserve<A: Analysis>(&mut self) {
        if let Some(cached) = self.cached.iter_mut().find(|cached| cached.id == TypeId::of::<A>()) {
            cached.preserved = true;
        }
    }

    /// Declares that this pass changes nothing. The op is then not verified again either.
    #[doc(alias = "markAllAnalysesPreserved")]
    pub fn preserve_all(&mut self) {
        self.all_preserved = true;
    }

    /// Ends a pass: drops what it did not preserve, and tells whether it may have changed the op.
    pub(crate) fn invalidate(&mut self) -> bool {
        let changed = !std::mem::take(&mut self.all_preserved);
        let mut dropped = Vec::new();
        self.cached.retain_mut(|cached| {
            let preserved = std::mem::take(&mut cached.preserved) || !changed;
            let stays = preserved && !cached.depends_on.iter().any(|id| dropped.contains(id));
            if !stays {
                dropped.push(cached.id);
            }
            stays
        });
        changed
    }
}

impl fmt::Debug for Analyses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Analyses").field("op", &self.op).field("cached", &self.cached.len()).finish()
    }
}

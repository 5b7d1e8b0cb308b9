//! A solver for sparse, conditional, forward dataflow.
//!
//! An [`Analysis`] says what an op makes of the facts about its operands. The solver does the rest: it follows
//! branches, the [edges between regions](unbraid_ir::interfaces::RegionFlow) and calls, and looks only at
//! blocks that it has found a way to. It is optimistic, so what holds round a loop is found.
//!
//! ```
//! use unbraid_ir::{Context, Ir, Op, Value, text};
//! use unbraid_transforms::dataflow::{Analysis, solve};
//!
//! /// Whether a value may depend on a secret.
//! struct Taint;
//!
//! impl Analysis for Taint {
//!     type Fact = bool;
//!
//!     fn unknown(&self, _: &Ir, _: Value) -> bool {
//!         true
//!     }
//!
//!     fn join(&self, a: &bool, b: &bool) -> bool {
//!         a | b
//!     }
//!
//!     fn transfer(&mut self, ir: &Ir, op: Op, operands: &[bool], results: &mut [bool]) {
//!         results.fill(op.name(ir).as_str(ir) == "my.secret" || operands.contains(&true));
//!     }
//! }
//!
//! let mut ir = Ir::new(&Context::new());
//! let module = text::parse(&mut ir, "taint", r#"
//!     %a = "my.secret"() : () -> i32
//!     %b = "my.input"() : () -> i32
//!     %c = "my.mix"(%a, %b) : (i32, i32) -> i32
//! "#)?;
//! let solution = solve(&ir, module, &mut Taint);
//! let facts = module.body(&ir).ops(&ir).map(|op| solution.fact(op.result(&ir)));
//! assert!(facts.eq([Some(&true), Some(&false), Some(&true)]));
//! # Ok::<(), unbraid_ir::Diagnostic>(())
//! ```

mod control;
mod solver;

use unbraid_ir::{Attr, Block, Ir, Op, SideTable, Value};

use self::solver::Cell;
pub(crate) use self::solver::Solver;

/// The facts of one dataflow problem, and how ops change them.
#[doc(alias = "SparseForwardDataFlowAnalysis")]
pub trait Analysis {
    /// What is known of a value. One that control has not reached has no fact yet.
    type Fact: Clone + PartialEq;

    /// The fact that holds of `value` whatever it is. It is given to the arguments of a public function, for one.
    fn unknown(&self, ir: &Ir, value: Value) -> Self::Fact;

    /// A fact that holds wherever `a` or `b` does.
    fn join(&self, a: &Self::Fact, b: &Self::Fact) -> Self::Fact;

    /// Sets the facts about the results of `op`, which start as [`unknown`](Self::unknown). It is not asked about
    /// the ops and calls that the solver sees through.
    fn transfer(&mut self, ir: &Ir, op: Op, operands: &[Self::Fact], results: &mut [Self::Fact]);

    /// The constant that `fact` says a value is. It decides branches.
    fn constant(&self, _ir: &Ir, _fact: &Self::Fact) -> Option<Attr> {
        None
    }
}

/// What [`solve`] found.
#[derive(Debug)]
pub struct Solution<F> {
    cells: SideTable<Value, Cell<F>>,
    reached: SideTable<Block, ()>,
}

impl<F> Solution<F> {
    /// The fact about `value`. There is none if no run can define it.
    #[inline]
    pub fn fact(&self, value: Value) -> Option<&F> {
        self.cells.get(value)?.fact.as_ref()
    }

    /// Whether a run may reach `block`.
    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.reached.contains(block)
    }
}

/// Runs `analysis` on all that `root` holds.
///
/// A value whose fact has changed 32 times gets the [unknown](Analysis::unknown) one. So every run ends, in
/// time linear in the IR, even if facts such as ranges can grow for ever.
#[doc(alias = "DataFlowSolver")]
pub fn solve<A: Analysis>(ir: &Ir, root: impl Into<Op>, analysis: &mut A) -> Solution<A::Fact> {
    let mut solver = Solver::new(ir, root.into(), analysis);
    while let Some(op) = solver.next_op(ir) {
        solver.transfer(ir, op);
    }
    solver.finish()
}

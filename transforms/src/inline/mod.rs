//! Inlining, bottom-up on the call graph.
//!
//! A function is finished, which is to say inlined into and simplified, before it is copied anywhere. One that has
//! a single call is instead copied as it stands, and its calls are decided where they land. So a chain of such
//! functions takes time in its length, and not in the square of that.

mod body;
mod splice;

use std::fmt;
use std::ops::Range;

use unbraid_ir::{Ir, Op, Result, SideTable, SymbolTable, Traits};
use unbraid_patterns::{GreedyDriver, PatternSet};

use self::body::{Body, Stack};
use self::splice::Splicer;
use crate::calls::fits_body;
use crate::interfaces::{Binding, CallSite, Inlining, Placement};
use crate::symbols::is_optional_function;
use crate::{CallGraph, SymbolUses};

/// A run copies at most this many ops, and [`GROWTH`] for each op of the functions that it has looked at.
const BASE_BUDGET: u64 = 500_000;
const GROWTH: u64 = 16;

/// A call that can be inlined, for a cost model to decide on. Sizes are numbers of ops.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Candidate {
    /// The op that calls.
    pub call: Op,
    /// The function that holds it.
    pub caller: Op,
    /// The function that it calls.
    pub callee: Op,
    /// The size of the caller, with what has been inlined into it so far.
    pub caller_size: u64,
    /// The size of the callee.
    pub callee_size: u64,
    /// Whether the callee has no other use, and so will be erased.
    pub is_only_call: bool,
}

/// What an [`Inliner`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct InlineReport {
    /// The number of calls inlined.
    pub inlined: u64,
    /// The number of functions erased.
    pub erased: u64,
    /// The first function in which a call stayed only because the run had copied all that it may.
    pub stopped_in: Option<Op>,
}

type CostModel<'a> = dyn FnMut(&Ir, &Candidate) -> bool + 'a;
type Simplify<'a> = Box<dyn FnMut(&mut Ir, Op) -> Result + 'a>;

/// Replaces calls with the bodies of their [functions](crate::interfaces::Callable), and erases those that are then of no use.
///
/// It never inlines a function that is on a cycle of calls. A slot of fixed size goes to the top of its new
/// function, and any other is [released](crate::memory::StackSlot::released_with) or keeps its function out of
/// loops, so no loop's stack grows. A run copies at most 500,000 ops and 16 for each that it was given.
#[must_use]
#[doc(alias = "createInlinerPass")]
pub struct Inliner<'a> {
    cost_model: Option<Box<CostModel<'a>>>,
    simplify: Option<Simplify<'a>>,
    max_iterations: u64,
}

impl<'a> Inliner<'a> {
    /// An inliner with no cost model, which inlines all that it can and canonicalizes each function.
    pub fn new() -> Self {
        Self { cost_model: None, simplify: None, max_iterations: 4 }
    }

    /// Inlines only the calls that `accepts` accepts, and those that [ask for it](Inlining::Always).
    pub fn cost_model(self, accepts: impl FnMut(&Ir, &Candidate) -> bool + 'a) -> Self {
        Self { cost_model: Some(Box::new(accepts)), ..self }
    }

    /// Runs `simplify` on each function once its calls are inlined, in the place of canonicalization.
    pub fn simplify(self, simplify: impl FnMut(&mut Ir, Op) -> Result + 'a) -> Self {
        Self { simplify: Some(Box::new(simplify)), ..self }
    }

    /// Sets how often a function is inlined into, as simplifying makes its indirect calls direct. The default is 4.
    pub fn max_iterations(self, max_iterations: u64) -> Self {
        Self { max_iterations, ..self }
    }

    /// Inlines the calls in the functions inside `root`.
    pub fn run(&mut self, ir: &mut Ir, root: impl Into<Op>) -> Result<InlineReport> {
        let root = root.into();
        let simplify = self.simplify.get_or_insert_with(|| Box::new(canonicalizer(ir)));
        let mut run = Run {
            cost_model: self.cost_model.as_deref_mut().map(|model| model as _),
            simplify: &mut **simplify,
            max_iterations: self.max_iterations,
            functions: SideTable::new(),
            splicer: Splicer::default(),
            budget: BASE_BUDGET,
            report: InlineReport::default(),
        };
        for function in run.schedule(ir, root) {
            run.finish(ir, function)?;
        }
        let was_inlined = |op| run.functions.get(op).is_some_and(|function| function.was_inlined);
        let uses = SymbolUses::new(ir, root);
        let is_optional = |ir: &Ir, op| {
            is_optional_function(ir, op, &uses) && (was_inlined(op) || uses.are_complete(ir, op))
        };
        Ok(InlineReport { erased: uses.erase_unneeded(ir, is_optional), ..run.report })
    }
}

impl Default for Inliner<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Inliner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inliner").field("max_iterations", &self.max_iterations).finish_non_exhaustive()
    }
}

/// Applies the folds and patterns of the registered dialects.
pub(crate) fn canonicalizer(ir: &Ir) -> impl FnMut(&mut Ir, Op) -> Result + use<> {
    let patterns = PatternSet::canonicalization(ir).freeze();
    move |ir, op| GreedyDriver::new(&patterns).run(ir, op).into_result().map(drop)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Waiting,
    Started,
    Finished,
}

struct Function {
    progress: Progress,
    is_recursive: bool,
    has_one_call: bool,
    was_inlined: bool,
    /// Made when it is first asked for.
    body: Option<Option<Box<Body>>>,
}

/// A function that is being inlined into.
struct Job {
    function: Op,
    table: Option<SymbolTable>,
    /// The calls to decide on, last first, each with whether it is sure to run at most once.
    calls: Vec<(Op, bool)>,
    size: u64,
    iteration: u64,
    has_indirect_call: bool,
    needs_simplifying: bool,
}

impl Job {
    fn new(ir: &Ir, function: Op, iteration: u64) -> Self {
        let table = function.parent_op(ir).and_then(|parent| SymbolTable::maybe_of(ir, parent));
        let (mut walk, entry) = (function.walk(ir), function.region(ir, 0).entry(ir));
        let (mut calls, mut size) = (Vec::new(), 0);
        walk.next();
        while let Some(op) = walk.next() {
            size += 1;
            if op.has(ir, Traits::SYMBOL) || op.has(ir, Traits::SYMBOL_TABLE) {
                walk.skip_regions();
            } else if !op.is_pure(ir) && CallSite::of(ir, op).is_some() {
                calls.push((op, op.block(ir) == entry));
            }
        }
        calls.reverse();
        Self {
            function,
            table,
            calls,
            size,
            iteration,
            has_indirect_call: false,
            needs_simplifying: iteration == 0,
        }
    }

    /// The callee of `call` and the indices of its arguments, if the call is one that might be inlined.
    fn resolve(&mut self, ir: &Ir, call: Op) -> Option<(Op, Range<usize>, Inlining)> {
        let site = Some(call).filter(|call| call.is_live(ir)).and_then(|call| CallSite::of(ir, call))?;
        let target = site.target(ir, call);
        self.has_indirect_call |= target.is_none();
        let ((reference, arguments), inlining) = (target?, (site.inlining)(ir, call));
        // In another table, the names in the body would mean other symbols.
        let callee = self
            .table?
            .resolve(ir, reference)
            .filter(|callee| callee.block(ir) == self.function.block(ir))?;
        (inlining != Inlining::Never && !call.has(ir, Traits::TERMINATOR))
            .then_some((callee, arguments, inlining))
    }
}

struct Run<'a> {
    cost_model: Option<&'a mut CostModel<'a>>,
    simplify: &'a mut dyn FnMut(&mut Ir, Op) -> Result,
    max_iterations: u64,
    functions: SideTable<Op, Function>,
    splicer: Splicer,
    budget: u64,
    report: InlineReport,
}

impl Run<'_> {
    /// The functions that have bodies, in the order to start on them.
    fn schedule(&mut self, ir: &Ir, root: Op) -> Vec<Op> {
        let (graph, mut shared, mut single) = (CallGraph::new(ir, root), Vec::new(), Vec::new());
        for group in graph.bottom_up() {
            for &op in group.iter().filter(|op| !op.region(ir, 0).is_empty(ir)) {
                let is_recursive = group.len() > 1 || graph.calls_from(op).any(|call| call.callee == op);
                let has_one_call =
                    !is_recursive && graph.knows_all_calls(op) && graph.calls_to(op).count() == 1;
                let progress = Progress::Waiting;
                self.functions.insert(
                    op,
                    Function { progress, is_recursive, has_one_call, was_inlined: false, body: None },
                );
                if has_one_call { single.push(op) } else { shared.push(op) }
            }
        }
        shared.extend(single.into_iter().rev());
        shared
    }

    fn start(&mut self, ir: &Ir, op: Op) -> Option<Job> {
        let is_due =
            |function: &&mut Function| function.progress == Progress::Waiting && !function.was_inlined;
        self.functions.get_mut(op).filter(is_due).filter(|_| op.is_live(ir))?.progress = Progress::Started;
        let job = Job::new(ir, op, 0);
        self.budget += GROWTH * job.size;
        Some(job)
    }

    /// Finishes `function`, and first those that turn out to be needed for that.
    fn finish(&mut self, ir: &mut Ir, function: Op) -> Result {
        let mut jobs = Vec::from_iter(self.start(ir, function));
        while let Some(mut job) = jobs.pop() {
            if let Some(callee) = self.inline_calls(ir, &mut job)? {
                jobs.push(job);
                jobs.extend(self.start(ir, callee));
                continue;
            }
            if job.needs_simplifying {
                (self.simplify)(ir, job.function)?;
                self.splicer.reset();
            }
            if job.needs_simplifying && job.has_indirect_call && job.iteration + 1 < self.max_iterations {
                jobs.push(Job::new(ir, job.function, job.iteration + 1));
            } else if let Some(function) = self.functions.get_mut(job.function) {
                (function.progress, function.body) = (Progress::Finished, None);
            }
        }
        Ok(())
    }

    /// Decides on the calls of `job`, until one needs a function finished. Returns that.
    fn inline_calls(&mut self, ir: &mut Ir, job: &mut Job) -> Result<Option<Op>> {
        while let Some((call, runs_once)) = job.calls.pop().filter(|_| self.max_iterations != 0) {
            let Some((callee, arguments, inlining)) = job.resolve(ir, call) else { continue };
            let Some(function) = self.functions.get_mut(callee).filter(|it| !it.is_recursive) else {
                continue;
            };
            match function.progress {
                Progress::Started => continue,
                Progress::Waiting if !function.has_one_call => {
                    job.calls.push((call, runs_once));
                    return Ok(Some(callee));
                }
                _ => {}
            }
            let is_only_call = function.progress == Progress::Waiting;
            let Some(body) = function.body.get_or_insert_with(|| Body::of(ir, callee).map(Box::new)) else {
                continue;
            };
            let (caller, caller_size, callee_size) = (job.function, job.size, body.size);
            let candidate = Candidate { call, caller, callee, caller_size, callee_size, is_only_call };
            let wishes = [inlining, body.inlining];
            let mut is_chosen = || match &mut self.cost_model {
                Some(accepts) => accepts(ir, &candidate),
                None => !wishes.contains(&Inlining::IfChosen),
            };
            if !is_legal(ir, &candidate, &arguments, body, runs_once)
                || body.has_slots && !self.splicer.can_lift(ir, call, caller)
                || !wishes.contains(&Inlining::Always) && !is_chosen()
            {
                continue;
            }
            if !is_only_call && callee_size > self.budget {
                self.report.stopped_in.get_or_insert(caller);
                continue;
            }
            if needs_enclosing(ir, call, body)
                && body.callable.enclose.is_none_or(|enclose| enclose(ir, call).is_err())
            {
                continue;
            }
            let inner = self.splicer.splice(ir, call, arguments, callee, body)?;
            if is_only_call {
                job.calls.extend(
                    inner.into_iter().rev().map(|(call, is_in_entry)| (call, runs_once && is_in_entry)),
                );
                self.budget += GROWTH * callee_size;
            } else {
                self.budget -= callee_size;
            }
            job.has_indirect_call |= body.has_indirect_call;
            (job.size, job.needs_simplifying, function.was_inlined) = (job.size + callee_size, true, true);
            self.report.inlined += 1;
        }
        Ok(None)
    }
}

fn needs_enclosing(ir: &Ir, call: Op, body: &Body) -> bool {
    !body.is_straight && call.parent_op(ir).is_some_and(|parent| parent.has(ir, Traits::SINGLE_BLOCK))
}

fn is_legal(ir: &Ir, candidate: &Candidate, arguments: &Range<usize>, body: &Body, runs_once: bool) -> bool {
    let &Candidate { call, caller, callee, .. } = candidate;
    let Some((region, parent)) = call.parent_region(ir).zip(call.parent_op(ir)) else { return false };
    let gives_results = |(block, range): &(unbraid_ir::Block, Range<usize>)| {
        block
            .last_op(ir)
            .is_some_and(|last| range.clone().map(|at| last.operand(ir, at).ty(ir)).eq(call.result_types(ir)))
    };
    let can_branch = body.callable.branch.is_some() && !parent.has(ir, Traits::NO_TERMINATOR);
    (body.callable.binding)(ir, callee) != Binding::Replaceable
        && (body.is_straight || can_branch)
        && (!region.is_graph(ir) || body.is_straight && !body.has_effects)
        && (body.placement == Placement::Anywhere || parent == caller)
        && (runs_once || !matches!(body.stack, Stack::Growing))
        && fits_body(ir, call, arguments.clone(), callee)
        && body.returns.first().is_none_or(gives_results)
        && (body.callable.suits)(ir, callee, caller)
}

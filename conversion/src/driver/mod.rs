//! One run of a conversion: the walk, and the checkpoint that makes it all or nothing.
//!
//! A failure does not end the walk, so the report is complete.

mod apply;
mod legalize;
mod order;
mod trace;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;
use unbraid_ir::{Attr, Block, Checkpoint, Context, Diagnostic, Ir, Location, Op, OpName, Region, Result};

use self::legalize::{Frame, Tried};
use self::order::{Order, Work, push_ops, push_region};
use crate::mapping::{Settled, ValueMapping};
use crate::operands::OperandBuffer;
use crate::pattern::PatternId;
use crate::plan::{PlanId, Plans, Verdict};
use crate::rewriter::Expansion;
use crate::{Conversion, ConversionPatternRewriter, IllegalOp, Legality, Outcome, Report, Structure};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Full,
    Partial,
    Analysis,
}

/// The memory of a run. It is handed from one run to the next, so that a run on a small op costs little.
pub(crate) struct State {
    context: u32,
    pub(crate) plans: Plans,
    pub(crate) mapping: ValueMapping,
    /// The ops that the running pattern changed on purpose.
    pub(crate) touched: Vec<Op>,
    pub(crate) expansion: Expansion,
    pub(crate) convertible_blocks: FxHashMap<Block, bool>,
    /// A block of the IR that is being converted, for values that belong nowhere else.
    pub(crate) home: Option<Block>,
    /// The properties of the op that is being renamed.
    pub(crate) slots: Vec<Option<Attr>>,
    work: Vec<Work>,
    frames: Vec<Frame>,
    /// The ops that the patterns of all frames made or changed, and that may not be legal.
    products: Vec<Op>,
    /// The failed attempts of all frames.
    tried: Vec<Tried>,
    operands: Option<Box<OperandBuffer>>,
    /// For each pattern, the `nesting` at which its products are being made legal, or 0.
    in_use: Vec<u32>,
    /// One more than the number of patterns that wait in `legalize`.
    nesting: u32,
    /// The routes that were given up for the current op of the walk.
    dead_ends: usize,
    /// The limit that was reached, which ends the run.
    halt: Option<Diagnostic>,
    is_traced: bool,
    /// The pattern that is running and its op, to blame for a panic.
    pub(crate) running: Option<(PatternId, OpName, Location)>,
    /// Open around each op of the walk when the run has no checkpoint of its own.
    step: Option<Checkpoint>,
}

impl State {
    fn new(conversion: &Conversion, cx: &Context) -> Self {
        Self {
            context: cx.id(),
            plans: Plans::new(conversion, cx),
            mapping: ValueMapping::default(),
            touched: Vec::new(),
            expansion: Expansion::default(),
            convertible_blocks: FxHashMap::default(),
            home: None,
            slots: Vec::new(),
            work: Vec::new(),
            frames: Vec::new(),
            products: Vec::new(),
            tried: Vec::new(),
            operands: None,
            in_use: vec![0; conversion.patterns.len()],
            nesting: 1,
            dead_ends: 0,
            halt: None,
            is_traced: false,
            running: None,
            step: None,
        }
    }
}

/// The states that no run is using. A run takes its lock twice, and never while it works.
#[derive(Default)]
pub(crate) struct StatePool(Mutex<Vec<State>>);

impl StatePool {
    fn take(&self, conversion: &Conversion, cx: &Context) -> State {
        let spare = self.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
        spare.filter(|state| state.context == cx.id()).unwrap_or_else(|| State::new(conversion, cx))
    }

    fn give(&self, mut state: State) {
        state.mapping.clear();
        state.convertible_blocks = FxHashMap::default();
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(state);
    }
}

/// A clone of a conversion is made to be changed, so it starts afresh.
impl Clone for StatePool {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// What a run found.
#[derive(Default)]
pub(crate) struct Run {
    pub(crate) outcome: Outcome,
    pub(crate) convertible: Vec<Op>,
    report: Option<Report>,
}

pub(crate) fn run(conversion: &Conversion, ir: &mut Ir, root: Op, mode: Mode) -> Result<Run, Report> {
    assert!(root.is_live(ir), "cannot convert {root:?}: it was erased, or belongs to another `Ir`");
    let cx = ir.context().clone();
    let mut state = conversion.states.take(conversion, &cx);
    state.is_traced = trace::is_enabled();
    state.home = root.regions(ir).find_map(|region| region.entry(ir)).or(root.block(ir));
    let checkpoint = (conversion.is_atomic || mode == Mode::Analysis).then(|| ir.checkpoint());

    let mut run = Run::default();
    let finished = catch_unwind(AssertUnwindSafe(|| {
        let mut driver = ConversionPatternRewriter::new(conversion, &cx, ir, &mut state, root);
        driver.walk(root, mode, checkpoint.is_some(), &mut run);
        if let Some(limit) = driver.state.halt.take() {
            run.report.get_or_insert_default().add_error(limit);
        }
        if run.report.is_none() && mode != Mode::Analysis {
            driver.state.step = checkpoint.is_none().then(|| driver.ir.checkpoint());
            run.report = driver.materialize(root).err();
            driver.end_step();
        }
    }));
    if let Err(panic) = finished {
        let error = describe_panic(conversion, &cx, &state, &*panic);
        run.report.get_or_insert_default().add_error(error);
        state.step.take().into_iter().for_each(|step| ir.rollback(step));
    }
    match checkpoint {
        Some(checkpoint) if run.report.is_some() || mode == Mode::Analysis => ir.rollback(checkpoint),
        Some(checkpoint) => ir.commit(checkpoint),
        None => {}
    }
    if let Some(report) = run.report {
        return Err(report);
    }
    conversion.states.give(state);
    run.outcome.remaining.retain(|op| op.is_live(ir));
    Ok(run)
}

fn describe_panic(
    conversion: &Conversion,
    cx: &Context,
    state: &State,
    panic: &(dyn Any + Send),
) -> Diagnostic {
    let text = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
    let text = text.unwrap_or("no message");
    let Some((pattern, op, location)) = state.running else {
        return format!("a legality test, a type rule or a materialization panicked: {text}").into();
    };
    let pattern = &conversion.patterns[pattern as usize].options.info.name;
    Diagnostic::new(format!("pattern `{pattern}` panicked on '{}': {text}", op.as_str(cx))).at(cx, location)
}

impl ConversionPatternRewriter<'_> {
    fn walk(&mut self, root: Op, mode: Mode, has_checkpoint: bool, run: &mut Run) {
        let (Order { ops, unreachable }, mut start) = (self.list_work(root), 0);
        let stops = unreachable.into_iter().map(|(end, block)| (end, Some(block)));
        for (end, block) in stops.chain([(ops.len(), None)]) {
            for &op in &ops[std::mem::replace(&mut start, end)..end] {
                op.prefetch(self);
                if op.is_live(self) {
                    self.visit(op, mode, has_checkpoint, run);
                }
                if self.state.halt.is_some() {
                    return;
                }
            }
            if let Some(Err(error)) = block.map(|block| self.convert_unreachable(block))
                && mode != Mode::Analysis
            {
                run.report.get_or_insert_default().add_error(error);
            }
        }
    }

    #[inline(always)]
    fn visit(&mut self, op: Op, mode: Mode, has_checkpoint: bool, run: &mut Run) {
        let plan = self.plan_of(op);
        if plan.is_isolated {
            self.state.mapping.recycle(self.ir);
        }
        let verdict = self.verdict(op, plan);
        if verdict == Verdict::Legal {
            return;
        }
        let rename = self.state.plans[plan].rename.filter(|_| !self.state.is_traced);
        let is_legal = rename.is_some_and(|rename| self.rename_directly(op, rename))
            || self.step(op, plan, has_checkpoint);
        if is_legal {
            match mode {
                Mode::Analysis => run.convertible.push(op),
                _ => run.outcome.converted += 1,
            }
            return;
        }
        let goes_on = self.state.halt.is_none();
        match mode {
            Mode::Partial if verdict == Verdict::Unknown && goes_on => run.outcome.remaining.push(op),
            Mode::Analysis if goes_on => {}
            _ => run.report.get_or_insert_default().add_illegal_op(self.give_up(op, 0)),
        }
        self.state.tried.clear();
    }

    /// Makes an op of the walk legal, if it can be.
    #[inline(always)]
    fn step(&mut self, op: Op, plan: PlanId, has_checkpoint: bool) -> bool {
        self.state.dead_ends = 0;
        self.state.step = (!has_checkpoint).then(|| self.ir.checkpoint());
        let is_legal = self.make_legal(op, plan);
        self.end_step();
        is_legal
    }

    #[inline]
    fn end_step(&mut self) {
        if let Some(step) = self.state.step.take() {
            self.ir.commit(step);
        }
    }

    fn convert_unreachable(&mut self, block: Block) -> Result {
        if !self.conversion.is_structural || !block.is_live(self) {
            return Ok(());
        }
        let location = block.first_op(self).map_or(Location::UNKNOWN, |op| op.location(self));
        self.as_structure(Structure::Branch, |this| this.convert_block_if_possible(block)).map_err(|error| {
            error.with_prefix("cannot convert the arguments of a block: ").at(self.cx, location)
        })
    }

    /// Makes `work` legal from inside a pattern, with the ops that it holds if `is_deep`.
    fn legalize_nested(&mut self, is_deep: bool, base: usize) -> Result {
        while self.state.work.len() > base {
            match self.state.work.pop() {
                Some(Work::Op(op)) if op.is_live(self) => {
                    let plan = self.plan_of(op);
                    let verdict = self.verdict(op, plan);
                    if is_deep {
                        self.enter(op, push_ops);
                    }
                    let first = self.state.tried.len();
                    if verdict != Verdict::Legal && !self.make_legal(op, plan) {
                        return Err(self.give_up(op, first).to_diagnostic());
                    }
                }
                Some(Work::Unreachable(block)) => self.convert_unreachable(block)?,
                _ => {}
            }
        }
        Ok(())
    }

    pub(crate) fn legalize_op_now(&mut self, op: Op) -> Result {
        let base = self.state.work.len();
        self.state.work.push(Work::Op(op));
        self.nested(base, |this| this.legalize_nested(false, base))
    }

    pub(crate) fn legalize_region_now(&mut self, region: Region) -> Result {
        let base = self.state.work.len();
        push_region(self.ir, region, &mut self.state.work, push_ops);
        self.nested(base, |this| this.legalize_nested(true, base))?;
        self.state.mapping.settle(Settled::Region(region));
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn plan_of(&mut self, op: Op) -> PlanId {
        self.state.plans.find(self.conversion, self.cx, op.name(self.ir))
    }

    #[inline(always)]
    fn verdict(&mut self, op: Op, plan: PlanId) -> Verdict {
        plan.verdict.unwrap_or_else(|| self.ask_rules(op, plan))
    }

    #[inline(never)]
    fn ask_rules(&mut self, op: Op, plan: PlanId) -> Verdict {
        let rules = &self.state.plans[plan].rules;
        let mut answer = None;
        if let Some(structure) = rules.structure {
            answer = self.first_answer(op, &rules.overrides);
            answer = answer.or_else(|| (!self.is_structure_converted(op, structure)).then_some(false));
        }
        let rules = &self.state.plans[plan].rules;
        match answer.or_else(|| self.first_answer(op, &rules.tests)) {
            Some(true) => Verdict::Legal,
            Some(false) => Verdict::Illegal,
            None => rules.otherwise,
        }
    }

    #[inline]
    pub(crate) fn first_answer(&self, op: Op, tests: &[Legality]) -> Option<bool> {
        tests.iter().find_map(|test| self.passes(op, test))
    }

    fn passes(&self, op: Op, legality: &Legality) -> Option<bool> {
        match legality {
            Legality::Legal => Some(true),
            Legality::Illegal => Some(false),
            Legality::IfTypesLegal => Some(self.has_legal_types(op)),
            Legality::Dynamic(test) => test(self.ir, op),
        }
    }

    fn is_recursively_legal(&mut self, op: Op) -> bool {
        let plan = self.plan_of(op);
        let when = self.state.plans[plan].recursive.as_ref();
        when.is_some_and(|when| self.passes(op, when) != Some(false))
            && self.verdict(op, plan) == Verdict::Legal
    }

    /// Describes `op` with the attempts from `first` on, which it takes.
    #[cold]
    fn give_up(&mut self, op: Op, first: usize) -> IllegalOp {
        let plan = self.plan_of(op);
        let has_rule = self.state.plans[plan].rules.otherwise != Verdict::Unknown
            || self.verdict(op, plan) != Verdict::Unknown;
        let patterns = &self.conversion.patterns;
        let name = |pattern: PatternId| patterns[pattern as usize].options.info.name.clone();
        let attempts = self.state.tried.drain(first..).map(|(pattern, reason)| (name(pattern), reason));
        IllegalOp::new(self.ir, op, has_rule, attempts)
    }
}

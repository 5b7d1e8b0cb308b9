//! Running a function before and after a change. The change is made to a copy, so the module stays as it was.

use std::fmt;

use fastrand::Rng;
use unbraid_ir::{
    BlockPoint, Build, Builder, Datum, Diagnostic, Edit, InsertPoint, Ir, Mapping, Op, OpState, Type,
};

use crate::machine::entry_of;
use crate::observe::{Subject, difference, input_type, observe, spell};
use crate::shape::{self, Typed};
use crate::{Cause, Rewrite, Transform, inputs};

/// A lowered function may run this many times as many ops as it was allowed before.
const FUEL_GROWTH: u64 = 100;
/// The most inputs that are tried in search of a simpler one.
const MAX_SHRINKS: usize = 5_000;

/// Checks that `transform` keeps what `function` does, with the default [`Comparison`].
pub fn compare(
    ir: &mut Ir,
    module: impl Into<Op>,
    function: &str,
    transform: &impl Transform,
) -> Result<Agreement, Failure> {
    Comparison::new().run(ir, module, function, transform)
}

/// Runs a function before and after a [`Transform`], on the same random inputs.
///
/// Both must have the same [events](crate::Event), results and final buffers. Anything may take the place of
/// poison, and an input on which the first is undefined or runs out of fuel is skipped.
///
/// Where a type changes, a value is passed as its scalars in order, which a type of your own states with
/// [`TypeLayout`](unbraid_ir::interfaces::TypeLayout). A wide integer is several narrow ones, the low bits first.
/// A memref is its two pointers, offset, sizes and strides. As an input it holds random elements, and each
/// dynamic size is 4.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Comparison {
    runs: usize,
    seed: u64,
    fuel: u64,
}

/// What a [`Comparison`] that found no difference did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Agreement {
    /// The number of inputs that both ran on. It is at least 1.
    pub compared: usize,
    /// The number of inputs that were skipped.
    pub skipped: usize,
}

/// A difference, or why none could be looked for.
#[derive(Clone)]
pub struct Failure {
    diagnostic: Diagnostic,
    input: Option<Vec<Datum>>,
    pattern: Option<String>,
}

impl Failure {
    /// The arguments that show the difference, made as simple as would keep it.
    pub fn input(&self) -> Option<&[Datum]> {
        self.input.as_deref()
    }

    /// The pattern whose rewrite brings the difference in.
    pub fn pattern(&self) -> Option<&str> {
        self.pattern.as_deref()
    }

    pub(crate) fn of_pattern(pattern: &str, diagnostic: Diagnostic, input: Option<Vec<Datum>>) -> Self {
        Self { diagnostic, input, pattern: Some(pattern.to_owned()) }
    }

    pub(crate) fn new(diagnostic: impl Into<Diagnostic>) -> Self {
        Self { diagnostic: diagnostic.into(), input: None, pattern: None }
    }
}

impl From<Failure> for Diagnostic {
    fn from(failure: Failure) -> Self {
        failure.diagnostic
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostic.fmt(f)
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}

impl Default for Comparison {
    fn default() -> Self {
        Self::new()
    }
}

impl Comparison {
    /// 100 inputs from the seed 0, with fuel for 100,000 ops each.
    pub fn new() -> Self {
        Self { runs: 100, seed: 0, fuel: 100_000 }
    }

    /// Sets the number of inputs.
    pub fn runs(self, runs: usize) -> Self {
        Self { runs, ..self }
    }

    /// Sets the seed of the inputs.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the number of ops that the function may run before the change. After it, it may run 100 times as many.
    pub fn fuel(self, fuel: u64) -> Self {
        Self { fuel, ..self }
    }

    /// Compares the function called `function`. It also fails if the change fails or leaves invalid IR.
    pub fn run(
        self,
        ir: &mut Ir,
        module: impl Into<Op>,
        function: &str,
        transform: &impl Transform,
    ) -> Result<Agreement, Failure> {
        self.run_dyn(ir, module.into(), function, transform)
    }

    fn run_dyn(
        self,
        ir: &mut Ir,
        module: Op,
        name: &str,
        transform: &dyn Transform,
    ) -> Result<Agreement, Failure> {
        unbraid_ir::verify(ir, module).map_err(Failure::new)?;
        let entry = entry_of(ir, module, name).map_err(Failure::new)?;
        let types: Vec<Type> = entry.argument_types(ir).collect();
        let trial = Trial {
            module,
            function: entry.parent_op(ir).unwrap_or(module),
            subject: Subject { name, types: &types, fuel: self.fuel },
            input_types: types.iter().map(|&ty| input_type(ir, ty)).collect(),
        };
        let found = on_copy(ir, module, |ir, changed| {
            transform
                .apply(ir, changed)
                .and_then(|()| unbraid_ir::verify(ir, changed))
                .map_err(Failure::new)?;
            self.search(ir, &trial, changed)
        })?;
        found.map_err(|(leaves, sides)| trial.explain(ir, transform, &leaves, sides))
    }

    fn search(self, ir: &Ir, trial: &Trial<'_>, changed: Op) -> Result<Result<Agreement, Finding>, Failure> {
        let no_inputs = |_| {
            Failure::new(trial.function.error(ir, "has an argument for which there are no random values: a pointer, or a type with no `TypeLayout`"))
        };
        let types = shape::leaf_types(ir, &trial.input_types).map_err(no_inputs)?;
        let (mut rng, mut agreement) = (Rng::with_seed(self.seed), Agreement { compared: 0, skipped: 0 });
        let mut first_skip = None;
        for _ in 0..if types.is_empty() { 1 } else { self.runs } {
            let leaves = types.iter().map(|&ty| Ok((ty, inputs::random(ir, ty, &mut rng)?)));
            let leaves: Vec<Typed> = leaves.collect::<Result<_, _>>().map_err(no_inputs)?;
            match trial.judge(ir, changed, &leaves) {
                Verdict::Same => agreement.compared += 1,
                Verdict::Skipped(why) => {
                    agreement.skipped += 1;
                    first_skip.get_or_insert(why);
                }
                Verdict::Unsupported(error) => return Err(Failure::new(error)),
                Verdict::Differs(sides) => return Ok(Err(trial.shrink(ir, changed, (leaves, sides)))),
            }
        }
        if agreement.compared == 0 {
            let error =
                trial.function.error(ir, "returns for no input that was tried, so nothing is compared");
            return Err(Failure::new(first_skip.into_iter().fold(error, Diagnostic::with_note)));
        }
        Ok(Ok(agreement))
    }
}

/// The leaves of an input, and what happens on it before and after.
type Finding = (Vec<Typed>, [Diagnostic; 2]);

enum Verdict {
    Same,
    Skipped(Diagnostic),
    Unsupported(Diagnostic),
    Differs([Diagnostic; 2]),
}

struct Trial<'a> {
    module: Op,
    function: Op,
    subject: Subject<'a>,
    input_types: Vec<Type>,
}

impl Trial<'_> {
    fn input(&self, ir: &Ir, leaves: &[Typed]) -> Vec<Datum> {
        let mut leaves = leaves.iter().map(|(_, leaf)| leaf.clone());
        shape::build(ir, &self.input_types, &mut |_| Ok(leaves.next().unwrap_or(Datum::Poison)))
            .unwrap_or_default()
    }

    fn judge(&self, ir: &Ir, changed: Op, leaves: &[Typed]) -> Verdict {
        let input = self.input(ir, leaves);
        let before = match observe(ir, self.module, self.subject, &input, None) {
            Ok(before) => before,
            Err(trap) if trap.cause() == Cause::Unsupported => return Verdict::Unsupported(trap.into()),
            Err(trap) => return Verdict::Skipped(trap.into()),
        };
        let subject = Subject { fuel: self.subject.fuel.saturating_mul(FUEL_GROWTH), ..self.subject };
        match observe(ir, changed, subject, &input, Some(&before)) {
            Ok(after) => difference(ir, &before, &after)
                .map_or(Verdict::Same, |it| Verdict::Differs(it.map(Diagnostic::new))),
            Err(trap) if trap.cause() == Cause::Unsupported => Verdict::Unsupported(trap.into()),
            Err(trap) => Verdict::Differs(["it returns".into(), trap.into()]),
        }
    }

    /// Makes one leaf at a time simpler, for as long as a difference stays.
    fn shrink(&self, ir: &Ir, changed: Op, (mut leaves, mut sides): Finding) -> Finding {
        let (mut tries, mut unchanged, mut index) = (0..MAX_SHRINKS, 0, 0);
        while unchanged < leaves.len() {
            let (ty, kept) = leaves[index].clone();
            let found =
                inputs::simpler(ir, ty, &kept).into_iter().zip(&mut tries).find_map(|(candidate, _)| {
                    leaves[index].1 = candidate;
                    if let Verdict::Differs(sides) = self.judge(ir, changed, &leaves) {
                        Some(sides)
                    } else {
                        None
                    }
                });
            if let Some(found) = found {
                (sides, unchanged) = (found, 0);
            } else {
                leaves[index].1 = kept;
                (index, unchanged) = ((index + 1) % leaves.len(), unchanged + 1);
            }
        }
        (leaves, sides)
    }

    /// Bisects for a rewrite before which the function is right on `leaves`, and after which it is not.
    fn blame(&self, ir: &mut Ir, transform: &dyn Transform, leaves: &[Typed]) -> Option<Rewrite> {
        let (mut good, mut bad, mut blamed) = (0, None::<u64>, None);
        while bad != Some(good + 1) {
            let count = bad.map_or(2 * good + 1, |bad| good.midpoint(bad));
            let outcome = on_copy(ir, self.module, |ir, changed| {
                Some((transform.apply_first(ir, changed, count)?, self.judge(ir, changed, leaves)))
            });
            match outcome {
                Some((_, Verdict::Same)) => good = count,
                Some((rewrite, Verdict::Differs(_))) => (bad, blamed) = (Some(count), Some(rewrite)),
                Some(_) => return None,
                None => (bad, blamed) = (Some(count), None),
            }
        }
        blamed
    }

    fn explain(
        &self,
        ir: &mut Ir,
        transform: &dyn Transform,
        leaves: &[Typed],
        sides: [Diagnostic; 2],
    ) -> Failure {
        let blamed = self.blame(ir, transform, leaves);
        let [before, after] = sides;
        let message =
            format!("`{}` changes on the input ({})", self.subject.name.escape_debug(), spell(ir, leaves));
        let mut diagnostic = Diagnostic::new(message)
            .at(ir, self.function.location(ir))
            .with_note(before.with_prefix("before, "))
            .with_note(after.with_prefix("after, "));
        if let Some(Rewrite { pattern, entry }) = &blamed {
            diagnostic = diagnostic.with_note(format!("the pattern `{pattern}` is to blame: {entry}"));
        }
        Failure { diagnostic, input: Some(self.input(ir, leaves)), pattern: blamed.map(|it| it.pattern) }
    }
}

/// Runs `work` on a copy of `module`, and then erases the copy.
pub(crate) fn on_copy<R>(ir: &mut Ir, module: Op, work: impl FnOnce(&mut Ir, Op) -> R) -> R {
    let (properties, regions): (Vec<_>, Vec<_>) =
        (module.properties(ir).collect(), module.regions(ir).collect());
    let state = OpState::new(module.name(ir)).properties(&properties).attributes(module.attributes(ir));
    let copy = ir.create_top_level(state.empty_regions(regions.len()), module.location(ir));
    for (index, region) in regions.into_iter().enumerate() {
        let end = BlockPoint::End(copy.region(ir, index));
        if let Some(entry) = region.entry(ir) {
            Builder::new(ir, InsertPoint::End(entry)).clone_region(region, end, &mut Mapping::new());
        }
    }
    let result = work(ir, copy);
    ir.erase_op(copy);
    result
}

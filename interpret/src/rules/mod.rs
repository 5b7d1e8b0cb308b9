//! Testing rules by building what they match, and running that before and after.
//!
//! `typing` finds the types at which a left side verifies, and `instance` builds it at those. An instance is a
//! function whose arguments are the rule's variables; its constants and attributes are drawn by `picks`.

mod instance;
mod picks;
mod typing;

use fastrand::Rng;
use unbraid_conversion::Conversion;
use unbraid_ir::{Context, Datum, Diagnostic, Edit, Ir, Op, Type, verify};
use unbraid_patterns::rules::Rule;
use unbraid_patterns::{FrozenPatternSet, Pattern, Rewriter};

use self::instance::{NAME, Outline};
use self::picks::Picks;
use self::typing::Typist;
use crate::compare::on_copy;
use crate::observe::{Subject, difference, input_type, observe, spell};
use crate::shape::{self, Typed};
use crate::{Cause, Failure};

/// Where there are too many to try all: how many instances of one typing, and how many inputs for each.
const RANDOM_INSTANCES: u64 = 24;
const RANDOM_INPUTS: u64 = 8;
const FUEL: u64 = 100_000;

/// Checks each rule of a [`FrozenPatternSet`] or a [`Conversion`], with the default [`RuleCheck`].
///
/// ```
/// use unbraid_dialects::arith::{AddI, Overflow, SubI};
/// use unbraid_patterns::{PatternSet, rules};
///
/// let mut set = PatternSet::new();
/// rules! { set; "sub-constant": SubI(x, #c) => AddI(x, #{-c}) { overflow: Overflow::NUW }; }
///
/// let cx = unbraid_ir::Context::with_registry(unbraid_dialects::registry());
/// let failure = unbraid_interpret::check_rules(&cx, &set.freeze()).unwrap_err();
/// assert!(failure.to_string().contains("after, it returns (poison)"));
/// ```
pub fn check_rules<'a>(cx: &Context, rules: impl Into<Rules<'a>>) -> Result<Vec<CheckedRule>, Failure> {
    RuleCheck::new().run(cx, rules)
}

/// What holds rules.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Rules<'a> {
    /// Each rule is applied once, by itself.
    Set(&'a FrozenPatternSet),
    /// The whole conversion is applied, and the instances count in which the rule took part.
    Conversion(&'a Conversion),
}

impl<'a> From<&'a FrozenPatternSet> for Rules<'a> {
    fn from(set: &'a FrozenPatternSet) -> Self {
        Self::Set(set)
    }
}

impl<'a> From<&'a Conversion> for Rules<'a> {
    fn from(conversion: &'a Conversion) -> Self {
        Self::Conversion(conversion)
    }
}

/// A rule for which no counter-example was found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CheckedRule {
    /// Its name.
    pub name: String,
    /// The number of inputs that both sides ran on. It is at least 1.
    pub compared: u64,
    /// The number of typings at which it applied and every constant, attribute and input was tried.
    pub exhausted: u64,
}

/// Builds instances of the left side of each rule, applies the rule, and runs both sides.
///
/// The types are `i1`, `i2`, `i3`, `i8`, `i32`, `i64`, `i128`, `index`, `f32`, `f64`, two vectors and a complex
/// number, at most two of them on one op. With integers of up to three bits, it tries every constant, flag and input,
/// poison included. Otherwise it draws them at random. The right side may be more defined than the left, but not less.
///
/// It also fails for a rule that leaves invalid IR, that another [hides](FrozenPatternSet::hidden_rules), or that
/// it could never compare.
#[derive(Clone, Debug)]
#[must_use]
pub struct RuleCheck {
    types: Vec<Type>,
    seed: u64,
    limit: u64,
}

impl Default for RuleCheck {
    fn default() -> Self {
        Self::new()
    }
}

impl RuleCheck {
    /// The seed 0, and up to 2,000 cases to exhaust one typing.
    pub fn new() -> Self {
        Self { types: Vec::new(), seed: 0, limit: 2_000 }
    }

    /// Tries these types too. One of your own needs a [`TypeLayout`](unbraid_ir::interfaces::TypeLayout).
    pub fn types(mut self, types: &[Type]) -> Self {
        self.types.extend_from_slice(types);
        self
    }

    /// Sets the seed of what is drawn at random.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the most cases that are tried to exhaust one typing. If it has more, some are drawn at random.
    pub fn exhaust_up_to(self, limit: u64) -> Self {
        Self { limit, ..self }
    }

    /// Checks each of `rules`, and stops at the first that fails.
    pub fn run<'a>(&self, cx: &Context, rules: impl Into<Rules<'a>>) -> Result<Vec<CheckedRule>, Failure> {
        let (ir, typist) = (&mut Ir::new(cx), &mut Typist::new(cx, &self.types));
        match rules.into() {
            Rules::Set(set) => {
                if let Some((hidden, by)) = set.hidden_rules().first() {
                    let message =
                        format!("is never reached, since `{}` takes all that it matches", by.name());
                    return Err(blame(hidden, message.into(), None));
                }
                let rules = set.patterns().iter().filter_map(|pattern| Some((pattern.rule()?, pattern)));
                rules.map(|(rule, pattern)| self.check(ir, typist, rule, Way::Alone(pattern))).collect()
            }
            Rules::Conversion(conversion) => {
                let mut whole = conversion.clone();
                whole.structural();
                conversion.rules().map(|rule| self.check(ir, typist, rule, Way::Within(&whole))).collect()
            }
        }
    }

    fn check(
        &self,
        ir: &mut Ir,
        typist: &mut Typist,
        rule: &Rule,
        way: Way<'_>,
    ) -> Result<CheckedRule, Failure> {
        let (outline, mut rng) = (Outline::of(rule), Rng::with_seed(self.seed));
        let mut checked = CheckedRule { name: rule.name().to_owned(), ..CheckedRule::default() };
        let mut trial = Trial { rule, way, compared: 0, obstacle: None };
        for typing in typist.typings(ir, &outline, &mut rng) {
            let (before, mut sizer) = (trial.compared, Picks::new(Some(0), &mut rng));
            let Some(first) = outline.build(ir, typist, &typing, &mut sizer) else { continue };
            ir.erase_op(first);
            let (instances, mut sizer) = (sizer.choices(), Picks::new(Some(0), &mut rng));
            let arguments = outline.argument_types(&typing);
            if sizer.input(ir, &arguments).is_none() {
                continue;
            }
            let inputs = sizer.choices();
            let is_exhaustive = instances.saturating_mul(inputs) <= self.limit;
            let draws = |all, some: u64| {
                (0..if is_exhaustive { all } else { some }).map(move |it| is_exhaustive.then_some(it))
            };
            for number in draws(instances, RANDOM_INSTANCES.min(instances.saturating_mul(4))) {
                let Some(module) = outline.build(ir, typist, &typing, &mut Picks::new(number, &mut rng))
                else {
                    continue;
                };
                let mut inputs = draws(inputs, RANDOM_INPUTS);
                let mut next = |ir: &Ir| Picks::new(inputs.next()?, &mut rng).input(ir, &arguments);
                trial.run(ir, module, &arguments, &mut next)?;
                ir.erase_op(module);
            }
            checked.exhausted += u64::from(is_exhaustive && trial.compared != before);
        }
        if trial.compared == 0 {
            let why =
                trial.obstacle.unwrap_or_else(|| "its left side verifies at none of the types tried".into());
            return Err(blame(
                rule,
                Diagnostic::new("could not be compared on any input").with_note(why),
                None,
            ));
        }
        Ok(CheckedRule { compared: trial.compared, ..checked })
    }
}

/// How a rule is applied.
#[derive(Clone, Copy)]
enum Way<'a> {
    Alone(&'a Pattern),
    Within(&'a Conversion),
}

struct Trial<'a> {
    rule: &'a Rule,
    way: Way<'a>,
    compared: u64,
    /// The last reason why nothing was compared.
    obstacle: Option<Diagnostic>,
}

impl Trial<'_> {
    fn apply(&self, ir: &mut Ir, module: Op) -> unbraid_ir::Result {
        match self.way {
            Way::Alone(pattern) => {
                let root = instance::root_of(ir, module).ok_or("the instance is empty")?;
                pattern.match_and_rewrite(&mut Rewriter::before(ir, root), root)
            }
            Way::Within(conversion) => {
                let (mut took_part, ending) = (false, format!(": {}", self.rule.name()));
                let mut log = |entry: &str| {
                    took_part |= entry.lines().next().is_some_and(|head| head.ends_with(&ending))
                };
                conversion.driver().log(&mut log).apply_partial(ir, module)?;
                if took_part { Ok(()) } else { Err("the conversion did not use it".into()) }
            }
        }
    }

    /// Compares `module` and its rewritten copy, on each input that `next` gives.
    fn run(
        &mut self,
        ir: &mut Ir,
        module: Op,
        types: &[Type],
        next: &mut dyn FnMut(&Ir) -> Option<Vec<Typed>>,
    ) -> Result<(), Failure> {
        if verify(ir, module).is_err() {
            return Ok(());
        }
        on_copy(ir, module, |ir, changed| {
            if let Err(reason) = self.apply(ir, changed) {
                self.obstacle = Some(reason);
                return Ok(());
            }
            let sides = |ir: &Ir, error: Diagnostic| {
                let [before, after] = [module, changed].map(|side| instance::spell(ir, side));
                error.with_note(format!("it turns\n{before}\ninto\n{after}"))
            };
            if let Err(fault) = verify(ir, changed) {
                return Err(blame(
                    self.rule,
                    sides(ir, Diagnostic::new("leaves invalid IR").with_note(fault)),
                    None,
                ));
            }
            while let Some(leaves) = next(ir) {
                let input = assemble(ir, types, &leaves);
                if let Some([before, after]) = self.judge(ir, [module, changed], types, &input) {
                    let error = Diagnostic::new(format!("is wrong on the input ({})", spell(ir, &leaves)));
                    let error = error
                        .with_note(before.with_prefix("before, "))
                        .with_note(after.with_prefix("after, "));
                    return Err(blame(self.rule, sides(ir, error), Some(input)));
                }
            }
            Ok(())
        })
    }

    /// What each side does on `input`, if the second is not allowed to.
    fn judge(
        &mut self,
        ir: &Ir,
        [module, changed]: [Op; 2],
        types: &[Type],
        input: &[Datum],
    ) -> Option<[Diagnostic; 2]> {
        let subject = Subject { name: NAME, types, fuel: FUEL };
        let trap = match observe(ir, module, subject, input, None) {
            Err(trap) => trap,
            Ok(before) => match observe(ir, changed, subject, input, Some(&before)) {
                Ok(after) => {
                    self.compared += 1;
                    return difference(ir, &before, &after).map(|sides| sides.map(Diagnostic::new));
                }
                Err(trap) if trap.cause() == Cause::Unsupported => trap,
                Err(trap) => return Some(["it returns".into(), trap.into()]),
            },
        };
        self.obstacle = Some(trap.into());
        None
    }
}

/// The arguments of `types` that have these scalars.
fn assemble(cx: &Context, types: &[Type], leaves: &[Typed]) -> Vec<Datum> {
    let types: Vec<Type> = types.iter().map(|&ty| input_type(cx, ty)).collect();
    let mut leaves = leaves.iter().map(|(_, leaf)| leaf.clone());
    shape::build(cx, &types, &mut |_| Ok(leaves.next().unwrap_or(Datum::Poison))).unwrap_or_default()
}

fn blame(rule: &Rule, error: Diagnostic, input: Option<Vec<Datum>>) -> Failure {
    Failure::of_pattern(rule.name(), error.with_prefix(&format!("the rule `{}` ", rule.name())), input)
}

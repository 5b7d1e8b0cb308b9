//! What to do with each kind of op. Names, interfaces and routes are looked up when a kind is first
//! met; after that an op costs one read of a dense table.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use unbraid_ir::builtin::{Module, UnrealizedConversionCast};
use unbraid_ir::{Context, OpName, Traits, TypedOp};

use crate::graph::pattern_depths;
use crate::pattern::{Code, FOLD, PatternId, STRUCTURAL, StoredPattern};
use crate::setup::Setup;
use crate::{Folding, Legality, Structure};

/// Whether an op is legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Legal,
    Illegal,
    Unknown,
}

/// The rules that decide whether ops of one kind are legal, in the order that they are asked.
pub(crate) struct Rules {
    /// The dynamic rules for the op itself, if it has a structure.
    pub(crate) overrides: Vec<Legality>,
    /// An op is illegal until its types are converted as this.
    pub(crate) structure: Option<Structure>,
    /// Those that look at the op.
    pub(crate) tests: Vec<Legality>,
    /// What holds if none of the above decides.
    pub(crate) otherwise: Verdict,
}

impl Rules {
    pub(crate) fn new(setup: &Setup, cx: &Context, name: OpName) -> Self {
        let target = &setup.target;
        let own = target.ops.get(name.as_str(cx));
        let is_dynamic =
            own.is_none_or(|rules| rules.iter().all(|rule| matches!(rule, Legality::Dynamic(_))));
        let chosen = setup.structures.get(name.as_str(cx)).map(|chosen| chosen.for_kind(name));
        let implied = || Structure::of(cx, name).filter(|_| setup.is_structural && is_dynamic);
        let structure = chosen.or_else(implied);
        let (overrides, own) = match own {
            Some(rules) if structure.is_some() && is_dynamic => (rules.iter().rev().cloned().collect(), None),
            _ => (Vec::new(), own),
        };
        // A select is an ordinary op too, which patterns or the rule for unknown ops may be meant for.
        let has_pattern = || setup.added_patterns().any(|(_, info)| info.root.matches(cx, name));
        let is_ordinary = chosen.is_none()
            && structure == Some(Structure::Select)
            && (!target.unknown.is_empty() || has_pattern());
        let is_legal_by_default = structure.is_some() && !is_ordinary
            || [Module::op_name(), UnrealizedConversionCast::op_name()].contains(&name);
        let dialect = target.dialects.get(name.dialect_str(cx)).filter(|_| chosen.is_none());
        let unknown = Some(&target.unknown).filter(|_| !is_legal_by_default);

        let mut otherwise = if is_legal_by_default { Verdict::Legal } else { Verdict::Unknown };
        let mut tests = Vec::new();
        for rule in [own, dialect, unknown].into_iter().flatten().flat_map(|rules| rules.iter().rev()) {
            match rule {
                Legality::Legal => otherwise = Verdict::Legal,
                Legality::Illegal => otherwise = Verdict::Illegal,
                Legality::IfTypesLegal | Legality::Dynamic(_) => {
                    tests.push(rule.clone());
                    continue;
                }
            }
            break;
        }
        Self { overrides, structure, tests, otherwise }
    }

    /// The verdict on all ops of this kind, unless it takes a look at each.
    fn fixed_verdict(&self) -> Option<Verdict> {
        (self.structure.is_none() && self.tests.is_empty()).then_some(self.otherwise)
    }

    /// Whether some ops of this kind may be legal.
    pub(crate) fn may_be_legal(&self) -> bool {
        self.otherwise == Verdict::Legal || !self.tests.is_empty() || !self.overrides.is_empty()
    }
}

/// All that the driver knows of one kind of op.
pub(crate) struct Plan {
    pub(crate) rules: Rules,
    /// When a legal op is not entered.
    pub(crate) recursive: Option<Legality>,
    /// Best first.
    pub(crate) patterns: Vec<PatternId>,
}

impl Plan {
    pub(crate) fn has_specific_pattern(&self, setup: &Setup) -> bool {
        self.patterns.iter().any(|&pattern| setup.is_specific(pattern))
    }
}

/// An index into [`Plans`].
#[derive(Clone, Copy)]
pub(crate) struct PlanId {
    index: u32,
    /// The verdict on all ops of the kind, unless it takes a look at each.
    pub(crate) verdict: Option<Verdict>,
    pub(crate) is_isolated: bool,
    /// Whether its ops are folded before any op is converted.
    pub(crate) folds_ahead: bool,
}

/// The plans of one conversion in one context.
pub(crate) struct Plans {
    plans: Vec<Plan>,
    /// By [`OpName::index`].
    known: Vec<Option<PlanId>>,
    unknown: FxHashMap<OpName, PlanId>,
    /// The length of each pattern's route to legal ops.
    depths: Vec<u32>,
    /// Whether each pattern is a rename under the conversion's converter, to a kind that is always legal.
    pub(crate) is_plain_rename: Vec<bool>,
}

impl Plans {
    pub(crate) fn new(setup: &Setup, cx: &Context) -> Self {
        let depths = pattern_depths(setup, cx);
        let is_plain_rename = |pattern: &StoredPattern| match &pattern.code {
            Code::Rename(rename) if pattern.converter.is_none() => {
                Rules::new(setup, cx, rename.to).fixed_verdict() == Some(Verdict::Legal)
            }
            _ => false,
        };
        let is_plain_rename = setup.patterns.iter().map(is_plain_rename).collect();
        Self { plans: Vec::new(), known: Vec::new(), unknown: FxHashMap::default(), depths, is_plain_rename }
    }

    #[inline(always)]
    pub(crate) fn find(&mut self, setup: &Setup, cx: &Context, name: OpName) -> PlanId {
        match self.known.get(name.index()) {
            Some(&Some(id)) => id,
            _ => self.find_slowly(setup, cx, name),
        }
    }

    #[cold]
    #[inline(never)]
    fn find_slowly(&mut self, setup: &Setup, cx: &Context, name: OpName) -> PlanId {
        if let Some(&id) = self.unknown.get(&name) {
            return id;
        }
        let plan = self.make(setup, cx, name);
        let id = PlanId {
            index: self.plans.len() as u32,
            verdict: plan.rules.fixed_verdict(),
            is_isolated: name.has(Traits::ISOLATED),
            folds_ahead: setup.folding == Folding::Ahead
                && name.can_fold()
                && !name.has(Traits::CONSTANT)
                && plan.has_specific_pattern(setup),
        };
        self.plans.push(plan);
        if name.is_known() {
            self.known.resize(self.known.len().max(name.index() + 1), None);
            self.known[name.index()] = Some(id);
        } else {
            self.unknown.insert(name, id);
        }
        id
    }

    fn make(&self, setup: &Setup, cx: &Context, name: OpName) -> Plan {
        let rules = Rules::new(setup, cx, name);
        let mut added: Vec<_> =
            setup.added_patterns().filter(|(_, info)| info.root.matches(cx, name)).collect();
        added.sort_by_key(|&(id, info)| (self.depths[id as usize], Reverse(info.benefit), Reverse(id)));
        let fold = |when| (name.can_fold() && setup.folding == when).then_some(FOLD);
        let patterns: Vec<_> = (fold(Folding::BeforePatterns).into_iter())
            .chain(added.into_iter().map(|(id, _)| id))
            .chain(rules.structure.map(|_| STRUCTURAL))
            .chain(fold(Folding::AfterPatterns).or(fold(Folding::Ahead)))
            .collect();
        Plan { rules, recursive: setup.target.recursive.get(name.as_str(cx)).cloned(), patterns }
    }
}

impl std::ops::Index<PlanId> for Plans {
    type Output = Plan;

    #[inline]
    fn index(&self, id: PlanId) -> &Plan {
        &self.plans[id.index as usize]
    }
}

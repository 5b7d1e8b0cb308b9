//! What to do with each kind of op. Names, interfaces and routes are looked up when a kind is first
//! met; after that an op costs one read of a dense table.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use unbraid_ir::builtin::{Module, UnrealizedConversionCast};
use unbraid_ir::{Context, OpName, Traits, TypedOp};

use crate::graph::pattern_depths;
use crate::pattern::{Code, FOLD, PatternId, STRUCTURAL, StoredPattern};
use crate::{Conversion, Folding, Legality, Structure};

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
    pub(crate) fn new(conversion: &Conversion, cx: &Context, name: OpName) -> Self {
        let target = &conversion.target;
        let own = target.ops.get(name.as_str(cx));
        let is_dynamic =
            own.is_none_or(|rules| rules.iter().all(|rule| matches!(rule, Legality::Dynamic(_))));
        let chosen = conversion.structures.get(name.as_str(cx)).copied();
        let implied = || Structure::of(cx, name).filter(|_| conversion.is_structural && is_dynamic);
        let structure = chosen.or_else(implied);
        let (overrides, own) = match own {
            Some(rules) if structure.is_some() && is_dynamic => (rules.iter().rev().cloned().collect(), None),
            _ => (Vec::new(), own),
        };
        let is_legal_by_default =
            structure.is_some() || [Module::op_name(), UnrealizedConversionCast::op_name()].contains(&name);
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
    /// The best pattern, if it is a rename under the conversion's converter, to a kind that is always legal.
    pub(crate) rename: Option<PatternId>,
}

/// An index into [`Plans`].
#[derive(Clone, Copy)]
pub(crate) struct PlanId {
    index: u32,
    /// The verdict on all ops of the kind, unless it takes a look at each.
    pub(crate) verdict: Option<Verdict>,
    pub(crate) is_isolated: bool,
}

/// The plans of one conversion in one context.
pub(crate) struct Plans {
    plans: Vec<Plan>,
    /// By [`OpName::index`].
    known: Vec<Option<PlanId>>,
    unknown: FxHashMap<OpName, PlanId>,
    /// The length of each pattern's route to legal ops.
    depths: Vec<u32>,
}

impl Plans {
    pub(crate) fn new(conversion: &Conversion, cx: &Context) -> Self {
        let depths = pattern_depths(conversion, cx);
        Self { plans: Vec::new(), known: Vec::new(), unknown: FxHashMap::default(), depths }
    }

    #[inline(always)]
    pub(crate) fn find(&mut self, conversion: &Conversion, cx: &Context, name: OpName) -> PlanId {
        match self.known.get(name.index()) {
            Some(&Some(id)) => id,
            _ => self.find_slowly(conversion, cx, name),
        }
    }

    #[cold]
    #[inline(never)]
    fn find_slowly(&mut self, conversion: &Conversion, cx: &Context, name: OpName) -> PlanId {
        if let Some(&id) = self.unknown.get(&name) {
            return id;
        }
        let plan = self.make(conversion, cx, name);
        let id = PlanId {
            index: self.plans.len() as u32,
            verdict: plan.rules.fixed_verdict(),
            is_isolated: name.has(Traits::ISOLATED),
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

    fn make(&self, conversion: &Conversion, cx: &Context, name: OpName) -> Plan {
        let rules = Rules::new(conversion, cx, name);
        let mut added: Vec<_> =
            conversion.added_patterns().filter(|(_, info)| info.root.matches(cx, name)).collect();
        added.sort_by_key(|&(id, info)| (self.depths[id as usize], Reverse(info.benefit), Reverse(id)));
        let fold = |when| (name.can_fold() && conversion.folding == when).then_some(FOLD);
        let patterns: Vec<_> = (fold(Folding::BeforePatterns).into_iter())
            .chain(added.into_iter().map(|(id, _)| id))
            .chain(rules.structure.map(|_| STRUCTURAL))
            .chain(fold(Folding::AfterPatterns))
            .collect();
        let rename = patterns.first().copied().filter(|&best| {
            let StoredPattern { options, code: Code::Rename(rename) } = &conversion.patterns[best as usize]
            else {
                return false;
            };
            options.converter.is_none()
                && Rules::new(conversion, cx, rename.to).fixed_verdict() == Some(Verdict::Legal)
        });
        Plan { rules, recursive: conversion.target.recursive.get(name.as_str(cx)).cloned(), patterns, rename }
    }
}

impl std::ops::Index<PlanId> for Plans {
    type Output = Plan;

    #[inline]
    fn index(&self, id: PlanId) -> &Plan {
        &self.plans[id.index as usize]
    }
}

//! Whether an op is legal. That depends on what has been converted so far, so a rewriter answers.

use unbraid_ir::Op;

use super::ConversionPatternRewriter;
use crate::Legality;
use crate::plan::{PlanId, Verdict};

impl ConversionPatternRewriter<'_> {
    #[inline(always)]
    pub(crate) fn plan_of(&mut self, op: Op) -> PlanId {
        self.state.plans.find(self.setup, self.cx, op.name(self.ir))
    }

    #[inline(always)]
    pub(crate) fn verdict(&mut self, op: Op, plan: PlanId) -> Verdict {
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

    pub(crate) fn is_recursively_legal(&mut self, op: Op) -> bool {
        let plan = self.plan_of(op);
        let when = self.state.plans[plan].recursive.as_ref();
        when.is_some_and(|when| self.passes(op, when) != Some(false))
            && self.verdict(op, plan) == Verdict::Legal
    }
}

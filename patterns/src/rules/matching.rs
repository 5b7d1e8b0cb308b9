//! Matching one rule by itself. This is what a [`Tree`](super::Tree) has to agree with, and it gives the reasons.

use smallvec::SmallVec;
use unbraid_ir::{Build, Diagnostic, Ir, Op, Result, Value};

use super::probe::{Probe, definer};
use super::{Order, Place, Rule, Test, position};
use crate::Rewriter;

/// What the left side of a rule matched.
#[derive(Clone, Copy, Debug)]
pub struct Match<'a> {
    op: Op,
    pub(super) values: &'a [Value],
    pieces: &'a [&'a [Value]],
}

impl<'a> Match<'a> {
    /// The root.
    #[inline]
    pub fn op(self) -> Op {
        self.op
    }

    /// The value of a term.
    #[inline]
    pub fn value(self, term: usize) -> Value {
        self.values[term]
    }

    /// In a conversion, all pieces of an operand of the root.
    #[inline]
    pub fn pieces(self, operand: usize) -> &'a [Value] {
        self.pieces[operand]
    }
}

type Terms = SmallVec<[Value; 8]>;

/// Why a left side does not match.
enum Miss {
    Root,
    Pieces { operand: usize, wanted: usize, found: usize },
    Absent(usize),
    Count(usize),
    Cyclic(usize),
    Test(usize, Test),
}

impl Rule {
    /// Calls `right_side` with each way in which `op` matches, until it succeeds. Its edits before an `Err` are
    /// undone. A conversion supplies the `pieces` of each operand.
    pub fn apply<B: Build>(
        &self,
        builder: &mut B,
        op: Op,
        pieces: Option<&[&[Value]]>,
        right_side: &dyn Fn(&mut B, Match<'_>) -> Result,
    ) -> Result {
        let (mut values, mut declined, mut first_miss) = (Terms::new(), None, None);
        for order in 0..self.orders {
            let swapped;
            let pieces = match pieces {
                Some(&[first, second]) if order & self.swap != 0 => {
                    swapped = [second, first];
                    Some(&swapped[..])
                }
                _ => pieces,
            };
            values.clear();
            if let Err(miss) = self.bind::<true>(builder, op, pieces, order, &mut values) {
                first_miss.get_or_insert(miss);
                continue;
            }
            let found = Match { op, values: &values, pieces: pieces.unwrap_or_default() };
            match builder.transaction(|builder| right_side(builder, found)) {
                Ok(()) => return Ok(()),
                Err(reason) => _ = declined.get_or_insert(reason),
            }
        }
        Err(declined.unwrap_or_else(|| self.explain(builder, first_miss.unwrap_or(Miss::Root))))
    }

    /// Finds the value of each term. `pieces` are already in `order`.
    #[inline(always)]
    fn bind<const TESTS: bool>(
        &self,
        ir: &Ir,
        op: Op,
        pieces: Option<&[&[Value]]>,
        order: Order,
        values: &mut Terms,
    ) -> Result<(), Miss> {
        if op.operand_count(ir) != self.pieces.len() || TESTS && op.name(ir) != self.root {
            return Err(Miss::Root);
        }
        for (operand, &wanted) in self.pieces.iter().enumerate() {
            let found = pieces.map_or(1, |pieces| pieces[operand].len());
            if let Some(wanted) = wanted.filter(|&wanted| wanted != found) {
                return Err(Miss::Pieces { operand, wanted, found });
            }
        }
        let result = (op.result_count(ir) != 0).then(|| op.result(ir));
        for (index, term) in self.terms.iter().enumerate() {
            let value = match (term.place, pieces) {
                (Place::Result, _) => result,
                (Place::Operand { operand, piece }, Some(pieces)) => pieces[operand].get(piece).copied(),
                (Place::Operand { operand, piece }, None) => {
                    (piece == 0).then(|| op.operand(ir, position(operand, self.swap, order)))
                }
                (Place::Inner { term, operand }, _) => definer(ir, values[term])
                    .map(|outer| outer.op().operand(ir, position(operand, self.terms[term].swap, order))),
            };
            let value = value.ok_or(Miss::Absent(index))?;
            if term.depth != 0 && (Some(value) == result || self.leads_to(term.place, value, values)) {
                return Err(Miss::Cyclic(index));
            }
            for &test in term.tests.iter().filter(|_| TESTS) {
                let (probe, wanted) = Probe::of(test);
                if probe.ask(ir, value, || Some(values[test.other()?])) != Some(wanted) {
                    return Err(Miss::Test(index, test));
                }
            }
            if term.operands.is_some()
                && term.operands != definer(ir, value).map(|it| it.op().operand_count(ir))
            {
                return Err(Miss::Count(index));
            }
            values.push(value);
        }
        Ok(())
    }

    /// Whether `value` is on the way from the root to `place`. A graph region allows that, and a rule could then
    /// go round the cycle for ever.
    #[inline(always)]
    fn leads_to(&self, mut place: Place, value: Value, values: &[Value]) -> bool {
        while let Place::Inner { term, .. } = place {
            if values[term] == value {
                return true;
            }
            place = self.terms[term].place;
        }
        false
    }

    #[cold]
    fn explain(&self, ir: &Ir, miss: Miss) -> Diagnostic {
        let (term, complaint) = match miss {
            Miss::Root => {
                return format!("it is no '{}' with {} operands", self.root.as_str(ir), self.pieces.len())
                    .into();
            }
            Miss::Pieces { operand, wanted, found } => {
                return format!("operand {operand} has {found} pieces, but the rule takes {wanted}").into();
            }
            Miss::Absent(term) => (term, "is not there".to_owned()),
            Miss::Count(term) => (term, "comes from an op with another number of operands".to_owned()),
            Miss::Cyclic(term) => (term, "depends on itself".to_owned()),
            Miss::Test(term, test) => (term, self.complain(ir, test)),
        };
        format!("{} {complaint}", self.describe(term)).into()
    }

    fn complain(&self, ir: &Ir, test: Test) -> String {
        match test {
            Test::Op(kind, _) => format!("does not come from '{}'", kind.as_str(ir)),
            Test::Constant => "is not a constant".to_owned(),
            Test::Integer => "is not a constant integer".to_owned(),
            Test::IntegerIs(value) => format!("is not the constant {value}"),
            Test::Float => "is not a constant float".to_owned(),
            Test::FloatIs(value) => format!("is not the constant {value:?}"),
            Test::OneUse => "does not have exactly one use".to_owned(),
            Test::Type(constraint) => format!("is not {constraint:?}"),
            Test::Same(other) | Test::SameConstant(other) => format!("differs from {}", self.describe(other)),
            Test::SameType(other) => format!("has another type than {}", self.describe(other)),
        }
    }

    fn describe(&self, term: usize) -> String {
        match self.terms[term].place {
            Place::Result => "the result".to_owned(),
            Place::Operand { operand, .. } if self.pieces[operand] == Some(1) => format!("operand {operand}"),
            Place::Operand { operand, piece } => format!("piece {piece} of operand {operand}"),
            Place::Inner { term, operand } => format!("operand {operand} of {}", self.describe(term)),
        }
    }
}

type RightSide = dyn Fn(&mut Rewriter<'_>, Match<'_>) -> Result + Send + Sync;

/// A rule of a set, with its right side.
pub(crate) struct RuleCode {
    pub(crate) rule: Rule,
    pub(crate) right_side: Box<RightSide>,
}

impl RuleCode {
    /// Applies it to `op`, which is known to pass its tests in `order`. The caller undoes the edits after `false`.
    #[inline]
    pub(crate) fn finish(&self, rewriter: &mut Rewriter<'_>, op: Op, order: Order) -> bool {
        let mut values = Terms::new();
        self.rule.bind::<false>(rewriter, op, None, order, &mut values).is_ok()
            && (self.right_side)(rewriter, Match { op, values: &values, pieces: &[] }).is_ok()
    }

    /// Whether its right side sees no more than its tests do.
    pub(crate) fn stays_near(&self) -> bool {
        !self.rule.reads_ir
    }
}

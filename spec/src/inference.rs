//! Orders an op's type rules, so that each runs once what it reads is known.
//!
//! A builder starts from the operands, and a parser from the types that are written. Both use this one
//! planner, which is why a rule works in whichever direction it is needed.

use crate::{Arity, Field, Op, Role};

/// How one operand or result gets its type. The numbers are positions in the op's fields.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// Its constraint has only one type.
    OnlyType,
    /// Each of its values has the type of this single value or attribute.
    SameAs(usize),
    /// It has the types of this list, in order.
    SameListAs(usize),
    /// The op's rule at this position gives it.
    Rule(usize),
}

/// The fields whose types are known, and how those that were inferred came to be, in order.
#[derive(Debug)]
pub struct Plan<'a> {
    op: &'a Op,
    known: Vec<bool>,
    pub steps: Vec<(usize, Source)>,
}

/// The member of a `same type` whose type all others have. With none, the members are equal as lists.
pub fn single_member(op: &Op, members: &[usize]) -> Option<usize> {
    members.iter().copied().find(|&member| op.fields[member].arity == Arity::One)
}

impl<'a> Plan<'a> {
    /// Infers all that follows from the attributes and the fields that `is_given` accepts.
    pub fn new(op: &'a Op, is_given: impl Fn(usize, &Field) -> bool) -> Self {
        let known = op.fields.iter().enumerate().map(|(at, field)| !field.is_value() || is_given(at, field));
        let mut plan = Self { op, known: known.collect(), steps: Vec::new() };
        plan.infer();
        plan
    }

    /// The fields whose types nothing determines.
    pub fn unknown(&self) -> impl Iterator<Item = usize> {
        (0..self.known.len()).filter(|&field| !self.known[field])
    }

    /// Takes the type of `field` as given, and infers what follows.
    pub fn give(&mut self, field: usize) {
        self.known[field] = true;
        self.infer();
    }

    fn infer(&mut self) {
        while let Some(step) = self.next_step() {
            self.known[step.0] = true;
            self.steps.push(step);
        }
    }

    fn next_step(&self) -> Option<(usize, Source)> {
        self.unknown().find_map(|field| Some((field, self.source(field)?)))
    }

    fn source(&self, target: usize) -> Option<Source> {
        let (op, field) = (self.op, &self.op.fields[target]);
        // One type says nothing of how many results have it. Operands are counted where they are written.
        let is_counted = field.role == Role::Operand || field.arity == Arity::One;
        if is_counted && field.only_type.is_some() {
            return Some(Source::OnlyType);
        }
        let same = op.same_types.iter().filter(|members| members.contains(&target)).find_map(|members| {
            let mut known = members.iter().copied().filter(|&member| self.known[member]);
            match single_member(op, members) {
                Some(_) if !is_counted => None,
                Some(_) => known.find(|&member| op.fields[member].arity == Arity::One).map(Source::SameAs),
                None => known.next().map(Source::SameListAs),
            }
        });
        let rule = op
            .rules
            .iter()
            .position(|rule| rule.target == target && rule.inputs.iter().all(|&input| self.known[input]));
        same.or(rule.filter(|_| is_counted || field.is_list()).map(Source::Rule))
    }
}

//! What a pattern edits through.

use std::any::Any;
use std::ops::Deref;

use unbraid_ir::builtin::UnrealizedConversionCast;
use unbraid_ir::{
    Build, Builder, Cursor, Definition, Edit, InsertPoint, Ir, Op, OpState, Replacement, Result, Traits,
    TypedOp, Value, Values,
};

use crate::Loans;

static NO_LOANS: Loans<'static> = Loans::new();

/// What a pattern edits through. Its methods are those of [`Build`] and [`Edit`].
///
/// A driver hands it over just before the matched op, with that op's location. Edits take effect at once,
/// and the driver undoes them if the pattern then declines.
#[derive(Debug)]
#[doc(alias = "PatternRewriter", alias = "IRRewriter")]
pub struct Rewriter<'a> {
    builder: Builder<'a>,
    loans: &'a Loans<'a>,
    bridges_types: bool,
}

impl<'a> Rewriter<'a> {
    /// A rewriter at `cursor`.
    #[inline(always)]
    pub fn new(ir: &'a mut Ir, cursor: Cursor) -> Self {
        Self { builder: Builder::with_cursor(ir, cursor), loans: &NO_LOANS, bridges_types: false }
    }

    /// A rewriter just before `op`, with its location.
    #[inline]
    pub fn before(ir: &'a mut Ir, op: Op) -> Self {
        Self { builder: Builder::new(ir, InsertPoint::Before(op)), loans: &NO_LOANS, bridges_types: false }
    }

    /// Makes users keep the type that they saw: a value that replaces one of another type reaches them
    /// through a `builtin.unrealized_conversion_cast`. This lets an ordinary pattern run in a conversion.
    #[inline]
    #[must_use]
    pub fn bridging_types(self) -> Self {
        Self { bridges_types: true, ..self }
    }

    /// Lets patterns [borrow](Self::borrowed) what is in `loans`.
    #[inline(always)]
    #[must_use]
    pub fn with_loans(self, loans: &'a Loans<'a>) -> Self {
        Self { loans, ..self }
    }

    /// The `T` that the driver was [lent](crate::GreedyDriver::lend), such as an analysis. The reference does
    /// not borrow the rewriter. An analysis does not follow the edits that are made after it.
    pub fn borrowed<T: Any>(&self) -> Result<&'a T> {
        self.loans.get()
    }

    #[inline(never)]
    fn replace_through_casts(&mut self, op: Op, mut values: Values) -> Result {
        if values.len() == op.result_count(self) {
            for (index, value) in values.iter_mut().enumerate() {
                *value = self.bridge(op.result_at(self, index), *value);
            }
        }
        self.builder.replace_op(op, values)
    }

    /// `to`, with the type that the users of `from` expect.
    fn bridge(&mut self, from: Value, to: Value) -> Value {
        let ty = from.ty(self);
        if ty == to.ty(self) || !from.is_used(self) {
            return to;
        }
        let point = after_definition(self, to).unwrap_or(self.cursor().point);
        let (operands, results) = ([to], [ty]);
        let cast = OpState::new(UnrealizedConversionCast::op_name()).operands(&operands).results(&results);
        let cast = self.at(point, |rw| rw.create(cast));
        // What is built from now on may use the cast, so it has to come later.
        if self.cursor().point == point {
            self.set_insertion_point(InsertPoint::After(cast));
        }
        cast.result(self)
    }
}

/// The first place where an op can use `value`, unless a terminator or nothing defines it.
fn after_definition(ir: &Ir, value: Value) -> Option<InsertPoint> {
    match value.definition(ir) {
        Definition::Result(op, _) => (!op.has(ir, Traits::TERMINATOR)).then_some(InsertPoint::After(op)),
        Definition::Argument(block, _) => {
            let leader = block.first_op(ir).filter(|op| op.has(ir, Traits::LEADS_BLOCK));
            Some(leader.map_or(InsertPoint::Start(block), InsertPoint::After))
        }
        Definition::Detached => None,
    }
}

impl Edit for Rewriter<'_> {
    #[inline]
    fn parts(&mut self) -> (&mut Ir, Option<&mut Cursor>) {
        self.builder.parts()
    }

    #[inline(always)]
    #[track_caller]
    fn replace_op(&mut self, op: impl Into<Op>, with: impl Replacement) -> Result {
        if self.bridges_types {
            let values = with.into_values(self);
            return self.replace_through_casts(op.into(), values);
        }
        self.builder.replace_op(op, with)
    }

    #[inline]
    #[track_caller]
    fn replace_all_uses_with(&mut self, from: Value, to: Value) {
        let to = if self.bridges_types { self.bridge(from, to) } else { to };
        self.builder.replace_all_uses_with(from, to);
    }
}

impl Build for Rewriter<'_> {}

impl Deref for Rewriter<'_> {
    type Target = Ir;

    #[inline]
    fn deref(&self) -> &Ir {
        &self.builder
    }
}

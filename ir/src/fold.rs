//! Acting on what a fold hook finds. A fold is all or nothing: if one of its constants cannot be built,
//! the op stays as it was.

use crate::{Build, Builder, Edit, Folded, InsertPoint, Ir, Op, Traits, Value, Values};

/// How often a new op may simplify itself, which ends a hook that always says that it did.
const MAX_FOLDS_IN_PLACE: usize = 8;

impl Op {
    /// Folds this op if it can, and returns the value that stands for its first result.
    ///
    /// Write it in place of `.result(b)`. An op that folds away is erased, and its handle is stale.
    ///
    /// ```
    /// use unbraid_ir::{Build, Folded, Result, Value};
    ///
    /// unbraid_ir::dialect! {
    ///     dialect bits;
    ///     #[pure]
    ///     op And(lhs: I1, rhs: I1) -> (result: I1) {
    ///         fold = |ir, op| (op.lhs(ir) == op.rhs(ir)).then(|| Folded::Value(op.lhs(ir)));
    ///     }
    /// }
    ///
    /// /// Makes no op if `x` is `y`.
    /// fn both(b: &mut impl Build, x: Value, y: Value) -> Result<Value> {
    ///     Ok(And::build(b, x, y)?.or_fold(b))
    /// }
    /// ```
    #[doc(alias = "createOrFold")]
    pub fn or_fold(self, builder: &mut impl Build) -> Value {
        *self.or_fold_all(builder).first().expect("an op with no result has no value; use `or_fold_all`")
    }

    /// As [`or_fold`](Self::or_fold), for all of its results.
    pub fn or_fold_all(self, builder: &mut (impl Build + ?Sized)) -> Values {
        let folded = builder.transaction(|builder| match simplify(builder.ir_mut(), self)? {
            Some(values) => builder.replace_op(self, &values).map(|()| Some(values)).map_err(drop),
            None => Ok(None),
        });
        folded.ok().flatten().unwrap_or_else(|| self.results(builder).collect())
    }
}

/// Folds `op` in place while it can, and returns the values to replace it with. After `Err` the caller
/// rolls back.
fn simplify(ir: &mut Ir, op: Op) -> Result<Option<Values>, ()> {
    if op.has(ir, Traits::CONSTANT) {
        return Ok(None);
    }
    for _ in 0..MAX_FOLDS_IN_PLACE {
        if op.has(ir, Traits::COMMUTATIVE) {
            move_constant_right(ir, op);
        }
        match op.fold(ir) {
            Some(Folded::InPlace) => {}
            Some(folded) => return folded_values(ir, op, &folded).map(Some).ok_or(()),
            None => break,
        }
    }
    Ok(None)
}

/// The value for each result of `op`. Constants are built just before it, by its dialect.
pub fn folded_values(ir: &mut Ir, op: Op, folded: &Folded) -> Option<Values> {
    let results = if let Folded::Results(results) = folded { results } else { std::slice::from_ref(folded) };
    let mut values = Values::new();
    for (index, result) in results.iter().enumerate() {
        values.push(match *result {
            Folded::Value(value) => value,
            Folded::Constant(value) => {
                let (dialect, ty) = (op.name(ir).dialect()?, op.result_types(ir).nth(index)?);
                dialect.materialize_constant(&mut Builder::new(ir, InsertPoint::Before(op)), value, ty)?
            }
            _ => return None,
        });
    }
    Some(values)
}

/// Swaps the two operands of `op` if only the first is a constant, and says whether it did.
#[inline]
pub fn move_constant_right(ir: &mut Ir, op: Op) -> bool {
    if op.operand_count(ir) != 2 {
        return false;
    }
    let lhs = op.operand(ir, 0);
    if lhs.constant(ir).is_none() {
        return false;
    }
    let rhs = op.operand(ir, 1);
    let swap = rhs.constant(ir).is_none();
    if swap {
        ir.set_operand(op, 0, rhs);
        ir.set_operand(op, 1, lhs);
    }
    swap
}

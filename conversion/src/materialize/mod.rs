//! The end of a run: every detached value that is still used gets a definition, and the rest are erased.
//!
//! Placeholders are first cancelled against the pieces that their value came to have. What survives
//! becomes a cast, so that the IR is whole again, and only then do the converter's hooks run.

mod cancel;
mod place;

use std::ops::Deref;

use unbraid_ir::{Block, Builder, Edit, InsertPoint, Ir, Op, Result, Type, Value, Values};
use unbraid_typeconv::TypeConverter;

use crate::mapping::{ConverterId, ValueMapping};
use crate::rewriter::Active;
use crate::setup::Setup;
use crate::{Materialization, MaterializationKind, MissingMaterialization, OpSummary, Report};

/// A cast that stands where a materialization is needed.
#[derive(Clone, Copy)]
struct Cast {
    op: Op,
    kind: MaterializationKind,
    /// The type of the value before conversion.
    original: Type,
    converter: ConverterId,
    /// An op of the program that needs it, itself or through other casts.
    user: Op,
}

/// Makes the IR of a run whole again.
pub(crate) struct Materializer<'a> {
    pub(crate) ir: &'a mut Ir,
    pub(crate) setup: &'a Setup,
    pub(crate) mapping: &'a mut ValueMapping,
    pub(crate) policy: Materialization,
    /// A block of the IR that was converted, for values that belong nowhere else.
    pub(crate) home: Option<Block>,
}

impl Deref for Materializer<'_> {
    type Target = Ir;

    fn deref(&self) -> &Ir {
        self.ir
    }
}

impl Materializer<'_> {
    pub(crate) fn run(&mut self, root: Op) -> Result<(), Report> {
        let survivors = self.cancel_requests();
        let casts = self.place_casts(root, &survivors)?;
        let mut report: Option<Report> = None;
        if self.policy != Materialization::Casts {
            for cast in casts {
                if let Err(missing) = self.run_hooks(cast) {
                    report.get_or_insert_default().add_missing_materialization(*missing);
                }
            }
        }
        report.map_or(Ok(()), Err)
    }

    fn run_hooks(&mut self, cast: Cast) -> Result<(), Box<MissingMaterialization>> {
        let converter = Active::new(self.setup, cast.converter).converter;
        let inputs: Values = cast.op.operands(self).collect();
        let types: Vec<Type> = cast.op.result_types(self).collect();
        let before = cast.op.prev(self);
        let mut builder = Builder::new(self.ir, InsertPoint::Before(cast.op));
        let outcome = builder.transaction(|b| {
            let values = ask(converter, b, cast, &inputs, &types).map_err(Some)?.ok_or(None)?;
            let last = cast.op.prev(b);
            b.replace_op(cast.op, values).map_err(Some)?;
            Ok(last)
        });
        match outcome {
            Ok(last) => self.erase_dead_between(before, last),
            Err(None) if self.policy == Materialization::HooksOrCasts => {}
            Err(error) => {
                let (from, user) =
                    (inputs.iter().map(|input| input.ty(self)).collect(), OpSummary::new(self, cast.user));
                return Err(Box::new(MissingMaterialization {
                    kind: cast.kind,
                    from,
                    to: types,
                    user,
                    error,
                }));
            }
        }
        Ok(())
    }

    /// Erases what a hook built for pieces that nothing uses.
    fn erase_dead_between(&mut self, before: Option<Op>, mut last: Option<Op>) {
        while let Some(op) = last.filter(|_| last != before) {
            last = op.prev(self);
            if op.is_trivially_dead(self) {
                self.ir.erase_op(op);
            }
        }
    }
}

fn ask(
    converter: &TypeConverter,
    b: &mut Builder<'_>,
    cast: Cast,
    inputs: &[Value],
    types: &[Type],
) -> Result<Option<Values>> {
    if cast.kind == MaterializationKind::Source {
        return Ok(converter
            .materialize_source(b, cast.original, inputs)?
            .map(|value| Values::from_slice(&[value])));
    }
    let pieces = converter.materialize_target(b, types, inputs, cast.original)?;
    if pieces.is_some() || matches!(inputs, [one] if one.ty(b) == cast.original) {
        return Ok(pieces);
    }
    // Pieces of one kind can reach those of another by way of the original type.
    let whole = converter.materialize_source(b, cast.original, inputs)?;
    whole.map_or(Ok(None), |whole| converter.materialize_target(b, types, &[whole], cast.original))
}

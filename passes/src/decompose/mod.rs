//! Splitting aggregates into their leaves: `--decompose-tuples` and `--decompose-structs`.
//!
//! Functions, calls, branches, selects and region ops are converted through their interfaces, so those of any
//! dialect are. An op that is not known keeps its types, and gets materializations. Nothing is folded.

mod structs;
#[cfg(feature = "tensor")]
pub(crate) mod tensors;
pub(crate) mod tuples;
#[cfg(feature = "vector")]
pub(crate) mod vectors;

use unbraid_conversion::{Conversion, Folding, Legality};
use unbraid_ir::builtin::UnrealizedConversionCast;
use unbraid_ir::{Build, Builder, Context, Diagnostic, Ir, Op, OpState, Result, Type, TypedOp, Value};
use unbraid_pipeline::{Pass, PassState};
use unbraid_typeconv::OneToNTypeConverter;

pub use self::structs::DECOMPOSE_STRUCTS;
pub use self::tuples::DECOMPOSE_TUPLES;

/// A conversion that splits the aggregates of one converter.
struct Decompose(Conversion);

impl Decompose {
    /// All but the patterns for the ops that make and read the aggregates.
    fn new(types: OneToNTypeConverter, max_pieces: Option<usize>) -> Self {
        let mut pass = Self::without_target(types, max_pieces);
        pass.0.unknown_ops(Legality::Legal);
        pass
    }

    /// As [`new`](Self::new), with no verdict on the ops that are not structural.
    fn without_target(mut types: OneToNTypeConverter, max_pieces: Option<usize>) -> Self {
        // No op turns a function into one of another signature, so only a cast can join the two.
        types.add_source_materialization(|b, ty, pieces| Ok(cast_function(b, pieces, &[ty])));
        types.add_target_materialization(|b, types, inputs, original| {
            let is_function = original.as_function(b).is_some();
            Ok(is_function.then(|| cast_function(b, inputs, types)).flatten().map(|value| [value]))
        });
        if let Some(limit) = max_pieces {
            types.set_piece_limit(limit);
        }
        let mut conversion = Conversion::new(types);
        conversion.folding(Folding::Never);
        conversion.structural().by_function(true);
        Self(conversion)
    }
}

impl Pass for Decompose {
    fn run(&self, ir: &mut Ir, op: Op, state: &mut PassState<'_>) -> Result {
        state
            .convert(ir, &self.0, |driver, ir| driver.apply_partial(ir, op))
            .map(drop)
            .map_err(with_limit_hint)
    }

    fn legalization_graph(&self, cx: &Context) -> Option<String> {
        Some(self.0.coverage(cx).dot().to_owned())
    }
}

fn with_limit_hint(error: Diagnostic) -> Diagnostic {
    let is_about_pieces =
        |it: &Diagnostic| ["pieces", "limit"].iter().all(|word| it.message().contains(word));
    if is_about_pieces(&error) || error.notes().iter().any(is_about_pieces) {
        error.with_note("`--max-pieces` sets this limit")
    } else {
        error
    }
}

fn cast_function(b: &mut Builder<'_>, inputs: &[Value], types: &[Type]) -> Option<Value> {
    let is_function = matches!(types, [ty] if ty.as_function(b).is_some());
    let cast = OpState::new(UnrealizedConversionCast::op_name()).operands(inputs).results(types);
    is_function.then(|| b.create(cast).result(b))
}

//! `--decompose-tuples`.

use unbraid_dialects::tuple;
use unbraid_pipeline::{PassInfo, PassSetup};
use unbraid_typeconv::OneToNTypeConverter;

use super::Decompose;

/// `--decompose-tuples`: splits every `tuple<...>` into its leaves, through functions, calls, branches,
/// region ops and `arith.select`.
///
/// `tuple.make` and `tuple.get` vanish, except as materializations around ops that are not known.
pub const DECOMPOSE_TUPLES: PassInfo =
    PassInfo::new("decompose-tuples", "Split tuples into their leaves", |setup| Ok(Box::new(create(setup))));

fn create(setup: &PassSetup<'_>) -> Decompose {
    let types = OneToNTypeConverter::new().aggregate_matching(
        |cx, ty| ty.as_tuple(cx).map(Vec::from),
        |b, _, fields| Ok(tuple::Make::build(b, fields)?.result(b)),
        |b, value, index| Ok(tuple::Get::build(b, value, index as u32)?.result(b)),
    );
    let mut pass = Decompose::new(types, setup);
    pass.0.illegal_dialect::<tuple::Dialect>();
    pass.0.pattern("split-make", |rw, op: tuple::Make, operands| {
        rw.replace_op_with_multiple(op, [operands.elements.flatten()])
    });
    pass.0.pattern("split-get", |rw, op: tuple::Get, operands| {
        let field = operands.tuple.field(op.index(rw))?;
        rw.replace_op_with_multiple(op, [field])
    });
    pass
}

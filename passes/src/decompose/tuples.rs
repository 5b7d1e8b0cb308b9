//! `--decompose-tuples`.

use unbraid_conversion::Conversion;
use unbraid_dialects::tuple;
use unbraid_pipeline::PassInfo;
use unbraid_typeconv::OneToNTypeConverter;

use super::Decompose;

/// `--decompose-tuples`: splits every `tuple<...>` into its leaves, through functions, calls, branches,
/// region ops and `arith.select`.
///
/// `tuple.make` and `tuple.get` vanish, except as materializations around ops that are not known.
pub const DECOMPOSE_TUPLES: PassInfo =
    PassInfo::new("decompose-tuples", "Split tuples into their leaves", |setup| {
        Ok(Box::new(Decompose(conversion(setup.switches().max_pieces))))
    });

pub(crate) fn conversion(max_pieces: Option<usize>) -> Conversion {
    let Decompose(mut conversion) = Decompose::new(add_rule(OneToNTypeConverter::new()), max_pieces);
    conversion.illegal_dialect::<tuple::Dialect>();
    add_patterns(&mut conversion);
    conversion
}

pub(crate) fn add_rule(types: OneToNTypeConverter) -> OneToNTypeConverter {
    types.aggregate_matching(
        |cx, ty| ty.as_tuple(cx).map(Vec::from),
        |b, _, fields| Ok(tuple::Make::build(b, fields)?.result(b)),
        |b, value, index| Ok(tuple::Get::build(b, value, index as u32)?.result(b)),
    )
}

pub(crate) fn add_patterns(conversion: &mut Conversion) {
    conversion.pattern("split-make", |rw, op: tuple::Make, operands| {
        rw.replace_op_with_multiple(op, [operands.elements.flatten()])
    });
    conversion.pattern("split-get", |rw, op: tuple::Get, operands| {
        let field = operands.tuple.field(op.index(rw))?;
        rw.replace_op_with_multiple(op, [field])
    });
}

//! The `toy` dialect, and its lowering. A struct is split into its integers, however deep they are.

use unbraid::conversion::Conversion;
use unbraid::dialect;
use unbraid::ir::{Context, Edit, Type};
use unbraid::passes::{populate_scf_to_cf_patterns, to_llvm};
use unbraid::patterns::PatternSet;

dialect! {
    /// Structs. All else that the language needs is in `func`, `scf` and `arith`.
    dialect toy;

    /// `!toy.struct<i64, i64>`.
    type Struct { fields: [Type] } = "`<` $fields `>`";

    /// Puts a struct together.
    #[pure]
    op Make(fields: [Any]) -> (result: Struct) {
        format "`(` $fields `)` attr-dict `:` functional-type($fields, $result)";
    }

    /// Reads one field.
    #[pure]
    op Get(whole: Struct, #[attr] index: u32) -> (field: Any) {
        infer type(field) = |cx, whole, index| whole.fields(cx).get(index as usize).copied();
        format "$whole `[` $index `]` attr-dict `:` type($whole)";
    }
}

fn fields(cx: &Context, ty: Type) -> &[Type] {
    ty.cast::<Struct>(cx).map_or(&[], |record| record.fields(cx))
}

/// One conversion from `toy`, `scf`, `func` and `arith` to the LLVM dialect.
pub(crate) fn lowering() -> Conversion {
    let mut types = to_llvm::type_converter();
    types.add_conversion_for(|cx, record: Struct| cx.convert_types(record.fields(cx)));

    let mut conversion = to_llvm::conversion(types);
    conversion.pattern("make", |rw, op: Make, operands| rw.replace_op(op, operands.fields.flatten()));
    conversion.pattern("get", |rw, op: Get, operands| {
        let layout = rw.converter().convert_types(rw, fields(rw, operands.whole.original_type()))?;
        let field = layout.range(op.index(rw) as usize);
        rw.replace_op(op, &operands.whole[field])
    });

    let mut control_flow = PatternSet::new();
    populate_scf_to_cf_patterns(&mut control_flow);
    conversion.add_rewrite_patterns(control_flow);
    to_llvm::populate_patterns(&mut conversion);
    conversion
}

//! The `toy` dialect, and its lowering.
//!
//! A struct is split into its integers, however deep they are. An enum is its tag, and as many words as its
//! largest payload has integers.

use unbraid::conversion::{Adaptor, ConversionPatternRewriter};
use unbraid::dialect;
use unbraid::dialects::{arith, llvm};
use unbraid::ir::{Context, Edit, Result, Type, Value};
use unbraid::passes::to_llvm::Lowering;

dialect! {
    /// Structs and enums. All else that the language needs is in `func`, `scf` and `arith`.
    dialect toy;

    /// `!toy.struct<i64, i64>`.
    type Struct { fields: [Type] } = "`<` $fields `>`";

    /// One of several structs: `!toy.enum<!toy.struct<i64>, !toy.struct<i1, i64>>`.
    type Enum { variants: [Type] } = "`<` $variants `>`";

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

    /// Makes the variant at `index`.
    #[pure]
    op Wrap(payload: Struct, #[attr] index: u32) -> (result: Enum) {
        format "$index `,` $payload attr-dict `:` functional-type($payload, $result)";
    }

    /// Which variant it is.
    #[pure]
    op Tag(whole: Enum) -> (result: Index) {
        format "$whole attr-dict `:` type($whole)";
    }

    /// The payload, which means nothing unless the variant is that at `index`.
    #[pure]
    op Unwrap(whole: Enum, #[attr] index: u32) -> (payload: Any) {
        infer type(payload) = |cx, whole, index| whole.variants(cx).get(index as usize).copied();
        format "$whole `[` $index `]` attr-dict `:` type($whole)";
    }
}

type Rewriter<'a> = ConversionPatternRewriter<'a>;

/// From `toy`, and every shipped dialect, to the LLVM dialect.
pub(crate) fn lowering() -> Lowering {
    Lowering::new()
        .types(|types| {
            types.add_conversion_for(|cx, record: Struct| cx.convert_types(record.fields(cx)));
            types.add_conversion_for(|cx, choice: Enum| {
                let variants = cx.convert_types(choice.variants(cx))?;
                let words =
                    (0..variants.original_types().len()).map(|index| variants.pieces(index).len()).max();
                Ok(vec![Type::I64; 1 + words.unwrap_or(0)])
            });
        })
        .patterns(|conversion| {
            conversion.pattern("make", |rw, op: Make, operands| rw.replace_op(op, operands.fields.flatten()));
            conversion.pattern("get", get);
            conversion.pattern("wrap", wrap);
            conversion.pattern("tag", |rw, op: Tag, operands| rw.replace_op(op, operands.whole[0]));
            conversion.pattern("unwrap", unwrap);
        })
}

fn fields(cx: &Context, ty: Type) -> &[Type] {
    ty.cast::<Struct>(cx).map_or(&[], |record| record.fields(cx))
}

fn get(rw: &mut Rewriter<'_>, op: Get, operands: Adaptor<'_, Get>) -> Result {
    let layout = rw.converter().convert_types(rw, fields(rw, operands.whole.original_type()))?;
    let field = layout.range(op.index(rw) as usize);
    rw.replace_op(op, &operands.whole[field])
}

/// A `bool` or an `int` as the other, or as it is.
fn resize(rw: &mut Rewriter<'_>, value: Value, ty: Type) -> Result<Value> {
    Ok(match (value.ty(rw), ty) {
        (Type::I1, Type::I64) => arith::ExtUI::build(rw, ty, value)?.result(rw),
        (Type::I64, Type::I1) => arith::TruncI::build(rw, ty, value)?.result(rw),
        _ => value,
    })
}

fn wrap(rw: &mut Rewriter<'_>, op: Wrap, operands: Adaptor<'_, Wrap>) -> Result {
    let (tag, count) = (i64::from(op.index(rw)), rw.convert_type(op.result(rw).ty(rw))?.len());
    let mut words = vec![arith::Constant::of(rw, tag)?.result(rw)];
    for &piece in operands.payload.values() {
        words.push(resize(rw, piece, Type::I64)?);
    }
    words.resize(count, llvm::Poison::build(rw, Type::I64)?.result(rw));
    rw.replace_op(op, &words[..])
}

fn unwrap(rw: &mut Rewriter<'_>, op: Unwrap, operands: Adaptor<'_, Unwrap>) -> Result {
    let words = operands.whole[1..].iter().zip(rw.convert_type(op.payload(rw).ty(rw))?);
    let pieces = words.map(|(&word, &ty)| resize(rw, word, ty)).collect::<Result<Vec<_>>>()?;
    rw.replace_op(op, &pieces[..])
}

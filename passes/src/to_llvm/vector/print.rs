//! Prints of scalars, as calls to the functions that MLIR's runtime library and `unbraid-run` have.

use unbraid_conversion::Operands;
use unbraid_dialects::llvm;
use unbraid_dialects::vector::{Print, Punctuation};
use unbraid_ir::{Edit, FloatKind, Op, Result, Signedness, Type, TypeKind, TypedOp, Value, value};

use crate::to_llvm::emit::string_constant;
use crate::to_llvm::{Rewriter, call_external};

pub(super) fn print(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>) -> Result {
    for source in operands.iter() {
        let (function, argument) = printer(rw, source.original_type(), source.one()?)?;
        call_external(rw, function, &[argument], None)?;
    }
    let text =
        op.property(rw, "stringLiteral").and_then(|text| text.as_bytes(rw)).map(|text| [text, &[0]].concat());
    let mark = match Print::from_op_unchecked(op).punctuation(rw) {
        Punctuation::None => None,
        Punctuation::Newline => Some("printNewline"),
        Punctuation::Comma => Some("printComma"),
        Punctuation::Open => Some("printOpen"),
        Punctuation::Close => Some("printClose"),
    };
    if let Some(text) = text {
        let address = string_constant(rw, "vector_print_str", &text)?;
        call_external(rw, "printString", &[address], None)?;
    } else if let Some(function) = mark {
        call_external(rw, function, &[], None)?;
    }
    rw.erase_op(op);
    Ok(())
}

/// The function that prints a `ty`, and what it is given.
fn printer(rw: &mut Rewriter<'_>, ty: Type, value: Value) -> Result<(&'static str, Value)> {
    let width = value.ty(rw).integer_width(rw).filter(|&width| width <= 64);
    let (function, is_signed) = match (ty.kind(rw), width) {
        (TypeKind::Float(FloatKind::F32), _) => return Ok(("printF32", value)),
        (TypeKind::Float(FloatKind::F64), _) => return Ok(("printF64", value)),
        (TypeKind::Float(FloatKind::F16), _) => {
            return Ok(("printF16", value!(rw, llvm::Bitcast(Type::I16, value))?));
        }
        (TypeKind::Float(FloatKind::BF16), _) => {
            return Ok(("printBF16", value!(rw, llvm::Bitcast(Type::I16, value))?));
        }
        (TypeKind::Index | TypeKind::Integer { signedness: Signedness::Unsigned, .. }, Some(_)) => {
            ("printU64", false)
        }
        (TypeKind::Integer { .. }, Some(width)) => ("printI64", width > 1),
        _ => return Err(format!("no function prints a `{}`", ty.display(rw)).into()),
    };
    let wide = match width {
        Some(64) => value,
        _ if is_signed => value!(rw, llvm::SExt(Type::I64, value))?,
        _ => value!(rw, llvm::ZExt(Type::I64, value))?,
    };
    Ok((function, wide))
}

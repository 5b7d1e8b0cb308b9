//! What each builtin type becomes.

use unbraid_dialects::{llvm, memref};
use unbraid_ir::{Attr, Context, DataLayout, Diagnostic, FloatKind, Ir, Op, Result, Type, TypeKind};
use unbraid_typeconv::{TypeContext, TypeConverter, TypeRule};

use super::packing::Packing;
use super::{Rewriter, casts};

/// The converter from builtin types to those of the LLVM dialect, which stay as they are.
///
/// | Type | Becomes |
/// |---|---|
/// | `index` | `i64` |
/// | `si8`, `ui8`, a float of 8 bits or fewer | The signless integer of that width |
/// | `complex<f32>` | `!llvm.struct<(f32, f32)>` |
/// | `vector<2x4xf32>` | `!llvm.array<2 x vector<4xf32>>` |
/// | An LLVM struct or array | The same, of converted members |
/// | A function type | `!llvm.ptr` |
/// | A ranked memref | The allocated pointer, the aligned pointer, the offset, each size, each stride |
/// | An unranked memref | The rank, and a pointer to a struct of the above |
///
/// It rejects all others. A rule that you add should give types of the LLVM dialect: convert the types
/// inside yours through the context that the rule is handed. A memory space has to be an integer, unless
/// an [attribute rule](TypeConverter::add_type_attribute_conversion) makes it one.
#[doc(alias = "LLVMTypeConverter")]
pub fn type_converter() -> TypeConverter {
    type_converter_for(&DataLayout::default())
}

/// As [`type_converter`], where `index` is as wide as `layout` says.
pub fn type_converter_for(layout: &DataLayout) -> TypeConverter {
    let mut types = TypeConverter::new();
    add_rules(&mut types, layout.index_width());
    types
}

pub(super) fn add_rules(types: &mut TypeConverter, index_width: u32) {
    types.add_conversion(move |cx, ty| convert(cx, ty, Type::integer(cx, index_width)));
    types.add_source_materialization(casts::to_memref).add_target_materialization(casts::from_memref);
}

/// What `index` becomes, and so the type of every size, stride and offset.
#[inline]
pub(super) fn index_type(rw: &Rewriter<'_>) -> Type {
    rw.convert_to_one(Type::INDEX).unwrap_or(Type::I64)
}

fn convert(cx: &TypeContext<'_>, ty: Type, index: Type) -> Result<TypeRule> {
    Ok(match ty.kind(cx) {
        TypeKind::Index => index.into(),
        TypeKind::Integer { width, .. } => Type::integer(cx, width).into(),
        TypeKind::Float(format) if is_native(format) => ty.into(),
        TypeKind::Float(format) if format.width() <= 8 => Type::integer(cx, format.width()).into(),
        TypeKind::Complex(part) => {
            Type::from(llvm::Struct::literal(cx, &[cx.convert_to_one(part)?; 2])).into()
        }
        TypeKind::Function { .. } => pointer(cx).into(),
        TypeKind::Vector { shape, scalable, element } => {
            let (element, rows) = (cx.convert_to_one(element)?, shape.len().saturating_sub(1));
            if scalable[..rows].contains(&true) {
                return Err(rejection(cx, ty, "only its last dimension may be scalable"));
            }
            let (length, is_scalable) = (*shape.last().unwrap_or(&1), scalable.last() == Some(&true));
            let row = Type::new(cx, TypeKind::Vector { shape: &[length], scalable: &[is_scalable], element });
            nested_array(cx, &shape[..rows], row).into()
        }
        TypeKind::MemRef { shape, element, .. } => {
            cx.convert_type(element)?;
            let data =
                llvm::Ptr::new(cx, address_space(cx, ty, |space| cx.convert_type_attribute(ty, space))?);
            let index = cx.convert_to_one(Type::INDEX)?;
            match shape {
                None => [index, pointer(cx)].into(),
                Some(_) if memref::strides_and_offset(cx, ty).is_none() => {
                    return Err(rejection(cx, ty, "its layout is not strided"));
                }
                Some(shape) => [&[data.into(); 2], &*vec![index; 1 + 2 * shape.len()]].concat().into(),
            }
        }
        TypeKind::Dialect { .. } if ty.is::<llvm::Void>(cx) || ty.is::<llvm::Func>(cx) => {
            return Err(rejection(cx, ty, "no value can have it"));
        }
        TypeKind::Dialect { name, .. } if name.dialect().as_str() == "llvm" => {
            convert_members(cx, ty)?.into()
        }
        TypeKind::Opaque(other) if other.dialect() == "llvm" => ty.into(),
        _ => return Err(rejection(cx, ty, "there is no rule for it")),
    })
}

/// A type of the LLVM dialect, with the members of a struct or an array converted. A member of several pieces
/// is packed. A struct whose fields change cannot keep its name, which stands for the old ones.
fn convert_members(cx: &TypeContext<'_>, ty: Type) -> Result<Type> {
    let member = |&ty: &Type| Ok(Packing::new(cx, ty, cx.convert_type(ty)?).ty);
    if let Some(array) = ty.cast::<llvm::Array>(cx) {
        return member(&array.element(cx))
            .map(|element| llvm::Array::new(cx, array.length(cx), element).into());
    }
    let Some(record) = ty.cast::<llvm::Struct>(cx) else { return Ok(ty) };
    let old = record.fields(cx).unwrap_or_default();
    let fields: Vec<Type> = old.iter().map(member).collect::<Result<_>>()?;
    if fields == old {
        return Ok(ty);
    }
    let name = record.name(cx).and_then(|name| name.as_bytes(cx));
    let name = name.map(|name| Attr::string(cx, [b"_Converted.", name].concat()));
    Ok(llvm::Struct::new(cx, name, Some(&fields), record.packed(cx), false).into())
}

fn rejection(cx: &Context, ty: Type, reason: &str) -> Diagnostic {
    format!("`{}` has no LLVM type: {reason}", ty.display(cx)).into()
}

/// The address space of the elements of a memref. `rules` may turn its memory space into an integer.
pub(super) fn address_space(
    cx: &Context,
    ty: Type,
    rules: impl FnOnce(Attr) -> Result<Option<Attr>>,
) -> Result<u32> {
    let TypeKind::MemRef { memory_space: Some(space), .. } = ty.kind(cx) else { return Ok(0) };
    let number = rules(space)?.unwrap_or(space).as_i64(cx).and_then(|number| u32::try_from(number).ok());
    number.ok_or_else(|| rejection(cx, ty, "its memory space is not a number"))
}

/// `!llvm.ptr`.
pub(super) fn pointer(cx: &Context) -> Type {
    llvm::Ptr::new(cx, 0).into()
}

/// An array for each dimension of `shape`, around `element`.
pub(super) fn nested_array(cx: &Context, shape: &[i64], element: Type) -> Type {
    shape.iter().rev().fold(element, |inner, &length| llvm::Array::new(cx, length as u64, inner).into())
}

pub(super) fn is_memref(cx: &Context, ty: Type) -> bool {
    matches!(ty.kind(cx), TypeKind::MemRef { .. })
}

pub(super) fn is_unranked(cx: &Context, ty: Type) -> bool {
    matches!(ty.kind(cx), TypeKind::MemRef { shape: None, .. })
}

fn is_native(format: FloatKind) -> bool {
    use FloatKind::{BF16, F16, F32, F64, F80, F128};
    matches!(format, BF16 | F16 | F32 | F64 | F80 | F128)
}

/// Checks that `op` computes with no float that LLVM can only hold as an integer.
pub(super) fn check_floats(ir: &Ir, op: Op) -> Result {
    for ty in op.operand_types(ir).chain(op.result_types(ir)) {
        let (TypeKind::Vector { element, .. } | TypeKind::Complex(element)) = ty.kind(ir) else {
            check_float(ir, ty)?;
            continue;
        };
        check_float(ir, element)?;
    }
    Ok(())
}

fn check_float(cx: &Context, ty: Type) -> Result {
    match ty.as_float(cx) {
        Some(format) if !is_native(format) => {
            Err(format!("LLVM cannot compute with `{}`", format.spelling()).into())
        }
        _ => Ok(()),
    }
}

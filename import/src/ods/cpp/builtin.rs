//! The classes of MLIR's builtin types and attributes.

use unbraid_ir::FloatKind;
use unbraid_spec::{Class, Expr, Form, Function as F, Start};

/// `path` without the namespaces that need no `using`.
pub(in crate::ods) fn unqualified(path: &str) -> &str {
    let path = path.trim().trim_start_matches("::");
    ["mlir::", "llvm::", "std::"].into_iter().find_map(|prefix| path.strip_prefix(prefix)).unwrap_or(path)
}

/// The one type of a class such as `Float32Type`.
pub(super) fn only_type(class: &str) -> Option<Expr> {
    let text = match class.strip_suffix("Type")? {
        "Index" => "index".to_owned(),
        "None" => "none".to_owned(),
        "BFloat16" | "BF16" => "bf16".to_owned(),
        "FloatTF32" | "TF32" => "tf32".to_owned(),
        name => {
            let text = format!("f{}", name.strip_prefix("Float").or(name.strip_prefix('F'))?);
            FloatKind::from_spelling(&text).map(|_| text)?
        }
    };
    Some(Expr::ty(&text))
}

/// The type that `class::get(arguments)` makes, for the classes of MLIR's dialects that dumps use and do not define.
pub(super) fn upstream_type(class: &str, arguments: &[Expr]) -> Option<Expr> {
    Some(Expr::ty(match (unqualified(class), arguments) {
        ("LLVM::LLVMPointerType", []) => "!llvm.ptr",
        ("LLVM::LLVMPointerType", [Expr::Integer(space)]) => {
            return Some(Expr::ty(&format!("!llvm.ptr<{space}>")));
        }
        ("gpu::AsyncTokenType", []) => "!gpu.async.token",
        ("gpu::SparseDnTensorHandleType", []) => "!gpu.sparse.dntensor_handle",
        ("gpu::SparseSpGEMMOpHandleType", []) => "!gpu.sparse.spgemmop_handle",
        ("gpu::SparseSpMatHandleType", []) => "!gpu.sparse.spmat_handle",
        _ => return None,
    }))
}

/// The element type of a class such as `DenseI32ArrayAttr`.
pub(super) fn dense_element(class: &str) -> Option<Expr> {
    match class.strip_prefix("Dense")?.strip_suffix("ArrayAttr")? {
        "Bool" => Some(Expr::ty("i1")),
        name @ ("I8" | "I16" | "I32" | "I64" | "F32" | "F64") => Some(Expr::ty(&name.to_lowercase())),
        _ => None,
    }
}

/// The test that the subject is of `class`.
pub(crate) fn test(class: &str) -> Option<Expr> {
    let (is, has) = (|class| Expr::It.is(class), |function| Expr::It.then(function));
    let element = || has(F::TypeOf).then(F::Element);
    let scalable = || Expr::call(F::Contains, [has(F::ScalableDimensions), Expr::Bool(true)]);
    let both = |class, more| Expr::all([is(class), more]);
    Some(match class {
        "Type" => is(Class::Type),
        "IntegerType" => is(Class::IntegerType),
        "FloatType" => is(Class::FloatType),
        "ComplexType" => is(Class::Complex),
        "TupleType" => is(Class::Tuple),
        "FunctionType" => is(Class::Function),
        "ShapedType" => is(Class::Shaped),
        "VectorType" => is(Class::Vector),
        "FixedVectorType" => both(Class::Vector, scalable().then(F::Not)),
        "ScalableVectorType" => both(Class::Vector, scalable()),
        "TensorType" => is(Class::Tensor),
        "RankedTensorType" => both(Class::Tensor, has(F::HasRank)),
        "UnrankedTensorType" => both(Class::Tensor, has(F::HasRank).then(F::Not)),
        "BaseMemRefType" => is(Class::MemRef),
        "MemRefType" => both(Class::MemRef, has(F::HasRank)),
        "UnrankedMemRefType" => both(Class::MemRef, has(F::HasRank).then(F::Not)),
        "Attribute" | "DistinctAttr" | "StridedLayoutAttr" => Expr::Bool(true),
        "UnitAttr" => is(Class::Unit),
        "BoolAttr" => both(Class::Integer, has(F::TypeOf).equals(Expr::ty("i1"))),
        "IntegerAttr" => is(Class::Integer),
        "FloatAttr" => is(Class::Float),
        "StringAttr" => is(Class::String),
        "TypeAttr" => is(Class::TypeAttr),
        "TypedAttr" => is(Class::Typed),
        "ArrayAttr" => is(Class::Array),
        "DictionaryAttr" => is(Class::Dictionary),
        "SymbolRefAttr" => is(Class::SymbolRef),
        "FlatSymbolRefAttr" => is(Class::FlatSymbolRef),
        "DenseArrayAttr" => is(Class::DenseArray),
        "ElementsAttr" => is(Class::Elements),
        "DenseElementsAttr" | "DenseIntOrFPElementsAttr" => is(Class::DenseElements),
        "DenseIntElementsAttr" => both(
            Class::DenseElements,
            Expr::any([element().is(Class::IntegerType), element().equals(Expr::ty("index"))]),
        ),
        "DenseFPElementsAttr" => both(Class::DenseElements, element().is(Class::FloatType)),
        "AffineMapAttr" | "AffineMap" => is(Class::AffineMap),
        "IntegerSetAttr" | "IntegerSet" => is(Class::IntegerSet),
        "LocationAttr" | "Location" | "FusedLoc" => is(Class::Location),
        _ => match dense_element(class) {
            Some(element) => both(Class::DenseArray, has(F::Element).equals(element)),
            None => Expr::It.equals(only_type(class)?),
        },
    })
}

/// How a format writes a value of `class`, which is builtin.
pub(in crate::ods) fn form(class: &str) -> Form {
    Form::Full(match class {
        "BoolAttr" => Start::Bool,
        "IntegerAttr" | "FloatAttr" => Start::Number,
        "StringAttr" => Start::Token("\""),
        "ArrayAttr" => Start::Token("["),
        "DictionaryAttr" => Start::Token("{"),
        "SymbolRefAttr" | "FlatSymbolRefAttr" => Start::Token("@"),
        "TypeAttr" => Start::Type,
        _ if class.ends_with("Type") => Start::Type,
        _ => return dense_element(class).map_or(Form::ANY, Form::Dense),
    })
}

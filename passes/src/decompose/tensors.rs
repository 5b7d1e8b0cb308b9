//! `--scalarize-tensors`.
//!
//! An op that no pattern takes keeps its tensors. It gets them from `tensor.from_elements`, and its results are
//! read with `tensor.extract`.

use std::sync::Arc;

use smallvec::SmallVec;
use unbraid_conversion::{Conversion, ConversionPatternRewriter, Legality, Operands, Pieces};
use unbraid_dialects::tensor::{self, Origin, Rearrangement};
use unbraid_dialects::{arith, complex, ub};
use unbraid_ir::mixed::Mixed;
use unbraid_ir::{
    Attr, Build, Context, Edit, Mapping, Op, OpState, Result, Traits, Type, TypeKind, Value, Values,
};
use unbraid_patterns::Root;
use unbraid_pipeline::{PassInfo, PassOption, PassSetup};
use unbraid_typeconv::OneToNTypeConverter;

use super::Decompose;

type Rewriter<'a> = ConversionPatternRewriter<'a>;

/// `--scalarize-tensors`: splits each static tensor of at most `max-elements` elements into those, in row-major
/// order.
pub const SCALARIZE_TENSORS: PassInfo =
    PassInfo::new("scalarize-tensors", "Split small static tensors into their elements", |setup| {
        Ok(Box::new(create(setup)?))
    })
    .with_options(&[PassOption::new(
        "max-elements",
        "16",
        "The most elements of a tensor that is split",
    )]);

fn create(setup: &PassSetup<'_>) -> Result<Decompose> {
    let max_elements = u16::try_from(setup.option::<u64>("max-elements")?);
    let max_elements = max_elements.map_err(|_| format!("`max-elements` can be at most {}", u16::MAX))?;
    let types = scalarize_tensor_types(OneToNTypeConverter::new(), max_elements);
    let mut pass = Decompose::without_target(types, setup.switches().max_pieces);
    populate_scalarize_tensors_patterns(&mut pass.0);
    // Its threads share each output whole.
    pass.0.legal_op::<unbraid_dialects::scf::Forall>();
    // With no verdict, the patterns are tried on an op, and it may stay if they decline.
    let types = Arc::clone(pass.0.converter());
    pass.0.unknown_ops(Legality::dynamic(move |ir, op| types.is_legal_op(ir, op).then_some(true)));
    Ok(pass)
}

/// Makes `types` split each static tensor that has no encoding and at most `max_elements` elements.
///
/// ```
/// use unbraid_conversion::Conversion;
/// use unbraid_ir::{Context, Type};
/// use unbraid_passes::{populate_scalarize_tensors_patterns, scalarize_tensor_types};
/// use unbraid_typeconv::OneToNTypeConverter;
///
/// let mut conversion = Conversion::new(scalarize_tensor_types(OneToNTypeConverter::new(), 4));
/// populate_scalarize_tensors_patterns(conversion.structural());
///
/// let cx = Context::new();
/// let pair = Type::tensor(&cx, &[2], Type::F32);
/// assert_eq!(conversion.converter().convert_type(&cx, pair)?, [Type::F32; 2]);
/// # Ok::<(), unbraid_ir::Diagnostic>(())
/// ```
#[must_use]
pub fn scalarize_tensor_types(types: OneToNTypeConverter, max_elements: u16) -> OneToNTypeConverter {
    types.aggregate_matching(
        move |cx, ty| {
            let TypeKind::Tensor { element, encoding: None, .. } = ty.kind(cx) else { return None };
            let count = ty.element_count(cx).filter(|&count| count <= max_elements.into())?;
            Some(vec![element; count as usize])
        },
        |b, ty, elements| Ok(tensor::FromElements::build(b, ty, elements)?.result(b)),
        |b, tensor, position| {
            let ty = tensor.ty(b);
            let indices = indices(b, ty, position)?;
            Ok(tensor::Extract::build(b, tensor, &indices)?.result(b))
        },
    )
}

/// Adds the patterns of `--scalarize-tensors`: for constants, element-wise ops and the ops of `tensor`. Each
/// declines an op whose tensors the converter does not split. [`Conversion::structural`] does the rest.
pub fn populate_scalarize_tensors_patterns(conversion: &mut Conversion) {
    conversion
        .pattern_for(Root::interface::<Rearrangement>(), "scalarize-rearrangement", rearrange)
        .benefit(2);
    conversion
        .pattern_for(Root::Traits(Traits::ELEMENTWISE), "scalarize-elementwise", elementwise)
        .bounded_recursion();
    conversion.pattern("scalarize-extract", |rw, op: tensor::Extract, operands| {
        extract_anywhere(rw, op, operands.tensor, operands.indices.one_each()?)
    });
    conversion.pattern("scalarize-insert", |rw, op: tensor::Insert, operands| {
        insert_anywhere(rw, op, operands.scalar, operands.dest, operands.indices.one_each()?)
    });
    conversion
        .pattern("scalarize-constant", |rw, op: arith::Constant, _| constant(rw, op))
        .bounded_recursion();
    conversion.pattern("scalarize-generate", |rw, op: tensor::Generate, _| generate(rw, op));
    conversion.pattern("scalarize-poison", |rw, op: ub::Poison, _| poison(rw, op)).bounded_recursion();
    conversion.pattern("scalarize-empty", |rw, op: tensor::Empty, _| empty(rw, op));
    conversion.pattern_for(Root::op::<tensor::Dim>(), "scalarize-dim", measure);
    conversion.pattern_for(Root::op::<tensor::Rank>(), "scalarize-rank", measure);
}

fn is_tensor(cx: &Context, ty: Type) -> bool {
    matches!(ty.kind(cx), TypeKind::Tensor { .. })
}

/// The number and the type of the elements of `ty`, if it is a tensor that is split.
fn elements_of(rw: &Rewriter<'_>, ty: Type) -> Result<(usize, Type)> {
    let is_split = is_tensor(rw, ty) && rw.converter().fields(rw, ty).is_some();
    let count = ty.element_count(rw).filter(|_| is_split).ok_or("a tensor of it is not split")?;
    Ok((count as usize, ty.element_or_self(rw)))
}

/// The pieces of one element of `operand`. A scalar is each of its own elements.
fn element<'a>(rw: &Rewriter<'_>, operand: Pieces<'a>, position: usize) -> Result<Pieces<'a>> {
    let ty = operand.original_type();
    if is_tensor(rw, ty) { elements_of(rw, ty).and_then(|_| operand.field(position)) } else { Ok(operand) }
}

/// Builds the indices of the element of `ty` at the row-major `position`.
fn indices(b: &mut impl Build, ty: Type, position: usize) -> Result<Values> {
    let (mut indices, mut rest) =
        (SmallVec::<[i64; 4]>::from_slice(ty.shape(b).unwrap_or_default()), position as i64);
    for index in indices.iter_mut().rev() {
        (rest, *index) = (rest / *index, rest % *index);
    }
    indices.into_iter().map(|index| Ok(arith::Constant::index(b, index)?.result(b))).collect()
}

/// Replaces the results of `op` with these elements, which are split further if their type is.
fn replace(rw: &mut Rewriter<'_>, op: Op, results: &[Values]) -> Result {
    let pieces =
        results.iter().map(|elements| rw.remapped(elements)).collect::<Result<SmallVec<[_; 1]>>>()?;
    rw.replace_op_with_multiple(op, pieces)
}

fn rearrange(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>) -> Result {
    let ty = op.result(rw).ty(rw);
    if is_tensor(rw, ty) {
        elements_of(rw, ty)?;
    }
    let rearrangement = op.interface::<Rearrangement>(rw).ok_or("it does more than move elements")?;
    let origins = rearrangement.origins(rw, op, &|index| Mixed::Value(index).known(rw));
    let mut pieces = Values::new();
    for Origin { operand, position } in origins.map_err(|_| "an index is not a constant within the shape")? {
        pieces.extend(element(rw, operands.at(operand), position)?);
    }
    rw.replace_op_with_multiple(op, [pieces])
}

/// Builds the row-major position of `indices` in the tensor type `ty`.
fn position_of(rw: &mut Rewriter<'_>, ty: Type, indices: &[Value]) -> Result<Value> {
    let (shape, (&first, rest)) =
        (ty.shape(rw.context()).unwrap_or_default(), indices.split_first().ok_or("it has no index")?);
    shape[1..].iter().zip(rest).try_fold(first, |outer, (&size, &index)| {
        let size = arith::Constant::index(rw, size)?.result(rw);
        let start = arith::MulI::build(rw, outer, size)?.result(rw);
        Ok(arith::AddI::build(rw, start, index)?.result(rw))
    })
}

/// Builds `then` if `position` is `at`, and else `otherwise`.
fn select_at(
    rw: &mut Rewriter<'_>,
    position: Value,
    at: usize,
    then: &[Value],
    otherwise: &[Value],
) -> Result<Values> {
    let at = arith::Constant::of(rw, at)?.result(rw);
    let is_here = arith::CmpI::build(rw, arith::CmpIPredicate::Eq, position, at)?.result(rw);
    then.iter()
        .zip(otherwise)
        .map(|(&a, &b)| Ok(arith::Select::build(rw, is_here, a, b)?.result(rw)))
        .collect()
}

fn extract_anywhere(
    rw: &mut Rewriter<'_>,
    op: tensor::Extract,
    tensor: Pieces<'_>,
    indices: &[Value],
) -> Result {
    let (count, _) = elements_of(rw, tensor.original_type())?;
    let mut found = Values::from_slice(&tensor.field(0)?);
    let position = position_of(rw, tensor.original_type(), indices)?;
    for at in 1..count {
        found = select_at(rw, position, at, &tensor.field(at)?, &found)?;
    }
    rw.replace_op_with_multiple(op, [found])
}

fn insert_anywhere(
    rw: &mut Rewriter<'_>,
    op: tensor::Insert,
    scalar: Pieces<'_>,
    dest: Pieces<'_>,
    indices: &[Value],
) -> Result {
    let (count, _) = elements_of(rw, dest.original_type())?;
    let (position, mut pieces) = (position_of(rw, dest.original_type(), indices)?, Values::new());
    for at in 0..count {
        pieces.extend(select_at(rw, position, at, &scalar, &dest.field(at)?)?);
    }
    rw.replace_op_with_multiple(op, [pieces])
}

/// Makes the same op once for each element.
fn elementwise(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>) -> Result {
    let shapes = op.result_types(rw).map(|ty| elements_of(rw, ty)).collect::<Result<SmallVec<[_; 2]>>>()?;
    let &(count, _) =
        shapes.first().filter(|_| op.regions(rw).len() == 0).ok_or("it has no result, or a region")?;
    let types: SmallVec<[Type; 2]> = shapes.iter().map(|&(_, element)| element).collect();
    let properties: SmallVec<[_; 2]> = op.properties(rw).collect();
    let state =
        OpState::new(op.name(rw)).results(&types).properties(&properties).attributes(op.attributes(rw));
    let mut results = vec![Values::new(); types.len()];
    for position in 0..count {
        let scalars: Values =
            operands.iter().map(|it| element(rw, it, position)?.one()).collect::<Result<_>>()?;
        let scalar = rw.create(state.operands(&scalars));
        results.iter_mut().zip(scalar.results(rw)).for_each(|(elements, element)| elements.push(element));
    }
    replace(rw, op, &results)
}

fn scalar_constant(rw: &mut Rewriter<'_>, ty: Type, value: Attr) -> Result<Value> {
    match ty.kind(rw.context()) {
        TypeKind::Complex(part) if part.as_float(rw).is_some() => {
            Ok(complex::Constant::build(rw, ty, value)?.result(rw))
        }
        TypeKind::Integer { signedness: unbraid_ir::Signedness::Signless, .. }
        | TypeKind::Index
        | TypeKind::Float(_) => Ok(arith::Constant::build(rw, value)?.result(rw)),
        _ => Err("no op makes a constant of its element type".into()),
    }
}

/// Replaces `op` with `count` times what `make` builds.
fn replace_with_copies(
    rw: &mut Rewriter<'_>,
    op: Op,
    make: impl FnOnce(&mut Rewriter<'_>, Type) -> Result<Value>,
) -> Result {
    let (count, element) = elements_of(rw, op.result(rw).ty(rw))?;
    let elements = if count == 0 { Values::new() } else { Values::from_elem(make(rw, element)?, count) };
    replace(rw, op, &[elements])
}

fn constant(rw: &mut Rewriter<'_>, op: arith::Constant) -> Result {
    let (dense, (count, element)) = (op.value(rw), elements_of(rw, op.result(rw).ty(rw))?);
    if let Some(value) = dense.as_splat(rw) {
        return replace_with_copies(rw, *op, |rw, ty| scalar_constant(rw, ty, value));
    }
    let one = |position| {
        let value = dense.element_at(rw, position).ok_or("its elements are not dense")?;
        scalar_constant(rw, element, value)
    };
    let elements = (0..count).map(one).collect::<Result<_>>()?;
    replace(rw, *op, &[elements])
}

fn poison(rw: &mut Rewriter<'_>, op: ub::Poison) -> Result {
    let value = op.value(rw);
    replace_with_copies(rw, *op, |rw, ty| Ok(ub::Poison::build_with(rw, ty, value)?.result(rw)))
}

/// Unspecified elements are not poison, so they become zeros.
fn empty(rw: &mut Rewriter<'_>, op: tensor::Empty) -> Result {
    replace_with_copies(rw, *op, |rw, ty| {
        let zero = match ty.kind(rw) {
            TypeKind::Float(_) => Attr::float(rw, ty, 0.0),
            TypeKind::Complex(part) if part.as_float(rw).is_some() => {
                Attr::array(rw, &[Attr::float(rw, part, 0.0); 2])
            }
            TypeKind::Integer { .. } | TypeKind::Index => Attr::integer(rw, ty, 0),
            _ => return Err("its element type has no zero".into()),
        };
        scalar_constant(rw, ty, zero)
    })
}

fn generate(rw: &mut Rewriter<'_>, op: tensor::Generate) -> Result {
    let ty = op.result(rw).ty(rw);
    let ((count, _), body) = (elements_of(rw, ty)?, op.body(rw).entry(rw).ok_or("it has no body")?);
    // A nest of these would grow as a power of its depth.
    if op.walk(rw).skip(1).any(|inner| inner.is::<tensor::Generate>(rw)) {
        return Err("it holds another `tensor.generate`".into());
    }
    let (mut ops, mut elements) = (body.ops(rw).collect::<Vec<_>>(), Values::new());
    let exit = ops.pop().ok_or("its body is empty")?;
    for position in 0..count {
        let (indices, mut mapping) = (indices(rw, ty, position)?, Mapping::new());
        body.arguments(rw).zip(indices).for_each(|(argument, index)| mapping.map_value(argument, index));
        for &inner in &ops {
            rw.clone_op(inner, &mut mapping);
        }
        elements.push(mapping.value(exit.operand(rw, 0)));
    }
    replace(rw, *op, &[elements])
}

/// A `tensor.rank`, or a `tensor.dim` of a constant dimension.
fn measure(rw: &mut Rewriter<'_>, op: Op, _: Operands<'_>) -> Result {
    let ty = op.operand(rw, 0).ty(rw);
    let shape = elements_of(rw, ty).map(|_| ty.shape(rw.context()).unwrap_or_default())?;
    let size = |index| shape.get(usize::try_from(Mixed::Value(index).known(rw)?).ok()?).copied();
    let number = op.operands(rw).nth(1).map_or(Some(shape.len() as i64), size);
    let constant =
        arith::Constant::index(rw, number.ok_or("the dimension is not a constant below the rank")?)?;
    rw.replace_op(op, constant)
}

//! `--unroll-vectors`.
//!
//! An op that no pattern takes keeps its vectors. It gets them from `vector.insert`, and its results are read with
//! `vector.extract`.

use std::sync::Arc;

use unbraid_conversion::{Conversion, ConversionPatternRewriter, Legality, Operands, Pieces};
use unbraid_dialects::vector::{self, Extract, Insert, MAX_ELEMENTS, Position};
use unbraid_dialects::{arith, ub};
use unbraid_ir::mixed::{self, Mixed};
use unbraid_ir::{Attr, Builder, Context, Op, Result, Traits, Type, TypedOp, Values};
use unbraid_patterns::{PatternSet, Root};
use unbraid_pipeline::PassInfo;
use unbraid_typeconv::{OneToNTypeConverter, TypeRule};

use super::Decompose;
use crate::vector::rows::{Rows, bounded, several_rows, sizes};
use crate::vector::{Unroll, add_mask_removal, row_by_row, unroll_with, unrollings};

type Rewriter<'a> = ConversionPatternRewriter<'a>;

/// `--unroll-vectors`: splits each vector of several dimensions into its rows, in row-major order.
pub const UNROLL_VECTORS: PassInfo =
    PassInfo::new("unroll-vectors", "Split vectors of several dimensions into their rows", |setup| {
        let types = unroll_vector_types(OneToNTypeConverter::new());
        let mut pass = Decompose::without_target(types, setup.switches().max_pieces);
        populate_unroll_vectors_patterns(&mut pass.0);
        // With no verdict, the patterns are tried on an op, and it may stay if they decline.
        let types = Arc::clone(pass.0.converter());
        pass.0.unknown_ops(Legality::dynamic(move |ir, op| types.is_legal_op(ir, op).then_some(true)));
        Ok(Box::new(pass))
    });

/// All dimensions but the last, if `ty` is a vector that has some and none of them is scalable.
fn leading(cx: &Context, ty: Type) -> Option<Position> {
    let mut dimensions = vector::dimensions(cx, ty);
    dimensions.pop();
    let sizes: Option<Position> = dimensions.iter().map(|it| (!it.scalable).then_some(it.size)).collect();
    sizes.filter(|sizes| !sizes.is_empty())
}

/// Makes `types` split each vector of several dimensions into its rows, unless their number is scalable.
///
/// ```
/// use unbraid_conversion::Conversion;
/// use unbraid_ir::{Context, Type};
/// use unbraid_passes::{populate_unroll_vectors_patterns, unroll_vector_types};
/// use unbraid_typeconv::OneToNTypeConverter;
///
/// let mut conversion = Conversion::new(unroll_vector_types(OneToNTypeConverter::new()));
/// populate_unroll_vectors_patterns(conversion.structural());
///
/// let cx = Context::new();
/// let (matrix, row) = (Type::vector(&cx, &[2, 4], Type::F32), Type::vector(&cx, &[4], Type::F32));
/// assert_eq!(conversion.converter().convert_type(&cx, matrix)?, [row; 2]);
/// # Ok::<(), unbraid_ir::Diagnostic>(())
/// ```
#[must_use]
pub fn unroll_vector_types(types: OneToNTypeConverter) -> OneToNTypeConverter {
    let mut types = types.aggregate_matching(
        |cx, ty| {
            let leading = leading(cx, ty)?;
            Some(vec![vector::part_type(cx, ty, leading.len()); bounded(&leading).ok()?])
        },
        |b, ty, values| {
            let mut rows = Rows::blank(b, ty)?;
            rows.positions().zip(values).for_each(|(position, &row)| rows.set_row(&position, row));
            rows.join(b)
        },
        |b, whole, number| {
            let (mut position, mut rest) = (leading(b, whole.ty(b)).unwrap_or_default(), number as i64);
            position.iter_mut().rev().for_each(|index| (*index, rest) = (rest % *index, rest / *index));
            Ok(Extract::at(b, whole, &position)?.result(b))
        },
    );
    types.add_conversion(|cx, ty| match leading(cx, ty) {
        Some(leading) if bounded(&leading).is_err() => {
            Err(format!("`{}` has more than {MAX_ELEMENTS} rows", ty.display(cx)).into())
        }
        _ => Ok(TypeRule::Declined),
    });
    types
}

/// Adds the patterns of `--unroll-vectors`: for constants, element-wise ops and the ops of `vector`. They make ops of
/// `arith`, `memref`, `scf`, `ub` and `vector`. [`Conversion::structural`] does the rest.
pub fn populate_unroll_vectors_patterns(conversion: &mut Conversion) {
    conversion.pattern_for(Root::op::<Extract>(), "unroll-extract", extract).benefit(2).bounded_recursion();
    conversion.pattern_for(Root::op::<Insert>(), "unroll-insert", insert).benefit(2).bounded_recursion();
    let others = [
        (Root::Traits(Traits::ELEMENTWISE), "unroll-elementwise", row_by_row as Unroll),
        (Root::op::<arith::Constant>(), "unroll-constant", constant),
        (Root::op::<ub::Poison>(), "unroll-poison", poison),
    ];
    for (root, name, unroll) in unrollings().chain(others) {
        let pattern = conversion.pattern_for(root, name, move |rw, op, _| {
            several_rows(rw, op)?;
            let results = unroll_with(rw, op, unroll, Rows::split)?;
            let pieces = results.iter().map(|rows| rw.remapped(rows)).collect::<Result<Vec<_>>>()?;
            rw.replace_op_with_multiple(op, pieces)
        });
        pattern.bounded_recursion();
    }
    let mut rewrites = PatternSet::new();
    add_mask_removal(&mut rewrites);
    conversion.add_rewrite_patterns(rewrites);
}

/// What a position that picks known rows selects from a vector.
struct Selection {
    /// Where those rows are among the pieces.
    pieces: std::ops::Range<usize>,
    /// The indices that lead into one row.
    lane: mixed::MixedList,
    /// The type of those rows together.
    ty: Type,
}

impl Selection {
    fn new(rw: &Rewriter<'_>, whole: Pieces<'_>, position: &[Mixed]) -> Result<Self> {
        let ty = whole.original_type();
        let sizes = leading(rw, ty)
            .filter(|_| rw.converter().fields(rw, ty).is_some())
            .ok_or("its vector is not split")?;
        let (prefix, lane) = position.split_at(position.len().min(sizes.len()));
        // A poison index may stand for any.
        let known = |(index, size): (&Mixed, &i64)| index.known(rw).map(|index| index.clamp(0, size - 1));
        let prefix: Position =
            prefix.iter().zip(&sizes).map(known).collect::<Option<_>>().ok_or("an index is computed")?;
        let (outer, inner) = sizes.split_at(prefix.len());
        let length = whole.len() / bounded(&sizes)? * bounded(inner)?;
        let start = vector::flat_index(outer, &prefix).ok_or("an index is out of bounds")? * length;
        Ok(Self {
            pieces: start..start + length,
            lane: lane.into(),
            ty: vector::part_type(rw, ty, prefix.len()),
        })
    }

    /// The one row that is selected, if it has kept its type.
    fn row(&self, rw: &Rewriter<'_>, whole: Pieces<'_>) -> Result<unbraid_ir::Value> {
        match whole.values()[self.pieces.clone()] {
            [row] if row.ty(rw) == self.ty => Ok(row),
            _ => Err("it reaches into a row that is converted further".into()),
        }
    }
}

fn extract(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>) -> Result {
    let (whole, ty) = (operands.at(0), op.result(rw).ty(rw));
    let selection = Selection::new(rw, whole, &Extract::from_op_unchecked(op).position(rw))?;
    if selection.ty == ty && selection.lane.is_empty() {
        return rw.replace_op_with_multiple(op, [&whole.values()[selection.pieces]]);
    }
    let (row, (statics, values)) = (selection.row(rw, whole)?, mixed::split(&selection.lane));
    let element = Extract::build(rw, ty, row, &values, &*statics)?.result(rw);
    let pieces = rw.remapped(&[element])?;
    rw.replace_op_with_multiple(op, [pieces])
}

fn insert(rw: &mut Rewriter<'_>, op: Op, operands: Operands<'_>) -> Result {
    let (part, whole) = (operands.at(0), operands.at(1));
    let selection = Selection::new(rw, whole, &Insert::from_op_unchecked(op).position(rw))?;
    let mut pieces = Values::from_slice(whole.values());
    if !selection.lane.is_empty() {
        let (element, row) = (op.operand(rw, 0), selection.row(rw, whole)?);
        pieces[selection.pieces.start] = Insert::at(rw, element, row, &selection.lane)?.result(rw);
    } else if part.original_type() == selection.ty {
        pieces[selection.pieces].copy_from_slice(part.values());
    } else {
        return Err("its value does not have the shape of the part that it replaces".into());
    }
    rw.replace_op_with_multiple(op, [pieces])
}

fn constant(b: &mut Builder<'_>, op: Op) -> Result<Vec<Rows>> {
    let (dense, mut rows) =
        (arith::Constant::from_op_unchecked(op).value(b), Rows::blank(b, op.result(b).ty(b))?);
    if let Some(element) = dense.as_splat(b) {
        let row = arith::Constant::build(b, Attr::splat(b, rows.row_type, element))?.result(b);
        rows.positions().for_each(|position| rows.set_row(&position, row));
        return Ok(vec![rows]);
    }
    let elements: Vec<Attr> = dense.elements(b).ok_or("its elements are not dense")?.collect();
    for (position, row) in rows.positions().zip(elements.chunks(sizes(b, rows.row_type)[0] as usize)) {
        rows.set_row(&position, arith::Constant::build(b, Attr::dense(b, rows.row_type, row))?.result(b));
    }
    Ok(vec![rows])
}

fn poison(b: &mut Builder<'_>, op: Op) -> Result<Vec<Rows>> {
    let (value, mut rows) = (ub::Poison::from_op_unchecked(op).value(b), Rows::blank(b, op.result(b).ty(b))?);
    let row = ub::Poison::build_with(b, rows.row_type, value)?.result(b);
    rows.positions().for_each(|position| rows.set_row(&position, row));
    Ok(vec![rows])
}

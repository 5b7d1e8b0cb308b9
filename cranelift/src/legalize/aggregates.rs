//! Ops that make, take apart and rearrange structs, arrays and vectors. Most only pick among pieces.

use std::ops::Range;

use unbraid_dialects::llvm::{self, ICmpPredicate};
use unbraid_ir::{Result, TypedOp};

use super::formulas::intrinsic;
use super::term::{Term, repack};
use super::{Site, Split};
use crate::scalars::{constant_bits, known};

pub(super) const SPLITS: &[(&str, Split)] = &[
    ("mlir.zero mlir.undef mlir.poison", |site| {
        Ok(site.results.iter().map(|&ty| site.e.constant(ty, 0)).collect())
    }),
    ("mlir.constant", |site| {
        let bits = constant_bits(site.e.cx, site.property("value")?);
        site.results.iter().zip(bits).map(|(&ty, bits)| Ok(site.e.constant(ty, bits?))).collect()
    }),
    ("extractvalue", |site| Ok(site.operands[0][field(site)?].to_vec())),
    ("insertvalue", |site| Ok(replaced(&site.operands[0], field(site)?.start, &site.operands[1]))),
    ("extractelement", |site| {
        let (lanes, position) = (&site.operands[0], site.operands[1][0]);
        Ok(vec![match lane(position) {
            Some(index) => lanes[index % lanes.len()],
            None => {
                (0..).zip(lanes).skip(1).fold(lanes[0], |rest, (at, &it)| is_at(position, at).pick(it, rest))
            }
        }])
    }),
    ("insertelement", |site| {
        let (lanes, value, position) = (&site.operands[0], site.operands[1][0], site.operands[2][0]);
        Ok(match lane(position) {
            Some(index) => replaced(lanes, index % lanes.len(), &[value]),
            None => (0..).zip(lanes).map(|(at, &old)| is_at(position, at).pick(value, old)).collect(),
        })
    }),
    ("shufflevector", |site| {
        let both = site.operands.concat();
        Ok(site.numbers("mask")?.iter().map(|&index| *both.get(index as usize).unwrap_or(&both[0])).collect())
    }),
    ("bitcast", |site| Ok(repack(&site.operands[0], site.results[0], site.results.len()))),
    ("intr.vector.extract", |site| {
        Ok(site.operands[0]
            .iter()
            .skip(site.number("pos")? as usize)
            .take(site.results.len())
            .copied()
            .collect())
    }),
    ("intr.vector.insert", |site| {
        Ok(replaced(&site.operands[0], site.number("pos")? as usize, &site.operands[1]))
    }),
    ("intr.vector.interleave2", |site| {
        Ok(site.operands[0].iter().zip(&site.operands[1]).flat_map(|(&a, &b)| [a, b]).collect())
    }),
    ("intr.vector.deinterleave2", |site| Ok(transposed(&site.operands[0], 2))),
    ("intr.matrix.transpose", |site| Ok(transposed(&site.operands[0], site.number("rows")? as usize))),
    ("intr.matrix.multiply", multiply),
    ("intr.stepvector", |site| {
        Ok((0..).zip(site.results).map(|(at, &ty)| site.e.constant(ty, at)).collect())
    }),
    ("intr.get.active.lane.mask", |site| {
        let (first, end) = (site.operands[0][0], site.operands[1][0]);
        let active = first.is(ICmpPredicate::Ugt, end).pick(0, end - first).unsigned(128);
        Ok((0..site.results.len() as i128).map(|at| active.is(ICmpPredicate::Ugt, at)).collect())
    }),
    ("intr.vector.reduce.add", reduce::<llvm::Add>),
    ("intr.vector.reduce.mul", reduce::<llvm::Mul>),
    ("intr.vector.reduce.and", reduce::<llvm::And>),
    ("intr.vector.reduce.or", reduce::<llvm::Or>),
    ("intr.vector.reduce.xor", reduce::<llvm::XOr>),
    ("intr.vector.reduce.smax", reduce::<llvm::SMax>),
    ("intr.vector.reduce.smin", reduce::<llvm::SMin>),
    ("intr.vector.reduce.umax", reduce::<llvm::UMax>),
    ("intr.vector.reduce.umin", reduce::<llvm::UMin>),
    ("intr.vector.reduce.fadd", reduce::<llvm::FAdd>),
    ("intr.vector.reduce.fmul", reduce::<llvm::FMul>),
    ("intr.vector.reduce.fmax", reduce::<llvm::MaxNum>),
    ("intr.vector.reduce.fmin", reduce::<llvm::MinNum>),
    ("intr.vector.reduce.fmaximum", reduce::<llvm::Maximum>),
    ("intr.vector.reduce.fminimum", reduce::<llvm::Minimum>),
];

/// Which pieces of the first operand belong to the field at the op's position.
fn field(site: &Site<'_>) -> Result<Range<usize>> {
    let mut ty = site.op.operand(&site.ir(), 0).ty(&site.ir());
    let mut range = 0..site.operands[0].len();
    for &index in site.numbers("position")? {
        let fields = site.converter.fields(site.e.cx, ty).ok_or("its position is too deep")?;
        let within = fields.range(index as usize);
        (ty, range) =
            (fields.original_types()[index as usize], range.start + within.start..range.start + within.end);
    }
    Ok(range)
}

fn replaced<'e>(whole: &[Term<'e>], start: usize, part: &[Term<'e>]) -> Vec<Term<'e>> {
    let mut whole = whole.to_vec();
    whole.iter_mut().skip(start).zip(part).for_each(|(old, new)| *old = *new);
    whole
}

fn lane(position: Term<'_>) -> Option<usize> {
    known(&position.e.builder.borrow(), position.value).map(|index| index as usize)
}

fn is_at(position: Term<'_>, index: i128) -> Term<'_> {
    position.unsigned(64).is(ICmpPredicate::Eq, index)
}

/// The transpose of a matrix that is held column by column.
fn transposed<'e>(elements: &[Term<'e>], rows: usize) -> Vec<Term<'e>> {
    (0..rows.min(elements.len())).flat_map(|row| elements[row..].iter().step_by(rows).copied()).collect()
}

fn multiply<'e>(site: &Site<'e>) -> Result<Vec<Term<'e>>> {
    let (rows, inner) =
        (site.number("lhs_rows")?.max(1) as usize, site.number("lhs_columns")?.max(1) as usize);
    let left = transposed(&site.operands[0], rows);
    let dot = |row: &[Term<'e>], column: &[Term<'e>]| {
        let add = |sum: Term<'e>, (&a, &b): (&Term<'e>, &Term<'e>)| {
            if a.is_float() { intrinsic("fmuladd", &[a, b, sum]) } else { Ok(sum + a * b) }
        };
        row.iter().zip(column).try_fold(site.e.constant(row[0].ty, 0), add)
    };
    site.operands[1]
        .chunks(inner)
        .flat_map(|column| left.chunks(inner).map(move |row| dot(row, column)))
        .collect()
}

/// Combines all lanes from first to last, after the start value if there is one.
fn reduce<'e, T: TypedOp>(site: &Site<'e>) -> Result<Vec<Term<'e>>> {
    Ok(site.operands.concat().into_iter().reduce(Term::with::<T>).into_iter().collect())
}

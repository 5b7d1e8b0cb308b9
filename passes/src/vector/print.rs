//! Prints of vectors, as prints of their elements and of punctuation.

use unbraid_dialects::vector::{Extract, Print, Punctuation};
use unbraid_dialects::{arith, scf};
use unbraid_ir::{Build, Builder, Edit, Result, Value, Values};
use unbraid_patterns::Rewriter;

use super::rows::{Rows, is_vector, length, sizes};

pub(super) fn by_elements(rw: &mut Rewriter<'_>, op: Print) -> Result {
    let source = op.source(rw).filter(|source| is_vector(rw, source.ty(rw))).ok_or("it prints no vector")?;
    let (mut rows, end, cursor) = (Rows::of(rw, source)?, op.punctuation(rw), *rw.cursor());
    let b = &mut Builder::with_cursor(rw.ir_mut(), cursor);
    for (number, position) in rows.positions().enumerate() {
        let starts = position.iter().rev().take_while(|&&index| index == 0).count();
        let ends =
            position.iter().zip(&rows.leading).rev().take_while(|&(index, &size)| index + 1 == size).count();
        punctuate(b, Punctuation::Comma, number.min(1))?;
        punctuate(b, Punctuation::Open, starts + 1)?;
        let first = rows.element(b, &position)?;
        element(b, first)?;
        if rows.ty.is_scalable(b) || sizes(b, rows.row_type).first().is_some_and(|&lanes| lanes > 1) {
            let (row, count) = (rows.row(b, &position)?, length(b, rows.row_type)?);
            let one = arith::Constant::index(b, 1)?.result(b);
            scf::For::over(b, one, count, one, &[], |b, lane, _| {
                punctuate(b, Punctuation::Comma, 1)?;
                let next = Extract::at(b, row, &[lane])?.result(b);
                element(b, next).map(|()| Values::new())
            })?;
        }
        punctuate(b, Punctuation::Close, ends + 1)?;
    }
    punctuate(b, end, usize::from(end != Punctuation::None))?;
    rw.erase_op(op);
    Ok(())
}

fn element(b: &mut Builder<'_>, value: Value) -> Result {
    Print::build_with(b, Some(value), Punctuation::None, None).map(drop)
}

fn punctuate(b: &mut Builder<'_>, mark: Punctuation, times: usize) -> Result {
    (0..times).try_for_each(|_| Print::build_with(b, None, mark, None).map(drop))
}

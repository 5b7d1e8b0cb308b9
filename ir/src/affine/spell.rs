//! MLIR's spelling of affine expressions, which writes negative factors and terms as subtractions.

use std::fmt;

use smallvec::{SmallVec, smallvec};

use super::AffineOperator::{Add, CeilDiv, FloorDiv, Mod, Mul};
use super::{AffineExpr, AffineExprKind};

/// A run of an expression's text.
#[derive(Clone, Copy)]
pub(crate) enum Piece {
    Text(&'static str),
    Number(i128),
    Dimension(usize),
    Symbol(usize),
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Emit(Piece),
    Whole(&'a AffineExpr),
    /// In parentheses, unless it is a leaf.
    Operand(&'a AffineExpr),
    /// A term of a sum, with the sign before it.
    LaterTerm(&'a AffineExpr),
}

use self::Step::{Emit, LaterTerm, Operand, Whole};

type Steps<'a> = SmallVec<[Step<'a>; 8]>;

const fn text(text: &'static str) -> Step<'static> {
    Emit(Piece::Text(text))
}

/// Gives `emit` the text of `expr`, from left to right.
pub(crate) fn spell(expr: &AffineExpr, emit: &mut dyn FnMut(Piece)) {
    let mut stack: Steps<'_> = smallvec![Whole(expr)];
    while let Some(step) = stack.pop() {
        let steps = match step {
            Emit(piece) => {
                emit(piece);
                continue;
            }
            Operand(expr) if expr.depth() > 1 => smallvec![text("("), Whole(expr), text(")")],
            Operand(expr) | Whole(expr) => whole(expr),
            LaterTerm(term) => later_term(term),
        };
        stack.extend(steps.into_iter().rev());
    }
}

fn whole(expr: &AffineExpr) -> Steps<'_> {
    match expr.kind() {
        AffineExprKind::Dimension(position) => smallvec![Emit(Piece::Dimension(position))],
        AffineExprKind::Symbol(position) => smallvec![Emit(Piece::Symbol(position))],
        AffineExprKind::Constant(value) => smallvec![Emit(Piece::Number(value.into()))],
        AffineExprKind::Binary(operator, left, right) => {
            let infix = match operator {
                Add => return smallvec![Whole(left), LaterTerm(right)],
                Mul if right.as_constant() == Some(-1) => return smallvec![text("-"), Operand(left)],
                Mul => " * ",
                FloorDiv => " floordiv ",
                CeilDiv => " ceildiv ",
                Mod => " mod ",
            };
            smallvec![Operand(left), text(infix), Operand(right)]
        }
    }
}

fn later_term(term: &AffineExpr) -> Steps<'_> {
    let magnitude = |negative: i64| Emit(Piece::Number(-i128::from(negative)));
    match (term.with_constant(Mul), term.as_constant()) {
        (Some((sum, -1)), _) if sum.operands(Add).is_some() => smallvec![text(" - "), Operand(sum)],
        (Some((inner, -1)), _) => smallvec![text(" - "), Whole(inner)],
        (Some((inner, factor @ ..-1)), _) => {
            smallvec![text(" - "), Operand(inner), text(" * "), magnitude(factor)]
        }
        (_, Some(value @ ..0)) => smallvec![text(" - "), magnitude(value)],
        _ => smallvec![text(" + "), Whole(term)],
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Number(value) => write!(f, "{value}"),
            Self::Dimension(position) => write!(f, "d{position}"),
            Self::Symbol(position) => write!(f, "s{position}"),
        }
    }
}

impl fmt::Display for AffineExpr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut outcome = Ok(());
        spell(self, &mut |piece| outcome = outcome.and_then(|()| fmt::Display::fmt(&piece, f)));
        outcome
    }
}

impl fmt::Debug for AffineExpr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// `(d0, d1)[s0]`.
pub(super) fn inputs(f: &mut fmt::Formatter<'_>, dimensions: usize, symbols: usize) -> fmt::Result {
    list(f, "(", (0..dimensions).map(Piece::Dimension), ")")?;
    if symbols == 0 { Ok(()) } else { list(f, "[", (0..symbols).map(Piece::Symbol), "]") }
}

pub(super) fn list(
    f: &mut fmt::Formatter<'_>,
    open: &str,
    items: impl Iterator<Item = impl fmt::Display>,
    close: &str,
) -> fmt::Result {
    f.write_str(open)?;
    for (position, item) in items.enumerate() {
        write!(f, "{}{item}", if position == 0 { "" } else { ", " })?;
    }
    f.write_str(close)
}

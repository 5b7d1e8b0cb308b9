//! Affine expressions over values, as ops such as `affine.load` write them.

use super::OpPrinter;
use crate::affine::{Piece, spell};
use crate::{AffineExpr, Value};

impl OpPrinter<'_, '_> {
    /// An expression with these values for its dimensions and symbols, such as `%i * 4 + symbol(%n)`.
    ///
    /// # Panics
    /// If it holds a dimension or a symbol that has no value.
    #[doc(alias = "printAffineMapOfSSAIds", alias = "printAffineExprOfSSAIds")]
    pub fn affine_expr(&mut self, expr: &AffineExpr, dimensions: &[Value], symbols: &[Value]) {
        spell(expr, &mut |piece| match piece {
            Piece::Text(text) => self.write(text),
            Piece::Number(_) => write!(self, "{piece}"),
            Piece::Dimension(position) => self.value(dimensions[position]),
            Piece::Symbol(position) => {
                self.write("symbol(");
                self.value(symbols[position]);
                self.write(")");
            }
        });
    }
}

//! MLIR's spelling of an affine expression, which writes negative factors and terms as subtractions.

use super::simplify::{Expr, Exprs, Node, Operator};

impl Exprs {
    pub(super) fn spell(&self, expr: Expr) -> String {
        let (operator, left, right) = match self.node(expr) {
            Node::Dimension(position) => return format!("d{position}"),
            Node::Symbol(position) => return format!("s{position}"),
            Node::Constant(value) => return value.to_string(),
            Node::Binary(operator, left, right) => (operator, left, right),
        };
        let infix = match operator {
            Operator::Add => return self.spell(left) + &self.later_term(right),
            Operator::Mul if self.value(right) == Some(-1) => return format!("-{}", self.operand(left)),
            Operator::Mul => " * ",
            Operator::FloorDiv => " floordiv ",
            Operator::CeilDiv => " ceildiv ",
            Operator::Mod => " mod ",
        };
        self.operand(left) + infix + &self.operand(right)
    }

    fn operand(&self, expr: Expr) -> String {
        let text = self.spell(expr);
        if matches!(self.node(expr), Node::Binary(..)) { format!("({text})") } else { text }
    }

    /// A term of a sum, with the sign before it.
    fn later_term(&self, term: Expr) -> String {
        match (self.with_constant(Operator::Mul, term), self.value(term)) {
            (Some((sum, -1)), _) if self.operands(Operator::Add, sum).is_some() => {
                format!(" - {}", self.operand(sum))
            }
            (Some((inner, -1)), _) => format!(" - {}", self.spell(inner)),
            (Some((inner, factor @ ..-1)), _) => {
                format!(" - {} * {}", self.operand(inner), factor.unsigned_abs())
            }
            (_, Some(value @ ..0)) => format!(" - {}", value.unsigned_abs()),
            _ => format!(" + {}", self.spell(term)),
        }
    }
}

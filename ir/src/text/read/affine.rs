//! Affine maps and integer sets, and the expressions over values that ops such as `affine.load` write.

use rustc_hash::FxHashMap;

use super::errors::shortened;
use super::{OpParser, Parser, UnresolvedOperand};
use crate::{AffineExpr, AffineMap, AffineOperator, Attr, IntegerSet, Result};

const PRODUCTS: [(&str, AffineOperator); 4] = [
    ("*", AffineOperator::Mul),
    ("floordiv", AffineOperator::FloorDiv),
    ("ceildiv", AffineOperator::CeilDiv),
    ("mod", AffineOperator::Mod),
];

/// Reads a dimension or a symbol.
type Leaf<'l, 'a> = &'l mut (dyn FnMut(&mut Parser<'a>) -> Result<AffineExpr> + Send);

/// The names that the expressions of one map or set may use.
#[derive(Default)]
struct Inputs<'a> {
    names: FxHashMap<&'a str, AffineExpr>,
    dimensions: usize,
    symbols: usize,
}

impl<'a> Inputs<'a> {
    fn leaf(&self, p: &mut Parser<'a>) -> Result<AffineExpr> {
        let (mark, name) = (p.mark(), p.keyword().map_err(|_| p.expected("an affine expression"))?);
        let undeclared =
            || p.unknown(mark, format!("`{}` is neither a dimension nor a symbol here", shortened(name)));
        self.names.get(name).cloned().ok_or_else(undeclared)
    }
}

/// The values that some affine expressions name, in the order of their first mention. See
/// [`OpParser::affine_expr`].
#[derive(Clone, Debug, Default)]
pub struct AffineOperands<'a> {
    /// What each value stands for now.
    known: FxHashMap<(&'a str, u32), AffineExpr>,
    /// What each has stood for, as a dimension and as a symbol.
    inputs: FxHashMap<(&'a str, u32, bool), AffineExpr>,
    dimensions: Vec<UnresolvedOperand>,
    symbols: Vec<UnresolvedOperand>,
}

impl<'a> AffineOperands<'a> {
    /// The values of `d0`, `d1` and so on.
    pub fn dimensions(&self) -> &[UnresolvedOperand] {
        &self.dimensions
    }

    /// The values of `s0`, `s1` and so on.
    pub fn symbols(&self) -> &[UnresolvedOperand] {
        &self.symbols
    }

    /// A value's first mention makes it a dimension or a symbol. This lets the next one decide anew, so that a
    /// value can be both.
    pub fn forget_roles(&mut self) {
        self.known.clear();
    }

    fn leaf(&mut self, p: &mut Parser<'a>) -> Result<AffineExpr> {
        let is_symbol = p.eat("symbol");
        if is_symbol {
            p.expect("(")?;
        }
        let operand = p.operand()?;
        let name = p.slice(operand.start, p.name_end(operand.start));
        if is_symbol {
            p.expect(")")?;
        }
        let add = || {
            let list = if is_symbol { &mut self.symbols } else { &mut self.dimensions };
            list.push(operand);
            (if is_symbol { AffineExpr::symbol } else { AffineExpr::dimension })(list.len() - 1)
        };
        let input = || self.inputs.entry((name, operand.number, is_symbol)).or_insert_with(add).clone();
        Ok(self.known.entry((name, operand.number)).or_insert_with(input).clone())
    }
}

impl<'a> OpParser<'_, 'a> {
    /// An expression over values, such as `%i * 4 + symbol(%n)`. Those not yet in `operands` are added to it.
    #[doc(alias = "parseAffineMapOfSSAIds", alias = "parseAffineExprOfSSAIds")]
    pub fn affine_expr(&mut self, operands: &mut AffineOperands<'a>) -> Result<AffineExpr> {
        self.affine_sum(&mut |p| operands.leaf(p))
    }
}

impl<'a> Parser<'a> {
    pub(super) fn affine_map(&mut self) -> Result<Attr> {
        let (inputs, mut results) = (self.affine_inputs("->")?, Vec::new());
        self.delimited("(", ")", |p| {
            p.affine_sum(&mut |p| inputs.leaf(p)).map(|result| results.push(result))
        })?;
        self.expect(">")?;
        Ok(Attr::affine_map(self.cx, &AffineMap::new(inputs.dimensions, inputs.symbols, results)))
    }

    pub(super) fn integer_set(&mut self) -> Result<Attr> {
        let (inputs, mut constraints) = (self.affine_inputs(":")?, Vec::new());
        self.delimited("(", ")", |p| {
            p.affine_constraint(&mut |p| inputs.leaf(p)).map(|c| constraints.push(c))
        })?;
        self.expect(">")?;
        Ok(Attr::integer_set(self.cx, &IntegerSet::new(inputs.dimensions, inputs.symbols, constraints)))
    }

    fn affine_inputs(&mut self, separator: &str) -> Result<Inputs<'a>> {
        let mut inputs = Inputs::default();
        self.expect("<")?;
        inputs.dimensions = self.affine_names("(", ")", &mut inputs, AffineExpr::dimension)?;
        if self.peek("[") {
            inputs.symbols = self.affine_names("[", "]", &mut inputs, AffineExpr::symbol)?;
        }
        self.expect(separator).map(|()| inputs)
    }

    fn affine_names(
        &mut self,
        open: &str,
        close: &str,
        inputs: &mut Inputs<'a>,
        leaf: fn(usize) -> AffineExpr,
    ) -> Result<usize> {
        let before = inputs.names.len();
        self.delimited(open, close, |p| {
            let (mark, name, expr) = (p.mark(), p.keyword()?, leaf(inputs.names.len() - before));
            match inputs.names.insert(name, expr) {
                Some(_) => Err(p.error_at(mark, format!("redefinition of `{}`", shortened(name)))),
                None => Ok(()),
            }
        })?;
        Ok(inputs.names.len() - before)
    }

    fn affine_constraint(&mut self, leaf: Leaf<'_, 'a>) -> Result<(AffineExpr, bool)> {
        let left = self.affine_sum(leaf)?;
        let relation = [">", "<", "="].into_iter().find(|relation| self.eat(relation));
        let relation = relation.ok_or_else(|| self.expected("`>=`, `<=` or `==`"))?;
        self.expect("=")?;
        let right = self.affine_sum(leaf)?;
        Ok((if relation == "<" { right - left } else { left - right }, relation == "="))
    }

    fn affine_sum(&mut self, leaf: Leaf<'_, 'a>) -> Result<AffineExpr> {
        let mut sum = self.affine_product(leaf)?;
        while let Some(sign) = ["+", "-"].into_iter().find(|sign| self.eat(sign)) {
            let term = self.affine_product(leaf)?;
            sum = self.within_affine_depth(if sign == "+" { sum + term } else { sum - term })?;
        }
        Ok(sum)
    }

    fn affine_product(&mut self, leaf: Leaf<'_, 'a>) -> Result<AffineExpr> {
        let mut product = self.affine_factor(leaf)?;
        while let (mark, Some((name, operator))) =
            (self.mark(), PRODUCTS.into_iter().find(|(name, _)| self.eat(name)))
        {
            let (factor, commutes) = (self.affine_factor(leaf)?, operator == AffineOperator::Mul);
            if !(factor.is_symbolic() || commutes && product.is_symbolic()) {
                let side = if commutes { "one side" } else { "the right side" };
                let message = format!("this is not affine: {side} of `{name}` must hold no dimension");
                return Err(self.error_at(mark, message));
            }
            product = self.within_affine_depth(AffineExpr::binary(operator, product, factor))?;
        }
        Ok(product)
    }

    fn affine_factor(&mut self, leaf: Leaf<'_, 'a>) -> Result<AffineExpr> {
        if self.eat("-") {
            return self.nested(|p| p.affine_factor(leaf)).map(|factor| -factor);
        }
        if self.eat("(") {
            let sum = self.nested(|p| p.affine_sum(leaf))?;
            return self.expect(")").map(|()| sum);
        }
        if self.peek_integer() { self.integer().map(AffineExpr::constant) } else { leaf(self) }
    }

    fn within_affine_depth(&self, expr: AffineExpr) -> Result<AffineExpr> {
        if expr.depth() <= AffineExpr::MAX_DEPTH {
            return Ok(expr);
        }
        Err(self.error(format!(
            "this affine expression nests deeper than the limit of {}",
            AffineExpr::MAX_DEPTH
        )))
    }
}

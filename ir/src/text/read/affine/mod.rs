//! Affine maps and integer sets. Two that MLIR holds equal get the same spelling.

mod simplify;
mod spell;

use rustc_hash::FxHashMap;

use self::simplify::{Expr, Exprs, MAX_DEPTH, Node, Operator};
use super::Parser;
use super::errors::shortened;
use crate::{Affine, Attr, AttrKind, Result};

const PRODUCTS: [(&str, Operator); 4] = [
    ("*", Operator::Mul),
    ("floordiv", Operator::FloorDiv),
    ("ceildiv", Operator::CeilDiv),
    ("mod", Operator::Mod),
];

/// The expressions of one map or set, and the names that they may use.
#[derive(Default)]
struct Scope<'a> {
    exprs: Exprs,
    names: FxHashMap<&'a str, Expr>,
}

impl<'a> Parser<'a> {
    pub(super) fn affine_map(&mut self) -> Result<Attr> {
        let map =
            self.affine("->", |p, scope| p.affine_sum(scope).map(|result| scope.exprs.spell(result)))?;
        Ok(Attr::new(self.cx, AttrKind::AffineMap(&map)))
    }

    pub(super) fn integer_set(&mut self) -> Result<Attr> {
        let mut set = self.affine(":", Self::affine_constraint)?;
        if set.expressions.is_empty() {
            set.expressions = ["0 == 0".to_owned()].into();
        }
        Ok(Attr::new(self.cx, AttrKind::IntegerSet(&set)))
    }

    fn affine(
        &mut self,
        separator: &str,
        item: fn(&mut Self, &mut Scope<'a>) -> Result<String>,
    ) -> Result<Affine> {
        let (mut scope, mut expressions) = (Scope::default(), Vec::new());
        self.expect("<")?;
        let dimensions = self.affine_names("(", ")", &mut scope, Node::Dimension)?;
        let symbols = if self.peek("[") { self.affine_names("[", "]", &mut scope, Node::Symbol)? } else { 0 };
        self.expect(separator)?;
        self.delimited("(", ")", |p| item(p, &mut scope).map(|text| expressions.push(text)))?;
        self.expect(">")?;
        Ok(Affine { dimensions, symbols, expressions: expressions.into() })
    }

    fn affine_names(
        &mut self,
        open: &str,
        close: &str,
        scope: &mut Scope<'a>,
        node: fn(usize) -> Node,
    ) -> Result<usize> {
        let before = scope.names.len();
        self.delimited(open, close, |p| {
            let (mark, name, expr) =
                (p.mark(), p.keyword()?, scope.exprs.intern(node(scope.names.len() - before)));
            match scope.names.insert(name, expr) {
                Some(_) => Err(p.error_at(mark, format!("redefinition of `{}`", shortened(name)))),
                None => Ok(()),
            }
        })?;
        Ok(scope.names.len() - before)
    }

    fn affine_constraint(&mut self, scope: &mut Scope<'a>) -> Result<String> {
        let left = self.affine_sum(scope)?;
        let relation = [">", "<", "="].into_iter().find(|relation| self.eat(relation));
        let relation = relation.ok_or_else(|| self.expected("`>=`, `<=` or `==`"))?;
        self.expect("=")?;
        let right = self.affine_sum(scope)?;
        let (greater, lesser) = if relation == "<" { (right, left) } else { (left, right) };
        let difference = scope.exprs.subtract(greater, lesser);
        Ok(scope.exprs.spell(difference) + if relation == "=" { " == 0" } else { " >= 0" })
    }

    fn affine_sum(&mut self, scope: &mut Scope<'a>) -> Result<Expr> {
        let mut sum = self.affine_product(scope)?;
        while let Some(sign) = ["+", "-"].into_iter().find(|sign| self.eat(sign)) {
            let term = self.affine_product(scope)?;
            sum = if sign == "+" { scope.exprs.add(sum, term) } else { scope.exprs.subtract(sum, term) };
            self.check_affine_depth(scope, sum)?;
        }
        Ok(sum)
    }

    fn affine_product(&mut self, scope: &mut Scope<'a>) -> Result<Expr> {
        let mut product = self.affine_factor(scope)?;
        while let (mark, Some((name, operator))) =
            (self.mark(), PRODUCTS.into_iter().find(|(name, _)| self.eat(name)))
        {
            let factor = self.affine_factor(scope)?;
            if !scope.exprs.is_symbolic(factor)
                && (operator != Operator::Mul || !scope.exprs.is_symbolic(product))
            {
                let side = if operator == Operator::Mul { "one side" } else { "the right side" };
                return Err(self.error_at(
                    mark,
                    format!("this is not affine: {side} of `{name}` must hold no dimension"),
                ));
            }
            product = scope.exprs.apply(operator, product, factor);
            self.check_affine_depth(scope, product)?;
        }
        Ok(product)
    }

    fn affine_factor(&mut self, scope: &mut Scope<'a>) -> Result<Expr> {
        let mark = self.mark();
        if self.eat("-") {
            return self.nested(|p| p.affine_factor(scope)).map(|factor| scope.exprs.times(factor, -1));
        }
        if self.eat("(") {
            let sum = self.nested(|p| p.affine_sum(scope))?;
            return self.expect(")").map(|()| sum);
        }
        if self.peek_integer() {
            return self.integer().map(|value| scope.exprs.constant(value));
        }
        let name = self.keyword().map_err(|_| self.expected("an affine expression"))?;
        let undeclared =
            || self.unknown(mark, format!("`{}` is neither a dimension nor a symbol here", shortened(name)));
        scope.names.get(name).copied().ok_or_else(undeclared)
    }

    fn check_affine_depth(&self, scope: &Scope<'a>, expr: Expr) -> Result {
        if scope.exprs.depth(expr) <= MAX_DEPTH {
            return Ok(());
        }
        Err(self.error(format!("this affine expression nests deeper than the limit of {MAX_DEPTH}")))
    }
}

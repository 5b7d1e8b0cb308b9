//! A run of ops, written down so that two runs are equal if they differ only in the values that they take
//! from outside.

use rustc_hash::FxHashMap;
use unbraid_ir::{Attr, Block, Ir, Op, OpName, Type, Use, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Token {
    Op(OpName),
    Attr(Option<Attr>),
    /// A value is defined.
    Defines(Type),
    /// An operand is the value that was defined at this position.
    Inner(usize),
    /// An operand comes from outside, or from further down.
    Outer(Type),
    Successor(Block),
    Region,
    Block,
    End,
}

#[derive(Default)]
pub(crate) struct Shape {
    pub(crate) tokens: Vec<Token>,
    /// The place of each [`Token::Outer`].
    pub(crate) outer: Vec<Use>,
    defined: FxHashMap<Value, usize>,
}

/// These recurse into regions, so the caller bounds the depth.
impl Shape {
    pub(crate) fn of_op(ir: &Ir, op: Op) -> Self {
        let mut shape = Self::default();
        shape.add_op(ir, op);
        shape
    }

    pub(crate) fn of_block(ir: &Ir, block: Block) -> Self {
        let mut shape = Self::default();
        shape.add_block(ir, block);
        shape
    }

    /// The values that it takes from outside, once for each use.
    pub(crate) fn outer_values<'a>(&'a self, ir: &'a Ir) -> impl Iterator<Item = Value> {
        self.outer.iter().map(|place| place.op.operand(ir, place.index))
    }

    fn define(&mut self, ir: &Ir, value: Value) {
        self.defined.insert(value, self.tokens.len());
        self.tokens.push(Token::Defines(value.ty(ir)));
    }

    fn add_block(&mut self, ir: &Ir, block: Block) {
        self.tokens.push(Token::Block);
        block.arguments(ir).for_each(|argument| self.define(ir, argument));
        block.ops(ir).for_each(|op| self.add_op(ir, op));
    }

    fn add_op(&mut self, ir: &Ir, op: Op) {
        self.tokens.push(Token::Op(op.name(ir)));
        self.tokens.extend(op.properties(ir).chain([op.attributes(ir)]).map(Token::Attr));
        for (index, operand) in op.operands(ir).enumerate() {
            let inner = self.defined.get(&operand).map(|&position| Token::Inner(position));
            self.outer.extend(inner.is_none().then_some(Use { op, index }));
            self.tokens.push(inner.unwrap_or(Token::Outer(operand.ty(ir))));
        }
        self.tokens.extend(op.successors(ir).map(Token::Successor));
        op.results(ir).for_each(|result| self.define(ir, result));
        for region in op.regions(ir) {
            self.tokens.push(Token::Region);
            region.blocks(ir).for_each(|block| self.add_block(ir, block));
        }
        self.tokens.push(Token::End);
    }
}

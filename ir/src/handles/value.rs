//! Reading a value and its uses.

use smallvec::SmallVec;

use super::items::linked;
use crate::storage::pool::NONE;
use crate::storage::records::{ARGUMENT, List};
use crate::{Attr, Block, Ir, Location, Op, Traits, Type, TypedOp, Value};

/// An owned list of values, which borrows nothing and allocates only past four.
pub type Values = SmallVec<[Value; 4]>;

/// What defines a [`Value`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    /// It is this op's result at this index.
    Result(Op, usize),
    /// It is this block's argument at this index.
    Argument(Block, usize),
    /// Nothing yet, or nothing any more: see [`Edit::detached_value`](crate::Edit::detached_value).
    Detached,
}

/// A place where a value is an operand, or where a block is a successor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "OpOperand", alias = "BlockOperand")]
pub struct Use {
    /// The op that makes the use.
    pub op: Op,
    /// The index among its operands, or among its successors.
    pub index: usize,
}

impl Ir {
    #[cold]
    #[inline(never)]
    fn first_listed_slot(&self, list: List) -> Option<Attr> {
        Attr::from_bits(self.words[list.at(0)])
    }

    /// What `item` gives for each use record from `first` on.
    #[inline]
    pub(super) fn uses_from<T>(
        &self,
        first: u32,
        item: impl Fn(u32) -> T + Copy,
    ) -> impl Iterator<Item = T> + Copy {
        linked(first, move |index| (item(index), self.uses[index].next))
    }
}

impl Value {
    /// Its type.
    #[inline(always)]
    pub fn ty(self, ir: &Ir) -> Type {
        self.data(ir).ty
    }

    /// What defines it.
    #[inline(always)]
    pub fn definition(self, ir: &Ir) -> Definition {
        let data = self.data(ir);
        let index = (data.position & !ARGUMENT) as usize;
        match data.owner {
            NONE => Definition::Detached,
            block if data.position & ARGUMENT != 0 => Definition::Argument(Block::at(ir, block), index),
            op => Definition::Result(Op::at(ir, op), index),
        }
    }

    /// Whether nothing defines it: see [`Definition::Detached`].
    #[inline(always)]
    pub fn is_detached(self, ir: &Ir) -> bool {
        self.data(ir).owner == NONE
    }

    /// The op whose result it is.
    #[inline(always)]
    pub fn defining_op(self, ir: &Ir) -> Option<Op> {
        let data = self.data(ir);
        if data.position & ARGUMENT == 0 { Op::link(ir, data.owner) } else { None }
    }

    /// The op whose result it is, if that is a `T`.
    #[inline(always)]
    #[doc(alias = "getDefiningOp")]
    pub fn defined_by<T: TypedOp>(self, ir: &Ir) -> Option<T> {
        self.defining_op(ir)?.cast(ir)
    }

    /// Its value, if an op with [`Traits::CONSTANT`] defines it.
    #[inline(always)]
    #[doc(alias = "m_Constant")]
    pub fn constant(self, ir: &Ir) -> Option<Attr> {
        let data = self.data(ir);
        let op = ir.ops.get(data.owner).filter(|_| data.position & ARGUMENT == 0)?;
        match op.properties.list() {
            _ if !op.def.traits.contains(Traits::CONSTANT) => None,
            None => op.properties.inline_slot(0),
            Some(list) => ir.first_listed_slot(list),
        }
    }

    /// The block whose argument it is, or that holds its op.
    #[inline]
    pub fn block(self, ir: &Ir) -> Option<Block> {
        match self.definition(ir) {
            Definition::Result(op, _) => op.block(ir),
            Definition::Argument(block, _) => Some(block),
            Definition::Detached => None,
        }
    }

    /// Where it came from. For a result, that is its op's location.
    #[inline(always)]
    pub fn location(self, ir: &Ir) -> Location {
        self.defining_op(ir).map_or(self.data(ir).location, |op| op.location(ir))
    }

    /// Its uses, newest first.
    #[inline]
    pub fn uses(self, ir: &Ir) -> impl Iterator<Item = Use> + Copy + use<'_> {
        ir.uses_from(self.data(ir).first_use, |index| {
            let user = ir.uses[index].user;
            Use { op: Op::at(ir, user), index: (index - ir.ops[user].operands.start) as usize }
        })
    }

    /// The op of each of its uses.
    #[inline]
    pub fn users(self, ir: &Ir) -> impl Iterator<Item = Op> + Copy + use<'_> {
        ir.uses_from(self.data(ir).first_use, |index| Op::at(ir, ir.uses[index].user))
    }

    /// Whether it has a use.
    #[inline(always)]
    pub fn is_used(self, ir: &Ir) -> bool {
        self.data(ir).first_use != NONE
    }

    /// Whether it has exactly one use.
    #[inline(always)]
    pub fn has_one_use(self, ir: &Ir) -> bool {
        ir.uses.get(self.data(ir).first_use).is_some_and(|first| first.next == NONE)
    }
}

//! Reading a value and its uses.

use smallvec::SmallVec;

use super::items::linked;
use crate::storage::pool::NONE;
use crate::storage::records::{ARGUMENT, Defined, OpData};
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
    /// What `item` gives for each use from `first` on, given its index, its op and that op's record.
    #[inline(always)]
    pub(super) fn uses_from<T>(
        &self,
        first: u32,
        item: impl Fn(u32, Op, &OpData) -> T + Copy,
    ) -> impl Iterator<Item = T> + Copy {
        linked(
            first,
            #[inline(always)]
            move |index| {
                let (place, user, data) = self.use_and_user(index);
                (item(index, Op::new(user, data.generation), data), place.next)
            },
        )
    }
}

impl Value {
    /// The record that it lies in, if it is that op's only result.
    #[inline(always)]
    pub(crate) fn house(self, ir: &Ir) -> Option<&OpData> {
        let is_its_own =
            |op: &&OpData| op.value.generation == self.generation() && op.results == Defined(self.index());
        ir.ops.get(self.index()).filter(is_its_own)
    }

    /// The op whose result it is, with its record.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn definer(self, ir: &Ir) -> Option<(Op, &OpData)> {
        if let Some(house) = self.house(ir) {
            return Some((Op::new(self.index(), self.generation()), house));
        }
        let (op, data) = self.other_definer(ir)?;
        Some((Op::new(op, data.generation), data))
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn other_definer(self, ir: &Ir) -> Option<(u32, &OpData)> {
        let data = self.data(ir);
        (data.position & ARGUMENT == 0 && data.owner != NONE).then(|| (data.owner, &ir.ops[data.owner]))
    }

    /// Its type.
    #[inline(always)]
    #[track_caller]
    pub fn ty(self, ir: &Ir) -> Type {
        self.data(ir).ty
    }

    /// What defines it.
    #[inline(always)]
    #[track_caller]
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
    #[track_caller]
    pub fn is_detached(self, ir: &Ir) -> bool {
        self.data(ir).owner == NONE
    }

    /// The op whose result it is.
    #[inline(always)]
    #[track_caller]
    pub fn defining_op(self, ir: &Ir) -> Option<Op> {
        Some(self.definer(ir)?.0)
    }

    /// The op whose result it is, if that is a `T`.
    #[inline(always)]
    #[doc(alias = "getDefiningOp")]
    #[track_caller]
    pub fn defined_by<T: TypedOp>(self, ir: &Ir) -> Option<T> {
        let (op, data) = self.definer(ir)?;
        std::ptr::eq(data.def, T::op_name().def()).then(|| T::from_op_unchecked(op))
    }

    /// Its value, if an op with [`Traits::CONSTANT`] defines it.
    #[inline(always)]
    #[doc(alias = "m_Constant")]
    #[track_caller]
    pub fn constant(self, ir: &Ir) -> Option<Attr> {
        match self.house(ir) {
            Some(op) if !op.def.traits.contains(Traits::CONSTANT) => None,
            Some(op) if op.properties.list().is_none() => op.properties.inline_slot(0),
            _ => self.other_constant(ir),
        }
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn other_constant(self, ir: &Ir) -> Option<Attr> {
        let (_, op) = self.other_definer(ir).filter(|(_, op)| op.def.traits.contains(Traits::CONSTANT))?;
        ir.slot_of(op, 0)
    }

    /// The block whose argument it is, or that holds its op.
    #[inline]
    #[track_caller]
    pub fn block(self, ir: &Ir) -> Option<Block> {
        match self.definition(ir) {
            Definition::Result(op, _) => op.block(ir),
            Definition::Argument(block, _) => Some(block),
            Definition::Detached => None,
        }
    }

    /// Where it came from. For a result, that is its op's location.
    #[inline(always)]
    #[track_caller]
    pub fn location(self, ir: &Ir) -> Location {
        self.definer(ir).map_or_else(|| ir.own_location(self.index()), |(_, op)| op.location)
    }

    /// Its uses, newest first.
    #[inline]
    #[track_caller]
    pub fn uses(self, ir: &Ir) -> impl Iterator<Item = Use> + Copy + use<'_> {
        ir.uses_from(self.data(ir).first_use, |index, op, data| Use {
            op,
            index: (index - data.operand_run(op.index()).start) as usize,
        })
    }

    /// The op of each of its uses.
    #[inline]
    #[track_caller]
    pub fn users(self, ir: &Ir) -> impl Iterator<Item = Op> + Copy + use<'_> {
        ir.uses_from(self.data(ir).first_use, |_, op, _| op)
    }

    /// Whether it has a use.
    #[inline(always)]
    #[track_caller]
    pub fn is_used(self, ir: &Ir) -> bool {
        self.data(ir).first_use != NONE
    }

    /// Whether it has exactly one use.
    #[inline(always)]
    #[track_caller]
    pub fn has_one_use(self, ir: &Ir) -> bool {
        let first = self.data(ir).first_use;
        first != NONE && ir.use_at(first).next == NONE
    }
}

//! Reading an op.

use std::any::Any;

use super::checked;
use super::items::{Items, indexed, linked};
use crate::definition::{OpDef, UNKNOWN_NAME_SLOT};
use crate::storage::records::{Defined, OpData};
use crate::{Attr, Block, Diagnostic, Ir, Location, Op, OpName, Region, Traits, Type, TypedOp, Value};

/// What a fold hook found. A hook that finds nothing returns `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "OpFoldResult")]
pub enum Folded {
    /// The hook simplified the op itself, which stays.
    InPlace,
    /// The result is this value, which exists already.
    Value(Value),
    /// The result is this constant.
    Constant(Attr),
    /// A `Value` or a `Constant` for each of several results.
    Results(Vec<Folded>),
}

impl From<Value> for Folded {
    #[inline]
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<Attr> for Folded {
    #[inline]
    fn from(constant: Attr) -> Self {
        Self::Constant(constant)
    }
}

impl Ir {
    #[inline(always)]
    pub(crate) fn name_of(&self, op: &OpData) -> OpName {
        if !op.def.traits.contains(Traits::UNKNOWN) {
            return OpName::new(op.def);
        }
        std::hint::cold_path();
        OpName::with_spelling(op.def, self.slot_of(op, UNKNOWN_NAME_SLOT))
    }
}

/// Its kind.
impl Op {
    #[inline(always)]
    #[track_caller]
    pub(crate) fn def(self, ir: &Ir) -> &'static OpDef {
        self.data(ir).def
    }

    /// Its kind.
    #[inline(always)]
    #[track_caller]
    pub fn name(self, ir: &Ir) -> OpName {
        ir.name_of(self.data(ir))
    }

    /// Whether it is a `T`.
    #[inline(always)]
    #[doc(alias = "isa")]
    #[track_caller]
    pub fn is<T: TypedOp>(self, ir: &Ir) -> bool {
        std::ptr::eq(self.def(ir), T::op_name().def())
    }

    /// This op as a `T`, if it is one.
    #[inline(always)]
    #[doc(alias = "dyn_cast")]
    #[track_caller]
    pub fn cast<T: TypedOp>(self, ir: &Ir) -> Option<T> {
        self.is::<T>(ir).then(|| T::from_op_unchecked(self))
    }

    /// Whether it has all of `traits`.
    #[inline(always)]
    #[doc(alias = "hasTrait")]
    #[track_caller]
    pub fn has(self, ir: &Ir, traits: Traits) -> bool {
        self.def(ir).traits.contains(traits)
    }

    /// Its interface of type `I`.
    #[inline]
    #[track_caller]
    pub fn interface<I: Any>(self, ir: &Ir) -> Option<&I> {
        OpName::new(self.def(ir)).interface(ir)
    }

    /// Runs its fold hook. This replaces nothing: that is up to the caller.
    #[inline]
    #[track_caller]
    pub fn fold(self, ir: &mut Ir) -> Option<Folded> {
        self.def(ir).fold?(ir, self)
    }

    /// Where it came from.
    #[inline(always)]
    #[track_caller]
    pub fn location(self, ir: &Ir) -> Location {
        self.data(ir).location
    }

    /// An error at its location, whose message follows the words `'dialect.name' op`.
    #[cold]
    #[doc(alias = "emitOpError")]
    #[track_caller]
    pub fn error(self, ir: &Ir, message: impl Into<Diagnostic>) -> Diagnostic {
        message.into().with_prefix(&format!("'{}' op ", self.name(ir).as_str(ir))).at(ir, self.location(ir))
    }
}

/// Its operands, results, successors and regions. An index that is out of range panics.
impl Op {
    /// The number of operands.
    #[inline(always)]
    #[track_caller]
    pub fn operand_count(self, ir: &Ir) -> usize {
        self.data(ir).operand_count() as usize
    }

    /// The operand at `index`.
    #[inline(always)]
    #[track_caller]
    pub fn operand(self, ir: &Ir, index: usize) -> Value {
        let data = self.data(ir);
        if data.operands.is_housed() && index < data.operands.0 as usize {
            return ir.operand_of(data, index as u32);
        }
        std::hint::cold_path();
        ir.operand_of(data, checked("operand", index, data.operand_count()))
    }

    /// Its operands.
    #[inline(always)]
    #[track_caller]
    pub fn operands(self, ir: &Ir) -> impl Items<Value> + use<'_> {
        let data = self.data(ir);
        indexed(0..data.operand_count(), move |at| ir.operand_of(data, at))
    }

    /// The types of its operands.
    #[inline(always)]
    #[track_caller]
    pub fn operand_types(self, ir: &Ir) -> impl Items<Type> + use<'_> {
        let data = self.data(ir);
        indexed(0..data.operand_count(), move |at| ir.value_at(ir.operand_of(data, at).index()).ty)
    }

    /// The value in its record, which was born with the same generation.
    #[inline(always)]
    fn housed_value(self) -> Value {
        Value::new(self.index(), self.generation())
    }

    /// The number of results.
    #[inline(always)]
    #[track_caller]
    pub fn result_count(self, ir: &Ir) -> usize {
        ir.defined_len(self.data(ir).results) as usize
    }

    /// The result at `index`.
    #[inline(always)]
    #[track_caller]
    pub fn result_at(self, ir: &Ir, index: usize) -> Value {
        let results = self.data(ir).results;
        if index == 0 && results == Defined(self.index()) {
            return self.housed_value();
        }
        Value::at(ir, ir.defined_at(results, checked("result", index, ir.defined_len(results))))
    }

    /// Its first result, which for most ops is the only one.
    #[inline(always)]
    #[track_caller]
    pub fn result(self, ir: &Ir) -> Value {
        self.result_at(ir, 0)
    }

    /// Its results.
    #[inline(always)]
    #[track_caller]
    pub fn results(self, ir: &Ir) -> impl Items<Value> + use<'_> {
        let results = self.data(ir).results;
        indexed(0..ir.defined_len(results), move |position| Value::at(ir, ir.defined_at(results, position)))
    }

    /// The types of its results.
    #[inline(always)]
    #[track_caller]
    pub fn result_types(self, ir: &Ir) -> impl Items<Type> + use<'_> {
        let results = self.data(ir).results;
        indexed(0..ir.defined_len(results), move |position| ir.value_at(ir.defined_at(results, position)).ty)
    }

    /// Whether any of its results is used.
    #[inline(always)]
    #[track_caller]
    pub fn is_used(self, ir: &Ir) -> bool {
        ir.is_result_used(self.index(), self.data(ir))
    }

    /// The successor at `index`.
    #[inline]
    #[track_caller]
    pub fn successor(self, ir: &Ir, index: usize) -> Block {
        let run = ir.successor_run(self.data(ir));
        Block::from_link(ir.loose_uses[run.start + checked("successor", index, run.len)].data.target)
    }

    /// The blocks that it may branch to.
    #[inline(always)]
    #[track_caller]
    pub fn successors(self, ir: &Ir) -> impl Items<Block> + use<'_> {
        indexed(ir.successor_run(self.data(ir)).indices(), |index| {
            Block::from_link(ir.loose_uses[index].data.target)
        })
    }

    /// The region at `index`.
    #[inline]
    #[track_caller]
    pub fn region(self, ir: &Ir, index: usize) -> Region {
        let data = self.data(ir);
        Region::at(ir, ir.region_at(data, checked("region", index, ir.region_count(data))))
    }

    /// Its regions.
    #[inline(always)]
    #[track_caller]
    pub fn regions(self, ir: &Ir) -> impl Items<Region> + use<'_> {
        let data = self.data(ir);
        indexed(0..ir.region_count(data), move |position| Region::at(ir, ir.region_at(data, position)))
    }
}

/// Its properties, written `<{...}>`, and its discardable attributes, written `{...}`.
impl Op {
    /// The property in `slot`, as [`OpName::property_count`] numbers them. One at its default is `None`.
    #[inline(always)]
    #[track_caller]
    pub fn property_at(self, ir: &Ir, slot: usize) -> Option<Attr> {
        let data = self.data(ir);
        checked("property slot", slot, data.def.slot_count() as u32);
        ir.slot_of(data, slot)
    }

    /// All of its property slots.
    #[inline]
    #[track_caller]
    pub fn properties(self, ir: &Ir) -> impl Items<Option<Attr>> + use<'_> {
        let data = self.data(ir);
        indexed(0..ir.name_of(data).property_count() as u32, |slot| ir.slot_of(data, slot as usize))
    }

    /// The property `name`, declared or not. One at its default is `None`.
    #[track_caller]
    pub fn property(self, ir: &Ir, name: &str) -> Option<Attr> {
        match self.name(ir).property_slot(name) {
            Some(slot) => self.property_at(ir, slot),
            None => self.undeclared_properties(ir)?.get(ir, name),
        }
    }

    /// The dictionary of the properties that its kind does not declare: for an unknown op, all of them.
    #[inline(always)]
    #[track_caller]
    pub fn undeclared_properties(self, ir: &Ir) -> Option<Attr> {
        self.property_at(ir, self.def(ir).undeclared_slot()?)
    }

    /// The dictionary of its discardable attributes, unless it has none.
    #[inline(always)]
    #[track_caller]
    pub fn attributes(self, ir: &Ir) -> Option<Attr> {
        ir.attributes_of(self.data(ir))
    }

    /// The discardable attribute `name`.
    #[track_caller]
    pub fn attribute(self, ir: &Ir, name: &str) -> Option<Attr> {
        self.attributes(ir)?.get(ir, name)
    }
}

/// Its place.
impl Op {
    /// The block that holds it. A top-level op has none.
    #[inline(always)]
    #[track_caller]
    pub fn block(self, ir: &Ir) -> Option<Block> {
        let block = self.data(ir).block;
        if block.is_none() && ir.is_fenced {
            crate::driving::stop_at_fence();
        }
        block
    }

    /// The region that holds it.
    #[inline]
    #[track_caller]
    pub fn parent_region(self, ir: &Ir) -> Option<Region> {
        self.block(ir)?.region(ir)
    }

    /// The op that holds it.
    #[inline]
    #[track_caller]
    pub fn parent_op(self, ir: &Ir) -> Option<Op> {
        self.block(ir)?.parent_op(ir)
    }

    /// This op, then the ops around it, from the inside out.
    #[inline]
    #[track_caller]
    pub fn ancestors(self, ir: &Ir) -> impl Iterator<Item = Op> + use<'_> {
        // Unlike `successors`, this looks at no parent before it is asked for.
        let mut last = None::<Op>;
        std::iter::from_fn(move || {
            last = Some(last.map_or(Some(self), |op| op.parent_op(ir))?);
            last
        })
    }

    /// The nearest `T` around it.
    #[doc(alias = "getParentOfType")]
    #[track_caller]
    pub fn enclosing<T: TypedOp>(self, ir: &Ir) -> Option<T> {
        self.ancestors(ir).skip(1).find_map(|op| op.cast(ir))
    }

    /// The op after it in its block.
    #[inline(always)]
    #[track_caller]
    pub fn next(self, ir: &Ir) -> Option<Op> {
        Op::link(ir, self.data(ir).next)
    }

    /// This op, then those after it in its block.
    #[inline(always)]
    #[track_caller]
    pub fn onward(self, ir: &Ir) -> impl Iterator<Item = Op> + Copy + use<'_> {
        linked(self.checked_index(ir), |op| (Op::at(ir, op), ir.ops[op].next))
    }

    /// The op before it in its block.
    #[inline(always)]
    #[track_caller]
    pub fn prev(self, ir: &Ir) -> Option<Op> {
        Op::link(ir, self.data(ir).prev)
    }

    /// Whether it comes before `other` in the same block.
    ///
    /// This takes time in their distance. For many questions use [`Dominance`](crate::Dominance).
    #[doc(alias = "isBeforeInBlock")]
    #[track_caller]
    pub fn is_before(self, ir: &Ir, other: Op) -> bool {
        if self == other || self.block(ir) != other.block(ir) {
            return false;
        }
        let (mut ahead, mut behind) = (self.next(ir), self.prev(ir));
        while let (Some(later), Some(earlier)) = (ahead, behind) {
            if later == other || earlier == other {
                return later == other;
            }
            (ahead, behind) = (later.next(ir), earlier.prev(ir));
        }
        ahead.is_some()
    }
}

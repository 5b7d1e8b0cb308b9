//! Finding a value or a use by its index.
//!
//! Most are *housed*: they lie in the record of the op that they were made with, and take their index from
//! it. The others are *loose*, in pools of their own. All three pools draw page numbers from one counter, so
//! an index is loose exactly if the pool of ops lacks its page, and telling them apart costs no extra test.

use std::hint::cold_path;

use super::Ir;
use super::pool::{NONE, out_of_reach};
use super::records::{Defined, HOUSED_USES, LooseUse, OpData, UseData, ValueData};
use crate::{Location, Value};

impl Ir {
    #[inline(always)]
    pub(crate) fn find_value(&self, index: u32) -> Option<&ValueData> {
        if let Some(house) = self.ops.get(index) {
            return Some(&house.value);
        }
        Some(&self.loose_values.get(index)?.data)
    }

    #[inline(always)]
    pub(crate) fn value_at(&self, index: u32) -> &ValueData {
        self.find_value(index).unwrap_or_else(|| out_of_reach())
    }

    #[inline(always)]
    pub(super) fn value_mut(&mut self, index: u32) -> &mut ValueData {
        if let Some(house) = self.ops.get_mut(index) {
            return &mut house.value;
        }
        &mut self.loose_values[index].data
    }

    /// The location of a value that is no op's result.
    #[inline]
    pub(crate) fn own_location(&self, value: u32) -> Location {
        self.ops.get(value).map_or_else(|| self.loose_values[value].location, |house| house.location)
    }

    #[inline]
    pub(super) fn arena_of_value(&self, value: u32) -> u32 {
        if self.ops.page(value).is_some() {
            self.ops.arena_of(value)
        } else {
            self.loose_values.arena_of(value)
        }
    }

    /// The result of the op `index`, whose record is `op`, if it has only the one that it houses.
    #[inline(always)]
    pub(crate) fn only_result<'a>(&'a self, index: u32, op: &'a OpData) -> Option<&'a ValueData> {
        (op.results == Defined(index)).then_some(&op.value)
    }

    #[inline(always)]
    pub(crate) fn use_at(&self, index: u32) -> &UseData {
        if let Some(house) = self.ops.get(index / HOUSED_USES) {
            return &house.uses[(index % HOUSED_USES) as usize];
        }
        &self.loose_uses[index].data
    }

    #[inline(always)]
    pub(super) fn use_mut(&mut self, index: u32) -> &mut UseData {
        if let Some(house) = self.ops.get_mut(index / HOUSED_USES) {
            return &mut house.uses[(index % HOUSED_USES) as usize];
        }
        &mut self.loose_uses[index].data
    }

    /// The use `index`, the op that makes it, and that op's record.
    #[inline(always)]
    pub(crate) fn use_and_user(&self, index: u32) -> (&UseData, u32, &OpData) {
        if let Some(house) = self.ops.get(index / HOUSED_USES) {
            return (&house.uses[(index % HOUSED_USES) as usize], index / HOUSED_USES, house);
        }
        let LooseUse { data, user } = &self.loose_uses[index];
        (data, *user, &self.ops[*user])
    }

    /// The operand of `op` at `position`, which must be in range.
    #[inline(always)]
    pub(crate) fn operand_of(&self, op: &OpData, position: u32) -> Value {
        if op.operands.is_housed() {
            return Value::from_link(op.uses[(position % HOUSED_USES) as usize].target);
        }
        cold_path();
        Value::from_link(self.loose_uses[op.operands.0 + position].data.target)
    }

    /// Whether a result of the op `index`, whose record is `op`, has a use.
    #[inline(always)]
    pub(crate) fn is_result_used(&self, index: u32, op: &OpData) -> bool {
        match self.only_result(index, op) {
            Some(value) => value.first_use != NONE,
            None => {
                cold_path();
                op.results != Defined::EMPTY && self.is_any_used(op.results)
            }
        }
    }

    #[inline(never)]
    pub(crate) fn is_any_used(&self, defined: Defined) -> bool {
        (0..self.defined_len(defined)).any(|at| self.value_at(self.defined_at(defined, at)).first_use != NONE)
    }
}

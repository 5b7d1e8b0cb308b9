//! Edits in place. Each checks its handles first, does nothing if nothing would change, and records
//! itself in the journal.

use smallvec::SmallVec;

use super::journal::Entry;
use super::pool::{NONE, capacity};
use super::records::{ARGUMENT, Defined, List, Properties, Run, UseData, extra};
use super::{Edge, Ir};
use crate::definition::OpDef;
use crate::{Attr, Block, Location, Op, OpName, Type, Value};

impl Ir {
    /// Points the use record `index` at `target`.
    #[inline(always)]
    pub(crate) fn retarget_use(&mut self, edge: Edge, index: u32, target: u32) {
        if self.use_at(index).target.index != target {
            let old = self.unlink_use(edge, index);
            self.link_use(edge, index, target, NONE);
            self.record(Entry::UseSet { edge, index, target: old.target.index, prev: old.prev });
        }
    }

    #[inline]
    #[track_caller]
    pub(crate) fn retarget_all_uses(&mut self, from: Value, to: Value) {
        let (is_used, _) = (from.is_used(self), to.data(self));
        if from != to {
            if is_used {
                self.replace_result(from, to);
            }
            self.collect_value(from.index());
        }
    }

    /// Makes each use of `from` one of `to`, which is another value. Listeners hear of it even if there is none.
    #[inline(always)]
    pub(crate) fn replace_result(&mut self, from: Value, to: Value) {
        let front = to.data(self).first_use;
        let first = std::mem::replace(&mut self.value_mut(from.index()).first_use, NONE);
        if first != NONE {
            self.move_uses(from.index(), first, to, front);
        }
        self.record(Entry::ValueReplaced { from: from.index(), to: to.index() });
    }

    /// Gives `to`, whose first use is `front`, the list of uses from `index` on, which was taken from the value
    /// `from`. Each goes to the front in its turn.
    #[inline(always)]
    fn move_uses(&mut self, from: u32, mut index: u32, to: Value, mut front: u32) {
        if front != NONE {
            self.use_mut(front).prev = index;
        }
        while index != NONE {
            let place = self.use_mut(index);
            let next = place.next;
            *place = UseData { target: to.to_link(), prev: next, next: front };
            self.record(Entry::UseMoved { index, from });
            (front, index) = (index, next);
        }
        self.value_mut(to.index()).first_use = front;
    }

    #[inline]
    #[track_caller]
    pub(crate) fn write_operands(&mut self, op: Op, values: &[Value]) {
        self.check_live(values);
        self.set_targets(Edge::Operand, op.checked_index(self), values.iter().map(|value| value.index()));
    }

    #[track_caller]
    pub(crate) fn write_successors(&mut self, op: Op, blocks: &[Block]) {
        blocks.iter().for_each(|block| _ = block.data(self));
        self.set_targets(Edge::Successor, op.checked_index(self), blocks.iter().map(|block| block.index()));
    }

    /// Gives `op` these operands or successors, of any number.
    #[inline]
    fn set_targets(&mut self, edge: Edge, op: u32, targets: impl ExactSizeIterator<Item = u32>) {
        let data = &self.ops[op];
        let run = if edge == Edge::Operand { data.operand_run(op) } else { self.successor_run(data) };
        if run.len as usize == targets.len() {
            run.indices().zip(targets).for_each(|(index, target)| self.retarget_use(edge, index, target));
        } else {
            self.replace_run(edge, op, targets);
        }
    }

    #[inline]
    pub(super) fn replace_run(&mut self, edge: Edge, op: u32, targets: impl ExactSizeIterator<Item = u32>) {
        if edge == Edge::Successor {
            self.ensure_extra(op);
        }
        let run = self.swap_run(edge, op, Run::default());
        self.unlink_run(edge, run);
        let newer = self.link_new_run(edge, self.ops.arena_of(op), op, targets);
        self.swap_run(edge, op, newer);
        self.record(Entry::UsesSet { edge, op, run });
    }

    #[inline]
    pub(super) fn swap_run(&mut self, edge: Edge, op: u32, run: Run) -> Run {
        if edge == Edge::Operand {
            let data = &mut self.ops[op];
            let old = data.operand_run(op);
            data.set_operand_run(op, run);
            return old;
        }
        let (old, list) = (self.successor_run(&self.ops[op]), self.ops[op].extra);
        self.words[list.at(extra::SUCCESSOR_START)] = run.start;
        self.words[list.at(extra::SUCCESSOR_COUNT)] = run.len;
        old
    }

    fn ensure_extra(&mut self, op: u32) {
        if self.ops[op].extra == List::EMPTY {
            self.ops[op].extra = self.new_extra(self.ops.arena_of(op), None, Run::default(), 0);
            self.record(Entry::ExtraAdded(op));
        }
    }

    #[track_caller]
    pub(crate) fn write_property(&mut self, op: Op, slot: usize, attr: Option<Attr>) {
        if op.property_at(self, slot) == attr {
            return;
        }
        let (name, properties, op) = (op.name(self), op.data(self).properties, op.index());
        if slot != 0 && properties.list().is_none() {
            let first = [properties.inline_slot(0)];
            self.ops[op].properties = self.store_property_list(self.ops.arena_of(op), name, &first);
            self.record_rename(op, name.def(), properties);
        }
        let attr = self.swap_property(op, slot as u32, attr);
        self.record(Entry::PropertySet { op, slot: slot as u32, attr });
    }

    /// The op must have a list of properties, unless `slot` is the first.
    pub(super) fn swap_property(&mut self, op: u32, slot: u32, attr: Option<Attr>) -> Option<Attr> {
        self.unindex_symbol(op);
        let old = self.slot_of(&self.ops[op], slot as usize);
        match self.ops[op].properties.list() {
            Some(list) => self.words[list.at(slot)] = Attr::to_bits(attr),
            None => self.ops[op].properties = Properties::first(attr),
        }
        self.index_symbol(op);
        old
    }

    #[track_caller]
    pub(crate) fn write_attributes(&mut self, op: Op, attr: Option<Attr>) {
        if self.attributes_of(op.data(self)) != attr {
            self.ensure_extra(op.index());
            let attr = self.swap_attributes(op.index(), attr);
            self.record(Entry::AttributesSet { op: op.index(), attr });
        }
    }

    pub(super) fn swap_attributes(&mut self, op: u32, attr: Option<Attr>) -> Option<Attr> {
        self.unindex_symbol(op);
        let old =
            std::mem::replace(&mut self.words[self.ops[op].extra.at(extra::ATTRIBUTES)], Attr::to_bits(attr));
        self.index_symbol(op);
        Attr::from_bits(old)
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn write_kind(&mut self, op: Op, name: OpName, given: &[Option<Attr>]) {
        if op.name(self) == name && self.has_properties(op, given) {
            return;
        }
        let op = op.index();
        let properties = Properties::inline(name, given)
            .unwrap_or_else(|| self.store_property_list(self.ops.arena_of(op), name, given));
        self.note_kind(name.def());
        let (def, properties) = self.swap_kind(op, name.def(), properties);
        self.record_rename(op, def, properties);
    }

    #[inline(never)]
    fn has_properties(&self, op: Op, given: &[Option<Attr>]) -> bool {
        op.properties(self).enumerate().all(|(slot, attr)| attr == given.get(slot).copied().flatten())
    }

    #[inline(always)]
    pub(super) fn swap_kind(
        &mut self,
        op: u32,
        def: &'static OpDef,
        properties: Properties,
    ) -> (&'static OpDef, Properties) {
        self.unindex_symbol(op);
        let data = &mut self.ops[op];
        let old = (data.def, data.properties);
        (data.def, data.properties) = (def, properties);
        if data.may_define_symbol() {
            self.index_symbol(op);
        }
        old
    }

    #[track_caller]
    pub(crate) fn write_location(&mut self, op: Op, location: Location) {
        if op.location(self) != location {
            let location = std::mem::replace(&mut self.ops[op.index()].location, location);
            self.record(Entry::OpLocationSet { op: op.index(), location });
        }
    }

    #[inline]
    #[track_caller]
    pub(crate) fn write_type(&mut self, value: Value, ty: Type) {
        if value.ty(self) != ty {
            let ty = std::mem::replace(&mut self.value_mut(value.index()).ty, ty);
            self.record(Entry::TypeSet { value: value.index(), ty });
        }
    }

    #[track_caller]
    pub(crate) fn write_results(&mut self, op: Op, values: &[Value]) {
        let (results, op) = (op.data(self).results, op.index());
        if let Some(newer) = self.redefine(self.ops.arena_of(op), op, 0, results, values) {
            self.ops[op].results = newer;
            self.retire_defined(results, Entry::ResultsSet { op, results });
        }
    }

    #[track_caller]
    pub(crate) fn write_arguments(&mut self, block: Block, values: &[Value]) {
        let (arguments, block) = (block.data(self).arguments, block.index());
        if let Some(newer) = self.redefine(self.blocks.arena_of(block), block, ARGUMENT, arguments, values) {
            self.blocks[block].arguments = newer;
            self.retire_defined(arguments, Entry::ArgumentsSet { block, arguments });
        }
    }

    /// Gives the arguments of `from`, used or not, to `to`, which has none.
    pub(crate) fn move_arguments(&mut self, from: Block, to: Block) {
        let values: SmallVec<[Value; 8]> = from.arguments(self).collect();
        if !values.is_empty() {
            let arguments = std::mem::replace(&mut self.blocks[from.index()].arguments, Defined::EMPTY);
            self.own_values(arguments, NONE, 0);
            self.record(Entry::ArgumentsSet { block: from.index(), arguments });
            self.write_arguments(to, &values);
        }
    }

    /// Moves ownership from the values in `old` to `values`, and returns their list if it differs.
    #[inline(always)]
    fn redefine(
        &mut self,
        arena: u32,
        owner: u32,
        kind: u32,
        old: Defined,
        values: &[Value],
    ) -> Option<Defined> {
        let mut same = self.defined_len(old) as usize == values.len();
        for (position, value) in (0..).zip(values) {
            let data = value.data(self);
            let own = data.owner == owner && data.position & ARGUMENT == kind;
            assert!(
                own || data.owner == NONE,
                "{value:?} is defined elsewhere; only a detached value can be adopted"
            );
            same &= own && data.position == position | kind;
        }
        if same {
            return None;
        }
        self.own_values(old, NONE, 0);
        for (position, value) in (0..).zip(values) {
            let data = self.value_mut(value.index());
            if data.owner != NONE {
                values.iter().for_each(|value| self.value_mut(value.index()).owner = NONE);
                self.own_values(old, owner, kind);
                panic!("a value cannot be defined twice; list each result or argument once");
            }
            (data.owner, data.position) = (owner, position | kind);
        }
        Some(self.store_defined(arena, values))
    }

    #[inline(always)]
    fn store_defined(&mut self, arena: u32, values: &[Value]) -> Defined {
        if values.len() <= 1 {
            return values.first().map_or(Defined::EMPTY, |only| Defined(only.index()));
        }
        Defined::many(self.store_list(arena, values.iter().map(|value| value.index())))
    }

    /// Erases those values of `old` that lost their owner and have no uses, and records `entry`.
    #[inline(always)]
    fn retire_defined(&mut self, old: Defined, entry: Entry) {
        self.for_each_defined(
            old,
            #[inline(always)]
            |ir, _, value| ir.collect_value(value),
        );
        self.record(entry);
    }

    /// Adds an argument in amortized constant time.
    #[track_caller]
    pub(crate) fn push_argument(&mut self, block: Block, ty: Type, location: Location) -> Value {
        let arguments = block.data(self).arguments;
        let len = self.defined_len(arguments);
        let value = self.insert_detached_value(self.blocks.arena_of(block.index()), ty, location);
        if let Some(list) = arguments.list().filter(|_| capacity(len + 2) == capacity(len + 1)) {
            self.words[list.0] = len + 1;
            self.words[list.at(len)] = value.index();
            let data = self.value_mut(value.index());
            (data.owner, data.position) = (block.index(), len | ARGUMENT);
            self.record(Entry::ArgumentPushed(block.index()));
        } else {
            let values: SmallVec<[Value; 8]> = block.arguments(self).chain([value]).collect();
            self.write_arguments(block, &values);
        }
        value
    }

    pub(super) fn pop_argument(&mut self, block: u32) {
        if let Some(list) = self.blocks[block].arguments.list() {
            self.words[list.0] -= 1;
            let value = self.words[list.at(self.words[list.0])];
            self.value_mut(value).owner = NONE;
        }
    }

    /// Moves `op` into `block` after `prev`.
    #[inline]
    pub(crate) fn relocate_op(&mut self, op: u32, block: u32, prev: u32) {
        let old = (self.ops[op].block_index(), self.ops[op].prev);
        if prev != op && old != (block, prev) {
            self.unlink_op(op);
            self.link_op(op, block, prev);
            self.record(Entry::OpMoved { op, block: old.0, prev: old.1 });
        }
    }

    /// Moves `block` into `region` after `prev`.
    pub(crate) fn relocate_block(&mut self, block: u32, region: u32, prev: u32) {
        let old = self.blocks[block];
        if prev != block && (old.region, old.prev) != (region, prev) {
            self.unlink_block(block);
            self.link_block(block, region, prev);
            self.record(Entry::BlockMoved { block, region: old.region, prev: old.prev });
        }
    }

    pub(crate) fn swap_region_records(&mut self, a: u32, b: u32) {
        if a != b {
            self.exchange_regions(a, b);
            self.record(Entry::RegionsSwapped(a, b));
        }
    }
}

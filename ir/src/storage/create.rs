//! Making ops, values, blocks and regions. Handles are checked before anything changes.

use super::journal::Entry;
use super::pool::NONE;
use super::records::{
    ARGUMENT, BlockData, Defined, HOUSED_USES, List, LooseUse, LooseValue, Properties, RegionData, Run,
    VACATED, ValueData, extra,
};
use super::{Edge, Ir, MAX_SLOTS};
use crate::definition::{OpDef, UNKNOWN_NAME_SLOT};
use crate::{Attr, Block, Location, Op, OpName, OpState, Region, Traits, Type, Value};

/// Where a new op goes.
struct Place {
    block: Option<Block>,
    prev: u32,
    location: Location,
}

impl Ir {
    /// Makes an op in `block` after `prev`, or at the top level if there is no block.
    ///
    /// In a typed builder the choice below is made at compile time, and `state` is never written out.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn insert_op(
        &mut self,
        state: &OpState<'_>,
        location: Location,
        block: Option<Block>,
        prev: u32,
    ) -> Op {
        let place = Place { block, prev, location };
        match (state.result_types, Properties::inline(state.name, state.properties)) {
            (&[ty], Some(properties))
                if !state.needs_extra() && state.operands.len() <= HOUSED_USES as usize =>
            {
                self.insert_plain_op(state.name.def(), state.operands, ty, properties, &place)
            }
            _ => self.insert_any_op(state, &place),
        }
    }

    #[inline(never)]
    #[track_caller]
    fn insert_plain_op(
        &mut self,
        def: &'static OpDef,
        operands: &[Value],
        ty: Type,
        properties: Properties,
        place: &Place,
    ) -> Op {
        self.check_live(operands);
        let arena = self.arena_for(place);
        self.add_op(arena, def, operands, &[ty], place, |_, _| (properties, List::EMPTY))
    }

    #[inline(never)]
    #[track_caller]
    fn insert_any_op(&mut self, state: &OpState<'_>, place: &Place) -> Op {
        self.check_live(state.operands);
        state.successors.iter().for_each(|block| _ = block.data(self));
        for region in state.regions {
            assert!(region.data(self).op == NONE, "{region:?} belongs to an op; use `take_region` first");
        }
        let arena = self.arena_for(place);
        let op = self.add_op(arena, state.name.def(), state.operands, state.result_types, place, |ir, op| {
            let extra = if state.needs_extra() { ir.store_extra(arena, op, state) } else { List::EMPTY };
            (ir.store_properties(arena, state.name, state.properties), extra)
        });
        for (position, region) in (0..).zip(state.regions) {
            self.fill_region_slot(op.index(), position, region.index());
        }
        op
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn check_live(&self, values: &[Value]) {
        for value in values {
            value.data(self);
        }
    }

    #[inline(always)]
    fn arena_for(&self, place: &Place) -> u32 {
        place.block.map_or_else(|| self.top_arena(), |block| self.blocks.arena_of(block.index()))
    }

    /// `rest` stores the properties and the `extra` list of the op whose index it is given.
    #[inline(always)]
    fn add_op(
        &mut self,
        arena: u32,
        def: &'static OpDef,
        operands: &[Value],
        results: &[Type],
        &Place { block, prev, location }: &Place,
        rest: impl FnOnce(&mut Self, u32) -> (Properties, List),
    ) -> Op {
        let (op, data) = self.allocate_op(arena);
        let generation = data.generation;
        data.value = match results.first() {
            Some(&ty) => ValueData::unused(generation, ty, op, 0),
            None => ValueData { position: VACATED, ..data.value },
        };
        let results = match results {
            [] => Defined::EMPTY,
            [_] => Defined(op),
            _ => self.define_results(arena, op, results, location),
        };
        let operands = self.link_operands(arena, op, operands);
        let (properties, extra) = rest(self, op);
        let next = match block {
            Some(block) => self.splice_op_in(op, block.index(), prev),
            None => NONE,
        };
        let data = &mut self.ops[op];
        data.set_operand_run(op, operands);
        (data.def, data.results, *data.mark.get_mut()) = (def, results, 0);
        (data.properties, data.extra, data.location) = (properties, extra, location);
        (data.block, data.prev, data.next) = (block, prev, next);
        if data.may_define_symbol() {
            self.index_symbol(op);
        }
        self.note_kind(def);
        self.record(Entry::OpCreated(op));
        Op::new(op, generation)
    }

    /// Puts the detached `region` in the place of the op's empty one.
    fn fill_region_slot(&mut self, op: u32, position: u32, region: u32) {
        let empty = self.region_at(&self.ops[op], position);
        self.swap_region_records(empty, region);
        self.erase_empty_region(empty);
    }

    #[inline(never)]
    fn store_extra(&mut self, arena: u32, op: u32, state: &OpState<'_>) -> List {
        let successors =
            self.link_new_run(Edge::Successor, arena, op, state.successors.iter().map(|b| b.index()));
        let list = self.new_extra(arena, state.attributes, successors, state.region_count());
        let isolated = state.name.has(Traits::ISOLATED);
        for position in 0..state.region_count() as u32 {
            let stays = position as usize >= state.regions.len();
            let home = if isolated && stays { self.body_arena() } else { arena };
            self.words[list.at(extra::REGIONS + position)] = self.new_region(home, op, position);
        }
        list
    }

    pub(super) fn new_extra(
        &mut self,
        arena: u32,
        attributes: Option<Attr>,
        successors: Run,
        regions: usize,
    ) -> List {
        let list = self.allocate_list(arena, extra::REGIONS as usize + regions);
        let head = [Attr::to_bits(attributes), successors.start, successors.len];
        self.words.fill(list.at(extra::ATTRIBUTES), head.into_iter());
        list
    }

    /// The slots of an op called `name`. Those past the end of `given` are empty.
    #[inline(always)]
    fn store_properties(&mut self, arena: u32, name: OpName, given: &[Option<Attr>]) -> Properties {
        Properties::inline(name, given).unwrap_or_else(|| self.store_property_list(arena, name, given))
    }

    #[inline(never)]
    pub(super) fn store_property_list(
        &mut self,
        arena: u32,
        name: OpName,
        given: &[Option<Attr>],
    ) -> Properties {
        assert!(name.def().slot_count() <= MAX_SLOTS, "{name:?} is past the limit of {MAX_SLOTS} properties");
        let slots =
            (0..name.def().slot_count()).map(|slot| Attr::to_bits(given.get(slot).copied().flatten()));
        let list = self.store_list(arena, slots);
        if let Some(spelling) = name.unknown_spelling() {
            self.words[list.at(UNKNOWN_NAME_SLOT as u32)] = Attr::to_bits(Some(spelling));
        }
        Properties::many(list)
    }

    #[inline(always)]
    pub(super) fn free_properties(&mut self, properties: Properties) {
        if let Some(list) = properties.list() {
            self.free_list(list);
        }
    }

    /// The operands of the new `op`, housed if they fit.
    #[inline(always)]
    fn link_operands(&mut self, arena: u32, op: u32, values: &[Value]) -> Run {
        if values.len() > HOUSED_USES as usize {
            return self.link_new_run(Edge::Operand, arena, op, values.iter().map(|value| value.index()));
        }
        let run = Run::housed_in(op, values.len() as u32);
        for (position, value) in (0..).zip(values) {
            self.ops[op].uses[position as usize] =
                self.splice_use_in(Edge::Operand, run.start + position, value.index(), NONE);
        }
        run
    }

    /// Loose uses of `targets` by `user`.
    #[inline(always)]
    pub(super) fn link_new_run(
        &mut self,
        edge: Edge,
        arena: u32,
        user: u32,
        targets: impl ExactSizeIterator<Item = u32>,
    ) -> Run {
        let run = self.allocate_run(arena, targets.len());
        for (index, target) in (run.start..).zip(targets) {
            self.loose_uses[index] = LooseUse { data: self.splice_use_in(edge, index, target, NONE), user };
        }
        run
    }

    #[inline(always)]
    fn new_value(
        &mut self,
        arena: u32,
        owner: u32,
        position: u32,
        (ty, location): (Type, Location),
    ) -> Value {
        let (value, slot) = self.allocate_loose_value(arena);
        *slot = LooseValue { data: ValueData::unused(slot.data.generation, ty, owner, position), location };
        Value::new(value, slot.data.generation)
    }

    /// The results of a new op that has several. It houses the first.
    #[inline(always)]
    fn define_results(&mut self, arena: u32, op: u32, types: &[Type], location: Location) -> Defined {
        let list = self.allocate_list(arena, types.len());
        self.words[list.at(0)] = op;
        for (position, &ty) in (1..).zip(&types[1..]) {
            self.words[list.at(position)] = self.new_value(arena, op, position, (ty, location)).index();
        }
        Defined::many(list)
    }

    #[inline(always)]
    fn define_arguments(
        &mut self,
        arena: u32,
        block: u32,
        mut values: impl ExactSizeIterator<Item = (Type, Location)>,
    ) -> Defined {
        if values.len() <= 1 {
            let only = values.next().map(|only| self.new_value(arena, block, ARGUMENT, only));
            return only.map_or(Defined::EMPTY, |only| Defined(only.index()));
        }
        let list = self.allocate_list(arena, values.len());
        for (position, value) in (0..).zip(values) {
            self.words[list.at(position)] = self.new_value(arena, block, position | ARGUMENT, value).index();
        }
        Defined::many(list)
    }

    #[inline]
    pub(super) fn free_defined(&mut self, defined: Defined) {
        if let Some(list) = defined.list() {
            self.free_list(list);
        }
    }

    /// Makes a value that nothing defines yet.
    #[inline(always)]
    pub(crate) fn insert_detached_value(&mut self, arena: u32, ty: Type, location: Location) -> Value {
        let value = self.new_value(arena, NONE, 0, (ty, location));
        self.record(Entry::ValueCreated(value.index()));
        value
    }

    /// Makes a block in `region` after `prev`, or a detached one if `region` is `NONE`.
    pub(crate) fn insert_block(
        &mut self,
        arena: u32,
        region: u32,
        prev: u32,
        arguments: impl ExactSizeIterator<Item = (Type, Location)>,
    ) -> Block {
        let (block, &mut BlockData { generation, .. }) = self.allocate_block(arena);
        let arguments = self.define_arguments(arena, block, arguments);
        self.blocks[block] = BlockData {
            generation,
            region,
            prev,
            next: NONE,
            first: NONE,
            last: NONE,
            arguments,
            first_use: NONE,
        };
        self.link_block(block, region, prev);
        self.record(Entry::BlockCreated(block));
        Block::new(block, generation)
    }

    fn new_region(&mut self, arena: u32, op: u32, position: u32) -> u32 {
        let (region, data) = self.allocate_region(arena);
        *data = RegionData { generation: data.generation, op, position, first: NONE, last: NONE };
        region
    }

    /// Makes a region that no op holds yet.
    pub(crate) fn insert_detached_region(&mut self, arena: u32) -> Region {
        let region = self.new_region(arena, NONE, 0);
        self.record(Entry::RegionCreated(region));
        Region::at(self, region)
    }
}

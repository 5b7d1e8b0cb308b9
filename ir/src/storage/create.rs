//! Making ops, values, blocks and regions. Handles are checked before anything changes.

use super::journal::Entry;
use super::pool::NONE;
use super::records::{
    ARGUMENT, BlockData, Defined, List, OpData, Properties, RegionData, Run, ValueData, extra,
};
use super::{Edge, Ir, MAX_SLOTS};
use crate::definition::{OpDef, UNKNOWN_NAME_SLOT};
use crate::{Attr, Block, Location, Op, OpName, OpState, Region, Traits, Type, Value};

/// Where a new op goes.
struct Place {
    block: u32,
    prev: u32,
    location: Location,
}

impl Ir {
    /// Makes an op in `block` after `prev`, or at the top level if `block` is `NONE`.
    ///
    /// In a typed builder the choice below is made at compile time, and `state` is never written out.
    #[inline(always)]
    pub(crate) fn insert_op(&mut self, state: &OpState<'_>, location: Location, block: u32, prev: u32) -> Op {
        let place = Place { block, prev, location };
        match (state.result_types, Properties::inline(state.name, state.properties)) {
            (&[ty], Some(properties)) if !state.needs_extra() => {
                self.insert_plain_op(state.name.def(), state.operands, ty, properties, &place)
            }
            _ => self.insert_any_op(state, &place),
        }
    }

    #[inline(never)]
    fn insert_plain_op(
        &mut self,
        def: &'static OpDef,
        operands: &[Value],
        ty: Type,
        properties: Properties,
        place: &Place,
    ) -> Op {
        operands.iter().for_each(|value| _ = value.data(self));
        let arena = self.arena_for(place);
        self.add_op(arena, def, operands, &[ty], place, |_, _| (properties, List::EMPTY))
    }

    #[inline(never)]
    fn insert_any_op(&mut self, state: &OpState<'_>, place: &Place) -> Op {
        state.operands.iter().for_each(|value| _ = value.data(self));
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
    fn arena_for(&self, place: &Place) -> u32 {
        if place.block == NONE { self.top_arena() } else { self.blocks.arena_of(place.block) }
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
        let (op, &mut OpData { generation, .. }) = self.allocate_op(arena);
        let results = self.define_values(arena, op, 0, results.iter().map(|&ty| (ty, location)));
        let operands = self.link_new_run(Edge::Operand, arena, op, operands.iter().map(|v| v.index()));
        let (properties, extra) = rest(self, op);
        let next = if block == NONE { NONE } else { self.splice_op_in(op, block, prev) };
        let data =
            OpData { def, generation, block, prev, next, operands, results, properties, extra, location };
        self.ops[op] = data;
        if data.may_define_symbol() {
            self.index_symbol(op);
        }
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
            self.link_use(edge, index, user, target, NONE);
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
        let (value, data) = self.allocate_value(arena);
        *data = ValueData { generation: data.generation, ty, first_use: NONE, owner, position, location };
        Value::new(value, data.generation)
    }

    #[inline(always)]
    fn define_values(
        &mut self,
        arena: u32,
        owner: u32,
        kind: u32,
        mut values: impl ExactSizeIterator<Item = (Type, Location)>,
    ) -> Defined {
        if values.len() <= 1 {
            return values
                .next()
                .map_or(Defined::EMPTY, |only| Defined(self.new_value(arena, owner, kind, only).index()));
        }
        let list = self.allocate_list(arena, values.len());
        for (position, value) in (0..).zip(values) {
            self.words[list.at(position)] = self.new_value(arena, owner, position | kind, value).index();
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
        let arguments = self.define_values(arena, block, ARGUMENT, arguments);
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

//! Making ops, values, blocks and regions. Handles are checked before anything changes.

use super::journal::Entry;
use super::pool::NONE;
use super::records::{ARGUMENT, BlockData, Defined, List, OpData, RegionData, Run, ValueData, extra};
use super::{Edge, Ir};
use crate::definition::{OpDef, UNKNOWN_NAME_SLOT};
use crate::{Attr, Block, Location, Op, OpName, OpState, Region, Traits, Type, Value};

impl Ir {
    /// Makes an op in `block` after `prev`, or at the top level if `block` is `NONE`.
    pub(crate) fn insert_op(&mut self, state: &OpState<'_>, location: Location, block: u32, prev: u32) -> Op {
        state.operands.iter().for_each(|value| _ = value.data(self));
        let arena = if block == NONE { self.top_arena() } else { self.blocks.arena_of(block) };
        let def = state.name.def();
        let plain = state.region_count() == 0 && state.successors.is_empty() && state.attributes.is_none();
        if !plain {
            state.successors.iter().for_each(|block| _ = block.data(self));
            for region in state.regions {
                assert!(region.data(self).op == NONE, "{region:?} belongs to an op; use `take_region` first");
            }
        }

        let properties = self.store_properties(arena, state.name, state.properties);
        let (op, generation) = self.allocate_op(arena);
        let operands = self.link_new_run(Edge::Operand, arena, op, state.operands.iter().map(|v| v.index()));
        let results = self.define_values(arena, op, 0, state.result_types.iter().map(|&ty| (ty, location)));
        let extra = if plain { List::EMPTY } else { self.store_extra(arena, op, state) };
        self.ops[op] = OpData {
            def,
            generation,
            block,
            prev,
            next: NONE,
            operands,
            results,
            properties,
            extra,
            location,
        };
        self.link_op(op, block, prev);
        self.record(Entry::OpCreated(op));
        if !plain {
            for (position, region) in (0..).zip(state.regions) {
                self.fill_region_slot(op, position, region.index());
            }
        }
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
        self.words[list.at(extra::ATTRIBUTES)] = Attr::to_bits(attributes);
        self.words[list.at(extra::SUCCESSOR_START)] = successors.start;
        self.words[list.at(extra::SUCCESSOR_COUNT)] = successors.len;
        list
    }

    /// The `properties` word for an op called `name`. Slots past the end of `given` are empty.
    #[inline(always)]
    pub(super) fn store_properties(&mut self, arena: u32, name: OpName, given: &[Option<Attr>]) -> u32 {
        let slots = name.def().slot_count();
        assert!(given.len() <= slots, "{} properties given, but the op has room for {slots}", given.len());
        if slots <= 1 {
            return Attr::to_bits(given.first().copied().flatten());
        }
        let list = self.allocate_list(arena, slots);
        for slot in 0..slots {
            self.words[list.at(slot as u32)] = Attr::to_bits(given.get(slot).copied().flatten());
        }
        if let Some(spelling) = name.unknown_spelling() {
            self.words[list.at(UNKNOWN_NAME_SLOT as u32)] = Attr::to_bits(Some(spelling));
        }
        list.0
    }

    #[inline]
    pub(super) fn free_properties(&mut self, def: &OpDef, properties: u32) {
        if def.slot_count() > 1 {
            self.free_list(List(properties));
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
    fn new_value(&mut self, arena: u32, owner: u32, position: u32, (ty, location): (Type, Location)) -> u32 {
        let (value, generation) = self.allocate_value(arena);
        self.values[value] = ValueData { generation, ty, first_use: NONE, owner, position, location };
        value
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
                .map_or(Defined::EMPTY, |only| Defined(self.new_value(arena, owner, kind, only)));
        }
        let list = self.allocate_list(arena, values.len());
        for (position, value) in (0..).zip(values) {
            self.words[list.at(position)] = self.new_value(arena, owner, position | kind, value);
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
    #[inline]
    pub(crate) fn insert_detached_value(&mut self, arena: u32, ty: Type, location: Location) -> Value {
        let value = self.new_value(arena, NONE, 0, (ty, location));
        self.record(Entry::ValueCreated(value));
        Value::at(self, value)
    }

    /// Makes a block in `region` after `prev`, or a detached one if `region` is `NONE`.
    pub(crate) fn insert_block(
        &mut self,
        arena: u32,
        region: u32,
        prev: u32,
        arguments: impl ExactSizeIterator<Item = (Type, Location)>,
    ) -> Block {
        let (block, generation) = self.allocate_block(arena);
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
        let (region, generation) = self.allocate_region(arena);
        self.regions[region] = RegionData { generation, op, position, first: NONE, last: NONE };
        region
    }

    /// Makes a region that no op holds yet.
    pub(crate) fn insert_detached_region(&mut self, arena: u32) -> Region {
        let region = self.new_region(arena, NONE, 0);
        self.record(Entry::RegionCreated(region));
        Region::at(self, region)
    }
}

//! Putting a copy of a body in the place of a call.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use unbraid_ir::interfaces::RegionFlow;
use unbraid_ir::{
    Block, BlockPoint, Build, Builder, Edit, InsertPoint, Ir, Location, LocationKind, Mapping, Op, Region,
    Result, SideTable, Traits, Value, Values,
};

use super::body::{Body, Stack, is_fixed_slot};
use crate::interfaces::CallSite;

/// What is kept from one call to the next.
#[derive(Default)]
pub(super) struct Splicer {
    /// For a region, the one at whose top the slots that are made in it can stand.
    homes: SideTable<Region, Region>,
    /// Positions in parsed text, as attributes.
    interned: FxHashMap<Location, Location>,
    ops: Vec<Op>,
}

impl Splicer {
    /// Forgets what simplifying may have changed.
    pub(super) fn reset(&mut self) {
        self.homes = SideTable::new();
    }

    /// Inlines `callee` at `call`. Returns the calls in the copy, each with whether it was in the entry block.
    pub(super) fn splice(
        &mut self,
        ir: &mut Ir,
        call: Op,
        passed: Range<usize>,
        callee: Op,
        body: &Body,
    ) -> Result<Vec<(Op, bool)>> {
        let (block, region) = call.block(ir).zip(call.parent_region(ir)).ok_or("the call is in no region")?;
        let arguments = self.arguments(ir, call, passed, callee, body)?;
        if let Stack::Released(save, restore) = body.stack {
            let mark = save(&mut Builder::new(ir, InsertPoint::Before(call)))?;
            restore(&mut Builder::new(ir, InsertPoint::After(call)), mark)?;
        }
        let head = if body.is_straight { block } else { self.split_before(ir, call, block) };
        let (source, after, mut mapping) = (callee.region(ir, 0), head.next(ir), Mapping::new());
        Builder::new(ir, InsertPoint::Before(call)).clone_region(
            source,
            BlockPoint::After(head),
            &mut mapping,
        );
        let copies: SmallVec<[Block; 8]> = std::iter::successors(head.next(ir), |copy| copy.next(ir))
            .take_while(|&copy| Some(copy) != after)
            .collect();
        let (calls, slots) = self.adopt(ir, &copies, call, body);

        let results = if body.returns.len() == 1 { None } else { Some(add_arguments(ir, block, call)) };
        for (returning, range) in &body.returns {
            let last = mapping.block(*returning).last_op(ir).ok_or("the copy lost its return")?;
            let mut values: Values = range.clone().map(|index| last.operand(ir, index)).collect();
            if results.is_none() {
                replace_results(ir, call, &std::mem::take(&mut values));
            }
            if let Some(branch) = body.callable.branch.filter(|_| !body.is_straight) {
                branch(&mut Builder::new(ir, InsertPoint::Before(last)), block, &values)?;
            }
            ir.erase_op(last);
        }
        results.into_iter().for_each(|results| replace_results(ir, call, &results));
        let point = if body.is_straight { InsertPoint::Before(call) } else { InsertPoint::End(head) };
        ir.inline_block(copies[0], point, &arguments);
        ir.erase_op(call);
        self.lift(ir, region, slots);
        Ok(calls)
    }

    fn arguments(
        &mut self,
        ir: &mut Ir,
        call: Op,
        passed: Range<usize>,
        callee: Op,
        body: &Body,
    ) -> Result<Values> {
        let mut arguments: Values = passed.map(|index| call.operand(ir, index)).collect();
        for (index, argument) in arguments.iter_mut().enumerate() {
            if (body.callable.is_copied)(ir, callee, index) {
                let given = *argument;
                *argument = (body.callable.copy_argument)(
                    &mut Builder::new(ir, InsertPoint::Before(call)),
                    callee,
                    index,
                    given,
                )?;
                let slot = argument.defining_op(ir).filter(|&op| *argument != given && is_fixed_slot(ir, op));
                if let Some((slot, region)) = slot.zip(call.parent_region(ir)) {
                    self.lift(ir, region, vec![slot]);
                }
            }
        }
        Ok(arguments)
    }

    /// Moves what precedes `call` to a new block. Slots that were in the entry block stay in it.
    fn split_before(&mut self, ir: &mut Ir, call: Op, block: Block) -> Block {
        let head = ir.split_block_front(InsertPoint::Before(call));
        if let Some(region) =
            head.region(ir).filter(|&region| head.is_entry(ir) && self.home(ir, region) == region)
        {
            let slots = block.ops(ir).filter(|&op| is_fixed_slot(ir, op)).collect();
            self.lift(ir, region, slots);
        }
        head
    }

    /// Gives the copied ops their locations. Returns the calls among them, and the slots that are made once.
    fn adopt(&mut self, ir: &mut Ir, copies: &[Block], call: Op, body: &Body) -> (Vec<(Op, bool)>, Vec<Op>) {
        let (mut calls, mut slots, mut ops) = (Vec::new(), Vec::new(), std::mem::take(&mut self.ops));
        ops.extend(copies.iter().flat_map(|copy| copy.ops(ir)).flat_map(|op| op.walk(ir)));
        let caller = self.intern(ir, call.location(ir));
        for op in ops.drain(..) {
            if caller != Location::UNKNOWN {
                let callee = self.intern(ir, op.location(ir));
                ir.set_op_location(op, Location::new(ir, LocationKind::CallSite { callee, caller }));
            }
            if op.has(ir, Traits::NO_EFFECTS) {
                continue;
            }
            let is_in_entry = op.block(ir) == Some(copies[0]);
            if CallSite::of(ir, op).is_some() {
                calls.push((op, is_in_entry));
            } else if is_in_entry && is_fixed_slot(ir, op) {
                slots.push(op);
            }
            body.callable.adapt.into_iter().for_each(|adapt| adapt(ir, op));
        }
        self.ops = ops;
        (calls, slots)
    }

    fn intern(&mut self, ir: &Ir, location: Location) -> Location {
        let as_attribute = || Location::from_attr(ir, location.to_attr(ir)).unwrap_or(location);
        *self.interned.entry(location).or_insert_with(as_attribute)
    }

    /// Whether slots that are made at `call` can move to the top of `function`.
    pub(super) fn can_lift(&mut self, ir: &Ir, call: Op, function: Op) -> bool {
        call.parent_region(ir).is_some_and(|region| self.home(ir, region).parent_op(ir) == Some(function))
    }

    /// The outermost region from which control reaches `region` in the same frame and thread.
    fn home(&mut self, ir: &Ir, mut region: Region) -> Region {
        let mut path = SmallVec::<[Region; 8]>::new();
        let home = loop {
            if let Some(&home) = self.homes.get(region) {
                break home;
            }
            path.push(region);
            let is_open = |op: &Op| op.interface::<RegionFlow>(ir).is_some() && !op.has(ir, Traits::ISOLATED);
            match region.parent_op(ir).filter(is_open).and_then(|op| op.parent_region(ir)) {
                Some(outer) => region = outer,
                None => break region,
            }
        };
        path.into_iter().for_each(|region| _ = self.homes.insert(region, home));
        home
    }

    /// Moves `slots` from `region` to where they are made once for each run of the function.
    fn lift(&mut self, ir: &mut Ir, region: Region, slots: Vec<Op>) {
        if slots.is_empty() {
            return;
        }
        let Some(top) = self.home(ir, region).entry(ir) else { return };
        for slot in slots.into_iter().rev() {
            ir.move_op(slot, InsertPoint::Start(top));
            for index in 0..slot.operand_count(ir) {
                let operand = slot.operand(ir, index);
                let Some(literal) = operand.defining_op(ir) else { continue };
                let mut mapping = Mapping::new();
                Builder::new(ir, InsertPoint::Before(slot)).clone_op(literal, &mut mapping);
                ir.set_operand(slot, index, mapping.value(operand));
                if !literal.is_used(ir) {
                    ir.erase_op(literal);
                }
            }
        }
    }
}

fn add_arguments(ir: &mut Ir, block: Block, call: Op) -> Values {
    let (types, location) = (call.result_types(ir).collect::<SmallVec<[_; 4]>>(), call.location(ir));
    let arguments: Values = types.into_iter().map(|ty| ir.detached_value(block, ty, location)).collect();
    ir.set_arguments(block, &arguments);
    arguments
}

fn replace_results(ir: &mut Ir, call: Op, values: &[Value]) {
    for (index, &value) in values.iter().enumerate() {
        ir.replace_all_uses_with(call.result_at(ir, index), value);
    }
}

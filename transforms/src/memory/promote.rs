//! Promoting slots to SSA values. All slots of a frame are worked out first, so that each block, branch and op with
//! regions is edited once, however many of them pass through it.

use unbraid_ir::interfaces::{BranchLike, ReturnLike};
use unbraid_ir::{
    BlockPoint, Build, Builder, Edit, InsertPoint, Ir, Mapping, Op, Result, Traits, Type, Value, Values,
};

use super::cells::Cells;
use super::joins::{Joins, Meeting, Sender, Source};
use super::outline::{Holder, Outline};
use super::split::split;
use super::uses::{Slot, erase_orphans, for_each_frame};
use super::{Access, DescribeValue, Sizes};

/// How many levels of slots that hold the addresses of other slots are promoted in one run.
const MAX_ROUNDS: usize = 8;

/// Replaces each [stack slot](super::StackSlot) inside `root` with SSA values, if its address does not escape and
/// all accesses start at the same byte. Returns how many are gone.
///
/// Values pass through blocks as arguments, and through an op with [`RegionFlow`](unbraid_ir::interfaces::RegionFlow)
/// as its results and the values that it carries. None is added that no load needs.
#[doc(alias = "mem2reg", alias = "tryToPromoteMemorySlots")]
pub fn promote_slots(ir: &mut Ir, root: impl Into<Op>) -> Result<u64> {
    let (mut promotion, mut count) = (Promotion::default(), 0);
    for_each_frame(ir, root.into(), |ir, frame, mut candidates, sizes| {
        let mut blocked = Vec::new();
        for _ in 0..MAX_ROUNDS {
            let slots = promotion.select(ir, candidates, sizes, &mut blocked)?;
            if slots.is_empty() {
                break;
            }
            count += promotion.run(ir, frame, slots)?;
            candidates =
                blocked.extract_if(.., |(_, user)| !user.is_live(ir)).map(|(slot, _)| slot).collect();
        }
        erase_orphans(ir, &mut promotion.orphans);
        Ok(())
    })?;
    Ok(count)
}

/// A value that is not final until the loads are gone, since a store may store what one of them gives.
#[derive(Clone, Copy)]
enum Late {
    Stored(Op, usize),
    Made(Value),
}

impl Late {
    fn get(self, ir: &Ir) -> Value {
        match self {
            Self::Stored(store, index) => store.operand(ir, index),
            Self::Made(value) => value,
        }
    }
}

#[derive(Default)]
struct Promotion {
    outline: Outline,
    joins: Joins,
    /// By position.
    loads: Vec<(u32, Op, Late)>,
    /// By node, and by holder.
    arguments: Vec<(usize, Value)>,
    results: Vec<(usize, Value)>,
    /// By node, with the index of the edge, and by holder.
    passed_on: Vec<(usize, (usize, Late))>,
    passed_in: Vec<(usize, Late)>,
    /// What a debugger is to be told, and before which op.
    descriptions: Vec<(DescribeValue, Op, Op, Late)>,
    orphans: Vec<Value>,
}

/// Empties `items`, and calls `visit` with those of each key, in the order that they came.
fn for_each_group<T: Copy>(items: &mut Vec<(usize, T)>, mut visit: impl FnMut(usize, &[(usize, T)])) {
    items.sort_by_key(|&(key, _)| key);
    items.chunk_by(|a, b| a.0 == b.0).for_each(|group| visit(group[0].0, group));
    items.clear();
}

impl Promotion {
    /// The slots among `candidates` that hold one value. One that holds it under several types is made to first.
    fn select(
        &mut self,
        ir: &mut Ir,
        candidates: Vec<Op>,
        sizes: &mut Sizes,
        blocked: &mut Vec<(Op, Op)>,
    ) -> Result<Vec<Slot>> {
        let (mut slots, mut parts, mut is_stale) = (Vec::with_capacity(candidates.len()), Vec::new(), false);
        for op in candidates {
            match Slot::new(ir, op, sizes) {
                Err(user) => blocked.push((op, user)),
                Ok(slot) if slot.is_uniform() => slots.push(slot),
                Ok(slot) if slot.transfers().all(|touch| touch.start == 0) => {
                    let are_values =
                        |plan: &Cells| plan.cells.iter().all(|cell| cell.ty.is_some() || !cell.is_read);
                    if let Some(cells) = Cells::new(ir, &slot, sizes).filter(are_values) {
                        parts.extend(split(ir, &slot, &cells, sizes, &mut self.orphans)?);
                        is_stale = true;
                    }
                }
                Ok(_) => {}
            }
        }
        if is_stale {
            let all = slots.iter().map(|slot| slot.op).chain(parts);
            slots = all.filter_map(|op| Slot::new(ir, op, sizes).ok()).filter(Slot::is_uniform).collect();
        }
        Ok(slots)
    }

    fn run(&mut self, ir: &mut Ir, frame: Op, slots: Vec<Slot>) -> Result<u64> {
        let wanted =
            slots.iter().flat_map(|slot| slot.transfers().map(|touch| touch.place.op).chain([slot.op]));
        self.outline.draw(ir, frame, wanted);
        let mut promoted = Vec::with_capacity(slots.len());
        for slot in slots {
            if self.joins.find(ir, &slot, &mut self.outline).is_some() {
                let ty = slot.transfers().next().and_then(|touch| touch.ty);
                ty.map_or(Ok(()), |ty| self.record(ir, &slot, ty))?;
                promoted.push(slot);
            }
        }
        // In this order each value is final, so no use moves twice.
        self.loads.sort_unstable_by_key(|&(position, ..)| position);
        for (_, load, value) in self.loads.drain(..) {
            ir.replace_all_uses_with(load.result(ir), value.get(ir));
        }
        self.connect(ir);
        for (describe, variable, before, value) in self.descriptions.drain(..) {
            let (value, location) = (value.get(ir), variable.location(ir));
            let b = &mut Builder::new(ir, InsertPoint::Before(before));
            b.set_location(location);
            describe(b, variable, value)?;
        }
        promoted.iter().for_each(|slot| slot.erase(ir, &mut self.orphans));
        Ok(promoted.len() as u64)
    }

    /// Makes the values that the joins of `slot` need, and notes the edits.
    fn record(&mut self, ir: &mut Ir, slot: &Slot, ty: Type) -> Result {
        let made: Vec<Values> =
            (0..self.joins.joins.len()).map(|join| self.make_join(ir, slot, join, ty)).collect();
        let mut undefined = None;
        let mut late = |ir: &mut Ir, source| -> Result<Late> {
            Ok(match (source, undefined) {
                (Source::Store(store, index), _) => Late::Stored(store, index),
                (Source::Join(join), _) => Late::Made(made[join][0]),
                (Source::Entry(join, region), _) => Late::Made(made[join][1 + region]),
                (Source::Undefined, Some(value)) => Late::Made(value),
                (Source::Undefined, None) => {
                    let value =
                        (slot.facts.undefined)(&mut Builder::new(ir, InsertPoint::Before(slot.op)), ty)?;
                    Late::Made(*undefined.insert(value))
                }
            })
        };
        for &(position, load, mut source) in &self.joins.loads {
            // A graph region can store a load's result before that load.
            if matches!(source, Source::Store(store, index) if store.operand(ir, index) == load.result(ir)) {
                source = Source::Undefined;
            }
            self.loads.push((position, load, late(ir, source)?));
        }
        for &(sender, source) in &self.joins.sent {
            match sender {
                Sender::Node(node, edge) => self.passed_on.push((node, (edge, late(ir, source)?))),
                Sender::Holder(holder) => self.passed_in.push((holder, late(ir, source)?)),
            }
        }
        self.record_descriptions(ir, slot, &made);
        Ok(())
    }

    /// The argument or the result for a join, and then the argument of each region that carries it.
    fn make_join(&mut self, ir: &mut Ir, slot: &Slot, join: usize, ty: Type) -> Values {
        let (mut made, join, location) = (Values::new(), &self.joins.joins[join], slot.op.location(ir));
        let mut make = |ir: &mut Ir, node: usize| {
            made.push(ir.detached_value(self.outline.nodes[node].block, ty, location));
            made[made.len() - 1]
        };
        match join.meeting {
            _ if !join.is_needed => {}
            Meeting::Node(node) => self.arguments.push((node, make(ir, node))),
            Meeting::Holder(index) => {
                let holder = &self.outline.holders[index];
                self.results.push((index, make(ir, holder.node)));
                if holder.passage(ir).is_some_and(|passage| passage.forwarding.is_some()) {
                    let entries =
                        holder.op.regions(ir).filter_map(|region| self.outline.node_of(region.entry(ir)?));
                    for node in entries.collect::<Vec<_>>() {
                        self.arguments.push((node, make(ir, node)));
                    }
                }
            }
        }
        made
    }

    fn record_descriptions(&mut self, ir: &Ir, slot: &Slot, made: &[Values]) {
        for variable in &slot.touches {
            let Access::Describe(describe) = variable.access else { continue };
            let mut add =
                |before, value| self.descriptions.push((describe, variable.place.op, before, value));
            for touch in &slot.touches {
                if let Access::Store { value, .. } = touch.access {
                    add(touch.place.op, Late::Stored(touch.place.op, value));
                }
            }
            for (join, values) in self.joins.joins.iter().zip(made).filter(|(join, _)| join.is_needed) {
                let before = match join.meeting {
                    Meeting::Node(node) => {
                        self.outline.nodes[node].block.ops(ir).find(|op| !op.has(ir, Traits::LEADS_BLOCK))
                    }
                    Meeting::Holder(holder) => self.outline.holders[holder].op.next(ir),
                };
                before.into_iter().for_each(|before| add(before, Late::Made(values[0])));
            }
        }
    }

    /// Gives the joins their places, and passes them their values.
    fn connect(&mut self, ir: &mut Ir) {
        let Outline { nodes, holders, .. } = &self.outline;
        for_each_group(&mut self.arguments, |node, added| {
            let all: Values = nodes[node].block.arguments(ir).chain(added.iter().map(|it| it.1)).collect();
            ir.set_arguments(nodes[node].block, &all);
        });
        for_each_group(&mut self.results, |holder, added| {
            let all: Values = holders[holder].op.results(ir).chain(added.iter().map(|it| it.1)).collect();
            ir.set_results(holders[holder].op, &all);
        });
        for_each_group(&mut self.passed_in, |holder, added| {
            let values: Values = added.iter().map(|it| it.1.get(ir)).collect();
            pass_in(ir, &holders[holder], &values);
        });
        for_each_group(&mut self.passed_on, |node, added| {
            let Some(last) = nodes[node].block.last_op(ir) else { return };
            let Some(&like) = last.interface::<BranchLike>(ir) else {
                let values: Values = added.iter().map(|&(_, (_, value))| value.get(ir)).collect();
                return hand_back(ir, last, &values);
            };
            let mut targets = like.targets(ir, last);
            added.iter().for_each(|&(_, (edge, value))| targets[edge].1.push(value.get(ir)));
            like.set_targets(ir, last, &targets);
        });
    }
}

fn hand_back(ir: &mut Ir, exit: Op, values: &[Value]) {
    if let Some(&like) = exit.interface::<ReturnLike>(ir) {
        like.append(ir, exit, values);
    }
}

/// Makes `holder` carry `values`, or else makes its regions that have no block give them back.
fn pass_in(ir: &mut Ir, holder: &Holder, values: &[Value]) {
    let Some(passage) = holder.passage(ir) else { return };
    if let Some(like) = passage.forwarding {
        return like.append(ir, holder.op, values);
    }
    for region in holder.op.regions(ir).filter(|region| region.is_empty(ir)).collect::<Vec<_>>() {
        let b = &mut Builder::new(ir, InsertPoint::Before(holder.op));
        let block = b.create_block(BlockPoint::End(region), &[]);
        let exit = b.at(InsertPoint::End(block), |b| b.clone_op(passage.exits[0], &mut Mapping::new()));
        hand_back(ir, exit, values);
    }
}

//! Removing values that nothing needs, however far they are passed.
//!
//! Values travel in *channels*: from the operands of branches to a block's arguments, from calls to a function's
//! arguments, from returns to the calls' results, and along the edges between regions. A *lane* is one position
//! in a channel, and stays or goes at all its ends at once. Everything starts out dead, until an op that has to
//! stay is found to need it.

mod channels;

use smallvec::SmallVec;
use unbraid_ir::interfaces::{ARGUMENT_ATTRIBUTES, RESULT_ATTRIBUTES};
use unbraid_ir::{Attr, Block, Definition, Edit, Ir, Op, Result, SideTable, Traits, Type, Value, Values};

use self::channels::{Channels, Resigned};
use crate::CallGraph;
use crate::interfaces::Callable;

/// What [`remove_dead_values`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RemovalReport {
    /// The number of ops erased, counting one for an op with all that it held.
    pub ops: u64,
    /// The number of arguments and results dropped from blocks and ops that stay.
    pub values: u64,
}

/// Erases the ops inside `root` that have no effect on what it does. It also drops the arguments of blocks, the
/// values that loops and conditionals carry, and the arguments and results of functions that are not visible
/// from outside, wherever nothing needs them.
#[doc(alias = "remove-dead-values")]
pub fn remove_dead_values(ir: &mut Ir, root: impl Into<Op>) -> Result<RemovalReport> {
    let root = root.into();
    let calls = CallGraph::new(ir, root);
    let ops: Vec<Op> = root.walk(ir).skip(1).collect();
    let channels = Channels::new(ir, root, &ops, &calls);
    let mut needs = Needs::new(channels);
    needs.ops.insert(root, ());
    needs.keep_terminators(ir, root);
    for &op in ops.iter().filter(|&&op| must_stay(ir, op)) {
        needs.pending.push(op);
        needs.spread(ir);
    }
    needs.spread(ir);
    needs.remove(ir, root, &ops, &calls)
}

fn must_stay(ir: &Ir, op: Op) -> bool {
    op.has(ir, Traits::SYMBOL)
        || op.has(ir, Traits::LEADS_BLOCK)
        || !op.has(ir, Traits::TERMINATOR) && op.own_effects(ir).may_write()
        || op.has(ir, Traits::TERMINATOR) && !op.has(ir, Traits::NO_EFFECTS)
}

struct Needs {
    channels: Channels,
    lanes: Vec<bool>,
    ops: SideTable<Op, ()>,
    pending: Vec<Op>,
    pending_values: Vec<Value>,
}

impl Needs {
    fn new(channels: Channels) -> Self {
        let lanes = vec![false; channels.lane_count()];
        Self { channels, lanes, ops: SideTable::new(), pending: Vec::new(), pending_values: Vec::new() }
    }

    fn keep_terminators(&mut self, ir: &Ir, op: Op) {
        let blocks = op.regions(ir).flat_map(|region| region.blocks(ir));
        self.pending.extend(blocks.filter_map(|block| block.terminator(ir)));
    }

    fn spread(&mut self, ir: &Ir) {
        loop {
            if let Some(value) = self.pending_values.pop() {
                self.need(ir, value);
            } else if let Some(op) = self.pending.pop() {
                self.keep(ir, op);
            } else {
                return;
            }
        }
    }

    fn need(&mut self, ir: &Ir, value: Value) {
        if let Definition::Result(op, _) = value.definition(ir) {
            self.pending.push(op);
        }
        if let Some(lane) = self.channels.lane_of(value)
            && !std::mem::replace(&mut self.lanes[lane], true)
        {
            self.pending_values.extend(self.channels.sent(ir, lane));
        }
    }

    fn keep(&mut self, ir: &Ir, op: Op) {
        if self.ops.insert(op, ()).is_some() {
            return;
        }
        self.pending.extend(op.parent_op(ir));
        self.keep_terminators(ir, op);
        let lanes = self.channels.operand_lanes(ir, op);
        let own =
            op.operands(ir).enumerate().filter(|&(index, _)| lanes.get(index).is_none_or(Option::is_none));
        self.pending_values.extend(own.map(|(_, value)| value));
    }

    fn stays(&self, value: Value) -> bool {
        self.channels.lane_of(value).is_none_or(|lane| self.lanes[lane])
    }

    fn remove(&self, ir: &mut Ir, root: Op, ops: &[Op], calls: &CallGraph) -> Result<RemovalReport> {
        let mut report = RemovalReport::default();
        self.channels.resigned.iter().try_for_each(|function| self.resign(ir, function, calls))?;
        let (kept, dead): (Vec<Op>, Vec<Op>) = ops.iter().partition(|&&op| self.ops.contains(op));
        kept.iter().for_each(|&op| self.drop_operands(ir, op));
        dead.iter().for_each(|&op| ir.set_operands(op, &[]));
        for op in dead {
            if op.is_live(ir) {
                ir.erase_op(op);
                report.ops += 1;
            }
        }
        for op in kept.into_iter().chain([root]) {
            let counts: SmallVec<[u32; 4]> = op.results(ir).map(|it| self.stays(it).into()).collect();
            if counts.contains(&0) {
                let results: Values = op.results(ir).filter(|&result| self.stays(result)).collect();
                report.values += (counts.len() - results.len()) as u64;
                ir.expand_results(op, &results, &counts);
            }
            let blocks: SmallVec<[Block; 2]> = op.regions(ir).flat_map(|region| region.blocks(ir)).collect();
            for block in blocks {
                let arguments: Values =
                    block.arguments(ir).filter(|&argument| self.stays(argument)).collect();
                if arguments.len() != block.argument_count(ir) {
                    report.values += (block.argument_count(ir) - arguments.len()) as u64;
                    ir.set_arguments(block, &arguments);
                }
            }
        }
        Ok(report)
    }

    fn drop_operands(&self, ir: &mut Ir, op: Op) {
        let lanes = self.channels.operand_lanes(ir, op);
        let counts: SmallVec<[u32; 8]> =
            lanes.iter().map(|it| it.is_none_or(|it| self.lanes[it]).into()).collect();
        if counts.contains(&0) {
            let kept: Values = op.operands(ir).zip(&counts).filter(|it| *it.1 == 1).map(|it| it.0).collect();
            ir.expand_operands(op, &kept, &counts);
        }
    }

    /// Drops the dead lanes from the type of a function, and from the attributes of it and of its calls.
    fn resign(&self, ir: &mut Ir, function: &Resigned, calls: &CallGraph) -> Result {
        let [inputs, results] = [&function.inputs, &function.results].map(|side| {
            let stays: Vec<bool> =
                side.iter().map(|(_, lane)| lane.is_none_or(|it| self.lanes[it])).collect();
            let types: Vec<Type> = side.iter().zip(&stays).filter(|it| *it.1).map(|it| it.0.0).collect();
            (types, stays)
        });
        if !inputs.1.contains(&false) && !results.1.contains(&false) {
            return Ok(());
        }
        for op in calls.calls_to(function.op).map(|call| call.op).chain([function.op]) {
            retain_attributes(ir, op, ARGUMENT_ATTRIBUTES, &inputs.1)?;
            retain_attributes(ir, op, RESULT_ATTRIBUTES, &results.1)?;
        }
        let callable = Callable::of(ir, function.op).unwrap_or_default();
        (callable.set_signature)(ir, function.op, &inputs.0, &results.0)
    }
}

fn retain_attributes(ir: &mut Ir, op: Op, name: &str, stays: &[bool]) -> Result {
    let Some(all) = op.property(ir, name).and_then(|all| all.as_array(ir)) else { return Ok(()) };
    let kept: Vec<Attr> = all.iter().zip(stays).filter(|it| *it.1).map(|it| *it.0).collect();
    let says_something = kept.iter().any(|&attributes| attributes != Attr::EMPTY_DICTIONARY);
    let kept = says_something.then(|| Attr::array(ir, &kept));
    ir.set_property(op, name, kept)
}

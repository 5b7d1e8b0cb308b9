//! Removing the casts that conversions leave for each other.
//!
//! Each cast is visited once, after those that it uses. It inherits a table of the type lists that its
//! chain has passed through, so finding a round trip does not walk the chain.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use unbraid_ir::builtin::UnrealizedConversionCast;
use unbraid_ir::driving::may_hold_casts;
use unbraid_ir::{Edit, Ir, Op, SideTable, Type, Values};

/// Removes the `builtin.unrealized_conversion_cast` ops inside `root` that cancel out, and returns those
/// that are left, in written order.
///
/// A chain of casts cancels where it comes back to types that it had before. Each cast of a chain takes
/// all results of the one before, in order, and they may be of any number. Casts that only other unused
/// casts use are erased too, even in a cycle.
#[doc(alias = "reconcileUnrealizedCasts")]
pub fn reconcile_unrealized_casts(ir: &mut Ir, root: impl Into<Op>) -> Vec<Op> {
    let (root, mut casts) = (root.into(), Vec::new());
    let walk = root.walk(ir);
    if !may_hold_casts(ir) {
        return casts;
    }
    for op in walk {
        op.prefetch(ir);
        if op.is::<UnrealizedConversionCast>(ir) && op != root {
            casts.push(op);
        }
    }
    let mut states = SideTable::new();
    casts.iter().for_each(|&cast| _ = states.insert(cast, State::New));
    let (mut chains, mut order) = (Chains::default(), Vec::with_capacity(casts.len()));
    let mut stack: Vec<Op> = casts.iter().rev().copied().collect();
    while let Some(&cast) = stack.last() {
        match states.get(cast) {
            Some(State::New) => {
                states.insert(cast, State::Open);
                let inputs = cast.operands(ir).filter_map(|operand| operand.defining_op(ir));
                stack.extend(inputs.filter(|&input| matches!(states.get(input), Some(State::New))));
                continue;
            }
            Some(State::Open) => {
                let table = chains.cancel(ir, cast, &states);
                states.insert(cast, State::Done(table));
                order.push(cast);
            }
            _ => {}
        }
        stack.pop();
    }
    erase_unused(ir, &order, states);
    casts.into_iter().filter(|cast| cast.is_live(ir)).collect()
}

enum State {
    New,
    Open,
    Done(Table),
}

/// The root of a search tree in [`Chains::nodes`], which shares most of its nodes with other tables.
type Table = Option<u32>;

#[derive(Clone, Copy)]
struct Node {
    types: u32,
    /// The cast whose inputs have these types.
    cast: Op,
    /// By the next bit of the key.
    children: [Table; 2],
}

#[derive(Default)]
struct Chains {
    type_lists: FxHashMap<SmallVec<[Type; 2]>, u32>,
    nodes: Vec<Node>,
}

impl Chains {
    /// Takes the uses from `cast` if it ends a round trip, and returns the table of its chain.
    fn cancel(&mut self, ir: &mut Ir, cast: Op, states: &SideTable<Op, State>) -> Table {
        let before = cast.operands(ir).next().and_then(|first| first.defining_op(ir));
        let inherited = match before
            .filter(|before| before.results(ir).eq(cast.operands(ir)))
            .and_then(|op| states.get(op))
        {
            Some(&State::Done(table)) => table,
            _ => None,
        };
        let (from, to) = (self.number(cast.operand_types(ir)), self.number(cast.result_types(ir)));
        let table = Some(self.with(inherited, Node { types: from, cast, children: [None; 2] }, from));
        if let Some(start) = self.find(table, to) {
            let values: Values = start.operands(ir).collect();
            if values.iter().all(|value| value.defining_op(ir) != Some(cast)) {
                for (index, value) in values.into_iter().enumerate() {
                    ir.replace_all_uses_with(cast.result_at(ir, index), value);
                }
            }
        }
        table
    }

    fn number(&mut self, types: impl Iterator<Item = Type>) -> u32 {
        let next = self.type_lists.len() as u32;
        *self.type_lists.entry(types.collect()).or_insert(next)
    }

    fn find(&self, mut table: Table, types: u32) -> Option<Op> {
        let mut bits = types;
        loop {
            let node = &self.nodes[table? as usize];
            if node.types == types {
                return Some(node.cast);
            }
            (table, bits) = (node.children[bits as usize % 2], bits / 2);
        }
    }

    /// `table` with `new`, unless it has those types already. It recurses once for each bit of the key.
    fn with(&mut self, table: Table, new: Node, bits: u32) -> u32 {
        let node = match table.map(|root| (root, self.nodes[root as usize])) {
            None => new,
            Some((root, node)) if node.types == new.types => return root,
            Some((_, mut node)) => {
                let child = &mut node.children[bits as usize % 2];
                *child = Some(self.with(*child, new, bits / 2));
                node
            }
        };
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }
}

/// Erases the casts that no other kind of op depends on. `unneeded` starts with all of `order`.
fn erase_unused(ir: &mut Ir, order: &[Op], mut unneeded: SideTable<Op, State>) {
    let has_real_user =
        |cast: &Op| cast.results(ir).flat_map(|it| it.users(ir)).any(|user| !unneeded.contains(user));
    let mut needed: Vec<Op> = order.iter().copied().filter(has_real_user).collect();
    while let Some(cast) = needed.pop() {
        if unneeded.remove(cast).is_some() {
            needed.extend(cast.operands(ir).filter_map(|operand| operand.defining_op(ir)));
        }
    }
    let mut in_cycles = Vec::new();
    for &cast in order.iter().rev().filter(|&&cast| unneeded.contains(cast)) {
        if cast.is_used(ir) {
            ir.set_operands(cast, &[]);
            in_cycles.push(cast);
        } else {
            ir.erase_op(cast);
        }
    }
    in_cycles.into_iter().for_each(|cast| ir.erase_op(cast));
}

//! Common subexpression elimination, in one walk down the dominator trees.
//!
//! An op is replaced by an equal one that dominates it, if it has no effects, or only reads and nothing
//! can have written since. The second is decided by numbering the states of memory: a write begins a new
//! one, and so does a block or a region that control can reach from a write. Working that out waits until some
//! read would gain from it.

mod writes;

use std::hash::{BuildHasher, Hash, Hasher};

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHasher};
use unbraid_ir::{Block, Edit, Effects, Ir, Op, Region, Traits};

use self::writes::{Blocks, Writes};
use crate::shape::Shape;

/// Ops that hold more ops than this are not compared, which keeps deep nests linear.
const MAX_NESTED: usize = 64;

/// What [`eliminate_common_subexpressions`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CseReport {
    /// The number of ops replaced by equal ones.
    pub replaced: u64,
    /// The number of dead ops erased on the way.
    pub erased: u64,
}

/// Replaces each op inside `root` that repeats the work of one that dominates it, and erases dead ones.
///
/// Unknown ops are assumed to read and write anything, and to be isolated. The time is linear.
#[doc(alias = "cse", alias = "eliminateCommonSubExpressions")]
pub fn eliminate_common_subexpressions(ir: &mut Ir, root: impl Into<Op>) -> CseReport {
    let mut cse = Cse { tables: vec![HashTable::new()], ..Cse::default() };
    cse.tasks.extend(root.into().regions(ir).rev().map(|region| Task::Region(region, None)));
    while let Some(task) = cse.tasks.pop() {
        match task {
            Task::Region(region, memory) => cse.enter_region(ir, region, memory),
            Task::Block { block, depth, memory } => cse.enter_block(ir, block, depth, memory),
            Task::Ops(first) => cse.scan(ir, first),
            Task::Children(block) => cse.schedule_children(ir, block),
            Task::LeaveTree => _ = cse.trees.pop(),
            Task::Leave(outside) => cse.leave(ir, outside),
        }
    }
    cse.report
}

/// A state of memory. Ops that do not read it are all filed under the default.
#[derive(Clone, Copy, Default)]
struct Memory {
    number: u32,
    /// Whether a read in this state is known at the current point.
    is_read: bool,
}

impl Memory {
    fn new(number: u32) -> Self {
        Self { number, is_read: false }
    }
}

/// The state just before `op`, to go back to after its regions.
struct Outside {
    op: Op,
    depth: usize,
    memory: Memory,
    effects: Effects,
}

enum Task {
    /// Starts in this state of memory, or else in a new one.
    Region(Region, Option<Memory>),
    /// Opens a scope at `depth`, in `memory` or else in a new state.
    Block {
        block: Block,
        depth: usize,
        memory: Option<Memory>,
    },
    Ops(Option<Op>),
    Children(Block),
    LeaveTree,
    Leave(Outside),
}

/// An op that others may be replaced with, for as long as `scopes[depth]` is `scope`.
struct Known {
    op: Op,
    hash: u64,
    depth: u32,
    scope: u32,
    /// The number of the state of memory that it reads.
    memory: u32,
}

#[derive(Default)]
struct Cse {
    tasks: Vec<Task>,
    /// One for each isolated op that we are in.
    tables: Vec<HashTable<Known>>,
    /// One for each region of several blocks that we are in.
    trees: Vec<Blocks>,
    writes: Writes,
    /// A number for each block that dominates the current point.
    scopes: Vec<u32>,
    /// The depth at which the regions of each op that we are in begin.
    floors: Vec<usize>,
    last_number: u32,
    memory: Memory,
    /// Of the ops so far inside the innermost op.
    effects: Effects,
    report: CseReport,
}

fn may_be_isolated(ir: &Ir, op: Op) -> bool {
    op.has(ir, Traits::ISOLATED) || !op.name(ir).is_known()
}

impl Cse {
    fn number(&mut self) -> u32 {
        self.last_number += 1;
        self.last_number
    }

    fn enter_region(&mut self, ir: &Ir, region: Region, memory: Option<Memory>) {
        let Some(block) = region.entry(ir) else { return };
        if region.only_block(ir).is_none() {
            self.trees.push(Blocks::new(ir, region));
            self.tasks.push(Task::LeaveTree);
        }
        self.enter_block(ir, block, self.floors.last().copied().unwrap_or(0), memory);
    }

    fn enter_block(&mut self, ir: &Ir, block: Block, depth: usize, memory: Option<Memory>) {
        let scope = self.number();
        self.scopes.truncate(depth);
        self.scopes.push(scope);
        self.memory = memory.unwrap_or(Memory::new(scope));
        if !block.is_entry(ir) || block.next(ir).is_some() {
            self.tasks.push(Task::Children(block));
        }
        self.tasks.push(Task::Ops(block.first_op(ir)));
    }

    fn schedule_children(&mut self, ir: &Ir, parent: Block) {
        let (start, depth) = (self.tasks.len(), self.scopes.len());
        let Some(blocks) = self.trees.last() else { return };
        for block in blocks.tree.children(parent) {
            let is_kept = self.memory.is_read && !blocks.is_join_after_write(ir, block, &mut self.writes);
            self.tasks.push(Task::Block { block, depth, memory: is_kept.then_some(self.memory) });
        }
        self.tasks[start..].reverse();
    }

    /// Goes through the ops from `next` on, up to the first that holds regions.
    fn scan(&mut self, ir: &mut Ir, mut next: Option<Op>) {
        while let Some(op) = next {
            next = op.next(ir);
            if op.regions(ir).len() == 0 {
                self.settle(ir, op, op.own_effects(ir));
                continue;
            }
            if may_be_isolated(ir, op) {
                self.tables.push(HashTable::new());
            }
            let (depth, effects) = (self.scopes.len(), std::mem::take(&mut self.effects));
            self.floors.push(depth);
            self.tasks.push(Task::Leave(Outside { op, depth, memory: self.memory, effects }));
            let written = if self.memory.is_read { self.writes.before_regions(ir, op) } else { Vec::new() };
            for (index, region) in op.regions(ir).enumerate().rev() {
                let memory = (written.get(index) == Some(&false)).then_some(self.memory);
                self.tasks.push(Task::Region(region, memory));
            }
            return;
        }
    }

    fn leave(&mut self, ir: &mut Ir, Outside { op, depth, memory, effects }: Outside) {
        if may_be_isolated(ir, op) {
            self.tables.pop();
        }
        self.floors.pop();
        self.scopes.truncate(depth);
        self.memory = memory;
        let inside = std::mem::replace(&mut self.effects, effects);
        let inside = if op.has(ir, Traits::RECURSIVE_EFFECTS) { inside } else { Effects::default() };
        self.tasks.push(Task::Ops(op.next(ir)));
        self.settle(ir, op, op.own_effects(ir).union(inside));
    }

    /// Erases, replaces or remembers `op`, whose regions are done.
    #[inline]
    fn settle(&mut self, ir: &mut Ir, op: Op, effects: Effects) {
        if effects.may_write() {
            self.memory = Memory::new(self.number());
        } else if !op.is_used(ir) {
            if op.is_trivially_dead(ir) {
                self.report.erased += 1;
                return ir.erase_op(op);
            }
        } else if !effects.may_allocate() && is_comparable(ir, op) {
            self.memory.is_read |= effects.may_read();
            let memory = if effects.may_read() { self.memory.number } else { 0 };
            if let Some(twin) = self.twin_or_remember(ir, op, memory)
                && ir.replace_op(op, twin).is_ok()
            {
                self.report.replaced += 1;
                return;
            }
        }
        self.effects = self.effects.union(effects);
    }

    #[inline]
    fn twin_or_remember(&mut self, ir: &Ir, op: Op, memory: u32) -> Option<Op> {
        let (hash, depth) = (hash_op(ir, op) ^ FxBuildHasher.hash_one(memory), self.scopes.len() - 1);
        let new = Known { op, hash, depth: depth as u32, scope: self.scopes[depth], memory };
        let table = self.tables.last_mut()?;
        // An op that was erased with its parent gives up its place, or its likes would pile up under one hash.
        let equal =
            |known: &Known| known.hash == hash && (!known.op.is_live(ir) || are_equal(ir, known.op, op));
        match table.find_mut(hash, equal) {
            Some(known)
                if self.scopes.get(known.depth as usize) == Some(&known.scope)
                    && known.memory == memory
                    && known.op.is_live(ir) =>
            {
                return Some(known.op);
            }
            Some(known) => *known = new,
            None => _ = table.insert_unique(hash, new, |known| known.hash),
        }
        None
    }
}

#[inline]
fn is_comparable(ir: &Ir, op: Op) -> bool {
    let plain = !op.has(ir, Traits::TERMINATOR) && !op.has(ir, Traits::SYMBOL);
    plain && (op.regions(ir).len() == 0 || op.walk(ir).nth(MAX_NESTED + 1).is_none())
}

#[inline]
fn commutes(ir: &Ir, op: Op) -> bool {
    op.has(ir, Traits::COMMUTATIVE) && op.operand_count(ir) == 2
}

#[inline]
fn hash_op(ir: &Ir, op: Op) -> u64 {
    let mut state = FxHasher::default();
    if op.regions(ir).len() != 0 {
        let shape = Shape::of_op(ir, op);
        shape.tokens.hash(&mut state);
        shape.outer_values(ir).for_each(|value| value.hash(&mut state));
        return state.finish();
    }
    (op.name(ir), op.attributes(ir)).hash(&mut state);
    op.properties(ir).for_each(|property| property.hash(&mut state));
    op.result_types(ir).for_each(|ty| ty.hash(&mut state));
    if commutes(ir, op) {
        let [a, b] = [0, 1].map(|index| FxBuildHasher.hash_one(op.operand(ir, index)));
        (a.min(b), a.max(b)).hash(&mut state);
    } else {
        op.operands(ir).for_each(|operand| operand.hash(&mut state));
    }
    state.finish()
}

fn are_equal(ir: &Ir, a: Op, b: Op) -> bool {
    if a.regions(ir).len() + b.regions(ir).len() != 0 {
        let (a, b) = (Shape::of_op(ir, a), Shape::of_op(ir, b));
        return a.tokens == b.tokens && a.outer_values(ir).eq(b.outer_values(ir));
    }
    a.name(ir) == b.name(ir)
        && (a.operands(ir).eq(b.operands(ir)) || commutes(ir, a) && a.operands(ir).eq(b.operands(ir).rev()))
        && a.properties(ir).eq(b.properties(ir))
        && a.attributes(ir) == b.attributes(ir)
        && a.result_types(ir).eq(b.result_types(ir))
}

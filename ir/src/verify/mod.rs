//! The verifier: one walk, linear in the IR, with an explicit stack.
//!
//! An op's shape is checked before the ops inside it, and its own hook runs after them. Symbol
//! references are checked last, so that they can trust the ops that they name.
//!
//! Threads only run ahead of that walk: it passes over the functions that they found sound, and finds every
//! fault itself. So the same one is reported on any number of threads.

mod ahead;
mod elementwise;
mod shape;

use crate::definition::OpDef;
use crate::interfaces::SymbolUser;
use crate::storage::pool::NONE;
use crate::storage::records::{List, OpData};
use crate::workers::{map, runs};
use crate::{
    Block, Diagnostic, DominatorTree, Ir, Op, OpName, Region, Result, SideTable, SymbolTable, Traits, Value,
    Workers,
};

/// Checks `op` and all that it holds, and returns the first fault.
///
/// References to symbols are checked only if their table is `op` or is inside it.
pub fn verify(ir: &Ir, op: impl Into<Op>) -> Result {
    Verifier::new(ir, op.into(), None).run()
}

/// As [`verify`], with the same result, on the threads of `workers` if `op` is [large](Op::is_large).
pub fn verify_on(ir: &Ir, op: impl Into<Op>, workers: &dyn Workers) -> Result {
    let op = op.into();
    Verifier::new(ir, op, (op.is_large(ir) && workers.count() > 1).then_some(workers)).run()
}

/// A region that the walk is inside of.
struct Frame {
    owner: Op,
    region: Region,
    entry: Block,
    block: Block,
    reachable: bool,
    /// Absent for a region of one block.
    tree: Option<Box<DominatorTree>>,
    is_graph: bool,
    /// The depth of the innermost isolated region, beyond which no value is visible.
    barrier: Option<usize>,
    symbols: Option<SymbolTable>,
}

/// What is worked out once for a kind of op. No kind has the index 0.
#[derive(Clone, Copy, Default)]
struct Kind {
    index: usize,
    fixed_counts: Option<[u32; 4]>,
    uses_symbols: bool,
}

const KINDS: usize = 64;

struct Verifier<'a> {
    ir: &'a Ir,
    root: Op,
    frames: Vec<Frame>,
    /// Where a region is in `frames`, if it still is.
    depths: SideTable<Region, u32>,
    finished: SideTable<Op, ()>,
    /// The kinds that were met last, by their index.
    kinds: [Kind; KINDS],
    /// The table around the root, if the references into it are checked.
    outer_symbols: Option<SymbolTable>,
    symbol_users: Vec<(Op, SymbolTable)>,
    workers: Option<&'a dyn Workers>,
    /// The ops whose insides threads have found sound, symbols apart, with the users of symbols there.
    sound: SideTable<Op, Vec<(Op, SymbolTable)>>,
}

/// What the walk does next.
enum Step {
    Enter(Op),
    /// Go on with this op's regions from this position.
    Regions(Op, usize),
    /// Go on after the innermost frame's block.
    NextBlock,
}

impl<'a> Verifier<'a> {
    fn new(ir: &'a Ir, root: Op, workers: Option<&'a dyn Workers>) -> Self {
        Self {
            ir,
            root,
            frames: Vec::new(),
            depths: SideTable::new(),
            finished: SideTable::new(),
            kinds: [Kind::default(); KINDS],
            outer_symbols: None,
            symbol_users: Vec::new(),
            workers,
            sound: SideTable::new(),
        }
    }

    fn run(mut self) -> Result {
        self.walk()?;
        let check = |users: &[(Op, SymbolTable)]| {
            users.iter().try_for_each(|&(op, table)| check_symbol_uses(self.ir, op, table))
        };
        match self.workers {
            Some(workers) => map(workers, runs(workers, &self.symbol_users), check).into_iter().collect(),
            None => check(&self.symbol_users),
        }
    }

    fn walk(&mut self) -> Result {
        let mut step = Step::Enter(self.root);
        loop {
            let (op, position) = match step {
                Step::Enter(op) => (self.enter_from(op)?, 0),
                Step::Regions(op, position) => (op, position),
                Step::NextBlock => {
                    step = self.next_block()?;
                    continue;
                }
            };
            if let Some(mut users) = self.sound.remove(op) {
                self.symbol_users.append(&mut users);
                self.finished.insert(op, ());
                step = op.next(self.ir).map_or(Step::NextBlock, Step::Enter);
                continue;
            }
            let mut regions = op.regions(self.ir).skip(position);
            step = match regions.find_map(|region| Some((region, region.entry(self.ir)?))) {
                Some((region, entry)) => self.open_region(op, region, entry)?,
                None => {
                    self.finish(op, op.def(self.ir))?;
                    if op == self.root {
                        return Ok(());
                    }
                    op.next(self.ir).map_or(Step::NextBlock, Step::Enter)
                }
            };
        }
    }

    /// Checks the ops from `op` on, up to one that is last or may hold regions, which it enters and returns.
    fn enter_from(&mut self, mut op: Op) -> Result<Op> {
        let mut data = op.data(self.ir);
        loop {
            op.prefetch(self.ir);
            self.enter(op, data).map_err(|fault| op.error(self.ir, fault))?;
            if data.extra != List::EMPTY || data.next == NONE || op == self.root {
                return Ok(op);
            }
            self.finish(op, data.def)?;
            op = Op::at(self.ir, data.next);
            data = op.data(self.ir);
        }
    }

    #[inline(always)]
    fn kind(&mut self, name: OpName) -> Kind {
        let (ir, index) = (self.ir, name.index());
        let slot = &mut self.kinds[index % KINDS];
        if slot.index != index {
            std::hint::cold_path();
            let uses_symbols = name.interface::<SymbolUser>(ir).is_some();
            *slot = Kind { index, fixed_counts: shape::fixed_counts(name.def()), uses_symbols };
        }
        *slot
    }

    #[inline(always)]
    fn enter(&mut self, op: Op, data: &OpData) -> Result {
        let ir = self.ir;
        let kind = self.kind(OpName::new(data.def));
        shape::check(ir, op, data, kind.fixed_counts)?;
        let branches = data.extra != List::EMPTY && op.successors(ir).len() != 0;
        if data.next != NONE && (branches || data.def.traits.contains(Traits::TERMINATOR)) {
            return Err("must be the last op of its block".into());
        }
        if branches {
            shape::check_successors(ir, op)?;
        }
        let Some(frame) = self.frames.last() else { return Ok(()) };
        for index in 0..data.operand_count() {
            let value = ir.operand_of(data, index);
            if !self.is_plainly_visible(frame, value) {
                self.check_use(frame, index as usize, value)?;
            }
        }
        if let Some(table) = frame.symbols {
            if data.def.traits.intersects(Traits::MAY_DEFINE_SYMBOL) && table.body() == frame.block {
                check_unique(ir, op, table)?;
            }
            if kind.uses_symbols {
                self.symbol_users.push((op, table));
            }
        }
        Ok(())
    }

    #[inline]
    fn finish(&mut self, op: Op, def: &OpDef) -> Result {
        self.finished.insert(op, ());
        check_meaning(self.ir, op, def)
    }

    fn open_region(&mut self, owner: Op, region: Region, entry: Block) -> Result<Step> {
        let (ir, outer) = (self.ir, self.frames.last());
        let several = entry.next(ir).is_some();
        if several && owner.has(ir, Traits::SINGLE_BLOCK) {
            return Err(
                owner.error(ir, format!("region #{} must have at most one block", region.position(ir)))
            );
        }
        let depth = self.frames.len();
        let frame = Frame {
            owner,
            region,
            entry,
            block: entry,
            reachable: true,
            tree: several.then(|| Box::new(DominatorTree::new(ir, region))),
            is_graph: region.is_graph(ir),
            barrier: if owner.has(ir, Traits::ISOLATED) {
                Some(depth)
            } else {
                outer.and_then(|f| f.barrier)
            },
            symbols: SymbolTable::of(ir, owner).or(outer.map_or(self.outer_symbols, |frame| frame.symbols)),
        };
        if self.workers.is_some() && owner.has(ir, Traits::SYMBOL_TABLE) {
            self.run_ahead(entry, frame.symbols);
        }
        self.frames.push(frame);
        self.depths.insert(region, depth as u32);
        Ok(entry.first_op(ir).map_or(Step::NextBlock, Step::Enter))
    }

    fn next_block(&mut self) -> Result<Step> {
        let ir = self.ir;
        let frame = self.frames.last_mut().expect("a block was entered");
        check_terminator(ir, frame)?;
        if let Some(block) = frame.block.next(ir) {
            frame.block = block;
            frame.reachable = frame.tree.as_ref().is_none_or(|tree| tree.is_reachable(block));
            return Ok(block.first_op(ir).map_or(Step::NextBlock, Step::Enter));
        }
        let step = Step::Regions(frame.owner, frame.region.position(ir) + 1);
        self.depths.remove(frame.region);
        self.frames.pop();
        Ok(step)
    }

    /// The common case, that `value` was defined further up in the current block or in its region's first.
    #[inline(always)]
    fn is_plainly_visible(&self, frame: &Frame, value: Value) -> bool {
        let is_visible = |block| block == frame.block.index() || block == frame.entry.index();
        match value.definer(self.ir) {
            Some((op, data)) => is_visible(data.block_index()) && self.finished.contains(op),
            None => is_visible(value.data(self.ir).owner),
        }
    }

    #[inline(never)]
    fn check_use(&self, current: &Frame, index: usize, value: Value) -> Result {
        let ir = self.ir;
        let fault = |message: &str| {
            let note = Diagnostic::new("the operand is defined here").at(ir, value.location(ir));
            Err(Diagnostic::new(format!("operand #{index} {message}")).with_note(note))
        };
        let Some((block, region)) = value.block(ir).and_then(|block| Some((block, block.region(ir)?))) else {
            return Err(format!("operand #{index} is not defined in any region").into());
        };
        let depth = self.depths.get(region).map(|&depth| depth as usize);
        if depth.is_none() && !self.root.ancestors(ir).any(|op| op.parent_region(ir) == Some(region)) {
            return fault("does not dominate this use: it is defined inside another region");
        }
        if depth < current.barrier {
            return fault("is defined outside an op that is isolated from above");
        }
        // As in MLIR, order does not matter in code that never runs.
        let Some(frame) = depth.map(|depth| &self.frames[depth]).filter(|f| f.reachable && current.reachable)
        else {
            return Ok(());
        };
        let dominates = match &frame.tree {
            Some(tree) if block != frame.block => tree.dominates(block, frame.block),
            _ => frame.is_graph || self.is_plainly_visible(frame, value),
        };
        if dominates { Ok(()) } else { fault("does not dominate this use") }
    }
}

/// Checks `op` against its declaration and its own hook, but not where its operands come from or the ops that it
/// holds.
pub fn verify_alone(ir: &Ir, op: Op) -> Result {
    shape::check(ir, op, op.data(ir), None).map_err(|fault| op.error(ir, fault))?;
    check_meaning(ir, op, op.def(ir))
}

#[inline(always)]
fn check_meaning(ir: &Ir, op: Op, def: &OpDef) -> Result {
    def.verify.map_or(Ok(()), |hook| hook(ir, op)).map_err(|fault| located(ir, op, fault))?;
    if def.traits.contains(Traits::ELEMENTWISE) {
        elementwise::check(ir, op).map_err(|fault| op.error(ir, fault))?;
    }
    Ok(())
}

/// A hook's fault, which is about its op unless it says where else it is.
#[cold]
fn located(ir: &Ir, op: Op, fault: Diagnostic) -> Diagnostic {
    let complete = fault.position().is_some() || fault.message().starts_with('\'');
    if complete { fault } else { op.error(ir, fault) }
}

fn check_terminator(ir: &Ir, frame: &Frame) -> Result {
    let optional = frame.tree.is_none()
        && frame.owner.def(ir).traits.intersects(Traits::NO_TERMINATOR | Traits::UNKNOWN);
    if optional || frame.block.terminator(ir).is_some() {
        return Ok(());
    }
    Err(match frame.block.last_op(ir) {
        Some(last) => last.error(ir, "ends its block, but is not a terminator"),
        None => frame.owner.error(ir, "has an empty block, which needs at least a terminator"),
    })
}

fn check_unique(ir: &Ir, op: Op, table: SymbolTable) -> Result {
    let Some(name) = op.symbol_name(ir) else { return Ok(()) };
    if table.definitions(ir, name).nth(1).is_none() {
        return Ok(());
    }
    let mut earlier = table.body().ops(ir).take_while(|&other| other != op);
    let Some(first) = earlier.find(|other| other.symbol_name(ir) == Some(name)) else { return Ok(()) };
    let note = Diagnostic::new("the first definition is here").at(ir, first.location(ir));
    Err(Diagnostic::new(format!("redefines the symbol {}", name.display(ir))).with_note(note))
}

/// An unknown op between `op` and `table` may be a symbol table too, so the references may hold in any of them.
fn check_symbol_uses(ir: &Ir, op: Op, table: SymbolTable) -> Result {
    let Some(user) = op.interface::<SymbolUser>(ir) else { return Ok(()) };
    let check = |table| (user.verify)(ir, op, table);
    check(table).or_else(|fault| {
        let between = op.ancestors(ir).skip(1).take_while(|around| !around.has(ir, Traits::SYMBOL_TABLE));
        let mut tables =
            between.filter(|op| op.has(ir, Traits::UNKNOWN)).filter_map(|op| SymbolTable::inside(ir, op));
        if tables.any(|table| check(table).is_ok()) { Ok(()) } else { Err(located(ir, op, fault)) }
    })
}

//! What the greedy driver has to look at again.
//!
//! An op that the sweep has yet to reach is never queued, nor is one outside the scope: neither has been
//! *seen*. A seen op is queued when it changes, when an op that defines one of its operands changes, when
//! one of those operands is down to one use, and when something directly inside it is rewritten.

use std::collections::VecDeque;

use unbraid_ir::{Block, Change, Checkpoint, Ir, Op, Region, SideTable, Traits, Value};

use super::constants::Constants;
use super::{Order, RegionSimplification, Scope, Settings, Strictness};
use crate::run::Follow;

/// An op with more operands than this waits until the sweep is over, since each of them may change.
const WIDE: usize = 16;

#[derive(Clone, Copy, Default)]
struct Mark {
    seen: bool,
    /// It is in `queue` or `deferred`.
    waiting: bool,
    /// Its users have not been told that it changed.
    changed: bool,
    /// It is in `unsettled`.
    unsettled: bool,
}

pub(super) struct Worklist {
    pub(super) scope: Scope,
    pub(super) settings: Settings,
    pub(super) constants: Constants,
    marks: SideTable<Op, Mark>,
    queue: VecDeque<Op>,
    deferred: Vec<Op>,
    unsettled: Vec<Op>,
    /// Whether an op that is not seen is queued too, if it is in the scope.
    spreads: bool,
    /// The block of the op that is being looked at.
    focus: Option<Block>,
    /// A block whose parent is known to be waiting.
    reported: Option<Block>,
    /// Whether a region of several blocks was found, which is to be simplified.
    has_cfg: bool,
    dirty_regions: Vec<Region>,
    is_dirty: SideTable<Region, ()>,
    /// Blocks that lost their last predecessor.
    orphans: Vec<Block>,
}

impl Worklist {
    pub(super) fn new(scope: Scope, settings: Settings) -> Self {
        Self {
            scope,
            settings,
            constants: Constants::new(scope.root),
            marks: SideTable::new(),
            queue: VecDeque::new(),
            deferred: Vec::new(),
            unsettled: Vec::new(),
            spreads: false,
            focus: None,
            reported: None,
            has_cfg: false,
            dirty_regions: Vec::new(),
            is_dirty: SideTable::new(),
            orphans: Vec::new(),
        }
    }

    pub(super) fn start_from_list(&mut self, ops: &[Op]) {
        self.spreads = self.settings.strictness == Strictness::AnyOp;
        for &op in ops {
            self.marks.insert(op, Mark { seen: true, waiting: true, ..Mark::default() });
        }
    }

    /// The ops in the scope, in the order of the sweep.
    pub(super) fn start_from_scope(&mut self, ir: &Ir) -> Vec<Op> {
        let (scope, order, mut ops) = (self.scope, self.settings.order, Vec::new());
        for region in scope.root.regions(ir).filter(|&region| scope.region.is_none_or(|only| only == region))
        {
            self.soil(ir, region);
            for block in region.blocks(ir) {
                for op in block.ops(ir) {
                    if op.regions(ir).len() == 0 { ops.push(op) } else { self.list_nest(ir, op, &mut ops) }
                }
            }
        }
        if order == Order::BottomUp {
            ops.reverse();
        }
        ops
    }

    #[inline(never)]
    fn list_nest(&mut self, ir: &Ir, outermost: Op, ops: &mut Vec<Op>) {
        let order = self.settings.order;
        let add = |op: Op| {
            ops.push(op);
            if op.regions(ir).len() != 0 {
                self.soil_regions(ir, op);
            }
        };
        if order == Order::BottomUp {
            outermost.walk_post_order(ir).for_each(add);
        } else {
            outermost.walk(ir).for_each(add);
        }
    }

    #[inline(never)]
    fn soil_regions(&mut self, ir: &Ir, op: Op) {
        op.regions(ir).for_each(|region| self.soil(ir, region));
    }

    /// Notes that `op` is being looked at.
    #[inline(always)]
    pub(super) fn enter(&mut self, ir: &Ir, op: Op) {
        let mark = self.marks.get_or_insert_with(op, Mark::default);
        let old = std::mem::replace(mark, Mark { seen: true, unsettled: mark.unsettled, ..Mark::default() });
        if old.waiting && op.regions(ir).len() != 0 {
            self.reported = None;
        }
        if old.changed {
            for result in op.results(ir) {
                self.touch_users(ir, result);
            }
        }
    }

    /// Notes that the next edits are about an op in `block`.
    #[inline(always)]
    pub(super) fn focus_on(&mut self, block: Option<Block>) {
        self.focus = block;
    }

    #[inline(always)]
    pub(super) fn pop(&mut self, random: Option<&mut fastrand::Rng>) -> Option<Op> {
        match random {
            _ if self.queue.is_empty() => None,
            Some(random) => self.queue.swap_remove_front(random.usize(..self.queue.len())),
            None => self.queue.pop_front(),
        }
    }

    #[inline]
    pub(super) fn pop_orphan(&mut self) -> Option<Block> {
        self.orphans.pop()
    }

    pub(super) fn defer_queue(&mut self) {
        self.deferred.extend(self.queue.drain(..));
    }

    pub(super) fn has_deferred(&self) -> bool {
        !self.deferred.is_empty()
    }

    /// Fills `ops` with all that are waiting.
    pub(super) fn take_deferred(&mut self, ops: &mut Vec<Op>) {
        self.defer_queue();
        ops.clear();
        std::mem::swap(ops, &mut self.deferred);
    }

    /// Has `op` looked at in the next round, if this one changes anything.
    #[inline(always)]
    pub(super) fn unsettle(&mut self, op: Op) {
        if let Some(mark) = self.marks.get_mut(op)
            && !std::mem::replace(&mut mark.unsettled, true)
        {
            self.unsettled.push(op);
        }
    }

    /// The ops for the next round. They stay listed, for the one after.
    pub(super) fn take_unsettled(&mut self, ir: &Ir) -> Vec<Op> {
        self.unsettled.retain(|op| op.is_live(ir));
        self.unsettled.clone()
    }

    pub(super) fn take_dirty_regions(&mut self) -> Vec<Region> {
        self.dirty_regions.iter().for_each(|&region| _ = self.is_dirty.remove(region));
        std::mem::take(&mut self.dirty_regions)
    }

    /// Has `op` looked at again, if it has been seen.
    #[inline(always)]
    pub(super) fn touch(&mut self, ir: &Ir, op: Op) {
        match self.marks.get_mut(op) {
            Some(mark) if mark.waiting => {}
            Some(mark) if mark.seen => {
                let is_costly =
                    op.operand_count(ir).max(op.result_count(ir)) > WIDE || op.regions(ir).len() != 0;
                mark.waiting = true;
                if is_costly { self.deferred.push(op) } else { self.queue.push_back(op) }
            }
            _ if self.spreads => self.admit(ir, op),
            _ => {}
        }
    }

    #[inline(always)]
    fn touch_users(&mut self, ir: &Ir, value: Value) {
        for user in value.users(ir) {
            self.touch(ir, user);
        }
    }

    /// Queues `op`, which is not seen, if it is in the scope.
    #[inline(never)]
    fn admit(&mut self, ir: &Ir, op: Op) {
        if op.block(ir).is_some_and(|block| Some(block) == self.focus || self.in_scope(ir, block)) {
            self.marks.insert(op, Mark { seen: true, waiting: true, ..Mark::default() });
            self.queue.push_back(op);
        }
    }

    #[inline]
    fn in_scope(&self, ir: &Ir, mut block: Block) -> bool {
        while Some(block) != self.focus {
            let Some(parent) = block.parent_op(ir) else { return false };
            if parent == self.scope.root {
                return self.scope.region.is_none_or(|only| block.region(ir) == Some(only));
            }
            match parent.block(ir) {
                _ if self.marks.get(parent).is_some_and(|mark| mark.seen) => break,
                Some(outer) => block = outer,
                None => return false,
            }
        }
        true
    }

    /// Has `region` simplified, if it has several blocks. It must be in the scope.
    fn soil(&mut self, ir: &Ir, region: Region) {
        let wanted = self.settings.regions != RegionSimplification::Disabled;
        if wanted && region.entry(ir) != region.last_block(ir) && self.is_dirty.insert(region, ()).is_none() {
            self.has_cfg = true;
            self.dirty_regions.push(region);
        }
    }

    #[inline(never)]
    fn soil_around(&mut self, ir: &Ir, block: Block) {
        if let Some(region) = block.region(ir)
            && region.only_block(ir).is_none()
            && !self.is_dirty.contains(region)
            && self.in_scope(ir, block)
        {
            self.soil(ir, region);
        }
    }

    #[inline(never)]
    fn touch_parent(&mut self, ir: &Ir, block: Block) {
        if let Some(parent) = block.parent_op(ir) {
            self.touch(ir, parent);
        }
    }
}

/// What each kind of change leads to.
impl Worklist {
    #[inline(always)]
    fn inserted(&mut self, ir: &Ir, op: Op) {
        if self.settings.cse_constants {
            self.constants.note_placed(ir, op);
        }
        if self.settings.strictness != Strictness::ExistingOps {
            self.admit(ir, op);
        }
    }

    #[inline(always)]
    fn modified(&mut self, ir: &Ir, op: Op) {
        let is_structural = op.has(ir, Traits::TERMINATOR) || op.regions(ir).len() != 0;
        let mark = self.marks.get_or_insert_with(op, Mark::default);
        mark.changed = true;
        if mark.seen || self.spreads || is_structural {
            self.revisit(ir, op);
        }
    }

    #[inline(never)]
    fn revisit(&mut self, ir: &Ir, op: Op) {
        self.touch(ir, op);
        if op.regions(ir).len() != 0 {
            self.constants.note_regions_moved(ir, op);
        }
        if op.has(ir, Traits::TERMINATOR)
            && let Some(block) = op.block(ir)
        {
            self.touch_parent(ir, block);
        }
    }

    #[inline(always)]
    fn use_dropped(&mut self, ir: &Ir, value: Value) {
        let is_pooled = |op: Op| op.has(ir, Traits::CONSTANT) && self.constants.holds(op);
        let is_used = value.is_used(ir);
        match (!is_used || self.settings.cse_constants).then(|| value.defining_op(ir)).flatten() {
            // Unused constants in the pool are erased at the end, since most are wanted again.
            Some(op) if is_pooled(op) => return,
            Some(op) if !is_used => return self.touch(ir, op),
            _ if !is_used => value.block(ir).into_iter().for_each(|block| self.touch_parent(ir, block)),
            _ if value.has_one_use(ir) => self.touch_users(ir, value),
            _ => {}
        }
        // What is left of its uses may only go round a loop.
        if self.has_cfg
            && let Some(block) = value.block(ir)
        {
            self.soil_around(ir, block);
        }
    }

    fn edge_dropped(&mut self, ir: &Ir, block: Block) {
        self.soil_around(ir, block);
        let mut edges = block.uses(ir);
        match (edges.next(), edges.next()) {
            (None, _) if block.region(ir).is_some_and(|region| self.is_dirty.contains(region)) => {
                self.orphans.push(block);
            }
            (Some(only), None) => self.touch(ir, only.op),
            _ => {}
        }
    }

    #[inline(never)]
    fn rare_change(&mut self, ir: &Ir, change: Change) {
        match change {
            Change::OpMoved(op) if op.has(ir, Traits::CONSTANT) && self.constants.is_in_place(ir, op) => {}
            Change::OpMoved(op) => {
                self.constants.note_placed(ir, op);
                self.touch(ir, op);
            }
            Change::BlockInserted(block) | Change::BlockModified(block) => self.soil_around(ir, block),
            Change::BlockMoved(block) => {
                self.constants.note_block_moved(ir, block);
                self.soil_around(ir, block);
            }
            Change::EdgeDropped(block) => self.edge_dropped(ir, block),
            Change::TypeChanged(value) => {
                value.defining_op(ir).into_iter().chain(value.users(ir)).for_each(|op| self.modified(ir, op));
            }
            _ => {}
        }
    }

    /// Reorders the ops from `start` on in the queue so that each new one comes before those inside it.
    #[cold]
    fn requeue_in_pre_order(&mut self, ir: &Ir, since: &Checkpoint, start: usize) {
        let (mut ranks, mut count) = (SideTable::new(), 0_u32);
        ir.notify(since, &mut |_: &Ir, change| {
            if let Change::OpInserted(op) = change {
                ranks.insert(op, count);
                count += 1;
            }
        });
        self.queue.make_contiguous()[start..].sort_by_key(|&op| ranks.get(op).copied().unwrap_or(count));
    }
}

impl Follow for Worklist {
    #[inline(never)]
    fn follow(&mut self, ir: &Ir, since: &Checkpoint) {
        let (start, mut nested) = (self.queue.len(), false);
        ir.for_each_change(
            since,
            #[inline(always)]
            |change| match change {
                Change::OpInserted(op) => {
                    nested |= op.regions(ir).len() != 0;
                    self.inserted(ir, op);
                }
                Change::OpModified(op) => self.modified(ir, op),
                Change::UseDropped(value) => self.use_dropped(ir, value),
                Change::OpErased(..) | Change::ValueReplaced { .. } => {}
                _ => self.rare_change(ir, change),
            },
        );
        if nested {
            self.requeue_in_pre_order(ir, since, start);
        }
        self.follow_leaf(ir);
    }

    #[inline(always)]
    fn follow_leaf(&mut self, ir: &Ir) {
        if self.focus != self.reported {
            self.reported = self.focus;
            if let Some(block) = self.focus.filter(|block| block.is_live(ir)) {
                self.touch_parent(ir, block);
                self.soil_around(ir, block);
            }
        }
    }
}

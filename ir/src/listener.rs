//! Hearing of edits. Listeners are fed from the journal, so no edit can bypass them, and they never
//! hear of one that was rolled back.

use crate::{Block, Checkpoint, Ir, Op, OpName, SideTable, Value};

/// One thing that an edit did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// An op was made.
    OpInserted(Op),
    /// An op went to another place.
    OpMoved(Op),
    /// An op's kind, operands, results, successors, regions, properties, attributes or location changed.
    OpModified(Op),
    /// An op of this kind was erased. The handle is stale: use it only as a key.
    OpErased(Op, OpName),
    /// A block was made.
    BlockInserted(Block),
    /// A block went to another place.
    BlockMoved(Block),
    /// A block's arguments changed.
    BlockModified(Block),
    /// A block was erased. The handle is stale: use it only as a key.
    BlockErased(Block),
    /// All uses of a value became uses of another.
    ValueReplaced {
        /// The old value. It may be stale: use it only as a key.
        from: Value,
        /// The new value.
        to: Value,
    },
    /// A value got another type.
    TypeChanged(Value),
    /// A value lost a use.
    UseDropped(Value),
    /// A block lost an edge into it.
    EdgeDropped(Block),
}

/// Hears of the changes that a transaction or a pattern made, once it has succeeded.
///
/// Any `FnMut(&Ir, Change)` is a listener.
pub trait Listener {
    /// Called for each change, with the IR as it is after all of them.
    fn notify(&mut self, ir: &Ir, change: Change);
}

impl<F: FnMut(&Ir, Change)> Listener for F {
    fn notify(&mut self, ir: &Ir, change: Change) {
        self(ir, change);
    }
}

/// The new ops and blocks that a listener has not been told of yet.
#[derive(Default)]
struct Unannounced {
    ops: SideTable<Op, ()>,
    blocks: SideTable<Block, ()>,
}

impl Unannounced {
    fn contains(&self, change: Change) -> bool {
        match change {
            Change::OpInserted(op) => self.ops.contains(op),
            Change::BlockInserted(block) => self.blocks.contains(block),
            _ => false,
        }
    }

    /// Announces the outermost new thing around `change` and, in pre-order, all new things inside that.
    fn announce(&mut self, ir: &Ir, change: Change, listener: &mut dyn Listener) {
        let parent = |change: &Change| match *change {
            Change::OpInserted(op) => op.block(ir).map(Change::BlockInserted),
            Change::BlockInserted(block) => block.parent_op(ir).map(Change::OpInserted),
            _ => None,
        };
        let outermost = std::iter::successors(Some(change), parent).take_while(|&c| self.contains(c)).last();
        let mut pending = Vec::from_iter(outermost);
        while let Some(change) = pending.pop() {
            let siblings = pending.len();
            match change {
                Change::OpInserted(op) if self.ops.remove(op).is_some() => {
                    pending.extend(
                        op.regions(ir).flat_map(|region| region.blocks(ir)).map(Change::BlockInserted),
                    );
                }
                Change::BlockInserted(block) if self.blocks.remove(block).is_some() => {
                    pending.extend(block.ops(ir).map(Change::OpInserted));
                }
                _ => continue,
            }
            pending[siblings..].reverse();
            listener.notify(ir, change);
        }
    }
}

impl Ir {
    /// Tells `listener` of the changes since `checkpoint`, oldest first.
    ///
    /// A new op comes before the new blocks and ops inside it, in pre-order, even if they were made first.
    pub fn notify(&self, checkpoint: &Checkpoint, listener: &mut dyn Listener) {
        let mut new = Unannounced::default();
        self.for_each_change(checkpoint, |change| match change {
            Change::OpInserted(op) => _ = new.ops.insert(op, ()),
            Change::BlockInserted(block) => _ = new.blocks.insert(block, ()),
            _ => {}
        });
        self.for_each_change(checkpoint, |change| match change {
            Change::OpInserted(_) | Change::BlockInserted(_) => new.announce(self, change, listener),
            // What is still to be announced will be seen as it is in the end.
            Change::OpModified(op) | Change::OpMoved(op) if new.ops.contains(op) => {}
            Change::BlockModified(block) | Change::BlockMoved(block) if new.blocks.contains(block) => {}
            _ => listener.notify(self, change),
        });
    }
}

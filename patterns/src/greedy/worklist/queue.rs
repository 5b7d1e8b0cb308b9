//! The ops to look at before the sweep moves on, first in, first out.
//!
//! It is emptied after every op of the sweep, so it need not wrap around as a `VecDeque` does.

use unbraid_ir::Op;

#[derive(Default)]
pub(super) struct Queue {
    ops: Vec<Op>,
    /// How many of `ops` were taken. It is 0 if all were.
    taken: usize,
}

impl Queue {
    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.ops.is_empty()
    }

    #[inline(always)]
    pub(super) fn push(&mut self, op: Op) {
        self.ops.push(op);
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<Op> {
        let op = *self.ops.get(self.taken)?;
        self.taken += 1;
        if self.taken == self.ops.len() {
            self.clear();
        }
        Some(op)
    }

    /// Has any one of the ops come next.
    #[cold]
    #[inline(never)]
    pub(super) fn draw(&mut self, random: &mut fastrand::Rng) {
        if let waiting @ [_, ..] = &mut self.ops[self.taken..] {
            waiting.swap(0, random.usize(..waiting.len()));
        }
    }

    /// Where the next op to be pushed will be, until one is popped.
    #[inline(always)]
    pub(super) fn end(&self) -> usize {
        self.ops.len()
    }

    /// The ops that were pushed since [`Self::end`] was `end`.
    pub(super) fn since(&mut self, end: usize) -> &mut [Op] {
        &mut self.ops[end..]
    }

    pub(super) fn move_to(&mut self, others: &mut Vec<Op>) {
        others.extend_from_slice(&self.ops[self.taken..]);
        self.clear();
    }

    #[inline(always)]
    fn clear(&mut self) {
        self.ops.clear();
        self.taken = 0;
    }
}

//! Sharing work among threads that the caller supplies. Results come back by position, never by who was first.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::{Ir, Op, Traits};

/// Fewer ops than this are done before a thread has started.
const LARGE: usize = 4096;

/// A list is cut into this many runs for each thread, so that the threads end together.
const RUNS_PER_THREAD: usize = 32;

/// A pool of threads, for [`Ir::for_each_isolated`], [`verify_on`](crate::verify_on) and the [text](crate::text).
pub trait Workers: Sync {
    /// How many threads there are.
    fn count(&self) -> usize;

    /// Calls `task` once with each number below `tasks`, in any order, and waits for all of them.
    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync));
}

impl Op {
    /// Whether it holds so many ops, a few thousand, that threads are worth starting. This takes constant time.
    pub fn is_large(self, ir: &Ir) -> bool {
        self.walk(ir).nth(LARGE).is_some()
    }

    /// The ops with regions that lie directly in this one, if they can be worked on apart and that is worth it.
    ///
    /// That is so for a [large](Self::is_large) module of several functions: one block of symbols, each of
    /// which is isolated or holds nothing. Give them to [`Ir::for_each_isolated`].
    pub fn separate_bodies(self, ir: &Ir) -> Option<Vec<Op>> {
        let mut bodies = Vec::new();
        for op in self.items(ir)? {
            if !op.def(ir).traits.intersects(Traits::MAY_DEFINE_SYMBOL) {
                return None;
            }
            if op.regions(ir).any(|region| !region.is_empty(ir)) {
                bodies.push(ir.can_stand_alone(op).then_some(op)?);
            }
        }
        (bodies.len() > 1).then_some(bodies)
    }

    /// The ops directly inside a large op, if they are one block in which no value is defined.
    pub(crate) fn items(self, ir: &Ir) -> Option<Vec<Op>> {
        let region = self.regions(ir).next().filter(|_| self.regions(ir).len() == 1)?;
        let block = region.only_block(ir).filter(|block| block.argument_count(ir) == 0)?;
        let is_item = |op: Op| op.result_count(ir) == 0 && !op.has(ir, Traits::TERMINATOR);
        let items: Vec<Op> = block.ops(ir).map(|op| is_item(op).then_some(op)).collect::<Option<_>>()?;
        self.is_large(ir).then_some(items)
    }
}

/// `items` in consecutive runs of equal length, enough to keep `workers` busy.
pub(crate) fn runs<'a, T>(workers: &dyn Workers, items: &'a [T]) -> Vec<&'a [T]> {
    items.chunks(items.len().div_ceil(workers.count().max(1) * RUNS_PER_THREAD).max(1)).collect()
}

/// Converts the `inputs` on the threads, starting them in order.
pub(crate) fn map<A: Send, B: Send>(
    workers: &dyn Workers,
    inputs: Vec<A>,
    convert: impl Fn(A) -> B + Sync,
) -> Vec<B> {
    let slots: Vec<Mutex<(Option<A>, Option<B>)>> =
        inputs.into_iter().map(|a| Mutex::new((Some(a), None))).collect();
    let next = AtomicUsize::new(0);
    workers.run(slots.len(), &|_| {
        let mut slot =
            slots[next.fetch_add(1, Ordering::Relaxed)].lock().unwrap_or_else(PoisonError::into_inner);
        slot.1 = slot.0.take().map(&convert);
    });
    let output = |slot: Mutex<(_, Option<B>)>| slot.into_inner().ok().and_then(|(_, output)| output);
    slots.into_iter().map(|slot| output(slot).expect("`Workers::run` must run each task once")).collect()
}

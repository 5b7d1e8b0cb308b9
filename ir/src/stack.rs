//! Recursion of any depth in safe Rust, for hooks that cannot keep an explicit stack.
//!
//! When the stack at hand is used up, the work goes on in a thread with a fresh one while this thread waits.
//! Starting a thread costs as much as reading a few thousand bytes, so work that would start one for each of
//! many siblings [reserves](Recursive::reserving) a stack for all of them.

use std::panic::resume_unwind;

/// The levels that fit on a small stack, in a debug build, beside whatever the caller has used.
pub(crate) const ON_CALLERS_STACK: usize = 64;
pub(crate) const LEVELS_PER_STACK: usize = 1024;
const BYTES_PER_LEVEL: usize = 48 << 10;

/// What to say when [`Recursive::descend`] fails.
pub(crate) const EXHAUSTED: &str =
    "the nesting is too deep for this thread's stack, and the system refuses to start another thread";

/// How much room a recursion has.
pub(crate) struct Stack {
    /// The levels that the stack at hand still holds.
    pub(crate) left: usize,
    /// The levels that all stacks in use hold.
    held: usize,
    /// The most that they ever held.
    pub(crate) most_held: usize,
    /// How many threads were started for a depth that had been reached before.
    pub(crate) repeats: usize,
    /// Where the stack at hand stood when the system first refused a thread.
    refused_at: Option<usize>,
}

impl Default for Stack {
    fn default() -> Self {
        let levels = ON_CALLERS_STACK;
        Self { left: levels, held: levels, most_held: levels, repeats: 0, refused_at: None }
    }
}

/// The state of a recursion.
pub(crate) trait Recursive: Send + Sized {
    fn stack(&mut self) -> &mut Stack;

    /// Runs `level` one level further down, unless no stack is to be had.
    #[inline]
    fn descend<R: Send>(&mut self, level: impl FnOnce(&mut Self) -> R + Send) -> Option<R> {
        let Some(left) = self.stack().left.checked_sub(1) else {
            let (mut level, mut result) = (Some(level), None);
            go_on(self, &mut |this| result = level.take().map(|level| level(this)));
            return result;
        };
        self.stack().left = left;
        let result = level(self);
        self.stack().left = left + 1;
        Some(result)
    }

    /// Runs `work` on a stack that holds `levels`, if the system gives one, and otherwise here.
    fn reserving(&mut self, levels: usize, work: &mut (dyn FnMut(&mut Self) + Send)) {
        if levels <= self.stack().left || !switch(self, levels.max(LEVELS_PER_STACK), work) {
            work(self);
        }
    }
}

#[cold]
fn go_on<T: Recursive>(state: &mut T, level: &mut (dyn FnMut(&mut T) + Send)) {
    let refused_at = state.stack().refused_at;
    if refused_at.is_none() && switch(state, LEVELS_PER_STACK, level) {
        return;
    }
    // A main thread has 8 MiB on Unix, and any other is taken to have the 2 MiB that Rust gives it.
    let is_main = cfg!(unix) && std::thread::current().name() == Some("main");
    let (here, spare) = ((&raw const refused_at).addr(), if is_main { 4 << 20 } else { 512 << 10 });
    if state.stack().refused_at.get_or_insert(here).abs_diff(here) < spare {
        level(state);
    }
    state.stack().refused_at = refused_at;
}

/// Runs `work` on a new stack for `levels`. It returns false, and does nothing, if the system refuses.
#[cold]
fn switch<T: Recursive>(state: &mut T, levels: usize, work: &mut (dyn FnMut(&mut T) + Send)) -> bool {
    let Stack { left, held, refused_at, .. } = *state.stack();
    let has_run = in_thread(levels, &mut || {
        let stack = state.stack();
        (stack.left, stack.held, stack.refused_at) = (levels, held + levels, None);
        stack.repeats += usize::from(stack.held <= stack.most_held);
        stack.most_held = stack.most_held.max(stack.held);
        work(state);
    });
    let stack = state.stack();
    (stack.left, stack.held, stack.refused_at) = (left, held, refused_at);
    has_run
}

fn in_thread(levels: usize, work: &mut (dyn FnMut() + Send)) -> bool {
    let builder = std::thread::Builder::new().stack_size(levels.saturating_mul(BYTES_PER_LEVEL));
    std::thread::scope(|scope| {
        let thread = builder.spawn_scoped(scope, work);
        thread.map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic))).is_ok()
    })
}

/// Runs `work` on a fresh stack of 48 MiB, or here if the system refuses a thread.
pub fn on_fresh_stack<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    let (mut work, mut result) = (Some(work), None);
    let mut run = || result = work.take().map(|work| work());
    if !in_thread(LEVELS_PER_STACK, &mut run) {
        run();
    }
    result.expect("the work has run on one stack or the other")
}

//! Recursion of any depth in safe Rust, for hooks that cannot keep an explicit stack.

use std::panic::resume_unwind;

/// The levels that fit on a small stack, in a debug build, beside whatever the caller has used.
const ON_CALLERS_STACK: usize = 48;
const LEVELS_PER_STACK: usize = 1024;
const STACK_BYTES: usize = LEVELS_PER_STACK * (48 << 10);

/// Runs one level of a recursion. Every so many levels it goes on in a thread with a fresh stack, while
/// this one waits.
#[inline]
pub(crate) fn with_stack<R: Send>(depth: usize, level: impl FnOnce() -> R + Send) -> R {
    if depth % LEVELS_PER_STACK == ON_CALLERS_STACK { on_fresh_stack(level) } else { level() }
}

#[cold]
#[inline(never)]
fn on_fresh_stack<R: Send>(level: impl FnOnce() -> R + Send) -> R {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, level);
        thread
            .expect("cannot start a thread for deeply nested IR")
            .join()
            .unwrap_or_else(|panic| resume_unwind(panic))
    })
}

//! The threads of a pass manager. None is started before there is work for it, and if the system refuses
//! them, the caller does the work.

use std::error::Error;
use std::sync::OnceLock;

use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};
use rayon::{ThreadPool, ThreadPoolBuilder};
use unbraid_ir::Workers;

/// More threads than this only take long to start.
const MAX_THREADS: usize = 1024;

#[derive(Debug)]
pub(crate) enum Threads {
    One,
    /// The pool that the caller runs in, or else rayon's global one.
    Shared,
    /// The pool is `None` if the system refused the threads.
    Own {
        count: usize,
        pool: OnceLock<Option<ThreadPool>>,
    },
}

impl Threads {
    pub(crate) fn new(count: usize) -> Self {
        match count {
            0 => Self::Shared,
            1 => Self::One,
            _ => Self::Own { count: count.min(MAX_THREADS), pool: OnceLock::new() },
        }
    }
}

/// Starts rayon's global pool if need be. Left to itself, rayon would panic when threads are refused.
fn has_shared_pool() -> bool {
    static HAS_GLOBAL: OnceLock<bool> = OnceLock::new();
    // Only a refusal has a source. The other error says that the pool is there already.
    let start = || ThreadPoolBuilder::new().build_global().err().is_none_or(|error| error.source().is_none());
    rayon::current_thread_index().is_some() || *HAS_GLOBAL.get_or_init(start)
}

impl Workers for Threads {
    fn count(&self) -> usize {
        match self {
            Self::Shared if has_shared_pool() => rayon::current_num_threads(),
            Self::Own { count, .. } => *count,
            _ => 1,
        }
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        let in_parallel = || (0..tasks).into_par_iter().with_max_len(1).for_each(task);
        let pool = match self {
            Self::Shared if has_shared_pool() => return in_parallel(),
            Self::Own { count, pool } => {
                pool.get_or_init(|| ThreadPoolBuilder::new().num_threads(*count).build().ok()).as_ref()
            }
            _ => None,
        };
        match pool {
            Some(pool) => pool.install(in_parallel),
            None => (0..tasks).for_each(task),
        }
    }
}

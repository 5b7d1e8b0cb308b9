//! The threads of nested pipelines. None is started before there is work for it.

use std::sync::OnceLock;

use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};
use rayon::{ThreadPool, ThreadPoolBuilder};
use unbraid_ir::Workers;

/// More threads than this only take long to start.
const MAX_THREADS: usize = 1024;

pub(crate) enum Threads {
    One,
    /// The pool that the caller runs in, or else rayon's global one.
    Shared,
    /// The pool is `None` if the system refused the threads. The caller then does the work.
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

impl Workers for Threads {
    fn count(&self) -> usize {
        match self {
            Self::One => 1,
            Self::Shared => rayon::current_num_threads(),
            Self::Own { count, .. } => *count,
        }
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        let in_parallel = || (0..tasks).into_par_iter().with_max_len(1).for_each(task);
        let pool = match self {
            Self::One => None,
            Self::Shared => return in_parallel(),
            Self::Own { count, pool } => {
                pool.get_or_init(|| ThreadPoolBuilder::new().num_threads(*count).build().ok()).as_ref()
            }
        };
        match pool {
            Some(pool) => pool.install(in_parallel),
            None => (0..tasks).for_each(task),
        }
    }
}

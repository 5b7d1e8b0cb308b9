//! What a loaded definition has worked out once, and may use again in the same context.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::{Attr, Context};

/// One attribute and the context that it is of. Threads may share it.
#[derive(Default)]
pub struct Memo(AtomicU64);

impl Memo {
    #[inline]
    pub fn get(&self, cx: &Context) -> Option<Attr> {
        let kept = self.0.load(Ordering::Acquire);
        Attr::from_bits(kept as u32).filter(|_| (kept >> 32) as u32 == cx.id())
    }

    pub fn set(&self, cx: &Context, attr: Attr) {
        self.0.store(u64::from(cx.id()) << 32 | u64::from(Attr::to_bits(Some(attr))), Ordering::Release);
    }
}

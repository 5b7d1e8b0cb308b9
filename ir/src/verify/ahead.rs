//! Checking the functions of a module side by side, before the walk reaches them.

use super::Verifier;
use crate::workers::{map, runs};
use crate::{Block, Op, SymbolTable, Traits};

impl Verifier<'_> {
    /// Notes which of the isolated ops in `block` are sound. After a fault, the walk goes on alone.
    #[inline(never)]
    pub(super) fn run_ahead(&mut self, block: Block, symbols: Option<SymbolTable>) {
        let ir = self.ir;
        let is_body = |op: &Op| op.has(ir, Traits::ISOLATED) && op.regions(ir).len() != 0;
        let bodies: Vec<Op> = block.ops(ir).filter(is_body).collect();
        let Some(workers) = self.workers.filter(|_| bodies.len() > 1) else { return };
        let runs = runs(workers, &bodies);
        let verdicts = map(workers, runs.clone(), |run| {
            let mut verifier = Verifier { outer_symbols: symbols, ..Verifier::new(ir, run[0], None) };
            let check = |&body: &Op| {
                verifier.root = body;
                verifier.walk().ok().map(|()| std::mem::take(&mut verifier.symbol_users))
            };
            run.iter().map_while(check).collect::<Vec<_>>()
        });
        for (run, sound) in runs.into_iter().zip(verdicts) {
            if sound.len() < run.len() {
                self.workers = None;
            }
            run.iter().zip(sound).for_each(|(&body, users)| _ = self.sound.insert(body, users));
        }
    }
}

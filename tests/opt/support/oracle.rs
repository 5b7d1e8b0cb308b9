//! What must hold for any input at all. Both fuzzers and the tests of their findings share it.
//!
//! - Nothing panics.
//! - What verifies prints, in custom and in generic form, as text that reads back to the same IR.
//! - A pass either fails and says why, or leaves IR that verifies and prints in that way.

use unbraid::ir::text::ParseOptions;
use unbraid::ir::{Context, Ir, Op, Result, verify};
use unbraid::pipeline::{PassInfo, PassManager};

/// One in so many of all passes is tried on an input.
const PASS_STRIDE: usize = 8;

/// Each starts from the input.
const PIPELINES: [&[&str]; 4] = [
    &["decompose-tuples", "decompose-structs", "canonicalize", "convert-scf-to-cf", "convert-to-llvm"],
    &["func.func(cse,canonicalize{region-simplify=aggressive top-down=false})", "decompose-tuples"],
    &["convert-scf-to-cf", "canonicalize", "cse", "decompose-structs"],
    &[
        "finalize-memref-to-llvm",
        "convert-func-to-llvm",
        "convert-complex-to-llvm",
        "convert-cf-to-llvm",
        "convert-ub-to-llvm",
        "convert-arith-to-llvm",
        "reconcile-unrealized-casts",
    ],
];

pub(crate) struct Oracle {
    cx: Context,
    pipelines: Vec<Vec<PassManager>>,
    /// Each input also goes through a few of these, chosen by its length.
    single_passes: Vec<PassManager>,
}

impl Oracle {
    pub(crate) fn new() -> Self {
        let (cx, passes) =
            (Context::with_registry(unbraid::dialects::registry()), unbraid::passes::registry());
        let manager = |step: &str| {
            let mut manager = PassManager::new(&cx);
            manager.verify_each(false).threads(1).parse(&passes, &format!("builtin.module({step})")).unwrap();
            manager
        };
        let pipelines = PIPELINES.iter().map(|steps| steps.iter().copied().map(manager).collect()).collect();
        let alone = |pass: &PassInfo| match pass.anchor() {
            Some(anchor) if anchor != "builtin.module" => manager(&format!("{anchor}({})", pass.name())),
            _ => manager(pass.name()),
        };
        let single_passes = passes.passes().map(alone).collect();
        Self { cx, pipelines, single_passes }
    }

    /// Panics if anything is amiss. An input that does not verify gets its error.
    pub(crate) fn check(&self, bytes: &[u8]) -> Result {
        let (ir, module) = self.read(bytes)?;
        self.check_text(&ir, module);
        let chosen = self.single_passes.chunks(1).skip(bytes.len() % PASS_STRIDE).step_by(PASS_STRIDE);
        for pipeline in self.pipelines.iter().map(Vec::as_slice).chain(chosen) {
            let (mut ir, module) = self.read(bytes).unwrap();
            for manager in pipeline {
                if manager.run_with(&mut ir, module, drop).is_err() {
                    break;
                }
                verify(&ir, module).unwrap_or_else(|error| panic!("{} left invalid IR: {error}", **manager));
            }
            self.check_text(&ir, module);
        }
        Ok(())
    }

    fn read(&self, bytes: &[u8]) -> Result<(Ir, Op)> {
        let mut ir = Ir::new(&self.cx);
        let module = *ParseOptions::default().parse(&mut ir, "input", bytes)?;
        verify(&ir, module)?;
        Ok((ir, module))
    }

    fn check_text(&self, ir: &Ir, module: Op) {
        let generic = module.display(ir).generic(true).to_string();
        for text in [&generic, &module.display(ir).locations(true).to_string()] {
            let (ir, reread) = self
                .read(text.as_bytes())
                .unwrap_or_else(|error| panic!("the output is refused: {error}\n{text}"));
            let again = reread.display(&ir).generic(true).to_string();
            // The custom form of linalg's reciprocal implies its body, with a constant that a pass may have hoisted.
            let is_rebuilt = *text != generic && generic.contains("reciprocal");
            assert!(
                is_rebuilt || normalize(&again) == normalize(&generic),
                "the output means something else:\n{generic}\n{text}\n{again}"
            );
        }
    }
}

/// As in MLIR, the custom syntax of llvm's symbols sets this property even where it is not written.
fn normalize(generic: &str) -> String {
    generic.replace(", unnamed_addr = 0 : i64", "")
}

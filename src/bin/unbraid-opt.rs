//! Runs the shipped passes on MLIR text. `unbraid-opt --help` lists them.

#![forbid(unsafe_code)]

use std::process::ExitCode;

use unbraid::pipeline::Opt;

fn main() -> ExitCode {
    let opt = Opt::new("unbraid-opt", unbraid::dialects::registry(), unbraid::passes::registry());
    #[cfg(feature = "llvm-ir")]
    let opt = opt.emitter("llvm-ir", |ir, module, options| {
        let export = unbraid::llvm_ir::Export::new().line_tables(options.line_tables);
        export.assume_verified(true).to_text(ir, module)
    });
    opt.main()
}

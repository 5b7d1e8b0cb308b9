//! The pass manager, on nested builtin modules.

mod analyses;
mod building;
mod running;

use unbraid_ir::builtin::Module;
use unbraid_ir::{Context, Ir, Op, Result, text};
use unbraid_pipeline::{PassInfo, PassManager, PassOption, PassRegistry, PassState};

/// Logs its options, and the name of its op.
const SAY: PassInfo = PassInfo::new("say", "", |setup| {
    let (loud, times): (bool, Option<u32>) = (setup.option("loud")?, setup.option("times")?);
    let words: Vec<String> = setup.option("words")?;
    let tone = setup.choice("tone", &[("plain", '.'), ("asking", '?')])?;
    Ok(Box::new(move |ir: &mut Ir, op: Op, state: &mut PassState<'_>| {
        state.log(format_args!("{}: {loud} {times:?} {words:?}{tone}", name(ir, op)));
        Ok(())
    }))
})
.with_options(&[
    PassOption::new("loud", "false", ""),
    PassOption::new("times", "", ""),
    PassOption::new("words", "", ""),
    PassOption::new("tone", "plain", ""),
]);

const ON_FUNCTIONS: PassInfo =
    PassInfo::new("on-functions", "", |_| Ok(Box::new(nothing))).with_anchor("func.func");

fn nothing(_: &mut Ir, _: Op, _: &mut PassState<'_>) -> Result {
    Ok(())
}

fn registry() -> PassRegistry {
    let mut registry = PassRegistry::new();
    registry.add(SAY).add(ON_FUNCTIONS);
    registry
}

fn name(ir: &Ir, op: Op) -> &str {
    op.symbol_name(ir).and_then(|name| name.as_str(ir)).unwrap_or("top")
}

fn parse(cx: &Context, source: &str) -> (Ir, Module) {
    let mut ir = Ir::new(cx);
    let module = text::parse(&mut ir, "a.mlir", source).unwrap();
    (ir, module)
}

/// All that a run says, a line for each message.
fn transcript(cx: &Context, manager: &PassManager, source: &str) -> String {
    let (mut ir, module) = parse(cx, source);
    let mut lines = String::new();
    _ = manager.run_with(&mut ir, module, |message| lines += &format!("{message}\n"));
    lines
}

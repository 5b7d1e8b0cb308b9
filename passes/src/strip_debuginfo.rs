//! `--strip-debuginfo`.

use unbraid_ir::{Block, Edit, Ir, Location, Op, Result, Values};
use unbraid_pipeline::{PassInfo, PassState};

/// Makes the location of every op and block argument unknown.
#[doc(alias = "createStripDebugInfoPass")]
pub const STRIP_DEBUGINFO: PassInfo =
    PassInfo::new("strip-debuginfo", "Makes every location unknown", |_| Ok(Box::new(run)));

fn run(ir: &mut Ir, root: Op, _: &mut PassState<'_>) -> Result {
    for op in root.walk(ir).collect::<Vec<_>>() {
        ir.set_op_location(op, Location::UNKNOWN);
        let blocks: Vec<Block> = op.regions(ir).flat_map(|region| region.blocks(ir)).collect();
        blocks.into_iter().for_each(|block| strip_arguments(ir, block));
    }
    Ok(())
}

/// An argument has its location from birth, so new ones take over.
fn strip_arguments(ir: &mut Ir, block: Block) {
    let mut arguments: Values = block.arguments(ir).collect();
    for argument in &mut arguments {
        if argument.location(ir) != Location::UNKNOWN {
            let new = ir.detached_value(block, argument.ty(ir), Location::UNKNOWN);
            ir.replace_all_uses_with(std::mem::replace(argument, new), new);
        }
    }
    ir.set_arguments(block, &arguments);
}

//! Branches between the blocks of a region.

mod canonicalize;
mod switch;

use unbraid_ir::interfaces::BranchLike;
use unbraid_ir::{Ir, Result, dialect};

pub use self::switch::Case;

dialect! {
    /// The `cf` dialect.
    dialect cf {
        register = |registry| {
            canonicalize::register(registry);
            crate::meaning::control::register_cf(registry);
            #[cfg(feature = "transforms")]
            crate::middle_end::register_cf(registry);
        };
    }

    /// Stops the program with a message unless `arg` is true.
    #[writes]
    op Assert(arg: I1, #[attr] msg: str) {
        format "$arg `,` $msg attr-dict";
    }

    /// Goes to a block.
    #[doc(alias = "BranchOp")]
    #[pure]
    #[terminator]
    op Br(#[successor] dest: Block, dest_operands: [Any]) {
        implements BranchLike::new(&["dest_operands"]);
        format "$dest (`(` $dest_operands^ `:` type($dest_operands) `)`)? attr-dict";
    }

    /// Goes to one of two blocks.
    #[doc(alias = "CondBranchOp")]
    #[pure]
    #[terminator]
    op CondBr(
        condition: I1,
        #[successor] true_dest: Block,
        true_dest_operands: [Any],
        #[successor] false_dest: Block,
        false_dest_operands: [Any],
        #[attr] branch_weights: Option<[i32]>,
    ) {
        implements BranchLike::new(&["true_dest_operands", "false_dest_operands"]);
        format "$condition (`weights` `(` $branch_weights^ `)`)? `,`
                $true_dest (`(` $true_dest_operands^ `:` type($true_dest_operands) `)`)? `,`
                $false_dest (`(` $false_dest_operands^ `:` type($false_dest_operands) `)`)? attr-dict";
        verify = verify_weights;
    }

    /// Goes to the block of the case that equals `flag`, or else to the default. See [`Switch::cases`].
    #[pure]
    #[terminator]
    op Switch(
        flag: Integer,
        #[successor] default_destination: Block,
        default_operands: [Any],
        #[attr] case_values: Option<Attr>,
        #[successor] case_destinations: [Block],
        #[segments = "case_operand_segments"] case_operands: [[Any]],
    ) {
        implements BranchLike::new(&["default_operands", "case_operands"]);
        no_build;
        parse = switch::parse;
        print = switch::print;
        verify = switch::verify;
    }
}

fn verify_weights(ir: &Ir, op: CondBr) -> Result {
    match op.branch_weights(ir) {
        None | Some([]) => Ok(()),
        Some([0, 0]) => Err(op.error(ir, "has branch weights that are all zero")),
        Some([_, _]) => Ok(()),
        Some(weights) => Err(op.error(ir, format!("has 2 successors, but {} branch weights", weights.len()))),
    }
}

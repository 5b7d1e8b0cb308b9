//! Turns `vector` ops into the few that work on one row, and `--convert-vector-to-scf`.
//!
//! Each [`Unrolling`] builds the rows of an op's results from the rows of its operands. `--unroll-vectors` keeps
//! those rows apart, and the lowering to LLVM joins them again, so one table serves both.

mod mask;
mod memory;
mod print;
mod rearrange;
mod reduce;
pub(crate) mod rows;
mod transfer;

use unbraid_dialects::vector::{self, Rearrangement};
use unbraid_ir::{Build, Builder, Edit, Ir, Op, Result, Values};
use unbraid_patterns::{PatternSet, Root, WalkDriver};
use unbraid_pipeline::{PassInfo, PassOption, PassState};

pub(crate) use self::mask::add_mask_removal;
pub(crate) use self::rearrange::row_by_row;
use self::rows::Rows;

/// `--convert-vector-to-scf`: lowers the transfers and the prints that need loops or branches.
pub const CONVERT_VECTOR_TO_SCF: PassInfo =
    PassInfo::new("convert-vector-to-scf", "Lowers vector transfers and prints to loops", |setup| {
        setup.option::<bool>("full-unroll")?;
        let mut patterns = PatternSet::new();
        add_mask_removal(&mut patterns);
        add_unrollings(&mut patterns, transfers());
        add_loops(&mut patterns);
        let patterns = patterns.freeze();
        Ok(Box::new(move |ir: &mut Ir, root: Op, _: &mut PassState<'_>| {
            // An op loses its mask, then its rows, then its lanes.
            while WalkDriver::new(&patterns).run(ir, root).into_result()?.changed() {}
            Ok(())
        }))
    })
    .with_options(&[PassOption::new(
        "full-unroll",
        "true",
        "No effect: each row is always moved on its own",
    )]);

/// Builds the results of an op, or says why not.
pub(crate) type Unroll = fn(&mut Builder<'_>, Op) -> Result<Vec<Rows>>;

/// The ops that it takes, its name, and what it does.
pub(crate) type Unrolling = (Root, &'static str, Unroll);

macro_rules! table {
    ($($op:ident $name:literal $unroll:path;)*) => {
        [$((Root::op::<vector::$op>(), $name, $unroll as Unroll)),*]
    };
}

fn transfers() -> [Unrolling; 2] {
    table! {
        TransferRead "vector-transfer-read-by-rows" transfer::by_rows;
        TransferWrite "vector-transfer-write-by-rows" transfer::by_rows;
    }
}

pub(crate) fn unrollings() -> impl Iterator<Item = Unrolling> {
    let table = table! {
        Broadcast "vector-broadcast-by-rows" rearrange::broadcast;
        Extract "vector-extract-by-selects" rearrange::extract_anywhere;
        Insert "vector-insert-by-selects" rearrange::insert_anywhere;
        ShapeCast "vector-shape-cast-by-parts" rearrange::cast_scalable;
        BitCast "vector-bitcast-by-rows" row_by_row;
        Interleave "vector-interleave-by-rows" row_by_row;
        Deinterleave "vector-deinterleave-by-rows" row_by_row;
        Gather "vector-gather-by-rows" row_by_row;
        Scatter "vector-scatter-by-rows" row_by_row;
        Load "vector-load-by-rows" memory::by_rows;
        Store "vector-store-by-rows" memory::by_rows;
        MaskedLoad "vector-maskedload-by-rows" memory::by_rows;
        MaskedStore "vector-maskedstore-by-rows" memory::by_rows;
        CreateMask "vector-create-mask-by-rows" mask::create;
        ConstantMask "vector-constant-mask-by-rows" mask::constant;
        Mask "vector-masked-reduction-by-rows" reduce::masked;
        MultiReduction "vector-multi-reduction-by-rows" reduce::unmasked;
        Contract "vector-contract-by-rows" reduce::unmasked;
        OuterProduct "vector-outerproduct-by-rows" reduce::unmasked;
        Scan "vector-scan-by-rows" reduce::scan;
    };
    let shuffles =
        (Root::interface::<Rearrangement>(), "vector-move-by-shuffles", rearrange::by_shuffles as Unroll);
    table.into_iter().chain(transfers()).chain([shuffles])
}

/// Runs `unroll` at the insertion point of `b`.
pub(crate) fn unroll_with<T>(
    b: &mut impl Build,
    op: Op,
    unroll: Unroll,
    finish: fn(Rows, &mut Builder<'_>) -> Result<T>,
) -> Result<Vec<T>> {
    mask::require_unmasked(b, op)?;
    let cursor = *b.cursor();
    let b = &mut Builder::with_cursor(b.ir_mut(), cursor);
    unroll(b, op)?.into_iter().map(|rows| finish(rows, b)).collect()
}

fn add_unrollings(patterns: &mut PatternSet, table: impl IntoIterator<Item = Unrolling>) {
    for (root, name, unroll) in table {
        let pattern = patterns.add_for(root, name, move |rw, op| {
            let results = Values::from_vec(unroll_with(rw, op, unroll, Rows::join)?);
            rw.replace_op(op, results)
        });
        pattern.bounded_recursion();
    }
}

fn add_loops(patterns: &mut PatternSet) {
    patterns.add("vector-print-by-elements", print::by_elements).bounded_recursion();
    patterns.add_for(
        Root::op::<vector::TransferRead>(),
        "vector-transfer-read-by-elements",
        transfer::by_elements,
    );
    patterns.add_for(
        Root::op::<vector::TransferWrite>(),
        "vector-transfer-write-by-elements",
        transfer::by_elements,
    );
}

/// The rewrites after which only ops with a counterpart in LLVM are left. They make ops of `arith`, `memref`, `scf`
/// and `ub`.
pub(crate) fn simplifications() -> PatternSet {
    let mut patterns = PatternSet::new();
    add_mask_removal(&mut patterns);
    add_unrollings(&mut patterns, unrollings());
    add_loops(&mut patterns);
    patterns.add_for(
        Root::op::<vector::TransferRead>(),
        "vector-transfer-read-to-load",
        transfer::as_one_access,
    );
    patterns.add_for(
        Root::op::<vector::TransferWrite>(),
        "vector-transfer-write-to-store",
        transfer::as_one_access,
    );
    patterns
}

//! The passes that lower to the LLVM dialect.

use unbraid_conversion::Conversion;
use unbraid_dialects::{arith, cf, complex, func, memref, ub};
use unbraid_ir::{Context, Ir, Op, Result};
use unbraid_pipeline::{Pass, PassInfo, PassOption, PassSetup, PassState};

use super::{
    conversion, populate_arith_patterns, populate_cf_patterns, populate_complex_patterns,
    populate_func_patterns, populate_memref_patterns, populate_patterns, populate_ub_patterns,
    type_converter,
};

/// The anchor of the passes that add or change symbols.
const MODULE: &str = "builtin.module";

/// `--convert-to-llvm`.
pub const CONVERT_TO_LLVM: PassInfo =
    PassInfo::new("convert-to-llvm", "Lowers func, cf, arith, ub, complex and memref to llvm", lower_all)
        .with_options(&[PassOption::new(
            "mode",
            "partial",
            "`full` fails if an op is left; `partial` leaves it",
        )])
        .with_anchor(MODULE);

macro_rules! parts {
    ($($constant:ident $name:literal $dialects:literal [$($populate:ident),*] $($anchor:ident)?;)*) => {$(
        #[doc = concat!("`--", $name, "`.")]
        pub const $constant: PassInfo = PassInfo::new($name, concat!("Lowers ", $dialects, " to llvm"), |setup| {
            Ok(Box::new(Lowering::new(setup, &[$($populate),*])))
        })$(.with_anchor($anchor))?;
    )*};
}

parts! {
    CONVERT_FUNC_TO_LLVM "convert-func-to-llvm" "func" [populate_func_patterns] MODULE;
    CONVERT_CF_TO_LLVM "convert-cf-to-llvm" "cf" [populate_cf_patterns] MODULE;
    CONVERT_ARITH_TO_LLVM "convert-arith-to-llvm" "arith and ub" [populate_arith_patterns, populate_ub_patterns];
    CONVERT_UB_TO_LLVM "convert-ub-to-llvm" "ub" [populate_ub_patterns];
    CONVERT_COMPLEX_TO_LLVM "convert-complex-to-llvm" "complex" [populate_complex_patterns];
    FINALIZE_MEMREF_TO_LLVM "finalize-memref-to-llvm" "memref" [populate_memref_patterns] MODULE;
}

fn lower_all(setup: &PassSetup<'_>) -> Result<Box<dyn Pass>> {
    let mut pass = Lowering::new(setup, &[populate_patterns]);
    pass.is_full = setup.choice("mode", &[("partial", false), ("full", true)])?;
    if pass.is_full {
        // They would not be legal anyway, but this puts the ops that have no pattern on the graph.
        (pass.conversion.illegal_dialect::<func::Dialect>().illegal_dialect::<cf::Dialect>())
            .illegal_dialect::<arith::Dialect>()
            .illegal_dialect::<ub::Dialect>()
            .illegal_dialect::<complex::Dialect>()
            .illegal_dialect::<memref::Dialect>();
    }
    Ok(Box::new(pass))
}

struct Lowering {
    conversion: Conversion,
    is_full: bool,
}

impl Lowering {
    fn new(setup: &PassSetup<'_>, parts: &[fn(&mut Conversion)]) -> Self {
        let mut types = type_converter();
        if let Some(limit) = setup.switches().max_pieces {
            types.set_piece_limit(limit);
        }
        let mut conversion = conversion(types);
        conversion.atomic(!setup.switches().discard_on_failure);
        parts.iter().for_each(|populate| populate(&mut conversion));
        Self { conversion, is_full: false }
    }
}

impl Pass for Lowering {
    fn run(&self, ir: &mut Ir, op: Op, state: &mut PassState<'_>) -> Result {
        let conversion = &self.conversion;
        let outcome =
            if self.is_full { conversion.apply_full(ir, op) } else { conversion.apply_partial(ir, op) }?;
        state.count("ops lowered", outcome.converted as u64);
        state.count("ops left", outcome.remaining.len() as u64);
        Ok(())
    }

    fn legalization_graph(&self, cx: &Context) -> Option<String> {
        Some(self.conversion.coverage(cx).dot().to_owned())
    }
}

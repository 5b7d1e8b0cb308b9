//! The passes that lower to the LLVM dialect.

use std::sync::Arc;

use unbraid_conversion::{Conversion, Folding, Legality};
use unbraid_dialects::func;
use unbraid_ir::{Context, Ir, Op, Result, Type};
use unbraid_pipeline::{Pass, PassInfo, PassOption, PassSetup, PassState};
use unbraid_typeconv::TypeConverter;

pub use super::c_interface::LLVM_REQUEST_C_WRAPPERS;
use super::options::{
    ALIGNED_ALLOC, BARE_POINTERS, BASIC_COMPLEX_RANGE, ByWidth, IMPROVED_COMPLEX_RANGE, INDEX_BITWIDTH,
    ROLLBACK,
};
use super::stages::{CONVERSIONS, add_dialect};
use super::{Lowering, Options, conversion, types};

/// The anchor of the passes that add or change symbols.
const MODULE: &str = "builtin.module";

/// `--lower-to-llvm`: all that a [`Lowering`] does.
pub const LOWER_TO_LLVM: PassInfo = PassInfo::new(
    "lower-to-llvm",
    "Lowers every dialect but tensor to llvm, or says what it cannot",
    |setup| Ok(Box::new(Lowering::with_options(Options::read(setup, LOWER_OPTIONS)?))),
)
.with_options(LOWER_OPTIONS)
.with_anchor(MODULE);

const LOWER_OPTIONS: &[PassOption] =
    &[INDEX_BITWIDTH, BARE_POINTERS, ALIGNED_ALLOC, IMPROVED_COMPLEX_RANGE, ROLLBACK];

/// `--convert-to-llvm`.
pub const CONVERT_TO_LLVM: PassInfo =
    PassInfo::new("convert-to-llvm", "Lowers the dialects that lead straight to llvm", convert_to_llvm)
        .with_options(CONVERT_OPTIONS)
        .with_anchor(MODULE);

const CONVERT_OPTIONS: &[PassOption] = &[
    PassOption::new("mode", "partial", "`full` fails if an op is left; `partial` leaves it"),
    PassOption::new("filter-dialects", "", "The only dialects to lower"),
    INDEX_BITWIDTH,
    BARE_POINTERS,
    ALIGNED_ALLOC,
    BASIC_COMPLEX_RANGE,
    ROLLBACK,
];

/// A row is a pass: its constant and name, the dialects of [`CONVERSIONS`] that it lowers, its options beside
/// `index-bitwidth`, and its anchor.
macro_rules! parts {
    ($($(#[$cfg:meta])* $constant:ident $name:literal [$first:literal $(, $more:literal)*] [$($option:expr),*]
        $($anchor:ident)?;)*) => {$(
        #[doc = concat!("`--", $name, "`.")]
        $(#[$cfg])*
        pub const $constant: PassInfo = {
            const OPTIONS: &[PassOption] = &[INDEX_BITWIDTH, $($option),*];
            PassInfo::new($name, concat!("Lowers ", $first, $(" and ", $more,)* " to llvm"), |setup| {
                Ok(Box::new(Parts::new(vec![$first, $($more),*], Options::read(setup, OPTIONS)?, false)))
            })
            .with_options(OPTIONS)$(.with_anchor($anchor))?
        };
    )*};
}

parts! {
    CONVERT_FUNC_TO_LLVM "convert-func-to-llvm" ["func"] [BARE_POINTERS] MODULE;
    CONVERT_CF_TO_LLVM "convert-cf-to-llvm" ["cf"] [] MODULE;
    CONVERT_ARITH_TO_LLVM "convert-arith-to-llvm" ["arith", "ub"] [];
    CONVERT_UB_TO_LLVM "convert-ub-to-llvm" ["ub"] [];
    CONVERT_COMPLEX_TO_LLVM "convert-complex-to-llvm" ["complex"] [BASIC_COMPLEX_RANGE];
    #[cfg(feature = "index")]
    CONVERT_INDEX_TO_LLVM "convert-index-to-llvm" ["index"] [];
    #[cfg(feature = "math")]
    CONVERT_MATH_TO_LLVM "convert-math-to-llvm" ["math"] [];
    #[cfg(feature = "vector")]
    CONVERT_VECTOR_TO_LLVM "convert-vector-to-llvm" ["vector"] [super::vector::REASSOCIATE] MODULE;
    FINALIZE_MEMREF_TO_LLVM "finalize-memref-to-llvm" ["memref"] [ALIGNED_ALLOC] MODULE;
}

fn convert_to_llvm(setup: &PassSetup<'_>) -> Result<Box<dyn Pass>> {
    let mut dialects: Vec<&str> = CONVERSIONS.iter().map(|&(name, _)| name).collect();
    dialects.sort_unstable();
    dialects.dedup();
    let wanted: Vec<String> = setup.option("filter-dialects")?;
    if let Some(other) = wanted.iter().find(|name| !dialects.contains(&name.as_str())) {
        let known = dialects.join(", ");
        return Err(format!("`filter-dialects` names `{other}`, but this pass lowers only {known}").into());
    }
    dialects.retain(|name| wanted.is_empty() || wanted.iter().any(|own| own == name));
    let is_full = setup.choice("mode", &[("partial", false), ("full", true)])?;
    Ok(Box::new(Parts::new(dialects, Options::read(setup, CONVERT_OPTIONS)?, is_full)))
}

/// One conversion, of some dialects.
struct Parts {
    dialects: Vec<&'static str>,
    options: Options,
    is_full: bool,
    conversions: ByWidth<Conversion>,
}

impl Parts {
    fn new(dialects: Vec<&'static str>, options: Options, is_full: bool) -> Self {
        Self { dialects, options, is_full, conversions: ByWidth::default() }
    }

    fn conversion(&self, index_width: u32) -> Arc<Conversion> {
        self.conversions.get(index_width, || {
            let mut types = TypeConverter::new();
            types::add_rules(&mut types, index_width);
            types.set_piece_limit(self.options.max_pieces.unwrap_or(TypeConverter::DEFAULT_PIECE_LIMIT));
            let mut conversion = conversion(types);
            conversion.folding(Folding::Ahead).by_function(true).atomic(!self.options.may_discard);
            for dialect in &self.dialects {
                add_dialect(&mut conversion, dialect, &self.options);
                if self.is_full {
                    // It would not be legal anyway, but this puts the ops that have no pattern on the graph.
                    conversion.dialect_named(dialect, Legality::Illegal);
                }
            }
            if !self.is_full && !self.dialects.contains(&"func") {
                // A `malloc` of the program's own is then reached by its address.
                conversion.legal_op::<func::Constant>();
            }
            if !self.is_full && self.dialects.contains(&"vector") {
                // Its patterns make ops of these, which a later pass lowers.
                for later in ["arith", "memref", "ub"].into_iter().filter(|it| !self.dialects.contains(it)) {
                    conversion.dialect_named(later, Legality::Legal);
                }
            }
            conversion
        })
    }
}

impl Pass for Parts {
    fn run(&self, ir: &mut Ir, root: Op, state: &mut PassState<'_>) -> Result {
        for (op, index_width) in self.options.scopes(ir, root)? {
            let conversion = self.conversion(index_width);
            state.convert(ir, &conversion, |driver, ir| {
                if self.is_full { driver.apply_full(ir, op) } else { driver.apply_partial(ir, op) }
            })?;
        }
        Ok(())
    }

    fn legalization_graph(&self, cx: &Context) -> Option<String> {
        Some(self.conversion(Type::INDEX_WIDTH).coverage(cx).dot().to_owned())
    }
}

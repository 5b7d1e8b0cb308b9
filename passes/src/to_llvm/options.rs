//! The settings of a lowering, and the data layout that it runs under.

use std::sync::{Arc, Mutex, PoisonError};

use unbraid_ir::builtin::Module;
use unbraid_ir::{DataLayout, Ir, Op, Result};
use unbraid_pipeline::{PassOption, PassSetup};

use super::ComplexRange;

/// No integer type is wider.
const WIDEST: u32 = (1 << 24) - 1;

pub(super) const INDEX_BITWIDTH: PassOption =
    PassOption::new("index-bitwidth", "0", "The bits in an `index`; 0 for what the data layout says");
pub(super) const BARE_POINTERS: PassOption =
    PassOption::new("use-bare-ptr-memref-call-conv", "false", "Pass a memref as one pointer");
pub(super) const ALIGNED_ALLOC: PassOption =
    PassOption::new("use-aligned-alloc", "false", "Allocate with `aligned_alloc`, and not `malloc`");
pub(super) const BASIC_COMPLEX_RANGE: PassOption = PassOption::new("complex-range", "basic", COMPLEX_RANGES);
pub(super) const IMPROVED_COMPLEX_RANGE: PassOption =
    PassOption::new("complex-range", "improved", COMPLEX_RANGES);
const COMPLEX_RANGES: &str =
    "`improved` keeps the range of magnitudes and quotients; `basic` and `none` do not";
pub(super) const ROLLBACK: PassOption =
    PassOption::new("allow-pattern-rollback", "true", "`false` leaves the IR unusable if the pass fails");

#[derive(Clone, Debug, Default)]
pub(super) struct Options {
    /// `None` leaves it to the data layout.
    pub(super) index_width: Option<u32>,
    pub(super) bare_pointers: bool,
    pub(super) aligned_alloc: bool,
    pub(super) complex_range: ComplexRange,
    /// Whether a reduction of floats may take its elements in any order.
    pub(super) reassociate: bool,
    pub(super) max_pieces: Option<usize>,
    /// Whether the IR may be left in any state after a failure.
    pub(super) may_discard: bool,
}

impl Options {
    /// Reads those of the options above that the pass has `declared`.
    pub(super) fn read(setup: &PassSetup<'_>, declared: &[PassOption]) -> Result<Self> {
        let switches = setup.switches();
        let mut options = Self {
            max_pieces: switches.max_pieces,
            may_discard: switches.discard_on_failure,
            ..Self::default()
        };
        for name in declared.iter().map(PassOption::name) {
            match name {
                "index-bitwidth" => options.index_width = Some(setup.option(name)?).filter(|&bits| bits != 0),
                "use-bare-ptr-memref-call-conv" => options.bare_pointers = setup.option(name)?,
                "use-aligned-alloc" => options.aligned_alloc = setup.option(name)?,
                "complex-range" => {
                    use ComplexRange::{Basic, Improved};
                    let ranges = [("improved", Improved), ("basic", Basic), ("none", Basic)];
                    options.complex_range = setup.choice(name, &ranges)?;
                }
                "reassociate-fp-reductions" => options.reassociate = setup.option(name)?,
                "allow-pattern-rollback" => options.may_discard |= !setup.option::<bool>(name)?,
                _ => {}
            }
        }
        options.check().map(|()| options)
    }

    fn check(&self) -> Result {
        match self.index_width {
            Some(bits) if !(1..=WIDEST).contains(&bits) => {
                Err(format!("an `index` can have from 1 to {WIDEST} bits, and not {bits}").into())
            }
            _ => Ok(()),
        }
    }

    /// `root` and the modules in it whose `index` has another width than the one around them, each with that
    /// width. The inner ones come first, so that lowering an outer one finds them done.
    pub(super) fn scopes(&self, ir: &Ir, root: Op) -> Result<Vec<(Op, u32)>> {
        self.check()?;
        if let Some(width) = self.index_width {
            return Ok(vec![(root, width)]);
        }
        let mut scopes = vec![(root, DataLayout::of(ir, root)?.index_width())];
        let mut modules = if root.is::<Module>(ir) { scopes.clone() } else { Vec::new() };
        while let Some((outer, around)) = modules.pop() {
            let ops = outer.region(ir, 0).blocks(ir).flat_map(|block| block.ops(ir));
            for inner in ops.filter(|op| op.is::<Module>(ir)) {
                let has_own = inner.attributes(ir).is_some();
                let width = if has_own { DataLayout::of(ir, inner)?.index_width() } else { around };
                scopes.extend((width != around).then_some((inner, width)));
                modules.push((inner, width));
            }
        }
        scopes.reverse();
        Ok(scopes)
    }
}

/// What has been set up for each width of `index`, which is known only when the module is.
pub(super) struct ByWidth<T>(Mutex<Vec<(u32, Arc<T>)>>);

impl<T> ByWidth<T> {
    pub(super) fn get(&self, width: u32, make: impl FnOnce() -> T) -> Arc<T> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let position = all.iter().position(|&(own, _)| own == width).unwrap_or(all.len());
        if position == all.len() {
            all.push((width, Arc::new(make())));
        }
        Arc::clone(&all[position].1)
    }
}

impl<T> Default for ByWidth<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

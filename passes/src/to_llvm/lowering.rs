//! Every dialect to LLVM, in one call.
//!
//! Tuples are split, ops are rewritten to simpler ones, loops become branches, and then one full conversion
//! changes the types. That conversion has the patterns of the earlier steps too. So it lowers whatever a user's
//! pattern makes, and its report gives the reason for each op that an earlier step left.

use std::fmt;
use std::sync::Arc;

use unbraid_conversion::{
    Conversion, ConversionDriver, Folding, Outcome, Report, reconcile_unrealized_casts,
};
use unbraid_dialects::{func, llvm};
use unbraid_ir::{Context, Diagnostic, Edit, Ir, Op, OpName, Result, Type, Workers};
use unbraid_patterns::{FrozenPatternSet, PatternSet, Root, WalkDriver};
use unbraid_pipeline::{Pass, PassState};
use unbraid_typeconv::{OneToNTypeConverter, TypeConverter};

use super::options::ByWidth;
use super::stack::Frames;
use super::stages::{CONVERSIONS, REWRITES};
use super::{ComplexRange, Options, conversion, types};
use crate::decompose::tuples;
use crate::scf_to_cf;

/// What is still to be rewritten after this many walks is left to the conversion, which names a cycle.
const MOST_WALKS: usize = 64;

type Apply<'a> = &'a dyn Fn(ConversionDriver<'_>, &mut Ir) -> Result<Outcome, Report>;

/// Sets up a driver for a conversion, and applies it. A pass manager has its own way to.
type Drive<'a, E> = &'a mut dyn FnMut(&mut Ir, &Conversion, Apply<'_>) -> Result<Outcome, E>;

type Extend<T> = Arc<dyn Fn(&mut T) + Send + Sync>;

/// Lowers a module to the LLVM dialect: tuples, linalg on buffers, affine, scf, vector, math, index, complex,
/// memref, arith, ub, cf and func, and any dialect that you give type rules and patterns for.
///
/// It is all or nothing, and leaves no cast. Set one up once, and apply it to any number of modules. It is
/// also a [`Pass`].
///
/// ```
/// use unbraid_dialects::llvm;
/// use unbraid_ir::{Context, Edit, Ir, Type, dialect, text};
/// use unbraid_passes::to_llvm::Lowering;
///
/// dialect! {
///     dialect lang;
///     type Slice;
///     op Length(slice: Slice) -> (result: Index);
/// }
///
/// fn main() -> unbraid_ir::Result {
///     let lowering = Lowering::new()
///         .types(|types| _ = types.add_conversion_for(|cx, _: Slice| Ok([*llvm::Ptr::new(cx, 0), Type::I64])))
///         .patterns(|conversion| {
///             conversion.pattern("length", |rw, op: Length, operands| rw.replace_op(op, operands.slice[1]));
///         });
///
///     let mut registry = unbraid_dialects::registry();
///     registry.add::<Dialect>();
///     let mut ir = Ir::new(&Context::with_registry(registry));
///     let source = r#"func.func @f(%s: !lang.slice) -> index {
///         %n = "lang.length"(%s) : (!lang.slice) -> index
///         return %n : index
///     }"#;
///     let module = text::parse(&mut ir, "f.mlir", source)?;
///     lowering.apply(&mut ir, module)?;
///     assert!(module.display(&ir).to_string().contains("llvm.return %arg1 : i64"));
///     Ok(())
/// }
/// ```
#[must_use]
pub struct Lowering {
    options: Options,
    types: Vec<Extend<TypeConverter>>,
    patterns: Vec<Extend<Conversion>>,
    steps: ByWidth<Steps>,
}

/// A lowering, set up for one width of `index`.
struct Steps {
    split: Conversion,
    rewrites: FrozenPatternSet,
    /// The kinds of op that the user has patterns for, which only the conversion may touch.
    reserved: Vec<OpName>,
    conversion: Conversion,
}

impl Lowering {
    /// The lowering of the shipped dialects.
    pub fn new() -> Self {
        Self::with_options(Options { complex_range: ComplexRange::Improved, ..Options::default() })
    }

    pub(super) fn with_options(options: Options) -> Self {
        Self { options, types: Vec::new(), patterns: Vec::new(), steps: ByWidth::default() }
    }

    /// Lets `add` give the type converter further rules, which are asked before the shipped ones. It runs once
    /// for each width of `index` that is met.
    pub fn types(self, add: impl Fn(&mut TypeConverter) + Send + Sync + 'static) -> Self {
        self.with(|this| this.types.push(Arc::new(add)))
    }

    /// Lets `add` give the conversion further patterns and rules. A pattern may make ops of any dialect that is
    /// lowered, and one for a shipped op takes the place of the shipped pattern unless it declines. The conversion
    /// goes [by function](Conversion::by_function), unless `add` turns that off.
    pub fn patterns(self, add: impl Fn(&mut Conversion) + Send + Sync + 'static) -> Self {
        self.with(|this| this.patterns.push(Arc::new(add)))
    }

    /// Sets the bits in an `index`, whatever the module's [data layout](unbraid_ir::DataLayout) says.
    pub fn index_width(self, bits: u32) -> Self {
        self.with(|this| this.options.index_width = Some(bits))
    }

    /// Sets whether every function takes and returns a memref as one pointer, as with `llvm.bareptr`.
    #[doc(alias = "useBarePtrCallConv")]
    pub fn bare_pointers(self, on: bool) -> Self {
        self.with(|this| this.options.bare_pointers = on)
    }

    /// Sets whether `memref.alloc` calls `aligned_alloc`, and not `malloc`.
    pub fn aligned_alloc(self, on: bool) -> Self {
        self.with(|this| this.options.aligned_alloc = on)
    }

    /// Sets the range of complex magnitudes and quotients, which is the improved one by default.
    pub fn complex_range(self, range: ComplexRange) -> Self {
        self.with(|this| this.options.complex_range = range)
    }

    /// As [`Conversion::atomic`].
    pub fn atomic(self, is_atomic: bool) -> Self {
        self.with(|this| this.options.may_discard = !is_atomic)
    }

    fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        Self { steps: ByWidth::default(), ..self }
    }

    /// Lowers `module` and all that it holds. If that fails the IR is as it was, and the report has every op
    /// that could not be lowered, with the reasons.
    pub fn apply(&self, ir: &mut Ir, module: impl Into<Op>) -> Result<Outcome, Report> {
        self.lower(ir, module.into(), None, &mut |ir, conversion, apply| apply(conversion.driver(), ir))
    }

    /// As [`apply`](Self::apply), with the functions of a large module shared among `workers`.
    pub fn apply_on(
        &self,
        ir: &mut Ir,
        module: impl Into<Op>,
        workers: &dyn Workers,
    ) -> Result<Outcome, Report> {
        self.lower(ir, module.into(), Some(workers), &mut |ir, conversion, apply| {
            apply(conversion.driver().workers(workers), ir)
        })
    }

    fn lower<E: From<Diagnostic>>(
        &self,
        ir: &mut Ir,
        module: Op,
        workers: Option<&dyn Workers>,
        drive: Drive<'_, E>,
    ) -> Result<Outcome, E> {
        let scopes = self.options.scopes(ir, module)?;
        let mut lower = |ir: &mut Ir| {
            let mut total = Outcome::default();
            for &(scope, index_width) in &scopes {
                total.converted += self.steps(index_width).run(ir, scope, workers, drive)?.converted;
            }
            Ok(total)
        };
        if self.options.may_discard { lower(ir) } else { ir.transaction(lower) }
    }

    fn steps(&self, index_width: u32) -> Arc<Steps> {
        self.steps.get(index_width, || {
            let limit = self.options.max_pieces;
            let mut split = tuples::conversion(limit);
            let mut rewrites = PatternSet::new();
            REWRITES.iter().for_each(|add| add(&mut rewrites));

            let mut conversion = conversion(self.converter(index_width));
            CONVERSIONS.iter().for_each(|(_, add)| add(&mut conversion, &self.options));
            tuples::add_patterns(&mut conversion);
            let mut all = rewrites.clone();
            scf_to_cf::populate_scf_to_cf_patterns(&mut all);
            conversion.add_rewrite_patterns(all);
            // `apply` undoes all steps as one.
            split.atomic(false);
            conversion.atomic(false).folding(Folding::Ahead).by_function(true);

            let shipped = conversion.patterns().count();
            self.patterns.iter().for_each(|add| add(&mut conversion));
            let reserved: Vec<OpName> =
                conversion.patterns().skip(shipped).filter_map(|it| kind(it.root)).collect();
            let mut early = PatternSet::new();
            early.extend(
                rewrites
                    .into_iter()
                    .filter(|it| kind(it.info().root).is_none_or(|op| !reserved.contains(&op))),
            );
            Steps { split, rewrites: early.freeze(), reserved, conversion }
        })
    }

    fn converter(&self, index_width: u32) -> TypeConverter {
        let mut types = OneToNTypeConverter::new();
        types::add_rules(&mut types, index_width);
        let mut types = TypeConverter::from(tuples::add_rule(types));
        types.set_piece_limit(self.options.max_pieces.unwrap_or(TypeConverter::DEFAULT_PIECE_LIMIT));
        self.types.iter().for_each(|add| add(&mut types));
        types
    }
}

fn kind(root: Root) -> Option<OpName> {
    if let Root::Op(name) = root { Some(name) } else { None }
}

impl Steps {
    fn run<E: From<Diagnostic>>(
        &self,
        ir: &mut Ir,
        root: Op,
        workers: Option<&dyn Workers>,
        drive: Drive<'_, E>,
    ) -> Result<Outcome, E> {
        let frames = Frames::before_lowering(ir, root);
        reconcile_unrealized_casts(ir, root);
        // A user's rule may make something else of tuples.
        if self.conversion.converter().fields(ir, Type::tuple(ir, &[])).is_some() {
            drive(ir, &self.split, &|driver, ir| driver.apply_partial(ir, root))?;
        }
        let bodies = root.separate_bodies(ir).unwrap_or_else(|| vec![root]);
        ir.for_each_body(&bodies, workers, &|ir, body, _| self.simplify(ir, body))?;
        let outcome = drive(ir, &self.conversion, &|driver, ir| driver.apply_full(ir, root))?;
        frames.keep_constant(ir, root)?;
        Ok(outcome)
    }

    /// The steps that keep the types.
    fn simplify(&self, ir: &mut Ir, root: Op) -> Result {
        for _ in 0..MOST_WALKS {
            if !WalkDriver::new(&self.rewrites).run(ir, root).into_result()?.changed() {
                break;
            }
        }
        // A region of any other op may have to stay as it is until that op has had its turn.
        let is_ready = |ir: &Ir, op: Op| {
            op.parent_op(ir)
                .is_some_and(|parent| parent.is::<func::Func>(ir) || parent.is::<llvm::Function>(ir))
                && !self.reserved.contains(&op.name(ir))
        };
        scf_to_cf::lower_each(ir, root, &mut |ir, op| is_ready(ir, op)).map(drop)
    }
}

impl Pass for Lowering {
    fn run(&self, ir: &mut Ir, op: Op, state: &mut PassState<'_>) -> Result {
        self.lower(ir, op, state.workers(), &mut |ir, conversion, apply| state.convert(ir, conversion, apply))
            .map(drop)
    }

    fn legalization_graph(&self, cx: &Context) -> Option<String> {
        Some(self.steps(Type::INDEX_WIDTH).conversion.coverage(cx).dot().to_owned())
    }
}

impl Default for Lowering {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Lowering {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lowering").field("options", &self.options).finish_non_exhaustive()
    }
}

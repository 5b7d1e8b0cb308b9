//! Setting up a conversion, and running it.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use unbraid_ir::{Attr, Context, Ir, Op, OpName, Result, Type, TypedOp};
use unbraid_patterns::{PatternInfo, PatternSet, Root};
use unbraid_typeconv::TypeConverter;

use crate::driver::{self, Mode, StatePool};
use crate::pattern::{Code, FIRST_ADDED, PatternId, StoredPattern};
use crate::rename::Rename;
use crate::target::name_of;
use crate::{
    Adaptor, ConversionPattern, ConversionPatternRewriter, ConversionTarget, Coverage, Operands,
    PatternOptions, Report, Structure,
};

/// When an op that is not legal is offered to its fold hook.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "DialectConversionFoldingMode")]
pub enum Folding {
    /// Before any pattern.
    #[default]
    BeforePatterns,
    /// When all patterns have failed.
    AfterPatterns,
    /// Never.
    Never,
}

/// What joins converted values to unconverted ones, where the two still meet at the end.
///
/// There is one for each value and list of types, just after the values that it is made from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "buildMaterializations")]
pub enum Materialization {
    /// The converter's hooks. The conversion fails if they all decline.
    #[default]
    Hooks,
    /// A `builtin.unrealized_conversion_cast`, for a later conversion to meet and for
    /// [`reconcile_unrealized_casts`](crate::reconcile_unrealized_casts) to remove.
    Casts,
    /// The hooks, and a cast where they all decline.
    HooksOrCasts,
}

/// What a conversion that succeeded did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The number of ops of the input that were made legal.
    pub converted: usize,
    /// The ops of unknown legality that a partial conversion left, in the order that it visited them.
    #[doc(alias = "unlegalizedOps")]
    pub remaining: Vec<Op>,
}

type SplitAttributes = dyn Fn(&Context, Attr, Type, usize) -> Attr + Send + Sync;

/// A target, a type converter and patterns: all that it takes to convert IR.
///
/// Set one up once, and apply it to any number of ops on any number of threads. It dereferences to its
/// [`ConversionTarget`].
///
/// To hear of the changes that it makes, apply it inside
/// [`Edit::with_listener`](unbraid_ir::Edit::with_listener).
///
/// ```
/// use unbraid_conversion::{Conversion, Legality};
/// use unbraid_dialects::arith::XOrI;
/// use unbraid_ir::{Context, Edit, Ir, Type, text};
/// use unbraid_typeconv::TypeConverter;
///
/// let mut types = TypeConverter::identity();
/// types.add_conversion(|_, ty| Ok((ty == Type::I128).then_some([Type::I64; 2])));
///
/// let mut conversion = Conversion::new(types);
/// conversion.structural().op::<XOrI>(Legality::IfTypesLegal);
/// conversion.pattern("split-xor", |rw, op: XOrI, operands| {
///     let ([a_low, a_high], [b_low, b_high]) = (operands.lhs.exactly()?, operands.rhs.exactly()?);
///     let low = XOrI::build(rw, a_low, b_low)?.result(rw);
///     let high = XOrI::build(rw, a_high, b_high)?.result(rw);
///     rw.replace_op(op, [low, high])
/// });
///
/// let mut ir = Ir::new(&Context::with_registry(unbraid_dialects::registry()));
/// let source = "func.func @f(%a: i128, %b: i128) -> i128 {
///     %c = arith.xori %a, %b : i128
///     return %c : i128
/// }";
/// let module = text::parse(&mut ir, "example", source)?;
/// conversion.apply_full(&mut ir, module)?;
/// assert!(module.display(&ir).to_string().contains("return %0, %1 : i64, i64"));
/// # Ok::<(), unbraid_ir::Diagnostic>(())
/// ```
#[derive(Clone)]
pub struct Conversion {
    pub(crate) converter: Arc<TypeConverter>,
    pub(crate) target: ConversionTarget,
    pub(crate) patterns: Vec<StoredPattern>,
    pub(crate) is_structural: bool,
    pub(crate) structures: FxHashMap<String, Structure>,
    pub(crate) split_attributes: Option<Arc<SplitAttributes>>,
    pub(crate) folding: Folding,
    pub(crate) materialization: Materialization,
    pub(crate) is_atomic: bool,
    pub(crate) hop_limit: usize,
    pub(crate) states: StatePool,
}

/// Patterns. Each way to add one returns its options, so `.benefit(2)` after the call ranks it.
impl Conversion {
    /// The most patterns that may be applied one to the output of another, unless
    /// [`hop_limit`](Self::hop_limit) says otherwise.
    pub const DEFAULT_HOP_LIMIT: usize = 100_000;

    /// A conversion with no patterns, whose target has no rules.
    pub fn new(converter: impl Into<Arc<TypeConverter>>) -> Self {
        let mut conversion = Self {
            converter: converter.into(),
            target: ConversionTarget::new(),
            patterns: Vec::new(),
            is_structural: false,
            structures: FxHashMap::default(),
            split_attributes: None,
            folding: Folding::default(),
            materialization: Materialization::default(),
            is_atomic: true,
            hop_limit: Self::DEFAULT_HOP_LIMIT,
            states: StatePool::default(),
        };
        conversion.push(PatternInfo::new("fold", Root::Any), Code::Fold).bounded_recursion();
        // Both ends of an edge have to agree, so only their type may decide.
        let by_type = conversion.converter.without_value_conversions().map(Arc::new);
        conversion
            .push(PatternInfo::new("structural", Root::Any), Code::Structural)
            .bounded_recursion()
            .converter = by_type;
        conversion
    }

    /// The type converter of the patterns that have none of their own.
    pub fn converter(&self) -> &Arc<TypeConverter> {
        &self.converter
    }

    /// Adds a function or closure over ops of kind `T`. It gets the pieces of each operand under the
    /// operand's name, and rewrites the op or says why not. The edits made before an `Err` are undone.
    pub fn pattern<T: TypedOp>(
        &mut self,
        name: impl Into<Cow<'static, str>>,
        rewrite: impl Fn(&mut ConversionPatternRewriter<'_>, T, Adaptor<'_, T>) -> Result + Send + Sync + 'static,
    ) -> &mut PatternOptions {
        self.pattern_for(Root::op::<T>(), name, move |rewriter, op, operands| {
            let op = T::from_op_unchecked(op);
            rewrite(rewriter, op, op.adapt(rewriter, &operands))
        })
    }

    /// Adds a function or closure over the ops that `root` takes in: those of one name, those with an
    /// interface or with traits, or all. The name of an op that no dialect declares belongs to one context,
    /// and then so does the conversion.
    #[doc(alias = "OpInterfaceConversionPattern", alias = "OpTraitConversionPattern")]
    pub fn pattern_for(
        &mut self,
        root: Root,
        name: impl Into<Cow<'static, str>>,
        rewrite: impl Fn(&mut ConversionPatternRewriter<'_>, Op, Operands<'_>) -> Result + Send + Sync + 'static,
    ) -> &mut PatternOptions {
        self.push(PatternInfo::new(name, root), Code::Convert(Arc::new(rewrite)))
    }

    /// Adds a pattern that turns each `From` into a `To`, where it stands. This is the quickest 1→1
    /// lowering, most of all if a `To` is always legal and [folding](Self::folding) does not come first.
    ///
    /// The op keeps its attributes, successors and regions. Its operands and results are converted, and the
    /// pattern declines unless each is one piece. `properties` fills in the slots of the new kind, which
    /// start empty, or says why the pattern does not apply.
    ///
    /// ```
    /// # use unbraid_conversion::Conversion;
    /// # use unbraid_dialects::{arith, llvm};
    /// # let mut conversion = Conversion::new(unbraid_typeconv::TypeConverter::identity());
    /// conversion.rename::<arith::AndI, llvm::And>("and", |_, _, _| Ok(()));
    /// conversion.rename::<arith::Constant, llvm::Constant>("constant", |ir, op, slots| {
    ///     slots[llvm::Constant::VALUE_SLOT] = Some(op.value(ir));
    ///     Ok(())
    /// });
    /// ```
    #[doc(alias = "OneToOneConvertToLLVMPattern")]
    pub fn rename<From: TypedOp, To: TypedOp>(
        &mut self,
        name: impl Into<Cow<'static, str>>,
        properties: impl Fn(&Ir, From, &mut [Option<Attr>]) -> Result + Send + Sync + 'static,
    ) -> &mut PatternOptions {
        self.rename_named(From::op_name(), To::op_name(), name, move |ir, op, slots| {
            properties(ir, From::from_op_unchecked(op), slots)
        })
    }

    /// As [`rename`](Self::rename), for kinds that are known only at run time.
    pub fn rename_named(
        &mut self,
        from: OpName,
        to: OpName,
        name: impl Into<Cow<'static, str>>,
        properties: impl Fn(&Ir, Op, &mut [Option<Attr>]) -> Result + Send + Sync + 'static,
    ) -> &mut PatternOptions {
        let rename = Rename { to, properties: Arc::new(properties) };
        self.push(PatternInfo::new(name, Root::Op(from)), Code::Rename(rename)).generates_named(to)
    }

    /// The patterns, in the order that they were added.
    pub fn patterns(&self) -> impl Iterator<Item = &PatternInfo> {
        self.added_patterns().map(|(_, info)| info)
    }

    /// Adds a pattern that is a struct.
    pub fn add_pattern<P: ConversionPattern>(&mut self, pattern: P) -> &mut PatternOptions {
        let pattern = Arc::new(pattern);
        let code = Arc::clone(&pattern);
        let options = self.pattern::<P::Op>(pattern.name(), move |rewriter, op, operands| {
            code.match_and_rewrite(rewriter, op, operands)
        });
        pattern.describe(options);
        options
    }

    /// Adds ordinary rewrite patterns. They see an op's operands with their original types, and the ops
    /// that they make are converted in turn.
    pub fn add_rewrite_patterns(&mut self, patterns: PatternSet) -> &mut Self {
        for pattern in patterns {
            self.push(pattern.info().clone(), Code::Rewrite(pattern)).unchecked();
        }
        self
    }

    fn push(&mut self, info: PatternInfo, code: Code) -> &mut PatternOptions {
        &mut self
            .changed()
            .patterns
            .push_mut(StoredPattern { options: PatternOptions::new(info), code })
            .options
    }

    /// Forgets what earlier runs worked out.
    fn changed(&mut self) -> &mut Self {
        self.states = StatePool::default();
        self
    }

    /// Whether `pattern` was written for the ops that it is offered, and is no catch-all.
    pub(crate) fn is_specific(&self, pattern: PatternId) -> bool {
        !matches!(self.patterns[pattern as usize].options.info.root, Root::Any)
    }

    pub(crate) fn added_patterns(&self) -> impl DoubleEndedIterator<Item = (PatternId, &PatternInfo)> {
        let all = self.patterns.iter().enumerate().skip(FIRST_ADDED as usize);
        all.map(|(id, pattern)| (id as PatternId, &pattern.options.info))
    }
}

/// Structure.
impl Conversion {
    /// Converts the types of every function, call, branch, region op and return, in place. An op is one of
    /// those if it has the [interface](unbraid_ir::interfaces); [`Structure`] says what happens to each.
    ///
    /// Such an op is illegal until its types are converted. After that the rule for its dialect decides,
    /// and if there is none it is legal. A rule for the op itself comes before all that, so a
    /// [dynamic](crate::Legality::dynamic) one can exempt some ops and return `None` for the others.
    ///
    /// A constant that refers to a symbol, such as `func.constant`, is [retyped](Self::retype).
    #[doc(alias = "populateAnyFunctionOpInterfaceTypeConversionPattern")]
    #[doc(alias = "populateSCFStructuralTypeConversionsAndLegality")]
    pub fn structural(&mut self) -> &mut Self {
        self.is_structural = true;
        self.changed()
    }

    /// Converts the types of ops of kind `T` in place, as a `structure`. They are then legal, whatever
    /// the rule for their dialect.
    #[doc(alias = "populateFunctionOpInterfaceTypeConversionPattern")]
    pub fn structural_op<T: TypedOp>(&mut self, structure: Structure) -> &mut Self {
        self.structural_op_named(name_of::<T>(), structure)
    }

    /// As [`structural_op`](Self::structural_op), for the ops called `name`, which no dialect has to declare.
    pub fn structural_op_named(&mut self, name: &str, structure: Structure) -> &mut Self {
        self.structures.insert(name.to_owned(), structure);
        self.changed()
    }

    /// Converts the types of the operands, results and region arguments of ops of kind `T`, and nothing
    /// else. This is short for [`Structure::Retype`].
    pub fn retype<T: TypedOp>(&mut self) -> &mut Self {
        self.structural_op::<T>(Structure::Retype)
    }

    /// Lets `hook(cx, dictionary, type, piece)` give the attributes of each piece of an argument or result
    /// whose type changes, in a function or a call. By default each piece gets the whole dictionary.
    pub fn split_attributes(
        &mut self,
        hook: impl Fn(&Context, Attr, Type, usize) -> Attr + Send + Sync + 'static,
    ) -> &mut Self {
        self.split_attributes = Some(Arc::new(hook));
        self
    }
}

/// Settings.
impl Conversion {
    /// Sets when ops are folded.
    pub fn folding(&mut self, folding: Folding) -> &mut Self {
        self.folding = folding;
        self.changed()
    }

    /// Sets what joins converted values to unconverted ones.
    pub fn materialization(&mut self, materialization: Materialization) -> &mut Self {
        self.materialization = materialization;
        self
    }

    /// Sets whether a run that fails leaves the IR as it was, which it does by default. A run is quicker
    /// and takes less memory without, but after a failure the IR is then fit only to be dropped.
    ///
    /// A pattern that fails is undone either way.
    #[doc(alias = "allowPatternRollback")]
    pub fn atomic(&mut self, is_atomic: bool) -> &mut Self {
        self.is_atomic = is_atomic;
        self
    }

    /// Sets the most patterns that may be applied one to the output of another, and the most that may wait
    /// for each other in [`legalize`](ConversionPatternRewriter::legalize).
    pub fn hop_limit(&mut self, limit: usize) -> &mut Self {
        self.hop_limit = limit;
        self
    }
}

/// Running. Each of these works on `root` and all that it holds.
impl Conversion {
    /// Makes every op legal, or fails.
    #[doc(alias = "applyFullConversion")]
    pub fn apply_full(&self, ir: &mut Ir, root: impl Into<Op>) -> Result<Outcome, Report> {
        driver::run(self, ir, root.into(), Mode::Full).map(|run| run.outcome)
    }

    /// Makes every illegal op legal, or fails. Ops of unknown legality are converted if they can be.
    #[doc(alias = "applyPartialConversion")]
    pub fn apply_partial(&self, ir: &mut Ir, root: impl Into<Op>) -> Result<Outcome, Report> {
        driver::run(self, ir, root.into(), Mode::Partial).map(|run| run.outcome)
    }

    /// Lists the ops that are not legal but can be converted, and changes nothing. It fails only if a
    /// pattern panics or runs into a limit such as the [hop limit](Self::hop_limit).
    #[doc(alias = "applyAnalysisConversion", alias = "legalizableOps")]
    pub fn analyze(&self, ir: &mut Ir, root: impl Into<Op>) -> Result<Vec<Op>, Report> {
        driver::run(self, ir, root.into(), Mode::Analysis).map(|run| run.convertible)
    }

    /// Works out, with no IR, which illegal ops have no route to legal ones.
    pub fn coverage(&self, cx: &Context) -> Coverage {
        Coverage::new(self, cx)
    }
}

impl Deref for Conversion {
    type Target = ConversionTarget;

    fn deref(&self) -> &ConversionTarget {
        &self.target
    }
}

impl DerefMut for Conversion {
    fn deref_mut(&mut self) -> &mut ConversionTarget {
        &mut self.changed().target
    }
}

impl fmt::Debug for Conversion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.added_patterns().map(|(_, info)| &info.name).collect();
        f.debug_struct("Conversion")
            .field("converter", &self.converter)
            .field("patterns", &names)
            .finish_non_exhaustive()
    }
}

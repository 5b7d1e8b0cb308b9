//! A conversion: its choices, what it gives back, and the ways to run it.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use unbraid_ir::{Context, Ir, Location, Op, OpName, Result};
use unbraid_patterns::PatternInfo;
use unbraid_patterns::rules::Rule;
use unbraid_typeconv::TypeConverter;

use crate::pattern::Code;
use crate::setup::Setup;
use crate::{ConversionDriver, ConversionTarget, Coverage, PatternOptions, Report};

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
    /// Before any op is converted, if it has patterns, and again when they have all failed. Only then does every
    /// fold still find the ops that define its operands as they were, constants among them.
    Ahead,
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
    /// The first rewrite that [`max_rewrites`](ConversionDriver::max_rewrites) held back.
    pub stopped_before: Option<NextRewrite>,
}

/// A rewrite that was not made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NextRewrite {
    /// The first of the patterns that would have made the op legal.
    pub pattern: Cow<'static, str>,
    /// The kind of the op.
    pub op: OpName,
    /// Where the op came from.
    pub location: Location,
}

// A name only points at a table that never changes.
impl std::panic::UnwindSafe for NextRewrite {}
impl std::panic::RefUnwindSafe for NextRewrite {}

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
pub struct Conversion(PatternOptions);

impl Conversion {
    /// The most patterns that may be applied one to the output of another, unless
    /// [`hop_limit`](Self::hop_limit) says otherwise.
    pub const DEFAULT_HOP_LIMIT: usize = 100_000;

    /// A conversion with no patterns, whose target has no rules.
    pub fn new(converter: impl Into<Arc<TypeConverter>>) -> Self {
        Self(PatternOptions(Setup::new(converter.into())))
    }

    /// The type converter of the patterns that have none of their own.
    pub fn converter(&self) -> &Arc<TypeConverter> {
        &self.setup().converter
    }

    /// The patterns, in the order that they were added.
    pub fn patterns(&self) -> impl Iterator<Item = &PatternInfo> {
        self.setup().added_patterns().map(|(_, info)| info)
    }

    /// The left sides of the patterns that are rules, in the order that they were added.
    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.setup().patterns.iter().filter_map(|pattern| pattern.rule.as_deref())
    }

    fn setup(&self) -> &Setup {
        &self.0.0
    }

    pub(crate) fn setup_mut(&mut self) -> &mut Setup {
        self.0.setup_mut()
    }

    pub(crate) fn push(&mut self, info: PatternInfo, code: Code) -> &mut PatternOptions {
        self.0.push(info, code)
    }
}

/// Running. Each of these works on `root` and all that it holds.
impl Conversion {
    /// Makes every op legal, or fails. It also fails if a type of an illegal dialect, which the converter does
    /// not keep, is left inside an attribute or another type.
    #[doc(alias = "applyFullConversion")]
    pub fn apply_full(&self, ir: &mut Ir, root: impl Into<Op>) -> Result<Outcome, Report> {
        self.driver().apply_full(ir, root)
    }

    /// Makes every illegal op legal, or fails. Ops of unknown legality are converted if they can be.
    #[doc(alias = "applyPartialConversion")]
    pub fn apply_partial(&self, ir: &mut Ir, root: impl Into<Op>) -> Result<Outcome, Report> {
        self.driver().apply_partial(ir, root)
    }

    /// Lists the ops that are not legal but can be converted, and changes nothing. It fails only if a
    /// pattern panics or runs into a limit such as the [hop limit](Self::hop_limit).
    #[doc(alias = "applyAnalysisConversion", alias = "legalizableOps")]
    pub fn analyze(&self, ir: &mut Ir, root: impl Into<Op>) -> Result<Vec<Op>, Report> {
        self.driver().analyze(ir, root.into())
    }

    /// A driver for one run with more than the defaults: a log, a limit, or values for the patterns to borrow.
    pub fn driver(&self) -> ConversionDriver<'_> {
        ConversionDriver::new(self.setup())
    }

    /// Works out, with no IR, which illegal ops have no route to legal ones.
    pub fn coverage(&self, cx: &Context) -> Coverage {
        Coverage::new(self.setup(), cx)
    }
}

impl Deref for Conversion {
    type Target = ConversionTarget;

    fn deref(&self) -> &ConversionTarget {
        &self.setup().target
    }
}

impl DerefMut for Conversion {
    fn deref_mut(&mut self) -> &mut ConversionTarget {
        &mut self.setup_mut().target
    }
}

impl fmt::Debug for Conversion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.patterns().map(|info| &info.name).collect();
        f.debug_struct("Conversion")
            .field("converter", self.converter())
            .field("patterns", &names)
            .finish_non_exhaustive()
    }
}

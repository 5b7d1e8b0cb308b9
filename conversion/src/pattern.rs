//! The patterns of a conversion, and what is known of each without running it.

use std::any::type_name;
use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use smallvec::SmallVec;
use unbraid_ir::{Attr, Ir, Op, OpName, Result, TypedOp};
use unbraid_patterns::rules::support::HasPieces;
use unbraid_patterns::rules::{Match, Rule};
use unbraid_patterns::{Pattern, PatternInfo};
use unbraid_typeconv::TypeConverter;

use crate::driver::MemoryPool;
use crate::setup::Setup;
use crate::{Adaptor, ConversionPatternRewriter, Operands};

/// A conversion pattern that is a struct. One with no state is shorter as a closure: see
/// [`Conversion::pattern`](crate::Conversion::pattern).
#[doc(alias = "OpConversionPattern")]
pub trait ConversionPattern: Send + Sync + 'static {
    /// The kind of op that it is offered.
    type Op: TypedOp;

    /// Rewrites `op`, given the pieces of its operands, or says why not. The edits made before an `Err`
    /// are undone.
    fn match_and_rewrite(
        &self,
        rewriter: &mut ConversionPatternRewriter<'_>,
        op: Self::Op,
        operands: Adaptor<'_, Self::Op>,
    ) -> Result;

    /// Its name in reports. The default is the name of its type, without the path.
    fn name(&self) -> Cow<'static, str> {
        let path = type_name::<Self>();
        let end = path.find('<').unwrap_or(path.len());
        path[path[..end].rfind(':').map_or(0, |colon| colon + 1)..].into()
    }

    /// Sets its benefit and the like.
    fn describe(&self, _options: &mut PatternOptions) {}
}

/// The settings of the pattern that a conversion was given last.
///
/// The methods chain, and the chain may go on with further patterns, rules and settings of the conversion.
#[derive(Clone)]
pub struct PatternOptions(pub(crate) Setup);

impl PatternOptions {
    /// It forgets what earlier runs worked out.
    pub(crate) fn setup_mut(&mut self) -> &mut Setup {
        self.0.memories = MemoryPool::default();
        &mut self.0
    }

    pub(crate) fn push(&mut self, info: PatternInfo, code: Code) -> &mut Self {
        self.setup_mut().patterns.push(StoredPattern::new(info, code));
        self
    }

    fn latest(&mut self) -> &mut StoredPattern {
        self.0.patterns.last_mut().expect("folding and structural conversion are always there")
    }

    pub(crate) fn written_as(&mut self, rule: Arc<Rule>) -> &mut Self {
        self.latest().rule = Some(rule);
        self
    }

    /// Sets the benefit, which is 1 by default. The patterns for an op are tried by the shortest route to
    /// legal ops, then by the highest benefit, and then last added first.
    pub fn benefit(&mut self, benefit: u16) -> &mut Self {
        self.latest().info.benefit(benefit);
        self
    }

    /// Declares that it may make ops of kind `T`, from which its route is worked out. A pattern that
    /// declares nothing is taken to make only legal ops.
    pub fn generates<T: TypedOp>(&mut self) -> &mut Self {
        self.generates_named(T::op_name())
    }

    /// As [`generates`](Self::generates), for a kind that is known only at run time.
    pub fn generates_named(&mut self, name: OpName) -> &mut Self {
        self.latest().info.generates.push(name);
        self
    }

    /// Lets it apply to the ops that it made itself, and promises that this comes to an end.
    #[doc(alias = "setHasBoundedRewriteRecursion")]
    pub fn bounded_recursion(&mut self) -> &mut Self {
        self.latest().info.bounded_recursion();
        self
    }

    /// Gives it a type converter of its own, for its operands, its replacements and their materializations.
    pub fn converter(&mut self, converter: impl Into<Arc<TypeConverter>>) -> &mut Self {
        self.latest().converter = Some(converter.into());
        self
    }

    /// Lets it replace a value with pieces of other types than the converter gives, such as those of a
    /// step on the way there.
    pub fn unchecked(&mut self) -> &mut Self {
        self.latest().is_checked = false;
        self
    }
}

impl fmt::Debug for PatternOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PatternOptions").field(&self.0.patterns.last().map(|it| &it.info)).finish()
    }
}

type Properties = dyn Fn(&Ir, Op, &mut [Option<Attr>]) -> Result + Send + Sync;

/// A pattern that only turns an op into another kind where it stands.
#[derive(Clone)]
pub(crate) struct Rename {
    pub(crate) to: OpName,
    pub(crate) properties: Arc<Properties>,
}

type Convert = dyn Fn(&mut ConversionPatternRewriter<'_>, Op, Operands<'_>) -> Result + Send + Sync;

#[derive(Clone)]
pub(crate) enum Code {
    Fold,
    Structural,
    Convert(Arc<Convert>),
    Rename(Rename),
    /// An ordinary pattern, which knows nothing of pieces.
    Rewrite(Pattern),
}

type RightSide = dyn Fn(&mut ConversionPatternRewriter<'_>, Match<'_>) -> Result + Send + Sync;

impl HasPieces for ConversionPatternRewriter<'_> {}

impl Code {
    pub(crate) fn of_rule(rule: Arc<Rule>, right_side: Box<RightSide>) -> Self {
        Self::Convert(Arc::new(move |rewriter, op, operands| {
            let pieces: SmallVec<[_; 4]> = operands.iter().map(|pieces| pieces.values()).collect();
            rule.apply(rewriter, op, Some(&pieces), &|rewriter, found| right_side(rewriter, found))
        }))
    }
}

#[derive(Clone)]
pub(crate) struct StoredPattern {
    pub(crate) rule: Option<Arc<Rule>>,
    pub(crate) info: PatternInfo,
    pub(crate) converter: Option<Arc<TypeConverter>>,
    pub(crate) is_checked: bool,
    pub(crate) code: Code,
}

impl StoredPattern {
    pub(crate) fn new(info: PatternInfo, code: Code) -> Self {
        Self { rule: None, info, converter: None, is_checked: true, code }
    }
}

/// An index into a conversion's patterns.
pub(crate) type PatternId = u32;

/// Folding and structural conversion are tried, undone and reported like any pattern.
pub(crate) const FOLD: PatternId = 0;
pub(crate) const STRUCTURAL: PatternId = 1;
pub(crate) const FIRST_ADDED: PatternId = 2;

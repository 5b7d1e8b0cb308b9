//! One pattern: what it applies to, how it ranks, and its code.

use std::any::{Any, type_name};
use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use unbraid_ir::{Context, Op, OpName, Result, Traits, TypedOp};

use crate::Rewriter;
use crate::rules::{Rule, RuleCode};

/// A pattern that is a struct. One with no state is shorter as a closure: see
/// [`PatternSet::add`](crate::PatternSet::add).
#[doc(alias = "OpRewritePattern")]
pub trait RewritePattern: Send + Sync + 'static {
    /// The kind of op that it is offered.
    type Op: TypedOp;

    /// Rewrites `op`, or says why not. The edits made before an `Err` are undone.
    fn match_and_rewrite(&self, rewriter: &mut Rewriter<'_>, op: Self::Op) -> Result;

    /// Its name in reports and options. The default is the name of its type, without the path.
    fn name(&self) -> Cow<'static, str> {
        let path = type_name::<Self>();
        let end = path.find('<').unwrap_or(path.len());
        path[path[..end].rfind(':').map_or(0, |colon| colon + 1)..].into()
    }

    /// Sets its benefit and the like.
    fn describe(&self, _info: &mut PatternInfo) {}
}

/// The ops that a pattern is offered.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Root {
    /// Those of one kind, declared or unknown.
    Op(OpName),
    /// Those that have all of these traits.
    Traits(Traits),
    /// Those whose kind passes this test, which [`Root::interface`] supplies.
    Interface(fn(&Context, OpName) -> bool),
    /// All of them.
    Any,
}

impl Root {
    /// The ops of kind `T`.
    pub fn op<T: TypedOp>() -> Self {
        Self::Op(T::op_name())
    }

    /// The ops that have the interface `I`.
    pub fn interface<I: Any>() -> Self {
        Self::Interface(|cx, name| name.interface::<I>(cx).is_some())
    }

    /// Whether it takes in ops of kind `name`.
    #[inline]
    pub fn matches(self, cx: &Context, name: OpName) -> bool {
        match self {
            Self::Op(root) => root == name,
            Self::Traits(traits) => name.has(traits),
            Self::Interface(test) => test(cx, name),
            Self::Any => true,
        }
    }
}

/// What a driver knows of a pattern without running it. Read the fields, and set them with the methods
/// of the same names, which chain.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PatternInfo {
    /// Its name in reports and options.
    pub name: Cow<'static, str>,
    /// The ops that it is offered.
    pub root: Root,
    /// Of the patterns for one op, that with the higher benefit is tried first. The default is 1.
    pub benefit: u16,
    /// The kinds of op that it may make. A conversion uses them to find the shortest route to legal ops.
    pub generates: Vec<OpName>,
    /// Whether a conversion may apply it to the ops that it made itself, because that is sure to end.
    pub bounded_recursion: bool,
    /// Whether its match depends only on what is [near](Self::local()) the op.
    pub local: bool,
}

impl PatternInfo {
    /// A pattern of benefit 1 that says nothing of what it makes.
    pub fn new(name: impl Into<Cow<'static, str>>, root: Root) -> Self {
        let name = name.into();
        Self { name, root, benefit: 1, generates: Vec::new(), bounded_recursion: false, local: false }
    }

    /// Sets the benefit.
    pub fn benefit(&mut self, benefit: u16) -> &mut Self {
        self.benefit = benefit;
        self
    }

    /// Adds `T` to the kinds of op that it may make.
    pub fn generates<T: TypedOp>(&mut self) -> &mut Self {
        self.generates.push(T::op_name());
        self
    }

    /// Promises that applying it to its own output comes to an end.
    #[doc(alias = "setHasBoundedRewriteRecursion")]
    pub fn bounded_recursion(&mut self) -> &mut Self {
        self.bounded_recursion = true;
        self
    }

    /// Promises that it reads only the op, the ops that define its operands, whether those have one use,
    /// and which operands of any of them are constants.
    ///
    /// The greedy driver sees all changes to those, so it need not offer the op again at the end of a run.
    pub fn local(&mut self) -> &mut Self {
        self.local = true;
        self
    }
}

type Rewrite = dyn Fn(&mut Rewriter<'_>, Op) -> Result + Send + Sync;

/// A pattern's code. The box spares each call from working out where in an `Arc` the closure lies.
pub(crate) struct Code(pub(crate) Box<Rewrite>);

/// A pattern as a set holds it, for those who write a driver. A clone shares the code.
#[derive(Clone)]
pub struct Pattern {
    pub(crate) info: PatternInfo,
    pub(crate) code: Arc<Code>,
    pub(crate) rule: Option<Arc<RuleCode>>,
}

impl Pattern {
    /// Its name, root and rank.
    #[inline]
    pub fn info(&self) -> &PatternInfo {
        &self.info
    }

    /// Its left side, if it is a rule.
    pub fn rule(&self) -> Option<&Rule> {
        self.rule.as_ref().map(|code| &code.rule)
    }

    /// Runs it on `op`, which its root must take in. It is up to the caller to undo the edits before an `Err`.
    #[inline]
    pub fn match_and_rewrite(&self, rewriter: &mut Rewriter<'_>, op: Op) -> Result {
        (self.code.0)(rewriter, op)
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.info.fmt(f)
    }
}

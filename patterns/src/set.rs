//! Collecting patterns, by hand or from the registered dialects.

use std::borrow::Cow;
use std::sync::Arc;

use unbraid_ir::{Context, Op, Result, TypedOp};

use crate::pattern::Code;
use crate::rules::{Match, Rule, RuleCode};
use crate::{FrozenPatternSet, Pattern, PatternInfo, RewritePattern, Rewriter, Root};

/// An op interface that supplies patterns for `--canonicalize`. Declare it with `implements` in
/// `dialect!`, or attach it with [`DialectRegistry::attach`](unbraid_ir::DialectRegistry::attach).
#[derive(Clone, Copy, Debug)]
#[doc(alias = "getCanonicalizationPatterns")]
pub struct Canonicalize {
    populate: fn(&mut PatternSet),
}

impl Canonicalize {
    /// The patterns that `populate` adds.
    pub const fn new(populate: fn(&mut PatternSet)) -> Self {
        Self { populate }
    }
}

/// A list of patterns that is still being written.
///
/// Each way to add one returns its [`PatternInfo`], so `set.add("name", rewrite).benefit(2)` ranks it.
#[derive(Clone, Debug, Default)]
#[doc(alias = "RewritePatternSet")]
pub struct PatternSet {
    patterns: Vec<Pattern>,
}

impl PatternSet {
    /// A set with no patterns.
    pub fn new() -> Self {
        Self::default()
    }

    /// The patterns of every registered op that has the [`Canonicalize`] interface.
    pub fn canonicalization(cx: &Context) -> Self {
        let mut set = Self::new();
        let names = cx.registry().dialects().flat_map(|dialect| dialect.ops());
        for canonicalize in names.filter_map(|name| name.interface::<Canonicalize>(cx)) {
            (canonicalize.populate)(&mut set);
        }
        set
    }

    /// Adds a function or closure over ops of kind `T`. It rewrites the op, or says why not; the edits
    /// made before an `Err` are undone.
    pub fn add<T: TypedOp>(
        &mut self,
        name: impl Into<Cow<'static, str>>,
        rewrite: impl Fn(&mut Rewriter<'_>, T) -> Result + Send + Sync + 'static,
    ) -> &mut PatternInfo {
        self.add_for(Root::op::<T>(), name, move |rewriter, op| rewrite(rewriter, T::from_op_unchecked(op)))
    }

    /// Adds a function or closure over the ops that `root` takes in.
    pub fn add_for(
        &mut self,
        root: Root,
        name: impl Into<Cow<'static, str>>,
        rewrite: impl Fn(&mut Rewriter<'_>, Op) -> Result + Send + Sync + 'static,
    ) -> &mut PatternInfo {
        self.push(PatternInfo::new(name, root), Code(Box::new(rewrite)))
    }

    /// Adds a pattern that is a struct.
    pub fn add_pattern<P: RewritePattern>(&mut self, pattern: P) -> &mut PatternInfo {
        let mut info = PatternInfo::new(pattern.name(), Root::op::<P::Op>());
        pattern.describe(&mut info);
        self.push(
            info,
            Code(Box::new(move |rw, op| pattern.match_and_rewrite(rw, P::Op::from_op_unchecked(op)))),
        )
    }

    /// Adds a rule, as [`rules!`](crate::rules!) does. `right_side` rewrites what matched, or says why not.
    pub fn add_rule(
        &mut self,
        rule: Rule,
        right_side: impl Fn(&mut Rewriter<'_>, Match<'_>) -> Result + Send + Sync + 'static,
    ) -> &mut PatternInfo {
        self.push_rule(RuleCode { rule, right_side: Box::new(right_side) })
    }

    crate::__right_sides!(Rewriter<'_>);

    fn push_rule(&mut self, rule: RuleCode) -> &mut PatternInfo {
        let (info, rule) = (rule.rule.info(), Arc::new(rule));
        let own = Arc::clone(&rule);
        let code = Code(Box::new(move |rw, op| {
            own.rule.apply(rw, op, None, &|rw, found| (own.right_side)(rw, found))
        }));
        &mut self.patterns.push_mut(Pattern { info, code: Arc::new(code), rule: Some(rule) }).info
    }

    fn push(&mut self, info: PatternInfo, code: Code) -> &mut PatternInfo {
        &mut self.patterns.push_mut(Pattern { info, code: Arc::new(code), rule: None }).info
    }

    /// The patterns, in the order that they were added.
    pub fn patterns(&self) -> &[Pattern] {
        &self.patterns
    }

    /// Drops the patterns with these names. It fails, and drops none, if a name is not that of any pattern.
    #[doc(alias = "disabledPatterns")]
    pub fn disable(&mut self, names: &[impl AsRef<str>]) -> Result {
        self.select(&names.iter().map(AsRef::as_ref).collect::<Vec<_>>(), false)
    }

    /// Drops all patterns but those with these names. It fails as [`disable`](Self::disable) does.
    #[doc(alias = "enabledPatterns")]
    pub fn enable_only(&mut self, names: &[impl AsRef<str>]) -> Result {
        self.select(&names.iter().map(AsRef::as_ref).collect::<Vec<_>>(), true)
    }

    fn select(&mut self, names: &[&str], keep_named: bool) -> Result {
        let known = || self.patterns.iter().map(|pattern| &*pattern.info.name);
        if let Some(unknown) = names.iter().find(|&&name| known().all(|known| known != name)) {
            let mut all: Vec<_> = known().collect();
            all.sort_unstable();
            all.dedup();
            let error = unbraid_ir::Diagnostic::new(format!("there is no pattern called `{unknown}`"));
            return Err(error.with_note(format!("the patterns are: {}", all.join(", "))));
        }
        self.patterns.retain(|pattern| names.contains(&&*pattern.info.name) == keep_named);
        Ok(())
    }

    /// Sorts the patterns by op kind and benefit, and merges the rules, ready for a driver.
    pub fn freeze(self) -> FrozenPatternSet {
        FrozenPatternSet::new(self.patterns)
    }
}

impl IntoIterator for PatternSet {
    type Item = Pattern;
    type IntoIter = std::vec::IntoIter<Pattern>;

    fn into_iter(self) -> Self::IntoIter {
        self.patterns.into_iter()
    }
}

impl Extend<Pattern> for PatternSet {
    fn extend<I: IntoIterator<Item = Pattern>>(&mut self, patterns: I) {
        self.patterns.extend(patterns);
    }
}

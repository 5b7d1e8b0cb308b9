//! Patterns sorted for dispatch. Finding those for a declared op is one array access, however many
//! there are for other ops.

use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use unbraid_ir::driving::OpView;
use unbraid_ir::{Context, OpName};

use crate::pattern::Code;
use crate::rules::{self, Rule, RuleCode, Tree};
use crate::{Pattern, PatternSet, Root};

/// What a driver needs to offer an op to a pattern.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub(crate) code: Arc<Code>,
    /// Set if it is a rule for this kind of op.
    pub(crate) rule: Option<Arc<RuleCode>>,
    /// Its position in the set.
    pub(crate) index: u32,
    pub(crate) is_local: bool,
    /// Whether its root has yet to be asked about the op.
    pub(crate) is_conditional: bool,
}

/// The patterns that may take in ops of one kind.
#[derive(Clone, Default)]
pub(crate) struct Candidates {
    /// In the order to try them.
    pub(crate) list: Vec<Candidate>,
    pub(crate) all_are_local: bool,
    /// Set if any is a rule.
    pub(crate) tree: Option<Box<Tree>>,
    /// Set if any is conditional: the others, for a kind that meets none of the conditions.
    pub(crate) unconditional: Option<Box<Self>>,
}

impl Candidates {
    fn arrange(&mut self, patterns: &[Pattern]) {
        self.list.sort_by_key(|candidate| Reverse(patterns[candidate.index as usize].info.benefit));
        self.all_are_local = self.list.iter().all(|candidate| candidate.is_local);
        let has_rules = self.rules().any(|rule| rule.is_some());
        self.tree = has_rules.then(|| Box::new(Tree::new(self.rules())));
        if self.list.iter().any(|candidate| candidate.is_conditional) {
            let list = self.list.iter().filter(|candidate| !candidate.is_conditional).cloned().collect();
            self.unconditional.insert(Box::new(Self { list, ..Self::default() })).arrange(patterns);
        }
    }

    fn rules(&self) -> impl Iterator<Item = Option<&Rule>> {
        self.list.iter().map(|candidate| candidate.rule.as_ref().map(|code| &code.rule))
    }
}

/// Patterns that are ready for a driver. It is cheap to clone, and any number of threads can use it at once.
///
/// An op is offered to its patterns from the highest benefit down. Among equals, those for its own kind
/// come first, and then the one added first.
#[derive(Clone, Default)]
#[doc(alias = "FrozenRewritePatternSet")]
pub struct FrozenPatternSet(Arc<Tables>);

#[derive(Default)]
struct Tables {
    patterns: Vec<Pattern>,
    /// Indexed by [`OpName::index`].
    declared: Vec<Candidates>,
    unknown: FxHashMap<OpName, Candidates>,
    /// For a kind that no pattern names.
    general: Candidates,
}

impl FrozenPatternSet {
    pub(crate) fn new(patterns: Vec<Pattern>) -> Self {
        let mut tables = Tables::default();
        for (index, pattern) in (0..).zip(&patterns) {
            let candidate = Candidate {
                code: Arc::clone(&pattern.code),
                rule: pattern
                    .rule
                    .clone()
                    .filter(|code| matches!(pattern.info.root, Root::Op(root) if root == code.rule.root())),
                index,
                is_local: pattern.info.local,
                is_conditional: !matches!(pattern.info.root, Root::Op(_) | Root::Any),
            };
            match pattern.info.root {
                Root::Op(name) if name.is_known() => {
                    tables
                        .declared
                        .resize_with(tables.declared.len().max(name.index() + 1), Default::default);
                    tables.declared[name.index()].list.push(candidate);
                }
                Root::Op(name) => tables.unknown.entry(name).or_default().list.push(candidate),
                _ => tables.general.list.push(candidate),
            }
        }
        tables.general.arrange(&patterns);
        for own in tables.declared.iter_mut().chain(tables.unknown.values_mut()) {
            own.list.extend_from_slice(&tables.general.list);
            own.arrange(&patterns);
        }
        let set = Self(Arc::new(Tables { patterns, ..tables }));
        if tracing::enabled!(tracing::Level::WARN) {
            for (hidden, by) in set.hidden_rules() {
                tracing::warn!(rule = hidden.name(), by = by.name(), "hidden");
            }
        }
        set
    }

    /// Each rule that is never reached, with an unguarded one that is tried first and matches all that it does.
    /// They come in the order that they were added.
    pub fn hidden_rules(&self) -> Vec<(&Rule, &Rule)> {
        let mut found = Vec::new();
        for candidates in &self.0.declared {
            let ranked = candidates.list.iter().zip(candidates.rules());
            let (indices, rules): (Vec<u32>, Vec<&Rule>) =
                ranked.filter_map(|(it, rule)| Some((it.index, rule?))).unzip();
            found.extend(
                rules::hidden(&rules)
                    .into_iter()
                    .map(|(hidden, by)| (indices[hidden], rules[hidden], rules[by])),
            );
        }
        found.sort_by_key(|&(index, ..)| index);
        found.into_iter().map(|(_, hidden, by)| (hidden, by)).collect()
    }

    /// The patterns, in the order that they were added.
    #[inline]
    pub fn patterns(&self) -> &[Pattern] {
        &self.0.patterns
    }

    /// Whether a pattern that is rooted at traits or an interface takes in ops of kind `name`.
    pub(crate) fn has_condition_for(&self, cx: &Context, name: OpName) -> bool {
        let mut conditional = self.0.general.list.iter().filter(|candidate| candidate.is_conditional);
        conditional.any(|candidate| self.0.patterns[candidate.index as usize].info.root.matches(cx, name))
    }

    pub(crate) fn dispatch(&self) -> Dispatch<'_> {
        Dispatch { declared: &self.0.declared, unknown: &self.0.unknown, general: &self.0.general }
    }
}

/// The tables of a set, one step nearer for a driver's inner loop.
#[derive(Clone, Copy)]
pub(crate) struct Dispatch<'a> {
    declared: &'a [Candidates],
    unknown: &'a FxHashMap<OpName, Candidates>,
    general: &'a Candidates,
}

impl<'a> Dispatch<'a> {
    #[inline(always)]
    pub(crate) fn candidates(&self, name: OpName) -> &'a Candidates {
        if !name.is_known() {
            return self.for_unknown(name);
        }
        self.declared.get(name.index()).unwrap_or(self.general)
    }

    /// As [`Self::candidates`], for an op of a declared kind. A kind that has no index yet is no pattern's root.
    #[inline(always)]
    pub(crate) fn for_declared(&self, op: OpView<'_>) -> &'a Candidates {
        self.declared.get(op.kind_index()).unwrap_or(self.general)
    }

    #[cold]
    fn for_unknown(&self, name: OpName) -> &'a Candidates {
        self.unknown.get(&name).unwrap_or(self.general)
    }
}

impl From<PatternSet> for FrozenPatternSet {
    fn from(set: PatternSet) -> Self {
        set.freeze()
    }
}

impl fmt::Debug for FrozenPatternSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.patterns()).finish()
    }
}

//! Patterns sorted for dispatch. Finding those for a declared op is one array access, however many
//! there are for other ops.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use unbraid_ir::OpName;

use crate::{Pattern, PatternSet, Root};

/// Indices of patterns, in the order to try them.
type Candidates = Vec<u32>;

/// Patterns that are ready for a driver. It is cheap to clone, and any number of threads can use it at once.
///
/// An op is offered to its patterns from the highest benefit down. Among equals, those for its own kind
/// come first, and then the one added first.
#[derive(Clone, Debug, Default)]
#[doc(alias = "FrozenRewritePatternSet")]
pub struct FrozenPatternSet(Arc<Tables>);

#[derive(Debug, Default)]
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
            match pattern.info.root {
                Root::Op(name) if name.is_known() => {
                    tables.declared.resize(tables.declared.len().max(name.index() + 1), Vec::new());
                    tables.declared[name.index()].push(index);
                }
                Root::Op(name) => tables.unknown.entry(name).or_default().push(index),
                _ => tables.general.push(index),
            }
        }
        let rank = |&index: &u32| Reverse(patterns[index as usize].info.benefit);
        tables.general.sort_by_key(rank);
        for own in tables.declared.iter_mut().chain(tables.unknown.values_mut()) {
            own.extend(&tables.general);
            own.sort_by_key(rank);
        }
        Self(Arc::new(Tables { patterns, ..tables }))
    }

    /// The patterns, in the order that they were added.
    #[inline]
    pub fn patterns(&self) -> &[Pattern] {
        &self.0.patterns
    }

    /// The indices of the patterns that may take in ops of kind `name`, in the order to try them.
    #[inline(always)]
    pub(crate) fn candidates(&self, name: OpName) -> &[u32] {
        let own = if name.is_known() { self.0.declared.get(name.index()) } else { self.0.unknown.get(&name) };
        own.unwrap_or(&self.0.general)
    }
}

impl From<PatternSet> for FrozenPatternSet {
    fn from(set: PatternSet) -> Self {
        set.freeze()
    }
}

//! All that a conversion has been told. A run only reads it.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use unbraid_ir::{Attr, Context, Type};
use unbraid_patterns::{PatternInfo, Root};
use unbraid_typeconv::TypeConverter;

use crate::driver::MemoryPool;
use crate::pattern::{Code, FIRST_ADDED, PatternId, StoredPattern};
use crate::{Conversion, ConversionTarget, Folding, Materialization, Structure};

type SplitAttributes = dyn Fn(&Context, Attr, Type, usize) -> Attr + Send + Sync;

#[derive(Clone)]
pub(crate) struct Setup {
    pub(crate) converter: Arc<TypeConverter>,
    pub(crate) target: ConversionTarget,
    pub(crate) patterns: Vec<StoredPattern>,
    pub(crate) is_structural: bool,
    pub(crate) structures: FxHashMap<String, Structure>,
    pub(crate) split_attributes: Option<Arc<SplitAttributes>>,
    /// The dialects whose ops a full conversion leaves with legal types only.
    pub(crate) strict_dialects: Vec<&'static str>,
    pub(crate) folding: Folding,
    pub(crate) materialization: Materialization,
    pub(crate) is_atomic: bool,
    pub(crate) by_function: bool,
    pub(crate) verify_each: bool,
    pub(crate) hop_limit: usize,
    pub(crate) memories: MemoryPool,
}

impl Setup {
    pub(crate) fn new(converter: Arc<TypeConverter>) -> Self {
        let built_in = |name, code| {
            let mut pattern = StoredPattern::new(PatternInfo::new(name, Root::Any), code);
            pattern.info.bounded_recursion();
            pattern
        };
        // Both ends of an edge have to agree, so only their type may decide.
        let by_type = converter.without_value_conversions().map(Arc::new);
        let structural = StoredPattern { converter: by_type, ..built_in("structural", Code::Structural) };
        Self {
            converter,
            target: ConversionTarget::new(),
            patterns: vec![built_in("fold", Code::Fold), structural],
            is_structural: false,
            structures: FxHashMap::default(),
            split_attributes: None,
            strict_dialects: Vec::new(),
            folding: Folding::default(),
            materialization: Materialization::default(),
            is_atomic: true,
            by_function: false,
            verify_each: false,
            hop_limit: Conversion::DEFAULT_HOP_LIMIT,
            memories: MemoryPool::default(),
        }
    }

    #[inline(always)]
    pub(crate) fn pattern(&self, id: PatternId) -> &StoredPattern {
        &self.patterns[id as usize]
    }

    /// Whether `pattern` was written for the ops that it is offered, and is no catch-all.
    pub(crate) fn is_specific(&self, pattern: PatternId) -> bool {
        !matches!(self.pattern(pattern).info.root, Root::Any)
    }

    pub(crate) fn added_patterns(&self) -> impl DoubleEndedIterator<Item = (PatternId, &PatternInfo)> {
        let all = self.patterns.iter().enumerate().skip(FIRST_ADDED as usize);
        all.map(|(id, pattern)| (id as PatternId, &pattern.info))
    }
}
